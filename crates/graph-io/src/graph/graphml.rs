//! GraphML, on quick-xml's events. Nested graphs are flattened, and entities are never expanded.

use std::collections::HashMap;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, IdInterner, message};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::attributes::AttributedEdges;
use super::edges::{Declared, Edges};
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::limits::{MAX_DEFAULTS, MAX_NESTING};
use crate::wording::{count, quote, some_of};

/// An open element.
enum Element {
    Graph(Direction),
    /// The declaration of an edge attribute, by its name.
    Key(String),
    /// The default or the value of the named edge attribute, and its text so far.
    Value(String, String),
    Edge {
        offset: usize,
        ends: [u32; 2],
        direction: Direction,
        values: Vec<(String, String)>,
    },
    Other,
}

struct Document<'a> {
    open: Vec<Element>,
    graphs: usize,
    ids: IdInterner,
    /// Whether each node has an element of its own.
    declared: Vec<bool>,
    /// The names of edge attributes, by the id of their key.
    keys: HashMap<String, String>,
    defaults: Vec<(String, String)>,
    edges: AttributedEdges<'a>,
    directions: Vec<Direction>,
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    check_memory("the graph", 2.0 * text.len() as f64)?;
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut document = Document {
        open: Vec::new(),
        graphs: 0,
        ids: IdInterner::default(),
        declared: Vec::new(),
        keys: HashMap::new(),
        defaults: Vec::new(),
        edges: AttributedEdges::new(options, "weight"),
        directions: Vec::new(),
    };
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| Fault::at(offset, error.to_string()))? {
            Event::Start(tag) => {
                let element =
                    document.start(&tag, offset).map_err(|message| Fault::at(offset, message))?;
                document.open.push(element);
            }
            Event::End(_) => document.end()?,
            Event::Text(text) => document.text(&text.into_inner()),
            Event::CData(text) => document.text(&text.into_inner()),
            Event::GeneralRef(entity) => {
                let character = entity.resolve_char_ref().ok().flatten().unwrap_or('&');
                document.text(&character.to_string());
            }
            Event::Eof if document.open.is_empty() => return document.finish(),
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

impl Document<'_> {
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
            ("key", _) if ["edge", "all", ""].contains(&&*get("for")?) => {
                let (id, name) = (get("id")?, get("attr.name")?);
                let name = if name.is_empty() { &id } else { &name };
                self.keys.insert(id.to_string(), name.to_string());
                Element::Key(name.to_string())
            }
            ("default", Some(Element::Key(name))) => Element::Value(name.clone(), String::new()),
            ("data", Some(Element::Edge { .. })) => {
                let key = get("key")?;
                Element::Value(
                    self.keys.get(&*key).map_or(&*key, |name| name).to_owned(),
                    String::new(),
                )
            }
            ("node", Some(Element::Graph(_))) => {
                let node = node("id")? as usize;
                self.declared.resize(self.ids.len(), false);
                self.declared[node] = true;
                Element::Other
            }
            ("edge", Some(&Element::Graph(default))) => {
                let direction = match &*get("directed")? {
                    "true" | "1" => Direction::Directed,
                    "false" | "0" => Direction::Undirected,
                    _ => default,
                };
                let ends = [node("source")?, node("target")?];
                Element::Edge { offset, ends, direction, values: Vec::new() }
            }
            ("node" | "edge", _) if self.open.len() == 1 => {
                return Err(format!("this {name} is outside the graph"));
            }
            _ => Element::Other,
        })
    }

    fn text(&mut self, text: &str) {
        if let Some(Element::Value(_, value)) = self.open.last_mut() {
            value.push_str(text);
        }
    }

    fn end(&mut self) -> Parsed<()> {
        match (self.open.pop(), self.open.last_mut()) {
            (Some(Element::Value(name, value)), Some(Element::Edge { values, .. })) => {
                values.push((name, value))
            }
            (Some(Element::Value(..)), _) if self.defaults.len() == MAX_DEFAULTS => {
                return Err(Fault::new(format!(
                    "more edge attributes have defaults than the limit of {MAX_DEFAULTS}"
                )));
            }
            (Some(Element::Value(name, value)), _) => self.defaults.push((name, value)),
            (Some(Element::Edge { offset, ends, direction, values }), _) => {
                let values = values.iter().chain(&self.defaults);
                self.edges.push(offset, ends, values.map(|(name, value)| (&**name, &**value)))?;
                self.directions.push(direction);
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Parsed<Edges> {
        let ids = self.ids.finish();
        let mut edges = self.edges.finish(ids.clone(), Declared::Each(self.directions))?;
        let undeclared =
            ids.iter().enumerate().filter(|&(node, _)| self.declared.get(node) != Some(&true));
        let undeclared: Vec<&str> = undeclared.map(|(_, id)| id).collect();
        if !undeclared.is_empty() {
            let (nodes, some) = (count(undeclared.len(), "node"), some_of(undeclared));
            edges
                .notices
                .push(message!("edges name {nodes} that the file does not declare ({some})"));
        }
        Ok(edges)
    }
}
