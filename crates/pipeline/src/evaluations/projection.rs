//! A flat picture of an embedding: its first two principal components, on a sample of nodes.

use ndarray::{ArrayView1, ArrayView2, Axis};
use nodelens_numerics::dense::{self, NoConvergence};
use nodelens_numerics::{random, stats};
use nodelens_results::{Comparison, Entry, Sample};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};

/// Enough points to show a shape, and few enough for a page with many pictures.
const POINTS: usize = 500;
/// The most colours that stay apart for colour-blind readers.
const GROUPS: usize = 8;
/// Further columns are left out, since the components cost the cube of their number.
const COLUMNS: usize = 1024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Projection {
    /// Chooses the nodes, which are the same in every picture.
    pub seed: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Picture {
    points: Vec<[f64; 2]>,
    /// The strongest role of each point, if the method finds roles.
    roles: Option<Vec<usize>>,
}

impl Evaluation for Projection {
    /// The nodes to draw.
    type Inputs<'a> = Vec<u32>;
    type Details = Picture;

    const ON_EVERY_SEED: bool = false;

    fn inputs(&self, all: &JobInputs, _: Phase) -> Result<Vec<u32>, Error> {
        Ok(choose_nodes(all, self.seed))
    }

    fn run(&self, nodes: Vec<u32>, job: &Run) -> Result<Finding<Picture>, Error> {
        let rows = job.scored_vectors()?.select_rows(&nodes).into_values();
        let strongest = |row: ArrayView1<f64>| {
            (0..row.len()).rev().max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0)
        };
        let finds_roles = !job.embedded()?.description.roles.is_empty();
        let roles = finds_roles.then(|| rows.rows().into_iter().map(strongest).collect());
        Ok(Finding::new(Picture { points: project(rows.view())?, roles }))
    }

    fn report(
        &self,
        found: Vec<(&mut Entry, Picture)>,
        comparison: &mut Comparison,
        all: &JobInputs,
    ) {
        let roles = found
            .iter()
            .find_map(|(entry, picture)| Some((&*entry.name, picture.roles.as_deref()?)));
        comparison.sample = Some(colour(all, &choose_nodes(all, self.seed), roles));
        for (entry, picture) in found {
            entry.projection = picture.points;
        }
    }
}

/// The scored nodes to draw: labelled ones, if the labels can colour them.
fn choose_nodes(all: &JobInputs, seed: u64) -> Vec<u32> {
    let labelled = all.single_classes().map(|(labels, _)| &labels.nodes);
    let count = labelled.map_or(all.scored.nodes.len(), Vec::len);
    let chosen = random::distinct(&mut random::stream(seed, &[]), count, POINTS);
    chosen.into_iter().map(|at| labelled.map_or(at as u32, |nodes| nodes[at])).collect()
}

/// Projects `rows` with their columns standardised, to 3 decimals within [−1, 1].
fn project(rows: ArrayView2<f64>) -> Result<Vec<[f64; 2]>, NoConvergence> {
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
fn colour(all: &JobInputs, nodes: &[u32], roles: Option<(&str, &[usize])>) -> Sample {
    let (coloured_by, keys): (String, Vec<(usize, String)>) = match (all.single_classes(), roles) {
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
                let band = all.graph.degree(all.scored.nodes[node as usize]).max(1).ilog(4);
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
        ids: nodes.iter().map(|&node| all.scored.ids.get(node).to_owned()).collect(),
    }
}
