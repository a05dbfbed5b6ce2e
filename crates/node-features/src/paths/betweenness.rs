//! Betweenness and load.

use nodelens_graph_core::{Cancelled, Graph, Monitor};

use super::brandes::{BOTH, Brandes};
use super::layout::Layout;
use super::source_sampling::{SourceSampler, fill_columns};
use super::trees::Folded;
use crate::column::{Column, Outcome};
use crate::triads::ordered_pairs;
use crate::{Feature, FeatureSettings};

/// The two features, if either is wanted.
pub(crate) fn traffic(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Vec<(Feature, Outcome)>, Cancelled> {
    let halves = match BOTH.map(|feature| settings.wants(feature)) {
        [false, false] => return Ok(Vec::new()),
        [true, false] => [Feature::Betweenness; 2],
        [false, true] => [Feature::Load; 2],
        [true, true] => BOTH,
    };
    let Folded { weights, separated } = Folded::new(graph);
    let layout = Layout::new(graph, |node| weights[node as usize] > 0 && graph.degree(node) > 0);
    let sampler = SourceSampler::new("shortest paths", &layout, 1, settings, monitor);
    let columns = fill_columns(&layout, [separated.clone(), separated], |block| {
        let weights: &Vec<u32> = &block.nodes.iter().map(|&node| weights[node as usize]).collect();
        let by_position = !graph.is_directed();
        match sampler.exact(&Brandes::<16> { block, halves, weights, by_position: false })? {
            Some(searched) => Ok(searched),
            None if block.is_wide => {
                sampler.sample(&Brandes::<2> { block, halves, weights, by_position })
            }
            None => sampler.sample(&Brandes::<16> { block, halves, weights, by_position }),
        }
    })?;
    let pairs = ordered_pairs(graph.node_count().max(3) - 1);
    let finish = |mut column: Column| {
        column.values.iter_mut().for_each(|value| *value /= pairs);
        let is_finite = column.values.iter().all(|value| value.is_finite());
        is_finite
            .then_some(column)
            .ok_or("the numbers of shortest paths span over 500 digits; use load")
    };
    Ok(BOTH.into_iter().zip(columns.map(finish)).collect())
}
