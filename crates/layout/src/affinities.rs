//! How strongly each point is drawn to each of its neighbours: UMAP's fuzzy graph.

use nodelens_numerics::nearest::Scored;
use rayon::prelude::*;

/// The neighbours whose pull is computed at once.
pub(crate) const LANES: usize = 8;

/// Some neighbours of one point. Lanes that are not used have no weight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub points: [u32; LANES],
    pub weights: [f32; LANES],
}

/// Symmetric weights from 0 to 1.
pub(crate) struct Affinities {
    blocks: Vec<Block>,
    starts: Vec<usize>,
    /// The sum of each point's weights.
    pub totals: Vec<f32>,
}

impl Affinities {
    /// From each point's `nearest` points, with their cosines.
    pub fn new(nearest: &[Vec<Scored>]) -> Self {
        let own: Vec<Vec<f32>> = nearest.par_iter().map(|found| memberships(found)).collect();
        let mut rows = Vec::from_iter(nearest.iter().map(|it| Vec::with_capacity(2 * it.len())));
        for (point, (found, weights)) in nearest.iter().zip(&own).enumerate() {
            for (other, &weight) in found.iter().map(|it| it.item as usize).zip(weights) {
                match nearest[other].iter().position(|back| back.item as usize == point) {
                    // The chance that either of the two picks the other.
                    Some(at) => {
                        let back = own[other][at];
                        rows[point].push((other, weight + back - weight * back));
                    }
                    None => {
                        rows[point].push((other, weight));
                        rows[other].push((point, weight));
                    }
                }
            }
        }
        let (mut blocks, mut starts) = (Vec::new(), vec![0]);
        for row in &rows {
            blocks.extend(row.chunks(LANES).map(|part| {
                let mut block = Block::default();
                for (lane, &(other, weight)) in part.iter().enumerate() {
                    (block.points[lane], block.weights[lane]) = (other as u32, weight);
                }
                block
            }));
            starts.push(blocks.len());
        }
        let totals = rows.iter().map(|row| row.iter().map(|it| it.1).sum()).collect();
        Self { blocks, starts, totals }
    }

    #[inline(always)]
    pub fn of(&self, point: usize) -> &[Block] {
        &self.blocks[self.starts[point]..self.starts[point + 1]]
    }
}

/// Weights that are 1 for the nearest of k neighbours, fall off with the distance beyond it, and
/// add up to log₂(k + 1) unless ties make that impossible.
fn memberships(found: &[Scored]) -> Vec<f32> {
    const HALVINGS: usize = 12;
    let beyond = Vec::from_iter(found.iter().map(|it| found[0].score - it.score));
    let farthest = beyond.last().map_or(0.0, |&last| last).max(1e-6);
    let weights = |octaves: f32| {
        let rate = octaves.exp2() / farthest;
        beyond.iter().map(move |distance| (-rate * distance).exp())
    };
    let goal = (found.len() as f32 + 1.0).log2();
    let (mut slow, mut fast) = (-4.0f32, 8.0);
    for _ in 0..HALVINGS {
        let middle = slow.midpoint(fast);
        *if weights(middle).sum::<f32>() > goal { &mut slow } else { &mut fast } = middle;
    }
    weights(slow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memberships_add_up_to_the_logarithm_of_their_number() {
        let found = (0..15).map(|item| Scored { item, score: 0.9 - 0.01 * (item as f32).sqrt() });
        let weights = memberships(&Vec::from_iter(found));
        assert_eq!(weights[0], 1.0);
        assert!((weights.iter().sum::<f32>() - 4.0).abs() < 0.02);
    }
}
