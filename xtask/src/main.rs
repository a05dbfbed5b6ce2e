//! Project automation: experiments, benchmarks and checks.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a program")]

mod experiment;

use clap::Parser;

/// Project automation for nodelens.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
enum Task {
    Experiment(experiment::Experiment),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Experiment(task) => task.run(),
    }
}
