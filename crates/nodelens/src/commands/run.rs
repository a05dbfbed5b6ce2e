//! `run` and `report`, and the running of a plan, which `compare`, `score` and `evaluate` share.

use std::path::{Path, PathBuf};

use nodelens_pipeline::{GraphFiles, Plan, Results, Runner};
use nodelens_report as report;
use serde_json::json;

use super::folder::Folder;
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
    /// Replaces the plan's own seed.
    #[arg(from_global)]
    pub seed: Option<u64>,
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
        plan.seed = self.seed.unwrap_or(plan.seed);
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
        let page = folder.page();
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
        path.metadata().map_err(|cause| Error::unreadable(&path, cause))?;
    }
    let inputs =
        plan.graphs.iter().flat_map(GraphFiles::paths).chain(plan_file.map(Path::to_owned));
    let mut folder =
        output.map(|path| Folder::open(path, inputs.collect(), plan.graphs.len())).transpose()?;
    if let Some(folder) = &mut folder {
        folder.results()?;
    }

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
        session.tell([format!("the report is in {}", folder.page().display())]);
    }
    Ok(results)
}
