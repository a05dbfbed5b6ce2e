//! Whole commands. Each is a struct of its arguments, whose `run` reads, computes and writes.

mod compare;
mod embed;
mod evaluate;
mod folder;
mod generate;
mod inspect;
mod methods;
mod motifs;
mod run;
mod score;
mod shared;

pub use compare::Compare;
pub use embed::{Apply, Embed, Walks};
pub use evaluate::{Candidates, Evaluate, Predict};
pub use folder::write_results;
pub use generate::{Generate, Model, Size};
pub use inspect::{Features, Info};
pub use methods::{Completions, Methods};
pub use motifs::{MotifQuery, MotifSurvey, Motifs};
pub use run::{Report, Run, run_plan};
pub use score::Score;
pub use shared::{FeatureFlags, GraphFlags, LabelFlags, MethodFlags, TableFlags};

use crate::{Answer, Error, Session};

/// Any command.
#[derive(Debug, clap::Subcommand)]
#[allow(missing_docs, reason = "the help of each command is the documentation of its struct")]
pub enum Command {
    Compare(Compare),
    Embed(Embed),
    Score(Score),
    #[command(subcommand)]
    Evaluate(Evaluate),
    Apply(Apply),
    Run(Run),
    Report(Report),
    Info(Info),
    Features(Features),
    Motifs(Motifs),
    Walks(Walks),
    Generate(Generate),
    Methods(Methods),
    Completions(Completions),
}

impl Command {
    /// Runs the command on the current thread pool.
    pub fn run(&self, session: &mut Session) -> Result<Answer, Error> {
        match self {
            Self::Compare(command) => command.run(session),
            Self::Embed(command) => command.run(session),
            Self::Score(command) => command.run(session),
            Self::Evaluate(command) => command.run(session),
            Self::Apply(command) => command.run(session),
            Self::Run(command) => command.run(session),
            Self::Report(command) => command.run(session),
            Self::Info(command) => command.run(session),
            Self::Features(command) => command.run(session),
            Self::Motifs(command) => command.run(session),
            Self::Walks(command) => command.run(session),
            Self::Generate(command) => command.run(session),
            Self::Methods(command) => Ok(command.run(session)),
            Self::Completions(command) => Ok(command.run(session)),
        }
    }
}
