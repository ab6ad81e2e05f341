//! The bones of a gait model, drawn as a person's. Each is fixed in one of the model's own bodies, so the arms, which
//! it lumps into the trunk, do not swing.

use glam::{Vec3, vec3};
use sinew_model::Body;
use sinew_model::human::Legs;

/// The figures below are for a leg of this length, from hip to ankle.
const LEG: f32 = 0.826;
/// Each rib's height above the waist, and its half width and depth.
const RIBS: [[f32; 3]; 6] = [
    [0.19, 0.115, 0.13],
    [0.235, 0.13, 0.155],
    [0.28, 0.132, 0.165],
    [0.325, 0.122, 0.16],
    [0.365, 0.1, 0.14],
    [0.4, 0.07, 0.11],
];

/// Capsules, each with its bone.
pub fn capsules(body: &Body, legs: &Legs) -> Vec<(usize, [Vec3; 2], f32)> {
    let (rest, bone_of) = (body.rest_pose(), |coordinate: usize| body.coordinates[coordinate].bone);
    let joint = |bone: usize| rest.joint_centre(bone).as_vec3();
    let scale = joint(bone_of(legs.sides[0].hip)).distance(joint(bone_of(legs.sides[0].ankle))) / LEG;
    let mut capsules = Vec::new();
    // Points are in the world at rest.
    let mut chain = |bone: usize, radius: f32, points: &[Vec3]| {
        let local = rest.world_from_bone[bone].as_affine3a().inverse();
        let each = points.array_windows().map(|ends: &[Vec3; 2]| ends.map(|end| local.transform_point3(end)));
        capsules.extend(each.map(|ends| (bone, ends, radius * scale)));
    };

    let is_of_legs = |bone: usize| body.lineage(bone).any(|it| legs.sides.iter().any(|leg| bone_of(leg.hip) == it));
    let above = (1..body.bones.len()).filter(|&bone| !is_of_legs(bone));
    let trunk = above.max_by(|&a, &b| body.bones[a].inertia.mass.total_cmp(&body.bones[b].inertia.mass)).unwrap_or(0);
    let between_hips = joint(bone_of(legs.sides[0].hip)).midpoint(joint(bone_of(legs.sides[1].hip)));
    let pelvis = |x: f32, y: f32, z: f32| between_hips + vec3(x, y, z) * scale;
    let lean = rest.world_from_bone[trunk].as_affine3a().matrix3;
    let chest = |x: f32, y: f32, z: f32| pelvis(-0.04, 0.13, 0.0) + lean * vec3(x, y, z) * scale;

    chain(0, 0.026, &[pelvis(-0.075, 0.03, 0.0), pelvis(-0.045, 0.12, 0.0)]);
    for step in 0..14 {
        let height = 0.015 + 0.036 * step as f32;
        let back = -0.028 - 0.035 * (11.0 * (height - 0.17)).sin();
        chain(trunk, 0.02 - 0.012 * height, &[chest(back, height, -0.006), chest(back, height, 0.006)]);
    }
    chain(trunk, 0.013, &[chest(0.1, 0.21, 0.0), chest(0.1, 0.3, 0.0), chest(0.055, 0.385, 0.0)]);
    chain(trunk, 0.078, &[chest(-0.015, 0.6, 0.0), chest(0.025, 0.605, 0.0)]);
    chain(trunk, 0.047, &[chest(0.05, 0.57, 0.0), chest(0.058, 0.525, 0.0)]);

    for (leg, side) in legs.sides.iter().zip([1.0, -1.0]) {
        for [height, width, depth] in RIBS {
            let around = |part: f32| {
                let (sin, cos) = (part * std::f32::consts::PI).sin_cos();
                chest(-0.055 + depth * (1.0 - cos) / 2.0, height - 0.025 * part, side * width * sin)
            };
            chain(trunk, 0.008, &[0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(around));
        }
        let [shoulder, elbow, wrist] =
            [[-0.01, 0.39, 0.175], [-0.04, 0.1, 0.2], [0.19, 0.03, 0.165]].map(|[x, y, z]| chest(x, y, side * z));
        chain(trunk, 0.01, &[chest(0.05, 0.385, 0.0), shoulder]);
        chain(trunk, 0.015, &[shoulder, elbow, wrist]);
        chain(trunk, 0.025, &[shoulder; 2]);
        chain(trunk, 0.023, &[wrist, chest(0.245, 0.02, side * 0.15)]);

        let wing =
            [[-0.06, 0.09, 0.02], [-0.03, 0.135, 0.09], [0.035, 0.11, 0.125], [0.0, 0.02, 0.08], [0.04, -0.01, 0.0]];
        chain(0, 0.02, &wing.map(|[x, y, z]| pelvis(x, y, side * z)));
        chain(0, 0.034, &[pelvis(-0.015, 0.095, side * 0.09), pelvis(-0.02, 0.04, side * 0.065)]);

        let [femur, tibia] = [leg.hip, leg.knee].map(bone_of);
        let [hip, knee, ankle] = [femur, tibia, bone_of(leg.ankle)].map(joint);
        let out = Vec3::Z * side * scale;
        chain(femur, 0.019, &[hip, hip + 0.04 * out - 0.035 * Vec3::Y * scale, knee]);
        chain(femur, 0.029, &[knee - 0.012 * out, knee + 0.012 * out]);
        chain(tibia, 0.017, &[knee, ankle]);
        chain(tibia, 0.008, &[knee + 0.034 * out - 0.05 * Vec3::Y * scale, ankle + 0.026 * out]);
        chain(tibia, 0.024, &[ankle; 2]);
        for (bone, centre, radius) in rest.spheres().filter(|(bone, ..)| leg.foot.contains(bone)) {
            // A sphere sinks into the ground under load, and its bone must not.
            let (sole, thickness) = ((centre - glam::DVec3::Y * radius).as_vec3(), (0.55 * radius as f32).min(0.024));
            let end = sole + Vec3::Y * (0.012 + thickness);
            chain(bone, thickness, &[ankle - 0.02 * Vec3::Y, end, end + Vec3::X * 0.035]);
        }
    }
    capsules
}
