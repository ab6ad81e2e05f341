//! Everything that can be wrong with a creature, each with what to change.

use std::collections::HashSet;

use glam::DVec3;

use super::{Anchor, Bone, Brace, Creature, FORMAT, Joint, Muscle};
use crate::file::{require_format, require_names};
use crate::{Result, refuse, require};

const MAX_BONES: usize = 128;
const MAX_MUSCLES: usize = 512;
const MAX_BRACES: usize = 64;
const MAX_PATH_POINTS: usize = 128;

/// Checks the whole creature, and lists its bones with parents before children.
pub fn bones_in_order(creature: &Creature) -> Result<Vec<&Bone>> {
    let Creature { format, name, bones, muscles, struts, ligaments } = creature;
    let braces = struts.len() + ligaments.len();
    require_format(*format, FORMAT)?;
    require!((1..=MAX_BONES).contains(&bones.len()), "has {} bones; a creature has 1 to {MAX_BONES}", bones.len());
    require!(muscles.len() <= MAX_MUSCLES, "has {} muscles; the limit is {MAX_MUSCLES}", muscles.len());
    require!(braces <= MAX_BRACES, "has {braces} struts and ligaments; the limit is {MAX_BRACES}");
    require_names("creature", [name])?;
    require_names("bone", bones.iter().map(|bone| &bone.name))?;
    require_names("muscle", muscles.iter().map(|muscle| &muscle.name))?;
    require_names("strut or ligament", struts.iter().chain(ligaments).map(|brace| &brace.name))?;

    for bone in bones {
        check_bone(creature, bone).map_err(|refusal| refusal.within(format_args!("bone {:?}", bone.name)))?;
    }
    let ordered = parents_first(bones)?;
    let size = check_size(creature)?;
    for muscle in muscles {
        check_muscle(creature, size, muscle)
            .map_err(|refusal| refusal.within(format_args!("muscle {:?}", muscle.name)))?;
    }
    for (kind, braces) in [("strut", struts), ("ligament", ligaments)] {
        for brace in braces {
            check_brace(creature, size, brace)
                .map_err(|refusal| refusal.within(format_args!("{kind} {:?}", brace.name)))?;
        }
    }
    Ok(ordered)
}

fn check_point(field: impl std::fmt::Display, point: DVec3) -> Result<()> {
    require!(
        point.abs().cmple(DVec3::splat(1000.0)).all(),
        "{field} is {:?}; give three numbers within 1000 m of zero",
        point.to_array()
    );
    Ok(())
}

fn check_bone(creature: &Creature, bone: &Bone) -> Result<()> {
    check_point("`from`", bone.from)?;
    check_point("`to`", bone.to)?;
    require!((0.001..=5.0).contains(&bone.radius), "the radius is {:?}; give one from 0.001 to 5 m", bone.radius);
    let Some(parent) = &bone.parent else {
        require!(
            matches!(bone.joint, None | Some(Joint::Fixed)),
            "has a joint but no parent; name its parent, or remove the joint"
        );
        return Ok(());
    };
    require!(creature.bone(parent).is_some(), "its parent {parent:?} is not a bone of this creature");
    match bone.joint {
        None => refuse!("has a parent but no joint; add `joint: Fixed`, a `Hinge` or a `Ball`"),
        Some(Joint::Fixed) => {}
        Some(Joint::Hinge { axis, range: (low, high) }) => {
            require!(
                axis.try_normalize().is_some(),
                "the hinge's axis is {:?}; give a direction, such as (0, 0, 1)",
                axis.to_array()
            );
            require!(low <= high, "the hinge's range is ({low:?}, {high:?}); give two numbers, the lower first");
            require!(
                low >= -360.0 && high <= 360.0,
                "the hinge's range is ({low:?}, {high:?}); keep it within 360 degrees of rest"
            );
            require!(
                low <= 0.0 && high >= 0.0,
                "the hinge's range is ({low:?}, {high:?}); it is measured from the rest pose, so it must include 0"
            );
        }
        Some(Joint::Ball { swing, twist }) => {
            for (field, angle) in [("swing", swing), ("twist", twist)] {
                require!((0.0..=180.0).contains(&angle), "the ball's {field} is {angle:?}; give 0 to 180 degrees");
            }
        }
    }
    Ok(())
}

fn parents_first(bones: &[Bone]) -> Result<Vec<&Bone>> {
    let roots: Vec<_> = bones.iter().filter(|bone| bone.parent.is_none()).collect();
    if let [first, second, ..] = roots[..] {
        refuse!(
            "bones {:?} and {:?} both have no parent; only the root may, so give one a parent",
            first.name,
            second.name
        );
    }
    let (mut ordered, mut placed) = (Vec::new(), HashSet::new());
    let mut waiting: Vec<&Bone> = bones.iter().collect();
    while !waiting.is_empty() {
        let Some(next) =
            waiting.iter().position(|bone| bone.parent.as_ref().is_none_or(|parent| placed.contains(parent)))
        else {
            // As many steps up as there are bones must end inside the circle.
            let up = |bone: &Bone| bones.iter().find(|other| Some(&other.name) == bone.parent.as_ref());
            let bone = (0..bones.len()).fold(waiting[0], |bone, _| up(bone).unwrap_or(bone));
            let parent = bone.parent.as_deref().unwrap_or_default();
            refuse!(
                "bone {:?}: its parent {parent:?} leads in a circle back to it; every bone must lead to one root",
                bone.name
            );
        };
        placed.insert(&waiting[next].name);
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}

fn check_size(creature: &Creature) -> Result<f64> {
    let size = creature.size();
    let centre = creature.bones[0].from;
    let reach = |bone: &&Bone| bone.from.distance(centre).max(bone.to.distance(centre)) + bone.radius;
    let farthest = creature.bones.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).expect("there is a bone");
    require!(
        (0.1 - 1e-9..=10.0 + 1e-9).contains(&size),
        "its size is {size:.3} m, out to bone {:?}; a creature measures 0.1 m to 10 m",
        farthest.name
    );
    Ok(size)
}

fn check_anchor(creature: &Creature, size: f64, (bone, point): &Anchor) -> Result<()> {
    let Some(found) = creature.bone(bone) else {
        refuse!("{bone:?} is not a bone of this creature");
    };
    check_point(format_args!("the point on {bone:?}"), *point)?;
    let distance = point.distance(found.from);
    require!(
        distance <= 2.0 * size,
        "the point on {bone:?} is {distance:.2} m from that bone; keep it within twice the creature's size"
    );
    Ok(())
}

fn check_muscle(creature: &Creature, size: f64, Muscle { strength, path, .. }: &Muscle) -> Result<()> {
    require!(
        *strength > 0.0 && *strength <= 1e7,
        "the strength is {strength:?}; give more than 0 and at most 10000000 N"
    );
    require!(
        (2..=MAX_PATH_POINTS).contains(&path.len()),
        "the path has {} points; give 2 to {MAX_PATH_POINTS}",
        path.len()
    );
    path.iter().try_for_each(|anchor| check_anchor(creature, size, anchor))?;
    require!(
        path.iter().any(|(_, point)| point.distance(path[0].1) >= 1e-4),
        "the path has no length; move its points apart"
    );
    Ok(())
}

fn check_brace(creature: &Creature, size: f64, Brace { from, to, .. }: &Brace) -> Result<()> {
    check_anchor(creature, size, from)?;
    check_anchor(creature, size, to)?;
    require!(from.1.distance(to.1) >= 1e-3, "its ends are under 1 mm apart; move one");
    Ok(())
}
