//! Holds edges out of a graph.

use nodelens_graph_core::{Graph, HeldOut, LinkSplit, Message, Sides, message, spanning_forest};
use nodelens_numerics::random;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::negatives::{self, side_of};
use crate::Error;
use crate::error::{check_at_least, check_nodes, check_shares};

/// Settings for holding out edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SplitParams {
    /// The share of edges to test on.
    pub test: f64,
    /// The share of edges that chooses an embedding's scorer, and fits the threshold.
    pub validation: f64,
    /// The most non-edges in a held-out set.
    pub max_edges: usize,
    /// Seeds the choice of edges and non-edges.
    pub seed: u64,
}

impl Default for SplitParams {
    fn default() -> Self {
        Self { test: 0.15, validation: 0.05, max_edges: 100_000, seed: 0 }
    }
}

/// The edges to hold out.
struct Chosen {
    validation: Vec<[u32; 2]>,
    test: Vec<[u32; 2]>,
    notices: Vec<Message>,
}

pub(super) fn unsuitable(needs: impl Into<String>) -> Error {
    Error::Unsuitable { task: "link prediction", needs: needs.into() }
}

impl SplitParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_shares("test", self.test, self.validation)?;
        check_at_least("max_edges", self.max_edges, 1)
    }

    /// Holds out random edges of a graph without sides.
    pub fn random(&self, graph: &Graph) -> Result<LinkSplit, Error> {
        self.split(graph, None, None)
    }

    /// Holds out the latest edges if there are `times`, one for each of [`Graph::edges`]. Edges of
    /// the same time stay together, so the shares may differ from those asked for.
    ///
    /// Without times it holds out random edges, each with its reverse, and no component falls apart.
    pub fn split(
        &self,
        graph: &Graph,
        sides: Option<&Sides>,
        times: Option<&[f64]>,
    ) -> Result<LinkSplit, Error> {
        self.validate()?;
        let Chosen { validation, test, notices } = match times {
            Some(times) => self.latest_edges(graph, times)?,
            None => self.random_edges(graph)?,
        };
        let mut is_held = vec![false; graph.outgoing().targets().len()];
        for &[source, target] in validation.iter().chain(&test) {
            is_held[graph.outgoing().find_arc(source, target).expect("it is an edge")] = true;
        }
        let train = graph.filter_edges(|edge| !is_held[edge.arc]);
        let [validation, test] =
            [validation, test].map(|edges| HeldOut { edges, non_edges: vec![] });
        self.with_non_edges(LinkSplit { train, validation, test, notices }, sides)
    }

    /// Draws non-edges for a split that has none to test on. Any other split stays as it is.
    pub fn with_non_edges(
        &self,
        mut split: LinkSplit,
        sides: Option<&Sides>,
    ) -> Result<LinkSplit, Error> {
        if !split.test.non_edges.is_empty() {
            return Ok(split);
        }
        keep_scorable_edges(&mut split, sides)?;
        let LinkSplit { train, validation, test, notices } = &mut split;
        let held_out = [&validation.edges[..], &test.edges].concat();
        let [for_validation, for_test] =
            [&validation, &test].map(|set| set.edges.len().min(self.max_edges));
        let (wanted, rng) = (for_validation + for_test, &mut random::stream(self.seed, &[1]));
        let mut drawn = negatives::uniform(train, &held_out, sides, wanted, rng);
        if for_test == 0 || drawn.is_empty() {
            let needs = "a held-out edge and a non-edge among the nodes that have training edges";
            return Err(unsuitable(needs));
        }
        let found = drawn.len();
        if found < wanted {
            notices.push(message!(
                "the graph has only {found} non-edges to set against {wanted} edges"
            ));
        }
        test.non_edges = drawn.split_off(found * for_validation / wanted);
        validation.non_edges = drawn;
        Ok(split)
    }

    fn random_edges(&self, graph: &Graph) -> Result<Chosen, Error> {
        let is_first = |&[a, b]: &[u32; 2]| a < b || !graph.has_edge(b, a);
        let mut pairs: Vec<[u32; 2]> =
            graph.edges().map(|edge| [edge.source, edge.target]).filter(is_first).collect();
        pairs.shuffle(&mut random::stream(self.seed, &[0]));
        let share = self.test + self.validation;
        let wanted = (share * pairs.len() as f64).ceil() as usize;
        let mut in_forest = spanning_forest(graph.node_count(), &pairs).into_iter();
        pairs.retain(|_| in_forest.next() == Some(false));
        if pairs.is_empty() {
            let needs =
                "an edge that can go without disconnecting its ends, and this graph has no cycle";
            return Err(unsuitable(needs));
        }
        let spare = pairs.len();
        let shortage = message!(
            "only {spare} of the {wanted} edges asked for can be held out without \
             disconnecting the graph"
        );
        // The forest takes early edges, so the last are nearly a uniform sample. Any others would
        // lean toward nodes of high degree.
        let held = &mut pairs[spare.saturating_sub(wanted)..];
        held.shuffle(&mut random::stream(self.seed, &[2]));
        let (validation, test) =
            held.split_at((held.len() as f64 * self.validation / share) as usize);
        let with_reverse = |&[a, b]: &[u32; 2]| {
            let is_mutual = graph.is_directed() && graph.has_edge(b, a);
            std::iter::once([a, b]).chain(is_mutual.then_some([b, a]))
        };
        let [validation, test] =
            [validation, test].map(|pairs| pairs.iter().flat_map(with_reverse).collect());
        Ok(Chosen {
            validation,
            test,
            notices: Vec::from_iter((spare < wanted).then_some(shortage)),
        })
    }

    fn latest_edges(&self, graph: &Graph, times: &[f64]) -> Result<Chosen, Error> {
        let unsuitable = |needs| Err(Error::Unsuitable { task: "a split by time", needs });
        if times.len() != graph.edge_count() || !times.iter().all(|time| time.is_finite()) {
            return unsuitable(format!(
                "one finite time for each of the {} edges",
                graph.edge_count()
            ));
        }
        let ends = graph.edges().map(|edge| [edge.source, edge.target]);
        let mut edges: Vec<(f64, [u32; 2])> = times.iter().copied().zip(ends).collect();
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let cut = |share: f64| {
            let changes = (1..edges.len()).filter(|&at| edges[at - 1].0 < edges[at].0);
            changes
                .min_by_key(|at| at.abs_diff(((1.0 - share) * edges.len() as f64).round() as usize))
        };
        let Some((early, late)) = cut(self.test + self.validation).zip(cut(self.test)) else {
            return unsuitable("edges of at least two different times".to_owned());
        };
        let [validation, test] = [&edges[early..late], &edges[late..]]
            .map(|edges| edges.iter().map(|edge| edge.1).collect());
        Ok(Chosen { validation, test, notices: Vec::new() })
    }
}

/// Checks a split, and drops the held-out edges that no embedding could know or that training gives
/// away. In a two-sided graph, the others then start on the first side.
pub(super) fn keep_scorable_edges(
    split: &mut LinkSplit,
    sides: Option<&Sides>,
) -> Result<(), Error> {
    check(split, sides)?;
    let LinkSplit { train, validation, test, notices } = split;
    for (name, edges) in [("validation", &mut validation.edges), ("test", &mut test.edges)] {
        let held = edges.len();
        let mut drop = |reason: &str, is_dropped: &dyn Fn(u32, u32) -> bool| {
            let dropped = edges.extract_if(.., |&mut [a, b]| is_dropped(a, b)).count();
            if dropped > 0 {
                notices
                    .push(message!("{dropped} of {held} {name} edges are not scored, as {reason}"));
            }
        };
        drop("an end has no training edge", &|a, b| train.degree(a).min(train.degree(b)) == 0);
        drop("their reverse is a training edge", &|a, b| train.has_edge(b, a));
        if !train.is_directed() {
            edges.iter_mut().for_each(|ends| ends.sort_by_key(|&node| side_of(sides, node)));
        }
    }
    Ok(())
}

fn check(split: &LinkSplit, sides: Option<&Sides>) -> Result<(), Error> {
    let LinkSplit { train, validation, test, .. } = split;
    let refuse = |needs: &str, ends: [u32; 2]| {
        let [a, b] = ends.map(|node| train.ids().get(node));
        Err(unsuitable(format!("{needs}, unlike {a:?} and {b:?}")))
    };
    for pairs in [&validation.edges, &validation.non_edges, &test.edges, &test.non_edges] {
        check_nodes(pairs.as_flattened(), train.node_count())?;
        if let Some(&ends) = pairs.iter().find(|&&[a, b]| a == b || train.has_edge(a, b)) {
            return refuse("held-out pairs that are neither training edges nor loops", ends);
        }
    }
    let Some(Sides { of_node, .. }) = sides else { return Ok(()) };
    if of_node.len() != train.node_count() || of_node.iter().any(|&side| side > 1) {
        return Err(unsuitable(format!("a side for each of the {} nodes", train.node_count())));
    }
    let edges = train.edges().map(|edge| [edge.source, edge.target]);
    let mut edges = edges.chain(validation.edges.iter().chain(&test.edges).copied());
    let within = edges.find(|&[a, b]| of_node[a as usize] == of_node[b as usize]);
    within.map_or(Ok(()), |ends| refuse("edges that join the two sides", ends))
}
