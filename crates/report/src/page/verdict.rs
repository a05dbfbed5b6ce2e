//! The top of a graph's report: what to use, and why.

use maud::{Markup, html};
use nodelens_results::{Comparison, Entry, EntryId, Kind, Verdict};

use crate::{blocks, explanation, findings, ranking, text};

/// The verdict in one sentence.
pub(super) fn headline(comparison: &Comparison) -> String {
    let purpose = findings::purpose(comparison, comparison.ranked_by);
    match comparison.winner() {
        None => "Only baselines were scored.".into(),
        Some(winner) if comparison.recommended.is_some() => {
            format!("Use {}.", text::name(&winner.name))
        }
        Some(_) if comparison.is_void(comparison.ranked_by) => {
            format!(
                "There is nothing to explain: {}.",
                findings::void_reason(comparison, comparison.ranked_by)
            )
        }
        Some(winner) => {
            let name = text::name(&winner.name);
            let unbeaten = main_verdict(comparison).map_or(&[][..], |it| &it.unbeaten_baselines);
            let place = |name: &EntryId| comparison.ranking.iter().position(|it| it.name == *name);
            match unbeaten.iter().min_by_key(|rival| place(rival)) {
                None => format!("For {purpose}, use {name}."),
                Some(_) if unbeaten.iter().any(|rival| *rival == "random") => {
                    format!("For {purpose}, no embedding clearly beats the baselines.")
                }
                Some(rival) if place(rival) < place(&winner.name) => {
                    format!("For {purpose}, no embedding beats the baseline {}.", text::name(rival))
                }
                Some(rival) => format!(
                    "For {purpose}, use {name}, though the baseline {} comes close.",
                    text::name(rival)
                ),
            }
        }
    }
}

fn main_verdict(comparison: &Comparison) -> Option<&Verdict> {
    comparison.verdicts.iter().find(|verdict| verdict.metric == comparison.ranked_by)
}

fn is_doubtful(comparison: &Comparison) -> bool {
    let is_unproven =
        main_verdict(comparison).is_none_or(|verdict| !verdict.unbeaten_baselines.is_empty());
    comparison.recommended.is_none() && (is_unproven || comparison.is_void(comparison.ranked_by))
}

pub(super) fn opening(comparison: &Comparison) -> Markup {
    let winner = comparison
        .winner()
        .filter(|_| comparison.recommended.is_some() || !comparison.is_void(comparison.ranked_by));
    html! {
        header {
            p.eyebrow {
                "nodelens report on " strong { (text::name(&comparison.graph.name)) }
                " · " (text::count(comparison.graph.nodes, "node"))
                ", " (text::count(comparison.graph.edges, "edge"))
            }
            h1.doubtful[is_doubtful(comparison)] { (headline(comparison)) }
            @if let Some(winner) = winner {
                p.lead { (blocks::recommendation(comparison).unwrap_or_else(|| reasons(comparison, winner))) }
                @if let Some(dependence) = blocks::dependence(comparison) { p { (dependence) } }
                (command(winner))
            }
            .answers { @for answer in findings::answers(comparison) {
                .answer.doubtful[answer.doubt.is_some()] {
                    p.question { (answer.question) }
                    p.best { (answer.best) }
                    p.note { (answer.evidence) }
                    @if let Some(doubt) = answer.doubt { p.doubt { (doubt) } }
                    @if let Some(advice) = answer.advice { p.note { (advice) } }
                }
            } }
        }
    }
}

/// The command that makes `entry`, if one can.
pub(super) fn command(entry: &Entry) -> Markup {
    html! { @if let Some(command) = &entry.command {
        // A line then breaks between words, and not after the dashes of a flag.
        pre.command { code { @for (at, word) in text::clip(command, 5000).split(' ').enumerate() {
            @if at > 0 { " " }
            span { (word) }
        } } }
    } }
}

fn reasons(comparison: &Comparison, winner: &Entry) -> String {
    let metric = comparison.ranked_by;
    let figure = |value| ranking::figure(metric, value);
    let (baselines, embeddings): (Vec<&Entry>, Vec<_>) =
        comparison.ranking.iter().partition(|entry| entry.kind == Kind::Baseline);
    let (name, label, score) = (
        text::name(&winner.name),
        metric.label(),
        main_verdict(comparison).and_then(|it| findings::score(it, winner)).unwrap_or_default(),
    );
    let tied = match main_verdict(comparison).map_or(0, |verdict| verdict.best.len()) {
        ..2 => String::new(),
        leaders => format!(", tied with {}", text::count(leaders - 1, "other")),
    };
    let standing = findings::tuning(comparison).unwrap_or_else(|| match embeddings.len() {
        1 => format!("The {label} of {name} is {score}."),
        all => {
            format!(
                "Of {}, {name} has the best {label}: {score}{tied}.",
                text::count(all, "embedding")
            )
        }
    });
    let baseline = baselines.iter().find(|entry| entry.is_baseline_for(metric)).map(|best| {
        format!("The best baseline, {}, gets {}.", text::name(&best.name), figure(best.score.mean))
    });
    let held = explanation::strengths(winner)
        .filter(|_| explanation::goes_by_features(winner))
        .map(|features| format!("It captures {features} best."));
    let sentences = [
        Some(standing),
        held,
        findings::overtaken(comparison),
        baseline,
        blocks::smallest(comparison),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
