//! The checks on an output's path, and the stream or file behind it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::staging::Provisional;
use crate::error::is_standard_stream;
use crate::nodes::ids_path;
use crate::{Error, parts};

/// What an output will hold, which decides the extensions that it may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A node table: `.csv`, `.tsv`, `.parquet`, `.emb`, `.npy` or `.json`.
    Table,
    /// A graph, edges with values, or pairs: `.csv`, `.tsv`, `.parquet`, or with spaces `.txt`,
    /// `.edges` or `.edgelist`.
    Edges,
    /// Labels: `.csv`, `.tsv`, `.parquet` or `.txt`.
    Labels,
    /// Any typed columns: `.csv`, `.tsv` or `.parquet`.
    Frame,
    /// Walks: `.txt` or `.walks` with spaces, `.csv` or `.tsv`.
    Walks,
    /// Bytes or JSON, under any name.
    Other,
}

impl Content {
    /// The first is the format of a stream.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Table => &["csv", "tsv", "emb", "npy", "json", "parquet"],
            Self::Edges => &["csv", "tsv", "txt", "edges", "edgelist", "parquet"],
            Self::Labels => &["csv", "tsv", "txt", "parquet"],
            Self::Frame => &["csv", "tsv", "parquet"],
            Self::Walks => &["txt", "walks", "csv", "tsv"],
            Self::Other => &[""],
        }
    }
}

/// Hands out a command's outputs, once they are known to be writable and to harm no input.
///
/// Keep it until they are written: dropping it removes the directories it made, if still empty.
/// The default is for a command that reads no file.
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    claimed: HashSet<PathBuf>,
    /// Under [`all_at_once`](Self::all_at_once), the files that wait for the commit.
    staged: Option<Staged>,
    /// Innermost first.
    directories: Vec<Provisional>,
}

/// Complete files under temporary names, each with its place.
#[derive(Debug, Clone, Default)]
struct Staged(Arc<Mutex<Vec<(Provisional, PathBuf)>>>);

impl Staged {
    fn lock(&self) -> MutexGuard<'_, Vec<(Provisional, PathBuf)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        // The files go first, so that their directories are empty.
        self.staged.iter().for_each(|staged| staged.lock().clear());
    }
}

impl Outputs {
    /// Starts with the files that the command reads.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let files = |input: &Path| {
            let file = if is_standard_stream(input) { Path::new("/dev/stdin") } else { input };
            let ids = (extension(input) == "npy").then(|| ids_path(input));
            let parts = parts::list(input).unwrap_or_default();
            std::iter::once(file.to_owned()).chain(ids).chain(parts)
        };
        let inputs = inputs.into_iter().flat_map(|input| files(input.as_ref())).collect();
        Self { inputs, claimed: HashSet::new(), staged: None, directories: Vec::new() }
    }

    /// Has written files wait under temporary names until [`commit`](Self::commit).
    #[must_use]
    pub fn all_at_once(mut self) -> Self {
        self.staged = Some(Staged::default());
        self
    }

    /// Where the file that was written last is waiting.
    pub fn last_staged(&self) -> Option<PathBuf> {
        self.staged.as_ref()?.lock().last().map(|(temporary, _)| temporary.path().to_owned())
    }

    /// Puts the waiting files in place and removes the `stale` ones, or else changes nothing.
    pub fn commit(&mut self, stale: &[PathBuf]) -> Result<(), Error> {
        let moves =
            Vec::from_iter(self.staged.iter().flat_map(|it| std::mem::take(&mut *it.lock())));
        let folder = moves.last().map_or(Path::new("."), |(_, target)| directory_of(target));
        Provisional::rename_all(&moves, stale)
            .map_err(|cause| Error::Write { path: folder.into(), cause })
    }

    /// Whether `path` is one of the files that the command reads.
    pub fn is_input(&self, path: &Path) -> bool {
        self.input_at(path).is_some()
    }

    fn input_at(&self, path: &Path) -> Option<&PathBuf> {
        // Opening a pipe to compare it would block.
        self.inputs.iter().find(|input| {
            path.is_file()
                && input.is_file()
                && same_file::is_same_file(input, path).unwrap_or(false)
        })
    }

    /// Makes a directory for outputs, and any missing above it.
    pub fn directory(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let mut make = || {
            let mut partial = PathBuf::new();
            for component in path.components() {
                partial.push(component);
                if !partial.exists() {
                    self.directories.insert(0, Provisional::directory(&partial)?);
                } else if !partial.is_dir() {
                    return refuse(format!("{} is a file, not a directory", partial.display()));
                }
            }
            Provisional::file(path).map(drop)
        };
        make().map_err(|cause| Error::Write { path: path.into(), cause })
    }

    /// Checks that `content` can be written to `path`. Nothing is written yet.
    pub fn claim(&mut self, path: impl AsRef<Path>, content: Content) -> Result<Output, Error> {
        let path = path.as_ref();
        let failed = |path: &Path, cause| Error::Write { path: path.into(), cause };
        let place = self.place(path).map_err(|cause| failed(path, cause))?;
        let (known, extension) = (content.extensions(), extension(path));
        let is_stream = !matches!(place, Place::File(..));
        let format = known.iter().find(|&&known| known == extension);
        let Some(&format) = format.or((is_stream || content == Content::Other).then(|| &known[0]))
        else {
            let advice = format!("its extension sets the format; use .{}", known.join(", ."));
            return Err(failed(path, io::Error::other(advice)));
        };
        let ids = (format == "npy").then(|| ids_path(path));
        let ids = ids.map(|ids| self.place(&ids).map_err(|cause| failed(&ids, cause)));
        Ok(Output { path: path.into(), format, place, ids: ids.transpose()? })
    }

    fn place(&mut self, path: &Path) -> io::Result<Place> {
        let stdout = Path::new("/dev/stdout");
        let path = if is_standard_stream(path) { stdout } else { path };
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("it is a directory; name a file in it");
        }
        let is_file = existing.as_ref().is_some_and(fs::Metadata::is_file);
        if let Some(input) = self.input_at(path) {
            return refuse(format!("that would overwrite the input {}", input.display()));
        }
        if path == stdout {
            return Ok(Place::StandardOutput);
        }
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|at| path.starts_with(at));
        if existing.is_some() && (!is_file || is_descriptor) {
            return Ok(Place::Stream(path.into()));
        }
        if is_file {
            // A rename would replace even a read-only file.
            File::options().write(true).open(path)?;
        }
        let file = resolve(path)?;
        Provisional::file(directory_of(&file))?;
        if !self.claimed.insert(file.clone()) {
            return refuse("another output goes to the same file");
        }
        Ok(Place::File(file, self.staged.clone()))
    }
}

fn refuse<T>(reason: impl ToString) -> io::Result<T> {
    Err(io::Error::other(reason.to_string()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn directory_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The real path of a file that need not exist, so that a link is written through, not replaced.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let directory = directory_of(path);
    if let Ok(target) = fs::read_link(path) {
        return resolve(&directory.join(target));
    }
    match path.file_name() {
        Some(name) if directory.is_dir() => Ok(directory.canonicalize()?.join(name)),
        Some(_) => refuse(format!("the directory {} does not exist", directory.display())),
        None => refuse("it is not the name of a file"),
    }
}

#[derive(Debug)]
enum Place {
    StandardOutput,
    /// A pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf, Option<Staged>),
}

/// An output that passed the checks of [`Outputs::claim`]. A file appears whole or not at all.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// The extension that names the format.
    pub(super) format: &'static str,
    place: Place,
    /// Where the ids of a `.npy` file go.
    ids: Option<Place>,
}

impl Output {
    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this goes to standard output, which should then carry nothing else.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.place, Place::StandardOutput)
    }

    pub(super) fn failed(&self, cause: io::Error) -> Error {
        Error::Write { path: self.path.clone(), cause }
    }

    pub(super) fn open(&self) -> io::Result<Sink<'_>> {
        Sink::open(&self.place)
    }

    pub(super) fn open_ids(&self) -> io::Result<Option<Sink<'_>>> {
        self.ids.as_ref().map(Sink::open).transpose()
    }
}

/// An output that is being written. Dropping it discards the file.
pub(super) struct Sink<'a> {
    pub writer: BufWriter<Box<dyn Write + Send>>,
    pending: Option<(Provisional, &'a Path, Option<&'a Staged>)>,
}

impl<'a> Sink<'a> {
    fn open(place: &'a Place) -> io::Result<Self> {
        let (writer, pending): (Box<dyn Write + Send>, _) = match place {
            Place::StandardOutput => (Box::new(io::stdout()), None),
            Place::Stream(path) => (Box::new(File::options().append(true).open(path)?), None),
            Place::File(path, staged) => {
                let (temporary, file) = Provisional::file(directory_of(path))?;
                (Box::new(file), Some((temporary, path.as_path(), staged.as_ref())))
            }
        };
        Ok(Self { writer: BufWriter::new(writer), pending })
    }

    /// Puts files in place, once all of them are complete.
    pub fn finish(sinks: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let mut moves = Vec::new();
        for mut sink in sinks {
            sink.writer.flush()?;
            match sink.pending {
                Some((file, place, Some(staged))) => staged.lock().push((file, place.into())),
                Some((file, place, None)) => moves.push((file, place.into())),
                None => {}
            }
        }
        Provisional::rename_all(&moves, &[])
    }
}
