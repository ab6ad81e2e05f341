//! Frames that a recording lost.

use std::ops::Range;

use crate::signal::unwrapped;
use crate::{Curve, Result, Table, refuse, require};

/// A gap is bridged if the numbers on either side are no further apart than this, in seconds.
pub const LONGEST: f64 = 0.201;

/// One column, with NaN where it has no number.
pub struct Series<'a> {
    pub name: &'a str,
    pub values: &'a mut Vec<f64>,
    pub is_angle: bool,
}

/// Cuts each series down to these rows of the table, less any at the ends that one of them lacks, and fills the gaps
/// between. Returns the times that are left, and says what it did.
pub fn bridge(table: &Table, rows: Range<usize>, mut all: Vec<Series>, notes: &mut Vec<String>) -> Result<Vec<f64>> {
    let is_whole = |row: &usize| all.iter().all(|series| series.values[*row].is_finite());
    let Some(lost) = rows.clone().find(|row| !is_whole(row)) else {
        all.iter_mut().for_each(|series| *series.values = series.values[rows.clone()].to_vec());
        return Ok(table.times[rows].to_vec());
    };
    let kept =
        rows.clone().find(is_whole).zip(rows.clone().rfind(is_whole)).map_or(0..0, |(first, last)| first..last + 1);
    let whole = kept.clone().filter(is_whole).count();
    if 2 * whole <= rows.len() {
        let name = all.iter().find(|series| !series.values[lost].is_finite()).map_or("", |series| series.name);
        let (line, count) = (table.line(lost), rows.len() - whole);
        refuse!("line {line}: {name:?} has no number, and {count} of the {} rows lack one; fill them in", rows.len());
    }
    let times = &table.times[kept.clone()];
    for series in &mut all {
        *series.values = series.values[kept.clone()].to_vec();
        series.fill(times, |row| table.line(kept.start + row))?;
    }
    if whole < kept.len() {
        notes.push(format!("Filled in lost numbers from their neighbours, in {} of the rows", kept.len() - whole));
    }
    if kept.len() < rows.len() {
        notes.push(format!("Left out {} of the rows at the ends, which lack numbers", rows.len() - kept.len()));
    }
    Ok(times.to_vec())
}

impl Series<'_> {
    /// By the cubic that meets each side at its own slope. The first and last values are there.
    fn fill(&mut self, times: &[f64], line: impl Fn(usize) -> usize) -> Result<()> {
        let known: Vec<_> = (0..times.len()).filter(|&row| self.values[row].is_finite()).collect();
        for (place, &[from, to]) in known.array_windows().enumerate().filter(|(_, [from, to])| to - from > 1) {
            require!(
                times[to] - times[from] <= LONGEST,
                "line {}: {:?} has no numbers from {} to {} s, which is too long a gap to bridge; fill it in, or use another part",
                line(from + 1),
                self.name,
                times[from],
                times[to]
            );
            let value = |row: usize| {
                if self.is_angle { unwrapped(self.values[row], self.values[from]) } else { self.values[row] }
            };
            let slope = |a: usize, b: usize| (value(b) - value(a)) / (times[b] - times[a]).max(1e-6);
            let (before, after) = (place.checked_sub(1).map(|it| known[it]), known.get(place + 2));
            let curve = Curve::hermite(&[
                [times[from], value(from), before.map_or(slope(from, to), |before| slope(before, from))],
                [times[to], value(to), after.map_or(slope(from, to), |&after| slope(to, after))],
            ]);
            (from + 1..to).for_each(|row| self.values[row] = curve.value(times[row]));
        }
        Ok(())
    }
}
