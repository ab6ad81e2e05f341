//! A table's columns, matched to a body's coordinates and muscles, and made to mean what its own model meant.

mod columns;
mod contents;
mod controls;
mod conventions;
mod gaps;

use std::path::Path;

use glam::FloatExt;

use serde::{Deserialize, Serialize};

use crate::signal::{bracket, quantile, unwrapped};
use crate::sto::escaped;
use crate::{Body, Result, Table, refuse, require};
use columns::Columns;
pub(crate) use columns::listed;
pub use controls::Controls;
pub(crate) use gaps::LONGEST as LONGEST_GAP;
use gaps::Series;

/// Two times between which all of any recording lies.
pub const WHOLE: [f64; 2] = [f64::MIN, f64::MAX];
/// Times that differ by less than this are the same row.
const SAME_TIME: f64 = 1e-6;
/// Beyond this a coordinate or speed is a mistake, and single precision could not hold it.
const MAX_VALUE: f64 = 1e6;

/// The state of one body at one time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub coordinates: Vec<f64>,
    pub speeds: Vec<f64>,
    pub activations: Vec<f64>,
    /// In metres. `None` is wherever fibre and tendon pull equally.
    pub fibre_lengths: Vec<Option<f64>>,
}

/// For each coordinate or muscle, its values over time if the table has them.
type Values = Vec<Option<Vec<f64>>>;

/// States over time. What the table leaves out is as at rest.
pub struct Motion {
    pub times: Vec<f64>,
    /// What was passed over or changed, a sentence each.
    pub notes: Vec<String>,
    rest: Frame,
    coordinates: Values,
    speeds: Values,
    activations: Values,
    fibre_lengths: Values,
}

/// What is wanted of a table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Coordinates, speeds and the muscles' states, whichever it has.
    States,
    /// Coordinates alone, between two times.
    Poses([f64; 2]),
}

impl Body {
    pub fn rest_frame(&self) -> Frame {
        Frame {
            coordinates: self.rest_coordinates(),
            speeds: self.coordinates.iter().map(|coordinate| coordinate.rest_speed).collect(),
            activations: self.muscles.iter().map(|muscle| muscle.rest_activation).collect(),
            fibre_lengths: vec![None; self.muscles.len()],
        }
    }

    /// OpenSim 4's path to a coordinate, as it stands in a column's title.
    pub fn coordinate_path(&self, index: usize) -> String {
        let coordinate = &self.coordinates[index];
        format!("/jointset/{}/{}", escaped(&self.bones[coordinate.bone].joint.name), escaped(&coordinate.name))
    }
}

impl Motion {
    pub fn open(body: &Body, path: &Path, wanted: Wanted) -> Result<Self> {
        Self::new(body, &Table::open(path)?, wanted).map_err(|refusal| refusal.within(path.display()))
    }

    pub fn new(body: &Body, table: &Table, wanted: Wanted) -> Result<Self> {
        if let Some(holds) = contents::declared(table) {
            refuse!("{}", contents::instead_of_angles(holds));
        }
        let mut motion = Self::as_written(body, table, wanted)?;
        let in_degrees = motion.is_in_degrees(body, table)?;
        for values in [&mut motion.coordinates, &mut motion.speeds] {
            let angles = values.iter_mut().zip(&body.coordinates).filter(|(_, it)| in_degrees && it.is_angle);
            angles.flat_map(|(values, _)| values.iter_mut().flatten()).for_each(|it| *it = it.to_radians());
        }
        if in_degrees && table.in_degrees.is_none() {
            motion.notes.push("Took the angles as degrees. The file does not say".into());
        }
        motion.require_angles(body)?;
        motion.match_knees(body, table);
        motion.forget_zeroed_frames(body);
        if let Wanted::Poses(_) = wanted {
            let others = [&mut motion.speeds, &mut motion.activations, &mut motion.fibre_lengths];
            others.into_iter().for_each(|it| it.fill(None));
        }
        motion.bridge(body, table, if let Wanted::Poses(between) = wanted { between } else { WHOLE })?;
        Ok(motion)
    }

    /// In metres, but with the file's own angles, and NaN where it has no number.
    fn as_written(body: &Body, table: &Table, wanted: Wanted) -> Result<Self> {
        let mut columns = Columns::new(table);
        let mut read = |path: &str, name: &str, quantity: &str, suffix| {
            let Some(column) = columns.find(path, name, quantity, suffix)? else { return Ok(None) };
            let (title, unit) = (&table.names[column], table.units[column].as_str());
            require!(quantity != "value" || !unit.ends_with("/s"), "{}", contents::instead_of_angles("speeds"));
            let most = if quantity == "activation" { 10.0 } else { MAX_VALUE };
            if let Some((row, value)) =
                table.cells(column).enumerate().find(|(_, it)| it.is_finite() && it.abs() > most)
            {
                refuse!("line {}: {title:?} has {value}, which is no {quantity}; the limit is {most}", table.line(row));
            }
            let metres = [("mm", 1e-3), ("cm", 1e-2)].into_iter().find(|(start, _)| unit.starts_with(start));
            Ok(Some(table.cells(column).map(|value| value * metres.map_or(1.0, |it| it.1)).collect()))
        };
        let mut of_coordinates = |quantity, suffix| -> Result<Values> {
            let each = body.coordinates.iter().enumerate();
            each.map(|(index, it)| read(&body.coordinate_path(index), &it.name, quantity, Some(suffix))).collect()
        };
        let (coordinates, speeds) = (of_coordinates("value", "")?, of_coordinates("speed", "_u")?);
        let mut of_muscles = |quantity, suffix| -> Result<Values> {
            let each = body.muscles.iter();
            each.map(|it| read(&format!("/forceset/{}", escaped(&it.name)), &it.name, quantity, suffix)).collect()
        };
        let bare = (wanted == Wanted::States).then_some("");
        let (activations, fibre_lengths) = (of_muscles("activation", bare)?, of_muscles("fiber_length", None)?);

        let others = [&speeds, &activations].into_iter().flatten().filter(|_| wanted == Wanted::States);
        if coordinates.iter().chain(others).all(Option::is_none) {
            let example = body.coordinates.last().map_or("", |coordinate| &coordinate.name);
            let lack = format!("has no column for any coordinate of {:?}, such as {example:?}", body.name);
            refuse!("{}", contents::apparent(table).map_or(lack, contents::instead_of_angles));
        }
        // Forces, excitations and the like are not worth naming.
        let could_count = |title: &&str| {
            let is_activation = ["/activation", ".activation"].iter().any(|it| title.ends_with(it));
            title.ends_with("/value")
                || !(title.contains(['/', '.']) || title.ends_with("_u"))
                || (is_activation && bare.is_some())
        };
        let strays: Vec<_> = columns.unused().filter(could_count).collect();
        let note = format!("Passed over columns that are empty or match nothing in this body: {}", listed(&strays));
        let notes = Vec::from_iter((!strays.is_empty()).then_some(note));
        Ok(Self { times: Vec::new(), notes, rest: body.rest_frame(), coordinates, speeds, activations, fibre_lengths })
    }

    /// Some programs write a frame that they lost as zeros, which puts the pelvis on the floor.
    fn forget_zeroed_frames(&mut self, body: &Body) {
        let Some(heights) = body.coordinate("pelvis_ty").and_then(|it| self.coordinates[it].clone()) else { return };
        if quantile(heights.iter().map(|height| height.abs()), 0.25) > Some(0.3) {
            for row in 0..heights.len() {
                if self.coordinates.iter().flatten().all(|values| values[row] == 0.0) {
                    self.coordinates.iter_mut().flatten().for_each(|values| values[row] = f64::NAN);
                }
            }
        }
    }

    /// Keeps the rows between two times, and enough beyond them to reach both.
    fn bridge(&mut self, body: &Body, table: &Table, [from, to]: [f64; 2]) -> Result<()> {
        let first = table.times.partition_point(|&time| time < from).saturating_sub(1);
        let end = (table.times.partition_point(|&time| time <= to) + 1).clamp(first + 1, table.times.len());
        let coordinates = || body.coordinates.iter().map(|it| (&it.name, it.is_angle));
        let names = coordinates().chain(coordinates().map(|(name, _)| (name, false)));
        let names = names.chain(body.muscles.iter().chain(&body.muscles).map(|it| (&it.name, false)));
        let all = [&mut self.coordinates, &mut self.speeds, &mut self.activations, &mut self.fibre_lengths];
        let series = all.into_iter().flatten().zip(names);
        let series =
            series.filter_map(|(values, (name, is_angle))| Some(Series { name, values: values.as_mut()?, is_angle }));
        self.times = gaps::bridge(table, first..end, series.collect(), &mut self.notes)?;
        Ok(())
    }

    pub fn frame(&self, row: usize) -> Frame {
        let at = |values: &Values, rest: &[f64]| {
            values.iter().zip(rest).map(|(column, &rest)| column.as_ref().map_or(rest, |c| c[row])).collect()
        };
        Frame {
            coordinates: at(&self.coordinates, &self.rest.coordinates),
            speeds: at(&self.speeds, &self.rest.speeds),
            activations: at(&self.activations, &self.rest.activations),
            fibre_lengths: self.fibre_lengths.iter().map(|column| column.as_ref().map(|column| column[row])).collect(),
        }
    }

    pub fn has(&self, coordinate: usize) -> bool {
        self.coordinates[coordinate].is_some()
    }

    /// Between two rows, on the straight line from one to the other. An angle that wraps goes the short way round.
    pub fn coordinates_at(&self, body: &Body, time: f64) -> Vec<f64> {
        let ([last, next], share) = bracket(&self.times, |&time| time, time);
        let between = |(values, coordinate): (&Option<Vec<f64>>, &crate::body::Coordinate)| match values {
            Some(values) if coordinate.is_angle => values[last].lerp(unwrapped(values[next], values[last]), share),
            Some(values) => values[last].lerp(values[next], share),
            None => coordinate.rest,
        };
        self.coordinates.iter().zip(&body.coordinates).map(between).collect()
    }

    pub fn row_at(&self, time: f64) -> Result<usize> {
        let distance = |row: &usize| (self.times[*row] - time).abs();
        let nearest =
            (0..self.times.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a table has rows");
        require!(
            distance(&nearest) <= 100.0 * SAME_TIME,
            "has no row at time {time}; the nearest is at {}",
            self.times[nearest]
        );
        Ok(nearest)
    }
}
