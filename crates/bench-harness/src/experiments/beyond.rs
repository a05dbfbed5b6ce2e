//! Questions that need both papers, or more than one graph.

use anyhow::Result;
use nodelens::evaluate::links::Threshold;
use nodelens::evaluate::probes::ProbeParams;
use nodelens::evaluate::psi::PsiParams;
use nodelens::evaluate::tasks::TaskParams;
use nodelens::graph::Labels;
use nodelens::graph::generators::RoleGraph;
use nodelens::motifs;
use nodelens::numerics::stats;
use nodelens::pipeline::{Dataset, Evaluations};
use nodelens::report::chart::{Axis, Point, Scatter, Series};
use nodelens::results::Metric;

use super::lab::{Lab, WALKS, plan};
use super::offer::{self, LINK_GRAPHS};
use super::runs::{Contender, Pair, Runs, gains, levels};
use super::sheet::{Cell, Sheet};

/// A fifth of the default sample, which is past where ψ converges.
const PAIRS: usize = 20_000;

/// ψ, with its held-out value if `checks`, and the role score.
fn label_free(checks: bool) -> Evaluations {
    Evaluations {
        psi: Some(PsiParams { pairs: Some(PAIRS), checks, repeats: 1, ..PsiParams::default() }),
        probes: Some(ProbeParams { repeats: Some(2), ..ProbeParams::default() }),
        ..Evaluations::default()
    }
}

pub(super) fn motifs_and_psi(lab: &mut Lab) -> Result<()> {
    let (dimension, seeds) = (lab.sized(8, 4), lab.seeds(10));
    lab.writeup.note(format!(
        "{dimension} dimensions, {} paired seeds, {WALKS}, and ψ on {PAIRS} pairs for the twelve \
         features. A more structural embedding has a lower ψ and a higher role score.",
        seeds.end
    ));
    let [deepwalk, _, line, _, prone] = offer::bases();
    let bases = [line, prone, Contender::new("ReFeX", "refex"), Contender::new("RolX", "rolx")];
    let mut pairs = vec![Pair::refining(&deepwalk, 1), Pair::refining(&deepwalk, 2)];
    pairs.extend(bases.iter().map(|base| Pair::refining(base, 1)));
    let (contenders, datasets) = (Pair::members(&pairs), lab.datasets(&LINK_GRAPHS[..3])?);
    let runs = lab.run_each(&datasets, &plan(&contenders, dimension, label_free(false)), seeds)?;
    for metric in [Metric::Psi, Metric::RoleScore] {
        let caption = format!("Change in {}", metric.label());
        lab.writeup.gains(&format!("change {metric}"), &caption, gains(&pairs, &runs, metric));
        lab.writeup.table(metric.name(), metric.label(), levels(&contenders, &runs, metric));
    }
    Ok(())
}

pub(super) fn auto_motif(lab: &mut Lab) -> Result<()> {
    let (dimension, seeds) = offer::settings(lab);
    let [deepwalk, _, line, _, prone] = offer::bases();
    let with_auto = |base: &Contender| {
        let triangles = Pair::refining(base, 1).variant;
        let auto =
            Contender::new(format!("Mo-{}", base.label), format!("{}:motif=auto", triangles.name));
        [triangles, base.clone()].map(|base| Pair { base, variant: auto.clone() })
    };
    let pairs = [deepwalk, line, prone].each_ref().map(with_auto);
    let datasets = lab.datasets(&LINK_GRAPHS)?;
    let (all, threshold) = (pairs.as_flattened(), Threshold::Validation);
    let runs = offer::predict_each(lab, &datasets, all, dimension, threshold, &seeds)?;
    for (at, rival) in ["triangles", "no motif"].into_iter().enumerate() {
        let sheet = gains(&pairs.each_ref().map(|pairs| pairs[at].clone()), &runs, Metric::LinkAuc);
        lab.writeup.gains(rival, &format!("Gain in AUC of motif=auto over {rival}"), sheet);
    }
    let mut sheet = Sheet::new("graph", ["choice"]);
    for Dataset { name, graph, .. } in &datasets {
        sheet.push(name, [Cell::Text(motifs::choose(graph, 0, lab.monitor())?.reason)]);
    }
    lab.writeup.table("choices", "What auto picks on the whole graph", sheet);
    Ok(())
}

pub(super) fn psi_and_accuracy(lab: &mut Lab) -> Result<()> {
    let (dimension, seeds) = (lab.sized(8, 4), lab.seeds(3));
    lab.writeup.note(format!(
        "{dimension} dimensions, the mean of {} seeds, {WALKS}, and logistic regression. The \
         classes of Cora and Twitch follow communities, Bitcoin's mark fraud, and the others are \
         roles. ψ is negated in the correlations, so that 1 always means a perfect prediction.",
        seeds.end
    ));
    let mut contenders = Vec::from(offer::bases());
    let structural = ["refex", "rolx", "lsme", "xnetmf", "role2vec", "role2vec:labels=wl"];
    contenders.extend(structural.map(|name| Contender::new(name, name)));
    contenders.push(Contender::new("struc2vec", format!("struc2vec:{WALKS}")));

    let roles = RoleGraph::with_copies(lab.sized(26, 4)).generate(0)?;
    let labels = Some(Labels::from_classes("role", &roles.labels));
    let mut datasets = vec![Dataset { labels, ..Dataset::new("synthetic", roles.graph) }];
    datasets.extend(lab.datasets(&[
        ("brazil-airports", "Brazil"),
        ("europe-airports", "Europe"),
        ("bitcoin-alpha", "Bitcoin Alpha"),
        ("cora", "Cora"),
        ("twitch-ptbr", "Twitch PTBR"),
    ])?);
    datasets.retain(|dataset| dataset.labels.is_some());
    let evaluations = Evaluations { task: Some(TaskParams::default()), ..label_free(true) };
    let graphs = lab.run_each(&datasets, &plan(&contenders, dimension, evaluations), seeds)?;

    let means =
        |runs: &Runs, metric| Vec::from_iter(contenders.iter().map(|it| runs.mean(it, metric)));
    let rules = [Metric::Psi, Metric::PsiHeldOut, Metric::RoleScore].map(|it| (it.label(), it));
    let sheet = Sheet::grid("graph", &graphs, &rules, |runs, &(_, rule)| {
        let rho = stats::spearman(&means(runs, rule), &means(runs, Metric::Accuracy));
        rho.map_or(Cell::Absent, |rho| {
            Cell::Number(if rule.higher_is_better() { rho } else { -rho }, 2)
        })
    });
    let caption = format!("Rank correlation with accuracy, over {} embeddings", contenders.len());
    lab.writeup.figure("correlation", &caption, sheet.bars("Spearman's ρ"), sheet);

    let series = graphs.iter().map(|runs| {
        let points = means(runs, Metric::Psi).into_iter().zip(means(runs, Metric::Accuracy));
        Series::new(&runs.graph, points.map(|(psi, accuracy)| Point::new(psi, accuracy)))
    });
    let plot = Scatter::points(Axis::linear("ψ"), Axis::linear("accuracy"), series.collect());
    let sheet = levels(&contenders, &graphs, Metric::Accuracy);
    lab.writeup.figure("accuracy", "Accuracy of each embedding, drawn against its ψ", plot, sheet);
    lab.writeup.table("psi", "ψ of each embedding", levels(&contenders, &graphs, Metric::Psi));
    Ok(())
}
