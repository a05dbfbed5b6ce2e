//! The experiments of the ψ paper, and what they share.

pub(super) mod bitcoin;
mod fraud;
pub(super) mod synthetic;
pub(super) mod twitch;

use nodelens::evaluate::psi::PsiParams;
use nodelens::evaluate::tasks::{Model, TaskParams};
use nodelens::features::Feature;
use nodelens::pipeline::Evaluations;
use nodelens::results::{Entry, Metric};

use super::Lab;
use super::runs::{Contender, Runs};
use super::sheet::{Cell, Sheet};

/// The paper's node2vec has p = q = 1, which here gives DeepWalk's vectors to the last bit.
const NODE2VEC: &str = "DeepWalk is also node2vec at p = q = 1, so node2vec has p = 0.5 and q = 2.";

/// The paper's six methods, and our default Role2Vec. `walks` are settings such as `length=40`.
fn methods(walks: &str) -> [Contender; 7] {
    [
        Contender::new("node2vec", format!("node2vec:{walks}")),
        Contender::new("DeepWalk", format!("deepwalk:{walks}")),
        Contender::new("RolX", "rolx"),
        Contender::new("struc2vec", format!("struc2vec:{walks}")),
        Contender::new("LSME", "lsme"),
        Contender::new("Role2Vec, WL", "role2vec:labels=wl"),
        Contender::new("Role2Vec, graphlets", "role2vec"),
    ]
}

/// ψ as the paper has it, without our checks.
fn as_published() -> PsiParams {
    PsiParams { checks: false, ..PsiParams::default() }
}

fn psi_alone() -> Evaluations {
    Evaluations { psi: Some(as_published()), ..Evaluations::default() }
}

/// The labels by 30 randomised trees, on `repeats` splits into 60% to train, 10% to choose the size
/// of a leaf, and 30% to test.
fn by_trees(repeats: usize) -> Evaluations {
    let task = TaskParams { model: Model::Trees, trees: 30, repeats, ..TaskParams::default() };
    Evaluations { task: Some(task), ..Evaluations::default() }
}

/// Adds a heat map of ψ by method and feature.
fn psi_by_feature(lab: &mut Lab, name: &str, caption: &str, methods: &[Contender], runs: &Runs) {
    let mut columns = Vec::from(Feature::PAPER.map(|feature| (feature.name(), Some(feature))));
    columns.push(("mean", None));
    let sheet = Sheet::grid("method", methods, &columns, |method, &(name, feature)| {
        let psi = |entry: &Entry| match feature {
            Some(_) => entry.scores.iter().find(|it| it.feature == name).map(|it| it.psi),
            None => entry.mean(Metric::Psi),
        };
        Cell::mean(runs.each(method, psi), Metric::Psi.bounds())
    });
    lab.writeup.figure(name, caption, sheet.heat_map("ψ", [1.0, 0.0]), sheet);
}
