//! Temporary files that become outputs by a rename, and their removal after an interrupt.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary files and new directories of this process. A directory sorts before its files.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes half-written outputs, and new directories that are still empty.
///
/// This is for a signal handler's thread, just before it ends the process: from then on, every
/// attempt to start or finish an output blocks.
pub fn discard_unfinished() {
    let paths = unfinished();
    let (directories, files): (Vec<_>, Vec<_>) = paths.iter().rev().partition(|path| path.is_dir());
    files.into_iter().chain(directories).for_each(|path| remove(path));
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
        paths.insert(path.into());
        Ok(Self(path.into()))
    }

    /// A new file in `directory`, with the permissions that any new file gets.
    pub fn file(directory: &Path) -> io::Result<(Self, File)> {
        let mut paths = unfinished();
        let (file, path) = new_file(directory)?;
        paths.insert(path.clone());
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Moves files to their places and removes the `stale` ones: all of that or none, with no
    /// interrupt between the steps.
    pub fn rename_all(moves: &[(Self, PathBuf)], stale: &[PathBuf]) -> io::Result<()> {
        let _no_interrupt = unfinished();
        let mut journal = Journal::default();
        let is_one_step = moves.len() + stale.len() == 1;
        for (Self(temporary), target) in moves {
            if let Ok(replaced) = fs::metadata(target) {
                fs::set_permissions(temporary, replaced.permissions())?;
                if !is_one_step {
                    journal.set_aside(target)?;
                }
            }
            journal.rename(temporary, target)?;
        }
        stale.iter().try_for_each(|path| journal.set_aside(path))?;
        journal.renames.clear();
        Ok(())
    }
}

impl Drop for Provisional {
    fn drop(&mut self) {
        if unfinished().remove(&self.0) {
            remove(&self.0);
        }
    }
}

fn new_file(directory: &Path) -> io::Result<(File, PathBuf)> {
    let mut names = tempfile::Builder::new();
    Ok(names.prefix(".nodelens-").make_in(directory, |path| File::create_new(path))?.keep()?)
}

/// Renames that are undone when it is dropped, unless they were cleared from it.
#[derive(Default)]
struct Journal {
    renames: Vec<(PathBuf, PathBuf)>,
    /// Where replaced files wait until nothing can fail any more.
    set_aside: Vec<PathBuf>,
}

impl Journal {
    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)?;
        self.renames.push((from.into(), to.into()));
        Ok(())
    }

    fn set_aside(&mut self, file: &Path) -> io::Result<()> {
        let (_, aside) = new_file(file.parent().unwrap_or(file))?;
        self.set_aside.push(aside.clone());
        self.rename(file, &aside)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // A file that cannot be put back must at least not be removed.
        if self.renames.iter().rev().try_for_each(|(from, to)| fs::rename(to, from)).is_ok() {
            self.set_aside.iter().for_each(|path| remove(path));
        }
    }
}

#[cfg(test)]
#[test]
fn a_failed_rename_undoes_those_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, lost] = ["old", "new", "no/such"].map(|name| folder.path().join(name));
    fs::write(&old, "before").unwrap();
    let moves =
        [&old, &new, &lost].map(|to| (Provisional::file(folder.path()).unwrap().0, to.clone()));
    assert!(Provisional::rename_all(&moves, &[]).is_err());
    drop(moves);
    assert_eq!(fs::read_to_string(&old).unwrap(), "before");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
