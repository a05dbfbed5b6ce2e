//! A blend in words: what it is made of, what a label depends on, and how small it can be.

use nodelens_graph_core::Block;
use nodelens_results::{BlockEffect, BlockStudy, Comparison, Entry};

use crate::ranking::{best_first, figure};
use crate::{Table, findings, text};

/// What a block describes, for a sentence.
fn subject(block: &str) -> String {
    text::name(Block::subject(block))
}

/// "80 columns for communities and 16 for roles".
pub(crate) fn contents(entry: &Entry) -> Option<String> {
    let each = entry.blocks.iter().enumerate().map(|(at, block)| {
        let columns = block.columns.len();
        let number = if at == 0 { text::count(columns, "column") } else { columns.to_string() };
        format!("{number} for {}", subject(&block.name))
    });
    (!entry.blocks.is_empty()).then(|| text::list(each, 6))
}

/// The study of the best blend, unless that blend predicts nothing.
fn study(comparison: &Comparison) -> Option<&BlockStudy> {
    let entry = comparison.ranking.iter().find(|entry| entry.block_study.is_some())?;
    entry.block_study.as_ref().filter(|_| !entry.is_like_noise)
}

/// What the label depends on: "Communities give 0.94 of the blend's 0.95; roles add nothing clear."
pub(crate) fn dependence(comparison: &Comparison) -> Option<String> {
    let BlockStudy { metric, whole, effects } = study(comparison)?;
    let mut effects = Vec::from_iter(effects);
    effects.sort_by(|a, b| best_first(*metric, a.alone.mean, b.alone.mean));
    let (first, others) = effects.split_first()?;
    let mut clauses = vec![format!(
        "{} alone give {}, where the whole blend gives {}",
        subject(&first.block),
        figure(*metric, first.alone.mean),
        figure(*metric, whole.mean)
    )];
    let (useful, idle): (Vec<&BlockEffect>, Vec<_>) =
        others.iter().partition(|it| it.adds_clearly());
    clauses.extend(useful.iter().filter_map(|effect| {
        Some(format!(
            "{} add {}",
            subject(&effect.block),
            text::estimate(effect.adds?, |it| figure(*metric, it))
        ))
    }));
    let idle = text::list(idle.iter().map(|effect| subject(&effect.block)), 6);
    clauses.extend((!idle.is_empty()).then(|| format!("{idle} add nothing clear")));
    let label = text::name(comparison.labels.as_deref().unwrap_or("the label"));
    Some(format!("What {label} depends on, by {}: {}.", metric.label(), clauses.join("; ")))
}

/// Each block's figure alone, and what it adds to the others.
pub(crate) fn table(comparison: &Comparison) -> Option<Table> {
    let BlockStudy { metric, effects, .. } = study(comparison)?;
    let alone = format!("{} alone", metric.label());
    let mut table =
        Table::new(["part of the blend", &alone, "what it adds to the others", "columns needed"]);
    for effect in effects {
        table.push([
            subject(&effect.block),
            text::estimate(effect.alone, |value| figure(*metric, value)),
            effect.adds.map_or(text::ABSENT.into(), |adds| findings::change(*metric, adds)),
            effect.columns_needed.to_string(),
        ]);
    }
    Some(table)
}

/// The smallest embedding that ties with the winner.
pub(crate) fn smallest(comparison: &Comparison) -> Option<String> {
    let (entry, metric) = (comparison.entry(comparison.smallest.as_ref()?)?, comparison.ranked_by);
    Some(format!(
        "The smallest embedding that does as well is {} ({}; {} {}).",
        text::name(&entry.name),
        contents(entry).unwrap_or_else(|| text::count(entry.dimension, "column")),
        metric.label(),
        figure(metric, entry.score.mean)
    ))
}
