//! GML: nested lists of keys and values.

use std::borrow::Cow;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, IdInterner};

use super::attributes::{AttributedEdges, apply_labels};
use super::edges::{Declared, Edges};
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::limits::{MAX_FIELDS, MAX_NESTING};
use crate::wording::quote;

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    check_memory("the graph", 4.0 * text.len() as f64)?;
    let (mut parser, mut graph) = (Parser { text, at: 0 }, None);
    while let Some(entry) = parser.entry(0)? {
        match entry.value {
            None if !entry.is("graph") => parser.skip_list(1)?,
            None if graph.is_some() => {
                return Err(Fault::at(
                    entry.offset,
                    "a second graph starts here; keep one to a file",
                ));
            }
            None => graph = Some(read_graph(&mut parser, options)?),
            Some(_) => {}
        }
    }
    graph.ok_or_else(|| Fault::new("no `graph [ … ]` was found, so this is not GML"))
}

fn read_graph(parser: &mut Parser, options: &GraphOptions) -> Parsed<Edges> {
    let (mut ids, mut edges) = (IdInterner::default(), AttributedEdges::new(options, "value"));
    // For each node, its label once it is declared, and where it was first named.
    let mut nodes: Vec<(Option<Cow<str>>, usize)> = Vec::new();
    let mut direction = Direction::Undirected;
    while let Some(entry) = parser.entry(1)? {
        if let Some(value) = entry.value {
            if entry.is("directed") && value == "1" {
                direction = Direction::Directed;
            }
            continue;
        }
        let attributes = parser.attributes()?;
        let get = |name: &str| {
            attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|entry| entry.1)
        };
        let mut node = |name: &str| {
            let id = get(name).filter(|id| !id.is_empty());
            let id = id.ok_or_else(|| {
                Fault::at(entry.offset, format!("this {} has no {name}", entry.key))
            })?;
            let node = ids.intern(&unescape(id));
            nodes.resize(ids.len(), (None, entry.offset));
            Ok::<_, Fault>(node)
        };
        if entry.is("node") {
            let node = node("id")? as usize;
            if nodes[node].0.replace(unescape(get("label").unwrap_or_default())).is_some() {
                let id = quote(get("id").unwrap_or_default());
                return Err(Fault::at(entry.offset, format!("a second node has the id {id}")));
            }
        } else if entry.is("edge") {
            let ends = [node("source")?, node("target")?];
            let others = attributes
                .iter()
                .copied()
                .filter(|(key, _)| !["source", "target", "id"].contains(key));
            edges.push(entry.offset, ends, others)?;
        }
    }
    let ids = ids.finish();
    let labels = nodes.into_iter().zip(ids.iter()).map(|((label, offset), id)| {
        label.ok_or_else(|| {
            Fault::at(offset, format!("this edge names {}, which is no node's id", quote(id)))
        })
    });
    let labels: Vec<_> = labels.collect::<Parsed<_>>()?;
    let mut edges = edges.finish(ids, Declared::All(direction))?;
    apply_labels(&mut edges, &labels);
    Ok(edges)
}

/// Resolves `&#233;` and `&amp;`. A bare `&` leaves the text as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

struct Entry<'a> {
    offset: usize,
    key: &'a str,
    /// `None` where a list opens.
    value: Option<&'a str>,
}

impl Entry<'_> {
    fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// The next bracket, word or string with its quotes. At the end it is empty.
    fn token(&mut self) -> Parsed<&'a str> {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.at = self.text.len() - rest.len();
        let length = match rest.as_bytes().first() {
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                2 + rest[1..]
                    .find('"')
                    .ok_or_else(|| Fault::at(self.at, "a quote opens here and is not closed"))?
            }
            _ => rest.find(|c: char| c.is_whitespace() || "[]\"".contains(c)).unwrap_or(rest.len()),
        };
        self.at += length;
        Ok(&rest[..length])
    }

    /// The next entry of a list that is `depth` deep, or `None` at its end.
    fn entry(&mut self, depth: usize) -> Parsed<Option<Entry<'a>>> {
        let key = self.token()?;
        let offset = self.at - key.len();
        let fault = |message: String| Err(Fault::at(offset, message));
        match key {
            "" if depth > 0 => {
                return fault("a `]` is missing; the file may be cut short".to_owned());
            }
            "" => return Ok(None),
            "]" if depth > 0 => return Ok(None),
            _ if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                return fault(format!("expected a GML key, found {}", quote(key)));
            }
            _ => {}
        }
        match self.token()? {
            "" | "]" => fault(format!("the key {} has no value", quote(key))),
            "[" if depth == MAX_NESTING => {
                fault(format!("lists nest deeper than the limit of {MAX_NESTING}"))
            }
            "[" => Ok(Some(Entry { offset, key, value: None })),
            value => Ok(Some(Entry { offset, key, value: Some(value.trim_matches('"')) })),
        }
    }

    fn skip_list(&mut self, depth: usize) -> Parsed<()> {
        while let Some(entry) = self.entry(depth)? {
            if entry.value.is_none() {
                self.skip_list(depth + 1)?;
            }
        }
        Ok(())
    }

    /// The keys and values of a node or an edge, without its inner lists.
    fn attributes(&mut self) -> Parsed<Vec<(&'a str, &'a str)>> {
        let mut attributes = Vec::new();
        while let Some(entry) = self.entry(2)? {
            match entry.value {
                _ if attributes.len() == MAX_FIELDS => {
                    return Err(Fault::at(
                        entry.offset,
                        format!("more keys than the limit of {MAX_FIELDS}"),
                    ));
                }
                Some(value) => attributes.push((entry.key, value)),
                None => self.skip_list(3)?,
            }
        }
        Ok(attributes)
    }
}
