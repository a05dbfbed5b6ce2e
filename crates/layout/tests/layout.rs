//! Layouts of points whose structure is known.

use ndarray::Array2;
use nodelens_graph_core::Monitor;
use nodelens_layout::{Directions, Layout, Likeness, Umap};
use nodelens_numerics::{parallel, random};

fn lay_out(vectors: &Array2<f64>, likeness: Likeness) -> Layout {
    let monitor = Monitor::default();
    let directions = Directions::of(vectors.view(), likeness, &monitor).unwrap();
    Umap::default().fit(&directions, &monitor).unwrap()
}

/// Row `i` lies near the centre of group `i % groups`.
fn blobs(rows: usize, columns: usize, groups: usize) -> Array2<f64> {
    let (centres, noise) = (random::matrix(1, groups, columns), random::matrix(2, rows, columns));
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        f64::from(centres[(row % groups, column)] + 0.6 * noise[(row, column)])
    })
}

fn nearest_on_the_map(Layout { places, .. }: &Layout, point: usize) -> usize {
    let gap = |other: usize| {
        (places[point][0] - places[other][0]).hypot(places[point][1] - places[other][1])
    };
    let others = (0..places.len()).filter(|&other| other != point);
    others.min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap()
}

#[test]
fn more_groups_than_a_plane_has_axes_stay_apart() {
    for (columns, likeness) in
        [(24, Likeness::Values), (24, Likeness::Angle), (150, Likeness::Angle)]
    {
        let layout = lay_out(&blobs(1200, columns, 30), likeness);
        let kept = (0..1200).filter(|&point| nearest_on_the_map(&layout, point) % 30 == point % 30);
        assert!(kept.count() >= 1188, "{columns} columns, by {likeness:?}");
    }
}

#[test]
fn a_single_column_keeps_its_order() {
    let layout = lay_out(&Array2::from_shape_fn((300, 1), |(row, _)| row as f64), Likeness::Angle);
    for point in 0..300 {
        assert_eq!((layout.nearest[point][0] as usize).abs_diff(point), 1);
        assert!(nearest_on_the_map(&layout, point).abs_diff(point) <= 15);
    }
}

#[test]
fn threads_change_nothing() {
    let vectors = blobs(4500, 70, 5);
    let on = |threads| parallel::with_threads(threads, || lay_out(&vectors, Likeness::Angle));
    assert!(on(1).unwrap() == on(3).unwrap());
}

#[test]
fn any_finite_vectors_land_in_the_unit_square() {
    for (rows, columns) in [(0, 3), (1, 0), (1, 80), (2, 1), (3, 80), (40, 0), (40, 5), (90, 80)] {
        let values: [fn((usize, usize)) -> f64; 4] = [
            |_| 0.0,
            |_| 7.0,
            |(row, _)| (row % 2) as f64 * 1e-300,
            |(row, column)| ((row * column) % 3) as f64 * 8e307,
        ];
        for value in values {
            for likeness in [Likeness::Angle, Likeness::Values] {
                let places =
                    lay_out(&Array2::from_shape_fn((rows, columns), value), likeness).places;
                assert_eq!(places.len(), rows);
                assert!(places.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)));
            }
        }
    }
    let gap = Array2::from_elem((3, 3), f64::NAN);
    assert!(Directions::of(gap.view(), Likeness::Angle, &Monitor::default()).is_err());
}
