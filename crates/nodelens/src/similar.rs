//! The nodes that are most like a node.

use ndarray::{Array2, Axis, concatenate};
use nodelens_embeddings::{Blend, BlendBlock};
use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Cancelled, Dataset, Message, Monitor, NodeTable, limits, message};
use nodelens_graph_io::{Frame, NodeColumn, Values};
use nodelens_numerics::nearest::{Nearest, Scored};
use nodelens_numerics::random;
use nodelens_numerics::stats::Estimate;
use nodelens_recommend::MOST_LINKS;
use serde::Serialize;
use serde_json::{Value, json};

use crate::recommending::{BATCH_ROWS, frame_of, rounded};
use crate::{EmbedOptions, Error};

/// As many blends are averaged as have this size together, in edges and ten for each node.
const SIZE_OF_BLENDS: usize = 1_000_000;
const MOST_BLENDS: usize = 8;

/// In what way nodes are alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Likeness {
    /// Their surroundings have the same shape, wherever they are.
    Role,
    /// They lie in the same part of the graph.
    Community,
    /// Both of those, and their attributes.
    #[default]
    All,
}

impl std::str::FromStr for Likeness {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "role" => Ok(Self::Role),
            "community" => Ok(Self::Community),
            "all" => Ok(Self::All),
            _ => Err(Error::usage(format!(
                "nodes are alike by role, community or all, not by {name:?}"
            ))),
        }
    }
}

impl Likeness {
    fn block(self) -> Option<BlendBlock> {
        match self {
            Self::Role => Some(BlendBlock::Role),
            Self::Community => Some(BlendBlock::Community),
            Self::All => None,
        }
    }
}

/// What to search for. The embedding is the dataset's first, or else a `blend`.
#[derive(Debug, Clone, PartialEq)]
pub struct SimilarOptions {
    /// The similar nodes for each node.
    pub k: usize,
    /// In what way they are alike.
    pub by: Likeness,
    /// The nodes to search for. The default is all.
    pub nodes: Option<Vec<u32>>,
    /// Whether to search exactly, however long that takes.
    pub exact: bool,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for SimilarOptions {
    fn default() -> Self {
        Self { k: 10, by: Likeness::All, nodes: None, exact: false, seed: 0 }
    }
}

/// Some nodes, each with those that are most like it.
#[derive(Debug, Clone)]
pub struct Similar {
    /// The nodes that were searched for.
    pub nodes: Vec<u32>,
    /// For each, the nodes of its own side with the highest cosine, best first.
    pub neighbors: Vec<Vec<Scored>>,
    /// The share of the true neighbours that were found, unless the search was exact.
    pub recall: Option<Estimate>,
    /// What a user should know about them.
    pub notices: Vec<Message>,
    ids: NodeColumn,
    k: usize,
    by: Likeness,
}

/// Finds the nearest neighbours of nodes in an embedding.
///
/// ```
/// use nodelens::{Dataset, Likeness, Monitor, SimilarOptions, graph::generators::karate_club};
///
/// let options = SimilarOptions { by: Likeness::Role, nodes: Some(vec![14]), ..Default::default() };
/// let found = nodelens::similar(&Dataset::new("karate", karate_club()), &options, &Monitor::default())?;
/// // Members 14 and 15 have the same two friends.
/// assert!(found.neighbors[0].iter().any(|peer| peer.item == 15 && peer.score > 0.999));
/// # Ok::<(), nodelens::Error>(())
/// ```
pub fn similar(
    dataset: &Dataset,
    options: &SimilarOptions,
    monitor: &Monitor,
) -> Result<Similar, Error> {
    let SimilarOptions { k, by, nodes, exact, seed } = options.clone();
    let nodes = nodes.unwrap_or_else(|| dataset.graph.nodes().collect());
    if !(1..=MOST_LINKS).contains(&k) {
        return Err(Error::usage(format!("`k` must be from 1 to {MOST_LINKS}, got {k}")));
    }
    if let Some(node) = nodes.iter().find(|&&node| node as usize >= dataset.graph.node_count()) {
        return Err(Error::usage(format!("the graph has no node number {node}")));
    }
    limits::check_memory("the lists of similar nodes", 16.0 * nodes.len() as f64 * k as f64)?;
    let mut notices = Vec::new();
    let vectors = match dataset.embeddings.first() {
        Some((name, table)) => directions(dataset, table, by).ok_or_else(|| {
            let block = by.block().map_or("", BlendBlock::name);
            Error::usage(format!(
                "{name} has no columns named {block}-1, {block}-2 and so on, as those of blend \
                 are; compare by all its columns, or leave the embedding out"
            ))
        })?,
        None => blend(dataset, by, seed, &mut notices, monitor)?,
    };

    let has_vector =
        Vec::from_iter(vectors.outer_iter().map(|row| row.iter().any(|&it| it != 0.0)));
    let side_of =
        |node: u32| dataset.sides.as_ref().map_or(0, |sides| sides.of_node[node as usize]);
    let usual = Nearest { count: k, seed, ..Nearest::default() };
    let search = if exact { Nearest { exact_work: f64::INFINITY, ..usual } } else { usual };
    let stage = monitor.stage("finding similar nodes", nodes.len());
    let (mut neighbors, mut recalls) = (vec![Vec::new(); nodes.len()], Vec::new());
    for side in [0, 1] {
        let is_searched = |node: u32| has_vector[node as usize] && side_of(node) == side;
        let places = Vec::from_iter((0..nodes.len()).filter(|&at| is_searched(nodes[at])));
        let queries = Vec::from_iter(places.iter().map(|&at| nodes[at]));
        let candidates = Vec::from_iter(dataset.graph.nodes().filter(|&node| is_searched(node)));
        let advance = |done| -> Result<(), Cancelled> { stage.advance(done) };
        let found = search.among(vectors.view(), &queries, &candidates, &advance)?;
        places.into_iter().zip(found.neighbors).for_each(|(at, found)| neighbors[at] = found);
        recalls.extend(found.recall);
    }
    // Rounding can carry a cosine just past 1.
    neighbors.iter_mut().flatten().for_each(|it| it.score = it.score.clamp(-1.0, 1.0));
    if let without @ 1.. = nodes.iter().filter(|&&node| !has_vector[node as usize]).count() {
        let without = count(without, "node");
        notices.push(message!(
            "no similar nodes are listed for {without} whose vector is missing \
             or all zeros"
        ));
    }
    let recall = recalls.into_iter().min_by(|a, b| a.mean.total_cmp(&b.mean));
    Ok(Similar { nodes, neighbors, recall, notices, ids: NodeColumn::of(dataset), k, by })
}

/// The directions of a `blend`. Its community block varies with the seed, so a small graph gets
/// several side by side, whose cosine is the mean of theirs.
fn blend(
    dataset: &Dataset,
    by: Likeness,
    seed: u64,
    notices: &mut Vec<Message>,
    monitor: &Monitor,
) -> Result<Array2<f32>, Error> {
    let [community, role, attributes, neighbors] =
        BlendBlock::ALL.map(|block| by.block().is_some_and(|kept| kept != block).then_some(0));
    let size = dataset.graph.edge_count() + 10 * dataset.graph.node_count();
    let affordable = (SIZE_OF_BLENDS / size.max(1)).clamp(1, MOST_BLENDS);
    let count = if by == Likeness::Role { 1 } else { affordable };
    let mut blends = Vec::new();
    for number in 0..count as u64 {
        let method = Blend { community, role, attributes, neighbors }.into();
        let seed = if number == 0 { seed } else { random::derive(seed, &[number]) };
        let options = EmbedOptions { method, dim: None, keep_model: false, seed };
        let embedding = crate::embed(dataset, &options, monitor)?.embedding;
        if number == 0 {
            notices.extend(embedding.notices.into_iter().map(|it| message!("blend: ", it)));
        }
        blends.push(directions(dataset, &embedding.table, Likeness::All).expect("it has columns"));
    }
    let joined = blends.into_iter().reduce(|left, right| concatenate![Axis(1), left, right]);
    Ok(joined.expect("there is a blend") / (count as f32).sqrt())
}

/// A row of unit length for each node of the graph, or of zeros if `table` gives it no direction.
/// `None` if it has no columns for `by`.
fn directions(dataset: &Dataset, table: &NodeTable, by: Likeness) -> Option<Array2<f32>> {
    let prefix = by.block().map(|block| format!("{}-", block.name())).unwrap_or_default();
    let names = table.columns().iter().enumerate();
    let columns = Vec::from_iter(names.filter(|it| it.1.starts_with(&prefix)).map(|it| it.0));
    columns.first()?;
    let ids = dataset.graph.ids();
    let mut vectors = Array2::zeros((ids.len(), columns.len()));
    for (id, row) in table.ids().iter().zip(0..) {
        let values = columns.iter().map(|&column| table.row(row)[column]);
        // Dividing by the peak first keeps the squares of any finite numbers in range.
        let peak = values.clone().fold(0.0, |peak, value| value.abs().max(peak));
        if let Some(node) = ids.index_of(id).filter(|_| peak > 0.0) {
            let length = values.clone().map(|value| (value / peak).powi(2)).sum::<f64>().sqrt();
            let unit = values.map(|value| (value / peak / length) as f32);
            vectors.row_mut(node as usize).iter_mut().zip(unit).for_each(|(to, from)| *to = from);
        }
    }
    Some(vectors)
}

/// One node that is like another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Peer {
    /// The node that was searched for.
    pub node: u32,
    /// The node that is like it.
    pub similar: u32,
    /// Its place in the list, from 1.
    pub rank: u32,
    /// The cosine of their vectors.
    pub similarity: f32,
}

impl Similar {
    /// Every node's list, one after another.
    pub fn peers(&self) -> impl Iterator<Item = Peer> {
        self.nodes.iter().zip(&self.neighbors).flat_map(|(&node, found)| {
            let peer = move |(it, rank): (&Scored, u32)| Peer {
                node,
                similar: it.item,
                rank,
                similarity: it.score,
            };
            found.iter().zip(1..).map(peer)
        })
    }

    /// `peers` as the columns `id`, `similar`, `rank` and `similarity`. With names, `name` and
    /// `similar_name` follow the ids.
    pub fn frame(&self, peers: &[Peer]) -> Frame {
        let (nodes, others) = (peers.iter().map(|it| it.node), peers.iter().map(|it| it.similar));
        let similarities = peers.iter().map(|peer| rounded(peer.similarity));
        frame_of([
            ("id", Some(self.ids.values(nodes.clone()))),
            ("similar", Some(self.ids.values(others.clone()))),
            ("name", self.ids.names(nodes)),
            ("similar_name", self.ids.names(others)),
            ("rank", Some(Values::Integers(peers.iter().map(|peer| peer.rank.into()).collect()))),
            ("similarity", Some(Values::Numbers(similarities.collect()))),
        ])
    }

    /// All peers in frames of bounded size, of which there is at least one.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let mut peers = self.peers();
        let batches = self.peers().count().div_ceil(BATCH_ROWS).max(1);
        (0..batches).map(move |_| self.frame(&Vec::from_iter(peers.by_ref().take(BATCH_ROWS))))
    }

    /// What was searched, whether that was `exact`, and else its `recall`.
    pub fn figures(&self) -> Value {
        let Self { k, by, recall, nodes, .. } = self;
        json!({ "k": k, "by": by, "nodes": nodes.len(), "exact": recall.is_none(), "recall": recall })
    }

    /// How far the search can be trusted, for people.
    pub fn summary(&self) -> String {
        self.recall.map_or("The search was exact.".into(), |Estimate { mean, low, high }| {
            format!(
                "The search was approximate: on a sample it found {mean:.3} of the true neighbours \
                 ({low:.3} to {high:.3})."
            )
        })
    }
}
