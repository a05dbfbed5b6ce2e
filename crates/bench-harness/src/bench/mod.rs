//! Times nodelens beside the fastest other library for each task, one after the other.
//!
//! Both sides run as processes of their own, on the same threads and the same file. Times cover
//! the computation alone, and embeddings are judged by a scikit-learn script that shares no code
//! with nodelens.

mod programs;
mod rows;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use nodelens::graph::Monitor;
use nodelens::io::{TableOptions, read_table_alone};
use nodelens::numerics::{parallel, stats};
use nodelens::report::{Table, number};
use serde::Serialize;

pub use programs::{Programs, report_peak_memory};
use rows::{ROWS, Row, Task};

use crate::datasets;

/// Our runs that are shorter than this are repeated, and their median is taken. A peer runs once,
/// after it has warmed up on a toy graph.
const BRIEF_SECONDS: f64 = 1.0;
const REPEATS: usize = 5;

/// One side of a comparison.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Timing {
    /// Who ran.
    pub name: String,
    /// The time of the computation.
    pub seconds: f64,
    /// The peak memory of the whole process, where the system tells.
    pub megabytes: Option<f64>,
    /// Micro- and macro-F1, for an embedding.
    pub f1: Option<[f64; 2]>,
}

/// One task, timed on both sides.
#[derive(Debug, Clone, Serialize)]
pub struct Measured {
    /// The task.
    pub task: &'static str,
    /// The graph.
    pub graph: &'static str,
    /// The ratio that the project aims at.
    pub target: f64,
    /// nodelens.
    pub ours: Timing,
    /// How many times as fast it is on all threads as on one.
    pub speed_up: f64,
    /// The peers, fastest first.
    pub peers: Vec<Timing>,
}

/// The names of the tasks.
pub fn tasks() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

/// Times `task` on all threads and on one, and beside its peers if `with_peers`.
pub fn measure(
    task: &str,
    with_peers: bool,
    programs: &Programs,
    monitor: &Monitor,
) -> Result<Measured> {
    let row = ROWS.iter().find(|row| row.name == task);
    let row = row.with_context(|| {
        format!("there is no task {task:?}; choose from {}", Vec::from_iter(tasks()).join(", "))
    })?;
    let (graph, labels) = match row.graph {
        "large" => (programs.large_graph()?, None),
        name => datasets::files(name, monitor)
            .map(|files| (files.path, files.labels.map(|labels| labels.path)))?,
    };
    let bench = Bench { row, programs, graph, labels, alone: !with_peers };
    let (ours, mut peers) = bench.run()?;
    let one_thread = Bench { programs: &programs.on_one_thread(), alone: true, ..bench }.run()?.0;
    let speed_up = one_thread.seconds / ours.seconds;
    peers.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(Measured { task: row.name, graph: row.graph, target: row.target, ours, speed_up, peers })
}

/// One line for each peer of each task.
pub fn table(measured: &[Measured]) -> Table {
    let mut table = Table::new([
        "task",
        "graph",
        "ours s",
        "peer",
        "peer s",
        "ratio",
        "target",
        "MB, ours / peer",
        "micro, macro-F1: ours / peer",
    ]);
    let memory = |timing: &Timing| {
        timing.megabytes.map_or("–".into(), |megabytes| format!("{megabytes:.0}"))
    };
    let quality = |[micro, macro_]: [f64; 2]| format!("{micro:.3}, {macro_:.3}");
    for Measured { task, graph, target, ours, peers, .. } in measured {
        for peer in peers {
            table.push([
                task.to_string(),
                graph.to_string(),
                number(ours.seconds),
                peer.name.clone(),
                number(peer.seconds),
                format!("{:.1}", peer.seconds / ours.seconds),
                target.to_string(),
                format!("{} / {}", memory(ours), memory(peer)),
                ours.f1
                    .zip(peer.f1)
                    .map(|(ours, peer)| format!("{} / {}", quality(ours), quality(peer)))
                    .unwrap_or_default(),
            ]);
        }
    }
    table
}

/// Our own time for each task, and what the threads gain.
pub fn thread_table(measured: &[Measured]) -> Table {
    let mut table = Table::new(["task", "seconds", "speed-up over one thread"]);
    for Measured { task, ours, speed_up, .. } in measured {
        table.push([task.to_string(), number(ours.seconds), format!("{speed_up:.2}")]);
    }
    table
}

struct Bench<'a> {
    row: &'a Row,
    programs: &'a Programs,
    graph: PathBuf,
    labels: Option<PathBuf>,
    /// Whether to leave out the peers and the judge.
    alone: bool,
}

impl Bench<'_> {
    fn run(&self) -> Result<(Timing, Vec<Timing>)> {
        let Self { row, programs, graph, .. } = self;
        let (vectors, other) = (programs.scratch("ours.emb"), programs.scratch("peer.emb"));
        let embed =
            |flags: &str| programs.nodelens("embed", &[graph], &format!("{flags} -o"), &[&vectors]);
        let peers = |input: &Path, flags: &str, paths: &[&Path], judge: Option<&str>| {
            let peer = |&(name, task): &(&str, &str)| {
                let timing = programs.peer(name, task, input, flags, paths)?;
                Ok(Timing {
                    f1: judge.map(|flags| self.judge(&other, flags)).transpose()?,
                    ..timing
                })
            };
            row.peers.iter().filter(|_| !self.alone).map(peer).collect::<Result<Vec<_>>>()
        };
        Ok(match row.task {
            Task::Embed { flags, judge } => {
                let ours = median(|| embed(flags))?;
                let f1 = (!self.alone).then(|| self.judge(&vectors, judge)).transpose()?;
                (Timing { f1, ..ours }, peers(graph, "--out", &[&other], Some(judge))?)
            }
            Task::Command { command, flags } => {
                let output = programs.scratch("output.csv");
                let output: &[&Path] = if flags.is_empty() { &[] } else { &[&output] };
                (
                    median(|| programs.nodelens(command, &[graph], flags, output))?,
                    peers(graph, "", &[], None)?,
                )
            }
            Task::Psi { dimension } => {
                embed(&format!("--method prone --dim {dimension}"))?;
                let features = programs.scratch("features.csv");
                programs.nodelens("features", &[graph], "--features paper -o", &[&features])?;
                let ours = || {
                    programs.nodelens(
                        "score",
                        &[graph, &vectors],
                        "--no-checks --feature-table",
                        &[&features],
                    )
                };
                let reference = || programs.reference_psi(&features, &vectors);
                (median(ours)?, Vec::from_iter((!self.alone).then(reference).transpose()?))
            }
            Task::Classify => {
                embed("--method prone")?;
                let labels = self.labels()?;
                let flags = "--train 0.5 --validation 0 --repeats 5 --no-standardize --no-baselines --labels";
                let ours = median(|| {
                    programs.nodelens("evaluate classify", &[graph, &vectors], flags, &[labels])
                })?;
                let setting = PathBuf::from(format!("labels={}", labels.display()));
                (ours, peers(&vectors, "--set", &[&setting], None)?)
            }
            Task::Silhouette => {
                embed("--method prone")?;
                (
                    median(|| silhouette(&vectors, programs.threads))?,
                    peers(&vectors, "", &[], None)?,
                )
            }
        })
    }

    fn labels(&self) -> Result<&Path> {
        self.labels.as_deref().with_context(|| format!("{} has no labels", self.row.graph))
    }

    fn judge(&self, vectors: &Path, flags: &str) -> Result<[f64; 2]> {
        self.programs.judge(vectors, self.labels()?, flags)
    }
}

fn median(run: impl Fn() -> Result<Timing>) -> Result<Timing> {
    let first = run()?;
    let mut seconds = vec![first.seconds];
    while first.seconds < BRIEF_SECONDS && seconds.len() < REPEATS {
        seconds.push(run()?.seconds);
    }
    seconds.sort_by(f64::total_cmp);
    Ok(Timing { seconds: stats::quantile(&seconds, 0.5), ..first })
}

/// No command takes a silhouette without clustering first. As in the peer, row i is in cluster i mod 50.
fn silhouette(vectors: &Path, threads: usize) -> Result<Timing> {
    let table = read_table_alone(vectors, &TableOptions::default())?.table;
    let clusters = Vec::from_iter((0..50).cycle().take(table.ids().len()));
    let started = Instant::now();
    parallel::with_threads(threads, || {
        nodelens::evaluate::cluster::silhouette(table.values(), &clusters, &Monitor::default())
    })??;
    Ok(Timing {
        name: programs::US.into(),
        seconds: started.elapsed().as_secs_f64(),
        ..Timing::default()
    })
}
