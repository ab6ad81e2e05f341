//! Tasks, controllers and brains: all that is needed to run one.

pub mod brain;
mod judge;
mod nerves;
pub mod rhythm;
mod scale;
mod setting;
mod start;
mod style;
mod task;
mod trials;

pub use brain::{Brain, starter_brain};
pub use judge::Outcome;
pub use rhythm::Rhythm;
pub use scale::Scale;
pub use setting::{DEFAULT_STARTS, FOOT_HEIGHT, Setting, mean_score, median_distance};
pub use start::{random_stream, start};
pub use style::Style;
pub use task::Task;
pub use trials::{Entry, SHOVE_INTERVAL, Trials};
