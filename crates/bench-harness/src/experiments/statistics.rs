//! The papers' tables of graph statistics, compared digit by digit.

use anyhow::Result;
use nodelens::features::GraphStatistics;
use nodelens::pipeline::Dataset;

use super::sheet::{Cell, Sheet};
use super::{Lab, offer, psi};

/// A heading, the decimals that the papers print, and the figure.
type Statistic = (&'static str, usize, fn(&GraphStatistics) -> f64);

const NODES: Statistic = ("nodes", 0, |it| it.nodes as f64);
const EDGES: Statistic = ("edges", 0, |it| it.arcs.unwrap_or(it.edges) as f64);
const MIN_DEGREE: Statistic = ("min degree", 0, |it| it.degrees.min_degree as f64);
const MAX_DEGREE: Statistic = ("max degree", 0, |it| it.degrees.max_degree as f64);
const MEAN_DEGREE: Statistic = ("mean degree", 2, |it| it.degrees.mean_degree);
const COMPONENTS: Statistic = ("components", 0, |it| it.components as f64);

pub(super) fn bitcoin(lab: &mut Lab) -> Result<()> {
    let statistics: [Statistic; 12] = [
        NODES,
        EDGES,
        MIN_DEGREE,
        MAX_DEGREE,
        MEAN_DEGREE,
        ("median degree", 0, |it| it.degrees.median_degree),
        ("99% degree", 2, |it| it.degrees.p99_degree),
        COMPONENTS,
        ("largest component", 0, |it| it.largest_component as f64),
        ("isolated nodes", 0, |it| it.isolated_nodes as f64),
        ("global clustering", 3, |it| it.global_clustering),
        ("local clustering", 3, |it| it.mean_local_clustering),
    ];
    let printed = [
        ("OTC", "5881 35592 1 1298 12.10 4 142.20 4 5875 0 0.045 0.151"),
        ("Alpha", "3783 24186 1 888 12.79 4 152.36 5 3775 0 0.064 0.158"),
    ];
    lab.writeup.note("Edges are arcs, degrees are in plus out, and clustering is directed.");
    let datasets = psi::bitcoin::datasets(lab)?;
    compare(lab, "Table 1", &datasets, &statistics, &printed)
}

pub(super) fn offer(lab: &mut Lab) -> Result<()> {
    let mean_degree = (MEAN_DEGREE.0, 4, MEAN_DEGREE.2);
    let statistics = [NODES, EDGES, MAX_DEGREE, mean_degree, ("density", 6, |it| it.density)];
    let printed = [
        ("Wiki", "889 2914 102 6.5556 0.007383"),
        ("Routers", "2113 6632 109 6.2773 0.002972"),
        ("Twitter", "761 1029 37 2.7043 0.003558"),
        ("Facebook", "2888 2981 769 2.0644 0.000715"),
        ("Hamsterster", "2426 16630 273 13.7098 0.005654"),
        ("Openflights", "2939 15677 242 10.6682 0.003631"),
    ];
    lab.writeup.note("The paper cuts its mean degrees off after four decimals. Ours are rounded.");
    let datasets = lab.datasets(&offer::GRAPHS)?;
    compare(lab, "Table 1", &datasets, &statistics, &printed)
}

pub(super) fn twitch(lab: &mut Lab, datasets: &[Dataset]) -> Result<()> {
    let statistics = [NODES, EDGES, MIN_DEGREE, MAX_DEGREE, MEAN_DEGREE, COMPONENTS];
    let printed = [(psi::twitch::GAMERS, "168114 6797557 1 35279 80.86 1")];
    compare(lab, "Table 4", datasets, &statistics, &printed)
}

/// Adds a row for each of the `datasets`, and under it the row that the paper `printed` for it.
fn compare(
    lab: &mut Lab,
    title: &str,
    datasets: &[Dataset],
    statistics: &[Statistic],
    printed: &[(&str, &str)],
) -> Result<()> {
    let mut sheet = Sheet::new("graph", statistics.iter().map(|statistic| statistic.0));
    let (mut compared, mut differences) = (0, Vec::new());
    for Dataset { name, graph, .. } in datasets {
        let measured = GraphStatistics::of(graph, lab.monitor())?;
        let cell = |&(_, decimals, figure): &Statistic| Cell::Number(figure(&measured), decimals);
        sheet.push(name, statistics.iter().map(cell));
        let Some((_, row)) = printed.iter().find(|(graph, _)| graph == name) else { continue };
        sheet.push(format!("{name}, paper"), row.split(' ').map(|text| Cell::Text(text.into())));
        for (statistic, theirs) in statistics.iter().zip(row.split(' ')) {
            let ours = cell(statistic).text();
            compared += 1;
            if ours != theirs {
                differences
                    .push(format!(" The {} of {name} is {ours}, not {theirs}.", statistic.0));
            }
        }
    }
    if compared > 0 {
        let (matching, differences) = (compared - differences.len(), differences.concat());
        lab.writeup.note(format!("{matching} of {compared} figures match {title}.{differences}"));
    }
    lab.writeup.table(title, &format!("{title}: graph statistics"), sheet);
    Ok(())
}
