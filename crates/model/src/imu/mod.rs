//! A worn inertial sensor: from its file, to the wearer's roll, pitch and yaw, and their mean stride.

mod channels;
mod clock;
mod export;
mod fusion;
mod gravity;
mod layouts;
mod readings;
mod samples;
mod series;
mod steps;
mod stride;
mod wearer;

pub use export::files_of;
pub use samples::{RATES, Samples};
pub use stride::{AXES, Likeness, Stride, angles};
pub use wearer::{FORWARD_AXES, Wearer};
