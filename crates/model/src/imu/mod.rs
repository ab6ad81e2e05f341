//! A worn inertial sensor: from its file, to the wearer's roll, pitch and yaw, and their mean stride.

mod channels;
mod fusion;
mod samples;
mod steps;
mod stride;
mod wearer;

pub use samples::{RATES, Samples};
pub use stride::{AXES, Likeness, Stride, angles};
pub use wearer::{FORWARD_AXES, Wearer};
