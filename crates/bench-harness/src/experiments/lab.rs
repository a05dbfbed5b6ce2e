//! What an experiment works with: its graphs, the pipeline, and the write-up that it fills.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use nodelens::features::{Feature, FeatureSettings};
use nodelens::graph::generators::PowerLaw;
use nodelens::graph::{Labels, Monitor};
use nodelens::pipeline::{Cache, Comparison, Dataset, Evaluations, Grid, Plan, Runner};
use nodelens::{GraphFiles, LabelFile};

use super::Writeup;
use super::runs::{Contender, Runs};
use crate::datasets::{self, Store};

/// Shorter than the default walks, which cost four times as much.
pub(super) const WALKS: &str = "walks=10:length=40:window=5";

/// What experiments run on.
#[derive(Debug, Clone)]
pub enum Data {
    /// The papers' graphs.
    Published(Store),
    /// This folder of fixtures, and small generated graphs. It checks the code, and not the papers.
    Quick(PathBuf),
}

/// A dataset's name in the catalog, and its title in tables.
pub(super) type Titled = (&'static str, &'static str);

pub(super) struct Lab<'a> {
    data: &'a Data,
    runner: &'a Runner<'a>,
    pub writeup: Writeup,
}

impl<'a> Lab<'a> {
    pub fn new(data: &'a Data, runner: &'a Runner, mut writeup: Writeup) -> Self {
        if matches!(data, Data::Quick(_)) {
            writeup.note("This is a quick run on small graphs. It says nothing about the papers.");
        }
        Self { data, runner, writeup }
    }

    /// `full`, or `quick` in a quick run.
    pub fn sized<T>(&self, full: T, quick: T) -> T {
        if matches!(self.data, Data::Quick(_)) { quick } else { full }
    }

    /// The first `count` seeds, or two of them in a quick run.
    pub fn seeds(&self, count: u64) -> Range<u64> {
        0..self.sized(count, count.min(2))
    }

    pub fn monitor(&self) -> &Monitor {
        &self.runner.monitor
    }

    pub fn datasets(&mut self, graphs: &[Titled]) -> Result<Vec<Dataset>> {
        self.datasets_read(graphs, |_| ())
    }

    /// Those of `graphs` that can be had, read as `adjust` says. The write-up names the others.
    pub fn datasets_read(
        &mut self,
        graphs: &[Titled],
        adjust: impl Fn(&mut GraphFiles),
    ) -> Result<Vec<Dataset>> {
        let store = match self.data {
            Data::Published(store) => store,
            Data::Quick(fixtures) => return stand_ins(fixtures),
        };
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for &(name, title) in graphs {
            let loaded =
                store.files(datasets::named(name)?, self.monitor()).and_then(|mut files| {
                    adjust(&mut files);
                    Ok(files.load()?)
                });
            match loaded {
                Ok(dataset) => found.push(Dataset { name: title.into(), ..dataset }),
                Err(error) => missing.push(format!("{title}: {error:#}")),
            }
        }
        if found.is_empty() {
            bail!(missing.join("\n"));
        }
        self.writeup.left_out.extend(missing);
        Ok(found)
    }

    /// Runs `plan` without the cache, which thousands of small jobs would only fill.
    pub fn compare_uncached(&self, dataset: &Dataset, plan: &Plan) -> Result<Comparison> {
        Ok(Runner { cache: Cache::default(), ..self.runner.clone() }.compare(dataset, plan)?)
    }

    /// Runs `plan` once for each seed, because a plan takes ψ and times on its first seed alone.
    pub fn run(&mut self, dataset: &Dataset, plan: &Plan, seeds: Range<u64>) -> Result<Runs> {
        let mut comparisons = Vec::new();
        for seed in seeds {
            let plan = Plan { seeds: vec![seed], ..plan.clone() };
            let comparison = self.runner.compare(dataset, &plan)?;
            if let Some(failure) = comparison.failures.first() {
                bail!("{} failed on {}: {}", failure.name, dataset.name, failure.reason);
            }
            comparisons.push(comparison);
        }
        for notice in &comparisons[0].notices {
            self.writeup.notice(format!("{}: {notice}", dataset.name));
        }
        Ok(Runs { graph: dataset.name.clone(), comparisons })
    }

    pub fn run_each(
        &mut self,
        datasets: &[Dataset],
        plan: &Plan,
        seeds: Range<u64>,
    ) -> Result<Vec<Runs>> {
        datasets.iter().map(|dataset| self.run(dataset, plan, seeds.clone())).collect()
    }
}

/// A plan without baselines, which scores against the ψ paper's twelve features.
pub(super) fn plan<'a>(
    contenders: impl IntoIterator<Item = &'a Contender>,
    dimension: usize,
    evaluations: Evaluations,
) -> Plan {
    Plan {
        methods: Some(contenders.into_iter().map(|it| Grid::One(it.name.clone())).collect()),
        dimensions: vec![dimension],
        features: FeatureSettings { features: Feature::PAPER.to_vec(), ..Default::default() },
        evaluations,
        baselines: false,
        ..Plan::default()
    }
}

fn stand_ins(fixtures: &Path) -> Result<Vec<Dataset>> {
    let labels = LabelFile { path: fixtures.join("karate-clubs.csv"), options: Default::default() };
    let karate = GraphFiles {
        path: fixtures.join("karate.csv"),
        labels: Some(labels),
        ..Default::default()
    };
    let drawn =
        PowerLaw { nodes: 90, edges: 400, communities: 3, ..Default::default() }.generate(0)?;
    let labels = Some(Labels::from_classes("community", &drawn.labels));
    Ok(vec![karate.load()?, Dataset { labels, ..Dataset::new("generated", drawn.graph) }])
}
