//! A whole comparison, for a terminal or as Markdown.

use nodelens_results::{Comparison, Metric};

use crate::{Table, advice, blocks, explanation, findings, groups, ranking, text};

/// More features than these would crowd the ranking off a screen.
const FEATURES: usize = 16;
/// The same for communities, and for attributes.
const CAPTURES: usize = 5;

enum Block {
    /// A table between a line that introduces it and remarks on it.
    Table(String, Table, Vec<String>),
    Lines(Vec<String>),
    /// A command, after a line that introduces it.
    Command(String, String),
}

fn blocks(comparison: &Comparison, metrics: &[Metric]) -> Vec<Block> {
    let table = ranking::table(comparison, metrics, usize::MAX);
    let reasons = advice::reasons(comparison).filter(|_| comparison.recommended.is_some());
    let recommendation = reasons.map(|why| format!("{} {why}", advice::headline(comparison)));
    let mut blocks = vec![
        Block::Table(ranking::heading(comparison), table, ranking::key(comparison, metrics)),
        Block::Lines(Vec::from_iter(recommendation)),
        Block::Lines(
            findings::answers(comparison).iter().map(findings::Answer::sentence).collect(),
        ),
        Block::Lines(
            [blocks::dependence(comparison), blocks::smallest(comparison)]
                .into_iter()
                .flatten()
                .collect(),
        ),
        what_it_learned(comparison),
    ];
    let refinements = comparison
        .refinements
        .iter()
        .filter_map(|contrast| findings::refinement(comparison, contrast));
    blocks.push(Block::Lines(
        refinements
            .chain(findings::tuning(comparison))
            .chain(findings::overtaken(comparison))
            .chain(findings::omissions(comparison))
            .collect(),
    ));
    blocks.extend(comparison.groups.iter().map(|it| Block::Lines(groups::groups_brief(it))));
    let command = |(purpose, line)| Block::Command(format!("To {purpose}:"), text::clean(line));
    blocks.extend(advice::next_steps(comparison).into_iter().map(command));
    blocks.retain(|block| !matches!(block, Block::Lines(lines) if lines.is_empty()));
    blocks
}

/// The winner, explained by what it is made for.
fn what_it_learned(comparison: &Comparison) -> Block {
    let unlearned = explanation::unlearned(comparison);
    let explained = comparison.winner().and_then(|winner| {
        let lead = format!("What {} learned", text::name(&winner.name));
        if !explanation::goes_by_features(winner) {
            let remarks =
                [Some(explanation::CAPTURES_KEY.into()), explanation::further_features(winner)];
            let remarks = remarks.into_iter().flatten().chain(unlearned.clone()).collect();
            return Some(Block::Table(lead, explanation::captures(winner, CAPTURES)?, remarks));
        }
        let table =
            explanation::table(winner, FEATURES).filter(|_| !comparison.features_are_constant())?;
        let all = explanation::best_held(winner).len();
        let lead = if all > FEATURES { format!("{lead} best, of {all} features") } else { lead };
        Some(Block::Table(
            lead,
            table,
            explanation::remarks(winner).into_iter().chain(unlearned.clone()).collect(),
        ))
    });
    explained.unwrap_or_else(|| Block::Lines(Vec::from_iter(unlearned)))
}

/// The ranking, the verdicts and what the winner learned, in lines of at most 100 columns.
///
/// The last line is the command that makes the winner, if a command can. It is never broken, and
/// ends with a newline. The [`notices`](crate::notices) are not part of this.
pub fn terminal(comparison: &Comparison) -> String {
    let lines =
        |lines: Vec<String>| String::from_iter(lines.iter().map(|line| text::paragraph(line)));
    let render = |block| match block {
        Block::Table(lead, table, remarks) => {
            text::paragraph(&lead) + &table.to_text() + &lines(remarks)
        }
        Block::Lines(all) => lines(all),
        Block::Command(lead, command) => text::paragraph(&lead) + &command + "\n",
    };
    Vec::from_iter(blocks(comparison, &ranking::fitting(comparison)).into_iter().map(render))
        .join("\n")
}

/// What [`terminal`] says, and the notices, as Markdown under a heading of the second level.
pub fn markdown(comparison: &Comparison) -> String {
    let safe = |line: &String| text::markdown_safe(line);
    let render = |block| match block {
        Block::Table(lead, table, remarks) => {
            let remarks =
                String::from_iter(remarks.iter().map(|remark| format!("\n{}\n", safe(remark))));
            format!("{}:\n\n{}{remarks}", safe(&lead), table.to_markdown())
        }
        Block::Lines(lines) => lines.iter().map(|line| format!("- {}\n", safe(line))).collect(),
        // An indented block, unlike a fenced one, cannot be closed from inside.
        Block::Command(lead, command) => format!("{}\n\n    {command}\n", safe(&lead)),
    };
    let mut blocks = blocks(comparison, &ranking::telling(comparison));
    let notices = findings::notices(comparison);
    let notices = Vec::from_iter(notices.iter().map(|notice| format!("Note: {notice}")));
    blocks.extend((!notices.is_empty()).then_some(Block::Lines(notices)));
    let body = Vec::from_iter(blocks.into_iter().map(render)).join("\n");
    format!("## {}\n\n{body}", safe(&text::name(&comparison.graph.name)))
}
