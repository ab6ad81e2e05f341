//! What a sensor measured, on one clock and in SI units.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use glam::{DQuat, DVec3};

use super::clock::usual_step;
use super::export::Export;
use crate::Result;

/// In samples a second.
pub const RATES: RangeInclusive<f64> = 10.0..=2000.0;

/// Vectors are in the sensor's own axes.
#[derive(Debug, Clone, Default)]
pub struct Samples {
    /// Rising, in seconds, with no gap.
    pub times: Vec<f64>,
    /// Specific force: at rest it points up.
    pub forces: Vec<DVec3>,
    /// In rad/s. Empty if it gives only its orientation.
    pub rates: Vec<DVec3>,
    /// Into a world whose z is up or down. Empty if it gives none.
    pub orientations: Vec<DQuat>,
    /// The axis whose acceleration is titled so, as a virtual sensor's is.
    pub forward: Option<DVec3>,
    /// What was mended in reading it, a sentence each.
    pub notes: Vec<String>,
}

impl Samples {
    /// Whether the file is a sensor's. Only its first lines are parsed.
    pub fn are_in(path: &Path) -> bool {
        Export::is_in(path)
    }

    /// Of its rows, which needs no rate.
    pub fn count(path: &Path) -> Result<usize> {
        Ok(Export::open(path)?.rows())
    }

    /// With any files of its other instruments beside it. A `rate` that is given counts, whatever a single file says.
    pub fn open(path: &Path, rate: Option<f64>) -> Result<Self> {
        Export::open(path)?.samples(rate).map_err(|refusal| refusal.within(path.display()))
    }

    pub fn parse(text: &str, rate: Option<f64>) -> Result<Self> {
        Export::parse(text)?.samples(rate)
    }

    /// Between two samples, in seconds.
    pub fn interval(&self) -> f64 {
        usual_step(&self.times)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mark = |axis| if self.forward == Some(axis) { " forward" } else { "" };
        let forces =
            ["x", "y", "z"].into_iter().zip(DVec3::AXES).map(|(it, axis)| format!("acc_{it} (m/s^2{})", mark(axis)));
        let titles: Vec<_> = forces.chain(["x", "y", "z"].map(|it| format!("gyr_{it} (rad/s)"))).collect();
        writeln!(out, "time,{},quat_w,quat_x,quat_y,quat_z", titles.join(","))?;
        for (((time, force), rate), turn) in
            self.times.iter().zip(&self.forces).zip(&self.rates).zip(&self.orientations)
        {
            let values =
                [force.to_array(), rate.to_array()].concat().into_iter().chain([turn.w, turn.x, turn.y, turn.z]);
            writeln!(out, "{time:.4},{}", values.map(|it| format!("{it:.6}")).collect::<Vec<_>>().join(","))?;
        }
        Ok(())
    }
}
