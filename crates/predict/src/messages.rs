//! What each neighbour says about a node, given its attributes and its *other* neighbours.
//!
//! A neighbour's attribute may depend on the labels around it, as a count of complaints does on
//! the frauds that a user dealt with. What the other neighbours leave unexplained then points at
//! this node, the more surely the better they are known. A linear model on these columns can
//! express one step of Gaussian belief propagation.

use ndarray::{Array2, ArrayView1, ArrayView2, Zip};
use nodelens_graph_core::Graph;
use nodelens_numerics::simd;
use nodelens_numerics::sparse::{LANES, Lanes};

use crate::known::Known;

/// The variance that is left when all other neighbours are known.
const NOISE: f32 = 0.25;

/// For each node, the means over its neighbours of their attributes times three summaries of the
/// `beliefs` around them. There is one output, and a belief is its excess over the prior.
pub(crate) fn from_neighbors(
    graph: &Graph,
    attributes: ArrayView2<f32>,
    beliefs: ArrayView1<f32>,
    known: &Known,
    view: usize,
) -> Array2<f32> {
    let (beliefs, prior) = (beliefs.to_vec(), known.target.prior[0]);
    let variance = |(node, belief): (usize, &f32)| match known.target.is_number() {
        true => f32::from(!known.is_shown(node, view)),
        false => (prior + belief) * (1.0 - prior - belief),
    };
    let variances = Vec::from_iter(beliefs.iter().enumerate().map(variance));
    let width = (attributes.ncols() + 1).min(LANES);
    let sender = |node: u32| {
        let neighbors = graph.neighbors(node).iter().map(|&far| far as usize);
        let mut traits = Lanes([1.0; LANES]);
        traits.0[1..].iter_mut().zip(attributes.row(node as usize)).for_each(|(a, b)| *a = *b);
        let around = Around {
            belief: neighbors.clone().map(|far| beliefs[far]).sum(),
            variance: neighbors.clone().map(|far| variances[far]).sum(),
            share: (neighbors.len() as f32).recip(),
        };
        (traits, around)
    };
    let (traits, arounds): (Vec<_>, Vec<_>) = graph.nodes().map(sender).unzip();

    let mut messages = Array2::zeros((graph.node_count(), 3 * width));
    Zip::indexed(messages.rows_mut()).par_for_each(|node, mut row| {
        let neighbors = graph.neighbors(node as u32);
        let sums = simd::vectorized(
            #[inline(always)]
            || {
                let mut sums = [Lanes::<f32>::zero(); 3];
                for &far in neighbors {
                    let (traits, around) = (&traits[far as usize], arounds[far as usize]);
                    let others = around.belief - beliefs[node];
                    let precision = (NOISE + (around.variance - variances[node]).max(0.0)).recip();
                    sums[0].add_scaled(others * around.share, traits);
                    sums[1].add_scaled(precision, traits);
                    sums[2].add_scaled(precision * others, traits);
                }
                sums
            },
        );
        let sums = sums.iter().flat_map(|sum| &sum.0[..width]);
        row.iter_mut()
            .zip(sums)
            .for_each(|(mean, sum)| *mean = sum / neighbors.len().max(1) as f32);
    });
    messages
}

/// Sums over all neighbours of a node.
#[derive(Clone, Copy)]
struct Around {
    belief: f32,
    variance: f32,
    /// One over their number.
    share: f32,
}
