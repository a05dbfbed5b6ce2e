//! Pajek networks: numbered vertices, then sections of arcs and edges.

use std::borrow::Cow;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, NodeIds, Parameter, message};

use super::columns::{Columns, Slot};
use super::edges::{Declared, EdgeRows, Edges, check_room_for_nodes, parse_weight};
use super::sides::{self, SideEvidence};
use crate::error::{Fault, Parsed};
use crate::text::numbers::{Decimal, is_number};
use crate::text::{Dialect, Row, Rows};
use crate::wording::quote;
use crate::{GraphOptions, Weights};

#[derive(Clone, Copy)]
enum Section {
    Vertices,
    Pairs(Direction),
    Lists(Direction),
    /// A dense matrix, and its next row.
    Matrix(u32),
    /// Partitions and vectors, which project files hold after the network.
    Other,
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    check_memory("the graph", 8.0 * text.len() as f64)?;
    let weighted = Columns::fixed(options, Some(Slot::OptionalCell(2)))?;
    let unweighted = Columns::fixed(options, None)?;
    if !weighted.extras.is_empty() {
        return Err(Fault::new("a Pajek file has no columns for edge attributes or a split"));
    }
    let mut rows = Rows::new(text, 0, Dialect::SPACES);
    let (mut labels, first_mode) = vertices(&mut rows)?;
    let nodes = labels.len();
    // The matrix of a two-mode network has a row for each node of the first, and a column for each other.
    let (height, first_column) = first_mode.map_or((nodes, 0), |height| (height, height));
    let width = nodes - first_column;
    let (mut section, mut row) = (Section::Vertices, Row::default());
    let (mut edges, mut directions) = (EdgeRows::default(), Vec::new());
    while rows.read(&mut row)? {
        let vertex = |cell| row.numbered_node(cell, nodes);
        if row.get(0).starts_with('*') {
            section = next_section(section, &row)?;
            continue;
        }
        let direction = match &mut section {
            Section::Other => continue,
            Section::Vertices => {
                labels[vertex(row.get(0))? as usize] =
                    row.cells.get(1).cloned().unwrap_or_default();
                continue;
            }
            Section::Pairs(direction) => {
                let [source, target] = weighted.ids(&row)?;
                // Drawing hints such as `c Blue` may stand where the weight would.
                let hint = row.len() > 3 && !is_number(row.get(2));
                let columns = if hint { &unweighted } else { &weighted };
                columns.push([vertex(source)?, vertex(target)?], &row, &mut edges)?;
                *direction
            }
            _ if options.time.is_some() => {
                return Err(
                    row.fault(message!("lists and matrices have no column for ", Parameter::Time))
                );
            }
            Section::Lists(direction) => {
                let source = vertex(row.get(0))?;
                for target in row.iter().skip(1) {
                    edges.push([source, vertex(target)?], None, None);
                }
                *direction
            }
            Section::Matrix(source) => {
                if row.len() != width || *source as usize == height {
                    return Err(
                        row.fault(format!("the matrix must have {height} rows of {width} values"))
                    );
                }
                let is_weighted = options.weights != Weights::None;
                for (cell, target) in row.iter().zip(first_column as u32..) {
                    if Decimal::Point.parse(cell) == Ok(0.0) {
                        continue;
                    }
                    let weight = is_weighted.then(|| parse_weight(cell, Decimal::Point));
                    let weight = weight.transpose().map_err(|message| row.fault(message))?;
                    edges.push([*source, target], weight, None);
                }
                *source += 1;
                if first_mode.is_some() { Direction::Undirected } else { Direction::Directed }
            }
        };
        directions.resize(edges.ends.len(), direction);
    }
    if matches!(section, Section::Matrix(rows) if (rows as usize) < height) {
        return Err(Fault::new(format!(
            "the matrix has fewer than {height} rows; the file may be cut short"
        )));
    }
    let ids = NodeIds::from_distinct(1..=nodes);
    let mut edges = Edges::new(ids, edges, Declared::Each(directions));
    match NodeIds::new(labels.iter().filter(|label| !label.is_empty())) {
        Ok(names) if names.len() == nodes => edges.ids = names,
        Ok(names) if names.is_empty() => {}
        _ => edges.remarks.push("labels are missing or repeated, so ids name the nodes".into()),
    }
    if first_mode.is_some() {
        let of_node = (0..nodes).map(|node| u8::from(node >= height)).collect();
        edges.sides = SideEvidence::Declared(sides::nameless(of_node));
    }
    Ok(edges)
}

/// Reads up to `*Vertices N`, and returns that many empty labels. A second number says how many
/// nodes the first of two modes has.
fn vertices<'a>(rows: &mut Rows<'a>) -> Parsed<(Vec<Cow<'a, str>>, Option<usize>)> {
    for row in rows {
        let row = row?;
        match (row.get(0).to_lowercase().as_str(), row.get(1).parse()) {
            ("*network", _) => {}
            ("*vertices", Ok(nodes)) => {
                check_room_for_nodes(nodes).map_err(|limit| row.fault(limit.to_string()))?;
                let first_mode = row.get(2).parse().ok().filter(|first| (1..nodes).contains(first));
                return Ok((vec![Cow::default(); nodes], first_mode));
            }
            _ => return Err(row.fault("expected *Vertices and their number")),
        }
    }
    Err(Fault::new("no edges were found"))
}

fn next_section(current: Section, row: &Row) -> Parsed<Section> {
    Ok(match (row.get(0).to_lowercase().as_str(), current) {
        ("*arcs", _) => Section::Pairs(Direction::Directed),
        ("*edges", _) => Section::Pairs(Direction::Undirected),
        ("*arcslist", _) => Section::Lists(Direction::Directed),
        ("*edgeslist", _) => Section::Lists(Direction::Undirected),
        ("*matrix", _) => Section::Matrix(0),
        ("*partition" | "*vector" | "*permutation" | "*cluster", _)
        | ("*vertices", Section::Other) => Section::Other,
        ("*network" | "*vertices", _) => {
            return Err(row.fault("a second network starts here; keep one to a file"));
        }
        _ => return Err(row.fault(format!("{} is not a Pajek section", quote(row.get(0))))),
    })
}
