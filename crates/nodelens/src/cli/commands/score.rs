//! `score`: ψ of anyone's embeddings.

use std::path::PathBuf;

use nodelens_evaluate::psi::{PsiParams, PsiScore, Scaler};
use nodelens_graph_io::Inputs;
use serde::Serialize;
use serde_json::json;

use super::{FeatureFlags, GraphFlags, TableFlags, run};
use crate::cli::{Answer, Session};
use crate::{CompareOptions, Error, Purpose};

/// Score embeddings by ψ: how well they carry each node feature, from 0 (perfectly) to 1 (not at all)
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens score edges.csv mine.emb theirs.csv
  nodelens score edges.csv mine.emb --features degree,pagerank --joint --scaler rank")]
pub struct Score {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// Embeddings as CSV, TSV, word2vec text, .npy or JSON
    #[arg(required = true, value_name = "EMBEDDING")]
    pub embeddings: Vec<PathBuf>,
    /// The features.
    #[command(flatten)]
    pub features: FeatureFlags,
    /// Score against this table's columns, and only against such computed features as --features names
    #[arg(long, value_name = "FILE")]
    pub feature_table: Option<PathBuf>,
    /// Give one score for all features together
    #[arg(long)]
    pub joint: bool,
    /// How columns are scaled: standard, minmax or rank
    #[arg(long, default_value = "standard")]
    pub scaler: Scaler,
    /// The paper's s, the number of clusters in the feature space [default: √n]
    #[arg(long, value_name = "S")]
    pub clusters: Option<usize>,
    /// The paper's p, the share of pairs drawn within clusters
    #[arg(long, value_name = "P", default_value_t = PsiParams::default().within)]
    pub within: f64,
    /// The paper's c, the number of pairs drawn [default: min(100000, n²/s)]
    #[arg(long, value_name = "C")]
    pub sample_size: Option<usize>,
    /// Score these pairs of nodes in place of drawn ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["clusters", "within", "sample_size"])]
    pub pairs: Option<PathBuf>,
    /// The number of samples that the interval is taken over
    #[arg(long, value_name = "N", default_value_t = PsiParams::default().repeats)]
    pub repeats: usize,
    /// Give only the paper's ψ, without its held-out value, chance level and interval
    #[arg(long)]
    pub no_checks: bool,
    /// How tables are read.
    #[command(flatten)]
    pub tables: TableFlags,
}

#[derive(Serialize)]
struct Row<'a> {
    embedding: &'a str,
    #[serde(flatten)]
    score: &'a PsiScore,
}

impl Score {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let inputs = Inputs {
            embeddings: self.embeddings.clone(),
            feature_table: self.feature_table.clone(),
            pairs: self.pairs.clone(),
            ..Inputs::default()
        };
        let files = self.graph.files_with(inputs, &self.tables, None);
        let &Self { clusters, within, sample_size: pairs, scaler, joint, repeats, .. } = self;
        let psi = PsiParams {
            clusters,
            within,
            pairs,
            scaler,
            joint,
            repeats,
            checks: !self.no_checks,
            ..PsiParams::default()
        };
        let names = files.embedding_names();
        let options = CompareOptions {
            purpose: Purpose::Score(psi),
            features: self.features.options(),
            seed: session.seed,
            ..CompareOptions::default()
        };
        let comparison = &run::compare(files, &options, None, None, session)?;
        let failures = comparison.failures.iter();
        session.tell(failures.map(|it| format!("{} failed: {}", it.name, it.reason)));
        let entries = names.iter().filter_map(|name| comparison.entry(name));
        let scores = entries.flat_map(|entry| {
            entry.scores.iter().map(|score| Row { embedding: &entry.name, score })
        });
        let ranking =
            comparison.ranking.iter().map(|entry| json!({ "name": entry.name, "psi": entry.psi }));
        let figures =
            json!({ "scores": Vec::from_iter(scores), "ranking": Vec::from_iter(ranking) });
        let answer = session.answer(figures, nodelens_report::psi_table(comparison));
        Ok(Answer { is_partial: !comparison.failures.is_empty(), ..answer })
    }
}
