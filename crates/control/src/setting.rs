//! A body, a task and an arena, with all that trials need to know of them worked out once.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use sinew_model::arena::Relief;
use sinew_model::{Arena, Body};
use sinew_physics::{InstructionSet, LANES, Model, Yard};

use crate::judge::FallRule;
use crate::{
    Conditions, Controller, Entry, Outcome, Scale, Task, Trials, random_shove, random_stream, set_down, shove_count,
    start,
};

/// How many starts, of seed 0, make a brain's score.
pub const DEFAULT_STARTS: usize = 32;
/// A part this near to the ground at rest, over the size, is a foot or a belly.
pub const FOOT_HEIGHT: f64 = 0.08;

#[derive(Clone)]
pub struct Setting {
    pub model: Arc<Model>,
    pub task: Task,
    pub arena: Arena,
    pub shoves: f64,
    pub(crate) relief: Arc<Relief>,
    /// If there are props, and trials are to meet them.
    pub(crate) yard: Option<Arc<Yard>>,
    pub instructions: InstructionSet,
    pub scale: Scale,
    /// The directions in the root's link that are forward, up and right at rest.
    pub(crate) root_axes: [Vec3; 3],
    /// For each coordinate, the muscles that turn it, each with its share of an effort.
    pub recruits: Vec<Vec<(usize, f32)>>,
    /// The links that are no foot or belly: at rest they are well off the ground.
    pub raised_links: Vec<usize>,
    pub(crate) fall_rule: FallRule,
}

impl Setting {
    pub fn new(
        body: Arc<Body>,
        task: Task,
        arena: Arena,
        steps_per_tick: u32,
        instructions: InstructionSet,
    ) -> Arc<Self> {
        let model = Model::new(body.clone(), &arena, steps_per_tick);
        let rest = body.rest_pose();
        let bone_from_world = rest.world_from_bone[0].matrix3.transpose();
        let root_axes =
            DVec3::AXES.map(|axis| model.link_from_bone(0).transform_vector3((bone_from_world * axis).as_vec3()));
        let mut recruits = vec![Vec::new(); body.coordinates.len()];
        for (muscle, arms) in body.rest_moment_arms().iter().enumerate() {
            let whole = arms.iter().map(|(_, arm)| arm * arm).sum::<f64>().sqrt();
            for &(coordinate, arm) in arms.iter().filter(|(_, arm)| arm.abs() > 0.1 * whole) {
                recruits[coordinate].push((muscle, (arm / whole) as f32));
            }
        }
        let scale = Scale::of(&body);
        let links: BTreeSet<_> = body.shapes.iter().map(|shape| model.link_of(shape.bone)).collect();
        let low_links = rest.low_spheres(FOOT_HEIGHT * scale.size).map(|(bone, _)| model.link_of(bone)).collect();
        let raised_links = links.difference(&low_links).copied().collect();
        Arc::new(Self {
            scale,
            shoves: 0.0,
            raised_links,
            relief: Arc::new(Relief::new(&arena.terrain)),
            yard: (!arena.props.is_empty()).then(|| Arc::new(Yard::new(&arena))),
            fall_rule: FallRule::new(&model),
            model,
            task,
            arena,
            instructions,
            root_axes,
            recruits,
        })
    }

    /// The same task in the same arena.
    pub fn with_body(&self, body: Arc<Body>, steps_per_tick: u32) -> Arc<Self> {
        self.remade(body, self.arena.clone(), steps_per_tick)
    }

    /// The same body and task.
    pub fn with_arena(&self, arena: Arena) -> Arc<Self> {
        self.remade(self.body().clone(), arena, self.model.steps_per_tick)
    }

    fn remade(&self, body: Arc<Body>, arena: Arena, steps_per_tick: u32) -> Arc<Self> {
        Self::new(body, self.task, arena, steps_per_tick, self.instructions)
            .with_shoves(self.shoves)
            .with_props(self.yard.is_some())
    }

    /// Every 3 sqrt(size / g), the root gets a level shove from any side, which adds this much of sqrt(g · size).
    pub fn with_shoves(&self, shoves: f64) -> Arc<Self> {
        Arc::new(Self { shoves, ..self.clone() })
    }

    /// Without its props, a trial still steers as if they were there.
    pub fn with_props(&self, has_props: bool) -> Arc<Self> {
        let yard = (has_props && !self.arena.props.is_empty()).then(|| Arc::new(Yard::new(&self.arena)));
        Arc::new(Self { yard, ..self.clone() })
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.model.body
    }

    pub fn seconds(&self) -> f64 {
        self.task.seconds(&self.arena)
    }

    /// Whether the task is to get through the arena's gates to its finish.
    pub fn is_course(&self) -> bool {
        self.task.finish(&self.arena).is_some()
    }

    /// One of a seed's starts, at the arena's starting line. On the bare flat, a body stays where it was drawn.
    pub fn conditions(&self, seed: u64, index: u64) -> Conditions {
        let (body, frame) = (self.body(), start(self.body(), seed, index, 1.0));
        let start =
            if self.arena == Arena::flat() { frame } else { set_down(body, frame, &self.arena, self.arena.start) };
        let (mut random, count) = (random_stream(!seed, index), shove_count(self.seconds(), &self.scale));
        let shoves = (0..count).filter(|_| self.shoves > 0.0).map(|_| random_shove(self.shoves, &mut random));
        Conditions { shoves: shoves.collect(), ..Conditions::calm(start) }
    }

    /// Runs every entry for up to `seconds`, on all threads.
    pub fn run(self: &Arc<Self>, entries: &[Entry], seconds: f64) -> Vec<Outcome> {
        entries
            .par_chunks(LANES)
            .flat_map_iter(|entries| Trials::new(self.clone(), entries, seconds).finish())
            .collect()
    }

    /// The whole task, from the first `count` starts of a seed.
    pub fn evaluate(self: &Arc<Self>, controller: &Controller, seed: u64, count: usize) -> Vec<Outcome> {
        let starts: Vec<_> = (0..count as u64).map(|index| self.conditions(seed, index)).collect();
        self.run(&starts.iter().map(|conditions| Entry { controller, conditions }).collect::<Vec<_>>(), self.seconds())
    }
}

pub fn mean_score(outcomes: &[Outcome]) -> f64 {
    outcomes.iter().map(|outcome| outcome.score).sum::<f64>() / outcomes.len() as f64
}

pub fn median_distance(outcomes: &[Outcome]) -> f64 {
    let mut distances: Vec<f64> = outcomes.iter().map(|outcome| outcome.distance).collect();
    distances.sort_by(f64::total_cmp);
    distances[(distances.len() - 1) / 2].midpoint(distances[distances.len() / 2])
}
