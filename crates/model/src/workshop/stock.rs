//! Stock muscles: the pairs that come with a joint. They keep fitting the creature as it grows and changes,
//! until the player changes one of them. Nothing marks them but being what the rule would give.

use std::collections::HashMap;

use crate::Creature;
use crate::creature::{Bone, Muscle};

/// Whether a muscle has a name that this bone's stock muscles would have.
pub fn is_named_for(muscle: &str, bone: &str) -> bool {
    muscle.strip_prefix(bone).is_some_and(|role| ["_flexor", "_extensor", "_abductor", "_adductor"].contains(&role))
}

/// The bones whose joints have exactly their stock muscles.
pub fn stocked_bones(creature: &Creature) -> Vec<String> {
    let present: HashMap<_, _> = creature.muscles.iter().map(|muscle| (&muscle.name, muscle)).collect();
    let is_present = |stock: &Muscle| present.get(&stock.name) == Some(&stock);
    let stocked = creature
        .bones
        .iter()
        .zip(stock(creature))
        .filter(|(_, muscles)| !muscles.is_empty() && muscles.iter().all(is_present));
    stocked.map(|(bone, _)| bone.name.clone()).collect()
}

pub fn refit(creature: &mut Creature, stocked: &[String]) {
    let fresh = creature.bones.iter().zip(stock(creature)).filter(|(bone, _)| stocked.contains(&bone.name));
    for muscle in fresh.flat_map(|(_, muscles)| muscles).collect::<Vec<_>>() {
        match creature.muscles.iter_mut().find(|old| old.name == muscle.name) {
            Some(old) => *old = muscle,
            None => creature.muscles.push(muscle),
        }
    }
}

/// For each bone. A leg can throw its share of the weight, and anything else can wave itself about.
fn stock(creature: &Creature) -> Vec<Vec<Muscle>> {
    let bones = &creature.bones;
    let index: HashMap<_, _> = bones.iter().zip(0..).map(|(bone, index)| (&bone.name, index)).collect();
    let parents: Vec<Option<usize>> = bones.iter().map(|bone| index.get(bone.parent.as_ref()?).copied()).collect();
    let floor = creature.bounds()[0].y + 0.1 * creature.size();
    let is_low = |bone: &Bone| bone.from.y.min(bone.to.y) - bone.radius < floor;

    // Of each bone's limb: how far it reaches, what it weighs, and whether it meets the ground.
    let mut limbs = vec![(0.0_f64, 0.0, false); bones.len()];
    for (start, bone) in bones.iter().enumerate() {
        let (weight, is_low) = (bone.weight(), is_low(bone));
        for above in std::iter::successors(Some(start), |&bone| parents[bone]).take(bones.len()) {
            let (reach, load, is_leg) = limbs[above];
            limbs[above] = (reach.max(bone.to.distance(bones[above].from)), load + weight, is_leg || is_low);
        }
    }
    let feet = (0..bones.len()).filter(|&bone| is_low(&bones[bone]) && !parents.contains(&Some(bone))).count();
    let thrown = creature.bone_weight() * (1.8 / feet as f64).clamp(0.2, 0.7);
    let muscles = bones.iter().zip(limbs).map(|(bone, (reach, load, is_leg))| {
        let length = bone.from.distance(bone.to).max(bone.radius);
        let torque = if is_leg {
            thrown * (2.0 * length).min(reach + 0.7 * length)
        } else {
            (3.0 * load).max(0.15 * thrown) * reach.max(length)
        };
        bone.muscle_pairs(torque)
            .into_iter()
            .map(|muscle| Muscle { strength: muscle.strength.clamp(1e-3, 1e7), ..muscle })
            .collect()
    });
    muscles.collect()
}
