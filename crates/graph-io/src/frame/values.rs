//! One typed column, and its readings as text, numbers and lists.

use std::borrow::Cow;
use std::ops::Range;

use nodelens_graph_core::{IdInterner, NodeIds};

use crate::text::numbers::{self, Decimal};

/// The values of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Whole numbers, without gaps.
    Integers(Vec<i64>),
    /// Numbers, and NaN for a gap. A time is its seconds since 1970.
    Numbers(Vec<f64>),
    /// Values that are declared to be text, even if they look like numbers.
    Texts(Texts),
    /// Text of no declared type, which may spell numbers, truth values or dates.
    Cells(Texts),
    /// A list in each row.
    Lists {
        /// Row `i` has the items `offsets[i]..offsets[i + 1]`.
        offsets: Vec<usize>,
        /// The items of all rows.
        items: Box<Values>,
    },
}

impl Default for Values {
    fn default() -> Self {
        Self::Integers(Vec::new())
    }
}

/// Texts, of which each distinct one is stored once.
#[derive(Debug, Clone, PartialEq)]
pub struct Texts {
    /// The distinct texts.
    pub names: NodeIds,
    /// Each row's index into `names`, or [`Texts::GAP`].
    pub codes: Vec<u32>,
}

impl Texts {
    /// The code of a row without a value.
    pub const GAP: u32 = u32::MAX;

    /// A row for each of `names`.
    pub fn distinct(names: NodeIds) -> Self {
        Self { codes: (0..names.len() as u32).collect(), names }
    }

    /// The text of a row, which is empty at a gap.
    pub fn get(&self, row: usize) -> &str {
        match self.codes[row] {
            Self::GAP => "",
            code => self.names.get(code),
        }
    }

    /// The same rows with other names. Those that become equal merge, and an empty one is a gap.
    pub(crate) fn renamed<S: AsRef<str>>(mut self, names: impl IntoIterator<Item = S>) -> Self {
        let new = Self::from_iter(names);
        self.recode(&new.codes);
        Self { names: new.names, codes: self.codes }
    }

    /// Replaces each code by its entry in `new_codes`.
    pub(crate) fn recode(&mut self, new_codes: &[u32]) {
        for code in self.codes.iter_mut().filter(|code| **code != Self::GAP) {
            *code = new_codes[*code as usize];
        }
    }

    /// The first row that holds the name with this code.
    pub(crate) fn first_row(&self, code: usize) -> usize {
        self.codes.iter().position(|&own| own as usize == code).unwrap_or(0)
    }
}

/// An empty text is a gap.
impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut builder = TextsBuilder::default();
        texts.into_iter().for_each(|text| builder.push(text.as_ref()));
        builder.finish()
    }
}

/// Collects [`Texts`], one row at a time.
#[derive(Debug, Default)]
pub(crate) struct TextsBuilder {
    names: IdInterner,
    pub codes: Vec<u32>,
}

impl TextsBuilder {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.codes.push(if text.is_empty() { Texts::GAP } else { self.names.intern(text) });
    }

    fn append(&mut self, mut texts: Texts) {
        texts.recode(&Vec::from_iter(texts.names.iter().map(|name| self.names.intern(name))));
        append(&mut self.codes, texts.codes);
    }

    pub fn finish(self) -> Texts {
        Texts { names: self.names.finish(), codes: self.codes }
    }
}

/// Appends without leaving spare room, which for the largest columns would be a lot.
fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() {
        *all = more;
    } else {
        all.reserve_exact(more.len());
        all.append(&mut more);
    }
}

impl Values {
    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(values) => values.len(),
            Self::Numbers(values) => values.len(),
            Self::Texts(texts) | Self::Cells(texts) => texts.codes.len(),
            Self::Lists { offsets, .. } => offsets.len().saturating_sub(1),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Lists of `width` numbers each, from the rows of a matrix.
    pub fn vectors(numbers: Vec<f64>, width: usize) -> Self {
        let offsets = (0..=numbers.len()).step_by(width.max(1)).collect();
        Self::Lists { offsets, items: Box::new(Self::Numbers(numbers)) }
    }

    /// A row as a file would spell it. A gap is empty.
    pub(crate) fn cell(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Integers(values) => values[row].to_string().into(),
            Self::Numbers(values) if values[row].is_nan() => "".into(),
            Self::Numbers(values) => numbers::spell(values[row]).into(),
            Self::Texts(texts) | Self::Cells(texts) => texts.get(row).into(),
            Self::Lists { .. } => {
                format!("[{}]", Vec::from_iter(self.items(row)).join(", ")).into()
            }
        }
    }

    /// The items of a row's list, or its one value, without gaps.
    pub(crate) fn items(&self, row: usize) -> impl Iterator<Item = Cow<'_, str>> {
        let (items, range): (_, Range<usize>) = match self {
            Self::Lists { offsets, items } => (&**items, offsets[row]..offsets[row + 1]),
            single => (single, row..row + 1),
        };
        range.map(|at| items.cell(at)).filter(|item| !item.is_empty())
    }

    /// The rows as a file would spell them.
    pub(crate) fn texts(&self) -> Cow<'_, Texts> {
        match self {
            Self::Texts(texts) | Self::Cells(texts) => Cow::Borrowed(texts),
            _ => Cow::Owned((0..self.len()).map(|row| self.cell(row)).collect()),
        }
    }

    pub(crate) fn into_texts(self) -> Texts {
        match self {
            Self::Texts(texts) | Self::Cells(texts) => texts,
            other => other.texts().into_owned(),
        }
    }

    /// Whether the values, or the items of the lists, are declared to be text.
    pub(crate) fn is_declared_text(&self) -> bool {
        match self {
            Self::Lists { items, .. } => items.is_declared_text(),
            other => matches!(other, Self::Texts(_)),
        }
    }

    /// The rows as numbers, with NaN for a gap. `parse` reads text, and the first row that it
    /// refuses comes back with its complaint.
    pub(crate) fn numbers<E>(
        &self,
        parse: impl Fn(&str, Decimal) -> Result<f64, E>,
    ) -> Result<Cow<'_, [f64]>, (usize, E)> {
        match self {
            Self::Integers(values) => Ok(values.iter().map(|&value| value as f64).collect()),
            Self::Numbers(values) => Ok(values.into()),
            _ => {
                let texts = self.texts();
                let decimal = Decimal::of(texts.names.iter());
                let parsed = texts.names.iter().enumerate().map(|(code, name)| {
                    parse(name, decimal).map_err(|problem| (texts.first_row(code), problem))
                });
                let parsed: Vec<f64> = parsed.collect::<Result<_, _>>()?;
                let number = |&code: &u32| parsed.get(code as usize).copied().unwrap_or(f64::NAN);
                Ok(texts.codes.iter().map(number).collect())
            }
        }
    }

    /// Lists, by cutting each text into items.
    pub(crate) fn split<'a>(texts: &'a Texts, cut: impl Fn(&'a str) -> Vec<&'a str>) -> Self {
        let (mut offsets, mut items) = (vec![0], TextsBuilder::default());
        for row in 0..texts.codes.len() {
            let own = cut(texts.get(row));
            own.into_iter().filter(|item| !item.is_empty()).for_each(|item| items.push(item));
            offsets.push(items.codes.len());
        }
        Self::Lists { offsets, items: Box::new(Self::Cells(items.finish())) }
    }

    /// The rows of all `parts`, one after another. Parts of different types meet as text.
    pub(crate) fn concatenate(mut parts: Vec<Self>) -> Self {
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_default();
        }
        let all = |is: fn(&Self) -> bool| parts.iter().all(is);
        let (rows, is_text) = (parts.iter().map(Self::len).sum(), all(Self::is_declared_text));
        let mut joined = if all(|part| matches!(part, Self::Integers(_))) {
            Self::Integers(Vec::with_capacity(rows))
        } else if all(|part| matches!(part, Self::Numbers(_))) {
            Self::Numbers(Vec::with_capacity(rows))
        } else if all(|part| matches!(part, Self::Lists { .. })) {
            Self::Lists { offsets: vec![0], items: Box::default() }
        } else {
            let mut texts = TextsBuilder::default();
            parts.into_iter().for_each(|part| texts.append(part.into_texts()));
            return if is_text { Self::Texts(texts.finish()) } else { Self::Cells(texts.finish()) };
        };
        let mut all_items = Vec::new();
        for part in parts {
            match (&mut joined, part) {
                (Self::Integers(all), Self::Integers(more)) => all.extend(more),
                (Self::Numbers(all), Self::Numbers(more)) => all.extend(more),
                (Self::Lists { offsets: all, .. }, Self::Lists { offsets, items }) => {
                    let start = all[all.len() - 1];
                    all.extend(offsets.iter().skip(1).map(|end| start + end));
                    all_items.push(*items);
                }
                _ => unreachable!("the parts are of one type"),
            }
        }
        if let Self::Lists { items, .. } = &mut joined {
            **items = Self::concatenate(all_items);
        }
        joined
    }
}
