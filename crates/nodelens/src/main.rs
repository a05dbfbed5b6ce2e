//! The `nodelens` program.

#[cfg(unix)]
#[global_allocator]
static ALLOCATOR: nodelens::cli::RefusingAllocator = nodelens::cli::RefusingAllocator;

fn main() -> std::process::ExitCode {
    nodelens::cli::main(std::env::args_os(), None).into()
}
