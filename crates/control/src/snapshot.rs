//! Whatever changes as an episode runs can be saved, and restored to the bit.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_model::{Result, file};

/// Deriving `Serialize` and `Deserialize` gives this.
pub trait Snapshot {
    fn save(&self) -> Vec<u8>;
    fn restore(&mut self, bytes: &[u8]) -> Result<()>;
}

impl<T: Serialize + DeserializeOwned> Snapshot for T {
    fn save(&self) -> Vec<u8> {
        file::to_postcard(self)
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        *self = file::from_postcard(bytes)?;
        Ok(())
    }
}
