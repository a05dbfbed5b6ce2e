//! Moves the points, by Adam's rule: neighbours attract, and random other points repel.

use ndarray::ArrayView2;
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::{random, simd};
use rayon::prelude::*;

use crate::Umap;
use crate::affinities::{Affinities, LANES};

/// The standard deviation of the starting places along their first axis.
const SPREAD: f32 = 4.0;
/// The points that repel a point in one step.
const REPELLERS: usize = 32;
/// The weight of repulsion against attraction, once the first steps have formed the groups.
const REPULSION: f32 = 3.0;
const FORMING_SHARE: f32 = 0.6;
/// Keeps the push between points that nearly coincide finite.
const SOFTENING: f32 = 0.02;
/// A pull to the centre, without which groups that have no tie to the rest would drift away.
const GRAVITY: f32 = 2e-4;
/// How much of the last steps' forces, and of their squares, is remembered.
const MEMORY: [f32; 2] = [0.6, 0.9];
/// Points to a parallel task.
const TASK: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Motion {
    mean: [f32; 2],
    square: f32,
}

/// The places at which the points come to rest, from the first columns of `start`.
pub(crate) fn settle(
    affinities: &Affinities,
    start: ArrayView2<f32>,
    settings: &Umap,
    monitor: &Monitor,
) -> Result<Vec<[f32; 2]>, Cancelled> {
    let count = start.nrows();
    let mut rng = random::stream(settings.seed, &[]);
    let mut places = starting_places(start, &mut rng);
    let (mut next, mut motions) = (places.clone(), vec![Motion::default(); count]);
    // In a shuffled copy, a run of points is a random sample that needs no gathering.
    let order = random::permutation(&mut rng, count);
    let mut shuffled = [0, 1].map(|_| vec![0.0; count + REPELLERS]);

    for step in 0..settings.steps {
        monitor.check()?;
        for (at, &point) in order.iter().cycle().take(count + REPELLERS).enumerate() {
            [shuffled[0][at], shuffled[1][at]] = places[point as usize];
        }
        let progress = step as f32 / settings.steps as f32;
        let repulsion = REPULSION * (0.02 + (progress / FORMING_SHARE).powi(3)).min(1.0);
        let [kept, kept_square] = MEMORY.map(|memory| 1.0 - memory.powi(step as i32 + 1));
        let rate = (1.0 - progress) * kept_square.sqrt() / kept;
        let key = random::derive(settings.seed, &[step as u64]);

        let tasks = next.par_chunks_mut(TASK).zip(motions.par_chunks_mut(TASK)).enumerate();
        tasks.for_each(|(task, (next, motions))| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (point, (next, motion)) in (task * TASK..).zip(next.iter_mut().zip(motions))
                    {
                        let place = places[point];
                        let draw = random::mix(key ^ point as u64) >> 32;
                        let first = ((draw * count as u64) >> 32) as usize;
                        let pull = attraction(place, &places, affinities, point);
                        let push = repulsion_from(place, &shuffled, first);
                        let total = affinities.totals[point];
                        let force = [0, 1].map(|axis| {
                            pull[axis] / total + repulsion * push[axis] - GRAVITY * place[axis]
                        });
                        *next = motion.advance(place, force, rate);
                    }
                },
            );
        });
        std::mem::swap(&mut places, &mut next);
    }
    Ok(places)
}

/// `start` at the usual scale, with a little noise to part points that coincide.
fn starting_places(start: ArrayView2<f32>, rng: &mut random::Stream) -> Vec<[f32; 2]> {
    let deviation = start.column(0).std(0.0);
    let scale = if deviation > 1e-9 { SPREAD / deviation } else { 0.0 };
    let mut noise = || 0.1 * (random::unit(rng) as f32 - 0.5);
    let rows = start.rows().into_iter();
    rows.map(|row| [0, 1].map(|axis| scale * row.get(axis).unwrap_or(&0.0) + noise())).collect()
}

#[inline(always)]
fn attraction([x, y]: [f32; 2], places: &[[f32; 2]], all: &Affinities, point: usize) -> [f32; 2] {
    let (mut across, mut up) = ([0.0; LANES], [0.0; LANES]);
    for block in all.of(point) {
        let (mut dx, mut dy) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            [dx[lane], dy[lane]] = places[block.points[lane] as usize];
        }
        for lane in 0..LANES {
            let (dx, dy) = (dx[lane] - x, dy[lane] - y);
            let pull = block.weights[lane] / (1.0 + dx * dx + dy * dy);
            across[lane] += pull * dx;
            up[lane] += pull * dy;
        }
    }
    [sum(across), sum(up)]
}

/// The mean push of the run of points that starts at `first`.
#[inline(always)]
fn repulsion_from([x, y]: [f32; 2], [xs, ys]: &[Vec<f32>; 2], first: usize) -> [f32; 2] {
    let (xs, ys) = (&xs[first..][..REPELLERS], &ys[first..][..REPELLERS]);
    let (mut across, mut up) = ([0.0; REPELLERS], [0.0; REPELLERS]);
    for at in 0..REPELLERS {
        let (dx, dy) = (x - xs[at], y - ys[at]);
        let square = dx * dx + dy * dy;
        let push = 1.0 / ((SOFTENING + square) * (1.0 + square));
        (across[at], up[at]) = (push * dx, push * dy);
    }
    [sum(across) / REPELLERS as f32, sum(up) / REPELLERS as f32]
}

/// Adds a power of two of lanes by halves, in the same order for every instruction set.
#[inline(always)]
fn sum<const N: usize>(mut lanes: [f32; N]) -> f32 {
    for width in [16, 8, 4, 2, 1] {
        if width < N {
            for lane in 0..width {
                lanes[lane] += lanes[lane + width];
            }
        }
    }
    lanes[0]
}

impl Motion {
    #[inline(always)]
    fn advance(&mut self, place: [f32; 2], force: [f32; 2], rate: f32) -> [f32; 2] {
        let blend = |old: f32, new: f32, memory: f32| memory * old + (1.0 - memory) * new;
        self.mean = [0, 1].map(|axis| blend(self.mean[axis], force[axis], MEMORY[0]));
        self.square = blend(self.square, force[0] * force[0] + force[1] * force[1], MEMORY[1]);
        let stride = rate / (self.square.sqrt() + 1e-6);
        [place[0] + stride * self.mean[0], place[1] + stride * self.mean[1]]
    }
}
