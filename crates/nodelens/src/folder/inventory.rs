//! The list of the files that a run wrote, by which the next run tells them from the user's own.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path};

use nodelens_results::{Kind, Results, parse_versioned};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Layout, PAGE, RESULTS, read_results};
use crate::Error;

pub(super) const FILE: &str = ".nodelens-files.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Inventory {
    format_version: u32,
    /// A table has a checksum, because one that the user has edited is the user's.
    files: BTreeMap<String, Option<String>>,
}

impl Default for Inventory {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, files: BTreeMap::new() }
    }
}

impl Inventory {
    /// What was last written to `folder`.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        match fs::read_to_string(&path) {
            Ok(text) => parse_versioned(&text, FORMAT_VERSION).map_err(Error::in_file(&path)),
            Err(_) => Ok(Self::inferred(folder)),
        }
    }

    /// Without a list, as after a copy that skipped hidden files, the results say what is theirs.
    fn inferred(folder: &Path) -> Self {
        let mut names = Vec::new();
        if let Ok(results) = read_results(&folder.join(RESULTS)) {
            names.push(RESULTS.to_owned());
            names.extend(tables_and_figures(&results));
        }
        let page = fs::read_to_string(folder.join(PAGE)).unwrap_or_default();
        if page.contains("nodelens report on") {
            names.push(PAGE.to_owned());
        }
        Self { files: names.into_iter().map(|name| (name, None)).collect(), ..Self::default() }
    }

    /// The listed files. A name that would lead out of the folder is none of them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_inside =
            |name: &&str| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        self.files.keys().map(String::as_str).filter(is_inside)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Whether the file `name`, which is at `path`, is listed and has not changed.
    pub fn vouches_for(&self, name: &str, path: &Path) -> bool {
        // A report that was drawn apart from its results does not say which figures are its own.
        let is_lone_report = self.files.len() == 1 && self.lists(PAGE);
        match self.files.get(name) {
            None if is_lone_report => name.ends_with(".svg"),
            Some(Some(expected)) => checksum(path).is_ok_and(|found| found == *expected),
            listed => listed.is_some() && path.is_file(),
        }
    }

    /// Lists `name`, with the checksum of the file at `contents` if there is one.
    pub fn add(&mut self, name: &str, contents: Option<&Path>) -> Result<(), Error> {
        let checksum = contents.map(|path| checksum(path).map_err(Error::unreadable(path)));
        self.files.insert(name.to_owned(), checksum.transpose()?);
        Ok(())
    }

    /// Lists `name` as `earlier` does.
    pub fn adopt(&mut self, name: &str, earlier: &Self) {
        self.files.insert(name.to_owned(), earlier.files[name].clone());
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}

/// The files that were written with `results`.
fn tables_and_figures(results: &Results) -> Vec<String> {
    let (layout, mut names) = (Layout { graphs: results.comparisons.len() }, Vec::new());
    for (number, comparison) in results.comparisons.iter().enumerate() {
        let (graph, entries) = (&comparison.graph.name, &comparison.ranking);
        let used_features = entries.iter().any(|entry| {
            entry.name.contains("features")
                || entry.metrics.keys().any(|it| it.question().is_about_features())
        });
        names.extend(used_features.then(|| layout.features(number, graph)));
        let kept = entries.iter().filter(|entry| {
            results.plan["keep_embeddings"] == true
                && !matches!(entry.kind, Kind::Given | Kind::Baseline)
        });
        names.extend(kept.map(|entry| layout.embedding(number, graph, &entry.name)));
        let figures = nodelens_report::figures(comparison).unwrap_or_default();
        names.extend(figures.iter().map(|figure| layout.figure(number, graph, &figure.name)));
    }
    names
}
