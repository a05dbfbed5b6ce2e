//! Figures 3 to 5: link prediction, triangle counts and silhouettes.

use anyhow::Result;
use nodelens::evaluate::cluster::ClusterParams;
use nodelens::evaluate::links::Threshold;
use nodelens::motifs::{self, Motif, ProfileSettings};
use nodelens::pipeline::{Dataset, Evaluations};
use nodelens::report::chart::{Axis, Grouped, Series};
use nodelens::results::Metric;

use super::{GRAPHS, HAMSTERSTER, LINK_GRAPHS, OPENFLIGHTS, ROUTERS, TWITTER};
use super::{pairs, predict_each, settings};
use crate::experiments::lab::{Lab, plan};
use crate::experiments::runs::{Contender, Pair, Runs, gains, levels};
use crate::experiments::sheet::{Cell, Sheet};

pub(in crate::experiments) fn links(lab: &mut Lab) -> Result<()> {
    let ((dimension, seeds), pairs) = (settings(lab), pairs());
    lab.writeup.note(
        "The paper finds that every Mo- variant gains on every graph. On Wiki it gives about 4 \
         points for Mo-DeepWalk and over 3 for the others, in precision, recall, accuracy and \
         specificity. Here, triangles are counted on the training edges alone.",
    );
    let (mut contenders, datasets) = (Pair::members(&pairs), lab.datasets(&LINK_GRAPHS)?);
    contenders.extend(["degree-product", "adamic-adar"].map(|rule| Contender::new(rule, rule)));

    let runs = predict_each(lab, &datasets, &pairs, dimension, Threshold::Validation, &seeds)?;
    for metric in Metric::ALL
        .iter()
        .filter(|metric| metric.name().starts_with("link_") && **metric != Metric::LinkAucMatched)
    {
        report(lab, "Figure 3", &contenders, &pairs, &runs, *metric);
    }
    let runs = predict_each(lab, &datasets, &pairs, dimension, Threshold::Median, &seeds)?;
    let caption = "Gain in accuracy at the median score, where the four rates coincide";
    lab.writeup.gains("gain-median", caption, gains(&pairs, &runs, Metric::LinkAccuracy));
    Ok(())
}

pub(in crate::experiments) fn clusters(lab: &mut Lab) -> Result<()> {
    let ((dimension, seeds), pairs) = (settings(lab), pairs());
    lab.writeup.note("k-means finds two clusters. The paper finds that every Mo- variant gains.");
    let datasets = lab.datasets(&[TWITTER, ROUTERS, HAMSTERSTER, OPENFLIGHTS])?;
    let cluster = Some(ClusterParams { clusters: Some(2), ..ClusterParams::default() });
    let contenders = Pair::members(&pairs);
    let plan = plan(&contenders, dimension, Evaluations { cluster, ..Evaluations::default() });
    let runs = lab.run_each(&datasets, &plan, seeds)?;
    report(lab, "Figure 5", &contenders, &pairs, &runs, Metric::Silhouette);
    Ok(())
}

/// Adds the levels of `metric`, and the gains.
fn report(
    lab: &mut Lab,
    figure: &str,
    contenders: &[Contender],
    pairs: &[Pair],
    runs: &[Runs],
    metric: Metric,
) {
    let (label, sheet) = (metric.label(), levels(contenders, runs, metric));
    let (name, caption) = (format!("{figure} {metric}"), format!("{figure}: {label}"));
    lab.writeup.figure(&name, &caption, sheet.dots(label), sheet);
    let (name, caption) = (format!("gain {metric}"), format!("Gain in {label}"));
    lab.writeup.gains(&name, &caption, gains(pairs, runs, metric));
}

pub(in crate::experiments) fn triangles(lab: &mut Lab) -> Result<()> {
    let settings = ProfileSettings { motifs: vec![Motif::Triangle], ..Default::default() };
    lab.writeup.note(format!(
        "The paper does not say what its random graphs are. Here are the mean of {} with the same \
         degrees, and the expectation for the same number of edges.",
        settings.random_graphs
    ));
    let counts = ["triangles", "same degrees", "same edges"];
    let mut sheet = Sheet::new("graph", counts.iter().chain(&["z-score", "edges in a triangle"]));
    let mut series = counts.map(|name| Series::new(name, []));
    let datasets = lab.datasets(&GRAPHS)?;
    for Dataset { name, graph, .. } in &datasets {
        let found = motifs::profile(graph, &settings, lab.monitor())?.motifs[0];
        let (n, m) = (graph.node_count() as f64, graph.edge_count() as f64);
        let triples = n * (n - 1.0) * (n - 2.0) / 6.0;
        let closed: f64 =
            [0.0, 1.0, 2.0].map(|k| (m - k) / (n * (n - 1.0) / 2.0 - k)).iter().product();
        let cells = [
            Cell::Number(found.total as f64, 0),
            Cell::Number(found.expected, 1),
            Cell::Number(triples * closed, 1),
            Cell::Number(found.z_score, 1),
            Cell::Number(found.coverage, 3),
        ];
        series.iter_mut().zip(&cells).for_each(|(series, cell)| series.data.push(cell.value()));
        sheet.push(name, cells);
    }
    let names = datasets.iter().map(|dataset| &dataset.name);
    let plot = Grouped::dots(Axis::logarithmic("triangles"), names, series.into());
    lab.writeup.figure("figure-4", "Figure 4: triangles against random graphs", plot, sheet);
    Ok(())
}
