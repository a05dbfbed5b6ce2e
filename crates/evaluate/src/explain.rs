//! Which dimensions carry which features, and which features no embedding learns.

use nodelens_graph_core::NodeTable;
use nodelens_numerics::dense;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::check_rows;
use crate::probes::ProbeScores;
use crate::psi::PsiScores;
use crate::scale::{ranked, rows_of, standardized};
use crate::splits::sample_nodes;

/// Correlations are taken on at most this many nodes.
const SAMPLE: usize = 4000;
/// A dimension carries a feature if their ranks correlate this much, and beyond chance.
const STRONG: f64 = 0.5;
/// It also does if it has `HEAVY` weight in a ψ of at most `GOOD_PSI`.
const HEAVY: f64 = 0.2;
const GOOD_PSI: f64 = 0.5;
/// A feature is learned if a probe reaches this R².
const LEARNED: f64 = 0.25;

/// One dimension of an embedding. It is idle if it carries nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// The name of its column.
    pub name: String,
    /// The features that it carries, the most correlated first.
    pub carries: Vec<Carried>,
}

/// The evidence that a dimension carries a feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    /// The feature.
    pub feature: String,
    /// Spearman's correlation of the dimension with the feature.
    pub correlation: f64,
    /// The dimension's weight in the feature's ψ.
    pub weight: f64,
}

/// Says what each dimension of `embedding` carries. `psi` is its ψ for the same `features`.
pub fn dimensions(
    features: &NodeTable,
    embedding: &NodeTable,
    psi: &PsiScores,
) -> Result<Vec<Dimension>, Error> {
    check_rows(features.ids(), embedding)?;
    let sample = sample_nodes(features.ids().len(), SAMPLE, 0);
    let [feature_ranks, dimension_ranks] = [features, embedding]
        .map(|table| standardized(ranked(rows_of(table.values(), &sample).view()).view()));
    let correlations = dense::cross_product(dimension_ranks.view(), feature_ranks.view())
        .mapv(|sum| (sum / sample.len().max(1) as f64).clamp(-1.0, 1.0));
    // Four standard errors of Fisher's z.
    let strong = STRONG.max((4.0 / (sample.len().max(4) as f64 - 3.0).sqrt()).tanh());
    let dimension = |(at, name): (usize, &String)| {
        let carried = |(feature, &correlation): (&String, &f64)| {
            let score = psi.scores.iter().find(|score| score.feature == *feature);
            let weight = score.and_then(|score| score.weights.get(at).copied()).unwrap_or(0.0);
            let is_good =
                score.is_some_and(|s| s.r > 0.0 && s.psi_held_out.unwrap_or(s.psi) <= GOOD_PSI);
            let carries = correlation.abs() >= strong || (is_good && weight >= HEAVY);
            carries.then(|| Carried { feature: feature.clone(), correlation, weight })
        };
        let mut carries: Vec<_> =
            features.columns().iter().zip(correlations.row(at)).filter_map(carried).collect();
        carries.sort_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
        Dimension { name: name.clone(), carries }
    };
    Ok(embedding.columns().iter().enumerate().map(dimension).collect())
}

/// The features that no probe reads off any of the embeddings.
pub fn unlearned<'a>(embeddings: impl IntoIterator<Item = &'a ProbeScores>) -> Vec<String> {
    let probes: Vec<_> = embeddings.into_iter().flat_map(|scores| &scores.features).collect();
    let mut unlearned: Vec<String> = Vec::new();
    for name in probes.iter().map(|probe| &probe.feature) {
        let learned = probes.iter().any(|p| p.feature == *name && p.linear.max(p.trees) >= LEARNED);
        if !learned && !unlearned.contains(name) {
            unlearned.push(name.clone());
        }
    }
    unlearned
}
