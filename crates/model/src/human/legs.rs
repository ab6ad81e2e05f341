//! The parts of a walking human, found by the usual names of OpenSim's gait models.

use crate::body::Kind;
use crate::{Body, Result, require};

/// Muscles that do one job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Abductors,
    Adductors,
    HipFlexors,
    Glutei,
    Hamstrings,
    RectusFemoris,
    Vasti,
    ShortBiceps,
    Gastrocnemius,
    Soleus,
    Tibialis,
}

/// How the names of each [`Group`]'s muscles begin. The first two may be absent.
const STEMS: [&[&str]; 11] = [
    &["abd", "glut_med", "glmed"],
    &["add"],
    &["iliopsoas", "psoas", "iliacus"],
    &["glut_max", "glmax"],
    &["hamstrings", "bifemlh", "semimem", "semiten", "bflh"],
    &["rect_fem", "recfem"],
    &["vas"],
    &["bifemsh", "bfsh"],
    &["gastroc", "med_gas", "lat_gas", "gasmed", "gaslat"],
    &["soleus"],
    &["tib_ant", "tibant"],
];

/// Each number is a coordinate's.
#[derive(Debug, Clone)]
pub struct Legs {
    pub tilt: usize,
    pub tx: usize,
    pub ty: usize,
    /// `pelvis_list`, `pelvis_rotation` and `pelvis_tz`, if it is free to leave the plane.
    pub lateral: Option<[usize; 3]>,
    /// Right, and then left.
    pub sides: [Leg; 2],
}

#[derive(Debug, Clone)]
pub struct Leg {
    pub hip: usize,
    pub adduction: Option<usize>,
    pub knee: usize,
    pub ankle: usize,
    /// The bone that the ankle moves, and all below it.
    pub foot: Vec<usize>,
    /// The muscles of each [`Group`].
    pub groups: [Vec<usize>; 11],
}

impl Group {
    /// As the muscles of Learn to Move are named, but for their side.
    pub fn names() -> [&'static str; 11] {
        STEMS.map(|stems| stems[0])
    }
}

impl Leg {
    pub fn joints(&self) -> [usize; 3] {
        [self.hip, self.knee, self.ankle]
    }
}

impl Legs {
    /// Refuses with a list of all that is missing.
    pub fn of(body: &Body) -> Result<Self> {
        require!(body.kind == Kind::OpenSim, "is a creature, and this needs a human or an OpenSim gait model");
        let find = |name: &str| body.coordinate(name).filter(|&it| body.is_free(it));
        let mut missing = Vec::new();
        let mut need =
            |name: &str| find(name).unwrap_or_else(|| (missing.push(format!("the unlocked coordinate {name}")), 0).1);
        let [tilt, tx, ty] = ["pelvis_tilt", "pelvis_tx", "pelvis_ty"].map(&mut need);
        let joints = ["_r", "_l"]
            .map(|side| ["hip_flexion", "knee_angle", "ankle_angle"].map(|it| need(&format!("{it}{side}"))));
        let has_joints = missing.is_empty();

        let sides = [("_r", joints[0]), ("_l", joints[1])].map(|(side, [hip, knee, ankle])| {
            let groups = STEMS.map(|stems| {
                let is_in = |name: &str| name.ends_with(side) && stems.iter().any(|stem| name.starts_with(stem));
                (0..body.muscles.len()).filter(|&muscle| is_in(&body.muscles[muscle].name)).collect::<Vec<_>>()
            });
            let lacking = groups.iter().zip(STEMS).skip(2).filter(|(muscles, _)| muscles.is_empty());
            missing.extend(lacking.map(|(_, stems)| format!("the muscle {}{side}", stems[0])));
            let is_of_foot =
                |&bone: &usize| has_joints && body.lineage(bone).any(|it| it == body.coordinates[ankle].bone);
            let foot: Vec<_> = (0..body.bones.len()).filter(is_of_foot).collect();
            if has_joints && body.shapes.iter().filter(|shape| foot.contains(&shape.bone)).count() < 2 {
                missing.push(format!("contact spheres at heel and toes below ankle_angle{side}"));
            }
            Leg { hip, adduction: find(&format!("hip_adduction{side}")), knee, ankle, foot, groups }
        });
        require!(missing.is_empty(), "is not a gait model with the usual names: it lacks {}", missing.join(", "));
        let rest = body.rest_pose();
        for index in joints.into_iter().flatten().chain([tilt]) {
            let name = &body.coordinates[index].name;
            require!(
                rest.axis(index).z > 0.8,
                "{name} must turn about +z, as in gait2392, where a bent knee is negative"
            );
        }
        let [list, rotation, tz] = ["pelvis_list", "pelvis_rotation", "pelvis_tz"].map(find);
        let lateral = list.zip(rotation).zip(tz).map(|((list, rotation), tz)| [list, rotation, tz]);
        Ok(Self { tilt, tx, ty, lateral, sides })
    }
}
