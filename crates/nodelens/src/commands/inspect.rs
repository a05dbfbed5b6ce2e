//! `info`, `features` and `motifs`: the commands that describe a graph.

use std::path::PathBuf;

use nodelens_graph_core::{Graph, NodeTable};
use nodelens_graph_io::{Content, Outputs};
use nodelens_motifs::{Motif, MotifProfile, ProfileSettings, Refinement};
use nodelens_node_features::GraphStatistics;
use nodelens_report::{Table, number};
use serde_json::json;

use super::{FeatureFlags, GraphFlags};
use crate::{Answer, Error, Session};

/// Show what was read from a graph file, and the graph's statistics
#[derive(Debug, Clone, Default, clap::Args)]
#[command(after_help = "Example:\n  nodelens info ratings.csv --directed --weights 3")]
pub struct Info {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
}

impl Info {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let graph = self.graph.read(session)?;
        let mut figures = json!(session.compute(|monitor| GraphStatistics::of(&graph, monitor))?);
        figures["directed"] = graph.is_directed().into();
        figures["weighted"] = graph.is_weighted().into();
        if graph.is_weighted() {
            figures["total_weight"] = graph.edges().map(|edge| edge.weight).sum::<f64>().into();
        }
        let mut text = String::new();
        for (name, value) in
            figures.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            let value =
                value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), number);
            text += &format!("{:<22} {value}\n", name.replace('_', " "));
        }
        Ok(session.answer(figures, text))
    }
}

/// Compute node features
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_help = "Example:\n  nodelens features edges.csv --features degree,betweenness,orbits -o features.csv"
)]
pub struct Features {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The features.
    #[command(flatten)]
    pub features: FeatureFlags,
    /// The file to write: .csv, .tsv, .emb, .npy or .json; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

impl Features {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let mut outputs = Outputs::new([&self.graph.graph]);
        let output = session.claim(&mut outputs, &self.output, Content::Table)?;
        let (graph, settings) = (self.graph.read(session)?, self.features.settings(session.seed));
        let found = session
            .compute(|monitor| nodelens_node_features::compute(&graph, &settings, monitor))?;
        session.tell(found.notices);
        session.write(|| output.write_table(&found.table))?;
        let (nodes, columns) = (graph.node_count(), found.table.columns());
        let text = format!(
            "wrote {} features of {nodes} nodes to {}",
            columns.len(),
            self.output.display()
        );
        let figures = json!({ "nodes": nodes, "features": columns, "approximate": found.approximate, "left_out": found.left_out });
        Ok(session.answer(figures, text))
    }
}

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
        let asked = (!self.motif.eq_ignore_ascii_case("auto")).then(|| self.motif.parse::<Motif>());
        let asked = asked.transpose().map_err(Error::usage)?;
        let mut outputs = Outputs::new([&self.graph.graph]);
        let mut claim = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|path| session.claim(&mut outputs, path, content)).transpose()
        };
        let (nodes, edges) =
            (claim(&self.nodes, Content::Table)?, claim(&self.edges, Content::Edges)?);
        let (graph, seed) = (self.graph.read(session)?, session.seed);

        let motif = match asked {
            Some(motif) => motif,
            None => {
                let choice =
                    session.compute(|monitor| nodelens_motifs::choose(&graph, seed, monitor))?;
                session.tell([choice.reason]);
                choice.motif
            }
        };
        let count =
            if edges.is_some() { nodelens_motifs::count } else { nodelens_motifs::count_at_nodes };
        let counts = session.compute(|monitor| count(&graph, motif, monitor))?;
        let mut text = format!("{motif}: {}\n", counts.total);
        let mut figures = json!({ "motif": motif, "total": counts.total });
        if self.significance {
            let settings =
                ProfileSettings { motifs: Motif::ALL.to_vec(), seed, ..ProfileSettings::default() };
            let profile =
                session.compute(|monitor| nodelens_motifs::profile(&graph, &settings, monitor))?;
            session.tell(profile.notices.clone());
            text = text + "\n" + &profile_table(&profile).to_text();
            figures["profile"] = json!(profile);
        }

        session.write(|| {
            if let Some(file) = nodes {
                let column = (
                    "count".to_owned(),
                    counts.per_node.iter().map(|&count| count as f64).collect(),
                );
                file.write_table(&NodeTable::from_columns(graph.ids().clone(), vec![column])?)?;
            }
            if let Some(file) = edges {
                let refined: Graph = counts.refine(&graph, Refinement::Weights)?;
                let (count, weight): (Vec<f64>, Vec<f64>) = refined
                    .edges()
                    .map(|edge| (counts.per_arc[edge.arc] as f64, edge.weight))
                    .unzip();
                file.write_edges(&graph, &[("count", &count), ("weight", &weight)])?;
            }
            Ok::<_, Error>(())
        })?;
        Ok(session.answer(figures, text))
    }
}

fn profile_table(profile: &MotifProfile) -> Table {
    let mut table =
        Table::new(["motif", "total", "edges covered", "compared", "at random", "z-score"]);
    for row in &profile.motifs {
        let (total, observed) = (row.total.to_string(), row.observed.to_string());
        table.push([
            row.motif.to_string(),
            total,
            number(row.coverage),
            observed,
            number(row.expected),
            number(row.z_score),
        ]);
    }
    table
}
