//! `cargo xtask bench`.

use std::path::PathBuf;

use anyhow::Result;
use nodelens::graph::Monitor;
use nodelens_bench_harness::bench::{self, Programs};

/// The hidden command by which this program stands in for `nodelens`, to save a second build.
pub const AS_NODELENS: &str = "nodelens";

/// Time nodelens beside its peers, and print the ratios. Needs Python 3.11 and an idle machine
#[derive(Debug, clap::Args)]
pub struct Bench {
    /// The tasks to time [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(bench::tasks()))]
    tasks: Vec<String>,
    /// Time nodelens alone, which takes a minute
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
        let programs =
            Programs::set_up((std::env::current_exe()?, AS_NODELENS), &self.output, threads)?;
        let mut measured = Vec::new();
        for task in bench::tasks()
            .filter(|task| self.tasks.is_empty() || self.tasks.iter().any(|asked| asked == task))
        {
            eprintln!("timing {task}");
            measured.push(bench::measure(task, !self.no_peers, &programs, &Monitor::default())?);
            std::fs::write(
                self.output.join("bench.json"),
                serde_json::to_string_pretty(&measured)?,
            )?;
            std::fs::write(self.output.join("bench.md"), bench::table(&measured).to_markdown())?;
        }
        println!("{}", bench::thread_table(&measured).to_text());
        if !self.no_peers {
            println!("{}", bench::table(&measured).to_text());
        }
        Ok(())
    }
}

/// Acts as `nodelens`, and then reports the memory that it took.
pub fn as_nodelens() -> u8 {
    let status = nodelens::cli::main(std::env::args_os().skip(1), None);
    bench::report_peak_memory().iter().for_each(|line| eprintln!("{line}"));
    status
}
