//! What every command is given, and what it gives back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use nodelens_graph_core::{Dataset, Message, Monitor};
use nodelens_graph_io::{Content, Output, Outputs};
use nodelens_pipeline::{Cache, Runner};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Flags;
use crate::{Error, Milestone};

/// Hears a notice.
pub type Listener = Box<dyn Fn(&str) + Send>;

/// The surroundings of one command. The default is silent.
#[derive(Default)]
pub struct Session {
    /// The seed of all random choices.
    pub seed: u64,
    /// Receives progress, and can cancel.
    pub monitor: Monitor,
    /// Hears each notice as soon as it is known. The [`Answer`] lists them all again.
    pub listener: Option<Listener>,
    /// Whether a comparison is printed in full.
    pub is_verbose: bool,
    /// Whether standard output is taken, so that no file may go there.
    pub stdout_is_taken: bool,
    /// The file that holds this code, which cached results belong to. The default is the program.
    pub build: Option<PathBuf>,
    pub(super) notices: Vec<String>,
    pub(super) told: HashSet<String>,
    pub(super) seconds: Seconds,
    pub(super) wrote_to_stdout: bool,
}

/// The time that a command spent on each of its parts.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(super) struct Seconds {
    read: f64,
    compute: f64,
    write: f64,
}

/// What a command has to say.
#[derive(Debug, Clone)]
pub struct Answer {
    /// For programs: its figures, with `notices` and `seconds`.
    pub json: Map<String, Value>,
    /// For people. It is empty if an output file went to standard output.
    pub text: String,
    /// Whether some job failed, though the others finished and their results were written.
    pub is_partial: bool,
}

fn timed<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed().as_secs_f64();
    result
}

impl Session {
    pub(crate) fn read<T>(&mut self, work: impl FnOnce() -> T) -> T {
        timed(&mut self.seconds.read, work)
    }

    pub(crate) fn compute<T>(&mut self, work: impl FnOnce(&Monitor) -> T) -> T {
        timed(&mut self.seconds.compute, || work(&self.monitor))
    }

    pub(crate) fn write<T>(&mut self, work: impl FnOnce() -> T) -> T {
        timed(&mut self.seconds.write, work)
    }

    /// For `work` that writes as it computes, and adds up the time that writing took.
    pub(crate) fn stream<T>(&mut self, work: impl FnOnce(&Monitor, &mut f64) -> T) -> T {
        let mut writing = 0.0;
        let result = self.compute(|monitor| work(monitor, &mut writing));
        self.seconds.compute -= writing;
        self.seconds.write += writing;
        result
    }

    /// Passes on the notices that were not given before.
    pub(crate) fn tell(&mut self, notices: impl IntoIterator<Item = impl Into<Message>>) {
        for notice in notices {
            let notice = Flags::word(&notice.into());
            if self.told.insert(notice.clone()) {
                self.listener.iter().for_each(|listener| listener(&notice));
                self.notices.push(notice);
            }
        }
    }

    /// Says what was understood of the input.
    pub(crate) fn tell_of(&mut self, dataset: &Dataset) {
        self.tell([dataset.summary()]);
        self.tell(dataset.notices.clone());
    }

    /// Follows the run of a plan: passes on its notices, and adds up its times.
    pub(crate) fn follower(&mut self) -> impl FnMut(Milestone) {
        let mut since = Instant::now();
        move |milestone| {
            let seconds = std::mem::replace(&mut since, Instant::now()).elapsed().as_secs_f64();
            match milestone {
                Milestone::Read(dataset) => {
                    self.seconds.read += seconds;
                    self.tell_of(dataset);
                }
                Milestone::Compared(comparison) => {
                    self.seconds.compute += seconds;
                    if !self.is_verbose {
                        self.tell(nodelens_report::brief_notices(comparison));
                    }
                    // The others are left to the JSON and the page.
                    let silenced = self.listener.take_if(|_| !self.is_verbose);
                    self.tell(nodelens_report::notices(comparison));
                    self.listener = self.listener.take().or(silenced);
                }
                Milestone::Written => self.seconds.write += seconds,
            }
        }
    }

    /// Claims a file that the user named, which may be standard output.
    pub(crate) fn claim(
        &mut self,
        outputs: &mut Outputs,
        path: &Path,
        content: Content,
    ) -> Result<Output, Error> {
        let output = outputs.claim(path, content)?;
        if output.is_standard_output() {
            if self.stdout_is_taken || self.wrote_to_stdout {
                return Err(Error::usage(
                    "standard output is taken by --json or another output; name a file",
                ));
            }
            self.wrote_to_stdout = true;
        }
        Ok(output)
    }

    /// A runner that keeps results in the folder `cache`, if there is one.
    pub fn runner(&self, cache: Option<&Path>) -> Result<Runner<'static>, Error> {
        let cache = cache.map(|folder| Cache::open(folder, self.build.as_deref()));
        let cache = cache.transpose()?.unwrap_or_default();
        Ok(Runner { cache, monitor: self.monitor.clone(), ..Runner::default() })
    }

    /// Ends the command. `figures` serialises as an object.
    pub(crate) fn answer(&mut self, figures: impl Serialize, text: impl Into<String>) -> Answer {
        let mut json = match serde_json::json!(figures) {
            Value::Object(json) => json,
            other => unreachable!("a command answered with {other}"),
        };
        json.insert("notices".into(), std::mem::take(&mut self.notices).into());
        json.insert("seconds".into(), serde_json::json!(std::mem::take(&mut self.seconds)));
        let text =
            if std::mem::take(&mut self.wrote_to_stdout) { String::new() } else { text.into() };
        Answer { json, text, is_partial: false }
    }
}
