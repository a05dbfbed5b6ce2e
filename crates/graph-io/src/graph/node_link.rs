//! Node-link JSON, as networkx and d3 write it.

use std::borrow::Cow;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, NodeIds};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::edges::Declared;
use super::network::{AttributeColumns, Network, NetworkFile};
use crate::error::{Fault, Parsed};
use crate::wording::quote;

type Object = Map<String, Value>;

#[derive(Deserialize)]
struct Document {
    directed: Option<bool>,
    nodes: Vec<Object>,
    #[serde(alias = "edges")]
    links: Vec<Object>,
}

pub(super) fn read(text: &str) -> Parsed<NetworkFile> {
    check_memory("the graph", 24.0 * text.len() as f64)?;
    let Document { directed, nodes, links } = serde_json::from_str(text).map_err(|error| {
        let expected = r#"a graph in JSON has the lists "nodes" and "links" or "edges""#;
        Fault::on_line(error.line(), format!("{error}; {expected}"))
    })?;
    let all_have = |key: &&str| {
        nodes.iter().all(|node| node.get(*key).is_some_and(|id| !spell(id).is_empty()))
    };
    let id_key = ["id", "name"].into_iter().find(all_have);
    let ids = match id_key {
        Some(key) => NodeIds::new(nodes.iter().map(|node| spell(&node[key])))?,
        None => NodeIds::numbered(nodes.len()),
    };
    let ends = || links.iter().flat_map(|link| ["source", "target"].map(|end| link.get(end)));
    // d3 also lets a link give the positions of its nodes.
    let are_ids = |end: Option<&Value>| end.is_some_and(|id| ids.index_of(&spell(id)).is_some());
    let has_number_ids = id_key == Some("id") && nodes.iter().any(|node| node["id"].is_number());
    let by_position =
        !has_number_ids && !ends().all(are_ids) && ends().flatten().all(Value::is_u64);
    let node = |(at, end): (usize, Option<&Value>)| {
        let (number, id) = (at / 2 + 1, end.map(spell).unwrap_or_default());
        let position = || id.parse().ok().filter(|&node: &u32| (node as usize) < ids.len());
        let node = if by_position { position() } else { ids.index_of(&id) };
        node.ok_or_else(|| {
            Fault::new(format!("link {number} names {}, which is no node", quote(&id)))
        })
    };
    let ends: Vec<u32> = ends().enumerate().map(node).collect::<Parsed<_>>()?;
    let network = Network {
        ends: ends.as_chunks().0.to_vec(),
        node_columns: attributes(&nodes, id_key.as_slice()).finish(nodes.len())?,
        edge_columns: attributes(&links, &["source", "target", "key"]).finish(links.len())?,
        ids,
    };
    let declared = match directed {
        Some(true) => Declared::All(Direction::Directed),
        Some(false) => Declared::All(Direction::Undirected),
        None => Declared::Nothing,
    };
    Ok(NetworkFile { weight_name: Some("value"), ..NetworkFile::new(network, declared) })
}

fn attributes(objects: &[Object], except: &[&str]) -> AttributeColumns {
    let mut columns = AttributeColumns::default();
    for (row, object) in objects.iter().enumerate() {
        let own = object.iter().filter(|(key, _)| !except.contains(&key.as_str()));
        own.for_each(|(key, value)| columns.set(Some(row), key, &spell(value)));
    }
    columns
}

fn spell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}
