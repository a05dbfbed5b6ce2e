//! A table in one Parquet file or in several parts, with the index that pandas keeps beside it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use nodelens_graph_core::limits::{check_dimension, check_memory};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::SchemaDescriptor;
use rayon::prelude::*;
use serde_json::Value;

use super::decoding;
use crate::error::{Fault, Parsed};
use crate::frame::{Heading, RowNumbers, Table, Texts, Values};
use crate::source::Source;
use crate::wording::quote;

/// The footers of a table's parts, and the bytes that they describe.
pub(crate) struct ParquetTable {
    parts: Vec<Part>,
    names: Vec<String>,
    has_row_numbers: bool,
}

struct Part {
    reader: SerializedFileReader<Bytes>,
    /// Where the values of each of the table's columns are.
    columns: Vec<Stored>,
}

#[derive(Clone)]
enum Stored {
    /// In the file's column with this number.
    Leaf(usize),
    /// In the name of a folder such as `year=2024`.
    Folder(String),
    /// In pandas' note that its index counts from `start` in steps.
    Range { start: i64, step: i64 },
}

/// The library trusts a file in places, and panics where one is damaged.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> Parsed<T> {
    let cause = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(error)) => quote(&error.to_string()),
        Err(_) => "it contradicts itself".to_owned(),
    };
    Err(Fault::new(format!(
        "this Parquet file is damaged, cut short, or packed with something other than snappy, \
         zstd or gzip: {cause}"
    )))
}

impl ParquetTable {
    pub fn open(source: Source) -> Parsed<Self> {
        let ranges = source.part_ranges();
        let bytes = Bytes::from(source.bytes);
        let mut table = Self { parts: Vec::new(), names: Vec::new(), has_row_numbers: false };
        for (path, range) in ranges {
            let reader = guarded(|| SerializedFileReader::new(bytes.slice(range)))?;
            let (mut columns, has_row_numbers) = stored_columns(&reader);
            let inside = path.strip_prefix(&source.path).ok().and_then(|path| path.parent());
            let folders =
                inside.into_iter().flatten().filter_map(|it| it.to_str()?.split_once('='));
            columns
                .extend(folders.map(|(name, value)| (name.into(), Stored::Folder(value.into()))));
            check_dimension(columns.len().saturating_sub(1))?;
            let (names, columns): (Vec<String>, _) = columns.into_iter().unzip();
            if table.parts.is_empty() {
                (table.names, table.has_row_numbers) = (names, has_row_numbers);
            } else if names != table.names {
                let part = path.display();
                return Err(Fault::new(format!("{part} has other columns than the first part")));
            }
            table.parts.push(Part { reader, columns });
        }
        // Each part would count its rows from 0.
        table.has_row_numbers &= table.parts.len() == 1;
        Ok(table)
    }

    /// The row groups that hold the first rows, if there is room for so many `columns` of them.
    pub fn groups(&self, columns: usize, max_rows: usize) -> Parsed<Vec<Group<'_>>> {
        let (mut groups, mut rows, mut values) = (Vec::new(), 0, 0.0);
        for part in &self.parts {
            let mut first_row = 0;
            for (number, group) in part.reader.metadata().row_groups().iter().enumerate() {
                let length = usize::try_from(group.num_rows()).unwrap_or(0).min(max_rows - rows);
                groups.extend((length > 0).then_some(Group { part, number, first_row, length }));
                (rows, first_row) = (rows + length, first_row + length);
                let widest = group.columns().iter().map(|chunk| chunk.num_values()).max();
                let items = widest.unwrap_or(0) as f64 / group.num_rows().max(1) as f64;
                values += length as f64 * (columns as f64 + items.max(0.0));
            }
        }
        check_memory("the table", 24.0 * values)?;
        Ok(groups)
    }

    /// Decodes the first rows of the wanted columns. The other columns are left without rows.
    pub fn read(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        max_rows: usize,
    ) -> Parsed<Table<'static>> {
        let wanted = Vec::from_iter((0..self.names.len()).filter(|&at| is_wanted(at)));
        let groups = self.groups(wanted.len(), max_rows)?;
        let rows = groups.iter().map(|group| group.length).sum();
        let read = |&column: &usize| {
            let parts = groups.par_iter().map(|group| group.read(column));
            // Collecting first makes the fault that is reported the first one.
            let parts: Vec<Parsed<Values>> = parts.collect();
            parts.into_iter().collect::<Parsed<_>>().map(Values::concatenate)
        };
        let read: Vec<Parsed<Values>> = wanted.par_iter().map(read).collect();
        let mut columns = vec![Values::default(); self.names.len()];
        for (at, values) in wanted.into_iter().zip(read) {
            columns[at] = values?;
        }
        Ok(Table {
            heading: Heading::named(self.names.clone()),
            rows: if columns.is_empty() { 0 } else { rows },
            columns,
            row_numbers: if self.has_row_numbers {
                RowNumbers::Index
            } else {
                RowNumbers::Meaningless
            },
            line_of: None,
            notices: Vec::new(),
        })
    }
}

/// The first rows of a row group.
pub(crate) struct Group<'a> {
    part: &'a Part,
    number: usize,
    /// Within the part.
    first_row: usize,
    pub length: usize,
}

impl Group<'_> {
    pub fn read(&self, column: usize) -> Parsed<Values> {
        guarded(|| self.decode(column))
    }

    fn decode(&self, column: usize) -> Result<Values, ParquetError> {
        let reader = &self.part.reader;
        Ok(match &self.part.columns[column] {
            &Stored::Leaf(leaf) => {
                let descriptor = reader.metadata().file_metadata().schema_descr().column(leaf);
                let chunk = reader.get_row_group(self.number)?.get_column_reader(leaf)?;
                decoding::decode(chunk, &descriptor, self.length)?
            }
            Stored::Folder(value) => {
                Values::Cells(Texts::from_iter(std::iter::repeat_n(value, self.length)))
            }
            &Stored::Range { start, step } => {
                let rows = self.first_row..self.first_row + self.length;
                Values::Integers(
                    rows.map(|row| start.wrapping_add(step.wrapping_mul(row as i64))).collect(),
                )
            }
        })
    }
}

/// A file's columns by name, with pandas' index first, and whether that only numbers the rows.
fn stored_columns(reader: &SerializedFileReader<Bytes>) -> (Vec<(String, Stored)>, bool) {
    let metadata = reader.metadata().file_metadata();
    let mut columns = leaves(metadata.schema_descr());
    let note = metadata.key_value_metadata().into_iter().flatten().find(|it| it.key == "pandas");
    let note: Option<Value> = note.and_then(|it| serde_json::from_str(it.value.as_ref()?).ok());
    let index = note.as_ref().map_or(&Value::Null, |note| &note["index_columns"][0]);
    if let Some(at) = columns.iter().position(|(name, _)| index == name) {
        let (name, stored) = columns.remove(at);
        let name = if name.starts_with("__index_level_") { String::new() } else { name };
        columns.insert(0, (name, stored));
    } else if let (Some(start), Some(step)) = (index["start"].as_i64(), index["step"].as_i64()) {
        let name = index["name"].as_str().unwrap_or_default();
        if (name, start, step) == ("", 0, 1) {
            return (columns, true);
        }
        columns.insert(0, (name.to_owned(), Stored::Range { start, step }));
    }
    (columns, false)
}

/// The columns of values and of lists. A field of a structure is called `outer.inner`.
fn leaves(schema: &SchemaDescriptor) -> Vec<(String, Stored)> {
    let leaves = schema.columns().iter().enumerate().filter(|(_, leaf)| leaf.max_rep_level() <= 1);
    let named = leaves.map(|(at, leaf)| {
        let path = leaf.path().parts();
        // A list adds two levels with names such as `list.element`.
        let own = if leaf.max_rep_level() == 1 {
            path.len().saturating_sub(2).max(1)
        } else {
            path.len()
        };
        (path[..own.min(path.len())].join("."), Stored::Leaf(at))
    });
    named.collect()
}
