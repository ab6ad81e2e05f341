//! Tables of numbers over time: OpenSim's `.sto` and `.mot`, and CSV as spreadsheets save it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use crate::{Refusal, Result, file, refuse, require};

pub const LIMIT_MB: u64 = 256;
const MAX_COLUMNS: usize = 100_000;
/// The row of column names is looked for in this many lines.
const MAX_HEADER_LINES: usize = 1000;
const SEPARATORS: [u8; 4] = *b"\t;, ";

#[derive(Debug, Clone)]
pub struct Table {
    pub names: Vec<String>,
    /// Rising, and never empty.
    pub times: Vec<f64>,
    /// What the file says of its angles, if anything.
    pub in_degrees: Option<bool>,
    /// For each column, in lower case. Empty where the file gives none.
    pub units: Vec<String>,
    /// Row after row. A cell that holds no number is NaN, and is refused only if its column is used.
    cells: Vec<f64>,
    lines: Vec<usize>,
    /// The columns of each name's [`key`].
    index: HashMap<String, Vec<usize>>,
}

impl Table {
    pub fn is_named(path: &Path) -> bool {
        [".sto", ".mot", ".csv", ".tsv", ".txt"].iter().any(|ending| file::is_named(path, ending))
    }

    pub fn open(path: &Path) -> Result<Self> {
        file::read(path, LIMIT_MB, Self::parse)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let Some(table) = Self::read(text, None)? else { refuse!("has no row of column names with one called `time`") };
        Ok(table)
    }

    /// For a table that may have no time, whose `times` then count its rows. `None` if no row has such titles.
    pub fn parse_untimed(text: &str, are_titles: fn(&[String]) -> bool) -> Result<Option<Self>> {
        Self::read(text, Some(are_titles))
    }

    fn read(text: &str, are_titles: Option<fn(&[String]) -> bool>) -> Result<Option<Self>> {
        let mut lines = (1..).zip(text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')));
        let mut splitter = Splitter::default();
        let mut in_degrees = None;
        let mut header = None;
        for (_, line) in lines.by_ref().take(MAX_HEADER_LINES) {
            if let Some(answer) =
                line.trim().trim_matches('"').to_lowercase().replace(' ', "").strip_prefix("indegrees=")
            {
                in_degrees = Some(answer.starts_with("yes") || answer.starts_with("true"));
            }
            header = splitter.header(line, are_titles);
            if header.is_some() {
                break;
            }
        }
        let Some((time, titles)) = header else { return Ok(None) };
        require!(titles.len() <= MAX_COLUMNS, "has over {MAX_COLUMNS} columns");
        let (names, units): (Vec<_>, Vec<_>) = titles.iter().map(|title| name_and_unit(title)).unzip();
        let mut table =
            Self { names, times: vec![], in_degrees, units, cells: vec![], lines: vec![], index: HashMap::new() };
        let mut seconds_per_tick = table.heed_units(time)?;

        for (number, line) in lines {
            let cells = splitter.cells(line);
            if cells.iter().all(String::is_empty) || line.starts_with("# ") {
                continue;
            }
            let (found, wanted) = (cells.len(), table.names.len());
            let is_whole = found >= wanted && cells.iter().skip(splitter.width).all(String::is_empty);
            require!(
                is_whole,
                "line {number}: has {found} cells under {wanted} column names; is it cut short, or split at decimal commas?"
            );
            let row: Vec<f64> = cells[..wanted].iter().map(|cell| splitter.number(cell)).collect();
            if table.times.is_empty() && row.iter().all(|value| value.is_nan()) {
                table.units = cells.iter().map(|cell| cell.trim_matches(['(', ')', '[', ']']).to_lowercase()).collect();
                seconds_per_tick = table.heed_units(time)?;
                continue;
            }
            let now = time.map_or(table.times.len() as f64, |time| row[time] * seconds_per_tick);
            require!(now.is_finite(), "line {number}: the time is `{:.30}`; give a number", cells[time.unwrap_or(0)]);
            require!(
                table.times.last().is_none_or(|&last| now >= last),
                "line {number}: the time goes back to {now}; sort the rows by time"
            );
            table.times.push(now);
            table.lines.push(number);
            table.cells.extend(row);
        }
        require!(!table.times.is_empty(), "has column names but no rows");
        for (column, name) in
            table.names.iter().enumerate().filter(|&(column, name)| Some(column) != time && !name.is_empty())
        {
            table.index.entry(key(name)).or_default().push(column);
        }
        Ok(Some(table))
    }

    /// Learns what it can of angles, and returns the unit of time in seconds.
    fn heed_units(&mut self, time: Option<usize>) -> Result<f64> {
        let Some(time) = time else { return Ok(1.0) };
        let says = |start: &str| self.units.iter().any(|unit| unit.starts_with(start));
        let (degrees, radians) = (says("deg") || says("°"), says("rad"));
        require!(!(degrees && radians), "has columns in degrees and columns in radians; use one of the two");
        if degrees || radians {
            self.in_degrees = Some(degrees);
        }
        match self.units[time].as_str() {
            "" | "-" | "s" | "sec" | "secs" | "second" | "seconds" => Ok(1.0),
            "ms" | "msec" | "milliseconds" => Ok(1e-3),
            other => refuse!("gives time in `{other:.30}`; use seconds"),
        }
    }

    /// The column with the first of these names that there is. Letter case matters only between twins.
    pub fn find(&self, names: &[String]) -> Result<Option<usize>> {
        let Some((name, columns)) = names.iter().find_map(|name| Some((name, self.index.get(&key(name))?))) else {
            return Ok(None);
        };
        let exact: Vec<_> = columns.iter().filter(|&&column| self.names[column] == *name).collect();
        match (&columns[..], &exact[..]) {
            (&[column], _) | (_, &[&column]) => Ok(Some(column)),
            _ => refuse!("has {} columns called {name:?}; remove all but one", columns.len()),
        }
    }

    pub fn has_name(&self, column: usize) -> bool {
        self.index.get(&key(&self.names[column])).is_some_and(|columns| columns.contains(&column))
    }

    /// With NaN where a cell holds no number.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = f64> + '_ {
        self.cells[column..].iter().step_by(self.names.len()).copied()
    }

    pub fn column(&self, column: usize) -> Result<Vec<f64>> {
        let cells = self.cells(column).zip(&self.lines);
        let missing = |line| Refusal(format!("line {line}: column {:?} holds no finite number", self.names[column]));
        cells.map(|(value, line)| if value.is_finite() { Ok(value) } else { Err(missing(line)) }).collect()
    }
}

/// `Knee Angle` is the column `knee_angle`.
fn key(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}

/// `knee (deg)` is the column `knee`, in `deg`.
fn name_and_unit(title: &str) -> (String, String) {
    const UNITS: [&str; 16] = [
        "s", "sec", "seconds", "ms", "min", "m", "m/s", "°", "deg", "degrees", "deg/s", "rad", "radians", "rad/s", "n",
        "-",
    ];
    let split = title.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    match split.map(|(name, unit)| (name.trim(), unit.trim().to_lowercase())) {
        Some((name, unit)) if UNITS.contains(&unit.as_str()) => (name.to_owned(), unit),
        _ => (title.to_owned(), String::new()),
    }
}

/// Cuts lines into cells, at the separator that the column names use.
#[derive(Default)]
struct Splitter {
    separator: u8,
    /// Of the row of names, with any unnamed columns at its end.
    width: usize,
    quoted: csv_core::Reader,
}

impl Splitter {
    /// The time's column and all the titles, if this is the row of names.
    fn header(
        &mut self,
        line: &str,
        are_titles: Option<fn(&[String]) -> bool>,
    ) -> Option<(Option<usize>, Vec<String>)> {
        SEPARATORS.into_iter().find_map(|separator| {
            *self = Self { separator, width: 0, quoted: csv_core::ReaderBuilder::new().delimiter(separator).build() };
            let mut titles = self.cells(line.trim_start_matches('#'));
            self.width = titles.len();
            titles.truncate(titles.iter().rposition(|title| !title.is_empty())? + 1);
            if let Some(are_titles) = are_titles {
                return are_titles(&titles).then_some((None, titles));
            }
            let time = titles.iter().position(|title| name_and_unit(title).0.eq_ignore_ascii_case("time"))?;
            // Prose has spaces and may mention time, but seldom starts with it and never in a table's words.
            let is_prose = separator == b' '
                && (time > 0
                    || titles.iter().any(|word| ["is", "in", "of", "and", "series", "="].contains(&word.as_str())));
            (titles.len() > 1 && !is_prose && titles[time + 1..].iter().all(|title| title.parse::<f64>().is_err()))
                .then_some((Some(time), titles))
        })
    }

    fn cells(&mut self, line: &str) -> Vec<String> {
        let limit = MAX_COLUMNS + 1;
        if self.separator == b' ' {
            return line.split_whitespace().take(limit).map(str::to_owned).collect();
        }
        self.quoted.reset();
        let (mut rest, mut text, mut cells) = (line.as_bytes(), vec![0; line.len() + 1], Vec::new());
        let mut length = 0;
        while cells.len() < limit {
            let (result, read, written) = self.quoted.read_field(rest, &mut text[length..]);
            (rest, length) = (&rest[read..], length + written);
            match result {
                csv_core::ReadFieldResult::Field { .. } => {
                    cells.push(String::from_utf8_lossy(&text[..std::mem::take(&mut length)]).trim().to_owned())
                }
                csv_core::ReadFieldResult::InputEmpty => {}
                _ => break,
            }
        }
        cells
    }

    /// A comma inside a cell is a decimal comma.
    fn number(&self, cell: &str) -> f64 {
        cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).unwrap_or(f64::NAN)
    }
}

/// Writes OpenSim's `.sto`, in radians, a row at a time.
pub struct StoWriter<'a>(&'a mut dyn Write);

impl<'a> StoWriter<'a> {
    pub fn new(out: &'a mut dyn Write, rows: usize, names: &[String]) -> io::Result<Self> {
        writeln!(
            out,
            "Simulated by Sinew\nversion=1\nnRows={rows}\nnColumns={}\ninDegrees=no\nendheader",
            names.len() + 1
        )?;
        writeln!(out, "time\t{}", names.join("\t"))?;
        Ok(Self(out))
    }

    pub fn row(&mut self, time: f64, values: impl IntoIterator<Item = f32>) -> io::Result<()> {
        write!(self.0, "{}", (time * 1e9).round() / 1e9)?;
        // Adding zero turns -0 into 0.
        values.into_iter().try_for_each(|value| write!(self.0, "\t{}", value + 0.0))?;
        writeln!(self.0)
    }
}
