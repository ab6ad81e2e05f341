//! Tasks, controllers and brains: all that is needed to run one.

pub mod brain;
mod conditions;
mod judge;
mod nerves;
pub mod network;
mod perception;
pub mod rhythm;
mod route;
mod scale;
mod senses;
mod setting;
mod start;
mod starters;
mod style;
mod task;
mod trials;

pub use brain::{Brain, Controller};
pub use conditions::{Conditions, random_shove, shove_count};
pub use judge::Outcome;
pub use nerves::Nerves;
pub use network::Network;
pub use rhythm::Rhythm;
pub use route::{Route, aim};
pub use scale::Scale;
pub use setting::{DEFAULT_STARTS, FOOT_HEIGHT, Setting, mean_score, median_distance};
pub use start::{random_stream, set_down, start};
pub use starters::starter_brain;
pub use style::Style;
pub use task::{Tally, Task};
pub use trials::{Entry, Trials};
