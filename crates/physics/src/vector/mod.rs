//! Arithmetic on one vector register of worlds, written once for every instruction set.
//!
//! Everything here is `#[inline(always)]`, so that it compiles with the instructions of the stage that uses it.
//! The same bits come out on every set: multiply-adds are fused exactly where `mul_add` is written, there are
//! no approximate reciprocals, and the transcendental functions are polynomials.

mod bounds;
mod curve;
mod geometry;
mod real;
mod spatial;
mod transcendental;

pub use bounds::Bounds;
pub use curve::{Cubics, Sample};
pub use geometry::{Rotation, Symmetric, Vector};
pub use real::{Mask, Operand, Real};
pub use spatial::{Spatial, SpatialInertia};
