//! One task on one graph, as the command line, the Python package and the peers each spell it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use nodelens::features::communities::LeidenParams;
use nodelens::graph::Monitor;
use nodelens::io::{Content, GraphOptions, Outputs, TableOptions, read_graph, read_table_alone};
use nodelens::numerics::parallel;

use super::Timing;
use super::programs::{self, Programs};
use super::rows::{OURSELVES, Row, Task};

/// A run of ours is repeated until the runs have taken this long together, or number this many.
const ENOUGH_SECONDS: f64 = 1.5;
const ENOUGH_RUNS: usize = 9;

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub row: &'a Row,
    pub programs: &'a Programs,
    pub graph: &'a Path,
    pub labels: Option<&'a Path>,
}

impl Trial<'_> {
    /// Makes the vectors and the features that an evaluation is timed on.
    pub fn prepare(&self) -> Result<()> {
        let (programs, graph) = (self.programs, &[self.graph]);
        let dimension = match self.row.task {
            Task::Psi { dimension, .. } => {
                programs.nodelens("features", graph, "--features paper -o", &[&self.features()])?;
                dimension
            }
            Task::Classify | Task::Silhouette | Task::Write | Task::Similar { .. } => 128,
            _ => return Ok(()),
        };
        let flags = format!("-m prone --dim {dimension} -o");
        programs.nodelens("embed", graph, &flags, &[&self.vectors()]).map(drop)
    }

    /// Times the command line.
    pub fn ours(&self) -> Result<Timing> {
        let (vectors, output) = (self.vectors(), self.programs.scratch("output.csv"));
        let on_graph = |command, flags: &str, path: &Path| {
            self.programs.nodelens(command, &[self.graph], flags, &[path])
        };
        let on_vectors = |command, flags, path: &Path| {
            self.programs.nodelens(command, &[self.graph, &vectors], flags, &[path])
        };
        median(|| match self.row.task {
            Task::Embed { method, dimension, .. } => {
                on_graph("embed", &format!("-m {method} --dim {dimension} -o"), &vectors)
            }
            Task::Walks(settings) => on_graph("walks", &format!("--set {settings} -o"), &output),
            Task::Feature(name) => {
                on_graph("features", &format!("--exact --features {name} -o"), &output)
            }
            Task::NodeTriangles => on_graph("motifs", "--nodes", &output),
            Task::EdgeTriangles => on_graph("motifs", "--edges", &output),
            Task::Psi { checks: true, .. } => {
                on_vectors("score", "--feature-table", &self.features())
            }
            Task::Psi { .. } => {
                on_vectors("score", "--no-checks --feature-table", &self.features())
            }
            Task::Classify => on_vectors(
                "evaluate classify",
                "--train 0.5 --validation 0 --repeats 5 --no-standardize --no-baselines --labels",
                self.labels()?,
            ),
            Task::Silhouette => silhouette(&vectors, self.programs.threads),
            Task::Leiden => leiden(self.graph, self.programs.threads),
            Task::Write => write(&vectors, &output, self.programs.threads),
            Task::Similar { exact } => {
                let flags = if exact { "--exact --embedding" } else { "--embedding" };
                self.programs.nodelens(
                    "similar",
                    &[self.graph],
                    flags,
                    &[&vectors, Path::new("-o"), &output],
                )
            }
            Task::Read => self.programs.nodelens("info", &[self.graph], "", &[]),
        })
    }

    /// Times the Python package, if it is at hand and has such a call.
    pub fn python(&self) -> Result<Option<f64>> {
        let prone =
            |dimension| format!("vectors = {{'prone': embed(graph, 'prone', {dimension})}}");
        let (setup, call) = match self.row.task {
            Task::Embed { method, dimension, .. } => {
                (String::new(), format!("embed(graph, '{method}', {dimension}, threads=threads)"))
            }
            Task::Feature(name) => {
                (String::new(), format!("features(graph, '{name}', exact=True, threads=threads)"))
            }
            Task::NodeTriangles => (String::new(), "motifs(graph, threads=threads)".into()),
            Task::EdgeTriangles => {
                ("found = motifs(graph, threads=threads)".into(), "found.edges()".into())
            }
            Task::Psi { dimension, checks } => (
                prone(dimension) + "; table = features(graph, 'paper')",
                format!(
                    "score(graph, vectors, feature_table=table, checks={}, threads=threads)",
                    if checks { "True" } else { "False" }
                ),
            ),
            Task::Classify => (
                prone(128),
                format!(
                    "evaluate.classify(graph, vectors, labels={:?}, train=0.5, validation=0, \
                     repeats=5, standardize=False, baselines=False, threads=threads)",
                    self.labels()?
                ),
            ),
            Task::Read => (String::new(), "Graph(path, threads=threads)".into()),
            Task::Walks(_)
            | Task::Silhouette
            | Task::Leiden
            | Task::Write
            | Task::Similar { .. } => return Ok(None),
        };
        let Some(python) = &self.programs.our_python else { return Ok(None) };
        let run = || self.programs.call_from_python(python, self.graph, &setup, &call);
        Ok(Some(median(run)?.seconds))
    }

    /// Times each peer once. It warms up on a toy graph.
    pub fn peers(&self) -> Result<Vec<Timing>> {
        let (programs, vectors) = (self.programs, self.vectors());
        if let Task::Psi { .. } = self.row.task {
            return Ok(vec![programs.reference_psi(&self.features(), &vectors)?]);
        }
        let run = |&(name, task): &(&str, &str)| match self.row.task {
            Task::Embed { .. } if name == OURSELVES => {
                let (flags, theirs) = (format!("-m {task} -o"), programs.scratch("peer.emb"));
                let timing = programs.nodelens("embed", &[self.graph], &flags, &[&theirs])?;
                Ok(Timing { name: format!("our {task}"), f1: self.judge(&theirs)?, ..timing })
            }
            Task::Embed { .. } => {
                let theirs = programs.scratch("peer.emb");
                let timing = programs.peer(name, task, self.graph, "--out", &[&theirs])?;
                Ok(Timing { f1: self.judge(&theirs)?, ..timing })
            }
            Task::Classify => {
                let setting = PathBuf::from(format!("labels={}", self.labels()?.display()));
                programs.peer(name, task, &vectors, "--set", &[&setting])
            }
            Task::Silhouette | Task::Write | Task::Similar { .. } => {
                programs.peer(name, task, &vectors, "", &[])
            }
            _ => programs.peer(name, task, self.graph, "", &[]),
        };
        self.row.peers.iter().map(run).collect()
    }

    /// The F1 of the embedding that [`ours`](Self::ours) made.
    pub fn judge_ours(&self) -> Result<Option<[f64; 2]>> {
        self.judge(&self.vectors())
    }

    fn judge(&self, vectors: &Path) -> Result<Option<[f64; 2]>> {
        let (Task::Embed { judge, .. }, Some(labels)) = (self.row.task, self.labels) else {
            return Ok(None);
        };
        self.programs.judge(vectors, labels, judge).map(Some)
    }

    fn labels(&self) -> Result<&Path> {
        self.labels.with_context(|| format!("{} has no plain labels", self.graph.display()))
    }

    fn vectors(&self) -> PathBuf {
        self.programs.scratch("ours.emb")
    }

    fn features(&self) -> PathBuf {
        self.programs.scratch("features.csv")
    }
}

/// The middle one of a few runs.
pub(super) fn median(run: impl Fn() -> Result<Timing>) -> Result<Timing> {
    let mut runs = vec![run()?];
    let total = |runs: &[Timing]| runs.iter().map(|run| run.seconds).sum::<f64>();
    while runs.len() < ENOUGH_RUNS && total(&runs) < ENOUGH_SECONDS {
        runs.extend([run()?, run()?]);
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(runs.len() / 2))
}

/// No command takes a silhouette without clustering first. As in the peer, row i is in cluster i mod 50.
fn silhouette(vectors: &Path, threads: usize) -> Result<Timing> {
    let table = read_table_alone(vectors, &TableOptions::default())?.table;
    let clusters = Vec::from_iter((0..50).cycle().take(table.ids().len()));
    in_process(threads, || {
        nodelens::evaluate::cluster::silhouette(table.values(), &clusters, &Monitor::default())
    })
}

/// `groups` does much more than find communities, so they are timed alone.
fn leiden(graph: &Path, threads: usize) -> Result<Timing> {
    let graph = read_graph(graph, &GraphOptions::default())?.graph.unweighted();
    in_process(threads, || LeidenParams::default().fit(&graph, &Monitor::default()))
}

fn write(vectors: &Path, output: &Path, threads: usize) -> Result<Timing> {
    let table = read_table_alone(vectors, &TableOptions::default())?.table;
    in_process(threads, || Outputs::default().claim(output, Content::Table)?.write_table(&table))
}

fn in_process<T: Send, E: std::error::Error + Send + Sync + 'static>(
    threads: usize,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<Timing> {
    let started = Instant::now();
    parallel::with_threads(threads, work)??;
    let seconds = started.elapsed().as_secs_f64();
    Ok(Timing { name: programs::US.into(), seconds, ..Timing::default() })
}
