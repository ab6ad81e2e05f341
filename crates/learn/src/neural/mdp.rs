//! All that an agent sees: a Markov decision process in many worlds at once. Every list is flat, with a row for each world.

pub use sinew_env::Shape;

/// What one step gave.
#[derive(Default)]
pub struct Transitions {
    pub rewards: Vec<f32>,
    /// The parts of each reward, if it is told apart.
    pub terms: Vec<f32>,
    /// Nothing follows, so nothing more is earned.
    pub terminated: Vec<bool>,
    /// The episode was cut short. What would have followed still counts.
    pub truncated: Vec<bool>,
    /// The observations that the actions led to, before any world was reset.
    pub reached: Vec<f32>,
}

impl Transitions {
    pub fn is_last(&self, row: usize) -> bool {
        self.terminated[row] || self.truncated[row]
    }

    pub fn extend(&mut self, later: Self) {
        self.rewards.extend(later.rewards);
        self.terms.extend(later.terms);
        self.terminated.extend(later.terminated);
        self.truncated.extend(later.truncated);
        self.reached.extend(later.reached);
    }
}

pub trait Mdp {
    fn observations(&self) -> Vec<f32>;
    /// Each action is from -1 to 1. A world whose episode ends starts another.
    fn step(&mut self, actions: &[f32]) -> Transitions;
}
