//! Tables 2 and 3: how well a model predicts node features from embeddings of the Bitcoin graphs.

use anyhow::{Context, Result};
use nodelens::evaluate::probes::ProbeParams;
use nodelens::evaluate::tasks::{Model, TaskParams};
use nodelens::features::Feature;
use nodelens::graph::{LabelValues, Labels};
use nodelens::numerics::stats;
use nodelens::pipeline::{Dataset, Evaluations};
use nodelens::results::{Entry, Metric};

use crate::experiments::lab::{Lab, Titled, WALKS, plan};
use crate::experiments::runs::{Contender, Runs};
use crate::experiments::sheet::{Cell, Sheet};

pub(in crate::experiments) const GRAPHS: [Titled; 2] =
    [("bitcoin-otc", "OTC"), ("bitcoin-alpha", "Alpha")];

const FEATURES: [Feature; 6] = [
    Feature::Betweenness,
    Feature::Closeness,
    Feature::Degree,
    Feature::Harmonic,
    Feature::Clustering,
    Feature::Pagerank,
];

/// The paper's R² at 64 dimensions, by feature, for node2vec, DeepWalk, RolX and struc2vec.
const PRINTED: [(&str, [[f64; 4]; 6]); 2] = [
    (
        "OTC",
        [
            [-0.01, 0.00, 0.38, -0.02],
            [-0.02, -0.01, 0.38, -0.02],
            [-0.01, -0.01, 0.59, -0.01],
            [-0.01, -0.01, 0.92, 0.08],
            [-0.01, -0.01, 0.53, 0.01],
            [-0.01, -0.01, 0.53, 0.01],
        ],
    ),
    (
        "Alpha",
        [
            [0.00, 0.00, 0.26, 0.04],
            [0.00, 0.00, 0.26, 0.04],
            [0.00, 0.00, 0.51, 0.11],
            [0.19, 0.24, 0.87, 0.61],
            [0.01, 0.00, 0.48, 0.09],
            [-0.01, 0.01, 0.47, 0.08],
        ],
    ),
];

pub(in crate::experiments) fn datasets(lab: &mut Lab) -> Result<Vec<Dataset>> {
    lab.datasets_read(&GRAPHS, |files| files.options.directed = true)
}

pub(in crate::experiments) fn run(lab: &mut Lab) -> Result<()> {
    let (dimensions, main) = lab.sized((&[4, 16, 32, 64, 128][..], 64), (&[4, 8], 8));
    lab.writeup.note(format!(
        "The graphs are directed and unweighted. Walks: {WALKS}. R² is that of 20 randomised trees \
         on 10 splits of 70% to 30%, for one embedding. The paper uses H2O's AutoML."
    ));
    lab.writeup.note(super::NODE2VEC);
    let methods = &super::methods(WALKS)[..4];
    for dataset in datasets(lab)? {
        let targets = targets(lab, &dataset, methods, main)?;
        let mut by_dimension = Vec::new();
        for &dimension in dimensions {
            let task = TaskParams {
                model: Model::Trees,
                trees: 20,
                train: 0.7,
                validation: 0.0,
                repeats: 10,
                ..TaskParams::default()
            };
            let plan =
                plan(methods, dimension, Evaluations { task: Some(task), ..Default::default() });
            let by_feature = lab.run_each(&targets, &plan, 0..1)?;
            let caption = format!("{}: R² at {dimension} dimensions", dataset.name);
            let printed = PRINTED.iter().find(|it| it.0 == dataset.name && dimension == main);
            let sheet = beside_the_paper(methods, &by_feature, printed.map(|it| &it.1));
            lab.writeup.table(&format!("{}-{dimension}", dataset.name), &caption, sheet);
            by_dimension.push((dimension, by_feature));
        }
        let sheet = Sheet::grid("dimensions", &by_dimension, methods, |(_, by_feature), method| {
            let r2 = by_feature.iter().map(|runs| runs.mean(method, Metric::R2));
            Cell::Number(stats::mean(&Vec::from_iter(r2)), 3)
        });
        let caption = format!("{}: mean R² of the six features", dataset.name);
        lab.writeup.figure(&dataset.name, &caption, sheet.lines("R²"), sheet);
    }
    super::fraud::run(lab)
}

/// The graph with each feature as its labels. It also reports the probes of the features' ranks.
fn targets(
    lab: &mut Lab,
    dataset: &Dataset,
    methods: &[Contender],
    dimension: usize,
) -> Result<Vec<Dataset>> {
    let probes = Some(ProbeParams { repeats: Some(5), ..ProbeParams::default() });
    let mut plan = plan(methods, dimension, Evaluations { probes, ..Default::default() });
    plan.features.features = FEATURES.to_vec();
    let runs = lab.run(dataset, &plan, 0..1)?;
    let sheet = Sheet::grid("feature", &FEATURES, methods, |feature, method| {
        let probe = |entry: &Entry| {
            entry.probes.iter().find(|it| it.feature == feature.name()).map(|it| it.trees)
        };
        Cell::mean(runs.each(method, probe), 0.0..=1.0)
    });
    let caption = format!("{}: R² of the features' ranks at {dimension} dimensions", dataset.name);
    let name = format!("{}-ranks", dataset.name);
    lab.writeup.figure(&name, &caption, sheet.heat_map("R²", [0.0, 1.0]), sheet);

    let features = runs.comparisons[0].features.as_ref();
    let target = |feature: &Feature| {
        let column = features.and_then(|table| table.column(feature.name()));
        let values = LabelValues::Numbers(column.context("a feature is undefined")?.to_vec());
        let nodes = dataset.graph.nodes().collect();
        let labels = Some(Labels { name: feature.to_string(), nodes, values });
        Ok(Dataset { labels, ..dataset.clone() })
    };
    FEATURES.iter().map(target).collect()
}

fn beside_the_paper(
    methods: &[Contender],
    by_feature: &[Runs],
    printed: Option<&[[f64; 4]; 6]>,
) -> Sheet {
    let headings = |Contender { label, .. }: &Contender| {
        [label.clone()].into_iter().chain(printed.map(|_| format!("{label}, paper")))
    };
    let mut sheet = Sheet::new("feature", methods.iter().flat_map(headings));
    for (row, runs) in by_feature.iter().enumerate() {
        let cells = methods.iter().enumerate().flat_map(|(column, method)| {
            let ours = runs.level(method, Metric::R2);
            [ours].into_iter().chain(printed.map(|it| Cell::Number(it[row][column], 2)))
        });
        sheet.push(FEATURES[row], cells);
    }
    sheet
}
