//! `cargo xtask experiment`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use nodelens::Runner;
use nodelens::pipeline::Cache;
use nodelens::report::Table;
use nodelens_bench_harness::datasets::Store;
use nodelens_bench_harness::experiments::{self, Data};

/// Reproduce the papers' tables and figures, or run a plan; an interrupted run resumes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask experiment list         name the experiments
  cargo xtask experiment synthetic    run one; this one needs no data
  cargo xtask experiment all          run them all
  cargo xtask experiment --quick      run them all on small graphs
  cargo xtask experiment plan.json    run a plan, as `nodelens run` does

Datasets are looked for in NODELENS_DATA and in your cache, and are then downloaded.")]
pub struct Experiment {
    /// An experiment, `all`, `list`, or a plan file
    #[arg(required_unless_present = "quick")]
    name: Option<String>,
    /// Use fixtures and small generated graphs, to check the code
    #[arg(long)]
    quick: bool,
    /// The folder for the results and the cache [default: out/experiments, or out/quick]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Experiment {
    pub fn run(&self) -> Result<()> {
        let default = if self.quick { "out/quick" } else { "out/experiments" };
        let output = self.output.as_deref().unwrap_or(Path::new(default));
        match self.name.as_deref().unwrap_or("all") {
            "list" => {
                let mut table = Table::new(["name", "what it shows"]);
                experiments::ALL.iter().for_each(|it| table.push([it.name, it.about]));
                print!("{}", table.to_text());
            }
            "all" => self.run_all(output)?,
            plan if plan.ends_with(".json") => {
                ensure!(!self.quick, "--quick is for experiments; a plan runs as it is written");
                let words = ["nodelens", "run", plan, "--output"].map(Into::into);
                let status = nodelens::cli::main(words.into_iter().chain([output.into()]), None);
                ensure!(status == 0, "the plan failed");
            }
            name => {
                let writeup = run_one(experiments::named(name)?, &self.data()?, output)?;
                print!("{}", writeup.markdown());
            }
        }
        Ok(())
    }

    fn data(&self) -> Result<Data> {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures");
        Ok(if self.quick {
            Data::Quick(fixtures)
        } else {
            Data::Published(Store::from_environment()?)
        })
    }

    /// One experiment that fails does not stop the others.
    fn run_all(&self, output: &Path) -> Result<()> {
        let (data, mut failed) = (self.data()?, Vec::new());
        for experiment in experiments::ALL {
            let name = experiment.name;
            if let Err(advice) = experiment.require_large_data(&data) {
                eprintln!(
                    "{name}: skipped. {advice}, or run `cargo xtask experiment {name}` to download it"
                );
            } else if let Err(error) = run_one(experiment, &data, output) {
                eprintln!("{error:#}");
                failed.push(name);
            }
        }
        ensure!(failed.is_empty(), "these experiments failed: {}", failed.join(", "));
        Ok(())
    }
}

fn run_one(
    experiment: &experiments::Experiment,
    data: &Data,
    output: &Path,
) -> Result<experiments::Writeup> {
    let (started, folder) = (Instant::now(), output.join(experiment.name));
    let cache = Cache::open(&output.join("cache"), None)?;
    let runner = Runner { cache, monitor: nodelens::cli::monitor(), ..Runner::default() };
    let writeup = experiment.run(data, &runner)?;
    writeup.write(&folder)?;
    for reason in &writeup.left_out {
        eprintln!("{}: left out {reason}", experiment.name);
    }
    eprintln!(
        "{}: {:.1} s, in {}",
        experiment.name,
        started.elapsed().as_secs_f64(),
        folder.display()
    );
    Ok(writeup)
}
