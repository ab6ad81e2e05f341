//! How a rigid part's mass is laid out.

use std::f64::consts::PI;
use std::ops::Add;

use glam::{DAffine3, DMat3, DVec3};

#[derive(Debug, Clone, Copy)]
pub struct Inertia {
    pub mass: f64,
    pub centre: DVec3,
    /// About the centre.
    pub tensor: DMat3,
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

impl Inertia {
    pub const NONE: Self = Self::point(0.0, DVec3::ZERO);

    pub const fn point(mass: f64, centre: DVec3) -> Self {
        Self { mass, centre, tensor: DMat3::ZERO }
    }

    /// A cylinder and two half spheres, each with its centre of mass 3/8 of a radius from the cut.
    pub fn capsule(from: DVec3, to: DVec3, radius: f64, density: f64) -> Self {
        let (length, r2) = (from.distance(to), radius * radius);
        let (shaft, caps) = (density * PI * r2 * length, density * 4.0 / 3.0 * PI * r2 * radius);
        let along = shaft * r2 / 2.0 + caps * 0.4 * r2;
        let across = shaft * (r2 / 4.0 + length * length / 12.0)
            + caps * (0.4 * r2 + length * length / 4.0 + 0.375 * length * radius);
        let tensor = DMat3::IDENTITY * across + outer((to - from).normalize_or_zero()) * (along - across);
        Self { mass: shaft + caps, centre: from.midpoint(to), tensor }
    }

    /// The same mass, described in another frame.
    pub fn transformed(self, new_from_old: DAffine3) -> Self {
        let turn = new_from_old.matrix3;
        Self {
            mass: self.mass,
            centre: new_from_old.transform_point3(self.centre),
            tensor: turn * self.tensor * turn.transpose(),
        }
    }

    /// The tensor about another point, by the parallel axis theorem.
    pub fn tensor_about(self, point: DVec3) -> DMat3 {
        let offset = self.centre - point;
        self.tensor + (DMat3::IDENTITY * offset.length_squared() - outer(offset)) * self.mass
    }
}

impl Add for Inertia {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        let centre = if mass > 0.0 { self.centre.lerp(other.centre, other.mass / mass) } else { self.centre };
        Self { mass, centre, tensor: self.tensor_about(centre) + other.tensor_about(centre) }
    }
}
