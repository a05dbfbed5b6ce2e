//! Tests of the readers and writers through their public interface.

mod datasets;
mod expected;
mod exports;
mod graphs;
mod node_rows;
mod outputs;
mod packing;
mod real_data;
mod round_trip;

use std::path::{Path, PathBuf};

use nodelens_graph_core::{ArgumentValue, Graph, Message};
use nodelens_graph_io::{Error, LoadedGraph, parse_graph};
use serde::de::DeserializeOwned;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/inputs").join(name)
}

/// Options from `key=value` words, through serde as a plan file gives them.
fn options<T: DeserializeOwned>(words: &str) -> T {
    let entries = words.split_whitespace().map(|word| match word.split_once('=') {
        Some((key, value)) => (key.to_owned(), value.into()),
        None => (word.to_owned(), true.into()),
    });
    serde_json::from_value(serde_json::Value::Object(entries.collect())).unwrap()
}

fn graph(text: impl AsRef<[u8]>, flags: &str) -> Result<LoadedGraph, Error> {
    parse_graph(text.as_ref(), "input", &options(flags))
}

/// A graph as `a-b b-c:2.5 d`: its edges with any weights, then its isolated nodes.
fn spell(graph: &Graph) -> String {
    let id = |node| graph.ids().get(node);
    let edges = graph.edges().map(|edge| {
        let link = if graph.is_directed() { '>' } else { '-' };
        let weight = if graph.is_weighted() { format!(":{}", edge.weight) } else { String::new() };
        format!("{}{link}{}{weight}", id(edge.source), id(edge.target))
    });
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
    Vec::from_iter(edges.chain(isolated.map(|node| id(node).to_owned()))).join(" ")
}

/// Checks that a message holds each of the `facts`, which are separated by `|`.
#[track_caller]
fn assert_says(message: &str, facts: &str) {
    for fact in facts.split('|') {
        assert!(message.contains(fact), "{fact:?} is not in {message:?}");
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, facts: &str) {
    assert_says(&worded([&result.expect_err(facts).message()]), facts);
}

/// Messages as the command line words them.
fn worded<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    let flags = |message: &Message| {
        message.worded(|argument| {
            let flag = format!("--{}", argument.parameter.name().replace('_', "-"));
            match &argument.value {
                None | Some(ArgumentValue::Switch(_)) => flag,
                Some(ArgumentValue::Number(number)) => format!("{flag} {number}"),
                Some(ArgumentValue::Text(text)) => format!("{flag} {text}"),
            }
        })
    };
    Vec::from_iter(messages.into_iter().map(flags)).join("\n")
}

/// All that the user is told about a graph.
fn told(loaded: &LoadedGraph) -> String {
    worded([&loaded.summary].into_iter().chain(&loaded.notices))
}
