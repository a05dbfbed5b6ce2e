"""What comes with a graph: embeddings, features, labels and pairs, each joined to it by id."""

import csv
import io
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ._call import is_path, to_json
from ._edges import is_missing
from ._graph import Graph
from ._nodes import Embedding
from ._table import Incoming, Table

LabelInput: TypeAlias = tuple[str | bytes, str]
"""A path or CSV, with the JSON of how to read it."""


@dataclass
class Attachments:
    """The inputs of a comparison, as the native module reads them. Text is a path."""

    embeddings: list[tuple[str, str | Incoming]]
    feature_table: str | Incoming | None
    table_options: str
    labels: LabelInput | None
    communities: LabelInput | None
    pairs: str | list[list[str]] | None


def named_tables(tables: Any, graph: Graph) -> list[tuple[str, str | Incoming]]:
    """One table, a list of them, or a mapping from their names."""
    if tables is None:
        return []
    if isinstance(tables, Mapping) and all(map(_is_table, tables.values())):
        return [(str(name), table_input(table, graph)) for name, table in tables.items()]
    if not (isinstance(tables, list | tuple) and all(map(_is_table, tables))):
        tables = [tables]
    names = [_default_name(table) for table in tables]
    return [
        (name if names.count(name) == 1 else f"{name} {number}", table_input(table, graph))
        for number, (name, table) in enumerate(zip(names, tables, strict=True), 1)
    ]


def table_input(table: Any, graph: Graph) -> str | Incoming:
    """A path, a `Table`, a frame, a mapping from nodes to vectors, or an array."""
    if is_path(table):
        return str(os.fspath(table))
    columns = None
    if isinstance(table, Table):
        ids, columns, values = table.ids, table.columns, table.to_numpy()
    elif hasattr(table, "columns"):
        ids, columns = _split_frame(table)
        values = table[columns].to_numpy()
    elif isinstance(table, Mapping):
        ids, values = list(table), np.array(list(table.values()))
    else:
        ids, values = _positions(table, graph), np.asarray(table)
    values = np.ascontiguousarray(values[:, None] if values.ndim == 1 else values, np.float64)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"a table is nodes by columns, got the shape {values.shape}")
    names = list(map(str, columns or [f"d{number + 1}" for number in range(values.shape[1])]))
    if ids is graph.ids:
        return graph._native, names, graph._by_row(values)
    return graph._texts(ids), names, values


def label_input(labels: Any, graph: Graph, options: dict[str, Any]) -> LabelInput | None:
    """A path, a mapping, a pandas series, a frame or an array.

    All but a path are written as CSV, so that one reader holds the rules for labels.
    """
    if labels is None:
        return None
    if is_path(labels):
        return str(os.fspath(labels)), to_json(options)
    options = options | {"header": True}
    if hasattr(labels, "columns"):
        ids, names = _split_frame(labels, options.pop("id_column", None))
        rows = list(zip(*(labels[name].to_list() for name in names), strict=True))
    else:
        if hasattr(labels, "items"):
            ids, values = [node for node, _ in labels.items()], [v for _, v in labels.items()]
        else:
            ids, values = _positions(labels, graph), list(labels)
        if getattr(labels, "ndim", 1) != 1:
            raise ValueError("give each node one label, or a list or set of its classes")
        rows = [tuple(v) if isinstance(v, list | set | np.ndarray) else (v,) for v in values]
        # Columns of one name give a node several classes.
        name = getattr(labels, "name", None) or "label"
        names = ["label" if _is_id(name) else name] * max([1, *map(len, rows)])
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["id", *names])
    for node, row in zip(graph._texts(ids), rows, strict=True):
        cells = ["" if is_missing(label) else label for label in row]
        writer.writerow([node, *cells, *[""] * (len(names) - len(cells))])
    return text.getvalue().encode(), to_json(options)


def pair_input(pairs: Any, graph: Graph) -> str | list[list[str]] | None:
    """A path, or pairs of ids."""
    if pairs is None:
        return None
    return str(os.fspath(pairs)) if is_path(pairs) else [graph._texts(pair) for pair in pairs]


def _is_table(value: Any) -> bool:
    return is_path(value) or isinstance(value, Table | Mapping) or np.ndim(value) == 2


def _default_name(table: Any) -> str:
    if is_path(table):
        return Path(os.fspath(table).removesuffix(".gz")).stem
    return table.method if isinstance(table, Embedding) else "embedding"


def _is_id(column: object) -> bool:
    return str(column).lower() in ("id", "node")


def _split_frame(frame: Any, id_column: Any = None) -> tuple[list[Any], list[Any]]:
    """The ids, from the column named `id` or `node`, or else pandas' index or polars' first
    column; and the other columns."""
    names = list(frame.columns)
    if id_column is None:
        id_column = next(filter(_is_id, names), None if hasattr(frame, "index") else names[0])
    ids = frame.index if id_column is None else frame[id_column]
    return ids.to_list(), [name for name in names if name != id_column]


def _positions(values: Any, graph: Graph) -> list[Any]:
    """The ids of rows that have none, where there is no doubt about them."""
    if len(values) != len(graph.ids) or not graph._is_numbered:
        raise ValueError(
            "rows are joined by id, so rows without ids fit only a graph whose nodes are 0, 1, 2 "
            "and so on in that order, with one row each; pass dict(zip(ids, rows))"
        )
    return graph.ids
