//! The general charts: marks lie where their values say, and odd values break nothing.

use nodelens::report::chart::{Axis, Chart, Grouped, HeatMap, Plot, Point, Scatter, Series, Value};

use crate::{Element, elements};

fn shapes(plot: impl Into<Plot>, name: &str) -> Vec<Element> {
    let all = elements(&Chart::new("title", plot).svg().unwrap());
    all.into_iter().filter(|element| element.name == name).collect()
}

#[test]
fn bars_are_as_long_as_their_values() {
    let series = vec![Series::new("", [1.0, 3.0, -2.0].map(|value| Some(value.into())))];
    // The first rectangle is the background.
    let bars = &shapes(Grouped::bars(Axis::linear("x"), ["a", "b", "c"], series), "rect")[1..];
    let unit = bars[1].number("width") / 3.0;
    assert!((bars[0].number("width") - unit).abs() <= 1.0);
    assert!((bars[2].number("width") - 2.0 * unit).abs() <= 1.5);
    assert_eq!(bars[2].number("x") + bars[2].number("width"), bars[0].number("x"));
}

#[test]
fn a_logarithmic_axis_spaces_ratios_evenly_and_up_is_more() {
    let points = [(1.0, 0.0), (10.0, 1.0), (100.0, 2.0), (0.0, 3.0)].map(|(x, y)| Point::new(x, y));
    let plot =
        Scatter::lines(Axis::logarithmic("x"), Axis::linear("y"), vec![Series::new("", points)]);
    let dots = shapes(plot, "circle");
    assert_eq!(dots.len(), 3);
    for (axis, sign) in [("cx", 1.0), ("cy", -1.0)] {
        let steps = [0, 1].map(|at| sign * (dots[at + 1].number(axis) - dots[at].number(axis)));
        assert!(steps[0] > 100.0 && (steps[0] - steps[1]).abs() <= 1.0);
    }
}

#[test]
fn a_wide_heat_map_keeps_every_cell_on_the_canvas() {
    let mut map = HeatMap::new("value", [0.0, 1.0], (0..100).map(|at| format!("column {at}")));
    map.push("row", (0..100).map(|_| Some(0.37.into())));
    let svg = Chart::new("title", map).svg().unwrap();
    assert_eq!(svg.matches(">0.37<").count(), 100);
    let all = elements(&svg);
    for cell in all.iter().filter(|element| element.name == "rect") {
        assert!(cell.number("x") + cell.number("width") <= all[0].number("width"));
        assert!(cell.number("y") + cell.number("height") <= all[0].number("height"));
    }
}

#[test]
fn any_values_give_a_valid_document() {
    let odd = [f64::NAN, f64::INFINITY, f64::MIN, 0.0, 1e-310, -1.0, 1e200];
    for (values, axis) in (0..=odd.len()).flat_map(|count| {
        [Axis::linear(""), Axis::logarithmic("")].map(|axis| (&odd[..count], axis))
    }) {
        let spread = |&value: &f64| Value { value, interval: Some([-value, value]) };
        let names = || values.iter().map(|_| "");
        let series = vec![Series::new("s", values.iter().map(|value| Some(spread(value)))); 20];
        let points = vec![Series::new(
            "s",
            values.iter().map(|value| Point::new(*value, spread(value)).labelled("p")),
        )];
        let mut map = HeatMap::new("", [0.0, 0.0], names());
        map.push("", values.iter().map(|&value| Some(value.into())));
        let plots: [Plot; 3] = [
            Grouped::bars(axis.clone(), names(), series).with_reference("r", f64::NAN).into(),
            Scatter::lines(axis.clone(), axis, points).with_reference("r", f64::MAX).into(),
            map.into(),
        ];
        for plot in plots {
            assert_eq!(shapes(plot, "svg").len(), 1);
        }
    }
}
