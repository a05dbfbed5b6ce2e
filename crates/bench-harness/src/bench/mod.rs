//! Times nodelens beside the fastest other library for each task, one after the other.
//!
//! Both sides run as processes of their own, on the same threads and the same file. Times cover
//! the computation alone, and embeddings are judged by a scikit-learn script that shares no code
//! with nodelens.

pub mod costs;
mod programs;
mod rows;
pub mod scale;
pub mod shapes;
pub mod tables;
mod trial;

use std::path::PathBuf;

use anyhow::{Context, Result};
use nodelens::graph::Monitor;
use serde::Serialize;

pub use programs::{Programs, report_peak_memory};
use rows::{LARGE, ROWS};
use trial::Trial;

use crate::datasets;

/// One side of a comparison.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Timing {
    /// Who ran.
    pub name: String,
    /// The time of the computation: for nodelens, of the call into its Rust library.
    pub seconds: f64,
    /// The time of the whole `nodelens` command, which also reads and writes.
    pub command_seconds: Option<f64>,
    /// The peak memory of the whole process, where the system tells.
    pub megabytes: Option<f64>,
    /// Micro- and macro-F1, for an embedding of a graph with classes.
    pub f1: Option<[f64; 2]>,
}

/// One task, timed on both sides.
#[derive(Debug, Clone, Serialize)]
pub struct Measured {
    /// The task.
    pub task: &'static str,
    /// The graph.
    pub graph: String,
    /// The ratio that the project aims at.
    pub target: f64,
    /// nodelens.
    pub ours: Timing,
    /// How many times as fast it is on all threads as on one.
    pub speed_up: f64,
    /// The time of the same call from Python, if that was asked for and there is one.
    pub python_seconds: Option<f64>,
    /// The peers, fastest first.
    pub peers: Vec<Timing>,
}

/// The names of the tasks.
pub fn tasks() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

/// Times `task` on all threads and on one, and beside its peers if `with_peers`.
///
/// `graph` is `large`, a dataset or an edge list's path. The default is the task's own.
pub fn measure(
    task: &str,
    graph: Option<&str>,
    with_peers: bool,
    programs: &Programs,
    monitor: &Monitor,
) -> Result<Measured> {
    let row = ROWS.iter().find(|row| row.name == task);
    let row = row.with_context(|| {
        format!("there is no task {task:?}; choose from {}", Vec::from_iter(tasks()).join(", "))
    })?;
    let name = graph.unwrap_or(row.graph);
    let (graph, labels) = match PathBuf::from(name) {
        _ if name == LARGE => (programs.large_graph()?, None),
        path if path.is_file() => (path, None),
        _ => {
            // The judge reads only files of ids and classes.
            let is_plain = datasets::named(name)?.labels.is_some_and(|it| it.columns.is_none());
            let files = datasets::files(name, monitor)?;
            (files.path, files.labels.filter(|_| is_plain).map(|labels| labels.path))
        }
    };
    let trial = Trial { row, programs, graph: &graph, labels: labels.as_deref() };
    trial.prepare()?;
    let one_thread = Trial { programs: &programs.on_one_thread(), ..trial }.ours()?;
    let (mut ours, python_seconds, mut peers) = (trial.ours()?, trial.python()?, Vec::new());
    if with_peers {
        (ours.f1, peers) = (trial.judge_ours()?, trial.peers()?);
    }
    peers.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let (speed_up, graph) = (one_thread.seconds / ours.seconds, name.to_owned());
    Ok(Measured {
        task: row.name,
        graph,
        target: row.target,
        ours,
        speed_up,
        python_seconds,
        peers,
    })
}
