//! What a comparison found, in plain words. The terminal, Markdown and the page all say these.

use std::collections::BTreeSet;

use nodelens_graph_core::Message;
use nodelens_numerics::stats::Estimate;
use nodelens_results::{
    Comparison, Contrast, Entry, EntryId, Kind, Metric, Omission, Question, Tuning, Verdict,
};

use crate::ranking::{self, figure};
use crate::text;

const ROLE_ADVICE: &str = "That suits labels that follow a node's role, such as fraud or traffic. For \
                           those, try the plain node features too.";

/// A verdict, in parts.
pub(crate) struct Answer {
    /// What decides it.
    pub metric: Metric,
    /// "Best for roles".
    pub question: String,
    /// The name of the best embedding, or "none".
    pub best: String,
    /// Its figure, and who ties with it.
    pub evidence: String,
    /// Why it may not be worth using.
    pub doubt: Option<String>,
    /// What the figure is good for, where that is not plain.
    pub advice: Option<&'static str>,
}

impl Answer {
    pub fn sentence(&self) -> String {
        let Self { question, best, evidence, doubt, advice, .. } = self;
        let verdict = format!("{question}: {best} ({evidence}).");
        Vec::from_iter([Some(&*verdict), doubt.as_deref(), *advice].into_iter().flatten()).join(" ")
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
        Question::Communities if metric == Metric::CommunityScore => {
            "proximity and communities".into()
        }
        Question::Communities => "distances that follow communities and edges".into(),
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
        Question::Communities if metric == Metric::CommunityScore => {
            "How well a model reads a node's community off the embedding."
        }
        Question::Links if matches!(metric, Metric::RecallAt10 | Metric::Mrr) => {
            "How high a node's hidden edges come among all the nodes that it could link to."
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
    let has_blend = comparison.ranking.iter().any(|entry| entry.kind == Kind::Blend);
    let is_single = has_blend
        && comparison.best(verdict)?.kind != Kind::Blend
        && matches!(metric.question(), Question::Roles | Question::Communities);
    let single = if is_single { " single method" } else { "" };
    let question = format!("Best{single} for {}", purpose(comparison, metric));
    if comparison.is_void(metric) {
        let evidence = void_reason(comparison, metric).into();
        return Some(Answer {
            metric,
            question,
            best: "none".into(),
            evidence,
            doubt: None,
            advice: None,
        });
    }
    let best = comparison.best(verdict)?;
    let mut evidence = format!("{} {}", metric.label(), score(verdict, best)?);
    if verdict.score.is_some_and(|widened| widened != best.metrics[&metric].estimate) {
        evidence += ", widened as the best of many";
    }
    if let Some(scorer) = best.scorer.filter(|_| metric.question() == Question::Links) {
        evidence += &format!(", with pairs scored by {}", scorer.name());
    }
    let tied = verdict.best.iter().filter(|&name| *name != best.name);
    if verdict.best.len() > 1 && verdict.best.contains(&best.name) {
        evidence += &format!(", tied with {}", text::list(tied.map(|name| &**name), 2));
    }
    let doubts = [unbeaten(comparison, verdict, best), at_chance(verdict, best)];
    let doubts = Vec::from_iter(doubts.into_iter().flatten());
    let doubt = (!doubts.is_empty()).then(|| doubts.join(" "));
    let advice = (metric == Metric::RoleScore && !best.holds_features).then_some(ROLE_ADVICE);
    Some(Answer { metric, question, best: text::name(&best.name), evidence, doubt, advice })
}

/// Why `metric` measures nothing.
pub(crate) fn void_reason(comparison: &Comparison, metric: Metric) -> &'static str {
    match metric {
        Metric::CommunityScore => "no communities could be told apart",
        _ if comparison.features_are_constant() => "all nodes have the same features",
        _ => "too few nodes differ in any feature",
    }
}

/// The figure of the `best` entry, with the interval that allows for its being the best of many.
pub(crate) fn score(verdict: &Verdict, best: &Entry) -> Option<String> {
    let own = best.metrics.get(&verdict.metric)?.estimate;
    Some(text::estimate(verdict.score.unwrap_or(own), |value| figure(verdict.metric, value)))
}

/// The baselines that are at least as good as the `best` embedding, and those that may be.
fn unbeaten(comparison: &Comparison, verdict: &Verdict, best: &Entry) -> Option<String> {
    let (metric, own) = (verdict.metric, best.mean(verdict.metric)?);
    let rivals = verdict.unbeaten_baselines.iter();
    let mut rivals =
        Vec::from_iter(rivals.filter_map(|it| Some((it, comparison.entry(it)?.mean(metric)?))));
    rivals.sort_by(|a, b| ranking::best_first(metric, a.1, b.1));
    let as_good = rivals.partition_point(|rival| ranking::best_first(metric, rival.1, own).is_le());
    let named = |rivals: &[(&EntryId, f64)]| {
        let each =
            rivals.iter().map(|&(name, value)| format!("{name} ({})", figure(metric, value)));
        format!("the baseline{} {}", if rivals.len() == 1 { "" } else { "s" }, text::list(each, 4))
    };
    match rivals.split_at(as_good) {
        ([], []) => None,
        (better, []) => Some(format!("It does not beat {}.", named(better))),
        ([], close) => Some(format!("It does not clearly beat {}.", named(close))),
        (better, close) => {
            Some(format!("It does not beat {}, nor clearly {}.", named(better), named(close)))
        }
    }
}

fn at_chance(verdict: &Verdict, best: &Entry) -> Option<String> {
    let metric = verdict.at_chance?;
    let subject = match metric {
        Metric::LinkAucMatched => "Beyond what degrees and components give away, it",
        _ => "It",
    };
    let auc = figure(metric, best.mean(metric)?);
    Some(format!("{subject} is not clearly better than chance ({} {auc}).", metric.label()))
}

/// A Mo- variant against its base method, by the metric of the ranking.
pub(crate) fn refinement(comparison: &Comparison, contrast: &Contrast) -> Option<String> {
    let metric = comparison.ranked_by;
    let difference = *contrast.differences.get(&metric)?;
    let (refined, base) = (comparison.entry(&contrast.refined)?, comparison.entry(&contrast.base)?);
    let own = refined.metrics.get(&metric)?;
    let outcome = match contrast.helps(metric) {
        _ if own.values.len() < 2 && own.estimate.low == own.estimate.high => "measured once",
        None => "no clear difference",
        Some(true) => "motifs help",
        Some(false) => "motifs hurt",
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
        let noun = if metric.question() == Question::Labels { "labelled node" } else { "node" };
        let score = text::estimate(winner.score, |value| figure(metric, value));
        let nodes = text::count(tuning.reserved_nodes, noun);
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
            "On the test nodes {} does better. It is not the pick, since a choice made on the test \
             nodes would flatter its score.",
            text::name(&first.name)
        )
    })
}

/// What was left out or failed, a line for each reason.
pub(crate) fn omissions(comparison: &Comparison) -> Vec<String> {
    [omitted("Left out", &comparison.left_out), failures(comparison)].concat()
}

/// What failed, a line for each reason.
pub(crate) fn failures(comparison: &Comparison) -> Vec<String> {
    omitted("Failed", &comparison.failures)
}

fn omitted(what: &str, omissions: &[Omission]) -> Vec<String> {
    let reasons = omissions.iter().map(|omission| (&omission.name, &omission.reason));
    merged(reasons).into_iter().map(|line| format!("{what} {line}")).collect()
}

/// Every notice of a comparison. Entries with the same notice share a line: `deepwalk, prone: …`.
pub fn notices(comparison: &Comparison) -> Vec<String> {
    let motifs = comparison.graph.motifs.iter().flat_map(|profile| &profile.notices);
    let mut notices = notices_of(comparison, comparison.entries());
    notices.extend(motifs.map(|notice| format!("motifs: {}", text::clean(notice))));
    notices
}

/// The notices on the whole comparison, and those on some `entries`.
pub(crate) fn notices_of<'a>(
    comparison: &Comparison,
    entries: impl Iterator<Item = &'a Entry>,
) -> Vec<String> {
    let general = comparison.notices.iter().map(|notice| text::clean(notice));
    let of_entries =
        entries.flat_map(|entry| entry.notices.iter().map(|notice| (&entry.name, notice)));
    general.chain(merged(of_entries)).collect()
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
