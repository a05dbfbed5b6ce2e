//! From typed columns to a Parquet file, packed with snappy.

use std::borrow::Borrow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::frame::{Frame, Values};

/// Readers share out row groups among their threads.
const ROWS_PER_GROUP: usize = 1 << 19;

pub(crate) fn write(
    out: impl Write + Send,
    frames: impl Iterator<Item = impl Borrow<Frame>>,
) -> io::Result<()> {
    write_groups(out, frames).map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |it| *it),
        error => io::Error::other(error),
    })
}

fn write_groups(
    out: impl Write + Send,
    frames: impl Iterator<Item = impl Borrow<Frame>>,
) -> Result<()> {
    let mut frames = frames.peekable();
    let Some(first) = frames.peek().map(Borrow::borrow) else { return Ok(()) };
    let columns = first.names.iter().zip(&first.columns);
    let fields = columns.clone().map(|(name, values)| field(name, values).map(Arc::new));
    let schema = Type::group_type_builder("schema").with_fields(fields.collect::<Result<_>>()?);
    let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    // The coordinates of an embedding never repeat.
    for (name, _) in columns.filter(|(_, values)| matches!(values, Values::Numbers(_))) {
        properties = properties.set_column_dictionary_enabled(name.as_str().into(), false);
    }
    let mut file =
        SerializedFileWriter::new(out, schema.build()?.into(), properties.build().into())?;
    for frame in frames {
        let frame: &Frame = frame.borrow();
        let rows = frame.columns.first().map_or(0, Values::len);
        for start in (0..rows).step_by(ROWS_PER_GROUP) {
            let mut group = file.next_row_group()?;
            for values in &frame.columns {
                let mut column =
                    group.next_column()?.expect("the schema has a field for each column");
                write_column(&mut column, values, start..rows.min(start + ROWS_PER_GROUP))?;
                column.close()?;
            }
            group.close()?;
        }
    }
    file.close().map(drop)
}

/// Values may be gaps. Lists are always there, and may be empty.
fn field(name: &str, values: &Values) -> Result<Type> {
    let primitive = |physical| Type::primitive_type_builder(name, physical);
    match values {
        Values::Integers(_) => primitive(Physical::INT64).build(),
        Values::Numbers(_) => primitive(Physical::DOUBLE).build(),
        Values::Texts(_) | Values::Cells(_) => {
            primitive(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)).build()
        }
        Values::Lists { items, .. } => {
            let list = Type::group_type_builder("list")
                .with_repetition(Repetition::REPEATED)
                .with_fields(vec![field("element", items)?.into()]);
            Type::group_type_builder(name)
                .with_repetition(Repetition::REQUIRED)
                .with_logical_type(Some(LogicalType::List))
                .with_fields(vec![list.build()?.into()])
                .build()
        }
    }
}

fn write_column(
    column: &mut SerializedColumnWriter,
    values: &Values,
    rows: Range<usize>,
) -> Result<()> {
    let (items, offsets) = match values {
        Values::Lists { offsets, items } => (&**items, Some(&offsets[..])),
        values => (values, None),
    };
    match items {
        Values::Integers(all) => {
            write_items::<Int64Type>(column, rows, offsets, |at| Some(all[at]))
        }
        Values::Numbers(all) => write_items::<DoubleType>(column, rows, offsets, |at| {
            Some(all[at]).filter(|it| !it.is_nan())
        }),
        Values::Texts(texts) | Values::Cells(texts) => {
            let names = Vec::from_iter(texts.names.iter().map(ByteArray::from));
            let name = |at: usize| names.get(texts.codes[at] as usize).cloned();
            write_items::<ByteArrayType>(column, rows, offsets, name)
        }
        Values::Lists { .. } => Err(ParquetError::NYI("lists of lists cannot be written".into())),
    }
}

fn write_items<T: DataType>(
    column: &mut SerializedColumnWriter,
    rows: Range<usize>,
    offsets: Option<&[usize]>,
    item: impl Fn(usize) -> Option<T::T>,
) -> Result<()> {
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let items = offsets.map_or(row..row + 1, |offsets| offsets[row]..offsets[row + 1]);
        if items.is_empty() {
            definitions.push(0);
            repetitions.push(0);
        }
        for at in items.clone() {
            let value = item(at);
            definitions.push(i16::from(offsets.is_some()) + i16::from(value.is_some()));
            repetitions.push(i16::from(at > items.start));
            values.extend(value);
        }
    }
    let repetitions = offsets.map(|_| &repetitions[..]);
    column.typed::<T>().write_batch(&values, Some(&definitions), repetitions).map(drop)
}
