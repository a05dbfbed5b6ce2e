//! Project automation: experiments, benchmarks and checks.

fn main() {}
