//! A prediction of labels: as a few lines for a terminal, and as a page.

use maud::html;
use nodelens_graph_core::NodeNames;
use nodelens_graph_core::wording::percent;
use nodelens_results::prediction::{ListedNode, PredictionSummary, Quality, Score, Share};

use super::{charts, document, half_chart};
use crate::chart::{Axis, Chart, Grouped, HeatMap, Point, Scatter, Series};
use crate::{Error, Table, glossary, text};

/// The facts, and the classes of a confusion matrix, that are drawn.
const MOST_SHOWN: usize = 12;
/// The top nodes that a terminal lists, and those that the page lists before a fold.
const FEW: usize = 3;
const OPEN: usize = 10;
/// The classes that get those lists. Of two, either may be the one that a user is after.
const OPEN_CLASSES: usize = 2;

/// The estimate beside its baselines, what matters most, and the first top nodes.
pub fn prediction_text(summary: &PredictionSummary) -> String {
    let quality = &summary.quality;
    let mut table = Table::new(["predicted by", quality.estimate.metric.label()]);
    table.push(["nodelens".into(), text::estimate(quality.estimate.value, text::share)]);
    for baseline in &quality.baselines {
        table.push([baseline.name.clone(), text::estimate(baseline.value, text::share)]);
    }
    let notes = [
        Some(glossary::definition(quality.estimate.metric)),
        Some(format!("{} {}", provenance(quality), coverage(summary))),
        Some(honesty(quality)),
        what_matters(summary),
    ];
    let notes = String::from_iter(notes.iter().flatten().map(|note| text::paragraph(note)));
    let top = by_class(summary).take(OPEN_CLASSES).map(|(title, listed)| {
        let table = nodes(&listed[..listed.len().min(FEW)], summary, false);
        let title = text::paragraph(&format!("{title}, of those without a label:"));
        format!("\n{title}{}", table.to_text())
    });
    format!("{}\n{notes}{}", table.to_text(), String::from_iter(top))
}

/// One self-contained HTML document: quality, calibration, confusion, what matters and the top nodes.
pub fn prediction_html(summary: &PredictionSummary) -> Result<String, Error> {
    let (quality, label) = (&summary.quality, text::name(&summary.label));
    let (estimate, is_number) = (quality.estimate, quality.within_interval.is_some());
    let is_doubtful =
        quality.baselines.first().is_some_and(|it| estimate.value.low <= it.value.mean);
    let mut metrics = Table::new(["metric", "value", "what it is"]);
    for Score { metric, value } in [&estimate].into_iter().chain(&quality.metrics) {
        let value = text::estimate(*value, text::number);
        metrics.push([metric.label(), &value, &glossary::explanation(*metric)]);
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
            p.lead { (standing(quality)) @if let Some(facts) = what_matters(summary) { " " (facts) } }
            p.doubt[summary.covered < 0.9] { (coverage(summary)) }
            p.note { (glossary::definition(estimate.metric)) " " (provenance(quality)) }
        }
        @if !summary.top.is_empty() { section {
            h2 { "Top nodes" }
            p { "These nodes have no label yet." @if !is_number { " The rarest class comes first." } }
            @for (at, (title, listed)) in by_class(summary).enumerate() {
                @let (first, rest) = listed.split_at(if at < OPEN_CLASSES { listed.len().min(OPEN) } else { 0 });
                @if !first.is_empty() { h3 { (title) } (nodes(first, summary, false).to_html()) }
                @if !rest.is_empty() { details {
                    summary { @if at < OPEN_CLASSES { "The next " (rest.len()) } @else { (title) } }
                    (nodes(rest, summary, false).to_html())
                } }
            }
        } }
        section {
            h2 { "What matters" }
            (charts([importance(summary)])?)
            details { summary { "The models that were combined" } (models.to_html()) }
        }
        section {
            h2 { "How good it is" }
            (charts([Some(against_baselines(quality))])?)
            (metrics.to_html())
            p { (honesty(quality)) }
            (half_chart(&calibration(quality, is_number))?)
            (charts([confusion(quality)])?)
        }
        @if !summary.doubtful.is_empty() { section {
            h2 { "Labels to check" }
            p {
                "Each of these nodes was predicted without its own label, and the prediction "
                "contradicts that label. It may be wrong, or the node an exception."
            }
            (nodes(&summary.doubtful, summary, true).to_html())
        } }
    };
    Ok(document(&format!("Predictions of {label}"), body))
}

/// The estimate, beside the best of the simple rules.
fn standing(quality: &Quality) -> String {
    let Score { metric, value } = quality.estimate;
    let own = format!("The {} is {}.", metric.label(), text::estimate(value, text::share));
    let best = quality.baselines.iter().max_by(|a, b| a.value.mean.total_cmp(&b.value.mean));
    let Some(best) = best else { return own };
    let close = if best.value.mean >= value.low { ", so it may be as good" } else { "" };
    let (name, theirs) = (text::name(&best.name), text::share(best.value.mean));
    format!("{own} The best simple rule, {name}, gets {theirs}{close}.")
}

fn what_matters(summary: &PredictionSummary) -> Option<String> {
    let named = |part: &Share| format!("{} ({})", text::name(&part.name), percent(part.share));
    let most = Vec::from_iter(summary.importance.iter().take(3).map(named));
    (!most.is_empty()).then(|| format!("What matters most: {}.", most.join(", ")))
}

fn provenance(quality: &Quality) -> String {
    let nodes = text::count(quality.scored_nodes, quality.scored_on.noun());
    format!("Measured on {nodes}, with 95% intervals.")
}

/// How far the probabilities or the intervals can be taken at their word.
fn honesty(quality: &Quality) -> String {
    match (quality.calibration_error, quality.within_interval) {
        (Some(error), _) => {
            let points = 100.0 * error;
            format!("The probabilities are off by {points:.1} percentage points on average.")
        }
        (_, within) => {
            format!(
                "For {} of the held-out nodes, the true number lies between the columns low and high.",
                percent(within.unwrap_or(0.0))
            )
        }
    }
}

fn coverage(summary: &PredictionSummary) -> String {
    match summary.covered {
        1.0.. => {
            "The unlabelled nodes are like the labelled ones, so expect the same of them.".into()
        }
        covered => format!(
            "Expect that quality on {} of the unlabelled nodes. The others are unlike the labelled \
             ones, so their predictions were moved toward the average answer.",
            percent(covered)
        ),
    }
}

fn against_baselines(quality: &Quality) -> Chart {
    let rules = quality.baselines.iter().map(|rule| (rule.name.as_str(), rule.value));
    let (names, values): (Vec<_>, Vec<_>) =
        [("nodelens", quality.estimate.value)].into_iter().chain(rules).unzip();
    let series = Series::new("", values.into_iter().map(|value| Some(value.into())));
    let plot = Grouped::dots(Axis::linear(quality.estimate.metric.label()), names, vec![series]);
    Chart::new("Beside simple rules", plot).with_note(
        "All are scored on the same nodes. Higher is better, and lines are 95% intervals.",
    )
}

fn calibration(quality: &Quality, is_number: bool) -> Chart {
    let bins = &quality.calibration;
    let ends = bins.first().into_iter().chain(bins.last());
    let series = vec![
        Series::new("found", bins.iter().map(|bin| Point::new(bin.predicted, bin.observed))),
        Series::new("ideal", ends.map(|bin| Point::new(bin.predicted, bin.predicted))),
    ];
    let [across, up] = if is_number {
        ["predicted", "true"]
    } else {
        ["probability of the prediction", "share that was right"]
    };
    Chart::new(
        "Calibration: predicted against observed",
        Scatter::lines(Axis::linear(across), Axis::linear(up), series),
    )
    .with_note("Each point is a group of held-out nodes. Near the line, predictions can be taken at their word.")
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
    Some(Chart::new("What each class is taken for", map).with_note(note))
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

/// The top nodes of each class, or those with the highest numbers, under a title.
fn by_class(summary: &PredictionSummary) -> impl Iterator<Item = (String, &[ListedNode])> {
    summary.top.chunk_by(|a, b| a.label == b.label).map(|listed| {
        let title = match &listed[0].label {
            Some(class) => format!("Likeliest to be {}", text::name(class)),
            None => format!("Highest {}", text::name(&summary.label)),
        };
        (title, listed)
    })
}

fn nodes(listed: &[ListedNode], summary: &PredictionSummary, shows_label: bool) -> Table {
    let value = match summary.quality.within_interval {
        Some(_) => "prediction",
        None if shows_label => "its probability",
        None => "probability",
    };
    let headers = ["node"].into_iter().chain(shows_label.then_some("label"));
    let mut table = Table::new(headers.chain([value, "reason"]));
    for node in listed {
        let id = NodeNames::mention(&node.id, node.name.as_deref()).into_owned();
        let label = node.label.iter().filter(|_| shows_label);
        let names = [&id].into_iter().chain(label).map(|name| text::name(name));
        table.push(names.chain([text::number(node.value), text::clip(&node.reason, 300)]));
    }
    table
}
