//! Keep to a speed along x, with little effort.

use std::ops::RangeInclusive;

use clap::{ArgMatches, Args, Command};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_control::{Guidance, Plant};
use sinew_model::motion::Frame;
use sinew_model::{Result, require};

use super::options::given;
use super::{Now, Scorer, Setup, Step, Task, metres_ahead};
use crate::arguments::number_in;
use crate::{Evaluation, Outcome, Scenario, StyleWeights, Trajectory, human};

/// A comfortable walk, in m/s.
pub const USUAL_SPEED: f64 = 1.3;
const SPEEDS: RangeInclusive<f64> = 0.05..=20.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    /// In m/s.
    pub speed: f64,
}

#[derive(Args)]
struct Options {
    /// For walk, in m/s [default: 1.3]
    #[arg(long, value_parser = number_in(SPEEDS))]
    speed: Option<f64>,
}

impl Default for Walk {
    fn default() -> Self {
        Self { speed: USUAL_SPEED }
    }
}

impl Task for Walk {
    fn summary(&self) -> &'static str {
        "Keep to a person's walking pace, with little effort"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Pace { wanted: self.speed })
    }

    fn can_race(&self) -> bool {
        true
    }

    fn check(&self, _: &Plant) -> Result<()> {
        require!(SPEEDS.contains(&self.speed), "its speed must be within {SPEEDS:?} m/s");
        Ok(())
    }

    fn start(&self, plant: &Plant, _: u32) -> Option<Frame> {
        human::walking_start(plant, self.speed)
    }

    fn guidance(&self) -> Guidance {
        Guidance { speed: Some(self.speed), ..Guidance::default() }
    }

    fn options(&self, command: Command) -> Command {
        Options::augment_args(command)
    }

    fn configure(&mut self, matches: &ArgMatches, _: &mut Setup) -> Result<()> {
        self.speed = given::<Options>(matches).speed.unwrap_or(self.speed);
        Ok(())
    }

    fn style(&self, plant: &Plant) -> StyleWeights {
        human::walking_style(plant)
    }

    fn usual_body(&self) -> &'static str {
        "human"
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("{:.0}% of the mark", 100.0 * evaluation.score())
    }

    fn verdict(&self, trajectory: &Trajectory) -> String {
        format!("{:.2} m/s", trajectory.outcome.speed)
    }

    fn caption(&self, travel: Vec3) -> String {
        metres_ahead(travel)
    }
}

#[derive(Serialize, Deserialize)]
struct Pace {
    wanted: f64,
}

impl Pace {
    /// 1 at the very speed, and 0 at none or at twice that.
    fn nearness(&self, speed: f64) -> f64 {
        (1.0 - (speed / self.wanted - 1.0).abs()).max(0.0)
    }
}

impl Scorer for Pace {
    fn reward(&mut self, now: &Now, step: &Step) -> f64 {
        self.nearness(now.pace(step))
    }

    fn score(&self, now: &Now) -> f64 {
        now.share * self.nearness(now.tally.speed())
    }

    /// Sharply, so that no saving of effort pays for a speed that is a twentieth off.
    fn merit(&self, _: &Now, outcome: &Outcome) -> f64 {
        let error = outcome.speed / self.wanted - 1.0;
        outcome.score / (1.0 + if outcome.fell { 0.5 } else { 200.0 * error * error })
    }
}
