//! Tables of numbers over time: OpenSim's `.sto` and `.mot`, and CSV as spreadsheets and sensors save it.

mod splitter;
mod titles;

use std::collections::HashMap;
use std::path::Path;

use crate::{Refusal, Result, file, foreign, refuse, require};
use splitter::{MAX_COLUMNS, Splitter, number, time_of_day};
use titles::{Recogniser, Titles, name_and_unit};

pub const LIMIT_MB: u64 = 256;
/// The row of column names is looked for in this many lines, and this many bytes.
const MAX_HEADER_LINES: usize = 1000;
const MAX_HEADER_BYTES: usize = 16 << 20;

#[derive(Debug, Clone)]
pub struct Table {
    /// The name of its file, and the lines above its titles, in lower case.
    pub file_name: String,
    pub preamble: Vec<String>,
    pub names: Vec<String>,
    /// Rising, and never empty.
    pub times: Vec<f64>,
    /// What the file says of its angles, if anything.
    pub in_degrees: Option<bool>,
    /// For each column, in lower case. Empty where the file gives none.
    pub units: Vec<String>,
    /// For each column, the samples a second that stand under its title.
    pub rates: Vec<Option<f64>>,
    /// A cell that holds no number is NaN. In a table with no time, columns on the right may end early.
    columns: Vec<Vec<f64>>,
    lines: Vec<usize>,
    /// The columns of each name's [`key`].
    index: HashMap<String, Vec<usize>>,
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

fn head(text: &str) -> Vec<&str> {
    lines(&text[..text.floor_char_boundary(MAX_HEADER_BYTES)]).take(MAX_HEADER_LINES).collect()
}

impl Table {
    pub const ENDINGS: [&str; 5] = [".sto", ".mot", ".csv", ".tsv", ".txt"];

    pub fn is_named(path: &Path) -> bool {
        Self::ENDINGS.iter().any(|ending| file::is_named(path, ending))
    }

    pub fn open(path: &Path) -> Result<Self> {
        foreign::require_readable(path)?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(Self { file_name, ..file::read(path, LIMIT_MB, Self::parse)? })
    }

    pub fn parse(text: &str) -> Result<Self> {
        require!(!text.starts_with("PathFileType"), "{}", foreign::MARKERS);
        let Some(titles) = Titles::timed(&head(text)) else {
            refuse!("has no row of column names with one called `time`")
        };
        Self::under(titles, text)
    }

    /// For a table that may have no time, whose `times` then count its rows. `None` if no row has such titles.
    pub fn parse_untimed(text: &str, are_titles: Recogniser) -> Result<Option<Self>> {
        Titles::untimed(&head(text), are_titles).map(|titles| Self::under(titles, text)).transpose()
    }

    /// Whether [`parse_untimed`](Self::parse_untimed) would find titles.
    pub fn has_titles(text: &str, are_titles: Recogniser) -> bool {
        Titles::untimed(&head(text), are_titles).is_some()
    }

    fn under(Titles { lines: [first, after], mut splitter, cells, time }: Titles, text: &str) -> Result<Self> {
        let count = cells.iter().rposition(|title| !title.is_empty()).map_or(0, |last| last + 1);
        require!(count <= MAX_COLUMNS, "has over {MAX_COLUMNS} columns");
        let (names, units): (Vec<_>, Vec<_>) = cells[..count].iter().map(|title| name_and_unit(title)).unzip();
        let mut index = HashMap::<_, Vec<_>>::new();
        for (column, name) in
            names.iter().enumerate().filter(|&(column, name)| Some(column) != time && !name.is_empty())
        {
            index.entry(key(name)).or_default().push(column);
        }
        let mut table = Self {
            file_name: String::new(),
            preamble: lines(text).take(first).map(|line| line.trim().trim_matches('"').to_lowercase()).collect(),
            names,
            times: Vec::new(),
            in_degrees: None,
            units,
            rates: vec![None; count],
            columns: vec![Vec::new(); count],
            lines: Vec::new(),
            index,
        };
        table.read_rows((1..).zip(lines(text)).skip(after), &mut splitter, cells.len(), time.is_some())?;
        require!(!table.lines.is_empty(), "has column names but no rows");
        match time {
            Some(time) => table.read_times(time, text).and_then(|()| table.read_angle_unit())?,
            None => table.times = (0..table.lines.len()).map(|row| row as f64).collect(),
        }
        Ok(table)
    }

    /// `width` counts any unnamed columns at the end.
    fn read_rows<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
        splitter: &mut Splitter,
        width: usize,
        is_timed: bool,
    ) -> Result<()> {
        let wanted = self.names.len();
        // The latest row that was shorter than the one before it, and its length.
        let mut shortest = (0, wanted);
        for (line, text) in lines {
            let cells = splitter.cells(text, wanted);
            if cells.iter().all(String::is_empty) || text.starts_with("# ") {
                continue;
            }
            let value = |cell: &String| match number(cell) {
                value if value.is_nan() && !is_timed => time_of_day(cell).unwrap_or(value),
                value => value,
            };
            let row: Vec<f64> = cells.iter().take(wanted).map(value).collect();
            if self.lines.is_empty() && row.iter().all(|value| value.is_nan()) {
                self.read_captions(&cells);
                continue;
            }
            // An export of instruments with unlike rates stops writing the slower ones when they run out.
            let fault = match cells.len() {
                found if found > width && cells[width..].iter().any(|cell| !cell.is_empty()) => Some((line, found)),
                found if found < wanted && (is_timed || self.lines.is_empty()) => Some((line, found)),
                _ => (row.len() > shortest.1).then_some(shortest),
            };
            if let Some((line, found)) = fault {
                refuse!(
                    "line {line}: has {found} cells under {wanted} column names; is it cut short, or split at decimal commas?"
                );
            }
            shortest = if row.len() < shortest.1 { (line, row.len()) } else { shortest };
            self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
            self.lines.push(line);
        }
        Ok(())
    }

    /// A row of units, or of rates such as `148.1 Hz`, under the titles.
    fn read_captions(&mut self, cells: &[String]) {
        for ((cell, unit), rate) in cells.iter().zip(&mut self.units).zip(&mut self.rates) {
            let caption = cell.trim_matches(['(', ')', '[', ']']).to_lowercase();
            if let Some(hertz) = caption.strip_suffix("hz").map(|it| number(it.trim())).filter(|it| it.is_finite()) {
                *rate = Some(hertz);
            } else if caption.starts_with(|first: char| !first.is_ascii_digit()) && caption != "nan" {
                *unit = caption;
            }
        }
    }

    fn read_times(&mut self, time: usize, text: &str) -> Result<()> {
        let seconds = match self.units[time].as_str() {
            "" | "-" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "ms" | "msec" | "milliseconds" => 1e-3,
            other => refuse!("gives time in `{other:.30}`; use seconds"),
        };
        for (now, &line) in self.columns[time].iter().map(|tick| tick * seconds).zip(&self.lines) {
            let quote = || lines(text).nth(line - 1).unwrap_or_default().replace(char::is_control, " ");
            require!(now.is_finite(), "line {line}, `{:.40}`: the time is no number; give one", quote());
            require!(
                self.times.last().is_none_or(|&last| now >= last),
                "line {line}: the time goes back to {now}; sort the rows by time"
            );
            self.times.push(now);
        }
        Ok(())
    }

    /// The columns' units come first, then `inDegrees`, and then the sentence of OpenSim's older headers.
    fn read_angle_unit(&mut self) -> Result<()> {
        let says = |start: &str| self.units.iter().any(|unit| unit.starts_with(start));
        let (degrees, radians) = (says("deg") || says("°"), says("rad"));
        require!(!(degrees && radians), "has columns in degrees and columns in radians; use one of the two");
        let sentence = || {
            let unit = self.preamble.iter().find_map(|line| line.strip_prefix("angles are in "))?;
            ["radians", "degrees"].iter().position(|word| unit.starts_with(word)).map(|which| which == 1)
        };
        let stated = self.stated("indegrees").map(|answer| answer.starts_with(['y', 't']));
        self.in_degrees = (degrees || radians).then_some(degrees).or(stated).or_else(sentence);
        Ok(())
    }

    /// Whether the lines above its titles are an OpenSim header.
    pub fn has_header(&self) -> bool {
        self.preamble.iter().any(|line| line.starts_with("endheader"))
    }

    /// The value of a `key=value` line above the titles.
    pub fn stated(&self, key: &str) -> Option<&str> {
        let value = |line| Some(str::trim_start(str::strip_prefix(line, key)?).strip_prefix('=')?.trim());
        self.preamble.iter().rev().map(String::as_str).find_map(value)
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

    /// All but the time, and those with no name.
    pub fn named_columns(&self) -> Vec<usize> {
        let mut columns: Vec<_> = self.index.values().flatten().copied().collect();
        columns.sort_unstable();
        columns
    }

    /// A row's line in the file.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row]
    }

    /// With NaN where a cell holds no number.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = f64> + '_ {
        self.columns[column].iter().copied().chain(std::iter::repeat(f64::NAN)).take(self.lines.len())
    }

    pub fn column(&self, column: usize) -> Result<Vec<f64>> {
        let cells = self.cells(column).zip(&self.lines);
        let missing = |line| Refusal(format!("line {line}: column {:?} holds no finite number", self.names[column]));
        cells.map(|(value, line)| if value.is_finite() { Ok(value) } else { Err(missing(line)) }).collect()
    }
}

/// `Knee Angle` is the column `knee_angle`.
pub(crate) fn key(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}
