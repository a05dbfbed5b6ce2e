//! A flat picture of an embedding: its first two principal components, on a sample of nodes.

use ndarray::{ArrayView2, Axis};
use nodelens_numerics::dense::{self, NoConvergence};
use nodelens_numerics::{random, stats};

use crate::{Sample, Subject};

/// Enough points to show a shape, and few enough for a page with many pictures.
const POINTS: usize = 500;
/// The most colours that stay apart for colour-blind readers.
const GROUPS: usize = 8;
/// Further columns are left out, since the components cost the cube of their number.
const COLUMNS: usize = 1024;

/// The scored nodes to draw: labelled ones, if the labels can colour them.
pub(crate) fn choose_nodes(subject: &Subject, seed: u64) -> Vec<u32> {
    let labelled = subject.single_classes().map(|(labels, _)| &labels.nodes);
    let count = labelled.map_or(subject.scored.len(), Vec::len);
    let chosen = random::distinct(&mut random::stream(seed, &[]), count, POINTS);
    chosen.into_iter().map(|at| labelled.map_or(at as u32, |nodes| nodes[at])).collect()
}

/// Projects `rows` with their columns standardised, to 3 decimals within [−1, 1].
pub(crate) fn project(rows: ArrayView2<f64>) -> Result<Vec<[f64; 2]>, NoConvergence> {
    let mut rows = rows.split_at(Axis(1), rows.ncols().min(COLUMNS)).0.to_owned();
    for mut column in rows.columns_mut() {
        let values = column.to_vec();
        let (mean, deviation) = (stats::mean(&values), stats::standard_deviation(&values));
        let varies = values.iter().any(|&value| value != values[0]) && deviation.is_normal();
        column.mapv_inplace(|value| if varies { (value - mean) / deviation } else { 0.0 });
    }
    let axes =
        dense::symmetric_eigen(dense::cross_product(rows.view(), rows.view()).view())?.vectors;
    let flat = dense::product(rows.view(), axes.view().split_at(Axis(1), axes.ncols().min(2)).0);
    let reach = flat.iter().fold(f64::MIN_POSITIVE, |reach, value| value.abs().max(reach));
    // Adding 0 turns −0 into 0.
    let rounded =
        |value: Option<&f64>| value.map_or(0.0, |value| (value / reach * 1e3).round() / 1e3 + 0.0);
    Ok(flat.rows().into_iter().map(|point| [0, 1].map(|axis| rounded(point.get(axis)))).collect())
}

/// Groups the drawn `nodes` by class, or else by the `roles` that some method found, or by degree.
pub(crate) fn colour(subject: &Subject, nodes: &[u32], roles: Option<(&str, &[usize])>) -> Sample {
    let (coloured_by, keys): (String, Vec<(usize, String)>) =
        match (subject.single_classes(), roles) {
            (Some((labels, classes)), _) => {
                let class = |node: &u32| {
                    classes.of_node[labels.nodes.partition_point(|other| other < node)][0] as usize
                };
                (
                    labels.name.clone(),
                    nodes.iter().map(class).map(|at| (at, classes.names[at].clone())).collect(),
                )
            }
            (None, Some((method, roles))) => (
                format!("{method} role"),
                roles.iter().map(|&role| (role, format!("role {}", role + 1))).collect(),
            ),
            (None, None) => {
                let band = |&node: &u32| {
                    let band = subject.graph.degree(subject.scored[node as usize]).max(1).ilog(4);
                    let low = if band == 0 { 0 } else { 4usize.pow(band) };
                    (band as usize, format!("{low} to {}", 4usize.pow(band + 1) - 1))
                };
                ("degree".into(), nodes.iter().map(band).collect())
            }
        };

    let mut sorted = keys.clone();
    sorted.sort();
    let mut groups: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
    let has_rest = groups.len() > GROUPS;
    if has_rest {
        groups.sort_by_key(|members| std::cmp::Reverse(members.len()));
        groups.truncate(GROUPS - 1);
        groups.sort();
    }
    let group_of =
        |key| groups.iter().position(|members| members[0] == key).unwrap_or(groups.len());
    Sample {
        coloured_by,
        groups: groups
            .iter()
            .map(|members| members[0].1.clone())
            .chain(has_rest.then(|| "other".into()))
            .collect(),
        group_of_node: keys.into_iter().map(group_of).collect(),
        ids: nodes
            .iter()
            .map(|&node| subject.graph.ids().get(subject.scored[node as usize]).to_owned())
            .collect(),
    }
}
