//! The system's file dialogs. The creatures keep running while one is open.

use std::path::{Path, PathBuf};

use sinew_model::{Result, file};

use super::job::Job;

pub enum Answer {
    Open(PathBuf),
    Exported(Result<PathBuf>),
}

#[derive(Default)]
pub struct Dialogs(Job<Option<Answer>>);

impl Dialogs {
    pub fn open(&mut self) {
        self.ask(|| {
            rfd::FileDialog::new()
                .add_filter(
                    "All that Sinew opens",
                    &["ron", "brain", "replay", "therapist", "osim", "mot", "sto", "csv", "tsv", "txt"],
                )
                .pick_file()
                .map(Answer::Open)
        });
    }

    pub fn export_text(&mut self, name: &str, extension: &str, text: String) {
        self.export(name, extension, move |path| file::save(path, |out| out.write_all(text.as_bytes())));
    }

    /// `name` is only suggested. `write` gets the path that the player chooses.
    pub fn export(&mut self, name: &str, extension: &str, write: impl FnOnce(&Path) -> Result<()> + Send + 'static) {
        let name = format!("{}.{extension}", name.replace(|c: char| !c.is_alphanumeric(), "-"));
        self.ask(move || {
            let path = rfd::FileDialog::new().set_file_name(name).save_file()?;
            Some(Answer::Exported(write(&path).map(|()| path)))
        });
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_running()
    }

    fn ask(&mut self, dialog: impl FnOnce() -> Option<Answer> + Send + 'static) {
        if !self.is_busy() {
            self.0 = Job::start(|_| dialog());
        }
    }

    pub fn answer(&mut self) -> Option<Answer> {
        self.0.take()?
    }
}
