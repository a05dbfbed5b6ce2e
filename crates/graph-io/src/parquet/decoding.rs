//! From one column of one row group to typed values.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use crate::frame::{Texts, TextsBuilder, Values};

/// Few enough rows for their levels and values to stay in the cache.
const BATCH: usize = 4096;

/// Decodes the first `rows` of a column.
pub(super) fn decode(
    reader: ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
) -> Result<Values> {
    let mut chunk = Chunk { column, rows, offsets: Vec::new() };
    let is_unsigned = matches!(
        column.converted_type(),
        ConvertedType::UINT_8
            | ConvertedType::UINT_16
            | ConvertedType::UINT_32
            | ConvertedType::UINT_64
    ) || matches!(column.logical_type_ref(), Some(LogicalType::Integer(it)) if !it.is_signed);
    let items = match reader {
        ColumnReader::BoolColumnReader(reader) => {
            let mut texts = TextsBuilder::default();
            chunk.read(reader, |value| {
                texts.push(value.map_or("", |&it| if it { "true" } else { "false" }))
            })?;
            Values::Cells(texts.finish())
        }
        ColumnReader::Int32ColumnReader(reader) if is_unsigned => {
            chunk.integers(reader, |&value| (value as u32).into(), false)?
        }
        ColumnReader::Int32ColumnReader(reader) => {
            chunk.integers(reader, |&it| it.into(), false)?
        }
        ColumnReader::Int64ColumnReader(reader) => chunk.integers(reader, |&it| it, is_unsigned)?,
        ColumnReader::Int96ColumnReader(reader) => {
            chunk.numbers(reader, |time| time.to_micros() as f64 / 1e6)?
        }
        ColumnReader::FloatColumnReader(reader) => chunk.numbers(reader, |&value| value.into())?,
        ColumnReader::DoubleColumnReader(reader) => chunk.numbers(reader, |&value| value)?,
        ColumnReader::ByteArrayColumnReader(reader) => chunk.bytes(reader, |value| value.data())?,
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            chunk.bytes(reader, |value| value.data())?
        }
    };
    let values = if column.max_rep_level() == 0 {
        items
    } else {
        chunk.offsets.push(items.len());
        Values::Lists { offsets: chunk.offsets, items: Box::new(items) }
    };
    if values.len() != rows {
        return Err(ParquetError::EOF("a column has fewer values than there are rows".into()));
    }
    Ok(values)
}

struct Chunk<'a> {
    column: &'a ColumnDescriptor,
    rows: usize,
    /// Where each list starts among the items, if the rows are lists.
    offsets: Vec<usize>,
}

impl Chunk<'_> {
    /// Gives `push` each value, or each item of the lists, and `None` for a gap.
    #[inline]
    fn read<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        mut push: impl FnMut(Option<&T::T>),
    ) -> Result<()> {
        let (present, is_list) = (self.column.max_def_level(), self.column.max_rep_level() > 0);
        let in_list = self.column.repeated_ancestor_def_level();
        let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let (mut left, mut items) = (self.rows, 0);
        while left > 0 {
            let (rows, found, levels) = reader.read_records(
                left.min(BATCH),
                Some(&mut definitions),
                Some(&mut repetitions),
                &mut values,
            )?;
            if found == levels && !is_list {
                values.iter().for_each(|value| push(Some(value)));
            } else {
                let mut values = values.iter();
                for (at, &level) in definitions.iter().enumerate() {
                    self.offsets.extend((repetitions.get(at) == Some(&0)).then_some(items));
                    if level >= in_list {
                        push(if level == present { values.next() } else { None });
                        items += 1;
                    }
                }
            }
            left = if rows == 0 { 0 } else { left.saturating_sub(rows) };
            definitions.clear();
            repetitions.clear();
            values.clear();
        }
        Ok(())
    }

    fn numbers<T: DataType>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        number: impl Fn(&T::T) -> f64,
    ) -> Result<Values> {
        let mut numbers = Vec::with_capacity(self.rows);
        self.read(reader, |value| numbers.push(value.map_or(f64::NAN, &number)))?;
        Ok(Values::Numbers(numbers))
    }

    fn integers<T: DataType>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        integer: impl Fn(&T::T) -> i64,
        is_unsigned: bool,
    ) -> Result<Values> {
        if let Some(Unit { times, per }) = self.unit() {
            return self.numbers(reader, |value| integer(value) as f64 * times / per);
        }
        let (mut values, mut gaps) = (Vec::with_capacity(self.rows), Vec::new());
        self.read(reader, |value| {
            gaps.extend(value.is_none().then_some(values.len()));
            values.push(value.map_or(0, &integer));
        })?;
        if gaps.is_empty() && !(is_unsigned && values.iter().any(|&value| value < 0)) {
            return Ok(Values::Integers(values));
        }
        // Floats would round large ids.
        let spell = |(at, &value): (usize, &i64)| match gaps.binary_search(&at) {
            Ok(_) => String::new(),
            Err(_) if is_unsigned => (value as u64).to_string(),
            Err(_) => value.to_string(),
        };
        Ok(Values::Cells(Texts::from_iter(values.iter().enumerate().map(spell))))
    }

    fn bytes<T: DataType>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        bytes: impl Fn(&T::T) -> &[u8],
    ) -> Result<Values> {
        if let Some(Unit { per, .. }) = self.unit() {
            return self.numbers(reader, |value| big_endian(bytes(value)) as f64 / per);
        }
        if self.column.logical_type_ref() == Some(&LogicalType::Float16) {
            let half = |bits: &[u8]| {
                bits.try_into().map_or(f64::NAN, |it| half::f16::from_le_bytes(it).to_f64())
            };
            return self.numbers(reader, |value| half(bytes(value)));
        }
        let is_uuid = self.column.logical_type_ref() == Some(&LogicalType::Uuid);
        let mut texts = TextsBuilder::default();
        self.read(reader, |value| {
            let bytes = value.map_or(&[][..], &bytes);
            match str::from_utf8(bytes) {
                Ok(text) if !is_uuid => texts.push(text),
                _ => texts.push(&hexadecimal(bytes, is_uuid)),
            }
        })?;
        Ok(Values::Texts(texts.finish()))
    }

    /// What a stored whole number stands for, if it is a decimal or a time, which becomes seconds.
    fn unit(&self) -> Option<Unit> {
        let per = match (self.column.logical_type_ref(), self.column.converted_type()) {
            (Some(LogicalType::Date), _) | (_, ConvertedType::DATE) => {
                return Some(Unit { times: 86_400.0, per: 1.0 });
            }
            (Some(LogicalType::Timestamp(time)), _) => match time.unit {
                TimeUnit::MILLIS => 1e3,
                TimeUnit::MICROS => 1e6,
                TimeUnit::NANOS => 1e9,
            },
            (_, ConvertedType::TIMESTAMP_MILLIS) => 1e3,
            (_, ConvertedType::TIMESTAMP_MICROS) => 1e6,
            (Some(LogicalType::Decimal(_)), _) | (_, ConvertedType::DECIMAL) => {
                10_f64.powi(self.column.type_scale())
            }
            _ => return None,
        };
        Some(Unit { times: 1.0, per })
    }
}

/// A factor as a fraction, since 0.1 is not exact and 10 is.
struct Unit {
    times: f64,
    per: f64,
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte))
}

fn hexadecimal(bytes: &[u8], is_uuid: bool) -> String {
    let dash = |at: usize| if is_uuid && [4, 6, 8, 10].contains(&at) { "-" } else { "" };
    bytes.iter().enumerate().map(|(at, byte)| format!("{}{byte:02x}", dash(at))).collect()
}
