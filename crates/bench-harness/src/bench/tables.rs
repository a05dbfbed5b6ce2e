//! What was measured, as tables.

use nodelens::report::Table;

use super::{Measured, Timing};

/// Each task beside its fastest peer.
pub fn against_peers(measured: &[Measured]) -> Table {
    let mut table = Table::new([
        "task",
        "graph",
        "ours ms",
        "peer",
        "peer ms",
        "ratio",
        "target",
        "MB, ours / peer",
        "micro, macro-F1: ours / peer",
    ]);
    let memory =
        |timing: &Timing| timing.megabytes.map_or("–".into(), |size| format!("{size:.0}"));
    let quality = |[micro, macro_]: [f64; 2]| format!("{micro:.3}, {macro_:.3}");
    for Measured { task, graph, target, ours, peers, .. } in measured {
        let Some(peer) = peers.first() else { continue };
        let f1 = ours.f1.zip(peer.f1);
        table.push([
            task.to_string(),
            graph.clone(),
            milliseconds(Some(ours.seconds)),
            peer.name.clone(),
            milliseconds(Some(peer.seconds)),
            format!(
                "{:.*}",
                1 + usize::from(peer.seconds < ours.seconds),
                peer.seconds / ours.seconds
            ),
            target.to_string(),
            format!("{} / {}", memory(ours), memory(peer)),
            f1.map(|(a, b)| format!("{} / {}", quality(a), quality(b))).unwrap_or_default(),
        ]);
    }
    table
}

/// Our own times through each interface, and what the threads gain.
pub fn interfaces(measured: &[Measured]) -> Table {
    let mut table =
        Table::new(["task", "graph", "Rust ms", "Python ms", "command ms", "over one thread"]);
    for Measured { task, graph, ours, speed_up, python_seconds, .. } in measured {
        let times = [Some(ours.seconds), *python_seconds, ours.command_seconds].map(milliseconds);
        let cells = [task.to_string(), graph.clone()].into_iter().chain(times);
        table.push(cells.chain([format!("{speed_up:.2}")]));
    }
    table
}

fn milliseconds(seconds: Option<f64>) -> String {
    let text =
        |time: f64| format!("{time:.*}", usize::from(time < 100.0) + usize::from(time < 1.0));
    seconds.map_or("–".into(), |seconds| text(1e3 * seconds))
}
