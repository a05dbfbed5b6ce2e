//! Holds edges out of a graph.

use nodelens_graph_core::{Graph, HeldOut, LinkSplit, message, spanning_forest};
use nodelens_numerics::random;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_at_least, check_shares};
use crate::non_edges::non_edges;

/// Settings for holding out edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SplitParams {
    /// The share of edges to test on.
    pub test: f64,
    /// The share of edges that fits the threshold.
    pub validation: f64,
    /// The most edges that a held-out set lists. Any more are held out, but not scored.
    pub max_edges: usize,
    /// Seeds the choice of edges and non-edges.
    pub seed: u64,
}

impl Default for SplitParams {
    fn default() -> Self {
        Self { test: 0.15, validation: 0.05, max_edges: 100_000, seed: 0 }
    }
}

impl SplitParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_shares("test", self.test, self.validation)?;
        check_at_least("max_edges", self.max_edges, 1)
    }

    /// Holds out random edges, and spares a spanning forest so that no component falls apart.
    pub fn random(&self, graph: &Graph) -> Result<LinkSplit, Error> {
        self.validate()?;
        let rng = &mut random::stream(self.seed, &[0]);
        let mut edges: Vec<[u32; 2]> =
            graph.edges().map(|edge| [edge.source, edge.target]).collect();
        edges.shuffle(rng);
        let share = self.test + self.validation;
        let wanted = (share * edges.len() as f64).ceil() as usize;
        let mut in_forest = spanning_forest(graph.node_count(), &edges).into_iter();
        edges.retain(|_| in_forest.next() == Some(false));
        if edges.is_empty() {
            let needs =
                "an edge that can go without disconnecting its ends, and this graph has no cycle";
            return Err(Error::Unsuitable { task: "link prediction", needs: needs.to_owned() });
        }
        let spare = edges.len();
        let held = edges.partial_shuffle(rng, wanted).0;
        let (validation, test) =
            held.split_at((held.len() as f64 * self.validation / share) as usize);
        let mut split = self.without(graph, validation.to_vec(), test.to_vec())?;
        if spare < wanted {
            split.notices.push(message!(
                "only {spare} of the {wanted} edges asked for can be held out without \
                 disconnecting the graph"
            ));
        }
        Ok(split)
    }

    /// Holds out the latest edges. `times` has one entry per edge, in the order of [`Graph::edges`].
    ///
    /// Edges of the same time stay together, so the shares may differ from those asked for.
    pub fn by_time(&self, graph: &Graph, times: &[f64]) -> Result<LinkSplit, Error> {
        self.validate()?;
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
        let ends = |edges: &[(f64, [u32; 2])]| edges.iter().map(|edge| edge.1).collect();
        self.without(graph, ends(&edges[early..late]), ends(&edges[late..]))
    }

    fn without(
        &self,
        graph: &Graph,
        mut validation: Vec<[u32; 2]>,
        mut test: Vec<[u32; 2]>,
    ) -> Result<LinkSplit, Error> {
        let mut is_held = vec![false; graph.outgoing().targets().len()];
        for &[source, target] in validation.iter().chain(&test) {
            is_held[graph.outgoing().find_arc(source, target).expect("it is an edge")] = true;
        }
        let train = graph.filter_edges(|edge| !is_held[edge.arc]);

        // No embedding can know a node that has no training edge.
        let is_known = |&node: &u32| train.degree(node) > 0;
        let rng = &mut random::stream(self.seed, &[1]);
        let mut notices = Vec::new();
        for (name, edges) in [("validation", &mut validation), ("test", &mut test)] {
            let held = edges.len();
            edges.retain(|ends| ends.iter().all(is_known));
            if edges.len() < held {
                let new = held - edges.len();
                notices.push(message!(
                    "{new} of {held} {name} edges are not scored, as an end has no training edge"
                ));
            }
            if edges.len() > self.max_edges {
                notices.push(
                    format!(
                        "a sample of {} of the {} {name} edges is scored",
                        self.max_edges,
                        edges.len()
                    )
                    .into(),
                );
                *edges = edges.choose_multiple(rng, self.max_edges).copied().collect();
            }
        }
        let known: Vec<u32> = graph.nodes().filter(is_known).collect();
        let among_known =
            if known.len() < graph.node_count() { graph.induced(&known) } else { graph.clone() };
        let wanted = validation.len() + test.len();
        let mut absent = non_edges(&among_known, wanted, rng);
        absent.as_flattened_mut().iter_mut().for_each(|node| *node = known[*node as usize]);
        if test.is_empty() || absent.is_empty() {
            let needs = "a held-out edge and a non-edge among the nodes that have training edges";
            return Err(Error::Unsuitable { task: "link prediction", needs: needs.to_owned() });
        }
        if absent.len() < wanted {
            notices.push(
                format!(
                    "the graph has only {} non-edges to set against {wanted} edges",
                    absent.len()
                )
                .into(),
            );
        }
        let for_test = absent.split_off(absent.len() * validation.len() / wanted);
        let validation = HeldOut { edges: validation, non_edges: absent };
        Ok(LinkSplit {
            train,
            validation,
            test: HeldOut { edges: test, non_edges: for_test },
            notices,
        })
    }
}
