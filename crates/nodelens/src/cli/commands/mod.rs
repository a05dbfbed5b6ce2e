//! Whole commands. Each is a struct of its arguments, whose `run` reads, computes and writes.

mod compare;
mod embed;
mod evaluate;
mod generate;
mod groups;
mod inspect;
mod methods;
mod motifs;
mod predict;
mod recommend;
mod run;
mod score;

use compare::Compare;
use embed::{Apply, Embed, Walks};
use evaluate::Evaluate;
use generate::Generate;
use groups::Groups;
use inspect::{Features, Info};
use methods::{Completions, Methods};
use motifs::Motifs;
use predict::Predict;
use recommend::{Recommend, Similar};
use run::{Report, Run};
use score::Score;

use super::choices::{FeatureFlags, MethodFlags};
use super::reading::{GraphFlags, LabelFlags, TableFlags};
use super::{Answer, Session};
use crate::Error;

/// Any command.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Compare(Compare),
    Embed(Embed),
    Predict(Predict),
    Recommend(Recommend),
    Similar(Similar),
    Groups(Groups),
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
            Self::Predict(command) => command.run(session),
            Self::Recommend(command) => command.run(session),
            Self::Similar(command) => command.run(session),
            Self::Groups(command) => command.run(session),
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
