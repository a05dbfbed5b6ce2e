//! A table of attributes: a row per node, or a row per node and attribute.

use nodelens_graph_core::limits::{check_dimension, check_memory};
use nodelens_graph_core::{Attribute, AttributeValues, Message, NodeNames, Parameter, message};

use super::collection::Collection;
use super::sparse::Entries;
use super::typing::{quantities, select, typed, typed_values};
use crate::dataset::Opened;
use crate::error::{Fault, Parsed};
use crate::frame::{Table, Texts, Values};
use crate::graph::matrix_market;
use crate::nodes::{self, Keys, Nodes, opening};
use crate::text::{Kind, lists, lookalikes, names};
use crate::wording::{count, quote, some_of};
use crate::{AttributeOptions, Column, Error, splits};

/// Reads one table of attributes, with what the user should know about it. It `must_name` the
/// nodes if no other table is left to hold the column of names.
pub(crate) fn load_attributes(
    input: Opened,
    nodes: Nodes,
    options: &AttributeOptions,
    must_name: bool,
) -> Result<(Collection, Vec<Message>), Error> {
    if let Opened::File(source) = &input
        && matrix_market::banner(&source.start()).is_some()
    {
        let entries = source.parse(options.encoding, |text| match &options.names {
            Some(column) if must_name => Err(Fault::new(message!(
                Parameter::Names.set_to(column),
                " names no column: a matrix has none; add a table of ids and names"
            ))),
            _ => Entries::of_matrix_market(text, nodes),
        })?;
        return Ok((Collection { sparse: vec![entries], ..Collection::default() }, Vec::new()));
    }
    opening::with_table(
        input,
        options.encoding,
        |text| {
            let sheet = opening::sheet(text, Kind::Values, Some(nodes.ids), options.table_header)?;
            check_dimension(sheet.columns().saturating_sub(1))?;
            opening::regular_table(sheet, options.id_column.as_ref())
        },
        |mut table| Ok((read(&mut table, nodes, options, must_name)?, table.notices)),
    )
}

fn read(
    table: &mut Table,
    nodes: Nodes,
    options: &AttributeOptions,
    must_name: bool,
) -> Parsed<Collection> {
    // The option may be meant for the labels, or for another table of attributes.
    let applies =
        |column: &&Column| nodes::is_row_number(column) || table.heading.position(column).is_some();
    let id_column = options.id_column.as_ref().filter(applies);
    let names_at = options.names.as_ref().map(|it| table.heading.find(it, Parameter::Names));
    let names_at = names_at.filter(|found| must_name || found.is_ok()).transpose()?;
    // They may be the ids too, which leave the table.
    let names = names_at.map(|at| table.columns[at].texts().into_owned());
    let keys = Keys::take(table, id_column, Some(nodes))?;
    let node_of_id = join(table, &keys, nodes, id_column.is_some())?;
    let mut columns = keys.other_columns(table);
    let heading = &table.heading;
    let is_ignored = |at: usize, column: &Column| {
        heading.position(column) == Some(at) || *column == Column::Name(heading.title(at))
    };
    columns.retain(|&at| !options.ignore_columns.iter().any(|column| is_ignored(at, column)));
    columns.retain(|&at| Some(at) != names_at);
    let names = names.map(|names| names_of_nodes(&names, &keys, &node_of_id, nodes.ids.len()));
    let long = named_long(table, &keys, &columns)
        .or_else(|| is_long(table, &keys, &columns).then(|| columns.clone()));
    if let Some(long) = long {
        columns.retain(|at| !long.contains(at));
        if !columns.is_empty() {
            let others = table.heading.labels(&columns);
            table.notices.push(message!("read a row per node and attribute, and ignored {others}"));
        }
        let entries = read_long(table, keys, &long, &node_of_id)?;
        return Ok(Collection { dense: Vec::new(), sparse: vec![entries], names });
    }
    check_memory("the attributes", 8.0 * nodes.ids.len() as f64 * columns.len() as f64)?;
    let row_of_node = rows_of_nodes(table, &keys, &columns, &node_of_id, nodes.ids.len())?;
    read_wide(table, &columns, &row_of_node, names)
}

/// The first name that each node's rows give it.
fn names_of_nodes(names: &Texts, keys: &Keys, node_of_id: &[u32], nodes: usize) -> NodeNames {
    let mut of_node = vec![String::new(); nodes];
    for (row, &id) in keys.ids.codes.iter().enumerate() {
        if let Some(name) = of_node.get_mut(node_of_id[id as usize] as usize)
            && name.is_empty()
        {
            names.get(row).trim().clone_into(name);
        }
    }
    NodeNames { of_node }
}

/// The node of each distinct id, or [`Texts::GAP`]. Ids that seem to be the wrong ones are refused.
fn join(table: &mut Table, keys: &Keys, nodes: Nodes, were_named: bool) -> Parsed<Vec<u32>> {
    let ids = &keys.ids.names;
    let found = Vec::from_iter(ids.iter().map(|id| nodes.ids.index_of(id).unwrap_or(Texts::GAP)));
    let unknown = Vec::from_iter(ids.iter().filter(|id| nodes.ids.index_of(id).is_none()));
    let missing = nodes.ids.len() - (ids.len() - unknown.len());
    let (strangers, some) = (count(unknown.len(), "id"), some_of(&unknown));
    let facts = format!("the graph lacks {strangers} of the table ({some})");
    if !unknown.is_empty() && missing > 0 && !were_named {
        if let Some(advice) = keys.better_column(table, nodes) {
            return Err(Fault::new(message!("{facts}; ", advice)));
        }
        if let Some(reason) = nodes.explain_shift(ids) {
            let way_out = keys.column.map(|at| table.heading.argument(Parameter::IdColumn, at));
            let way_out = way_out.map(|it| message!(". If they are right, give ", it));
            return Err(Fault::new(message!("{facts}; {reason}", way_out.unwrap_or_default())));
        }
    }
    if unknown.len() == ids.len() {
        return Err(nodes.no_match(ids));
    }
    if !unknown.is_empty() {
        let reason = (missing > 0).then(|| nodes.explain_mismatch(ids)).flatten();
        let reason = reason.map(|reason| format!("; {reason}")).unwrap_or_default();
        table.notices.push(message!("{facts}, whose rows were dropped{reason}"));
    }
    if missing > 0 {
        let nodes = count(missing, "node");
        table.notices.push(message!(
            "found no row for {nodes}, whose attributes count as \
         missing"
        ));
    }
    Ok(found)
}

/// The columns called `attribute` and `value`, if they make a row per node and attribute.
fn named_long(table: &Table, keys: &Keys, columns: &[usize]) -> Option<Vec<usize>> {
    let called = |name: &str| {
        columns.iter().copied().find(|&at| names::fold(table.heading.name(at)) == name)
    };
    let named = Vec::from_iter([called("attribute")?].into_iter().chain(called("value")));
    let ids_repeat = keys.ids.names.len() < table.rows;
    (named.len() == columns.len() || (ids_repeat && columns.len() > 2)).then_some(named)
}

/// Whether each row is an id, the name of an attribute and perhaps its value: the column of names
/// is called so, or many ids have several.
fn is_long(table: &Table, keys: &Keys, columns: &[usize]) -> bool {
    let (&[column] | &[column, _]) = columns else { return false };
    let values = &table.columns[column];
    let has_fractions =
        matches!(values, Values::Numbers(all) if all.iter().any(|it| it.fract().abs() > 0.0));
    let is_named = names::is_attribute(table.heading.name(column));
    if has_fractions || matches!(values, Values::Lists { .. }) {
        return false;
    }
    let (names, ids) = (values.texts(), keys.ids.names.len());
    let (mut first_names, mut has_several) = (vec![None; ids], vec![false; ids]);
    for (&id, &name) in keys.ids.codes.iter().zip(&names.codes) {
        has_several[id as usize] |= *first_names[id as usize].get_or_insert(name) != name;
    }
    let several = has_several.iter().filter(|&&has| has).count();
    (is_named && several > 0) || (several > 1 && 5 * several >= ids)
}

fn read_long(
    table: &mut Table,
    keys: Keys,
    columns: &[usize],
    node_of_id: &[u32],
) -> Parsed<Entries> {
    let values = columns.get(1).map(|&at| {
        let taken = table.take(at);
        let label = table.heading.label(at);
        let numbers = quantities(&taken).map_err(|(row, problem)| {
            let message = format!(
                "nodes have several rows, as sparse attributes do, so column {label} must hold \
                 numbers, but {problem}"
            );
            table.fault(row, message)
        })?;
        if numbers.iter().all(|number| number.is_nan()) {
            return Err(Fault::new(format!("column {label} holds no value")));
        }
        Ok(numbers.iter().map(|&number| number as f32).collect())
    });
    let values = values.transpose()?;
    let (mut ids, attributes) = (keys.ids, table.take(columns[0]).into_texts());
    ids.recode(node_of_id);
    let names = attributes.names.iter().map(String::from).collect();
    Ok(Entries { names, nodes: ids.codes, columns: attributes.codes, values })
}

/// The first row of each node. Its other rows must agree with it.
fn rows_of_nodes(
    table: &mut Table,
    keys: &Keys,
    columns: &[usize],
    node_of_id: &[u32],
    nodes: usize,
) -> Parsed<Vec<Option<usize>>> {
    let (mut row_of_node, mut repeats) = (vec![None; nodes], 0);
    for (row, &id) in keys.ids.codes.iter().enumerate() {
        let Some(slot) = row_of_node.get_mut(node_of_id[id as usize] as usize) else { continue };
        let first = *slot.get_or_insert(row);
        let differs = |&&at: &&usize| table.columns[at].cell(first) != table.columns[at].cell(row);
        if first != row
            && let Some(&column) = columns.iter().find(differs)
        {
            let (id, place) = (quote(keys.ids.get(row)), table.place(first));
            let label = table.heading.label(column);
            let message =
                format!("node {id} has another value in column {label} on {place}; keep one row");
            return Err(table.fault(row, message));
        }
        repeats += usize::from(first != row);
    }
    if repeats > 0 {
        table.notices.push(format!("merged {}", count(repeats, "repeated row")).into());
    }
    Ok(row_of_node)
}

/// Why a column is no attribute.
#[derive(Clone, Copy, PartialEq)]
enum Exclusion {
    Identifies,
    Labels,
    Split,
    Empty,
}

const EXCLUSIONS: [(Exclusion, &str); 4] = [
    (Exclusion::Identifies, "that only identify a node"),
    (Exclusion::Labels, "that look like labels"),
    (Exclusion::Split, "that hold a split"),
    (Exclusion::Empty, "that are empty"),
];

fn read_wide(
    table: &mut Table,
    columns: &[usize],
    row_of_node: &[Option<usize>],
    names: Option<NodeNames>,
) -> Parsed<Collection> {
    let label_column = nodes::evident_label_column(table, columns);
    let (mut read, mut excluded) = (Collection { names, ..Collection::default() }, Vec::new());
    for &at in columns {
        let (values, name) = (&table.columns[at], table.heading.title(at));
        let tags = || match values {
            Values::Cells(texts) | Values::Texts(texts) => lists::tags(texts),
            _ => None,
        };
        let exclusion = if Some(at) == label_column {
            Some(Exclusion::Labels)
        } else if splits::is_split(values) {
            Some(Exclusion::Split)
        } else if let Values::Lists { offsets, items } =
            lists::parse(values).or_else(tags).as_ref().unwrap_or(values)
        {
            add_lists(&mut read, &name, offsets, items, row_of_node);
            None
        } else {
            let values = typed(table, at, Some(Parameter::IgnoreColumns))?;
            let exclusion = exclusion(table, at, &values);
            if let (None, AttributeValues::Categories { names, .. }) = (exclusion, &values) {
                let notice = lookalikes::notice(names.iter().map(String::as_str), "categories");
                table.notices.extend(notice);
            }
            let values = exclusion.is_none().then(|| select(&values, row_of_node.iter().copied()));
            read.dense.extend(values.map(|values| Attribute { name, values }));
            exclusion
        };
        excluded.extend(exclusion.map(|exclusion| (exclusion, at)));
        table.take(at);
    }
    let lists = EXCLUSIONS.iter().filter_map(|(exclusion, words)| {
        let columns =
            Vec::from_iter(excluded.iter().filter(|it| it.0 == *exclusion).map(|it| it.1));
        (!columns.is_empty()).then(|| format!("{words} ({})", table.heading.labels(&columns)))
    });
    let lists = Vec::from_iter(lists).join(", and those ");
    if read.dense.is_empty() && read.sparse.is_empty() && read.names.is_none() {
        let besides = if lists.is_empty() { "the ids".into() } else { format!("columns {lists}") };
        return Err(Fault::new(format!("the table has no attributes, only {besides}")));
    }
    if !lists.is_empty() {
        table.notices.push(message!("left out the columns {lists}"));
    }
    read.thin_out(|node| row_of_node[node].is_some());
    Ok(read)
}

fn exclusion(table: &Table, column: usize, values: &AttributeValues) -> Option<Exclusion> {
    let (present, identifies) = match values {
        AttributeValues::Numbers(numbers) => {
            let counts_rows = table.rows > 3 && nodes::counts_rows(&table.columns[column]);
            (numbers.iter().filter(|number| !number.is_nan()).count(), counts_rows)
        }
        AttributeValues::Categories { names, of_node } => {
            let present = of_node.iter().flatten().count();
            (present, present > 2 && 10 * names.len() > 9 * present)
        }
    };
    if present == 0 { Some(Exclusion::Empty) } else { identifies.then_some(Exclusion::Identifies) }
}

/// Equally long lists of numbers are vectors, with a column for each place. Others are sets, with
/// a sparse column for each item.
fn add_lists(
    to: &mut Collection,
    name: &str,
    offsets: &[usize],
    items: &Values,
    row_of_node: &[Option<usize>],
) {
    let range = |row: usize| offsets[row]..offsets[row + 1];
    let mut lengths = offsets.windows(2).map(|pair| pair[1] - pair[0]).filter(|&length| length > 0);
    let width = lengths.next().filter(|&first| lengths.all(|length| length == first));
    if let (Some(width), Ok(numbers @ AttributeValues::Numbers(_))) =
        (width, typed_values(items, ""))
    {
        to.dense.extend((0..width).map(|place| {
            let cells = row_of_node.iter().map(|row| range((*row)?).nth(place));
            Attribute { name: format!("{name} [{}]", place + 1), values: select(&numbers, cells) }
        }));
        return;
    }
    let items = items.texts();
    let names = items.names.iter().map(|item| format!("{name}={item}")).collect();
    let mut entries = Entries { names, ..Entries::default() };
    for (row, node) in row_of_node.iter().zip(0..).filter_map(|(row, node)| Some(((*row)?, node))) {
        entries.columns.extend(&items.codes[range(row)]);
        entries.nodes.resize(entries.columns.len(), node);
    }
    to.sparse.push(entries);
}
