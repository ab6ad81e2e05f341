//! One step of semi-implicit Euler, as a list of stages.
//!
//! Every spatial quantity is in world axes about the root's current position. So nothing is transformed from
//! link to link, and single precision holds far from the world's origin.

mod articulated;
mod contact;
mod energy;
mod exchange;
mod fields;
mod flight;
mod integrate;
mod joint_force;
mod kinematics;
mod muscle;
mod path;
mod prisms;
mod proxy;
mod state;
mod tie;
mod tumbling;
mod walls;

use fearless_simd::Simd;
use sinew_model::motion::Frame;

use crate::vector::Real;
use crate::{Inputs, Lanes, Model, Readings};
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
    fn sense(&mut self, model: &Model) {
        stages! { self:
            kinematics::move_links(self, model);
            kinematics::weigh_links(self, model);
            contact::press_on_floor(self, model);
            path::measure(self, model);
        }
        if !model.ground.pairs.is_empty() {
            stages! { self: contact::press_pairs(self, model); }
        }
        if model.ground.has_terrain() {
            stages! { self: proxy::lift_off_floor(self, model); }
        }
        if !model.ground.prisms.is_empty() {
            stages! { self:
                prisms::find_near(self, model);
                prisms::press_on_prisms(self, model);
            }
        }
        if !model.ground.fields.is_empty() {
            stages! { self: fields::press_on_fields(self, model); }
        }
    }

    fn step(&mut self, model: &Model) {
        stages! { self:
            muscle::contract(self, model);
            joint_force::apply(self, model);
            path::pull(self, model);
            articulated::factor(self, model);
        }
        self.solve(model);
        if model.ties.count() > 0 {
            stages! { self: tie::enforce(self, model); }
        }
        if let Some(first) = model.free_slides {
            stages! { self:
                flight::hold_course(self, model, first);
                tumbling::steady(self, model, first);
            }
        }
        stages! { self: integrate::advance(self, model); }
        self.sense(model);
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
    /// `first` is the world in this batch's first lane.
    fn advance(&mut self, model: &Model, steps: u32, first: usize, inputs: &Inputs, readings: &mut Readings);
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

    fn advance(&mut self, model: &Model, steps: u32, first: usize, inputs: &Inputs, readings: &mut Readings) {
        if std::mem::take(&mut self.is_stale) {
            stages! { self: tie::follow_leaders(self, model); }
            self.sense(model);
            stages! { self:
                muscle::settle(self, model);
                energy::open_budgets(self, model);
            }
        }
        stages! { self: exchange::take_inputs(self, model, first, inputs); }
        for _ in 0..steps {
            self.step(model);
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
