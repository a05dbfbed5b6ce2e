//! What a plain comparison tries next: in full, a method that did well on short walks; and with
//! labels, its leaders at more dimensions, and the blend with only the columns that matter.

use std::collections::HashMap;

use nodelens_results::{Comparison, Entry, Kind, Metric, Question};

use crate::candidate::Candidate;
use crate::resolved_plan::ResolvedPlan;
use crate::source::Source;

/// So many leaders get so many times their dimension.
const LEADERS: usize = 3;
const WIDENING: usize = 4;
/// Short walks cost a method about this much of a score from 0 to 1.
const HANDICAP: f64 = 0.05;
/// The work of this round, in seconds of one core.
const BUDGET: f64 = 20.0;

/// The candidates that the `first` round makes worth trying.
pub(crate) fn candidates(plan: &ResolvedPlan, first: &Comparison) -> Vec<Candidate> {
    let by_id: HashMap<_, _> = plan.candidates.iter().map(|it| (plan.id(it), it)).collect();
    let ranked = first.ranking.iter().filter(|entry| entry.kind != Kind::Baseline);
    let ranked = Vec::from_iter(ranked.filter_map(|entry| Some((entry, *by_id.get(&entry.name)?))));
    // More tries of what does no better than noise would only find a luckier one.
    let promising = ranked.iter().filter(|(entry, _)| plan.resizes_leaders && !entry.is_like_noise);

    let graph = &plan.dataset.graph;
    let widened = promising.clone().filter_map(|&(entry, candidate)| {
        let own = candidate.dimension.filter(|&asked| asked == entry.dimension)?;
        let wider = Some(own * WIDENING).filter(|&wider| wider <= graph.node_count() / 2);
        Some(Candidate { dimension: Some(wider?), ..candidate.clone() })
    });
    let mut budget = BUDGET;
    let in_full = first.verdicts.iter().find_map(|it| contender(plan, &ranked, it.metric));
    let affordable = in_full.into_iter().chain(widened.take(LEADERS)).filter(|candidate| {
        let fits = candidate.cost(graph) <= budget;
        budget -= if fits { candidate.cost(graph) } else { 0.0 };
        fits
    });
    affordable.chain(promising.filter_map(|(entry, candidate)| trimmed(entry, candidate))).collect()
}

/// The best method on short walks, in full, if that could make it the best single one by `metric`.
fn contender(
    plan: &ResolvedPlan,
    ranked: &[(&Entry, &Candidate)],
    metric: Metric,
) -> Option<Candidate> {
    if metric.question() == Question::Roles || !metric.higher_is_better() {
        return None;
    }
    let single = ranked.iter().filter(|(entry, _)| entry.kind != Kind::Blend);
    let scored = single.filter_map(|&(entry, candidate)| Some((entry.mean(metric)?, candidate)));
    let best = scored.clone().map(|(score, _)| score).reduce(f64::max)?;
    let short =
        scored.filter_map(|(score, it)| Some((score, plan.defaults.in_full(&it.source)?, it)));
    let (score, full, candidate) = short.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.0 && score + HANDICAP >= best)
        .then(|| Candidate { source: full.clone(), ..candidate.clone() })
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
