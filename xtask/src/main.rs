//! Project automation: experiments, benchmarks and checks.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a program")]

mod bench;
mod ci;
mod experiment;

use clap::Parser;

/// Project automation for nodelens.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
enum Task {
    Experiment(experiment::Experiment),
    Bench(bench::Bench),
    Ci(ci::Ci),
}

fn main() -> anyhow::Result<()> {
    if std::env::args_os().nth(1).is_some_and(|first| first == bench::AS_NODELENS) {
        std::process::exit(bench::as_nodelens().into());
    }
    match Task::parse() {
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
        Task::Experiment(task) => task.run(),
    }
}
