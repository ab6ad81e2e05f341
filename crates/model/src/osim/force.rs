//! Forces and constraints on coordinates.

use super::element::Element;
use super::function::curve;
use super::{Reader, unsupported};
use crate::body::{Coupler, Limit, Motor, Spring};
use crate::{Result, require};

const MAX_COUPLERS: usize = 64;

impl<'a> Reader<'a> {
    pub(super) fn read_force(&mut self, force: Element<'a>) -> Result<()> {
        match force.tag() {
            "Thelen2003Muscle" | "Millard2012EquilibriumMuscle" => self.read_muscle(force),
            _ if !force.is_enabled()? => Ok(()),
            "HuntCrossleyForce" => self.read_contact(force),
            "CoordinateLimitForce" => self.read_limit(force),
            "SpringGeneralizedForce" => self.read_spring(force),
            "CoordinateActuator" => self.read_motor(force),
            "CoordinateCouplerConstraint" => self.read_coupler(force),
            _ => Err(unsupported(force)),
        }
    }

    fn coordinate_of(&self, force: Element) -> Result<usize> {
        self.coordinate(force, force.required(&["coordinate", "socket_coordinate"])?)
    }

    fn read_limit(&mut self, force: Element) -> Result<()> {
        let coordinate = self.coordinate_of(force)?;
        // This one force is written in degrees.
        let unit = if self.body.coordinates[coordinate].is_angle { 1_f64.to_radians() } else { 1.0 };
        let per_unit = |tag, default| force.bounded(tag, default, 0.0..=1e12).map(|value| value / unit);
        let range = [force.number("lower_limit", 0.0)? * unit, force.number("upper_limit", 0.0)? * unit];
        force.demand(range[0] <= range[1], "<lower_limit> is above <upper_limit>")?;
        self.body.limits.push(Limit {
            coordinate,
            second: None,
            range,
            stiffness: [per_unit("lower_stiffness", 1.0)?, per_unit("upper_stiffness", 1.0)?],
            damping: per_unit("damping", 0.001)?,
            transition: force.bounded("transition", 0.1, 0.0..=1000.0)?.max(1e-6) * unit,
        });
        Ok(())
    }

    fn read_spring(&mut self, force: Element) -> Result<()> {
        self.body.springs.push(Spring {
            coordinate: self.coordinate_of(force)?,
            stiffness: force.number("stiffness", 0.0)?,
            rest: force.number("rest_length", 0.0)?,
            damping: force.bounded("viscosity", 0.0, 0.0..=1e12)?,
        });
        Ok(())
    }

    fn read_motor(&mut self, force: Element) -> Result<()> {
        let (coordinate, strength) = (self.coordinate_of(force)?, force.number("optimal_force", 1.0)?);
        self.body.motors.push(Motor { name: force.name().to_owned(), coordinate, strength });
        Ok(())
    }

    fn read_coupler(&mut self, constraint: Element) -> Result<()> {
        let leader = constraint.required(&["independent_coordinate_names"])?;
        constraint.demand(
            !leader.contains(char::is_whitespace),
            "Sinew does not support a coupler with several independent coordinates",
        )?;
        let leader = self.coordinate(constraint, leader)?;
        let follower = self.coordinate(constraint, constraint.required(&["dependent_coordinate_name"])?)?;
        let curve = curve(constraint, "coupled_coordinates_function")?
            .ok_or_else(|| constraint.refusal("<coupled_coordinates_function> is missing"))?;
        constraint.demand(
            !self.body.is_on_ball(leader) && !self.body.is_on_ball(follower),
            "Sinew does not support coupling the angles of a BallJoint or FreeJoint",
        )?;
        constraint
            .demand(self.body.is_free(follower), "its dependent coordinate is locked, or already depends on another")?;
        self.body.couplers.push(Coupler {
            follower,
            leader,
            curve: curve.scaled(constraint.number("scale_factor", 1.0)?),
        });
        Ok(())
    }

    /// Orders the couplers with leaders first, and puts each follower's rest where its leader holds it.
    pub(super) fn settle_couplers(&mut self) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.body.couplers);
        require!(
            waiting.len() <= MAX_COUPLERS,
            "has {} coupler constraints; the limit is {MAX_COUPLERS}",
            waiting.len()
        );
        while let Some(next) = waiting.iter().position(|next| waiting.iter().all(|other| other.follower != next.leader))
        {
            let (coupler, coordinates) = (waiting.remove(next), &mut self.body.coordinates);
            coordinates[coupler.follower].rest = coupler.curve.value(coordinates[coupler.leader].rest);
            if coordinates[coupler.leader].locked {
                coordinates[coupler.follower].locked = true;
            } else {
                self.body.couplers.push(coupler);
            }
        }
        require!(
            waiting.is_empty(),
            "coordinate {:?} is coupled in a circle",
            self.body.coordinates[waiting[0].follower].name
        );
        Ok(())
    }
}
