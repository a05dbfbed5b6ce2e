//! From any input with a row per node to typed columns.

use nodelens_graph_core::NodeIds;

use super::{arrays, header};
use crate::dataset::Opened;
use crate::error::{Fault, Parsed};
use crate::frame::{Frame, Table};
use crate::graph;
use crate::parquet::ParquetTable;
use crate::source::{NPY, Source};
use crate::text::{Kind, Sheet, names};
use crate::{Column, Encoding, Error, Header, Separator};

/// Gives `read` the columns of an input. `from_text` makes them of delimited text.
pub(crate) fn with_table<T>(
    input: Opened,
    encoding: Encoding,
    from_text: impl for<'a> FnOnce(&'a str) -> Parsed<Table<'a>>,
    read: impl FnOnce(Table) -> Parsed<T>,
) -> Result<T, Error> {
    let read = |table: Table| match table.rows {
        0 => Err(Fault::new("the table is empty")),
        _ => read(table),
    };
    let (path, table) = match input {
        Opened::Frame(name, frame) => (name, Table::of_frame(frame)),
        Opened::Table(name, table) => (name, Table::of_frame(Frame::from(&table))),
        Opened::File(source) if source.bytes.starts_with(NPY) => {
            (source.path.clone(), Ok(arrays::read_npy(source, encoding)?))
        }
        Opened::File(source) if source.is_parquet() => {
            let path = source.path.clone();
            (path, ParquetTable::open(source).and_then(|file| file.read(|_| true, usize::MAX)))
        }
        Opened::File(source) => {
            return source.parse(encoding, |text| {
                if let Some(table) = graph::node_table(text, &source.name) {
                    return read(table?);
                }
                read(if is_json(text, &source) {
                    arrays::read_json(text)?
                } else {
                    from_text(text)?
                })
            });
        }
    };
    table.and_then(read).map_err(|fault| fault.locate(&path, ""))
}

fn is_json(text: &str, source: &Source) -> bool {
    let inside = text.trim_start().strip_prefix('{');
    inside.is_some_and(|rest| rest.trim_start().starts_with('"')) || source.name.ends_with(".json")
}

/// The sheet of a text, past its titles and header.
pub(crate) fn sheet<'a>(
    text: &'a str,
    kind: Kind,
    nodes: Option<&NodeIds>,
    header: Header,
) -> Parsed<Sheet<'a>> {
    let mut sheet = Sheet::new(text, kind, Separator::Auto, nodes)?;
    header::find_header(&mut sheet, nodes, header)?;
    Ok(sheet)
}

/// The columns of a sheet whose rows are equally long. Those that may be ids keep their spelling.
pub(crate) fn regular_table<'a>(sheet: Sheet<'a>, id_column: Option<&Column>) -> Parsed<Table<'a>> {
    let heading = sheet.heading();
    let asked = id_column.and_then(|column| heading.position(column));
    let may_be_ids = |at: usize| at == 0 || Some(at) == asked || names::is_id(heading.name(at));
    sheet.into_table(heading.width, may_be_ids, |sheet, row| {
        sheet.check_width(row, || "every row needs an id and a value for each column".into())
    })
}
