//! What is under the pointer, by Rapier's ray casts and overlap tests.

use bevy_rapier3d::geometry::Collider;
use glam::{DVec3, Quat, Vec3};
use sinew_model::Creature;
use sinew_model::creature::Bone;

use crate::game::view::Ray;

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Bone(String),
    Muscle(String),
    Brace(String),
}

impl Part {
    pub fn is_in(&self, creature: &Creature) -> bool {
        match self {
            Self::Bone(name) => creature.bone(name).is_some(),
            Self::Muscle(name) => creature.muscle(name).is_some(),
            Self::Brace(name) => creature.braces().any(|brace| brace.name == *name),
        }
    }
}

fn capsule(from: DVec3, to: DVec3, radius: f64) -> Collider {
    Collider::capsule(from.as_vec3(), to.as_vec3(), radius as f32)
}

fn distance(ray: Ray, from: DVec3, to: DVec3, radius: f64) -> Option<f32> {
    let offset = from.midpoint(to).as_vec3() - ray.origin;
    let could_hit =
        f64::from(offset.reject_from_normalized(ray.direction).length()) <= from.distance(to) / 2.0 + radius;
    could_hit.then(|| capsule(from, to, radius).cast_local_ray(ray.origin, ray.direction, f32::MAX, true))?
}

fn nearest<T>(hits: impl Iterator<Item = (T, Option<f32>)>) -> Option<(T, f32)> {
    hits.filter_map(|(thing, distance)| Some((thing, distance?))).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The nearest bone, and where the ray meets it. A near miss counts, so that thin bones can be taken hold of.
pub fn bone_at(creature: &Creature, ray: Ray) -> Option<(&Bone, DVec3)> {
    let within = |slack: f64| {
        nearest(creature.bones.iter().map(|bone| (bone, distance(ray, bone.from, bone.to, bone.radius + slack))))
    };
    let (bone, distance) = within(0.0).or_else(|| within(0.025 * creature.size()))?;
    Some((bone, (ray.origin + ray.direction * distance).as_dvec3()))
}

pub fn part_at(creature: &Creature, ray: Ray) -> Option<Part> {
    let girth = 0.016 * creature.size();
    let bones = creature
        .bones
        .iter()
        .map(|bone| ((Part::Bone as fn(_) -> _, &bone.name), distance(ray, bone.from, bone.to, bone.radius)));
    let braces = creature
        .braces()
        .map(|brace| ((Part::Brace as fn(_) -> _, &brace.name), distance(ray, brace.from.1, brace.to.1, girth)));
    let stretches =
        creature.muscles.iter().flat_map(|muscle| muscle.path.array_windows().map(move |ends| (muscle, ends)));
    let muscles =
        stretches.map(|(muscle, [a, b])| ((Part::Muscle as fn(_) -> _, &muscle.name), distance(ray, a.1, b.1, girth)));
    let exact = nearest(bones.chain(braces).chain(muscles)).map(|((part, name), _)| part(name.clone()));
    exact.or_else(|| bone_at(creature, ray).map(|(bone, _)| Part::Bone(bone.name.clone())))
}

/// How far a point is outside a bone. Negative inside it.
pub fn clearance(bone: &Bone, point: DVec3) -> f32 {
    capsule(bone.from, bone.to, bone.radius).distance_to_point(Vec3::ZERO, Quat::IDENTITY, point.as_vec3(), false)
}
