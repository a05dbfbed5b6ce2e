//! Why each node is predicted as it is, and what matters overall.
//!
//! The combined model is too tangled to read, so its lifts are fitted once more, as a sum of facts
//! that a user can check. Each fact may only push the way that it goes with the lifts by itself,
//! so no reason is an artefact of two facts that cancel. A node's reason is its largest terms.

mod facts;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use nodelens_graph_core::Graph;
use nodelens_numerics::dense;
use nodelens_results::prediction::Share;
use rayon::prelude::*;

pub(crate) use self::facts::rounded;
use self::facts::{Citation, Fact, Wording};
use crate::Error;
use crate::inputs::Inputs;
use crate::known::Known;
use crate::matrices::{largest, sampled};
use crate::signals::{Signal, Spreader};
use crate::target::Kind;

/// The nodes that the sum is fitted on, at most.
const SAMPLE: usize = 4000;
/// The penalties on the squared weight of a plain fact, and of a vague one.
const PENALTIES: [f32; 2] = [0.05, 1.0];
const SWEEPS: usize = 50;
/// A reason cites so many facts at most, and none that counts less than this share of the first.
const MOST_CITED: usize = 2;
const LEAST_SHARE: f32 = 0.25;
/// Nor one that moves the lift by less than this.
const LEAST_TERM: f32 = 0.02;

pub(crate) struct Explanation {
    pub reasons: Vec<String>,
    pub importance: Vec<Share>,
    /// The share of the lifts' variance that the sum of facts has.
    pub explained: f64,
}

/// One output's lifts as a sum of facts.
struct Sum {
    means: Array1<f32>,
    weights: Array1<f32>,
    /// The mean size of each fact's term.
    sizes: Array1<f32>,
    variance: f32,
    unexplained: f32,
}

impl Sum {
    fn fit(facts: &[Fact], lifts: ArrayView2<f32>, output: usize, nodes: &[usize]) -> Self {
        let count = facts.len();
        let mut table = Array2::from_shape_fn((nodes.len(), count + 1), |(row, at)| {
            facts.get(at).map_or(lifts[[nodes[row], output]], |it| it.value(nodes[row], output))
        });
        let means = table.sum_axis(Axis(0)) / nodes.len() as f32;
        table -= &means;
        let covariances = dense::cross_product(table.view(), table.view()) / nodes.len() as f32;
        let mut weights = Array1::<f32>::zeros(count + 1);
        weights[count] = -1.0;
        for _ in 0..SWEEPS {
            for (at, fact) in facts.iter().enumerate() {
                let (row, penalty) =
                    (covariances.row(at), PENALTIES[usize::from(fact.subject.is_vague())]);
                weights[at] = 0.0;
                let best = -row.dot(&weights) / (row[at] * (1.0 + penalty));
                if row[at] > 1e-8 && best * row[count] > 0.0 {
                    weights[at] = best;
                }
            }
        }
        let sizes = table.abs().sum_axis(Axis(0)) * weights.abs();
        let errors = table.rows().into_iter().map(|row| row.dot(&weights).powi(2));
        let unexplained = errors.sum::<f32>() / nodes.len() as f32;
        Self { means, weights, sizes, variance: covariances[[count, count]], unexplained }
    }
}

/// Explains the `lifts` of every node.
pub(crate) fn explain(
    graph: &Graph,
    inputs: &Inputs,
    known: &Known,
    spreader: &Spreader,
    signals: &[Signal],
    lifts: ArrayView2<f32>,
) -> Result<Explanation, Error> {
    let (target, facts) = (known.target, Fact::all(graph, inputs, signals, spreader)?);
    let sample = sampled(&Vec::from_iter(0..known.nodes()), SAMPLE, 0);
    let fit = |output| Sum::fit(&facts, lifts, output, &sample);
    let sums = Vec::from_par_iter((0..known.width()).into_par_iter().map(fit));
    let (wording, prior) =
        (Wording::new(graph, spreader.undirected, known, inputs), target.prior_scores());

    let reason = |node: usize| {
        let output = largest(lifts.row(node).iter().zip(&prior).map(|(lift, prior)| lift + prior));
        let is_up = known.width() > 1 || lifts[[node, 0]] > 0.0;
        let Sum { means, weights, .. } = &sums[output];
        let term = |(at, fact): (usize, &'_ Fact<'_>)| {
            let excess = fact.value(node, output) - means[at];
            (weights[at] * if is_up { excess } else { -excess }, at, excess > 0.0)
        };
        let mut terms =
            Vec::from_iter(facts.iter().enumerate().map(term).filter(|it| it.0 >= LEAST_TERM));
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = terms.first().map_or(0.0, |first| LEAST_SHARE * first.0);
        let cited = terms.iter().take_while(|it| it.0 >= least).filter_map(|&(_, at, is_high)| {
            wording.phrase(&Citation { subject: facts[at].subject, node, output, is_up, is_high })
        });
        let cited = Vec::from_iter(cited.take(MOST_CITED)).join("; ");
        let is_outweighed =
            matches!(target.kind, Kind::Binary(_)) && is_up != (lifts[[node, 0]] + prior[0] > 0.0);
        match (cited.is_empty(), is_outweighed) {
            (true, _) => "no single fact stands out".to_owned(),
            (false, true) => {
                format!("more likely {} than most: {cited}", wording.side(output, is_up))
            }
            (false, false) => cited,
        }
    };
    let sizes = facts.iter().enumerate().filter_map(|(at, fact)| {
        Some((fact.subject.name()?, sums.iter().map(|sum| sum.sizes[at]).sum()))
    });
    let total = |part: fn(&Sum) -> f32| f64::from(sums.iter().map(part).sum::<f32>());
    Ok(Explanation {
        reasons: (0..known.nodes()).into_par_iter().map(reason).collect(),
        importance: shares(sizes),
        explained: (1.0 - total(|it| it.unexplained) / total(|it| it.variance).max(1e-12))
            .clamp(0.0, 1.0),
    })
}

/// Adds up the parts of the same name. Those of at least half a percent remain, largest first.
pub(crate) fn shares(parts: impl Iterator<Item = (String, f32)>) -> Vec<Share> {
    let mut sums = std::collections::BTreeMap::<String, f64>::new();
    parts.for_each(|(name, size)| *sums.entry(name).or_default() += f64::from(size));
    let total: f64 = sums.values().sum();
    let shares = sums.into_iter().map(|(name, size)| Share { name, share: size / total });
    let mut shares = Vec::from_iter(shares.filter(|part| part.share >= 0.005));
    shares.sort_by(|a, b| b.share.total_cmp(&a.share));
    shares
}
