//! Following a reference: where each world should be, and how near it is.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_model::human::Legs;
use sinew_model::motion::Frame;
use sinew_model::reference::INTERVAL;
use sinew_model::{Body, Reference};
use sinew_physics::{Lanes, Model, Readings};

use crate::Cue;

/// An episode succeeds if its pelvis ends this near to where the reference's does, in metres.
const NEAR: f32 = 0.3;
/// How much a sideways error of the pelvis and of a foot counts. With no subtalar joint, a body keeps its balance
/// only by putting its feet where it must, and not where the reference does.
const SIDEWAYS: [f32; 2] = [0.6, 0.2];

pub struct Tracking {
    rows: Vec<Vec<f32>>,
    speeds: Vec<Vec<f32>>,
    /// The coordinates of the pelvis's place and attitude, and those of the joints with how much each counts.
    slides: [Option<usize>; 3],
    turns: Vec<usize>,
    joints: Vec<(usize, f32)>,
    end: Vec3,
    /// Each foot's link, and where that is in each row.
    pub(crate) feet: [usize; 2],
    footprints: Vec<[Vec3; 2]>,
}

/// From the reference, at one moment. Each is a sum of squares unless it says otherwise.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct TrackingError {
    /// A weighted mean over the joints.
    pub pose: f32,
    pub place: f32,
    pub attitude: f32,
    pub feet: f32,
    /// Of the pelvis.
    pub velocity: f32,
    /// These two are over the pelvis and all the joints.
    pub coordinates: f32,
    pub speeds: f32,
}

impl TrackingError {
    /// 1 on the reference. It is a product, so that no pose is worth much in a body that is toppling.
    pub fn likeness(&self) -> f64 {
        let near = |error: f32, sharpness: f32| f64::from(libm::expf(-sharpness * error));
        let pose = 0.2 + 0.4 * (near(self.pose, 20.0) + near(self.pose, 90.0));
        pose * near(self.place, 8.0) * near(self.attitude, 2.0) * near(self.velocity, 0.5) * near(self.feet, 5.0)
    }
}

impl Tracking {
    pub(crate) fn new(reference: &Reference, legs: &Legs, model: &Model) -> Self {
        let (rows, last) = (reference.rows.clone(), reference.rows.len() - 1);
        let speeds = (0..=last).map(|row| {
            let (from, to) = (row.saturating_sub(1), (row + 1).min(last));
            rows[to]
                .iter()
                .zip(&rows[from])
                .map(|(to_, from_)| (to_ - from_) / ((to - from) as f64 * INTERVAL) as f32)
                .collect()
        });
        // An ankle moves least, so its errors tell most.
        let joints = legs.sides.iter().flat_map(|leg| {
            [(leg.hip, 0.6), (leg.knee, 1.0), (leg.ankle, 2.2)].into_iter().chain(leg.adduction.map(|it| (it, 0.03)))
        });
        let slides = [Some(legs.tx), Some(legs.ty), legs.lateral.map(|[.., tz]| tz)];
        let turns =
            [legs.tilt].into_iter().chain(legs.lateral.into_iter().flat_map(|[list, yaw, _]| [list, yaw])).collect();
        let original = reference.original();
        let end = slides.map(|slide| slide.map_or(0.0, |it| original[original.len() - 1][it])).into();
        let bones = legs.sides.each_ref().map(|leg| leg.foot[0]);
        let footprint = |row: &Vec<f32>| {
            let pose = model.body.pose(row.iter().copied().map(f64::from).collect());
            bones.map(|bone| {
                (pose.world_from_bone[bone].as_affine3a() * model.link_from_bone(bone).inverse()).translation.into()
            })
        };
        let (feet, footprints) = (bones.map(|bone| model.link_of(bone)), rows.iter().map(footprint).collect());
        Self { speeds: speeds.collect(), feet, footprints, rows, slides, turns, joints: joints.collect(), end }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Past its end, it stays at its last row.
    pub(crate) fn place_of(&self, tick: u32) -> usize {
        (tick as usize).min(self.len() - 1)
    }

    pub(crate) fn row(&self, tick: u32) -> &[f32] {
        &self.rows[self.place_of(tick)]
    }

    pub(crate) fn speeds(&self, tick: u32) -> &[f32] {
        &self.speeds[self.place_of(tick)]
    }

    /// The coordinates of the pelvis's attitude, and then those of the joints.
    pub(crate) fn angles(&self) -> impl Iterator<Item = usize> + '_ {
        self.turns.iter().copied().chain(self.joints.iter().map(|joint| joint.0))
    }

    pub fn frame(&self, body: &Body, tick: u32) -> Frame {
        let [coordinates, speeds] =
            [self.row(tick), self.speeds(tick)].map(|it| it.iter().copied().map(f64::from).collect());
        Frame { coordinates, speeds, ..body.rest_frame() }
    }

    /// A coordinate's value and speed, for each world.
    pub(crate) fn setpoint(&self, cues: &[Cue], coordinate: usize) -> [Lanes; 2] {
        let [mut values, mut speeds] = [Lanes::ZERO; 2];
        for (world, cue) in cues.iter().enumerate() {
            (values[world], speeds[world]) = (self.row(cue.tick)[coordinate], self.speeds(cue.tick)[coordinate]);
        }
        [values, speeds]
    }

    /// A value for each of its three slides.
    pub(crate) fn pelvis(&self, value: impl Fn(usize) -> f32) -> Vec3 {
        self.slides.map(|slide| slide.map_or(0.0, &value)).into()
    }

    /// From a row's pelvis to a world's.
    pub fn offset(&self, tick: u32, readings: &Readings, world: usize) -> Vec3 {
        self.pelvis(|it| readings.coordinates[it][world] - self.row(tick)[it])
    }

    /// From where each foot should be to where it is.
    pub(crate) fn missteps(&self, cue: Cue, readings: &Readings, world: usize) -> [Vec3; 2] {
        let wanted = self.footprints[self.place_of(cue.tick)];
        [0, 1].map(|side| readings.links[self.feet[side]].position.lane(world) - wanted[side] - cue.shift)
    }

    pub fn is_at_end(&self, readings: &Readings, world: usize) -> bool {
        self.pelvis(|it| readings.coordinates[it][world]).distance(self.end) <= NEAR
    }

    pub fn error(&self, cue: Cue, readings: &Readings, world: usize) -> TrackingError {
        let (row, speeds) = (self.row(cue.tick), self.speeds(cue.tick));
        let off = |it: usize| (readings.coordinates[it][world] - row[it]).powi(2);
        let slip = |it: usize| readings.speeds[it][world] - speeds[it];
        let (place, velocity) = (
            ((self.offset(cue.tick, readings, world) - cue.shift) * Vec3::new(1.0, 1.0, SIDEWAYS[0])).length_squared(),
            self.pelvis(slip).length_squared(),
        );
        TrackingError {
            pose: self.joints.iter().map(|&(it, weight)| weight * off(it)).sum::<f32>()
                / self.joints.iter().map(|it| it.1).sum::<f32>(),
            place,
            attitude: self.turns.iter().copied().map(off).sum(),
            feet: self
                .missteps(cue, readings, world)
                .iter()
                .map(|it| it.with_z(it.z * SIDEWAYS[1]).length_squared())
                .sum(),
            velocity,
            coordinates: place + self.angles().map(off).sum::<f32>(),
            speeds: velocity + self.angles().map(|it| slip(it).powi(2)).sum::<f32>(),
        }
    }
}
