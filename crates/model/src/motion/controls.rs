//! Excitations and motor controls over time.

use std::path::Path;

use glam::FloatExt;

use super::columns::{Columns, listed};
use super::gaps::{self, Series};
use super::{SAME_TIME, Values, contents};
use crate::signal::bracket;
use crate::sto::escaped;
use crate::{Body, Result, Table, refuse, require};

/// A muscle's column that goes beyond this holds newtons or percent. Within it, it is only clipped.
const MOST_EXCITATION: f64 = 10.0;
/// How CMC's and Moco's columns that are no muscle's begin, or what they hold: residuals, reserves, and the solver's own.
const AUXILIARY_STARTS: [&str; 10] =
    ["lambda_", "gamma_", "tau_", "lumbar", "shoulder", "arm_", "elbow", "pro_sup", "wrist", "pelvis"];
const AUXILIARY_PARTS: [&str; 5] = ["reserve", "residual", "actuator", "torque", "motor"];
const RESIDUALS: [&str; 6] = ["fx", "fy", "fz", "mx", "my", "mz"];

pub struct Controls {
    pub times: Vec<f64>,
    /// Between two rows it goes along the line from one to the other, as OpenSim does. Otherwise a row holds until the next.
    pub is_interpolated: bool,
    /// What was passed over or changed, a sentence each.
    pub notes: Vec<String>,
    muscles: Values,
    motors: Values,
}

/// Two rows, and how far it is from the first to the second.
pub type Place = ([usize; 2], f64);

impl Controls {
    pub fn open(body: &Body, path: &Path) -> Result<Self> {
        Self::new(body, &Table::open(path)?).map_err(|refusal| refusal.within(path.display()))
    }

    pub fn new(body: &Body, table: &Table) -> Result<Self> {
        let instead =
            |holds| format!("holds {holds}, and not excitations; give the controls, as CMC or Moco writes them");
        if let Some(holds) = contents::declared(table) {
            refuse!("{}", instead(holds));
        }
        let names: Vec<_> =
            body.muscles.iter().map(|it| &it.name).chain(body.motors.iter().map(|it| &it.name)).collect();
        let mut columns = Columns::new(table);
        let find = |name: &&String| columns.find(&format!("/forceset/{}", escaped(name)), name, "excitation", Some(""));
        let found: Vec<_> = names.iter().map(find).collect::<Result<_>>()?;
        if found.iter().all(Option::is_none) {
            let lack = format!("has no column for the excitation of any muscle of {:?}", body.name);
            refuse!("{}", contents::apparent(table).map_or(lack, instead));
        }
        let mut notes = account(body, &columns, &found[..body.muscles.len()])?;

        let mut muscles: Values = found.iter().map(|column| column.map(|it| table.cells(it).collect())).collect();
        let series = muscles.iter_mut().zip(names);
        let series =
            series.filter_map(|(values, name)| Some(Series { name, values: values.as_mut()?, is_angle: false }));
        let times = gaps::bridge(table, 0..table.times.len(), series.collect(), &mut notes)?;
        let motors = muscles.split_off(body.muscles.len());
        let mut clipped = Vec::new();
        for (values, muscle) in muscles.iter().zip(&body.muscles) {
            let furthest = values.iter().flatten().copied().max_by(|a, b| (a - 0.5).abs().total_cmp(&(b - 0.5).abs()));
            let furthest = furthest.unwrap_or(0.0);
            require!(
                furthest.abs() <= MOST_EXCITATION,
                "{:?} reaches {furthest}, so it holds forces or percent, and not excitations; give those, from 0 to 1",
                muscle.name
            );
            clipped.extend((!(-0.01..=1.01).contains(&furthest)).then_some(muscle.name.as_str()));
        }
        if !clipped.is_empty() {
            notes.push(format!("Clipped excitations to between 0 and 1: {}", listed(&clipped)));
        }
        Ok(Self { times, is_interpolated: false, notes, muscles, motors })
    }

    /// Before the first row there is none, unless it is interpolated.
    pub fn place_at(&self, time: f64) -> Option<Place> {
        let held = || self.times.partition_point(|&start| start <= time + SAME_TIME).checked_sub(1);
        if self.is_interpolated {
            Some(bracket(&self.times, |&time| time, time))
        } else {
            held().map(|row| ([row; 2], 0.0))
        }
    }

    pub fn excitations(&self, place: Place) -> impl Iterator<Item = f64> + '_ {
        levels(&self.muscles, place)
    }

    pub fn motor_controls(&self, place: Place) -> impl Iterator<Item = f64> + '_ {
        levels(&self.motors, place)
    }
}

fn levels(values: &Values, ([from, to], share): Place) -> impl Iterator<Item = f64> + '_ {
    values.iter().map(move |column| column.as_ref().map_or(0.0, |column| column[from].lerp(column[to], share)))
}

/// Names the controls that this body has nothing for. While a muscle has no column, one of them is most likely its
/// misspelt name, and is refused: the muscle would go slack.
fn account(body: &Body, columns: &Columns, of_muscles: &[Option<usize>]) -> Result<Vec<String>> {
    let is_explicit = |title: &str| ["/excitation", ".excitation"].iter().any(|it| title.to_lowercase().ends_with(it));
    let has_explicit = of_muscles.iter().flatten().any(|&column| is_explicit(&columns.table.names[column]));
    let is_control = |title: &&str| {
        let name = title.strip_prefix("/forceset/").or(title.strip_prefix('/')).unwrap_or(title);
        is_explicit(title) || !(has_explicit || name.contains('/'))
    };
    let is_auxiliary = |title: &&str| {
        let title = title.to_lowercase();
        let name =
            title.trim_end_matches("excitation").trim_end_matches(['/', '.']).rsplit('/').next().unwrap_or_default();
        RESIDUALS.contains(&name)
            || AUXILIARY_STARTS.iter().any(|start| name.starts_with(start))
            || AUXILIARY_PARTS.iter().any(|part| name.contains(part))
            || body.coordinate(name).is_some()
    };
    let strays: Vec<_> = columns.unused().filter(is_control).collect();
    let slack = body.muscles.iter().zip(of_muscles).filter(|(_, column)| column.is_none());
    let slack: Vec<_> = slack.map(|(muscle, _)| muscle.name.as_str()).collect();
    if let Some(title) = strays.iter().find(|title| !slack.is_empty() && !is_auxiliary(title)) {
        refuse!("column {title:?} is not a muscle of {:?}, or is empty; correct or remove it", body.name);
    }
    let notes = [
        ("Passed over controls that this body has no actuator for", strays),
        ("Left slack the muscles that have no column", slack),
    ];
    Ok(notes
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(what, names)| format!("{what}: {}", listed(names)))
        .collect())
}
