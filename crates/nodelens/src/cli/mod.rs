//! The body of the program: arguments in, text and an exit status out. Nothing else prints.

mod choices;
mod commands;
#[cfg(unix)]
mod low_memory;
mod progress;
mod reading;
mod session;
mod signals;
mod wording;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Parser;
use indicatif::MultiProgress;
use nodelens_graph_core::Monitor;
use nodelens_numerics::parallel;

use crate::Error;
use commands::Command;
#[cfg(unix)]
pub use low_memory::RefusingAllocator;
use session::{Answer, Session};
pub use wording::Flags;

const FAILURE: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Tells you which node embedding to use for your graph, and what it learned.
#[derive(Debug, Parser)]
#[command(
    name = "nodelens",
    bin_name = "nodelens",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nodelens compare edges.csv -o out                        which embedding to use, with a report
  nodelens predict edges.csv --labels known.csv -o all.csv a label for every node
  nodelens recommend edges.csv -o links.csv                ten new links for every node
  nodelens groups edges.csv                                its roles, communities and unusual nodes
  nodelens embed edges.csv -o vectors.csv                  vectors for a model of your own
  nodelens score edges.csv mine.emb                        what an embedding of yours has learned"
)]
struct Arguments {
    /// What to do.
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads, which changes no result [default: one per core]
    #[arg(long, global = true, help_heading = "General", value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: Option<u16>,
    /// The seed of all random choices [default: 0]
    #[arg(long, global = true, help_heading = "General", value_name = "N")]
    pub seed: Option<u64>,
    /// Show no progress and no notices
    #[arg(short, long, global = true, help_heading = "General")]
    pub quiet: bool,
    /// Print every method, figure and notice of a comparison, and not only its summary
    #[arg(short, long, global = true, help_heading = "General")]
    pub verbose: bool,
    /// Print one JSON document in place of text
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
}

/// Runs the program, and returns its exit status. `build` is the file that holds this code,
/// which cached results belong to, if that is not the running program.
pub fn main(arguments: impl IntoIterator<Item = OsString>, build: Option<PathBuf>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(message) => {
            message.print().ok();
            return if message.use_stderr() { BAD_USAGE } else { 0 };
        }
    };
    let bars = MultiProgress::new();
    #[cfg(unix)]
    low_memory::spare_addresses();
    signals::stop_cleanly();

    match run(&arguments, &bars, build) {
        Ok(status) => status,
        Err(Error::File(error)) if error.is_closed_pipe() => 0,
        Err(error) => {
            say(&bars, &format!("error: {}", Flags::word(&error.message())));
            if matches!(error, Error::Usage(_)) { BAD_USAGE } else { FAILURE }
        }
    }
}

fn run(arguments: &Arguments, bars: &MultiProgress, build: Option<PathBuf>) -> Result<u8, Error> {
    let seed = arguments.seed.unwrap_or_default();
    let is_verbose = arguments.verbose;
    let mut session =
        Session { seed, is_verbose, stdout_is_taken: arguments.json, build, ..Session::default() };
    if !arguments.quiet {
        session.monitor = monitor_on(bars.clone());
        let bars = bars.clone();
        session.listener = Some(Box::new(move |notice| say(&bars, notice)));
    }
    let threads = arguments.threads.map_or(0, usize::from);
    let answer = parallel::with_threads(threads, move || arguments.command.run(&mut session))
        .map_err(|error| Error::usage(format!("{error}; ask for fewer --threads")))??;

    let text = if arguments.json {
        format!("{:#}", serde_json::Value::from(answer.json))
    } else {
        answer.text
    };
    if !text.is_empty() {
        writeln!(io::stdout(), "{}", text.trim_end())
            .map_err(|cause| nodelens_graph_io::Error::Write { path: "-".into(), cause })?;
    }
    Ok(if answer.is_partial { FAILURE } else { 0 })
}

/// A monitor that shows progress bars, if standard error is a terminal.
pub fn monitor() -> Monitor {
    monitor_on(MultiProgress::new())
}

fn monitor_on(bars: MultiProgress) -> Monitor {
    if io::stderr().is_terminal() {
        Monitor::new(progress::Bars::new(bars))
    } else {
        Monitor::default()
    }
}

/// Writes to standard error. Control characters from users' files must not reach the terminal.
fn say(bars: &MultiProgress, text: &str) {
    let text = text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    bars.suspend(|| writeln!(io::stderr(), "{text}")).ok();
}
