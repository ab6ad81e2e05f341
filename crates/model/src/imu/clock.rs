//! When each of an instrument's rows was measured. A gap stays a gap, whatever gives the times.

use glam::FloatExt;

use super::RATES;
use super::export::unit;
use super::layouts::{ANY_TICK, CLOCKS, COUNTERS, PERIODS, STATED_RATES};
use crate::signal::quantile;
use crate::{Refusal, Result, Table, refuse, require};

/// No gyroscope tells how it turned over a longer one, in seconds.
pub const LONGEST_PAUSE: f64 = 0.5;
/// So many rows may share one time, as when they came by radio in one packet.
const MOST_IN_A_PACKET: usize = 8;
/// No more columns than this are tried as a clock, or as a counter.
const MOST_TRIED: usize = 8;

/// Samples a second, from outside the table's own clock.
#[derive(Clone, Copy)]
pub enum Rate {
    /// It counts, whatever the clock says.
    Given(f64),
    Fallback(Option<f64>),
}

/// The rows in which one instrument has a reading.
pub struct Rows<'a> {
    pub table: &'a Table,
    /// Its first column.
    pub column: usize,
    /// Each row, and whether its reading is the same as the one before.
    pub rows: Vec<(usize, bool)>,
}

pub struct Times {
    /// Each with its time in seconds, and without those that only repeat the one before.
    pub rows: Vec<(usize, f64)>,
    /// What the times are to be told from. A clock in seconds that starts within a day keeps its own zero.
    pub zero: f64,
}

/// Between two of some rising times, which may jitter or have gaps.
pub fn usual_step(times: &[f64]) -> f64 {
    let span = MOST_IN_A_PACKET.min(times.len() / 4).max(1);
    let single = quantile(times.array_windows().map(|[a, b]| b - a), 0.5).unwrap_or(0.0);
    let pooled = quantile(times.windows(span + 1).map(|it| (it[span] - it[0]) / span as f64), 0.25).unwrap_or(0.0);
    if (single / pooled - 1.0).abs() < 0.01 { single } else { pooled }
}

/// In letters and digits alone.
fn squeezed(title: &str) -> String {
    title.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

impl Rows<'_> {
    pub fn times(&self, rate: Rate) -> Result<Times> {
        let mut clocks = self.clocks().into_iter().map(|(column, ticks)| self.by_clock(column, ticks));
        let first = clocks.next();
        let clock = first.map(|first| first.or_else(|trouble| clocks.find_map(Result::ok).ok_or(trouble)));
        let (rate, counts) = match (rate, clock) {
            (Rate::Fallback(_), Some(Ok(times))) => return Ok(times),
            (Rate::Given(rate), Some(Ok(times))) => (rate, counted(times.rows)),
            (Rate::Given(rate), _) => (rate, self.counts()?),
            (Rate::Fallback(rate), clock) => {
                let trouble = clock.and_then(Result::err).unwrap_or(Refusal("has no column of times".into()));
                let Some(rate) = self.stated_rate().or(rate) else {
                    refuse!("{trouble}; give its sampling rate with --rate")
                };
                (rate, self.counts()?)
            }
        };
        // Counts are from the table's first row, so that an instrument whose first readings are missing stays in step.
        let first = counts[0].1 - counts[0].0 as f64;
        Ok(Times { rows: counts.iter().map(|&(row, count)| (row, (count - first) / rate)).collect(), zero: 0.0 })
    }

    /// Each with the seconds that its tick may be. An instrument's own clock is the nearest on its left, and of several
    /// side by side the first, which is the one that all instruments share.
    fn clocks(&self) -> Vec<(usize, &'static [f64])> {
        let ticks = |column: usize| {
            let (name, unit) = (squeezed(&self.table.names[column]), unit(self.table, column));
            let ticks = CLOCKS.iter().find(|(word, _)| name.contains(word)).map(|(_, ticks)| *ticks);
            let ticks = ticks.or((name == "t" || ["s", "ms"].contains(&&*unit)).then_some(ANY_TICK))?;
            let is_filled = self.table.cells(column).any(f64::is_finite);
            is_filled.then_some((column, if unit == "ms" || name.ends_with("ms") { &[1e-3][..] } else { ticks }))
        };
        let mut clocks: Vec<_> = (0..self.table.names.len()).filter_map(ticks).collect();
        let left = &clocks[..clocks.partition_point(|clock| clock.0 < self.column)];
        let own = left.len() - left.chunk_by(|a, b| b.0 == a.0 + 1).last().map_or(0, <[_]>::len);
        clocks.rotate_left(own);
        clocks.truncate(MOST_TRIED);
        clocks
    }

    fn by_clock(&self, column: usize, seconds: &[f64]) -> Result<Times> {
        let (ticks, name) = (self.ticks(column)?, &self.table.names[column]);
        let step = usual_step(&ticks.iter().map(|it| it.1).collect::<Vec<_>>());
        // One that goes up by 1 may just count the samples.
        let fits =
            |&&tick: &&f64| RATES.contains(&(1.0 / (step * tick)).round()) && (step != 1.0 || seconds.len() == 1);
        let Some(tick) = seconds.iter().find(fits) else {
            refuse!("the times in {name:?} go up by {step}, in no unit that makes {RATES:?} samples a second")
        };
        let zero = if *tick == 1.0 && ticks[0].1.abs() < 86_400.0 { 0.0 } else { ticks[0].1 * tick };
        Ok(Times { rows: ticks.into_iter().map(|(row, it)| (row, it * tick)).collect(), zero })
    }

    /// A clock's or a counter's, rising, with its wraps undone and its blanks filled in.
    fn ticks(&self, column: usize) -> Result<Vec<(usize, f64)>> {
        let (cells, name): (Vec<_>, _) = (self.table.cells(column).collect(), &self.table.names[column]);
        // Delsys pads an instrument that has run out with zeros.
        let end = self.rows.iter().rposition(|&(row, _)| cells[row].abs() > 0.0).map_or(0, |last| last + 1);
        let (mut ticks, mut waiting) = (Vec::<(usize, f64)>::new(), Vec::new());
        let (mut last, mut wraps) = (f64::NAN, 0.0);
        for &(row, is_repeat) in &self.rows[..end] {
            let (tick, line) = (cells[row], self.table.line(row));
            if tick == last || !tick.is_finite() {
                waiting.extend((!is_repeat || tick != last).then_some(row));
                require!(
                    waiting.len() < MOST_IN_A_PACKET,
                    "line {line}: the times in {name:?} repeat or are missing, as when a spreadsheet has rounded them"
                );
                continue;
            }
            if tick < last {
                let is_wrap = |&period: &f64| last < period && last - tick > 0.75 * period;
                let Some(period) = PERIODS.into_iter().find(is_wrap) else {
                    refuse!("line {line}: {name:?} goes back")
                };
                wraps += period;
            }
            if let Some(&(_, from)) = ticks.last() {
                let share = |place: usize| (place + 1) as f64 / (waiting.len() + 1) as f64;
                ticks.extend(
                    waiting.iter().enumerate().map(|(place, &row)| (row, from.lerp(tick + wraps, share(place)))),
                );
            }
            waiting.clear();
            ticks.push((row, tick + wraps));
            last = tick;
        }
        require!(ticks.len() > 1, "the times in {name:?} never change, as when a spreadsheet has rounded them");
        Ok(ticks)
    }

    /// From a column that counts the samples, which shows those that were lost, or else from the rows.
    fn counts(&self) -> Result<Vec<(usize, f64)>> {
        let is_named = |&column: &usize| COUNTERS.contains(&&*squeezed(&self.table.names[column]));
        let goes_up_by_one = |&column: &usize| {
            let cells: Vec<_> = self.table.cells(column).collect();
            3 * cells.array_windows().filter(|[a, b]| b - a == 1.0).count() > cells.len()
        };
        let named = (0..self.table.names.len()).filter(is_named).take(MOST_TRIED);
        match named.chain(self.clocks().into_iter().map(|(column, _)| column)).find(goes_up_by_one) {
            Some(column) => {
                self.ticks(column).map_err(|it| Refusal(format!("{it}; if that is a pause, split it there")))
            }
            None => Ok(self.rows.iter().map(|&(row, _)| (row, row as f64)).collect()),
        }
    }

    /// Under its title, or above the titles. A line there that names its column comes first.
    fn stated_rate(&self) -> Option<f64> {
        let stated = |line: &String| {
            let line = line.replace([' ', '_'], "");
            let (_, rest) = STATED_RATES.iter().find_map(|words| line.split_once(words))?;
            let start = rest.find(|letter: char| letter.is_ascii_digit()).filter(|&start| start < 10)?;
            let number =
                rest[start..].split(|letter: char| !(letter.is_ascii_digit() || ".,e+".contains(letter))).next()?;
            number.trim_end_matches([',', 'e']).replace(',', ".").parse().ok()
        };
        let title = self.table.names[self.column].to_lowercase();
        let own =
            self.table.preamble.iter().filter(|line| line.contains(title.split(['(', '[']).next().unwrap_or_default()));
        let rates = self.table.rates[self.column].into_iter().chain(own.chain(&self.table.preamble).filter_map(stated));
        rates.into_iter().find(|rate| RATES.contains(rate))
    }
}

/// The number of each sample, from its time. A clock that jitters shows only the pauses.
fn counted(mut times: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    let seconds: Vec<_> = times.iter().map(|it| it.1).collect();
    let (usual, steps) = (usual_step(&seconds), || seconds.array_windows().map(|[a, b]| b - a));
    let is_steady = 10 * steps().filter(|step| (step / usual - 1.0).abs() > 0.25).count() < seconds.len();
    let mut count = 0.0;
    for ((_, time), step) in times.iter_mut().zip([0.0].into_iter().chain(steps())) {
        count += if is_steady || step > LONGEST_PAUSE { (step / usual).round().max(1.0) } else { 1.0 };
        *time = count;
    }
    times
}
