use sinew_learn::{Method, Settings};
use sinew_model::knob::{Knob, Value};

use crate::Report;

/// As a file for `train --settings`, with each setting's meaning above it.
pub fn run() -> anyhow::Result<Report> {
    let (mut settings, mut text, mut listed) = (Settings::default(), String::from("Settings(\n"), Vec::new());
    for method in Method::ALL {
        for (section, knobs) in settings.sections(method) {
            if listed.contains(&section) {
                continue;
            }
            listed.push(section);
            text += &format!("    {section}: (\n");
            for Knob { name, help, value } in knobs {
                let value = match value {
                    Value::Number(value, _) => value.to_string(),
                    Value::Count(value, _) => value.to_string(),
                    Value::Switch(value) => value.to_string(),
                };
                text += &format!("        // {help}\n        {name}: {value},\n");
            }
            text += "    ),\n";
        }
    }
    Ok(Report { text: text + ")", json: serde_json::to_value(settings)? })
}
