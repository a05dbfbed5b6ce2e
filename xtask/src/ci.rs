//! `cargo xtask ci`.

use std::process::Command;

use anyhow::{Result, ensure};

/// Run every check of the Rust code. With NODELENS_DATA set, that includes the tests on real data
#[derive(Debug, clap::Args)]
pub struct Ci {
    /// Also test the `lapack` feature, which needs OpenBLAS
    #[arg(long)]
    lapack: bool,
}

impl Ci {
    pub fn run(&self) -> Result<()> {
        cargo("fmt --all --check")?;
        cargo("clippy --workspace --all-targets --locked -- -D warnings")?;
        cargo("doc --workspace --no-deps --lib --locked")?;
        cargo("test --workspace")?;
        if std::env::var_os("NODELENS_DATA").is_some() {
            cargo("test --workspace --tests -- --ignored")?;
        }
        for level in ["scalar", "avx2"] {
            run(command("test --workspace --lib").env("NODELENS_SIMD", level))?;
        }
        if self.lapack {
            cargo("test --package nodelens-numerics --lib --features lapack --locked")?;
        }
        run(Command::new(std::env::current_exe()?).args(["experiment", "all", "--quick"]))
    }
}

fn cargo(arguments: &str) -> Result<()> {
    run(&mut command(arguments))
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).env("RUSTDOCFLAGS", "-D warnings");
    command
}

fn run(command: &mut Command) -> Result<()> {
    eprintln!("$ {command:?}");
    // `cargo run` describes xtask in these, which would make build scripts run again.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        command.env_remove(name);
    }
    let status = command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).status()?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
