//! Draws from a weighted distribution in constant time, by Walker's alias method.

/// One column of an alias table. It holds both outcomes, so that a draw reads memory once.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Column {
    threshold: u32,
    outcomes: [u32; 2],
}

/// Fills `table` so that `outcome(i)` is drawn in proportion to `weight(i)`, which is finite and
/// not negative. If all weights are 0, the draws are uniform.
pub(crate) fn fill(
    table: &mut [Column],
    weight: impl Fn(usize) -> f64,
    outcome: impl Fn(usize) -> u32,
) {
    let len = table.len();
    for (index, column) in table.iter_mut().enumerate() {
        *column = Column { threshold: 0, outcomes: [outcome(index); 2] };
    }
    // Dividing by the largest weight keeps the total finite.
    let largest = (0..len).map(&weight).fold(0.0, f64::max);
    if largest == 0.0 {
        return;
    }
    let mean = (0..len).map(|index| weight(index) / largest).sum::<f64>() / len as f64;
    let height = |index| weight(index) / largest / mean;

    // Tall columns top up the short ones in turn, and are topped up once they become short.
    let mut tall = (0..len).filter(|&index| height(index) >= 1.0);
    let Some(mut donor) = tall.next() else { return };
    let mut left = height(donor);
    let mut top_up = |short: usize, height: f64, donor: usize| {
        table[short].threshold = (height * 2f64.powi(32)) as u32;
        table[short].outcomes[1] = outcome(donor);
        1.0 - height
    };
    for short in (0..len).filter(|&index| height(index) < 1.0) {
        left -= top_up(short, height(short), donor);
        while left < 1.0
            && let Some(next) = tall.next()
        {
            left = height(next) - top_up(donor, left, next);
            donor = next;
        }
    }
}

/// The table that draws each index in proportion to its weight.
pub(crate) fn table(weights: &[f64]) -> Vec<Column> {
    let mut table = vec![Column::default(); weights.len()];
    fill(&mut table, |index| weights[index], |index| index as u32);
    table
}

/// The outcome that 64 random bits select. The table must not be empty.
#[inline(always)]
pub(crate) fn draw(table: &[Column], bits: u64) -> u32 {
    let column = &table[(((bits >> 32) * table.len() as u64) >> 32) as usize];
    column.outcomes[usize::from(bits as u32 >= column.threshold)]
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn columns_add_up_to_the_weights(
        counts in proptest::collection::vec(0..9u32, 0..40),
        scale in proptest::sample::select(&[1e-310, 1.0, 1e306][..]),
    ) {
        let counts: Vec<f64> = counts.iter().chain(&[1]).map(|&c| f64::from(c * c)).collect();
        let mut shares = vec![0.0; counts.len()];
        for column in table(&Vec::from_iter(counts.iter().map(|count| count * scale))) {
            let first = f64::from(column.threshold) / 2f64.powi(32);
            shares[column.outcomes[0] as usize] += first / counts.len() as f64;
            shares[column.outcomes[1] as usize] += (1.0 - first) / counts.len() as f64;
        }
        let total: f64 = counts.iter().sum();
        for (share, count) in shares.iter().zip(&counts) {
            proptest::prop_assert!((share - count / total).abs() < 1e-8);
        }
    }
}
