//! Descriptions of graphs whose groups are known by construction.

use std::sync::Arc;

use nodelens_embeddings::{Method, Request, Rolx};
use nodelens_evaluate::metrics::{Agreement, Case};
use nodelens_graph_core::generators::{self, PowerLaw, RoleGraph};
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, Dataset, Direction, Graph, Labels, Monitor, NodeNames,
    Sides,
};
use nodelens_groups::{Error, Groups, GroupsOptions, Measure, NodeGroups, Role, Structure};
use nodelens_node_features::{FeatureSettings, compute};
use nodelens_numerics::{parallel, random};

fn describe(dataset: &Dataset, options: GroupsOptions) -> Groups {
    options.describe(dataset, None, &Monitor::default()).unwrap()
}

fn of(graph: Graph) -> Groups {
    describe(&Dataset::new("graph", graph), GroupsOptions::default())
}

fn nodes(groups: &Groups) -> &NodeGroups {
    groups.of_nodes.as_ref().unwrap()
}

fn role_of(groups: &Groups, node: usize) -> &Role {
    &groups.roles[nodes(groups).role[node] as usize]
}

fn undirected(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    Graph::from_edges(nodes, edges, Direction::Undirected).unwrap()
}

/// Four blocks of 100 nodes, each with 600 random edges, and 40 edges from each to the next.
fn blocks() -> Vec<(u32, u32)> {
    let mut rng = random::stream(0, &[]);
    let mut draw = |block: u32| block % 4 * 100 + random::below(&mut rng, 100) as u32;
    let steps = (0..4).flat_map(|block| (0..640).map(move |at| (block, u32::from(at >= 600))));
    steps.map(|(block, step)| (draw(block), draw(block + step))).collect()
}

#[test]
fn figures_of_communities_match_a_count_of_the_edges() {
    let graph = undirected(400, blocks());
    let groups = of(graph.clone());
    let community = &nodes(&groups).community;
    assert!((0..400).all(|node| community[node] == community[node / 100 * 100]));
    assert_eq!((groups.community_count, groups.structure), (4, Structure::Clear));

    let between = |a: u32, b: u32| {
        let ends =
            graph.edges().map(|it| [it.source, it.target].map(|end| community[end as usize] + 1));
        ends.filter(|&ends| ends == [a, b] || ends == [b, a]).count()
    };
    let (edges, mut modularity, mut inside) = (graph.edge_count() as f64, 0.0, 0.0);
    for it in &groups.communities {
        let own = between(it.number, it.number) as f64;
        let ends = own + (1..=4).map(|other| between(it.number, other)).sum::<usize>() as f64;
        modularity += own / edges - (ends / 2.0 / edges).powi(2);
        inside += own / edges;
        assert!((it.inside - 2.0 * own / ends).abs() < 1e-12);
        assert_eq!(it.touches.len(), 2);
        assert!(it.touches.iter().all(|to| to.edges == between(it.number, to.community)));
        let within =
            |node: u32| graph.neighbors(node).iter().filter(|&&v| v / 100 == node / 100).count();
        let members = graph.nodes().filter(|&node| community[node as usize] + 1 == it.number);
        assert_eq!(Some(within(it.central[0].index)), members.map(within).max());
    }
    assert!((groups.modularity - modularity).abs() < 1e-9 && (groups.inside - inside).abs() < 1e-9);
}

#[test]
fn random_graphs_have_no_community_structure() {
    for seed in 0..3 {
        for (nodes, edges) in [(40, 100), (300, 600), (300, 6000), (3000, 9000)] {
            let groups = of(generators::erdos_renyi(nodes, edges, seed).unwrap());
            assert_eq!(groups.structure, Structure::None, "{nodes} nodes, {edges} edges");
            assert!(groups.unusual_count <= nodes / 200);
        }
        let skewed = generators::preferential_attachment(1000, 4, seed).unwrap();
        assert_eq!(of(skewed).structure, Structure::None);
    }
}

#[test]
fn only_real_traits_are_reported() {
    let mut dataset = Dataset::new("blocks", undirected(400, blocks()));
    let classes = Vec::from_iter((0..400).map(|node| if node < 100 { "first" } else { "other" }));
    dataset.labels = Some(Labels::from_classes("kind", &classes));
    let mut rng = random::stream(1, &[]);
    let numbers = |name: &str, values| Attribute {
        name: name.into(),
        values: AttributeValues::Numbers(values),
    };
    let noise =
        (0..20).map(|_| numbers("noise", (0..400).map(|_| random::unit(&mut rng)).collect()));
    let age = numbers("age", (0..400).map(|node| if node < 100 { 70.0 } else { 30.0 }).collect());
    let dense = noise.chain([age]).collect();
    dataset.attributes = Some(Arc::new(Attributes { dense, sparse: None }));

    let groups = describe(&dataset, GroupsOptions::default());
    let traits = &groups.communities[nodes(&groups).community[0] as usize].traits;
    let found = traits.iter().map(|it| (&*it.column, it.value.as_deref(), it.here, it.overall));
    assert_eq!(
        Vec::from_iter(found),
        [("kind", Some("first"), 1.0, 0.25), ("age", None, 70.0, 30.0)]
    );
    assert!(groups.communities.iter().flat_map(|it| &it.traits).all(|it| it.column != "noise"));
}

#[test]
fn shapes_get_their_plain_names() {
    let names = |graph| Vec::from_iter(of(graph).roles.into_iter().map(|it| (it.name, it.size)));
    assert_eq!(
        names(generators::star(51)).iter().map(|it| &*it.0).collect::<Vec<_>>(),
        ["hub", "spoke of a hub"]
    );
    assert_eq!(names(generators::complete(12)), [("clique member".into(), 12)]);
    assert_eq!(names(generators::ring(40)), [("chain link".into(), 40)]);
    assert_eq!(
        names(generators::barbell(10, 6)),
        [("clique member".into(), 20), ("chain link".into(), 6)]
    );

    // Twelve cliques of five, and nodes that each know one member of five of them.
    let pairs = (0..60).flat_map(|a| (a / 5 * 5..a).map(move |b| (a, b)));
    let across =
        (0..12).flat_map(|at| (0..5).map(move |step| (60 + at, (at + step) % 12 * 5 + step)));
    let groups = of(undirected(75, pairs.chain(across)));
    assert_eq!(role_of(&groups, 60).name, "bridge");
    assert_eq!((&*role_of(&groups, 74).name, role_of(&groups, 74).size), ("isolated", 3));
}

/// Whether `node` passes a `rule`, which is read as a user would read it.
fn passes(rule: &str, graph: &Graph, node: u32) -> bool {
    let (neighbors, edges) = (graph.neighbors(node), graph.degree(node) as f64);
    let linked = |&a: &u32| neighbors.iter().filter(|&&b| graph.has_edge(a, b)).count();
    rule.split("; ").all(|clause| {
        let number = |word: &str| word.trim_end_matches('%').parse::<f64>().ok();
        let bounds = Vec::from_iter(clause.split(' ').filter_map(number));
        let (value, unit) = match clause {
            _ if clause.ends_with("linked") => {
                let pairs = (edges * (edges - 1.0)).max(1.0);
                (neighbors.iter().map(linked).sum::<usize>() as f64 / pairs, 100.0)
            }
            _ if clause.ends_with("per neighbour") => {
                (neighbors.iter().map(|&it| graph.degree(it)).sum::<usize>() as f64 / edges, 1.0)
            }
            _ => (edges, 1.0),
        };
        let (first, last) = (bounds[0] / unit, bounds[bounds.len() - 1] / unit);
        match clause {
            _ if clause.starts_with("at least") => value >= first,
            _ if clause.starts_with("under") => value < last,
            _ if clause.contains("under") => (first..last).contains(&value),
            _ => (first..=last).contains(&value),
        }
    })
}

#[test]
fn every_node_passes_the_rule_of_its_role_and_no_other() {
    let graphs = [
        generators::karate_club(),
        generators::preferential_attachment(600, 2, 0).unwrap(),
        RoleGraph::with_copies(10).generate(0).unwrap().graph,
    ];
    for (graph, roles) in graphs.iter().flat_map(|it| [(it, None), (it, Some(12))]) {
        let options = GroupsOptions { roles, ..GroupsOptions::default() };
        let groups = describe(&Dataset::new("graph", graph.clone()), options);
        assert!(roles.is_none_or(|roles| roles == groups.roles.len()));
        for (role, number) in groups.roles.iter().zip(0..) {
            let is_member = |node: u32| nodes(&groups).role[node as usize] == number;
            assert!(
                graph.nodes().all(|it| passes(&role.rule, graph, it) == is_member(it)),
                "{role:?}"
            );
            assert!(role.typical.iter().all(|node| is_member(node.index)));
            assert_eq!(groups.roles.iter().filter(|it| it.name == role.name).count(), 1);
        }
    }
}

#[test]
fn roles_follow_the_planted_ones_better_than_rolx_and_at_any_seed() {
    let planted = RoleGraph::with_copies(30).generate(0).unwrap();
    let dataset = Dataset::new("roles", planted.graph);
    let [first, second] =
        [0, 1].map(|seed| describe(&dataset, GroupsOptions { seed, ..Default::default() }));
    assert_eq!((&first.roles, &nodes(&first).role), (&second.roles, &nodes(&second).role));
    let labels = Labels::from_classes("role", &planted.labels);
    let truth = labels.single_classes().unwrap().of_node.concat();
    let agreement = |role: &dyn Fn(u32) -> u32| {
        let case = |node: u32| Case { node, truth: truth[node as usize], predicted: role(node) };
        let Agreement { nmi, ari } =
            Agreement::of(&Vec::from_iter(dataset.graph.nodes().map(case)));
        [nmi.value, ari.value]
    };
    let rolx =
        Method::from(Rolx::default()).embed(&dataset.graph, &Request::default()).unwrap().table;
    let strongest =
        |node| rolx.row(node).iter().zip(0..).max_by(|a, b| a.0.total_cmp(b.0)).unwrap().1;
    let (ours, theirs) =
        (agreement(&|node| nodes(&first).role[node as usize]), agreement(&strongest));
    assert!(ours[0] > theirs[0] && ours[1] > theirs[1], "{ours:?} against {theirs:?}");
}

#[test]
fn a_few_hubs_get_a_role_of_their_own() {
    let graph = generators::preferential_attachment(3000, 2, 0).unwrap();
    let groups = of(graph.clone());
    assert!(groups.roles[0].name.ends_with("hub") && groups.roles[0].size < 200);
    assert_eq!(graph.degree(groups.roles[0].largest[0].index), graph.max_degree());
}

#[test]
fn the_one_link_between_two_parts_is_unusual_and_says_why() {
    let within = blocks().into_iter().filter(|&(a, b)| a < 200 && a / 100 == b / 100);
    let mut dataset = Dataset::new("two", undirected(201, within.chain([(0, 200), (100, 200)])));
    let mut of_node = vec![String::new(); 201];
    of_node[200] = "the ferry".into();
    dataset.names = Some(Arc::new(NodeNames { of_node }));
    let groups = describe(&dataset, GroupsOptions::default());
    let mut found = Vec::from_iter(groups.unusual.iter().map(|it| it.node.to_string()));
    found.sort();
    assert_eq!(found, ["0", "100", "the ferry (200)"]);
    // It lies between 100 × 100 of the 200 × 199 / 2 pairs of other nodes.
    let (_, reason) = nodes(&groups).reasons.last().unwrap();
    assert!(reason.starts_with("2 edges, but on 50% of all shortest paths"), "{reason}");
}

#[test]
fn direction_and_weights_make_roles_and_surprises() {
    let edges = (0..40).flat_map(|a| (0..6).map(move |step| (a, 40 + (a + step) % 40)));
    let graph = Graph::from_edges(80, edges, Direction::Directed).unwrap();
    let groups = of(graph.clone());
    assert_eq!([0, 40].map(|node| &*role_of(&groups, node).name), ["sender", "receiver"]);

    let weights = graph.edges().map(|edge| if edge.source == 7 { 500.0 } else { 2.0 });
    let groups = of(graph.with_weights(weights.collect()).unwrap());
    assert_eq!(groups.unusual[0].node.index, 7);
    assert_eq!(groups.unusual[0].reason, "6 edges, but the mean weight is 500 (usual: 2)");
}

#[test]
fn the_two_sides_of_a_graph_never_share_a_role() {
    let edges = (0..60).flat_map(|user| (0..3).map(move |step| (user, 60 + (user + step) % 60)));
    let mut dataset = Dataset::new("ratings", undirected(120, edges));
    let of_node = (0..120).map(|node| u8::from(node >= 60)).collect();
    let names = ["user", "film"].map(String::from);
    dataset.sides = Some(Sides { names, prefixes: Default::default(), of_node });
    let groups = describe(&dataset, GroupsOptions { roles: Some(1), ..GroupsOptions::default() });
    assert_eq!(
        [0, 60].map(|node| &*role_of(&groups, node).name),
        ["user: ordinary node", "film: ordinary node"]
    );
    assert!(groups.roles[0].medians.iter().all(|it| it.measure != Measure::Clustering));
    assert!(groups.notices[0].contains("is 2 and not 1"));
}

#[test]
fn awkward_graphs_give_finite_and_complete_descriptions() {
    let triangles = (0..3000).map(|node| (node, node / 3 * 3 + (node + 1) % 3));
    let path = generators::path(30);
    let extremes =
        path.outgoing().map_arcs(|a, b, _| if a.min(b) % 2 == 0 { 1e308 } else { 1e-308 });
    let graphs = [
        undirected(0, []),
        undirected(3, []),
        undirected(2, [(0, 1)]),
        undirected(3000, triangles),
        path.with_weights(extremes).unwrap(),
        generators::complete(60),
        generators::star(50_000),
        generators::grid(20, 20),
    ];
    for graph in graphs {
        let groups = of(graph.clone());
        assert_eq!(groups.roles.iter().map(|role| role.size).sum::<usize>(), graph.node_count());
        assert!(nodes(&groups).unusual.iter().all(|score| (0.0..1e6).contains(score)));
        // JSON has no NaN, so one would not come back.
        let read: Groups = serde_json::from_value(serde_json::json!(groups)).unwrap();
        assert_eq!(read, Groups { of_nodes: None, ..groups });
    }
}

#[test]
fn neither_threads_nor_known_features_change_the_result() {
    let graph = PowerLaw { nodes: 2000, ..PowerLaw::default() }.generate(0).unwrap().graph;
    let (dataset, monitor) = (Dataset::new("graph", graph), Monitor::default());
    let features = compute(&dataset.graph, &FeatureSettings::default(), &monitor).unwrap();
    let run = |threads, features| {
        let describe = || GroupsOptions::default().describe(&dataset, features, &monitor);
        parallel::with_threads(threads, describe).unwrap().unwrap()
    };
    assert!(run(1, None) == run(3, Some(&features)));
}

#[test]
fn impossible_settings_are_refused() {
    let roles = GroupsOptions { roles: Some(0), ..GroupsOptions::default() };
    assert!(matches!(roles.validate(), Err(Error::Roles(0))));
    assert!(GroupsOptions { resolution: f64::NAN, ..GroupsOptions::default() }.validate().is_err());
}
