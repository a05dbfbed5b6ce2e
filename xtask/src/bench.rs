//! `cargo xtask bench`.

use std::path::PathBuf;

use anyhow::Result;
use nodelens::report::Table;
use nodelens_bench_harness::bench::{self, Programs, costs, scale, shapes, tables};

/// The hidden command by which this program stands in for `nodelens`, to save a second build.
pub const AS_NODELENS: &str = "nodelens";

/// Time nodelens beside its peers, and print the ratios. Needs Python 3.11 and an idle machine
#[derive(Debug, clap::Args)]
pub struct Bench {
    /// The tasks to time [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(bench::tasks()))]
    tasks: Vec<String>,
    /// Use this graph in place of each task's own: large, a dataset or an edge list. May be repeated
    #[arg(long = "graph", value_name = "GRAPH")]
    graphs: Vec<String>,
    /// Also time the Python package, which this interpreter must have
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// Time the main commands on two million nodes, a grid and a star instead, in half an hour
    #[arg(long, conflicts_with_all = ["tasks", "graphs", "python"])]
    scale: bool,
    /// Fit the times behind the methods' cost estimates instead, in a few minutes
    #[arg(long, conflicts_with_all = ["tasks", "graphs", "python", "scale"])]
    costs: bool,
    /// Time plain compare on a clique, a star and other hard shapes instead, in five minutes
    #[arg(long, conflicts_with_all = ["tasks", "graphs", "python", "scale", "costs"])]
    shapes: bool,
    /// Time nodelens alone
    #[arg(long)]
    no_peers: bool,
    /// The threads of both sides [default: one per core]
    #[arg(long)]
    threads: Option<usize>,
    /// The folder for bench.md, bench.json and scratch files
    #[arg(short, long, default_value = "target/bench")]
    output: PathBuf,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let threads = self.threads.unwrap_or(std::thread::available_parallelism()?.get());
        let mut programs =
            Programs::set_up((std::env::current_exe()?, AS_NODELENS), &self.output, threads)?;
        programs.our_python = self.python.clone();
        let announce = |task: &str, graph: &str| eprintln!("timing {task} {graph}");
        let tables = match self {
            Self { costs: true, .. } => costs::measure(announce)?,
            Self { scale: true, .. } => vec![scale::measure(&programs, announce)?],
            Self { shapes: true, .. } => vec![shapes::measure(&programs, announce)?],
            _ => self.compare(&programs, announce)?,
        };
        let markdown = Vec::from_iter(tables.iter().map(Table::to_markdown)).join("\n");
        std::fs::write(self.output.join("bench.md"), markdown)?;
        tables.iter().for_each(|table| println!("{}", table.to_text()));
        Ok(())
    }

    fn compare(&self, programs: &Programs, announce: impl Fn(&str, &str)) -> Result<Vec<Table>> {
        let is_asked =
            |task: &&str| self.tasks.is_empty() || self.tasks.iter().any(|it| it == task);
        let graphs = self.graphs.iter().map(|graph| Some(graph.as_str()));
        let graphs = graphs.chain(self.graphs.is_empty().then_some(None));
        let (mut measured, monitor) = (Vec::new(), nodelens::cli::monitor());
        for task in bench::tasks().filter(is_asked) {
            for graph in graphs.clone() {
                announce(task, graph.unwrap_or_default());
                match bench::measure(task, graph, !self.no_peers, programs, &monitor) {
                    Ok(found) => measured.push(found),
                    // Not every task suits every graph.
                    Err(error) if graph.is_some() => eprintln!("left out: {error:#}"),
                    Err(error) => return Err(error),
                }
                let json = serde_json::to_string_pretty(&measured)?;
                std::fs::write(self.output.join("bench.json"), json)?;
            }
        }
        let against_peers = (!self.no_peers).then(|| tables::against_peers(&measured));
        Ok([tables::interfaces(&measured)].into_iter().chain(against_peers).collect())
    }
}

/// Acts as `nodelens`, and then reports the memory that it took.
pub fn as_nodelens() -> u8 {
    let status = nodelens::cli::main(std::env::args_os().skip(1), None);
    bench::report_peak_memory().iter().for_each(|line| eprintln!("{line}"));
    status
}
