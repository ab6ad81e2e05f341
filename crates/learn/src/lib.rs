//! Teaches a body its task.

mod background;
mod champion;
mod cma;
mod fitness;
mod gaits;
mod genome;
mod layout;
mod search;
mod training;
mod transfer;

pub use background::{Background, Crowned, Progress};
pub use champion::Champion;
pub use search::Attempt;
pub use training::{Lesson, Origin, Training};
