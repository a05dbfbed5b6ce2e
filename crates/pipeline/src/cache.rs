//! Results on disk, under a hash of everything that they depend on.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytemuck::cast_slice;
use nodelens_graph_core::Graph;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::error::Error;

/// A hash of the serialised form of `value`.
pub(crate) fn fingerprint(value: &impl Serialize) -> u128 {
    let mut hasher = io::BufWriter::new(Xxh3Default::new());
    rmp_serde::encode::write(&mut hasher, value).expect("hashing cannot fail");
    hasher.flush().expect("hashing cannot fail");
    hasher.get_ref().digest128()
}

/// A hash of a graph's ids, edges and weights, taken straight from its arrays.
pub(crate) fn graph_fingerprint(graph: &Graph) -> u128 {
    let arcs = graph.outgoing();
    let arrays: [&[u8]; 3] = [
        cast_slice(arcs.offsets()),
        cast_slice(arcs.targets()),
        cast_slice(arcs.weights().unwrap_or_default()),
    ];
    fingerprint(&(graph.ids(), graph.direction(), arrays.map(xxh3_128)))
}

/// The compact binary form in which values are cached, and sent to other processes.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("our own types serialise")
}

/// Reads what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    rmp_serde::from_slice(bytes).map_err(|error| Error::Decode(error.to_string()))
}

fn failed_at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Cache { path: path.to_owned(), cause }
}

/// A folder of computed results. The default cache stores nothing.
///
/// An entry is its checksum and then its value. One that is damaged or cut short is a miss, so it
/// is computed again. Entries belong to one build, and the folder can be deleted at any time.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    build: u128,
}

impl Cache {
    /// Opens or creates `folder`, for results of the code in the file `program`, or else in the
    /// running program.
    pub fn open(folder: &Path, program: Option<&Path>) -> Result<Self, Error> {
        let program = program.map_or_else(std::env::current_exe, |path| Ok(path.to_owned()));
        fs::create_dir_all(folder).map_err(failed_at(folder))?;
        let build = xxh3_128(&program.and_then(fs::read).map_err(failed_at(folder))?);
        Ok(Self { folder: Some(folder.to_owned()), build })
    }

    /// Keys are made on demand, because hashing a large graph is wasted without a folder.
    fn path<K: Serialize>(&self, key: impl FnOnce() -> K) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        Some(folder.join(format!("{:032x}", fingerprint(&(self.build, key())))))
    }

    pub(crate) fn get<T: DeserializeOwned, K: Serialize>(
        &self,
        key: impl FnOnce() -> K,
    ) -> Option<T> {
        let entry = fs::read(self.path(key)?).ok()?;
        let (checksum, value) = entry.split_first_chunk()?;
        (*checksum == xxh3_128(value).to_le_bytes()).then(|| decode(value).ok())?
    }

    pub(crate) fn put<K: Serialize>(
        &self,
        key: impl FnOnce() -> K,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        let Some(path) = self.path(key) else { return Ok(()) };
        let value = encode(value);
        let write = |mut file: fs::File| {
            file.write_all(&xxh3_128(&value).to_le_bytes())?;
            file.write_all(&value)
        };
        fs::File::create(&path).and_then(write).map_err(failed_at(&path))
    }

    pub(crate) fn get_or_compute<T: Serialize + DeserializeOwned, K: Serialize>(
        &self,
        key: impl Fn() -> K,
        compute: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = compute()?;
        self.put(key, &value)?;
        Ok(value)
    }
}
