//! Starts the programs that are timed, and reads what they report.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Timing;

pub(super) const US: &str = "nodelens";
const PEAK_MEMORY: &str = "VmHWM:";

/// The line that a timed nodelens process adds to standard error as it ends. Only Linux has one.
pub fn report_peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find(|line| line.starts_with(PEAK_MEMORY)).map(str::to_owned)
}

/// Where the programs are, and how they run.
#[derive(Debug, Clone)]
pub struct Programs {
    /// A program, and the argument that makes it act as nodelens.
    nodelens: (PathBuf, &'static str),
    python: PathBuf,
    /// A Python that has the `nodelens` package, if that is to be timed too.
    pub our_python: Option<PathBuf>,
    folder: PathBuf,
    pub(super) threads: usize,
}

impl Programs {
    /// Installs the peers if they are missing, which takes Python 3.11 and a few minutes.
    /// Graphs and vectors are written to `folder`.
    pub fn set_up(
        nodelens: (PathBuf, &'static str),
        folder: &Path,
        threads: usize,
    ) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let (ready, _) = output(Command::new("bash").arg(script("setup.sh")))?;
        let python =
            ready.trim().strip_prefix("ready: ").context("the peers were not installed")?.into();
        Ok(Self { nodelens, python, our_python: None, folder: folder.to_owned(), threads })
    }

    pub(super) fn on_one_thread(&self) -> Self {
        Self { threads: 1, ..self.clone() }
    }

    pub(super) fn scratch(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A seeded power-law graph of the size of Twitch Gamers.
    pub(super) fn large_graph(&self) -> Result<PathBuf> {
        let (path, partial) = (self.scratch("large.txt"), self.scratch("large.partial"));
        if !path.exists() {
            output(self.script("make_graph.py").arg(&partial))?;
            std::fs::rename(partial, &path)?;
        }
        Ok(path)
    }

    /// Runs `nodelens COMMAND INPUTS FLAGS PATHS`.
    pub(super) fn nodelens(
        &self,
        command: &str,
        inputs: &[&Path],
        flags: &str,
        paths: &[&Path],
    ) -> Result<Timing> {
        let mut program = Command::new(&self.nodelens.0);
        program
            .arg(self.nodelens.1)
            .args(command.split(' '))
            .args(inputs)
            .args(flags.split_whitespace())
            .args(paths);
        let started = Instant::now();
        let (answer, log) =
            output(program.args(["--json", "--quiet", "--threads", &self.threads.to_string()]))?;
        let command_seconds = Some(started.elapsed().as_secs_f64());
        let part = if command == "info" { "read" } else { "compute" };
        let seconds = figure(&serde_json::from_str::<Value>(&answer)?["seconds"], part)?;
        let kilobytes = log
            .strip_prefix(PEAK_MEMORY)
            .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
        Ok(Timing {
            name: US.into(),
            seconds,
            command_seconds,
            megabytes: kilobytes.map(|size| size / 1024.0),
            f1: None,
        })
    }

    /// Times `call` of the `nodelens` package in `python`, after `setup`.
    pub(super) fn call_from_python(
        &self,
        python: &Path,
        graph: &Path,
        setup: &str,
        call: &str,
    ) -> Result<Timing> {
        let mut program = Command::new(python);
        program.arg(script("ours.py")).arg(graph).args([&self.threads.to_string(), setup, call]);
        let seconds = figure(&serde_json::from_str(&output(&mut program)?.0)?, "compute_s")?;
        Ok(Timing { name: US.into(), seconds, ..Timing::default() })
    }

    /// Runs the peer `name`. Its `task` may be followed by settings.
    pub(super) fn peer(
        &self,
        name: &str,
        task: &str,
        input: &Path,
        flags: &str,
        paths: &[&Path],
    ) -> Result<Timing> {
        let (task, settings) = task.split_once(' ').unwrap_or((task, ""));
        let mut program = self.script("peer.py");
        program
            .args([task, name])
            .arg(input)
            .args(settings.split_whitespace().flat_map(|setting| ["--set", setting]));
        program
            .args(flags.split_whitespace())
            .args(paths)
            .args(["--threads", &self.threads.to_string()]);
        let report: Value = serde_json::from_str(&output(&mut program)?.0)?;
        let seconds = figure(&report, if task == "load" { "load_s" } else { "compute_s" })?;
        Ok(Timing {
            name: name.into(),
            seconds,
            megabytes: report["peak_rss_mb"].as_f64(),
            ..Timing::default()
        })
    }

    /// ψ in NumPy and SciPy, with analytic gradients. It is fastest on one thread.
    pub(super) fn reference_psi(&self, features: &Path, vectors: &Path) -> Result<Timing> {
        let (lines, _) =
            output(self.script("psi.py").args([features, vectors]).env("OMP_NUM_THREADS", "1"))?;
        let seconds = lines
            .lines()
            .map(|line| figure(&serde_json::from_str(line)?, "seconds"))
            .sum::<Result<f64>>()?;
        Ok(Timing { name: "scipy".into(), seconds, ..Timing::default() })
    }

    /// Micro- and macro-F1 of node classification.
    pub(super) fn judge(&self, vectors: &Path, labels: &Path, flags: &str) -> Result<[f64; 2]> {
        let mut program = self.script("score.py");
        let scores = serde_json::from_str(
            &output(
                program.arg("classify").args([vectors, labels]).args(flags.split_whitespace()),
            )?
            .0,
        )?;
        Ok([figure(&scores, "micro_f1")?, figure(&scores, "macro_f1")?])
    }

    fn script(&self, name: &str) -> Command {
        let mut command = Command::new(&self.python);
        // Kernels that the environment pins would slow the peers down.
        command.arg(script(name)).env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        command
    }
}

fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name)
}

/// Standard output and standard error of a program that succeeded.
fn output(command: &mut Command) -> Result<(String, String)> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    ensure!(output.status.success(), "{command:?} failed:\n{stderr}");
    Ok((stdout, stderr))
}

fn figure(report: &Value, key: &str) -> Result<f64> {
    report[key].as_f64().with_context(|| format!("there is no {key} in {report}"))
}
