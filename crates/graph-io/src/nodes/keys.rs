//! Finds the ids of a table's rows, and the nodes that they name.

use nodelens_graph_core::{Message, NodeIds, Parameter, Sides, message};

use crate::Column;
use crate::error::{Fault, Parsed};
use crate::frame::{RowNumbers, Table, Texts, Values};
use crate::text::{lookalikes, names, spelling};
use crate::wording::{quote, some_of};

/// The id column that gives each row to the node with its number.
pub(super) const ROW_NUMBER: &str = "row-number";

pub(crate) fn is_row_number(column: &Column) -> bool {
    matches!(column, Column::Name(name) if name == ROW_NUMBER)
}

/// The nodes that tables are joined to.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub ids: &'a NodeIds,
    pub sides: Option<&'a Sides>,
}

impl<'a> Nodes<'a> {
    pub fn new(ids: &'a NodeIds) -> Self {
        Self { ids, sides: None }
    }

    /// Whether the nodes are the `rows` whole numbers from `first` on.
    pub fn are_numbered(self, first: usize, rows: usize) -> bool {
        let is_node = |number: usize| self.ids.index_of(&number.to_string()).is_some();
        rows == self.ids.len() && (first..first + rows).all(is_node)
    }

    fn count_known(self, ids: impl Iterator<Item = impl AsRef<str>>) -> usize {
        ids.filter(|id| self.ids.index_of(id.as_ref()).is_some()).count()
    }

    /// The side that a column is named after.
    pub fn side_named(self, name: &str) -> Option<usize> {
        let kind = names::without_id(name);
        let is_kind =
            |own: &String| [&*kind, kind.trim_end_matches('s')].contains(&&*names::without_id(own));
        self.sides?.names.iter().position(is_kind)
    }

    /// The `ids` of a column called `name`, spelled as the graph spells them.
    pub fn spell(self, mut ids: Texts, name: &str) -> Texts {
        let side = self.sides.zip(self.side_named(name)).map(|(sides, at)| &*sides.prefixes[at]);
        let side = side.filter(|prefix| !prefix.is_empty());
        let plain = spelling::whole_numbers(ids.names.iter());
        if side.is_some() || plain.is_some() {
            let plain = plain.unwrap_or_else(|| ids.names.iter().map(String::from).collect());
            let prefix = side.unwrap_or_default();
            let respelled = Vec::from_iter(plain.iter().map(|id| format!("{prefix}{id}")));
            if self.count_known(respelled.iter()) > self.count_known(ids.names.iter()) {
                ids = ids.renamed(respelled);
            }
        }
        ids
    }

    /// The fault that none of a file's `ids` is a node.
    pub fn no_match(self, ids: &NodeIds) -> Fault {
        let reason = self.explain_mismatch(ids).map(Message::from).unwrap_or_else(|| {
            message!(
                "rows are joined by id, so each needs one, in the first column or that of ",
                Parameter::IdColumn
            )
        });
        let (ids, nodes) = (some_of(ids.iter()), some_of(self.ids.iter()));
        Fault::new(message!("none of the ids ({ids}) is a node of the graph ({nodes}); ", reason))
    }

    /// A likely reason why some of a file's `ids` are not nodes.
    pub fn explain_mismatch(self, ids: &NodeIds) -> Option<String> {
        let nodes = self.ids;
        let unknown = ids.iter().find(|id| nodes.index_of(id).is_none())?;
        if let Some(Sides { names: [first, second], prefixes, .. }) = self.sides
            && let mut prefixed = prefixes.iter().map(|prefix| format!("{prefix}{unknown}"))
            && let Some(node) = prefixed.find(|id| nodes.index_of(id).is_some())
        {
            let (first, second, node) = (quote(first), quote(second), quote(&node));
            return Some(format!(
                "the graph's two sides share ids, so name the id column {first} or {second} \
                 after its side, or write ids such as {node}"
            ));
        }
        if ids.iter().any(|id| spelling::rounding_fault(id).is_some()) {
            return Some("a spreadsheet or a column of floats seems to have rounded them".into());
        }
        let essence = lookalikes::essence(unknown);
        if let Some(node) = nodes.iter().find(|node| lookalikes::essence(node) == essence) {
            let (unknown, node) = (quote(unknown), quote(node));
            return Some(format!("ids are text, and the graph spells {unknown} as {node}"));
        }
        self.explain_shift(ids)
    }

    /// Says so if all `ids` would be nodes, were they one higher or one lower.
    pub fn explain_shift(self, ids: &NodeIds) -> Option<String> {
        let nodes = self.ids;
        [(1, "lower"), (-1, "higher")].into_iter().find_map(|(shift, word)| {
            let shifted =
                |id: &str| nodes.index_of(&id.parse::<i64>().ok()?.checked_add(shift)?.to_string());
            let fits = ids.iter().all(|id| shifted(id).is_some());
            fits.then(|| format!("the ids may be off by one, each {word} than the graph's"))
        })
    }
}

/// The id of each row of a table.
pub(crate) struct Keys {
    /// Where they were, unless they are the numbers of the rows.
    pub column: Option<usize>,
    /// They have no gap.
    pub ids: Texts,
}

impl Keys {
    /// Moves the ids out of `table`.
    pub fn take(table: &mut Table, asked: Option<&Column>, nodes: Option<Nodes>) -> Parsed<Self> {
        let (column, first) = match asked {
            Some(asked) if is_row_number(asked) => {
                let counts_from_0 = nodes.is_some_and(|nodes| nodes.are_numbered(0, table.rows));
                (None, usize::from(!counts_from_0))
            }
            Some(asked) => (Some(table.heading.find(asked, Parameter::IdColumn)?), 0),
            None => (id_column(table, nodes)?, 0),
        };
        let Some(at) = column else {
            if asked.is_none() && table.row_numbers == RowNumbers::Possible {
                let notice = "the rows have no ids, so row i went to node i, counted from 0";
                table.notices.push(notice.into());
            }
            let numbers = NodeIds::from_distinct(first..first + table.rows);
            return Ok(Self { column, ids: Texts::distinct(numbers) });
        };
        let mut ids = table.take(at).into_texts();
        if let Some(row) = ids.codes.iter().position(|&code| code == Texts::GAP) {
            return Err(table.fault(row, "the id is empty; fill it in or remove the row"));
        }
        if let Some(nodes) = nodes {
            ids = nodes.spell(ids, table.heading.name(at));
        }
        Ok(Self { column, ids })
    }

    /// The columns besides the ids and an index.
    pub fn other_columns(&self, table: &Table) -> Vec<usize> {
        let is_other = |&at: &usize| {
            let is_index = at < self.column.unwrap_or(0).max(1) && table.heading.is_index(at);
            Some(at) != self.column && !(is_index && table.columns.len() > 1)
        };
        (0..table.columns.len()).filter(is_other).collect()
    }

    /// Advice to use another column, if one holds the graph's nodes.
    pub fn better_column(&self, table: &Table, nodes: Nodes) -> Option<Message> {
        let other = column_of_nodes(table, nodes, self.column?, 0.9)?;
        let label = table.heading.label(other);
        Some(message!(
            "the values of column {label} are the graph's nodes, so give ",
            table.heading.argument(Parameter::IdColumn, other)
        ))
    }
}

/// The column named `id` or `node`, or else the first. `None` stands for the rows' numbers.
fn id_column(table: &Table, nodes: Option<Nodes>) -> Parsed<Option<usize>> {
    let heading = &table.heading;
    if let Some(named) = heading.names().position(names::is_id) {
        return Ok(Some(named));
    }
    let Some(nodes) = nodes else { return Ok(Some(0)) };
    // pandas adds an index whenever it saves or loads a table, and the ids come after those.
    let first = (0..heading.width - 1)
        .find(|&at| !(heading.is_index(at) && is_outranked_index(table, nodes, at)))
        .unwrap_or(heading.width - 1);
    let is_unkeyed = match table.row_numbers {
        RowNumbers::Meaningless => false,
        RowNumbers::Possible => {
            nodes.are_numbered(0, table.rows)
                && (heading.width == 1 || !may_be_ids(&table.columns[0], nodes))
        }
        RowNumbers::Index => heading.width == 1 || !holds_ids(table, nodes, first),
    };
    if is_unkeyed {
        return Ok(None);
    }
    // Row numbers are often nodes too, and would join without a fault.
    if heading.is_index(first)
        && counts_rows(&table.columns[first])
        && let Some(other) = column_of_nodes(table, nodes, first, 1.0)
        && table.columns[first].texts() != table.columns[other].texts()
    {
        let (number, label) = (first + 1, heading.label(other));
        return Err(Fault::new(message!(
            "column {number} counts the rows, and column {label} holds the graph's nodes too; give ",
            heading.argument(Parameter::IdColumn, other),
            " or ",
            Parameter::IdColumn.set_to(number)
        )));
    }
    Ok(Some(first))
}

/// Whether the index at `column` is whole numbers, and the next column is surely the ids.
fn is_outranked_index(table: &Table, nodes: Nodes, column: usize) -> bool {
    let is_whole = |at: usize| table.columns[at].texts().names.iter().all(spelling::is_plain_whole);
    let (next, name) = (column + 1, table.heading.name(column + 1));
    let is_named = names::is_index(name) || names::suggests_ids(name);
    next + 1 < table.columns.len()
        && is_whole(column)
        && (is_named || !is_whole(next) || !counts_rows(&table.columns[column]))
        && share_of_nodes(table, nodes, next) >= 0.9
        && may_be_ids(&table.columns[next], nodes)
}

/// Whether a frame's column is its ids, rather than values under its index.
fn holds_ids(table: &Table, nodes: Nodes, column: usize) -> bool {
    let name = table.heading.name(column);
    let is_named = names::is_index(name) || names::suggests_ids(name);
    is_named
        || (share_of_nodes(table, nodes, column) >= 0.5
            && may_be_ids(&table.columns[column], nodes))
}

/// Whether a column is neither fractions nor a few values over and over.
fn may_be_ids(values: &Values, nodes: Nodes) -> bool {
    let is_fraction = |cell: &str| cell.parse::<f64>().is_ok_and(|value| value.fract() != 0.0);
    if matches!(values, Values::Lists { .. }) {
        return false;
    }
    let names = &values.texts().names;
    2 * names.len() > values.len().min(nodes.ids.len()) && !names.iter().any(is_fraction)
}

fn distinct_share(values: &Values) -> f64 {
    values.texts().names.len() as f64 / values.len() as f64
}

/// The share of a column's distinct values that are nodes.
fn share_of_nodes(table: &Table, nodes: Nodes, column: usize) -> f64 {
    match &table.columns[column] {
        Values::Lists { .. } => 0.0,
        Values::Numbers(numbers) if numbers.iter().any(|number| number.fract() != 0.0) => 0.0,
        values => {
            let distinct = Texts::distinct(values.texts().names.clone());
            let ids = nodes.spell(distinct, table.heading.name(column)).names;
            nodes.count_known(ids.iter()) as f64 / ids.len().max(1) as f64
        }
    }
}

/// Whether a column counts the rows, from 0 or 1.
pub(crate) fn counts_rows(values: &Values) -> bool {
    let counts_from =
        |first| (0..values.len()).all(|row| values.cell(row).parse() == Ok(first + row));
    counts_from(0) || counts_from(1)
}

/// A column besides `except` that holds only nodes, and different ones on this `share` of the rows.
fn column_of_nodes(table: &Table, nodes: Nodes, except: usize, share: f64) -> Option<usize> {
    let columns = (0..table.columns.len().min(256)).filter(|&at| at != except);
    let of_nodes = columns.filter(|&at| share_of_nodes(table, nodes, at) == 1.0);
    let shares = of_nodes.map(|at| (at, distinct_share(&table.columns[at])));
    shares.filter(|own| own.1 >= share).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
}
