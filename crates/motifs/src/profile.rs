//! How common each motif is, against random graphs with the same degrees (Milo et al., 2002).

use nodelens_graph_core::{Graph, Message, Monitor};
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::census::Census;
use crate::rewire::rewire;
use crate::{Error, Motif, Oriented, cliques};

/// The most steps that making and counting one random graph may take.
const STEPS_PER_GRAPH: f64 = 2e8;
/// The most steps for the totals: so many, and so many more for each edge.
const TOTAL_STEPS: f64 = 3e9;
const TOTAL_STEPS_PER_EDGE: f64 = 3e3;

/// Settings for [`profile()`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProfileSettings {
    /// The motifs to count.
    pub motifs: Vec<Motif>,
    /// The number of random graphs to compare with, from 2 to 10,000.
    pub random_graphs: usize,
    /// Whether to take a tenth of the usual steps, and so to sample a large graph sooner.
    pub quick: bool,
    /// Chooses the random graphs.
    pub seed: u64,
}

impl Default for ProfileSettings {
    fn default() -> Self {
        Self { motifs: Motif::ALL.to_vec(), random_graphs: 20, quick: false, seed: 0 }
    }
}

/// The motifs of a graph, and their significance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MotifProfile {
    /// One entry for each motif that was asked for.
    pub motifs: Vec<MotifSummary>,
    /// The number of random graphs behind the z-scores.
    pub random_graphs: usize,
    /// If the graph is large, the number of random nodes whose subgraph was compared in its place.
    pub sampled_nodes: Option<usize>,
    /// What a user should know, in plain words.
    pub notices: Vec<Message>,
}

/// One motif in a [`MotifProfile`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MotifSummary {
    /// The motif.
    pub motif: Motif,
    /// Its copies in the whole graph.
    pub total: u64,
    /// The share of the whole graph's edges that lie in a copy.
    pub coverage: f64,
    /// Whether those two are estimates from a subgraph, because the graph is too dense to count in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_estimate: bool,
    /// Its copies in the graph that was compared: the `total`, unless nodes were sampled.
    pub observed: u64,
    /// The mean of its copies in the random graphs.
    pub expected: f64,
    /// `observed − expected`, in standard deviations of the random graphs, or in copies if they
    /// deviate by less than one.
    pub z_score: f64,
}

/// Counts motifs and compares them with random graphs, at a bounded cost.
pub fn profile(
    graph: &Graph,
    settings: &ProfileSettings,
    monitor: &Monitor,
) -> Result<MotifProfile, Error> {
    let &ProfileSettings { ref motifs, random_graphs, quick, seed } = settings;
    let share = if quick { 0.1 } else { 1.0 };
    if !(2..=10_000).contains(&random_graphs) {
        return Err(Error::RandomGraphs(random_graphs));
    }
    let graph = graph.unweighted().undirected();
    let whole = totals(&graph, motifs, share, seed, monitor)?;
    let sample = affordable_sample(&graph, motifs, share * STEPS_PER_GRAPH, seed, monitor)?;
    let (compared, observed) = match &sample {
        Some(sample) => (sample, tally(sample, motifs, monitor)?),
        None => (&graph, whole.clone()),
    };
    let stage = monitor.stage("counting in random graphs", random_graphs);
    let random_tally = |index| {
        monitor.check()?;
        let rewired = rewire(compared, &mut random::stream(seed, &[1, index as u64]))?;
        let tally = tally(&rewired, motifs, &Monitor::default())?;
        stage.advance(1)?;
        Ok(tally)
    };
    let random = (0..random_graphs).into_par_iter().map(random_tally);
    let random: Vec<Vec<Tally>> = random.collect::<Result<_, Error>>()?;

    let summary = |(at, &motif): (usize, &Motif)| {
        let totals: Vec<f64> = random.iter().map(|tallies| tallies[at].total as f64).collect();
        let (observed, expected) = (observed[at].total, stats::mean(&totals));
        let z_score = (observed as f64 - expected) / stats::standard_deviation(&totals).max(1.0);
        let Tally { total, coverage, is_estimate } = whole[at];
        MotifSummary { motif, total, coverage, is_estimate, observed, expected, z_score }
    };
    let (sampled_nodes, nodes) = (sample.as_ref().map(Graph::node_count), graph.node_count());
    let estimated = motifs.iter().zip(&whole).filter(|(_, tally)| tally.is_estimate);
    let totals = match Vec::from_iter(estimated.map(|(motif, _)| motif.name())).join(", ") {
        names if names.is_empty() => "the totals are exact".to_owned(),
        names => {
            format!("the graph is so large or dense that the totals of {names} are estimates too")
        }
    };
    let notice = |sampled| {
        format!(
            "to save time, the comparison with random graphs (the z-scores) uses \
         {sampled} random nodes out of {nodes}; {totals}"
        )
    };
    Ok(MotifProfile {
        motifs: motifs.iter().enumerate().map(summary).collect(),
        random_graphs,
        sampled_nodes,
        notices: sampled_nodes.map(notice).into_iter().map(Message::from).collect(),
    })
}

#[derive(Clone, Copy)]
struct Tally {
    total: u64,
    /// The share of edges that lie in a copy.
    coverage: f64,
    is_estimate: bool,
}

/// Tallies `motifs` in the whole graph, or where that is over budget, scales up those of a sample.
fn totals(
    graph: &Graph,
    motifs: &[Motif],
    share_of_budget: f64,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<Tally>, Error> {
    let budget = TOTAL_STEPS + share_of_budget * TOTAL_STEPS_PER_EDGE * graph.edge_count() as f64;
    // 5-cliques can cost far more than the rest, which should then stay exact.
    let (cliques, small): (Vec<Motif>, Vec<Motif>) = motifs.iter().partition(|it| it.nodes() > 4);
    let mut found = Vec::new();
    for group in [small, cliques].into_iter().filter(|group| !group.is_empty()) {
        let sample = affordable_sample(graph, &group, budget, seed, monitor)?;
        let counted = sample.as_ref().unwrap_or(graph);
        for (motif, mut tally) in group.iter().zip(tally(counted, &group, monitor)?) {
            if sample.is_some() {
                // One over the chance that all nodes of a copy are drawn.
                let ratio = |drawn| {
                    (graph.node_count() - drawn) as f64 / (counted.node_count() - drawn) as f64
                };
                let scale: f64 = (0..motif.nodes()).map(ratio).product();
                (tally.total, tally.is_estimate) =
                    ((tally.total as f64 * scale).round() as u64, true);
            }
            found.push((*motif, tally));
        }
    }
    let tally_of = |motif: &Motif| found.iter().find(|(known, _)| known == motif).map(|it| it.1);
    Ok(motifs.iter().filter_map(tally_of).collect())
}

fn tally(graph: &Graph, motifs: &[Motif], monitor: &Monitor) -> Result<Vec<Tally>, Error> {
    let oriented = Oriented::new(graph)?;
    let needs_census = motifs.iter().any(|motif| motif.nodes() == 4);
    let census = needs_census.then(|| Census::new(&oriented, motifs, monitor)).transpose()?;
    let tally = |&motif: &Motif| {
        let per_edge = match (motif, &census) {
            (Motif::Clique5, _) => cliques::per_edge(&oriented, motif, monitor)?,
            (_, Some(census)) => census.per_edge(motif),
            (_, None) => oriented.triangles_per_edge(monitor)?.into_iter().map(u64::from).collect(),
        };
        let sum: u128 = per_edge.iter().map(|&count| u128::from(count)).sum();
        let edges = per_edge.iter().filter(|&&count| count > 0).count();
        let coverage = edges as f64 / graph.edge_count().max(1) as f64;
        Ok(Tally {
            total: motif.narrow(sum / motif.edges() as u128)?,
            coverage,
            is_estimate: false,
        })
    };
    motifs.iter().map(tally).collect()
}

/// The subgraph on as many random nodes as the budget allows, or `None` if it allows all.
///
/// Such a sample thins the copies of a motif by the same factor whether they arose by chance or not.
fn affordable_sample(
    graph: &Graph,
    motifs: &[Motif],
    budget: f64,
    seed: u64,
    monitor: &Monitor,
) -> Result<Option<Graph>, Error> {
    let order = random::permutation(&mut random::stream(seed, &[0]), graph.node_count());
    let mut sample = None;
    loop {
        let current = sample.as_ref().unwrap_or(graph);
        let excess = steps(current, motifs, budget, monitor)? / budget;
        if excess <= 1.0 {
            return Ok(sample);
        }
        // The steps grow with about the cube of the share that is kept.
        let nodes = (current.node_count() as f64 / excess.cbrt().max(1.1)) as usize;
        sample = Some(graph.induced(&order[..nodes]));
    }
}

/// Roughly the nanoseconds that it takes to rewire `graph` and count `motifs` in it. It may
/// stop adding once it is past the `budget`.
fn steps(graph: &Graph, motifs: &[Motif], budget: f64, monitor: &Monitor) -> Result<f64, Error> {
    let smaller_degree = |a, b| graph.degree(a).min(graph.degree(b)) as f64;
    let per_edge = graph.edges().map(|edge| 400.0 + 4.0 * smaller_degree(edge.source, edge.target));
    let steps = per_edge.sum::<f64>() + 200.0 * graph.node_count() as f64;
    if steps > budget || !motifs.contains(&Motif::Clique5) {
        return Ok(steps);
    }
    let triangles = Oriented::new(graph)?.triangles_per_edge(monitor)?;
    Ok(steps + triangles.iter().map(|&count| f64::from(count).powi(2) / 4.0).sum::<f64>())
}
