//! What an embedding learned: which of its dimensions carry which features.

use nodelens_evaluate::psi::PsiScore;
use nodelens_results::{Comparison, Entry, Kind, Metric};

use crate::text::{self, ABSENT};
use crate::{Table, ranking};

/// The features that `entry` was scored against.
pub(crate) fn features(entry: &Entry) -> Vec<&str> {
    if entry.scores.is_empty() {
        entry.probes.iter().map(|probe| probe.feature.as_str()).collect()
    } else {
        entry.scores.iter().map(|score| score.feature.as_str()).collect()
    }
}

/// The held-out R² of the better probe of `feature`.
pub(crate) fn probed(entry: &Entry, feature: &str) -> Option<f64> {
    let probe = entry.probes.iter().find(|probe| probe.feature == feature)?;
    Some(probe.linear.max(probe.trees))
}

/// ψ for `feature`, unless the feature does not vary.
pub(crate) fn psi<'a>(entry: &'a Entry, feature: &str) -> Option<&'a PsiScore> {
    entry.scores.iter().find(|score| score.feature == feature && score.defined)
}

/// The name of a feature, which says so if the method was handed it.
pub(crate) fn marked(entry: &Entry, feature: &str) -> String {
    let is_input = entry.input_features.iter().any(|input| input == feature);
    text::name(feature) + if is_input { " (input)" } else { "" }
}

/// The name of dimension `at`.
pub(crate) fn dimension(entry: &Entry, at: usize) -> String {
    entry.dimensions.get(at).map_or_else(|| at.to_string(), |found| text::clip(&found.name, 24))
}

/// The features that `entry` holds, best first, each with how well: its R², or else 1 − ψ.
pub(crate) fn best_held(entry: &Entry) -> Vec<(&str, f64)> {
    let held = |feature| {
        let by_psi =
            || psi(entry, feature).map(|score| 1.0 - score.psi_held_out.unwrap_or(score.psi));
        Some((feature, probed(entry, feature).or_else(by_psi)?))
    };
    let mut held: Vec<_> = features(entry).into_iter().filter_map(held).collect();
    held.sort_by(|a, b| b.1.total_cmp(&a.1));
    held
}

/// A sentence or two on the few features that `entry` captures best, if it has half of any.
pub(crate) fn strengths(entry: &Entry) -> Option<String> {
    let held = best_held(entry).into_iter().take(3).filter(|held| held.1 >= 0.5);
    let well = if held.clone().all(|held| held.1 >= 0.75) { "well" } else { "fairly well" };
    let held = held.map(|held| held.0);
    let (given, learned): (Vec<&str>, Vec<_>) =
        held.partition(|&feature| entry.input_features.iter().any(|input| input == feature));
    let inputs = if given.len() == 1 { "an input" } else { "inputs" };
    let given = text::list(&given, 3);
    match (text::list(&learned, 3), given.is_empty()) {
        (learned, true) if learned.is_empty() => None,
        (learned, true) => Some(format!("It captures {learned} {well}.")),
        (learned, false) if learned.is_empty() => {
            Some(format!("It captures {given}, which it was given as {inputs}."))
        }
        (learned, false) => Some(format!(
            "It captures {learned} {well}. It also captures {given}, which it was given as {inputs}."
        )),
    }
}

/// What to make of a feature that a model reads off `entry`, though its distances do not show it.
fn disagreement(entry: &Entry) -> Option<String> {
    let (feature, r2, psi) = best_held(entry).into_iter().find_map(|(feature, _)| {
        let (r2, psi) = (probed(entry, feature)?, psi(entry, feature)?.psi);
        (r2 >= 0.7 && psi >= 0.7).then_some((text::name(feature), r2, psi))
    })?;
    Some(format!(
        "For {feature}, R² is good ({r2:.2}) and ψ is poor ({psi:.2}). So a trained model can use \
         {feature}, but a nearest-neighbour search or clustering would not see it."
    ))
}

/// The `most` features that `entry` holds best, with the dimensions that carry them.
pub(crate) fn table(entry: &Entry, most: usize) -> Option<Table> {
    let held = best_held(entry);
    if held.is_empty() {
        return None;
    }
    let columns = [true, !entry.probes.is_empty(), !entry.scores.is_empty(), has_carriers(entry)];
    let present = |cells: [String; 4]| {
        cells.into_iter().zip(columns).filter(|cell| cell.1).map(|cell| cell.0)
    };
    let headers = ["feature", "R²", "ψ", "carried by"];
    let mut table = Table::new(present(headers.map(String::from)));
    for (feature, _) in held.into_iter().take(most) {
        let [r2, psi] =
            [probed(entry, feature), psi(entry, feature).map(|score| score.psi)].map(optional);
        table.push(present([marked(entry, feature), r2, psi, carriers(entry, feature)]));
    }
    Some(table)
}

/// Whether the node features are what explains `entry`, and not communities or attributes.
pub(crate) fn goes_by_features(entry: &Entry) -> bool {
    let is_made_for_more = matches!(entry.kind, Kind::Proximity | Kind::Attribute | Kind::Blend);
    !is_made_for_more || (entry.communities.is_empty() && entry.attributes.is_empty())
}

/// Up to the `most` communities and attributes of `entry`, with the dimensions that follow them.
pub(crate) fn captures(entry: &Entry, most: usize) -> Option<Table> {
    let mut kinds = [("community", &entry.communities), ("attribute", &entry.attributes)];
    if entry.kind == Kind::Attribute {
        kinds.reverse();
    }
    let mut table = Table::new(["kind", "which", "R²", "closest dimension"]);
    for (kind, captures) in kinds {
        for it in captures.iter().take(most) {
            let dimension = format!("{} ({:+.2})", text::clip(&it.dimension, 24), it.correlation);
            table.push([kind.into(), text::name(&it.name), text::share(it.r2), dimension]);
        }
    }
    kinds.iter().any(|(_, captures)| !captures.is_empty()).then_some(table)
}

/// What stands under the table of [`captures`].
pub(crate) const CAPTURES_KEY: &str = "R² (higher is better): how well a linear model reads it off the embedding \
     for held-out nodes, 0 to 1. In brackets: the dimension's correlation with it.";

/// The node features that `entry` captures, beside its communities and attributes.
pub(crate) fn further_features(entry: &Entry) -> Option<String> {
    best_held(entry).first()?;
    let none = "It captures no node feature, such as degree or centrality, well.";
    Some(strengths(entry).unwrap_or_else(|| none.into()))
}

fn optional(value: Option<f64>) -> String {
    value.map_or_else(|| ABSENT.into(), text::share)
}

fn carriers(entry: &Entry, feature: &str) -> String {
    let carrier = |at: usize| {
        let carried =
            entry.dimensions[at].carries.iter().find(|carried| carried.feature == feature)?;
        Some((at, carried.correlation))
    };
    let mut carriers: Vec<_> = (0..entry.dimensions.len()).filter_map(carrier).collect();
    if carriers.is_empty() {
        return "no single dimension".into();
    }
    carriers.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    text::list(carriers.iter().map(|&(at, rho)| format!("{} ({rho:+.2})", dimension(entry, at))), 3)
}

fn has_carriers(entry: &Entry) -> bool {
    entry.dimensions.iter().any(|dimension| !dimension.carries.is_empty())
}

/// What stands under a [`table`]: its key, and what to make of it.
pub(crate) fn remarks(entry: &Entry) -> Vec<String> {
    let key = [
        (!entry.probes.is_empty()).then_some(
            "R² (higher is better): how well a model reads the feature off the embedding, 0 to 1.",
        ),
        (!entry.scores.is_empty())
            .then_some("ψ (psi, lower is better): 0 if distances follow the feature, 1 if not."),
        has_carriers(entry).then_some("In brackets: a dimension's rank correlation with it."),
        (!entry.input_features.is_empty()).then_some("“Input” marks what the method was given."),
    ];
    let key = Vec::from_iter(key.into_iter().flatten()).join(" ");
    let others = entry.dimensions.iter().filter(|dimension| dimension.carries.is_empty());
    let others: Vec<_> = others.map(|dimension| &dimension.name).collect();
    let others = match others.len() {
        0 => None,
        _ if !goes_by_features(entry) => None,
        _ if entry.kind == Kind::Proximity && 2 * others.len() > entry.dimensions.len() => {
            Some("Its dimensions follow communities, not these features.".into())
        }
        _ if !has_carriers(entry) => {
            Some("No single dimension follows any of these features.".into())
        }
        count => Some(format!(
            "Of its {}, {} none of these features, and may hold something else: {}.",
            text::count(entry.dimensions.len(), "dimension"),
            if count == 1 { "1 follows".into() } else { text::grouped(count as u64) + " follow" },
            text::list(&others, 8)
        )),
    };
    [Some(key), disagreement(entry), others].into_iter().flatten().collect()
}

/// The features that are out of every embedding's reach, or that there is nothing to reach.
pub(crate) fn unlearned(comparison: &Comparison) -> Option<String> {
    if comparison.features_are_constant() {
        return Some("There is nothing to explain: every feature is the same on all nodes.".into());
    }
    let features = &comparison.unlearned_features;
    (!features.is_empty()).then(|| {
        format!(
            "No embedding captures {}. If that matters, add it to your model as a feature.",
            text::list(features, 12)
        )
    })
}

/// ψ of each embedding for each feature, with its checks and heaviest dimensions; then the means.
pub fn psi_table(comparison: &Comparison) -> String {
    let mut out = String::new();
    let mut means = Table::new(["mean over the features", "dim", "ψ", "held-out", "chance"]);
    for entry in comparison.ranking.iter().filter(|entry| !entry.scores.is_empty()) {
        let mut table = Table::new([
            "feature",
            "ψ",
            "before",
            "held-out",
            "chance",
            "95% interval",
            "r",
            "heaviest dimensions",
        ]);
        for score in &entry.scores {
            let interval = score.psi_interval.map(|ends| ends.map(text::share).join("–"));
            let sign = if score.r < 0.0 { "-" } else { "+" };
            table.push([
                marked(entry, &score.feature),
                text::share(score.psi),
                text::share(score.psi_before),
                optional(score.psi_held_out),
                optional(score.psi_chance),
                interval.unwrap_or_else(|| ABSENT.into()),
                if score.defined { sign } else { ABSENT }.into(),
                if score.defined {
                    heaviest(entry, score)
                } else {
                    "none: it does not vary".into()
                },
            ]);
        }
        let name = ranking::starred(entry);
        out += &text::paragraph(&format!("{name}, {}", text::count(entry.dimension, "dimension")));
        out += &(table.to_text() + "\n");
        let figures = [Metric::Psi, Metric::PsiHeldOut, Metric::PsiChance]
            .map(|metric| optional(entry.mean(metric)));
        means.push([name, entry.dimension.to_string()].into_iter().chain(figures));
    }
    let key = "ψ (psi) runs from 0, where distances follow the feature, to 1, where they are \
               unrelated; lower is better. The dimensions are weighted to make it as low as they \
               can. Before: with equal weights. Held-out: on nodes that the weights were not fitted \
               on. Chance: with the vectors shuffled among the nodes, so a ψ near it shows nothing. \
               r: the sign of the correlation; minus means that alike nodes lie far apart.";
    out + &means.to_text() + "\n" + &text::paragraph(key)
}

fn heaviest(entry: &Entry, score: &PsiScore) -> String {
    let mut weights: Vec<_> =
        score.weights.iter().copied().enumerate().filter(|weight| weight.1 > 0.0).collect();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    let matters = |&(place, &(_, weight)): &(usize, &(usize, f64))| place == 0 || weight >= 0.05;
    let shown = weights.iter().enumerate().take(3).filter(matters);
    Vec::from_iter(shown.map(|(_, &(at, weight))| format!("{} {weight:.2}", dimension(entry, at))))
        .join(", ")
}
