//! The sections behind the verdict: refinement, tuning, the graph itself, and the notices.

use maud::{Markup, html};
use nodelens_results::{Comparison, GraphFacts, Trial};

use super::{charts, rest};
use crate::text::{self, ABSENT, grouped};
use crate::{Error, Table, figures, findings, ranking};

pub(super) fn refinement(comparison: &Comparison, most: usize) -> Result<Option<Markup>, Error> {
    let Some(chart) = figures::refinement(comparison, most) else { return Ok(None) };
    let (contrasts, metrics) =
        (comparison.refinements.iter().take(most), ranking::headlines(comparison));
    let mut table =
        Table::new(["change in"].into_iter().chain(metrics.iter().map(|metric| metric.label())));
    for contrast in contrasts.clone() {
        let change = |&metric: &_| {
            contrast
                .differences
                .get(&metric)
                .map_or(ABSENT.into(), |&change| findings::change(metric, change))
        };
        table.push([text::name(&contrast.refined)].into_iter().chain(metrics.iter().map(change)));
    }
    Ok(Some(html! {
        p {
            "A motif is a small pattern of edges, such as a triangle. A method whose name starts "
            "with mo- gives more weight to the edges that lie in many motifs, and then runs the "
            "method that it is named after."
        }
        ul { @for contrast in contrasts {
            @if let Some(line) = findings::refinement(comparison, contrast) { li { (line) } }
        } }
        (charts([Some(chart)])?)
        @if metrics.len() > 1 {
            (table.to_html())
            @if let Some(lower) = ranking::lower_is_better(&metrics) { p.note { (lower) } }
        }
    }))
}

/// Each candidate's score in each round that it reached, those who got furthest first.
pub(super) fn tuning(comparison: &Comparison, most: usize) -> Option<Markup> {
    let tuning = comparison.tuning.as_ref()?;
    let (rounds, candidates) = (&tuning.rounds, findings::candidates(tuning));
    let headers = (1..=rounds.len()).map(|round| format!("round {round}"));
    let mut table = Table::new(["candidate".to_owned()].into_iter().chain(headers));
    for &name in candidates.iter().take(most) {
        let score = |round: &Vec<Trial>| {
            let trial = round.iter().find(|trial| trial.name == name);
            trial.map_or(ABSENT.into(), |trial| ranking::figure(comparison.ranked_by, trial.score))
        };
        table.push([text::name(name)].into_iter().chain(rounds.iter().map(score)));
    }
    Some(html! {
        p { (findings::tuning(comparison)?) }
        p {
            "The first round holds the plan's own methods, and the second adds variants of the "
            "best. Each later round keeps the better ones and adds a seed. The scores below are "
            "those of the search, which flatter its winner; the ranking's do not."
        }
        (table.to_html())
        (rest(candidates.len().min(most), candidates.len(), "candidates"))
    })
}

fn statistics(graph: &GraphFacts) -> Option<Markup> {
    let statistics = graph.statistics.as_ref()?;
    let (degrees, whole) = (&statistics.degrees, |number: usize| grouped(number as u64));
    let facts = [
        ("nodes", whole(statistics.nodes)),
        ("edges", whole(statistics.edges)),
        ("direction", statistics.arcs.map_or("none".into(), |arcs| text::count(arcs, "arc"))),
        ("density", text::number(100.0 * statistics.density) + "%"),
        ("components", whole(statistics.components)),
        ("in the largest", whole(statistics.largest_component)),
        ("isolated nodes", whole(statistics.isolated_nodes)),
        ("triangles", grouped(statistics.triangles)),
        ("least degree", whole(degrees.min_degree)),
        ("median degree", format!("{:.1}", degrees.median_degree)),
        ("mean degree", format!("{:.1}", degrees.mean_degree)),
        ("largest degree", whole(degrees.max_degree)),
        ("99th-percentile degree", format!("{:.1}", degrees.p99_degree)),
        ("global clustering", text::number(statistics.global_clustering)),
        ("mean local clustering", text::number(statistics.mean_local_clustering)),
    ];
    Some(
        html! { dl.facts { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } } },
    )
}

pub(super) fn graph(comparison: &Comparison) -> Result<[Markup; 3], Error> {
    let graph = &comparison.graph;
    let facts = html! {
        @for line in graph.summary.lines().take(8) { p { (text::clip(line, 1000)) } }
        @if let Some(statistics) = statistics(graph) { (statistics) }
        p.note {
            "Fingerprint of its ids, edges and weights: " code { (text::name(&graph.fingerprint)) }
        }
    };
    let counts = html! { @if let Some(table) = motif_counts(comparison) { (table.to_html()) } };
    Ok([facts, charts([figures::motifs(comparison)])?, counts])
}

fn motif_counts(comparison: &Comparison) -> Option<Table> {
    let profile = comparison.graph.motifs.as_ref().filter(|profile| !profile.motifs.is_empty())?;
    let sampled: &[&str] = match profile.sampled_nodes {
        Some(_) => &["in the sample", "in it at random"],
        None => &["at random"],
    };
    let mut table = Table::new(["motif", "covers", "copies"].iter().chain(sampled));
    for row in &profile.motifs {
        let coverage = format!("{:.0}% of edges", 100.0 * row.coverage);
        let observed = profile.sampled_nodes.map(|_| row.observed);
        let counts = [Some(row.total), observed, Some(row.expected.round() as u64)];
        table.push(
            [row.motif.to_string(), coverage]
                .into_iter()
                .chain(counts.into_iter().flatten().map(grouped)),
        );
    }
    Some(table)
}

/// What was left out or failed, and every notice.
pub(super) fn notices(comparison: &Comparison, most: usize) -> Option<Markup> {
    let lines = [findings::omissions(comparison), findings::notices(comparison)].concat();
    let shown = &lines[..lines.len().min(most.max(50))];
    (!lines.is_empty()).then(|| {
        html! {
            ul { @for line in shown { li { (text::clip(line, 2000)) } } }
            (rest(shown.len(), lines.len(), "notices"))
        }
    })
}
