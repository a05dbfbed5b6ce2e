//! `generate`: synthetic graphs.

use std::path::PathBuf;

use nodelens_graph_core::generators::{self, Joining, Labelled, PowerLaw, RoleGraph};
use nodelens_graph_core::{Graph, Labels, limits};
use nodelens_graph_io::{Content, Outputs};
use serde_json::json;

use crate::Error;
use crate::cli::{Answer, Session};

/// Write a synthetic graph
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "\
Examples:
  nodelens generate roles -o graph.csv --labels roles.csv
  nodelens generate power-law --nodes 100000 --edges 2000000 -o graph.txt")]
pub struct Generate {
    /// The kind of graph.
    #[command(subcommand)]
    pub model: Model,
    /// The edge list to write: .csv, .tsv or .txt; - is standard output
    #[arg(short, long, global = true, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Also write each node's role or community
    #[arg(long, global = true, value_name = "FILE")]
    pub labels: Option<PathBuf>,
}

/// A kind of graph, with its sizes.
#[derive(Debug, Clone, Copy, clap::Subcommand)]
pub enum Model {
    /// The ψ paper's graph of Webs, Stars and dStars, whose nodes have known roles
    #[command(visible_alias = "synthetic")]
    Roles {
        /// The copies of each of the three subgraphs, which have 38 nodes together
        #[arg(long, default_value_t = 200)]
        copies: u32,
        /// Join subgraphs as the authors' program does, with one partner per outer node, not as their paper says
        #[arg(long)]
        one_partner: bool,
    },
    /// Heavy-tailed degrees and planted communities, like a social network
    PowerLaw {
        /// The number of nodes
        #[arg(long, default_value_t = PowerLaw::default().nodes)]
        nodes: usize,
        /// The number of edges drawn; repeats merge
        #[arg(long, default_value_t = PowerLaw::default().edges)]
        edges: usize,
        /// The number of communities
        #[arg(long, default_value_t = PowerLaw::default().communities)]
        communities: usize,
        /// The exponent of the degree distribution
        #[arg(long, default_value_t = PowerLaw::default().exponent)]
        exponent: f64,
        /// The share of edges drawn within a community
        #[arg(long, default_value_t = PowerLaw::default().inside)]
        inside: f64,
    },
    /// Edges drawn uniformly from all pairs
    ErdosRenyi {
        /// The number of nodes
        #[arg(long, default_value_t = 1000)]
        nodes: usize,
        /// The number of edges
        #[arg(long, default_value_t = 5000)]
        edges: usize,
    },
    /// Each new node joins earlier ones, chosen by their degree
    BarabasiAlbert {
        /// The number of nodes
        #[arg(long, default_value_t = 1000)]
        nodes: usize,
        /// The edges that each new node brings
        #[arg(long, default_value_t = 3)]
        links: usize,
    },
    /// A rectangular lattice
    Grid {
        /// The number of rows
        #[arg(long, default_value_t = 10)]
        rows: u32,
        /// The number of columns
        #[arg(long, default_value_t = 10)]
        columns: u32,
    },
    /// Two cliques joined by a path
    Barbell {
        /// The nodes in each clique
        #[arg(long, default_value_t = 10)]
        bell: u32,
        /// The nodes on the path
        #[arg(long, default_value_t = 10)]
        bar: u32,
    },
    /// Nodes in a line
    Path(Size),
    /// Nodes in a circle
    Ring(Size),
    /// One node joined to all others
    Star(Size),
    /// A binary tree
    Tree(Size),
    /// Every pair joined
    Complete(Size),
}

/// The size of a graph of fixed shape.
#[derive(Debug, Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Size {
    /// The number of nodes
    #[arg(long, default_value_t = 100)]
    pub nodes: usize,
}

impl Model {
    /// About how many nodes and edges it has.
    fn size(self) -> (usize, f64) {
        match self {
            Self::Roles { copies, .. } => (38 * copies as usize, 400.0 * f64::from(copies)),
            Self::PowerLaw { nodes, edges, .. } | Self::ErdosRenyi { nodes, edges } => {
                (nodes, edges as f64)
            }
            Self::BarabasiAlbert { nodes, links } => (nodes, nodes as f64 * links as f64),
            Self::Grid { rows, columns } => {
                (rows as usize * columns as usize, 2.0 * f64::from(rows) * f64::from(columns))
            }
            Self::Barbell { bell, bar } => {
                (2 * bell as usize + bar as usize, f64::from(bell).powi(2))
            }
            Self::Path(size) | Self::Ring(size) | Self::Star(size) | Self::Tree(size) => {
                (size.nodes, size.nodes as f64)
            }
            Self::Complete(size) => (size.nodes, (size.nodes as f64).powi(2) / 2.0),
        }
    }

    /// Makes the graph, with its labels if it has any.
    pub fn generate(self, seed: u64) -> Result<(Graph, Option<Labels>), Error> {
        let (nodes, edges) = self.size();
        limits::check_nodes(nodes)?;
        limits::check_memory(
            format_args!("a graph of {nodes} nodes and {edges:.0} edges"),
            64.0 * nodes as f64 + 32.0 * edges,
        )?;
        let labelled = |name: &str, Labelled { graph, labels }| {
            Ok((graph, Some(Labels::from_classes(name, &labels))))
        };
        let graph = match self {
            Self::Roles { copies, one_partner } => {
                let joining = if one_partner { Joining::OnePartner } else { Joining::UntilCovered };
                return labelled(
                    "role",
                    RoleGraph { joining, ..RoleGraph::with_copies(copies as usize) }
                        .generate(seed)?,
                );
            }
            Self::PowerLaw { nodes, edges, communities, exponent, inside } => {
                return labelled(
                    "community",
                    PowerLaw { nodes, edges, communities, exponent, inside }.generate(seed)?,
                );
            }
            Self::ErdosRenyi { nodes, edges } => generators::erdos_renyi(nodes, edges, seed)?,
            Self::BarabasiAlbert { nodes, links } => {
                generators::preferential_attachment(nodes, links, seed)?
            }
            Self::Grid { rows, columns } => generators::grid(rows as usize, columns as usize),
            Self::Barbell { bell, bar } => generators::barbell(bell as usize, bar as usize),
            Self::Path(_) => generators::path(nodes),
            Self::Ring(_) => generators::ring(nodes),
            Self::Star(_) => generators::star(nodes),
            Self::Tree(_) => generators::tree(nodes),
            Self::Complete(_) => generators::complete(nodes),
        };
        Ok((graph, None))
    }
}

impl Generate {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        if self.labels.is_some()
            && !matches!(self.model, Model::Roles { .. } | Model::PowerLaw { .. })
        {
            return Err(Error::usage("only the roles and power-law graphs have --labels"));
        }
        let mut outputs = Outputs::default();
        let output = session.claim(&mut outputs, &self.output, Content::Edges)?;
        let label_file = self
            .labels
            .as_ref()
            .map(|path| session.claim(&mut outputs, path, Content::Labels))
            .transpose()?;
        let seed = session.seed;
        let (graph, labels) = session.compute(|_| self.model.generate(seed))?;
        session.write(|| {
            output.write_graph(&graph)?;
            match label_file.zip(labels) {
                Some((file, labels)) => file.write_labels(graph.ids(), &labels),
                None => Ok(()),
            }
        })?;
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let text = format!("wrote {nodes} nodes and {edges} edges to {}", self.output.display());
        Ok(session.answer(json!({ "nodes": nodes, "edges": edges }), text))
    }
}
