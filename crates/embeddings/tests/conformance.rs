//! What every method, and every Mo- variant, must do.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use nodelens_embeddings::{AttributeUse, Embedding, Family, Method, Model, Request};
use nodelens_graph_core::generators::{self, PowerLaw};
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, Direction, Graph, Monitor, Observer, Sides,
};
use nodelens_numerics::{parallel, random, simd, stats};

fn every_method() -> Vec<Method> {
    let base = Method::all();
    let refined = base.iter().filter_map(|method| method.clone().refined().ok());
    refined.chain(base.clone()).collect()
}

/// Asks for 8 dimensions, with a dozen random attributes if the method reads any.
fn request(method: &Method, graph: &Graph) -> Request {
    let values = random::matrix(0, graph.node_count(), 12).mapv(f64::from);
    let column = |at: usize| Attribute {
        name: format!("a{at}"),
        values: AttributeValues::Numbers(values.column(at).to_vec()),
    };
    let attributes = Attributes { dense: (0..12).map(column).collect(), sparse: None };
    let attributes =
        (method.about().attributes != AttributeUse::Ignored).then(|| attributes.into());
    Request { may_shrink: true, attributes, ..Request::with_dimension(8) }
}

fn embed(method: &Method, graph: &Graph) -> Embedding {
    method.embed(graph, &request(method, graph)).unwrap_or_else(|error| panic!("{method}: {error}"))
}

fn graph(nodes: usize, edges: &[(u32, u32)], direction: Direction) -> Graph {
    Graph::from_edges(nodes, edges.iter().copied(), direction).unwrap()
}

fn weighted_karate(weight: impl Fn(u32, u32) -> f64 + Sync) -> Graph {
    let club = generators::karate_club();
    club.with_weights(club.outgoing().map_arcs(|u, v, _| weight(u, v))).unwrap()
}

#[test]
fn awkward_graphs_get_one_finite_row_per_node() {
    let triangles = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (6, 7)];
    let graphs = [
        generators::star(13),
        generators::ring(12),
        generators::tree(15),
        generators::complete(6),
        graph(8, &triangles, Direction::Undirected),
        graph(11, &triangles, Direction::Undirected),
        graph(7, &[(0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (3, 5), (2, 6)], Direction::Directed),
        graph(4, &[(0, 1), (1, 2), (2, 0), (2, 3)], Direction::Undirected),
        weighted_karate(|u, v| 10f64.powi((u + v) as i32 % 25 - 12)),
    ];
    for method in every_method() {
        for graph in &graphs {
            let table = embed(&method, graph).table;
            assert_eq!(table.ids(), graph.ids(), "{method}");
            assert!((1..=8).contains(&table.columns().len()), "{method}");
            assert!(table.values().iter().all(|value| value.is_finite()), "{method}");
        }
    }
}

#[test]
fn proximity_methods_give_isolated_nodes_the_zero_vector_and_say_so() {
    let edges = Vec::from_iter(generators::karate_club().edges().map(|e| (e.source, e.target)));
    let graph = graph(36, &edges, Direction::Undirected);
    for method in every_method().iter().filter(|method| method.about().family == Family::Proximity)
    {
        let Embedding { table, notices, .. } = embed(method, &graph);
        assert_eq!([table.row(34), table.row(35)], [[0.0; 8]; 2], "{method}");
        assert!(notices.iter().any(|notice| notice.starts_with("2 nodes")), "{method}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let graph =
        PowerLaw { nodes: 1200, edges: 4000, ..PowerLaw::default() }.generate(0).unwrap().graph;
    for method in every_method() {
        let shorter = method.clone().with("walks", "2").unwrap_or(method);
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            parallel::with_threads(threads, || embed(&shorter, &graph).table).unwrap()
        });
        assert!(one == two && one == seven, "{shorter}");
    }
}

#[test]
fn weights_and_directions_matter_exactly_where_a_method_says_so() {
    let plain = generators::karate_club();
    let weighted = weighted_karate(|u, v| f64::from(1 + (u * v) % 7));
    let arcs = Vec::from_iter(plain.edges().map(|edge| (edge.source, edge.target)));
    let directed = graph(34, &arcs, Direction::Directed);
    for method in every_method() {
        let (about, baseline) = (method.about(), embed(&method, &plain).table);
        let cases = [
            (&weighted, about.ignores_weights.is_none(), "weights are ignored"),
            (&directed, about.uses_direction, "directions are ignored"),
        ];
        for (graph, is_used, notice) in cases {
            let embedding = embed(&method, graph);
            assert_eq!(embedding.table != baseline, is_used, "{method}: {notice}");
            assert_eq!(embedding.notices.iter().any(|given| given.contains(notice)), !is_used);
        }
    }
}

#[test]
fn refinement_changes_the_vectors_or_is_refused_with_the_reason() {
    let club = generators::karate_club();
    for method in Method::all() {
        match (method.clone().refined(), method.about().ignores_weights) {
            (Ok(refined), None) => {
                let by_triangles = embed(&refined, &club).table;
                assert_ne!(by_triangles, embed(&method, &club).table, "{method}");
                let by_cycles = refined.clone().with("motif", "cycle4").unwrap();
                assert_ne!(by_triangles, embed(&by_cycles, &club).table, "{method}");
                assert_eq!(refined.clone().with("equation", "2").is_ok(), method.about().walks);
                let on_tree = embed(&refined, &generators::tree(15));
                assert!(on_tree.notices.iter().any(|notice| notice.contains("no triangle")));
            }
            (Err(error), Some(why)) => assert!(error.to_string().contains(why)),
            _ => panic!("{method} must have a Mo- variant exactly if it uses weights"),
        }
    }
}

#[test]
fn bad_settings_name_the_setting_and_the_value() {
    for method in every_method() {
        for setting in method.settings() {
            for bad in ["-7", "NaN", "1e99", "lots"] {
                let message = method.clone().with(setting.name, bad).unwrap_err().to_string();
                assert!(message.contains(setting.name) && message.contains(bad), "{message}");
            }
            for candidate in setting.candidates {
                let changed = method.clone().with(setting.name, candidate).unwrap();
                assert_eq!(changed.to_string().parse::<Method>().unwrap(), changed);
            }
        }
        let message = method.clone().with("colour", "red").unwrap_err().to_string();
        assert!(message.contains("colour") && message.contains("red"));
        let huge = method.embed(&generators::ring(9), &Request::with_dimension(1_000_000_000));
        assert!(huge.unwrap_err().to_string().contains("1000000000"), "{method}");
    }
}

/// Cancels as soon as a stage begins, and counts the steps that are made all the same.
#[derive(Default)]
struct Interrupter {
    monitor: OnceLock<Monitor>,
    planned: AtomicU64,
    made: AtomicU64,
}

struct Watching(Arc<Interrupter>);

impl Observer for Watching {
    fn started(&self, _: u64, _: &str, total: u64) {
        self.0.planned.fetch_add(total, Relaxed);
        self.0.monitor.get().unwrap().cancel();
    }

    fn advanced(&self, _: u64, steps: u64) {
        self.0.made.fetch_add(steps, Relaxed);
    }

    fn finished(&self, _: u64) {}
}

#[test]
fn a_method_that_is_cancelled_under_way_stops_early() {
    let shape = PowerLaw { nodes: 5000, edges: 20_000, ..PowerLaw::default() };
    let graph = shape.generate(0).unwrap().graph;
    for method in every_method() {
        let interrupter = Arc::new(Interrupter::default());
        let monitor =
            interrupter.monitor.get_or_init(|| Monitor::new(Watching(interrupter.clone())));
        let request = Request { monitor: monitor.clone(), ..request(&method, &graph) };
        let result = parallel::with_threads(1, || method.embed(&graph, &request)).unwrap();
        assert_eq!(result.unwrap_err().to_string(), "cancelled", "{method}");
        let [planned, made] = [&interrupter.planned, &interrupter.made].map(|it| it.load(Relaxed));
        assert!(made < planned, "{method} made {made} of {planned} steps");
    }
}

#[test]
fn a_saved_model_gives_its_own_graph_the_same_vectors() {
    let club = generators::karate_club();
    for method in every_method() {
        let request = request(&method, &club);
        let trained = method.embed(&club, &Request { keep_model: true, ..request.clone() });
        assert_eq!(trained.is_ok(), method.about().has_model, "{method}");
        let Ok(Embedding { table, learned, .. }) = trained else { continue };
        let saved = Model::new(method.clone(), learned.unwrap()).to_bytes();
        let again = Model::from_bytes(&saved).unwrap().apply(&club, &request).unwrap();
        let gaps = &again.table.values() - &table.values();
        assert!(gaps.iter().all(|gap| gap.abs() < 1e-5), "{method}");
    }
}

#[test]
fn structural_methods_bring_mirrored_nodes_together() {
    let club = generators::karate_club();
    let copies = club.edges().flat_map(|e| [(e.source, e.target), (67 - e.source, 67 - e.target)]);
    let joined = Graph::from_edges(68, copies.chain([(0, 56)]), Direction::Undirected).unwrap();
    for method in every_method().iter().filter(|method| method.about().family == Family::Structural)
    {
        let table = method.embed(&joined, &Request::default()).unwrap().table;
        let sorted_distances = |pairs: &mut dyn Iterator<Item = (u32, u32)>| {
            let mut distances = Vec::from_iter(
                pairs.map(|(u, v)| simd::squared_distance(table.row(u), table.row(v))),
            );
            distances.sort_by(f64::total_cmp);
            distances
        };
        let mirrored = sorted_distances(&mut (0..34).map(|node| (node, 67 - node)));
        let all = sorted_distances(&mut (0..68).flat_map(|u| (0..u).map(move |v| (u, v))));
        assert!(stats::quantile(&mirrored, 0.5) < stats::quantile(&all, 0.1), "{method}");
    }
}

#[test]
fn attributes_matter_exactly_where_a_method_says_so() {
    let club = generators::karate_club();
    let with = request(&Method::named("hops").unwrap(), &club);
    for method in every_method() {
        let given = method.embed(&club, &with).unwrap();
        let without = method.embed(&club, &Request { attributes: None, ..with.clone() });
        match method.about().attributes {
            AttributeUse::Required => assert!(without.unwrap_err().to_string().contains("give")),
            AttributeUse::Optional => assert_ne!(without.unwrap().table, given.table, "{method}"),
            AttributeUse::Ignored => {
                assert_eq!(without.unwrap().table, given.table, "{method}");
                assert!(given.notices.contains(&"attributes are ignored".into()), "{method}");
            }
        }
    }
}

#[test]
fn blocks_cover_the_columns_and_name_them() {
    for method in every_method() {
        let Embedding { table, blocks, .. } = embed(&method, &generators::karate_club());
        let covered = Vec::from_iter(blocks.iter().flat_map(|block| block.columns.clone()));
        assert!(blocks.is_empty() || covered == Vec::from_iter(0..8), "{method}");
        for block in blocks {
            assert_eq!(table.columns()[block.columns.start], format!("{}-1", block.name));
        }
    }
}

fn cosine(a: &[f64], b: &[f64]) -> f64 {
    simd::dot(a, b) / (simd::dot(a, a) * simd::dot(b, b)).sqrt()
}

/// Joins most pairs that `may_join` within each of four groups, and a few across them. A node's
/// group is its number modulo 4.
fn four_groups(nodes: u32, may_join: impl Fn(u32, u32) -> bool) -> Graph {
    let pairs = (0..nodes).flat_map(|u| (0..u).map(move |v| (u, v))).filter(|&(u, v)| {
        let chance = if u % 4 == v % 4 { 0.5 } else { 0.01 };
        may_join(u, v) && random::unit(&mut random::stream(0, &[u.into(), v.into()])) < chance
    });
    Graph::from_edges(nodes as usize, pairs, Direction::Undirected).unwrap()
}

/// The share of `nodes` that are closer, on average, to their own group among `others` than to any
/// other group.
fn share_in_own_group(embedding: &Embedding, nodes: Range<u32>, others: Range<u32>) -> f64 {
    let is_right = |&node: &u32| {
        let closeness = |group: u32| -> f64 {
            let members = others.clone().filter(|other| other % 4 == group);
            members.map(|other| cosine(embedding.table.row(node), embedding.table.row(other))).sum()
        };
        (0..4).all(|group| group == node % 4 || closeness(group) < closeness(node % 4))
    };
    nodes.clone().filter(is_right).count() as f64 / nodes.len() as f64
}

fn proximity_methods() -> impl Iterator<Item = Method> {
    let others = ["line:order=second", "blend:role=0"].map(|name| name.parse().unwrap());
    Method::all()
        .into_iter()
        .filter(|method| method.about().family == Family::Proximity)
        .chain(others)
}

#[test]
fn proximity_methods_match_groups_across_two_sides_or_say_that_they_cannot() {
    let graph = four_groups(240, |u, v| u >= 80 && v < 80);
    let of_node = (0..240).map(|node| u8::from(node >= 80)).collect();
    let sides =
        Sides { names: ["user", "film"].map(String::from), prefixes: Default::default(), of_node };
    let request = Request { sides: Some(sides), ..Request::with_dimension(16) };
    for method in proximity_methods() {
        let embedding = method.embed(&graph, &request).unwrap();
        assert!(share_in_own_group(&embedding, 0..80, 0..80) > 0.95, "{method}");
        let says_so = embedding.notices.iter().any(|notice| notice.contains("two sides"));
        assert_eq!(share_in_own_group(&embedding, 0..80, 80..240) < 0.95, says_so, "{method}");
    }
}

#[test]
fn new_nodes_are_placed_in_their_groups_and_known_ones_stay() {
    let grown = four_groups(160, |_, _| true);
    let before = grown.induced(&Vec::from_iter(0..120));
    let request = Request { keep_model: true, ..Request::with_dimension(16) };
    for method in proximity_methods().filter(|method| method.about().has_model) {
        let trained = method.embed(&before, &request).unwrap();
        let model = Model::new(method.clone(), trained.learned.unwrap());
        let applied = model.apply(&grown, &Request::default()).unwrap();
        assert!(
            (0..120).all(|node| applied.table.row(node) == trained.table.row(node)),
            "{method}"
        );
        assert!(share_in_own_group(&applied, 120..160, 0..120) > 0.95, "{method}");
    }
}

#[test]
fn no_shape_of_graph_is_estimated_to_cost_many_times_a_usual_one() {
    let pairs = Vec::from_iter((0..20_000).map(|pair| (2 * pair, 2 * pair + 1)));
    let shapes = [
        generators::complete(350),
        generators::ring(30_000),
        generators::star(30_000),
        graph(40_000, &pairs, Direction::Undirected),
    ];
    let usual =
        PowerLaw { nodes: 20_000, edges: 40_000, ..PowerLaw::default() }.generate(0).unwrap().graph;
    for method in every_method() {
        let seconds = |graph: &Graph| method.cost(graph, 128).seconds();
        for (at, shape) in shapes.iter().enumerate() {
            assert!(seconds(shape) < 5.0 * seconds(&usual), "{method}, shape {at}");
        }
    }
}

#[test]
fn a_wide_embedding_of_a_tiny_graph_is_narrowed_or_costs_in_proportion() {
    let club = generators::karate_club();
    for method in every_method() {
        let seconds = |dimension| method.cost(&club, dimension).seconds();
        assert!(seconds(2048) <= 17.0 * seconds(128), "{method}");
    }
}

#[test]
fn the_smallest_dimensions_are_given_exactly() {
    let club = generators::karate_club();
    for method in Method::all() {
        for dimension in 2..=3 {
            let request = Request { dimension: Some(dimension), ..request(&method, &club) };
            let table = method.embed(&club, &request).unwrap().table;
            assert_eq!(table.columns().len(), dimension, "{method}");
        }
    }
}

#[test]
fn a_model_with_a_damaged_count_is_refused_or_gives_finite_vectors() {
    let club = generators::karate_club();
    for method in ["blend", "hops", "prone"].map(|name| Method::named(name).unwrap()) {
        let request = request(&method, &club);
        let trained = method.embed(&club, &Request { keep_model: true, ..request.clone() });
        let model = Model::new(method, trained.unwrap().learned.unwrap());
        let saved = serde_json::to_string(&model).unwrap();
        let keys = ["columns", "rank", "dimension", "position"];
        let places = keys.iter().flat_map(|key| {
            saved
                .match_indices(&format!("{key}\":"))
                .map(|(at, key)| at + key.len())
                .collect::<Vec<_>>()
        });
        for start in places.take(40) {
            let end = start + saved[start..].find([',', '}']).unwrap();
            for count in [0, 1, 5000, u64::MAX] {
                let damaged = format!("{}{count}{}", &saved[..start], &saved[end..]);
                let applied =
                    Model::from_bytes(damaged.as_bytes()).and_then(|it| it.apply(&club, &request));
                assert!(applied.iter().all(|it| it.table.values().iter().all(|x| x.is_finite())));
            }
        }
    }
}
