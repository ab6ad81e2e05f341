//! Weight classes. A body may race in its own or any heavier one.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Light,
    Middle,
    Open,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Light, Self::Middle, Self::Open];

    /// The lightest class that takes a body of so many kilograms.
    pub fn of(mass: f64) -> Self {
        Self::ALL.into_iter().find(|class| mass <= class.limit()).unwrap_or(Self::Open)
    }

    /// In kilograms.
    pub fn limit(self) -> f64 {
        match self {
            Self::Light => 30.0,
            Self::Middle => 45.0,
            Self::Open => f64::INFINITY,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Light => "Light",
            Self::Middle => "Middle",
            Self::Open => "Open",
        }
    }
}
