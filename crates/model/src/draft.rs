//! The file that a save is written to before it takes its place.
//!
//! Its writer holds a lock on it. So one that is not locked was left by a kill, and the next program to save in that
//! folder removes it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

const PREFIX: &str = ".sinew-draft-";

pub fn new_in(folder: &Path) -> io::Result<NamedTempFile> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.into())) {
        sweep(folder);
    }
    loop {
        let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
        // Where there are no locks, nothing is swept either. Another program may have swept it before it was locked.
        if draft.as_file().lock().is_err() || draft.path().exists() {
            return Ok(draft);
        }
    }
}

fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type().is_ok_and(|it| it.is_file());
        if is_draft
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
