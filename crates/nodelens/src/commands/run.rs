//! `run` and `report`, and the folder of results that they share with `compare`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nodelens_graph_io::{Content, Output, Outputs};
use nodelens_pipeline::{Comparison, GraphFiles, Plan, Results, Runner};
use nodelens_report as report;
use serde_json::json;

use super::shared::load;
use crate::{Answer, Error, Session};

/// Run a plan file of graphs, methods, settings and seeds; an interrupted run resumes
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = r#"Example:
  nodelens run plan.json -o out

where plan.json holds, for instance:
  {"graphs": [{"path": "edges.csv", "labels": {"path": "labels.csv"}}],
   "methods": ["rolx", {"method": "node2vec", "grid": {"p": [0.5, 2], "q": [0.5, 2]}}],
   "dimensions": [16, 64], "seeds": [0, 1, 2]}"#)]
pub struct Run {
    /// The plan, in JSON
    pub plan: PathBuf,
    /// A folder for report.html, results.json and figures/
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    pub output: PathBuf,
    /// Where finished jobs are kept [default: cache/ in the output folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
}

impl Run {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let mut plan = session.read(|| Plan::read(&self.plan))?;
        plan.validate().map_err(nodelens_pipeline::Error::at(&self.plan))?;
        if session.seed != 0 {
            plan.seed = session.seed;
        }
        let cache = self.cache.clone().unwrap_or_else(|| self.output.join("cache"));
        let runner = session.runner(Some(&cache))?;
        let results = run_plan(plan, Some(&self.plan), Some(&self.output), &runner, session)?;
        let text = Vec::from_iter(results.comparisons.iter().map(report::terminal)).join("\n");
        let is_partial =
            results.comparisons.iter().any(|comparison| !comparison.failures.is_empty());
        Ok(Answer { is_partial, ..session.answer(results, text) })
    }
}

/// Draw report.html and the figures again from a results.json
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "Example:\n  nodelens report out/results.json")]
pub struct Report {
    /// The results of compare or run
    pub results: PathBuf,
    /// The folder to write to [default: that of the results]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
}

impl Report {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let results = session.read(|| Results::read(&self.results))?;
        let beside = self.results.parent().unwrap_or(&self.results);
        let path = self.output.as_deref().unwrap_or(beside);
        let mut folder = Folder::open(path, vec![self.results.clone()], results.comparisons.len())?;
        session.write(|| folder.write_report(&results))?;
        let page = path.join(PAGE);
        Ok(session.answer(
            json!({ "report": page.to_string_lossy() }),
            format!("wrote {}", page.display()),
        ))
    }
}

/// Runs a plan that flags have described, on its one graph.
pub(super) fn answer_one(
    plan: Plan,
    output: Option<&Path>,
    cache: Option<&Path>,
    session: &mut Session,
) -> Result<Answer, Error> {
    plan.validate().map_err(Error::usage)?;
    let runner = session.runner(cache)?;
    let comparison = &run_plan(plan, None, output, &runner, session)?.comparisons[0];
    let is_partial = !comparison.failures.is_empty();
    Ok(Answer { is_partial, ..session.answer(comparison, report::terminal(comparison)) })
}

/// Reads and compares each graph of `plan`, which came from `plan_file`, and fills the folder `output`.
pub fn run_plan(
    plan: Plan,
    plan_file: Option<&Path>,
    output: Option<&Path>,
    runner: &Runner,
    session: &mut Session,
) -> Result<Results, Error> {
    if plan.graphs.is_empty() {
        return Err(Error::usage(
            r#"the plan has no graphs; add "graphs": [{"path": "edges.csv"}]"#,
        ));
    }
    // A typo in a later graph should not wait for the earlier ones to be compared.
    for path in plan.graphs[1..].iter().flat_map(GraphFiles::paths) {
        path.metadata().map_err(nodelens_pipeline::Error::at(&path))?;
    }
    let inputs =
        plan.graphs.iter().flat_map(GraphFiles::paths).chain(plan_file.map(Path::to_owned));
    let mut folder =
        output.map(|path| Folder::open(path, inputs.collect(), plan.graphs.len())).transpose()?;
    folder
        .iter_mut()
        .try_for_each(|folder| folder.file(RESULTS.into(), Content::Other).map(drop))?;

    let mut comparisons = Vec::new();
    for (number, files) in plan.graphs.iter().enumerate() {
        let dataset = load(files, session)?;
        if let Some(folder) = &mut folder {
            folder.features(number, &dataset.name)?;
            for name in plan.kept_embeddings(&dataset)? {
                folder.embedding(number, &dataset.name, &name)?;
            }
        }
        let mut comparison = session.compute(|_| runner.compare(&dataset, &plan))?;
        session.tell(report::notices(&comparison));
        if let Some(folder) = &mut folder {
            session.write(|| folder.write_tables(number, &mut comparison))?;
        }
        comparisons.push(comparison);
    }
    let results = Results::new(plan, comparisons);
    if let Some(folder) = &mut folder {
        session.write(|| folder.write_results(&results))?;
        session.tell([format!("the report is in {}", folder.path.join(PAGE).display())]);
    }
    Ok(results)
}

/// Fills the folder `output` as [`run_plan`] does, from results that are at hand.
pub fn write_results(mut results: Results, output: &Path) -> Result<(), Error> {
    let mut folder = Folder::open(output, Vec::new(), results.comparisons.len())?;
    for (number, comparison) in results.comparisons.iter_mut().enumerate() {
        folder.write_tables(number, comparison)?;
    }
    folder.write_results(&results)
}

const PAGE: &str = "report.html";
const RESULTS: &str = "results.json";

/// A folder of results. Each file is checked when it is first asked for, so ask before computing.
struct Folder {
    path: PathBuf,
    /// With several graphs, each has a folder of its own for its tables and figures.
    graphs: usize,
    claimed: HashMap<PathBuf, Output>,
    outputs: Outputs,
}

impl Folder {
    fn open(path: &Path, inputs: Vec<PathBuf>, graphs: usize) -> Result<Self, Error> {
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
            path.parent().iter().try_for_each(|folder| self.outputs.directory(folder))?;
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

    fn features(&mut self, number: usize, graph: &str) -> Result<&Output, Error> {
        self.file(self.of_graph(number, graph).join("features.csv"), Content::Table)
    }

    fn embedding(&mut self, number: usize, graph: &str, name: &str) -> Result<&Output, Error> {
        let name = self.of_graph(number, graph).join("embeddings").join(file_name(name) + ".csv");
        self.file(name, Content::Table)
    }

    /// Writes the features and the embeddings, and frees their memory.
    fn write_tables(&mut self, number: usize, comparison: &mut Comparison) -> Result<(), Error> {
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

    fn write_results(&mut self, results: &Results) -> Result<(), Error> {
        self.file(RESULTS.into(), Content::Other)?.write_json(results)?;
        self.write_report(results)
    }

    fn write_report(&mut self, results: &Results) -> Result<(), Error> {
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
