//! The experiments of OFFER, and what they share.

pub(super) mod efficiency;
pub(super) mod figures;
pub(super) mod search;

use std::ops::Range;

use anyhow::Result;
use nodelens::embeddings::Method;
use nodelens::evaluate::links::{Similarity, Threshold};
use nodelens::graph::Components;
use nodelens::pipeline::{Dataset, Evaluations, Links, Plan};

use super::lab::{Lab, Titled, WALKS, plan};
use super::runs::{Contender, Pair, Runs};

const WIKI: Titled = ("soc-wiki-Vote", "Wiki");
const ROUTERS: Titled = ("tech-routers-rf", "Routers");
const TWITTER: Titled = ("rt-twitter-copen", "Twitter");
const FACEBOOK: Titled = ("ego-facebook", "Facebook");
const HAMSTERSTER: Titled = ("soc-hamsterster", "Hamsterster");
const OPENFLIGHTS: Titled = ("inf-openflights", "Openflights");

pub(super) const GRAPHS: [Titled; 6] = [WIKI, ROUTERS, TWITTER, FACEBOOK, HAMSTERSTER, OPENFLIGHTS];
pub(super) const LINK_GRAPHS: [Titled; 4] = [WIKI, ROUTERS, TWITTER, FACEBOOK];

/// The seeds behind every reported figure.
const SEEDS: u64 = 10;

/// The dimension and the seeds, which it notes with the other settings. The paper gives none.
pub(super) fn settings(lab: &mut Lab) -> (usize, Range<u64>) {
    let (dimension, seeds) = (lab.sized(32, 4), lab.seeds(SEEDS));
    lab.writeup.note(format!(
        "Unless a table says otherwise: {dimension} dimensions, {} paired seeds, and {WALKS}. \
         node2vec has p = 0.5 and q = 2, since p = q = 1 is DeepWalk. Link prediction scores by \
         cosine, tests on 15% of the edges and fits its threshold on 5%, but holds out at most \
         half of the edges beyond a spanning forest.",
        seeds.end
    ));
    (dimension, seeds)
}

/// "Spectral" cites ProNE but is called spectral clustering, so both are here.
pub(super) fn bases() -> [Contender; 5] {
    [
        Contender::new("DeepWalk", format!("deepwalk:{WALKS}")),
        Contender::new("node2vec", format!("node2vec:{WALKS}")),
        Contender::new("LINE", "line"),
        Contender::new("spectral", "spectral"),
        Contender::new("ProNE", "prone"),
    ]
}

/// `base` under Eq. 1, and also under Eq. 2 if it walks.
fn refinements(base: &Contender) -> Vec<Pair> {
    let walks = base.name.parse::<Method>().is_ok_and(|it| it.about().walks);
    (1..=1 + u8::from(walks)).map(|equation| Pair::refining(base, equation)).collect()
}

fn pairs() -> Vec<Pair> {
    bases().iter().flat_map(refinements).collect()
}

/// Predicts the links of `dataset` by `contenders` and by the baselines.
///
/// It holds out at most half of the edges beyond a spanning forest. Without all of them, a sparse
/// graph has no triangle left, and a Mo- variant is its base method.
fn predict(
    lab: &mut Lab,
    dataset: &Dataset,
    contenders: &[Contender],
    dimension: usize,
    mut links: Links,
    seeds: &Range<u64>,
) -> Result<Runs> {
    let (graph, split) = (&dataset.graph, &mut links.split);
    let spare = graph.edge_count() + Components::of(graph).count() - graph.node_count();
    let most = spare as f64 / 2.0 / graph.edge_count() as f64;
    let scale = (most / (split.test + split.validation)).min(1.0);
    (split.test, split.validation) = (scale * split.test, scale * split.validation);
    links.scorer.get_or_insert(Similarity::Cosine);
    let evaluations = Evaluations { links: Some(links), ..Evaluations::default() };
    let plan = Plan { baselines: true, ..plan(contenders, dimension, evaluations) };
    lab.run(dataset, &plan, seeds.clone())
}

/// [`predict`] on each of the `datasets`, for both sides of the `pairs`.
pub(super) fn predict_each(
    lab: &mut Lab,
    datasets: &[Dataset],
    pairs: &[Pair],
    dimension: usize,
    threshold: Threshold,
    seeds: &Range<u64>,
) -> Result<Vec<Runs>> {
    let (contenders, links) = (Pair::members(pairs), Links { threshold, ..Links::default() });
    let run = |dataset| predict(lab, dataset, &contenders, dimension, links.clone(), seeds);
    datasets.iter().map(run).collect()
}
