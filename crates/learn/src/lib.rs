//! Teaches a body its task.

mod background;
mod budget;
mod champion;
mod curriculum;
mod evolution;
mod human;
mod layout;
mod learner;
mod lesson;
mod log;
pub mod neural;
mod practice;
mod resume;
mod training;

pub use background::{Background, Crowned, Progress};
pub use budget::{Budget, Point};
pub use champion::Champion;
pub use lesson::{Lesson, Method, Origin};
pub use neural::Settings;
pub use resume::Saved;
pub use training::Training;
