//! The rules of editing a creature, as plain functions. No edit can leave a creature that has no body.

mod advice;
mod draft;
mod edit;
mod mirror;
mod sprout;
mod stock;
mod tree;

pub use advice::{Advice, advice, footprint};
pub use draft::Draft;
pub use edit::{Edit, End};
pub use sprout::{blank, snap};
