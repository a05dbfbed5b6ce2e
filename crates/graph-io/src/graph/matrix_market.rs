//! Matrix Market's coordinate format, with the slips of Network Repository's copies.

use nodelens_graph_core::{Direction, NodeIds, Parameter, message};

use super::columns::{Columns, Slot};
use super::edge_list::{Ids, read_rows};
use super::edges::{Declared, Edges, check_room_for_nodes};
use super::layout::Preview;
use super::sides;
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Row, Sheet};
use crate::{GraphOptions, Separator, Weights};

/// The words of the first line in lower case, if it is a banner, with however many `%`.
pub(crate) fn banner(text: &str) -> Option<Vec<String>> {
    let line = text.trim_start().split(['\n', '\r']).next()?.strip_prefix('%')?;
    let words = line.trim_start_matches('%').split_whitespace().take(5);
    let words: Vec<String> = words.map(str::to_lowercase).collect();
    (words.first()? == "matrixmarket").then_some(words)
}

/// Rows, columns and entries.
fn size(row: &Row) -> Option<[usize; 3]> {
    let number = |column| row.get(column).parse().ok();
    (row.len() == 3).then_some([number(0)?, number(1)?, number(2)?])
}

/// The top of a file, up to its entries.
pub(crate) struct Matrix<'a> {
    banner: Vec<String>,
    /// At the first entry.
    pub sheet: Sheet<'a>,
    pub shape: [usize; 2],
    entries: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Parsed<Self> {
        let as_edges = || Parameter::Format.set_to("edgelist");
        let banner = banner(text).ok_or_else(|| {
            let missing = "the %%MatrixMarket line is missing; for plain rows of edges, give ";
            Fault::at(0, message!(missing, as_edges()))
        })?;
        if banner.iter().any(|word| word == "array") {
            return Err(Fault::at(0, "this is a dense array; save the matrix in coordinate form"));
        }
        let mut sheet = Sheet::new(text, Kind::Edges, separator, None)?;
        let commented = commented_size(&sheet);
        let [height, width, entries] = commented.or(size(&sheet.sample[0])).ok_or_else(|| {
            let expected = "expected the numbers of rows, columns and entries; without them, give ";
            sheet.sample[0].fault(message!(expected, as_edges()))
        })?;
        let nodes = if height == width { height } else { height.saturating_add(width) };
        check_room_for_nodes(nodes).map_err(|limit| sheet.sample[0].fault(limit.to_string()))?;
        if commented.is_some() {
            sheet.notices.push("the size line is commented out; it was used all the same".into());
        } else {
            sheet.pass(1)?;
        }
        Ok(Self { banner, sheet, shape: [height, width], entries })
    }

    fn says(&self, word: &str) -> bool {
        self.banner.iter().any(|other| other == word)
    }

    pub fn has_values(&self) -> bool {
        !self.says("pattern") && self.sheet.width() > 2
    }

    /// Whether each entry stands for its mirror image too.
    pub fn is_mirrored(&self) -> bool {
        self.says("symmetric") || self.says("skew-symmetric") || self.says("hermitian")
    }

    /// The row and the column of an entry, from 0.
    #[inline]
    pub fn cell(&self, row: &Row) -> Parsed<[u32; 2]> {
        self.sheet.check_width(row, || "the file may be damaged".into())?;
        let [height, width] = self.shape;
        Ok([row.numbered_node(row.get(0), height)?, row.numbered_node(row.get(1), width)?])
    }

    pub fn check_entries(&self, found: usize) -> Parsed<()> {
        let entries = self.entries;
        if found == entries {
            return Ok(());
        }
        let cause = if found < entries { "cut short" } else { "damaged" };
        Err(Fault::new(format!(
            "{entries} entries are declared, but {found} were found; the file may be {cause}"
        )))
    }
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let matrix = Matrix::new(text, options.separator)?;
    if (matrix.says("complex") || matrix.says("skew-symmetric")) && options.weights == Weights::Auto
    {
        let way_out = Parameter::Weights.set_to("none");
        let message =
            message!("complex or skew-symmetric values cannot be weights; give ", way_out);
        return Err(Fault::at(0, message));
    }
    // The nodes of a two-sided matrix are its rows, and then its columns.
    let [height, width] = matrix.shape;
    let is_two_sided = height != width || (options.two_sided && !matrix.is_mirrored());
    let first_column = if is_two_sided { height as u32 } else { 0 };
    let columns = Columns::fixed(options, matrix.has_values().then_some(Slot::Cell(2)))?;
    let mut edges = read_rows(&matrix.sheet, &columns, Ids::Mapped, |_, row| {
        matrix.cell(row).map(|[source, target]| Some([source, first_column + target]))
    })?;
    matrix.check_entries(edges.rows.ends.len())?;
    if is_two_sided {
        (edges.ids, edges.sides) = sides::of_matrix(matrix.shape, 1);
    } else {
        edges.ids = NodeIds::from_distinct(1..=height);
        let is_directed = !matrix.is_mirrored();
        edges.declared =
            Declared::All(if is_directed { Direction::Directed } else { Direction::Undirected });
    }
    edges.describe_columns(&Preview::of_sheet(&matrix.sheet), &columns, options);
    Ok(edges)
}

/// The size, if the last comment holds it in place of the first row.
fn commented_size(sheet: &Sheet) -> Option<[usize; 3]> {
    let first = size(&sheet.sample[0]);
    // With values, the first entry has three numbers too, so only the count tells.
    sheet.last_comment().as_ref().and_then(size).filter(|&size| {
        first.is_none()
            || (first != Some(size)
                && sheet.rows.clone().take_while(Result::is_ok).count() == size[2])
    })
}
