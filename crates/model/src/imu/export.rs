//! A sensor's export: one table, or a file for each instrument side by side.

use std::path::{Path, PathBuf};

use super::channels::words_and_unit;
use super::layouts::{APPLES_TITLES, Channel, FORCES, INSTRUMENTS, SENSOR_LOGGER, SPELLINGS, TwoSigns};
use crate::table::LIMIT_MB;
use crate::{Refusal, Result, Table, file, foreign, refuse};

pub struct Export {
    sheets: Vec<Sheet>,
    /// Whether an accelerometer at rest reads down. Where that cannot be told, why not.
    pub reads_down: Result<bool>,
}

struct Sheet {
    table: Table,
    /// With the instrument's name before each, if they say only `x`, `y` and `z`.
    titles: Vec<String>,
}

/// Where a channel is.
pub struct Found<'a> {
    pub table: &'a Table,
    pub columns: Vec<usize>,
}

/// A file's name, cut around the word that says which of the [`INSTRUMENTS`] it holds.
struct Name {
    instrument: usize,
    rest: [String; 2],
}

impl Name {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        INSTRUMENTS.iter().enumerate().find_map(|(instrument, (word, _))| {
            let mut cuts = name.rmatch_indices(word).map(|(at, _)| (&name[..at], &name[at + word.len()..]));
            let (before, after) =
                cuts.find(|(a, b)| !a.ends_with(char::is_alphabetic) && !b.starts_with(char::is_alphabetic))?;
            // MetaWear puts each instrument's own rate after it.
            let after = after.split_once("hz").map_or(after, |(_, rest)| rest);
            Some(Self { instrument, rest: [before.into(), after.into()] })
        })
    }

    fn stem(&self) -> &'static str {
        INSTRUMENTS[self.instrument].1
    }
}

/// A sensor's file, and those beside it whose names differ only in the instrument. In the order of the [`INSTRUMENTS`].
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    let Some(own) = Name::of(path) else { return vec![path.into()] };
    let entries = std::fs::read_dir(file::folder_of(path)).into_iter().flatten().flatten();
    let named = entries.filter_map(|entry| Some((Name::of(&entry.path())?, path.with_file_name(entry.file_name()))));
    let others = named.filter(|(name, _)| name.rest == own.rest && name.instrument != own.instrument);
    let mut files: Vec<_> =
        others.map(|(name, path)| (name.instrument, path)).chain([(own.instrument, path.into())]).collect();
    files.sort();
    files.into_iter().map(|(_, path)| path).collect()
}

fn has_force(titles: &[String]) -> bool {
    FORCES.iter().any(|channel| channel.is_among(titles))
}

fn has_channel(titles: &[String]) -> bool {
    SPELLINGS.iter().any(|spelling| spelling.channel.is_among(titles))
}

/// With the instrument's name before each, unless they name a channel by themselves.
fn titled(titles: &[String], stem: Option<&str>) -> Vec<String> {
    let stem = stem.filter(|_| !has_channel(titles));
    titles.iter().map(|title| stem.map_or(title.clone(), |stem| format!("{stem} {title}"))).collect()
}

fn are_titles(titles: &[String], stem: Option<&str>) -> bool {
    if stem.is_some() { has_channel(&titled(titles, stem)) } else { has_force(titles) }
}

impl Sheet {
    fn parse(text: &str, stem: Option<&str>) -> Result<Option<Self>> {
        let table = Table::parse_untimed(text, &|titles| are_titles(titles, stem))?;
        Ok(table.map(|table| Self { titles: titled(&table.names, stem), table }))
    }

    fn open(path: &Path) -> Result<Option<Self>> {
        file::read(path, LIMIT_MB, |text| Self::parse(text, Name::of(path).map(|name| name.stem())))
    }

    fn is_complete(&self) -> bool {
        let turning = [Channel::Rate, Channel::Quaternion, Channel::Euler, Channel::Matrix];
        has_force(&self.titles) && turning.iter().any(|channel| channel.is_among(&self.titles))
    }
}

impl Export {
    /// Only its first lines are parsed.
    pub fn is_in(path: &Path) -> bool {
        let stem = Name::of(path).map(|name| name.stem());
        file::read(path, LIMIT_MB, |text| Ok(Table::has_titles(text, &|titles| are_titles(titles, stem))))
            .unwrap_or(false)
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::of(Sheet::parse(text, None)?.into_iter().collect())
    }

    pub fn open(path: &Path) -> Result<Self> {
        foreign::require_readable(path)?;
        let mut own = Sheet::open(path)?;
        let is_alone = own.as_ref().is_none_or(Sheet::is_complete);
        let (files, mut sheets) = (if is_alone { vec![path.into()] } else { files_of(path) }, Vec::new());
        for file in &files {
            sheets.extend(if file == path { own.take() } else { Sheet::open(file)? });
        }
        let mut export = Self::of(sheets).map_err(|refusal| refusal.within(path.display()))?;
        if !is_alone && export.sheets[0].table.names.iter().any(|name| name.eq_ignore_ascii_case(SENSOR_LOGGER.title)) {
            export.reads_down = SENSOR_LOGGER.is_apples(&files);
        }
        Ok(export)
    }

    fn of(sheets: Vec<Sheet>) -> Result<Self> {
        if !sheets.iter().any(|sheet| has_force(&sheet.titles)) {
            refuse!(
                "has no columns of acceleration, such as acc_x, acc_y and acc_z, and no accelerometer's file beside it"
            );
        }
        let mut titles = sheets.iter().flat_map(|sheet| &sheet.titles).map(|title| words_and_unit(title).0.concat());
        let reads_down = Ok(titles.any(|title| APPLES_TITLES.iter().any(|apples| title.contains(apples))));
        Ok(Self { sheets, reads_down })
    }

    pub fn rows(&self) -> usize {
        self.sheets[0].table.times.len()
    }

    pub fn is_one_table(&self) -> bool {
        self.sheets.len() == 1
    }

    /// Exports keep the titles of outputs that were switched off, and those are not found.
    pub fn find(&self, channel: Channel) -> Result<Option<Found<'_>>> {
        for Sheet { table, titles } in &self.sheets {
            if let Some(columns) = channel.find(titles)?.filter(|it| table.cells(it[0]).any(f64::is_finite)) {
                return Ok(Some(Found { table, columns }));
            }
        }
        Ok(None)
    }
}

impl Found<'_> {
    /// Of one of its parts.
    pub fn unit(&self, part: usize) -> String {
        unit(self.table, self.columns[part])
    }
}

pub fn unit(table: &Table, column: usize) -> String {
    words_and_unit(&table.names[column]).1 + &table.units[column]
}

impl TwoSigns {
    fn is_apples(&self, files: &[PathBuf]) -> Result<bool> {
        if files
            .iter()
            .filter_map(|path| Name::of(path))
            .any(|name| INSTRUMENTS[name.instrument].0 == self.never_apples)
        {
            return Ok(false);
        }
        let said = file::read(&files[0].with_file_name(self.file), 1, |text| {
            let text = text.to_lowercase();
            let mut rows =
                text.lines().map(|line| line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"')));
            let cells: Vec<_> =
                rows.next().zip(rows.next()).into_iter().flat_map(|(titles, values)| titles.zip(values)).collect();
            Ok(cells.contains(&self.apples[0]) && !cells.contains(&self.apples[1]))
        });
        said.map_err(|_| {
            Refusal(format!("does not say if it is from an iPhone, whose accelerations have the opposite sign; put its {} beside it", self.file))
        })
    }
}
