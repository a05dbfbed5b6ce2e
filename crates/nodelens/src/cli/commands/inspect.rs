//! `info` and `features`: the commands that describe a graph and its nodes.

use std::path::PathBuf;

use nodelens_graph_io::{Content, Outputs};
use nodelens_report::number;
use serde_json::json;

use super::{FeatureFlags, GraphFlags};
use crate::Error;
use crate::cli::{Answer, Session};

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
        let dataset = self.graph.read(session)?;
        let figures = json!(session.compute(|monitor| crate::info(&dataset, monitor))?);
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
        let (options, seed) = (self.features.options(), session.seed);
        options.settings(seed)?;
        let mut outputs = Outputs::new(self.graph.paths());
        let output = session.claim(&mut outputs, &self.output, Content::Table)?;
        let dataset = self.graph.read(session)?;
        let found =
            session.compute(|monitor| crate::features(&dataset, &options, seed, monitor))?;
        session.tell(found.notices);
        session.write(|| output.write_table(&found.table))?;
        let (nodes, columns) = (dataset.graph.node_count(), found.table.columns());
        let text = format!(
            "wrote {} features of {nodes} nodes to {}",
            columns.len(),
            self.output.display()
        );
        let figures = json!({ "nodes": nodes, "features": columns, "approximate": found.approximate, "left_out": found.left_out });
        Ok(session.answer(figures, text))
    }
}
