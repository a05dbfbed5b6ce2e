//! Profiles and choices on graphs whose motifs are known by construction.

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_motifs::{Error, Motif, MotifProfile, ProfileSettings, choose, count, profile};
use nodelens_numerics::parallel::with_threads;

fn profile_of(graph: &Graph, motifs: &[Motif]) -> MotifProfile {
    let settings = ProfileSettings { motifs: motifs.to_vec(), ..Default::default() };
    profile(graph, &settings, &Monitor::default()).unwrap()
}

/// Separate cliques of `size` nodes.
fn cliques(copies: u32, size: u32) -> Graph {
    let edges = (0..copies * size).flat_map(|a| (a - a % size..a).map(move |b| (a, b)));
    Graph::from_edges((copies * size) as usize, edges, Direction::Undirected).unwrap()
}

#[test]
fn totals_and_coverage_agree_with_the_counts() {
    let graph = generators::karate_club();
    for summary in profile_of(&graph, &Motif::ALL).motifs {
        let counts = count(&graph, summary.motif, &Monitor::default()).unwrap();
        let covered = counts.per_arc.iter().filter(|&&count| count > 0).count();
        assert_eq!((summary.total, summary.coverage), (counts.total, covered as f64 / 156.0));
        assert_eq!(profile_of(&graph, &[summary.motif]).motifs, [summary]);
    }
}

#[test]
fn a_random_graph_has_nothing_significant() {
    let profile = profile_of(&generators::erdos_renyi(300, 1800, 3).unwrap(), &Motif::ALL);
    assert!(profile.motifs.iter().all(|summary| summary.z_score.abs() < 3.0), "{profile:?}");
}

#[test]
fn random_regular_graphs_have_the_triangles_of_theory() {
    // With degree d, their number tends to a Poisson variable of mean (d − 1)³ / 6.
    let summary = profile_of(&cliques(100, 7), &[Motif::Triangle]).motifs[0];
    assert!((summary.expected - 125.0 / 6.0).abs() < 3.1 && summary.z_score > 100.0);
}

#[test]
fn a_large_graph_is_compared_through_a_sample() {
    let settings =
        ProfileSettings { motifs: vec![Motif::Triangle], random_graphs: 2, ..Default::default() };
    let profile = profile(&cliques(200, 70), &settings, &Monitor::default()).unwrap();
    let summary = profile.motifs[0];
    assert_eq!(summary.total, 200 * (70 * 69 * 68 / 6));
    let kept = profile.sampled_nodes.unwrap() as f64 / 14_000.0;
    assert!((summary.observed as f64 / summary.total as f64 / kept.powi(3) - 1.0).abs() < 0.05);
    assert!(summary.z_score > 100.0 && profile.notices.len() == 1);
}

#[test]
fn the_choice_is_what_the_graph_is_made_of() {
    let chosen = |graph: &Graph| {
        let choice = choose(graph, 0, &Monitor::default()).unwrap();
        assert!(choice.reason.contains(choice.motif.name()));
        choice.motif
    };
    assert_eq!(chosen(&cliques(50, 3)), Motif::Triangle);
    assert_eq!(chosen(&cliques(50, 4)), Motif::Clique4);
    assert_eq!(chosen(&generators::grid(15, 15)), Motif::Cycle4);
    assert_eq!(chosen(&generators::star(20)), Motif::Star4);
    assert_eq!(chosen(&cliques(5, 1)), Motif::Triangle);
}

#[test]
fn threads_change_no_profile() {
    let run =
        |threads| with_threads(threads, || profile_of(&generators::karate_club(), &Motif::ALL));
    assert!([2, 7].into_iter().all(|threads| run(threads).unwrap() == run(1).unwrap()));
}

#[test]
fn one_random_graph_is_too_few() {
    let settings = ProfileSettings { random_graphs: 1, ..Default::default() };
    let refused = profile(&generators::ring(5), &settings, &Monitor::default());
    assert_eq!(refused, Err(Error::RandomGraphs(1)));
}

#[test]
fn the_cliques_of_a_large_clique_are_estimated_from_a_part_of_it() {
    let edges = (0..500).flat_map(|a| (0..a).map(move |b| (a, b)));
    let clique = nodelens_graph_core::Graph::from_edges(500, edges, Default::default()).unwrap();
    let motifs = vec![Motif::Clique5, Motif::Triangle];
    let settings = ProfileSettings { motifs, random_graphs: 2, ..Default::default() };
    let found = profile(&clique, &settings, &Monitor::default()).unwrap().motifs;
    let choose = |k: u64| (0..k).fold(1, |ways, drawn| ways * (500 - drawn) / (drawn + 1));
    assert_eq!((found[0].total, found[0].is_estimate), (choose(5), true));
    assert_eq!((found[1].total, found[1].is_estimate), (choose(3), false));
}
