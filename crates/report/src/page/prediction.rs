//! A prediction of labels: as a few lines for a terminal, and as a page.

use maud::{Markup, html};
use nodelens_graph_core::NodeNames;
use nodelens_results::prediction::{ListedNode, PredictionSummary, Quality, Share};

use super::{charts, document, half_chart};
use crate::chart::{Axis, Chart, Grouped, HeatMap, Point, Scatter, Series};
use crate::{Error, Table, text};

/// The facts, and the classes of a confusion matrix, that are drawn.
const MOST_SHOWN: usize = 12;

/// The estimate beside its baselines, and what matters most.
pub fn prediction_text(summary: &PredictionSummary) -> String {
    let quality = &summary.quality;
    let mut table = Table::new(["predicted by", quality.estimate.metric.label()]);
    table.push(["nodelens".into(), text::estimate(quality.estimate.value, text::share)]);
    for baseline in &quality.baselines {
        table.push([baseline.name.clone(), text::estimate(baseline.value, text::share)]);
    }
    let mut notes = vec![provenance(quality), honesty(quality), coverage(summary)];
    if !summary.importance.is_empty() {
        let named = |part: &Share| format!("{} ({})", text::name(&part.name), percent(part.share));
        let most = Vec::from_iter(summary.importance.iter().take(3).map(named));
        notes.push(format!("What matters most: {}.", most.join(", ")));
    }
    format!("{}\n{}", table.to_text(), text::paragraph(&notes.join(" ")))
}

/// One self-contained HTML document: quality, calibration, confusion, what matters and the top nodes.
pub fn prediction_html(summary: &PredictionSummary) -> Result<String, Error> {
    let (quality, label) = (&summary.quality, text::name(&summary.label));
    let (estimate, is_number) = (quality.estimate, quality.within_interval.is_some());
    let is_doubtful =
        quality.baselines.first().is_some_and(|it| estimate.value.low <= it.value.mean);
    let mut metrics = Table::new(["metric", "value"]);
    for score in [&estimate].into_iter().chain(&quality.metrics) {
        metrics.push([score.metric.label().into(), text::estimate(score.value, text::number)]);
    }
    let mut models = Table::new(["model", "weight"]);
    summary.models.iter().for_each(|part| models.push([part.name.clone(), percent(part.share)]));
    let body = html! {
        header {
            p.eyebrow {
                "nodelens prediction on " strong { (text::name(&summary.graph)) }
                " · " (text::count(summary.nodes, "node"))
                ", trained on " (text::count(summary.train_nodes, "label"))
            }
            h1.doubtful[is_doubtful] {
                @if is_doubtful { "The predictions of " (label) " are not clearly better than a guess." }
                @else { "Predicting " (label) ": " (estimate.metric.label()) " " (text::share(estimate.value.mean)) }
            }
            p.lead { (provenance(quality)) " " (coverage(summary)) }
        }
        section { h2 { "Quality" } (charts([Some(against_baselines(quality))])?) (metrics.to_html()) }
        section {
            h2 { "Calibration" }
            p { (honesty(quality)) }
            (half_chart(&calibration(quality, is_number))?)
            (charts([confusion(quality)])?)
        }
        section {
            h2 { "What matters" }
            (charts([importance(summary)])?)
            details { summary { "The models that were combined" } (models.to_html()) }
        }
        @if !summary.top.is_empty() { section {
            h2 { "Top nodes" }
            p.note {
                "The unlabelled nodes "
                (if is_number { "with the highest predictions." } else { "that are likeliest to be in each class, the rarest class first." })
            }
            (nodes(&summary.top, "class", is_number))
        } }
        @if !summary.doubtful.is_empty() { section {
            h2 { "Doubtful labels" }
            p.note { "The labels that are most at odds with a prediction made without them." }
            (nodes(&summary.doubtful, "label", is_number))
        } }
    };
    Ok(document(&format!("Predictions of {label}"), body))
}

fn percent(share: f64) -> String {
    // Only all and none are written as such.
    let rounded =
        (100.0 * share).round().clamp(f64::from(share > 0.0), 99.0 + f64::from(share >= 1.0));
    format!("{rounded}%")
}

fn provenance(quality: &Quality) -> String {
    let nodes = text::count(quality.scored_nodes, quality.scored_on.noun());
    format!("Measured on {nodes}, with 95% intervals.")
}

/// How far the probabilities or the intervals can be taken at their word.
fn honesty(quality: &Quality) -> String {
    match (quality.calibration_error, quality.within_interval) {
        (Some(error), _) => {
            format!("The top probability is off by {} on average.", text::share(error))
        }
        (_, within) => {
            format!("{} of their numbers lie between low and high.", percent(within.unwrap_or(0.0)))
        }
    }
}

fn coverage(summary: &PredictionSummary) -> String {
    let holds = format!("The estimate covers {} of the unlabelled nodes", percent(summary.covered));
    let rest = if summary.covered < 1.0 { "; the others are unlike the labelled ones" } else { "" };
    format!("{holds}{rest}.")
}

fn against_baselines(quality: &Quality) -> Chart {
    let rules = quality.baselines.iter().map(|rule| (rule.name.as_str(), rule.value));
    let (names, values): (Vec<_>, Vec<_>) =
        [("nodelens", quality.estimate.value)].into_iter().chain(rules).unzip();
    let series = Series::new("", values.into_iter().map(|value| Some(value.into())));
    let plot = Grouped::dots(Axis::linear(quality.estimate.metric.label()), names, vec![series]);
    Chart::new("Beside simple rules", plot)
        .with_note("All are scored on the same nodes. Higher is better.")
}

fn calibration(quality: &Quality, is_number: bool) -> Chart {
    let bins = &quality.calibration;
    let ends = bins.first().into_iter().chain(bins.last());
    let series = vec![
        Series::new("found", bins.iter().map(|bin| Point::new(bin.predicted, bin.observed))),
        Series::new("ideal", ends.map(|bin| Point::new(bin.predicted, bin.predicted))),
    ];
    let [across, up] =
        if is_number { ["predicted", "true"] } else { ["top probability", "share right"] };
    Chart::new(
        "Predicted against observed",
        Scatter::lines(Axis::linear(across), Axis::linear(up), series),
    )
    .with_note("Each point is an equal part of the scored nodes.")
}

fn confusion(quality: &Quality) -> Option<Chart> {
    let matrix = quality.confusion.as_ref()?;
    let size = |class: usize| matrix.counts[class].iter().sum::<usize>();
    let mut shown = Vec::from_iter(0..matrix.classes.len().min(matrix.counts.len()));
    shown.sort_by_key(|&class| std::cmp::Reverse(size(class)));
    shown.truncate(MOST_SHOWN);
    shown.sort_unstable();
    let name = |class: &usize| text::name(&matrix.classes[*class]);
    let mut map = HeatMap::new("share of the row", [0.0, 1.0], shown.iter().map(name));
    for class in &shown {
        let share = |&other: &usize| {
            Some((*matrix.counts[*class].get(other)? as f64 / size(*class) as f64).into())
        };
        map.push(format!("{} ({})", name(class), size(*class)), shown.iter().map(share));
    }
    let which = if shown.len() < matrix.classes.len() {
        " Only the largest classes are shown."
    } else {
        ""
    };
    let note =
        format!("Rows are true classes with their sizes, and columns are predicted ones.{which}");
    Some(Chart::new("Confusion", map).with_note(note))
}

fn importance(summary: &PredictionSummary) -> Option<Chart> {
    let shown = &summary.importance[..summary.importance.len().min(MOST_SHOWN)];
    let series = Series::new("", shown.iter().map(|part| Some(part.share.into())));
    let names = shown.iter().map(|part| text::clip(&part.name, 48));
    let note = format!(
        "Together these facts account for {} of how the predictions vary.",
        percent(summary.explained)
    );
    let plot = Grouped::bars(Axis::linear("share"), names, vec![series]);
    (!shown.is_empty())
        .then(|| Chart::new("How far each fact moves the predictions", plot).with_note(note))
}

fn nodes(listed: &[ListedNode], label: &str, is_number: bool) -> Markup {
    let label = listed.iter().any(|node| node.label.is_some()).then_some(label);
    let value = if is_number { "prediction" } else { "probability" };
    let mut table = Table::new(["node"].into_iter().chain(label).chain([value, "reason"]));
    for node in listed {
        let id = NodeNames::mention(&node.id, node.name.as_deref()).into_owned();
        let names = [&id].into_iter().chain(&node.label).map(|name| text::name(name));
        table.push(names.chain([text::number(node.value), text::clip(&node.reason, 300)]));
    }
    table.to_html()
}
