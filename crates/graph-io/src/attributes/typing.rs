//! Decides whether a column holds numbers or categories.

use std::borrow::Cow;

use nodelens_graph_core::{AttributeValues, Parameter, message};

use crate::error::Parsed;
use crate::frame::{Table, Texts, Values};
use crate::text::numbers::{self, Decimal, is_missing, is_number};
use crate::text::{names, spelling, times};
use crate::wording::quote;

/// The values of a column, row by row. `ignoring` is what would leave a faulty column out.
pub(crate) fn typed(
    table: &Table,
    column: usize,
    ignoring: Option<Parameter>,
) -> Parsed<AttributeValues> {
    typed_values(&table.columns[column], table.heading.name(column)).map_err(|(row, problem)| {
        let label = table.heading.label(column);
        let way_out = ignoring.map(|it| table.heading.argument(it, column));
        let way_out = way_out.map(|it| message!("; mend that, or leave the column out with ", it));
        table.fault(row, message!("in column {label}, {problem}", way_out.unwrap_or_default()))
    })
}

/// Like [`typed`]. A fault is a row, and what is wrong with it.
pub(super) fn typed_values(
    values: &Values,
    name: &str,
) -> Result<AttributeValues, (usize, String)> {
    if holds_quantities(values, name) {
        Ok(AttributeValues::Numbers(quantities(values)?.into_owned()))
    } else {
        Ok(categories(values.texts().into_owned()))
    }
}

/// A column as finite numbers, and NaN for a gap.
pub(super) fn quantities(values: &Values) -> Result<Cow<'_, [f64]>, (usize, String)> {
    let numbers = values.numbers(parse)?;
    match numbers.iter().position(|number| number.is_infinite()) {
        Some(row) => Err((row, "a number is not finite".to_owned())),
        None => Ok(numbers),
    }
}

fn parse(cell: &str, decimal: Decimal) -> Result<f64, String> {
    match numbers::truth(cell).map(f64::from).or_else(|| times::date(cell)) {
        Some(number) => Ok(number),
        None if is_missing(cell) => Ok(f64::NAN),
        None if times::is_other_date(cell) => {
            Err(format!("the date {} is not written like 2024-01-31", quote(cell)))
        }
        None => decimal.parse(cell),
    }
}

/// Whether a column is numbers, truth values or dates. Whole numbers may be codes instead.
fn holds_quantities(values: &Values, name: &str) -> bool {
    let texts = match values {
        Values::Integers(_) => return !names::is_code(name),
        Values::Numbers(numbers) => {
            return !names::is_code(name)
                || numbers.iter().any(|number| number.fract().abs() > 0.0);
        }
        Values::Lists { .. } => return false,
        Values::Texts(texts) | Values::Cells(texts) => texts,
    };
    let cells = texts.names.iter().filter(|cell| !is_missing(cell));
    let all = |is: &dyn Fn(&str) -> bool| cells.clone().all(is);
    if all(&|cell| numbers::truth(cell).is_some())
        || all(&|cell| times::date(cell).is_some() || times::is_other_date(cell))
    {
        return true;
    }
    let is_code = names::is_code(name) || values.is_declared_text();
    if all(&is_number) {
        let is_padded = |cell: &str| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let are_whole =
            all(&|cell| numbers::plain(cell).is_some_and(|number| number.fract() == 0.0));
        return !(are_whole && (is_code || cells.clone().any(is_padded)));
    }
    // `$1,200` and `12 kg` are refused, where `12 Mill Lane` is a category.
    let has_few_letters = |cell: &&str| cell.chars().filter(|c| c.is_alphabetic()).count() <= 3;
    !names::is_code(name)
        && numbers::look_like_amounts(cells.clone())
        && 4 * cells.clone().filter(has_few_letters).count() >= 3 * cells.count()
}

fn categories(texts: Texts) -> AttributeValues {
    let old_names = texts.names.clone();
    let mut texts =
        texts.renamed(old_names.iter().map(|name| if is_missing(name) { "" } else { name }));
    if let Some(whole) = spelling::whole_numbers(texts.names.iter()) {
        texts = texts.renamed(whole);
    }
    let mut names = Vec::from_iter(texts.names.iter());
    names.sort_unstable();
    let ranks =
        Vec::from_iter(texts.names.iter().map(|name| names.partition_point(|&it| it < name)));
    AttributeValues::Categories {
        of_node: texts
            .codes
            .iter()
            .map(|&code| ranks.get(code as usize).map(|&at| at as u32))
            .collect(),
        names: names.into_iter().map(String::from).collect(),
    }
}

/// The values of some `rows`, with a gap where there is no row. Unused categories go.
pub(crate) fn select(
    values: &AttributeValues,
    rows: impl Iterator<Item = Option<usize>>,
) -> AttributeValues {
    match values {
        AttributeValues::Numbers(numbers) => AttributeValues::Numbers(
            rows.map(|row| row.map_or(f64::NAN, |row| numbers[row])).collect(),
        ),
        AttributeValues::Categories { names, of_node } => {
            let mut of_node = Vec::from_iter(rows.map(|row| of_node[row?]));
            let mut is_used = vec![false; names.len()];
            of_node.iter().flatten().for_each(|&code| is_used[code as usize] = true);
            let used =
                Vec::from_iter((0..names.len() as u32).filter(|&code| is_used[code as usize]));
            let rank = |code: u32| used.partition_point(|&other| other < code) as u32;
            of_node.iter_mut().flatten().for_each(|code| *code = rank(*code));
            let names = used.iter().map(|&code| names[code as usize].clone()).collect();
            AttributeValues::Categories { names, of_node }
        }
    }
}
