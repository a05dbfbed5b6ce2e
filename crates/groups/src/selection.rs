//! Picks from many nodes or values without sorting them all.

/// The `count` nodes with the highest keys, highest first. Of equal ones, the earlier nodes.
pub(crate) fn highest(nodes: &[u32], count: usize, key: impl Fn(u32) -> f64) -> Vec<u32> {
    let mut keyed = Vec::from_iter(nodes.iter().map(|&node| (key(node), node)));
    let order = |a: &(f64, u32), b: &(f64, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, order);
        keyed.truncate(count);
    }
    keyed.sort_unstable_by(order);
    keyed.into_iter().map(|(_, node)| node).collect()
}

/// The value that `share` of the others lie below, or 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1
}

/// The middle value, or the higher of the two in the middle, so that some node really has it.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

/// The values of some `nodes`.
pub(crate) fn among(values: &[f64], nodes: &[u32]) -> impl Iterator<Item = f64> {
    nodes.iter().map(|&node| values[node as usize])
}
