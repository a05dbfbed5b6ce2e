//! A plan with the files of its graphs: read, run, and written to a folder.

use std::path::{Path, PathBuf};

use nodelens_graph_core::Dataset;
use nodelens_pipeline::{Plan, Runner};
use nodelens_results::{Comparison, Results, Wording, parse_versioned};
use serde::{Deserialize, Serialize};

use crate::folder::Folder;
use crate::{Error, GraphFiles};

/// The contents of a plan file.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PlanFile {
    /// The graphs, each of which gets its own comparison.
    pub graphs: Vec<GraphFiles>,
    /// What to do with each.
    #[serde(flatten)]
    pub plan: Plan,
    /// The file that this was read from, which no output may replace.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// How far [`PlanFile::run`] has come.
#[derive(Debug, Clone, Copy)]
pub enum Milestone<'a> {
    /// A graph was read.
    Read(&'a Dataset),
    /// It was compared.
    Compared(&'a Comparison),
    /// What there is to write so far was written.
    Written,
}

impl PlanFile {
    /// Reads a plan from JSON text.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Graphs {
            #[serde(default)]
            graphs: Vec<GraphFiles>,
        }

        // Two passes, because a flattened struct would lose the line of a fault.
        let plan = Plan::from_json(text)?;
        let Graphs { graphs } =
            parse_versioned(text, Plan::FORMAT_VERSION).map_err(Error::usage)?;
        plan.validate()?;
        if graphs.is_empty() {
            return Err(Error::usage(
                r#"the plan has no graphs; add "graphs": [{"path": "edges.csv"}]"#,
            ));
        }
        Ok(Self { graphs, plan, path: None })
    }

    /// Reads a plan file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(Error::unreadable(path))?;
        let mut read = Self::from_json(&text).map_err(Error::in_file(path))?;
        let folder = path.parent().unwrap_or(path);
        for file in read.graphs.iter_mut().flat_map(GraphFiles::paths_mut) {
            *file = folder.join(&*file);
        }
        Ok(Self { path: Some(path.to_owned()), ..read })
    }

    /// Reads and compares each graph. With an `output` folder, features and embeddings go there
    /// with the report, and are not kept in memory.
    pub fn run(
        &self,
        output: Option<&Path>,
        runner: &Runner,
        wording: &dyn Wording,
        mut reached: impl FnMut(Milestone),
    ) -> Result<Results, Error> {
        // A typo in a later graph should not wait for the earlier ones to be compared.
        for path in self.graphs.iter().skip(1).flat_map(GraphFiles::paths) {
            path.metadata().map_err(Error::unreadable(&path))?;
        }
        let inputs = self.graphs.iter().flat_map(GraphFiles::paths).chain(self.path.clone());
        let open = |path| Folder::for_run(path, inputs.collect(), self.graphs.len());
        let mut folder = output.map(open).transpose()?;

        let mut comparisons = Vec::new();
        for (number, files) in self.graphs.iter().enumerate() {
            let dataset = files.load()?;
            reached(Milestone::Read(&dataset));
            if let Some(folder) = &mut folder {
                folder.check_tables(number, &dataset, &self.plan)?;
            }
            let mut comparison = runner.compare(&dataset, &self.plan)?;
            comparison.graph.label_arguments = files.label_arguments();
            comparison.word(wording);
            reached(Milestone::Compared(&comparison));
            if let Some(folder) = &mut folder {
                folder.write_tables(number, &mut comparison)?;
                reached(Milestone::Written);
            }
            comparisons.push(comparison);
        }
        let results = Results::new(self, comparisons);
        if let Some(folder) = folder {
            folder.finish(&results)?;
            reached(Milestone::Written);
        }
        Ok(results)
    }
}
