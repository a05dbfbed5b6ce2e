//! `run` and `report`, and the running of a plan, which `compare`, `score` and `evaluate` share.

use std::path::{Path, PathBuf};

use nodelens_report as report;
use nodelens_results::{Comparison, Results};
use serde_json::json;

use crate::cli::Flags;
use crate::cli::{Answer, Session};
use crate::folder::PAGE;
use crate::{CompareOptions, Error, GraphFiles, PlanFile, Provided, Purpose};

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
        let mut file = session.read(|| PlanFile::read(&self.plan))?;
        file.plan.seed = self.seed.unwrap_or(file.plan.seed);
        let cache = self.cache.clone().unwrap_or_else(|| self.output.join("cache"));
        let results = run(&file, Some(&self.output), Some(&cache), session)?;
        let text = Vec::from_iter(results.comparisons.iter().map(|it| summary(it, session)));
        let text = text.join("\n");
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
        let results = session.read(|| crate::read_results(&self.results))?;
        let beside = self.results.parent().unwrap_or(&self.results);
        let path = self.output.as_deref().unwrap_or(beside);
        session.write(|| crate::write_report(&results, &self.results, path))?;
        let page = path.join(PAGE);
        Ok(session.answer(
            json!({ "report": page.to_string_lossy() }),
            format!("wrote {}", page.display()),
        ))
    }
}

/// Runs a comparison that flags have described.
pub(super) fn compare(
    files: GraphFiles,
    options: &CompareOptions,
    output: Option<&Path>,
    cache: Option<&Path>,
    session: &mut Session,
) -> Result<Comparison, Error> {
    let embeddings = !files.embeddings.is_empty();
    let mut plan =
        options.plan(Provided { embeddings, feature_table: files.feature_table.is_some() })?;
    // Whoever asks for one measurement wants all of it.
    session.is_verbose |= options.purpose != Purpose::Compare;
    // Only the page and the JSON hold the map.
    plan.evaluations.projection &= output.is_some() || session.stdout_is_taken;
    let file = PlanFile { graphs: vec![files], plan, path: None };
    Ok(run(&file, output, cache, session)?.comparisons.remove(0))
}

/// Answers with the ranking of a comparison.
pub(super) fn ranking(comparison: &Comparison, session: &mut Session) -> Answer {
    let is_partial = !comparison.failures.is_empty();
    Answer { is_partial, ..session.answer(comparison, summary(comparison, session)) }
}

fn summary(comparison: &Comparison, session: &Session) -> String {
    match session.is_verbose {
        true => report::terminal(comparison),
        false => report::brief(comparison, "--verbose"),
    }
}

fn run(
    file: &PlanFile,
    output: Option<&Path>,
    cache: Option<&Path>,
    session: &mut Session,
) -> Result<Results, Error> {
    let runner = session.runner(cache)?;
    let results = file.run(output, &runner, &Flags, session.follower())?;
    session.tell(output.map(|folder| format!("the report is in {}", folder.join(PAGE).display())));
    Ok(results)
}
