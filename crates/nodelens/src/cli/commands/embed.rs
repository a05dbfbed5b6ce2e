//! `embed`, `apply` and `walks`: the commands that run one method.

use std::path::PathBuf;
use std::time::Instant;

use nodelens_embeddings::{Method, Model, Settings};
use nodelens_graph_core::{limits, message};
use nodelens_graph_io::{Content, Output, Outputs};
use nodelens_predict::Predictor;
use serde_json::json;

use super::GraphFlags;
use super::predict::PredictionFlags;
use crate::cli::{Answer, Session};
use crate::{EmbedOptions, Embedded, Error};

/// Make one embedding
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens embed edges.csv --attributes nodes.csv -o vectors.csv
  nodelens embed edges.csv --method node2vec --dim 64 --set p=0.25 --set q=4 -o vectors.csv
  nodelens embed edges.csv --method mo-rolx --set motif=auto --save-model roles.model -o roles.npy")]
pub struct Embed {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The method; `nodelens methods` lists them
    #[arg(short, long, default_value_t = EmbedOptions::default().method)]
    pub method: Method,
    /// The dimension [default: the method's own]
    #[arg(long, value_name = "D")]
    pub dim: Option<usize>,
    /// Change a setting; `nodelens methods NAME` lists them
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',')]
    pub set: Vec<String>,
    /// The file to write: .csv, .tsv, .emb, .npy or .json; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Also write what the method learned, for `nodelens apply`
    #[arg(long, value_name = "FILE")]
    pub save_model: Option<PathBuf>,
}

impl Embed {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let assigned =
            self.set.iter().try_fold(self.method.clone(), |method, set| method.assigned(set));
        let method = assigned.map_err(Error::usage)?;
        self.dim.map(limits::check_dimension).transpose()?;
        let mut outputs = Outputs::new(self.graph.paths());
        let output = session.claim(&mut outputs, &self.output, Content::Table)?;
        let model_file =
            self.save_model.as_ref().map(|path| session.claim(&mut outputs, path, Content::Other));
        let model_file = model_file.transpose()?;

        let dataset = self.graph.read(session)?;
        let keep_model = model_file.is_some();
        let options = EmbedOptions { method, dim: self.dim, keep_model, seed: session.seed };
        let embedded = session.compute(|monitor| crate::embed(&dataset, &options, monitor))?;
        if let Some((file, model)) = model_file.zip(embedded.model.as_ref()) {
            session.write(|| file.write_bytes(model.to_bytes()))?;
        }
        finish(embedded, &output, session)
    }
}

/// Use a saved model on a grown or different graph: embed it, or predict its labels
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens predict march.csv --labels known.csv --save-model fraud.model -o march-risk.csv
  nodelens apply fraud.model april.csv -o april-risk.csv
  nodelens embed march.csv --method deepwalk --save-model march.model -o march.emb
  nodelens apply march.model april.csv -o april.emb")]
pub struct Apply {
    /// A model that `embed` or `predict` wrote with --save-model
    pub model: PathBuf,
    /// What only a predictor takes.
    #[command(flatten)]
    pub prediction: PredictionFlags,
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The file to write: .csv, .tsv, .emb, .npy or .json; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

impl Apply {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let path = &self.model;
        let bytes = session.read(|| std::fs::read(path)).map_err(Error::unreadable(path))?;
        if Predictor::FILE.holds(&bytes) {
            let predictor =
                session.read(|| Predictor::from_bytes(&bytes)).map_err(Error::in_file(path))?;
            return self.prediction.apply(&predictor, path, &self.graph, &self.output, session);
        }
        if self.prediction != PredictionFlags::default() {
            return Err(Error::usage("--embedding and --report need a model that `predict` saved"));
        }
        let mut outputs = Outputs::new(self.graph.paths().iter().chain([path]));
        let output = session.claim(&mut outputs, &self.output, Content::Table)?;
        let model = session.read(|| Model::from_bytes(&bytes)).map_err(Error::in_file(path))?;
        drop(bytes);
        let (dataset, seed) = (self.graph.read(session)?, session.seed);
        let embedded = session.compute(|monitor| crate::apply(&dataset, &model, seed, monitor))?;
        finish(embedded, &output, session)
    }
}

fn finish(embedded: Embedded, output: &Output, session: &mut Session) -> Result<Answer, Error> {
    let Embedded { embedding, method, .. } = embedded;
    let name = method.name();
    session.tell(embedding.notices.into_iter().map(|notice| message!("{name}: ", notice)));
    session.write(|| output.write_table(&embedding.table))?;
    let (nodes, dimension) = embedding.table.values().dim();
    let figures = json!({ "method": method, "nodes": nodes, "dimension": dimension, "roles": embedding.roles, "blocks": embedding.blocks });
    Ok(session.answer(
        figures,
        format!("wrote {nodes} vectors of dimension {dimension} to {}", output.path().display()),
    ))
}

/// Write random walks, one to a line
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_help = "Example:\n  nodelens walks edges.csv --set walks=5,length=40,p=0.5,q=2 -o walks.txt"
)]
pub struct Walks {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// Change walks, length, p or q, which are those of node2vec, though p and q start at 1
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',')]
    pub set: Vec<String>,
    /// The file to write: .txt, .csv or .tsv; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

impl Walks {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let mut settings = nodelens_embeddings::Walks::default();
        self.set.iter().try_for_each(|set| settings.assign(set)).map_err(Error::usage)?;
        let mut outputs = Outputs::new(self.graph.paths());
        let output = session.claim(&mut outputs, &self.output, Content::Walks)?;
        let graph = self.graph.read(session)?.graph;

        let mut file = session.write(|| output.write_walks(graph.ids()))?;
        let (mut walks, seed) = (0, session.seed);
        session.stream(|monitor, writing| {
            settings.generate(&graph, seed, monitor, |batch| {
                let started = Instant::now();
                file.write(&Vec::from_iter(batch.iter()))?;
                walks += batch.iter().len();
                *writing += started.elapsed().as_secs_f64();
                Ok::<_, Error>(())
            })
        })?;
        session.write(|| file.finish())?;
        Ok(session.answer(
            json!({ "walks": walks }),
            format!("wrote {walks} walks to {}", self.output.display()),
        ))
    }
}
