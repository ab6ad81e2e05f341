//! Making room for what a run writes, so that it costs no earlier work.
//!
//! An output never replaces an input or a file of another kind. It replaces a table, picture or replay that could be
//! made again, and anything else is kept beside it, as `NAME.earlier-1.ENDING` and so on.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::sto::Origin;
use crate::{Refusal, Result, Table, file, refuse, require};

#[derive(Debug, Clone, Copy)]
pub struct Kind {
    name: &'static str,
    endings: &'static [&'static str],
    /// How one that Sinew wrote begins.
    starts: &'static [&'static str],
    is_replaceable: bool,
}

impl Kind {
    pub const BRAIN: Self = Self::kept("a brain", &[".brain"], &["Brain("]);
    pub const CREATURE: Self = Self::kept("a creature", &[".creature.ron"], &["Creature("]);
    pub const THERAPIST: Self = Self::kept("a therapist", &[".therapist"], &["Therapist("]);
    pub const SPREADSHEET: Self = Self::kept("a table", &Table::ENDINGS, &[]);
    pub const REPLAY: Self = Self::replaced("a replay", &[".replay"], &["SINEWRPL"]);
    pub const EPISODE: Self = Self::replaced("an episode", &[".episode"], &["SINEWEPI"]);
    pub const PICTURE: Self = Self::replaced("a picture", &[".png", ".gif"], &["\u{fffd}PNG", "GIF8"]);
    pub const SIMULATION: Self = Self::replaced("a table", &Table::ENDINGS, &[Origin::Simulated.title()]);
    pub const FIT: Self = Self::replaced("a table", &Table::ENDINGS, &[Origin::Fitted.title()]);
    pub const ANGLES: Self = Self::replaced("a table", &Table::ENDINGS, &["time,roll,pitch,yaw\n"]);
    pub const CURVE: Self = Self::replaced("a table", &Table::ENDINGS, &["wall_seconds,simulated_seconds,"]);

    const fn kept(name: &'static str, endings: &'static [&'static str], starts: &'static [&'static str]) -> Self {
        Self { name, endings, starts, is_replaceable: false }
    }

    const fn replaced(name: &'static str, endings: &'static [&'static str], starts: &'static [&'static str]) -> Self {
        Self { name, endings, starts, is_replaceable: true }
    }
}

/// A file that may be written.
pub struct Output {
    pub path: PathBuf,
    /// What is there now is to be kept, under a name with this ending.
    ending_to_keep: Option<&'static str>,
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The first of `STEM.earlier-1ENDING`, `STEM.earlier-2ENDING` and so on that is not taken.
fn earlier(stem: &Path, ending: &str) -> PathBuf {
    let mut names = (1..).map(|number| stem.with_added_extension(format!("earlier-{number}{ending}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("there is no end of numbers")
}

/// Copies a file to a name of its own beside it, which still has this ending if it had it.
pub fn keep(path: &Path, ending: &str) -> Result<PathBuf> {
    let ending = if file::is_named(path, ending) { ending } else { "" };
    let stem = ending.matches('.').fold(path.to_owned(), |path, _| path.with_extension(""));
    let kept = earlier(&stem, ending);
    file::save(&kept, |out| io::copy(&mut File::open(path)?, out).map(drop)).map(|()| kept)
}

impl Output {
    pub fn new<'a>(path: &Path, kind: Kind, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let (mut output, shown) = (Self { path: path.into(), ending_to_keep: None }, path.display());
        let is_input = inputs.into_iter().any(|input| is_same(path, input));
        require!(!is_input, "{shown}: is also an input of this command; give the output another name");
        require!(!path.is_dir(), "{shown}: is a folder; give the name of a file");
        // A pipe, a device or an empty file holds nothing to lose.
        if !path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0) {
            return Ok(output);
        }
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(64).read_to_end(&mut start))
            .map_err(|error| Refusal(format!("{shown}: is in the way, and cannot be read: {error}")))?;
        let is_ours = kind.starts.iter().any(|it| String::from_utf8_lossy(&start).starts_with(it));
        match kind.endings.iter().find(|ending| file::is_named(path, ending)) {
            _ if is_ours && kind.is_replaceable => {}
            None if !is_ours => {
                refuse!("{shown}: is there already, and is not {}; give the output another name", kind.name)
            }
            ending => output.ending_to_keep = Some(ending.unwrap_or(&"")),
        }
        Ok(output)
    }

    /// Just before the first save. Returns where the file that was there is kept, if it is.
    pub fn make_room(&mut self) -> Result<Option<PathBuf>> {
        self.ending_to_keep.take().map(|ending| keep(&self.path, ending)).transpose()
    }
}

/// Makes a folder for a run, and moves the files of an earlier one out of it. `is_of_run` knows those by their names,
/// and any others stay. Returns the folder that they went to, if there were any.
pub fn make_folder(folder: &Path, is_of_run: impl Fn(&str) -> bool, inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
    let trouble =
        |error: io::Error| Refusal(format!("{}: cannot be made a folder for this run: {error}", folder.display()));
    let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder)).map_err(trouble)?;
    let names: Vec<_> =
        entries.flatten().map(|entry| entry.file_name()).filter(|it| it.to_str().is_some_and(&is_of_run)).collect();
    if let Some(input) = inputs.iter().find(|input| names.iter().any(|name| is_same(&folder.join(name), input))) {
        refuse!(
            "{}: is an input of this command, and among the files that it writes; give it another folder",
            input.display()
        );
    }
    if names.is_empty() {
        return Ok(None);
    }
    // A folder such as `.` has no name to be beside, and one on a disk of its own has no neighbour that a file can be moved to.
    let beside = folder.file_name().map(|name| earlier(&folder.with_file_name(name), ""));
    let attempt = |kept: PathBuf| {
        fs::create_dir(&kept)?;
        let moved = names.iter().try_for_each(|name| fs::rename(folder.join(name), kept.join(name)));
        moved.inspect_err(|_| _ = fs::remove_dir(&kept)).map(|()| kept.clone())
    };
    let kept = beside.and_then(|kept| attempt(kept).ok()).map_or_else(|| attempt(earlier(&folder.join("run"), "")), Ok);
    kept.map(Some).map_err(trouble)
}
