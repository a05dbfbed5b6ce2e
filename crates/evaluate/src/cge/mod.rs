//! The CGE scores of Kamiński, Prałat, Théberge and Kraiński: how well an embedding's distances
//! account for a graph's communities (global) and for its edges (local). Lower is better.
//!
//! Both come from a random graph with the real degrees, in which near nodes link more often.
//! [`CgeParams::prepare`] fixes the communities and the sampled pairs once for all embeddings.

mod landmarks;
mod model;
mod score;

use nodelens_graph_core::{Graph, Message, Monitor, NodeIds, message};
use nodelens_node_features::communities::{LeidenParams, numbered_by_size};
use nodelens_numerics::random;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::check_range;
use crate::non_edges::{Pairs, non_edges};
use landmarks::PER_COMMUNITY;

/// The model holds two square matrices of this side.
const MOST_LANDMARKS: usize = 10_000;
/// Past this many detected communities, the smallest count as one.
const MOST_DETECTED: u32 = 64;
/// The pairs of an edge and a non-edge that the local score compares.
const COMPARISONS: usize = 10_000;

/// Settings for CGE.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CgeParams {
    /// A graph with more nodes than this is summed up in as many landmarks, or in four per
    /// community if that is more. Smaller graphs are scored exactly.
    pub landmarks: usize,
    /// Seeds the detected communities and the sampled pairs.
    pub seed: u64,
}

impl Default for CgeParams {
    fn default() -> Self {
        Self { landmarks: 400, seed: 0 }
    }
}

/// A graph's communities, degrees and sampled pairs, ready to score embeddings.
#[derive(Debug, Clone)]
pub struct Cge {
    ids: NodeIds,
    /// The nodes that have edges. All else here counts only these, by their position.
    nodes: Vec<u32>,
    community_of: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// The weighted degrees: one list, or out-degrees and then in-degrees.
    degrees: Vec<Vec<f64>>,
    /// The weight between each pair of communities.
    observed: Vec<f64>,
    comparisons: Vec<Comparison>,
    landmarks: usize,
    /// What a user should know about the graph.
    pub notices: Vec<Message>,
}

#[derive(Debug, Clone)]
struct Comparison {
    /// An edge, then a non-edge.
    pairs: [[u32; 2]; 2],
    weight: f64,
}

/// CGE's verdict on one embedding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CgeScores {
    /// The Jensen-Shannon divergence of the expected from the real weights between communities.
    pub global: f64,
    /// The α at which the global score is least.
    pub global_alpha: f64,
    /// The share of comparisons in which the model does not prefer an edge to a non-edge.
    pub local: f64,
    /// The α at which the local score is least.
    pub local_alpha: f64,
    /// Half the width of the local score's 95% interval.
    pub local_error: f64,
    /// The landmarks used, or `None` if the scores are exact.
    pub landmarks: Option<usize>,
    /// What a user should know about this embedding.
    pub notices: Vec<Message>,
}

/// One figure per embedding that ranks them by both scores. It is 1 for one that wins both.
pub fn combined<'a>(scores: impl IntoIterator<Item = &'a CgeScores>) -> Vec<f64> {
    const EPSILON: f64 = 0.01;
    let both: Vec<[f64; 2]> =
        scores.into_iter().map(|s| [s.global + EPSILON, s.local + EPSILON]).collect();
    let least = [0, 1].map(|at| both.iter().map(|scores| scores[at]).fold(f64::MAX, f64::min));
    both.iter().map(|[global, local]| f64::midpoint(global / least[0], local / least[1])).collect()
}

impl CgeParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("landmarks", self.landmarks, 2, MOST_LANDMARKS)
    }

    /// Prepares `graph`, with the `given` community of each node or else with detected ones.
    pub fn prepare(
        &self,
        graph: &Graph,
        given: Option<&[u32]>,
        monitor: &Monitor,
    ) -> Result<Cge, Error> {
        self.validate()?;
        let unsuitable = |needs| Err(Error::Unsuitable { task: "CGE", needs });
        let ids = graph.ids().clone();
        if let Some(given) = given.filter(|given| given.len() != ids.len()) {
            return unsuitable(format!(
                "a community for each of the {} nodes, got {}",
                ids.len(),
                given.len()
            ));
        }
        let nodes: Vec<u32> = graph.nodes().filter(|&node| graph.degree(node) > 0).collect();
        if nodes.is_empty() {
            return unsuitable("a graph with edges".to_owned());
        }
        let _stage = monitor.stage("communities", 1);
        let mut notices = Vec::new();
        let mut graph = graph.clone();
        if nodes.len() < ids.len() {
            notices.push(
                format!("CGE leaves out the {} nodes without edges", ids.len() - nodes.len())
                    .into(),
            );
            graph = graph.induced(&nodes);
        }
        let graph = with_moderate_weights(graph, &mut notices);
        let community_of = match given {
            Some(given) => {
                numbered_by_size(&Vec::from_iter(nodes.iter().map(|&v| given[v as usize])))
            }
            None => {
                let found =
                    LeidenParams { resolution: 1.0, seed: self.seed }.fit(&graph, monitor)?;
                found.of_node.iter().map(|&own| own.min(MOST_DETECTED - 1)).collect()
            }
        };
        let members = members(&community_of);
        if members.len() > MOST_LANDMARKS / PER_COMMUNITY {
            return unsuitable(format!(
                "at most {} communities, got {}",
                MOST_LANDMARKS / PER_COMMUNITY,
                members.len()
            ));
        }
        if members.len() == 1 {
            notices.push("there is only one community, so every global score is 0".into());
        }
        let comparisons = sample_comparisons(&graph, self.seed);
        if comparisons.is_empty() {
            notices.push("the graph is complete, so every local score is 1".into());
        }
        let sides = [graph.outgoing(), graph.incoming()]
            .into_iter()
            .take(1 + usize::from(graph.is_directed()));
        let degrees =
            sides.map(|arcs| graph.nodes().map(|node| arcs.strength(node)).collect()).collect();
        let landmarks = self.landmarks;
        let mut cge = Cge {
            ids,
            nodes,
            community_of,
            members,
            degrees,
            observed: Vec::new(),
            comparisons,
            landmarks,
            notices,
        };
        let mut observed = cge.no_weights();
        graph.edges().for_each(|edge| observed[cge.cell(edge.source, edge.target)] += edge.weight);
        cge.observed = observed;
        Ok(cge)
    }
}

/// The members of each part, for parts that are numbered without gaps.
fn members(part_of: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); part_of.iter().max().map_or(0, |&last| last as usize + 1)];
    part_of.iter().zip(0..).for_each(|(&part, item)| members[part as usize].push(item));
    members
}

/// The scores' tolerance and smoothing are absolute, so weights far from 1 are rescaled.
fn with_moderate_weights(graph: Graph, notices: &mut Vec<Message>) -> Graph {
    let Some(weights) = graph.outgoing().weights() else { return graph };
    let mean: f64 = weights.iter().map(|weight| weight / weights.len() as f64).sum();
    if (0.01..=1e4).contains(&mean) {
        return graph;
    }
    notices.push(message!(
        "the CGE score (of communities and edges) divides the weights by \
     their mean, {mean:.3e}. Nothing else is affected"
    ));
    let scaled = weights.iter().map(|weight| (weight / mean.max(f64::MIN_POSITIVE)).max(1e-100));
    graph.with_weights(scaled.collect()).expect("the weights are positive and finite")
}

fn sample_comparisons(graph: &Graph, seed: u64) -> Vec<Comparison> {
    let (arcs, rng) = (graph.outgoing(), &mut random::stream(seed, &[1]));
    let absent = non_edges(graph, Pairs::Among(&Vec::from_iter(graph.nodes())), COMPARISONS, rng);
    let against = |&non_edge: &[u32; 2]| {
        let arc = random::below(rng, arcs.targets().len());
        let source = arcs.offsets().partition_point(|&start| start <= arc) as u32 - 1;
        Comparison { pairs: [[source, arcs.targets()[arc]], non_edge], weight: arcs.weight(arc) }
    };
    absent.iter().cycle().take(COMPARISONS).map(against).collect()
}

impl Cge {
    /// The number of communities.
    pub fn communities(&self) -> usize {
        self.members.len()
    }

    /// A zero for each pair of communities: ordered pairs, if the graph is directed.
    fn no_weights(&self) -> Vec<f64> {
        let count = self.communities();
        vec![0.0; if self.degrees.len() == 2 { count * count } else { count * (count + 1) / 2 }]
    }

    /// Where the pair of these nodes' communities is counted.
    #[inline]
    fn cell(&self, source: u32, target: u32) -> usize {
        let (a, b) = (
            self.community_of[source as usize] as usize,
            self.community_of[target as usize] as usize,
        );
        if self.degrees.len() == 2 {
            a * self.communities() + b
        } else {
            a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
        }
    }
}
