use serde_json::json;
use sinew_learn::Settings;
use sinew_model::knob::{Knob, Value};

use crate::Report;

/// As a file for `train --settings`, with each setting's meaning above it.
pub fn run() -> anyhow::Result<Report> {
    let (mut settings, mut json) = (Settings::default(), json!({}));
    for Knob { section, name, value, .. } in settings.all_knobs() {
        json[section][name] = match value {
            Value::Number(value, _) => json!(value),
            Value::Count(value, _) => json!(value),
            Value::Switch(value) => json!(value),
        };
    }
    Ok(Report { text: settings.to_text(), json })
}
