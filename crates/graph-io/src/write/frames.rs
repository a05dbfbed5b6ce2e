//! Typed columns, written whole or batch by batch.

use std::borrow::Borrow;
use std::io::{self, Write};
use std::sync::Arc;

use nodelens_graph_core::{Dataset, NodeNames};

use super::formats::{id_column, write_rows};
use super::outputs::Output;
use crate::text::{cells, numbers};
use crate::{Error, Frame, Texts, Values, parquet};

impl Output {
    /// Writes typed columns under their names. In text, a gap is empty and a list is in brackets.
    pub fn write_frame(&self, frame: &Frame) -> Result<(), Error> {
        self.write_frames([Ok(frame)])
    }

    /// Writes frames with the same columns as one table, holding one at a time. If making one
    /// fails, no file appears.
    pub fn write_frames<F: Borrow<Frame>, E: From<Error>>(
        &self,
        frames: impl IntoIterator<Item = Result<F, E>>,
    ) -> Result<(), E> {
        let (mut failure, mut names) = (None, None);
        let checked = |frame: Result<F, E>| {
            let frame = frame
                .and_then(|frame| Ok(self.check(frame.borrow(), &mut names).map(|()| frame)?));
            frame.map_err(|error| failure = Some(error)).ok()
        };
        let mut has_ended = false;
        let written = self.write(|out| {
            // A last step that is reached only if no frame failed.
            let end = std::iter::from_fn(|| {
                has_ended = true;
                None
            });
            let frames = frames.into_iter().chain(end).map_while(checked);
            if self.is_parquet() {
                parquet::write(out, frames)?;
            } else {
                write_text(out, frames, self.separator())?;
            }
            if has_ended { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        });
        failure.map_or(written.map_err(E::from), Err)
    }

    /// Refuses a ragged frame, or one whose names are not the `first` frame's.
    fn check(&self, frame: &Frame, first: &mut Option<Vec<String>>) -> Result<(), Error> {
        let rows = frame.columns.first().map_or(0, Values::len);
        let is_regular = frame.names.len() == frame.columns.len()
            && frame.columns.iter().all(|it| it.len() == rows)
            && frame.names == *first.get_or_insert_with(|| frame.names.clone());
        let fault = || self.failed(io::Error::other("its columns differ in length or lack names"));
        is_regular.then_some(()).ok_or_else(fault)
    }
}

fn write_text(
    out: &mut dyn Write,
    frames: impl Iterator<Item = impl Borrow<Frame>>,
    separator: u8,
) -> io::Result<()> {
    for (number, frame) in frames.enumerate() {
        let Frame { names, columns, .. } = frame.borrow();
        if number == 0 {
            out.write_all(&header(names, separator))?;
        }
        write_rows(out, columns.first().map_or(0, Values::len), columns.len(), |line, row| {
            for (at, values) in columns.iter().enumerate() {
                line.extend((at > 0).then_some(separator));
                match values {
                    Values::Numbers(all) if !all[row].is_nan() => numbers::write(line, all[row]),
                    other => match other.cell(row) {
                        cell if cell.is_empty() => {}
                        cell => cells::write(line, &cell, separator),
                    },
                }
            }
        })?;
    }
    Ok(())
}

fn header(names: &[String], separator: u8) -> Vec<u8> {
    let mut header = Vec::new();
    for (at, name) in names.iter().enumerate() {
        header.extend((at > 0).then_some(separator));
        // As the names of ends and ids they need no quotes, which only cells of data get.
        match name.as_str() {
            "id" | "source" => header.extend(name.bytes()),
            name => cells::write(&mut header, name, separator),
        }
    }
    header.push(b'\n');
    header
}

/// Makes columns of a dataset's nodes that match the user's own: without the prefix of a side, and
/// of whole numbers if all ids are.
#[derive(Debug, Clone)]
pub struct NodeColumn {
    ids: Values,
    names: Option<Arc<NodeNames>>,
}

impl NodeColumn {
    /// Reads the ids of all nodes.
    pub fn of(dataset: &Dataset) -> Self {
        let ids = id_column(dataset.graph.nodes().map(|node| dataset.own_id(node)));
        Self { ids, names: dataset.names.clone() }
    }

    /// The readable name of each of `nodes`, if the dataset has names.
    pub fn names(&self, nodes: impl Iterator<Item = u32>) -> Option<Values> {
        let names = self.names.as_ref()?;
        Some(Values::Texts(nodes.map(|node| names.get(node).unwrap_or("")).collect()))
    }

    /// A row for each of `nodes`.
    pub fn values(&self, nodes: impl Iterator<Item = u32>) -> Values {
        match &self.ids {
            Values::Integers(ids) => {
                Values::Integers(nodes.map(|node| ids[node as usize]).collect())
            }
            ids => {
                let Texts { names, codes } = &*ids.texts();
                let codes = nodes.map(|node| codes[node as usize]).collect();
                Values::Texts(Texts { names: names.clone(), codes })
            }
        }
    }
}
