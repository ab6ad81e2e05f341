//! Teaches a body its task.

mod attempt;
mod background;
mod champion;
mod cma;
mod fitness;
mod gaits;
mod genome;
mod layout;
mod physique;
mod practice;
mod search;
mod training;
mod transfer;

pub use attempt::Attempt;
pub use background::{Background, Crowned, Progress};
pub use champion::Champion;
pub use training::{Lesson, Origin, Training};
