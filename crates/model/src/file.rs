//! Reading files from strangers, and saving without ever leaving half a file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::marker::PhantomData;
use std::path::Path;

use ron::extensions::Extensions;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

use crate::{Refusal, Result, draft, refuse, require};

/// Reads a text file of at most `limit_mb` megabytes and parses it. Refusals name the file.
pub fn read<T>(path: &Path, limit_mb: u64, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read_bytes(path, limit_mb, |bytes| {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        require!(!text.trim().is_empty(), "is empty");
        parse(&text)
    })
}

pub fn read_bytes<T>(path: &Path, limit_mb: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let attempt = || {
        let (mut bytes, limit) = (Vec::new(), limit_mb << 20);
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| Refusal(format!("cannot be read: {error}")))?;
        require_size(bytes.len(), limit_mb)?;
        parse(&bytes)
    };
    attempt().map_err(|refusal| refusal.within(path.display()))
}

pub(crate) fn require_size(bytes: usize, limit_mb: u64) -> Result<()> {
    require!(bytes as u64 <= limit_mb << 20, "is over the limit of {limit_mb} MB for this kind of file");
    Ok(())
}

/// Writes beside `path` and renames, so that the old file stays whole until the new one is.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        // A link stays a link, and a device or a pipe is written to, never replaced.
        let path = &path.canonicalize().unwrap_or(path.into());
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let mut writer = BufWriter::new(File::options().write(true).open(path)?);
            return write(&mut writer).and_then(|()| writer.flush());
        }
        let draft = draft::new_in(folder_of(path))?;
        let mut writer = BufWriter::new(draft.as_file());
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.persist(path)?;
        io::Result::Ok(())
    };
    attempt().map_err(|error| Refusal(format!("cannot be saved: {error}")).within(path.display()))
}

/// Where a file is, even if its path names no folder.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the file's name ends so, in any letter case.
pub fn is_named(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(ending)
}

fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Parses one of Sinew's own formats, of which this version knows up to `newest`.
pub fn from_ron<'a, T: Deserialize<'a>>(text: &'a str, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    // The version comes first: a newer file may well hold fields that are unknown here.
    let fields = text.find('(').map_or(text, |start| &text[start..]);
    if let Ok(Header { format }) = ron_options().from_str(fields) {
        require_format(format, newest)?;
    }
    parse_ron(text)
}

/// Parses any part of one, which has no version of its own.
pub fn parse_ron<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    parse_ron_with(text, PhantomData)
}

pub(crate) fn parse_ron_with<'a, S: DeserializeSeed<'a>>(text: &'a str, seed: S) -> Result<S::Value> {
    ron_options().from_str_seed(text, seed).map_err(|error| {
        let line = error.span.end.line;
        let quote: String = text.lines().nth(line - 1).unwrap_or("").trim().chars().take(60).collect();
        let cut_short = text.matches('(').count() > text.matches(')').count();
        let hint = if cut_short { " (a bracket is never closed: is the file cut short?)" } else { "" };
        Refusal(format!("line {line}, `{}`: {}{hint}", quote.replace(char::is_control, " "), error.code))
    })
}

pub(crate) fn require_format(format: u32, newest: u32) -> Result<()> {
    require!(
        format <= newest,
        "has format {format}, from a newer Sinew; this one reads up to format {newest}, so update Sinew"
    );
    require!(format >= 1, "has format 0, which does not exist; write `format: {newest}`");
    Ok(())
}

/// The bytes of one of Sinew's binary formats: its signature, its format, the contents, and a CRC-32 of all those.
pub fn seal(signature: &[u8], format: u32, contents: &[u8]) -> Vec<u8> {
    let mut bytes = [signature, &format.to_le_bytes(), contents].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The contents of a `kind` of file that [`seal`] made.
pub fn unseal<'a>(bytes: &'a [u8], signature: &[u8], newest: u32, kind: &str) -> Result<&'a [u8]> {
    let (format, rest) = bytes.strip_prefix(signature).and_then(<[u8]>::split_first_chunk).unzip();
    let Some((format, (contents, checksum))) = format.zip(rest.and_then(<[u8]>::split_last_chunk)) else {
        refuse!("is not a {kind}, or is cut short: it does not start as one does");
    };
    require_format(u32::from_le_bytes(*format), newest)?;
    let is_whole = crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() == *checksum;
    require!(is_whole, "is damaged or cut short: its checksum does not match");
    Ok(contents)
}

pub fn to_postcard(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always serialises")
}

pub fn from_postcard<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(damaged)
}

pub fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal(format!("is damaged ({cause})"))
}

/// Text for one of Sinew's own formats, with a line for each item down to `depth`.
pub fn to_ron(kind: &str, value: &impl Serialize, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    let fields = ron_options().to_string_pretty(value, layout).expect("plain data always serialises");
    format!("{kind}{fields}\n")
}

/// Names become column titles, so each must be one short line, and differ from the others of its kind.
pub fn require_names<'a>(kind: &str, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        let start: String = name.chars().take(100).collect();
        require!(!name.trim().is_empty(), "a {kind} has an empty name; give it one");
        require!(start == *name, "{kind} {start:?}...: the name is over 100 characters; shorten it");
        require!(
            !name.contains(char::is_control),
            "{kind} {name:?}: the name holds a tab, a line break or another control character; remove it"
        );
        require!(seen.insert(name), "{kind} {name:?}: the name is used twice; rename one");
    }
    Ok(())
}
