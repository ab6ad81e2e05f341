//! The one error of the library: input that cannot be used, and why.

use std::fmt::Display;

/// Says what is wrong, after where: `hound.creature.ron: bone "tail": the radius is ...`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    /// Names the file or part that holds the fault.
    pub fn within(self, place: impl Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

/// Returns a [`Refusal`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Refusal(format!($($message)+)))
    };
}

/// Refuses unless the condition holds. Stating what must hold also catches NaN.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => (),
            false => $crate::refuse!($($message)+),
        }
    };
}
