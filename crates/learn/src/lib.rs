//! Teaches a body its task.

mod attempt;
mod background;
mod budget;
mod champion;
mod evolution;
mod experiment;
mod fitness;
mod layout;
mod learner;
mod lesson;
pub mod neural;
mod practice;
mod preset;
mod training;

pub use attempt::Attempt;
pub use background::{Background, Crowned, Progress};
pub use budget::{Budget, Point};
pub use champion::Champion;
pub use lesson::{Lesson, Method, Origin};
pub use neural::Settings;
pub use training::Training;
