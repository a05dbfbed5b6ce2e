//! A model for each fold, fitted on the other folds, with settings that the tuning fold chose.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use nodelens_graph_core::Monitor;
use nodelens_models::{
    BoostedTrees, BoostingParams, Examples, Forest, ForestParams, LogisticParams, Loss,
    RidgeParams, Sample, saved_matrix,
};
use nodelens_numerics::{dense, random};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::known::{FOLDS, TUNING_FOLD};
use crate::matrices::rows_of;
use crate::target::Target;

/// The penalty that the search starts from, on rows of length 1, and the factor between steps.
const FIRST_PENALTY: f64 = 0.5;
const PENALTY_STEP: f64 = 4.0;
const MOST_PENALTY_STEPS: usize = 4;
/// The trees of a forest together see about so many rows.
const FOREST_ROWS: usize = 150_000;
/// No linear model is trusted beyond this lift.
const LARGEST_LIFT: f32 = 15.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Learner {
    /// Logistic or ridge regression, on columns whose lengths say how much they count.
    Linear,
    /// The same, on standardised columns.
    StandardizedLinear,
    Trees,
    /// Extremely randomised trees, which need no tuning and so do well on few labels.
    Forest,
}

/// Training nodes.
pub(crate) struct Rows {
    pub inputs: Array2<f32>,
    pub outputs: Array2<f32>,
    /// The lifts that trees start from.
    pub starts: Array2<f32>,
    pub folds: Vec<usize>,
}

impl Rows {
    fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        let rows = Vec::from_iter((0..self.folds.len()).filter(|&row| keep(self.folds[row])));
        Self {
            inputs: rows_of(self.inputs.view(), &rows),
            outputs: rows_of(self.outputs.view(), &rows),
            starts: rows_of(self.starts.view(), &rows),
            folds: rows.iter().map(|&row| self.folds[row]).collect(),
        }
    }

    fn without(&self, fold: usize) -> Self {
        self.filter(|own| own != fold)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Model {
    /// A row of coefficients per input, and then the intercepts.
    Linear(#[serde(with = "saved_matrix")] Array2<f32>),
    Trees(BoostedTrees),
    Forest(Forest),
}

impl Model {
    /// The lifts of a linear model, or what trees add to those that they started from.
    pub fn lifts(&self, inputs: ArrayView2<f32>, target: &Target) -> Result<Array2<f32>, Error> {
        let coefficients = match self {
            Self::Trees(trees) => {
                let lifts = Some(trees.scores(inputs)?);
                return lifts.filter(|it| it.ncols() == target.width()).ok_or_else(Error::damaged);
            }
            Self::Forest(forest) => {
                let means = Some(forest.predict(inputs)?).filter(|it| it.ncols() == target.width());
                let means = means.ok_or_else(Error::damaged)?.mapv(|mean| mean as f32);
                return Ok(target.lifts(means - ndarray::aview1(&target.prior)));
            }
            Self::Linear(coefficients) => coefficients,
        };
        if coefficients.dim() != (inputs.ncols() + 1, target.width()) {
            return Err(Error::damaged());
        }
        let mut scores = dense::product(inputs, coefficients.slice(s![..-1, ..]));
        scores += &coefficients.slice(s![-1, ..]);
        if target.loss() == Loss::Softmax {
            // Each class was fitted against the rest, so the log of its chance is its score.
            scores.par_mapv_inplace(|z| z.min(0.0) - (1.0 + (-z.abs()).exp()).ln());
        }
        scores -= &target.prior_scores();
        Ok(scores.mapv_into(|lift| lift.clamp(-LARGEST_LIFT, LARGEST_LIFT)))
    }
}

pub(crate) struct Trainer<'a> {
    pub target: &'a Target,
    pub seed: u64,
    pub monitor: &'a Monitor,
}

impl Trainer<'_> {
    /// A model for each fold.
    pub fn fit(&self, learner: Learner, rows: &Rows) -> Result<Vec<Model>, Error> {
        if learner == Learner::Forest {
            let fit = |fold| self.forest(&rows.without(fold), fold).map(Model::Forest);
            return (0..FOLDS).into_par_iter().map(fit).collect();
        }
        let (train, tuning) = (rows.without(TUNING_FOLD), rows.filter(|fold| fold == TUNING_FOLD));
        let others = |fit: &(dyn Fn(Rows, usize) -> Result<Model, Error> + Sync), first: Model| {
            let model = |fold| match fold {
                TUNING_FOLD => Ok(first.clone()),
                _ => fit(rows.without(fold), fold),
            };
            (0..FOLDS).into_par_iter().map(model).collect()
        };
        if learner == Learner::Trees {
            let params = self.boosting(&train);
            let first = self.trees(params, &train, Some(&tuning))?;
            let trees = first.tree_count();
            let fit = |train: Rows, fold: usize| {
                let seed = random::derive(self.seed, &[fold as u64]);
                self.trees(BoostingParams { trees, seed, ..params }, &train, None).map(Model::Trees)
            };
            return others(&fit, Model::Trees(first));
        }
        let (first, penalty) = self.tuned_linear(&Scaled::of(train, learner), &tuning)?;
        others(&|train, _| self.linear(&Scaled::of(train, learner), penalty), first)
    }

    fn forest(&self, train: &Rows, fold: usize) -> Result<Forest, Error> {
        let rows = train.folds.len();
        let params = ForestParams {
            trees: (FOREST_ROWS / rows).clamp(12, 100),
            leaf_size: (rows / 500).max(8),
            seed: random::derive(self.seed, &[fold as u64]),
        };
        Ok(params.fit(Examples::new(train.inputs.view(), train.outputs.view())?, self.monitor)?)
    }

    fn boosting(&self, train: &Rows) -> BoostingParams {
        let (rows, columns) = train.inputs.dim();
        let curvature: f32 = match self.target.is_number() {
            true => 1.0,
            false => self.target.prior.iter().map(|p| p * (1.0 - p)).sum(),
        };
        BoostingParams {
            loss: self.target.loss(),
            trees: 300,
            depth: (rows.ilog2() as usize / 2).saturating_sub(1).clamp(2, 7),
            learning_rate: 0.1,
            bins: 32,
            column_share: (32.0 / columns as f64).min(0.5),
            row_share: 0.6,
            penalty: f64::from(80.0 * curvature / self.target.width() as f32).max(1.0),
            least_leaf_weight: f64::from(curvature) * (rows as f64 / 50.0).clamp(2.0, 15.0),
            patience: 25,
            seed: self.seed,
        }
    }

    fn trees(
        &self,
        params: BoostingParams,
        train: &Rows,
        tuning: Option<&Rows>,
    ) -> Result<BoostedTrees, Error> {
        fn sample<'a>(rows: &'a Rows, scores: &'a Array2<f32>) -> Result<Sample<'a>, Error> {
            let examples = Examples::new(rows.inputs.view(), rows.outputs.view())?;
            Ok(Sample::from(examples).starting_from(scores.view())?)
        }
        let scores = |rows: &Rows| &rows.starts + &self.target.prior_scores();
        let (starts, tuning) = (scores(train), tuning.map(|rows| (rows, scores(rows))));
        let tuning = tuning.as_ref().map(|(rows, scores)| sample(rows, scores)).transpose()?;
        Ok(params.fit(sample(train, &starts)?, tuning, self.monitor)?)
    }

    /// Lowers or else raises the penalty for as long as that helps. Ridge finds its own.
    fn tuned_linear(&self, train: &Scaled, tuning: &Rows) -> Result<(Model, f64), Error> {
        let attempt = |penalty: f64| -> Result<(Model, f64), Error> {
            let model = self.linear(train, penalty)?;
            let lifts = model.lifts(tuning.inputs.view(), self.target)?;
            Ok((model, self.target.cost(lifts.view(), tuning.outputs.view())))
        };
        let ((mut best, mut least), mut penalty) = (attempt(FIRST_PENALTY)?, FIRST_PENALTY);
        for factor in [PENALTY_STEP.recip(), PENALTY_STEP] {
            if self.target.is_number() || penalty != FIRST_PENALTY {
                break;
            }
            for _ in 0..MOST_PENALTY_STEPS {
                let (model, cost) = attempt(penalty * factor)?;
                // A weaker penalty has to earn its variance.
                if cost >= least * if factor < 1.0 { 0.998 } else { 1.0 } {
                    break;
                }
                (best, least, penalty) = (model, cost, penalty * factor);
            }
        }
        Ok((best, penalty))
    }

    fn linear(&self, train: &Scaled, penalty: f64) -> Result<Model, Error> {
        self.monitor.check()?;
        let examples = Examples::new(train.inputs.view(), train.outputs.view())?;
        let mut coefficients = if self.target.is_number() {
            let slopes = RidgeParams::default().fit(examples)?.coefficients().mapv(|it| it as f32);
            let mean = train.outputs.mean().unwrap_or(0.0);
            Array1::from_iter(slopes.into_iter().chain([mean])).insert_axis(Axis(1))
        } else {
            LogisticParams { penalty }.fit(examples, self.monitor)?.coefficients().to_owned()
        };
        let (mut slopes, mut intercepts) =
            coefficients.view_mut().split_at(Axis(0), train.means.len());
        slopes *= &train.factors.view().insert_axis(Axis(1));
        intercepts -= &dense::product(train.means.view().insert_axis(Axis(0)), slopes.view());
        Ok(Model::Linear(coefficients))
    }
}

/// Rows that are centred, and have a mean squared length of 1.
struct Scaled {
    inputs: Array2<f32>,
    outputs: Array2<f32>,
    means: Array1<f32>,
    factors: Array1<f32>,
}

impl Scaled {
    fn of(Rows { mut inputs, outputs, .. }: Rows, learner: Learner) -> Self {
        let column_means = |matrix: &Array2<f32>, term: fn(f64) -> f64| {
            let mut sums = Array1::<f64>::zeros(matrix.ncols());
            for row in matrix.rows() {
                sums.zip_mut_with(&row, |sum, &value| *sum += term(value.into()));
            }
            sums.mapv(|sum| (sum / matrix.nrows() as f64) as f32)
        };
        let means = column_means(&inputs, |value| value);
        inputs -= &means;
        let variances = column_means(&inputs, |value| value * value);
        let (total, columns) = (variances.sum(), variances.len() as f32);
        let factors = variances.mapv(|variance| match learner {
            // What varies less than this is rounding.
            _ if variance < 1e-10 => 0.0,
            Learner::StandardizedLinear => (variance * columns).sqrt().recip(),
            _ => total.sqrt().recip(),
        });
        inputs *= &factors;
        Self { inputs, outputs, means, factors }
    }
}
