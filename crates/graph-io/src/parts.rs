//! A folder whose files are the parts of one table, as Spark, Dask and polars write them.

use std::io;
use std::path::{Path, PathBuf};

use crate::wording::some_of;

/// The deepest nesting of folders such as `year=2024/month=1`.
const MAX_DEPTH: usize = 8;

/// The parts in `folder`, in the order of their names.
pub(crate) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut parts = Vec::new();
    collect(folder, MAX_DEPTH, &mut parts)?;
    let name = |part: &PathBuf| part.file_name().unwrap_or_default().to_string_lossy().into_owned();
    parts.sort_by_cached_key(|part| {
        (part.parent().map(Path::to_owned), name(part).len(), name(part))
    });
    // The names of parts differ only in their numbers and hashes.
    let pattern = |part: &PathBuf| name(part).replace(|c: char| c.is_ascii_hexdigit(), "");
    match &parts[..] {
        [] => Err(io::Error::other("the folder holds no data file")),
        [first, others @ ..] if others.iter().all(|other| pattern(other) == pattern(first)) => {
            Ok(parts)
        }
        _ => Err(io::Error::other(format!(
            "it is a folder, and its files ({}) are not named as the parts of one table; name one",
            some_of(parts.iter().map(name))
        ))),
    }
}

fn collect(folder: &Path, depth: usize, parts: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Such as `_SUCCESS` and checksums.
        if name.starts_with(['.', '_']) {
            continue;
        }
        if path.is_file() {
            parts.push(path);
        } else if path.is_dir() && name.contains('=') && depth > 0 {
            collect(&path, depth - 1, parts)?;
        }
    }
    Ok(())
}

/// Whether the first lines of two texts are the same fields in another order.
pub(crate) fn have_reordered_headers(first: &[u8], other: &[u8]) -> bool {
    let fields = |text: &[u8]| {
        let line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        Vec::from_iter(line.split(|byte| b",;\t".contains(byte)).map(<[u8]>::to_vec))
    };
    let (mut first, mut other) = (fields(first), fields(other));
    let are_words = first.iter().all(|field| field.iter().any(u8::is_ascii_alphabetic));
    let differ = first != other;
    first.sort_unstable();
    other.sort_unstable();
    are_words && differ && first == other
}
