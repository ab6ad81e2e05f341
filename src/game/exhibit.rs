//! How a recorded episode looks at any moment: the body, the ground's forces, and its target or its reference.

use glam::{Vec2, Vec3};
use sinew_control::Scale;
use sinew_env::human::mean_stride;
use sinew_env::{Moment, Trajectory};
use sinew_model::imu::Stride;
use sinew_physics::TICK;

use super::figure::{Figure, Stance};
use super::scene::{Paint, Rgb, Scene};
use super::track;

/// The length of the arrow for a force of one body weight, over the figure's extent.
const ARROW: f32 = 0.45;
const ARROW_COLOUR: Rgb = [40, 120, 255];
const TARGET: Rgb = [255, 186, 64];
const FIELD: Rgb = [240, 238, 230];
const GHOST: Rgb = [70, 110, 230];

pub struct Exhibit {
    pub name: String,
    pub trajectory: Trajectory,
    pub figure: Figure,
    /// The figure's length or its height, whichever is more.
    pub extent: f32,
    /// Of its root.
    pub stride: Option<Stride>,
    weight: f32,
}

impl Exhibit {
    pub fn new(name: String, trajectory: Trajectory) -> Self {
        let (body, figure) = (trajectory.body(), Figure::new(&trajectory.scenario.source, trajectory.body().clone()));
        let rest = Stance::at_rest(body);
        let tops = figure
            .limbs
            .iter()
            .flat_map(|&(bone, ends, radius)| ends.map(|end| rest.bones[bone].transform_point3(end).y + radius));
        let (extent, weight) = (tops.fold(figure.size, f32::max), Scale::of(body).weight as f32);
        Self { name, stride: mean_stride(std::slice::from_ref(&trajectory), 0), trajectory, figure, extent, weight }
    }

    /// The place of the moment that is so many seconds after its first.
    pub fn tick(&self, seconds: f64) -> usize {
        ((seconds / TICK) as usize).min(self.trajectory.moments.len() - 1)
    }

    pub fn moment(&self, seconds: f64) -> &Moment {
        &self.trajectory.moments[self.tick(seconds)]
    }

    pub fn verdict(&self) -> String {
        let Trajectory { scenario, outcome, .. } = &self.trajectory;
        if outcome.fell {
            format!("falls after {:.1} s", outcome.seconds)
        } else {
            scenario.task.verdict(&self.trajectory)
        }
    }

    fn stance(&self, coordinates: &[f32]) -> Stance {
        Stance::posed(&self.figure.body, coordinates.iter().copied().map(f64::from).collect())
    }

    pub fn draw_arena(&self, scene: &mut Scene, seconds: f64) {
        let scenario = &self.trajectory.scenario;
        if scenario.is_course() || !scenario.arena.props.is_empty() {
            track::draw(scene, &scenario.arena, self.moment(seconds).props.iter().copied());
        } else {
            scene.terrain.clone_from(&scenario.arena.terrain);
        }
    }

    /// Returns where its root is.
    pub fn draw(&self, scene: &mut Scene, seconds: f64, shift: Vec3) -> Vec3 {
        let [now, next] = [seconds, seconds + TICK].map(|seconds| self.moment(seconds));
        let between = self
            .stance(&now.body.coordinates)
            .towards(&self.stance(&next.body.coordinates), (seconds / TICK).fract() as f32);
        let stance = Stance { activations: now.body.activations.clone(), ..between }.shifted(shift);
        self.figure.draw(scene, &stance);
        for (foot, &force) in self.trajectory.feet.iter().zip(&now.ground) {
            let arrow = force / self.weight * (ARROW * self.extent);
            if arrow.length() > 0.01 * self.extent {
                let base = self.centre_of_pressure(&stance, &foot.bones);
                scene.arrow([base, base + arrow], 0.006 * self.extent, Paint::Glow(ARROW_COLOUR));
            }
        }
        stance.bones[0].translation.into()
    }

    /// Each sphere counts as Hertz's law has it push.
    fn centre_of_pressure(&self, stance: &Stance, foot: &[usize]) -> Vec3 {
        let (mut sum, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
        for shape in self.figure.body.shapes.iter().filter(|shape| foot.contains(&shape.bone)) {
            for centre in shape.ends.map(|end| stance.bones[shape.bone].transform_point3(end.as_vec3())) {
                let (ground, radius) =
                    (self.trajectory.scenario.arena.ground_under(centre.as_dvec3()) as f32, shape.radius as f32);
                let push = (ground + radius - centre.y).min(radius).max(1e-5).powf(1.5);
                (sum, total) = (sum + centre.with_y(centre.y - radius) * push, total + push);
            }
        }
        sum / total
    }

    /// The target, and if it `shows_field` the velocity that is asked for at each half metre around the walker.
    pub fn draw_target(&self, scene: &mut Scene, seconds: f64, around: Vec3, shift: Vec3, shows_field: bool) {
        let Some(field) = self.moment(seconds).field else { return };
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
        let Some(reference) = self.trajectory.reference() else { return };
        let (rows, tick) = (reference.original(), self.trajectory.first_tick as usize + (seconds / TICK) as usize);
        self.figure
            .draw_bones(scene, &self.stance(&rows[tick.min(rows.len() - 1)]).shifted(shift), |_| Paint::Ghost(GHOST));
    }
}
