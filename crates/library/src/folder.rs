//! The library's dealings with its folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sinew_model::{Refusal, Result, file};

pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse((path.metadata().and_then(|about| about.modified()).ok(), path.clone()))
    });
    paths
}

/// Gives a file that cannot be read a name of its own, so that it is not overwritten.
pub fn put_aside(path: &Path) -> Result<PathBuf> {
    let aside =
        path.with_extension(format!("unreadable-{}.{}", stamp(), path.extension().unwrap_or_default().display()));
    rename(path, &aside).map(|()| aside)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    std::fs::rename(from, to).map_err(|error| Refusal(format!("{}: cannot be moved: {error}", from.display())))
}

pub fn stamp() -> String {
    format!("{:x}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros())
}

/// The library's folder is made only when there is something to put in it.
pub fn make_folder_for(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .map_err(|error| Refusal(format!("{}: cannot be saved to: {error}", folder.display())))
}

pub fn save_text(path: &Path, text: &str) -> Result<()> {
    make_folder_for(path)?;
    file::save(path, |out| out.write_all(text.as_bytes()))
}
