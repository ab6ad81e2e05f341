//! A table's columns, matched to a body's coordinates and muscles.

use std::f64::consts::TAU;
use std::path::Path;

use crate::{Body, Result, Table, refuse, require};

/// Times that differ by less than this are the same row.
const SAME_TIME: f64 = 1e-6;
/// Beyond this a coordinate or speed is a mistake, and single precision could not hold it.
const MAX_VALUE: f64 = 1e6;

/// The state of one body at one time.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub coordinates: Vec<f64>,
    pub speeds: Vec<f64>,
    pub activations: Vec<f64>,
    /// In metres. `None` is wherever fibre and tendon pull equally.
    pub fibre_lengths: Vec<Option<f64>>,
}

/// For each coordinate or muscle, its values over time if the table has them.
type Columns = Vec<Option<Vec<f64>>>;

/// States over time. What the table leaves out is as at rest.
pub struct Motion {
    pub times: Vec<f64>,
    rest: Frame,
    coordinates: Columns,
    speeds: Columns,
    activations: Columns,
    fibre_lengths: Columns,
}

/// Excitations and motor controls over time. A row holds until the next.
pub struct Controls {
    pub times: Vec<f64>,
    muscles: Columns,
    motors: Columns,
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

    /// OpenSim 4's path to a coordinate.
    pub fn coordinate_path(&self, index: usize) -> String {
        let coordinate = &self.coordinates[index];
        format!("/jointset/{}/{}", self.bones[coordinate.bone].joint.name, coordinate.name)
    }
}

/// The ways in which OpenSim 3 and 4 title a quantity of the part at `path`.
fn titles(path: &str, name: &str, quantity: &str, short_suffix: Option<&str>) -> Vec<String> {
    let without_set = path[1..].split_once('/').map_or(name, |(_, rest)| rest);
    let long = [path, &format!("/{without_set}"), without_set, name].map(|start| format!("{start}/{quantity}"));
    let short = short_suffix.into_iter().flat_map(|suffix| [format!("{name}{suffix}"), format!("{path}{suffix}")]);
    long.into_iter().chain([format!("{name}.{quantity}")]).chain(short).collect()
}

fn force_titles(name: &str, quantity: &str, short_suffix: Option<&str>) -> Vec<String> {
    titles(&format!("/forceset/{name}"), name, quantity, short_suffix)
}

fn columns(table: &Table, titles: impl Iterator<Item = Vec<String>>) -> Result<Columns> {
    titles.map(|titles| table.find(&titles)?.map(|column| table.column(column)).transpose()).collect()
}

impl Motion {
    pub fn open(body: &Body, path: &Path) -> Result<Self> {
        Self::new(body, &Table::open(path)?).map_err(|refusal| refusal.within(path.display()))
    }

    pub fn new(body: &Body, table: &Table) -> Result<Self> {
        let of_coordinates = |quantity, suffix| {
            let titled = body.coordinates.iter().enumerate();
            columns(
                table,
                titled.map(|(index, coordinate)| {
                    titles(&body.coordinate_path(index), &coordinate.name, quantity, Some(suffix))
                }),
            )
        };
        let of_muscles = |quantity, suffix| {
            columns(table, body.muscles.iter().map(|muscle| force_titles(&muscle.name, quantity, suffix)))
        };
        let mut motion = Self {
            times: table.times.clone(),
            rest: body.rest_frame(),
            coordinates: of_coordinates("value", "")?,
            speeds: of_coordinates("speed", "_u")?,
            activations: of_muscles("activation", Some(""))?,
            fibre_lengths: of_muscles("fiber_length", None)?,
        };
        let is_relevant =
            [&motion.coordinates, &motion.speeds, &motion.activations].into_iter().flatten().any(Option::is_some);
        let example = body.coordinates.last().map_or("", |coordinate| &coordinate.name);
        require!(is_relevant, "has no column for any coordinate of {:?}, such as {example:?}", body.name);

        let in_degrees = table.in_degrees.unwrap_or_else(|| motion.looks_like_degrees(body, table));
        for columns in [&mut motion.coordinates, &mut motion.speeds] {
            for (column, coordinate) in columns.iter_mut().zip(&body.coordinates) {
                for (value, time) in column.iter_mut().flatten().zip(&table.times) {
                    require!(
                        value.abs() <= MAX_VALUE,
                        "at time {time}, {:?} has {value:e}; the limit is {MAX_VALUE:e}",
                        coordinate.name
                    );
                    if in_degrees && coordinate.is_angle {
                        *value = value.to_radians();
                    }
                }
            }
        }
        Ok(motion)
    }

    /// No joint turns by over 2π. A root can, so it has a say only where nothing else has,
    /// and not under OpenSim 4's long names, which are radians unless marked.
    fn looks_like_degrees(&self, body: &Body, table: &Table) -> bool {
        let largest = |is_root: bool| {
            let angles =
                self.coordinates.iter().zip(&body.coordinates).filter(|(_, c)| c.is_angle && (c.bone == 0) == is_root);
            angles.flat_map(|(column, _)| column.iter().flatten()).fold(0.0, |most: f64, value| most.max(value.abs()))
        };
        let has_long_names = table.names.iter().any(|name| name.ends_with("/value"));
        largest(false) > TAU || (largest(false) == 0.0 && !has_long_names && largest(true) > TAU)
    }

    pub fn frame(&self, row: usize) -> Frame {
        let at = |columns: &Columns, rest: &[f64]| {
            columns.iter().zip(rest).map(|(column, &rest)| column.as_ref().map_or(rest, |c| c[row])).collect()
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

    /// Between two rows, on the straight line from one to the other.
    pub fn coordinates_at(&self, time: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&it| it < time).min(self.times.len() - 1);
        let last = next.saturating_sub(1);
        let share = ((time - self.times[last]) / (self.times[next] - self.times[last]).max(SAME_TIME)).clamp(0.0, 1.0);
        let between = |column: &Vec<f64>| column[last] + (column[next] - column[last]) * share;
        self.coordinates
            .iter()
            .zip(&self.rest.coordinates)
            .map(|(column, &rest)| column.as_ref().map_or(rest, between))
            .collect()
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

impl Controls {
    pub fn open(body: &Body, path: &Path) -> Result<Self> {
        Self::new(body, &Table::open(path)?).map_err(|refusal| refusal.within(path.display()))
    }

    pub fn new(body: &Body, table: &Table) -> Result<Self> {
        let titled = |name: &String| force_titles(name, "excitation", Some(""));
        let muscles: Vec<_> = body.muscles.iter().map(|muscle| titled(&muscle.name)).collect();
        let motors: Vec<_> = body.motors.iter().map(|motor| titled(&motor.name)).collect();

        let mut is_used = vec![false; table.names.len()];
        for titles in muscles.iter().chain(&motors) {
            table.find(titles)?.into_iter().for_each(|column| is_used[column] = true);
        }
        // A bare title that matches nothing is most likely a misspelt muscle, which would silently go slack.
        let is_stray =
            |&column: &usize| !is_used[column] && table.has_name(column) && !table.names[column].contains('/');
        if let Some(column) = (0..is_used.len()).find(is_stray) {
            refuse!("column {:?} is not a muscle of {:?}; correct or remove it", table.names[column], body.name);
        }
        require!(is_used.contains(&true), "has no column for the excitation of any muscle of {:?}", body.name);
        Ok(Self {
            times: table.times.clone(),
            muscles: columns(table, muscles.into_iter())?,
            motors: columns(table, motors.into_iter())?,
        })
    }

    /// The row that holds at `time`. Before the first there is none.
    pub fn row_at(&self, time: f64) -> Option<usize> {
        self.times.partition_point(|&start| start <= time + SAME_TIME).checked_sub(1)
    }

    pub fn excitations(&self, row: usize) -> impl Iterator<Item = f64> + '_ {
        self.muscles.iter().map(move |column| column.as_ref().map_or(0.0, |column| column[row]))
    }

    pub fn motor_controls(&self, row: usize) -> impl Iterator<Item = f64> + '_ {
        self.motors.iter().map(move |column| column.as_ref().map_or(0.0, |column| column[row]))
    }
}
