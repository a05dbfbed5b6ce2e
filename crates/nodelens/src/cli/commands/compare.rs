//! `compare`: the main job.

use std::path::PathBuf;

use nodelens_graph_io::Inputs;
use nodelens_results::Metric;

use super::{FeatureFlags, GraphFlags, LabelFlags, MethodFlags, TableFlags, run};
use crate::cli::{Answer, Session};
use crate::{CompareOptions, Error, Tune};

/// Embed a graph with many methods, then score, rank and explain the embeddings
#[derive(Debug, Clone, Default, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens compare edges.csv -o out
  nodelens compare edges.csv --labels labels.csv --tune -o out
  nodelens compare edges.csv --methods rolx,mo-rolx,node2vec:q=0.5 --embedding mine.emb --dim 16")]
pub struct Compare {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// A folder for report.html, results.json, features.csv, embeddings/ and figures/
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// The methods.
    #[command(flatten)]
    pub methods: MethodFlags,
    /// An embedding of your own, to rank among the others; may be repeated
    #[arg(long, value_name = "FILE")]
    pub embedding: Vec<PathBuf>,
    /// The labels.
    #[command(flatten)]
    pub labels: LabelFlags,
    /// Also predict held-out links, which embeds the graph a second time
    #[arg(long)]
    pub links: bool,
    /// What to rank by, such as psi, role_score, cge or link_auc [default: the task, else role_score]
    #[arg(long, value_name = "METRIC")]
    pub rank_by: Option<Metric>,
    /// Search for the best method, dimension and settings
    #[arg(long)]
    pub tune: bool,
    /// The work of the search, as a multiple of the comparison's own [default: 1.5]
    #[arg(long, value_name = "TIMES", requires = "tune")]
    pub budget: Option<f64>,
    /// The features.
    #[command(flatten)]
    pub features: FeatureFlags,
    /// Features of your own, to score against beside the computed ones
    #[arg(long, value_name = "FILE")]
    pub feature_table: Option<PathBuf>,
    /// Keep results in this folder, so that a repeated or interrupted run does only what is new
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// How tables are read.
    #[command(flatten)]
    pub tables: TableFlags,
}

impl Compare {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let inputs = Inputs {
            embeddings: self.embedding.clone(),
            feature_table: self.feature_table.clone(),
            ..Inputs::default()
        };
        let files = self.graph.files_with(inputs, &self.tables, Some(&self.labels));
        let options = CompareOptions {
            links: self.links,
            rank_by: self.rank_by,
            tune: Some(self.budget.map_or(Tune::Switch(self.tune), Tune::Budget)),
            features: self.features.options(),
            keep_embeddings: self.output.is_some(),
            ..self.methods.options(session.seed)
        };
        let comparison =
            run::compare(files, &options, self.output.as_deref(), self.cache.as_deref(), session)?;
        Ok(run::ranking(&comparison, session))
    }
}
