//! A comparison in about 25 lines: what to use, how good it is, and what to run next.

use nodelens_results::{Comparison, Entry, Metric, Question};

use crate::{advice, blocks, findings, glossary, groups, ranking, text};

/// The leaders that are always listed, and the length of a ranking that is listed whole.
const LEADERS: usize = 3;
const SHORT: usize = 6;

/// Whoever gave labels does not ask about roles and communities.
fn is_asked(comparison: &Comparison, metric: Metric) -> bool {
    comparison.ranked_by.question() != Question::Labels
        || matches!(metric.question(), Question::Labels | Question::Links)
}

/// The first few entries, the best for each question, and the best baseline.
fn entries(comparison: &Comparison) -> Vec<&Entry> {
    let ranking = &comparison.ranking;
    let verdicts = comparison.verdicts.iter().filter(|it| is_asked(comparison, it.metric));
    let verdicts = verdicts.filter_map(|verdict| comparison.best(verdict));
    let baseline = ranking.iter().find(|entry| entry.is_baseline_for(comparison.ranked_by));
    let named = Vec::from_iter(verdicts.chain(comparison.winner()).chain(baseline));
    let is_listed = |&(at, entry): &(usize, &Entry)| {
        at < LEADERS || ranking.len() <= SHORT || named.iter().any(|it| it.name == entry.name)
    };
    ranking.iter().enumerate().filter(is_listed).map(|(_, entry)| entry).collect()
}

/// The metrics that gave a verdict, that of the ranking first.
pub(crate) fn metrics(comparison: &Comparison) -> Vec<Metric> {
    let others = comparison.verdicts.iter().map(|verdict| verdict.metric);
    let others = others.filter(|&it| it != comparison.ranked_by && !comparison.is_void(it));
    std::iter::once(comparison.ranked_by).chain(others).collect()
}

/// The answer, the leaders, the graph's groups and the commands to run next, in lines of at most
/// 100 columns. `for_more` names what prints the [whole](crate::terminal) comparison.
///
/// The last line is the command that makes the winner, if a command can. Commands are never broken.
pub fn brief(comparison: &Comparison, for_more: &str) -> String {
    let lines = |all: Vec<String>| String::from_iter(all.iter().map(|line| text::paragraph(line)));
    let opening = [Some(advice::headline(comparison)), advice::reasons(comparison)];
    let opening = Vec::from_iter(opening.into_iter().flatten()).join(" ");
    let opening = [opening].into_iter().chain(blocks::dependence(comparison));

    let (entries, mut metrics) = (entries(comparison), metrics(comparison));
    metrics.retain(|&metric| is_asked(comparison, metric));
    let table = ranking::table_of(comparison, &metrics, &entries);
    let all = comparison.ranking.len();
    let rest = match entries.len() {
        shown if shown < all => format!("{shown} of {all} shown, all with {for_more}"),
        _ => format!("more with {for_more}"),
    };
    let marks = ranking::marks(comparison, &metrics).into_iter().chain([&*rest]);
    let key = [Vec::from_iter(marks).join("; ")].into_iter();
    let key = key.chain(metrics.iter().copied().map(glossary::definition));

    // The opening has answered the ranking's question, and for a blend those of its parts too.
    let is_new = |answer: &findings::Answer| match comparison.recommended {
        Some(_) => answer.doubt.is_some() || answer.metric.question() == Question::Links,
        None => answer.metric != comparison.ranked_by && is_asked(comparison, answer.metric),
    };
    let answers = findings::answers(comparison).into_iter().filter(is_new);
    let answers = answers.map(|answer| findings::Answer { advice: None, ..answer }.sentence());
    let ranked_by = comparison.ranked_by;
    let void = (comparison.recommended.is_some() && comparison.is_void(ranked_by)).then(|| {
        let why = findings::void_reason(comparison, ranked_by);
        let so = if comparison.features_are_constant() {
            ", so there is nothing to explain"
        } else {
            ""
        };
        format!("Ignore the {}: {why}{so}.", ranked_by.label())
    });
    let failures = findings::failures(comparison);
    let groups = comparison.groups.iter().flat_map(groups::groups_brief);

    let (purposes, commands): (Vec<_>, Vec<_>) = advice::next_steps(comparison).into_iter().unzip();
    let next = match purposes.split_last() {
        None => String::new(),
        Some((only, [])) => text::paragraph(&format!("To {only}:")),
        Some((last, others)) => text::paragraph(&format!("To {}, or {last}:", others.join(", "))),
    };
    let parts = [
        lines(opening.collect()),
        table.to_text() + &lines(key.collect()),
        lines(void.into_iter().chain(answers).chain(failures).chain(groups).collect()),
        next + &String::from_iter(commands.iter().map(|command| text::clean(command) + "\n")),
    ];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

/// The notices that go with [`brief`]: those on the graph, and on the winner.
pub fn brief_notices(comparison: &Comparison) -> Vec<String> {
    findings::notices_of(comparison, comparison.winner().into_iter())
}
