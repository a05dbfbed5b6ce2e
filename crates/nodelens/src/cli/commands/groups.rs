//! `groups`: the graph in plain words.

use std::path::PathBuf;

use nodelens_graph_core::wording::count;
use nodelens_graph_io::{Content, Inputs, Outputs};

use super::{GraphFlags, LabelFlags, TableFlags};
use crate::cli::{Answer, Session};
use crate::{Error, GroupsOptions};

/// Describe a graph in plain words: its roles, its communities and its unusual nodes
#[derive(Debug, Clone, clap::Args)]
#[command(
    mut_arg("labels", |it| it.help("Classes or numbers of some or all nodes, to describe the groups by")),
    after_help = "\
Examples:
  nodelens groups edges.csv
  nodelens groups routes.csv --attributes airports.csv --names city -o groups.csv"
)]
pub struct Groups {
    /// The graph.
    #[command(flatten)]
    pub graph: GraphFlags,
    /// The labels.
    #[command(flatten)]
    pub labels: LabelFlags,
    /// Also write each node's community, role and unusualness: .csv, .tsv or .parquet; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also write the description as a page, with more of the communities
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// The number of roles [default: as many as differ clearly, up to 8]
    #[arg(long, value_name = "N")]
    pub roles: Option<usize>,
    /// Above 1 gives more and smaller communities, below 1 fewer and larger ones
    #[arg(long, value_name = "R", default_value_t = GroupsOptions::default().resolution)]
    pub resolution: f64,
}

impl Groups {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        let &Self { roles, resolution, .. } = self;
        let options = GroupsOptions { roles, resolution, seed: session.seed, ..Default::default() };
        options.validate().map_err(Error::usage)?;
        let files =
            self.graph.files_with(Inputs::default(), &TableFlags::default(), Some(&self.labels));
        let mut outputs = Outputs::new(files.paths());
        let mut claim = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|path| session.claim(&mut outputs, path, content)).transpose()
        };
        let (table, page) =
            (claim(&self.output, Content::Frame)?, claim(&self.report, Content::Other)?);

        let dataset = session.read(|| files.load())?;
        session.tell_of(&dataset);
        let groups = session.compute(|monitor| crate::groups(&dataset, &options, monitor))?;
        session.tell(groups.notices.clone());
        let mut text = nodelens_report::groups_text(&groups);
        if let Some(file) = page {
            session
                .write(|| file.write_bytes(nodelens_report::groups_html(&groups, &dataset.name)))?;
        }
        if let Some(file) = table {
            let frame = crate::groups_frame(&groups, &dataset).expect("they are of this dataset");
            session.write(|| file.write_frame(&frame))?;
            let nodes = count(groups.nodes, "node");
            text += &format!("\nwrote the groups of {nodes} to {}", file.path().display());
        }
        Ok(session.answer(groups, text))
    }
}
