//! GraphML, on quick-xml's events. Nested graphs are flattened, and entities are never expanded.

use std::collections::HashMap;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, IdInterner};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::edges::Declared;
use super::network::{AttributeColumns, Network, NetworkFile};
use crate::error::{Fault, Parsed};
use crate::limits::MAX_NESTING;
use crate::wording::{count, quote, some_of};

/// The attribute that stands for the text which yEd draws on a node.
const DRAWN_LABEL: &str = "drawn label";

/// What can have attributes.
#[derive(Clone, Copy)]
enum Owner {
    Node,
    Edge,
}

/// An open element.
enum Element {
    Graph(Direction),
    /// The declaration of an attribute: whose it is, and its name.
    Key(&'static [Owner], String),
    /// A node or an edge, and its number.
    Item(Owner, usize),
    /// The value of an attribute or, without a row, its default. `text` is what came so far.
    Value {
        owners: &'static [Owner],
        row: Option<usize>,
        name: String,
        text: String,
    },
    Other,
}

#[derive(Default)]
struct Document {
    open: Vec<Element>,
    graphs: usize,
    ids: IdInterner,
    /// Whether each node has an element of its own.
    declared: Vec<bool>,
    /// The names of attributes, by the id of their key.
    keys: HashMap<String, String>,
    /// The attributes of each [`Owner`].
    columns: [AttributeColumns; 2],
    ends: Vec<[u32; 2]>,
    offsets: Vec<usize>,
    directions: Vec<Direction>,
}

pub(super) fn read(text: &str, literal_ids: bool) -> Parsed<NetworkFile> {
    check_memory("the graph", 2.0 * text.len() as f64)?;
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut document = Document::default();
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| Fault::at(offset, error.to_string()))? {
            Event::Start(tag) => {
                let element =
                    document.start(&tag, offset).map_err(|message| Fault::at(offset, message))?;
                document.open.push(element);
            }
            Event::End(_) => document.end(),
            Event::Text(text) => document.text(&text.into_inner()),
            Event::CData(text) => document.text(&text.into_inner()),
            Event::GeneralRef(entity) => {
                let character = entity.resolve_char_ref().ok().flatten().map(String::from);
                let name = entity.into_inner();
                document.text(character.as_deref().or(resolve_xml_entity(&name)).unwrap_or("&"));
            }
            Event::Eof if document.open.is_empty() => return document.finish(literal_ids),
            Event::Eof => {
                return Err(Fault::at(
                    offset,
                    "an element is not closed; the file may be cut short",
                ));
            }
            _ => {}
        }
    }
}

impl Document {
    fn start(&mut self, tag: &BytesStart, offset: usize) -> Result<Element, String> {
        let name = tag.local_name().into_inner();
        let get = |attribute: &str| {
            let found = tag.try_get_attribute(attribute).map_err(|error| error.to_string())?;
            let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
            Ok::<_, String>(
                value.transpose().map_err(|error| error.to_string())?.unwrap_or_default(),
            )
        };
        let mut node = |attribute: &str| match &*get(attribute)? {
            "" => Err(format!("this {name} has no {attribute}")),
            id => Ok(self.ids.intern(id)),
        };
        Ok(match (name, self.open.last()) {
            _ if self.open.len() == MAX_NESTING => {
                return Err(format!("elements nest deeper than the limit of {MAX_NESTING}"));
            }
            ("graphml", None) => Element::Other,
            (_, None) => return Err(format!("this XML holds {}, not GraphML", quote(name))),
            ("hyperedge", _) => {
                return Err("hyperedges cannot be read; save them as edges".to_owned());
            }
            ("graph", _) => {
                self.graphs += usize::from(self.open.len() == 1);
                if self.graphs > 1 {
                    return Err("a second graph starts here; keep one to a file".to_owned());
                }
                let directed = get("edgedefault")? == "directed";
                Element::Graph(if directed { Direction::Directed } else { Direction::Undirected })
            }
            ("key", _) => {
                let (id, name) = (get("id")?, get("attr.name")?);
                let name = if name.is_empty() { &id } else { &name };
                self.keys.insert(id.to_string(), name.to_string());
                let owners: &[Owner] = match &*get("for")? {
                    "node" => &[Owner::Node],
                    "edge" => &[Owner::Edge],
                    "all" | "" => &[Owner::Node, Owner::Edge],
                    _ => &[],
                };
                Element::Key(owners, name.to_string())
            }
            ("default", Some(Element::Key(owners, name))) => Element::value(owners, None, name),
            ("data", Some(&Element::Item(owner, row))) => {
                let key = get("key")?;
                let owners: &[Owner] =
                    if let Owner::Node = owner { &[Owner::Node] } else { &[Owner::Edge] };
                Element::value(owners, Some(row), self.keys.get(&*key).map_or(&*key, |name| name))
            }
            ("NodeLabel", _) => {
                match self.open.iter().rfind(|open| matches!(open, Element::Item(..))) {
                    Some(&Element::Item(Owner::Node, row)) => {
                        Element::value(&[Owner::Node], Some(row), DRAWN_LABEL)
                    }
                    _ => Element::Other,
                }
            }
            ("node", Some(Element::Graph(_))) => {
                let node = node("id")? as usize;
                self.declared.resize(self.ids.len(), false);
                self.declared[node] = true;
                Element::Item(Owner::Node, node)
            }
            ("edge", Some(&Element::Graph(default))) => {
                let direction = match &*get("directed")? {
                    "true" | "1" => Direction::Directed,
                    "false" | "0" => Direction::Undirected,
                    _ => default,
                };
                self.ends.push([node("source")?, node("target")?]);
                self.offsets.push(offset);
                self.directions.push(direction);
                Element::Item(Owner::Edge, self.ends.len() - 1)
            }
            ("node" | "edge", _) if self.open.len() == 1 => {
                return Err(format!("this {name} is outside the graph"));
            }
            _ => Element::Other,
        })
    }

    fn text(&mut self, more: &str) {
        if let Some(Element::Value { text, .. }) = self.open.last_mut() {
            text.push_str(more);
        }
    }

    fn end(&mut self) {
        if let Some(Element::Value { owners, row, name, text }) = self.open.pop() {
            owners
                .iter()
                .for_each(|&owner| self.columns[owner as usize].set(row, &name, text.trim()));
        }
    }

    fn finish(self, literal_ids: bool) -> Parsed<NetworkFile> {
        let (ids, [node_columns, edge_columns]) = (self.ids.finish(), self.columns);
        let is_undeclared = |&(node, _): &(usize, &str)| self.declared.get(node) != Some(&true);
        let undeclared =
            Vec::from_iter(ids.iter().enumerate().filter(is_undeclared).map(|it| it.1));
        let notice = (!undeclared.is_empty()).then(|| {
            let (nodes, some) = (count(undeclared.len(), "node"), some_of(undeclared));
            format!("edges name {nodes} that the file does not declare ({some})")
        });
        let has_names = !literal_ids && ids.iter().all(is_generated);
        let network = Network {
            node_columns: node_columns.finish(ids.len())?,
            edge_columns: edge_columns.finish(self.ends.len())?,
            ids,
            ends: self.ends,
        };
        Ok(NetworkFile {
            offsets: self.offsets,
            naming: if has_names { vec!["name", DRAWN_LABEL] } else { Vec::new() },
            notices: Vec::from_iter(notice),
            ..NetworkFile::new(network, Declared::Each(self.directions))
        })
    }
}

impl Element {
    fn value(owners: &'static [Owner], row: Option<usize>, name: &str) -> Self {
        Self::Value { owners, row, name: name.to_owned(), text: String::new() }
    }
}

/// Whether an id is one that igraph or yEd made up: `n7`, or `n2::n7` in a group.
fn is_generated(id: &str) -> bool {
    id.split("::")
        .all(|part| part.strip_prefix('n').is_some_and(|rest| rest.parse::<u64>().is_ok()))
}
