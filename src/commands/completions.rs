use clap::CommandFactory;
use serde_json::json;

use sinew_commands::Report;

pub fn run(shell: clap_complete::Shell) -> anyhow::Result<Report> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Arguments::command(), "sinew", &mut script);
    let text = String::from_utf8(script)?;
    Ok(Report { json: json!({"script": text}), text })
}
