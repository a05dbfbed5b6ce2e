//! Closeness, harmonic centrality and eccentricity.

use std::cmp::Reverse;

use nodelens_graph_core::{Cancelled, Graph, Monitor};

use super::bit_search::BitSearch;
use super::layout::{Block, Layout};
use super::plain_search::PlainSearch;
use super::reach::{CLOSENESS, FARTHEST};
use super::source_sampling::{BlockFeatures, Source, SourceSampler, fill_columns};
use crate::column::Outcome;
use crate::{Feature, FeatureSettings};

const FEATURES: [Feature; 3] = [Feature::Closeness, Feature::Harmonic, Feature::Eccentricity];

/// The three features, if any of them is wanted.
pub(crate) fn distances(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Vec<(Feature, Outcome)>, Cancelled> {
    if !FEATURES.iter().any(|&feature| settings.wants(feature)) {
        return Ok(Vec::new());
    }
    let layout = Layout::new(graph, |node| graph.degree(node) > 0);
    let eccentricity = settings.wants(Feature::Eccentricity);
    // Eccentricity looks along the arcs, so it takes a search against them.
    let passes = if eccentricity && graph.is_directed() { 2 } else { 1 };
    let sampler = SourceSampler::new("distances", &layout, passes, settings, monitor);
    let nodes = graph.node_count();
    let survey = |block: Block| match sampler.exact(&BitSearch { block, nodes })? {
        Some(searched) => Ok(searched),
        None if block.is_wide => sampler.sample(&PlainSearch { block, nodes }),
        None => sampler.sample(&BitSearch { block, nodes }),
    };
    let columns = fill_columns(&layout, FEATURES.map(|_| vec![0.0; nodes]), |block| {
        let mut found = survey(block)?;
        let reverse = (passes == 2).then(|| survey(block.reversed())).transpose()?;
        let is_sampled = reverse.as_ref().unwrap_or(&found).sample.is_some();
        let rim = (eccentricity && is_sampled).then(|| rim(block, &found));
        if let Some(BlockFeatures { values, sample }) = reverse {
            let pairs = found.values.iter_mut().zip(values);
            pairs.for_each(|(to, from)| to[FARTHEST] = from[FARTHEST]);
            found.sample = found.sample.or(sample.map(|(sources, _)| (sources, [0.0; _])));
            if let Some((_, errors)) = &mut found.sample {
                errors[FARTHEST] = sample.map_or(0.0, |(_, errors)| errors[FARTHEST]);
            }
        }
        let block = block.reversed();
        // A block that is sampled has more nodes than these.
        if let Some(rim) = rim {
            let sums = if block.is_wide {
                sampler.run(&PlainSearch { block, nodes }, &rim[..32], 0)?.sums
            } else {
                sampler.run(&BitSearch { block, nodes }, &rim[..1024], 0)?.sums
            };
            for (values, sum) in found.values.iter_mut().zip(sums) {
                values[FARTHEST] = values[FARTHEST].max(sum.farthest.into());
            }
        }
        Ok(found)
    })?;
    Ok(FEATURES.into_iter().zip(columns.map(Ok)).collect())
}

/// The nodes, with those that are hardest to reach first. A random sample would miss them, and
/// most nodes have their eccentricity from one of them.
fn rim(block: Block, BlockFeatures { values, .. }: &BlockFeatures<3>) -> Vec<Source> {
    // Dead ends come first, so that the neighbours of one corner do not crowd out the others.
    let is_dead_end = |node: usize| {
        block.outgoing.of(node).all(|next| values[next][FARTHEST] <= values[node][FARTHEST])
    };
    let mut nodes: Vec<usize> = (0..values.len()).collect();
    nodes.sort_by_cached_key(|&node| {
        let [farthest, closeness] = [FARTHEST, CLOSENESS].map(|at| values[node][at].to_bits());
        (!is_dead_end(node), Reverse(farthest), closeness)
    });
    nodes.into_iter().map(|node| Source { node, weight: 1 }).collect()
}
