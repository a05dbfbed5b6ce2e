//! From a path to bytes, unpacked and within the limits, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Parameter, message};
use quick_xml::events::Event;
use rayon::prelude::*;

use crate::error::{Fault, Parsed, is_standard_stream, line_at};
use crate::limits::MAX_LINE_BYTES;
use crate::wording::some_of;
use crate::{Encoding, Error, parts};

pub(crate) const NPY: &[u8] = b"\x93NUMPY";
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";

/// Files that people pass by mistake, by their first bytes.
const UNREADABLE: [(&[u8], &str); 6] = [
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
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
    /// If it is a folder, each of its files and where that starts among the bytes.
    parts: Vec<(PathBuf, usize)>,
}

/// Text can start with `PAR1` too, which is a gene.
fn is_parquet(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'A', b'R', b'1', next, ..] if *next < b' ' && !next.is_ascii_whitespace())
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if is_standard_stream(path) {
            return Self::new(path, io::stdin().lock());
        }
        if path.is_dir() {
            return Self::of_parts(path);
        }
        Self::unpacked(path, read_file(path))
    }

    /// The files of a folder, one after another. Readers of text skip a header that repeats.
    fn of_parts(folder: &Path) -> Result<Self, Error> {
        let failed = |cause| Error::Read { path: folder.into(), cause };
        let mut all =
            Self { path: folder.into(), name: String::new(), bytes: Vec::new(), parts: Vec::new() };
        for path in parts::list(folder).map_err(failed)? {
            let part = Self::unpacked(&path, read_file(&path))?;
            if !part.is_parquet() && parts::have_reordered_headers(&all.bytes, &part.bytes) {
                let message = "its columns are in another order than those of the first part";
                return Err(Fault::at(0, message).locate(&path, ""));
            }
            if part.bytes.is_empty() {
                continue;
            }
            all.bytes.try_reserve(part.bytes.len() + 1).map_err(|error| failed(error.into()))?;
            all.parts.push((path, all.bytes.len()));
            all.bytes.extend_from_slice(&part.bytes);
            all.bytes.extend((!part.is_parquet() && !part.bytes.ends_with(b"\n")).then_some(b'\n'));
            all.name = part.name;
        }
        Ok(all)
    }

    pub fn is_parquet(&self) -> bool {
        is_parquet(&self.bytes)
    }

    /// The path and the bytes of each part, of which a file is its only one.
    pub fn part_ranges(&self) -> Vec<(PathBuf, Range<usize>)> {
        if self.parts.is_empty() {
            return vec![(self.path.clone(), 0..self.bytes.len())];
        }
        let ends = self.parts.iter().skip(1).map(|part| part.1).chain([self.bytes.len()]);
        self.parts
            .iter()
            .zip(ends)
            .map(|((path, start), end)| (path.clone(), *start..end))
            .collect()
    }

    /// The first bytes as text, which is enough to see what the file declares.
    pub fn start(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes[..self.bytes.len().min(256)]).0
    }

    /// The encoding in an XML declaration.
    fn declared_encoding(&self) -> Option<Encoding> {
        let start = self.start();
        let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(&start).read_event() else {
            return None;
        };
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        let Encoding(declared) = declaration.encoding()?.ok()?.parse().ok()?;
        Some(Encoding(declared.output_encoding()))
    }

    /// Gives a fault its file and its line, which for a folder are those of a part.
    fn locate(&self, fault: Fault, text: &str) -> Error {
        let mut error = fault.locate(&self.path, text);
        if let Error::Input { path, line: Some(line), .. } = &mut error {
            let starts_above = |part: &(PathBuf, usize)| line_at(text, part.1) <= *line;
            if let Some((part, start)) =
                self.parts[..self.parts.partition_point(starts_above)].last()
            {
                (*path, *line) = (part.clone(), *line + 1 - line_at(text, *start));
            }
        }
        error
    }

    pub fn new(path: &Path, reader: impl Read) -> Result<Self, Error> {
        Self::unpacked(path, read_all(reader))
    }

    fn unpacked(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Self, Error> {
        let unpacked = bytes.and_then(|bytes| unpack(path.to_string_lossy().into_owned(), bytes));
        let (name, bytes) = unpacked.map_err(|cause| Error::Read { path: path.into(), cause })?;
        let name = name.to_lowercase().trim_end_matches(".gz").to_owned();
        Ok(Self { path: path.into(), name, bytes, parts: Vec::new() })
    }

    /// Runs a parser on the text, and gives its fault a file and a line.
    pub fn parse<T>(
        &self,
        encoding: Encoding,
        parser: impl FnOnce(&str) -> Parsed<T>,
    ) -> Result<T, Error> {
        let declared = self.declared_encoding().filter(|_| encoding == Encoding::default());
        let encoding = declared.unwrap_or(encoding);
        let (text, used, malformed) = encoding.0.decode(&self.bytes);
        if malformed {
            let message = message!(
                format!("this is not {} text; name the encoding, as in ", used.name()),
                Parameter::Encoding.set_to("windows-1252")
            );
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(self.locate(Fault::at(offset, message), &text));
        }
        parser(&text).map_err(|fault| self.locate(fault, &text))
    }
}

fn unpack(mut name: String, mut bytes: Vec<u8>) -> io::Result<(String, Vec<u8>)> {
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

/// The most that is read before the limit on lines is checked.
const STEP: usize = 1 << 20;

/// Reads a large file on all threads: filling fresh memory costs as much as parsing it.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    // Pipes and devices have no size. If the file is too large, the stepwise reading says why.
    if size <= STEP || check_memory("the file", 3.0 * size as f64).is_err() {
        return read_all(file);
    }
    let (mut bytes, mut lines) = (vec![0; size], LineLimit::default());
    for start in (0..size).step_by(MAX_LINE_BYTES) {
        let end = size.min(start + MAX_LINE_BYTES);
        bytes[start..end]
            .par_chunks_mut(STEP)
            .enumerate()
            .try_for_each(|(step, block)| read_at(&file, block, (start + step * STEP) as u64))?;
        (start..end)
            .step_by(STEP)
            .try_for_each(|at| lines.check(&bytes[..end.min(at + STEP)], at))?;
    }
    Ok(bytes)
}

#[cfg(unix)]
fn read_at(file: &File, block: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, block, offset)
}

/// Other systems move the handle's one offset, so the threads take turns.
#[cfg(not(unix))]
fn read_at(mut file: &File, block: &mut [u8], offset: u64) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    file.read_exact(block)
}

/// Reads in steps, so that an endless line or a compression bomb is stopped on the way.
fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let (mut bytes, mut lines) = (Vec::new(), LineLimit::default());
    loop {
        let start = bytes.len();
        if start > 0 && bytes.capacity() - start < STEP {
            // What is parsed from a text takes at least as much room again.
            check_memory("reading it", 2.0 * start as f64).map_err(io::Error::other)?;
            bytes.try_reserve_exact(start / 4 + STEP)?;
        }
        let read = reader.by_ref().take(STEP as u64).read_to_end(&mut bytes)?;
        lines.check(&bytes, start)?;
        if read < STEP {
            return Ok(bytes);
        }
    }
}

/// Watches the length of the last line, as a file grows.
#[derive(Default)]
struct LineLimit {
    line_start: usize,
}

impl LineLimit {
    /// The bytes from `new` on were not seen before.
    fn check(&mut self, bytes: &[u8], new: usize) -> io::Result<()> {
        if let Some(end) = memchr::memrchr2(b'\n', b'\r', &bytes[new..]) {
            self.line_start = new + end + 1;
        }
        let binary =
            [NPY, GZIP, ZIP].iter().any(|magic| bytes.starts_with(magic)) || is_parquet(bytes);
        if bytes.len() - self.line_start > MAX_LINE_BYTES && !binary {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(io::Error::other(format!("a line is longer than the limit of {limit} MB")));
        }
        Ok(())
    }
}
