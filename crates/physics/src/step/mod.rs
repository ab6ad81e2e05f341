//! One step of semi-implicit Euler, as a list of stages.
//!
//! Every spatial quantity is in world axes about the root's current position. So nothing is transformed from
//! link to link, and single precision holds far from the world's origin.

mod articulated;
mod constraint;
mod contact;
mod energy;
mod exchange;
mod flight;
mod height_fields;
mod integrate;
mod joint_force;
mod kinematics;
mod muscle;
mod path;
mod prisms;
mod proxy;
mod reaction;
mod state;
mod tumbling;
mod walls;

use fearless_simd::Simd;
use sinew_model::motion::Frame;

use crate::vector::Real;
use crate::{Ground, Inputs, Lanes, Model, Readings};
pub use state::Batch;

/// Runs each stage as its own function, compiled for the batch's instructions.
macro_rules! stages {
    ($batch:ident: $($stage:expr;)+) => {$(
        $batch.simd.vectorize(
            #[inline(always)]
            || $stage,
        );
    )+};
}

impl<S: Simd> Batch<S> {
    /// All that follows from the positions and speeds alone.
    fn sense(&mut self, model: &Model, ground: &Ground) {
        stages! { self:
            kinematics::move_links(self, model);
            kinematics::weigh_links(self, model);
            contact::press_on_floor(self, model);
            path::measure(self, model);
        }
        if !model.contacts.pairs.is_empty() {
            stages! { self: contact::press_pairs(self, model); }
        }
        if ground.has_terrain() {
            stages! { self: proxy::lift_off_floor(self, model); }
        }
        if !ground.prisms.is_empty() {
            stages! { self:
                prisms::find_near(self, model, ground);
                prisms::press_on_prisms(self, model, ground);
            }
        }
        if !ground.height_fields.is_empty() {
            stages! { self: height_fields::press_on_fields(self, model, ground); }
        }
    }

    /// Only the last before a reading need be measured.
    fn step(&mut self, model: &Model, ground: &Ground, is_measured: bool) {
        if is_measured {
            stages! { self: reaction::note_contacts(self); }
        }
        stages! { self:
            muscle::contract(self, model);
            joint_force::apply(self, model);
            path::pull(self, model);
            articulated::factor(self, model);
        }
        self.solve(model);
        if model.constraints.count() > 0 {
            stages! { self: constraint::enforce(self, model); }
        }
        if let Some(first) = model.free_slides {
            stages! { self:
                flight::hold_course(self, model, first);
                tumbling::steady(self, model, first);
            }
        }
        if is_measured {
            stages! { self: reaction::measure(self, model); }
        }
        stages! { self: integrate::advance(self, model); }
        self.sense(model, ground);
        stages! { self: energy::count_work(self, model); }
    }

    #[inline(never)]
    fn solve(&mut self, model: &Model) {
        stages! { self: articulated::solve(self, model); }
    }
}

/// A [`Batch`], whatever its instructions.
pub trait Stepper: Send + Sync {
    fn width(&self) -> usize;
    /// The same worlds, for a model that may differ in its step.
    fn fork(&self) -> Box<dyn Stepper>;
    fn place(&mut self, model: &Model, lane: usize, frame: &Frame);
    /// One world's state, from which it goes on with the same bits in any lane.
    fn save(&mut self, lane: usize) -> Vec<f32>;
    fn restore(&mut self, lane: usize, state: &[f32]);
    /// `first` is the world in this batch's first lane.
    fn advance(
        &mut self,
        model: &Model,
        ground: &Ground,
        steps: u32,
        first: usize,
        inputs: &Inputs,
        readings: &mut Readings,
    );
    /// In the first lane, a muscle's length and its moment arm about each degree of freedom.
    fn measure(&mut self, model: &Model, muscle: usize) -> (f32, Vec<f32>);
    fn feel_fibres(&self, model: &Model, first: usize, fibres: &mut [[Lanes; 2]]);
}

impl<S: Simd> Stepper for Batch<S> {
    fn width(&self) -> usize {
        Real::<S>::WIDTH
    }

    fn fork(&self) -> Box<dyn Stepper> {
        Box::new(Self { is_stale: true, ..self.clone() })
    }

    fn place(&mut self, model: &Model, lane: usize, frame: &Frame) {
        exchange::place(self, model, lane, frame);
    }

    fn save(&mut self, lane: usize) -> Vec<f32> {
        self.carried().into_iter().map(|number| number.lanes()[lane]).collect()
    }

    fn restore(&mut self, lane: usize, state: &[f32]) {
        self.is_stale = true;
        self.carried().into_iter().zip(state).for_each(|(number, &value)| number.lanes()[lane] = value);
    }

    fn advance(
        &mut self,
        model: &Model,
        ground: &Ground,
        steps: u32,
        first: usize,
        inputs: &Inputs,
        readings: &mut Readings,
    ) {
        if std::mem::take(&mut self.is_stale) {
            stages! { self: constraint::follow_leaders(self, model); }
            self.sense(model, ground);
            stages! { self:
                muscle::settle(self, model);
                reaction::start(self);
                energy::open_budgets(self, model);
            }
        }
        stages! { self: exchange::take_inputs(self, model, first, inputs); }
        for step in 1..=steps {
            self.step(model, ground, step == steps && !readings.ground_reactions.is_empty());
        }
        stages! { self: exchange::publish(self, model, first, readings); }
    }

    fn feel_fibres(&self, model: &Model, first: usize, fibres: &mut [[Lanes; 2]]) {
        stages! { self: muscle::feel(self, model, first, fibres); }
    }

    fn measure(&mut self, model: &Model, muscle: usize) -> (f32, Vec<f32>) {
        self.is_stale = true;
        stages! { self: path::pull_alone(self, model, muscle); }
        (self.muscles[muscle].path_length.lanes()[0], self.dofs.iter_mut().map(|dof| dof.torque.lanes()[0]).collect())
    }
}
