//! `motifs`: the copies of a motif at every node and edge.

use std::path::PathBuf;

use nodelens_graph_core::Monitor;
use nodelens_graph_io::{Content, Outputs};
use nodelens_motifs::{MotifCounts, MotifProfile};
use nodelens_report::{Table, number};
use serde_json::json;

use super::GraphFlags;
use crate::cli::{Answer, Session};
use crate::{Error, MotifOptions};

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
        let motif = MotifOptions::parse_motif(&self.motif)?;
        let mut outputs = Outputs::new(self.graph.paths());
        let mut claim = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|path| session.claim(&mut outputs, path, content)).transpose()
        };
        let (nodes, edges) =
            (claim(&self.nodes, Content::Table)?, claim(&self.edges, Content::Edges)?);
        let dataset = self.graph.read(session)?;

        let (significance, seed) = (self.significance, session.seed);
        let options = MotifOptions { motif, edges: edges.is_some(), significance, seed };
        let counted = session.compute(|monitor| crate::motifs(&dataset, options, monitor))?;
        session.tell(counted.notices.clone());
        session.write(|| {
            if let Some(file) = nodes {
                file.write_table(&counted.per_node()?)?;
            }
            if let Some(file) = edges {
                let (count, weight) = counted.per_edge(&Monitor::default())?;
                file.edge_writer(&dataset.graph, dataset.sides.as_ref())
                    .write_edges(&[("count", &count), ("weight", &weight)])?;
            }
            Ok::<_, Error>(())
        })?;

        let MotifCounts { motif, total, .. } = counted.counts;
        let mut text = format!("{motif}: {total}\n");
        let mut figures = json!({ "motif": motif, "total": total });
        if let Some(profile) = &counted.profile {
            text += &format!("\n{}", profile_table(profile).to_text());
            figures["profile"] = json!(profile);
        }
        Ok(session.answer(figures, text))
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
