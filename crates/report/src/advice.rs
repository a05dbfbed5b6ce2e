//! The answer itself: what to use, how good it is, and what to run next.

use nodelens_results::{Comparison, Entry, EntryId, Kind, Metric, Question, Verdict};

use crate::{blocks, explanation, findings, ranking, text};

/// The verdict in one sentence.
pub(crate) fn headline(comparison: &Comparison) -> String {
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
                    format!("For {purpose}, no embedding beats the {} baseline.", text::name(rival))
                }
                Some(rival) => format!(
                    "For {purpose}, use {name}, though the {} baseline comes close.",
                    text::name(rival)
                ),
            }
        }
    }
}

fn main_verdict(comparison: &Comparison) -> Option<&Verdict> {
    comparison.verdicts.iter().find(|verdict| verdict.metric == comparison.ranked_by)
}

/// Whether the headline comes with a doubt.
pub(crate) fn is_doubtful(comparison: &Comparison) -> bool {
    let is_unproven =
        main_verdict(comparison).is_none_or(|verdict| !verdict.unbeaten_baselines.is_empty());
    comparison.recommended.is_none() && (is_unproven || comparison.is_void(comparison.ranked_by))
}

/// The winner, unless the ranking measures nothing.
fn winner(comparison: &Comparison) -> Option<&Entry> {
    let is_telling = comparison.recommended.is_some() || !comparison.is_void(comparison.ranked_by);
    comparison.winner().filter(|_| is_telling)
}

/// Why the winner is the one to use, and how good it is.
pub(crate) fn reasons(comparison: &Comparison) -> Option<String> {
    let winner = winner(comparison)?;
    let Some(contents) = blocks::contents(winner).filter(|_| comparison.recommended.is_some())
    else {
        return Some(standing(comparison, winner));
    };
    let beside_best = |metric: Metric, what: &str| {
        let verdict = comparison.verdicts.iter().find(|verdict| verdict.metric == metric)?;
        let best = comparison.best(verdict).filter(|_| !comparison.is_void(metric))?;
        let [own, theirs] = [winner.mean(metric)?, best.mean(metric)?].map(text::share);
        let rival = format!(" (best single method: {}, {theirs})", text::name(&best.name));
        Some(format!("{own} for {what}{}", if best.name == winner.name { "" } else { &rival }))
    };
    let scores = [(Metric::RoleScore, "roles"), (Metric::CommunityScore, "communities")];
    let scores = Vec::from_iter(scores.into_iter().filter_map(|it| beside_best(it.0, it.1)));
    let scores = match scores.join(" and ") {
        none if none.is_empty() => none,
        scores => format!(" Out of 1, it scores {scores}."),
    };
    Some(format!(
        "It has {contents}, so it suits a task that you do not know yet.{scores} Give labels to \
         rank by how well they are predicted."
    ))
}

/// What to do next, and the command for it. That which makes the winner comes last.
pub(crate) fn next_steps(comparison: &Comparison) -> Vec<(String, &str)> {
    let asks = |question| comparison.verdicts.iter().any(|it| it.metric.question() == question);
    // Whoever gave labels is after them, and after links only if those were tested too.
    let steps = match (&comparison.labels, asks(Question::Links)) {
        (None, _) => usize::MAX,
        (Some(_), links) => 1 + usize::from(links),
    };
    let jobs = comparison.next_steps.iter().take(steps.min(3));
    let embed = comparison.winner().and_then(|winner| {
        Some((format!("make {}", text::name(&winner.name)), winner.command.as_deref()?))
    });
    jobs.map(|step| (text::clip(&step.purpose, 120), &*step.command)).chain(embed).collect()
}

fn standing(comparison: &Comparison, winner: &Entry) -> String {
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
    let answer = findings::answers(comparison).into_iter().find(|answer| answer.metric == metric);
    let doubt = answer.and_then(|answer| answer.doubt);
    let held = explanation::strengths(winner).filter(|_| explanation::goes_by_features(winner));
    let sentences = [
        Some(standing),
        held,
        findings::overtaken(comparison),
        doubt.or(baseline),
        blocks::smallest(comparison),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
