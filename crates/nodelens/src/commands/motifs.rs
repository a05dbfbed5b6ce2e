//! `motifs`: the copies of a motif at every node and edge.

use std::path::PathBuf;

use nodelens_graph_core::{Graph, Monitor, NodeTable};
use nodelens_graph_io::{Content, Outputs};
use nodelens_motifs::{Motif, MotifCounts, MotifProfile, ProfileSettings, Refinement};
use nodelens_report::{Table, number};
use serde_json::json;

use super::GraphFlags;
use crate::{Answer, Error, Session};

/// Count a motif at every node and edge
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens motifs edges.csv --nodes mnd.csv --edges med.csv
  nodelens motifs edges.csv --motif auto --significance")]
pub struct Motifs {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// triangle, path4, star4, cycle4, tailed-triangle, diamond, clique4 or clique5; auto picks one
    #[arg(long, default_value = "triangle")]
    pub motif: String,
    /// Write each node's count as id,count
    #[arg(long, value_name = "FILE")]
    pub nodes: Option<PathBuf>,
    /// Write each edge's count and its weight under OFFER's Eq. 1, as source,target,count,weight
    #[arg(long, value_name = "FILE")]
    pub edges: Option<PathBuf>,
    /// Also compare every motif with random graphs of the same degrees
    #[arg(long)]
    pub significance: bool,
}

impl Motifs {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let motif = MotifQuery::parse_motif(&self.motif).map_err(Error::usage)?;
        let mut outputs = Outputs::new([&self.graph.graph]);
        let mut claim = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|path| session.claim(&mut outputs, path, content)).transpose()
        };
        let (nodes, edges) =
            (claim(&self.nodes, Content::Table)?, claim(&self.edges, Content::Edges)?);
        let graph = self.graph.read(session)?;

        let (significance, seed) = (self.significance, session.seed);
        let query = MotifQuery { motif, edges: edges.is_some(), significance, seed };
        let survey = session.compute(|monitor| query.run(graph, monitor))?;
        session.tell(survey.notices.clone());
        session.write(|| {
            if let Some(file) = nodes {
                file.write_table(&survey.per_node()?)?;
            }
            if let Some(file) = edges {
                let (count, weight) = survey.per_edge(&Monitor::default())?;
                file.write_edges(&survey.graph, &[("count", &count), ("weight", &weight)])?;
            }
            Ok::<_, Error>(())
        })?;

        let MotifCounts { motif, total, .. } = survey.counts;
        let mut text = format!("{motif}: {total}\n");
        let mut figures = json!({ "motif": motif, "total": total });
        if let Some(profile) = &survey.profile {
            text += &format!("\n{}", profile_table(profile).to_text());
            figures["profile"] = json!(profile);
        }
        Ok(session.answer(figures, text))
    }
}

/// What [`Motifs`] asks about a graph.
#[derive(Debug, Clone, Copy)]
pub struct MotifQuery {
    /// What to count, or `None` for the motif that suits the graph.
    pub motif: Option<Motif>,
    /// Whether to count at the edges too, which [`MotifSurvey::per_edge`] otherwise does later.
    pub edges: bool,
    /// Whether to compare every motif with random graphs.
    pub significance: bool,
    /// The seed of those graphs.
    pub seed: u64,
}

impl MotifQuery {
    /// A motif by its name, or `None` for `auto`.
    pub fn parse_motif(name: &str) -> Result<Option<Motif>, nodelens_motifs::Error> {
        (!name.eq_ignore_ascii_case("auto")).then(|| name.parse()).transpose()
    }

    /// Counts the motif in `graph`.
    pub fn run(self, graph: Graph, monitor: &Monitor) -> Result<MotifSurvey, Error> {
        let Self { motif, edges, significance, seed } = self;
        let (motif, mut notices) = match motif {
            Some(motif) => (motif, Vec::new()),
            None => {
                let choice = nodelens_motifs::choose(&graph, seed, monitor)?;
                (choice.motif, vec![choice.reason])
            }
        };
        let count = if edges { nodelens_motifs::count } else { nodelens_motifs::count_at_nodes };
        let counts = count(&graph, motif, monitor)?;
        let all = ProfileSettings { motifs: Motif::ALL.to_vec(), seed, ..Default::default() };
        let profile =
            significance.then(|| nodelens_motifs::profile(&graph, &all, monitor)).transpose()?;
        notices.extend(profile.iter().flat_map(|profile| profile.notices.clone()));
        Ok(MotifSurvey { graph, counts, profile, notices })
    }
}

/// The answer to a [`MotifQuery`].
#[derive(Debug, Clone)]
pub struct MotifSurvey {
    graph: Graph,
    /// The copies of the motif.
    pub counts: MotifCounts,
    /// If it was asked for, every motif's count against that of random graphs.
    pub profile: Option<MotifProfile>,
    /// Why the motif was picked, and the profile's notices.
    pub notices: Vec<String>,
}

impl MotifSurvey {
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

fn profile_table(profile: &MotifProfile) -> Table {
    let mut table =
        Table::new(["motif", "total", "edges covered", "compared", "at random", "z-score"]);
    for row in &profile.motifs {
        table.push([
            row.motif.to_string(),
            row.total.to_string(),
            number(row.coverage),
            row.observed.to_string(),
            number(row.expected),
            number(row.z_score),
        ]);
    }
    table
}
