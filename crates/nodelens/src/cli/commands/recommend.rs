//! `recommend` and `similar`: the commands that list other nodes for each node.

use std::path::PathBuf;
use std::time::Instant;

use nodelens_graph_core::Dataset;
use nodelens_graph_core::wording::count;
use nodelens_graph_io::{Content, GraphFiles, Inputs, Output, Outputs, find_node, read_nodes};

use super::{GraphFlags, TableFlags};
use crate::cli::{Answer, Session};
use crate::{Error, Likeness, RecommendOptions, SimilarOptions};

/// The nodes to make lists for, and where the lists go.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ListFlags {
    /// The length of each node's list
    #[arg(short, long, value_name = "K", default_value_t = RecommendOptions::default().k)]
    pub k: usize,
    /// Only for this node; may be repeated
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub node: Vec<String>,
    /// Only for the nodes in this file, one id to a line
    #[arg(long = "for", id = "for", value_name = "FILE", conflicts_with = "node")]
    pub nodes: Option<PathBuf>,
    /// The file to write: .csv, .tsv or .parquet; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
}

/// What a command that makes lists starts from.
struct Opened {
    dataset: Dataset,
    nodes: Option<Vec<u32>>,
    output: Output,
}

impl ListFlags {
    fn open(
        &self,
        graph: &GraphFlags,
        files: &GraphFiles,
        session: &mut Session,
    ) -> Result<Opened, Error> {
        let mut outputs = Outputs::new(files.paths().iter().chain(&self.nodes));
        let output = session.claim(&mut outputs, &self.output, Content::Frame)?;
        let dataset = session.read(|| files.load())?;
        session.tell_of(&dataset);
        let named = self.node.iter().map(|id| find_node(&dataset, id).map_err(Error::Usage));
        let nodes = match &self.nodes {
            Some(path) => Some(session.read(|| read_nodes(path, &dataset, graph.encoding))?),
            None => (!self.node.is_empty()).then(|| named.collect()).transpose()?,
        };
        Ok(Opened { dataset, nodes, output })
    }
}

/// Recommend new links for each node, with reasons
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens recommend edges.csv -k 10 -o links.csv
  nodelens recommend ratings.csv --two-sided --time timestamp --node 42
  nodelens recommend edges.csv --pairs candidates.csv -o scores.csv")]
pub struct Recommend {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The lists.
    #[command(flatten)]
    pub lists: ListFlags,
    /// Score these pairs of nodes instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["node", "for"])]
    pub pairs: Option<PathBuf>,
}

impl Recommend {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let inputs = Inputs { pairs: self.pairs.clone(), ..Inputs::default() };
        let files = self.graph.files_with(inputs, &TableFlags::default(), None);
        let Opened { dataset, nodes, output } = self.lists.open(&self.graph, &files, session)?;
        let options = RecommendOptions { k: self.lists.k, nodes, seed: session.seed };
        let found = session.compute(|monitor| crate::recommend(&dataset, &options, monitor))?;
        session.tell(found.notices.clone());

        let mut rows = 0;
        session.stream(|monitor, writing| {
            let (started, mut batches) = (Instant::now(), found.batches(monitor));
            let frames = std::iter::from_fn(|| {
                let asked = Instant::now();
                let links = batches.next()?.inspect(|links| rows += links.len());
                *writing -= asked.elapsed().as_secs_f64();
                Some(links.map(|links| found.frame(&links)))
            });
            let written = output.write_frames(frames);
            *writing += started.elapsed().as_secs_f64();
            written
        })?;
        if output.is_standard_output() {
            session.tell([found.summary()]);
        }
        let mut figures = found.figures();
        figures["links"] = rows.into();
        let wrote = format!("wrote {} to {}", count(rows, "link"), output.path().display());
        Ok(session.answer(figures, format!("{}\n\n{wrote}", found.summary())))
    }
}

/// Find the nodes that are most like each node
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens similar edges.csv --node Valjean --by role
  nodelens similar edges.csv --embedding mine.npy -k 20 -o peers.csv")]
pub struct Similar {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The lists.
    #[command(flatten)]
    pub lists: ListFlags,
    /// How nodes are alike: role (surroundings of the same shape), community (the same part of the graph) or all
    #[arg(long, value_name = "HOW", default_value = "all")]
    pub by: Likeness,
    /// Search in this embedding [default: a blend of the graph and its attributes]
    #[arg(long, value_name = "FILE")]
    pub embedding: Option<PathBuf>,
    /// Search exactly, even on a large graph
    #[arg(long)]
    pub exact: bool,
    /// How the embedding is read.
    #[command(flatten)]
    pub tables: TableFlags,
}

impl Similar {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let inputs =
            Inputs { embeddings: Vec::from_iter(self.embedding.clone()), ..Inputs::default() };
        let files = self.graph.files_with(inputs, &self.tables, None);
        let Opened { dataset, nodes, output } = self.lists.open(&self.graph, &files, session)?;
        let (k, seed) = (self.lists.k, session.seed);
        let options = SimilarOptions { k, by: self.by, nodes, exact: self.exact, seed };
        let found = session.compute(|monitor| crate::similar(&dataset, &options, monitor))?;
        session.tell(found.notices.clone());
        session.write(|| output.write_frames(found.frames().map(Ok::<_, Error>)))?;
        if output.is_standard_output() && found.recall.is_some() {
            session.tell([found.summary()]);
        }
        let (nodes, path) = (count(found.nodes.len(), "node"), output.path().display());
        let text =
            format!("{}\nwrote the most similar nodes for {nodes} to {path}", found.summary());
        Ok(session.answer(found.figures(), text))
    }
}
