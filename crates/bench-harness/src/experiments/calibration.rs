//! Runs comparisons in which nothing can be predicted, and counts the verdicts that say otherwise.

use anyhow::Result;
use nodelens::evaluate::tasks::TaskParams;
use nodelens::graph::{Graph, LabelValues, Labels, generators};
use nodelens::numerics::random::{self, Stream};
use nodelens::numerics::stats::Estimate;
use nodelens::pipeline::{Dataset, Evaluations, Grid, Links, Plan};
use nodelens::results::{Comparison, Metric};

use super::lab::Lab;
use super::sheet::{Cell, Sheet};

/// Methods of each kind that cost little, and two Mo- variants.
const METHODS: [&str; 6] = [
    "deepwalk:walks=2:length=20:window=4",
    "mo-deepwalk:walks=2:length=20:window=4",
    "prone",
    "mo-prone",
    "refex",
    "rolx",
];
const FEWEST_NODES: f64 = 100.0;
/// A third of the usual budget, which still tries about ten variants.
const TUNING_BUDGET: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Target {
    Classes,
    Numbers,
    Links,
}

/// A kind of run, and what its runs found.
#[derive(Debug)]
struct Counts {
    target: Target,
    is_tuned: bool,
    runs: usize,
    clear_winners: usize,
    motif_verdicts: usize,
    winners_covered: usize,
    /// With one seed, and with several.
    intervals: [usize; 2],
    covered: [usize; 2],
}

pub(super) fn run(lab: &mut Lab) -> Result<()> {
    let (graphs, most_nodes) = lab.sized((200, 2000), (2, 120));
    lab.writeup.note(format!(
        "{graphs} random graphs of {FEWEST_NODES} to {most_nodes} nodes, with 2 to 5 edges a node. \
         Labels are coin flips or random numbers, on uniform and on preferential-attachment graphs. \
         Links are predicted on uniform graphs. Every third graph has three seeds, and the others one. \
         Chance is an AUC of 0.5, an R² of 0, and a recall of 10 over the number of candidates."
    ));
    let columns = [
        "runs",
        "clear winner, %",
        "motif verdict, %",
        "intervals cover chance, %",
        "with one seed",
        "with three",
        "the winner's",
    ];
    let mut sheet = Sheet::new("run", columns);
    for counts in count(lab, graphs, most_nodes)? {
        let name = format!("{:?}{}", counts.target, if counts.is_tuned { ", tuned" } else { "" });
        let percent =
            |part: usize, all: usize| Cell::Number(100.0 * part as f64 / all.max(1) as f64, 1);
        let Counts { runs, intervals, covered, .. } = counts;
        let cells = [
            Cell::Number(runs as f64, 0),
            percent(counts.clear_winners, runs),
            percent(counts.motif_verdicts, runs),
            percent(covered.iter().sum(), intervals.iter().sum()),
            percent(covered[0], intervals[0]),
            percent(covered[1], intervals[1]),
            percent(counts.winners_covered, runs),
        ];
        sheet.push(name.to_lowercase(), cells);
    }
    lab.writeup.table("calibration", "Verdicts where there is nothing to find", sheet);
    Ok(())
}

fn count(lab: &Lab, graphs: u64, most_nodes: usize) -> Result<Vec<Counts>> {
    use Target::*;

    let kinds =
        [(Classes, false), (Classes, true), (Numbers, false), (Numbers, true), (Links, false)];
    let mut all = Vec::from(kinds.map(|(target, is_tuned)| Counts::new(target, is_tuned)));
    for number in 0..graphs {
        let growth = (most_nodes as f64 / FEWEST_NODES).powf(number as f64 / (graphs - 1) as f64);
        let (nodes, rng) = ((FEWEST_NODES * growth) as usize, &mut random::stream(number, &[]));
        let edges_per_node = 2 + random::below(rng, 4);
        let uniform = generators::erdos_renyi(nodes, edges_per_node * nodes, number)?;
        let labelled = match number % 2 {
            0 => uniform.clone(),
            _ => generators::preferential_attachment(nodes, edges_per_node, number)?,
        };
        let seeds = Vec::from_iter(0..if number % 3 == 1 { 3 } else { 1 });
        for counts in &mut all {
            let graph = if counts.target == Links { &uniform } else { &labelled };
            let labels = counts.target.random_labels(nodes, rng);
            let dataset = Dataset { labels, ..Dataset::new("random", graph.clone()) };
            let plan = Plan {
                methods: Some(METHODS.map(|name| Grid::One(name.into())).into()),
                seeds: seeds.clone(),
                evaluations: counts.target.evaluations(),
                tune: counts.is_tuned.then_some(TUNING_BUDGET),
                ..Plan::default()
            };
            counts.add(&lab.compare_uncached(&dataset, &plan)?, graph);
        }
    }
    Ok(all)
}

impl Target {
    fn random_labels(self, nodes: usize, rng: &mut Stream) -> Option<Labels> {
        let flips = Vec::from_iter((0..nodes).map(|_| ["heads", "tails"][random::below(rng, 2)]));
        let classes = Labels::from_classes("coin", &flips);
        let bell = |_| (0..4).map(|_| random::unit(rng)).sum();
        let values = LabelValues::Numbers((0..nodes).map(bell).collect());
        match self {
            Self::Classes => Some(classes),
            Self::Numbers => Some(Labels { values, ..classes }),
            Self::Links => None,
        }
    }

    fn evaluations(self) -> Evaluations {
        match self {
            Self::Links => Evaluations { links: Some(Links::default()), ..Default::default() },
            _ => Evaluations { task: Some(TaskParams::default()), ..Default::default() },
        }
    }
}

fn chance(metric: Metric, graph: &Graph) -> f64 {
    let nodes = graph.node_count() as f64;
    let split = Links::default().split;
    let neighbors = (1.0 - split.test - split.validation) * 2.0 * graph.edge_count() as f64 / nodes;
    match metric {
        Metric::RecallAt10 => 10.0 / (nodes - 1.0 - neighbors),
        Metric::R2 => 0.0,
        _ => 0.5,
    }
}

impl Counts {
    fn new(target: Target, is_tuned: bool) -> Self {
        let [runs, clear_winners, motif_verdicts, winners_covered] = [0; 4];
        let [intervals, covered] = [[0; 2]; 2];
        Self {
            target,
            is_tuned,
            runs,
            clear_winners,
            motif_verdicts,
            winners_covered,
            intervals,
            covered,
        }
    }

    fn add(&mut self, comparison: &Comparison, graph: &Graph) {
        let (metric, verdict) = (comparison.ranked_by, &comparison.verdicts[0]);
        let covers = |it: &Estimate| (it.low..=it.high).contains(&chance(metric, graph));
        let has_verdict = comparison.refinements.iter().any(|it| it.helps(metric).is_some());
        self.runs += 1;
        self.clear_winners += usize::from(verdict.unbeaten_baselines.is_empty());
        self.motif_verdicts += usize::from(has_verdict);
        self.winners_covered += usize::from(verdict.score.as_ref().is_some_and(covers));
        let seeds = usize::from(comparison.seeds.len() > 1);
        self.intervals[seeds] += comparison.ranking.len();
        self.covered[seeds] += comparison.ranking.iter().filter(|it| covers(&it.score)).count();
    }
}

#[cfg(test)]
mod tests {
    use nodelens::pipeline::Runner;

    use super::super::{Data, Writeup};
    use super::*;

    #[test]
    fn small_random_graphs_get_no_verdicts_and_honest_intervals() {
        let (data, runner) = (Data::Quick(Default::default()), Runner::default());
        let all = count(&Lab::new(&data, &runner, Writeup::new("", "")), 12, 200).unwrap();
        let total = |of: fn(&Counts) -> usize| all.iter().map(of).sum::<usize>() as f64;
        assert!(total(|it| it.clear_winners) <= 0.05 * total(|it| it.runs), "{all:?}");
        assert!(total(|it| it.motif_verdicts) <= 0.05 * total(|it| it.runs), "{all:?}");
        let coverage = total(|it| it.covered.iter().sum()) / total(|it| it.intervals.iter().sum());
        assert!((0.92..=0.98).contains(&coverage), "{all:?}");
    }
}
