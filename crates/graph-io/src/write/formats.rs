//! The text and bytes of each kind of output.

use std::io::{self, Write};

use ndarray_npy::{WriteNpyError, WriteNpyExt};
use nodelens_graph_core::{LabelValues, Labels, NodeIds, NodeTable};
use rayon::prelude::*;
use serde::Serialize;

use super::outputs::{Output, Sink};
use crate::text::{cells, numbers, spelling};
use crate::{Error, Frame, Values};

impl Output {
    /// Writes bytes as they are.
    pub fn write_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write(|out| out.write_all(bytes.as_ref()))
    }

    /// Writes a value as indented JSON.
    pub fn write_json(&self, value: &impl Serialize) -> Result<(), Error> {
        self.write(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }

    /// Writes a table. The ids of `NAME.npy` go to `NAME.ids.txt`, one to a line.
    pub fn write_table(&self, table: &NodeTable) -> Result<(), Error> {
        let (rows, columns) = table.values().dim();
        match self.format {
            "json" => self.write(|out| write_json_table(out, table)),
            "parquet" => {
                let mut frame = Frame::from(table);
                frame.columns[0] = id_column(table.ids().iter());
                self.write_frame(&frame)
            }
            "npy" => self.write_npy(table).map_err(|cause| self.failed(cause)),
            format => self.write(|out| {
                let spelling = self.spelling(table.ids().iter())?;
                match format {
                    "emb" => writeln!(out, "{rows} {columns}")?,
                    _ => spelling.header(out, ["id"], table.columns())?,
                }
                write_rows(out, rows, columns + 1, |line, node| {
                    spelling.row(line, &[node as u32], table.row(node as u32).iter().copied());
                })
            }),
        }
    }

    /// Writes labels as `id,NAME`. If nodes have several classes, the column `NAME` repeats in
    /// text, and holds lists in Parquet.
    pub fn write_labels(&self, ids: &NodeIds, labels: &Labels) -> Result<(), Error> {
        if self.is_parquet() {
            return self.write_frame(&label_frame(ids, labels));
        }
        self.write(|out| {
            let spelling = self.spelling(ids.iter())?;
            let width = match &labels.values {
                LabelValues::Classes(classes) => classes.of_node.iter().map(Vec::len).max(),
                LabelValues::Numbers(_) => None,
            };
            let width = width.unwrap_or(1);
            spelling.header(out, ["id"], std::iter::repeat_n(&labels.name, width))?;
            write_rows(out, labels.nodes.len(), 1 + width, |line, row| {
                let node = &labels.nodes[row..=row];
                match &labels.values {
                    LabelValues::Numbers(values) => spelling.row(line, node, [values[row]]),
                    LabelValues::Classes(classes) => {
                        spelling.row(line, node, []);
                        for slot in 0..width {
                            line.push(spelling.separator);
                            if let Some(&class) = classes.of_node[row].get(slot) {
                                cells::write(
                                    line,
                                    &classes.names[class as usize],
                                    spelling.separator,
                                );
                            }
                        }
                    }
                }
            })
        })
    }

    /// Starts a file of walks, one to a line, which takes them in batches.
    pub fn write_walks(&self, ids: &NodeIds) -> Result<WalkWriter<'_>, Error> {
        let start = || {
            Ok(WalkWriter {
                output: self,
                spelling: self.spelling(ids.iter())?,
                sink: self.open()?,
            })
        };
        start().map_err(|cause| self.failed(cause))
    }

    pub(super) fn write(
        &self,
        content: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        let write = || {
            let mut sink = self.open()?;
            content(&mut sink.writer)?;
            Sink::finish([sink])
        };
        write().map_err(|cause| self.failed(cause))
    }

    fn write_npy(&self, table: &NodeTable) -> io::Result<()> {
        let (mut values, mut ids) = (self.open()?, self.open_ids()?);
        table.values().write_npy(&mut values.writer).map_err(|error| match error {
            WriteNpyError::Io(error) => error,
            error => io::Error::other(error),
        })?;
        if let Some(ids) = &mut ids {
            let spelling = self.spelling(table.ids().iter())?;
            write_rows(&mut ids.writer, table.ids().len(), 1, |line, node| {
                spelling.row(line, &[node as u32], []);
            })?;
        }
        Sink::finish(ids.into_iter().chain([values]))
    }

    pub(super) fn is_parquet(&self) -> bool {
        self.format == "parquet"
    }

    pub(super) fn separator(&self) -> u8 {
        match self.format {
            "csv" => b',',
            "tsv" | "npy" => b'\t',
            _ => b' ',
        }
    }

    pub(super) fn spelling<'a>(&self, ids: impl Iterator<Item = &'a str>) -> io::Result<Spelling> {
        let separator = self.separator();
        let (mut text, mut offsets) = (Vec::new(), vec![0]);
        for id in ids {
            if id.is_empty() {
                return Err(io::Error::other("a node's id is empty, which reads back as no id"));
            }
            cells::write(&mut text, id, separator);
            offsets.push(text.len());
        }
        Ok(Spelling { separator, text, offsets })
    }
}

/// A file of walks that is being written. Unless it is finished, it does not appear.
pub struct WalkWriter<'a> {
    output: &'a Output,
    spelling: Spelling,
    sink: Sink<'a>,
}

impl WalkWriter<'_> {
    /// Appends walks, each a list of nodes.
    pub fn write(&mut self, walks: &[impl AsRef<[u32]> + Sync]) -> Result<(), Error> {
        let length = walks.first().map_or(1, |walk| walk.as_ref().len());
        let row =
            |line: &mut Vec<u8>, walk: usize| self.spelling.row(line, walks[walk].as_ref(), []);
        let written = write_rows(&mut self.sink.writer, walks.len(), length, row);
        written.map_err(|cause| self.output.failed(cause))
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<(), Error> {
        Sink::finish([self.sink]).map_err(|cause| self.output.failed(cause))
    }
}

/// The cell of every id, spelled once for all the rows that it is in.
pub(super) struct Spelling {
    pub separator: u8,
    text: Vec<u8>,
    offsets: Vec<usize>,
}

impl Spelling {
    pub fn header<const N: usize>(
        &self,
        out: &mut dyn Write,
        ids: [&str; N],
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> io::Result<()> {
        let mut line = ids.map(str::as_bytes).join(&self.separator);
        for name in names {
            line.push(self.separator);
            cells::write(&mut line, name.as_ref(), self.separator);
        }
        line.push(b'\n');
        out.write_all(&line)
    }

    #[inline]
    pub fn row(&self, line: &mut Vec<u8>, nodes: &[u32], values: impl IntoIterator<Item = f64>) {
        for (at, &node) in nodes.iter().enumerate() {
            line.extend((at > 0).then_some(self.separator));
            let node = node as usize;
            line.extend_from_slice(&self.text[self.offsets[node]..self.offsets[node + 1]]);
        }
        for value in values {
            line.push(self.separator);
            numbers::write(line, value);
        }
    }
}

/// Ids as whole numbers if they all are, so that they match the user's own columns, or as text.
pub fn id_column<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> Values {
    let whole = |id: &str| id.parse().ok().filter(|_| spelling::is_plain_whole(id));
    let integers = ids.clone().map(whole).collect::<Option<_>>();
    integers.map_or_else(|| Values::Texts(ids.collect()), Values::Integers)
}

/// Labels as a column of ids, and one of numbers, of classes or of lists of classes.
fn label_frame(ids: &NodeIds, labels: &Labels) -> Frame {
    let values = match &labels.values {
        LabelValues::Numbers(numbers) => Values::Numbers(numbers.clone()),
        LabelValues::Classes(classes) => {
            let names = classes.of_node.iter().flatten().map(|&at| &classes.names[at as usize]);
            let items = Values::Texts(names.collect());
            let mut offsets = vec![0];
            classes
                .of_node
                .iter()
                .for_each(|own| offsets.push(offsets[offsets.len() - 1] + own.len()));
            if classes.is_multi_label() {
                Values::Lists { offsets, items: items.into() }
            } else {
                items
            }
        }
    };
    Frame::new([
        ("id", id_column(labels.nodes.iter().map(|&node| ids.get(node)))),
        (&labels.name, values),
    ])
}

/// Formats rows of about `width` cells in parallel, and writes them in order.
pub(super) fn write_rows(
    out: &mut dyn Write,
    rows: usize,
    width: usize,
    format: impl Fn(&mut Vec<u8>, usize) + Sync,
) -> io::Result<()> {
    let block = (16_384 / width.max(1)).max(1);
    let mut buffers = vec![Vec::new(); 4 * rayon::current_num_threads()];
    for first in (0..rows).step_by(block * buffers.len()) {
        buffers.par_iter_mut().enumerate().for_each(|(at, slot)| {
            // Neighbouring slots share a cache line, so each thread works on a local vector.
            let mut buffer = std::mem::take(slot);
            buffer.clear();
            for row in first + at * block..rows.min(first + (at + 1) * block) {
                format(&mut buffer, row);
                buffer.push(b'\n');
            }
            *slot = buffer;
        });
        buffers.iter().try_for_each(|buffer| out.write_all(buffer))?;
    }
    Ok(())
}

fn write_json_table(out: &mut dyn Write, table: &NodeTable) -> io::Result<()> {
    let (rows, columns) = table.values().dim();
    let names = serde_json::to_string(table.columns())?;
    let ids = serde_json::to_string(&Vec::from_iter(table.ids().iter()))?;
    writeln!(out, "{{\n\"columns\": {names},\n\"ids\": {ids},\n\"values\": [")?;
    write_rows(out, rows, columns, |line, node| {
        line.push(b'[');
        for (at, &value) in table.row(node as u32).iter().enumerate() {
            line.extend((at > 0).then_some(b','));
            numbers::write(line, value);
        }
        line.extend_from_slice(if node + 1 < rows { b"]," } else { b"]" });
    })?;
    writeln!(out, "]\n}}")
}
