//! One muscle pulls for a moment, weightless and simulated, to show what it does.

use std::sync::Arc;

use glam::DVec3;
use sinew_model::Body;
use sinew_physics::{Ground, InstructionSet, Model, Worlds, default_steps_per_tick};

use crate::game::figure::Stance;

/// In real seconds: it pulls, holds, and is eased back to rest.
const PULL: f64 = 0.7;
const WHOLE: f64 = 1.1;

pub struct Twitch {
    worlds: Worlds,
    seconds: f64,
    steps: u32,
}

impl Twitch {
    pub fn new(body: &Body, muscle: &str, instructions: InstructionSet) -> Option<Self> {
        let index = body.muscles.iter().position(|other| other.name == muscle)?;
        let mut afloat = body.clone();
        (afloat.gravity, afloat.shapes) = (DVec3::ZERO, Vec::new());
        // The root is held still, as if in the player's hand.
        afloat.bones[0].inertia.tensor += glam::DMat3::IDENTITY * 1e3 * body.mass() * body.size().powi(2);
        afloat.bones[0].inertia.mass += 1e3 * body.mass();
        let mut worlds =
            Worlds::new(Model::new(Arc::new(afloat), default_steps_per_tick(body)), Ground::level(), instructions, 1);
        worlds.inputs.excitations[index][0] = 1.0;
        Some(Self { worlds, seconds: 0.0, steps: 0 })
    }

    /// `None` once it is over. It plays slowly: a real twitch is too quick to see.
    pub fn advance(&mut self, seconds: f64, size: f64) -> Option<Stance> {
        self.seconds += seconds;
        let due = (self.seconds.min(PULL) * 0.25 * size.sqrt() / self.worlds.model().dt()) as u32;
        self.worlds.advance(due - std::mem::replace(&mut self.steps, due));
        let eased = ((self.seconds - PULL) / (WHOLE - PULL)).max(0.0) as f32;
        let coordinates = self
            .worlds
            .readings()
            .coordinates
            .iter()
            .zip(self.worlds.model().body.rest_coordinates())
            .map(|(now, rest)| rest + (f64::from(now[0]) - rest) * f64::from(1.0 - eased));
        let activations =
            self.worlds.readings().muscles.iter().map(|muscle| muscle.activation[0] * (1.0 - eased)).collect();
        (self.seconds < WHOLE)
            .then(|| Stance { activations, ..Stance::posed(&self.worlds.model().body, coordinates.collect()) })
    }
}
