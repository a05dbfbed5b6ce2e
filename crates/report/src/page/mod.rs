//! The results as one page, which needs no network and no scripts.

mod background;
mod embeddings;
pub(crate) mod groups;
mod guide;
pub(crate) mod prediction;
mod verdict;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use nodelens_results::{Comparison, Results};

use crate::chart::Chart;
use crate::{Error, Table, figures, ranking, text};

const STYLE: &str = include_str!("style.css");
/// Nothing but the page's own style may load or run, should anything ever slip through unescaped.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The bytes that the graphs share. All else is bounded, and keeps the page under 5 MB.
const BUDGET: usize = 4_200_000;
const MOST_GRAPHS: usize = 200;
/// The numbers of entries to show of each graph. The page takes the first that fits.
const DEPTHS: [usize; 4] = [500, 16, 4, 1];

/// The widths that charts are drawn at: the page's, and a phone's or half the page's.
const WIDE: u32 = 760;
const NARROW: u32 = 356;

/// A part of the page, under a heading.
struct Section {
    anchor: &'static str,
    title: &'static str,
    body: Markup,
}

impl Section {
    /// A section of `blocks`, if any of them has something to show.
    fn of(
        anchor: &'static str,
        title: &'static str,
        blocks: impl IntoIterator<Item = Markup>,
    ) -> Option<Self> {
        let body = html! { @for block in blocks { (block) } };
        (!body.0.is_empty()).then_some(Self { anchor, title, body })
    }
}

/// The results as one self-contained HTML document of less than 5 MB.
///
/// Where everything would not fit, the page shows the best entries and says so.
pub fn html(results: &Results) -> Result<String, Error> {
    let comparisons = &results.comparisons[..results.comparisons.len().min(MOST_GRAPHS)];
    let articles = articles(comparisons)?;
    let title = match &results.comparisons[..] {
        [only] => text::name(&only.graph.name),
        all => text::count(all.len(), "graph"),
    };
    let body = html! {
        @if comparisons.len() != 1 {
            (overview(comparisons, articles.len(), results.comparisons.len()))
        }
        @for article in articles { (article) }
        (guide::reading())
        (guide::repeating(results))
    };
    Ok(document(&format!("Embeddings of {title}"), body))
}

fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) " · nodelens" }
                style { (PreEscaped(STYLE)) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

/// The verdict on each of several graphs, of which the first `linked` have an article.
fn overview(comparisons: &[Comparison], linked: usize, all: usize) -> Markup {
    html! {
        header {
            p.eyebrow { "nodelens report" }
            h1 { "Embeddings of " (text::count(all, "graph")) }
            ol.overview { @for (at, comparison) in comparisons.iter().enumerate() {
                @let target = (at < linked).then(|| format!("#graph-{}", at + 1));
                li {
                    a href=[target] { (text::name(&comparison.graph.name)) }
                    ": " (verdict::headline(comparison))
                }
            } }
            (rest(comparisons.len(), all, "graphs"))
        }
    }
}

/// As much about every graph as the page has room for.
fn articles(comparisons: &[Comparison]) -> Result<Vec<Markup>, Error> {
    for most in DEPTHS {
        let articles = within_budget(comparisons, |comparison| sections(comparison, most))?;
        if articles.len() == comparisons.len() {
            return Ok(articles);
        }
    }
    within_budget(comparisons, |comparison| {
        let no_room = html! { p.note { "There is no room for more. results.json holds it all." } };
        Ok(Vec::from_iter(Section::of(
            "ranking",
            "Ranking",
            [ranking_table(comparison, 3), no_room],
        )))
    })
}

/// The articles of the first graphs, up to the one that would overrun the budget.
fn within_budget(
    comparisons: &[Comparison],
    sections: impl Fn(&Comparison) -> Result<Vec<Section>, Error>,
) -> Result<Vec<Markup>, Error> {
    let (mut articles, mut bytes) = (Vec::new(), 0);
    for (at, comparison) in comparisons.iter().enumerate() {
        let article = article(comparison, at + 1, &sections(comparison)?);
        bytes += article.0.len();
        if bytes > BUDGET {
            break;
        }
        articles.push(article);
    }
    Ok(articles)
}

fn article(comparison: &Comparison, number: usize, sections: &[Section]) -> Markup {
    html! {
        article id={ "graph-" (number) } {
            (verdict::opening(comparison))
            nav aria-label="Contents" {
                @for section in sections {
                    a href={ "#" (section.anchor) "-" (number) } { (section.title) } " "
                }
                a href="#reading" { "How to read" }
            }
            @for Section { anchor, title, body } in sections {
                section id={ (anchor) "-" (number) } { h2 { (title) } (body) }
            }
        }
    }
}

fn sections(comparison: &Comparison, most: usize) -> Result<Vec<Section>, Error> {
    let rows = most.min(figures::ENTRIES);
    let maps = [figures::psi(comparison, rows), figures::probes(comparison, rows)];
    let sections = [
        Section::of("ranking", "Ranking", rankings(comparison, most)?),
        Section::of("blocks", "What the label depends on", embeddings::dependence(comparison)),
        Section::of("groups", "Groups", comparison.groups.as_ref().map(groups::section)),
        Section::of(
            "features",
            "What they learned",
            [embeddings::unlearned(comparison), charts(maps)?],
        ),
        Section::of("embeddings", "Each embedding", embeddings::each(comparison, most)?),
        Section::of("roles", "Roles", embeddings::roles(comparison, most)?),
        Section::of("refinement", "Do motifs help?", background::refinement(comparison, rows)?),
        Section::of("tuning", "Tuning", background::tuning(comparison, rows)),
        Section::of("time", "Time", [charts([figures::time(comparison, rows)])?]),
        Section::of("facts", "The graph", background::graph(comparison)?),
        Section::of("notices", "Notices", background::notices(comparison, most)),
    ];
    Ok(sections.into_iter().flatten().collect())
}

/// The ranking as a chart and a table, the charts of the other verdicts, and all other figures.
fn rankings(comparison: &Comparison, most: usize) -> Result<[Markup; 4], Error> {
    let chart = |metric| figures::scores(comparison, metric, most.min(figures::ENTRIES));
    let others = comparison
        .verdicts
        .iter()
        .map(|verdict| verdict.metric)
        .filter(|&metric| metric != comparison.ranked_by);
    let shown = ranking::fitting(comparison);
    let tables: Vec<(Table, String)> = ranking::measured(comparison)
        .filter(|family| family.iter().any(|metric| !shown.contains(metric)))
        .map(|family| {
            (ranking::table(comparison, &family, most), ranking::key(comparison, &family))
        })
        .collect();
    let all_figures = html! { @if !tables.is_empty() {
        details { summary { "All other figures" } @for (table, key) in tables {
            (table.to_html())
            p.note { (key) }
        } }
    } };
    Ok([
        charts([chart(comparison.ranked_by)])?,
        ranking_table(comparison, most),
        all_figures,
        charts(others.map(chart))?,
    ])
}

fn ranking_table(comparison: &Comparison, most: usize) -> Markup {
    let (metrics, shown) = (ranking::fitting(comparison), ranking::shown(comparison, most).len());
    html! {
        (ranking::table(comparison, &metrics, most).to_html())
        p.note { (ranking::key(comparison, &metrics)) }
        (rest(shown, comparison.entries().count(), "entries"))
    }
}

/// Charts as wide as the page. Each is drawn again for phones, so that its text need not shrink.
fn charts(charts: impl IntoIterator<Item = Option<Chart>>) -> Result<Markup, Error> {
    Ok(html! { @for chart in charts.into_iter().flatten() {
        (figure(&chart, &[("wide", WIDE), ("narrow", NARROW)])?)
    } })
}

/// A chart that fits a phone, and half of a wider page.
fn half_chart(chart: &Chart) -> Result<Markup, Error> {
    figure(chart, &[("half", NARROW)])
}

fn figure(chart: &Chart, widths: &[(&str, u32)]) -> Result<Markup, Error> {
    Ok(html! { figure {
        figcaption { strong { (chart.title) } " " span.note { (chart.note) } }
        @for &(class, width) in widths {
            div class=(class) role="img" aria-label=(chart.title) {
                (PreEscaped(chart.plot.svg(width)?))
            }
        }
    } })
}

/// Says where the rest is, if only some of `all` are `shown`.
fn rest(shown: usize, all: usize, what: &str) -> Markup {
    html! { @if shown < all {
        p.note { (figures::only(shown, all, what)) " results.json holds them all." }
    } }
}
