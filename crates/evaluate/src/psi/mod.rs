//! ψ: how well weighted distances in an embedding follow distances in a node feature.
//!
//! ψ = 1 − r², where r is the correlation of the two distances over a sample of node pairs, and
//! the dimensions are weighted to make ψ least. 0 is perfect. Features are clustered and sampled
//! once by [`PsiParams::prepare`], and the result scores any number of embeddings.

mod pairs;
mod search;
mod sketch;
mod space;

use ndarray::{Array2, ArrayView2, CowArray, Ix2, s};
use nodelens_graph_core::{Cancelled, Message, Monitor, NodeIds, NodeTable, message};
use nodelens_models::Spread;
use nodelens_numerics::kmeans::KMeans;
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_columns, check_nodes, check_range, check_rows};
use crate::scale::ranked;
use pairs::{Clustered, Pairs};
use search::{Fit, Search};
use space::Space;

/// The paper's cap on the default number of pairs.
const DEFAULT_PAIRS: usize = 100_000;
const MOST_PAIRS: usize = 10_000_000;
/// The sample needs only roughly even clusters.
const KMEANS_ITERATIONS: usize = 20;

/// How features and dimensions are scaled before distances are taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaler {
    /// To mean 0 and variance 1.
    #[default]
    Standard,
    /// To the range from 0 to 1.
    MinMax,
    /// To ranks, then as `Standard`. No increasing function of a column then changes ψ.
    Rank,
}

impl std::str::FromStr for Scaler {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [("standard", Self::Standard), ("minmax", Self::MinMax), ("rank", Self::Rank)];
        crate::error::choose("scaler", name, &all)
    }
}

impl Scaler {
    fn input(self, values: ArrayView2<'_, f64>) -> CowArray<'_, f64, Ix2> {
        if self == Self::Rank { ranked(values).into() } else { values.into() }
    }

    /// The standard deviation that a column is left with.
    fn deviation(self, spread: &Spread) -> f64 {
        if self == Self::MinMax { spread.deviation } else { f64::from(spread.deviation > 0.0) }
    }

    fn apply(self, values: ArrayView2<f64>) -> Array2<f64> {
        let values = self.input(values);
        let spreads = Spread::of_columns(values.view());
        Array2::from_shape_fn(values.dim(), |(row, at)| {
            spreads[at].standardize(values[[row, at]]) * self.deviation(&spreads[at])
        })
    }
}

/// Settings for ψ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PsiParams {
    /// The paper's s: the clusters in the feature space. The default is √n.
    pub clusters: Option<usize>,
    /// The paper's p: the share of pairs drawn within a cluster.
    pub within: f64,
    /// The paper's c: the pairs in a sample. The default is min(10⁵, n²/s).
    pub pairs: Option<usize>,
    /// How columns are scaled.
    pub scaler: Scaler,
    /// Whether all features form one space with one score, in place of a score each.
    pub joint: bool,
    /// Whether to add the held-out ψ, the chance level and the interval.
    pub checks: bool,
    /// The samples that the interval is taken over.
    pub repeats: usize,
    /// Seeds the clusters and the samples.
    pub seed: u64,
}

impl Default for PsiParams {
    fn default() -> Self {
        Self {
            clusters: None,
            within: 0.5,
            pairs: None,
            scaler: Scaler::Standard,
            joint: false,
            checks: true,
            repeats: 4,
            seed: 0,
        }
    }
}

/// The sampled pairs of each feature, ready to score embeddings.
#[derive(Debug, Clone)]
pub struct PsiSamples {
    ids: NodeIds,
    scaler: Scaler,
    features: Vec<Sampled>,
    /// The order of rows that gives the chance level, if checks are on.
    shuffle: Option<Vec<u32>>,
    /// The features for which ψ is undefined, and why.
    pub notices: Vec<Message>,
}

#[derive(Debug, Clone)]
struct Sampled {
    name: String,
    /// The sample that is scored, then those for the interval.
    samples: Vec<Pairs>,
    /// The first sample's pairs within each half of the nodes, if checks are on.
    halves: Option<[Pairs; 2]>,
}

/// ψ of one embedding for one feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PsiScore {
    /// The feature, or the names of joint features with `+` between them.
    pub feature: String,
    /// False if the feature's distances do not vary. Every ψ is then 1.
    pub defined: bool,
    /// ψ at the best weights.
    pub psi: f64,
    /// ψ at equal weights.
    pub psi_before: f64,
    /// The correlation at the best weights. If it is negative, alike nodes lie far apart.
    pub r: f64,
    /// The weight of each dimension. They sum to 1, unless every dimension is constant.
    pub weights: Vec<f64>,
    /// ψ on the pairs of half the nodes, with weights fitted on the other half.
    pub psi_held_out: Option<f64>,
    /// ψ with the embedding's rows shuffled: what the same columns score by luck.
    pub psi_chance: Option<f64>,
    /// The 95% interval of `psi` over samples of pairs. Given pairs have none.
    pub psi_interval: Option<[f64; 2]>,
}

/// ψ of one embedding for every feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PsiScores {
    /// One score per feature, in the order of the table.
    pub scores: Vec<PsiScore>,
    /// What a user should know about this embedding.
    pub notices: Vec<Message>,
}

impl PsiScores {
    /// The mean ψ over the features for which it is defined, or 1 if there are none.
    pub fn mean(&self) -> f64 {
        self.mean_of(|score| Some(score.psi)).unwrap_or(1.0)
    }

    /// The mean of any `figure` over the features for which ψ is defined.
    pub fn mean_of(&self, figure: impl Fn(&PsiScore) -> Option<f64>) -> Option<f64> {
        let figures: Vec<_> = self.scores.iter().filter(|s| s.defined).filter_map(figure).collect();
        (!figures.is_empty()).then(|| stats::mean(&figures))
    }
}

impl PsiParams {
    /// Rejects settings that no table could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("clusters", self.clusters.unwrap_or(1), 1, 100_000)?;
        check_range("within", self.within, 0.0, 1.0)?;
        check_range("pairs", self.pairs.unwrap_or(3), 3, MOST_PAIRS)?;
        check_range("repeats", self.repeats, 1, 100)
    }

    /// Clusters each column of `features` and samples its pairs, unless the pairs are `given`.
    pub fn prepare(
        &self,
        features: &NodeTable,
        given: Option<&[[u32; 2]]>,
        monitor: &Monitor,
    ) -> Result<PsiSamples, Error> {
        self.validate()?;
        let (ids, names) = (features.ids().clone(), features.columns());
        check_columns(features)?;
        check_nodes(given.unwrap_or_default().as_flattened(), ids.len())?;
        let width = if self.joint { names.len() } else { 1 };
        let stage = monitor.stage("sampling pairs", names.len() / width);
        let sample = |(group, names): (usize, &[String])| {
            let values = features.values().slice_move(s![.., group * width..(group + 1) * width]);
            let sampled =
                self.sample(names.join("+"), self.scaler.apply(values).view(), given, monitor);
            stage.advance(1).map(|()| sampled)
        };
        let features: Vec<Sampled> =
            names.par_chunks(width).enumerate().map(sample).collect::<Result<_, _>>()?;
        let undefined = features.iter().filter(|feature| !feature.samples[0].vary());
        let undefined = Vec::from_iter(undefined.map(|feature| feature.name.as_str())).join(", ");
        let notices = (!undefined.is_empty()).then(|| {
            let reason = match features.iter().all(|feature| feature.samples[0].ends.len() < 3) {
                true => "there are fewer than 3 pairs of nodes",
                false => "all pairs of nodes differ by the same amount, or not at all",
            };
            message!(
                "ψ is undefined for {undefined}, as {reason}; it is shown as 1, and left out of \
                 the mean ψ"
            )
        });
        let shuffle = || random::permutation(&mut random::stream(self.seed, &[0]), ids.len());
        let (shuffle, notices) = (self.checks.then(shuffle), Vec::from_iter(notices));
        Ok(PsiSamples { ids, scaler: self.scaler, features, shuffle, notices })
    }

    fn sample(
        &self,
        name: String,
        values: ArrayView2<f64>,
        given: Option<&[[u32; 2]]>,
        monitor: &Monitor,
    ) -> Sampled {
        let nodes = values.nrows();
        let clusters = self.clusters.unwrap_or((nodes as f64).sqrt().round() as usize).max(1);
        let kmeans = KMeans { clusters, iterations: KMEANS_ITERATIONS, seed: self.seed };
        let clustered = Clustered::new(&kmeans.fit(values, monitor.flag()).of_point);
        let pairs = self.pairs.unwrap_or(DEFAULT_PAIRS.min(nodes * nodes / clusters)) as f64;
        let [within, between] = [self.within, 1.0 - self.within].map(|p| (p * pairs) as usize);
        let draw = |repeat| {
            let rng = &mut random::stream(self.seed, &[1, repeat as u64]);
            let ends = given.map_or_else(|| clustered.draw(within, between, rng), <[_]>::to_vec);
            Pairs::new(ends, values)
        };
        let repeats = if self.checks && given.is_none() { self.repeats } else { 1 };
        let samples: Vec<Pairs> = (0..repeats).into_par_iter().map(draw).collect();
        let halves = self.checks.then(|| {
            let half_of = clustered.halves(&mut random::stream(self.seed, &[2]));
            [false, true].map(|half| samples[0].among(|node| half_of[node as usize] == half))
        });
        Sampled { name, samples, halves }
    }
}

impl PsiSamples {
    /// Scores `embedding`, whose rows must be those of the features, against each feature.
    pub fn score(&self, embedding: &NodeTable, monitor: &Monitor) -> Result<PsiScores, Error> {
        check_rows(&self.ids, embedding)?;
        let stage = monitor.stage("ψ", self.features.len());
        let space = Space::new(self.scaler.input(embedding.values()).view());
        let variance = |spread| self.scaler.deviation(spread).powi(2);
        let variances: Vec<f64> = space.spreads.iter().map(variance).collect();
        let scores = self.features.par_iter().map(|feature| {
            let score = self.score_feature(feature, &space, &variances, monitor)?;
            stage.advance(1).map(|()| score)
        });
        let scores = scores.collect::<Result<_, _>>()?;
        let constant = variances.iter().filter(|&&variance| variance == 0.0).count();
        let notice = || {
            format!(
                "{constant} of {} dimensions are constant, so ψ leaves them out",
                variances.len()
            )
            .into()
        };
        Ok(PsiScores { scores, notices: Vec::from_iter((constant > 0).then(notice)) })
    }

    /// The search runs on z-scores, where equal weights on the scaled columns are `variances`.
    fn score_feature(
        &self,
        feature: &Sampled,
        space: &Space,
        variances: &[f64],
        monitor: &Monitor,
    ) -> Result<PsiScore, Cancelled> {
        let pairs = &feature.samples[0];
        let equal = summing_to_one(variances.to_vec());
        let fit = |pairs: &Pairs| Search::new(space, pairs, monitor).best(&equal);
        let chance = || self.shuffle.as_ref().map(|rows| fit(&pairs.renamed(rows))).transpose();
        let held_out = |[fitted, scored]: [&Pairs; 2]| {
            let Fit { weights, r } = Search::new(space, fitted, monitor).rough(&equal)?;
            // A correlation that changes sign was not learned.
            Ok(1.0 - (space.correlation(scored, &weights) * r.signum()).max(0.0).powi(2))
        };
        let both_ways =
            |[a, b]: &[Pairs; 2]| Ok(f64::midpoint(held_out([a, b])?, held_out([b, a])?));
        let checks = || rayon::join(chance, || feature.halves.as_ref().map(both_ways).transpose());
        let (best, (chance, held_out)) = rayon::join(|| fit(pairs), checks);
        let before = Fit { r: space.correlation(pairs, &equal), weights: equal.clone() };
        let best = std::cmp::min_by(before.clone(), best?, |a, b| a.psi().total_cmp(&b.psi()));

        // To first order, an optimum varies over samples as the value at fixed weights does.
        let on_others = feature.samples[1..].iter().map(|p| space.correlation(p, &best.weights));
        let repeats: Vec<f64> = on_others.chain([best.r]).map(|r| 1.0 - r * r).collect();
        let spread = stats::Estimate::of(&repeats);
        let margin = (spread.high - spread.mean) * (repeats.len() as f64).sqrt();
        let interval = [best.psi() - margin, best.psi() + margin].map(|end| end.clamp(0.0, 1.0));

        let unscaled =
            best.weights.iter().zip(variances).map(|(w, v)| w / v.max(f64::MIN_POSITIVE));
        Ok(PsiScore {
            feature: feature.name.clone(),
            defined: pairs.vary(),
            psi: best.psi(),
            psi_before: before.psi(),
            r: best.r,
            weights: summing_to_one(unscaled.collect()),
            psi_held_out: held_out?,
            psi_chance: chance?.as_ref().map(Fit::psi),
            psi_interval: (repeats.len() > 1).then_some(interval),
        })
    }
}

fn summing_to_one(weights: Vec<f64>) -> Vec<f64> {
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.into_iter().map(|weight| weight / total).collect()
}
