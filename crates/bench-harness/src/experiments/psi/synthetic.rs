//! Figures 3 to 7: the graph of Webs, Stars and dStars, whose roles are known.

use anyhow::{Context, Result};
use nodelens::evaluate::baselines;
use nodelens::evaluate::psi::PsiParams;
use nodelens::features::Feature;
use nodelens::graph::generators::{Joining, RoleGraph};
use nodelens::graph::{Labels, NodeTable};
use nodelens::pipeline::{Dataset, Evaluations, Plan};
use nodelens::results::Metric;

use super::{as_published, by_trees, methods, psi_alone, psi_by_feature};
use crate::experiments::lab::{Lab, plan};
use crate::experiments::runs::{Contender, Runs, levels};
use crate::experiments::sheet::{Cell, Sheet};

const DIMENSION: usize = 8;
/// The paper runs every method with its defaults.
const DEFAULT_WALKS: &str = "walks=10:length=80:window=10";
const SEEDS: u64 = 5;
const ROOTS: [&str; 3] = ["ds0", "s0", "w0"];

pub(in crate::experiments) fn properties(lab: &mut Lab) -> Result<()> {
    let (methods, graphs) = (methods(DEFAULT_WALKS), graphs(lab)?);
    let [.., lsme, role2vec, _] = &methods;
    weights(lab, &graphs[0], lsme)?;
    convergence(lab, &[lsme.clone(), role2vec.clone()])?;
    let plan = plan(&methods, DIMENSION, psi_alone());
    for runs in lab.run_each(&graphs, &plan, lab.seeds(SEEDS))? {
        let caption = format!("Figure 6: ψ by method and feature, under the {}", runs.graph);
        psi_by_feature(lab, &format!("figure-6-{}", runs.graph), &caption, &methods, &runs);
    }
    Ok(())
}

pub(in crate::experiments) fn roots(lab: &mut Lab) -> Result<()> {
    let mut contenders = Vec::from(methods(DEFAULT_WALKS));
    contenders.extend(
        [("node features", "features"), ("noise", "random")].map(|(a, b)| Contender::new(a, b)),
    );
    let graphs = graphs(lab)?;
    let runs =
        lab.run_each(&graphs, &plan(&contenders, DIMENSION, by_trees(10)), lab.seeds(SEEDS))?;
    let sheet = levels(&contenders, &runs, Metric::Accuracy);
    let plot = sheet.bars("accuracy").with_reference("chance", 1.0 / 3.0);
    lab.writeup.figure("figure-7", "Figure 7: telling w0, s0 and ds0 apart", plot, sheet);
    Ok(())
}

/// The graph under both joining rules, with its roots labelled.
fn graphs(lab: &mut Lab) -> Result<Vec<Dataset>> {
    let copies = lab.sized(200, 10);
    lab.writeup.note(format!(
        "{copies} copies of each subgraph, {DIMENSION} dimensions, default settings, and {} seeds \
         on one graph for each joining rule: that of the paper, and that of its authors' program.",
        lab.seeds(SEEDS).end
    ));
    lab.writeup.note(super::NODE2VEC);
    let graph = |(name, joining)| {
        let drawn = RoleGraph { joining, ..RoleGraph::with_copies(copies) }.generate(0)?;
        let roles = drawn.graph.nodes().zip(&drawn.labels);
        let (nodes, roles): (Vec<u32>, Vec<_>) =
            roles.filter(|(_, role)| ROOTS.contains(&role.as_str())).unzip();
        let labels = Some(Labels { nodes, ..Labels::from_classes("root", &roles) });
        Ok(Dataset { labels, ..Dataset::new(name, drawn.graph) })
    };
    [("paper's rule", Joining::UntilCovered), ("program's rule", Joining::OnePartner)]
        .map(graph)
        .into_iter()
        .collect()
}

fn for_degree(mut plan: Plan) -> Plan {
    plan.features.features = vec![Feature::Degree];
    plan
}

/// Figure 3: the weights find the dimensions that hold the degree.
fn weights(lab: &mut Lab, dataset: &Dataset, lsme: &Contender) -> Result<()> {
    let degree = baselines::degree(&dataset.graph).select_columns(&[0]);
    let fixed = degree.join(&baselines::random(degree.ids(), DIMENSION - 1, 0))?;
    let dataset = Dataset { embeddings: vec![("fixed".into(), fixed)], ..dataset.clone() };
    let runs = lab.run(&dataset, &for_degree(plan([lsme], DIMENSION, psi_alone())), 0..1)?;

    let contenders = [Contender::new("degree, then noise", "fixed"), lsme.clone()];
    let dimensions = Vec::from_iter(0..DIMENSION);
    let sheet = Sheet::grid("dimension", &dimensions, &contenders, |&at, contender| {
        let weights = runs.each(contender, |entry| entry.scores[0].weights.get(at).copied());
        Cell::mean(weights, 0.0..=1.0)
    });
    let plot = sheet.bars("weight").with_reference("before optimisation", 1.0 / DIMENSION as f64);
    lab.writeup.figure("figure-3", "Figure 3: each dimension's weight for the degree", plot, sheet);

    let mut sheet = Sheet::new("embedding", ["ψ before", "ψ after"]);
    for contender in &contenders {
        let before = runs.each(contender, |entry| Some(entry.scores[0].psi_before));
        sheet.push(
            &contender.label,
            [Cell::mean(before, Metric::Psi.bounds()), runs.level(contender, Metric::Psi)],
        );
    }
    lab.writeup.table("figure-3-psi", "ψ for the degree, at equal and at the best weights", sheet);
    Ok(())
}

/// Figures 4 and 5: ψ of fixed embeddings, as the clusters and the pairs grow in number.
fn convergence(lab: &mut Lab, methods: &[Contender]) -> Result<()> {
    // The paper has 1,000 nodes here, and 26 copies make 988.
    let graph = RoleGraph::with_copies(lab.sized(26, 10)).generate(0)?.graph;
    let (nodes, mut dataset) = (graph.node_count(), Dataset::new("small", graph));
    let at_defaults = for_degree(plan(methods, DIMENSION, psi_alone()));
    let embedded =
        lab.run(&dataset, &Plan { keep_embeddings: true, ..at_defaults.clone() }, 0..1)?;
    let vectors = |Contender { name, .. }: &Contender| -> Result<(String, NodeTable)> {
        let vectors = embedded.comparisons[0].entry(name).and_then(|it| it.vectors.clone());
        Ok((name.clone(), vectors.context("the vectors were not kept")?))
    };
    dataset.embeddings = methods.iter().map(vectors).collect::<Result<_>>()?;

    let seeds = lab.seeds(20);
    lab.writeup.note(format!(
        "Figures 4 and 5 score one embedding of {nodes} nodes for the degree, on {} samples.",
        seeds.end
    ));
    type Vary = fn(Option<usize>) -> PsiParams;
    let sweeps: [(&str, &str, &[f64], Vary); 2] = [
        ("Figure 4", "clusters", &[0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.3], |clusters| {
            PsiParams { clusters, ..as_published() }
        }),
        ("Figure 5", "pairs", &[0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 3.0, 10.0], |pairs| {
            PsiParams { pairs, ..as_published() }
        }),
    ];
    for (figure, varied, shares, vary) in sweeps {
        let count =
            |share: &f64| (share.to_string(), Some((share * nodes as f64).round() as usize));
        let mut rows: Vec<(String, Runs)> = Vec::new();
        for (label, count) in shares.iter().map(count).chain([("default".into(), None)]) {
            let evaluations = Evaluations { psi: Some(vary(count)), ..Evaluations::default() };
            let plan = for_degree(plan([], DIMENSION, evaluations));
            rows.push((label, lab.run(&dataset, &plan, seeds.clone())?));
        }
        let sheet =
            Sheet::grid(&format!("{varied} per node"), &rows, methods, |(_, runs), method| {
                runs.level(method, Metric::Psi)
            });
        let caption = format!("{figure}: ψ by the number of {varied}");
        lab.writeup.figure(figure, &caption, sheet.lines("ψ"), sheet);
    }
    Ok(())
}
