//! The ranking as a table: which figures it shows, and how.

use std::cmp::Ordering;

use nodelens_results::Metric::{self, *};
use nodelens_results::{Comparison, Entry, Kind, Question};

use crate::text::{self, ABSENT};
use crate::{Table, glossary};

/// The order in which tables show the questions.
const QUESTIONS: [Question; 6] = [
    Question::Distances,
    Question::Labels,
    Question::Roles,
    Question::Communities,
    Question::Links,
    Question::Clusters,
];

/// The metrics that answer `question`. The first one that was measured is its headline.
fn answering(question: Question) -> impl Iterator<Item = Metric> {
    Metric::ALL.iter().copied().filter(move |metric| metric.question() == question)
}

/// Whether any entry has `metric`.
fn is_measured(comparison: &Comparison, metric: Metric) -> bool {
    comparison.entries().any(|entry| entry.metrics.contains_key(&metric))
}

/// The metrics that were measured, question by question.
pub(crate) fn measured(comparison: &Comparison) -> impl Iterator<Item = Vec<Metric>> {
    let present =
        |question| answering(question).filter(|&it| is_measured(comparison, it)).collect();
    QUESTIONS.into_iter().map(present).filter(|metrics: &Vec<_>| !metrics.is_empty())
}

/// One measured metric for each question, starting with that of the ranking, and then ψ.
pub(crate) fn headlines(comparison: &Comparison) -> Vec<Metric> {
    let ranked_by = comparison.ranked_by;
    let is_new = |metric: &Metric| {
        *metric != ranked_by && (*metric == Psi || metric.question() != ranked_by.question())
    };
    std::iter::once(ranked_by)
        .chain(measured(comparison).map(|family| family[0]).filter(is_new))
        .collect()
}

/// The order of two values of `metric` in a ranking.
pub(crate) fn best_first(metric: Metric, a: f64, b: f64) -> Ordering {
    if metric.higher_is_better() { b.total_cmp(&a) } else { a.total_cmp(&b) }
}

/// A value of `metric`. Only those without a fixed scale are worth more than three decimals.
pub(crate) fn figure(metric: Metric, value: f64) -> String {
    if matches!(metric, Rmse | Mae | CgeGlobal) { text::number(value) } else { text::share(value) }
}

/// An entry's name, with a star if it is a baseline.
pub(crate) fn starred(entry: &Entry) -> String {
    text::name(&entry.name) + if entry.kind == Kind::Baseline { "*" } else { "" }
}

/// As many of the most telling metrics as a terminal has room for.
pub(crate) fn fitting(comparison: &Comparison) -> Vec<Metric> {
    let mut metrics = telling(comparison);
    while metrics.len() > 2 && !table(comparison, &metrics, usize::MAX).fits() {
        metrics.pop();
    }
    metrics
}

/// The headlines and the rest of the ranking's own family, the most telling first.
pub(crate) fn telling(comparison: &Comparison) -> Vec<Metric> {
    let mut metrics = headlines(comparison);
    let repeats_accuracy = |metric| {
        metric == MicroF1
            && comparison.entries().all(|entry| {
                entry.mean(MicroF1).map(text::share) == entry.mean(Accuracy).map(text::share)
            })
    };
    let kin: Vec<Metric> = answering(comparison.ranked_by.question())
        .filter(|&metric| is_measured(comparison, metric) && !metrics.contains(&metric))
        .filter(|&metric| !repeats_accuracy(metric))
        .collect();
    let after_psi = metrics.iter().position(|&metric| metric == Psi).unwrap_or(0) + 1;
    let at = if is_by_links(comparison) { after_psi } else { metrics.len() };
    metrics.splice(at..at, kin);
    if comparison.ranked_by == ClassAuc && metrics.contains(&AveragePrecision) {
        metrics.retain(|&metric| metric != AveragePrecision);
        metrics.insert(1, AveragePrecision);
    }
    metrics.extend(Some(Cge).filter(|cge| is_measured(comparison, Cge) && !metrics.contains(cge)));
    metrics
}

fn is_by_links(comparison: &Comparison) -> bool {
    comparison.ranked_by.question() == Question::Links
}

/// The entries that are [`shown`], with `metrics`. The first metric has its interval.
pub(crate) fn table(comparison: &Comparison, metrics: &[Metric], most: usize) -> Table {
    table_of(comparison, metrics, &shown(comparison, most))
}

/// The same for any `entries`.
pub(crate) fn table_of(comparison: &Comparison, metrics: &[Metric], entries: &[&Entry]) -> Table {
    let header = |(at, metric): (usize, &Metric)| match metric {
        _ if at == 0 => metric.label(),
        _ if metrics.len() <= 4 => metric.label(),
        AveragePrecision => "avg. prec.",
        CommunityScore => "community",
        _ if !is_by_links(comparison) => metric.label(),
        LinkAuc => "AUC",
        LinkAucMatched => "matched",
        LinkAccuracy => "acc.",
        LinkPrecision => "prec.",
        LinkRecall => "recall",
        LinkSpecificity => "spec.",
        LinkF1 => "F1",
        _ => metric.label(),
    };
    let names_scorers = metrics.first().is_some_and(|it| it.question() == Question::Links)
        && comparison.entries().any(|entry| entry.scorer.is_some());
    let headers = ["rank", "embedding", "dim"].into_iter().chain(names_scorers.then_some("scorer"));
    let headers = headers.chain(metrics.iter().enumerate().map(header));
    let mut table = Table::new(headers.chain(["seconds"]));
    let shows_ends = shows_ends(comparison, metrics);
    for entry in entries {
        let dimension =
            if entry.dimension == 0 { ABSENT.into() } else { entry.dimension.to_string() };
        let cell = |(column, &metric): (usize, &Metric)| match entry.metrics.get(&metric) {
            None => ABSENT.into(),
            Some(found) if column == 0 => {
                text::estimate_in_column(found.estimate, shows_ends, |value| figure(metric, value))
            }
            Some(found) => figure(metric, found.estimate.mean),
        };
        let cells = [rank(comparison, entry), starred(entry), dimension]
            .into_iter()
            .chain(names_scorers.then(|| entry.scorer.map_or(ABSENT, |it| it.name()).into()))
            .chain(metrics.iter().enumerate().map(cell));
        table.push(cells.chain([text::seconds(entry.seconds)]));
    }
    table
}

/// Whether the intervals of the first of `metrics` are shown by their ends.
fn shows_ends(comparison: &Comparison, metrics: &[Metric]) -> bool {
    let mut found = comparison.entries().filter_map(|entry| entry.metrics.get(metrics.first()?));
    found.any(|found| text::is_lopsided(found.estimate))
}

/// The rank of `entry`, with `=` before it if others share it.
pub(crate) fn rank(comparison: &Comparison, entry: &Entry) -> String {
    let before = |rank| comparison.ranking.partition_point(|other| other.rank < rank);
    let sharing = before(entry.rank + 1) - before(entry.rank);
    match sharing {
        _ if comparison.link_baselines.iter().any(|rule| rule.name == entry.name) => ABSENT.into(),
        1 => entry.rank.to_string(),
        _ => format!("={}", entry.rank),
    }
}

/// A filter for entries in order, which keeps the first `most`, the winner and a few baselines.
pub(crate) fn shortlist(comparison: &Comparison, most: usize) -> impl FnMut(&Entry) -> bool {
    const BASELINES: usize = 8;
    let winner = comparison.winner().map(|winner| &winner.name);
    let (mut seen, mut baselines) = (0, 0);
    move |entry| {
        let is_baseline = entry.kind == Kind::Baseline;
        (seen, baselines) = (seen + 1, baselines + usize::from(is_baseline));
        seen <= most || Some(&entry.name) == winner || (is_baseline && baselines <= BASELINES)
    }
}

/// The [`shortlist`] of all entries.
pub(crate) fn shown(comparison: &Comparison, most: usize) -> Vec<&Entry> {
    let mut keeps = shortlist(comparison, most);
    comparison.entries().filter(|entry| keeps(entry)).collect()
}

/// What the marks in a table of `metrics` mean.
pub(crate) fn marks(comparison: &Comparison, metrics: &[Metric]) -> Vec<&'static str> {
    let ranking = &comparison.ranking;
    let interval =
        if shows_ends(comparison, metrics) { "[ ] 95% interval" } else { "± 95% interval" };
    let parts = [
        Some("dim: dimensions"),
        ranking.iter().any(|entry| entry.score.high > entry.score.low).then_some(interval),
        ranking.windows(2).any(|pair| pair[0].rank == pair[1].rank).then_some("= tied"),
        comparison.entries().any(|entry| entry.kind == Kind::Baseline).then_some("* baseline"),
    ];
    parts.into_iter().flatten().collect()
}

/// A line for the marks in a table of `metrics`, and one for each metric.
pub(crate) fn key(comparison: &Comparison, metrics: &[Metric]) -> Vec<String> {
    let definitions = metrics.iter().copied().map(glossary::definition);
    [marks(comparison, metrics).join("; ")].into_iter().chain(definitions).collect()
}

/// Names those of `metrics` that are best when they are low.
pub(crate) fn lower_is_better(metrics: &[Metric]) -> Option<String> {
    let lower = metrics.iter().filter(|metric| !metric.higher_is_better());
    let labels = Vec::from_iter(lower.map(|metric| metric.label()));
    (!labels.is_empty())
        .then(|| format!("lower is better for {}", text::list(&labels, labels.len())))
}

/// What was ranked, and by what.
pub(crate) fn heading(comparison: &Comparison) -> String {
    let graph = text::name(&comparison.graph.name);
    format!("Embeddings of {graph}, ranked by {}", comparison.ranked_by.label())
}
