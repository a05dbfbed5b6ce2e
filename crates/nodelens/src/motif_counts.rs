//! The copies of a motif at every node and edge.

use nodelens_graph_core::{Dataset, Graph, Message, Monitor, NodeTable};
use nodelens_motifs::{Motif, MotifCounts, MotifProfile, ProfileSettings, Refinement};

use crate::Error;

/// What to count.
#[derive(Debug, Clone, Copy)]
pub struct MotifOptions {
    /// The motif, or `None` for the motif that suits the graph.
    pub motif: Option<Motif>,
    /// Whether to count at the edges too, which [`CountedMotif::per_edge`] otherwise does later.
    pub edges: bool,
    /// Whether to compare every motif with random graphs.
    pub significance: bool,
    /// The seed of those graphs.
    pub seed: u64,
}

impl MotifOptions {
    /// A motif by its name, or `None` for `auto`.
    pub fn parse_motif(name: &str) -> Result<Option<Motif>, Error> {
        (!name.eq_ignore_ascii_case("auto")).then(|| name.parse()).transpose().map_err(Error::usage)
    }
}

/// Counts a motif.
pub fn motifs(
    dataset: &Dataset,
    options: MotifOptions,
    monitor: &Monitor,
) -> Result<CountedMotif, Error> {
    let (graph, MotifOptions { motif, edges, significance, seed }) =
        (dataset.graph.clone(), options);
    let (motif, mut notices) = match motif {
        Some(motif) => (motif, Vec::new()),
        None => {
            let choice = nodelens_motifs::choose(&graph, seed, monitor)?;
            (choice.motif, vec![choice.reason.into()])
        }
    };
    let count = if edges { nodelens_motifs::count } else { nodelens_motifs::count_at_nodes };
    let counts = count(&graph, motif, monitor)?;
    let all = ProfileSettings { motifs: Motif::ALL.to_vec(), seed, ..Default::default() };
    let profile =
        significance.then(|| nodelens_motifs::profile(&graph, &all, monitor)).transpose()?;
    notices.extend(profile.iter().flat_map(|profile| profile.notices.clone()));
    Ok(CountedMotif { graph, counts, profile, notices })
}

/// A motif's copies in a graph.
#[derive(Debug, Clone)]
pub struct CountedMotif {
    graph: Graph,
    /// The copies of the motif.
    pub counts: MotifCounts,
    /// If it was asked for, every motif's count against that of random graphs.
    pub profile: Option<MotifProfile>,
    /// Why the motif was picked, and the profile's notices.
    pub notices: Vec<Message>,
}

impl CountedMotif {
    /// Each node's count, in the column `count`.
    pub fn per_node(&self) -> Result<NodeTable, Error> {
        let counts = self.counts.per_node.iter().map(|&count| count as f64).collect();
        Ok(NodeTable::from_columns(self.graph.ids().clone(), vec![("count".into(), counts)])?)
    }

    /// The count of each of [`Graph::edges`], and its weight under OFFER's Eq. 1.
    pub fn per_edge(&self, monitor: &Monitor) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let counts = if self.counts.per_arc.is_empty() {
            &nodelens_motifs::count(&self.graph, self.counts.motif, monitor)?
        } else {
            &self.counts
        };
        let refined = counts.refine(&self.graph, Refinement::Weights)?;
        Ok(refined.edges().map(|edge| (counts.per_arc[edge.arc] as f64, edge.weight)).unzip())
    }
}
