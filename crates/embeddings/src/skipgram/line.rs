//! LINE: skip-gram on edges drawn by weight.

use std::ops::Range;

use ndarray::{Array2, s};
use nodelens_graph_core::{Adjacency, Graph};
use nodelens_numerics::random::Stream;
use rand::RngCore;

use super::trainer::{Buckets, Census, Corpus, pair_cost};
use super::{Objective, Session, Tokens};
use crate::walks::Steps;
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained, alias, vectors};

const DRAW: Operation = Operation::new("line: draw an edge from memory", 40.0);

choice! {
    /// What LINE preserves.
    pub enum LineOrder {
        /// Nodes are close if an edge joins them.
        First = "first",
        /// Nodes are close if they have the same neighbours.
        Second = "second",
        /// Half of the dimensions for each, both halves of length 1.
        Both = "both",
    }
}

settings! {
    /// LINE (Tang and others, 2015): nodes are close if they are joined or share neighbours.
    pub struct Line {
        /// Whether to preserve edges (first), shared neighbours (second) or both.
        order: LineOrder = LineOrder::Both, try ["first", "second", "both"];
        /// The edges drawn for each order. By default it follows the size of the graph.
        samples: Option<usize> = None, in 1..=1e13;
        /// The random nodes that each edge is contrasted with.
        negatives: usize = 5, in 1..=100;
        /// The learning rate at the start. It falls linearly to 0.
        rate: f64 = 0.025, in 1e-6..=1;
    }
}

impl Line {
    fn samples(&self, graph: &Graph) -> usize {
        let nodes = graph.node_count();
        self.samples.unwrap_or((100 * graph.edge_count()).clamp(1000 * nodes, 4000 * nodes))
    }

    /// The objective and the columns of each order that is trained.
    fn runs(&self, dimension: usize) -> impl Iterator<Item = (Objective, Range<usize>)> {
        let split = match self.order {
            LineOrder::First => dimension,
            LineOrder::Second => 0,
            LineOrder::Both => dimension.div_ceil(2),
        };
        let objective = |tied| Objective { negatives: self.negatives, rate: self.rate, tied };
        let runs = [(objective(true), 0..split), (objective(false), split..dimension)];
        runs.into_iter().filter(|(_, columns)| !columns.is_empty())
    }
}

impl Embedder for Line {
    fn about(&self) -> About {
        About {
            name: "line",
            title: "LINE",
            family: Family::Proximity,
            captures: "direct links and shared neighbours",
            ignores_weights: None,
            uses_direction: true,
            walks: false,
            default_dimension: Some(128),
            input_features: &[],
            has_model: true,
            two_sided_limit: (self.order == LineOrder::Second)
                .then_some("of the second order cannot compare a node with one of the other side"),
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let runs = self.runs(dimension);
        let training =
            runs.map(|(run, columns)| pair_cost(graph.node_count(), columns.len(), run.negatives));
        // Drawing an edge misses the cache in a large graph.
        let misses = (graph.edge_count() as f64 / 3e6).min(1.0);
        training.map(|pair| pair + DRAW * misses).sum::<Cost>() * self.samples(graph) as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let mut session = Session::start(graph, context)?;
        let (steps, tokens) = (Steps::new(graph.outgoing()), Tokens::identity(graph.node_count()));
        let mut embedding = Array2::zeros((graph.node_count(), session.dimension));
        for (objective, columns) in self.runs(session.dimension) {
            let corpus = Edges::new(graph, &steps, self.samples(graph), objective.tied);
            let mut learned = session.learn(&corpus, &tokens, objective, columns.len())?;
            if self.order == LineOrder::Both {
                vectors::normalize_rows(&mut learned);
            }
            embedding.slice_mut(s![.., columns]).assign(&learned);
        }
        let is_sink = |&node: &u32| graph.degree(node) > 0 && graph.neighbors(node).is_empty();
        let sinks = graph.nodes().filter(is_sink).count();
        if self.order == LineOrder::Second && sinks > 0 {
            context.notice(format!(
                "nodes without outgoing edges ({sinks}) get the zero vector; set order=both to \
                 give them vectors too"
            ));
        }
        Ok(session.finish(embedding.view()))
    }
}

/// The arcs drawn from one source at a time, which share their reads of memory.
const BURST: usize = 8;

/// Arcs drawn in proportion to their weights.
struct Edges<'a> {
    steps: &'a Steps<'a>,
    sources: Vec<alias::Column>,
    /// Whether every other arc is reversed, as the first order has no direction.
    both_ways: bool,
    census: Census,
}

impl<'a> Edges<'a> {
    fn new(graph: &Graph, steps: &'a Steps, samples: usize, symmetric: bool) -> Self {
        // In units of the largest weight, so that no sum overflows.
        let unit =
            graph.outgoing().weights().map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max));
        let strengths = |arcs: &Adjacency| -> Vec<f64> {
            let weight = |arc| (arcs.weight(arc) / unit).max(f64::MIN_POSITIVE);
            graph.nodes().map(|node| arcs.arcs(node).map(weight).sum()).collect()
        };
        let (out, into) = (strengths(graph.outgoing()), strengths(graph.incoming()));
        let total: Vec<f64> = out.iter().zip(into).map(|(out, into)| out + into).collect();
        let sources = alias::table(&out);
        let census = Census {
            units: samples.div_ceil(BURST),
            pairs_per_unit: BURST as f64,
            inputs: if symmetric { total.clone() } else { out },
            contexts: total,
        };
        Self { steps, sources, both_ways: symmetric && graph.is_directed(), census }
    }
}

impl Corpus for Edges<'_> {
    fn census(&self) -> &Census {
        &self.census
    }

    fn emit(&self, units: Range<usize>, rng: &mut Stream, buckets: &mut Buckets) {
        for unit in units {
            let source = alias::draw(&self.sources, rng.next_u64());
            let targets =
                [(); BURST].map(|()| self.steps.draw(source, rng.next_u64()).unwrap_or(source));
            if self.both_ways && unit % 2 == 1 {
                let source = [buckets.context(source)];
                targets.iter().for_each(|&target| buckets.add(target, &source));
            } else {
                buckets.add(source, &targets.map(|target| buckets.context(target)));
            }
        }
    }
}
