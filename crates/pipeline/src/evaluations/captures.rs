//! Explains an embedding by the communities and the attributes that it captures.

use std::cmp::Reverse;

use nodelens_embeddings::AttributeEncoding;
use nodelens_evaluate::captures::{Capture, Targets};
use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Attributes, Dataset};
use nodelens_node_features::communities::{LeidenParams, numbered_by_size};
use nodelens_results::{Comparison, Entry, Kind};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{CommunityInputs, JobInputs, Phase};
use crate::source::Source;

/// The most columns of either kind of attribute that are looked for.
const ATTRIBUTES: usize = 64;
const FEWEST_MEMBERS: usize = 3;

/// Settings for explaining embeddings by communities and attributes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Captures {
    /// How many of the largest communities, and of the best captured attributes, are listed.
    pub most: u8,
}

impl Default for Captures {
    fn default() -> Self {
        Self { most: 8 }
    }
}

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    communities: CommunityInputs<'a>,
    attributes: Option<&'a Attributes>,
    nodes: usize,
    scored: &'a [u32],
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Captured {
    communities: Vec<Capture>,
    attributes: Vec<Capture>,
}

impl Evaluation for Captures {
    type Inputs<'a> = Inputs<'a>;
    type Details = Captured;

    const ON_EVERY_SEED: bool = false;

    /// The node features explain a structural method.
    fn applies(&self, _: &Dataset, source: &Source) -> bool {
        !matches!(source.kind(), Kind::Structural | Kind::Baseline)
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Inputs<'a>, Error> {
        Ok(Inputs {
            communities: all.for_communities(),
            attributes: all.attributes.as_deref(),
            nodes: all.graph.node_count(),
            scored: &all.scored.nodes,
        })
    }

    fn run(&self, inputs: Inputs, job: &Run) -> Result<Finding<Captured>, Error> {
        let vectors = job.scored_vectors()?;
        let targets = job.shared(|| {
            Ok((self.communities(&inputs.communities, job)?, attributes(&inputs, job.seed)?))
        })?;
        let (communities, attributes) = &*targets;
        let mut attributes = match attributes {
            Some(targets) if job.candidate.source.kind() != Kind::Proximity => {
                targets.captured_by(&vectors)?
            }
            _ => Vec::new(),
        };
        attributes.sort_by(|a, b| b.r2.total_cmp(&a.r2));
        attributes.truncate(self.most.into());
        Ok(Finding::new(Captured { communities: communities.captured_by(&vectors)?, attributes }))
    }

    fn report(&self, found: Vec<(&mut Entry, Captured)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, Captured { communities, attributes }) in found {
            (entry.communities, entry.attributes) = (communities, attributes);
        }
    }
}

impl Captures {
    /// Membership of the largest communities, each named by its size and its best connected node.
    fn communities(&self, inputs: &CommunityInputs, job: &Run) -> Result<Targets, Error> {
        let graph = inputs.graph();
        let of_node = match inputs.given {
            Some(given) => numbered_by_size(given),
            None => {
                LeidenParams { resolution: 1.0, seed: job.seed }.fit(&graph, job.monitor)?.of_node
            }
        };
        let name = |community: u32| {
            let members = graph.nodes().filter(|&node| of_node[node as usize] == community);
            let size = Some(members.clone().count()).filter(|&size| size >= FEWEST_MEMBERS)?;
            let centre = members.min_by_key(|&node| Reverse(graph.degree(node)))?;
            Some(format!("around {} ({})", graph.ids().get(centre), count(size, "node")))
        };
        let names = (0..self.most.into()).map_while(name).collect();
        let is_member =
            |node: u32, community: usize| f64::from(of_node[node as usize] as usize == community);
        Ok(Targets::sample(graph.node_count(), names, job.seed, is_member))
    }
}

/// The first dense columns of the attributes, and the commonest sparse ones.
fn attributes(inputs: &Inputs, seed: u64) -> Result<Option<Targets>, Error> {
    let Some(attributes) = inputs.attributes else { return Ok(None) };
    let encoding = AttributeEncoding::fit(attributes, inputs.nodes)?;
    let encoded = encoding.encode(attributes, inputs.nodes)?;
    let (dense_columns, sparse_columns) = (encoding.dense_columns(), encoding.sparse_columns());

    let mut holders = vec![0usize; sparse_columns.len()];
    let entries = (0..inputs.nodes).flat_map(|node| encoded.sparse.row(node));
    entries.for_each(|(column, _)| holders[column as usize] += 1);
    let mut commonest = Vec::from_iter(0..holders.len());
    commonest.sort_by_key(|&column| Reverse(holders[column]));
    commonest.truncate(ATTRIBUTES);

    let dense = dense_columns.len().min(ATTRIBUTES);
    let names = dense_columns[..dense]
        .iter()
        .chain(commonest.iter().map(|&column| &sparse_columns[column]));
    let value = |scored: u32, at: usize| {
        let node = inputs.scored[scored as usize] as usize;
        f64::from(match at.checked_sub(dense) {
            None => encoded.dense[[node, at]],
            Some(at) => {
                let mut row = encoded.sparse.row(node);
                row.find(|&(column, _)| column as usize == commonest[at])
                    .map_or(0.0, |(_, value)| value)
            }
        })
    };
    let names = names.map(ToString::to_string).collect();
    Ok(Some(Targets::sample(inputs.scored.len(), names, seed, value)))
}
