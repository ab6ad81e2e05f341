//! The reflexes of a walking human, after Geyer and Herr (2010), with foot placement after Song and Geyer (2015).
//!
//! Both legs obey one law, from what each senses to the excitation of its muscles.

use serde::{Deserialize, Serialize};
use sinew_model::human::Group::{self, *};
use sinew_model::{Result, require};
use sinew_physics::Lanes;

use crate::human::{self, Proprioception};
use crate::{Control, Plant, Situation};

/// Each gain is its first guess, and how far the search first strays from that.
macro_rules! gains {
    ($($(#[$about:meta])* $name:ident: $guess:expr, $spread:expr;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Walker {
            $($(#[$about])* pub $name: f32,)+
        }

        impl Walker {
            pub const GUESS: Self = Self { $($name: $guess,)+ };
            pub const SPREAD: Self = Self { $($name: $spread,)+ };

            pub fn gains(&mut self) -> Vec<&mut f32> {
                vec![$(&mut self.$name,)+]
            }
        }
    };
}

gains! {
    /// In stance, a loaded muscle excites itself.
    soleus_force: 1.2, 0.2;
    gastrocnemius_force: 1.1, 0.2;
    vasti_force: 1.15, 0.2;
    vasti_tone: 0.08, 0.02;
    /// The vasti answer their stretch, and a knee that straightens fast is braked, so that it does not snap back.
    vasti_stretch: 0.0, 0.2;
    brake_vasti: 0.03, 0.02;
    brake_biceps: 0.05, 0.05;
    /// A knee that is straighter than this relaxes the vasti, and is held back.
    knee_guard: 0.2, 0.04;
    guard_vasti: 2.0, 0.4;
    guard_biceps: 1.0, 0.4;
    /// The shin's muscle answers its own stretch, unless the calf pushes.
    tibialis_stretch: 1.1, 0.2;
    tibialis_slack: 0.75, 0.05;
    tibialis_from_soleus: 0.5, 0.15;
    /// The hip of a loaded leg holds the trunk at a lean.
    lean: 0.08, 0.025;
    lean_stiffness: 1.9, 0.4;
    lean_damping: 0.25, 0.06;
    lean_hamstrings: 0.7, 0.2;
    lean_flexors: 1.0, 0.25;
    hamstrings_tone: 0.03, 0.02;
    glutei_tone: 0.03, 0.02;
    flexors_tone: 0.03, 0.02;
    /// Going too slowly adds lean and push.
    speed_lean: 0.05, 0.04;
    speed_push: 0.2, 0.2;
    /// As the leading leg takes the weight, the trailing one lets go and starts to swing.
    release_vasti: 1.2, 0.3;
    release_calves: 0.0, 0.15;
    release_hips: 0.3, 0.1;
    release_flexors: 0.35, 0.1;
    release_biceps: 0.1, 0.08;
    release_rectus: 0.02, 0.04;
    /// In swing, the hip flexors answer their own stretch until the hamstrings are stretched.
    flexors_stretch: 0.4, 0.1;
    flexors_slack: 0.6, 0.08;
    flexors_from_hamstrings: 2.0, 0.6;
    hamstrings_slack: 0.95, 0.06;
    flexors_lean: 1.0, 0.3;
    glutei_force: 0.4, 0.15;
    hamstrings_force: 0.65, 0.2;
    /// The foot aims this far ahead, and further the faster the body goes.
    reach: 0.25, 0.05;
    reach_speed: 0.15, 0.08;
    reach_flexors: 0.4, 0.15;
    reach_hamstrings: 0.5, 0.2;
    reach_damping: 0.05, 0.03;
    /// The knee folds while the foot is behind, and opens when it is ahead.
    fold_biceps: 0.3, 0.15;
    land_vasti: 0.1, 0.08;
    swing_tibialis: 0.05, 0.05;
    /// Out of the plane, the hip of a loaded leg holds the pelvis level.
    abductors_tone: 0.08, 0.03;
    abductors_force: 0.3, 0.12;
    adductors_tone: 0.01, 0.02;
    list_stiffness: 2.0, 0.5;
    list_damping: 0.3, 0.08;
    list_speed: 0.0, 0.1;
    list_heading: 0.0, 0.1;
    /// And the swinging foot aims this far out, and further the way that the body is going or is turned.
    width: 0.09, 0.02;
    width_speed: 0.25, 0.06;
    width_heading: 0.0, 0.08;
    width_stiffness: 1.5, 0.4;
    width_damping: 0.2, 0.06;
    /// A body that has turned pushes harder with the leg on that side.
    heading_push: 0.0, 0.3;
    heading_hip: 0.0, 0.15;
}

/// The gains that count in the plane come first, and are this many.
pub const PLANAR_GAINS: usize = 44;
/// The share of the weight above which a leg is in stance.
const STANCE_LOAD: f32 = 0.06;

impl Walker {
    /// For each [`Group`]. The muscles of the hip, the knee and the ankle each hear of things after their own delay.
    fn excite(&self, [hip, knee, ankle]: [&Proprioception; 3]) -> [f32; 11] {
        let mut excitations = [0.0; 11];
        let mut set = |group: Group, excitation: f32| excitations[group as usize] = excitation;
        let force = |sensed: &Proprioception, group: Group| sensed.forces[group as usize];
        let stretch =
            |sensed: &Proprioception, group: Group, slack: f32| (sensed.lengths[group as usize] - slack).max(0.0);

        let shin = self.tibialis_stretch * stretch(ankle, Tibialis, self.tibialis_slack);
        if ankle.load > STANCE_LOAD {
            let push = 1.0 - self.speed_push * ankle.haste + self.heading_push * ankle.heading
                - self.release_calves * ankle.relief;
            set(Soleus, push * self.soleus_force * force(ankle, Soleus));
            set(Gastrocnemius, push * self.gastrocnemius_force * force(ankle, Gastrocnemius));
            set(Tibialis, shin - self.tibialis_from_soleus * force(ankle, Soleus));
        } else {
            set(Tibialis, shin + self.swing_tibialis);
        }

        if knee.load > STANCE_LOAD {
            let too_straight = (knee.knee + self.knee_guard).max(0.0);
            let straightening = knee.knee_speed.max(0.0);
            let support = self.vasti_tone
                + self.vasti_force * force(knee, Vasti)
                + self.vasti_stretch * (-knee.knee - self.knee_guard).max(0.0)
                - self.brake_vasti * straightening;
            set(Vasti, support - self.guard_vasti * too_straight - self.release_vasti * knee.relief);
            set(
                ShortBiceps,
                self.guard_biceps * too_straight
                    + self.brake_biceps * straightening
                    + self.release_biceps * knee.relief,
            );
            set(RectusFemoris, self.release_rectus * knee.relief);
        } else {
            set(ShortBiceps, self.fold_biceps * (-4.0 * knee.ahead[0]).clamp(0.0, 1.0));
            set(
                Vasti,
                self.land_vasti * (4.0 * knee.ahead[0]).clamp(0.0, 1.0) * (-knee.knee - self.knee_guard).max(0.0),
            );
        }

        let lean = hip.lean[0] - self.lean + self.speed_lean * hip.haste;
        let outward = if hip.load > STANCE_LOAD {
            let righting = hip.load.min(1.0)
                * (self.lean_stiffness * lean + self.lean_damping * hip.lean[1] + self.heading_hip * hip.heading);
            let (back, forth, release) = (righting.max(0.0), (-righting).max(0.0), self.release_hips * hip.relief);
            set(Glutei, self.glutei_tone + back - release);
            set(Hamstrings, self.hamstrings_tone + self.lean_hamstrings * back - release);
            set(HipFlexors, self.flexors_tone + self.lean_flexors * forth + self.release_flexors * hip.relief);
            let levelling = self.list_stiffness * hip.list[0] + self.list_damping * hip.list[1];
            hip.load.min(1.0)
                * (self.abductors_tone - levelling + self.list_speed * hip.drift + self.list_heading * hip.heading)
                + self.abductors_force * force(hip, Abductors)
        } else {
            let short = self.reach + self.reach_speed * hip.haste - hip.ahead[0] - self.reach_damping * hip.ahead[1];
            let flexors = self.flexors_stretch * stretch(hip, HipFlexors, self.flexors_slack)
                - self.flexors_from_hamstrings * stretch(hip, Hamstrings, self.hamstrings_slack);
            set(HipFlexors, flexors + self.flexors_lean * lean + self.reach_flexors * short);
            set(Glutei, self.glutei_force * force(hip, Glutei));
            set(Hamstrings, self.hamstrings_force * force(hip, Hamstrings) + self.reach_hamstrings * (-short).max(0.0));
            let width = self.width + self.width_speed * hip.drift + self.width_heading * hip.heading;
            self.width_stiffness * (width - hip.out[0]) - self.width_damping * hip.out[1]
        };
        set(Abductors, outward);
        set(Adductors, self.adductors_tone - outward.min(0.0));
        excitations
    }
}

pub fn check(walker: &Walker, plant: &Plant) -> Result<()> {
    plant.legs()?;
    require!({ *walker }.gains().iter().all(|gain| gain.abs() <= 1e3), "each of its gains must be within 1000 of zero");
    Ok(())
}

/// A different [`Walker`] at work in each world.
#[derive(Serialize, Deserialize)]
struct Walking {
    walkers: Vec<Walker>,
    /// What each one's two legs sensed last, a tick before that, and two before.
    histories: Vec<Option<[[Proprioception; 2]; 3]>>,
}

pub fn start(_: &Plant, walkers: &[&Walker]) -> impl Control + use<> {
    Walking { walkers: walkers.iter().map(|&&walker| walker).collect(), histories: vec![None; walkers.len()] }
}

impl Control for Walking {
    fn restart(&mut self, world: usize) {
        self.histories[world] = None;
    }

    /// An excitation holds for a tick of 10 ms, which alone makes it 5 ms late on average: the hip's delay.
    /// The knee's 10 ms and the ankle's 20 ms come from what was sensed 5 and 15 ms before.
    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        for (world, (walker, history)) in self.walkers.iter().zip(&mut self.histories).enumerate() {
            let now = Proprioception::of_legs(situation, world);
            let [now, last, earlier] =
                history.insert(history.map_or([now; 3], |[last, earlier, _]| [now, last, earlier]));
            for (side, leg) in human::legs(situation.plant).sides.iter().enumerate() {
                let wanted = walker.excite([
                    &now[side],
                    &now[side].halfway_to(&last[side]),
                    &last[side].halfway_to(&earlier[side]),
                ]);
                for (muscles, excitation) in leg.groups.iter().zip(wanted) {
                    muscles.iter().for_each(|&muscle| excitations[muscle][world] = excitation);
                }
            }
        }
    }
}
