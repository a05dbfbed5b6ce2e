//! Do motifs predict links, if they are counted for the pair itself?

use anyhow::Result;
use nodelens::numerics::stats::Estimate;
use nodelens::recommend::{Assessment, Family, RecommendParams};

use super::lab::Lab;
use super::offer;
use super::sheet::{Cell, Sheet};

/// A ranker, by the evidence that it is not shown, and the row that it is set against.
struct Variant {
    label: &'static str,
    without: &'static [Family],
    base: usize,
}

const VARIANTS: [Variant; 12] = {
    use Family::{Cliques, Cycles, Embeddings, Regression, Triangles, Walks};
    const fn variant(label: &'static str, without: &'static [Family], base: usize) -> Variant {
        Variant { label, without, base }
    }
    [
        variant("everything", &[], 0),
        variant("without triangles", &[Triangles], 0),
        variant("without 4-cycles", &[Cycles], 0),
        variant("without cliques", &[Cliques], 0),
        variant("without any motif", &[Triangles, Cycles, Cliques], 0),
        variant("without embeddings", &[Embeddings], 0),
        variant("degrees alone", &[Triangles, Cycles, Cliques, Walks, Regression, Embeddings], 6),
        variant("degrees and triangles", &[Cycles, Cliques, Walks, Regression, Embeddings], 6),
        variant("degrees and 4-cycles", &[Triangles, Cliques, Walks, Regression, Embeddings], 6),
        variant("degrees and cliques", &[Triangles, Cycles, Walks, Regression, Embeddings], 6),
        variant("degrees and all motifs", &[Walks, Regression, Embeddings], 6),
        variant("degrees and embeddings", &[Triangles, Cycles, Cliques, Walks, Regression], 6),
    ]
};

pub(super) fn run(lab: &mut Lab) -> Result<()> {
    let seeds = lab.seeds(3);
    lab.writeup.note(format!(
        "The recall@10 of the learned ranker on hidden edges, over {} paired seeds. Every variant \
         ranks the same candidates, which motifs help to find. Where a graph is too small to \
         learn from, its cells are empty.",
        seeds.end
    ));
    let datasets = lab.datasets(&offer::GRAPHS)?;
    let sets = VARIANTS.map(|variant| variant.without);
    // By graph, seed and variant.
    let mut runs: Vec<Vec<Vec<Assessment>>> = Vec::new();
    for dataset in &datasets {
        let params = |seed| RecommendParams { seed, ..RecommendParams::default() };
        let of_seeds = seeds.clone().map(|seed| params(seed).ablate(dataset, &sets, lab.monitor()));
        runs.push(of_seeds.collect::<Result<_, _>>()?);
    }
    let recalls = |seeds: &[Vec<Assessment>], variant: usize| {
        Vec::from_iter(seeds.iter().filter_map(|all| Some(all[variant].learned?.recall.mean)))
    };

    let names = || datasets.iter().map(|dataset| &dataset.name);
    let [mut levels, mut gains] = [(); 2].map(|()| Sheet::new("evidence", names()));
    for (at, Variant { label, base, .. }) in VARIANTS.iter().enumerate() {
        levels.push(label, runs.iter().map(|seeds| Cell::mean(recalls(seeds, at), 0.0..=1.0)));
        let gain = |seeds: &Vec<Vec<Assessment>>| {
            let points =
                |at| Vec::from_iter(recalls(seeds, at).iter().map(|recall| 100.0 * recall));
            match points(at) {
                own if own.len() > 1 => Cell::Gain(Estimate::of_difference(&own, &points(*base))),
                _ => Cell::Absent,
            }
        };
        if at != *base {
            gains.push(label, runs.iter().map(gain));
        }
    }
    let best_rule =
        |all: &Vec<Assessment>| all[0].baselines.iter().map(|it| it.1.recall.mean).reduce(f64::max);
    let rules = runs
        .iter()
        .map(|seeds| Cell::mean(seeds.iter().filter_map(best_rule).collect(), 0.0..=1.0));
    levels.push("the best simple rule", rules);
    lab.writeup.table("recall", "recall@10 by the evidence that the ranker is shown", levels);
    let caption = "Change in recall@10, from everything or from degrees alone";
    lab.writeup.gains("change", caption, gains);
    Ok(())
}
