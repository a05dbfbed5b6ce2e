//! Recommendations, on graphs whose missing links are known.

use std::collections::HashSet;
use std::sync::Arc;

use nodelens_graph_core::generators::{self, PowerLaw};
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, Dataset, Direction, Graph, Monitor, Sides,
};
use nodelens_numerics::{parallel, random};
use nodelens_recommend::{Assessment, Error, Link, Reason, RecommendParams};

fn dataset(
    nodes: usize,
    edges: impl IntoIterator<Item = (u32, u32)>,
    direction: Direction,
) -> Dataset {
    Dataset::new("test", Graph::from_edges(nodes, edges, direction).unwrap())
}

/// The links of every source, after checking that each list is full and holds only possible links.
fn recommend(dataset: &Dataset, k: usize) -> (Vec<Vec<Link>>, Assessment) {
    let (graph, monitor) = (&dataset.graph, Monitor::default());
    let recommender = RecommendParams { k, ..Default::default() }.fit(dataset, &monitor).unwrap();
    let sources = recommender.sources();
    let lists = recommender.recommend(&sources, &monitor).unwrap();
    for (&source, links) in sources.iter().zip(&lists) {
        let crosses = |target: u32| {
            let sides = dataset.sides.as_ref();
            sides.is_none_or(|it| it.of_node[source as usize] != it.of_node[target as usize])
        };
        let is_possible = |&target: &u32| {
            target != source
                && !graph.has_edge(source, target)
                && crosses(target)
                && graph.degree(target) > 0
        };
        let targets: HashSet<u32> =
            links.iter().map(|link| link.target).filter(is_possible).collect();
        assert_eq!(
            [links.len(), targets.len()],
            [k.min(graph.nodes().filter(is_possible).count()); 2]
        );
        assert!(links.iter().all(|link| link.score.is_finite()));
        assert!(links.is_sorted_by(|a, b| a.score >= b.score && a.rank + 1 == b.rank));
    }
    (lists, recommender.assessment)
}

fn is_drawn(share: f64, a: u32, b: u32) -> bool {
    random::unit(&mut random::stream(1, &[a.into(), b.into()])) < share
}

fn pairs(nodes: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..nodes).flat_map(move |a| (a + 1..nodes).map(move |b| (a, b)))
}

#[test]
fn reasons_count_the_common_neighbours_even_of_a_hub() {
    let graph =
        PowerLaw { nodes: 300, edges: 1200, ..Default::default() }.generate(0).unwrap().graph;
    let edges = graph.edges().map(|edge| (edge.source, edge.target));
    let dataset = dataset(300, edges.chain((1..200).map(|node| (0, node))), Direction::Undirected);
    let run = |threads| parallel::with_threads(threads, || recommend(&dataset, 5)).unwrap();
    let (lists, assessment) = run(1);
    assert_eq!((lists.clone(), assessment), run(3));
    for link in lists.concat() {
        let is_common = |node: &u32| {
            [link.source, link.target].iter().all(|&end| dataset.graph.has_edge(end, *node))
        };
        let stated = match link.reason {
            Reason::CommonNeighbors(all) if all.examples.iter().flatten().all(is_common) => {
                all.count
            }
            _ => 0,
        };
        assert_eq!(stated, dataset.graph.nodes().filter(is_common).count());
    }
}

#[test]
fn on_a_random_graph_the_estimate_is_that_of_chance() {
    let dataset = Dataset::new("random", generators::erdos_renyi(300, 1500, 0).unwrap());
    let recall = recommend(&dataset, 10).1.learned.unwrap().recall;
    assert!((recall.low..recall.high).contains(&(10.0 / 290.0)), "{recall:?}");
}

#[test]
fn it_learns_that_links_are_returned() {
    let mutual = Vec::from_iter(pairs(300).filter(|&(a, b)| is_drawn(0.02, a, b)));
    let returned = mutual.iter().skip(20).map(|&(a, b)| (b, a));
    let dataset = dataset(300, mutual.iter().copied().chain(returned), Direction::Directed);
    let (lists, assessment) = recommend(&dataset, 10);
    assert!(assessment.fallback.is_none() && assessment.quality.unwrap().recall.mean > 0.8);
    for &(a, b) in &mutual[..20] {
        assert!(
            lists[b as usize]
                .iter()
                .any(|link| link.target == a && link.reason == Reason::LinksBack)
        );
    }
}

/// 200 users and 100 films in ten groups. The last ten users have only their group's name.
fn users_and_films() -> Dataset {
    let seen =
        |&(a, b): &(u32, u32)| a < 190 && b >= 200 && a % 10 == b % 10 && is_drawn(0.6, a, b);
    let names = (0..10).map(|group| group.to_string()).collect();
    let of_node = (0..300).map(|node| (node < 200).then_some(node % 10)).collect();
    let group =
        Attribute { name: "group".into(), values: AttributeValues::Categories { names, of_node } };
    let of_node = (0..300).map(|node| u8::from(node >= 200)).collect();
    Dataset {
        sides: Some(Sides { names: Default::default(), prefixes: Default::default(), of_node }),
        attributes: Some(Arc::new(Attributes { dense: vec![group], sparse: None })),
        ..dataset(300, pairs(300).filter(seen), Direction::Undirected)
    }
}

#[test]
fn users_get_their_groups_films_even_without_edges() {
    let lists = recommend(&users_and_films(), 1).0;
    assert_eq!(lists.len(), 200);
    let is_own = |links: &&Vec<Link>| links[0].source % 10 == links[0].target % 10;
    assert!(lists.iter().filter(is_own).count() > 190);
    assert!(
        lists[190..]
            .iter()
            .all(|it| is_own(&it) && matches!(it[0].reason, Reason::AttributePeers(_)))
    );
}

#[test]
fn a_pair_scores_as_it_does_in_a_list() {
    let (dataset, monitor) = (users_and_films(), Monitor::default());
    let recommender = RecommendParams::default().fit(&dataset, &monitor).unwrap();
    let link = recommender.recommend(&[3], &monitor).unwrap()[0][0];
    let seen = dataset.graph.neighbors(3)[0];
    let asked = [[3, link.target], [link.target, 3], [3, seen], [3, 4], [3, 3], [201, 202]];
    let scored = recommender.score(&asked, &monitor).unwrap();
    assert!(scored[..2].iter().all(|pair| (pair.score / link.score - 1.0).abs() < 1e-4));
    assert!(scored[2..].iter().all(|pair| pair.score.is_nan()));
    assert_eq!([scored[2].reason, scored[3].reason], [Reason::Existing, Reason::Impossible]);
    assert!(matches!(recommender.recommend(&[250], &monitor), Err(Error::WrongSide(_))));
    assert!(matches!(recommender.score(&[[0, 300]], &monitor), Err(Error::UnknownNode { .. })));
}

#[test]
fn with_times_it_follows_the_trend() {
    // Each film is seen only in its own time, and the early ones by more users.
    let seen = |&(a, b): &(u32, u32)| {
        a < 400 && b >= 400 && is_drawn(0.5 - f64::from(b - 400) / 150.0, a, b)
    };
    let mut dataset = dataset(440, pairs(440).filter(seen), Direction::Undirected);
    let time = |user: u32, film: u32| {
        f64::from(film) + 25.0 * random::unit(&mut random::stream(2, &[user.into(), film.into()]))
    };
    dataset.times =
        Some(dataset.graph.edges().map(|edge| time(edge.source, edge.target)).collect());
    let of_node = (0..440).map(|node| u8::from(node >= 400)).collect();
    dataset.sides =
        Some(Sides { names: Default::default(), prefixes: Default::default(), of_node });
    let Assessment { quality, baselines, is_by_time, .. } = recommend(&dataset, 10).1;
    assert!(
        is_by_time && baselines.iter().all(|it| it.1.recall.high < quality.unwrap().recall.low)
    );
}

#[test]
fn tiny_and_extreme_graphs_fall_back_to_a_rule() {
    let matching =
        dataset(41, (0..20).map(|pair| (2 * pair, 2 * pair + 1)), Direction::Directed).graph;
    use generators::{complete, karate_club, path, star};
    for graph in [path(2), path(3), path(400), star(400), complete(30), karate_club(), matching] {
        assert!(recommend(&Dataset::new("shape", graph), 10).1.fallback.is_some());
    }
    let empty = dataset(3, [], Direction::Undirected);
    assert!(matches!(
        RecommendParams::default().fit(&empty, &Monitor::default()),
        Err(Error::NoEdges)
    ));
}
