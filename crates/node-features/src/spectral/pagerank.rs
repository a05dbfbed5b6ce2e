//! PageRank.

use nodelens_graph_core::{Cancelled, Graph, Monitor, Stage};
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

use super::product::{ENTRIES, Matrix};

const DAMPING: f64 = 0.85;
/// The iteration ends when one more plain step would change the ranks by less than this in total.
const TOLERANCE: f64 = 1e-9;
/// Enough plain steps, as each shrinks that change by the damping at least.
const STEPS: usize = 140;

pub(crate) fn pagerank(graph: &Graph, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
    let (matrix, stage) = (Matrix::new(graph.incoming()), monitor.stage("pagerank", STEPS));
    // Weights of very different sizes would spoil the symmetric solver's accuracy.
    if graph.is_directed() || graph.is_weighted() {
        by_power_iteration(graph, &matrix, &stage)
    } else {
        by_conjugate_gradients(graph, &matrix, &stage)
    }
}

fn by_power_iteration(
    graph: &Graph,
    matrix: &Matrix,
    stage: &Stage,
) -> Result<Vec<f64>, Cancelled> {
    let nodes = graph.node_count() as f64;
    let strength = |node| Some(graph.outgoing().strength(node)).filter(|&total| total > 0.0);
    let shares = Vec::from_iter(graph.nodes().map(|node| strength(node).map_or(0.0, f64::recip)));
    let sinks: Vec<u32> = graph.nodes().filter(|&node| graph.neighbors(node).is_empty()).collect();
    let mut ranks = vec![1.0 / nodes; graph.node_count()];
    let mut sent: Vec<f64> = shares.iter().map(|share| share / nodes).collect();
    let mut received = vec![0.0; ranks.len()];
    for _ in 0..STEPS {
        let stranded: f64 = sinks.iter().map(|&sink| ranks[sink as usize]).sum();
        let teleported = (1.0 - DAMPING + DAMPING * stranded) / nodes;
        matrix.multiply(&sent, &mut received);
        let parts = ranks.par_chunks_mut(ENTRIES).zip(sent.par_chunks_mut(ENTRIES)).enumerate();
        let change = parallel::sum(parts.map(|(part, (ranks, sent))| {
            let mut change = 0.0;
            for ((rank, sent), node) in ranks.iter_mut().zip(sent).zip(part * ENTRIES..) {
                let new = teleported + DAMPING * received[node];
                change += (new - *rank).abs();
                (*rank, *sent) = (new, new * shares[node]);
            }
            change
        }));
        stage.advance(1)?;
        if change < TOLERANCE {
            break;
        }
    }
    Ok(ranks)
}

/// Solves (D − damping·A)·y = 1, with the degrees D as the preconditioner. The ranks are in
/// proportion to D·y. This takes a third of the steps of power iteration, or fewer.
fn by_conjugate_gradients(
    graph: &Graph,
    matrix: &Matrix,
    stage: &Stage,
) -> Result<Vec<f64>, Cancelled> {
    let nodes = graph.node_count();
    let degrees = Vec::from_iter(graph.nodes().map(|node| graph.degree(node).max(1) as f64));
    let shares = Vec::from_iter(degrees.iter().map(|degree| degree.recip()));
    // Equal ranks give every component its true total.
    let start = |node| if graph.degree(node) == 0 { 1.0 } else { (1.0 - DAMPING).recip() };
    let mut ranks: Vec<f64> = graph.nodes().map(start).collect();
    let (total, mut product) = (ranks.iter().sum::<f64>(), vec![0.0; nodes]);
    let over_degrees =
        |values: &[f64]| Vec::from_iter(values.iter().zip(&shares).map(|(x, y)| x * y));
    matrix.multiply(&over_degrees(&ranks), &mut product);
    let unmet = |(rank, received): (&f64, &f64)| 1.0 - rank + DAMPING * received;
    let mut residual: Vec<f64> = ranks.iter().zip(&product).map(unmet).collect();
    let mut direction = over_degrees(&residual);
    // The squares of the residual over D, and of the direction times D.
    let mut remaining = simd::dot(&residual, &direction);
    let mut spread = remaining;
    for _ in 0..STEPS {
        let curvature = spread - DAMPING * matrix.multiply(&direction, &mut product);
        let length = remaining / curvature.max(f64::MIN_POSITIVE);
        let parts = ranks.par_chunks_mut(ENTRIES).zip(residual.par_chunks_mut(ENTRIES));
        let sums = Vec::from_par_iter(parts.enumerate().map(|(part, (ranks, residual))| {
            let [direction, product, degrees, shares] = [&direction, &product, &degrees, &shares]
                .map(|all| &all[part * ENTRIES..][..ranks.len()]);
            simd::vectorized(
                #[inline(always)]
                || {
                    for at in 0..ranks.len() {
                        let gained = length * degrees[at] * direction[at];
                        ranks[at] += gained;
                        residual[at] -= gained - length * DAMPING * product[at];
                    }
                    let squares = simd::sum_pairs(residual, shares, |r, share| r * r * share);
                    (squares, simd::sum_pairs(residual, residual, |r, _| r.abs()))
                },
            )
        }));
        stage.advance(1)?;
        let (squares, change) = sums.iter().fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        if change <= TOLERANCE * total {
            break;
        }
        let kept = squares / remaining;
        remaining = squares;
        spread = parallel::sum(direction.par_chunks_mut(ENTRIES).enumerate().map(
            |(part, direction)| {
                let [residual, degrees, shares] = [&residual, &degrees, &shares]
                    .map(|all| &all[part * ENTRIES..][..direction.len()]);
                simd::vectorized(
                    #[inline(always)]
                    || {
                        for at in 0..direction.len() {
                            direction[at] = residual[at] * shares[at] + kept * direction[at];
                        }
                        simd::sum_pairs(direction, degrees, |x, degree| x * x * degree)
                    },
                )
            },
        ));
    }
    ranks.iter_mut().for_each(|rank| *rank /= total);
    Ok(ranks)
}
