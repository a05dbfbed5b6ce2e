//! What a comparison makes of the blend, with a task and without.

use std::sync::Arc;

use nodelens_graph_core::generators::{PowerLaw, karate_club};
use nodelens_graph_core::{Attribute, AttributeValues, Attributes, Dataset, Labels};
use nodelens_numerics::random;
use nodelens_pipeline::{Comparison, Plan, Runner};
use nodelens_results::Kind;

fn compare(dataset: &Dataset, plan: &str) -> Comparison {
    Runner::default().compare(dataset, &Plan::from_json(plan).unwrap()).unwrap()
}

/// A graph of four communities, the community of each node, and one attribute of pure noise.
fn communities() -> (Dataset, Vec<String>, Vec<f64>) {
    let shape =
        PowerLaw { nodes: 400, edges: 3000, communities: 4, inside: 0.9, ..PowerLaw::default() };
    let drawn = shape.generate(0).unwrap();
    let mut rng = random::stream(0, &[]);
    let age = Vec::from_iter(drawn.graph.nodes().map(|_| random::unit(&mut rng)));
    let column = Attribute { name: "age".into(), values: AttributeValues::Numbers(age.clone()) };
    let attributes = Some(Arc::new(Attributes { dense: vec![column], ..Attributes::default() }));
    (Dataset { attributes, ..Dataset::new("groups", drawn.graph) }, drawn.labels, age)
}

#[test]
fn without_a_task_the_blend_is_recommended_and_verdicts_name_single_methods() {
    let dataset = Dataset::new("karate", karate_club());
    let methods = r#""methods": ["blend", "refex", "prone"], "seeds": [0]"#;
    let plain = compare(&dataset, &format!("{{{methods}}}"));
    assert_eq!(plain.winner().unwrap().name, "blend");
    let named = plain.verdicts.iter().map(|verdict| &*plain.best(verdict).unwrap().name);
    assert!(named.eq(["refex", "prone"]));
    let by_psi = compare(&dataset, &format!(r#"{{{methods}, "rank_by": "psi"}}"#));
    let first = by_psi.ranking.iter().find(|entry| entry.kind != Kind::Baseline);
    assert!(by_psi.recommended.is_none() && by_psi.winner() == first);
}

#[test]
fn the_study_finds_the_block_that_a_label_depends_on() {
    let (dataset, community, age) = communities();
    let is_old = |(node, age): (usize, &f64)| ((*age > 0.5) != (node % 20 == 0)).to_string();
    let old = Vec::from_iter(age.iter().enumerate().map(is_old));
    for (labels, block) in [(community, "community"), (old, "attributes")] {
        let labels = Some(Labels::from_classes("label", &labels));
        let plan = r#"{"methods": ["blend"], "seeds": [0], "evaluations": {"task": {}}}"#;
        let comparison = compare(&Dataset { labels, ..dataset.clone() }, plan);
        let effects = &comparison.entry("blend").unwrap().block_study.as_ref().unwrap().effects;
        let best = effects.iter().max_by(|a, b| a.alone.mean.total_cmp(&b.alone.mean)).unwrap();
        assert!(best.block == block && best.alone.low > 0.8, "{effects:?}");
        assert!(effects.iter().all(|it| it.block == block || !it.adds_clearly()), "{effects:?}");
        assert_eq!(comparison.entry("attributes").unwrap().kind, Kind::Baseline);
    }
}

#[test]
fn a_plain_comparison_tries_leaders_wider_and_the_blend_smaller() {
    let (dataset, community, _) = communities();
    let labels = Some(Labels::from_classes("community", &community));
    let plan = r#"{"seeds": [0], "evaluations": {"task": {"repeats": 3}}}"#;
    let comparison = compare(&Dataset { labels, ..dataset }, plan);
    let names = || comparison.ranking.iter().map(|entry| &entry.name);
    assert_eq!(names().filter(|name| name.ends_with("@64")).count(), 3);
    let trimmed =
        comparison.entry(names().find(|name| name.starts_with("blend:")).unwrap()).unwrap();
    assert!(trimmed.dimension < comparison.entry("blend").unwrap().dimension / 2);
    assert!(trimmed.blocks.iter().map(|block| &block.name).eq(["community"]));
}

#[test]
fn embeddings_are_explained_by_what_they_are_made_for() {
    let plan = r#"{"methods": ["prone", "hops", "refex"], "seeds": [0], "evaluations": {"cge": {}, "captures": {}}}"#;
    let comparison = compare(&communities().0, plan);
    let [prone, hops, refex] =
        ["prone", "hops", "refex"].map(|name| comparison.entry(name).unwrap());
    assert!(prone.communities.len() == 4 && prone.communities.iter().all(|it| it.r2 > 0.6));
    assert!(hops.attributes[0].name == "age" && hops.attributes[0].r2 > 0.95);
    assert!(prone.attributes.is_empty() && refex.communities.is_empty());
}
