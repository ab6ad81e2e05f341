//! A body, a task and an arena, with all that trials need to know of them worked out once.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use sinew_model::body::Kind;
use sinew_model::human::Legs;
use sinew_model::motion::Frame;
use sinew_model::{Arena, Body, Reference};
use sinew_physics::{Ground, InstructionSet, LANES, Model, PropScene, Readings};

use crate::judge::FallRule;
use crate::start::{root_axes, slide};
use crate::terms::USUAL_SPEED;
use crate::track::Track;
use crate::walking::mid_stride;
use crate::{
    Conditions, Controller, Entry, Outcome, Scale, Task, Terms, Trials, bone_named, random_shove, random_stream,
    set_down, shove_count, stray,
};

/// How many starts, of seed 0, make a brain's score.
pub const DEFAULT_STARTS: usize = 32;
/// A part this near to the ground at rest, over the size, is a foot or a belly.
pub const FOOT_HEIGHT: f64 = 0.08;
/// The torque of an effort of 1 in a human that follows a reference or a guide, over its weight times its size.
const FULL_EFFORT: f64 = 0.17;

/// At the start of a race: the most speed of the pelvis in m/s and of a joint in rad/s, the most activation, and how far
/// in metres the lowest sphere may be above or in the ground.
const WALKING_START: [f64; 2] = [USUAL_SPEED + 0.01, 6.0];
const RESTING_ACTIVATION: f64 = 0.05;
const SETTLED: f64 = 0.02;

#[derive(Clone)]
pub struct Setting {
    pub model: Arc<Model>,
    pub task: Task,
    pub arena: Arena,
    pub terms: Arc<Terms>,
    /// If it is a human.
    pub legs: Option<Legs>,
    pub(crate) foot_links: [Vec<usize>; 2],
    /// The bone whose joint is highest at rest, and the bone of each sensor.
    pub(crate) head: usize,
    pub(crate) worn: Vec<usize>,
    pub(crate) track: Option<Arc<Track>>,
    pub ground: Arc<Ground>,
    /// If there are props, and trials are to meet them.
    pub(crate) yard: Option<Arc<PropScene>>,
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
        terms: Arc<Terms>,
        arena: Arena,
        steps_per_tick: u32,
        instructions: InstructionSet,
    ) -> Arc<Self> {
        let model = Model::new(body.clone(), steps_per_tick);
        let rest = body.rest_pose();
        let bone_from_world = rest.world_from_bone[0].matrix3.transpose();
        let root_axes =
            DVec3::AXES.map(|axis| model.link_from_bone(0).transform_vector3((bone_from_world * axis).as_vec3()));
        let mut recruits = vec![Vec::new(); body.coordinates.len()];
        let arms = body.rest_moment_arms();
        for (muscle, arms) in arms.iter().enumerate() {
            let whole = arms.iter().map(|(_, arm)| arm * arm).sum::<f64>().sqrt();
            for &(coordinate, arm) in arms.iter().filter(|(_, arm)| arm.abs() > 0.1 * whole) {
                recruits[coordinate].push((muscle, (arm / whole) as f32));
            }
        }
        let scale = Scale::of(&body);
        let legs = Legs::of(&body).ok().filter(|_| body.kind == Kind::OpenSim);
        let track = terms
            .reference
            .as_ref()
            .zip(legs.as_ref())
            .map(|(reference, legs)| Arc::new(Track::new(reference, legs, &model)));
        if track.is_some() || terms.target.is_some() {
            even_out(&mut recruits, &body, &arms, FULL_EFFORT * scale.weight * scale.size);
        }
        let foot_links = [0, 1].map(|side| {
            let bones = legs.iter().flat_map(|legs| &legs.sides[side].foot);
            bones.map(|&bone| model.link_of(bone)).collect::<BTreeSet<_>>().into_iter().collect()
        });
        let links: BTreeSet<_> = body.shapes.iter().map(|shape| model.link_of(shape.bone)).collect();
        let low_links = rest.low_spheres(FOOT_HEIGHT * scale.size).map(|(bone, _)| model.link_of(bone)).collect();
        let raised_links = links.difference(&low_links).copied().collect();
        let height = |bone: &usize| rest.joint_centre(*bone).y;
        Arc::new(Self {
            head: (0..body.bones.len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0),
            worn: terms.sensors.iter().flat_map(|sensor| bone_named(&body, &sensor.bone)).collect(),
            scale,
            terms,
            legs,
            foot_links,
            track,
            raised_links,
            ground: Ground::new(&arena.terrain),
            yard: (!arena.props.is_empty()).then(|| Arc::new(PropScene::new(&arena))),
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
        Self::new(body, self.task, self.terms.clone(), arena, steps_per_tick, self.instructions)
            .with_props(self.yard.is_some())
    }

    /// Without its props, a trial still steers as if they were there.
    pub fn with_props(&self, has_props: bool) -> Arc<Self> {
        let yard = (has_props && !self.arena.props.is_empty()).then(|| Arc::new(PropScene::new(&self.arena)));
        Arc::new(Self { yard, ..self.clone() })
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.model.body
    }

    pub fn seconds(&self) -> f64 {
        let reference = self.terms.reference.as_ref().filter(|_| self.task == Task::Imitate);
        reference.map_or(self.task.seconds(&self.arena), Reference::seconds)
    }

    /// Whether the task is to get through the arena's gates to its finish.
    pub fn is_course(&self) -> bool {
        self.task.finish(&self.arena).is_some()
    }

    /// The time of a trial's first moment.
    pub fn first_time(&self) -> f64 {
        self.terms.reference.as_ref().map_or(0.0, |reference| reference.first_time)
    }

    /// The ground's force on a human's right or left foot.
    pub fn foot_force(&self, readings: &Readings, side: usize, world: usize) -> Vec3 {
        self.foot_links[side].iter().map(|&link| readings.links[link].ground_force.lane(world)).sum()
    }

    /// One of a seed's rough starts, at a row of the reference, or else in mid-stride or at rest and not yet set down.
    pub fn stray_start(&self, row: usize, seed: u64, index: u64, roughness: f64) -> Frame {
        let (body, flat) = (self.body(), Arena::flat());
        let (frame, ground) = match (&self.track, &self.legs, self.terms.speed) {
            (Some(track), ..) => (track.frame(body, row), &self.arena),
            (None, Some(legs), Some(speed)) => (mid_stride(body, legs, speed), &flat),
            _ => (body.rest_frame(), &flat),
        };
        stray(body, frame, ground, seed, index, roughness)
    }

    /// A start that owes nothing to the brain's own terms but its pose: on the ground, and at rest, or for a human that
    /// starts in mid-stride no faster than the usual walk. It is not yet set down.
    pub fn racing_start(&self, seed: u64, index: u64) -> Frame {
        let body = self.body();
        let mut frame = match (&self.track, &self.legs, self.terms.speed) {
            (Some(track), ..) => track.frame(body, 0),
            (None, Some(legs), Some(speed)) => mid_stride(body, legs, speed.min(USUAL_SPEED)),
            _ => Frame { speeds: vec![0.0; body.coordinates.len()], ..body.rest_frame() },
        };
        let pelvis = root_axes(body, false).map(|(index, axis)| axis * frame.speeds[index]).sum::<DVec3>().length();
        let fastest = frame.speeds.iter().fold(0.0, |most: f64, speed| most.max(speed.abs()));
        let haste = (pelvis / WALKING_START[0]).max(fastest / WALKING_START[1]).max(1.0);
        frame.speeds.iter_mut().for_each(|speed| *speed /= haste);
        frame.activations.iter_mut().for_each(|activation| *activation = activation.min(RESTING_ACTIVATION));
        let lowest = body.pose(frame.coordinates.clone()).lowest().unwrap_or(0.0);
        slide(body, &mut frame, DVec3::Y * (lowest.clamp(-SETTLED, SETTLED) - lowest));
        stray(body, frame, &Arena::flat(), seed, index, 0.5)
    }

    /// On the bare flat a body stays where it was drawn, as does one with a target. One that imitates is where its reference is.
    pub fn sets_down(&self) -> bool {
        !matches!(self.task, Task::Imitate | Task::Target) && self.arena != Arena::flat()
    }

    /// One of a seed's starts, at the arena's starting line.
    pub fn conditions(&self, seed: u64, index: u64) -> Conditions {
        let (frame, strength) = (self.stray_start(0, seed, index, 1.0), self.terms.shoves);
        let start = if self.sets_down() { set_down(self.body(), frame, &self.arena, self.arena.start) } else { frame };
        let (mut random, count) = (random_stream(!seed, index), shove_count(self.seconds(), &self.scale));
        let shoves = (0..count).filter(|_| strength > 0.0).map(|_| random_shove(strength, &mut random));
        let calm = Conditions { shoves: shoves.collect(), ..Conditions::calm(start) };
        Conditions { field: self.terms.target.map_or(calm.field, |goal| goal.field(&mut random)), ..calm }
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

/// A human's calf is six times as strong as its shin. This makes an effort of 1 much the same torque either way.
fn even_out(recruits: &mut [Vec<(usize, f32)>], body: &Body, arms: &[Vec<(usize, f64)>], torque: f64) {
    for (coordinate, muscles) in recruits.iter_mut().enumerate() {
        let mut most = [0.0; 2];
        for &(muscle, share) in &*muscles {
            let arm = arms[muscle].iter().find(|(it, _)| *it == coordinate).map_or(0.0, |(_, arm)| *arm);
            most[usize::from(share > 0.0)] += body.muscles[muscle].strength * arm * f64::from(share);
        }
        muscles.iter_mut().for_each(|(_, share)| *share *= (torque / most[usize::from(*share > 0.0)]).min(1.5) as f32);
    }
}
