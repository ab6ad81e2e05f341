//! Teaches a body its task.

mod champion;
mod cma;
mod fitness;
mod gaits;
mod genome;
mod layout;
mod search;
mod training;
mod transfer;

pub use champion::Champion;
pub use training::{Lesson, Origin, Training};
