//! Hill muscles with elastic tendons: the fibre moves at the speed at which it pulls as hard as its tendon.
//!
//! That balance is stiff, so the fibre takes a backward Euler step. With the tendon and the passive element
//! linearised, a speed `v` leaves the contractile element the force `load - give · v`. Each law solves
//! for the speed at which it can hold that, in closed form.

use fearless_simd::Simd;

use super::state::{Balance, Batch};
use crate::model::fibre::{Fibre, Law, Millard, Thelen};
use crate::vector::Real;
use crate::{Lanes, Model};

/// Three short loops and not one long one, so that the processor can overlap several muscles.
#[inline(always)]
pub fn contract<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (muscle, fibre) in batch.muscles.iter_mut().zip(&model.fibres) {
        muscle.balance = fibre.balance(muscle.fibre, muscle.path_length);
    }
    for (muscle, fibre) in batch.muscles.iter_mut().zip(&model.fibres) {
        let Balance { active, load: [load, load_stiffness], tendon: [tendon, tendon_stiffness] } = muscle.balance;
        let (give, active) = (load_stiffness * fibre.stride, (muscle.activation * active).max(1e-6));
        let speed = fibre.speed(load, give, active, muscle.activation);
        let change = (speed * fibre.stride).max(-muscle.fibre + fibre.shortest);
        muscle.fibre += change;
        muscle.tension = tendon_stiffness.mul_add(-change, tendon).max(0.0) * fibre.strength;
    }
    for (muscle, fibre) in batch.muscles.iter_mut().zip(&model.fibres) {
        // da/dt = (u - a) / tau, where tau is rise · slowing going up and fall / slowing going down.
        // Over a step the gap closes by 1 / (tau + 1/2), the trapezoidal rule.
        let (gap, slowing) = (muscle.excitation - muscle.activation, muscle.activation.mul_add(1.5, 0.5));
        let is_rising = gap.above(0.0);
        let (over, under) = (
            is_rising.select(1.0, slowing),
            is_rising.select(slowing.mul_add(fibre.rise, 0.5), slowing.mul_add(0.5, fibre.fall)),
        );
        muscle.activation = gap.mul_add((over / under).min(1.0), muscle.activation).max(fibre.least_activation);
    }
}

/// Gives each fibre that has no length yet the one at which it stands still, by bisection.
#[inline(always)]
pub fn settle<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (muscle, fibre) in batch.muscles.iter_mut().zip(&model.fibres) {
        let is_unset = muscle.fibre.below(0.0);
        if !is_unset.any() {
            continue;
        }
        let along = (muscle.path_length.mul_add(fibre.inverse_slack_length, -1.0) / fibre.strain_per_length).max(0.0);
        let (mut short, mut long) =
            (along.all(fibre.shortest), along.mul_add(along, fibre.height_squared).sqrt().max(fibre.shortest));
        for _ in 0..20 {
            let middle = (short + long) * 0.5;
            let balance = fibre.balance(middle, muscle.path_length);
            let is_stretched = balance.load[0].above(muscle.activation * balance.active);
            (short, long) = (is_stretched.select(middle, short), is_stretched.select(long, middle));
        }
        muscle.fibre = is_unset.select(long, muscle.fibre);
    }
}

/// Each fibre's force and speed at this very instant, which is a step of no length.
#[inline(always)]
pub fn feel<S: Simd>(batch: &Batch<S>, model: &Model, first: usize, fibres: &mut [[Lanes; 2]]) {
    for ((muscle, fibre), [force, speed]) in batch.muscles.iter().zip(&model.fibres).zip(fibres) {
        let (Balance { active, load: [load, _], tendon: [tendon, _] }, length) =
            (fibre.balance(muscle.fibre, muscle.path_length), muscle.fibre);
        (tendon * length / length.mul_add(length, -fibre.height_squared).sqrt()).store(force, first);
        let share = fibre.speed(load, load.all(0.0), (muscle.activation * active).max(1e-6), muscle.activation);
        (share * (fibre.stride / model.dt)).store(speed, first);
    }
}

impl Fibre {
    /// In maximum speeds.
    #[inline(always)]
    fn speed<S: Simd>(&self, load: Real<S>, give: Real<S>, active: Real<S>, activation: Real<S>) -> Real<S> {
        match &self.law {
            Law::Thelen(law) => law.speed(load, give, active, activation),
            Law::Millard(law) => law.speed(load, give, active),
        }
    }

    #[inline(always)]
    fn balance<S: Simd>(&self, length: Real<S>, path_length: Real<S>) -> Balance<S> {
        let (mut along, mut secant) = (length, length.all(1.0));
        if self.height_squared > 0.0 {
            along = length.mul_add(length, -self.height_squared).sqrt();
            secant = length / along;
        }
        let strain = along.mul_add(-self.strain_per_length, path_length.mul_add(self.inverse_slack_length, -1.0));
        let (active, [passive, passive_stiffness], [tendon, per_strain]) = match &self.law {
            Law::Thelen(law) => (law.active(length), law.passive(length), law.tendon(strain)),
            Law::Millard(law) => {
                let (passive, tendon) = (law.passive.at(length), law.tendon.at(strain));
                (law.active.at(length).value, [passive.value, passive.slope], [tendon.value, tendon.slope])
            }
        };
        let tendon_stiffness = per_strain * secant * self.strain_per_length;
        Balance {
            active,
            load: [tendon.mul_add(secant, -passive), tendon_stiffness.mul_add(secant, passive_stiffness)],
            tendon: [tendon, tendon_stiffness],
        }
    }
}

impl Thelen {
    #[inline(always)]
    fn active<S: Simd>(&self, length: Real<S>) -> Real<S> {
        let stretch = length - 1.0;
        (stretch * stretch * self.active_rate).max(-30.0).exp()
    }

    /// Force and stiffness.
    #[inline(always)]
    fn passive<S: Simd>(&self, length: Real<S>) -> [Real<S>; 2] {
        let grown = length.mul_add(self.passive_rate, -self.passive_rate).clamp(0.0, 30.0).exp() * self.passive_scale;
        [grown - self.passive_scale, length.above(1.0).select(grown * self.passive_rate, 0.0)]
    }

    /// Force and stiffness. The toe ends with the line's slope, so its own slope serves for both.
    #[inline(always)]
    fn tendon<S: Simd>(&self, strain: Real<S>) -> [Real<S>; 2] {
        let grown = (strain.clamp(0.0, self.toe_strain) * self.toe_rate).exp() * self.toe_scale;
        let force = (strain - self.toe_strain).max(0.0).mul_add(self.tendon_stiffness, grown - self.toe_scale);
        [force, strain.above(0.0).select(grown * self.toe_rate, 0.0)]
    }

    /// Putting `F = load - give · v` into a branch's equation gives
    /// `gain · give · v² - (base · A + gain · load + s · give) · v + s · (load - neutral · A) = 0`.
    /// Which branch holds is known beforehand, from the load at the speeds where they meet.
    #[inline(always)]
    fn speed<S: Simd>(&self, load: Real<S>, give: Real<S>, active: Real<S>, activation: Real<S>) -> Real<S> {
        let scale = activation.mul_add(0.75, 0.25);
        let relief = scale * give;
        let is_past = [
            load.above(-relief),
            load.above(active),
            load.above(active.mul_add(self.overload[0], relief * self.overload[1])),
        ];
        let first = self.branches[0];
        let (mut base, mut gain, mut neutral) = (load.all(first.base), load.all(first.gain), load.all(first.neutral));
        for (is_on, branch) in is_past.into_iter().zip(&self.branches[1..]) {
            (base, gain, neutral) = (
                is_on.select(branch.base, base),
                is_on.select(branch.gain, gain),
                is_on.select(branch.neutral, neutral),
            );
        }
        let half_linear = base.mul_add(active, gain.mul_add(load, relief)) * 0.5;
        let constant = scale * neutral.mul_add(-active, load);
        constant / (half_linear + half_linear.mul_add(half_linear, -(gain * give * constant)).sqrt())
    }
}

impl Millard {
    /// Solves `active · fv(v) + (damping + give) · v = load`. The left side rises, so its value at each knot
    /// of fv tells which straight piece holds.
    #[inline(always)]
    fn speed<S: Simd>(&self, load: Real<S>, give: Real<S>, active: Real<S>) -> Real<S> {
        let resistance = give + self.damping;
        let [start, force, slope, ..] = self.speed.pieces()[0];
        let (mut chosen_start, mut chosen_force, mut chosen_slope) =
            (load.all(start), load.all(force), load.all(slope));
        for &[start, force, slope, ..] in &self.speed.pieces()[1..] {
            let is_on = load.above(active.mul_add(force, resistance * start));
            (chosen_start, chosen_force, chosen_slope) = (
                is_on.select(start, chosen_start),
                is_on.select(force, chosen_force),
                is_on.select(slope, chosen_slope),
            );
        }
        chosen_start
            + (load - active.mul_add(chosen_force, resistance * chosen_start))
                / active.mul_add(chosen_slope, resistance)
    }
}
