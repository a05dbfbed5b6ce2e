//! `evaluate`: one task, on embeddings from files or from methods.

use std::path::{Path, PathBuf};

use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::communities::CommunityParams;
use nodelens_evaluate::links::{Similarity, SplitParams, Threshold};
use nodelens_evaluate::probes::ProbeParams;
use nodelens_evaluate::tasks::{Model, TaskParams};
use nodelens_graph_io::{Content, Inputs, LabelKind, Outputs, SPLIT_FILES};
use nodelens_pipeline::{Evaluations, Links};
use serde_json::json;

use super::{FeatureFlags, GraphFlags, LabelFlags, MethodFlags, TableFlags, run};
use crate::cli::{Answer, Session};
use crate::{CompareOptions, Error, GraphFiles, Purpose};

/// Measure embeddings on one task, beside baselines
#[derive(Debug, Clone, clap::Subcommand)]
pub enum Evaluate {
    /// Predict held-out edges, from embeddings of the remaining graph
    #[command(after_help = "\
Examples:
  nodelens evaluate links edges.csv --methods deepwalk,mo-deepwalk --seeds 10
  nodelens evaluate links edges.csv --export-split split    then embed split/train.csv elsewhere,
  nodelens evaluate links edges.csv mine.emb --split split  and score it")]
    Links {
        /// What to measure.
        #[command(flatten)]
        candidates: Candidates,
        /// The share of edges to test on
        #[arg(long, value_name = "SHARE", default_value_t = SplitParams::default().test)]
        test: f64,
        /// The share of edges that chooses the scorer and the threshold
        #[arg(long, value_name = "SHARE", default_value_t = SplitParams::default().validation)]
        validation: f64,
        /// How vectors score a pair: cosine, inner-product, source-target or learned [default: for
        /// each embedding, the best on the validation edges]
        #[arg(long)]
        scorer: Option<Similarity>,
        /// The same as --scorer learned
        #[arg(long, conflicts_with = "scorer")]
        learned: bool,
        /// The most nodes that rank their candidates [default: 2000, fewer on a large graph]
        #[arg(long, value_name = "N")]
        sources: Option<usize>,
        /// Where scores are cut: validation or median
        #[arg(long, default_value = "validation")]
        threshold: Threshold,
        /// Only write the training graph and the held-out pairs to this folder
        #[arg(long, value_name = "DIR", conflicts_with_all = ["split", "embeddings", "methods"])]
        export_split: Option<PathBuf>,
        /// Use the split that --export-split wrote to this folder
        #[arg(long, value_name = "DIR", conflicts_with_all = ["test", "validation", "time"])]
        split: Option<PathBuf>,
    },
    /// Predict classes: binary, multi-class or multi-label
    #[command(
        after_help = "Example:\n  nodelens evaluate classify edges.csv a.emb b.csv --labels labels.csv --concatenate"
    )]
    Classify(Task),
    /// Predict numbers
    #[command(
        after_help = "Example:\n  nodelens evaluate regress edges.csv --methods rolx,features --labels users.csv --label-column views"
    )]
    Regress(Task),
    /// Cluster by k-means, and score by silhouette and against any labels
    #[command(
        after_help = "Example:\n  nodelens evaluate cluster edges.csv mine.emb --labels labels.csv -o out\n\n\
            out/clusters.csv then holds each node's cluster, with a column for each embedding."
    )]
    Cluster {
        /// What to measure.
        #[command(flatten)]
        candidates: Candidates,
        /// The true classes.
        #[command(flatten)]
        labels: LabelFlags,
        /// The number of clusters [default: that of the classes, else 2]
        #[arg(long, short = 'k', value_name = "K")]
        clusters: Option<usize>,
        /// The runs of k-means, of which the tightest is kept
        #[arg(long, value_name = "N", default_value_t = ClusterParams::default().restarts)]
        restarts: usize,
    },
    /// Predict each node's community, which gives the community score
    #[command(after_help = "Example:\n  nodelens evaluate communities edges.csv a.emb b.emb")]
    Communities {
        /// What to measure.
        #[command(flatten)]
        candidates: Candidates,
        /// The community of every node [default: detected at several resolutions]
        #[arg(long, value_name = "FILE")]
        communities: Option<PathBuf>,
    },
    /// Score how well communities and edges are kept, by CGE's global and local scores
    #[command(after_help = "Example:\n  nodelens evaluate cge edges.csv a.emb b.emb")]
    Cge {
        /// What to measure.
        #[command(flatten)]
        candidates: Candidates,
        /// The community of every node [default: detected]
        #[arg(long, value_name = "FILE")]
        communities: Option<PathBuf>,
        /// A graph with more nodes is summed up in this many landmarks
        #[arg(long, value_name = "N", default_value_t = CgeParams::default().landmarks)]
        landmarks: usize,
    },
    /// Predict each node feature, by a linear model and by trees, which gives the role score
    #[command(after_help = "Example:\n  nodelens evaluate probes edges.csv mine.emb --json")]
    Probes {
        /// What to measure.
        #[command(flatten)]
        candidates: Candidates,
        /// The features.
        #[command(flatten)]
        features: FeatureFlags,
    },
}

/// A graph, and the embeddings to measure.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Candidates {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// Embeddings or tables of features. With any, only such methods run as --methods names
    #[arg(value_name = "EMBEDDING")]
    pub embeddings: Vec<PathBuf>,
    /// The methods.
    #[command(flatten)]
    pub methods: MethodFlags,
    /// Also measure all the files side by side, under the name `given`
    #[arg(long, requires = "embeddings")]
    pub concatenate: bool,
    /// Leave out the baselines
    #[arg(long)]
    pub no_baselines: bool,
    /// A folder for report.html, results.json and figures/
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// How tables are read.
    #[command(flatten)]
    pub tables: TableFlags,
}

impl Candidates {
    fn files(&self, inputs: Inputs<PathBuf>, labels: Option<LabelFlags>) -> GraphFiles {
        let inputs = Inputs { embeddings: self.embeddings.clone(), ..inputs };
        self.graph.files_with(inputs, &self.tables, labels.as_ref())
    }

    /// Takes the `evaluations` on what `files` hold, and on the methods.
    fn measure(
        &self,
        files: GraphFiles,
        evaluations: Evaluations,
        features: &FeatureFlags,
        session: &mut Session,
    ) -> Result<Answer, Error> {
        let evaluations = Evaluations { statistics: self.output.is_some(), ..evaluations };
        let options = CompareOptions {
            purpose: Purpose::Evaluate(evaluations.into()),
            concatenate: self.concatenate,
            baselines: Some(!self.no_baselines),
            features: features.options(),
            ..self.methods.options(session.seed)
        };
        let comparison = run::compare(files, &options, self.output.as_deref(), None, session)?;
        Ok(run::ranking(&comparison, session))
    }
}

/// The arguments of classification and regression.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None, mut_arg("labels", |labels| labels.required(true)))]
pub struct Task {
    /// What to measure.
    #[command(flatten)]
    pub candidates: Candidates,
    /// What to predict.
    #[command(flatten)]
    pub labels: LabelFlags,
    /// The model: linear (logistic or ridge regression) or trees
    #[arg(long, default_value = "linear")]
    pub model: Model,
    /// The share of labelled nodes to train on
    #[arg(long, value_name = "SHARE", default_value_t = TaskParams::default().train)]
    pub train: f64,
    /// The share that picks the model's penalty or leaf size; the rest is tested
    #[arg(long, value_name = "SHARE", default_value_t = TaskParams::default().validation)]
    pub validation: f64,
    /// The number of random splits
    #[arg(long, value_name = "N", default_value_t = TaskParams::default().repeats)]
    pub repeats: usize,
    /// Use the columns as they are, without scaling them to variance 1
    #[arg(long)]
    pub no_standardize: bool,
    /// The features, which are a baseline.
    #[command(flatten)]
    pub features: FeatureFlags,
}

impl Task {
    fn run(&self, kind: LabelKind, session: &mut Session) -> Result<Answer, Error> {
        let &Self { model, train, validation, repeats, .. } = self;
        let standardize = !self.no_standardize;
        let task =
            TaskParams { model, train, validation, repeats, standardize, ..TaskParams::default() };
        let files = self.candidates.files(Inputs::default(), Some(self.labels.of_kind(kind)));
        let evaluations = Evaluations { task: Some(task), ..Evaluations::default() };
        self.candidates.measure(files, evaluations, &self.features, session)
    }
}

impl Evaluate {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let (none, usual_features) = (Evaluations::default(), &FeatureFlags::default());
        match self {
            &Self::Links {
                ref candidates,
                test,
                validation,
                scorer,
                learned,
                sources,
                threshold,
                ref export_split,
                ref split,
            } => {
                let shares =
                    SplitParams { test, validation, seed: session.seed, ..SplitParams::default() };
                let links = Links {
                    split: shares,
                    scorer,
                    learned: learned.then_some(true),
                    sources,
                    threshold,
                };
                if let Some(folder) = export_split {
                    return export(&candidates.graph, &links, folder, session);
                }
                let files =
                    candidates.files(Inputs { split: split.clone(), ..Inputs::default() }, None);
                candidates.measure(
                    files,
                    Evaluations { links: Some(links), ..none },
                    usual_features,
                    session,
                )
            }
            Self::Classify(task) => task.run(LabelKind::Classes, session),
            Self::Regress(task) => task.run(LabelKind::Numbers, session),
            &Self::Cluster { ref candidates, ref labels, clusters, restarts } => {
                let files =
                    candidates.files(Inputs::default(), Some(labels.of_kind(LabelKind::Classes)));
                let cluster =
                    Some(ClusterParams { clusters, restarts, ..ClusterParams::default() });
                candidates.measure(files, Evaluations { cluster, ..none }, usual_features, session)
            }
            Self::Communities { candidates, communities } => {
                let inputs = Inputs { communities: communities.clone(), ..Inputs::default() };
                let files = candidates.files(inputs, None);
                let communities = Some(CommunityParams::default());
                candidates.measure(
                    files,
                    Evaluations { communities, ..none },
                    usual_features,
                    session,
                )
            }
            &Self::Cge { ref candidates, ref communities, landmarks } => {
                let inputs = Inputs { communities: communities.clone(), ..Inputs::default() };
                let files = candidates.files(inputs, None);
                let cge = Some(CgeParams { landmarks, ..CgeParams::default() });
                candidates.measure(files, Evaluations { cge, ..none }, usual_features, session)
            }
            Self::Probes { candidates, features } => {
                let evaluations = Evaluations { probes: Some(ProbeParams::default()), ..none };
                let files = candidates.files(Inputs::default(), None);
                candidates.measure(files, evaluations, features, session)
            }
        }
    }
}

fn export(
    graph: &GraphFlags,
    links: &Links,
    folder: &Path,
    session: &mut Session,
) -> Result<Answer, Error> {
    links.split.validate().map_err(Error::usage)?;
    let mut outputs = Outputs::new(graph.paths()).all_at_once();
    outputs.directory(folder)?;
    let files = SPLIT_FILES.iter().map(|name| outputs.claim(folder.join(name), Content::Edges));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let dataset = graph.read(session)?;
    let split = session.compute(|_| crate::split_links(&dataset, links))?;
    session.tell(split.notices.clone());
    let sides = dataset.sides.as_ref();
    session.write(|| {
        files[0].edge_writer(&split.train, sides).write_graph()?;
        let pairs = [&split.validation, &split.test]
            .into_iter()
            .flat_map(|set| [&set.edges, &set.non_edges]);
        files[1..].iter().zip(pairs).try_for_each(|(file, pairs)| {
            file.edge_writer(&dataset.graph, sides).write_pairs(pairs)
        })?;
        outputs.commit(&[])
    })?;
    let [train, validation, test] =
        [split.train.edge_count(), split.validation.edges.len(), split.test.edges.len()];
    let text = format!(
        "wrote {train} training, {validation} validation and {test} test edges to {}",
        folder.display()
    );
    Ok(session.answer(
        json!({ "train_edges": train, "validation_edges": validation, "test_edges": test }),
        text,
    ))
}
