//! What a comparison found, in plain words. The terminal, Markdown and the page all say these.

use std::collections::BTreeSet;

use nodelens_graph_core::Message;
use nodelens_numerics::stats::Estimate;
use nodelens_results::{
    Comparison, Contrast, Entry, EntryId, Kind, Metric, Omission, Question, Tuning, Verdict,
};

use crate::ranking::{self, figure};
use crate::text;

/// A verdict, in parts.
pub(crate) struct Answer {
    /// "Best for roles".
    pub question: String,
    /// The name of the best embedding, or "none".
    pub best: String,
    /// Its figure, and who ties with it.
    pub evidence: String,
    /// Why it may not be worth using.
    pub doubt: Option<String>,
}

impl Answer {
    pub fn sentence(&self) -> String {
        let Self { question, best, evidence, doubt } = self;
        let doubt = doubt.as_ref().map_or_else(String::new, |doubt| format!(" {doubt}"));
        format!("{question}: {best} ({evidence}).{doubt}")
    }
}

/// What `metric` says an embedding is good for: "roles", "predicting club".
pub(crate) fn purpose(comparison: &Comparison, metric: Metric) -> String {
    match metric.question() {
        Question::Labels => {
            format!(
                "predicting {}",
                text::name(comparison.labels.as_deref().unwrap_or("the labels"))
            )
        }
        Question::Roles => "roles".into(),
        Question::Communities => "proximity and communities".into(),
        Question::Links => "links".into(),
        Question::Clusters => "clustering".into(),
        Question::Distances => "distances that follow the features".into(),
    }
}

/// What `metric` measures, in a sentence.
pub(crate) fn meaning(metric: Metric) -> &'static str {
    match metric.question() {
        Question::Labels => "How well a model predicts the labels of nodes that it has not seen.",
        Question::Roles => {
            "How well a model reads node features, such as degree and centrality, off the \
             embedding."
        }
        Question::Communities => {
            "How far a graph drawn from the embedding's distances is from the real communities \
             and edges."
        }
        Question::Links => {
            "How well edges that were hidden from the method are told from pairs without an edge."
        }
        Question::Clusters => "How good the clusters are that k-means finds in the embedding.",
        Question::Distances => {
            "How far distances in the embedding are from following node features, as the mean \
             over them."
        }
    }
}

pub(crate) fn answers(comparison: &Comparison) -> Vec<Answer> {
    comparison.verdicts.iter().filter_map(|verdict| answer(comparison, verdict)).collect()
}

fn answer(comparison: &Comparison, verdict: &Verdict) -> Option<Answer> {
    let metric = verdict.metric;
    let question = format!("Best for {}", purpose(comparison, metric));
    if comparison.is_void(metric) {
        let evidence = "all nodes have the same features".into();
        return Some(Answer { question, best: "none".into(), evidence, doubt: None });
    }
    let best = &comparison.best(verdict)?.name;
    let tied = Vec::from_iter(verdict.best.iter().filter(|&name| name != best).map(|name| &**name));
    let value = |name: &str| comparison.entry(name)?.mean(metric);
    let score = value(best)?;
    let mut evidence = format!("{} {}", metric.label(), figure(metric, score));
    if !tied.is_empty() && verdict.best.contains(best) {
        evidence += &format!(", tied with {}", text::list(tied, 4));
    }
    let unbeaten = verdict.unbeaten_baselines.iter().filter_map(|name| Some((name, value(name)?)));
    let mut unbeaten: Vec<_> = unbeaten.collect();
    unbeaten.sort_by(|a, b| ranking::best_first(metric, a.1, b.1));
    let doubt = unbeaten.first().map(|&(_, rival)| {
        let clearly =
            if ranking::best_first(metric, score, rival).is_lt() { " clearly" } else { "" };
        let plural = if unbeaten.len() == 1 { "" } else { "s" };
        let named =
            unbeaten.iter().map(|&(name, value)| format!("{name} ({})", figure(metric, value)));
        format!("It does not{clearly} beat the baseline{plural} {}.", text::list(named, 4))
    });
    Some(Answer { question, best: text::name(best), evidence, doubt })
}

/// A Mo- variant against its base method, by the metric of the ranking.
pub(crate) fn refinement(comparison: &Comparison, contrast: &Contrast) -> Option<String> {
    let metric = comparison.ranked_by;
    let difference = *contrast.differences.get(&metric)?;
    let is_better = ranking::best_first(metric, difference.mean, 0.0).is_lt();
    let (refined, base) = (comparison.entry(&contrast.refined)?, comparison.entry(&contrast.base)?);
    let is_unclear = refined.rank == base.rank || (difference.low..=difference.high).contains(&0.0);
    let outcome = match is_better {
        _ if refined.metrics.get(&metric)?.values.len() < 2 => "measured once",
        _ if is_unclear => "no clear difference",
        true => "motifs help",
        false => "motifs hurt",
    };
    let [refined, base] = [refined, base].map(|entry| text::name(&entry.name));
    Some(format!(
        "{refined} against {base}: {} {}, {outcome}.",
        metric.label(),
        change(metric, difference)
    ))
}

/// A difference in `metric`, with its sign and its interval.
pub(crate) fn change(metric: Metric, difference: Estimate) -> String {
    let change = text::estimate(difference, |value| figure(metric, value));
    if change.starts_with('-') { change } else { format!("+{change}") }
}

/// The names of all that a search tried, those that got furthest first.
pub(crate) fn candidates(tuning: &Tuning) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    let trials = tuning.rounds.iter().rev().flatten();
    trials.map(|trial| &*trial.name).filter(|&name| seen.insert(name)).collect()
}

/// What the search for better settings did.
pub(crate) fn tuning(comparison: &Comparison) -> Option<String> {
    let tuning = comparison.tuning.as_ref()?;
    let tried = candidates(tuning);
    let metric = comparison.ranked_by;
    let score = comparison.winner().map_or_else(String::new, |winner| {
        let (score, nodes) =
            (figure(metric, winner.score.mean), text::count(tuning.reserved_nodes, "node"));
        format!(": {} {score} on {nodes} that the search never saw", metric.label())
    });
    let (tried, rounds) =
        (text::count(tried.len(), "candidate"), text::count(tuning.rounds.len(), "round"));
    Some(format!(
        "Tuning tried {tried} in {rounds} and picked {}{score}.",
        text::name(&tuning.winner)
    ))
}

/// Why the pick of a search stands, if another embedding ranks above it.
pub(crate) fn overtaken(comparison: &Comparison) -> Option<String> {
    let winner = comparison.winner()?;
    let first = comparison.ranking.iter().find(|entry| entry.kind != Kind::Baseline)?;
    (first.rank < winner.rank).then(|| {
        format!(
            "On those nodes {} does better, but picking by them would spoil the test.",
            text::name(&first.name)
        )
    })
}

/// What was left out or failed, a line for each reason.
pub(crate) fn omissions(comparison: &Comparison) -> Vec<String> {
    let lines = |what: &'static str, omissions: &[Omission]| {
        let reasons = omissions.iter().map(|omission| (&omission.name, &omission.reason));
        merged(reasons).into_iter().map(move |line| format!("{what} {line}"))
    };
    lines("Left out", &comparison.left_out).chain(lines("Failed", &comparison.failures)).collect()
}

/// Every notice of a comparison. Entries with the same notice share a line: `deepwalk, prone: …`.
pub fn notices(comparison: &Comparison) -> Vec<String> {
    let motifs = comparison.graph.motifs.iter().flat_map(|profile| &profile.notices);
    let general = comparison.notices.iter().map(|notice| text::clean(notice));
    let of_entries = comparison
        .entries()
        .flat_map(|entry: &Entry| entry.notices.iter().map(|notice| (&entry.name, notice)));
    general
        .chain(motifs.map(|notice| format!("motifs: {}", text::clean(notice))))
        .chain(merged(of_entries))
        .collect()
}

/// One line for each distinct remark, after the names that it was made of.
fn merged<'a>(remarks: impl Iterator<Item = (&'a EntryId, &'a Message)>) -> Vec<String> {
    let mut groups: Vec<(&Message, Vec<String>)> = Vec::new();
    for (name, remark) in remarks {
        match groups.iter_mut().find(|group| group.0 == remark) {
            Some((_, names)) => names.push(text::name(name)),
            None => groups.push((remark, vec![text::name(name)])),
        }
    }
    let line = |(remark, names): (&Message, Vec<String>)| {
        let names = if names.len() > 16 { text::list(&names, 12) } else { names.join(", ") };
        format!("{names}: {}", text::clean(remark))
    };
    groups.into_iter().map(line).collect()
}
