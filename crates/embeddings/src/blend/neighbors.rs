//! The block of neighbours' attributes.
//!
//! It is kept apart from a node's own attributes, because on many graphs a label follows from how
//! the two differ.

use ndarray::{Array2, ArrayView2, Zip};
use nodelens_graph_core::Graph;

use super::plan::between;
use crate::attributes::Reduced;
use crate::model::GraphKind;
use crate::projection::Projector;
use crate::propagation::{Propagation, maxima};
use crate::vectors::{first_columns, side_by_side, unit_rows};
use crate::weights::Weights;
use crate::{Error, Request, S2gc, dimension};

/// Up to so many columns of attributes are summarised one by one, and more by principal components.
const WIDEST_NARROW: usize = 24;
/// Agreement is measured on so many leading columns.
const JUDGED: usize = 32;
/// So many principal components of narrow attributes are multiplied with each other.
const MULTIPLIED: usize = 8;
/// So many principal components of those products are kept.
const INTERACTIONS: usize = 24;

/// What the attributes offer, and how they lie on the graph.
pub(super) struct Surroundings {
    /// The columns of the attributes themselves.
    pub width: usize,
    /// The most columns of this block.
    pub capacity: usize,
    pub is_narrow: bool,
    /// The slope of the neighbours' mean on a node's own attributes: 0 if they are unrelated, and
    /// 1 if they are the same. On a two-sided graph it is taken two hops away.
    pub correlation: f64,
}

impl Surroundings {
    /// `graph` is undirected, and `kind` says what it was given as.
    pub fn of(
        graph: &Graph,
        kind: GraphKind,
        attributes: &Reduced,
        request: &Request,
    ) -> Result<Self, Error> {
        let width = attributes.matrix.ncols();
        let leading = Projector::new(request, None).narrow(attributes.matrix.clone(), JUDGED)?;
        let hops: &[f64] = if kind.is_two_sided { &[0.0, 0.0, 1.0] } else { &[0.0, 1.0] };
        let around = Propagation::mean(&Weights::of(graph), &request.monitor)
            .series(leading.view(), hops)?;
        let dot = |other: &Array2<f32>| {
            Zip::from(&leading).and(other).fold(0.0, |sum, &a, &b| sum + f64::from(a * b))
        };
        let is_narrow = width <= WIDEST_NARROW;
        let first_hop = if kind.is_directed { 2 } else { 1 };
        let capacity = match is_narrow {
            true => (first_hop + 4) * width + INTERACTIONS.min(width.min(MULTIPLIED).pow(2)),
            false => ((first_hop + 2) * width).min(dimension::MOST / 2),
        };
        let capacity = capacity.min(graph.node_count());
        let correlation = dot(&around) / dot(&leading).max(1e-30);
        Ok(Self { width: width.min(graph.node_count()), capacity, is_narrow, correlation })
    }
}

/// At most so many `columns`. `agreement` is that of the [plan](super::Plan).
pub(super) fn block(
    graph: &Graph,
    attributes: &Reduced,
    columns: usize,
    agreement: f64,
    projector: &mut Projector,
) -> Result<Array2<f32>, Error> {
    let (own, monitor, undirected) =
        (attributes.matrix.view(), &projector.request.monitor, graph.undirected());
    let weights = Weights::of(&undirected);
    let walk = Propagation::mean(&weights, monitor);
    let first = walk.step(own)?;
    let second = walk.step(first.view())?;
    let mut near = match graph.is_directed() {
        true => Propagation::means_each_way(graph, monitor)
            .iter()
            .map(|way| way.step(own))
            .collect::<Result<_, _>>()?,
        false => vec![first],
    };
    let S2gc { steps, alpha } = S2gc::default();
    let smooth = Propagation::symmetric(&weights, monitor).smooth(own, steps, alpha)?;

    if own.ncols() > WIDEST_NARROW {
        near.push(second);
        let smooth = unit_rows(smooth);
        let mut parts = vec![(smooth.view(), 1.0)];
        parts.extend(near.iter().map(|means| (means.view(), between(1.0, 0.35, agreement))));
        return projector.principal(&parts, columns);
    }
    let products = walk.step(products(own, second.view(), projector)?.view())?;
    let interactions = projector.narrow(products, INTERACTIONS)?;
    let third = walk.step(second.view())?;
    near.extend([second, smooth, maxima(undirected.outgoing(), own), interactions, third]);
    let summaries = side_by_side(&Vec::from_iter(near.iter().map(Array2::view)));
    projector.standardize(first_columns(&summaries, columns))
}

/// Each of a node's leading attributes times each of those `around` it. A mean of these over the
/// neighbours says what the neighbours of one kind see, which no mean of attributes does.
fn products(
    own: ArrayView2<f32>,
    around: ArrayView2<f32>,
    projector: &mut Projector,
) -> Result<Array2<f32>, Error> {
    let own = projector.narrow(own.to_owned(), MULTIPLIED)?;
    let around = projector.narrow(around.to_owned(), MULTIPLIED)?;
    let around = projector.scale(around.view(), 1.0)?;
    let width = around.ncols();
    Ok(Array2::from_shape_fn((own.nrows(), own.ncols() * width), |(node, at)| {
        own[(node, at / width)] * around[(node, at % width)]
    }))
}
