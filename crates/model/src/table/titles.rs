//! Finds the row that names a table's columns, below whatever stands above it.

use super::splitter::Splitter;

/// Tells the titles of a table that may have no time from any other row.
pub type Recogniser<'a> = &'a dyn Fn(&[String]) -> bool;

pub struct Titles {
    /// The first of their lines, and the first line after them.
    pub lines: [usize; 2],
    pub splitter: Splitter,
    /// With any unnamed columns at the end.
    pub cells: Vec<String>,
    pub time: Option<usize>,
}

impl Titles {
    /// The first row that has a `time`.
    pub fn timed(lines: &[&str]) -> Option<Self> {
        Self::first(lines, 1, |splitter, [line, ..]| {
            let cells = splitter.cells(line.trim_start_matches('#'), 0);
            let time = cells.iter().position(|title| name_and_unit(title).0.eq_ignore_ascii_case("time"))?;
            // Prose has spaces and may mention time, but seldom starts with it and never in a table's words.
            let is_prose = splitter.is_at_spaces()
                && (time > 0 || cells.iter().any(|word| ["is", "in", "of", "and", "series", "="].contains(&&**word)));
            let has_others = cells.iter().rposition(|title| !title.is_empty()) > Some(0);
            let is_header = has_others && !is_prose && cells[time + 1..].iter().all(|it| it.parse::<f64>().is_err());
            is_header.then_some((cells, Some(time)))
        })
    }

    /// The first row that is recognised. Or else the first two: a title over each group of columns, and one over each.
    pub fn untimed(lines: &[&str], are_titles: Recogniser) -> Option<Self> {
        let one = |splitter: &mut Splitter, [line, _]: [&str; 2]| {
            Some((splitter.cells(line.trim_start_matches('#'), 0), None)).filter(|(cells, _)| are_titles(cells))
        };
        let two = |splitter: &mut Splitter, lines: [&str; 2]| {
            let [groups, mut cells] = lines.map(|line| splitter.cells(line, 0));
            cells.resize(cells.len().max(groups.len()), String::new());
            let mut group = "";
            for (column, cell) in cells.iter_mut().enumerate() {
                match groups.get(column).filter(|title| !title.is_empty()) {
                    Some(title) => group = title,
                    None if cell.is_empty() => continue,
                    None => {}
                }
                *cell = format!("{group:.100} {cell}").trim().to_owned();
            }
            are_titles(&cells).then_some((cells, None))
        };
        Self::first(lines, 1, one).or_else(|| Self::first(lines, 2, two))
    }

    /// `read` is given a line and the next.
    fn first(
        lines: &[&str],
        height: usize,
        read: impl Fn(&mut Splitter, [&str; 2]) -> Option<(Vec<String>, Option<usize>)>,
    ) -> Option<Self> {
        let mut splitters: Vec<_> = Splitter::all().collect();
        for (index, &line) in lines.iter().enumerate().filter(|(_, line)| line.contains(char::is_alphabetic)) {
            let pair = [line, lines.get(index + 1).copied().unwrap_or_default()];
            let found = splitters.iter_mut().enumerate().find_map(|(which, it)| Some((which, read(it, pair)?)));
            if let Some((which, (cells, time))) = found {
                return Some(Self {
                    lines: [index, index + height],
                    splitter: splitters.swap_remove(which),
                    cells,
                    time,
                });
            }
        }
        None
    }
}

/// `knee (deg)` is the column `knee`, in `deg`.
pub fn name_and_unit(title: &str) -> (String, String) {
    const UNITS: [&str; 18] = [
        "s", "sec", "seconds", "ms", "min", "m", "cm", "mm", "m/s", "°", "deg", "degrees", "deg/s", "rad", "radians",
        "rad/s", "n", "-",
    ];
    let split = title.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    match split.map(|(name, unit)| (name.trim(), unit.trim().to_lowercase())) {
        Some((name, unit)) if UNITS.contains(&unit.as_str()) => (name.to_owned(), unit),
        _ => (title.to_owned(), String::new()),
    }
}
