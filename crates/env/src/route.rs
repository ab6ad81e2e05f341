//! The way through an arena's gates: where to head for, and how far one has got.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sinew_control::Scale;
use sinew_model::arena::Gate;
use sinew_model::{Arena, GRAVITY};

/// How far inside a gate's posts a body aims, in metres. A narrower gate is taken through its middle.
const CLEARANCE: f64 = 2.0;
/// How far ahead a body looks, in its sizes: at least, and when it only has to keep to its lane.
const LEAST_SIGHT: f64 = 1.5;
const LANE_SIGHT: f64 = 12.0;
/// A body goes round a prop of more than this share of its own weight, at the place where that started.
const PUSHABLE: f64 = 0.25;

/// Follows one body's centre of mass. Places are x and z.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Route {
    /// How many gates are behind it.
    pub passed: usize,
    /// The z that it keeps to, as far as the gates allow.
    pub lane: f64,
    at: DVec2,
}

/// The z through a gate that is nearest to a lane.
pub fn aim(gate: &Gate, lane: f64) -> f64 {
    let room = (gate.width / 2.0 - CLEARANCE).max(0.0);
    lane.clamp(gate.at.1 - room, gate.at.1 + room)
}

impl Route {
    /// A body that is put down beyond a gate counts as having passed it.
    pub fn new(arena: &Arena, centre: DVec3) -> Self {
        Self { passed: arena.gates.partition_point(|gate| gate.at.0 < centre.x), lane: centre.z, at: centre.xz() }
    }

    /// A gate counts whichever way it is crossed, so one that was missed can be taken on the way back.
    pub fn follow(&mut self, arena: &Arena, centre: DVec3) {
        let (from, to) = (std::mem::replace(&mut self.at, centre.xz()), centre.xz());
        while let Some(gate) = arena.gates.get(self.passed) {
            let share = (gate.at.0 - from.x) / (to.x - from.x);
            if !((0.0..=1.0).contains(&share) && (from.lerp(to, share).y - gate.at.1).abs() <= gate.width / 2.0) {
                break;
            }
            (self.passed, self.lane) = (self.passed + 1, aim(gate, self.lane));
        }
    }

    /// The x that it has reached, less the detour that it needs to get through the next gate.
    pub fn progress(&self, arena: &Arena) -> f64 {
        arena.gates.get(self.passed).map_or(self.at.x, |gate| {
            let beside = ((self.at.y - gate.at.1).abs() - gate.width / 2.0).max(0.0);
            gate.at.0 - DVec2::new(gate.at.0 - self.at.x, beside).length()
        })
    }

    pub fn has_finished(&self, arena: &Arena) -> bool {
        self.passed == arena.gates.len() && arena.finish.is_some_and(|finish| self.at.x >= finish)
    }

    /// The level direction in which a body should go.
    pub fn direction(&self, arena: &Arena, scale: &Scale) -> Vec3 {
        let size = scale.size;
        let (ahead, z) = match arena.gates.get(self.passed) {
            Some(gate) if self.at.x > gate.at.0 => (gate.at.0 - self.at.x, aim(gate, self.at.y)),
            Some(gate) if aim(gate, self.at.y) != self.at.y => {
                ((gate.at.0 - self.at.x).max(LEAST_SIGHT * size), aim(gate, self.lane))
            }
            gate => (LANE_SIGHT * size, gate.map_or(self.lane, |gate| aim(gate, self.lane))),
        };
        let (ahead, z) =
            self.detour(arena, scale, (z - self.at.y) / ahead).filter(|_| ahead > 0.0).unwrap_or((ahead, z));
        DVec3::new(ahead, 0.0, z - self.at.y).normalize_or(DVec3::X).as_vec3()
    }

    /// How far ahead and at what z to pass the nearest prop that is in the way and too heavy to push.
    /// A gate comes first, so there is no detour that would miss one.
    fn detour(&self, arena: &Arena, scale: &Scale, drift: f64) -> Option<(f64, f64)> {
        let heavy = arena.props.iter().filter(|prop| prop.mass * GRAVITY > PUSHABLE * scale.weight);
        let ways = heavy.filter_map(|prop| {
            let (ahead, berth) = (prop.at.0 - self.at.x, prop.size / 2.0 + scale.size);
            let miss = self.at.y + drift * ahead.max(0.0) - prop.at.1;
            let is_in_the_way = (-berth..LANE_SIGHT * scale.size).contains(&ahead) && miss.abs() < berth;
            let sight = ((ahead - berth) / 2.0).max(LEAST_SIGHT * scale.size);
            let z = prop.at.1 + berth.copysign(self.at.y - prop.at.1);
            let would_miss =
                |gate: &Gate| gate.at.0 < prop.at.0 + 3.0 * berth && (z - gate.at.1).abs() > gate.width / 2.0;
            let is_on_course = arena.finish.is_none_or(|finish| prop.at.0 - berth < finish);
            (is_in_the_way && is_on_course && !arena.gates.get(self.passed).is_some_and(would_miss))
                .then_some((sight, z))
        });
        ways.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_gate_holds_back_the_finish_until_it_is_taken() {
        let arena = Arena { gates: vec![Gate { at: (5.0, 2.0), width: 2.0 }], finish: Some(8.0), ..Arena::flat() };
        let (mut route, scale) =
            (Route::new(&arena, DVec3::ZERO), Scale { size: 1.0, time: 0.3, speed: 3.0, weight: 300.0 });
        route.follow(&arena, DVec3::new(9.0, 0.0, -2.0));
        assert!(!route.has_finished(&arena) && route.direction(&arena, &scale).x < 0.0);
        // 4 m beyond the gate and 3 m beside its post.
        assert_eq!(route.progress(&arena), 0.0);

        for (x, z) in [(6.0, 2.0), (4.0, 2.0), (8.5, 2.0)] {
            route.follow(&arena, DVec3::new(x, 0.0, z));
        }
        assert!(route.has_finished(&arena) && route.progress(&arena) == 8.5);
    }
}
