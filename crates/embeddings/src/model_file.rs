//! The file of a saved model: a line that says what it holds, and then MessagePack.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// One kind of saved model. Its value has a `format_version` field.
#[derive(Debug, Clone, Copy)]
pub struct ModelFile {
    /// The first line of its files.
    pub heading: &'static str,
    /// The newest version that this build reads.
    pub version: u32,
}

/// Why a saved model could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum UnreadableModel {
    #[error("its format {0} needs a newer nodelens; upgrade it")]
    Newer(u32),
    #[error("it is damaged, or is no such model ({0}); train and save the model again")]
    Damaged(String),
}

impl ModelFile {
    /// Whether `bytes` are a file of this kind.
    pub fn holds(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.heading.as_bytes())
    }

    /// The bytes of the file for `model`.
    pub fn write(self, model: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::from(self.heading);
        rmp_serde::encode::write_named(&mut bytes, model).expect("a model can be serialised");
        bytes
    }

    /// Reads what [`write`](Self::write) gave, or the same as JSON, as the first format had it.
    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, UnreadableModel> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }

        match self.parse::<Versioned>(bytes)?.format_version {
            newer if newer > self.version => Err(UnreadableModel::Newer(newer)),
            _ => self.parse(bytes),
        }
    }

    fn parse<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, UnreadableModel> {
        let parsed = match bytes.strip_prefix(self.heading.as_bytes()) {
            Some(packed) => rmp_serde::from_slice(packed).map_err(|error| error.to_string()),
            None => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
        };
        parsed.map_err(UnreadableModel::Damaged)
    }
}
