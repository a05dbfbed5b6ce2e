//! The charts of a comparison. Each is `None` if what it shows was not measured.

mod embedding;
pub(crate) mod map;

use std::collections::BTreeSet;

use nodelens_evaluate::psi::PsiScore;
use nodelens_results::{Comparison, Entry, Kind, Metric};

pub(crate) use embedding::{DIMENSIONS, roles, weights};

use crate::chart::{Axis, Cell, Chart, Grouped, HeatMap, Point, Scatter, Series, Value};
use crate::{Error, explanation, findings, ranking, text};

/// The most entries in one chart, and the most that get charts of their own.
pub(crate) const ENTRIES: usize = 40;
/// The most features in a chart of all entries.
const ALL_FEATURES: usize = 96;
/// A ψ that is this close to its chance level, or this close to 1 on held-out nodes, shows nothing.
pub(crate) const CHANCE_MARGIN: f64 = 0.05;

/// In this order, each kind has the same colour and shape in every chart.
const KINDS: [Kind; 7] = [
    Kind::Structural,
    Kind::Proximity,
    Kind::Given,
    Kind::Joined,
    Kind::Baseline,
    Kind::Attribute,
    Kind::Blend,
];

pub(crate) fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Structural => "structural method",
        Kind::Proximity => "proximity method",
        Kind::Attribute => "attribute method",
        Kind::Blend => "blend",
        Kind::Given => "made elsewhere",
        Kind::Joined => "concatenation",
        Kind::Baseline => "baseline",
    }
}

/// A picture that explains itself, with a title, axes and a legend.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Figure {
    /// A name for its file, without an extension. No other figure of the comparison has it.
    pub name: String,
    /// An SVG document.
    pub svg: String,
}

/// The figures of the page, as documents of their own.
pub fn figures(comparison: &Comparison) -> Result<Vec<Figure>, Error> {
    let by_verdict = comparison.verdicts.iter().map(|verdict| {
        let is_main = verdict.metric == comparison.ranked_by;
        let name = if is_main { "ranking".into() } else { format!("ranking-{}", verdict.metric) };
        (name, scores(comparison, verdict.metric, ENTRIES))
    });
    let general = [
        ("psi", psi(comparison, ENTRIES)),
        ("probes", probes(comparison, ENTRIES)),
        ("refinement", refinement(comparison, ENTRIES)),
        ("time", time(comparison, ENTRIES)),
        ("motifs", motifs(comparison)),
    ];
    let views = || comparison.map.iter().flat_map(|map| &map.views);
    let view = |entry: &Entry| views().find(|view| view.entry == entry.name);
    let of_entries = ranking::shown(comparison, ENTRIES).into_iter().flat_map(|entry| {
        [
            ("weights", weights(entry)),
            ("projection", view(entry).and_then(|view| map::chart(comparison, view, usize::MAX))),
            ("roles", roles(entry)),
        ]
        .map(|(what, chart)| (format!("{what}-{}", entry.name), chart))
    });
    let charts =
        by_verdict.chain(general.map(|(name, chart)| (name.to_owned(), chart))).chain(of_entries);

    let mut taken = BTreeSet::new();
    let figure = |(name, mut chart): (String, Chart)| {
        chart.title = format!("{}: {}", text::name(&comparison.graph.name), chart.title);
        Ok(Figure { name: file_name(&name, &mut taken), svg: chart.svg()? })
    };
    charts.filter_map(|(name, chart)| Some((name, chart?))).map(figure).collect()
}

/// A name that any file system takes and tells from those `taken`, even if it ignores case.
fn file_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    let stem: String = name.chars().take(80).map(plain).collect();
    let mut name = stem.clone();
    for number in 2.. {
        if taken.insert(name.clone()) {
            break;
        }
        name = format!("{stem}-{number}");
    }
    name
}

/// Says that a chart holds only some of what there is.
pub(crate) fn only(shown: usize, all: usize, what: &str) -> String {
    if shown < all {
        let [shown, all] = [shown, all].map(|number| text::grouped(number as u64));
        format!(" Shown: {shown} of {all} {what}.")
    } else {
        String::new()
    }
}

fn axis(metric: Metric) -> Axis {
    let label = format!(
        "{} ({} is better)",
        metric.label(),
        if metric.higher_is_better() { "higher" } else { "lower" }
    );
    // CGE is a ratio to the best score.
    if metric == Metric::Cge { Axis::logarithmic(label) } else { Axis::linear(label) }
}

/// The best entries by `metric` and the baselines, with their intervals.
pub(crate) fn scores(comparison: &Comparison, metric: Metric, most: usize) -> Option<Chart> {
    let measured = comparison
        .entries()
        .filter_map(|entry| Some((entry, entry.metrics.get(&metric)?.estimate)));
    let mut rows: Vec<_> = measured.collect();
    rows.sort_by(|a, b| ranking::best_first(metric, a.1.mean, b.1.mean));
    let (all, mut keeps) = (rows.len(), ranking::shortlist(comparison, most));
    rows.retain(|row| keeps(row.0));
    if rows.is_empty() || comparison.is_void(metric) {
        return None;
    }
    let series = KINDS.map(|kind| {
        Series::new(
            kind_name(kind),
            rows.iter().map(|row| (row.0.kind == kind).then(|| row.1.into())),
        )
    });
    let mut plot = Grouped::dots(axis(metric), rows.iter().map(|row| &*row.0.name), series.into());
    if let Some((_, best)) = rows.iter().find(|row| row.0.is_baseline_for(metric)) {
        plot = plot.with_reference("best baseline", best.mean);
    }
    let has_intervals = rows.iter().any(|row| row.1.low < row.1.high);
    let note = format!(
        "{}{}{}",
        findings::meaning(metric),
        if has_intervals { " Lines are 95% intervals." } else { "" },
        only(rows.len(), all, "entries")
    );
    Some(
        Chart::new(format!("Ranking for {}", findings::purpose(comparison, metric)), plot)
            .with_note(note),
    )
}

fn is_at_chance(score: &PsiScore) -> bool {
    score.psi_chance.is_some_and(|chance| score.psi > chance - CHANCE_MARGIN)
        || score.psi_held_out.is_some_and(|held_out| held_out > 1.0 - CHANCE_MARGIN)
}

/// A map with a row for each entry and a column for each feature, and what it leaves out.
fn by_feature(
    comparison: &Comparison,
    most: usize,
    (quantity, range): (&str, [f64; 2]),
    cell: impl Fn(&Entry, &str) -> Option<Cell>,
) -> Option<(HeatMap, String)> {
    let has_cells = |entry: &&Entry| {
        explanation::features(entry).iter().any(|feature| cell(entry, feature).is_some())
    };
    let scored: Vec<&Entry> = comparison.ranking.iter().filter(has_cells).collect();
    let mut features = explanation::features(scored.first()?);
    features.retain(|feature| cell(scored[0], feature).is_some());
    let columns = &features[..features.len().min(ALL_FEATURES)];
    let mut map = HeatMap::new(quantity, range, columns.iter().copied());
    let mut keeps = ranking::shortlist(comparison, most);
    let rows: Vec<_> = scored.iter().filter(|entry| keeps(entry)).collect();
    for entry in &rows {
        map.push(ranking::starred(entry), columns.iter().map(|feature| cell(entry, feature)));
    }
    let star = if rows.iter().any(|entry| entry.kind == Kind::Baseline) {
        " A star marks a baseline."
    } else {
        ""
    };
    Some((
        map,
        star.to_owned()
            + &only(rows.len(), scored.len(), "entries")
            + &only(columns.len(), features.len(), "features"),
    ))
}

pub(crate) fn psi(comparison: &Comparison, most: usize) -> Option<Chart> {
    let cell = |entry: &Entry, feature: &str| {
        explanation::psi(entry, feature)
            .map(|score| Cell { value: score.psi, flagged: is_at_chance(score) })
    };
    let (map, rest) = by_feature(comparison, most, ("ψ", [1.0, 0.0]), cell)?;
    let note = "Darker is better: at a ψ (psi) of 0, distances in the embedding follow the feature \
                exactly, and at 1 they are unrelated to it.";
    Some(
        Chart::new(
            "Which features the distances follow (ψ)",
            map.with_flag("no better than chance"),
        )
        .with_note(note.to_owned() + &rest),
    )
}

pub(crate) fn probes(comparison: &Comparison, most: usize) -> Option<Chart> {
    let cell = |entry: &Entry, feature: &str| explanation::probed(entry, feature).map(Cell::from);
    let (map, rest) = by_feature(comparison, most, ("held-out R²", [0.0, 1.0]), cell)?;
    let note = "Darker is better: at an R² of 1, a model puts nodes that it has not seen in exactly \
                the feature's order. This shows the better of a linear and a tree model; the role \
                score goes by the worse.";
    Some(
        Chart::new("What a model can read off each embedding", map)
            .with_note(note.to_owned() + &rest),
    )
}

pub(crate) fn refinement(comparison: &Comparison, most: usize) -> Option<Chart> {
    let metric = comparison.ranked_by;
    let contrasts = comparison.refinements.iter();
    let differences = contrasts
        .filter_map(|contrast| Some((&contrast.refined, *contrast.differences.get(&metric)?)));
    let (names, values): (Vec<_>, Vec<_>) =
        differences.take(most).map(|(name, change)| (name, Some(Value::from(change)))).unzip();
    let note = format!(
        "Lines are 95% intervals. One that crosses the dashed line shows no clear effect.{}",
        only(names.len(), comparison.refinements.len(), "variants")
    );
    let axis = Axis::linear(format!("change in {}", axis(metric).label));
    let plot = Grouped::dots(
        axis,
        names.iter().map(|name| &***name),
        vec![Series::new("Mo- variant", values)],
    )
    .with_reference("its base method", 0.0);
    (!names.is_empty())
        .then(|| Chart::new("Each Mo- variant against its base method", plot).with_note(note))
}

pub(crate) fn time(comparison: &Comparison, most: usize) -> Option<Chart> {
    let metric = comparison.ranked_by;
    let is_timed =
        |entry: &&Entry| entry.seconds > 0.0 && !matches!(entry.kind, Kind::Baseline | Kind::Given);
    let timed: Vec<&Entry> = comparison.ranking.iter().filter(is_timed).collect();
    if timed.len() < 2 || comparison.is_void(metric) {
        return None;
    }
    let shown = &timed[..timed.len().min(most)];
    let series = KINDS.map(|kind| {
        let point =
            |entry: &&Entry| Point::new(entry.seconds, entry.score.mean).labelled(&*entry.name);
        Series::new(kind_name(kind), shown.iter().filter(|entry| entry.kind == kind).map(point))
    });
    let mut plot = Scatter::points(
        Axis::logarithmic("seconds to embed (logarithmic)"),
        axis(metric),
        series.into(),
    );
    if let Some(best) = comparison.ranking.iter().find(|entry| entry.is_baseline_for(metric)) {
        plot = plot.with_reference("best baseline", best.score.mean);
    }
    let note = format!(
        "Times are a guide only, since methods may have run side by side. Points are named where \
         there is room.{}",
        only(shown.len(), timed.len(), "embeddings")
    );
    Some(Chart::new("Score against time", plot).with_note(note))
}

pub(crate) fn motifs(comparison: &Comparison) -> Option<Chart> {
    let profile = comparison.graph.motifs.as_ref().filter(|profile| !profile.motifs.is_empty())?;
    let series =
        [("more common than at random", true), ("rarer", false)].map(|(name, is_common)| {
            Series::new(
                name,
                profile
                    .motifs
                    .iter()
                    .map(|row| ((row.z_score >= 0.0) == is_common).then(|| row.z_score.into())),
            )
        });
    let plot = Grouped::bars(
        Axis::linear("z-score"),
        profile.motifs.iter().map(|row| row.motif.name()),
        series.into(),
    );
    let note = format!(
        "A motif is a small pattern of edges, such as a triangle. The z-score is how far its count \
         is from that in {} random graphs with the same degrees, in standard \
         deviations. Within ±2, it may be luck.",
        profile.random_graphs
    );
    Some(Chart::new("Motif profile", plot).with_note(note))
}
