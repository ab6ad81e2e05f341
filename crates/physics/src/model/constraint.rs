//! What closes loops in the tree: struts, ligaments, coupled coordinates and the locked angles of balls.

use glam::Vec3;
use sinew_model::Body;

use super::skeleton::Skeleton;
use crate::vector::Cubics;

pub struct Constraints {
    pub springs: Vec<Spring>,
    pub couplers: Vec<Coupler>,
    pub locks: Vec<Lock>,
}

pub struct Spring {
    pub ends: [(usize, Vec3); 2],
    pub length: f32,
    /// `k / b`, where `b = k · dt + c` is the force for a unit of speed at the end of the step.
    pub recovery_rate: f32,
    /// `1 / (b · dt)`
    pub compliance: f32,
    pub goes_slack: bool,
}

pub struct Coupler {
    pub follower: usize,
    pub leader: usize,
    pub curve: Cubics,
}

/// Holds a ball's x, y or z angle.
pub struct Lock {
    pub first_dof: usize,
    pub axis: usize,
    pub angle: f32,
}

impl Constraints {
    pub fn new(body: &Body, skeleton: &Skeleton, dt: f64) -> Self {
        let springs = body.point_springs.iter().map(|spring| {
            let resistance = spring.stiffness * dt + spring.damping;
            Spring {
                ends: spring.ends.map(|(bone, point)| {
                    (skeleton.mounts[bone].link, skeleton.mounts[bone].link_from_bone.transform_point3(point).as_vec3())
                }),
                length: spring.length as f32,
                recovery_rate: (spring.stiffness / resistance) as f32,
                compliance: (resistance * dt).recip() as f32,
                goes_slack: spring.goes_slack,
            }
        });
        let couplers = body.couplers.iter().filter_map(|coupler| {
            Some(Coupler {
                follower: skeleton.dof_of[coupler.follower]?,
                leader: skeleton.dof_of[coupler.leader]?,
                curve: Cubics::new(&coupler.curve),
            })
        });
        let locks = body.coordinates.iter().zip(&skeleton.dof_of).filter(|(coordinate, _)| coordinate.locked);
        let locks = locks.filter_map(|(coordinate, &dof)| {
            let first_dof = skeleton.links[skeleton.mounts[coordinate.bone].link].ball.as_ref()?.first_dof;
            Some(Lock { first_dof, axis: dof? - first_dof, angle: coordinate.rest as f32 })
        });
        Self {
            locks: locks.collect(),
            springs: springs.filter(|spring| spring.ends[0].0 != spring.ends[1].0).collect(),
            couplers: couplers.collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.springs.len() + self.couplers.len() + self.locks.len()
    }
}
