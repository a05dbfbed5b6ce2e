//! Signals: estimates of every node's label, in every view. Those here need no fitted model.

use ndarray::{Array2, ArrayView2, Zip};
use nodelens_embeddings::{BlendBlock, Propagation};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::sparse_rows::SparseRows;

use crate::known::{Known, VIEWS};
use crate::{Error, kernel};

/// Past so many outputs, a signal keeps only the rows that nodes read themselves.
pub(crate) const MOST_NARROW_OUTPUTS: usize = 12;
/// The steps of a diffusion, and the share of it that goes on at each.
const DIFFUSION_STEPS: i32 = 10;
const DIFFUSION_DECAY: f64 = 0.8;

/// Where a signal comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// The labels of the neighbours.
    Vote,
    /// The labels of the targets of a node's arcs, or of their sources.
    VoteOut,
    VoteIn,
    TwoHops,
    Diffusion,
    SharedNeighbors,
    SharedAttributes,
    LikeVectors,
    /// A linear model on one block, or on all inputs.
    Linear(Option<BlendBlock>),
    Trees,
    AttributeTrees,
    RoleForest,
    /// The labels or else the predictions around a node.
    NeighborBeliefs,
    TwoHopBeliefs,
    SmoothedBeliefs,
    StackedLinear,
    StackedTrees,
}

impl Source {
    pub fn is_from_attributes_alone(self) -> bool {
        use Source::*;
        matches!(self, SharedAttributes | AttributeTrees | Linear(Some(BlendBlock::Attributes)))
    }

    pub fn description(self) -> String {
        let text = match self {
            Self::Vote | Self::VoteOut | Self::VoteIn => "neighbours' labels",
            Self::TwoHops => "labels two hops away",
            Self::Diffusion => "diffused labels",
            Self::SharedNeighbors => "ridge on the lists of neighbours",
            Self::SharedAttributes => "ridge on words and categories",
            Self::LikeVectors => "kernel ridge on all inputs",
            Self::Linear(Some(block)) => return format!("linear model on {}", block.subject()),
            Self::Linear(None) => "linear model on all inputs",
            Self::Trees => "trees on all inputs",
            Self::RoleForest => "random forest on roles",
            Self::AttributeTrees => "trees on attributes",
            Self::NeighborBeliefs | Self::TwoHopBeliefs | Self::SmoothedBeliefs => {
                "predictions, smoothed over the edges"
            }
            Self::StackedLinear => "linear model on the neighbours' predictions",
            Self::StackedTrees => "trees on the neighbours' predictions",
        };
        text.into()
    }
}

pub(crate) struct Signal {
    pub source: Source,
    /// Each node's lifts, in the view that it reads.
    pub own: Array2<f32>,
    /// The lifts in all views, side by side, if a later round needs them.
    pub views: Option<Array2<f32>>,
}

impl Signal {
    /// `link` turns the values of `views` into lifts.
    pub fn new(
        source: Source,
        views: Array2<f32>,
        known: &Known,
        link: impl Fn(Array2<f32>) -> Array2<f32>,
    ) -> Self {
        if known.width() > MOST_NARROW_OUTPUTS && source != Source::Linear(None) {
            return Self { source, own: link(known.own_rows(views.view())), views: None };
        }
        let views = link(views);
        Self { source, own: known.own_rows(views.view()), views: Some(views) }
    }
}

/// Spreads labels and beliefs over a graph.
pub(crate) struct Spreader<'a> {
    graph: &'a Graph,
    pub undirected: &'a Graph,
    pub walk: Propagation<'a>,
    known: &'a Known<'a>,
    monitor: &'a Monitor,
}

impl<'a> Spreader<'a> {
    pub fn new(
        graph: &'a Graph,
        undirected: &'a Graph,
        known: &'a Known,
        monitor: &'a Monitor,
    ) -> Self {
        let walk = Propagation::means_each_way(undirected, monitor).remove(0);
        Self { graph, undirected, walk, known, monitor }
    }

    /// What the known labels say of the nodes around them, and of those that have like `words` or
    /// `vectors`.
    pub fn labels(
        &self,
        words: Option<&SparseRows>,
        vectors: Option<ArrayView2<f32>>,
    ) -> Result<Vec<Signal>, Error> {
        let (known, target) = (self.known, self.known.target);
        let labels = known.with_labels(Array2::zeros((known.nodes(), VIEWS * known.width())));
        let shown = known.shown();
        // The mean of the labels that walks end on, with the prior counted as `doubt` of one edge.
        let mean = |source, walk: &Propagation, shares: &[f64], doubt: f32| {
            let mut sums = walk.series(labels.view(), shares)?;
            let masses = walk.series(shown.view(), shares)?;
            Zip::indexed(sums.rows_mut()).and(masses.rows()).par_for_each(
                |node, mut sums, masses| {
                    let doubt = doubt / self.undirected.degree(node as u32).max(1) as f32;
                    for (mut sums, mass) in
                        sums.exact_chunks_mut(known.width()).into_iter().zip(masses)
                    {
                        sums /= mass + doubt;
                    }
                },
            );
            Ok::<_, Error>(Signal::new(source, sums, known, |excess| target.lifts(excess)))
        };
        let mut signals = vec![
            mean(Source::Vote, &self.walk, &[0.0, 1.0], 1.0)?,
            mean(Source::TwoHops, &self.walk, &[0.0, 0.0, 1.0], 0.1)?,
            mean(Source::Diffusion, &self.walk, &diffusion(), 0.02)?,
        ];
        if self.graph.is_directed() {
            let ways = Propagation::means_each_way(self.graph, self.monitor);
            for (source, way) in [Source::VoteOut, Source::VoteIn].into_iter().zip(&ways) {
                signals.push(mean(source, way, &[0.0, 1.0], 1.0)?);
            }
        }
        let mut add = |source, fitted| {
            signals.push(Signal::new(source, fitted, known, |excess| target.soft_lifts(excess)));
        };
        let on_rows = |rows| kernel::on_rows(&rows, labels.view(), known, self.monitor);
        add(Source::SharedNeighbors, on_rows(kernel::neighbor_rows(self.undirected))?);
        if let Some(words) = words {
            add(Source::SharedAttributes, on_rows(kernel::attribute_rows(words))?);
        }
        if let Some(vectors) = vectors {
            add(
                Source::LikeVectors,
                kernel::on_vectors(vectors, labels.view(), known, self.monitor)?,
            );
        }
        Ok(signals)
    }

    /// What the `beliefs` around each node say. A belief is an output's excess over the prior.
    pub fn beliefs(&self, beliefs: ArrayView2<f32>) -> Result<Vec<Signal>, Error> {
        let near = self.walk.step(beliefs)?;
        let far = self.walk.step(near.view())?;
        let smooth = self.walk.series(beliefs, &diffusion())?;
        let signal = |(source, views)| {
            Signal::new(source, views, self.known, |excess| self.known.target.lifts(excess))
        };
        let sources = [Source::NeighborBeliefs, Source::TwoHopBeliefs, Source::SmoothedBeliefs];
        Ok(sources.into_iter().zip([near, far, smooth]).map(signal).collect())
    }
}

/// The share of walks that end after each number of steps.
fn diffusion() -> Vec<f64> {
    let shares = (0..=DIFFUSION_STEPS).map(|steps| DIFFUSION_DECAY.powi(steps));
    let total: f64 = shares.clone().sum();
    shares.map(|share| share / total).collect()
}
