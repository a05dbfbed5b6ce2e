//! Fits the time of each operation that the methods' costs count.
//!
//! Every method runs on one thread, on graphs of several sizes and densities and at two dimensions.
//! The times of the operations are then those that make the estimates best in proportion.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use nodelens::embeddings::{Cost, Request};
use nodelens::graph::Graph;
use nodelens::graph::generators::PowerLaw;
use nodelens::numerics::{parallel, stats};
use nodelens::report::{Table, number};

/// Nodes and edges.
const SIZES: [(usize, usize); 4] =
    [(2000, 6000), (5000, 150_000), (25_000, 100_000), (60_000, 1_200_000)];
const DIMENSIONS: [usize; 2] = [16, 64];
/// A run that is estimated to take more seconds is left out.
const LONGEST: f64 = 5.0;

/// One run of one method.
struct Run {
    method: String,
    cost: Cost,
    seconds: f64,
}

/// A table of the operations with their fitted times, and one of how far off each method is.
pub fn measure(announce: impl Fn(&str, &str)) -> Result<Vec<Table>> {
    let mut runs = Vec::new();
    for (nodes, edges) in SIZES {
        announce("costs", &format!("on {nodes} nodes"));
        let graph = PowerLaw { nodes, edges, ..PowerLaw::default() }.generate(0)?.graph;
        runs.extend(parallel::with_threads(1, || time_methods(&graph))?);
    }
    let fitted = fit(&runs);
    let mut operations = Table::new(["operation", "nanoseconds in the code", "fitted"]);
    let declared = runs.iter().flat_map(|run| &run.cost.0).map(|(it, _)| (it.name, it.nanoseconds));
    for (name, nanoseconds) in BTreeMap::from_iter(declared) {
        operations.push([name.to_owned(), number(nanoseconds), number(fitted[name])]);
    }

    let mut ratios: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    runs.iter().for_each(|run| {
        ratios.entry(&run.method).or_default().push(run.seconds / run.cost.seconds())
    });
    let mut methods = Table::new(["method", "least measured / estimated", "median", "most"]);
    for (method, mut ratios) in ratios {
        ratios.sort_by(f64::total_cmp);
        let quantiles =
            [0.0, 0.5, 1.0].map(|share| format!("{:.2}", stats::quantile(&ratios, share)));
        methods.push([method.to_owned()].into_iter().chain(quantiles));
    }
    Ok(vec![operations, methods])
}

/// Times the methods that can run on a graph alone, and one Mo- variant.
fn time_methods(graph: &Graph) -> Vec<Run> {
    let methods = nodelens::methods().into_iter().map(|facts| facts.0);
    let methods = methods.filter(|method| method.base().is_none() || method.name() == "mo-rolx");
    let runs = methods.flat_map(|method| {
        DIMENSIONS.map(|dimension| {
            let cost =
                Some(method.cost(graph, dimension)).filter(|cost| cost.seconds() <= LONGEST)?;
            let started = Instant::now();
            let request = Request { may_shrink: true, ..Request::with_dimension(dimension) };
            method.embed(graph, &request).ok()?;
            Some(Run { method: method.to_string(), cost, seconds: started.elapsed().as_secs_f64() })
        })
    });
    runs.flatten().collect()
}

/// The nanoseconds of each operation, by Richardson and Lucy's multiplicative updates. They keep
/// every time positive, and leave the proportions that the runs cannot tell as they are declared.
fn fit(runs: &[Run]) -> BTreeMap<&'static str, f64> {
    const ROUNDS: usize = 200;
    let terms = runs.iter().flat_map(|run| &run.cost.0);
    let mut times = BTreeMap::from_iter(terms.map(|(it, _)| (it.name, it.nanoseconds)));
    for _ in 0..ROUNDS {
        let mut sums: BTreeMap<&str, [f64; 2]> = BTreeMap::new();
        for Run { cost, seconds, .. } in runs {
            // Each run counts alike, however long it took.
            let shares = cost.0.iter().map(|(it, count)| (it.name, count / (seconds * 1e9)));
            let estimate: f64 = shares.clone().map(|(name, share)| times[name] * share).sum();
            for (name, share) in shares {
                let [wanted, given] = sums.entry(name).or_default();
                (*wanted, *given) = (*wanted + share / estimate, *given + share);
            }
        }
        for (name, [wanted, given]) in sums.into_iter().filter(|(_, sums)| sums[1] > 0.0) {
            times.entry(name).and_modify(|time| *time *= wanted / given);
        }
    }
    times
}

#[cfg(test)]
#[test]
fn the_fit_finds_the_times_behind_exact_runs() {
    let [hop, sort] = ["hop", "sort"].map(|name| nodelens::embeddings::Operation::new(name, 1.0));
    let run = |(hops, sorts): (f64, f64)| Run {
        method: String::new(),
        cost: hop * hops + sort * sorts,
        seconds: 1e-9 * (3.0 * hops + 40.0 * sorts),
    };
    let times = fit(&[(1e6, 1e3), (1e4, 1e4), (1e8, 1e7)].map(run));
    assert!((times["hop"] - 3.0).abs() < 1e-3 && (times["sort"] - 40.0).abs() < 1e-2, "{times:?}");
}
