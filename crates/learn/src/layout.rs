//! What the learner makes of a body: its joints, its limbs and its symmetry, all from the geometry.

use glam::{DVec3, dvec3};
use sinew_control::{FOOT_HEIGHT, Plant};

/// Parts that are this near to each other's mirror image, over the size, count as a pair.
const MIRROR_TOLERANCE: f64 = 0.02;

pub struct Layout {
    pub joints: Vec<Joint>,
    pub limbs: Vec<Limb>,
}

/// A coordinate that muscles can turn.
pub struct Joint {
    pub coordinate: usize,
    pub limb: usize,
    pub centre: DVec3,
    pub axis: DVec3,
    /// Half its range, within what a gait would use.
    pub reach: f64,
    /// In a symmetric body: its mirror image, which may be itself, and whether that turns the same way.
    pub twin: Option<(usize, f64)>,
}

/// A chain of bones with no branch: a leg, a tail, or a worm.
pub struct Limb {
    pub bones: Vec<usize>,
    /// The middle of what it has on the ground at rest, if anything.
    pub foot: Option<DVec3>,
    pub twin: Option<usize>,
}

impl Layout {
    pub fn new(plant: &Plant) -> Self {
        let (body, size) = (plant.body(), plant.scale.size);
        let rest = body.rest_pose();
        let piece: Vec<_> = (0..body.bones.len()).map(|bone| body.rigid_base(bone)).collect();
        let parent = |bone: usize| body.bones[piece[bone]].parent.map(|parent| piece[parent]);
        let branches =
            |base: usize| (0..piece.len()).filter(|&bone| piece[bone] == bone && parent(bone) == Some(base)).count();
        let mut tops: Vec<usize> = Vec::new();
        for (bone, &base) in piece.iter().enumerate() {
            tops.push(
                parent(bone)
                    .filter(|&above| parent(above).is_some() && branches(above) == 1)
                    .map_or(base, |above| tops[above]),
            );
        }

        let (mut layout, mut limb_tops) = (Self { joints: vec![], limbs: vec![] }, Vec::new());
        for (coordinate, spec) in
            body.coordinates.iter().enumerate().filter(|&(index, _)| !plant.recruits[index].is_empty())
        {
            let top = tops[spec.bone];
            let limb = limb_tops.iter().position(|&known| known == top).unwrap_or_else(|| {
                let bones: Vec<_> = (0..tops.len()).filter(|&bone| tops[bone] == top).collect();
                let low: Vec<_> = rest
                    .low_spheres(FOOT_HEIGHT * size)
                    .filter(|(bone, _)| bones.contains(bone))
                    .map(|(_, centre)| centre)
                    .collect();
                layout.limbs.push(Limb {
                    bones,
                    foot: (!low.is_empty()).then(|| low.iter().sum::<DVec3>() / low.len() as f64),
                    twin: None,
                });
                limb_tops.push(top);
                limb_tops.len() - 1
            });
            let reach = ((spec.range[1] - spec.range[0]) / 2.0).clamp(0.05, 0.8);
            layout.joints.push(Joint {
                coordinate,
                limb,
                centre: rest.joint_centre(spec.bone),
                axis: rest.axis(coordinate),
                reach,
                twin: None,
            });
        }
        layout.pair_up(plant);
        layout
    }

    /// A body that is only partly symmetric needs different left and right gaits, so it gets no pairs at all.
    fn pair_up(&mut self, plant: &Plant) {
        let (body, tolerance) = (plant.body(), MIRROR_TOLERANCE * plant.scale.size);
        let rest = body.rest_pose();
        let middle = rest.centre_of_mass().z;
        let is_image = |a: DVec3, b: DVec3| a.with_z(2.0 * middle - a.z).distance(b) < tolerance;
        let heft = |joint: &Joint| {
            let bone = body.coordinates[joint.coordinate].bone;
            let strength: f64 =
                plant.recruits[joint.coordinate].iter().map(|&(muscle, _)| body.muscles[muscle].strength).sum();
            (rest.world_from_bone[bone].transform_point3(body.bones[bone].inertia.centre), strength)
        };
        let twin_of = |joint: &Joint| {
            let (centre, strength) = heft(joint);
            let twins = self.joints.iter().enumerate().filter_map(|(index, other)| {
                // An axis of rotation is a pseudovector, and mirrors the other way round from a point.
                let (agreement, (other_centre, other_strength)) =
                    ((joint.axis * dvec3(-1.0, -1.0, 1.0)).dot(other.axis), heft(other));
                let is_twin =
                    is_image(joint.centre, other.centre) && is_image(centre, other_centre) && agreement.abs() > 0.98;
                let miss = joint.centre.with_z(2.0 * middle - joint.centre.z).distance(other.centre);
                (is_twin && (strength - other_strength).abs() <= 0.2 * strength)
                    .then_some((miss, (index, agreement.signum())))
            });
            twins.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, twin)| twin)
        };
        let Some(twins) = self.joints.iter().map(twin_of).collect::<Option<Vec<_>>>() else { return };
        if twins.iter().enumerate().all(|(index, &(twin, _))| twins[twin].0 == index) {
            for (index, twin) in twins.into_iter().enumerate() {
                self.joints[index].twin = Some(twin);
                self.limbs[self.joints[index].limb].twin = Some(self.joints[twin.0].limb);
            }
        }
    }
}
