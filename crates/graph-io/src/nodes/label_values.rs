//! What the cells of labels mean: no label, a class, or a quantity.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use nodelens_graph_core::{Classes, LabelValues, Message, Parameter, message};

use crate::error::{Fault, Parsed};
use crate::frame::Table;
use crate::text::numbers::{Decimal, is_missing, is_number, look_like_amounts, plain};
use crate::text::{lookalikes, spelling};
use crate::wording::{count, some_of};
use crate::{LabelKind, LabelOptions, MissingLabel};

/// The labels of one node, and the first row that gives them.
pub(super) struct Entry<'a> {
    pub labels: Vec<Cow<'a, str>>,
    pub row: usize,
}

/// Drops the nodes without a label, and reads the others as classes or numbers. `is_text` says
/// that the column is declared to be text.
pub(super) fn interpret(
    entries: &mut BTreeMap<u32, Entry>,
    table: &Table,
    is_text: bool,
    options: &LabelOptions,
    notices: &mut Vec<Message>,
) -> Parsed<LabelValues> {
    let kind =
        if is_text && options.kind == LabelKind::Auto { LabelKind::Classes } else { options.kind };
    let distinct = BTreeSet::from_iter(entries.values().flat_map(|entry| &entry.labels));
    let distinct = Vec::from_iter(distinct.into_iter().map(|label| label.to_string()));
    let markers = missing_markers(&distinct, entries.len(), kind, &options.missing_label)?;
    let rows = entries.len();
    entries.retain(|_, entry| {
        entry.labels.retain(|label| !markers.contains(&**label));
        !entry.labels.is_empty()
    });
    if entries.is_empty() {
        return Err(Fault::new("no node has a label"));
    }
    notices.extend(left_out_notice(rows - entries.len(), &markers, &options.missing_label));

    let mut classes = Classes::from_names(&Vec::from_iter(entries.values().map(|it| &it.labels)));
    let (names, several) = (&classes.names, classes.is_multi_label());
    let numbers = names.iter().filter(|name| is_number(name)).count();
    let mostly_numbers =
        numbers == names.len() || look_like_amounts(names.iter().map(String::as_str));
    let are_quantities = match kind {
        LabelKind::Auto => mostly_numbers && !several && !are_codes(names, entries.len()),
        kind => kind == LabelKind::Numbers,
    };
    if are_quantities {
        let decimal = Decimal::of(names.iter().map(String::as_str));
        let numbers = entries.values().map(|Entry { labels, row }| match &labels[..] {
            [label] => decimal.parse(label).map_err(|problem| {
                table
                    .fault(*row, format!("the labels are read as numbers, and the label {problem}"))
            }),
            _ => Err(table.fault(*row, "a node can have several classes, but only one number")),
        });
        return numbers.collect::<Parsed<_>>().map(LabelValues::Numbers);
    }
    notices.extend(lookalikes::notice(names.iter().map(String::as_str), "classes"));
    if numbers > 1 && numbers + 1 == names.len() {
        let word = some_of(names.iter().filter(|name| !is_number(name)));
        notices.push(message!("the classes are numbers, but for {word}"));
    } else if options.missing_label == MissingLabel::Auto && names.iter().any(|name| name == "NA") {
        let way_out = Parameter::MissingLabel.set_to("NA");
        notices.push(message!("NA was read as a class; if it means no label, give ", way_out));
    }
    if several {
        notices.push("rows with several labels give their node several classes".into());
    } else if kind == LabelKind::Auto && numbers == names.len() && numbers > 20 {
        notices.push(message!("the {numbers} whole numbers were read as classes"));
    } else if names.iter().any(|name| name.contains('|')) {
        let way_out = Parameter::LabelKind.set_to("multi-label");
        notices.push(message!("a label with | in it is one class; to split it, give ", way_out));
    }
    // pandas writes whole numbers as 1.0 once their column has a gap.
    if let Some(whole) = spelling::whole_numbers(names.iter().map(String::as_str)) {
        let named = |own: &Vec<u32>| Vec::from_iter(own.iter().map(|&at| &whole[at as usize]));
        classes = Classes::from_names(&Vec::from_iter(classes.of_node.iter().map(named)));
    }
    Ok(LabelValues::Classes(classes))
}

/// Those of the `distinct` labels of some `nodes` that mean "no label".
fn missing_markers<'a>(
    distinct: &'a [String],
    nodes: usize,
    kind: LabelKind,
    asked: &MissingLabel,
) -> Parsed<BTreeSet<&'a str>> {
    const WORDS: [&str; 10] = [
        "unknown",
        "unlabelled",
        "unlabeled",
        "missing",
        "?",
        "nan",
        "null",
        "n/a",
        "#n/a",
        "<na>",
    ];
    let is_marker = |label: &&String| match asked {
        MissingLabel::Auto => WORDS.iter().any(|word| label.eq_ignore_ascii_case(word)),
        MissingLabel::None => false,
        MissingLabel::Value(value) => {
            *label == value || plain(value).is_some_and(|number| plain(label) == Some(number))
        }
    };
    let (mut markers, mut kept): (Vec<&String>, Vec<&String>) =
        distinct.iter().partition(is_marker);
    // Among words, `NA` and `none` may be classes.
    let (gaps, present): (Vec<&String>, Vec<&String>) =
        kept.iter().partition(|label| is_missing(label));
    let are_numbers = !present.is_empty() && present.iter().all(|label| is_number(label));
    if are_numbers || kind == LabelKind::Numbers {
        markers.extend(gaps);
        kept = present;
    }
    let may_be_codes = match kind {
        LabelKind::Auto => are_codes(&kept, nodes),
        kind => kind != LabelKind::Numbers,
    };
    if *asked == MissingLabel::Auto && may_be_codes {
        markers.extend(minus_one_marker(&kept)?);
    }
    Ok(markers.into_iter().map(String::as_str).collect())
}

/// The label -1, if it stands beside classes that do not include negative numbers. Beside one
/// other class it is the second, and beside 0 and 1 it may be a third.
fn minus_one_marker<'a>(labels: &[&'a String]) -> Parsed<Option<&'a String>> {
    let (minus_one, others): (Vec<&String>, Vec<&String>) =
        labels.iter().partition(|label| plain(label) == Some(-1.0));
    let mut codes = Vec::from_iter(others.iter().filter_map(|label| plain(label)));
    codes.sort_by(f64::total_cmp);
    if minus_one.is_empty() || others.len() < 2 || codes.first().is_some_and(|&least| least < 0.0) {
        return Ok(None);
    }
    if others.len() == 2 && codes == [0.0, 1.0] {
        return Err(Fault::new(message!(
            "the labels are -1, 0 and 1, so -1 may be a class or mean no label; give ",
            Parameter::MissingLabel.set_to("-1"),
            " to leave those nodes out, or ",
            Parameter::MissingLabel.set_to("none"),
            " for three classes"
        )));
    }
    Ok(Some(minus_one[0]))
}

fn left_out_notice(
    nodes: usize,
    markers: &BTreeSet<&str>,
    asked: &MissingLabel,
) -> Option<Message> {
    let (left_out, words) = (count(nodes, "node"), some_of(markers));
    (nodes > 0).then(|| match asked {
        MissingLabel::Auto if !markers.iter().all(|marker| is_missing(marker)) => message!(
            "left out {left_out} whose label is empty or marked as missing ({words}); ",
            Parameter::MissingLabel.set_to("none"),
            " keeps such a mark as a class"
        ),
        _ => message!("left out {left_out} whose label is empty or missing"),
    })
}

/// Whether distinct numbers stand for classes: they are whole, and either few, or counted up from
/// 0 or 1 with several nodes to each.
fn are_codes(numbers: &[impl AsRef<str>], nodes: usize) -> bool {
    let whole = |name: &str| Decimal::Point.parse(name).ok().filter(|number| number.fract() == 0.0);
    let codes: Option<Vec<f64>> = numbers.iter().map(|name| whole(name.as_ref())).collect();
    codes.is_some_and(|codes| {
        let counted = codes.iter().all(|code| (-1.0..=codes.len() as f64).contains(code));
        codes.len() <= 20 || (counted && 5 * codes.len() <= nodes)
    })
}
