//! Writes OpenSim's `.sto`, in radians, a row at a time.

use std::io::{self, Write};

/// What a table's first line says of it.
#[derive(Debug, Clone, Copy)]
pub enum Origin {
    Simulated,
    Fitted,
}

impl Origin {
    pub const fn title(self) -> &'static str {
        match self {
            Self::Simulated => "Simulated by Sinew",
            Self::Fitted => "Fitted by Sinew",
        }
    }
}

pub struct StoWriter<'a>(&'a mut dyn Write);

impl<'a> StoWriter<'a> {
    /// The names in the titles must have been [`escaped`].
    pub fn new(out: &'a mut dyn Write, origin: Origin, rows: usize, titles: &[String]) -> io::Result<Self> {
        let (title, columns) = (origin.title(), titles.len() + 1);
        writeln!(out, "{title}\nversion=1\nnRows={rows}\nnColumns={columns}\ninDegrees=no\nendheader")?;
        writeln!(out, "time\t{}", titles.join("\t"))?;
        Ok(Self(out))
    }

    pub fn row(&mut self, time: f64, values: impl IntoIterator<Item = f32>) -> io::Result<()> {
        write!(self.0, "{}", (time * 1e9).round() / 1e9)?;
        // Adding zero turns -0 into 0.
        values.into_iter().try_for_each(|value| write!(self.0, "\t{}", value + 0.0))?;
        writeln!(self.0)
    }
}

/// A name as it stands in a column's title. Whatever a reader would trim, unquote, split at or run as a formula is
/// percent-encoded, and so is a `%` that would look like that.
pub fn escaped(name: &str) -> String {
    const FORMULA: [char; 4] = ['=', '+', '-', '@'];
    let mut title = String::new();
    for (at, letter) in name.char_indices() {
        let rest = &name[at + letter.len_utf8()..];
        let is_awkward = match letter {
            '"' => true,
            '%' => rest.as_bytes().get(..2).is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit)),
            ',' | ';' => rest.trim_start().starts_with(FORMULA),
            _ if letter.is_whitespace() => at == 0 || rest.is_empty(),
            _ => at == 0 && FORMULA.contains(&letter),
        };
        if is_awkward {
            title.extend(letter.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            title.push(letter);
        }
    }
    title
}
