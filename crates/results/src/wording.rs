//! Puts results into the terms of a front end.

use nodelens_graph_core::{Argument, Origin};

use crate::{Comparison, Recipe};

/// How a front end spells what its users would type.
pub trait Wording {
    /// An argument that a notice or an error names, as a flag or a keyword.
    fn argument(&self, argument: &Argument) -> String;
    /// The command that makes an embedding of the graph that came from `origin`.
    fn command(&self, recipe: &Recipe, origin: Option<&Origin>) -> String;
}

impl Comparison {
    /// Spells out the arguments in every message, and gives each entry its `command`.
    pub fn word(&mut self, wording: &dyn Wording) {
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
}
