//! A rhythm as a list of numbers to search over, each scaled so that a change of 1 is a large one.
//!
//! Mirror twins share their genes, which halves the search and keeps the gait even.

use std::f32::consts::PI;

use sinew_control::controller::rhythm::{Limb, Reflex};
use sinew_control::feedback::{FEATURES, Feature, Sense};
use sinew_control::{Plant, Rhythm};
use sinew_env::Environment;
use sinew_env::task::Gait;
use sinew_physics::TICK;

use crate::layout::Layout;

/// The slowest and fastest clocks, in radians for each sqrt(size / g). Faster than this looks like buzzing.
const TEMPO_RANGE: [f32; 2] = [1.5, 9.0];

/// A number in a [`Rhythm`].
#[derive(Clone, Copy)]
enum Locus {
    Tempo,
    FirstPhase,
    Tone,
    Lead(usize),
    Entrainment(usize, usize),
    Stiffness(usize),
    Damping(usize),
    Weight(usize, usize),
}

/// Sets each of its loci to the template's value, changed by the gene times that locus's scale.
struct Gene(Vec<(Locus, f32)>);

pub struct Genome {
    /// The rhythm with every gene at 0.
    pub template: Rhythm,
    genes: Vec<Gene>,
}

impl Locus {
    fn of(self, rhythm: &mut Rhythm) -> &mut f32 {
        match self {
            Self::Tempo => &mut rhythm.tempo,
            Self::FirstPhase => &mut rhythm.first_phase,
            Self::Tone => &mut rhythm.tone,
            Self::Lead(limb) => &mut rhythm.limbs[limb].lead,
            Self::Entrainment(limb, part) => &mut rhythm.limbs[limb].entrainment[part],
            Self::Stiffness(joint) => &mut rhythm.reflexes[joint].stiffness,
            Self::Damping(joint) => &mut rhythm.reflexes[joint].damping,
            Self::Weight(joint, feature) => &mut rhythm.reflexes[joint].weights[feature],
        }
    }

    /// Rates and gains change by a factor, within bounds. The rest change by a sum.
    fn bounds(self) -> Option<[f32; 2]> {
        match self {
            Self::Tempo => Some(TEMPO_RANGE),
            Self::Tone => Some([0.005, 0.5]),
            Self::Stiffness(_) => Some([0.05, 20.0]),
            Self::Damping(_) => Some([0.002, 2.0]),
            _ => None,
        }
    }
}

/// How far a unit of a gene moves a joint's target, in that joint's reach for each unit of the feature.
fn feature_scale(feature: Feature) -> f32 {
    match feature {
        Feature::One | Feature::Cos | Feature::Sin => 1.0,
        Feature::DoubleCos | Feature::DoubleSin | Feature::Load => 0.5,
        Feature::SteerCos | Feature::SteerSin | Feature::ClimbCos | Feature::ClimbSin => 1.5,
        Feature::Sense(sense) | Feature::Loaded(sense) => match sense {
            Sense::Pitch | Sense::Roll | Sense::Slope | Sense::SlopeAhead => 1.8,
            Sense::Heading | Sense::SideSpeed => 1.4,
            Sense::ForwardSpeed => 0.5,
            Sense::PitchRate | Sense::RollRate | Sense::HeadingRate => 0.4,
        },
    }
}

/// The rhythm that holds the rest pose.
pub fn template(plant: &Plant, layout: &Layout) -> Rhythm {
    // Around a reference or a guide, the reflexes are quicker and softer.
    let is_tracking = plant.guidance.has_setpoints();
    Rhythm {
        period: if is_tracking { 1 } else { (0.045 * plant.scale.time / TICK).round().max(1.0) as u32 },
        tempo: 4.0,
        first_phase: 0.0,
        tone: if is_tracking { 0.02 } else { 0.05 },
        limbs: (layout.limbs.iter().enumerate())
            .map(|(index, limb)| Limb {
                bones: limb.bones.clone(),
                lead: if limb.twin.is_some_and(|twin| twin < index) { PI } else { 0.0 },
                entrainment: [0.0; 2],
            })
            .collect(),
        reflexes: (layout.joints.iter())
            .map(|joint| Reflex {
                coordinate: joint.coordinate,
                limb: joint.limb,
                stiffness: if is_tracking { 1.0 } else { 1.6 } / joint.reach as f32,
                damping: 0.1,
                weights: [0.0; FEATURES],
            })
            .collect(),
    }
}

impl Genome {
    pub fn new(environment: &Environment, layout: &Layout, gait: Gait) -> Self {
        let has_beat = gait != Gait::Posture;
        let mut genes = vec![Gene(vec![(Locus::Tone, 2.0)])];
        if has_beat {
            genes.extend([Gene(vec![(Locus::Tempo, 0.6)]), Gene(vec![(Locus::FirstPhase, 2.5)])]);
            for (index, limb) in layout.limbs.iter().enumerate() {
                let twin = limb.twin.filter(|&twin| twin != index);
                if twin.is_some_and(|twin| twin < index) {
                    genes.push(Gene(vec![(Locus::Lead(index), 1.0)]));
                } else if limb.foot.is_some() {
                    genes.extend([0, 1].map(|part| {
                        Gene(
                            [index].into_iter().chain(twin).map(|limb| (Locus::Entrainment(limb, part), 0.5)).collect(),
                        )
                    }));
                }
            }
        }
        for (index, joint) in
            layout.joints.iter().enumerate().filter(|(index, joint)| joint.twin.is_none_or(|(twin, _)| twin >= *index))
        {
            let other = joint.twin.filter(|&(twin, _)| twin != index);
            let both = |locus: fn(usize) -> Locus, scale| {
                Gene(
                    [index].into_iter().chain(other.map(|(twin, _)| twin)).map(|joint| (locus(joint), scale)).collect(),
                )
            };
            genes.extend([both(Locus::Stiffness, 1.2), both(Locus::Damping, 2.0)]);
            for (place, feature) in Feature::ALL.into_iter().enumerate() {
                let is_beat = matches!(
                    feature,
                    Feature::Cos
                        | Feature::Sin
                        | Feature::DoubleCos
                        | Feature::DoubleSin
                        | Feature::ClimbCos
                        | Feature::ClimbSin
                );
                let is_steering = matches!(feature, Feature::SteerCos | Feature::SteerSin);
                let needs_foot = matches!(feature, Feature::Load | Feature::Loaded(_));
                let mirrored = joint.twin.map(|(_, sign)| if feature.is_sided() { -sign as f32 } else { sign as f32 });
                // A joint on the midline is its own twin, so it can only heed what mirrors as it does.
                let breaks_symmetry = other.is_none() && mirrored == Some(-1.0) && !is_beat;
                if breaks_symmetry
                    || (!has_beat && (is_beat || is_steering))
                    || (feature.needs_terrain() && environment.arena().terrain.is_empty())
                    || (needs_foot && layout.limbs[joint.limb].foot.is_none())
                {
                    continue;
                }
                let scale = feature_scale(feature) * joint.reach as f32;
                let twin = other.zip(mirrored).map(|((twin, _), sign)| (Locus::Weight(twin, place), scale * sign));
                genes.push(Gene([(Locus::Weight(index, place), scale)].into_iter().chain(twin).collect()));
            }
        }
        Self { template: template(&environment.plant, layout), genes }
    }

    pub fn rhythm(&self, values: &[f64]) -> Rhythm {
        let mut rhythm = self.template.clone();
        for (Gene(loci), &value) in self.genes.iter().zip(values) {
            for &(locus, scale) in loci {
                let (number, change) = (locus.of(&mut rhythm), value as f32 * scale);
                *number = locus
                    .bounds()
                    .map_or(*number + change, |[low, high]| (*number * libm::expf(change)).clamp(low, high));
            }
        }
        rhythm
    }

    /// The genes of the nearest rhythm to one with the template's limbs and reflexes. Of twins, the first counts.
    pub fn values(&self, rhythm: &Rhythm) -> Vec<f64> {
        let (mut rhythm, mut template) = (rhythm.clone(), self.template.clone());
        let value = |Gene(loci): &Gene| {
            let (locus, scale) = loci[0];
            let (wanted, usual) = (*locus.of(&mut rhythm), *locus.of(&mut template));
            f64::from(
                locus.bounds().map_or(wanted - usual, |[low, high]| libm::logf(wanted.clamp(low, high) / usual))
                    / scale,
            )
        };
        self.genes.iter().map(value).collect()
    }
}
