//! A comparison on one screen, for a terminal or as Markdown.

use nodelens_results::{Comparison, Metric};

use crate::{Table, explanation, findings, ranking, text};

/// More features than these would crowd the ranking off a screen.
const FEATURES: usize = 16;

enum Block {
    /// A table between a line that introduces it and remarks on it.
    Table(String, Table, Vec<String>),
    Lines(Vec<String>),
    /// A command, after a line that introduces it.
    Command(String, String),
}

fn blocks(comparison: &Comparison, metrics: &[Metric]) -> Vec<Block> {
    let table = ranking::table(comparison, metrics, usize::MAX);
    let key = Some(ranking::key(comparison, metrics)).filter(|key| !key.is_empty());
    let mut blocks = vec![
        Block::Table(ranking::heading(comparison), table, Vec::from_iter(key)),
        Block::Lines(
            findings::answers(comparison).iter().map(findings::Answer::sentence).collect(),
        ),
    ];
    let winner = comparison.winner();
    let explained = winner.filter(|_| !comparison.features_are_constant());
    let unlearned = explanation::unlearned(comparison);
    blocks.push(
        match explained.and_then(|winner| Some((winner, explanation::table(winner, FEATURES)?))) {
            Some((winner, table)) => {
                let all = explanation::best_held(winner).len();
                let cut = if all > FEATURES {
                    format!(" best, of {all} features")
                } else {
                    String::new()
                };
                let remarks = explanation::remarks(winner).into_iter().chain(unlearned).collect();
                Block::Table(
                    format!("What {} learned{cut}", text::name(&winner.name)),
                    table,
                    remarks,
                )
            }
            None => Block::Lines(Vec::from_iter(unlearned)),
        },
    );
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
    blocks.extend(winner.and_then(|winner| {
        let lead = format!("To make {}:", text::name(&winner.name));
        Some(Block::Command(lead, text::clean(winner.command.as_ref()?)))
    }));
    blocks.retain(|block| !matches!(block, Block::Lines(lines) if lines.is_empty()));
    blocks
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
