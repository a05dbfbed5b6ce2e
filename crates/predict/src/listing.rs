//! The nodes that a report lists.

use nodelens_graph_core::Dataset;
use nodelens_results::prediction::ListedNode;

use crate::decisions::{self, Answers};
use crate::known::Known;
use crate::reasons::rounded;
use crate::target::Kind;

const TOP: usize = 50;
const DOUBTFUL: usize = 20;
/// Twice as many are shared out among the rarest classes, which are so many at most.
const LISTED_CLASSES: usize = 10;
/// A label is in doubt if it was given less than this share of its prior probability.
const DOUBT: f32 = 0.5;

pub(crate) struct Lister<'a> {
    pub dataset: &'a Dataset,
    pub known: &'a Known<'a>,
    pub answers: &'a Answers,
    pub reasons: &'a [String],
}

impl Lister<'_> {
    pub fn top(&self) -> Vec<ListedNode> {
        let unlabelled = || (0..self.known.nodes()).filter(|&node| !self.known.is_labelled(node));
        let (names, probabilities) = match self.answers {
            Answers::Numbers(numbers) => {
                let highest = first(unlabelled().map(|node| (numbers[node].mean, node)), TOP);
                return highest.map(|node| self.listed(node, None, numbers[node].mean)).collect();
            }
            Answers::Classes { names, probabilities, .. } => (names, probabilities),
        };
        let prior = self.prior();
        let listed = names.len().min(LISTED_CLASSES);
        let rarest = first(prior.iter().map(|&p| -f64::from(p)).zip(0..), listed);
        let members = |class: usize| {
            let chance = move |node: usize| f64::from(probabilities[[node, class]]);
            let likeliest =
                first(unlabelled().map(move |node| (chance(node), node)), 2 * TOP / listed);
            likeliest.map(move |node| self.listed(node, Some(names[class].clone()), chance(node)))
        };
        rarest.flat_map(members).collect()
    }

    pub fn doubtful(&self) -> Vec<ListedNode> {
        let known = self.known;
        let labelled = known.train.iter().chain(&known.validation).copied();
        match self.answers {
            Answers::Numbers(numbers) => {
                let label = |node: usize| known.target.number(known.outputs[[node, 0]]);
                let miss = |node: usize| {
                    (label(node) - numbers[node].high).max(numbers[node].low - label(node))
                };
                let outside = labelled.map(|node| (miss(node), node)).filter(|it| it.0 > 0.0);
                let listed =
                    |node| self.listed(node, Some(rounded(label(node))), numbers[node].mean);
                first(outside, DOUBTFUL).map(listed).collect()
            }
            Answers::Classes { names, probabilities, .. } => {
                let (truth, prior) =
                    (decisions::probabilities(known.target, known.outputs.view()), self.prior());
                let chance = |node: usize, class: usize| probabilities[[node, class]];
                let own =
                    labelled.flat_map(|node| (0..names.len()).map(move |class| (node, class)));
                let own = own.filter(|&(node, class)| {
                    truth[[node, class]] > 0.0 && chance(node, class) < DOUBT * prior[class]
                });
                let least_likely = first(
                    own.map(|(node, class)| (-f64::from(chance(node, class)), (node, class))),
                    DOUBTFUL,
                );
                let listed = |(node, class): (usize, usize)| {
                    self.listed(node, Some(names[class].clone()), chance(node, class).into())
                };
                least_likely.map(listed).collect()
            }
        }
    }

    /// The share of each class among the training nodes.
    fn prior(&self) -> Vec<f32> {
        let target = self.known.target;
        match target.kind {
            Kind::Binary(_) => vec![1.0 - target.prior[0], target.prior[0]],
            _ => target.prior.clone(),
        }
    }

    fn listed(&self, node: usize, label: Option<String>, value: f64) -> ListedNode {
        let id = self.dataset.graph.ids().get(node as u32).to_owned();
        let name = self.dataset.name_of(node as u32).map(Into::into);
        ListedNode { id, name, label, value, reason: self.reasons[node].clone() }
    }
}

/// So many items with the highest keys.
fn first<T>(items: impl Iterator<Item = (f64, T)>, count: usize) -> std::vec::IntoIter<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| b.0.total_cmp(&a.0));
    Vec::from_iter(items.into_iter().take(count).map(|(_, item)| item)).into_iter()
}
