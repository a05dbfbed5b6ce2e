use ndarray::{ArrayView2, s};
use nodelens_graph_core::{Attribute, AttributeValues, Attributes, Direction, Graph, generators};
use nodelens_numerics::random;

use crate::spectra::Spectrum;
use crate::weights::Weights;
use crate::{Blend, Embedder, Embedding, Method, Model, Request};

const GROUPS: u32 = 12;

/// A random graph of 600 nodes, in which nodes of one group are `affinity` times as often joined.
fn grouped(affinity: f64) -> Graph {
    let mut rng = random::stream(0, &[]);
    let chance = 0.03 * f64::from(GROUPS) / (affinity + f64::from(GROUPS - 1));
    let pairs = (0..600).flat_map(|u| (0..u).map(move |v| (u, v)));
    let edges = pairs.filter(|&(u, v)| {
        random::unit(&mut rng) < chance * if u % GROUPS == v % GROUPS { affinity } else { 1.0 }
    });
    Graph::from_edges(600, edges, Direction::Undirected).unwrap()
}

/// Forty attributes, of which a share `signal` follows the node's group and the rest is noise.
fn request(nodes: u32, signal: f32) -> Request {
    let (of_group, noise) =
        (random::matrix(1, GROUPS as usize, 40), random::matrix(2, nodes as usize, 40));
    let column = |at: usize| {
        let value = |node: u32| {
            signal * of_group[((node % GROUPS) as usize, at)]
                + (1.0 - signal) * noise[(node as usize, at)]
        };
        Attribute {
            name: format!("a{at}"),
            values: AttributeValues::Numbers((0..nodes).map(|node| value(node).into()).collect()),
        }
    };
    let attributes = Attributes { dense: (0..40).map(column).collect(), sparse: None };
    Request { attributes: Some(attributes.into()), ..Request::default() }
}

fn block<'a>(embedding: &'a Embedding, name: &str) -> ArrayView2<'a, f64> {
    let block = embedding.blocks.iter().find(|block| block.name == name).unwrap();
    embedding.table.values().slice_move(s![.., block.columns.clone()])
}

fn weight(embedding: &Embedding, name: &str) -> f64 {
    block(embedding, name).pow2().sum()
}

#[test]
fn a_ring_has_the_noise_level_of_its_degree() {
    let ring = generators::ring(50);
    let weights = Weights::of(&ring);
    let noise = Spectrum::of(&weights, 3, &Request::default()).unwrap().noise_level(&weights);
    assert!((noise - 2.0 * 1f64.sqrt() / 2.2).abs() < 1e-9);
}

#[test]
fn communities_get_columns_where_there_are_some() {
    let [random, clustered] = [1.0, 40.0]
        .map(|affinity| Blend::default().embed(&grouped(affinity), &Request::default()).unwrap());
    assert!(random.notices[0].contains("hardly any communities"), "{}", random.notices[0]);
    assert!(clustered.notices[0].contains("clear communities"), "{}", clustered.notices[0]);
    assert!(block(&clustered, "community").ncols() > 2 * block(&random, "community").ncols());
}

#[test]
fn neighbours_outweigh_own_attributes_only_where_the_two_agree() {
    let graph = grouped(40.0);
    let [unrelated, agreeing] =
        [0.0, 0.7].map(|signal| Blend::default().embed(&graph, &request(600, signal)).unwrap());
    assert!(unrelated.notices[0].contains("hardly agree"));
    assert!(weight(&unrelated, "attributes") > weight(&unrelated, "neighbors"));
    assert!(weight(&agreeing, "attributes") < weight(&agreeing, "neighbors"));
}

#[test]
fn any_dimension_is_given() {
    let club = generators::karate_club();
    for dimension in [1, 2, 3, 7, 64, 300, 2048] {
        for request in [Request::default(), request(34, 0.5)] {
            let embedding = Blend::default()
                .embed(&club, &Request { dimension: Some(dimension), ..request })
                .unwrap();
            assert_eq!(embedding.table.columns().len(), dimension);
            let is_padded = embedding.notices.iter().any(|notice| notice.contains("are zero"));
            assert_eq!(is_padded, dimension >= 300);
        }
    }
}

#[test]
fn trimming_leaves_the_other_columns_as_they_were() {
    let (graph, request) = (grouped(40.0), request(600, 0.5));
    let whole = Blend::default().embed(&graph, &request).unwrap();
    for community in [0, 5] {
        let settings = Blend {
            community: Some(community),
            role: Some(0),
            neighbors: Some(9),
            ..Blend::default()
        };
        let trimmed = settings.embed(&graph, &request).unwrap();
        assert_eq!(trimmed.table.columns().len(), community + 40 + 9);
        assert!(
            trimmed
                .table
                .columns()
                .iter()
                .all(|name| trimmed.table.column(name) == whole.table.column(name))
        );
    }
}

#[test]
fn mirrored_nodes_get_the_same_role() {
    let embedding = Blend::default().embed(&generators::grid(9, 9), &Request::default()).unwrap();
    let roles = block(&embedding, "role");
    let gap = |a: usize, b: usize| (&roles.row(a) - &roles.row(b)).abs().sum();
    assert!((0..81).all(|node| gap(node, 80 - node) < 1e-4) && gap(0, 40) > 0.1);
}

#[test]
fn a_model_gives_new_nodes_the_blocks_of_their_group() {
    let grown = grouped(40.0);
    let (method, before) = (Method::from(Blend::default()), grown.induced(&Vec::from_iter(0..540)));
    let trained =
        method.embed(&before, &Request { keep_model: true, ..request(540, 0.7) }).unwrap();
    let model = Model::from_bytes(&Model::new(method, trained.learned.clone().unwrap()).to_bytes())
        .unwrap();

    let mut shuffled = (*request(600, 0.7).attributes.unwrap()).clone();
    shuffled.dense.reverse();
    let applied = model
        .apply(&grown, &Request { attributes: Some(shuffled.into()), ..Request::default() })
        .unwrap();
    assert_eq!(applied.blocks, trained.blocks);
    for name in ["community", "attributes", "neighbors"] {
        let (old, new) = (block(&trained, name), block(&applied, name));
        for node in 540..600 {
            let likeness = old.dot(&new.row(node));
            let nearest = (0..540).max_by(|&a, &b| likeness[a].total_cmp(&likeness[b])).unwrap();
            assert_eq!(nearest as u32 % GROUPS, node as u32 % GROUPS, "{name}");
        }
    }

    let arcs = Graph::from_edges(600, [(0, 1)], Direction::Directed).unwrap();
    assert!(
        model.apply(&arcs, &request(600, 0.7)).unwrap_err().to_string().contains("not directed")
    );
}

#[test]
fn a_large_star_has_a_blend() {
    // Nearly all of its eigenvalues are zero.
    let embedding =
        Blend::default().embed(&generators::star(100_000), &Request::with_dimension(40));
    assert!(embedding.unwrap().table.values().iter().all(|value| value.is_finite()));
}
