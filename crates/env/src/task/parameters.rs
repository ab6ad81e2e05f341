//! The `terms` of a brain's file: one RON struct, which holds the shoves and then the task's own parameters.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error};
use sinew_model::{Result, file};

use super::{AnyTask, TaskKind};

#[derive(Deserialize)]
struct Shared {
    #[serde(default)]
    shoves: f64,
}

/// A task's parameters, read from among the terms.
struct Own<T>(T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Own<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let mut ignored = Vec::new();
        let task = serde_ignored::deserialize(deserializer, |field| ignored.push(field.to_string()))?;
        match ignored.iter().find(|&field| field != "shoves") {
            Some(field) => Err(D::Error::custom(format_args!("its task has no use for `{field}`"))),
            None => Ok(Self(task)),
        }
    }
}

pub(super) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    file::parse_ron(text).map(|Own(task)| task)
}

/// The task, and the shoves.
pub fn parse(kind: TaskKind, text: &str) -> Result<(AnyTask, f64)> {
    Ok((kind.parse_parameters(text)?, file::parse_ron::<Shared>(text)?.shoves))
}

pub fn to_text(task: &AnyTask, shoves: f64) -> String {
    let own = file::to_ron("", task, 2);
    let fields = own.trim().strip_prefix('(').and_then(|text| text.strip_suffix(')')).expect("a task is a struct");
    format!("(\n    shoves: {shoves:?},{}\n)", fields.trim_end())
}
