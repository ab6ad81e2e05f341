//! Tasks, episodes, brains and the vector environment.
//!
//! A [`Scenario`] is a body, a task and an arena as plain data, and an [`Environment`] is that compiled. [`Episodes`] are
//! up to 16 tries at it, which step together. A [`Shard`] drives those, by actions from outside or by their own
//! controllers, and a [`VectorEnv`] is many shards on all threads.

pub mod arguments;
mod brain;
mod conditions;
mod environment;
mod episodes;
mod fall;
pub mod human;
mod imu;
mod loads;
mod outcome;
mod parallel;
mod rollout;
mod route;
mod scenario;
pub mod shaping;
mod shard;
mod start;
mod starters;
mod style;
mod tally;
pub mod task;
mod trajectory;
mod vector_env;

pub use brain::{Brain, Record};
pub use conditions::{Conditions, random_shove, shove_count};
pub use environment::{DEFAULT_STARTS, Environment};
pub use episodes::Episodes;
pub use imu::{Imu, ImuReading};
pub use loads::Loads;
pub use outcome::{Evaluation, Outcome};
pub use rollout::{Rollout, Trial};
pub use route::{Route, aim};
pub use scenario::{MAX_SHOVES, Scenario, ScenarioText};
pub use shard::{NextStart, Seeded, Shard, Starts};
pub use start::{root_axes, set_down, slide, stray};
pub use starters::starter_brain;
pub use style::{Style, StyleWeights};
pub use tally::Tally;
pub use task::{AnyTask, TaskKind, TaskOptions};
pub use trajectory::{Moment, Trajectory};
pub use vector_env::{Buffers, Shape, VectorEnv};
