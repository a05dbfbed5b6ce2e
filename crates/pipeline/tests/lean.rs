//! What a plain comparison saves work on, once the graph is not small.

use nodelens_embeddings::{Method, Request};
use nodelens_graph_core::{Dataset, Direction, Graph};
use nodelens_numerics::random;
use nodelens_pipeline::{Plan, Runner};

/// Forty groups of 100 nodes, with nine of ten edges inside a group.
fn planted_groups() -> Graph {
    let rng = &mut random::stream(0, &[]);
    let edge = |at: u32| {
        let (first, size) = if at % 10 == 9 { (0, 4000) } else { (at / 300 * 100, 100) };
        (at / 3, first + random::below(rng, size) as u32)
    };
    Graph::from_edges(4000, (0..12_000).map(edge), Direction::Undirected).unwrap()
}

#[test]
fn every_entry_is_what_its_recipe_makes() {
    let dataset = Dataset::new("groups", planted_groups());
    let plan = Plan { keep_embeddings: true, ..Plan::default() };
    let found = Runner::default().compare(&dataset, &plan).unwrap();
    assert_eq!(found.seeds, [0]);

    let mut on_short_walks = 0;
    for name in ["blend", "deepwalk", "node2vec", "prone", "refex", "rolx", "lsme", "mo-rolx"] {
        let entry = found.entry(name).unwrap();
        let recipe = entry.recipe.as_ref().unwrap();
        let start = Method::named(&recipe.method);
        let method =
            recipe.settings.iter().fold(start, |method, (key, value)| method?.with(key, value));
        let request =
            Request { dimension: recipe.dimension, seed: recipe.seed, ..Request::default() };
        let again = method.unwrap().embed(&dataset.graph, &request).unwrap();
        assert_eq!(Some(again.table), entry.vectors, "{name}");

        let says_so = entry.notices.iter().any(|it| it.to_string().contains("short walks"));
        assert_eq!(says_so, !recipe.settings.is_empty(), "{name}");
        on_short_walks += usize::from(says_so);
    }
    assert!(on_short_walks > 0);
}
