//! What is to be drawn in this frame. Screens fill it in afresh each time, and know nothing of the renderer.

use bevy::prelude::Resource;
use glam::{Affine3A, Quat, Vec3};
use sinew_model::arena::Terrain;

use super::view::View;

pub type Rgb = [u8; 3];

#[derive(Resource)]
pub struct Scene {
    pub view: View,
    /// Of the body on show. The ground's squares, the haze and the shadows are fitted to it.
    pub size: f32,
    pub terrain: Vec<Terrain>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Paint {
    Solid(Rgb),
    /// Gives its own light.
    Glow(Rgb),
    /// Translucent, with no shadow.
    Ghost(Rgb),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Sphere,
    /// With sides of 1.
    Cube,
    /// Of radius 1 along y, with a shaft of [`Form::shaft`].
    Capsule(u8),
}

#[derive(Debug, Clone, Copy)]
pub struct Part {
    pub form: Form,
    pub paint: Paint,
    pub centre: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// Capsules whose proportions are within this factor share a mesh, and are stretched to fit.
const CAPSULE_GRADE: f32 = 1.1;

impl Form {
    pub fn shaft(grade: u8) -> f32 {
        2.0 * CAPSULE_GRADE.powi(grade.into()) - 2.0
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self { view: View::of(Vec3::ZERO, 1.0), size: 1.0, terrain: Vec::new(), parts: Vec::new() }
    }
}

impl Scene {
    pub fn clear(&mut self) {
        self.parts.clear();
        self.terrain.clear();
    }

    pub fn sphere(&mut self, centre: Vec3, radius: f32, paint: Paint) {
        self.add(Form::Sphere, [centre; 2], Vec3::splat(radius), paint);
    }

    pub fn capsule(&mut self, ends: [Vec3; 2], radius: f32, paint: Paint) {
        let length = ends[0].distance(ends[1]) + 2.0 * radius;
        let grade = (length / (2.0 * radius)).log(CAPSULE_GRADE).round() as u8;
        self.add(Form::Capsule(grade), ends, Vec3::new(radius, length / (Form::shaft(grade) + 2.0), radius), paint);
    }

    /// Thickest in the middle, and tapering to the ends.
    pub fn spindle(&mut self, ends: [Vec3; 2], radius: f32, paint: Paint) {
        self.add(Form::Sphere, ends, Vec3::new(radius, ends[0].distance(ends[1]) / 2.0, radius), paint);
    }

    pub fn arrow(&mut self, [from, to]: [Vec3; 2], radius: f32, paint: Paint) {
        let way = (to - from).normalize_or_zero();
        let barbs =
            [-1.0, 1.0].map(|side| to + (side * way.cross(Vec3::Z).normalize_or(Vec3::X) - 2.0 * way) * 3.5 * radius);
        [from].into_iter().chain(barbs).for_each(|tail| self.capsule([tail, to], radius, paint));
    }

    pub fn block(&mut self, centre: Vec3, rotation: Quat, sides: Vec3, paint: Paint) {
        self.push(Part { form: Form::Cube, paint, centre, rotation, scale: sides });
    }

    fn add(&mut self, form: Form, [from, to]: [Vec3; 2], scale: Vec3, paint: Paint) {
        let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        self.push(Part { form, paint, centre: from.midpoint(to), rotation, scale });
    }

    fn push(&mut self, part: Part) {
        // A world that has failed has no place to be drawn.
        if Affine3A::from_scale_rotation_translation(part.scale, part.rotation, part.centre).is_finite() {
            self.parts.push(part);
        }
    }
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share) as u8)
}
