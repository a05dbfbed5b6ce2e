//! From a path to bytes, unpacked and within the limits, and from bytes to text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use nodelens_graph_core::limits::check_memory;

use crate::error::{Fault, Parsed, is_standard_stream};
use crate::limits::MAX_LINE_BYTES;
use crate::wording::some_of;
use crate::{Encoding, Error};

pub(crate) const NPY: &[u8] = b"\x93NUMPY";
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";

/// Files that people pass by mistake, by their first bytes.
const UNREADABLE: [(&[u8], &str); 7] = [
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (b"PAR1\x15", "a Parquet file; save it as CSV"),
    (b"MATLAB 5.0", "a MATLAB file; save the matrix in Matrix Market format"),
    (b"\xfd7zXZ", "packed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"),
    (b"BZh91AY", "packed with bzip2; unpack it first"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the data with `git lfs pull`"),
];

/// The content of a file.
pub(crate) struct Source {
    pub path: PathBuf,
    /// The name of the unpacked file, in lower case.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if is_standard_stream(path) {
            return Self::new(path, io::stdin().lock());
        }
        Self::new(path, File::open(path).map_err(|cause| Error::Read { path: path.into(), cause })?)
    }

    pub fn new(path: &Path, reader: impl Read) -> Result<Self, Error> {
        let name = path.to_string_lossy().into_owned();
        let (name, bytes) =
            unpack(name, reader).map_err(|cause| Error::Read { path: path.into(), cause })?;
        let name = name.to_lowercase().trim_end_matches(".gz").to_owned();
        Ok(Self { path: path.into(), name, bytes })
    }

    /// Runs a parser on the text, and gives its fault a file and a line.
    pub fn parse<T>(
        &self,
        encoding: Encoding,
        parser: impl FnOnce(&str) -> Parsed<T>,
    ) -> Result<T, Error> {
        let (text, used, malformed) = encoding.0.decode(&self.bytes);
        if malformed {
            let message = format!(
                "this is not {} text; name the encoding, as in --encoding windows-1252",
                used.name()
            );
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(Fault::at(offset, message).locate(&self.path, &text));
        }
        parser(&text).map_err(|fault| fault.locate(&self.path, &text))
    }
}

fn unpack(mut name: String, reader: impl Read) -> io::Result<(String, Vec<u8>)> {
    let mut bytes = read_all(reader)?;
    if bytes.starts_with(ZIP) {
        (name, bytes) = unzip(&bytes)?;
    }
    if bytes.starts_with(GZIP) {
        bytes = read_all(flate2::bufread::MultiGzDecoder::new(&bytes[..])).map_err(|error| {
            let damaged = error.kind() != io::ErrorKind::Other;
            let cause = if damaged { "the gzip data is damaged or cut short: " } else { "" };
            io::Error::other(format!("{cause}{error}"))
        })?;
    }
    let tar = bytes.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ");
    let known = UNREADABLE.iter().find(|(magic, _)| bytes.starts_with(magic));
    match known.map(|known| known.1).or(tar.then_some("a tar archive; unpack it first")) {
        Some(what) => Err(io::Error::other(format!("it is {what}"))),
        None => Ok((name, bytes)),
    }
}

/// The one data file in an archive.
fn unzip(bytes: &[u8]) -> io::Result<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let names = archive.file_names().map(|name| name.map(String::from));
    let names: Vec<String> = names.collect::<Result<_, _>>()?;
    if names.iter().any(|name| name == "[Content_Types].xml" || name == "mimetype") {
        return Err(io::Error::other("it is a workbook; save the sheet as CSV"));
    }
    let is_data = |name: &&String| {
        let file = name.rsplit('/').next().unwrap_or_default().to_lowercase();
        let aside = [".", "readme", "license", "licence", "citing", "meta."];
        !file.is_empty() && !aside.iter().any(|start| file.starts_with(start))
    };
    match names.iter().filter(is_data).collect::<Vec<_>>()[..] {
        [name] => Ok((name.clone(), read_all(archive.by_name(name)?)?)),
        [] => Err(io::Error::other("the archive holds no data file")),
        ref several => Err(io::Error::other(format!(
            "the archive holds several files ({}); unpack the one to read",
            some_of(several)
        ))),
    }
}

/// Reads in steps, so that an endless line or a compression bomb is stopped on the way.
fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    const STEP: usize = 1 << 20;
    let (mut bytes, mut line_start) = (Vec::new(), 0);
    loop {
        let start = bytes.len();
        if start > 0 && bytes.capacity() - start < STEP {
            // What is parsed from a text takes at least as much room again.
            check_memory("reading it", 2.0 * start as f64).map_err(io::Error::other)?;
            bytes.try_reserve_exact(start / 4 + STEP)?;
        }
        let read = reader.by_ref().take(STEP as u64).read_to_end(&mut bytes)?;
        if let Some(end) = memchr::memrchr2(b'\n', b'\r', &bytes[start..]) {
            line_start = start + end + 1;
        }
        let binary = [NPY, GZIP, ZIP].iter().any(|magic| bytes.starts_with(magic));
        if bytes.len() - line_start > MAX_LINE_BYTES && !binary {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(io::Error::other(format!("a line is longer than the limit of {limit} MB")));
        }
        if read < STEP {
            return Ok(bytes);
        }
    }
}
