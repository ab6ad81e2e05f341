//! `HuntCrossleyForce`: spheres against a half-space, and against each other.

use super::element::Element;
use super::{Reader, unsupported};
use crate::Result;
use crate::body::{Floor, Material, Shape, SpherePair};

const MAX_SHAPES: usize = 1024;
const MAX_SPHERE_PAIRS: usize = 16_384;

/// One side of a contact.
#[derive(Clone, Copy)]
struct Surface {
    /// The file's stiffness to the power of 2/3, as Simbody keeps it.
    stiffness: f64,
    dissipation: f64,
    /// Static, dynamic and viscous.
    friction: [f64; 3],
}

impl<'a> Reader<'a> {
    pub(super) fn read_contact(&mut self, force: Element<'a>) -> Result<()> {
        let (mut floors, mut spheres) = (Vec::new(), Vec::new());
        for parameters in force.objects("HuntCrossleyForce__ContactParametersSet") {
            let surface = Surface::read(parameters)?;
            for path in parameters.required(&["geometry"])?.split_whitespace() {
                let name = path.rsplit('/').next().unwrap_or_default();
                let &shape = self
                    .geometry
                    .get(name)
                    .ok_or_else(|| force.refusal(format!("its geometry {name:?} is not in the model")))?;
                let (bone, offset) = self.site(shape, &["socket_frame", "body_name"])?;
                let frame = offset * shape.frame("location", "orientation")?;
                match (shape.tag(), bone) {
                    // A half-space is solid along its +x.
                    ("ContactHalfSpace", None) => floors
                        .push((Floor { normal: -frame.x_axis, height: -frame.x_axis.dot(frame.translation) }, surface)),
                    ("ContactSphere", Some(bone)) => {
                        spheres.push((bone, frame.translation, shape.bounded("radius", 0.0, 0.0..=100.0)?, surface))
                    }
                    ("ContactHalfSpace" | "ContactSphere", _) => {
                        return Err(
                            shape.refusal("Sinew supports a half-space only on the ground, and spheres only on bodies")
                        );
                    }
                    _ => return Err(unsupported(shape)),
                }
                let count = self.body.shapes.len() + spheres.len().max(1) * floors.len().max(1);
                force.demand(
                    count <= MAX_SHAPES,
                    format_args!("with it the model has over {MAX_SHAPES} pairs of contact shapes"),
                )?;
            }
        }
        let transition_speed = force.bounded("transition_velocity", 0.01, 1e-6..=100.0)?;
        for &(floor, ground) in &floors {
            for &(bone, centre, radius, surface) in &spheres {
                let material = surface.against(ground, radius, transition_speed);
                self.body.shapes.push(Shape { bone, ends: [centre; 2], radius, material, floor });
            }
        }
        // Spheres that are welded or locked together may overlap, and that changes nothing.
        let bases: Vec<_> = spheres.iter().map(|sphere| self.body.rigid_base(sphere.0)).collect();
        for (second, &(bone, centre, radius, surface)) in spheres.iter().enumerate() {
            for (other, _) in spheres[..second].iter().zip(&bases).filter(|(_, base)| **base != bases[second]) {
                let &(other_bone, other_centre, other_radius, other_surface) = other;
                // Hertz: two spheres press as one of this radius does on a plane.
                let combined = (radius.recip() + other_radius.recip()).recip();
                self.body.sphere_pairs.push(SpherePair {
                    centres: [(other_bone, other_centre), (bone, centre)],
                    radii: [other_radius, radius],
                    material: surface.against(other_surface, combined, transition_speed),
                });
            }
            force.demand(
                self.body.sphere_pairs.len() <= MAX_SPHERE_PAIRS,
                format_args!("with it the model has over {MAX_SPHERE_PAIRS} pairs of spheres that can touch"),
            )?;
        }
        Ok(())
    }
}

impl Surface {
    fn read(parameters: Element) -> Result<Self> {
        let read = |tag| parameters.bounded(tag, 0.0, 0.0..=1e12);
        Ok(Self {
            stiffness: libm::pow(read("stiffness")?, 2.0 / 3.0),
            dissipation: read("dissipation")?,
            friction: [read("static_friction")?, read("dynamic_friction")?, read("viscous_friction")?],
        })
    }

    /// Simbody's rules for two materials, and Hertz's for a sphere on a plane.
    fn against(self, other: Self, radius: f64, transition_speed: f64) -> Material {
        let share = |mine: f64, theirs: f64| if theirs > 0.0 { theirs / (mine + theirs) } else { 0.0 };
        let dent = share(self.stiffness, other.stiffness);
        let stiffness = self.stiffness * dent;
        let [static_friction, dynamic_friction, viscous_friction] =
            [0, 1, 2].map(|i| 2.0 * self.friction[i] * share(self.friction[i], other.friction[i]));
        Material {
            stiffness: 4.0 / 3.0 * stiffness * (radius * stiffness).sqrt(),
            is_foundation: false,
            dissipation: self.dissipation * dent + other.dissipation * (1.0 - dent),
            static_friction,
            dynamic_friction,
            viscous_friction,
            transition_speed,
            grip_rate: 0.0,
        }
    }
}
