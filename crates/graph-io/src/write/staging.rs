//! Temporary files that become outputs by a rename, and their removal after an interrupt.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary files and new directories of this process, oldest first.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes half-written outputs, and new directories that are still empty.
///
/// This is for a signal handler's thread, just before it ends the process: from then on, every
/// attempt to start or finish an output blocks.
pub fn discard_unfinished() {
    let paths = unfinished();
    paths.iter().rev().for_each(|path| remove(path));
    std::mem::forget(paths);
}

/// Removes a file or an empty directory. A failure leaves nothing more to try.
fn remove(path: &Path) {
    let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
}

/// A path that we made. Dropping it removes the file, or the directory if it is empty.
#[derive(Debug)]
pub(super) struct Provisional(PathBuf);

impl Provisional {
    pub fn directory(path: &Path) -> io::Result<Self> {
        let mut paths = unfinished();
        fs::create_dir(path)?;
        paths.push(path.into());
        Ok(Self(path.into()))
    }

    /// A new file in `directory`, with the permissions that any new file gets.
    pub fn file(directory: &Path) -> io::Result<(Self, File)> {
        let mut paths = unfinished();
        let mut names = tempfile::Builder::new();
        let made = names.prefix(".nodelens-").make_in(directory, |path| File::create_new(path))?;
        let (file, path) = made.keep()?;
        paths.push(path.clone());
        Ok((Self(path), file))
    }

    /// Moves files to their places, with no interrupt between them.
    pub fn rename_all(moves: &[(Self, &Path)]) -> io::Result<()> {
        let mut paths = unfinished();
        for (Self(temporary), target) in moves {
            if let Ok(replaced) = fs::metadata(target) {
                fs::set_permissions(temporary, replaced.permissions())?;
            }
            fs::rename(temporary, target)?;
            paths.retain(|path| path != temporary);
        }
        Ok(())
    }
}

impl Drop for Provisional {
    fn drop(&mut self) {
        let mut paths = unfinished();
        if let Some(at) = paths.iter().position(|path| *path == self.0) {
            remove(&paths.remove(at));
        }
    }
}
