//! DeepWalk and node2vec: skip-gram on random walks over the graph's edges.

use nodelens_graph_core::Graph;

use super::{Session, SkipGram, Tokens, Windows};
use crate::walks::GraphWalker;
use crate::{About, Context, Cost, Embedder, Error, Family, Trained, Walks};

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
        /// How to walk. The default bias keeps walks local, since p = q = 1 is [`DeepWalk`].
        walks: Walks = Walks { p: 0.5, q: 2.0, ..Walks::default() };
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
        About { name: "deepwalk", title: "DeepWalk", captures, ..self.as_node2vec().about() }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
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
            title: "Node2Vec",
            family: Family::Proximity,
            captures: "neighbourhoods, from tight (q > 1) to wide (q < 1)",
            ignores_weights: None,
            uses_direction: true,
            walks: true,
            default_dimension: Some(128),
            input_features: &[],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let Walks { walks, length, .. } = self.walks;
        self.training.cost(graph.node_count(), graph.node_count() * walks * length, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let session = Session::start(graph, context)?;
        let Walks { walks, length, p, q } = self.walks;
        let (walker, tokens) =
            (GraphWalker::new(graph, p, q), Tokens::identity(graph.node_count()));
        let corpus =
            Windows::new(&walker, &tokens, walks, length, &self.training, session.request)?;
        // A denser graph has more to teach about each node, and a sparse one is soon overfitted.
        let mean_degree = graph.outgoing().targets().len() as f64 / graph.node_count() as f64;
        session.embed(&corpus, &tokens, corpus.objective(0.5 * mean_degree.max(6.0).sqrt()))
    }
}
