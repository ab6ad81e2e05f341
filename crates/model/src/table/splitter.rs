//! Cuts lines into cells, at the separator that the row of titles uses.

const SEPARATORS: [u8; 4] = *b"\t;, ";
pub const MAX_COLUMNS: usize = 100_000;

pub struct Splitter {
    separator: u8,
    quoted: csv_core::Reader,
}

impl Splitter {
    /// One for each separator, the likeliest first.
    pub fn all() -> impl Iterator<Item = Self> {
        SEPARATORS
            .into_iter()
            .map(|separator| Self { separator, quoted: csv_core::ReaderBuilder::new().delimiter(separator).build() })
    }

    pub fn is_at_spaces(&self) -> bool {
        self.separator == b' '
    }

    /// Runs of spaces are one separator, unless that leaves fewer than `wanted` cells and single ones leave enough.
    pub fn cells(&mut self, line: &str, wanted: usize) -> Vec<String> {
        let limit = MAX_COLUMNS + 1;
        if self.is_at_spaces() {
            let words: Vec<_> = line.split_whitespace().take(limit).map(str::to_owned).collect();
            let has_empty_cells = words.len() < wanted && (wanted..=wanted + 1).contains(&line.split(' ').count());
            return if has_empty_cells { line.split(' ').map(str::to_owned).collect() } else { words };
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
}

/// NaN if it holds none. A comma inside a cell is a decimal comma.
pub fn number(cell: &str) -> f64 {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).unwrap_or(f64::NAN)
}

/// The seconds into the day of a cell such as `2020-01-31 12:00:07.25 +0100`.
pub fn time_of_day(cell: &str) -> Option<f64> {
    let clock = cell.split([' ', 'T', '_', '+', '-', 'Z']).find(|word| word.contains(':'))?;
    let [hours, minutes, seconds] = clock.split(':').map(number).collect::<Vec<_>>().try_into().ok()?;
    Some(3600.0 * hours + 60.0 * minutes + seconds)
}
