//! What each block of a blend adds to a task, and how few of its columns do as well as all.

use std::collections::HashMap;

use nodelens_evaluate::Scope;
use nodelens_evaluate::intervals::Repeated;
use nodelens_evaluate::tasks::TaskParams;
use nodelens_graph_core::{Block, Dataset, Labels, NodeTable};
use nodelens_results::{BlockEffect, BlockStudy, Comparison, Entry, Kind, Metric, Rule};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use super::task;
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

/// The study fits a dozen models to each split, so it takes fewer and smaller ones than the task.
const REPEATS: usize = 3;
const MAX_NODES: usize = 10_000;
const FEWEST_COLUMNS: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blocks {
    pub task: TaskParams,
    pub metric: Metric,
}

impl Evaluation for Blocks {
    type Inputs<'a> = (&'a Labels, Scope<'a>);
    type Details = BlockStudy;

    const ON_EVERY_SEED: bool = false;

    /// A blend with settings is a variant, or one that was trimmed after this very study.
    fn applies(&self, _: &Dataset, source: &Source) -> bool {
        source.kind() == Kind::Blend && source.methods().all(|it| it.changed_settings().is_empty())
    }

    fn inputs<'a>(&self, all: &'a JobInputs, phase: Phase) -> Result<Self::Inputs<'a>, Error> {
        self.task.inputs(all, phase)
    }

    fn run(&self, inputs: Self::Inputs<'_>, job: &Run) -> Result<Finding<BlockStudy>, Error> {
        let (vectors, blocks) = (job.scored_vectors()?, &job.embedded()?.description.blocks);
        let TaskParams { repeats, max_nodes, .. } = self.task;
        let task = TaskParams {
            repeats: repeats.min(REPEATS),
            max_nodes: max_nodes.min(MAX_NODES),
            ..self.task
        };
        let mut known: HashMap<Vec<usize>, Repeated> = HashMap::new();
        let score = |kept: &[usize]| {
            if !known.contains_key(kept) {
                let mut finding =
                    task::score(&task, &trimmed(&vectors, blocks, kept), inputs, job)?;
                let found = finding.metrics.remove(&self.metric);
                known.insert(
                    kept.into(),
                    found.ok_or_else(|| Error::plan("the task lacks the ranking's metric"))?,
                );
            }
            Ok(known[kept].clone())
        };
        Ok(Finding::new(study(blocks, self.metric, score)?))
    }

    fn report(&self, found: Vec<(&mut Entry, BlockStudy)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, study) in found {
            entry.block_study = Some(study);
        }
    }
}

/// So many first columns of each block as are `kept`.
fn trimmed(vectors: &NodeTable, blocks: &[Block], kept: &[usize]) -> NodeTable {
    let columns =
        blocks.iter().zip(kept).flat_map(|(block, &kept)| block.columns.clone().take(kept));
    vectors.select_columns(&Vec::from_iter(columns))
}

/// Scores each block alone and the rest without it. Then drops blocks, the least useful first, and
/// halves the others, for as long as the whole is not clearly better.
fn study(
    blocks: &[Block],
    metric: Metric,
    mut score: impl FnMut(&[usize]) -> Result<Repeated, Error>,
) -> Result<BlockStudy, Error> {
    let all = Vec::from_iter(blocks.iter().map(|block| block.columns.len()));
    let with = |kept: &[usize], at: usize, columns: usize| {
        let mut changed = kept.to_vec();
        changed[at] = columns;
        changed
    };
    let whole = score(&all)?;
    let mut effects = Vec::new();
    for (at, block) in blocks.iter().enumerate() {
        let alone = score(&with(&vec![0; all.len()], at, all[at]))?.estimate;
        let rest = (all.len() > 1).then(|| score(&with(&all, at, 0))).transpose()?;
        let adds = rest.map(|rest| Rule { metric, entries: all.len() + 1 }.lead(&whole, &rest));
        effects.push(BlockEffect { block: block.name.clone(), alone, adds, columns_needed: 0 });
    }

    let mut order = Vec::from_iter(0..all.len());
    let usefulness = |at: usize| effects[at].adds.map_or(0.0, |adds| adds.mean);
    order.sort_by(|&a, &b| usefulness(a).total_cmp(&usefulness(b)));
    let mut suffices = |kept: &[usize]| {
        let has_columns = kept.iter().any(|&columns| columns > 0);
        Ok::<_, Error>(has_columns && !Rule { metric, entries: 2 }.beats(&whole, &score(kept)?))
    };
    let mut kept = all.clone();
    for &at in &order {
        if suffices(&with(&kept, at, 0))? {
            kept[at] = 0;
        }
    }
    for &at in &order {
        while kept[at] >= 2 * FEWEST_COLUMNS && suffices(&with(&kept, at, kept[at] / 2))? {
            kept[at] /= 2;
        }
    }
    effects.iter_mut().zip(kept).for_each(|(effect, kept)| effect.columns_needed = kept);
    Ok(BlockStudy { metric, whole: whole.estimate, effects })
}

#[cfg(test)]
#[test]
fn the_study_finds_the_columns_that_matter() {
    let blocks = [("a", 0..64), ("b", 64..72), ("c", 72..88)]
        .map(|(name, columns)| Block { name: name.into(), columns });
    // The first 16 columns of a are worth 0.3, and any of c 0.1.
    let score = |kept: &[usize]| {
        let level = 0.5 + 0.3 * f64::from(kept[0] >= 16) + 0.1 * f64::from(kept[2] > 0);
        Ok(Repeated::new(vec![level - 0.01, level, level + 0.01], 0.0..=1.0))
    };
    let effects = study(&blocks, Metric::Accuracy, score).unwrap().effects;
    assert!(effects.iter().map(|effect| effect.columns_needed).eq([16, 0, 2]));
    for (effect, adds) in effects.iter().zip([0.3, 0.0, 0.1]) {
        assert!(
            (effect.adds.unwrap().mean - adds).abs() < 1e-9
                && (effect.alone.mean - 0.5 - adds).abs() < 1e-9
        );
    }
}
