//! Computes the wanted features, each shared piece of work once, and puts them in a table.

use std::collections::HashMap;

use nodelens_graph_core::{Graph, Message, Monitor, NodeTable};
use nodelens_motifs::ORBITS;
use nodelens_numerics::stats::restore_ties;
use serde::{Deserialize, Serialize};

use crate::column::{Accuracy, Column, Outcome};
use crate::triads::Triads;
use crate::{Error, Feature, FeatureSettings, degrees, paths, spectral};

/// The features of a graph's nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// One row per node, and one column per feature that is defined on the graph.
    pub table: NodeTable,
    /// The columns that are estimates.
    pub approximate: Vec<Approximate>,
    /// The features that were asked for and have no column.
    pub left_out: Vec<LeftOut>,
    /// What a user should know, including the two lists above, in plain words.
    pub notices: Vec<Message>,
}

/// A column whose exact values would have cost more than the budget.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Approximate {
    /// Its feature.
    pub feature: Feature,
    /// The number of sources that were sampled, or `None` if an iteration was cut short.
    pub sources: Option<usize>,
    /// The estimated length of the vector of errors, over that of the column.
    pub relative_error: f64,
}

/// A feature that the graph does not have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// The feature.
    pub feature: Feature,
    /// Why, in plain words.
    pub reason: String,
}

/// Computes the features that `settings` name, for every node of `graph`.
pub fn compute(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Features, Error> {
    settings.validate()?;
    let mut outcomes = outcomes(graph, settings, monitor)?;
    let (mut columns, mut approximate, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for feature in settings.distinct_features() {
        monitor.check()?;
        match outcomes.remove(&feature).expect("every wanted feature has an outcome") {
            Ok(Column { mut values, accuracy }) => {
                match feature {
                    // These come from whole numbers, so equal ones are equal to the last bit.
                    Feature::Coreness
                    | Feature::Eccentricity
                    | Feature::Clustering
                    | Feature::NeighborDegree => {}
                    Feature::Eigenvector | Feature::Hub => restore_ties(&mut values, 1e-13),
                    _ => restore_ties(&mut values, 0.0),
                }
                columns.push((feature.name().to_owned(), values));
                if let Some(Accuracy { sources, relative_error }) = accuracy {
                    approximate.push(Approximate { feature, sources, relative_error });
                }
            }
            Err(reason) => left_out.push(LeftOut { feature, reason: reason.to_owned() }),
        }
    }
    if settings.orbits {
        let orbits = nodelens_motifs::orbits(graph, monitor)?.per_node;
        let column = |orbit| orbits.iter().map(|counts: &[u64; _]| counts[orbit] as f64).collect();
        columns.extend((0..ORBITS).map(|orbit: usize| (format!("orbit{orbit}"), column(orbit))));
    }
    let mut notices = settings_notices(graph, settings);
    let mut by_sample = approximate.clone();
    by_sample.sort_by_key(|column| column.sources);
    notices.extend(by_sample.chunk_by(|a, b| a.sources == b.sources).map(approximate_notice));
    notices.extend(left_out.iter().map(|it| format!("{} is left out: {}", it.feature, it.reason)));
    let table = NodeTable::from_columns(graph.ids().clone(), columns)?;
    let notices = notices.into_iter().map(Message::from).collect();
    Ok(Features { table, approximate, left_out, notices })
}

fn outcomes(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<HashMap<Feature, Outcome>, Error> {
    let graph = &if settings.weighted { graph.clone() } else { graph.unweighted() };
    let scaled = &with_largest_weight_1(graph)?;
    let mut outcomes = HashMap::new();
    outcomes.extend(paths::distances(graph, settings, monitor)?);
    outcomes.extend(paths::traffic(graph, settings, monitor)?);
    outcomes.extend(spectral::eigenvectors(scaled, settings, monitor)?);
    let mut triads = None;
    for feature in settings.distinct_features() {
        let values = match feature {
            Feature::Degree => degrees::centrality(graph),
            Feature::NeighborDegree => degrees::of_neighbors(graph),
            Feature::Coreness => degrees::coreness(graph),
            Feature::Pagerank => spectral::pagerank(scaled, monitor)?,
            Feature::Constraint | Feature::Clustering => {
                let triads = match &triads {
                    Some(triads) => triads,
                    None => triads.insert(Triads::new(scaled)?),
                };
                match feature {
                    Feature::Constraint => triads.constraint(monitor)?,
                    _ => triads.clustering(monitor)?,
                }
            }
            _ => continue,
        };
        outcomes.insert(feature, Ok(Column::exact(values)));
    }
    Ok(outcomes)
}

/// Scales the weights so that their sums and products neither overflow nor vanish.
fn with_largest_weight_1(graph: &Graph) -> Result<Graph, Error> {
    let Some(weights) = graph.outgoing().weights() else { return Ok(graph.clone()) };
    let largest = weights.iter().copied().fold(0.0, f64::max);
    Ok(graph.with_weights(weights.iter().map(|weight| (weight / largest).max(1e-100)).collect())?)
}

fn settings_notices(graph: &Graph, settings: &FeatureSettings) -> Vec<String> {
    let mut notices = Vec::new();
    let ignoring = settings.distinct_features().into_iter().filter(|it| !it.uses_weights());
    let ignoring = ignoring.map(Feature::name).chain(settings.orbits.then_some("orbits"));
    let ignoring = ignoring.collect::<Vec<_>>().join(", ");
    match (graph.is_weighted(), settings.weighted) {
        (true, true) if !ignoring.is_empty() => {
            notices.push(format!("these features ignore the weights: {ignoring}"));
        }
        (true, false) => notices.push(
            "the node features, such as degree and centrality, ignore the weights \
             of edges, as they do by default"
                .into(),
        ),
        (false, true) => notices.push("the graph has no weights for the features to use".into()),
        _ => {}
    }
    if settings.orbits && graph.is_directed() {
        notices.push("orbits ignore direction".into());
    }
    notices
}

fn approximate_notice(columns: &[Approximate]) -> String {
    let describe =
        |it: &Approximate| format!("{} (±{:.1}%)", it.feature, 100.0 * it.relative_error);
    let names = columns.iter().map(describe).collect::<Vec<_>>().join(", ");
    match columns[0].sources {
        Some(sources) => format!(
            "to save time, some features were estimated from the paths \
         that start at {sources} sampled nodes, with these typical errors: {names}"
        ),
        None => format!(
            "some features stopped short of full precision to save time, with these \
         typical errors: {names}"
        ),
    }
}
