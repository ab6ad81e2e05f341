//! All that a learner sees: a batch of worlds, with observations, rewards and resets.
//!
//! Every list is flat, a row for each world.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The trial goes on.
    None,
    /// Nothing follows, so nothing more is earned.
    Fall,
    /// The trial was cut short. What would have followed still counts.
    TimeLimit,
}

#[derive(Default)]
pub struct Step {
    pub rewards: Vec<f32>,
    /// The parts of each reward, if the batch names any.
    pub terms: Vec<f32>,
    pub endings: Vec<Ending>,
    /// The observations that the actions led to, before any world was reset.
    pub reached: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub worlds: usize,
    pub observations: usize,
    pub actions: usize,
}

pub trait Batch {
    fn shape(&self) -> Shape;
    /// The names of the terms whose sum is the reward, if it is told apart.
    fn terms(&self) -> Vec<String> {
        Vec::new()
    }
    fn observations(&self) -> Vec<f32>;
    /// Each action is from -1 to 1. A world whose trial ends starts another.
    fn step(&mut self, actions: &[f32]) -> Step;
}
