//! `predict`, and what it shares with `apply` on a saved predictor.

use std::path::{Path, PathBuf};

use nodelens_graph_core::Dataset;
use nodelens_graph_core::wording::count;
use nodelens_graph_io::{Content, GraphFiles, Inputs, Output, Outputs};
use nodelens_predict::{PredictOptions, Prediction, Predictor};

use super::{GraphFlags, LabelFlags, TableFlags};
use crate::Error;
use crate::cli::{Answer, Session};

/// Predict every node's label from the known ones, with probabilities and reasons
#[derive(Debug, Clone, clap::Args)]
#[command(mut_arg("labels", |labels| labels.required(true)), after_help = "\
Examples:
  nodelens predict edges.csv --labels known.csv --attributes nodes.parquet -o predictions.csv
  nodelens predict edges.csv --labels known.csv --report report.html --save-model fraud.model -o p.csv")]
pub struct Predict {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The labels.
    #[command(flatten)]
    pub labels: LabelFlags,
    /// The embeddings, and the page.
    #[command(flatten)]
    pub prediction: PredictionFlags,
    /// The file to write: .csv, .tsv or .parquet; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Also write the models and the known labels, for `nodelens apply`
    #[arg(long, value_name = "FILE")]
    pub save_model: Option<PathBuf>,
}

/// What any prediction may read and write, beside its graph and its table.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct PredictionFlags {
    /// Predict from this embedding, in place of a blend; may be repeated
    #[arg(long, value_name = "FILE")]
    pub embedding: Vec<PathBuf>,
    /// Also write a page on the predictions: quality, calibration, what matters and the top nodes
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

impl Predict {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let files = self.prediction.files(&self.graph, Some(&self.labels));
        let mut outputs = Outputs::new(files.paths());
        let writer = self.prediction.claim(&mut outputs, &self.output, session)?;
        let model_file =
            self.save_model.as_ref().map(|path| session.claim(&mut outputs, path, Content::Other));
        let model_file = model_file.transpose()?;

        let dataset = session.read(|| files.load())?;
        session.tell_of(&dataset);
        let options = PredictOptions { keep_model: model_file.is_some(), seed: session.seed };
        let prediction = session.compute(|monitor| crate::predict(&dataset, &options, monitor))?;
        if let Some((file, predictor)) = model_file.zip(prediction.predictor.as_ref()) {
            session.write(|| file.write_bytes(predictor.to_bytes()))?;
        }
        writer.finish(&prediction, &dataset, session)
    }
}

impl PredictionFlags {
    /// Runs `apply` with the `predictor` that was read from `model`.
    pub(super) fn apply(
        &self,
        predictor: &Predictor,
        model: &Path,
        graph: &GraphFlags,
        output: &Path,
        session: &mut Session,
    ) -> Result<Answer, Error> {
        let files = self.files(graph, None);
        let mut outputs = Outputs::new(files.paths().into_iter().chain([model.to_owned()]));
        let writer = self.claim(&mut outputs, output, session)?;
        let dataset = session.read(|| files.load())?;
        session.tell_of(&dataset);
        let prediction =
            session.compute(|monitor| crate::apply_predictor(&dataset, predictor, monitor))?;
        writer.finish(&prediction, &dataset, session)
    }

    fn files(&self, graph: &GraphFlags, labels: Option<&LabelFlags>) -> GraphFiles {
        let inputs = Inputs { embeddings: self.embedding.clone(), ..Inputs::default() };
        graph.files_with(inputs, &TableFlags::default(), labels)
    }

    fn claim(
        &self,
        outputs: &mut Outputs,
        table: &Path,
        session: &mut Session,
    ) -> Result<Writer, Error> {
        let table = session.claim(outputs, table, Content::Frame)?;
        let page = self.report.as_ref().map(|path| session.claim(outputs, path, Content::Other));
        Ok(Writer { table, page: page.transpose()? })
    }
}

struct Writer {
    table: Output,
    page: Option<Output>,
}

impl Writer {
    fn finish(
        self,
        prediction: &Prediction,
        dataset: &Dataset,
        session: &mut Session,
    ) -> Result<Answer, Error> {
        let summary = &prediction.summary;
        session.tell(prediction.notices.clone());
        session.write(|| self.table.write_frame(&crate::prediction_frame(prediction, dataset)))?;
        if let Some(file) = self.page {
            let page = nodelens_report::prediction_html(summary)?;
            session.write(|| file.write_bytes(page))?;
        }
        let (quality, rows) =
            (nodelens_report::prediction_text(summary), count(summary.nodes, "prediction"));
        let text =
            format!("{}\n\nwrote {rows} to {}", quality.trim_end(), self.table.path().display());
        Ok(session.answer(summary, text))
    }
}
