//! Table 4 and Figures 8 and 9: predicting `mature` and `views` on Twitch.

use anyhow::Result;
use nodelens::GraphFiles;
use nodelens::graph::{LabelValues, Labels};
use nodelens::io::{Column, LabelKind};
use nodelens::pipeline::Dataset;
use nodelens::results::Metric;

use super::{by_trees, methods, psi_alone, psi_by_feature};
use crate::experiments::lab::{Lab, Titled, WALKS, plan};
use crate::experiments::runs::{Contender, levels};
use crate::experiments::statistics;

pub(in crate::experiments) const GAMERS: &str = "twitch-gamers";
const STAND_INS: [Titled; 4] = [
    ("twitch-de", "DE stand-in"),
    ("twitch-engb", "ENGB stand-in"),
    ("twitch-fr", "FR stand-in"),
    ("twitch-ptbr", "PTBR stand-in"),
];

pub(in crate::experiments) fn stand_ins(lab: &mut Lab) -> Result<()> {
    lab.writeup.note("These graphs stand in for the paper's, which `twitch-gamers` runs on.");
    run(lab, &STAND_INS)
}

pub(in crate::experiments) fn gamers(lab: &mut Lab) -> Result<()> {
    lab.writeup.note("The paper finds an accuracy of about 0.64 for DeepWalk and node2vec.");
    run(lab, &[(GAMERS, GAMERS)])
}

fn run(lab: &mut Lab, graphs: &[Titled]) -> Result<()> {
    let (dimension, splits) = lab.sized((16, 10), (4, 2));
    lab.writeup.note(format!(
        "One embedding of {dimension} dimensions for each method. Walks: {WALKS}. The model is 30 \
         randomised trees, on {splits} splits into 60%, 10% and 30%."
    ));
    lab.writeup.note(super::NODE2VEC);
    let (methods, datasets) = (methods(WALKS), lab.datasets(graphs)?);
    statistics::twitch(lab, &datasets)?;
    for runs in lab.run_each(&datasets, &plan(&methods, dimension, psi_alone()), 0..1)? {
        let caption = format!("Figure 9: ψ by method and feature, {}", runs.graph);
        psi_by_feature(lab, &format!("figure-9-{}", runs.graph), &caption, &methods, &runs);
    }

    let [_, _, structural @ .., _] = &methods;
    let combined = structural.each_ref().map(|method| method.name.as_str()).join("+");
    let others =
        [("four structural", &*combined), ("node features", "features"), ("noise", "random")];
    let contenders =
        [&methods[..], &others.map(|(label, name)| Contender::new(label, name))].concat();
    let plan = plan(&contenders, dimension, by_trees(splits));

    let sheet = levels(&contenders, &lab.run_each(&datasets, &plan, 0..1)?, Metric::Accuracy);
    lab.writeup.figure(
        "figure-8",
        "Figure 8: predicting mature accounts",
        sheet.dots("accuracy"),
        sheet,
    );
    let datasets =
        Vec::from_iter(lab.datasets_read(graphs, read_views)?.into_iter().map(log_views));
    let sheet = levels(&contenders, &lab.run_each(&datasets, &plan, 0..1)?, Metric::R2);
    lab.writeup.figure("views", "Predicting ln(1 + views)", sheet.dots("R²"), sheet);
    Ok(())
}

fn read_views(files: &mut GraphFiles) {
    if let Some(labels) = &mut files.labels {
        labels.options.label_column = Some(Column::Name("views".into()));
        labels.options.kind = LabelKind::Numbers;
    }
}

/// A few streamers have most views. The graphs of a quick run have none, so their degrees serve.
fn log_views(dataset: Dataset) -> Dataset {
    let graph = &dataset.graph;
    let (nodes, views) = match dataset.labels {
        Some(Labels { nodes, values: LabelValues::Numbers(views), .. }) => (nodes, views),
        _ => graph.nodes().map(|node| (node, graph.degree(node) as f64)).unzip(),
    };
    let values = LabelValues::Numbers(views.into_iter().map(f64::ln_1p).collect());
    Dataset { labels: Some(Labels { name: "views".into(), nodes, values }), ..dataset }
}
