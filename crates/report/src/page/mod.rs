//! The results as one page, which needs no network, and a script only to explore the map.

mod background;
mod embeddings;
pub(crate) mod groups;
mod guide;
mod map;
pub(crate) mod prediction;
mod verdict;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use nodelens_results::{Comparison, Results};

use crate::chart::Chart;
use crate::{Error, Table, advice, brief, figures, ranking, text};

const STYLE: &str = include_str!("style.css");

/// The bytes that the graphs share. All else is bounded, and keeps the page under 5 MB.
const BUDGET: usize = 4_200_000;
/// The size up to which the data of maps is added, in the room that is then left.
const WITH_MAPS: usize = 4_900_000;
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
    /// Whether it is closed until a reader asks for it.
    is_folded: bool,
}

impl Section {
    /// A section of `blocks`, if any of them has something to show.
    fn of(
        anchor: &'static str,
        title: &'static str,
        blocks: impl IntoIterator<Item = Markup>,
    ) -> Option<Self> {
        let body = html! { @for block in blocks { (block) } };
        (!body.0.is_empty()).then_some(Self { anchor, title, body, is_folded: false })
    }

    fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }
}

/// The results as one self-contained HTML document of less than 5 MB.
///
/// Where everything would not fit, the page shows the best entries and says so.
pub fn html(results: &Results) -> Result<String, Error> {
    let comparisons = &results.comparisons[..results.comparisons.len().min(MOST_GRAPHS)];
    let articles = articles(comparisons)?;
    let linked = articles.len();
    let title = match &results.comparisons[..] {
        [only] => text::name(&only.graph.name),
        all => text::count(all.len(), "graph"),
    };
    let body = html! {
        @if comparisons.len() != 1 {
            (overview(comparisons, linked, results.comparisons.len()))
        }
        @for article in articles { (article) }
        (guide::reading())
        (guide::repeating(results))
    };
    let maps = maps(&comparisons[..linked], &body);
    Ok(document(&format!("Embeddings of {title}"), html! { (body) (maps) }))
}

/// The script, after the data of each map that `body` shows and has room for. Any other map stays
/// a still picture.
fn maps(comparisons: &[Comparison], body: &Markup) -> Markup {
    let mut room = WITH_MAPS.saturating_sub(body.0.len());
    let data = comparisons.iter().zip(1..).filter_map(|(comparison, number)| {
        let anchor = format!("map-{number}");
        let is_shown = body.0.contains(&format!("<section id=\"{anchor}\">"));
        let data = map::data(comparison.map.as_ref().filter(|_| is_shown)?, &anchor);
        room = room.checked_sub(data.0.len())?;
        Some(data)
    });
    html! { @for data in data { (data) } script { (PreEscaped(map::SCRIPT)) } }
}

fn document(title: &str, body: Markup) -> String {
    // Nothing else may load or run, should anything ever slip through unescaped.
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'",
        map::SCRIPT_HASH.trim()
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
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
                    ": " (advice::headline(comparison))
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
    let (folded, open): (Vec<&Section>, Vec<_>) = sections.iter().partition(|it| it.is_folded);
    html! {
        article id={ "graph-" (number) } {
            (verdict::opening(comparison))
            nav aria-label="Contents" {
                @for section in &open {
                    a href={ "#" (section.anchor) "-" (number) } { (section.title) } " "
                }
                @if !folded.is_empty() { a href={ "#details-" (number) } { "Details" } " " }
                a href="#reading" { "How to read this" }
            }
            @for Section { anchor, title, body, .. } in open {
                section id={ (anchor) "-" (number) } { h2 { (title) } (body) }
            }
            @if !folded.is_empty() {
                section id={ "details-" (number) } {
                    h2 { "Details" }
                    @for Section { anchor, title, body, .. } in folded {
                        details.part id={ (anchor) "-" (number) } { summary { h3 { (title) } } (body) }
                    }
                }
            }
        }
    }
}

fn sections(comparison: &Comparison, most: usize) -> Result<Vec<Section>, Error> {
    let rows = most.min(figures::ENTRIES);
    let chart = |metric| figures::scores(comparison, metric, rows);
    let open = [
        Section::of("groups", "Groups", comparison.groups.as_ref().map(groups::section)),
        Section::of("map", "Map", map::section(comparison, most)?),
        Section::of("ranking", "Ranking", [charts([chart(comparison.ranked_by)])?]),
        Section::of("blocks", "What the label depends on", embeddings::dependence(comparison)),
    ];
    let other_rankings = brief::metrics(comparison).into_iter().skip(1).map(chart);
    let by_feature = [figures::probes(comparison, rows), figures::psi(comparison, rows)];
    let folded = [
        Section::of(
            "scores",
            "Every score of every method",
            [
                ranking_table(comparison, most),
                other_tables(comparison, most),
                charts(other_rankings)?,
            ],
        ),
        Section::of(
            "features",
            "Every method by every feature",
            [embeddings::unlearned(comparison), charts(by_feature)?],
        ),
        Section::of("embeddings", "What each one learned", embeddings::each(comparison, most)?),
        Section::of("roles", "The dimensions of rolx", embeddings::roles(comparison, most)?),
        Section::of("refinement", "Do motifs help?", background::refinement(comparison, rows)?),
        Section::of("tuning", "Tuning", background::tuning(comparison, rows)),
        Section::of("time", "Time", [charts([figures::time(comparison, rows)])?]),
        Section::of("facts", "The graph", background::graph(comparison)?),
        Section::of("notices", "Notices", background::notices(comparison, most)),
    ];
    let folded = folded.into_iter().flatten().map(Section::folded);
    Ok(open.into_iter().flatten().chain(folded).collect())
}

/// A table for each question whose metrics did not all fit into the ranking's table.
fn other_tables(comparison: &Comparison, most: usize) -> Markup {
    let shown = ranking::fitting(comparison);
    let families = ranking::measured(comparison);
    html! { @for family in families.filter(|family| family.iter().any(|it| !shown.contains(it))) {
        (with_key(&ranking::table(comparison, &family, most), ranking::key(comparison, &family)))
    } }
}

fn ranking_table(comparison: &Comparison, most: usize) -> Markup {
    let (metrics, shown) = (ranking::fitting(comparison), ranking::shown(comparison, most).len());
    html! {
        (with_key(&ranking::table(comparison, &metrics, most), ranking::key(comparison, &metrics)))
        (rest(shown, comparison.entries().count(), "entries"))
    }
}

fn with_key(table: &Table, key: Vec<String>) -> Markup {
    html! { (table.to_html()) p.note { @for line in key { (line) br; } } }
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
