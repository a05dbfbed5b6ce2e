//! The folder of results. It changes as a whole or not at all, and never loses a user's own file.

mod inventory;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use nodelens_graph_core::Dataset;
use nodelens_graph_io::{Content, Output, Outputs};
use nodelens_pipeline::Plan;
use nodelens_report as report;
use nodelens_results::{Comparison, Results};

use crate::Error;
use inventory::Inventory;

/// The report, in a folder of results.
pub(crate) const PAGE: &str = "report.html";
const RESULTS: &str = "results.json";

/// Reads a `results.json`.
pub fn read_results(path: &Path) -> Result<Results, Error> {
    let text = std::fs::read_to_string(path).map_err(Error::unreadable(path))?;
    Results::from_json(&text).map_err(Error::in_file(path))
}

/// Fills the folder `output` with `results`, their tables and their report, in place of an
/// earlier run's.
pub fn write_results(mut results: Results, output: &Path) -> Result<(), Error> {
    let mut folder = Folder::for_run(output, Vec::new(), results.comparisons.len())?;
    for (number, comparison) in results.comparisons.iter_mut().enumerate() {
        folder.write_tables(number, comparison)?;
    }
    folder.finish(&results)
}

/// Draws the report of the `results` that were read from the file `source` into the folder `output`.
/// Only an earlier report and its figures are replaced.
pub fn write_report(results: &Results, source: &Path, output: &Path) -> Result<(), Error> {
    let mut folder = Folder::open(output, vec![source.to_owned()], results.comparisons.len())?;
    folder.write_report(results)?;
    folder.commit(|name| !name.ends_with(".svg"))
}

/// A folder that is being written. Each file is checked when it is first asked for, so ask before
/// computing.
pub(crate) struct Folder {
    path: PathBuf,
    layout: Layout,
    /// What an earlier run wrote here.
    earlier: Inventory,
    claimed: BTreeMap<String, Output>,
    written: Inventory,
    outputs: Outputs,
}

/// The names of the files, from the folder on.
#[derive(Clone, Copy)]
struct Layout {
    /// With several graphs, each has a folder of its own for its tables and figures.
    graphs: usize,
}

impl Layout {
    fn of_graph(self, number: usize, graph: &str, file: &str) -> String {
        match self.graphs {
            1 => file.to_owned(),
            _ => format!("{}-{}/{file}", number + 1, file_name(graph)),
        }
    }

    fn features(self, number: usize, graph: &str) -> String {
        self.of_graph(number, graph, "features.csv")
    }

    fn clusters(self, number: usize, graph: &str) -> String {
        self.of_graph(number, graph, "clusters.csv")
    }

    fn embedding(self, number: usize, graph: &str, name: &str) -> String {
        self.of_graph(number, graph, &format!("embeddings/{}.csv", file_name(name)))
    }

    fn figure(self, number: usize, graph: &str, name: &str) -> String {
        self.of_graph(number, graph, &format!("figures/{name}.svg"))
    }
}

/// `name` with only such characters as any file system takes.
fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"-.=+@".contains(c), "_")
}

impl Folder {
    fn open(path: &Path, inputs: Vec<PathBuf>, graphs: usize) -> Result<Self, Error> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let mut folder = Self {
            path: path.into(),
            layout: Layout { graphs },
            earlier: Inventory::of(path)?,
            claimed: BTreeMap::new(),
            written: Inventory::default(),
            outputs: Outputs::new(inputs).all_at_once(),
        };
        folder.claim(PAGE, Content::Other)?;
        Ok(folder)
    }

    /// A folder for the results of so many `graphs`, which are read from `inputs`.
    pub fn for_run(path: &Path, inputs: Vec<PathBuf>, graphs: usize) -> Result<Self, Error> {
        let mut folder = Self::open(path, inputs, graphs)?;
        folder.claim(RESULTS, Content::Other)?;
        Ok(folder)
    }

    fn claim(&mut self, name: &str, content: Content) -> Result<&Output, Error> {
        if !self.claimed.contains_key(name) {
            let path = self.path.join(name);
            self.outputs.directory(path.parent().unwrap_or(&self.path))?;
            let output = self.outputs.claim(&path, content)?;
            if path.is_file() && !self.earlier.vouches_for(name, &path) {
                let cause = std::io::Error::other(
                    "that would overwrite a file that nodelens did not write, or that was changed \
                     since; move it, or choose another folder",
                );
                return Err(nodelens_graph_io::Error::Write { path, cause }.into());
            }
            self.claimed.insert(name.to_owned(), output);
        }
        Ok(&self.claimed[name])
    }

    /// Writes a file under a temporary name. Tables are noted with their checksums.
    fn write(
        &mut self,
        name: &str,
        content: Content,
        write: impl FnOnce(&Output) -> Result<(), nodelens_graph_io::Error>,
    ) -> Result<(), Error> {
        write(self.claim(name, content)?)?;
        let staged = self.outputs.last_staged().filter(|_| content == Content::Table);
        self.written.add(name, staged.as_deref())
    }

    /// Checks that the tables which `plan` gives for `dataset` can be written.
    pub fn check_tables(
        &mut self,
        number: usize,
        dataset: &Dataset,
        plan: &Plan,
    ) -> Result<(), Error> {
        let tables = plan.tables(dataset)?;
        if tables.features {
            self.claim(&self.layout.features(number, &dataset.name), Content::Table)?;
        }
        if plan.evaluations.cluster.is_some() {
            self.claim(&self.layout.clusters(number, &dataset.name), Content::Table)?;
        }
        for name in tables.embeddings {
            self.claim(&self.layout.embedding(number, &dataset.name, &name), Content::Table)?;
        }
        Ok(())
    }

    /// Writes the features, the clusters and the embeddings, and frees their memory.
    pub fn write_tables(
        &mut self,
        number: usize,
        comparison: &mut Comparison,
    ) -> Result<(), Error> {
        let (layout, graph) = (self.layout, &comparison.graph.name);
        let features =
            comparison.features.take().map(|table| (layout.features(number, graph), table));
        let clusters =
            comparison.clusters.take().map(|table| (layout.clusters(number, graph), table));
        let embeddings = comparison.ranking.iter_mut().filter_map(|entry| {
            Some((layout.embedding(number, graph, &entry.name), entry.vectors.take()?))
        });
        features.into_iter().chain(clusters).chain(embeddings).try_for_each(|(name, table)| {
            self.write(&name, Content::Table, |file| file.write_table(&table))
        })
    }

    fn write_report(&mut self, results: &Results) -> Result<(), Error> {
        let page = report::html(results)?;
        self.write(PAGE, Content::Other, |file| file.write_bytes(page))?;
        for (number, comparison) in results.comparisons.iter().enumerate() {
            for figure in report::figures(comparison)? {
                let name = self.layout.figure(number, &comparison.graph.name, &figure.name);
                self.write(&name, Content::Other, |file| file.write_bytes(figure.svg))?;
            }
        }
        Ok(())
    }

    /// Adds `results` and their report, and puts all files in place.
    pub fn finish(mut self, results: &Results) -> Result<(), Error> {
        self.write(RESULTS, Content::Other, |file| file.write_json(results))?;
        self.write_report(results)?;
        self.commit(|_| false)
    }

    /// Puts the new files in place, and removes the earlier run's, except for those that `stay`.
    fn commit(mut self, stay: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut stale = Vec::new();
        for name in
            self.earlier.names().filter(|name| !self.written.lists(name)).collect::<Vec<_>>()
        {
            let path = self.path.join(name);
            if stay(name) {
                self.written.adopt(name, &self.earlier);
            } else if self.earlier.vouches_for(name, &path) && !self.outputs.is_input(&path) {
                stale.push(path);
            }
        }
        let inventory = self.outputs.claim(self.path.join(inventory::FILE), Content::Other)?;
        inventory.write_json(&self.written)?;
        self.outputs.commit(&stale)?;
        // Folders that this left empty go too. One that is not empty refuses to.
        for folder in
            stale.iter().flat_map(|file| file.ancestors().skip(1).take_while(|it| *it != self.path))
        {
            std::fs::remove_dir(folder).ok();
        }
        Ok(())
    }
}
