//! The models, round by round, and their combination.
//!
//! The first models see only vectors and attributes. Each later round sees what the signals so far
//! say of a node and of its neighbours. It does not see where in the graph a node lies: with that,
//! a model could learn a group's total from the other folds, and subtract their labels from it.

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_embeddings::BlendBlock;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::inputs::Inputs;
use crate::known::{FOLDS, Known, TUNING_FOLD, VIEWS, view};
use crate::learners::{Learner, Model, Rows, Trainer};
use crate::matrices::{joined, rows_of, sampled, side_by_side};
use crate::pool::Pool;
use crate::signals::{MOST_NARROW_OUTPUTS, Signal, Source, Spreader};
use crate::{Error, messages};

const MOST_ROUNDS: usize = 5;
/// Another round follows one that lowered the loss on the tuning fold by this share.
const WORTHWHILE: f64 = 0.015;
/// Every node is compared with every training node if those are at most so many: with few outputs,
/// and with many, which share the cost.
const MOST_COMPARED: [usize; 2] = [4096, 8192];
/// Rounds see so many first columns of the role block.
const LEADING_ROLES: usize = 12;
/// The training nodes that a model is fitted on, at most. All of them lend their labels.
const MOST_ROWS: usize = 100_000;

/// All that was fitted, in the order in which it is used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stack {
    models: Vec<Vec<Model>>,
    pools: Vec<Vec<Pool>>,
    compares_vectors: bool,
    pub rounds: usize,
}

/// What a stack makes of a graph.
pub(crate) struct Stacked {
    pub stack: Stack,
    pub signals: Vec<Signal>,
    /// The weight of each signal.
    pub weights: Vec<f32>,
    /// The combined lifts of each node.
    pub lifts: Array2<f32>,
    /// The same from attributes alone, if there are any.
    pub from_attributes: Option<Array2<f32>>,
}

/// Fits a stack, or takes the same steps with the models of a `saved` one.
pub(crate) struct Stacker<'a> {
    pub inputs: &'a Inputs,
    pub known: &'a Known<'a>,
    pub spreader: &'a Spreader<'a>,
    pub trainer: Trainer<'a>,
    pub saved: Option<&'a Stack>,
    pub stack: Stack,
}

impl Stacker<'_> {
    pub fn run(mut self) -> Result<Stacked, Error> {
        let (known, monitor) = (self.known, self.trainer.monitor);
        let stage = monitor.stage("fitting models", 2 + MOST_ROUNDS);
        let most_compared = MOST_COMPARED[usize::from(known.width() > MOST_NARROW_OUTPUTS)];
        let is_affordable = known.train.len() <= most_compared;
        self.stack.compares_vectors = self.saved.map_or(is_affordable, |it| it.compares_vectors);
        let vectors = self.stack.compares_vectors.then(|| self.inputs.matrix.view());
        let mut signals =
            self.spreader.labels(self.inputs.sparse.as_ref().map(|it| &it.0), vectors)?;
        stage.advance(1)?;
        signals.extend(self.first_models()?);
        stage.advance(1)?;
        let (lasting, mut cost_before) = (signals.len(), f64::INFINITY);
        loop {
            let pooled = self.pooled_views(&signals)?;
            let cost = self.tuning_cost(&pooled);
            let goes_on = match self.saved {
                Some(saved) => self.stack.rounds < saved.rounds.min(MOST_ROUNDS),
                None => self.stack.rounds < MOST_ROUNDS && cost < (1.0 - WORTHWHILE) * cost_before,
            };
            cost_before = cost;
            let beliefs = self.beliefs(&pooled);
            let around = self.spreader.beliefs(beliefs.view())?;
            if !goes_on || known.width() > MOST_NARROW_OUTPUTS {
                signals.extend(around);
                break;
            }
            let stacked =
                self.round(&pooled, &beliefs, signals[..lasting].iter().chain(&around))?;
            signals.truncate(lasting);
            signals.extend(around.into_iter().chain(stacked));
            self.stack.rounds += 1;
            stage.advance(1)?;
        }
        signals.iter_mut().for_each(|signal| signal.views = None);

        let mut combine = |keep: fn(Source) -> bool| {
            let kept = signals.iter().filter(|signal| keep(signal.source));
            let own = Vec::from_iter(kept.map(|signal| signal.own.view()));
            if own.is_empty() {
                return Ok(None);
            }
            let pools = self.pools(&own, &known.validation)?;
            Ok::<_, Error>(Some((
                Pool::combine_each(&pools, &own, known),
                pools[FOLDS].weights.clone(),
            )))
        };
        let (lifts, weights) = combine(|_| true)?.expect("there are signals");
        let from_attributes = combine(Source::is_from_attributes_alone)?.map(|it| it.0);
        Ok(Stacked { stack: self.stack, signals, weights, lifts, from_attributes })
    }

    /// Models on the inputs, as a whole and block by block.
    fn first_models(&mut self) -> Result<Vec<Signal>, Error> {
        let (known, all) = (self.known, self.inputs.matrix.view());
        let blocks = BlendBlock::ALL.map(|block| (block, self.inputs.block(block)));
        let mut signals = Vec::new();
        let mut add = |source, learner, inputs: ArrayView2<f32>| {
            let own_rows = |nodes: &[usize]| rows_of(inputs, nodes);
            let models = self.models(learner, own_rows, None)?;
            let lifts = models.par_iter().map(|model| model.lifts(inputs, known.target));
            let mut views = lifts.collect::<Result<Vec<_>, _>>()?;
            views.push(mean(&views));
            signals.push(Signal::new(source, joined(&views), known, |lifts| lifts));
            Ok::<_, Error>(())
        };
        add(Source::Linear(None), Learner::Linear, all)?;
        add(Source::Trees, Learner::Trees, all)?;
        for (block, inputs) in blocks.iter().filter(|(_, inputs)| inputs.ncols() > 0) {
            if *block != BlendBlock::Community {
                add(Source::Linear(Some(*block)), Learner::Linear, inputs.view())?;
            }
            if *block == BlendBlock::Role && known.width() <= MOST_NARROW_OUTPUTS {
                add(Source::RoleForest, Learner::Forest, inputs.view())?;
            }
            if *block == BlendBlock::Attributes {
                add(Source::AttributeTrees, Learner::Trees, inputs.view())?;
            }
        }
        Ok(signals)
    }

    /// One round of models, on the `pooled` lifts so far and on `signals`.
    fn round<'s>(
        &mut self,
        pooled: &Array2<f32>,
        beliefs: &Array2<f32>,
        signals: impl Iterator<Item = &'s Signal>,
    ) -> Result<[Signal; 2], Error> {
        let (known, graph) = (self.known, self.spreader.undirected);
        let (roles, attributes) =
            (self.inputs.block(BlendBlock::Role), self.inputs.leading_attributes());
        let signals = Vec::from_iter(signals.filter_map(|signal| signal.views.as_ref()));
        let shown_around = self.spreader.walk.step(known.shown().view())?;
        let inputs_in = |number: usize| {
            let changing = [pooled, &shown_around].into_iter().chain(signals.iter().copied());
            let mut parts = Vec::from_iter(changing.map(|views| view(views.view(), number)));
            parts.extend([
                roles.view().split_at(Axis(1), roles.ncols().min(LEADING_ROLES)).0,
                attributes.view(),
            ]);
            if known.width() > 1 {
                return side_by_side(&parts);
            }
            let told = messages::from_neighbors(
                graph,
                attributes.view(),
                beliefs.column(number),
                known,
                number,
            );
            side_by_side(&[&parts[..], &[told.view()]].concat())
        };
        let inputs = Vec::from_par_iter((0..VIEWS).into_par_iter().map(inputs_in));
        let own_rows = |nodes: &[usize]| {
            let mut rows = Array2::zeros((nodes.len(), inputs[0].ncols()));
            for (mut row, &node) in rows.rows_mut().into_iter().zip(nodes) {
                row.assign(&inputs[known.view_of[node]].row(node));
            }
            rows
        };
        let starts = known.own_rows(pooled.view());
        let mut fit = |learner| {
            let models = self.models(learner, own_rows, Some(&starts))?;
            let in_folds = models
                .par_iter()
                .zip(&inputs)
                .map(|(model, own)| model.lifts(own.view(), known.target));
            let in_last =
                models.par_iter().map(|model| model.lifts(inputs[FOLDS].view(), known.target));
            let mut views = in_folds.collect::<Result<Vec<_>, _>>()?;
            views.push(mean(&in_last.collect::<Result<Vec<_>, _>>()?));
            Ok::<_, Error>(joined(&views))
        };
        let (linear, trees) = (fit(Learner::StandardizedLinear)?, fit(Learner::Trees)? + pooled);
        Ok([(Source::StackedLinear, linear), (Source::StackedTrees, trees)]
            .map(|(source, views)| Signal::new(source, views, known, |lifts| lifts)))
    }

    /// The signals combined in each view, by weights that its hidden fold had no part in.
    fn pooled_views(&mut self, signals: &[Signal]) -> Result<Array2<f32>, Error> {
        let (own, views): (Vec<_>, Vec<_>) = signals
            .iter()
            .filter_map(|it| Some((it.own.view(), it.views.as_ref()?.view())))
            .unzip();
        let combine = |(number, pool): (usize, &Pool)| {
            pool.combine(&Vec::from_iter(views.iter().map(|&views| view(views, number))))
        };
        Ok(joined(&Vec::from_par_iter(self.pools(&own, &[])?.par_iter().enumerate().map(combine))))
    }

    /// Each node's label where a view shows it, and else its prediction, less the prior.
    fn beliefs(&self, pooled: &Array2<f32>) -> Array2<f32> {
        let (target, prior) = (self.known.target, ndarray::aview1(&self.known.target.prior));
        let excess = |number| target.expectations(view(pooled.view(), number)) - prior;
        self.known.with_labels(joined(&Vec::from_par_iter((0..VIEWS).into_par_iter().map(excess))))
    }

    fn tuning_cost(&self, pooled: &Array2<f32>) -> f64 {
        let known = self.known;
        let nodes = known.train.iter().copied().filter(|&node| known.fold_of[node] == TUNING_FOLD);
        let nodes = Vec::from_iter(nodes);
        let [lifts, truth] =
            [view(pooled.view(), TUNING_FOLD), known.outputs.view()].map(|it| rows_of(it, &nodes));
        known.target.cost(lifts.view(), truth.view())
    }

    /// The next model of each fold. `own_rows` gives the inputs of some training nodes.
    fn models(
        &mut self,
        learner: Learner,
        own_rows: impl Fn(&[usize]) -> Array2<f32>,
        starts: Option<&Array2<f32>>,
    ) -> Result<Vec<Model>, Error> {
        let known = self.known;
        let models = if let Some(saved) = self.saved {
            let next = saved.models.get(self.stack.models.len());
            next.filter(|models| models.len() == FOLDS).ok_or_else(Error::damaged)?.clone()
        } else {
            let nodes = sampled(&known.train, MOST_ROWS, self.trainer.seed);
            let outputs = rows_of(known.outputs.view(), &nodes);
            let starts =
                starts.map_or(Array2::zeros(outputs.dim()), |it| rows_of(it.view(), &nodes));
            let folds = nodes.iter().map(|&node| known.fold_of[node]).collect();
            self.trainer.fit(learner, &Rows { inputs: own_rows(&nodes), outputs, starts, folds })?
        };
        self.stack.models.push(models.clone());
        Ok(models)
    }

    /// The next pool of each view.
    fn pools(
        &mut self,
        signals: &[ArrayView2<f32>],
        validation: &[usize],
    ) -> Result<Vec<Pool>, Error> {
        let pools = if let Some(saved) = self.saved {
            let fits = |pool: &Pool| pool.fits(signals.len(), self.known.width());
            let next = saved.pools.get(self.stack.pools.len());
            next.filter(|it| it.len() == VIEWS && it.iter().all(fits))
                .ok_or_else(Error::damaged)?
                .clone()
        } else {
            Pool::fit_each(signals, self.known, validation, self.trainer.monitor)?
        };
        self.stack.pools.push(pools.clone());
        Ok(pools)
    }
}

fn mean(matrices: &[Array2<f32>]) -> Array2<f32> {
    matrices[1..].iter().fold(matrices[0].clone(), |sum, next| sum + next) / matrices.len() as f32
}
