//! The player's preferences, kept beside the library.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sinew_model::{Result, file};

use crate::folder::save_text;

const FORMAT: u32 = 1;
const FILE: &str = "settings.ron";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[serde(rename = "Settings")]
pub struct Preferences {
    format: u32,
    /// On top of the scale that fits the window.
    pub scale: f32,
    pub shows_hints: bool,
    /// Starting one training leaves the others running.
    pub trains_several: bool,
    pub is_muted: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { format: FORMAT, scale: 1.0, shows_hints: true, trains_several: false, is_muted: false }
    }
}

impl Preferences {
    pub const SCALES: [f32; 5] = [0.8, 0.9, 1.0, 1.15, 1.3];

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let preferences =
            if path.exists() { file::read(&path, 1, |text| file::from_ron(text, FORMAT))? } else { Self::default() };
        Ok(Self {
            scale: if Self::SCALES.contains(&preferences.scale) { preferences.scale } else { 1.0 },
            ..preferences
        })
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        save_text(&folder.join(FILE), &file::to_ron("Settings", self, 1))
    }
}

#[test]
fn format_1_opens_whole() {
    let preferences = Preferences::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/formats").as_ref()).unwrap();
    assert!(
        preferences == Preferences { format: 1, scale: 1.15, shows_hints: false, trains_several: true, is_muted: true }
    );
}
