//! The ids in an edge list's two columns of ends.

use nodelens_graph_core::IdInterner;

use super::columns::Columns;
use super::edges::Edges;
use super::layout_checks;
use super::sides::SideEvidence;
use crate::error::{Fault, Parsed};
use crate::frame::Heading;
use crate::text::spelling;

impl Edges {
    /// Notes where the ends came from, and undoes what a program did to whole numbers in them,
    /// unless they `are_literal`.
    pub fn settle_ids(
        &mut self,
        heading: &Heading,
        columns: &Columns,
        are_literal: bool,
    ) -> Parsed<()> {
        self.end_columns = Some(columns.ends);
        self.sides = SideEvidence::Columns(columns.ends.map(|end| heading.name(end).to_owned()));
        if layout_checks::are_plain_numbers(&self.ids) {
            return Ok(());
        }
        if !are_literal && self.ids.iter().any(spelling::may_be_respelled) {
            // The order of the ids depends on how threads shared the file.
            let rounded = self.ids.iter().filter(|id| spelling::rounding_fault(id).is_some());
            if let Some(message) = rounded.min().and_then(spelling::rounding_fault) {
                return Err(Fault::new(message));
            }
            self.respell();
        }
        self.notices.extend(layout_checks::odd_ids(&self.ids));
        Ok(())
    }

    /// Each column has its own way to spell numbers.
    fn respell(&mut self) {
        let (seen, mut ids) = (self.ends_of_nodes(), IdInterner::default());
        let mut new_nodes = vec![[0; 2]; seen.len()];
        for end in 0..2 {
            let nodes = (0..seen.len()).filter(|&node| seen[node][end]);
            let spelled = nodes.clone().map(|node| self.ids.get(node as u32));
            let plain = spelling::whole_numbers(spelled.clone());
            for (at, (node, id)) in nodes.zip(spelled).enumerate() {
                new_nodes[node][end] = ids.intern(plain.as_ref().map_or(id, |plain| &plain[at]));
            }
        }
        for (id, _) in self.ids.iter().zip(&seen).filter(|(_, own)| **own == [false; 2]) {
            ids.intern(id);
        }
        for ends in &mut self.rows.ends {
            *ends = [0, 1].map(|end| new_nodes[ends[end] as usize][end]);
        }
        self.ids = ids.finish();
    }
}
