//! Following a reference: where each world should be, how near it is, and what a network is shown of that.

use std::f32::consts::TAU;

use glam::Vec3;
use sinew_model::human::Legs;
use sinew_model::motion::Frame;
use sinew_model::reference::INTERVAL;
use sinew_model::{Body, Reference};
use sinew_physics::{Lanes, Model, Readings};

use crate::environment::fill;

/// A trial succeeds if its pelvis ends this near to where the reference's does, in metres.
const NEAR: f32 = 0.3;
/// The rows ahead of which a network is shown the pose.
const GLIMPSES: [usize; 2] = [12, 35];
/// The periods, in rows, of the waves that tell a network the time.
const WAVES: [f32; 2] = [600.0, 170.0];

/// How much a sideways error of the pelvis and of a foot counts. With no subtalar joint, a body keeps its balance
/// only by putting its feet where it must, and not where the reference does.
const SIDEWAYS: [f32; 2] = [0.6, 0.2];
/// Each foot's error and its place about the centre of mass, and the error of the pelvis's velocity.
const OF_BALANCE: usize = 15;

pub struct Track {
    rows: Vec<Vec<f32>>,
    speeds: Vec<Vec<f32>>,
    /// The coordinates of the pelvis's place and attitude, and those of the joints with how much each counts.
    slides: [Option<usize>; 3],
    turns: Vec<usize>,
    joints: Vec<(usize, f32)>,
    end: Vec3,
    /// Each foot's link, and where that is in each row.
    feet: [usize; 2],
    footprints: Vec<[Vec3; 2]>,
}

/// Where one world is in the track.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cue {
    pub row: usize,
    /// How far the whole track is moved for it.
    pub shift: Vec3,
}

/// From the reference, at one moment. Each is a sum of squares unless it says otherwise.
#[derive(Debug, Clone, Copy, Default)]
pub struct Miss {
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

impl Miss {
    /// 1 on the reference. It is a product, so that no pose is worth much in a body that is toppling.
    pub fn likeness(&self) -> f64 {
        let near = |miss: f32, sharpness: f32| f64::from(libm::expf(-sharpness * miss));
        let pose = 0.2 + 0.4 * (near(self.pose, 20.0) + near(self.pose, 90.0));
        pose * near(self.place, 8.0) * near(self.attitude, 2.0) * near(self.velocity, 0.5) * near(self.feet, 5.0)
    }
}

impl Track {
    pub fn new(reference: &Reference, legs: &Legs, model: &Model) -> Self {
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

    fn len(&self) -> usize {
        self.rows.len()
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.rows[row.min(self.len() - 1)]
    }

    pub fn frame(&self, body: &Body, row: usize) -> Frame {
        let [coordinates, speeds] =
            [&self.rows[row], &self.speeds[row]].map(|it| it.iter().copied().map(f64::from).collect());
        Frame { coordinates, speeds, ..body.rest_frame() }
    }

    /// A coordinate's value and speed, for each world.
    pub(crate) fn goal(&self, cues: &[Cue], coordinate: usize) -> [Lanes; 2] {
        let mut goal = [Lanes::ZERO; 2];
        for (world, cue) in cues.iter().enumerate() {
            let row = cue.row.min(self.len() - 1);
            (goal[0][world], goal[1][world]) = (self.rows[row][coordinate], self.speeds[row][coordinate]);
        }
        goal
    }

    fn pelvis(&self, value: impl Fn(usize) -> f32) -> Vec3 {
        self.slides.map(|slide| slide.map_or(0.0, &value)).into()
    }

    /// From a row's pelvis to a world's.
    pub(crate) fn offset(&self, row: usize, readings: &Readings, world: usize) -> Vec3 {
        self.pelvis(|it| readings.coordinates[it][world] - self.row(row)[it])
    }

    /// From where each foot should be to where it is.
    fn missteps(&self, cue: Cue, readings: &Readings, world: usize) -> [Vec3; 2] {
        let wanted = self.footprints[cue.row.min(self.len() - 1)];
        [0, 1].map(|side| readings.links[self.feet[side]].position.lane(world) - wanted[side] - cue.shift)
    }

    pub(crate) fn is_at_end(&self, readings: &Readings, world: usize) -> bool {
        self.pelvis(|it| readings.coordinates[it][world]).distance(self.end) <= NEAR
    }

    pub(crate) fn miss(&self, cue: Cue, readings: &Readings, world: usize) -> Miss {
        let (row, speeds) = (self.row(cue.row), &self.speeds[cue.row.min(self.len() - 1)]);
        let off = |it: usize| (readings.coordinates[it][world] - row[it]).powi(2);
        let slip = |it: usize| readings.speeds[it][world] - speeds[it];
        let angles = || self.turns.iter().copied().chain(self.joints.iter().map(|joint| joint.0));
        let (place, velocity) = (
            ((self.offset(cue.row, readings, world) - cue.shift) * Vec3::new(1.0, 1.0, SIDEWAYS[0])).length_squared(),
            self.pelvis(slip).length_squared(),
        );
        Miss {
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
            coordinates: place + angles().map(off).sum::<f32>(),
            speeds: velocity + angles().map(|it| slip(it).powi(2)).sum::<f32>(),
        }
    }

    pub(crate) fn observations(legs: &Legs) -> usize {
        let angles =
            if legs.lateral.is_some() { 3 } else { 1 } + 6 + legs.sides.iter().flat_map(|leg| leg.adduction).count();
        (1 + GLIMPSES.len()) * (3 + angles) + 2 * WAVES.len() + 1 + OF_BALANCE
    }

    /// The errors now, what balance depends on, how the reference is about to change, and the time.
    pub(crate) fn observe(&self, cues: &[Cue], readings: &Readings, seen: &mut Vec<Lanes>) {
        let (first, angles) =
            (seen.len(), || self.turns.iter().copied().chain(self.joints.iter().map(|joint| joint.0)));
        for (world, cue) in cues.iter().enumerate() {
            let (now, time) = (self.row(cue.row), cue.row.min(self.len() - 1) as f32);
            // Errors are small, and are enlarged to be seen beside the rest.
            let place = (4.0 * (self.offset(cue.row, readings, world) - cue.shift)).to_array();
            let errors = place.into_iter().chain(angles().map(|it| 2.0 * (readings.coordinates[it][world] - now[it])));
            let changes = GLIMPSES.into_iter().map(|ahead| self.row(cue.row + ahead)).flat_map(|then| {
                let change = move |it: usize| 2.0 * (then[it] - now[it]);
                (2.0 * self.pelvis(change)).to_array().into_iter().chain(angles().map(change))
            });
            let waves = WAVES.into_iter().flat_map(|period| <[f32; 2]>::from(libm::sincosf(TAU * time / period)));
            let stance = self
                .feet
                .map(|link| 4.0 * (readings.links[link].position.lane(world) - readings.centre_of_mass.lane(world)));
            let slip = 2.0 * self.pelvis(|it| readings.speeds[it][world] - self.speeds[time as usize][it]);
            let balance = self
                .missteps(*cue, readings, world)
                .map(|it| 6.0 * it)
                .into_iter()
                .chain(stance)
                .chain([slip])
                .flat_map(|it| it.to_array());
            fill(
                seen,
                first,
                world,
                errors.chain(balance).chain(changes).chain(waves).chain([time / self.len() as f32]),
            );
        }
    }
}
