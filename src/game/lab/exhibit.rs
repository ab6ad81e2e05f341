//! One brain in one lesson, with its whole trial simulated, so that it can be scrubbed.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sinew_control::{Brain, Conditions, Take, Task};
use sinew_learn::{Lesson, Origin};
use sinew_model::imu::Stride;
use sinew_model::{Body, Reference};
use sinew_physics::{InstructionSet, TICK};

use crate::game::figure::{Figure, Stance};
use crate::game::scene::{Paint, Rgb, Scene};

/// The length of the arrow for a force of one body weight, in metres.
const ARROW: f32 = 0.8;
const ARROW_COLOUR: Rgb = [40, 120, 255];
const TARGET: Rgb = [255, 186, 64];
const FIELD: Rgb = [240, 238, 230];
const GHOST: Rgb = [70, 110, 230];

/// What is done to a trial from outside.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Meddling {
    /// The seconds into the trial, and the velocity that it adds.
    pub push: Option<(f64, Vec3)>,
    /// The seconds at which the target is moved, and its new x and z.
    pub target: Option<(f64, Vec2)>,
}

pub struct Exhibit {
    pub name: String,
    /// As it was trained, and the body that it was trained in.
    pub brain: (Brain, Arc<Body>),
    /// What it is now asked to do.
    pub lesson: Lesson,
    pub figure: Figure,
    pub take: Take,
    /// Of its pelvis.
    pub stride: Option<Stride>,
}

impl Exhibit {
    /// The brain's controller must fit the lesson's body.
    pub fn new(
        name: String,
        brain: (Brain, Arc<Body>),
        lesson: Lesson,
        meddling: Meddling,
        simd: InstructionSet,
    ) -> Self {
        let setting = lesson.setting(simd);
        let push = meddling.push.map(|(seconds, velocity)| (seconds, velocity / setting.scale.speed as f32));
        let conditions = Conditions { push, moves: meddling.target.into_iter().collect(), ..setting.conditions(0, 0) };
        let take = Take::new(&setting, &brain.0.controller, &conditions);
        Self {
            stride: Take::stride(std::slice::from_ref(&take), 0),
            name,
            figure: Figure::new(&lesson.source, lesson.body.clone()),
            brain,
            lesson,
            take,
        }
    }

    pub fn origin(&self) -> Origin {
        Origin::Borrowed(self.brain.0.clone(), self.brain.1.clone())
    }

    pub fn seconds(&self) -> f64 {
        self.take.outcome.seconds
    }

    pub fn tick(&self, seconds: f64) -> usize {
        ((seconds / TICK) as usize).min(self.take.moments.len() - 1)
    }

    pub fn verdict(&self) -> String {
        let (outcome, task) = (self.take.outcome, self.lesson.task);
        let each = sinew_control::take::JOINTS.map(|it| self.take.correlation(it));
        match task {
            _ if outcome.fell => format!("falls after {:.1} s", outcome.seconds),
            Task::Imitate => {
                let against = self.lesson.terms.reference.as_ref().map_or("", Reference::original_name);
                format!("knees and ankles correlate {:.2} with {against}", each.iter().flatten().sum::<f64>() / 4.0)
            }
            Task::Target => {
                format!("a reward of {:.0}, ending {:.2} m away", outcome.score, outcome.gap.unwrap_or(0.0))
            }
            _ => format!("{:.2} m/s", outcome.speed),
        }
    }

    fn stance(&self, coordinates: &[f32]) -> Stance {
        Stance::posed(&self.figure.body, coordinates.iter().copied().map(f64::from).collect())
    }

    /// Returns where its pelvis is.
    pub fn draw(&self, scene: &mut Scene, seconds: f64, shift: Vec3) -> Vec3 {
        let [now, next] = [seconds, seconds + TICK].map(|it| &self.take.moments[self.tick(it)]);
        let between =
            self.stance(&now.coordinates).towards(&self.stance(&next.coordinates), (seconds / TICK).fract() as f32);
        let stance = Stance { activations: now.activations.clone(), ..between }.shifted(shift);
        self.figure.draw(scene, &stance);
        for (leg, force) in self.take.setting.legs.iter().flat_map(|legs| &legs.sides).zip(now.ground) {
            let tip = force * ARROW / self.take.setting.scale.weight as f32;
            if tip.length() > 0.02 {
                let foot = self.centre_of_pressure(&stance, &leg.foot);
                scene.arrow([foot, foot + tip], 0.011, Paint::Glow(ARROW_COLOUR));
            }
        }
        stance.bones[0].translation.into()
    }

    /// Each sphere counts as Hertz's law has it push.
    fn centre_of_pressure(&self, stance: &Stance, foot: &[usize]) -> Vec3 {
        let spheres = self.figure.body.shapes.iter().filter(|shape| foot.contains(&shape.bone));
        let (sum, total) = spheres.fold((Vec3::ZERO, 0.0), |(sum, total), shape| {
            let centre = stance.bones[shape.bone].transform_point3(shape.ends[0].as_vec3());
            let (ground, radius) = (self.lesson.arena.ground_under(centre.as_dvec3()) as f32, shape.radius as f32);
            let push = (ground + radius - centre.y).clamp(1e-5, radius).powf(1.5);
            (sum + centre.with_y(centre.y - radius) * push, total + push)
        });
        sum / total
    }

    /// The target, and if it `shows_field` the velocity that is asked for at each half metre around the walker.
    pub fn draw_target(&self, scene: &mut Scene, seconds: f64, around: Vec3, shift: Vec3, shows_field: bool) {
        let Some((field, _)) = &self.take.moments[self.tick(seconds)].journey else { return };
        let on_ground = |at: Vec2| Vec3::new(at.x, 0.008, at.y) + shift;
        let (flag, corner) = (on_ground(field.target), (Vec2::new(around.x, around.z) * 2.0).round() / 2.0);
        scene.spindle([flag - 0.012 * Vec3::Y, flag + 0.012 * Vec3::Y], 0.3, Paint::Glow(TARGET));
        let grid = (-4..=5_i8).flat_map(|x| (-4..=4_i8).map(move |z| corner + Vec2::new(x.into(), z.into()) / 2.0));
        for at in grid.filter(|_| shows_field) {
            let tip = on_ground(at + 0.17 * field.velocity(at));
            scene.capsule([on_ground(at), tip], 0.007, Paint::Glow(FIELD));
            scene.sphere(tip, 0.018, Paint::Glow(FIELD));
        }
    }

    /// The recording as it came, if there is one.
    pub fn draw_ghost(&self, scene: &mut Scene, seconds: f64, shift: Vec3) {
        if let Some(rows) = self.lesson.terms.reference.as_ref().map(|reference| reference.original()) {
            let stance = self.stance(&rows[((seconds / TICK) as usize).min(rows.len() - 1)]);
            self.figure.draw_bones(scene, &stance.shifted(shift), |_| Paint::Ghost(GHOST));
        }
    }
}
