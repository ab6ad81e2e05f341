//! How a body looks: coloured bones, muscles that swell and glow, and a pair of eyes.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use sinew_model::body::Kind;
use sinew_model::{Body, BodySource};
use sinew_physics::Worlds;

use super::scene::{Paint, Rgb, Scene, mix};

pub const PALETTE: [Rgb; 8] = [
    [242, 153, 56],
    [66, 148, 222],
    [158, 112, 219],
    [38, 176, 170],
    [245, 201, 62],
    [238, 130, 170],
    [240, 232, 214],
    [84, 94, 122],
];
const IVORY: Rgb = PALETTE[6];
const SLACK: Rgb = [176, 62, 74];
const TAUT: Rgb = [255, 214, 92];

/// A body at one moment.
#[derive(Clone)]
pub struct Stance {
    pub bones: Vec<Affine3A>,
    pub coordinates: Vec<f64>,
    pub activations: Vec<f32>,
}

#[derive(Clone)]
pub struct Figure {
    pub body: Arc<Body>,
    pub size: f32,
    /// Capsules, each with its bone.
    pub limbs: Vec<(usize, [Vec3; 2], f32)>,
    pub colours: Vec<Rgb>,
    /// The bone, centre and radius of the sphere that has the eyes.
    pub head: Option<(usize, Vec3, f32)>,
}

impl Stance {
    pub fn at_rest(body: &Body) -> Self {
        Self::posed(body, body.rest_coordinates())
    }

    pub fn posed(body: &Body, coordinates: Vec<f64>) -> Self {
        let pose = body.pose(coordinates);
        Self {
            bones: pose.world_from_bone.iter().map(|frame| frame.as_affine3a()).collect(),
            coordinates: pose.coordinates,
            activations: vec![0.0; body.muscles.len()],
        }
    }

    pub fn of(worlds: &Worlds, world: usize) -> Self {
        let readings = worlds.readings();
        Self {
            bones: (0..worlds.model().body.bones.len()).map(|bone| worlds.world_from_bone(world, bone)).collect(),
            coordinates: readings.coordinates.iter().map(|lanes| lanes[world].into()).collect(),
            activations: readings.muscles.iter().map(|muscle| muscle.activation[world]).collect(),
        }
    }

    /// Between two ticks, for slow motion.
    pub fn towards(mut self, next: &Self, share: f32) -> Self {
        for (bone, next) in self.bones.iter_mut().zip(&next.bones) {
            let rotation = Quat::from_mat3a(&bone.matrix3).lerp(Quat::from_mat3a(&next.matrix3), share);
            *bone =
                Affine3A::from_rotation_translation(rotation, bone.translation.lerp(next.translation, share).into());
        }
        self
    }

    pub fn shifted(mut self, shift: Vec3) -> Self {
        self.bones.iter_mut().for_each(|bone| *bone = Affine3A::from_translation(shift) * *bone);
        self
    }
}

impl Figure {
    pub fn new(source: &BodySource, body: Arc<Body>) -> Self {
        let size = body.size() as f32;
        let mut limbs: Vec<_> = body
            .shapes
            .iter()
            .map(|shape| (shape.bone, shape.ends.map(|end| end.as_vec3()), shape.radius as f32))
            .collect();
        match super::human::skeleton(&body) {
            Some(skeleton) => limbs = skeleton,
            None if body.kind == Kind::OpenSim => limbs.extend(sticks(&body, size)),
            None => {}
        }
        let colour = |bone: &sinew_model::body::Bone| match source {
            BodySource::Creature(creature) => {
                creature.bone(&bone.name).and_then(|bone| bone.colour).unwrap_or(PALETTE[0])
            }
            _ => IVORY,
        };
        let rest = Stance::at_rest(&body);
        // The head is far forward, high up and thick, which a foot is not.
        let headship = |&(bone, centre, radius): &(usize, Vec3, f32)| {
            rest.bones[bone].transform_point3(centre).dot(Vec3::new(1.0, 0.8, 0.0)) + 3.0 * radius
        };
        let is_central = |&(bone, centre, radius): &(usize, Vec3, f32)| {
            (rest.bones[bone].transform_point3(centre).z - rest.bones[0].translation.z).abs() <= radius
        };
        let ends =
            limbs.iter().flat_map(|&(bone, ends, radius)| ends.map(|end| (bone, end, radius))).filter(is_central);
        let head = ends.max_by(|a, b| headship(a).total_cmp(&headship(b))).filter(|_| body.kind == Kind::Creature);
        Self { colours: body.bones.iter().map(colour).collect(), size, limbs, head, body }
    }

    pub fn draw(&self, scene: &mut Scene, stance: &Stance) {
        self.draw_bones(scene, stance, |bone| Paint::Solid(self.colours[bone]));
        self.draw_eyes(scene, stance);
        self.draw_braces(scene, stance);
        (0..self.body.muscles.len()).for_each(|muscle| self.draw_muscle(scene, stance, muscle));
    }

    pub fn draw_bones(&self, scene: &mut Scene, stance: &Stance, paint: impl Fn(usize) -> Paint) {
        for &(bone, ends, radius) in &self.limbs {
            scene.capsule(ends.map(|end| stance.bones[bone].transform_point3(end)), radius, paint(bone));
        }
    }

    pub fn draw_eyes(&self, scene: &mut Scene, stance: &Stance) {
        let Some((bone, centre, radius)) = self.head else { return };
        let eye = (0.5 * radius).min(0.05 * self.size);
        for side in [-1.0, 1.0] {
            let socket = centre + Vec3::new(0.55, 0.6, 0.58 * side) * radius;
            scene.sphere(stance.bones[bone].transform_point3(socket), eye, Paint::Glow([225; 3]));
            scene.sphere(
                stance.bones[bone].transform_point3(socket + Vec3::new(0.48, 0.06, 0.36 * side) * eye),
                0.52 * eye,
                Paint::Solid([24, 26, 38]),
            );
        }
    }

    pub fn draw_braces(&self, scene: &mut Scene, stance: &Stance) {
        for brace in &self.body.point_springs {
            let (radius, colour) = if brace.goes_slack { (0.005, [90, 200, 240]) } else { (0.009, [225, 228, 235]) };
            scene.capsule(
                brace.ends.map(|(bone, point)| stance.bones[bone].transform_point3(point.as_vec3())),
                radius * self.size,
                Paint::Solid(colour),
            );
        }
    }

    pub fn muscle_path(&self, stance: &Stance, muscle: usize) -> Vec<Vec3> {
        let placed = self.body.muscles[muscle].path.iter().filter_map(|point| {
            let local = point.local(&stance.coordinates)?.as_vec3();
            Some(point.bone.map_or(local, |bone| stance.bones[bone].transform_point3(local)))
        });
        placed.collect()
    }

    /// A cord along the path, with a belly on its longest stretch.
    pub fn draw_muscle(&self, scene: &mut Scene, stance: &Stance, muscle: usize) {
        let (path, activation) = (self.muscle_path(stance, muscle), stance.activations[muscle]);
        let level = (activation * 8.0).round() / 8.0;
        let paint = if level > 0.3 { Paint::Glow } else { Paint::Solid }(mix(SLACK, TAUT, level * level));
        let girth = ((self.body.muscles[muscle].strength / 1.6e6).sqrt() as f32 * 0.56)
            .clamp(0.006 * self.size, 0.03 * self.size);
        path.array_windows().for_each(|&ends| scene.capsule(ends, 0.28 * girth, paint));
        if let Some(&ends) = path.array_windows().max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d))) {
            scene.spindle(ends, girth * (1.0 + 0.55 * activation), paint);
        }
    }
}

/// An OpenSim model has no shapes for its bones, so each is drawn to its children's joints or through its mass.
fn sticks(body: &Body, size: f32) -> impl Iterator<Item = (usize, [Vec3; 2], f32)> + '_ {
    body.bones.iter().enumerate().flat_map(move |(index, bone)| {
        let from = bone.joint.bone_from_tip.translation.as_vec3();
        let children = body.bones.iter().filter(move |child| child.parent == Some(index));
        let mut tips: Vec<_> = children
            .map(|child| child.joint.parent_from_bone(&body.rest_coordinates()).translation.as_vec3())
            .collect();
        if tips.is_empty() {
            tips.push(from.lerp(bone.inertia.centre.as_vec3(), 1.6));
        }
        let radius = (0.012 * (bone.inertia.mass as f32).sqrt()).clamp(0.012 * size, 0.08 * size);
        tips.into_iter().map(move |tip| (index, [from, tip], radius))
    })
}
