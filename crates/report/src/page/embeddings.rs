//! What each embedding learned, and the roles that some of them found.

use maud::{Markup, html};
use nodelens_results::{Comparison, Entry, Kind};

use super::{half_chart, rest, verdict};
use crate::{Error, Table, blocks, explanation, figures, ranking, text};

/// The most embeddings with their own charts, and the most of them whose roles are shown.
const DETAILED: usize = 24;
const WITH_ROLES: usize = 3;
/// The most features in the table of one embedding.
const FEATURES: usize = 24;

pub(super) fn unlearned(comparison: &Comparison) -> Markup {
    html! { @if let Some(unlearned) = explanation::unlearned(comparison) { p { (unlearned) } } }
}

/// A fold for each embedding. The winner's is open.
pub(super) fn each(comparison: &Comparison, most: usize) -> Result<Vec<Markup>, Error> {
    let has_details = |entry: &&Entry| {
        entry.kind != Kind::Baseline
            && !(entry.communities.is_empty() && explanation::best_held(entry).is_empty())
    };
    let winner = comparison.winner().map(|winner| &winner.name);
    let leaders: Vec<_> = comparison
        .verdicts
        .iter()
        .filter_map(|verdict| verdict.best.first())
        .chain(winner)
        .collect();
    let all: Vec<&Entry> = comparison.ranking.iter().filter(has_details).collect();
    let mut folds = Vec::new();
    for (at, entry) in all.iter().enumerate() {
        let leads = leaders.contains(&&entry.name);
        if leads || at < most.min(DETAILED) {
            folds.push(fold(comparison, entry, winner == Some(&entry.name))?);
        }
    }
    folds.push(rest(folds.len(), all.len(), "embeddings"));
    Ok(folds)
}

fn fold(comparison: &Comparison, entry: &Entry, is_open: bool) -> Result<Markup, Error> {
    Ok(html! {
        details.embedding open[is_open] {
            summary {
                strong { (text::name(&entry.name)) } " "
                span.note {
                    "rank " (ranking::rank(comparison, entry))
                    " · " (figures::kind_name(entry.kind))
                    " · " (text::count(entry.dimension, "dimension"))
                }
            }
            @if let Some(features) = explanation::further_features(entry) { p { (features) } }
            @if let Some(contents) = blocks::contents(entry) { p { "It has " (contents) "." } }
            @if let Some(table) = explanation::captures(entry, FEATURES) {
                (table.to_html())
                p.note { (explanation::CAPTURES_KEY) }
            }
            @if let Some(table) = explanation::table(entry, FEATURES) {
                (table.to_html())
                @let all = explanation::best_held(entry).len();
                (rest(all.min(FEATURES), all, "features"))
                @for remark in explanation::remarks(entry) { p.note { (remark) } }
            }
            @if let Some(chart) = figures::weights(entry) { (half_chart(&chart)?) }
            @if let Some(command) = &entry.command { (verdict::command(command)) }
        }
    })
}

/// What each block of the blend does for the task.
pub(super) fn dependence(comparison: &Comparison) -> Option<Markup> {
    Some(html! {
        (blocks::table(comparison)?.to_html())
        p.note {
            "The label was predicted again from each part of the blend alone, and from the others "
            "without it. A part that scores well alone but adds nothing repeats what the others "
            "know. “Columns needed” is how many of its columns you can keep without a clear loss. "
            "These figures come from fewer splits than the ranking's, so they differ a little."
        }
    })
}

/// The roles of the best methods that find any.
pub(super) fn roles(comparison: &Comparison, most: usize) -> Result<Vec<Markup>, Error> {
    let all: Vec<&Entry> =
        comparison.ranking.iter().filter(|entry| !entry.roles.is_empty()).collect();
    let shown = &all[..all.len().min(most).min(WITH_ROLES)];
    let mut blocks = Vec::new();
    blocks.extend(shown.first().map(|_| html! { p {
        "The method rolx makes every node a mixture of numbered roles, one to a dimension. They "
        "explain its vectors, and change with the seed; to describe the graph, use the named roles "
        "under Groups. Each node is counted under its strongest role."
    } }));
    for entry in shown {
        let mut table = Table::new(["role", "nodes", "its dimension correlates with"]);
        for (at, role) in entry.roles.iter().enumerate().take(figures::DIMENSIONS) {
            let carried =
                entry.dimensions.get(at).into_iter().flat_map(|dimension| &dimension.carries);
            let carried =
                carried.map(|carried| format!("{} ({:+.2})", carried.feature, carried.correlation));
            let carried = Some(text::list(carried, 3)).filter(|list| !list.is_empty());
            table.push([
                (at + 1).to_string(),
                text::grouped(role.nodes as u64),
                carried.unwrap_or(text::ABSENT.into()),
            ]);
        }
        blocks.push(html! { .halves {
            @if let Some(chart) = figures::roles(entry) { (half_chart(&chart)?) }
            (table.to_html())
        } });
    }
    blocks.push(rest(shown.len(), all.len(), "embeddings with roles"));
    Ok(blocks)
}
