//! Python's keywords, as the words of a command line. So an option is described and checked in one place for both.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::error::refused;

/// `tune_muscles=True` is `--tune-muscles`, and `from_="x"` is `--from x`. `None` is as if it were not given.
pub fn parse(
    command: Command,
    subcommand: Option<&str>,
    arguments: Vec<PathBuf>,
    keywords: &Bound<PyDict>,
) -> PyResult<ArgMatches> {
    let mut command = command.no_binary_name(true).disable_help_flag(true);
    command.build();
    let own = subcommand.and_then(|name| command.find_subcommand(name)).unwrap_or(&command);
    let mut words = Vec::from_iter(subcommand.map(OsString::from));
    for (keyword, value) in keywords {
        let option = option_named(own, &keyword.extract::<String>()?)?;
        if !value.is_none() {
            words.extend(words_of(option, &value)?);
        }
    }
    words.push("--".into());
    words.extend(arguments.into_iter().map(OsString::from));
    let options: Vec<_> =
        own.get_arguments().filter_map(|option| Some((option.to_string(), keyword_of(option)?))).collect();
    command.try_get_matches_from(words).map_err(|error| {
        let message =
            options.iter().fold(error.to_string(), |message, (usage, keyword)| message.replace(usage, keyword));
        // What follows the first paragraph is advice for a terminal.
        refused(message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "))
    })
}

fn keyword_of(option: &Arg) -> Option<String> {
    option.get_long().map(|name| name.replace('-', "_"))
}

fn option_named<'a>(command: &'a Command, keyword: &str) -> PyResult<&'a Arg> {
    let found =
        command.get_arguments().find(|option| keyword_of(option).as_deref() == Some(keyword.trim_end_matches('_')));
    found.ok_or_else(|| {
        let known: Vec<_> = command.get_arguments().filter_map(keyword_of).collect();
        PyTypeError::new_err(format!("there is no option `{keyword}`; the options are {}", known.join(", ")))
    })
}

fn words_of(option: &Arg, value: &Bound<PyAny>) -> PyResult<Vec<OsString>> {
    let flag = format!("--{}", option.get_long().unwrap_or_default());
    if !option.get_action().takes_values() {
        return Ok(Vec::from_iter(value.is_truthy()?.then(|| flag.into())));
    }
    let parts = parts_of(value)?;
    if parts.is_empty() || value.is_instance_of::<PyBool>() || value.is_instance_of::<PyDict>() {
        let keyword = keyword_of(option).unwrap_or_default();
        return Err(PyTypeError::new_err(format!(
            "`{keyword}` is {value}; give what follows {flag} in a command, or a list of those"
        )));
    }
    let joined = |part: &OsString| OsString::from_iter([flag.as_ref(), "=".as_ref(), part.as_os_str()]);
    Ok(if option.get_num_args().is_some_and(|count| count.min_values() > 1) {
        [flag.clone().into()].into_iter().chain(parts).collect()
    } else if matches!(option.get_action(), ArgAction::Append) {
        parts.iter().map(joined).collect()
    } else {
        vec![joined(&parts.join(",".as_ref()))]
    })
}

/// The text of a path or a number, or of each one in a list.
fn parts_of(value: &Bound<PyAny>) -> PyResult<Vec<OsString>> {
    let text = |item: &Bound<PyAny>| match item.extract::<PathBuf>() {
        Ok(path) => Ok(OsString::from(path)),
        Err(_) => item.str()?.extract(),
    };
    match value.try_iter() {
        Ok(items) if value.extract::<PathBuf>().is_err() => items.map(|item| text(&item?)).collect(),
        _ => Ok(vec![text(value)?]),
    }
}
