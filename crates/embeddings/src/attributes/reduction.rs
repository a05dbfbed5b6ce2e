//! Encoded attributes as a dense matrix that is narrow enough to spread over the edges.

use std::borrow::Cow;

use ndarray::{Array2, s};
use nodelens_graph_core::Graph;
use nodelens_numerics::sparse_rows::SparseRows;
use nodelens_numerics::svd::{Operator, RandomizedSvd};

use super::{AttributeEncoding, EncodedAttributes, missing};
use crate::projection::{Moments, Projection, Projector};
use crate::stored::StoredMatrix;
use crate::{Error, Request, vectors};

/// So many leading components of the sparse columns have, on average, a dense column's variance.
const LEADING: usize = 16;

/// The attributes of a request, centred.
pub(crate) struct Reduced<'a> {
    pub encoding: Cow<'a, AttributeEncoding>,
    /// The dense columns, and then the principal components of the sparse ones.
    pub matrix: Array2<f32>,
    /// How many of the columns are dense ones, which each stand for one attribute.
    pub plain: usize,
}

impl<'a> Reduced<'a> {
    /// Encodes the attributes, by the `saved` encoding if there is one, and reduces the dense and
    /// the sparse columns to at most `rank` each. Gives `None` if no attribute tells nodes apart.
    pub fn of(
        graph: &Graph,
        saved: Option<&'a AttributeEncoding>,
        rank: usize,
        projector: &mut Projector,
    ) -> Result<Option<Self>, Error> {
        let (request, nodes) = (projector.request, graph.node_count());
        let (attributes, encoding) = match (&request.attributes, saved) {
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err(missing("attributes")),
            (Some(given), Some(saved)) => (given, Cow::Borrowed(saved)),
            (Some(given), None) => (given, Cow::Owned(AttributeEncoding::fit(given, nodes)?)),
        };
        if encoding.is_empty() {
            return Ok(None);
        }
        request.monitor.check()?;
        let EncodedAttributes { dense, sparse } = encoding.encode(attributes, nodes)?;
        let plain = if dense.ncols() <= rank { dense.ncols() } else { 0 };
        let mut matrix = projector.narrow(dense, rank)?;
        if sparse.shape().1 > 0 {
            let components = components(&sparse, rank, projector)?;
            matrix = vectors::side_by_side(&[matrix.view(), components.view()]);
        }
        Ok(Some(Self { encoding, matrix, plain }))
    }

    /// At most `count` columns. Dense ones stay as they are unless they would crowd out the rest.
    pub fn leading(&self, count: usize, projector: &mut Projector) -> Result<Array2<f32>, Error> {
        if (1..=count / 2).contains(&self.plain) {
            return Ok(vectors::first_columns(&self.matrix, count).to_owned());
        }
        projector.narrow(self.matrix.clone(), count)
    }
}

/// At most `rank` principal components of a sparse matrix.
fn components(
    sparse: &SparseRows,
    rank: usize,
    projector: &mut Projector,
) -> Result<Array2<f32>, Error> {
    let (request, (rows, columns)) = (projector.request, sparse.shape());
    let span = projector.next(|| {
        let matrix = Words { sparse, transposed: sparse.transposed(), request };
        let svd =
            RandomizedSvd { rank: rank.min(rows).min(columns), iterations: 3, seed: request.seed };
        let basis = svd.basis(&matrix, &request.check())?;
        Ok(Projection::Axes { means: Vec::new(), axes: StoredMatrix::of(basis.view()) })
    })?;
    let Projection::Axes { axes, .. } = span else { return Err(Error::damaged_model()) };
    let image = sparse.times(axes.view(columns)?, &request.check())?;
    let components = projector.principal(&[(image.view(), 1.0)], rank)?;
    let variances = Moments::of(components.view()).variances;
    let leading = variances.slice(s![..LEADING.min(variances.len())]).mean().unwrap_or(1.0);
    projector.scale(components.view(), leading.max(1e-12).sqrt().recip() * variances.sum().sqrt())
}

struct Words<'a> {
    sparse: &'a SparseRows,
    transposed: SparseRows,
    request: &'a Request,
}

impl Operator<Error> for Words<'_> {
    fn shape(&self) -> (usize, usize) {
        self.sparse.shape()
    }

    fn times(&self, block: Array2<f32>) -> Result<Array2<f32>, Error> {
        self.sparse.times(block.view(), &self.request.check())
    }

    fn gram_times(&self, block: Array2<f32>) -> Result<Array2<f32>, Error> {
        self.transposed.times(self.times(block)?.view(), &self.request.check())
    }
}
