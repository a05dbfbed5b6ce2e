//! What the columns of an edge list say besides its ends.

use std::borrow::Cow;

use nodelens_graph_core::{Attribute, Direction, Message, Parameter, message};

use super::columns::{Columns, Role, Slot};
use super::edges::{Declared, Edges, check_weight, parse_weight};
use super::layout::{NO_ENDS, Preview};
use crate::error::{Fault, Parsed};
use crate::frame::{Heading, Table};
use crate::text::numbers::{self, is_number};
use crate::text::{names, times};
use crate::{GraphOptions, Weights, attributes, splits};

impl Edges {
    /// Takes the weights, the times and the extras from typed columns.
    pub fn take_columns(&mut self, table: &Table, columns: &Columns) -> Parsed<()> {
        if let Some(slot) = &columns.weight {
            let weights = table.columns[slot.column()].numbers(parse_weight);
            let weights = weights.map_err(|(row, message)| table.fault(row, message))?;
            for (row, &weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_nan())
            {
                check_weight(weight).map_err(|message| table.fault(row, message))?;
            }
            self.rows.weights = weights.into_owned();
        }
        if let Some(slot) = &columns.time {
            let times = table.columns[slot.column()].numbers(times::parse);
            let times = times.map_err(|(row, message)| table.fault(row, message))?;
            if let Some(row) = times.iter().position(|time| !time.is_finite()) {
                return Err(table.fault(row, "this edge has no time"));
            }
            self.rows.times = Cow::into_owned(times);
        }
        let extras = columns.extras.iter().map(|(role, slot)| (*role, slot.column()));
        self.take_extras(table, &Vec::from_iter(extras))
    }

    /// Takes what the columns of `table` with these roles say. It has a row for each edge.
    pub fn take_extras(&mut self, table: &Table, extras: &[(Role, usize)]) -> Parsed<()> {
        if !self.rows.weights.is_empty() && self.rows.weights.iter().all(|weight| weight.is_nan()) {
            let way_out = Parameter::Weights.set_to("none");
            return Err(table.fault(0, message!("every weight is empty; give ", way_out)));
        }
        for &(role, column) in extras {
            let values = &table.columns[column];
            match role {
                Role::Attribute => {
                    let values = attributes::typed(table, column, None)?;
                    self.attributes.push(Attribute { name: table.heading.title(column), values });
                }
                Role::Split => self.parts = splits::parts(table, column)?,
                Role::Direction => {
                    let words = values.texts();
                    let direction =
                        |row| names::direction(words.get(row)).unwrap_or(Direction::Directed);
                    self.declared = Declared::Each((0..table.rows).map(direction).collect());
                }
                Role::Presence => self.take_presence(table, column)?,
            }
        }
        Ok(())
    }

    /// Marks the pairs that a column of 0 and 1 says are no edges.
    fn take_presence(&mut self, table: &Table, column: usize) -> Parsed<()> {
        let (cells, heading) = (table.columns[column].texts(), &table.heading);
        let flags: Option<Vec<bool>> = cells.names.iter().map(numbers::flag).collect();
        let Some(flags) = flags.filter(|flags| flags.contains(&false) && flags.contains(&true))
        else {
            return Ok(());
        };
        if heading.names.is_none() {
            return Err(Fault::new(message!(
                "column 3 holds only 0 and 1; if 0 means that a pair is no edge, give ",
                Parameter::Weights.set_to(3),
                ", and if every row is an edge, give ",
                Parameter::Weights.set_to("none")
            )));
        }
        let is_edge = |&code: &u32| flags.get(code as usize) != Some(&false);
        self.is_edge = cells.codes.iter().map(is_edge).collect();
        self.presence_column = Some(column);
        Ok(())
    }

    /// Says where the ends and the weights are, and which columns were left alone.
    pub fn describe_columns(
        &mut self,
        preview: &Preview,
        columns: &Columns,
        options: &GraphOptions,
    ) {
        let heading = &preview.heading;
        let noun = if columns.ends == NO_ENDS { "edge attribute" } else { "column" };
        match &columns.weight {
            Some(Slot::Cell(column)) => {
                self.weights_origin = Some(format!("{noun} {}", heading.label(*column)));
                self.are_distances = names::is_distance(heading.name(*column));
            }
            Some(Slot::Attribute(Some(name))) => self.are_distances = names::is_distance(name),
            _ => {}
        }
        if ![[0, 1], NO_ENDS].contains(&columns.ends) {
            let [source, target] = columns.ends.map(|end| heading.label(end));
            self.remarks.push(message!("edges lead from column {source} to column {target}"));
        }
        self.remarks.extend(self.presence_remark(heading));
        let is_unused = |&at: &usize| {
            let is_idle = columns.extras.contains(&(Role::Presence, Slot::Cell(at)));
            !columns.uses(at) || (is_idle && self.presence_column.is_none())
        };
        let unused = Vec::from_iter((0..heading.width).filter(is_unused).take(64));
        if unused.is_empty() {
            return;
        }
        let (plural, labels) = (if unused.len() > 1 { "s" } else { "" }, heading.labels(&unused));
        let mut remark = message!("ignored {noun}{plural} {labels}");
        let is_numeric = |&at: &usize| !heading.is_index(at) && preview.column(at).any(is_number);
        if columns.weight.is_none()
            && options.weights == Weights::Auto
            && let Some(column) = unused.into_iter().find(is_numeric)
        {
            let way_out = heading.argument(Parameter::Weights, column);
            remark = message!(remark, " (", way_out, " takes weights from it)");
        }
        self.remarks.push(remark);
    }

    fn presence_remark(&self, heading: &Heading) -> Option<Message> {
        let label = heading.label(self.presence_column?);
        let pairs = crate::wording::count(self.is_edge.iter().filter(|&&is| !is).count(), "pair");
        let way_out = Parameter::Weights.set_to("none");
        Some(message!("left out {pairs} whose {label} is 0 (", way_out, " keeps them)"))
    }
}
