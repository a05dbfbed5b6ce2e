//! The crate's error type, and the checks that raise it.

use nodelens_graph_core::{Cancelled, LabelValues, Labels, NodeIds, NodeTable};
use nodelens_numerics::dense::NoConvergence;

/// Why an embedding could not be scored.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("`{name}` must be {rule}, got {value}")]
    Setting { name: &'static str, rule: String, value: String },
    #[error("the table has {rows} rows for {nodes} nodes; give it one row per node")]
    RowCount { rows: usize, nodes: usize },
    #[error("the table has {found:?} in the row of node {expected:?}; join its rows by id first")]
    RowOrder { expected: String, found: String },
    #[error("the table has no columns")]
    NoColumns,
    #[error("node number {node} is named, but there are only {nodes} nodes")]
    UnknownNode { node: u32, nodes: usize },
    #[error("{task} needs {needs}")]
    Unsuitable { task: &'static str, needs: String },
    #[error("{}", leak(.columns, .table, .labels))]
    LabelInInput { columns: Vec<String>, table: String, labels: String },
    #[error(transparent)]
    Communities(nodelens_node_features::Error),
    #[error(transparent)]
    Algebra(#[from] NoConvergence),
    #[error(transparent)]
    Model(nodelens_models::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn leak(columns: &[String], table: &str, labels: &str) -> String {
    let named = Vec::from_iter(columns.iter().take(3).map(|name| format!("{name:?}"))).join(", ");
    let (found, them) = match columns.len() {
        1 => (format!("the column {named} of {table} is"), "it"),
        2 | 3 => (format!("the columns {named} of {table} are"), "them"),
        all => (format!("the columns {named} and {} more of {table} are", all - 3), "them"),
    };
    format!("{found} the label {labels:?} itself, so any score would be perfect; remove {them}")
}

impl From<nodelens_node_features::Error> for Error {
    fn from(error: nodelens_node_features::Error) -> Self {
        match error {
            nodelens_node_features::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Communities(other),
        }
    }
}

impl From<nodelens_models::Error> for Error {
    fn from(error: nodelens_models::Error) -> Self {
        match error {
            nodelens_models::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Model(other),
        }
    }
}

/// Fails unless the setting `name` is `valid`, which `rule` puts in words.
fn check_setting(
    valid: bool,
    name: &'static str,
    rule: &str,
    value: impl ToString,
) -> Result<(), Error> {
    if valid {
        Ok(())
    } else {
        Err(Error::Setting { name, rule: rule.into(), value: value.to_string() })
    }
}

/// Fails unless the setting `name` lies from `least` to `most`.
pub(crate) fn check_range<T: PartialOrd + std::fmt::Display>(
    name: &'static str,
    value: T,
    least: T,
    most: T,
) -> Result<(), Error> {
    check_setting(least <= value && value <= most, name, &format!("from {least} to {most}"), value)
}

/// Fails if the setting `name` is below `least`.
pub(crate) fn check_at_least(name: &'static str, value: usize, least: usize) -> Result<(), Error> {
    check_setting(value >= least, name, &format!("at least {least}"), value)
}

/// Fails unless the `share` called `name` is positive, and with that for `validation` leaves a rest.
pub(crate) fn check_shares(name: &'static str, share: f64, validation: f64) -> Result<(), Error> {
    check_setting(0.0 < share && share < 1.0, name, "between 0 and 1", share)?;
    let rule = format!("at least 0 and less than 1 − `{name}`");
    check_setting(validation >= 0.0 && share + validation < 1.0, "validation", &rule, validation)
}

/// Fails unless `table` has columns.
pub(crate) fn check_columns(table: &NodeTable) -> Result<(), Error> {
    if table.columns().is_empty() { Err(Error::NoColumns) } else { Ok(()) }
}

/// Fails unless `table` has columns, and the rows of `ids` in their order.
pub(crate) fn check_rows(ids: &NodeIds, table: &NodeTable) -> Result<(), Error> {
    check_columns(table)?;
    if ids == table.ids() {
        return Ok(());
    }
    Err(match ids.iter().zip(table.ids().iter()).find(|(expected, found)| expected != found) {
        Some((expected, found)) => {
            Error::RowOrder { expected: expected.into(), found: found.into() }
        }
        None => Error::RowCount { rows: table.ids().len(), nodes: ids.len() },
    })
}

/// Fails if one of `named` is not below `nodes`.
pub(crate) fn check_nodes(named: &[u32], nodes: usize) -> Result<(), Error> {
    let unknown = named.iter().find(|&&node| node as usize >= nodes);
    unknown.map_or(Ok(()), |&node| Err(Error::UnknownNode { node, nodes }))
}

/// The one of `choices` that the setting `name` calls `value`.
pub(crate) fn choose<T: Copy>(
    name: &'static str,
    value: &str,
    choices: &[(&str, T)],
) -> Result<T, Error> {
    let chosen = choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1);
    chosen.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        Error::Setting { name, rule: format!("one of {}", names.join(", ")), value: value.into() }
    })
}

/// Fails unless `labels` gives a value to each node that it names, among `nodes` nodes.
pub(crate) fn check_labels(labels: &Labels, nodes: usize) -> Result<(), Error> {
    check_nodes(&labels.nodes, nodes)?;
    let whole = match &labels.values {
        LabelValues::Numbers(numbers) => numbers.len() == labels.nodes.len(),
        LabelValues::Classes(classes) => {
            let is_named = |&last: &u32| (last as usize) < classes.names.len();
            let is_valid =
                |own: &Vec<u32>| own.is_sorted_by(|a, b| a < b) && own.last().is_some_and(is_named);
            classes.of_node.len() == labels.nodes.len() && classes.of_node.iter().all(is_valid)
        }
    };
    let needs = || format!("one value for each node that the labels {:?} name", labels.name);
    whole.then_some(()).ok_or_else(|| Error::Unsuitable { task: "scoring", needs: needs() })
}
