//! The charts of one embedding: its weights and its roles.

use std::collections::BTreeSet;

use nodelens_evaluate::psi::PsiScore;
use nodelens_results::Entry;

use super::{is_at_chance, only};
use crate::chart::{Cell, Chart, HeatMap};
use crate::{explanation, text};

/// The most features in the chart of one entry.
const OWN_FEATURES: usize = 24;
/// The most dimensions or roles in a chart.
pub(crate) const DIMENSIONS: usize = 16;

/// The positions of the `most` heaviest of `weights`, in their own order.
fn heaviest(weights: &[f64], most: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    order.truncate(most);
    order.sort_unstable();
    order
}

pub(crate) fn weights(entry: &Entry) -> Option<Chart> {
    let defined: Vec<&PsiScore> = entry.scores.iter().filter(|score| score.defined).collect();
    let merits = Vec::from_iter(defined.iter().map(|score| 1.0 - score.psi));
    let rows = heaviest(&merits, OWN_FEATURES);
    // Weights count for as much as the ψ that they reach.
    let mut totals = vec![0.0; defined.first()?.weights.len()];
    for &row in &rows {
        totals
            .iter_mut()
            .zip(&defined[row].weights)
            .for_each(|(total, weight)| *total += merits[row] * weight);
    }
    let columns = heaviest(&totals, DIMENSIONS);
    let mut map = HeatMap::new(
        "weight",
        [0.0, 1.0],
        columns.iter().map(|&at| explanation::dimension(entry, at)),
    );
    for score in rows.iter().map(|&row| defined[row]) {
        let cell = |&at: &usize| {
            score.weights.get(at).copied().filter(|&weight| weight >= 0.02).map(Cell::from)
        };
        let dagger = if is_at_chance(score) { "†" } else { "" };
        map.push(explanation::marked(entry, &score.feature) + dagger, columns.iter().map(cell));
    }
    let has_daggers = rows.iter().any(|&row| is_at_chance(defined[row]));
    let note = format!(
        "Which dimensions (columns) carry each feature (row): the weights that give the best ψ.{}{}{}",
        if has_daggers {
            " † Its ψ is no better than chance, so its weights mean little."
        } else {
            ""
        },
        only(columns.len(), totals.len(), "dimensions, the heaviest"),
        only(rows.len(), defined.len(), "features, those of least ψ")
    );
    let title = format!("Weights of {}", text::name(&entry.name));
    Some(Chart::new(title, map.compact()).with_note(note))
}

pub(crate) fn roles(entry: &Entry) -> Option<Chart> {
    const PER_ROLE: usize = 3;
    let roles = &entry.roles[..entry.roles.len().min(DIMENSIONS)];
    let leading = || roles.iter().flat_map(|role| role.features.iter().take(PER_ROLE));
    let largest = leading().map(|feature| feature.1).reduce(f64::max)?;
    let mut map = HeatMap::new(
        "share of the role",
        [0.0, largest],
        (1..=roles.len()).map(|role| format!("role {role}")),
    );
    let mut seen = BTreeSet::new();
    for (feature, _) in leading().filter(|feature| seen.insert(&feature.0)) {
        let shares = roles
            .iter()
            .map(|role| role.features.iter().find(|other| other.0 == *feature && other.1 >= 0.005));
        map.push(with_powers(feature), shares.map(|share| Some(share?.1.into())));
    }
    let note = format!(
        "The {PER_ROLE} features with the largest share in each role. mean(degree) is the mean \
         degree of a node's neighbours, and mean²(degree) is the mean of that over its neighbours: \
         the higher the power, the further away it looks.{}",
        only(roles.len(), entry.roles.len(), "roles")
    );
    Some(
        Chart::new(
            format!("The features behind the roles of {}", text::name(&entry.name)),
            map.compact(),
        )
        .with_note(note),
    )
}

/// `mean³(degree)` for `mean(mean(mean(degree)))`, which would not fit beside a map.
fn with_powers(feature: &str) -> String {
    const POWERS: [&str; 9] = ["", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];
    let Some((steps, base)) = feature.trim_end_matches(')').rsplit_once('(') else {
        return feature.into();
    };
    let steps = Vec::from_iter(steps.split('('));
    let runs = steps.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(POWERS.len()));
    runs.rev()
        .fold(base.into(), |inner, run| format!("{}{}({inner})", run[0], POWERS[run.len() - 1]))
}

#[cfg(test)]
#[test]
fn repeated_steps_become_powers() {
    let names = ["degree", "sum(degree)", "mean(mean(mean(sum(mean(degree)))))"].map(with_powers);
    assert_eq!(names, ["degree", "sum(degree)", "mean³(sum(mean(degree)))"]);
}
