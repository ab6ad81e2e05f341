//! The whole program, run as users run it.

mod clinic;
mod commands;
mod formats;
mod fuzz;
#[cfg(feature = "gui")]
mod game;
mod humans;
mod networks;
mod outputs;
mod racing;
mod shared;
mod training;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use sinew_model::Table;

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, code: i32, words: &[&str]) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{arguments}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{message} should say {words:?}");
    }
}

/// How many of an evaluation's starts succeeded.
fn successes(evaluation: &Value) -> usize {
    evaluation["starts"].as_array().unwrap().iter().filter(|start| start["success"] == true).count()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The learner's own at its first test and at its last, from a `--curve`. A champion's score cannot tell if it learns.
fn first_and_last_scores(curve: &Path) -> [f64; 2] {
    let text = std::fs::read_to_string(curve).unwrap();
    let scores: Vec<_> = text.lines().skip(1).map(|line| line.split(',').nth(2).unwrap().parse().unwrap()).collect();
    [scores[0], scores[scores.len() - 1]]
}

fn table(path: &Path) -> Table {
    Table::open(path).unwrap()
}

#[track_caller]
fn column(table: &Table, title: &str) -> Vec<f64> {
    table.column(table.find(&[title.to_owned()]).unwrap().unwrap_or_else(|| panic!("no column {title}"))).unwrap()
}
