"""What comes with a graph: labels, embeddings, features and pairs, each joined to it by id."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._call import Call, given, is_path, to_json
from ._columns import Column, Frame, coded, frame_of, is_frame, plain_texts
from ._edges import by_name, frame_from, node_attributes
from ._graph import GRAPH_KEYWORDS, Graph, as_list
from ._table import Incoming, Table

READING_KEYWORDS = (
    *GRAPH_KEYWORDS,
    *("attributes", "id_column", "ignore_columns", "names", "table_header", "encoding"),
)
"""The keywords that say how a graph and its attributes are read."""

Input: TypeAlias = tuple[str | Incoming | Frame, str | None]
"""A path or a table, and its name. A file needs none."""


@dataclass
class Inputs:
    """What comes with a graph, as the native module reads it."""

    attributes: list[Input]
    labels: Input | None
    embeddings: list[Input]
    feature_table: Input | None
    communities: Input | None
    pairs: Input | None


def dataset(graph: Any, threads: int | None = None, **reading: Any) -> Graph:
    """`graph`, with all that the keywords of `reading` give or say.

    They are the keywords of `Graph`, the fields of `Inputs`, and the options for reading those.
    None is the default of each, except that `weights=None` means none, as it does for `Graph`.
    """
    if reading.get("weights", "auto") is None:
        reading["weights"] = "none"
    reading = given(**reading)
    of_graph = {name: reading.pop(name) for name in GRAPH_KEYWORDS if name in reading}
    if not isinstance(graph, Graph):
        # A position cannot mean a column of both the labels and the edges.
        split = reading.get("split_column")
        split = split if "labels" not in reading or isinstance(split, str) else None
        of_graph |= given(split_column=split, encoding=reading.get("encoding"))
        graph = Graph(graph, threads=threads, **of_graph)
    elif of_graph:
        raise TypeError(f"this graph is read already; give {', '.join(of_graph)} to `Graph`")
    return attach(graph, threads, given(split_column=graph._split_column) | reading)


def attach(graph: Graph, threads: int | None, reading: dict[str, Any]) -> Graph:
    """`graph` with the fields of `Inputs` that are in `reading`. The rest are their options."""
    reading = reading | given(ignore_columns=as_list(reading.get("ignore_columns")))

    def one(name: str, convert: Any) -> Input | None:
        data = reading.pop(name, None)
        if data is None:
            return None
        return (os.fspath(data), None) if is_path(data) else (convert(data, graph), name)

    inputs = Inputs(
        attributes=_all_attributes(reading.pop("attributes", []), graph),
        labels=one("labels", _labels),
        embeddings=_embeddings(reading.pop("embeddings", []), graph),
        feature_table=one("feature_table", _table),
        communities=one("communities", _labels),
        pairs=one("pairs", _pairs),
    )
    with Call(threads) as call:
        return graph._with_dataset(graph._native.attach(inputs, to_json(reading), call))


def _embeddings(tables: Any, graph: Graph) -> list[Input]:
    """One table, a list of them, or a mapping from their names."""

    def named(table: Any, name: str | None) -> Input:
        if is_path(table):
            return os.fspath(table), name
        return _table(table, graph), name or getattr(table, "__dict__", {}).get(
            "method", "embedding"
        )

    if isinstance(tables, Mapping) and all(map(_is_table, tables.values())):
        return [named(table, str(name)) for name, table in tables.items()]
    if isinstance(tables, list | tuple) and all(map(_is_table, tables)):
        return [named(table, None) for table in tables]
    return [named(tables, None)]


def _is_table(value: Any) -> bool:
    is_known = is_path(value) or is_frame(value) or isinstance(value, Table | Mapping)
    return is_known or np.ndim(value) == 2


def _table(table: Any, graph: Graph) -> Incoming | Frame:
    """A `Table`, a frame, a mapping from nodes to vectors, or an array."""
    if is_frame(table):
        return frame_of(table, graph._texts)
    columns = None
    if isinstance(table, Table):
        ids, columns, values = table.ids, table.columns, table.to_numpy()
    elif isinstance(table, Mapping):
        ids, values = list(table), np.array(list(table.values()))
    else:
        ids, values = _positions(len(table), graph), np.asarray(table)
    values = np.ascontiguousarray(values[:, None] if values.ndim == 1 else values, np.float64)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"a table is nodes by columns, got the shape {values.shape}")
    names = columns or [f"d{number + 1}" for number in range(values.shape[1])]
    if ids is graph.ids:
        return graph._native, names, graph._by_row(values)
    return graph._texts(ids), names, values


def _labels(labels: Any, graph: Graph) -> Frame:
    """A mapping, a series, a frame, an array, or a graph whose nodes have attributes."""
    if (attributes := node_attributes(labels)) is not None:
        return _keyed(*attributes, graph)
    if is_frame(labels):
        return frame_of(labels, graph._texts)
    if isinstance(labels, Mapping):
        ids, values = list(labels), labels.values()
    elif hasattr(type(labels), "iloc"):
        ids, values = labels.index.to_list(), labels
    else:
        ids, values = _positions(len(labels), graph), labels
    if getattr(labels, "ndim", 1) != 1:
        raise ValueError("give each node one label, or a list or set of its classes")
    return _keyed(ids, {getattr(labels, "name", None) or "label": values}, graph)


def _all_attributes(tables: Any, graph: Graph) -> list[Input]:
    """One table of attributes, or a list of them."""

    def is_one(table: Any) -> bool:
        return isinstance(table, tuple) or node_attributes(table) is not None or _is_table(table)

    if not (isinstance(tables, list) and all(map(is_one, tables))):
        tables = [tables]
    return [
        (os.fspath(table), None) if is_path(table) else (_attributes(table, graph), "attributes")
        for table in tables
    ]


def _attributes(table: Any, graph: Graph) -> Incoming | Frame:
    """Anything that `Graph` takes as attributes, but for a path and a list."""
    if (attributes := node_attributes(table)) is not None:
        return _keyed(*attributes, graph)
    if is_frame(table) or isinstance(table, Table):
        return _table(table, graph)
    if hasattr(type(table), "to_frame") and hasattr(type(table), "iloc"):
        return _keyed(table.index.to_list(), {table.name or "value": table}, graph)
    if isinstance(table, Mapping):
        rows = list(table.values())
        are_records = all(isinstance(row, Mapping) for row in rows)
        return _keyed(list(table), by_name(rows) if are_records else {"value": rows}, graph)
    ids, matrix = table if isinstance(table, tuple) else (None, table)
    if not hasattr(matrix, "tocoo"):
        matrix = np.asarray(matrix)
    ids = _positions(matrix.shape[0], graph) if ids is None else list(ids)
    if len(ids) != matrix.shape[0]:
        raise ValueError(f"{len(ids)} ids were given for {matrix.shape[0]} rows")
    if isinstance(matrix, np.ndarray):
        dense = matrix.reshape(len(ids), -1).T
        return _keyed(ids, {f"d{at}": it for at, it in enumerate(dense, 1)}, graph)
    cells = matrix.tocoo()
    columns = [
        coded(cells.row, ids, graph._texts),
        coded(cells.col, list(range(matrix.shape[1])), plain_texts),
        Column("numbers", cells.data.astype(np.float64, copy=False)),
    ]
    return Frame(["id", "attribute", "value"], columns)


def _keyed(ids: list[Any], columns: Mapping[Any, Any], graph: Graph) -> Frame:
    frame = frame_from(columns)
    return Frame(["id", *frame.names], [_ids(ids, graph), *frame.columns])


def _pairs(pairs: Any, graph: Graph) -> Frame:
    """A frame, or pairs of ids."""
    if is_frame(pairs):
        return frame_of(pairs, graph._texts)
    pairs = [tuple(pair) for pair in pairs]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("a pair is two ids")
    return Frame(["source", "target"], [_ids([it[end] for it in pairs], graph) for end in (0, 1)])


def _ids(ids: list[Any], graph: Graph) -> Column:
    return coded(np.arange(len(ids)), ids, graph._texts, is_text=True)


def _positions(rows: int, graph: Graph) -> list[Any]:
    """The ids of rows that have none, where there is no doubt about them."""
    if rows != len(graph.ids) or not graph._is_numbered:
        raise ValueError(
            "rows are joined by id, so rows without ids fit only a graph whose nodes are 0, 1, 2 "
            "and so on in that order, with one row each; pass dict(zip(ids, rows))"
        )
    return graph.ids
