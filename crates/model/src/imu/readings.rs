//! From whichever channels an export has to the force, the rate and the orientation.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3, DVec4, EulerRot};

use super::clock::Rate;
use super::export::{Export, Found};
use super::layouts::{Channel, FORCES};
use super::series::Series;
use super::{RATES, Samples};
use crate::signal::{mean, quantile};
use crate::{GRAVITY, Result, refuse, require};

/// No sensor measures more, in m/s² or in rad/s.
const RANGE: f64 = 5000.0;
/// The usual force on a body that rests, walks or runs, in gravities.
const USUAL_FORCE: std::ops::Range<f64> = 0.7..3.0;

fn vector(cells: &[f64]) -> Option<DVec4> {
    Some(DVec3::from_slice(cells).extend(0.0))
}

fn says_degrees(unit: &str) -> bool {
    // The degree sign of a file that is not UTF-8 arrives as the replacement character.
    ["deg", "°", "º", "dps", "\u{fffd}"].iter().any(|it| unit.contains(it))
}

fn usual_length(vectors: &[DVec3]) -> f64 {
    quantile(vectors.iter().map(|vector| vector.length()), 0.5).unwrap_or(0.0)
}

impl Export {
    pub(super) fn samples(&self, given_rate: Option<f64>) -> Result<Samples> {
        let first = FORCES.into_iter().find_map(|kind| self.find(kind).map(|found| Some((kind, found?))).transpose());
        let Some((kind, accelerometer)) = first.transpose()? else {
            refuse!("lacks one of the accelerometer's three axes")
        };
        let (gyroscope, gravity) = (self.find(Channel::Rate)?, self.find(Channel::Gravity)?);
        let rate = match given_rate {
            Some(rate) if self.is_one_table() => Rate::Given(rate),
            _ => Rate::Fallback(given_rate.or_else(|| self.rate_of_increments(&accelerometer))),
        };
        // Some write zeros until they have a reading, and an accelerometer that feels gravity never reads that.
        let is_lost = |cells: &[f64]| kind == Channel::Force && gravity.is_none() && cells == [0.0; 3];
        let forces = Series::of(&accelerometer, rate, |cells| vector(cells).filter(|_| !is_lost(cells)))?;
        let [rates, gravity] =
            [&gyroscope, &gravity].map(|it| it.as_ref().map(|found| Series::of(found, rate, vector)).transpose());
        let (rates, gravity) = (rates?, gravity?);
        // With a gyroscope to go by, an orientation that is faulty, or that was switched off and is still written, is left out.
        let turns = match self.orientations(kind, rate) {
            turns if rates.is_none() || (kind != Channel::Force && gravity.is_none()) => turns?,
            turns => turns.ok().flatten().filter(|it| it.values.iter().any(|turn| *turn != it.values[0])),
        };
        require!(
            rates.is_some() || turns.is_some(),
            "has neither a gyroscope's columns, such as gyr_x, gyr_y and gyr_z, nor an orientation, nor a gyroscope's file beside it"
        );

        let (times, filled) =
            forces.common_times(&[&rates, &gravity, &turns].into_iter().flatten().collect::<Vec<_>>())?;
        let vectors = |series: Option<&Series>| {
            series.iter().flat_map(|it| it.at(&times)).map(DVec4::truncate).collect::<Vec<_>>()
        };
        let mut samples = Samples {
            forces: vectors(Some(&forces)),
            rates: vectors(rates.as_ref()),
            orientations: turns
                .iter()
                .flat_map(|it| it.at(&times))
                .map(|it| DQuat::from_vec4(it).normalize())
                .collect(),
            times: times.iter().map(|time| time - forces.zero).collect(),
            forward: (0..3).find(|&part| accelerometer.unit(part).contains("forward")).map(|part| DVec3::AXES[part]),
            notes: Vec::new(),
        };
        samples
            .notes
            .extend((forces.repeats > 0).then(|| format!("Left out {} of the rows as repeats", forces.repeats)));
        samples.notes.extend((filled > 0).then(|| format!("Filled in {filled} of the samples from their neighbours")));
        samples.restore_gravity(kind, &accelerometer.unit(0), &vectors(gravity.as_ref()))?;
        samples.scale_forces(&self.reads_down, gravity.is_none())?;
        gyroscope.map_or(Ok(()), |found| samples.scale_rates(&found.unit(0)))?;
        let is_in_range = samples.forces.iter().chain(&samples.rates).all(|it| it.length() < RANGE);
        require!(is_in_range, "holds a value beyond any sensor's range");
        Ok(samples)
    }

    /// Xsens gives the integral of the force over each sample, too.
    fn rate_of_increments(&self, accelerometer: &Found) -> Option<f64> {
        let increments = self.find(Channel::Increment).ok()??;
        let [forces, increments] = [accelerometer, &increments].map(|found| found.table.cells(found.columns[0]));
        let rate = quantile(forces.zip(increments).map(|(force, it)| force / it).filter(|it| it.is_finite()), 0.5)?;
        Some(rate.round()).filter(|rate| RATES.contains(rate))
    }

    /// Quaternions, of which each is on the same side as the one before.
    fn orientations(&self, kind: Channel, rate: Rate) -> Result<Option<Series>> {
        let read = |found: &Found, turn: &dyn Fn(&[f64]) -> DQuat| {
            Series::of(found, rate, |cells| DVec4::from(turn(cells)).try_normalize())
        };
        let mut series = if let Some(found) = self.find(Channel::Quaternion)? {
            read(&found, &|cells| DQuat::from_xyzw(cells[1], cells[2], cells[3], cells[0]))?
        } else if let Some(found) = self.find(Channel::Matrix)? {
            read(&found, &|cells| DQuat::from_mat3(&DMat3::from_cols_slice(cells)))?
        } else if let Some(found) = self.find(Channel::Euler)? {
            let is_large =
                found.columns.iter().flat_map(|&column| found.table.cells(column)).any(|angle| angle.abs() > TAU);
            let factor = match found.unit(0) {
                unit if unit.contains("rad") => 1.0,
                // Those who give free acceleration give degrees.
                unit if says_degrees(&unit) || is_large || kind == Channel::Free => 1_f64.to_radians(),
                _ => {
                    refuse!("its roll, pitch and yaw may be in degrees or radians; add (deg) or (rad) to their titles")
                }
            };
            read(&found, &|cells| {
                DQuat::from_euler(EulerRot::ZYX, cells[2] * factor, cells[1] * factor, cells[0] * factor)
            })?
        } else {
            return Ok(None);
        };
        for at in 1..series.values.len() {
            let side = series.values[at].dot(series.values[at - 1]).signum();
            series.values[at] *= side;
        }
        Ok(Some(series))
    }
}

impl Samples {
    /// `gravity` is in the forces' own unit, if the export has it.
    fn restore_gravity(&mut self, kind: Channel, unit: &str, gravity: &[DVec3]) -> Result<()> {
        let along = mean(self.forces.iter().zip(gravity).map(|(force, down)| force.dot(down.normalize_or_zero())));
        if along.abs() < 0.5 * mean(self.forces.iter().map(|force| force.length())) && kind != Channel::Free {
            self.forces.iter_mut().zip(gravity).for_each(|(force, gravity)| *force += *gravity);
            return Ok(());
        }
        // ROS calls the whole force linear.
        let has_gravity = (0.8..1.25).contains(&(usual_length(&self.forces) / GRAVITY));
        if kind == Channel::Force || (kind == Channel::Linear && has_gravity) {
            return Ok(());
        }
        require!(
            !self.orientations.is_empty(),
            "its acceleration has had gravity taken out, and nothing says which way that was; export it with gravity, or the orientation too"
        );
        let up = DVec3::Z * if unit == "g" { 1.0 } else { GRAVITY };
        for (force, turn) in self.forces.iter_mut().zip(&self.orientations) {
            *force = if kind == Channel::Free { turn.inverse() * (*force + up) } else { *force + turn.inverse() * up };
        }
        Ok(())
    }

    fn scale_forces(&mut self, reads_down: &Result<bool>, came_whole: bool) -> Result<()> {
        let usual = usual_length(&self.forces);
        let Some(one_g) = [1.0, GRAVITY, 1000.0].into_iter().find(|one_g| USUAL_FORCE.contains(&(usual / one_g)))
        else {
            refuse!(
                "its acceleration is usually {usual:.3}, which is not gravity in g, mg or m/s²; export it calibrated, with gravity"
            )
        };
        let reads_down = match reads_down {
            // Every phone's orientation is into a world whose z is up.
            Err(_) if !self.orientations.is_empty() => self.upward(&self.orientations) < 0.0,
            // An iPhone gives the whole force only in g.
            Err(_) if came_whole && one_g == GRAVITY => false,
            _ => reads_down.clone()?,
        };
        let factor = if reads_down { -GRAVITY } else { GRAVITY };
        self.forces.iter_mut().for_each(|force| *force = *force * factor / one_g);
        self.notes.extend(reads_down.then(|| "Reversed the accelerations, as an iPhone's need".into()));
        Ok(())
    }

    fn scale_rates(&mut self, unit: &str) -> Result<()> {
        let prefix = if unit.starts_with('m') { 1e-3 } else { 1.0 };
        let labelled =
            [(says_degrees(unit), 1_f64.to_radians()), (unit.contains("rad"), 1.0)].into_iter().find(|it| it.0);
        let labelled = labelled.map(|(_, factor)| prefix * factor);
        let factor = self.rate_factor(labelled)?;
        if labelled.is_some_and(|labelled| labelled != factor) {
            let found = if factor == 1.0 { "rad/s" } else { "deg/s" };
            self.notes.push(format!(
                "Took the gyroscope as {found}, since as `{unit:.20}` it does not explain how gravity turns"
            ));
        }
        self.rates.iter_mut().for_each(|rate| *rate *= factor);
        Ok(())
    }
}
