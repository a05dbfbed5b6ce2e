//! What the nodes of the map can be coloured by.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use nodelens_graph_core::{Dataset, LabelValues, Labels};
use nodelens_results::groups::{Groups, Structure};
use nodelens_results::{Levels, MapColumn, Packed};

use crate::job_inputs::JobInputs;

/// Further features are left out, and smaller classes are left unnamed.
const FEATURES: usize = 11;
const CLASSES: usize = 500;
/// Features that would only repeat the picture of another.
const TWINS: [(&str, &str); 2] = [("load", "betweenness"), ("harmonic", "closeness")];

/// The label, the groups and the features of `nodes`. There is at least one column.
pub(super) fn all(
    dataset: &Dataset,
    groups: Option<&Groups>,
    inputs: &JobInputs,
    nodes: &[u32],
) -> Vec<MapColumn> {
    let each = || nodes.iter().map(|&node| node as usize);
    let mut columns = Vec::from_iter(dataset.labels.iter().map(|labels| label(labels, nodes)));
    if let Some((groups, of)) = groups.and_then(|it| Some((it, it.of_nodes.as_ref()?))) {
        let communities = each().map(|node| Some(of.community[node]));
        let mut both = [
            classes("community", communities, false, |it| format!("community {}", it + 1)),
            classes("role", each().map(|node| Some(of.role[node])), true, |&role| {
                groups.roles[role as usize].name.clone()
            }),
        ];
        if groups.structure == Structure::None {
            both.reverse();
        }
        columns.extend(both);
        let tenths = each().map(|node| Some((10.0 * of.unusual[node]).round() / 10.0));
        columns.push(numbers("how unusual", tenths));
    }
    columns.extend(dataset.sides.iter().map(|sides| {
        let of_node = each().map(|node| Some(sides.of_node[node]));
        classes("side", of_node, true, |&side| sides.names[usize::from(side)].clone())
    }));
    let degrees = nodes.iter().map(|&node| Some(dataset.graph.degree(node) as f64));
    columns.push(numbers("edges", degrees));
    if let Some(table) = &inputs.features {
        let is_redundant = |name: &str| {
            // The feature `degree` is the number of edges, as a share of all nodes.
            name == "degree"
                || TWINS.iter().any(|&(twin, kept)| name == twin && table.column(kept).is_some())
        };
        let features = table.columns().iter().enumerate().filter(|(_, name)| !is_redundant(name));
        for (at, name) in features.take(FEATURES) {
            columns.push(numbers(name, inputs.mapped.iter().map(|&row| Some(table.row(row)[at]))));
        }
    }
    columns
}

fn label(labels: &Labels, nodes: &[u32]) -> MapColumn {
    let rows = nodes.iter().map(|node| labels.nodes.binary_search(node).ok());
    match &labels.values {
        LabelValues::Numbers(all) => numbers(&labels.name, rows.map(|row| Some(all[row?]))),
        LabelValues::Classes(all) => {
            let name = |own: &&Vec<u32>| {
                Vec::from_iter(own.iter().map(|&class| &*all.names[class as usize])).join(" + ")
            };
            classes(&labels.name, rows.map(|row| Some(&all.of_node[row?])), true, name)
        }
    }
}

/// A column of classes: the largest first if `by_size`, and else in the order of their keys.
fn classes<K: Ord + Copy>(
    name: &str,
    of_node: impl Iterator<Item = Option<K>> + Clone,
    by_size: bool,
    name_of: impl Fn(&K) -> String,
) -> MapColumn {
    let mut sizes = BTreeMap::<K, usize>::new();
    of_node.clone().flatten().for_each(|key| *sizes.entry(key).or_default() += 1);
    let mut keys = Vec::from_iter(sizes.keys().copied());
    if by_size {
        keys.sort_by_key(|key| Reverse(sizes[key]));
    }
    let mut names = Vec::from_iter(keys.iter().take(CLASSES).map(name_of));
    names.extend((keys.len() > CLASSES).then(|| "a small one".into()));
    let levels = BTreeMap::from_iter(keys.into_iter().zip(1..));
    let level = |key: Option<K>| key.map_or(0, |key| levels[&key].min(CLASSES as u32 + 1));
    let of_node = Packed(of_node.map(level).collect());
    MapColumn { name: name.into(), levels: Levels::Classes(names), of_node }
}

fn numbers(name: &str, of_node: impl Iterator<Item = Option<f64>>) -> MapColumn {
    let values = Vec::from_iter(of_node.map(|value| value.map(rounded)));
    let mut distinct = Vec::from_iter(values.iter().flatten().copied());
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    let level = |value: f64| distinct.partition_point(|&other| other <= value) as u32;
    let of_node = Packed(values.iter().map(|value| value.map_or(0, level)).collect());
    let shown = |value: &f64| match value.abs() {
        0.0 | 1e-3..1e5 => value.to_string(),
        _ => format!("{value:e}"),
    };
    let levels = Levels::Numbers(Vec::from_iter(distinct.iter().map(shown)).join(" "));
    MapColumn { name: name.into(), levels, of_node }
}

/// `value` to three digits, or two if it is tiny. A count keeps up to five.
fn rounded(value: f64) -> f64 {
    if value.fract() == 0.0 && value.abs() < 1e5 {
        return value + 0.0;
    }
    let decimals = if value.abs() < 1e-3 { 1 } else { 2 };
    let unit = 10f64.powi(decimals as i32 - value.abs().log10().floor() as i32);
    // Only powers of ten up to 1e22 are exact, and they are what keeps the digits few.
    match unit {
        1.0..=1e22 => (value * unit).round() / unit,
        _ => format!("{value:.decimals$e}").parse().unwrap_or(value),
    }
}

#[cfg(test)]
#[test]
fn numbers_are_rounded_and_sorted() {
    let values = [Some(0.123_456), None, Some(12_345.0), Some(-1.234e-30), Some(0.1231)];
    let column = numbers("x", values.into_iter());
    assert_eq!(column.levels, Levels::Numbers("-1.2e-30 0.123 12345".into()));
    assert_eq!(column.of_node.0, [2, 0, 3, 1, 2]);
}
