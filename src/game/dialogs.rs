//! The system's file dialogs, on a thread of their own so that the creatures keep running.

use std::path::PathBuf;
use std::thread::JoinHandle;

use sinew_model::{Result, file};

pub enum Answer {
    Open(PathBuf),
    Exported(Result<PathBuf>),
}

#[derive(Default)]
pub struct Dialogs(Option<JoinHandle<Option<Answer>>>);

impl Dialogs {
    pub fn open(&mut self) {
        self.ask(|| {
            rfd::FileDialog::new()
                .add_filter("Creatures, brains and models", &["ron", "brain", "osim"])
                .pick_file()
                .map(Answer::Open)
        });
    }

    pub fn export(&mut self, name: &str, extension: &str, text: String) {
        let name = format!("{}.{extension}", name.replace(|c: char| !c.is_alphanumeric(), "-"));
        self.ask(move || {
            let path = rfd::FileDialog::new().set_file_name(name).save_file()?;
            Some(Answer::Exported(file::save(&path, |out| out.write_all(text.as_bytes())).map(|()| path)))
        });
    }

    fn ask(&mut self, dialog: impl FnOnce() -> Option<Answer> + Send + 'static) {
        self.0.get_or_insert_with(|| std::thread::spawn(dialog));
    }

    pub fn answer(&mut self) -> Option<Answer> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()?
    }
}
