//! One instrument's readings at its own times, and at any others.

use glam::DVec4;

use super::clock::{LONGEST_PAUSE, Rate, Rows, Times, usual_step};
use super::export::Found;
use crate::signal::bracket;
use crate::{Result, refuse, require};

const LEAST_SECONDS: f64 = 2.0;
/// An instrument may start or stop this many samples away from the others, and is taken as steady until then.
const SLACK: usize = 3;

/// A vector has a w of 0.
pub struct Series {
    pub times: Vec<f64>,
    pub values: Vec<DVec4>,
    /// What the times are to be told from.
    pub zero: f64,
    /// How many rows only repeated the one before.
    pub repeats: usize,
}

impl Series {
    /// `read` makes a reading of a row's cells, unless they hold none.
    pub fn of(found: &Found, rate: Rate, read: impl Fn(&[f64]) -> Option<DVec4>) -> Result<Self> {
        let mut columns: Vec<_> = found.columns.iter().map(|&column| found.table.cells(column)).collect();
        let reading = |_| {
            let cells: Vec<_> = columns.iter_mut().filter_map(Iterator::next).collect();
            read(&cells).filter(|value| value.is_finite())
        };
        let mut values: Vec<_> = (0..found.table.times.len()).map(reading).collect();
        if let Some(first) = values.iter().take(SLACK + 1).position(Option::is_some) {
            let value = values[first];
            values[..first].fill(value);
        }
        let rows = (0..values.len())
            .filter(|&row| values[row].is_some())
            .map(|row| (row, row > 0 && values[row] == values[row - 1]));
        let rows = Rows { table: found.table, column: found.columns[0], rows: rows.collect() };
        require!(rows.rows.len() > 1, "has no readings under {:?}", found.table.names[found.columns[0]]);
        let Times { rows: timed, zero } = rows.times(rate)?;
        let last = timed[timed.len() - 1].0;
        let repeats = rows.rows.iter().filter(|(row, _)| (timed[0].0..=last).contains(row)).count() - timed.len();
        let (times, values) = timed.into_iter().filter_map(|(row, time)| Some((time, values[row]?))).unzip();
        let series = Self { times, values, zero, repeats };
        series.check(&found.table.names[found.columns[0]]).map(|()| series)
    }

    fn check(&self, title: &str) -> Result<()> {
        let (zero, rows) = (self.zero, self.times.len());
        require!(
            self.times[rows - 1] - self.times[0] >= LEAST_SECONDS,
            "has only {rows} rows of {title:?}, which is too short: a walk needs {LEAST_SECONDS} s at least"
        );
        if let Some([from, to]) = self.times.array_windows().find(|[from, to]| to - from > LONGEST_PAUSE) {
            let (from, to) = (from - zero, to - zero);
            refuse!(
                "has a pause in {title:?}, with no samples from {from:.2} to {to:.2} s; split it there, and give one part"
            )
        }
        Ok(())
    }

    /// Its own times with the gaps filled, as far as all the others reach, and how many were filled.
    pub fn common_times(&self, others: &[&Self]) -> Result<(Vec<f64>, usize)> {
        let (usual, mut times) = (usual_step(&self.times), vec![self.times[0]]);
        for &[from, to] in self.times.array_windows() {
            let count = if to - from < 1.75 * usual { 1 } else { ((to - from) / usual).round() as u32 };
            times.extend((1..count).map(|step| from + (to - from) * f64::from(step) / f64::from(count)).chain([to]));
        }
        let filled = times.len() - self.times.len();
        for other in others {
            let slack = SLACK as f64 * usual_step(&other.times);
            times.retain(|time| (other.times[0] - slack..=other.times[other.times.len() - 1] + slack).contains(time));
        }
        let seconds = times.last().zip(times.first()).map_or(0.0, |(last, first)| last - first);
        require!(
            seconds >= LEAST_SECONDS,
            "its instruments' times have under {LEAST_SECONDS} s in common; are they of one recording?"
        );
        Ok((times, filled))
    }

    pub fn at<'a>(&'a self, times: &'a [f64]) -> impl Iterator<Item = DVec4> + 'a {
        times.iter().map(|&time| match bracket(&self.times, |&time| time, time) {
            ([_, next], 1.0) => self.values[next],
            ([last, next], share) => self.values[last].lerp(self.values[next], share),
        })
    }
}
