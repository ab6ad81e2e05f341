//! What a sensor measured, in SI units, from a Shimmer or Xsens export or a plain table.

use std::f64::consts::TAU;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::channels::{Channel, words_and_unit};
use crate::signal::quantile;
use crate::table::LIMIT_MB;
use crate::{GRAVITY, Result, Table, file, refuse, require};

/// In samples a second.
pub const RATES: RangeInclusive<f64> = 10.0..=2000.0;
const LEAST_SECONDS: f64 = 2.0;
/// No gyroscope tells how it turned over a longer one.
const LONGEST_PAUSE: f64 = 0.5;
/// No limb of a walker turns faster than this for most of the time, in rad/s.
const USUAL_TURN: f64 = 3.0;
/// A trunk turns slower than this in rad/s, and in any walk faster than this in deg/s.
const FASTEST_TURN: f64 = 8.0;
/// No sensor measures more, in m/s² or in rad/s.
const RANGE: f64 = 5000.0;

/// Vectors are in the sensor's own axes.
#[derive(Debug, Clone)]
pub struct Samples {
    /// Rising, in seconds.
    pub times: Vec<f64>,
    /// Specific force: at rest it points up.
    pub forces: Vec<DVec3>,
    /// In rad/s. Empty if it gives only its orientation.
    pub rates: Vec<DVec3>,
    /// Into a world whose z is up or down. Empty if it gives none.
    pub orientations: Vec<DQuat>,
    /// The axis whose acceleration is titled so, as a virtual sensor's is.
    pub forward: Option<DVec3>,
}

fn are_titles(titles: &[String]) -> bool {
    Channel::Force.is_among(titles)
}

impl Samples {
    /// Whether the file is a sensor's. Only its first lines are parsed.
    pub fn are_in(path: &Path) -> bool {
        file::read(path, LIMIT_MB, |text| {
            let head = text.match_indices('\n').nth(200).map_or(text, |(end, _)| &text[..end]);
            Ok(Table::parse_untimed(head, are_titles).map_or(true, |it| it.is_some()))
        })
        .unwrap_or(false)
    }

    /// Of its rows, which needs no rate.
    pub fn count(path: &Path) -> Result<usize> {
        file::read(path, LIMIT_MB, |text| Ok(Table::parse_untimed(text, are_titles)?.map_or(0, |it| it.times.len())))
    }

    /// A `rate` that is given counts, whatever the file says.
    pub fn open(path: &Path, rate: Option<f64>) -> Result<Self> {
        file::read(path, LIMIT_MB, |text| Self::parse(text, rate))
    }

    pub fn parse(text: &str, rate: Option<f64>) -> Result<Self> {
        let Some(table) = Table::parse_untimed(text, are_titles)? else {
            refuse!("has no columns of acceleration with gravity in it, such as acc_x, acc_y and acc_z")
        };
        let Some(forces) = vectors(&table, Channel::Force)? else {
            refuse!("lacks one of the accelerometer's three axes")
        };
        let rates = rates(&table)?;
        let mut orientations = orientations(&table, !rates.is_empty())?;
        // One that was switched off may still be written.
        if !rates.is_empty() && orientations.iter().all(|turn| *turn == orientations[0]) {
            orientations.clear();
        }
        require!(
            !rates.is_empty() || !orientations.is_empty(),
            "has neither a gyroscope's columns, such as gyr_x, gyr_y and gyr_z, nor an orientation"
        );
        let times = times(&table, &forces, rate, stated_rate(text))?;
        require!(
            times[times.len() - 1] - times[0] >= LEAST_SECONDS,
            "has only {} rows, which is too short: a walk needs {LEAST_SECONDS} s at least",
            times.len()
        );
        if let Some([from, to]) = times.array_windows().find(|[from, to]| to - from > LONGEST_PAUSE) {
            refuse!("has no samples from {from:.2} to {to:.2} s; split it there, and give one part")
        }
        let usual = quantile(forces.iter().map(|force| force.length()), 0.5).unwrap_or(0.0);
        let Some(one_g) = [1.0, GRAVITY, 1000.0].into_iter().find(|one_g| (0.7..1.4).contains(&(usual / one_g))) else {
            refuse!(
                "its acceleration is usually {usual:.3}, which is not gravity in g, mg or m/s²; export it calibrated, with gravity"
            )
        };
        let forces: Vec<_> = forces.into_iter().map(|force| force * GRAVITY / one_g).collect();
        require!(forces.iter().chain(&rates).all(|it| it.length() < RANGE), "holds a value beyond any sensor's range");
        let mut axes = Channel::Force.find(&table.names)?.into_iter().flatten().zip(DVec3::AXES);
        let forward = axes.find(|&(column, _)| unit(&table, column).contains("forward")).map(|(_, axis)| axis);
        Ok(Self { times, forces, rates, orientations, forward })
    }

    /// Between two samples, in seconds.
    pub fn interval(&self) -> f64 {
        quantile(self.times.array_windows().map(|[a, b]| b - a), 0.5).unwrap_or(0.0)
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

fn unit(table: &Table, column: usize) -> String {
    words_and_unit(&table.names[column]).1 + &table.units[column]
}

fn unit_of(table: &Table, channel: Channel) -> Result<String> {
    Ok(channel.find(&table.names)?.map(|columns| unit(table, columns[0])).unwrap_or_default())
}

fn says_degrees(unit: &str) -> bool {
    ["deg", "°", "dps"].iter().any(|it| unit.contains(it))
}

/// Exports keep the titles of outputs that were switched off.
fn is_filled(table: &Table, columns: &[usize]) -> bool {
    table.cells(columns[0]).any(f64::is_finite)
}

/// For each part, its column's values.
fn parts(table: &Table, channel: Channel) -> Result<Option<Vec<Vec<f64>>>> {
    let columns = channel.find(&table.names)?.filter(|columns| is_filled(table, columns));
    columns.map(|columns| columns.into_iter().map(|column| table.column(column)).collect()).transpose()
}

fn vectors(table: &Table, channel: Channel) -> Result<Option<Vec<DVec3>>> {
    let vector = |parts: &[Vec<f64>], row: usize| DVec3::new(parts[0][row], parts[1][row], parts[2][row]);
    Ok(parts(table, channel)?.map(|parts| (0..table.times.len()).map(|row| vector(&parts, row)).collect()))
}

fn rates(table: &Table) -> Result<Vec<DVec3>> {
    let rates = vectors(table, Channel::Rate)?.unwrap_or_default();
    let unit = unit_of(table, Channel::Rate)?;
    let is_fast = quantile(rates.iter().map(|rate| rate.length()), 0.999) > Some(FASTEST_TURN);
    let in_degrees = says_degrees(&unit) || (!unit.contains("rad") && is_fast);
    let scale = if unit.starts_with('m') { 1e-3 } else { 1.0 } * if in_degrees { 1_f64.to_radians() } else { 1.0 };
    require!(
        quantile(rates.iter().map(|rate| scale * rate.length()), 0.5) < Some(USUAL_TURN),
        "its gyroscope turns too fast for a walk in deg/s or rad/s; export it calibrated"
    );
    Ok(rates.into_iter().map(|rate| scale * rate).collect())
}

fn orientations(table: &Table, has_rates: bool) -> Result<Vec<DQuat>> {
    if let Some(parts) = parts(table, Channel::Quaternion)? {
        let each = (0..table.times.len())
            .map(|row| DQuat::from_xyzw(parts[1][row], parts[2][row], parts[3][row], parts[0][row]));
        return Ok(each.map(DQuat::normalize).collect());
    }
    // Xsens's `Mat[row][column]`.
    let title = |index: usize| format!("Mat[{}][{}]", index % 3 + 1, index / 3 + 1);
    let entries = (0..9).map(|index| table.names.iter().position(|name| name.eq_ignore_ascii_case(&title(index))));
    if let Some(columns) = entries.collect::<Option<Vec<_>>>().filter(|columns| is_filled(table, columns)) {
        let parts = columns.into_iter().map(|column| table.column(column)).collect::<Result<Vec<_>>>()?;
        let matrix = |row: usize| DMat3::from_cols_array(&std::array::from_fn(|index| parts[index][row]));
        return Ok((0..table.times.len()).map(|row| DQuat::from_mat3(&matrix(row)).normalize()).collect());
    }
    let Some(angles) = vectors(table, Channel::Euler)? else { return Ok(Vec::new()) };
    let unit = unit_of(table, Channel::Euler)?;
    let scale = match () {
        () if unit.contains("rad") => 1.0,
        () if says_degrees(&unit) || angles.iter().any(|it| it.abs().max_element() > TAU) => 1_f64.to_radians(),
        () if has_rates => return Ok(Vec::new()),
        () => refuse!("its roll, pitch and yaw may be in degrees or radians; add (deg) or (rad) to their titles"),
    };
    let angles = angles.into_iter().map(|it| it * scale);
    Ok(angles.map(|it| DQuat::from_euler(EulerRot::ZYX, it.z, it.y, it.x)).collect())
}

/// Xsens's `// Update Rate: 100.0Hz`, above the titles.
fn stated_rate(text: &str) -> Option<f64> {
    let head = text.lines().take(40).collect::<String>().to_lowercase();
    let (number, _) = head.split_once("update rate:")?.1.split_once("hz")?;
    number.trim().replace(',', ".").parse().ok().filter(|rate| RATES.contains(rate))
}

/// From the given rate, or else from a clock, the rate that the file states, or Xsens's increments.
fn times(table: &Table, forces: &[DVec3], rate: Option<f64>, stated: Option<f64>) -> Result<Vec<f64>> {
    let titled = |names: &[&str]| {
        (0..table.names.len()).find(|&column| {
            let is_named = words_and_unit(&table.names[column]).0.iter().any(|word| names.contains(&&**word));
            is_named && table.cells(column).all(f64::is_finite)
        })
    };
    let clock = titled(&["time", "t", "timestamp", "sampletimefine", "seconds"]).map(|column| clock(table, column));
    let from_increments = || {
        let increments = vectors(table, Channel::Increment).ok()??;
        let rate = quantile(forces.iter().zip(increments).map(|(force, it)| force.length() / it.length()), 0.5)?;
        Some(rate.round()).filter(|rate| RATES.contains(rate))
    };
    let rate = match (rate, clock) {
        (Some(rate), _) => rate,
        (None, Some(Ok(times))) => return Ok(times),
        (None, trouble) => match (stated.or_else(from_increments), trouble) {
            (Some(rate), _) => rate,
            (None, Some(Err(trouble))) => refuse!("{trouble}; give its sampling rate with --rate"),
            _ => refuse!("has no column of times; give its sampling rate with --rate"),
        },
    };
    // Xsens counts its packets in 16 bits, which shows the ones that were lost.
    let counter: Vec<_> =
        titled(&["packetcounter"]).map_or(table.times.clone(), |column| table.cells(column).collect());
    let steps =
        counter.array_windows().map(|[a, b]| Some((b - a).rem_euclid(65536.0)).filter(|it| (1.0..rate).contains(it)));
    let counts = steps.scan(0.0, |count, step| (*count += step.unwrap_or(1.0), Some(*count)).1);
    Ok([0.0].into_iter().chain(counts).map(|count| count / rate).collect())
}

/// A clock in seconds that starts within a day keeps its own zero.
fn clock(table: &Table, column: usize) -> Result<Vec<f64>> {
    let (ticks, name) = (table.column(column)?, &table.names[column]);
    require!(
        ticks.is_sorted_by(|a, b| a < b),
        "the times in {name:?} repeat or go back, as when a spreadsheet has rounded them"
    );
    let step = quantile(ticks.array_windows().map(|[a, b]| b - a), 0.5).unwrap_or(0.0);
    let units: &[f64] = match () {
        // Xsens's MTi and MTw, and its DOT.
        () if name.eq_ignore_ascii_case("SampleTimeFine") => &[1e-4, 1e-6],
        () if unit(table, column) == "ms" || name.to_lowercase().ends_with("ms") => &[1e-3],
        // It may just count the samples.
        () if step == 1.0 => &[],
        () => &[1.0, 1e-3, 1e-6, 1e-9],
    };
    let Some(&unit) = units.iter().find(|&unit| RATES.contains(&(1.0 / (step * unit)).round())) else {
        refuse!("the times in {name:?} go up by {step}, in no unit that makes {RATES:?} samples a second")
    };
    let first = if unit == 1.0 && ticks[0].abs() < 86_400.0 { 0.0 } else { ticks[0] };
    Ok(ticks.into_iter().map(|tick| (tick - first) * unit).collect())
}
