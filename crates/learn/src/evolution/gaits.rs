//! Random first gaits. Most move the way that animals do, so that the search starts among good ones.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};
use rand::{Rng, RngExt};
use sinew_control::feedback::{Feature, Sense};
use sinew_control::{Rhythm, Scale};
use sinew_env::task::Gait;

use crate::layout::{Joint, Layout};

pub fn random_gait(template: &Rhythm, layout: &Layout, scale: Scale, gait: Gait, random: &mut impl Rng) -> Rhythm {
    let (mut rhythm, hops) = (template.clone(), gait == Gait::Hops);
    rhythm.tempo = (2.5 * libm::pow(3.2, random.random())) as f32;
    rhythm.first_phase = random.random_range(-PI..PI) as f32;
    let firmness = libm::exp(random.random_range(-0.4..0.8)) as f32;
    rhythm.reflexes.iter_mut().for_each(|reflex| reflex.stiffness *= firmness);
    if random.random_bool(0.2) || hops {
        rhythm.limbs.iter_mut().for_each(|limb| limb.lead = 0.0);
    }
    let swings = match random.random_range(0..10) {
        0..6 => stepping(layout, scale, hops, random),
        6..8 => travelling_wave(layout, scale, random),
        _ => (0..layout.joints.len())
            .map(|_| swing(random.random_range(0.0..0.8), random.random_range(0.0..TAU)))
            .collect(),
    };
    let sloppiness = random.random_range(0.01..0.25);
    for ((reflex, joint), swing) in rhythm.reflexes.iter_mut().zip(&layout.joints).zip(swings) {
        for (weight, feature) in reflex.weights.iter_mut().zip(Feature::ALL) {
            let is_basic = matches!(feature, Feature::One | Feature::Cos | Feature::Sin);
            let planned = swing.iter().find(|(planned, _)| *planned == feature).map_or(0.0, |(_, amount)| *amount);
            *weight = ((planned + if is_basic { random.random_range(-sloppiness..sloppiness) } else { 0.0 })
                * joint.reach) as f32;
        }
    }
    rhythm
}

/// How far a joint turns for each feature, in units of its reach.
type Swing = Vec<(Feature, f64)>;

fn swing(amplitude: f64, phase: f64) -> Swing {
    let (sin, cos) = libm::sincos(phase);
    vec![(Feature::Cos, amplitude * cos), (Feature::Sin, amplitude * sin)]
}

fn travelling_wave(layout: &Layout, scale: Scale, random: &mut impl Rng) -> Vec<Swing> {
    let (amplitude, waves) = (random.random_range(0.3..1.1), random.random_range(-1.8..1.8));
    let upright = |axis: DVec3| if axis.element_sum() < 0.0 { -1.0 } else { 1.0 };
    layout
        .joints
        .iter()
        .map(|joint| swing(amplitude * upright(joint.axis), TAU * waves * joint.centre.x / scale.size))
        .collect()
}

/// Each foot goes round an ellipse: back along the ground, and forward through the air.
fn stepping(layout: &Layout, scale: Scale, hops: bool, random: &mut impl Rng) -> Vec<Swing> {
    let (stride, lift) = (DVec3::X * random.random_range(0.1..0.7), DVec3::NEG_Y * random.random_range(0.03..0.25));
    let stance = DVec3::new(random.random_range(-0.2..0.1), random.random_range(-0.12..0.05), 0.0);
    let lag = if random.random() { PI } else { random.random_range(0.0..TAU) };
    // In hopping, all feet pump up and down together.
    let (stride, lift, lag) = if hops { (0.1 * stride, 2.0 * lift, 0.0) } else { (stride, lift, lag) };
    let feet: Vec<_> = layout.limbs.iter().filter_map(|limb| limb.foot).collect();
    let balance =
        if random.random_bool(if feet.len() <= 3 { 0.8 } else { 0.2 }) { balance(random) } else { Vec::new() };
    let middle = feet.iter().map(|foot| foot.z).sum::<f64>() / feet.len() as f64;

    // A body that has strayed to the right lengthens its stride on that side.
    let steering: f64 = random.random_range(0.0..1.5);

    let mut swings = vec![Swing::new(); layout.joints.len()];
    for (index, limb) in layout.limbs.iter().enumerate() {
        let Some(foot) = limb.foot else { continue };
        let rank = feet
            .iter()
            .filter(|other| other.x > foot.x + 0.03 * scale.size && (other.z < middle) == (foot.z < middle))
            .count();
        let unpaired_side = if limb.twin.is_none() && foot.z > middle && !hops { PI } else { 0.0 };
        let (sin, cos) = libm::sincos(lag * rank as f64 + unpaired_side);
        let ellipse = [
            (Feature::One, stance),
            (Feature::Cos, stride * cos + lift * sin),
            (Feature::Sin, lift * cos - stride * sin),
        ];

        // Damped least squares, from how a reach of each joint moves the foot. Sideways matters least.
        let care = DVec3::new(1.0, 1.0, 0.3);
        let joints = || layout.joints.iter().enumerate().filter(move |(_, joint)| joint.limb == index);
        let length = joints().map(|(_, joint)| joint.centre.distance(foot)).fold(1e-3, f64::max);
        let moves = |joint: &Joint| joint.axis.cross(foot - joint.centre) * care * (joint.reach / length);
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let inverse =
            (joints().map(|(_, joint)| outer(moves(joint))).sum::<DMat3>() + DMat3::IDENTITY * 0.002).inverse();
        for (place, joint) in joints() {
            let turn = |shift: DVec3| moves(joint).dot(inverse * (shift * care));
            swings[place].extend(ellipse.map(|(feature, shift)| (feature, turn(shift).clamp(-1.2, 1.2))));
            swings[place].extend(
                [(Feature::SteerCos, cos), (Feature::SteerSin, -sin)]
                    .map(|(feature, part)| (feature, turn(stride * part * steering.copysign(foot.z - middle)))),
            );
            swings[place].extend(balance.iter().map(|&(feature, shift)| (feature, turn(shift).clamp(-4.0, 4.0))));
        }
    }
    swings
}

/// Where to move a foot, in leg lengths, to stay up. As in Raibert's hoppers (1986), a loaded leg rights the
/// trunk, and a free one ignores the trunk's lean and reaches the way that the body is going.
fn balance(random: &mut impl Rng) -> Vec<(Feature, DVec3)> {
    let planes = [
        (DVec3::X, Sense::Pitch, Sense::PitchRate, 1.0, Sense::ForwardSpeed),
        (DVec3::Z, Sense::Roll, Sense::RollRate, -1.0, Sense::SideSpeed),
    ];
    let mut shifts = Vec::new();
    for (direction, lean, rate, rate_sign, speed) in planes {
        let [free, righting, damping, reach] =
            [1.0, 1.5, 0.4, 1.0].map(|most| direction * random.random_range(0.0..most));
        shifts.extend([
            (Feature::Sense(lean), -free),
            (Feature::Loaded(lean), free + righting),
            (Feature::Loaded(rate), damping * rate_sign),
        ]);
        shifts.extend([(Feature::Sense(speed), reach), (Feature::Loaded(speed), -reach)]);
    }
    shifts
}
