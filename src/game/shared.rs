//! What every screen may use.

use sinew_library::{Coach, Library, Preferences};

use super::dialogs::Dialogs;
use super::notices::Notices;
use super::sounds::Sounds;

pub struct Shared {
    pub library: Library,
    pub coach: Coach,
    pub notices: Notices,
    pub dialogs: Dialogs,
    pub sounds: Sounds,
    pub preferences: Preferences,
    /// Since the last frame.
    pub seconds: f64,
}
