//! The named attributes of GraphML's and GML's edges, and the labels of GML's and Pajek's nodes.

use nodelens_graph_core::{Message, NodeIds, Parameter, message};

use super::edges::{Declared, EdgeRows, Edges, parse_weight};
use crate::error::{Fault, Parsed};
use crate::text::numbers::Decimal;
use crate::text::{names, times};
use crate::wording::{mention, some_of};
use crate::{Column, GraphOptions, Weights};

/// Collects edges, and picks their weights and times from their attributes.
pub(super) struct AttributedEdges<'a> {
    options: &'a GraphOptions,
    /// The format's own name for a weight, besides the usual ones.
    weight_name: &'static str,
    rows: EdgeRows,
    /// The attribute that gave the weights.
    used: Option<String>,
    /// The first few attributes, for messages.
    seen: Vec<String>,
}

impl<'a> AttributedEdges<'a> {
    pub fn new(options: &'a GraphOptions, weight_name: &'static str) -> Self {
        Self { options, weight_name, rows: EdgeRows::default(), used: None, seen: Vec::new() }
    }

    /// Adds the edge at `offset`. Of two attributes with one name, the first counts.
    pub fn push<'b>(
        &mut self,
        offset: usize,
        ends: [u32; 2],
        attributes: impl Iterator<Item = (&'b str, &'b str)> + Clone,
    ) -> Parsed<()> {
        for (name, _) in attributes.clone().take(9) {
            if self.seen.len() < 9 && !self.seen.iter().any(|seen| seen == name) {
                self.seen.push(name.to_owned());
            }
        }
        let named = |name: &str| attributes.clone().find(|(key, _)| key.eq_ignore_ascii_case(name));
        let asked = |column: &Column| match column {
            Column::Name(name) => named(name),
            Column::Position(_) => None,
        };
        let weight = match &self.options.weights {
            Weights::Auto => attributes
                .clone()
                .find(|(key, _)| key.len() > 1 && names::is_weight(key))
                .or_else(|| named(self.weight_name)),
            Weights::None => None,
            Weights::Column(column) => asked(column),
        };
        if let Some((name, _)) = weight {
            self.used.get_or_insert_with(|| name.to_owned());
        }
        let fault = |message| Fault::at(offset, message);
        let weight = weight.map(|(_, value)| parse_weight(value.trim(), Decimal::Point));
        let time = self.options.time.as_ref().map(|column| {
            let (_, value) = asked(column).ok_or_else(|| self.unknown(Parameter::Time, column))?;
            times::parse(value.trim(), Decimal::Point).map_err(Message::from)
        });
        let (weight, time) = (weight.transpose().map_err(fault)?, time.transpose().map_err(fault)?);
        self.rows.push(ends, weight, time);
        Ok(())
    }

    fn unknown(&self, parameter: Parameter, column: &Column) -> Message {
        let seen = if self.seen.is_empty() { "none".to_owned() } else { some_of(&self.seen) };
        message!(parameter.set_to(column), " names no attribute of the edge (found: {seen})")
    }

    pub fn finish(self, ids: NodeIds, declared: Declared) -> Parsed<Edges> {
        if let (Weights::Column(column), None) = (&self.options.weights, &self.used) {
            return Err(Fault::new(self.unknown(Parameter::Weights, column)));
        }
        let mut edges = Edges::new(ids, self.rows, declared);
        if self.used.is_none() && !self.seen.is_empty() && self.options.weights == Weights::Auto {
            let seen = some_of(&self.seen);
            edges.remarks.push(message!(
                "ignored the edge attributes {seen} (",
                Parameter::Weights,
                " takes weights from one)"
            ));
        }
        edges.weights_origin = self.used.map(|name| format!("attribute {}", mention(&name)));
        Ok(edges)
    }
}

/// Names the nodes by their labels if all have one and no two are the same.
pub(super) fn apply_labels(edges: &mut Edges, labels: &[impl AsRef<str>]) {
    let present = labels.iter().filter(|label| !label.as_ref().is_empty());
    match NodeIds::new(present) {
        Ok(ids) if ids.len() == edges.ids.len() => edges.ids = ids,
        Ok(ids) if ids.is_empty() => {}
        _ => edges.remarks.push("labels are missing or repeated, so ids name the nodes".into()),
    }
}
