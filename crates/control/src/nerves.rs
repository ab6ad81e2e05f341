//! Runs a different [`Rhythm`] in each world, from readings to excitations.

use sinew_physics::{LANES, Lanes, Lanes3, Readings, TICK};

use crate::guide::Guide;
use crate::network::Drive;
use crate::rhythm::{FEATURES, Feature, Sense};
use crate::senses::senses;
use crate::track::{Cue, Track};
use crate::{Rhythm, Setting};

/// A point on the unit circle. Turning one needs no trigonometry, so it has the same bits everywhere.
#[derive(Clone, Copy, Default)]
struct Phase {
    cos: Lanes,
    sin: Lanes,
}

#[derive(Clone, Default)]
struct Limb {
    links: Vec<usize>,
    lead: Phase,
    entrainment: [Lanes; 2],
    load: Lanes,
    features: [Lanes; FEATURES],
}

#[derive(Clone, Default)]
struct Reflex {
    coordinate: usize,
    limb: usize,
    stiffness: Lanes,
    damping: Lanes,
    weights: [Lanes; FEATURES],
    /// What a network adds to its target.
    command: Lanes,
    /// The angle and speed of a reference, which stand in for rest.
    goal: Option<[Lanes; 2]>,
    target: Lanes,
}

#[derive(Default)]
pub struct Nerves {
    pub period: u32,
    first_clock: Phase,
    clock: Phase,
    tempo: Lanes,
    tone: Lanes,
    /// The beat swells from 0 to 1 over the first half of a stride.
    swell: Lanes,
    limbs: Vec<Limb>,
    reflexes: Vec<Reflex>,
    /// What a network adds to each excitation, if it drives muscles.
    commands: Vec<Lanes>,
}

impl Phase {
    fn set(&mut self, world: usize, angle: f32) {
        (self.sin[world], self.cos[world]) = libm::sincosf(angle);
    }

    fn plus(&self, other: &Self) -> Self {
        Self { cos: self.cos * other.cos - self.sin * other.sin, sin: self.sin * other.cos + self.cos * other.sin }
    }

    /// For an angle under a radian.
    fn advance(&mut self, angle: Lanes) {
        let tangent = angle * (angle * angle * (angle * angle * (2.0 / 15.0) + 1.0 / 3.0) + 1.0);
        let Self { cos, sin } = self.plus(&Self { cos: Lanes::splat(1.0), sin: tangent });
        let length = (cos * cos + sin * sin).map(f32::sqrt);
        *self = Self { cos: cos / length, sin: sin / length };
    }
}

impl Nerves {
    /// The rhythms may differ in their numbers, but not in their limbs, reflexes or period.
    pub fn new<'a>(setting: &Setting, rhythms: impl Iterator<Item = &'a Rhythm>) -> Self {
        let mut nerves = Self { period: 1, ..Self::default() };
        for (world, rhythm) in rhythms.enumerate().take(LANES) {
            if world == 0 {
                nerves.wire(setting, rhythm);
            }
            nerves.clock.set(world, rhythm.first_phase);
            (nerves.tempo[world], nerves.tone[world]) = (rhythm.tempo, rhythm.tone);
            for (lanes, limb) in nerves.limbs.iter_mut().zip(&rhythm.limbs) {
                lanes.lead.set(world, limb.lead);
                [lanes.entrainment[0][world], lanes.entrainment[1][world]] = limb.entrainment;
            }
            for (lanes, reflex) in nerves.reflexes.iter_mut().zip(&rhythm.reflexes) {
                (lanes.stiffness[world], lanes.damping[world]) = (reflex.stiffness, reflex.damping);
                lanes.weights.iter_mut().zip(reflex.weights).for_each(|(lanes, weight)| lanes[world] = weight);
            }
        }
        Self { first_clock: nerves.clock, ..nerves }
    }

    pub fn restart(&mut self, world: usize) {
        (self.clock.cos[world], self.clock.sin[world]) = (self.first_clock.cos[world], self.first_clock.sin[world]);
        self.swell[world] = 0.0;
        self.limbs.iter_mut().for_each(|limb| limb.load[world] = 0.0);
    }

    pub(crate) fn coordinates(&self) -> impl Iterator<Item = usize> + '_ {
        self.reflexes.iter().map(|reflex| reflex.coordinate)
    }

    pub(crate) fn loads_and_clock(&self) -> impl Iterator<Item = Lanes> + '_ {
        self.limbs.iter().map(|limb| limb.load).chain([self.clock.cos * self.swell, self.clock.sin * self.swell])
    }

    /// Where each reflex last pulled its joint to, from rest.
    pub fn targets(&self) -> impl Iterator<Item = Lanes> + '_ {
        self.reflexes.iter().map(|reflex| reflex.target)
    }

    pub(crate) fn follow(&mut self, track: &Track, cues: &[Cue]) {
        self.reflexes.iter_mut().for_each(|reflex| reflex.goal = Some(track.goal(cues, reflex.coordinate)));
    }

    pub(crate) fn be_guided(&mut self, setting: &Setting, guide: &Guide, world: usize) {
        for (leg, [angles, speeds]) in setting.legs.iter().flat_map(|legs| &legs.sides).zip(guide.goals) {
            for reflex in &mut self.reflexes {
                if let Some(joint) = leg.joints().iter().position(|&it| it == reflex.coordinate) {
                    let [angle, speed] = reflex.goal.get_or_insert_default();
                    (angle[world], speed[world]) = (angles[joint], speeds[joint]);
                }
            }
        }
    }

    pub(crate) fn command(&mut self, setting: &Setting, drive: &Drive, actions: &[Lanes]) {
        let excite = |excitation: fn(f32) -> f32| actions.iter().map(|action| action.map(excitation)).collect();
        match drive {
            Drive::Postures(reaches) => {
                for ((reflex, &action), &reach) in self.reflexes.iter_mut().zip(actions).zip(reaches) {
                    reflex.command = action * reach;
                }
            }
            Drive::Muscles => self.commands = excite(|action| 0.5 * action + 0.5),
            Drive::Groups => {
                self.commands.resize(setting.body().muscles.len(), Lanes::ZERO);
                let groups = setting.legs.iter().flat_map(|legs| &legs.sides).flat_map(|leg| &leg.groups);
                for (muscles, &action) in groups.zip(actions) {
                    muscles.iter().for_each(|&muscle| self.commands[muscle] = action * 0.5 + 0.5);
                }
            }
            Drive::Switches => self.commands = excite(|action| f32::from(action > 0.0)),
        }
    }

    /// Gives each joint of a human's leg what was commanded of the other leg's.
    pub(crate) fn mirror_commands(&mut self, setting: &Setting, world: usize) {
        for [right, left] in setting.legs.iter().map(|legs| &legs.sides) {
            for (right, left) in
                right.joints().into_iter().zip(left.joints()).chain(right.adduction.zip(left.adduction))
            {
                let mut twins = self.reflexes.iter_mut().filter(|reflex| [right, left].contains(&reflex.coordinate));
                if let Some((a, b)) = twins.next().zip(twins.next()) {
                    std::mem::swap(&mut a.command[world], &mut b.command[world]);
                }
            }
        }
    }

    fn wire(&mut self, setting: &Setting, rhythm: &Rhythm) {
        self.period = rhythm.period;
        for limb in &rhythm.limbs {
            let mut links: Vec<_> = limb.bones.iter().map(|&bone| setting.model.link_of(bone)).collect();
            links.sort_unstable();
            links.dedup();
            self.limbs.push(Limb { links, ..Limb::default() });
        }
        self.reflexes.extend(rhythm.reflexes.iter().map(|reflex| Reflex {
            coordinate: reflex.coordinate,
            limb: reflex.limb,
            ..Reflex::default()
        }));
    }

    pub fn act(&mut self, setting: &Setting, readings: &Readings, course: &Lanes3, excitations: &mut [Lanes]) {
        let (time, senses) = (setting.scale.time as f32, senses(setting, readings, course));
        let elapsed = (f64::from(self.period) * TICK) as f32 / time;
        let per_fair_share = 2.0 * self.limbs.len() as f32 / setting.scale.weight as f32;
        let mut hurry = Lanes::splat(1.0);
        for limb in &mut self.limbs {
            let force = limb.links.iter().fold(Lanes::ZERO, |sum, &link| sum + readings.links[link].ground_force.y);
            // Smoothed, so that a bouncing foot does not make the muscles buzz.
            limb.load += ((force * per_fair_share).clamp(0.0, 1.0) - limb.load) * (elapsed / (elapsed + 0.08));
            let beat = self.clock.plus(&limb.lead);
            hurry += limb.load * (limb.entrainment[0] * beat.cos + limb.entrainment[1] * beat.sin);
            let (cos, sin) = (beat.cos * self.swell, beat.sin * self.swell);
            for (value, feature) in limb.features.iter_mut().zip(Feature::ALL) {
                *value = match feature {
                    Feature::One => Lanes::splat(1.0),
                    Feature::Cos => cos,
                    Feature::Sin => sin,
                    Feature::DoubleCos => cos * cos - sin * sin,
                    Feature::DoubleSin => cos * sin * 2.0,
                    Feature::Load => limb.load,
                    Feature::Sense(sense) => senses[sense as usize],
                    Feature::Loaded(sense) => senses[sense as usize] * limb.load,
                    Feature::SteerCos => senses[Sense::Heading as usize] * cos,
                    Feature::SteerSin => senses[Sense::Heading as usize] * sin,
                    Feature::ClimbCos => senses[Sense::SlopeAhead as usize] * cos,
                    Feature::ClimbSin => senses[Sense::SlopeAhead as usize] * sin,
                };
            }
        }
        let turn = self.tempo * elapsed;
        self.clock.advance((turn * hurry.clamp(0.5, 1.5)).clamp(0.0, 1.0));
        self.swell = (self.swell + turn / std::f32::consts::PI).clamp(0.0, 1.0);

        excitations.fill(self.tone);
        excitations.iter_mut().zip(&self.commands).for_each(|(excitation, &command)| *excitation += command);
        for reflex in &mut self.reflexes {
            let still = [Lanes::splat(setting.body().coordinates[reflex.coordinate].rest as f32), Lanes::ZERO];
            let [rest, speed] = reflex.goal.unwrap_or(still);
            let terms = reflex.weights.iter().zip(&self.limbs[reflex.limb].features);
            let target = terms.fold(reflex.command + rest, |sum, (&weight, &feature)| sum + weight * feature);
            reflex.target = target - rest;
            let effort = reflex.stiffness * (target - readings.coordinates[reflex.coordinate])
                - reflex.damping * (readings.speeds[reflex.coordinate] - speed) * time;
            for &(muscle, share) in &setting.recruits[reflex.coordinate] {
                excitations[muscle] += effort * share;
            }
        }
    }
}
