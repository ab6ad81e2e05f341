//! When a trial is over, and how it went.

use glam::{DVec3, Vec3};
use serde::Serialize;
use sinew_model::body::Kind;
use sinew_physics::{Model, Readings, TICK};

use crate::journey::NEAR;
use crate::task::{SETTLING_SECONDS, Tally};
use crate::track::Cue;
use crate::{Route, Setting, Style, Task};

/// The cosine of 70 degrees.
const LEAST_UPRIGHT: f32 = 0.342_020_14;
const LYING_TICKS: u32 = 50;
const LEAST_PELVIS_HEIGHT: f64 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Outcome {
    /// How far the centre of mass moved along x.
    pub distance: f64,
    pub seconds: f64,
    pub fell: bool,
    /// Its simulation broke down, which counts as a fall and earns nothing.
    pub blew_up: bool,
    pub success: bool,
    pub score: f64,
    /// Along x: after the first 5 s, or in a shorter trial over all of it.
    pub speed: f64,
    /// With a target: the furthest that the pelvis was from the straight way there, and how far from the target it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sideways: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    /// The mean over the sensors' angles and the ticks, in radians.
    #[serde(skip)]
    pub sensor_error: f64,
    #[serde(skip)]
    pub style: Style,
}

/// The ways to fall, besides leaning over, that apply to a body. Points are in the root's link.
#[derive(Clone)]
pub struct FallRule {
    /// The root's spheres, if they clear the ground at rest.
    belly: Vec<(Vec3, f64)>,
    /// A human's pelvis.
    pelvis: Option<Vec3>,
}

impl FallRule {
    pub fn new(model: &Model) -> Self {
        let (body, rest) = (&model.body, model.body.rest_pose());
        let on_link = |point: DVec3| model.link_from_bone(0).transform_point3(point.as_vec3());
        let clears = rest
            .spheres()
            .filter(|sphere| sphere.0 == 0)
            .all(|(_, centre, radius)| centre.y - radius > 0.05 * body.size());
        let shapes = body.shapes.iter().filter(|shape| clears && shape.bone == 0);
        let is_human = body.kind == Kind::OpenSim && rest.world_from_bone[0].translation.y > LEAST_PELVIS_HEIGHT;
        Self {
            belly: shapes.flat_map(|shape| shape.ends.map(|end| (on_link(end), shape.radius))).collect(),
            pelvis: is_human.then(|| on_link(DVec3::ZERO)),
        }
    }
}

/// Follows one world.
pub struct Judge {
    world: usize,
    origin: DVec3,
    pub route: Route,
    first_progress: f64,
    pub tally: Tally,
    lying_ticks: u32,
    has_fallen: bool,
}

impl Judge {
    pub fn new(setting: &Setting, readings: &Readings, world: usize) -> Self {
        let origin = readings.centre_of_mass.lane(world).as_dvec3();
        let route = Route::new(&setting.arena, origin);
        Self {
            world,
            origin,
            route,
            first_progress: route.progress(&setting.arena),
            tally: Tally::default(),
            lying_ticks: 0,
            has_fallen: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.has_fallen || self.tally.has_finished
    }

    /// After each tick. `upright` is the cosine of the root's lean, and `course` the way to go.
    pub fn watch(&mut self, setting: &Setting, readings: &Readings, upright: f32, course: Vec3, cue: Cue) {
        if readings.has_blown_up(self.world) {
            self.has_fallen = true;
            return;
        }
        let (root, rule) = (&readings.links[setting.model.link_of(0)], &setting.fall_rule);
        let height = |local: Vec3| {
            let point = root.world_from_link(self.world).transform_point3(local).as_dvec3();
            point.y - setting.ground.height_under(point)
        };
        let is_lying = root.ground_force.y[self.world] > 0.0
            && rule.belly.iter().any(|&(centre, radius)| height(centre) < 1.05 * radius);
        self.lying_ticks = if is_lying { self.lying_ticks + 1 } else { 0 };
        self.has_fallen = upright < LEAST_UPRIGHT
            || self.lying_ticks >= LYING_TICKS
            || rule.pelvis.is_some_and(|pelvis| height(pelvis) < LEAST_PELVIS_HEIGHT);

        let centre = readings.centre_of_mass.lane(self.world).as_dvec3();
        let (travel, tally) = (centre - self.origin, &mut self.tally);
        tally.headway += (travel - std::mem::replace(&mut tally.travel, travel)).dot(course.as_dvec3());
        if travel.y > tally.leap && readings.links.iter().all(|link| link.ground_force.y[self.world] == 0.0) {
            tally.leap = travel.y;
        }
        tally.seconds += TICK;
        if tally.seconds < SETTLING_SECONDS + TICK / 2.0 {
            tally.settled = travel.x;
        }
        if let Some(track) = &setting.track {
            tally.miss = track.miss(cue, readings, self.world);
            tally.likeness += tally.miss.likeness();
        }
        self.route.follow(&setting.arena, centre);
        tally.progress = self.route.progress(&setting.arena) - self.first_progress;
        tally.has_finished = !self.has_fallen && setting.is_course() && self.route.has_finished(&setting.arena);
    }

    pub fn outcome(
        &self,
        setting: &Setting,
        readings: &Readings,
        ticks: u32,
        allowed_ticks: u32,
        style: Style,
    ) -> Outcome {
        let share = f64::from(ticks) / f64::from(allowed_ticks);
        let has_arrived = match &setting.track {
            Some(track) if setting.task == Task::Imitate => track.is_at_end(readings, self.world),
            _ if setting.task == Task::Target => self.tally.gap <= NEAR,
            _ => self.tally.has_finished || !setting.is_course(),
        };
        let blew_up = readings.has_blown_up(self.world);
        let earned = |figure: f64| if blew_up { figure.min(0.0) } else { figure };
        Outcome {
            distance: earned(self.tally.travel.x),
            blew_up,
            seconds: f64::from(ticks) / TICK.recip(),
            fell: self.has_fallen,
            success: !self.has_fallen && has_arrived,
            score: earned(setting.task.score(&self.tally, share, setting)),
            speed: earned(self.tally.speed()),
            sideways: (setting.task == Task::Target).then_some(self.tally.sideways),
            gap: (setting.task == Task::Target).then_some(self.tally.gap),
            sensor_error: self.tally.sensor_errors.0 / self.tally.sensor_errors.1.max(1) as f64,
            style,
        }
    }
}
