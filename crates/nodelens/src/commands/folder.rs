//! The folder of results: which files it holds, and what they are called.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nodelens_graph_io::{Content, Output, Outputs};
use nodelens_pipeline::{Comparison, Results};
use nodelens_report as report;

use crate::Error;

const PAGE: &str = "report.html";

/// Fills the folder `output` as [`run_plan`](super::run_plan) does, from results that are at hand.
pub fn write_results(mut results: Results, output: &Path) -> Result<(), Error> {
    let mut folder = Folder::open(output, Vec::new(), results.comparisons.len())?;
    for (number, comparison) in results.comparisons.iter_mut().enumerate() {
        folder.write_tables(number, comparison)?;
    }
    folder.write_results(&results)
}

/// A folder of results. Each file is checked when it is first asked for, so ask before computing.
pub(super) struct Folder {
    path: PathBuf,
    /// With several graphs, each has a folder of its own for its tables and figures.
    graphs: usize,
    claimed: HashMap<PathBuf, Output>,
    outputs: Outputs,
}

impl Folder {
    pub fn open(path: &Path, inputs: Vec<PathBuf>, graphs: usize) -> Result<Self, Error> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let mut folder = Self {
            path: path.into(),
            graphs,
            claimed: HashMap::new(),
            outputs: Outputs::new(inputs),
        };
        folder.file(PAGE.into(), Content::Other)?;
        Ok(folder)
    }

    fn file(&mut self, name: PathBuf, content: Content) -> Result<&Output, Error> {
        if !self.claimed.contains_key(&name) {
            let path = self.path.join(&name);
            self.outputs.directory(path.parent().unwrap_or(&self.path))?;
            self.claimed.insert(name.clone(), self.outputs.claim(path, content)?);
        }
        Ok(&self.claimed[&name])
    }

    fn of_graph(&self, number: usize, graph: &str) -> PathBuf {
        if self.graphs == 1 {
            PathBuf::new()
        } else {
            format!("{}-{}", number + 1, file_name(graph)).into()
        }
    }

    /// Where the report is.
    pub fn page(&self) -> PathBuf {
        self.path.join(PAGE)
    }

    pub fn results(&mut self) -> Result<&Output, Error> {
        self.file("results.json".into(), Content::Other)
    }

    pub fn features(&mut self, number: usize, graph: &str) -> Result<&Output, Error> {
        self.file(self.of_graph(number, graph).join("features.csv"), Content::Table)
    }

    pub fn embedding(&mut self, number: usize, graph: &str, name: &str) -> Result<&Output, Error> {
        let name = self.of_graph(number, graph).join("embeddings").join(file_name(name) + ".csv");
        self.file(name, Content::Table)
    }

    /// Writes the features and the embeddings, and frees their memory.
    pub fn write_tables(
        &mut self,
        number: usize,
        comparison: &mut Comparison,
    ) -> Result<(), Error> {
        let graph = &comparison.graph.name;
        if let Some(features) = comparison.features.take() {
            self.features(number, graph)?.write_table(&features)?;
        }
        for entry in &mut comparison.ranking {
            if let Some(vectors) = entry.vectors.take() {
                self.embedding(number, graph, &entry.name)?.write_table(&vectors)?;
            }
        }
        Ok(())
    }

    pub fn write_results(&mut self, results: &Results) -> Result<(), Error> {
        self.results()?.write_json(results)?;
        self.write_report(results)
    }

    pub fn write_report(&mut self, results: &Results) -> Result<(), Error> {
        self.file(PAGE.into(), Content::Other)?.write_bytes(report::html(results)?)?;
        for (number, comparison) in results.comparisons.iter().enumerate() {
            let figures = self.of_graph(number, &comparison.graph.name).join("figures");
            for figure in report::figures(comparison)? {
                self.file(figures.join(figure.name + ".svg"), Content::Other)?
                    .write_bytes(figure.svg)?;
            }
        }
        Ok(())
    }
}

/// `name` with only such characters as any file system takes.
fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"-.=+@".contains(c), "_")
}
