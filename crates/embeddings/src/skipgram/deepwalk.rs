//! DeepWalk and node2vec: skip-gram on random walks over the graph's edges.

use nodelens_graph_core::Graph;

use super::SkipGram;
use super::trainer::{Corpus, Trainer, Vectors};
use super::windows::Windows;
use crate::walks::{GraphWalker, Rounds};
use crate::{About, Context, Embedder, Error, Family, Trained, Walks, vectors};

settings! {
    /// DeepWalk (Perozzi, Al-Rfou and Skiena, 2014): nodes that share random walks are close.
    pub struct DeepWalk {
        /// The walks that start at each node.
        walks: usize = 10, in 1..=100_000;
        /// The nodes in a walk, unless it meets a dead end.
        length: usize = 80, in 2..=10_000;
    }
    include {
        /// How to learn from the walks.
        training: SkipGram = SkipGram::default();
    }
}

settings! {
    /// node2vec (Grover and Leskovec, 2016): DeepWalk with walks that stay close or venture out.
    pub struct Node2Vec {}
    include {
        /// How to walk.
        walks: Walks = Walks::default();
        /// How to learn from the walks.
        training: SkipGram = SkipGram::default();
    }
}

impl DeepWalk {
    fn as_node2vec(&self) -> Node2Vec {
        let walks = Walks { walks: self.walks, length: self.length, p: 1.0, q: 1.0 };
        Node2Vec { walks, training: self.training.clone() }
    }
}

impl Embedder for DeepWalk {
    fn about(&self) -> About {
        let captures = "communities: nodes that random walks visit together";
        About { name: "deepwalk", captures, ..self.as_node2vec().about() }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> f64 {
        self.as_node2vec().cost(graph, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        self.as_node2vec().train(graph, context)
    }
}

impl Embedder for Node2Vec {
    fn about(&self) -> About {
        About {
            name: "node2vec",
            family: Family::Proximity,
            captures: "neighbourhoods, from tight (q > 1) to wide (q < 1)",
            ignores_weights: None,
            uses_direction: true,
            walks: true,
            default_dimension: Some(128),
            input_features: &[],
            has_model: false,
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> f64 {
        let steps =
            graph.node_count() * self.walks.walks * self.walks.length * self.training.epochs;
        steps as f64 * (self.training.window + 1) as f64 * (10.0 + 0.2 * dimension as f64) * 1e-9
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let dimension = context.dimension(1 << 14, "longer vectors would not fit in memory")?;
        let (seed, monitor) = (context.request.seed, &context.request.monitor);
        let SkipGram { window, negatives, epochs, rate } = self.training;
        let walker = GraphWalker::new(graph, self.walks.p, self.walks.q);
        let rounds = Rounds::new(&walker, graph.node_count(), self.walks.length, seed);
        let corpus = Windows::new(rounds, self.walks.walks * epochs, window, seed, monitor)?;
        let trainer = Trainer {
            negatives,
            rate,
            tied: false,
            frozen_inputs: &[],
            frozen_contexts: &[],
            seed,
            monitor,
        };
        let trained = trainer.train(&corpus, Vectors::initial(corpus.census(), dimension, seed))?;
        Ok(vectors::widen(trained.inputs.view()).into())
    }
}
