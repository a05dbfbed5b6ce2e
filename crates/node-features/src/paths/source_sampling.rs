//! Runs a search from every node or, where that is over budget, from a random sample.

use std::ops::{AddAssign, Range, RangeInclusive};
use std::sync::Mutex;

use nodelens_graph_core::{Cancelled, Monitor, Stage};
use nodelens_numerics::{parallel, random};
use rayon::prelude::*;

use super::layout::{Block, Layout, SMALL_BLOCK};
use crate::FeatureSettings;
use crate::column::{Accuracy, Column};

/// A node to search from, and the number of nodes that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub node: usize,
    pub weight: u32,
}

/// A search in one block, which gives `N` features.
pub(super) trait PathSearch<const N: usize>: Sync {
    /// What adds up at a node, over the sources.
    type Sum: Copy + Default + AddAssign + Send + Sync;
    type Scratch: Send;

    fn block(&self) -> Block<'_>;
    /// The number of sources that `node` stands for: 0 if a search from it would add nothing.
    fn weight(&self, _node: usize) -> u32 {
        1
    }
    /// The sources in one batch.
    fn width(&self) -> usize;
    /// The fewest sources that make a sample, and the most that are worth their time.
    fn sample_sizes(&self) -> RangeInclusive<usize>;
    fn scratch(&self) -> Self::Scratch;
    /// Adds one batch to `sums`, and returns the steps that it took.
    fn search(
        &self,
        batch: &[Source],
        scratch: &mut Self::Scratch,
        sums: &mut [Self::Sum],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled>;
    /// The features of every node, as these sources estimate them.
    fn estimate(&self, found: &SourceSums<Self::Sum>) -> Vec<[f64; N]>;
}

/// What some sources found.
pub(super) struct SourceSums<T> {
    pub sources: Vec<Source>,
    pub sums: Vec<T>,
    steps: usize,
}

impl<T: Copy + AddAssign> SourceSums<T> {
    fn merge(mut self, other: Self) -> Self {
        self.sources.extend(other.sources);
        let sums = parallel::add_vectors(self.sums, other.sums);
        Self { sources: self.sources, sums, steps: self.steps + other.steps }
    }
}

/// The features of one block.
pub(super) struct BlockFeatures<const N: usize> {
    pub values: Vec<[f64; N]>,
    /// If sources were sampled: their number, and each feature's estimated sum of squared errors.
    pub sample: Option<(usize, [f64; N])>,
}

pub(super) struct SourceSampler<'a> {
    settings: &'a FeatureSettings,
    monitor: &'a Monitor,
    stage: Stage<'a>,
    /// The size of all blocks, which share the budget in proportion.
    size: usize,
}

impl<'a> SourceSampler<'a> {
    /// Prepares to search every block of `layout` as many times as there are `passes`.
    pub fn new(
        name: &str,
        layout: &Layout,
        passes: usize,
        settings: &'a FeatureSettings,
        monitor: &'a Monitor,
    ) -> Self {
        let size = layout.blocks().iter().map(Block::size).sum();
        Self { settings, monitor, stage: monitor.stage(name, passes * size), size }
    }

    /// The steps that a block may take. Each takes longer as the block outgrows the caches.
    fn budget(&self, block: Block) -> f64 {
        let slowdown = 1.0 + (block.nodes.len() as f64 / 16384.0).log2().max(0.0) / 2.0;
        self.settings.steps() * block.size() as f64 / self.size as f64 / slowdown
    }

    /// Searches from every node, if the budget allows.
    pub fn exact<const N: usize>(
        &self,
        search: &impl PathSearch<N>,
    ) -> Result<Option<BlockFeatures<N>>, Cancelled> {
        let block = search.block();
        let source = |node| Source { node, weight: search.weight(node) };
        let all: Vec<Source> =
            (0..block.nodes.len()).map(source).filter(|it| it.weight > 0).collect();
        if !self.is_affordable(search, &all)? {
            return Ok(None);
        }
        Ok(Some(BlockFeatures {
            values: search.estimate(&self.run(search, &all, block.size())?),
            sample: None,
        }))
    }

    /// Tries a few batches, unless the answer is plain from the block's size.
    fn is_affordable<const N: usize>(
        &self,
        search: &impl PathSearch<N>,
        all: &[Source],
    ) -> Result<bool, Cancelled> {
        const TRIED: usize = 4;
        let (size, budget) = (search.block().size() as f64, self.budget(search.block()));
        if self.settings.exact
            || all.len() <= SMALL_BLOCK
            || 4.0 * size * all.len() as f64 <= budget
        {
            return Ok(true);
        }
        let batches = all.chunks(search.width());
        if 2.0 * size * batches.len() as f64 > budget {
            return Ok(false);
        }
        if batches.len() <= TRIED {
            return Ok(true);
        }
        let spacing = batches.len().div_ceil(TRIED);
        let trial: Vec<Source> =
            batches.skip(spacing / 2).step_by(spacing).flatten().copied().collect();
        let steps = self.run(search, &trial, 0)?.steps;
        Ok(steps as f64 * all.len() as f64 / trial.len() as f64 <= budget)
    }

    /// Spends a third of the budget on a sample, in groups whose spread shows its error.
    pub fn sample<const N: usize>(
        &self,
        search: &impl PathSearch<N>,
    ) -> Result<BlockFeatures<N>, Cancelled> {
        let block = search.block();
        let copies = |node| std::iter::repeat_n(node, search.weight(node) as usize);
        let population: Vec<usize> = (0..block.nodes.len()).flat_map(copies).collect();
        let (fewest, most) = search.sample_sizes().into_inner();
        let groups = (fewest / search.width()).min(8);
        let [fewest, most] = [fewest, most].map(|sources| sources.min(population.len()));
        let seed = random::derive(self.settings.seed, &[block.nodes[0].into()]);
        let source = |at: usize| Source { node: population[at], weight: 1 };
        let sources: Vec<Source> = spread(population.len(), seed).take(most).map(source).collect();
        let run_groups = |sources: &[Source], progress: usize| -> Result<Vec<_>, Cancelled> {
            let start = |group: usize| sources.len() * group / groups;
            let run = |group| {
                self.run(search, &sources[start(group)..start(group + 1)], progress / groups)
            };
            (0..groups).into_par_iter().map(run).collect()
        };

        let first = run_groups(&sources[..fewest], block.size() / 8)?;
        let steps: usize = first.iter().map(|found| found.steps).sum();
        let affordable = (self.budget(block) / 3.0 / steps as f64 * fewest as f64) as usize;
        let drawn = (affordable - affordable % (groups * search.width())).clamp(fewest, most);
        let more = run_groups(&sources[fewest..drawn], block.size() - block.size() / 8)?;
        let of_groups: Vec<_> = first.into_iter().zip(more).map(|(a, b)| a.merge(b)).collect();

        let estimates: Vec<_> = of_groups.par_iter().map(|found| search.estimate(found)).collect();
        let values = search
            .estimate(&of_groups.into_iter().reduce(SourceSums::merge).expect("there are groups"));
        let undrawn = 1.0 - drawn as f64 / population.len() as f64;
        let errors = std::array::from_fn(|i| {
            let pairs = estimates.iter().flat_map(|group| group.iter().zip(&values));
            let squares: f64 = pairs.map(|(group, all)| (group[i] - all[i]).powi(2)).sum();
            undrawn * squares / (groups * (groups - 1)) as f64
        });
        Ok(BlockFeatures { values, sample: (drawn < population.len()).then_some((drawn, errors)) })
    }

    /// Searches from `sources`, in tasks that depend on their number alone.
    pub fn run<const N: usize, S: PathSearch<N>>(
        &self,
        search: &S,
        sources: &[Source],
        progress: usize,
    ) -> Result<SourceSums<S::Sum>, Cancelled> {
        const TASKS: usize = 128;
        let batches: Vec<&[Source]> = sources.chunks(search.width()).collect();
        let done =
            |batch: usize| (progress as u128 * batch as u128 / batches.len() as u128) as usize;
        let idle_scratch = Mutex::new(Vec::new());
        let idle_scratch =
            || idle_scratch.lock().expect("no thread panics while it holds the list");
        let task = |range: Range<usize>| {
            self.monitor.check()?;
            let sums = vec![S::Sum::default(); search.block().nodes.len()];
            let mut found = SourceSums { sources: batches[range.clone()].concat(), sums, steps: 0 };
            let reused = idle_scratch().pop();
            let mut scratch = reused.unwrap_or_else(|| search.scratch());
            for at in range {
                found.steps +=
                    search.search(batches[at], &mut scratch, &mut found.sums, self.monitor)?;
                self.stage.advance(done(at + 1) - done(at))?;
            }
            idle_scratch().push(scratch);
            Ok(found)
        };
        let merge = |a: Result<SourceSums<_>, _>, b: Result<_, _>| Ok(a?.merge(b?));
        // A task has sums of its own to clear and add, so give it a few sources at least.
        let per_task = batches.len().div_ceil(TASKS).max(8 / search.width());
        parallel::reduce(0..batches.len(), per_task, &task, &merge)
    }
}

/// The numbers below `len`, from a random start in strides of the golden section.
///
/// Every stretch of this order is spread evenly. As close nodes have close numbers, that covers a
/// wide graph far better than independent draws do.
fn spread(len: usize, seed: u64) -> impl Iterator<Item = usize> {
    let is_coprime = |&stride: &usize| {
        let (mut a, mut b) = (stride, len);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let stride =
        ((len as f64 / std::f64::consts::GOLDEN_RATIO) as usize..).find(is_coprime).unwrap_or(1);
    std::iter::successors(Some((seed % len as u64) as usize), move |at| Some((at + stride) % len))
        .take(len)
}

/// Surveys the blocks in parallel, and adds their values to those that `columns` start with.
pub(super) fn fill_columns<const N: usize>(
    layout: &Layout,
    mut columns: [Vec<f64>; N],
    survey: impl Fn(Block) -> Result<BlockFeatures<N>, Cancelled> + Sync + Send,
) -> Result<[Column; N], Cancelled> {
    let blocks: Vec<BlockFeatures<N>> =
        layout.blocks().into_par_iter().map(survey).collect::<Result<_, _>>()?;
    for (&node, values) in layout.nodes.iter().zip(blocks.iter().flat_map(|block| &block.values)) {
        columns.iter_mut().zip(values).for_each(|(column, value)| column[node as usize] += value);
    }
    let samples = || blocks.iter().filter_map(|block| block.sample);
    let sources = samples().map(|(sources, _)| sources).reduce(|a, b| a + b);
    Ok(std::array::from_fn(|i| {
        let values = std::mem::take(&mut columns[i]);
        let errors: f64 = samples().map(|(_, errors)| errors[i]).sum();
        let squares: f64 = values.iter().map(|value| value * value).sum();
        let relative_error = (errors / squares.max(f64::MIN_POSITIVE)).sqrt();
        Column { values, accuracy: sources.map(|_| Accuracy { sources, relative_error }) }
    }))
}
