//! The facts that a reason may cite, and their wording.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use nodelens_embeddings::{BlendBlock, ColumnMeaning, EncodedColumn};
use nodelens_graph_core::Graph;
use nodelens_numerics::sparse_rows::SparseRows;

use crate::Error;
use crate::inputs::Inputs;
use crate::known::{FOLDS, Known};
use crate::signals::{Signal, Source, Spreader};
use crate::target::Kind;

/// Up to so many dense attributes are cited one by one.
const MOST_NAMED: usize = 64;

/// Something that can be said of every node.
pub(super) struct Fact<'a> {
    pub subject: Subject<'a>,
    values: Values<'a>,
}

enum Values<'a> {
    Shared(Array1<f32>),
    PerOutput(ArrayView2<'a, f32>),
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Signal(Source),
    Attribute(&'a EncodedColumn),
    NeighborsAttribute(&'a EncodedColumn),
    Degree,
    InDegree,
    OutDegree,
    NeighborsDegree,
}

impl<'a> Fact<'a> {
    pub fn all(
        graph: &Graph,
        inputs: &'a Inputs,
        signals: &'a [Signal],
        spreader: &Spreader,
    ) -> Result<Vec<Self>, Error> {
        let mut facts = Vec::new();
        for signal in signals.iter().rev() {
            let subject = Subject::Signal(signal.source);
            let is_new = facts.iter().all(|it: &Self| !it.subject.is(signal.source));
            if is_new && subject.name().is_some() {
                facts.push(Self { subject, values: Values::PerOutput(signal.own.view()) });
            }
        }
        let mut add = |subject, values: ArrayView1<f32>| {
            facts.push(Self { subject, values: Values::Shared(values.to_owned()) });
        };
        let sides = [spreader.undirected.outgoing(), graph.incoming(), graph.outgoing()];
        let degrees = Array2::from_shape_fn((graph.node_count(), 3), |(node, side)| {
            (sides[side].degree(node as u32) as f32).ln_1p()
        });
        if graph.is_directed() {
            add(Subject::InDegree, degrees.column(1));
            add(Subject::OutDegree, degrees.column(2));
        } else {
            add(Subject::Degree, degrees.column(0));
        }
        add(Subject::NeighborsDegree, spreader.walk.step(degrees.view())?.column(0));
        if (1..=MOST_NAMED).contains(&inputs.dense_columns.len()) {
            let around = spreader.walk.step(inputs.dense())?;
            for (at, column) in inputs.dense_columns.iter().enumerate() {
                add(Subject::Attribute(column), inputs.dense().column(at));
                add(Subject::NeighborsAttribute(column), around.column(at));
            }
        }
        Ok(facts)
    }

    #[inline]
    pub fn value(&self, node: usize, output: usize) -> f32 {
        match &self.values {
            Values::Shared(values) => values[node],
            Values::PerOutput(values) => values[[node, output]],
        }
    }
}

impl Subject<'_> {
    fn is(self, source: Source) -> bool {
        matches!(self, Self::Signal(own) if own == source)
    }

    /// Whether it says little that a user could check, so that other facts go first.
    pub fn is_vague(self) -> bool {
        matches!(self, Self::Signal(Source::Linear(_) | Source::NeighborBeliefs))
    }

    /// Its name among what matters. A signal that reasons do not cite has none.
    pub fn name(self) -> Option<String> {
        let attribute = |column: &EncodedColumn| match column.meaning {
            ColumnMeaning::SparseCount => column.to_string(),
            _ => column.attribute.clone(),
        };
        let name = match self {
            Self::Attribute(column) => return Some(attribute(column)),
            Self::NeighborsAttribute(column) => {
                return Some(format!("neighbours' {}", attribute(column)));
            }
            Self::Degree => "number of neighbours",
            Self::InDegree => "number of incoming edges",
            Self::OutDegree => "number of outgoing edges",
            Self::NeighborsDegree => "neighbours' number of neighbours",
            Self::Signal(Source::Vote) => "neighbours' labels",
            Self::Signal(Source::NeighborBeliefs) => "neighbours' predictions",
            Self::Signal(Source::Diffusion) => "labels nearby",
            Self::Signal(Source::SharedNeighbors) => "labels of nodes with the same neighbours",
            Self::Signal(Source::SharedAttributes) => "words and categories",
            Self::Signal(Source::Linear(None)) => "place in the embedding",
            Self::Signal(Source::Linear(Some(BlendBlock::Role))) => "role in the graph",
            Self::Signal(Source::Linear(Some(BlendBlock::Attributes))) => "attributes as a whole",
            Self::Signal(Source::Linear(Some(_))) => "neighbours' attributes as a whole",
            Self::Signal(_) => return None,
        };
        Some(name.into())
    }
}

/// One fact about one node, as evidence for a class or for a high or a low number.
pub(super) struct Citation<'a> {
    pub subject: Subject<'a>,
    pub node: usize,
    pub output: usize,
    /// Whether the evidence is for more of the output.
    pub is_up: bool,
    /// Whether the node's value of the fact is above the mean.
    pub is_high: bool,
}

pub(super) struct Wording<'a> {
    graph: &'a Graph,
    undirected: &'a Graph,
    known: &'a Known<'a>,
    /// The sparse attributes, their names, and how much each speaks for each output.
    words: Option<(&'a SparseRows, &'a [EncodedColumn], Array2<f32>)>,
}

impl<'a> Wording<'a> {
    pub fn new(
        graph: &'a Graph,
        undirected: &'a Graph,
        known: &'a Known,
        inputs: &'a Inputs,
    ) -> Self {
        let words = inputs.sparse.as_ref().map(|(rows, names)| {
            let mut sums = Array2::<f32>::zeros((names.len(), known.width()));
            let mut counts = Array1::from_elem(names.len(), 10.0);
            for &node in &known.train {
                let excess = &known.outputs.row(node) - &ndarray::aview1(&known.target.prior);
                for (word, _) in rows.row(node) {
                    sums.row_mut(word as usize).scaled_add(1.0, &excess);
                    counts[word as usize] += 1.0;
                }
            }
            (rows, &names[..], sums / counts.insert_axis(ndarray::Axis(1)))
        });
        Self { graph, undirected, known, words }
    }

    /// What the evidence is for: a class, or `high` or `low`.
    pub fn side(&self, output: usize, is_up: bool) -> &str {
        match &self.known.target.kind {
            Kind::Binary(names) => &names[usize::from(is_up)],
            Kind::MultiClass(names) | Kind::MultiLabel(names) => &names[output],
            Kind::Number { .. } => level(is_up),
        }
    }

    /// The fact in words, unless there is nothing to say of this node.
    pub fn phrase(&self, citation: &Citation) -> Option<String> {
        let &Citation { subject, node, output, is_up, is_high } = citation;
        let edges = |count: usize, noun: &str| {
            let count = nodelens_graph_core::wording::count(count, noun);
            format!("it has {count}, which is {}", if is_high { "many" } else { "few" })
        };
        let (side, is_for) = (self.side(output, is_up), is_high == is_up);
        let often = if is_for { "often" } else { "seldom" };
        let has_edges = self.undirected.degree(node as u32) > 0;
        Some(match subject {
            Subject::Degree | Subject::InDegree | Subject::OutDegree if !has_edges => {
                "it has no edges".into()
            }
            Subject::Degree => edges(self.undirected.degree(node as u32), "neighbour"),
            Subject::InDegree => edges(self.graph.incoming().degree(node as u32), "incoming edge"),
            Subject::OutDegree => edges(self.graph.outgoing().degree(node as u32), "outgoing edge"),
            Subject::Attribute(column) => own_attribute(column, is_high),
            Subject::Signal(Source::SharedAttributes) => self.word(citation).filter(|_| is_for)?,
            Subject::Signal(Source::Linear(_)) if !is_for => return None,
            Subject::Signal(Source::Linear(Some(BlendBlock::Attributes))) => {
                format!("nodes with like attributes are often {side}")
            }
            _ if !has_edges => return None,
            Subject::NeighborsDegree => {
                format!("its neighbours have {} edges", if is_high { "many" } else { "few" })
            }
            Subject::NeighborsAttribute(column) => neighbors_attribute(column, is_high),
            Subject::Signal(Source::Vote) => self.vote(citation)?,
            Subject::Signal(Source::NeighborBeliefs) => {
                format!(
                    "its neighbours are {} likely {side} than most",
                    if is_for { "more" } else { "less" }
                )
            }
            Subject::Signal(Source::Diffusion) => {
                format!("labelled nodes nearby are {often} {side}")
            }
            Subject::Signal(Source::SharedNeighbors) => {
                format!("nodes with the same neighbours are {often} {side}")
            }
            Subject::Signal(Source::Linear(Some(BlendBlock::Role))) => {
                format!("nodes with a like role in the graph are often {side}")
            }
            Subject::Signal(Source::Linear(Some(_))) => {
                format!("its neighbours' attributes are like those around {side} nodes")
            }
            Subject::Signal(_) => format!("the nodes most like it are often {side}"),
        })
    }

    /// Counts every neighbour that was trained on, also those of the node's own fold, so that a
    /// user who counts finds the same.
    fn vote(&self, &Citation { node, output, is_up, is_high, .. }: &Citation) -> Option<String> {
        let (known, target) = (self.known, self.known.target);
        let neighbors = self.undirected.neighbors(node as u32).iter().map(|&far| far as usize);
        let labelled = neighbors.filter(|&far| known.is_shown(far, FOLDS));
        let total: f32 = labelled.clone().map(|far| known.outputs[[far, output]]).sum();
        let all = labelled.count();
        if all == 0 || (total > target.prior[output] * all as f32) != is_high {
            return None;
        }
        if target.is_number() {
            let mean = rounded(target.number(total / all as f32));
            return Some(match all {
                1 => format!("its labelled neighbour has {mean}"),
                _ => format!("its {all} labelled neighbours average {mean}"),
            });
        }
        let side = self.side(output, is_up);
        Some(match (if is_up { total as usize } else { all - total as usize }, all) {
            (0, 1) => format!("its labelled neighbour is not {side}"),
            (1, 1) => format!("its labelled neighbour is {side}"),
            (1, _) => format!("1 of its {all} labelled neighbours is {side}"),
            (some, _) => format!("{some} of its {all} labelled neighbours are {side}"),
        })
    }

    /// The node's word or category that speaks most for the side.
    fn word(&self, &Citation { node, output, is_up, .. }: &Citation) -> Option<String> {
        let (rows, names, evidence) = self.words.as_ref()?;
        let support =
            |word: u32| evidence[[word as usize, output]] * if is_up { 1.0 } else { -1.0 };
        let words = rows.row(node).map(|(word, _)| word).filter(|&word| support(word) > 0.0);
        let best = &names[words.max_by(|&a, &b| support(a).total_cmp(&support(b)))? as usize];
        Some(match &best.meaning {
            ColumnMeaning::Category(category) => format!("{} is {category}", best.attribute),
            _ => format!("it has {best}"),
        })
    }
}

fn level(is_high: bool) -> &'static str {
    if is_high { "high" } else { "low" }
}

fn own_attribute(EncodedColumn { attribute, meaning }: &EncodedColumn, is_high: bool) -> String {
    let either = |high: &'static str, low: &'static str| if is_high { high } else { low };
    match meaning {
        ColumnMeaning::Value => format!("{attribute} is {}", level(is_high)),
        ColumnMeaning::Missing => format!("{attribute} is {}", either("missing", "given")),
        ColumnMeaning::Category(name) => format!("{attribute} {} {name}", either("is", "is not")),
        ColumnMeaning::CategorySize => format!("its {attribute} is {}", either("common", "rare")),
        ColumnMeaning::SparseCount => format!("it has {} attributes", either("many", "few")),
    }
}

fn neighbors_attribute(column: &EncodedColumn, is_high: bool) -> String {
    let (attribute, many) = (&column.attribute, if is_high { "many" } else { "few" });
    match &column.meaning {
        ColumnMeaning::Value => format!("its neighbours' {attribute} is {}", level(is_high)),
        ColumnMeaning::Missing => format!("{attribute} is missing for {many} of its neighbours"),
        ColumnMeaning::Category(name) => {
            format!("{attribute} is {name} for {many} of its neighbours")
        }
        ColumnMeaning::CategorySize => {
            format!("{many} of its neighbours have a common {attribute}")
        }
        ColumnMeaning::SparseCount => format!("its neighbours have {many} attributes"),
    }
}

/// A number with four significant digits.
pub(crate) fn rounded(number: f64) -> String {
    let short: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    if short == 0.0 || (1e-6..1e15).contains(&short.abs()) {
        short.to_string()
    } else {
        format!("{short:e}")
    }
}
