//! Fraud on the Bitcoin graphs, predicted from who rated whom, and then from the ratings too.

use anyhow::Result;
use nodelens::io::Column;
use nodelens::predict::PredictOptions;

use super::bitcoin::GRAPHS;
use crate::experiments::lab::Lab;
use crate::experiments::sheet::{Cell, Sheet};

pub(super) fn run(lab: &mut Lab) -> Result<()> {
    lab.writeup.note(
        "The labels of fraud were derived from the ratings, so a model that reads the ratings partly \
         recovers that rule. Expect the figure without them where labels come from elsewhere.",
    );
    let mut sheet = Sheet::new("graph and inputs", ["AUC", "neighbours' vote", "share covered"]);
    for (inputs, ratings) in [("edges alone", vec![]), ("with ratings", vec![Column::Position(3)])]
    {
        let datasets = lab.datasets_read(&GRAPHS, |files| {
            (files.options.directed, files.options.edge_attributes) = (true, ratings.clone());
        })?;
        // The labels are a download by hand, which may not have been made.
        for dataset in datasets.iter().filter(|dataset| dataset.labels.is_some()) {
            let summary =
                nodelens::predict(dataset, &PredictOptions::default(), lab.monitor())?.summary;
            let vote =
                summary.quality.baselines.last().map_or(Cell::Absent, |it| Cell::Mean(it.value));
            let cells = [
                Cell::Mean(summary.quality.estimate.value),
                vote,
                Cell::Number(summary.covered, 2),
            ];
            sheet.push(format!("{}, {inputs}", dataset.name), cells);
        }
    }
    lab.writeup.table("fraud", "Predicting fraud", sheet);
    Ok(())
}
