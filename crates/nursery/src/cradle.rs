//! One real muscle of a body, on the engine. The body is held still and weightless but for the joint that the muscle
//! turns most, and that pulls against a soft strap.

use std::sync::Arc;

use sinew_model::body::{Kind, Spring};
use sinew_model::{Body, Result, refuse};
use sinew_physics::{Ground, InstructionSet, Model, Worlds};

use crate::Muscle;

/// Full strength would take the joint this share of the way to the end of its range, or of a radian.
const GIVE: f64 = 0.7;
/// The strap's damping over its stiffness, in sqrt(size / g).
const SLOWNESS: f64 = 0.25;
/// Unbroken spikes build nine tenths of their tension in this many steps, as with the paper's muscle.
const RISE_STEPS: usize = 12;
const STEPS_PER_TICK: u32 = 20;

pub struct Cradle {
    model: Arc<Model>,
    instructions: InstructionSet,
    /// Of the engine, in one of the infant's.
    steps: u32,
    /// What unbroken spikes hold, in newtons.
    pub full_tension: f64,
}

/// After one step.
pub struct Posture {
    pub tension: f64,
    pub activation: f32,
    pub coordinates: Vec<f64>,
}

impl Cradle {
    pub fn new(body: &Body, muscle: usize, instructions: InstructionSet) -> Result<Self> {
        let arms =
            body.rest_moment_arms().swap_remove(muscle).into_iter().filter(|&(it, _)| body.coordinates[it].bone > 0);
        let Some((coordinate, arm)) = arms.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
            refuse!("muscle {:?} turns no joint; choose another", body.muscles[muscle].name)
        };
        let (mut held, own) = (body.clone(), &body.coordinates[coordinate]);
        (held.kind, held.gravity, held.muscles) =
            (Kind::OpenSim, Default::default(), vec![body.muscles[muscle].clone()]);
        (held.shapes, held.point_springs, held.couplers, held.limits) = Default::default();
        held.muscles[0].rest_activation = 0.0;
        held.bones.iter_mut().for_each(|bone| bone.joint.spherical = false);
        held.coordinates.iter_mut().enumerate().for_each(|(index, it)| it.locked = index != coordinate);
        let room = (own.range[usize::from(arm > 0.0)] - own.rest).abs().clamp(0.2, 1.0);
        let stiffness = body.muscles[muscle].strength * arm.abs() / (GIVE * room);
        let damping = stiffness * SLOWNESS * (body.size() / sinew_model::GRAVITY).sqrt();
        held.springs = vec![Spring { coordinate, stiffness, rest: own.rest, damping }];

        let model = Model::new(Arc::new(held), STEPS_PER_TICK);
        let rise = Self { model: model.clone(), instructions, steps: 1, full_tension: 1.0 }.tensions(&[true; 4000]);
        let full_tension = rise.iter().copied().fold(1e-9, f64::max);
        let steps = rise.iter().take_while(|&&tension| tension < 0.9 * full_tension).count().div_ceil(RISE_STEPS);
        Ok(Self { model, instructions, steps: steps.max(1) as u32, full_tension })
    }

    /// Of one step.
    pub fn seconds(&self) -> f64 {
        f64::from(self.steps) * self.model.dt()
    }

    pub fn postures(&self, spikes: &[bool]) -> Vec<Posture> {
        let mut worlds = Worlds::new(self.model.clone(), Ground::level(), self.instructions, 1);
        let step = |&spike: &bool| {
            worlds.inputs.excitations[0][0] = spike.into();
            worlds.advance(self.steps);
            let readings = worlds.readings();
            Posture {
                tension: f64::from(readings.muscles[0].tension[0]) / self.full_tension,
                activation: readings.muscles[0].activation[0],
                coordinates: readings.coordinates.iter().map(|lanes| lanes[0].into()).collect(),
            }
        };
        spikes.iter().map(step).collect()
    }
}

impl Muscle for Cradle {
    fn tensions(&self, spikes: &[bool]) -> Vec<f64> {
        self.postures(spikes).into_iter().map(|posture| posture.tension).collect()
    }
}
