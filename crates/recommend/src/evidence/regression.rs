//! EASE (Steck, WWW 2019) among the hubs: a ridge regression of each hub's edges on those of the
//! other hubs. Unlike a count of paths, it does not count twice what two neighbours both say.

use ndarray::{Array2, Axis, s};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::dense::{self, NoConvergence};
use nodelens_numerics::simd;
use rayon::prelude::*;

use crate::Error;

/// The work grows with the cube of the hubs.
const MOST_HUBS: usize = 2048;
/// Past so many pairs of hubs with a common neighbour, only some of the neighbours are counted.
const MOST_PAIRS: usize = 4_000_000_000;
/// The ridge is so many times the mean degree, and a little more for each edge of the hub.
const PENALTY: f64 = 3.0;
const PENALTY_PER_EDGE: f64 = 0.1;
/// The rows of the inverse that one task makes.
const BLOCK: usize = 256;

pub(super) struct HubRegression {
    pub hubs: Vec<u32>,
    /// Each node's position among the hubs.
    places: Vec<Option<u16>>,
    /// The hubs that each node links to, by position.
    offsets: Vec<usize>,
    linked: Vec<u16>,
    /// Minus the inverse of the penalised Gram matrix, with zeros on its diagonal.
    coefficients: Array2<f32>,
    /// What turns each hub's column of that matrix into its regression.
    scales: Vec<f32>,
    /// The share of each hub's edges that the others explain.
    fits: Vec<f32>,
}

impl HubRegression {
    /// `popular` lists the targets of `links`, by falling in-degree.
    pub fn fit(links: &Graph, popular: &[u32], monitor: &Monitor) -> Result<Self, Error> {
        let has_several = |hub: &u32| links.incoming().degree(*hub) > 1;
        let hubs = Vec::from_iter(popular.iter().copied().take_while(has_several).take(MOST_HUBS));
        let mut places = vec![None; links.node_count()];
        hubs.iter().zip(0..).for_each(|(&hub, place)| places[hub as usize] = Some(place));
        let (mut offsets, mut linked) = (vec![0], Vec::new());
        for node in links.nodes() {
            linked.extend(links.neighbors(node).iter().filter_map(|&v| places[v as usize]));
            offsets.push(linked.len());
        }
        let (coefficients, scales, fits) = Default::default();
        let unfitted = Self { hubs, places, offsets, linked, coefficients, scales, fits };

        let gram = unfitted.penalised_gram(links, monitor)?;
        let mut inverse = inverse(&gram, monitor)?;
        let scales = Vec::from_iter(inverse.diag().iter().map(|entry| entry.recip()));
        let fits =
            scales.iter().zip(gram.diag()).map(|(left, &all)| 1.0 - left / all as f32).collect();
        inverse.diag_mut().fill(0.0);
        Ok(Self { coefficients: -inverse, scales, fits, ..unfitted })
    }

    fn penalised_gram(&self, links: &Graph, monitor: &Monitor) -> Result<Array2<f64>, Error> {
        let pairs: usize = links.nodes().map(|node| self.hubs_of(node).len().pow(2)).sum();
        let stride = pairs.div_ceil(MOST_PAIRS).max(1) as u32;
        let joined = links.nodes().filter(|&node| links.degree(node) > 0).count();
        let mean_degree = 2.0 * links.edge_count() as f64 / joined.max(1) as f64;
        let mut gram = Array2::zeros((self.hubs.len(), self.hubs.len()));
        let rows = gram.axis_iter_mut(Axis(0)).into_par_iter().zip(&self.hubs).enumerate();
        rows.try_for_each(|(place, (mut row, &hub))| {
            let row = row.as_slice_mut().expect("it is contiguous");
            for &node in links.incoming().neighbors(hub).iter().filter(|&node| node % stride == 0) {
                self.hubs_of(node)
                    .iter()
                    .for_each(|&other| row[usize::from(other)] += f64::from(stride));
            }
            row[place] += PENALTY * mean_degree + PENALTY_PER_EDGE * row[place];
            monitor.check()
        })?;
        Ok(gram)
    }

    #[inline(always)]
    pub fn hubs_of(&self, node: u32) -> &[u16] {
        &self.linked[self.offsets[node as usize]..self.offsets[node as usize + 1]]
    }

    #[inline(always)]
    pub fn place(&self, node: u32) -> Option<usize> {
        self.places[node as usize].map(usize::from)
    }

    /// The share of the edges of `node` that the regression explains.
    #[inline(always)]
    pub fn fit_of(&self, node: u32) -> f32 {
        self.place(node).map_or(0.0, |place| self.fits[place])
    }

    #[inline(always)]
    fn row(&self, place: usize) -> &[f32] {
        self.coefficients.row(place).to_slice().expect("it is contiguous")
    }

    /// Writes, for each hub, how much the other edges of `source` speak for an edge to it, and its
    /// weight in the regression of the edges of `source`.
    #[inline(always)]
    pub fn predict(&self, source: u32, out: &mut HubScores) {
        let HubScores { predicted, coefficients } = out;
        for scores in [&mut *predicted, &mut *coefficients] {
            scores.clear();
            scores.resize(self.hubs.len(), 0.0);
        }
        for &place in self.hubs_of(source) {
            simd::add_scaled(predicted, 1.0, self.row(place.into()));
        }
        predicted.iter_mut().zip(&self.scales).for_each(|(sum, scale)| *sum *= scale);
        if let Some(place) = self.place(source) {
            simd::add_scaled(coefficients, self.scales[place], self.row(place));
        }
    }
}

/// What the regression says about one source, by the position of each hub.
#[derive(Default)]
pub(super) struct HubScores {
    pub predicted: Vec<f32>,
    pub coefficients: Vec<f32>,
}

/// The inverse of a positive definite matrix, as `Lᵀ·L` with `L` its inverse Cholesky factor.
fn inverse(matrix: &Array2<f64>, monitor: &Monitor) -> Result<Array2<f32>, Error> {
    let mut inverse = Array2::zeros(matrix.dim());
    if matrix.is_empty() {
        return Ok(inverse);
    }
    let lower = dense::inverse_cholesky(matrix.view()).ok_or(NoConvergence)?.mapv(|it| it as f32);
    // The factor is triangular and the product symmetric, so two thirds of the work can go.
    let blocks = inverse.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter().enumerate();
    blocks.try_for_each(|(number, mut block)| {
        let (first, end) = (number * BLOCK, number * BLOCK + block.nrows());
        let own = lower.slice(s![first.., first..end]);
        let product = dense::product(own.to_owned().t(), lower.slice(s![first.., ..end]));
        block.slice_mut(s![.., ..end]).assign(&product);
        monitor.check()
    })?;
    for row in 0..inverse.nrows() {
        (0..row).for_each(|column| inverse[(column, row)] = inverse[(row, column)]);
    }
    Ok(inverse)
}

#[cfg(test)]
mod tests {
    use nodelens_graph_core::generators::preferential_attachment;

    use super::*;

    #[test]
    fn coefficients_solve_the_normal_equations() {
        let (graph, monitor) = (preferential_attachment(300, 3, 0).unwrap(), Monitor::default());
        let fitted = HubRegression::fit(&graph, &Vec::from_iter(graph.nodes()), &monitor).unwrap();
        assert!(fitted.hubs.len() > BLOCK);
        let gram = fitted.penalised_gram(&graph, &monitor).unwrap();
        let mut scores = HubScores::default();
        for hub in [0, 150, 299] {
            fitted.predict(hub as u32, &mut scores);
            let weights = ndarray::aview1(&scores.coefficients).mapv(f64::from);
            let residuals = gram.dot(&weights) - gram.column(hub);
            assert!(
                residuals.indexed_iter().all(|(other, left)| other == hub || left.abs() < 1e-3)
            );
        }
    }
}
