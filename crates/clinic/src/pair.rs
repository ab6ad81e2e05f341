//! The recording of one patient with one therapist, and the windows that are cut from it.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
use sinew_model::signal::{bracket, quantile};
use sinew_model::{Result, Table, refuse, require};

use crate::{INTERVAL, JOINTS, LOOKAHEADS, Sample, WINDOW};

const PEOPLE: [&str; 2] = ["patient", "therapist"];
/// A pause of this many of a file's usual intervals, and of this many seconds, lies between two walks.
const GAP: [f64; 2] = [3.5, 0.03];
/// In seconds: the longest interval that a walk can be followed at, and the most walking in one file.
const COARSEST: f64 = 0.11;
const MOST_SECONDS: f64 = 20_000.0;
/// Where training, validation and the test each end, as shares of a pair's walking.
const SPLITS: [f64; 4] = [0.0, 0.7, 0.9, 1.0];

/// The patient's and the therapist's, at each sample's time.
type Walk = Vec<[Sample; 2]>;

pub struct Pair {
    pub walks: Vec<Walk>,
}

/// Each holds [`WINDOW`] samples, and the [`LOOKAHEADS`] after them.
#[derive(Clone)]
pub struct Windows<'a>(pub Vec<&'a [[Sample; 2]]>);

fn titles() -> impl Iterator<Item = String> {
    PEOPLE
        .into_iter()
        .flat_map(|who| ["", "_speed"].into_iter().flat_map(move |it| JOINTS.map(|joint| format!("{who}_{joint}{it}"))))
}

impl Pair {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(&Table::open(path)?).map_err(|refusal| refusal.within(path.display()))
    }

    /// At any rate. A pause or a row with no angles ends a walk, and speeds that are left out come from the angles.
    pub fn of(table: &Table) -> Result<Self> {
        let (mut columns, mut found): (Vec<Option<Vec<f64>>>, _) = (Vec::new(), Vec::new());
        for title in titles() {
            let column = table.find(std::slice::from_ref(&title))?;
            require!(column.is_some() || title.ends_with("_speed"), "has no column {title:?}");
            found.extend(column);
            columns.push(column.map(|column| table.cells(column).collect()));
        }
        let mut angles =
            columns.iter().enumerate().filter(|(at, _)| at % 8 < 4).flat_map(|(_, column)| column.iter().flatten());
        let in_degrees = table.in_degrees.unwrap_or_else(|| angles.any(|angle| angle.abs() > std::f64::consts::TAU));
        columns.iter_mut().flatten().flatten().filter(|_| in_degrees).for_each(|value| *value = value.to_radians());
        require!(
            !columns.iter().flatten().flatten().any(|it| it.is_finite() && it.abs() > 1e3),
            "holds an angle or a speed of over 1000 rad"
        );

        let times = &table.times;
        let usual = quantile(times.array_windows().map(|[a, b]| b - a).filter(|&step| step > 0.0), 0.5).unwrap_or(0.0);
        require!(usual < COARSEST, "has a row only every {usual}; give times in seconds, at 10 Hz or more");
        let is_whole = |&row: &usize| columns.iter().flatten().all(|column| column[row].is_finite());
        let mut rows: Vec<_> = (0..times.len()).filter(is_whole).collect();
        let filled = (0..times.len()).filter(|&row| columns.iter().flatten().any(|column| column[row].is_finite()));
        // So many half-filled rows are no dropouts.
        if filled.count() > rows.len() + rows.len() / 4 {
            found.into_iter().try_for_each(|column| table.column(column).map(drop))?;
        }
        rows.dedup_by_key(|row| times[*row]);
        let walks: Vec<_> = rows
            .chunk_by(|&a, &b| times[b] - times[a] < (GAP[0] * usual).max(GAP[1]))
            .filter(|it| it.len() > 1)
            .collect();
        let seconds = |rows: &[usize]| times[rows[rows.len() - 1]] - times[rows[0]];
        require!(
            walks.iter().map(|rows| seconds(rows)).sum::<f64>() <= MOST_SECONDS,
            "holds over {MOST_SECONDS} s of walking; split it"
        );

        let resampled = |rows: &&[usize]| {
            let at = |step: usize| {
                let (places, share) = bracket(rows, |&row| times[row], times[rows[0]] + step as f64 * INTERVAL);
                let [a, b] = places.map(|place| rows[place]);
                let slope = |column: &Vec<f64>| (column[b] - column[a]) / (times[b] - times[a]);
                let value = |it: usize| match &columns[it] {
                    Some(column) => column[a] + (column[b] - column[a]) * share,
                    None => columns[it - 4].as_ref().map_or(0.0, slope),
                };
                [0, 8].map(|first| std::array::from_fn(|it| value(first + it) as f32))
            };
            (0..=(seconds(rows) / INTERVAL + 1e-6) as usize).map(at).collect()
        };
        Ok(Self { walks: walks.iter().map(resampled).collect() })
    }

    /// With a second between two walks.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "time,{}", titles().collect::<Vec<_>>().join(","))?;
        let mut time = 0.0;
        for walk in &self.walks {
            for both in walk {
                write!(out, "{time:.3}")?;
                both.as_flattened().iter().try_for_each(|value| write!(out, ",{value:.5}"))?;
                writeln!(out)?;
                time += INTERVAL;
            }
            time += 333.0 * INTERVAL;
        }
        Ok(())
    }

    /// The parts of its walks that lie between two shares of all its walking.
    fn between(&self, shares: [f64; 2]) -> impl Iterator<Item = &[[Sample; 2]]> {
        let [from, to] = shares.map(|share| (share * self.walks.iter().map(Vec::len).sum::<usize>() as f64) as usize);
        self.walks.iter().scan(0, move |before, walk| {
            let [from, to] = [from, to].map(|it| it.saturating_sub(*before).min(walk.len()));
            *before += walk.len();
            Some(&walk[from..to])
        })
    }
}

impl<'a> Windows<'a> {
    /// One from every fifth sample, as in the source.
    fn between(pairs: &'a [Pair], shares: [f64; 2]) -> Self {
        let parts = pairs.iter().flat_map(|pair| pair.between(shares));
        Self(parts.flat_map(|part| part.windows(WINDOW + LOOKAHEADS).step_by(5)).collect())
    }

    pub fn all(pairs: &'a [Pair]) -> Self {
        Self::between(pairs, [0.0, 1.0])
    }

    /// For training, validation and the test: 70, 20 and 10 percent of each pair, in order of time.
    pub fn split(pairs: &'a [Pair]) -> Result<[Self; 3]> {
        let parts = [0, 1, 2].map(|part| Self::between(pairs, [SPLITS[part], SPLITS[part + 1]]));
        if parts.iter().any(|part| part.0.is_empty()) {
            refuse!("there is too little unbroken walking: the last tenth of a pair must hold a window of 0.23 s")
        }
        Ok(parts)
    }

    /// No more than so many, spread evenly.
    pub fn thinned(&self, most: usize) -> Self {
        Self(self.0.iter().step_by(self.0.len().div_ceil(most).max(1)).copied().collect())
    }

    /// Over the four angles, of a prediction from the patient's samples of the therapist's `lookahead` samples later.
    pub fn rmse(&self, lookahead: usize, predict: impl Fn(&[Sample]) -> Sample + Sync) -> f64 {
        let errors = self.errors(lookahead, predict);
        (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
    }

    pub fn errors(&self, lookahead: usize, predict: impl Fn(&[Sample]) -> Sample + Sync) -> Vec<f64> {
        let errors = |window: &&[[Sample; 2]]| {
            let predicted = predict(&window[..WINDOW].iter().map(|[patient, _]| *patient).collect::<Vec<_>>());
            [0, 1, 2, 3].map(|joint| f64::from(predicted[joint] - window[WINDOW - 1 + lookahead][1][joint]))
        };
        self.0.par_iter().flat_map_iter(errors).collect()
    }

    /// Of taking the patient's latest angles for the therapist's.
    pub fn copy_patient_rmse(&self, lookahead: usize) -> f64 {
        self.rmse(lookahead, |window| window[WINDOW - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_laboratorys_file_is_resampled_and_no_window_crosses_a_gap_or_a_split() {
        // In degrees at 100 Hz with no speeds. Every angle is the time, and nobody walks from 6 to 8 s.
        let names: Vec<_> = titles().filter(|title| !title.ends_with("_speed")).collect();
        let rows = (0..=1200).filter(|row| !(601..800).contains(row)).map(|row| f64::from(row) / 100.0);
        let rows = rows.map(|time| format!("{time}{}\n", format!(";{}", time.to_degrees()).repeat(8)));
        let pairs =
            [Pair::of(&Table::parse(&format!("Time;{}\n{}", names.join(";"), rows.collect::<String>())).unwrap())
                .unwrap()];
        assert_eq!(pairs[0].walks.iter().map(Vec::len).collect::<Vec<_>>(), [2001, 1334]);

        for (windows, [from, to]) in Windows::split(&pairs).unwrap().iter().zip([[0.0, 9.0], [9.0, 11.0], [11.0, 12.0]])
        {
            assert!(windows.0.len() > 40);
            for window in &windows.0 {
                assert!(
                    window
                        .array_windows()
                        .all(|[a, b]| (b[1][0] - a[1][0] - 0.003).abs() < 1e-5 && (a[0][4] - 1.0).abs() < 1e-5)
                );
                assert!(window[0][0][0] > from - 0.004 && window[window.len() - 1][0][0] < to + 0.004);
            }
        }
    }
}
