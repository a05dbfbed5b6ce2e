//! The claim of higher efficiency: does a Mo- variant take less time, or fewer epochs?

use anyhow::Result;
use nodelens::evaluate::links::Threshold;
use nodelens::results::Metric;

use super::{LINK_GRAPHS, pairs, predict_each, refinements, settings};
use crate::experiments::lab::Lab;
use crate::experiments::runs::{Contender, Pair, Runs, gains};
use crate::experiments::sheet::{Cell, Sheet};

/// A fifth of the usual walks, so that the first epochs leave something to learn.
const EPOCH: &str = "walks=2:length=40:window=5";

pub(in crate::experiments) fn run(lab: &mut Lab) -> Result<()> {
    let (dimension, seeds) = settings(lab);
    lab.writeup.note(format!(
        "Times include counting and refining. They are wall-clock times, so run this on an idle \
         machine with an empty cache. An epoch has {EPOCH}."
    ));
    let datasets = lab.datasets(&LINK_GRAPHS)?;
    let run = |lab: &mut Lab, pairs: &[Pair]| {
        predict_each(lab, &datasets, pairs, dimension, Threshold::Validation, &seeds)
    };

    let pairs = pairs();
    let sheet = Sheet::grid("method", &pairs, &run(lab, &pairs)?, |pair, runs| {
        let [variant, base] = [&pair.variant, &pair.base].map(|it| seconds(runs, it));
        let ratios = variant.iter().zip(base).map(|(variant, base)| variant / base);
        Cell::mean(ratios.collect(), 0.0..=f64::MAX)
    });
    let plot = sheet.dots("ratio").with_reference("as fast", 1.0);
    lab.writeup.figure("seconds-ratio", "Time as a multiple of the base method's", plot, sheet);

    let by_epochs = [1, 2, 4, 8].map(|epochs| {
        let name = format!("deepwalk:{EPOCH}:epochs={epochs}");
        (epochs, refinements(&Contender::new(format!("DeepWalk × {epochs}"), name)))
    });
    let pairs = Vec::from_iter(by_epochs.iter().flat_map(|(_, pairs)| pairs.clone()));
    let graphs = run(lab, &pairs)?;
    lab.writeup.gains(
        "gain",
        "Gain in AUC at equal epochs",
        gains(&pairs, &graphs, Metric::LinkAuc),
    );
    let columns = [("DeepWalk", 0), ("Eq. 1", 1), ("Eq. 2", 2)];
    for runs in &graphs {
        let by_epoch = |cell: &dyn Fn(&Contender) -> Cell| {
            Sheet::grid("epochs", &by_epochs, &columns, |(_, pairs), &(_, at)| {
                cell(&Pair::members(pairs)[at])
            })
        };
        let graph = &runs.graph;
        for (name, quantity, sheet) in [
            ("auc", "AUC", by_epoch(&|it| runs.level(it, Metric::LinkAuc))),
            ("seconds", "seconds", by_epoch(&|it| Cell::mean(seconds(runs, it), 0.0..=f64::MAX))),
        ] {
            let (name, caption) =
                (format!("{name}-{graph}"), format!("{graph}: {quantity} by epochs"));
            lab.writeup.figure(&name, &caption, sheet.lines(quantity), sheet);
        }
    }
    Ok(())
}

fn seconds(runs: &Runs, contender: &Contender) -> Vec<f64> {
    runs.each(contender, |entry| Some(entry.seconds))
}
