//! struc2vec: skip-gram on walks that jump between nodes whose surroundings look alike.

mod layers;
mod signature;

use nodelens_graph_core::Graph;

use super::{STRUCTURAL_PACE, Session, SkipGram, Tokens, Windows};
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained};
use layers::Layers;
use signature::Signatures;

const COMPARE: Operation = Operation::new("struc2vec: compare two nodes", 4000.0);
const STEP: Operation = Operation::new("struc2vec: step of a walk", 50.0);

/// Graphs of up to so many nodes get the exact method.
const SMALL: usize = 64;
const MOST_LAYERS: usize = 64;

settings! {
    /// struc2vec (Ribeiro, Saverese and Figueiredo, 2017): nodes are close if the degrees around
    /// them are alike, hop by hop.
    pub struct Struc2Vec {
        /// The rings compared, counting the node itself. By default 4, and all in a small graph.
        layers: Option<usize> = None, in 1..=64, try ["2", "3", "5"];
        /// The nodes that each is compared with. By default 2·log₂ n, and all in a small graph.
        candidates: Option<usize> = None, in 2..=100_000;
        /// Whether a ring's equal degrees are compared as one. By default so, except in a small graph.
        compress: Option<bool> = None;
        /// The walks that start at each node.
        walks: usize = 10, in 1..=100_000;
        /// The nodes in a walk.
        length: usize = 80, in 2..=10_000;
    }
    include {
        /// How to learn from the walks.
        training: SkipGram = SkipGram::default();
    }
}

impl Struc2Vec {
    fn layers(&self, graph: &Graph) -> usize {
        self.layers.unwrap_or(if graph.node_count() <= SMALL { MOST_LAYERS } else { 4 })
    }

    fn candidates(&self, graph: &Graph) -> usize {
        let nodes = graph.node_count();
        self.candidates
            .unwrap_or_else(|| if nodes <= SMALL { nodes } else { 2 * nodes.ilog2() as usize })
    }
}

impl Embedder for Struc2Vec {
    fn about(&self) -> About {
        About {
            name: "struc2vec",
            title: "Struc2Vec",
            family: Family::Structural,
            captures: "the degrees around a node, hop by hop",
            ignores_weights: Some("struc2vec compares only degrees"),
            uses_direction: false,
            walks: false,
            default_dimension: Some(128),
            input_features: &["degree"],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let nodes = graph.node_count();
        let steps = nodes * self.walks * self.length;
        let comparisons = nodes * self.candidates(graph).min(nodes) / 2;
        COMPARE * comparisons as f64
            + STEP * (steps as f64 * self.training.epochs as f64)
            + self.training.cost(nodes, steps, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let session = Session::start(graph, context)?;
        let monitor = &session.request.monitor;
        let compress = self.compress.unwrap_or(graph.node_count() > SMALL);
        let signatures = Signatures::new(graph, self.layers(graph), compress, monitor)?;
        if signatures.approximate > 0 {
            context.notice(format!(
                "the distant neighbourhood of {} of {} nodes was approximated to save time. \
                 Every node has a vector",
                signatures.approximate,
                graph.node_count()
            ));
        }
        let layers = Layers::new(&signatures, self.candidates(graph), monitor)?;
        let Signatures { classes, distinct, .. } = signatures;
        drop(distinct);
        let stops = Tokens::identity(classes.count);
        let corpus = Windows::new(
            &layers,
            &stops,
            self.walks,
            self.length,
            &self.training,
            session.request,
        )?;

        session.embed(&corpus, &Tokens::shared(classes), corpus.objective(STRUCTURAL_PACE))
    }
}
