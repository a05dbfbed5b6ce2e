//! Looks for the settings under which OFFER's gain of 3 to 4 points appears.
//!
//! The best of many settings is partly the luckiest. So settings are chosen on validation splits,
//! and measured again on splits and seeds that the choice never saw.

use std::ops::Range;

use anyhow::{Context, Result};
use nodelens::evaluate::intervals::Repeated;
use nodelens::evaluate::links::{Similarity, SplitParams, Threshold};
use nodelens::motifs::{self, Motif, Refinement};
use nodelens::pipeline::{Dataset, Links};
use nodelens::results::Metric;

use super::{LINK_GRAPHS, TWITTER, WIKI, bases, predict, refinements, settings};
use crate::experiments::lab::{Lab, WALKS};
use crate::experiments::runs::{Contender, Pair, Runs};
use crate::experiments::sheet::{Cell, Sheet};

/// The seeds of the validation splits start here, far from those of the reported figures.
const VALIDATION: u64 = 1000;

/// How an embedding is sized and tested.
#[derive(Debug, Clone, Copy)]
struct Protocol {
    dimension: usize,
    /// The most edges that are held out, in percent.
    held_out: u8,
    learned: bool,
}

const USUAL_HELD_OUT: u8 = 20;

/// A pair under a protocol, with the mean AUC of its base and its variant on validation splits.
struct Trial<'a> {
    pair: &'a Pair,
    protocol: Protocol,
    auc: [f64; 2],
}

pub(in crate::experiments) fn run(lab: &mut Lab) -> Result<()> {
    let (dimension, seeds) = settings(lab);
    let (pairs, protocols) = (pairs(), protocols(lab));
    let validation = VALIDATION..VALIDATION + lab.sized(3, 1);
    lab.writeup.note(format!(
        "{} settings are tried on each graph, on {} validation splits. The chosen ones are then \
         measured on {} other splits. Accuracy is taken at the median score.",
        pairs.len() * protocols.len(),
        validation.clone().count(),
        seeds.end
    ));
    for dataset in lab.datasets(&[WIKI, TWITTER])? {
        let mut trials = Vec::new();
        for &protocol in &protocols {
            let runs = protocol.run(lab, &dataset, &Pair::members(&pairs), &validation)?;
            let auc = |contender| runs.mean(contender, Metric::LinkAuc);
            let trial = |pair| Trial { pair, protocol, auc: [auc(&pair.base), auc(&pair.variant)] };
            trials.extend(pairs.iter().map(trial));
        }
        largest_gains(lab, &dataset, &trials, &seeds)?;
        both_tuned(lab, &dataset, &trials, &seeds)?;
    }
    leak(lab, dimension, seeds)
}

/// The settings of each method, which all go by the method's label.
fn pairs() -> Vec<Pair> {
    let walks = ["walks=1:length=20", "walks=10:length=40"];
    let deepwalk =
        walks.map(|walks| [2, 10].map(|window| format!("deepwalk:{walks}:window={window}")));
    let settings: [Vec<String>; 5] = [
        deepwalk.concat(),
        ["p=0.25:q=4", "p=4:q=0.25"].map(|bias| format!("node2vec:{WALKS}:{bias}")).into(),
        ["first", "second", "both"].map(|order| format!("line:order={order}")).into(),
        [0, 16].map(|steps| format!("spectral:diffusion={steps}")).into(),
        [0.5, 2.0].map(|theta| format!("prone:theta={theta}")).into(),
    ];
    let of_method = |(base, names): (Contender, Vec<String>)| {
        names.into_iter().flat_map(move |name| refinements(&Contender::new(&base.label, name)))
    };
    bases().into_iter().zip(settings).flat_map(of_method).collect()
}

fn protocols(lab: &Lab) -> Vec<Protocol> {
    let mut protocols = Vec::new();
    for &dimension in lab.sized(&[8, 32, 128][..], &[4]) {
        for held_out in [USUAL_HELD_OUT, 10] {
            protocols.extend([false, true].map(|learned| Protocol {
                dimension,
                held_out,
                learned,
            }));
        }
    }
    protocols
}

impl Protocol {
    fn run(
        self,
        lab: &mut Lab,
        dataset: &Dataset,
        contenders: &[Contender],
        seeds: &Range<u64>,
    ) -> Result<Runs> {
        let test = f64::from(self.held_out) / 100.0;
        let split = SplitParams { test, validation: 0.0, ..SplitParams::default() };
        let scorer = self.learned.then_some(Similarity::Learned);
        let links = Links { split, scorer, threshold: Threshold::Median, ..Links::default() };
        predict(lab, dataset, contenders, self.dimension, links, seeds)
    }

    fn describe(self, contender: &Contender) -> Cell {
        let Self { dimension, held_out, learned } = self;
        let scorer = if learned { "learned scorer" } else { "cosine" };
        Cell::Text(format!(
            "{} at {dimension}, up to {held_out}% held out, {scorer}",
            contender.name
        ))
    }
}

fn best<'a>(
    trials: impl Iterator<Item = &'a Trial<'a>>,
    merit: impl Fn([f64; 2]) -> f64,
) -> Result<&'a Trial<'a>> {
    trials.max_by(|a, b| merit(a.auc).total_cmp(&merit(b.auc))).context("nothing was tried")
}

/// For each Mo- variant, the setting at which it is furthest ahead of its base.
fn largest_gains(
    lab: &mut Lab,
    dataset: &Dataset,
    trials: &[Trial],
    seeds: &Range<u64>,
) -> Result<()> {
    let columns = ["setting", "validation gain", "base AUC", "AUC gain", "accuracy gain"];
    let mut sheet = Sheet::new("method", columns);
    for Pair { variant, .. } in super::pairs() {
        let own = trials.iter().filter(|trial| trial.pair.variant.label == variant.label);
        let &Trial { pair, protocol, auc } = best(own, |[base, variant]| variant - base)?;
        let runs = protocol.run(lab, dataset, &Pair::members([pair]), seeds)?;
        let cells = [
            protocol.describe(&pair.base),
            Cell::Number(100.0 * (auc[1] - auc[0]), 1),
            runs.level(&pair.base, Metric::LinkAuc),
            runs.gain(pair, Metric::LinkAuc),
            runs.gain(pair, Metric::LinkAccuracy),
        ];
        sheet.push(variant.label, cells);
    }
    let caption = format!("{}: the settings with the largest gain", dataset.name);
    lab.writeup.table(&format!("largest-{}", dataset.name), &caption, sheet);
    Ok(())
}

/// Each method at its own best setting, against its Mo- variants at theirs.
fn both_tuned(
    lab: &mut Lab,
    dataset: &Dataset,
    trials: &[Trial],
    seeds: &Range<u64>,
) -> Result<()> {
    let mut sheet = Sheet::new("method", ["best base", "best Mo-", "base AUC", "AUC gain"]);
    for Contender { label, .. } in bases() {
        let own = trials.iter().filter(|Trial { pair, protocol, .. }| {
            pair.base.label == label && protocol.held_out == USUAL_HELD_OUT && !protocol.learned
        });
        let mut measure = |side: usize| -> Result<(Cell, Option<Repeated>)> {
            let &Trial { pair, protocol, .. } = best(own.clone(), |auc| auc[side])?;
            let contender = [&pair.base, &pair.variant][side];
            let runs = protocol.run(lab, dataset, std::slice::from_ref(contender), seeds)?;
            Ok((protocol.describe(contender), runs.pooled(contender, Metric::LinkAuc)))
        };
        let ((base, before), (variant, after)) = (measure(0)?, measure(1)?);
        let gain = Cell::gain(after, before.clone(), Metric::LinkAuc);
        sheet.push(&label, [base, variant, Cell::level(before), gain]);
    }
    let caption = format!("{}: both sides at their best settings", dataset.name);
    lab.writeup.table(&format!("tuned-{}", dataset.name), &caption, sheet);
    Ok(())
}

/// Eq. 1 on the whole graph, so that the weights of training edges give held-out edges away.
fn leak(lab: &mut Lab, dimension: usize, seeds: Range<u64>) -> Result<()> {
    let bases = bases();
    let mut graphs = Vec::new();
    for dataset in lab.datasets(&LINK_GRAPHS)? {
        let triangles = motifs::count(&dataset.graph, Motif::Triangle, lab.monitor())?;
        let graph = triangles.refine(&dataset.graph, Refinement::Weights)?;
        let mut run =
            |dataset: &_| predict(lab, dataset, &bases, dimension, Links::default(), &seeds);
        let (plain, leaky) = (run(&dataset)?, run(&Dataset { graph, ..dataset })?);
        graphs.push((plain.graph.clone(), [leaky, plain]));
    }
    let sheet = Sheet::grid("method", &bases, &graphs, |base, (_, runs)| {
        let [leaky, plain] = runs.each_ref().map(|runs| runs.pooled(base, Metric::LinkAuc));
        Cell::gain(leaky, plain, Metric::LinkAuc)
    });
    let caption = "Gain in AUC if triangles are wrongly counted before the split";
    lab.writeup.gains("leak", caption, sheet);
    Ok(())
}
