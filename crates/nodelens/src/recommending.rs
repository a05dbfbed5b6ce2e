//! New links for some or all nodes, or scores for given pairs.

use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Dataset, Message, Monitor, message};
use nodelens_graph_io::{Frame, NodeColumn, Values};
use nodelens_numerics::stats::Estimate;
use nodelens_recommend::{Assessment, Link, Quality, RecommendParams, Recommender};
use nodelens_report::Table;
use serde_json::{Value, json};

use crate::Error;

/// The rows that are made, and written, at a time.
pub(crate) const BATCH_ROWS: usize = 1 << 18;

/// What to recommend. If the dataset has [`pairs`](Dataset::pairs), those are scored instead.
#[derive(Debug, Clone, PartialEq)]
pub struct RecommendOptions {
    /// The links for each node.
    pub k: usize,
    /// The nodes to recommend to. The default is all, or all on the first of two sides.
    pub nodes: Option<Vec<u32>>,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for RecommendOptions {
    fn default() -> Self {
        let RecommendParams { k, seed, .. } = RecommendParams::default();
        Self { k, nodes: None, seed }
    }
}

/// A fitted recommender with its task. The links are made as they are asked for.
pub struct Recommendations<'a> {
    dataset: &'a Dataset,
    k: usize,
    sources: Vec<u32>,
    ids: NodeColumn,
    /// What makes the links, with the estimate of their quality.
    pub recommender: Recommender<'a>,
    /// What a user should know about the links.
    pub notices: Vec<Message>,
}

/// Learns from the dataset's edges which links are likely.
///
/// ```
/// use nodelens::{Dataset, Monitor, RecommendOptions, graph::generators::karate_club};
///
/// let (dataset, monitor) = (Dataset::new("karate", karate_club()), Monitor::default());
/// let found = nodelens::recommend(&dataset, &RecommendOptions::default(), &monitor)?;
/// assert_eq!(found.links(&monitor)?.len(), 34 * 10);
/// # Ok::<(), nodelens::Error>(())
/// ```
pub fn recommend<'a>(
    dataset: &'a Dataset,
    options: &RecommendOptions,
    monitor: &Monitor,
) -> Result<Recommendations<'a>, Error> {
    let RecommendOptions { k, nodes, seed } = options.clone();
    if nodes.is_some() && dataset.pairs.is_some() {
        return Err(Error::usage("give either nodes to recommend to, or pairs to score"));
    }
    let from_second_side = are_on_second_side(dataset, nodes.as_deref().unwrap_or_default())?;
    let params = RecommendParams { k, seed, from_second_side };
    params.validate().map_err(Error::usage)?;
    let recommender = params.fit(dataset, monitor)?;
    let sources = match dataset.pairs {
        Some(_) => Vec::new(),
        None => nodes.unwrap_or_else(|| recommender.sources()),
    };
    let notices = notices(dataset, &sources, &recommender.assessment);
    Ok(Recommendations { dataset, k, sources, ids: NodeColumn::of(dataset), recommender, notices })
}

fn are_on_second_side(dataset: &Dataset, nodes: &[u32]) -> Result<bool, Error> {
    let Some(sides) = &dataset.sides else { return Ok(false) };
    let on = |side| nodes.iter().find(|&&node| sides.of_node.get(node as usize) == Some(&side));
    let (Some(&first), Some(&second)) = (on(0), on(1)) else { return Ok(on(1).is_some()) };
    let [first, second] = [first, second].map(|node| dataset.graph.ids().get(node));
    Err(Error::usage(format!(
        "{first:?} and {second:?} are on different sides of the graph; ask for one side at a time"
    )))
}

fn notices(dataset: &Dataset, sources: &[u32], assessment: &Assessment) -> Vec<Message> {
    let mut notices = Vec::new();
    if let Some(rule) = assessment.fallback {
        let why = match assessment.learned {
            Some(_) => "learning did not beat it on this graph",
            None => "the graph has too few edges to learn from",
        };
        notices.push(format!("the links are ranked by {}, as {why}", rule.title()).into());
    }
    if dataset.times.is_some() && !assessment.is_by_time {
        notices
            .push("all edges have the same time, so random ones were hidden to learn from".into());
    }
    let is_alone = |node: &&u32| {
        (**node as usize) < dataset.graph.node_count() && dataset.graph.degree(**node) == 0
    };
    if let alone @ 1.. = sources.iter().filter(is_alone).count() {
        let basis =
            if dataset.attributes.is_some() { "attributes and popularity" } else { "popularity" };
        let alone = count(alone, "node");
        notices.push(message!(
            "links for {alone} without edges go by {basis} alone; their reasons start with \
             \"no edges yet\", and the estimate does not cover them"
        ));
    }
    notices
}

impl Recommendations<'_> {
    /// The links in batches of bounded size, of which there is at least one.
    pub fn batches(&self, monitor: &Monitor) -> impl Iterator<Item = Result<Vec<Link>, Error>> {
        let size = BATCH_ROWS / self.k;
        (0..self.sources.len().div_ceil(size).max(1)).map(move |number| {
            let sources = self.sources.chunks(size).nth(number).unwrap_or_default();
            Ok(match &self.dataset.pairs {
                Some(pairs) => self.recommender.score(pairs, monitor)?,
                None => self.recommender.recommend(sources, monitor)?.concat(),
            })
        })
    }

    /// All links: those of each node, best first, or one for each pair.
    pub fn links(&self, monitor: &Monitor) -> Result<Vec<Link>, Error> {
        Ok(self.batches(monitor).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The reason for `link`, in words.
    pub fn reason(&self, link: &Link) -> String {
        let mark = if self.dataset.graph.degree(link.source) == 0 { "no edges yet; " } else { "" };
        format!("{mark}{}", link.reason.worded(|node| self.dataset.mention(node)))
    }

    /// `links` as the columns `source`, `target`, `rank`, `score` and `reason`. Pairs have no rank.
    /// With names, `source_name` and `target_name` follow the ids.
    pub fn frame(&self, links: &[Link]) -> Frame {
        let ranks = Values::Integers(links.iter().map(|link| link.rank.into()).collect());
        let (sources, targets) =
            (links.iter().map(|it| it.source), links.iter().map(|it| it.target));
        frame_of([
            ("source", Some(self.ids.values(sources.clone()))),
            ("target", Some(self.ids.values(targets.clone()))),
            ("source_name", self.ids.names(sources)),
            ("target_name", self.ids.names(targets)),
            ("rank", self.dataset.pairs.is_none().then_some(ranks)),
            ("score", Some(Values::Numbers(links.iter().map(|it| rounded(it.score)).collect()))),
            ("reason", Some(Values::Texts(links.iter().map(|it| self.reason(it)).collect()))),
        ])
    }

    /// The `estimate` of recall, that of `precision`, the `baselines` and what ranked the links.
    pub fn figures(&self) -> Value {
        let Assessment { fallback, quality, baselines, is_by_time, .. } =
            &self.recommender.assessment;
        let figure = |name: &str, Estimate { mean, low, high }: Estimate| json!({ "metric": format!("{name}_at_{}", self.k), "mean": mean, "low": low, "high": high });
        let baselines = baselines.iter().map(|(rule, quality)| {
            json!({
                "name": rule,
                "estimate": figure("recall", quality.recall),
                "precision": figure("precision", quality.precision),
            })
        });
        json!({
            "k": self.k,
            "ranker": fallback.map_or(json!("learned"), |rule| json!(rule)),
            "estimate": quality.map(|it| figure("recall", it.recall)),
            "precision": quality.map(|it| figure("precision", it.precision)),
            "tested": quality.map_or(0, |it| it.sources),
            "hidden": if *is_by_time { "latest" } else { "random" },
            "baselines": Vec::from_iter(baselines),
        })
    }

    /// The same for people.
    pub fn summary(&self) -> String {
        let Assessment { fallback, quality, learned, baselines, is_by_time } =
            &self.recommender.assessment;
        let Some(quality) = quality else {
            return "The quality of the links is unknown: no edge could be hidden to test on."
                .into();
        };
        let k = self.k;
        let mut table =
            Table::new(["ranked by", &format!("recall@{k}"), &format!("precision@{k}")]);
        let mut push = |name: &str, Quality { recall, precision, .. }: &Quality| {
            let shown = |it: &Estimate| format!("{:.3} ({:.3} to {:.3})", it.mean, it.low, it.high);
            table.push([name.into(), shown(recall), shown(precision)]);
        };
        push(
            &format!("{} (used)", fallback.map_or("the learned model", |rule| rule.title())),
            quality,
        );
        learned.iter().filter(|_| fallback.is_some()).for_each(|it| push("the learned model", it));
        for (rule, quality) in baselines.iter().filter(|it| Some(it.0) != *fallback) {
            push(rule.title(), quality);
        }
        let tested = count(quality.sources, "test list");
        let hidden = if *is_by_time { "The latest tenth" } else { "A tenth" };
        format!(
            "{}\n\n\
             {hidden} of the edges was hidden, for {tested}. Higher is better; intervals are 95%.\n\
             Recall is the share of a node's hidden edges that its top {k} found.\n\
             Precision is the share of its top {k} that were hidden edges.\n\
             The links tend to do better than this. They are made from all edges, and in the test\n\
             a link that the graph really lacks takes a place in the list and counts as a miss.",
            table.to_text().trim_end()
        )
    }
}

/// A frame of those `columns` that are present.
pub(crate) fn frame_of<const N: usize>(columns: [(&str, Option<Values>); N]) -> Frame {
    Frame::new(columns.into_iter().filter_map(|(name, values)| Some((name, values?))))
}

/// A single-precision number with its own shortest digits, which widening would lengthen.
pub(crate) fn rounded(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}
