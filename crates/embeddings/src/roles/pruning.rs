//! Finds the features that say nothing new, by vertical logarithmic binning.

use nodelens_graph_core::{Components, Direction, Graph};
use rayon::prelude::*;

/// Puts the smaller half of the values in bin 0, half of the rest in bin 1, and so on.
/// Equal values share a bin.
pub(super) fn log_bins(values: &[f64]) -> Vec<u8> {
    let (mut rest, mut tops) = (values.to_vec(), Vec::new());
    while !rest.is_empty() {
        let last = (rest.len() / 2).max(1) - 1;
        let top = *rest.select_nth_unstable_by(last, f64::total_cmp).1;
        rest.retain(|&value| value > top);
        tops.push(top);
    }
    values.iter().map(|value| tops.iter().filter(|&top| top < value).count() as u8).collect()
}

/// Links the features whose bins differ by at most `slack` at every node, and marks the first
/// feature of each connected group.
pub(super) fn survivors(bins: &[&[u8]], slack: usize) -> Vec<bool> {
    let alike = |a: &[u8], b: &[u8]| {
        // The inner loop has no early exit, so that it is vectorised.
        let gap =
            |(a, b): (&[u8], &[u8])| a.iter().zip(b).fold(0, |m, (x, y)| x.abs_diff(*y).max(m));
        a.chunks(1024).zip(b.chunks(1024)).all(|pair| usize::from(gap(pair)) <= slack)
    };
    let links: Vec<_> = (0..bins.len() as u32)
        .into_par_iter()
        .flat_map_iter(|a| (0..a).map(move |b| (a, b)))
        .filter(|&(a, b)| alike(bins[a as usize], bins[b as usize]))
        .collect();
    let links = Graph::from_edges(bins.len(), links, Direction::Undirected);
    let groups = Components::of(&links.expect("links join features"));
    let mut seen = vec![false; groups.count()];
    groups
        .of_node
        .iter()
        .map(|&group| !std::mem::replace(&mut seen[group as usize], true))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_halve_and_keep_ties_together() {
        assert_eq!(log_bins(&[8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0]), [3, 2, 1, 1, 0, 0, 0, 0]);
        assert_eq!(log_bins(&[1.0, 2.0, 2.0, 2.0, 5.0]), [0, 0, 0, 0, 1]);
    }

    #[test]
    fn a_chain_of_alike_features_keeps_its_first() {
        assert_eq!(survivors(&[&[0, 0], &[2, 0], &[1, 0], &[0, 5]], 1), [true, false, false, true]);
    }
}
