//! Fits places into the unit square.

/// The share of the points, at each end of an axis, that may be drawn closer than they lie.
const STRAYS: f32 = 0.005;
/// The room that those get, as a share of the extent of the others.
const MARGIN: f32 = 0.06;

/// Scales both axes alike, and centres them. A few strays do not get to shrink all the rest.
pub(crate) fn fitted(mut places: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    let ends = [0, 1].map(|axis| {
        let mut sorted = Vec::from_iter(places.iter().map(|place| place[axis]));
        sorted.sort_unstable_by(f32::total_cmp);
        let (strays, last) = ((STRAYS * sorted.len() as f32) as usize, sorted.len() - 1);
        let (low, high) = (sorted[strays], sorted[last - strays]);
        let margin = MARGIN * (high - low) + f32::EPSILON;
        let drawn_in = |value: f32| {
            let inside = value.clamp(low, high);
            inside + margin * ((value - inside) / margin).tanh()
        };
        places.iter_mut().for_each(|place| place[axis] = drawn_in(place[axis]));
        [drawn_in(sorted[0]), drawn_in(sorted[last])]
    });
    let extent = ends.iter().map(|[low, high]| high - low).fold(f32::EPSILON, f32::max);
    for place in &mut places {
        for (value, [low, high]) in place.iter_mut().zip(ends) {
            *value = (0.5 + (*value - low.midpoint(high)) / extent).clamp(0.0, 1.0);
        }
    }
    places
}
