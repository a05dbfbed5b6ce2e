use ndarray::Array2;

use super::*;
use crate::parallel::with_threads;

fn naive(vectors: &Array2<f32>, query: u32, candidates: &[u32], count: usize) -> Vec<Scored> {
    let others = candidates.iter().filter(|&&item| item != query);
    let score = |item: u32| vectors.row(query as usize).dot(&vectors.row(item as usize));
    let mut all = Vec::from_iter(others.map(|&item| Scored { item, score: score(item) }));
    all.sort_by(|a, b| b.score.partial_cmp(&a.score).unwrap().then(a.item.cmp(&b.item)));
    all.truncate(count);
    all
}

fn search(settings: &Nearest, vectors: &Array2<f32>, queries: &[u32], among: &[u32]) -> Found {
    settings.among(vectors.view(), queries, among, &|_| Ok::<_, ()>(())).unwrap()
}

#[test]
fn exact_search_agrees_with_sorting_through_ties_and_tiles() {
    // Odd and even numbers of tiles pair up differently. Whole numbers tie often, and exactly.
    for rows in [0, 1, 7, exact::TILE + 5, 2 * exact::TILE + 17, 3 * exact::TILE + 1] {
        let vectors = (random::matrix(1, rows, 5) * 4.0).mapv(f32::round);
        let all = Vec::from_iter(0..rows as u32);
        let odd = Vec::from_iter(all.iter().copied().filter(|row| row % 2 == 1));
        for (queries, among) in [(&all, &all), (&odd, &odd), (&all, &odd)] {
            let found = search(&Nearest::default(), &vectors, queries, among);
            assert_eq!((found.neighbors.len(), found.recall), (queries.len(), None));
            for (&query, neighbors) in queries.iter().zip(&found.neighbors) {
                assert_eq!(*neighbors, naive(&vectors, query, among, 10));
            }
        }
    }
}

#[test]
fn approximate_search_knows_its_recall_at_any_thread_count() {
    let mut vectors = random::matrix(2, 6000, 6);
    vectors.outer_iter_mut().for_each(|mut row| row /= row.dot(&row).sqrt());
    let (all, settings) =
        (Vec::from_iter(0..6000), Nearest { exact_work: 0.0, ..Nearest::default() });
    let [found, again] = [1, 3]
        .map(|threads| with_threads(threads, || search(&settings, &vectors, &all, &all)).unwrap());
    assert_eq!(found, again);

    let hits = (0..6000).step_by(12).map(|query| {
        let truth = naive(&vectors, query, &all, 10);
        let is_true = |found: &&Scored| truth.iter().any(|it| it.item == found.item);
        found.neighbors[query as usize].iter().filter(is_true).count()
    });
    let (recall, stated) = (hits.sum::<usize>() as f64 / 5000.0, found.recall.unwrap());
    assert!(
        (0.95..1.0).contains(&recall) && (recall - stated.mean).abs() < 0.015,
        "{recall} {stated:?}"
    );
}

#[test]
fn points_that_cells_cannot_separate_are_searched_exactly() {
    let (vectors, all) = (random::matrix(3, 4100, 200), Vec::from_iter(0..4100));
    let settings = Nearest { exact_work: 0.0, ..Nearest::default() };
    assert_eq!(search(&settings, &vectors, &all, &all).recall, None);
}
