//! Choosing a file. The game draws the dialog itself, so it needs nothing of the desktop, and the creatures keep running.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Event};
use egui_file_dialog::{DialogState, FileDialog};
use sinew_model::{Result, file, output};

use super::job::Job;

type Writer = Box<dyn FnOnce(&Path) -> Result<()> + Send + Sync>;

pub enum Answer {
    Open(PathBuf),
    /// Where it went, in words.
    Exported(Result<String>),
}

pub struct Dialogs {
    chooser: FileDialog,
    /// What is being exported, and the ending of its name.
    export: Option<(Writer, String)>,
    writing: Vec<Job<Result<String>>>,
}

impl Default for Dialogs {
    fn default() -> Self {
        let chooser = FileDialog::new().anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).default_size([820.0, 460.0]);
        Self { chooser: chooser.show_devices(false), export: None, writing: Vec::new() }
    }
}

impl Dialogs {
    pub fn open(&mut self) {
        self.export = None;
        self.chooser.pick_file();
    }

    pub fn export_text(&mut self, name: &str, extension: &str, text: String) {
        self.export(name, extension, move |path| file::save(path, |out| out.write_all(text.as_bytes())));
    }

    /// `name` is only suggested. `write` gets the path that the player chooses.
    pub fn export(
        &mut self,
        name: &str,
        extension: &str,
        write: impl FnOnce(&Path) -> Result<()> + Send + Sync + 'static,
    ) {
        let ending = format!(".{extension}");
        self.chooser.config_mut().default_file_name = name.replace(|c: char| !c.is_alphanumeric(), "-") + &ending;
        self.export = Some((Box::new(write), ending));
        self.chooser.save_file();
    }

    pub fn is_open(&self) -> bool {
        *self.chooser.state() == DialogState::Open
    }

    pub fn is_writing(&self) -> bool {
        !self.writing.is_empty()
    }

    /// Before the screens, since it takes the keys from them while it is open.
    pub fn show(&mut self, context: &egui::Context) -> Option<Answer> {
        if self.is_open() {
            self.chooser.update(context);
            context.input_mut(|input| {
                input.events.retain(|event| !matches!(event, Event::Key { .. }));
                input.keys_down.clear();
            });
        }
        if let Some(path) = self.chooser.take_picked() {
            let Some((write, ending)) = self.export.take() else { return Some(Answer::Open(path)) };
            self.writing.push(Job::start(move |_| export(path, &ending, write)));
        }
        let written = self.writing.iter_mut().find_map(Job::take);
        self.writing.retain(Job::is_running);
        written.map(Answer::Exported)
    }
}

/// The dialog asks before it replaces a file, but only of the name as it was typed.
fn export(typed: PathBuf, ending: &str, write: Writer) -> Result<String> {
    let path = if file::is_named(&typed, ending) { typed.clone() } else { typed.with_added_extension(&ending[1..]) };
    let kept = (path != typed && path.exists()).then(|| output::keep(&path, ending)).transpose()?;
    write(&path)?;
    let earlier = kept.map_or(String::new(), |kept| format!(". What was there is kept as {}", kept.display()));
    Ok(format!("Saved {}{earlier}", path.display()))
}
