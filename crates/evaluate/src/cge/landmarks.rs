//! Groups of nearby nodes within a community, each of which stands in for its members.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use nodelens_graph_core::Monitor;
use nodelens_numerics::{dense, random, simd, stats};
use rayon::prelude::*;

use crate::Error;

/// Every community is cut into this many groups first.
pub(super) const PER_COMMUNITY: usize = 4;
/// A group's main axis is found on at most this many of its members, in this many steps.
const AXIS_SAMPLE: usize = 1024;
const AXIS_STEPS: usize = 32;

/// Weighted sums over points.
#[derive(Debug, Clone)]
struct Moments {
    weight: f64,
    sum: Array1<f64>,
    squares: f64,
}

impl Moments {
    /// The weighted sum of squared distances to the mean.
    fn scatter(&self) -> f64 {
        self.squares - self.sum.dot(&self.sum) / self.weight
    }

    fn with(&self, other: &Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            sum: &self.sum + &other.sum,
            squares: self.squares + other.squares,
        }
    }
}

/// Nodes of one community.
#[derive(Debug, Clone)]
pub(super) struct Group {
    pub members: Vec<u32>,
    pub centre: Array1<f64>,
    /// 0 if the group cannot be cut.
    scatter: f64,
}

/// An embedding whose nodes have positive weights.
#[derive(Clone, Copy)]
pub(super) struct Cloud<'a> {
    pub points: ArrayView2<'a, f64>,
    pub weights: &'a [f64],
}

impl Cloud<'_> {
    #[inline]
    pub fn point(&self, node: u32) -> &[f64] {
        self.points.row(node as usize).to_slice().expect("rows are contiguous")
    }

    /// One group per node.
    pub fn singletons(&self, nodes: impl Iterator<Item = u32>) -> Vec<Group> {
        let alone = |node| Group {
            members: vec![node],
            centre: self.point(node).to_vec().into(),
            scatter: 0.0,
        };
        nodes.map(alone).collect()
    }

    /// Cuts the `communities` into about `count` groups, always halving the most scattered.
    pub fn landmarks(
        &self,
        communities: &[Vec<u32>],
        count: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Group>, Error> {
        let first_cuts = communities.par_iter().map(|members| {
            if members.len() <= PER_COMMUNITY {
                return Ok(self.singletons(members.iter().copied()));
            }
            let whole = group(members.clone(), &self.moments(members));
            self.cut_until(vec![whole], PER_COMMUNITY, monitor)
        });
        let groups: Vec<Vec<Group>> = first_cuts.collect::<Result<_, _>>()?;
        self.cut_until(groups.into_iter().flatten().collect(), count, monitor)
    }

    /// A group's distance to itself. As published, the sum is unweighted but the divisor is not.
    pub fn self_distance(&self, Group { members, centre, .. }: &Group) -> f64 {
        let centre = centre.as_slice().expect("it is contiguous");
        let squares: f64 =
            members.iter().map(|&v| simd::squared_distance(self.point(v), centre)).sum();
        (squares / members.iter().map(|&node| self.weights[node as usize]).sum::<f64>()).sqrt()
    }

    fn cut_until(
        &self,
        mut groups: Vec<Group>,
        count: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Group>, Error> {
        while groups.len() < count {
            monitor.check()?;
            let widest = groups.iter_mut().max_by(|a, b| a.scatter.total_cmp(&b.scatter));
            let Some(widest) = widest.filter(|group| group.scatter > 0.0) else { break };
            match self.halves(widest)? {
                Some([low, high]) => {
                    *widest = low;
                    groups.push(high);
                }
                None => widest.scatter = 0.0,
            }
        }
        Ok(groups)
    }

    fn moments(&self, nodes: &[u32]) -> Moments {
        let (mut weight, mut sum, mut squares) = (0.0, vec![0.0; self.points.ncols()], 0.0);
        for &node in nodes {
            let (point, own) = (self.point(node), self.weights[node as usize]);
            simd::add_scaled(&mut sum, own, point);
            (weight, squares) = (weight + own, squares + own * simd::dot(point, point));
        }
        Moments { weight, sum: sum.into(), squares }
    }

    /// Cuts a group across its main axis, where bisection finds the two scatters most alike.
    fn halves(&self, whole: &Group) -> Result<Option<[Group; 2]>, Error> {
        let axis = self.main_axis(whole)?;
        let middle = whole.centre.dot(&ndarray::aview1(&axis));
        let place = |node| {
            self.weights[node as usize].sqrt() * (simd::dot(self.point(node), &axis) - middle)
        };
        let mut order: Vec<_> = whole.members.iter().map(|&node| (place(node), node)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (along, nodes): (Vec<f64>, Vec<u32>) = order.into_iter().unzip();
        let last = nodes.len() - 1;
        if along[0] == along[last] {
            return Ok(None);
        }
        let (mut low, mut high) = (self.moments(&nodes[..1]), self.moments(&nodes[last..]));
        let mut open = 1..last;
        while !open.is_empty() {
            let median = stats::quantile(&along[open.clone()], 0.5);
            let middle = open.start + along[open.clone()].partition_point(|&z| z < median);
            let lower = low.with(&self.moments(&nodes[open.start..middle]));
            let higher = high.with(&self.moments(&nodes[middle..open.end]));
            if lower.scatter() >= higher.scatter() {
                (high, open.end) = (higher, middle);
            } else if middle > open.start {
                (low, open.start) = (lower, middle);
            } else {
                break;
            }
        }
        let rest = self.moments(&nodes[open.clone()]);
        let (lower, higher) = (low.with(&rest), high.with(&rest));
        let (cut, low, high) =
            if lower.scatter().max(high.scatter()) < low.scatter().max(higher.scatter()) {
                (open.end, lower, high)
            } else {
                (open.start, low, higher)
            };
        Ok(Some([group(nodes[..cut].to_vec(), &low), group(nodes[cut..].to_vec(), &high)]))
    }

    /// The direction of most weighted variance, by Rayleigh-Ritz on a Krylov space.
    fn main_axis(&self, Group { members, centre, .. }: &Group) -> Result<Vec<f64>, Error> {
        let rng = &mut random::stream(0, &[]);
        let sample = random::distinct(rng, members.len(), AXIS_SAMPLE);
        let mut rows = Array2::zeros((sample.len(), centre.len()));
        for (row, node) in
            rows.rows_mut().into_iter().zip(sample.iter().map(|&at| members[at] as usize))
        {
            let root = self.weights[node].sqrt();
            ndarray::Zip::from(row)
                .and(self.points.row(node))
                .and(centre)
                .for_each(|y, x, mean| *y = root * (x - mean));
        }
        let rows = rows.as_slice().expect("rows are contiguous").chunks(centre.len());
        let steps = AXIS_STEPS.min(centre.len());
        let (mut basis, mut images) =
            (Array2::<f64>::zeros((0, centre.len())), Array2::zeros((0, centre.len())));
        let mut next = Array1::from_shape_simple_fn(centre.len(), || random::unit(rng) - 0.5);
        while basis.nrows() < steps {
            let before = next.dot(&next);
            for known in basis.rows().into_iter().chain(basis.rows()) {
                next.scaled_add(-known.dot(&next), &known);
            }
            if next.dot(&next) <= 1e-20 * before {
                break;
            }
            let direction = (&next / next.dot(&next).sqrt()).to_vec();
            let mut image = vec![0.0; centre.len()];
            simd::vectorized(
                #[inline(always)]
                || {
                    for row in rows.clone() {
                        simd::add_scaled(&mut image, simd::dot(row, &direction), row);
                    }
                },
            );
            next = image.into();
            basis.push(Axis(0), ndarray::aview1(&direction)).expect("the lengths agree");
            images.push(Axis(0), next.view()).expect("the lengths agree");
        }
        let ritz = dense::symmetric_eigen(dense::product(basis.view(), images.t()).view())?;
        Ok(basis.t().dot(&ritz.vectors.column(0)).to_vec())
    }
}

fn group(members: Vec<u32>, moments: &Moments) -> Group {
    Group { members, centre: &moments.sum / moments.weight, scatter: moments.scatter() }
}
