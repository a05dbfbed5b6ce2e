//! From the outcomes of jobs to the parts of a comparison that hold them.

use nodelens_evaluate::{cge, explain};

use crate::candidate::{Candidate, Source};
use crate::effort::Effort;
use crate::job::{Finding, extend_distinct};
use crate::{Comparison, Dataset, Error, Job, Kind, Metric, Omission, Outcome, ranking, tuning};

/// All that was found out about one candidate.
pub(crate) struct Row {
    pub candidate: Candidate,
    pub finding: Finding,
    problems: Vec<String>,
}

/// Merges the outcomes of each candidate's jobs, which stand next to each other.
pub(crate) fn rows(jobs: Vec<Job>, outcomes: Vec<Outcome>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (Job { candidate, .. }, Outcome(findings)) in jobs.into_iter().zip(outcomes) {
        let fresh = Row { candidate, finding: Finding::default(), problems: Vec::new() };
        let mut row = rows.pop_if(|last| last.candidate == fresh.candidate).unwrap_or(fresh);
        for finding in findings {
            match finding {
                Ok(finding) => row.finding.absorb(finding),
                Err(problem) => extend_distinct(&mut row.problems, [problem]),
            }
        }
        rows.push(row);
    }
    rows
}

/// Fills in the ranking and all that follows from it.
pub(crate) fn assemble(
    mut comparison: Comparison,
    mut rows: Vec<Row>,
    effort: &Effort,
    dataset: &Dataset,
) -> Result<Comparison, Error> {
    let combined = cge::combined(rows.iter().filter_map(|row| row.finding.cge.as_ref()));
    for (row, figure) in rows.iter_mut().filter(|row| row.finding.cge.is_some()).zip(combined) {
        row.finding.metrics.insert(Metric::Cge, vec![figure]);
    }
    let embeddings = rows.iter().filter(|row| row.candidate.source.kind() != Kind::Baseline);
    comparison.unlearned_features =
        explain::unlearned(embeddings.filter_map(|row| row.finding.probes.as_ref()));

    // A figure that some seeds failed to give cannot be paired with the others'.
    let metric = effort.ranked_by;
    let repeats = |row: &Row| row.finding.metrics.get(&metric).map_or(0, Vec::len);
    let all_repeats = rows.iter().map(repeats).max().unwrap_or(0).max(1);
    let mut ranked = Vec::new();
    let names = names(&rows, effort.usual_dimension);
    for (row, name) in rows.iter_mut().zip(names) {
        let is_ranked = repeats(row) == all_repeats;
        let mut finding = std::mem::take(&mut row.finding);
        extend_distinct(&mut comparison.notices, std::mem::take(&mut finding.graph_notices));
        finding.notices.extend(
            row.problems.iter().map(|problem| format!("not every evaluation ran: {problem}")),
        );
        let entry =
            ranking::entry(name, &row.candidate, finding, &dataset.arguments, effort.seeds[0]);
        if is_ranked {
            ranked.push((&row.candidate, entry));
        } else if row.candidate.source.is_link_rule() && row.problems.is_empty() {
            comparison.link_baselines.push(entry);
        } else {
            let reason = row
                .problems
                .first()
                .cloned()
                .unwrap_or_else(|| format!("it has no {}", metric.label()));
            comparison.failures.push(Omission { name: entry.name, reason });
        }
    }
    // Every split tests on the same reserved nodes, so their luck shows in no interval.
    let luck = comparison.tuning.as_ref().map_or(0.0, |tuning| tuning::luck(tuning.reserved_nodes));
    let margin = |of: Metric| of.margin().max(if of == metric { luck } else { 0.0 });
    comparison.refinements = ranking::contrasts(&ranked);
    comparison.ranking =
        ranking::sort(ranked.into_iter().map(|(_, entry)| entry).collect(), metric, margin(metric));
    comparison.link_baselines =
        ranking::sort(comparison.link_baselines, Metric::LinkAuc, margin(Metric::LinkAuc));
    if let (None, Some(failure)) = (comparison.winner(), comparison.failures.first()) {
        return Err(Error::NothingScored(format!("{}: {}", failure.name, failure.reason)));
    }

    let mut questions = vec![metric];
    extend_distinct(&mut questions, [Metric::RoleScore, Metric::Cge, Metric::LinkAuc]);
    let verdict = |metric| {
        ranking::verdict(
            comparison.ranking.iter().chain(&comparison.link_baselines),
            metric,
            margin(metric),
        )
    };
    comparison.verdicts = questions.into_iter().filter_map(verdict).collect();
    Ok(comparison)
}

/// A name for each row. A given embedding that is called like a method says that it was given.
fn names(rows: &[Row], usual_dimension: Option<usize>) -> Vec<String> {
    let plain: Vec<String> = rows.iter().map(|row| row.candidate.name(usual_dimension)).collect();
    let distinct = |(row, name): (&Row, &String)| match row.candidate.source {
        Source::Given(_) if plain.iter().filter(|&other| other == name).count() > 1 => {
            format!("{name} (given)")
        }
        _ => name.clone(),
    };
    rows.iter().zip(&plain).map(distinct).collect()
}
