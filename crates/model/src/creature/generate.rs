//! Plausible creatures from a seed: the test bed for the engine and the learner.

use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Bone, Creature, FORMAT, Joint};

/// The kinds of body. Consecutive seeds take them in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Quadruped,
    Biped,
    /// Six to twelve legs, spread to the sides.
    Crawler,
    Legless,
    /// Three to five legs that do not match.
    Lopsided,
    /// Two arms pull a body that lies on the ground.
    Dragger,
    /// Four or six legs on ball joints.
    BallJointed,
}

impl Plan {
    pub const ALL: [Self; 7] =
        [Self::Quadruped, Self::Biped, Self::Crawler, Self::Legless, Self::Lopsided, Self::Dragger, Self::BallJointed];

    pub fn of(seed: u64) -> Self {
        Self::ALL[(seed % Self::ALL.len() as u64) as usize]
    }
}

/// A creature of 0.15 m to 4 m. The same seed always gives the same one.
pub fn generate(seed: u64) -> Creature {
    let mut sketch = Sketch { random: Pcg64Mcg::seed_from_u64(seed), bones: Vec::new(), levers: Vec::new() };
    let plan = Plan::of(seed);
    match plan {
        Plan::Quadruped => sketch.walker(2, false),
        Plan::Biped => sketch.biped(),
        Plan::Crawler => sketch.crawler(),
        Plan::Legless => sketch.legless(),
        Plan::Lopsided => sketch.lopsided(),
        Plan::Dragger => sketch.dragger(),
        Plan::BallJointed => {
            let pairs = sketch.random.random_range(2..=3);
            sketch.walker(pairs, true);
        }
    }
    sketch.finish(format!("{plan:?} {seed}"))
}

/// A creature in the making, about one unit long and standing on y = 0.
struct Sketch {
    random: Pcg64Mcg,
    bones: Vec<Bone>,
    /// For each bone, the torque that its joint needs, over the creature's weight.
    levers: Vec<f64>,
}

/// The proportions of a leg of two bones.
#[derive(Clone, Copy)]
struct Leg {
    hip: Joint,
    radius: f64,
    /// How far the knee stands ahead of the hip, in hip heights.
    bend: f64,
    /// The share of the weight that it must be able to throw.
    load: f64,
}

const SIDES: [(&str, f64); 2] = [("left", -1.0), ("right", 1.0)];

fn hinge(axis: DVec3, degrees: f64) -> Joint {
    Joint::Hinge { axis, range: (-degrees, degrees) }
}

impl Sketch {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.random.random_range(low..high)
    }

    fn add(
        &mut self,
        name: String,
        parent: Option<(usize, Joint)>,
        [from, to]: [DVec3; 2],
        radius: f64,
        lever: f64,
    ) -> usize {
        let (parent, joint) = parent.map(|(parent, joint)| (self.bones[parent].name.clone(), joint)).unzip();
        self.bones.push(Bone { name, parent, joint, from, to, radius, colour: None });
        self.levers.push(lever);
        self.bones.len() - 1
    }

    fn trunk(&mut self, ends: [DVec3; 2], radius: f64) -> usize {
        let trunk = self.add("trunk".into(), None, ends, radius, 0.0);
        let nose = ends[1] + dvec3(self.between(1.2, 2.0), self.between(0.5, 2.0), 0.0) * radius;
        self.add("head".into(), Some((trunk, Joint::Fixed)), [ends[1], nose], radius * 0.55, 0.0);
        trunk
    }

    fn tail(&mut self, trunk: usize, length: f64) {
        let Bone { from, radius, .. } = self.bones[trunk];
        let tip = from + dvec3(-length, self.between(0.0, 0.25) * length, 0.0);
        self.add("tail".into(), Some((trunk, hinge(DVec3::Z, 25.0))), [from, tip], radius * 0.4, 0.15 * length);
    }

    fn leg_shape(&mut self, hip: Joint, load: f64) -> Leg {
        let bend = self.between(0.1, 0.22) * if self.random.random() { 1.0 } else { -1.0 };
        Leg { hip, radius: self.between(0.03, 0.045), bend, load }
    }

    /// Returns the lower bone, which ends on the ground `ahead` of the hip.
    fn upright_leg(&mut self, name: &str, trunk: usize, hip: DVec3, ahead: f64, leg: Leg) -> usize {
        let knee = hip + dvec3(leg.bend, -0.47, 0.0) * hip.y;
        let foot = dvec3(hip.x + ahead, 0.85 * leg.radius, hip.z);
        let lever = leg.load * hip.y;
        let upper = self.add(format!("{name}_upper"), Some((trunk, leg.hip)), [hip, knee], leg.radius, lever);
        self.add(
            format!("{name}_lower"),
            Some((upper, hinge(DVec3::Z, 50.0))),
            [knee, foot],
            0.85 * leg.radius,
            0.8 * lever,
        )
    }

    /// A leg that reaches out sideways, rows about the vertical and lifts at the knee.
    fn spread_leg(&mut self, name: &str, parent: usize, hip: DVec3, reach: f64, radius: f64, load: f64) {
        let knee = hip + dvec3(0.0, 0.12 * reach.abs(), 0.7 * reach);
        let foot = dvec3(hip.x, 0.85 * radius, hip.z + reach);
        let lever = load * reach.abs().max(hip.y);
        let upper =
            self.add(format!("{name}_upper"), Some((parent, hinge(DVec3::Y, 45.0))), [hip, knee], radius, lever);
        self.add(format!("{name}_lower"), Some((upper, hinge(DVec3::X, 45.0))), [knee, foot], 0.85 * radius, lever);
    }

    fn walker(&mut self, pairs: usize, on_balls: bool) {
        let (half, height, radius) =
            (self.between(0.13, 0.2) * pairs as f64, self.between(0.3, 0.65), self.between(0.07, 0.12));
        let trunk = self.trunk([dvec3(-half, height, 0.0), dvec3(half, height, 0.0)], radius);
        let width = radius + self.between(0.03, 0.1);
        for pair in 0..pairs {
            let hip = if on_balls { Joint::Ball { swing: 45.0, twist: 10.0 } } else { hinge(DVec3::Z, 50.0) };
            let (leg, x) =
                (self.leg_shape(hip, 0.9 / pairs as f64), half * (1.0 - 2.0 * pair as f64 / (pairs - 1) as f64));
            for (side, z) in SIDES {
                self.upright_leg(&format!("leg{pair}_{side}"), trunk, dvec3(x, height, z * width), 0.0, leg);
            }
        }
        if self.random.random() {
            let length = self.between(0.2, 0.4);
            self.tail(trunk, length);
        }
    }

    fn biped(&mut self) {
        let (height, radius, tail) = (self.between(0.45, 0.75), self.between(0.08, 0.12), self.between(0.25, 0.7));
        let trunk = self.trunk([dvec3(-0.22, height, 0.0), dvec3(0.15 + 0.1 * tail, height + 0.05, 0.0)], radius);
        self.tail(trunk, tail);
        let (leg, foot) = (self.leg_shape(Joint::Ball { swing: 45.0, twist: 10.0 }, 0.7), self.between(0.2, 0.3));
        for (side, z) in SIDES {
            let lower = self.upright_leg(
                &format!("leg_{side}"),
                trunk,
                dvec3(0.0, height, z * (radius + 0.02)),
                -0.35 * foot,
                leg,
            );
            let Bone { to: heel, radius, .. } = self.bones[lower];
            self.add(
                format!("leg_{side}_foot"),
                Some((lower, hinge(DVec3::Z, 45.0))),
                [heel, heel + DVec3::X * foot],
                radius,
                0.35 * height,
            );
        }
    }

    fn crawler(&mut self) {
        let pairs = self.random.random_range(3..=6);
        let (pitch, height, radius, reach) =
            (self.between(0.18, 0.28), self.between(0.18, 0.3), self.between(0.05, 0.08), self.between(0.28, 0.42));
        let spine = if self.random.random() { hinge(DVec3::Y, 15.0) } else { Joint::Fixed };
        let mut parent = None;
        for pair in 0..pairs {
            let centre = dvec3(-pitch * f64::from(pair), height, 0.0);
            let ends = [0.5, -0.5].map(|end| centre + DVec3::X * end * pitch);
            let segment = self.add(format!("body{pair}"), parent, ends, radius, 0.2 * pitch);
            parent = Some((segment, spine));
            for (side, z) in SIDES {
                self.spread_leg(
                    &format!("leg{pair}_{side}"),
                    segment,
                    centre + DVec3::Z * z * radius,
                    z * reach,
                    0.025,
                    1.0 / f64::from(pairs),
                );
            }
        }
    }

    fn legless(&mut self) {
        let (rings, pitch, radius) =
            (self.random.random_range(4..=8), self.between(0.2, 0.28), self.between(0.04, 0.06));
        let (mut parent, fin) = (None, self.between(1.8, 2.6) * radius);
        for ring in 0..rings {
            let front = dvec3(-pitch * f64::from(ring), radius, 0.0);
            let bone = self.add(format!("ring{ring}"), parent, [front, front - DVec3::X * pitch], radius, 1.2 * pitch);
            let ends = [-fin, fin].map(|z| dvec3(front.x - pitch / 2.0, 0.6 * radius, z));
            self.add(format!("fin{ring}"), Some((bone, Joint::Fixed)), ends, 0.6 * radius, 0.0);
            parent = Some((bone, hinge(DVec3::Z, 50.0)));
        }
    }

    fn lopsided(&mut self) {
        let (half, height, radius) = (self.between(0.28, 0.42), self.between(0.3, 0.5), self.between(0.07, 0.11));
        let trunk = self.trunk([dvec3(-half, height, 0.0), dvec3(half, height, 0.0)], radius);
        let places: &[[f64; 2]] = match self.random.random_range(3..=5) {
            3 => &[[1.0, -1.0], [0.8, 1.0], [-1.0, 0.1]],
            4 => &[[1.0, -1.0], [0.7, 1.0], [-0.7, -1.0], [-1.0, 1.0]],
            _ => &[[1.0, -1.0], [0.9, 1.0], [0.0, -1.0], [-0.8, 1.0], [-1.0, -1.0]],
        };
        for (number, [x, z]) in places.iter().enumerate() {
            let leg = self.leg_shape(hinge(DVec3::Z, 50.0), 1.8 / places.len() as f64);
            let hip =
                dvec3(x * half, height + self.between(-0.5, 0.5) * radius, z * (radius + self.between(0.06, 0.14)));
            self.upright_leg(&format!("leg{number}"), trunk, hip, 0.0, leg);
        }
    }

    fn dragger(&mut self) {
        let (length, height, radius) = (self.between(0.5, 0.8), self.between(0.25, 0.4), self.between(0.07, 0.1));
        let trunk = self.trunk([dvec3(-length, radius, 0.0), dvec3(0.0, height, 0.0)], radius);
        let (leg, width) = (self.leg_shape(hinge(DVec3::Z, 60.0), 0.8), radius + self.between(0.06, 0.14));
        for (side, z) in SIDES {
            self.upright_leg(&format!("arm_{side}"), trunk, dvec3(0.0, height, z * width), 0.0, leg);
        }
    }

    /// Scales the sketch to its size, and gives every joint its muscles.
    fn finish(mut self, name: String) -> Creature {
        let (size, vigour) = (0.15 * libm::pow(4.0 / 0.15, self.between(0.001, 0.999)), self.between(0.9, 1.3));
        let mut creature =
            Creature { format: FORMAT, name, bones: self.bones, muscles: vec![], struts: vec![], ligaments: vec![] };
        let scale = size / creature.size();
        let round = |value: f64| (value * 1e5).round() / 1e5;
        for bone in &mut creature.bones {
            (bone.from, bone.to, bone.radius) =
                ((bone.from * scale).map(round), (bone.to * scale).map(round), round(bone.radius * scale));
        }
        let torque = creature.bone_weight() * scale * vigour;
        creature.muscles = creature
            .bones
            .iter()
            .zip(self.levers)
            .flat_map(|(bone, lever)| bone.muscle_pairs(lever * torque))
            .collect();
        for muscle in &mut creature.muscles {
            muscle.strength = round(muscle.strength);
            muscle.path.iter_mut().for_each(|(_, point)| *point = point.map(round));
        }
        creature
    }
}
