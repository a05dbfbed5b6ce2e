//! From the outcomes of jobs to the entries of a comparison.

use std::collections::{BTreeMap, HashMap};

use nodelens_embeddings::Blend;
use nodelens_evaluate::intervals::Repeated;
use nodelens_graph_core::{Message, Parameter, message};
use nodelens_results::{Comparison, Contrast, Entry, Kind, Metric, Omission, Recipe};

use crate::candidate::{Candidate, distinct};
use crate::error::Error;
use crate::evaluations::AnyDetails;
use crate::job::{Job, Outcome};
use crate::job_inputs::JobInputs;
use crate::resolved_plan::ResolvedPlan;
use crate::source::Source;

/// All that was found out about one candidate.
struct Row {
    candidate: Candidate,
    entry: Entry,
    /// Those of the first seed come first.
    details: Vec<AnyDetails>,
    problems: Vec<Message>,
}

/// Fills in the ranking and all that follows from it. A candidate's jobs stand next to each other.
pub(crate) fn assemble(
    mut comparison: Comparison,
    jobs: &[Job],
    outcomes: Vec<Outcome>,
    plan: &ResolvedPlan,
    inputs: &JobInputs,
) -> Result<Comparison, Error> {
    let of_candidates = Vec::from_iter(jobs.chunk_by(|a, b| a.candidate == b.candidate));
    let ids = plan.ids(of_candidates.iter().map(|jobs| &jobs[0].candidate));
    let mut outcomes = outcomes.into_iter();
    let mut rows = Vec::new();
    for (jobs, id) in of_candidates.into_iter().zip(ids) {
        let candidate = jobs[0].candidate.clone();
        let entry = Entry::new(id, candidate.source.kind());
        let mut row = Row { candidate, entry, details: Vec::new(), problems: Vec::new() };
        row.absorb(outcomes.by_ref().take(jobs.len()), &mut comparison.notices);
        row.mark_inputs(inputs);
        if plan.defaults.in_full(&row.candidate.source).is_some() {
            row.entry.notices.push(message!(
                "it was trained on short walks to save time, so it may score low; ",
                Parameter::Methods,
                " trains it in full"
            ));
        }
        rows.push(row);
    }
    comparison.notices = distinct(comparison.notices);
    for evaluation in &plan.evaluations {
        let entries = rows.iter_mut().map(|row| (&mut row.entry, &mut row.details));
        evaluation.report(entries, &mut comparison, inputs);
    }

    // A figure that some seeds failed to give cannot be paired with the others'.
    let metric = plan.ranked_by;
    let repeats = |row: &Row| row.entry.metrics.get(&metric).map_or(0, |found| found.values.len());
    let all_repeats = rows.iter().map(repeats).max().unwrap_or(0).max(1);
    let is_whole = |row: &Row| {
        repeats(row) == all_repeats
            || (row.candidate.source.is_link_rule() && row.problems.is_empty())
    };
    let (rows, failed): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_whole);
    comparison.failures = failed.into_iter().map(|row| row.into_failure(metric)).collect();
    let is_plain_blend =
        |row: &&Row| row.candidate.source == Source::Method(Blend::default().into());
    let blend = rows.iter().filter(is_plain_blend).max_by_key(|row| row.entry.dimension);
    comparison.recommended =
        blend.filter(|_| plan.recommends_blend).map(|row| row.entry.name.clone());
    comparison.refinements = contrasts(&rows);
    comparison.rank(rows.into_iter().map(|row| row.into_entry(plan.seeds[0])).collect());
    if let (None, Some(Omission { name, reason })) =
        (comparison.winner(), comparison.failures.first())
    {
        return Err(Error::NothingScored(message!(
            "nothing could be scored: {name}: ",
            reason.clone()
        )));
    }
    Ok(comparison)
}

impl Row {
    /// Takes in the outcome of each seed, and passes on the notices that hold for the whole graph.
    fn absorb(
        &mut self,
        outcomes: impl Iterator<Item = Outcome>,
        graph_notices: &mut Vec<Message>,
    ) {
        let mut metrics: BTreeMap<Metric, Vec<Repeated>> = BTreeMap::new();
        for found in outcomes.flat_map(|Outcome(steps)| steps) {
            match found {
                Err(problem) => self.problems.push(problem),
                Ok(finding) => {
                    for (metric, of_seed) in finding.metrics {
                        metrics.entry(metric).or_default().push(of_seed);
                    }
                    self.entry.notices.extend(finding.notices);
                    graph_notices.extend(finding.graph_notices);
                    self.details.push(finding.details);
                }
            }
        }
        for (metric, seeds) in metrics {
            let pooled = Repeated::pooled(seeds, metric.bounds()).expect("a seed gave it");
            self.entry.record(metric, pooled);
        }
    }

    /// Notes the features that the entry was given, and did not have to learn.
    fn mark_inputs(&mut self, inputs: &JobInputs) {
        let source = &self.candidate.source;
        let of_methods = source.methods().flat_map(|method| method.about().input_features);
        let held = inputs.features.iter().filter(|_| source.holds_features());
        let held = held.flat_map(|features| features.columns().iter().cloned());
        self.entry.input_features = distinct(of_methods.map(|&name| name.to_owned()).chain(held));
        self.entry.holds_features = source.holds_features();
    }

    fn into_failure(self, metric: Metric) -> Omission {
        let unmeasured = || format!("it has no {}", metric.label()).into();
        let reason = self.problems.into_iter().next().unwrap_or_else(unmeasured);
        Omission { name: self.entry.name, reason }
    }

    fn into_entry(self, seed: u64) -> Entry {
        let Self { candidate, mut entry, problems, .. } = self;
        let is_scored_on_features =
            entry.metrics.keys().any(|it| it.question().is_about_features());
        if entry.holds_features && is_scored_on_features && candidate.source != Source::Features {
            entry.notices.push(
                "it holds the node features themselves, so its role score and ψ say nothing about \
                 what it learned, and it cannot win by those two scores"
                    .into(),
            );
        }
        let problems = problems.into_iter().map(|it| message!("not every evaluation ran: ", it));
        entry.notices = distinct(entry.notices.into_iter().chain(problems));
        let built_in = candidate.method().filter(|method| method.foreign_type().is_none());
        entry.recipe = built_in.map(|method| Recipe {
            method: method.name().to_owned(),
            settings: method
                .changed_settings()
                .into_iter()
                .map(|it| (it.name.into(), it.value))
                .collect(),
            // Where the dimension shrank, it has to be asked for as the smaller one. A blend's
            // is that before its blocks are trimmed.
            dimension: candidate.dimension.map(|asked| {
                if entry.kind == Kind::Blend && !method.changed_settings().is_empty() {
                    asked
                } else {
                    entry.dimension
                }
            }),
            seed,
        });
        entry
    }
}

/// Pairs each Mo- variant with its base method, where both ran at the same settings.
fn contrasts(rows: &[Row]) -> Vec<Contrast> {
    let entries: HashMap<_, _> = rows.iter().map(|row| (&row.candidate, &row.entry)).collect();
    let contrast = |row: &Row| {
        let source = Source::Method(row.candidate.method()?.base()?);
        let base = entries.get(&Candidate { source, dimension: row.candidate.dimension })?;
        Some(Contrast::between(&row.entry, base, rows.len()))
    };
    rows.iter().filter_map(contrast).collect()
}
