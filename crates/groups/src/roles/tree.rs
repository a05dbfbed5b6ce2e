//! Divides nodes by one threshold after another, always where that makes the parts most alike.
//!
//! It is a regression tree whose targets are its own inputs. Unlike k-means it needs no random
//! start, and each part comes with an exact rule.

use super::axes::Axis;
use crate::selection::{among, median, quantile};

/// The most roles that are found unasked: as many as colours can tell apart.
const MOST: usize = 8;
/// A cut has to explain this share of the variance of its side.
const LEAST_GAIN: f64 = 0.02;
/// On a small side, where one node weighs much, it has to explain that of this many average nodes.
const LEAST_GAIN_IN_NODES: f64 = 3.0;
/// It also has to leave its two parts this far apart.
const LEAST_DISTANCE: f64 = 1.0;
/// The number of edges is the plainest thing to go by, so another measure must do this much better.
const EDGES_FIRST: f64 = 1.25;
/// Hubs are in this top share by their edges, and have this many times the median.
const HUB_SHARE: f64 = 0.05;
const HUB_FACTOR: f64 = 3.0;

/// The values of one measure that a part admits.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bounds {
    pub from: Option<f64>,
    pub below: Option<f64>,
}

/// The nodes of one side that lie within some bounds.
pub(super) struct Part {
    pub side: usize,
    pub nodes: Vec<u32>,
    /// For each axis.
    pub bounds: Vec<Bounds>,
}

#[derive(Clone, Copy)]
struct Cut {
    axis: usize,
    /// The first bin of the upper part.
    bin: usize,
    /// The fall in the sum of squares.
    gain: f64,
    distance: f64,
}

/// Divides the `sides` until there are `wanted` parts, counting some that are `kept` elsewhere, or
/// else for as long as cuts are clear.
pub(super) fn grow(
    axes: &[Axis],
    sides: &[Vec<u32>],
    wanted: Option<usize>,
    kept: usize,
) -> Vec<Part> {
    let squares = Vec::from_iter(sides.iter().map(|nodes| sum_of_squares(axes, nodes)));
    let with_cut = |part: Part| {
        let cut = best_cut(axes, &part.nodes);
        let cut = cut.map(|cut| Cut { gain: cut.gain / squares[part.side], ..cut });
        let least = (LEAST_GAIN_IN_NODES / sides[part.side].len() as f64).clamp(LEAST_GAIN, 0.5);
        let is_clear = |cut: &Cut| cut.gain >= least && cut.distance >= LEAST_DISTANCE;
        (part, cut.filter(|cut| wanted.is_some() || is_clear(cut)))
    };
    let whole = |(side, nodes): (usize, &Vec<u32>)| {
        let bounds = vec![Bounds::default(); axes.len()];
        let (part, cut) = with_cut(Part { side, nodes: nodes.clone(), bounds });
        (!nodes.is_empty()).then(|| (part, hub_cut(&axes[0], nodes).or(cut)))
    };
    let mut parts = Vec::from_iter(sides.iter().enumerate().filter_map(whole));
    while parts.len() + kept < wanted.unwrap_or(MOST) {
        let cuts = parts.iter().enumerate().filter_map(|(at, (_, cut))| Some((at, (*cut)?)));
        let Some((at, cut)) = cuts.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else { break };
        parts
            .extend(Vec::from(parts[at].0.divided(&axes[cut.axis], cut)).into_iter().map(with_cut));
        parts.remove(at);
    }
    parts.into_iter().map(|(part, _)| part).collect()
}

impl Part {
    fn divided(&self, axis: &Axis, cut: Cut) -> [Self; 2] {
        let is_below = |node: &&u32| usize::from(axis.bins[**node as usize]) < cut.bin;
        let halves: (Vec<u32>, Vec<u32>) = self.nodes.iter().partition(is_below);
        let [mut lower, mut upper] = <[_; 2]>::from(halves).map(|nodes| Self {
            side: self.side,
            nodes,
            bounds: self.bounds.clone(),
        });
        lower.bounds[cut.axis].below = Some(axis.cuts[cut.bin - 1]);
        upper.bounds[cut.axis].from = Some(axis.cuts[cut.bin - 1]);
        [lower, upper]
    }
}

/// The cut below any hubs. It comes first, as they matter far more than their share of the variance.
fn hub_cut(edges: &Axis, nodes: &[u32]) -> Option<Cut> {
    let values = || among(edges.values, nodes);
    let least = quantile(values(), 1.0 - HUB_SHARE).max(HUB_FACTOR * median(values()));
    let at = edges.cuts.partition_point(|&cut| cut < least);
    let from = *edges.cuts.get(at)?;
    let cut = Cut { axis: 0, bin: at + 1, gain: f64::INFINITY, distance: f64::INFINITY };
    values().any(|value| value >= from).then_some(cut)
}

fn sum_of_squares(axes: &[Axis], nodes: &[u32]) -> f64 {
    let along = |axis: &Axis| {
        let mean = among(&axis.places, nodes).sum::<f64>() / nodes.len() as f64;
        among(&axis.places, nodes).map(|place| (place - mean).powi(2)).sum::<f64>()
    };
    axes.iter().map(along).sum()
}

/// The cut that lowers the sum of squares most, unless every cut leaves one part empty.
fn best_cut(axes: &[Axis], nodes: &[u32]) -> Option<Cut> {
    let totals = Vec::from_iter(axes.iter().map(|axis| among(&axis.places, nodes).sum::<f64>()));
    let mut best: Option<Cut> = None;
    for (number, axis) in axes.iter().enumerate() {
        let mut sizes = vec![0; axis.cuts.len() + 1];
        let mut sums = vec![0.0; sizes.len() * axes.len()];
        for &node in nodes {
            let bin = usize::from(axis.bins[node as usize]);
            sizes[bin] += 1;
            let sums = sums[bin * axes.len()..].iter_mut().zip(axes);
            sums.for_each(|(sum, axis)| *sum += axis.places[node as usize]);
        }
        let (mut below, mut sums_below) = (0, vec![0.0; axes.len()]);
        for (bin, (&size, sums)) in sizes.iter().zip(sums.chunks(axes.len())).enumerate() {
            if below > 0 && size > 0 {
                let [lower, upper] = [below, nodes.len() - below].map(|size| size as f64);
                let gap =
                    |(sum, total): (&f64, &f64)| (sum / lower - (total - sum) / upper).powi(2);
                let squared: f64 = sums_below.iter().zip(&totals).map(gap).sum();
                let gain = squared * lower * upper / (lower + upper);
                let bar = |best: Cut| match (best.axis, number) {
                    (0, 1..) => best.gain * EDGES_FIRST,
                    _ => best.gain,
                };
                if gain > best.map_or(0.0, bar) {
                    best = Some(Cut { axis: number, bin, gain, distance: squared.sqrt() });
                }
            }
            below += size;
            sums_below.iter_mut().zip(sums).for_each(|(below, sum)| *below += sum);
        }
    }
    best
}
