//! GML: nested lists of keys and values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, IdInterner};
use quick_xml::escape::{resolve_xml_entity, unescape_with};

use super::edges::Declared;
use super::network::{AttributeColumns, Network, NetworkFile};
use crate::error::{Fault, Parsed};
use crate::limits::{MAX_FIELDS, MAX_NESTING};
use crate::text::numbers::flag;
use crate::wording::quote;

pub(super) fn read(text: &str, literal_ids: bool) -> Parsed<NetworkFile> {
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
            None => graph = Some(read_graph(&mut parser)?),
            Some(_) => {}
        }
    }
    let graph =
        graph.ok_or_else(|| Fault::new("no `graph [ … ]` was found, so this is not GML"))?;
    let naming = match text.trim_start().starts_with("Creator \"igraph") {
        _ if literal_ids => vec!["label"],
        true => vec!["name", "label"],
        false => vec!["label", "name"],
    };
    Ok(NetworkFile { naming, ..graph })
}

fn read_graph(parser: &mut Parser) -> Parsed<NetworkFile> {
    let (mut node_columns, mut edge_columns) =
        (AttributeColumns::default(), AttributeColumns::default());
    let (mut ids, mut ends, mut offsets) = (IdInterner::default(), Vec::new(), Vec::new());
    // For each node, whether it is declared, and where it was first named.
    let mut nodes: Vec<(bool, usize)> = Vec::new();
    let (mut usual_direction, mut directions) = (Direction::Undirected, Vec::new());
    while let Some(entry) = parser.entry(1)? {
        if let Some(value) = entry.value {
            if entry.is("directed") {
                usual_direction = direction(value);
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
            nodes.resize(ids.len(), (false, entry.offset));
            Ok::<_, Fault>(node)
        };
        let (columns, row) = if entry.is("node") {
            let node = node("id")? as usize;
            if std::mem::replace(&mut nodes[node].0, true) {
                let id = quote(get("id").unwrap_or_default());
                return Err(Fault::at(entry.offset, format!("a second node has the id {id}")));
            }
            (&mut node_columns, node)
        } else if entry.is("edge") {
            ends.push([node("source")?, node("target")?]);
            offsets.push(entry.offset);
            directions.push(get("directed").map(direction));
            (&mut edge_columns, ends.len() - 1)
        } else {
            continue;
        };
        let is_syntax = |key: &str| {
            ["id", "source", "target", "directed"].iter().any(|it| it.eq_ignore_ascii_case(key))
        };
        for (key, value) in attributes.iter().filter(|(key, _)| !is_syntax(key)) {
            columns.set(Some(row), key, &unescape(value));
        }
    }
    let ids = ids.finish();
    if let Some(node) = nodes.iter().position(|(is_declared, _)| !is_declared) {
        let id = quote(ids.get(node as u32));
        return Err(Fault::at(
            nodes[node].1,
            format!("this edge names {id}, which is no node's id"),
        ));
    }
    let (node_columns, edge_columns) =
        (node_columns.finish(ids.len())?, edge_columns.finish(ends.len())?);
    let directions = directions.into_iter().map(|own| own.unwrap_or(usual_direction));
    let network = Network { ids, ends, node_columns, edge_columns };
    let file = NetworkFile::new(network, Declared::Each(directions.collect()));
    Ok(NetworkFile { offsets, weight_name: Some("value"), ..file })
}

fn direction(is_directed: &str) -> Direction {
    if flag(is_directed) == Some(true) { Direction::Directed } else { Direction::Undirected }
}

/// The entities of ISO 8859-1, which GML prescribes, for the characters from U+00A0 on.
const ENTITIES: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";

/// Resolves `&#233;`, `&eacute;` and `&amp;`. A bare `&` leaves the text as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    static CHARACTERS: LazyLock<HashMap<&str, String>> =
        LazyLock::new(|| ENTITIES.split(' ').zip(('\u{a0}'..).map(String::from)).collect());
    let resolve =
        |name: &str| resolve_xml_entity(name).or_else(|| CHARACTERS.get(name).map(String::as_str));
    unescape_with(text, resolve).unwrap_or(text.into())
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
