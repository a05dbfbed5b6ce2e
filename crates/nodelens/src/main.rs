//! The `nodelens` program.

fn main() -> std::process::ExitCode {
    nodelens::cli::main(std::env::args_os(), None).into()
}
