//! Role2Vec: skip-gram on walks whose nodes are replaced by structural labels.

use nodelens_graph_core::Graph;
use nodelens_motifs::Motif;

use super::{STRUCTURAL_PACE, Session, SkipGram, TokenMap, Tokens, Windows};
use crate::walks::GraphWalker;
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained, colours};

const COUNT: Operation = Operation::new("role2vec: step of counting graphlets", 3.0);

choice! {
    /// How Role2Vec labels a node.
    pub enum RoleLabels {
        /// By its binned counts of the nine graphlets of up to four nodes, as in the paper.
        /// Nodes of one type share a vector.
        Graphlets = "graphlets",
        /// By its degree and two rounds of Weisfeiler-Lehman hashing, as in karateclub.
        /// Each node learns to predict the labels around it.
        WeisfeilerLehman = "wl",
    }
}

settings! {
    /// Role2Vec (Ahmed and others, 2018): nodes are close if walks meet the same kinds of node there.
    pub struct Role2Vec {
        /// What labels a node: its graphlet counts, or Weisfeiler-Lehman hashes of degrees (wl).
        labels: RoleLabels = RoleLabels::Graphlets, try ["graphlets", "wl"];
        /// Graphlet counts are binned by their logarithm to this base. A larger one gives fewer types.
        base: f64 = 8.0, in 1.1..=1000, try ["4", "8", "16"];
        /// The walks that start at each node. By default 10, or fewer where many nodes share a type.
        walks: Option<usize> = None, in 1..=100_000;
        /// The nodes in a walk, unless it meets a dead end.
        length: usize = 80, in 2..=10_000;
    }
    include {
        /// How to learn from the walks.
        training: SkipGram = SkipGram { window: 2, ..SkipGram::default() };
    }
}

impl Role2Vec {
    fn walks(&self, tokens: usize, nodes: usize) -> usize {
        self.walks.unwrap_or((200 * tokens / nodes.max(1)).clamp(2, 10))
    }

    /// Groups the nodes by their binned graphlet counts.
    fn types(&self, graph: &Graph, context: &mut Context) -> Result<TokenMap, Error> {
        let monitor = &context.request.monitor;
        // Bin 0 is for a count of 0. The nudge keeps exact powers from rounding down.
        let bin = |count: u64| ((count as f64).log(self.base) + 1.0 + 1e-9) as u16;
        if counting_work(graph) <= counting_budget(graph) {
            let orbits = nodelens_motifs::orbits(graph, monitor)?;
            return Ok(TokenMap::of_labels(
                graph.nodes().map(|node| orbits.graphlets(node).map(bin)),
            ));
        }
        let triangles = nodelens_motifs::count_at_nodes(graph, Motif::Triangle, monitor)?.per_node;
        context.notice(
            "to save time, nodes are told apart by shapes of up to three nodes, and not four. \
             Every node has a vector",
        );
        Ok(TokenMap::of_labels(graph.nodes().map(|node| {
            let (degree, triangles) = (graph.degree(node) as u64, triangles[node as usize]);
            let as_end: u64 =
                graph.neighbors(node).iter().map(|&x| graph.degree(x) as u64 - 1).sum();
            let as_middle = degree * degree.saturating_sub(1) / 2;
            [degree, as_end + as_middle - 3 * triangles, triangles].map(bin)
        })))
    }
}

/// The steps that counting 4-node graphlets takes: each edge scans its smaller end's neighbours.
fn counting_work(graph: &Graph) -> f64 {
    // The stars around a hub this large overflow 64 bits.
    if graph.max_degree() > 4_000_000 {
        return f64::INFINITY;
    }
    graph.edges().map(|edge| graph.degree(edge.source).min(graph.degree(edge.target)) as f64).sum()
}

/// As much work as takes about the time of deepwalk, and some seconds in any case.
fn counting_budget(graph: &Graph) -> f64 {
    1e9 + 5e4 * graph.node_count() as f64
}

impl Embedder for Role2Vec {
    fn about(&self) -> About {
        About {
            name: "role2vec",
            title: "Role2Vec",
            family: Family::Structural,
            captures: "a node's type by graphlet counts, and the types around it",
            ignores_weights: None,
            uses_direction: true,
            walks: true,
            default_dimension: Some(128),
            input_features: &["degree"],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let nodes = graph.node_count();
        let (counting, tokens) = match self.labels {
            RoleLabels::Graphlets => {
                (counting_work(graph).min(counting_budget(graph)), nodes.min(16 * nodes.isqrt()))
            }
            RoleLabels::WeisfeilerLehman => (0.0, nodes),
        };
        let walks = self.walks(tokens, nodes);
        COUNT * counting + self.training.cost(tokens, nodes * walks * self.length, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let session = Session::start(graph, context)?;
        let nodes = graph.node_count();
        let tokens = match self.labels {
            RoleLabels::Graphlets => {
                Tokens::shared(self.types(&graph.unweighted().undirected(), context)?)
            }
            RoleLabels::WeisfeilerLehman => Tokens::labelled(
                nodes,
                colours::rounds(graph).take(3).map(TokenMap::of_labels).collect(),
            ),
        };
        let walks = self.walks(tokens.inputs.count, nodes);
        let walker = GraphWalker::new(graph, 1.0, 1.0);
        let corpus =
            Windows::new(&walker, &tokens, walks, self.length, &self.training, session.request)?;
        session.embed(&corpus, &tokens, corpus.objective(STRUCTURAL_PACE))
    }
}
