//! Puts results into the terms of a front end.

use nodelens_graph_core::{Argument, Origin, Parameter};
use serde::{Deserialize, Serialize};

use crate::{Comparison, Recipe};

/// How a front end spells what its users would type.
pub trait Wording {
    /// An argument that a notice or an error names, as a flag or a keyword.
    fn argument(&self, argument: &Argument) -> String;
    /// The command that makes an embedding of the graph that came from `origin`.
    fn command(&self, recipe: &Recipe, origin: Option<&Origin>) -> String;
    /// The command that does `job`, such as `predict`, on that graph and writes the file `output`.
    fn job(&self, _job: &str, _origin: &Origin, _output: &str) -> Option<String> {
        None
    }
}

/// A command that does one of the jobs that an embedding is wanted for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NextStep {
    /// What it is for: "predict club for every node".
    pub purpose: String,
    /// What to type.
    pub command: String,
}

impl Comparison {
    /// Spells out the arguments in every message, and gives each entry its `command`.
    pub fn word(&mut self, wording: &dyn Wording) {
        self.next_steps = self.jobs(wording);
        let mut messages = Vec::from_iter(&mut self.notices);
        messages.push(&mut self.graph.summary);
        messages.extend(self.graph.motifs.iter_mut().flat_map(|profile| &mut profile.notices));
        let omissions = self.left_out.iter_mut().chain(&mut self.failures);
        messages.extend(omissions.map(|omission| &mut omission.reason));
        for entry in self.ranking.iter_mut().chain(&mut self.link_baselines) {
            if let Some(recipe) = &entry.recipe {
                entry.command = Some(wording.command(recipe, self.graph.origin.as_ref()));
            }
            messages.extend(&mut entry.notices);
        }
        for message in messages {
            *message = message.worded(|argument| wording.argument(argument)).into();
        }
    }

    /// The jobs that this graph has the inputs for, the one that was asked about first.
    fn jobs(&self, wording: &dyn Wording) -> Vec<NextStep> {
        let unnamed = Origin { path: "GRAPH".into(), arguments: Vec::new() };
        let origin = self.graph.origin.as_ref().unwrap_or(&unnamed);
        let step = |purpose: &str, job, origin: &Origin, output| {
            Some(NextStep { purpose: purpose.into(), command: wording.job(job, origin, output)? })
        };
        let predict = self.labels.as_ref().and_then(|label| {
            let placeholder = [Parameter::Labels.set_to("LABELS")];
            let given = &self.graph.label_arguments[..];
            let further = if given.is_empty() { &placeholder } else { given }.iter();
            let is_new =
                |new: &&Argument| origin.arguments.iter().all(|it| it.parameter != new.parameter);
            let arguments =
                origin.arguments.iter().chain(further.filter(is_new)).cloned().collect();
            let origin = Origin { arguments, path: origin.path.clone() };
            step(&format!("predict {label} for every node"), "predict", &origin, "predictions.csv")
        });
        let recommend = step("suggest new links", "recommend", origin, "links.csv");
        let groups = step("list each node's role and community", "groups", origin, "groups.csv");
        [predict, recommend, groups].into_iter().flatten().collect()
    }
}
