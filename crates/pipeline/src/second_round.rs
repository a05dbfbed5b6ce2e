//! What a plain comparison with labels tries next: its leaders at more dimensions, and the blend
//! with only the columns that matter.

use std::collections::HashMap;

use nodelens_results::{Comparison, Entry, Kind};

use crate::candidate::Candidate;
use crate::resolved_plan::{METHOD_BUDGET, ResolvedPlan};
use crate::source::Source;

/// So many leaders get so many times their dimension.
const LEADERS: usize = 3;
const WIDENING: usize = 4;

/// The candidates that the `first` round makes worth trying.
pub(crate) fn candidates(plan: &ResolvedPlan, first: &Comparison) -> Vec<Candidate> {
    let by_id: HashMap<_, _> = plan.candidates.iter().map(|it| (plan.id(it), it)).collect();
    // More tries of what does no better than noise would only find a luckier one.
    let promising = first
        .ranking
        .iter()
        .filter(|entry| entry.kind != Kind::Baseline && !entry.is_like_noise)
        .filter_map(|entry| Some((entry, *by_id.get(&entry.name)?)));

    let graph = &plan.dataset.graph;
    let mut budget = METHOD_BUDGET;
    let widened = promising.clone().filter_map(|(entry, candidate)| {
        let own = candidate.dimension.filter(|&asked| asked == entry.dimension)?;
        let wider = Some(own * WIDENING).filter(|&wider| wider <= graph.node_count() / 2);
        Some(Candidate { dimension: Some(wider?), ..candidate.clone() })
    });
    let affordable = widened.take(LEADERS).filter(|candidate| {
        let fits = candidate.cost(graph) <= budget;
        budget -= if fits { candidate.cost(graph) } else { 0.0 };
        fits
    });
    affordable.chain(promising.filter_map(|(entry, candidate)| trimmed(entry, candidate))).collect()
}

/// The blend of `entry` with only the columns that its study found to be needed, if those are fewer.
fn trimmed(entry: &Entry, candidate: &Candidate) -> Option<Candidate> {
    let blocks = entry.block_study.as_ref()?.effects.iter().zip(&entry.blocks);
    let mut cuts =
        blocks.filter(|(effect, block)| effect.columns_needed < block.columns.len()).peekable();
    cuts.peek()?;
    let method = cuts.try_fold(candidate.method()?.clone(), |method, (effect, _)| {
        method.with(&effect.block, &effect.columns_needed.to_string()).ok()
    })?;
    Some(Candidate { source: Source::Method(method), ..candidate.clone() })
}
