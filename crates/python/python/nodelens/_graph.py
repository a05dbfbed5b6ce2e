"""A graph, and the mapping between its Python ids and the native module's text ids."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, given, is_path, to_json
from ._columns import Column, Frame, column_of, plain_texts
from ._edges import Edges, distinct_texts, edges_of

_FILE_KEYWORDS = ("format", "header", "separator")
GRAPH_KEYWORDS = (
    *("directed", "weights", "weight_kind", "time", "source", "target"),
    *("two_sided", "one_sided", "edge_attributes", "literal_ids", *_FILE_KEYWORDS),
)
"""The keywords of `Graph` that say only how a graph itself is read."""


class Graph:
    """A graph with its attributes, converted once so that several calls can share it.

    Args:
        data: A path, a networkx or igraph graph, a SciPy sparse adjacency matrix, a pandas or
            polars frame of edges, or an array or list of (source, target) pairs.
        attributes: What is known about the nodes: a path, a frame, a networkx or igraph graph, a
            mapping from nodes to vectors or records, an array, a SciPy matrix, or a list of those.
            `(ids, rows)` gives the rows of an array or a matrix their ids.
        edge_attributes: Columns or edge attributes to sum up for each node, as attributes.
        directed: Whether edges have a direction. By default, only those of a directed networkx
            or igraph graph do.
        two_sided: Whether sources and targets are two kinds of node. By default the data tells.
        weights: A column or edge attribute, one number per edge, or None. "auto" takes what is
            named as a weight, and the values of a matrix.
        weight_kind: "strength" or "distance". By default the name of the weights tells.
        time: When each edge appeared, given like `weights`. Link prediction then splits by it.
        split_column: A column of "train", "validation" and "test", in the edges or the labels.
        source: The column of sources, in a frame or a file.
        target: The column of targets.
        name: What reports call the graph.
        threads: The threads that build it. The default is one per core.
        **reading: `literal_ids`; for a path `format`, `header`, `separator` and `encoding`; for
            attributes `id_column`, `ignore_columns`, `table_header`, and `names`: the column of
            readable names to show beside the ids, which no method reads.

    Attributes:
        ids: The nodes, as the objects that went in, and in the order of every result's rows.
            That is a networkx or igraph graph's own order, and else sorted. A file's ids are text,
            and so are those of two sides that share ids, such as "user:3" and "movie:3".
    """

    ids: list[Any]

    def __init__(
        self,
        data: Any,
        *,
        attributes: Any = None,
        edge_attributes: str | int | Iterable[str | int] | None = None,
        directed: bool | None = None,
        two_sided: bool | None = None,
        weights: Any = "auto",
        weight_kind: str | None = None,
        time: Any = None,
        split_column: str | int | None = None,
        source: str | int | None = None,
        target: str | int | None = None,
        name: str | None = None,
        threads: int | None = None,
        **reading: Any,
    ) -> None:
        # The native row of each of `ids`, unless it is the id's own position.
        self._rows: NDArray[np.intp] | None = None
        self._split_column = split_column
        of_tables = ("id_column", "ignore_columns", "names", "table_header")
        of_attributes = {name: reading.pop(name) for name in of_tables if name in reading}
        options = given(
            edge_attributes=as_list(edge_attributes),
            directed=directed,
            two_sided=two_sided,
            one_sided=two_sided is False or None,
            weights="none" if weights is None else weights,
            weight_kind=weight_kind,
            time=time,
            split_column=split_column,
            source=source,
            target=target,
        )
        with Call(threads) as call:
            if is_path(data):
                files = to_json({"path": data, "name": name, "options": options | reading})
                self._native = _native.Graph.read(files, call)
                self.ids = self._native.ids()
            elif unfit := [name for name in _FILE_KEYWORDS if name in reading]:
                raise TypeError(f"only a file is read with {', '.join(unfit)}")
            else:
                edges = edges_of(data, directed, bool(two_sided))
                self._convert(edges, name or "graph", options | reading, call)
        if attributes is not None:
            from ._inputs import attach

            of_attributes |= given(attributes=attributes, encoding=reading.get("encoding"))
            self._native = attach(self, threads, of_attributes)._native

    def _convert(self, edges: Edges, name: str, options: dict[str, Any], call: Call) -> None:
        options = {"directed": edges.directed} | _by_position(options, edges.columns)
        texts = distinct_texts(edges.nodes or [])
        self._native, ends = _native.Graph.from_edges(name, edges, texts, to_json(options), call)
        if edges.nodes is None:
            self.ids = self._objects([edges.columns.columns[end] for end in ends or ()])
            return
        self.ids = edges.nodes
        if (sorted_texts := self._native.ids()) != texts:
            position = {text: at for at, text in enumerate(texts)}
            self._rows = np.argsort([position[text] for text in sorted_texts])

    def _objects(self, ends: list[Column]) -> list[Any]:
        """Each native id as the object in the columns of `ends` that it spells."""
        objects = {
            text: it for end in ends for text, it in zip(end.texts, end.objects, strict=True)
        }
        if not objects and (integers := self._native.integer_ids()) is not None:
            return integers
        return [objects[text] if text in objects else _number(text) for text in self._native.ids()]

    @property
    def sides(self) -> dict[str, list[Any]] | None:
        """The ids on each side by its name, or None unless the graph is two-sided."""
        if (sides := self._native.sides()) is None:
            return None
        nodes = list(zip(self.ids, self._in_order(np.array(sides[1])), strict=True))
        return {name: [n for n, side in nodes if side == at] for at, name in enumerate(sides[0])}

    @property
    def summary(self) -> str:
        """What was understood: nodes, edges, direction, weights, and what was merged."""
        return self._native.summary

    @property
    def notices(self) -> list[str]:
        """Anything else to know about the input."""
        return self._native.notices

    @property
    def edges(self) -> NDArray[Any]:
        """The ids of each distinct edge's source and target, with the shape (m, 2)."""
        are_small = all(type(node) is int and node.bit_length() < 64 for node in self.ids)
        ids = np.fromiter(self.ids, np.int64 if are_small else object)
        return self._by_row(ids)[self._native.ends().reshape(-1, 2)]

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """The weight of each of `edges`, or None if the graph is unweighted."""
        return self._native.weights()

    def __repr__(self) -> str:
        return "\n".join([f"<nodelens.Graph: {self.summary}>", *self.notices])

    def _in_order(self, values: NDArray[Any]) -> NDArray[Any]:
        """Native rows, in the order of `ids`."""
        return values if self._rows is None else values[self._rows]

    def _by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """The inverse of `_in_order`."""
        return values if self._rows is None else values[np.argsort(self._rows)]

    @cached_property
    def _text_of(self) -> dict[Any, str]:
        texts = self._in_order(np.array(self._native.ids(), object))
        return dict(zip(self.ids, texts, strict=True))

    @cached_property
    def _is_numbered(self) -> bool:
        """Whether `ids` are 0, 1, 2 and so on, in that order."""
        return self._texts(self.ids) == [str(number) for number in range(len(self.ids))]

    def _texts(self, ids: Iterable[Any]) -> list[str]:
        """The native ids for `ids`. The number 7 also finds a file's node "7"."""
        known = self._text_of
        return [known[node] if node in known else str(node) for node in ids]

    def _with_dataset(self, native: _native.Graph) -> "Graph":
        """The same nodes, with other edges or inputs."""
        other = copy.copy(self)
        other._native = native
        return other


def as_graph(data: Any, threads: int | None) -> Graph:
    """`data`, converted unless it is a `Graph` already."""
    return data if isinstance(data, Graph) else Graph(data, threads=threads)


def as_list(columns: Any) -> list[Any] | None:
    """One column or several."""
    return [columns] if isinstance(columns, str | int) else columns and list(columns)


def _by_position(options: dict[str, Any], frame: Frame) -> dict[str, Any]:
    """The `options`, with weights and times that were given as values added to `frame`, and with
    the columns whose names are numbers asked for by position."""

    def asked(column: Any) -> Any:
        is_name = isinstance(column, Integral) or (isinstance(column, str) and column.isdigit())
        return (
            frame.names.index(str(column)) + 1 if is_name and str(column) in frame.names else column
        )

    options = dict(options)
    for name in ("weights", "time"):
        if name in options and not isinstance(options[name], str | Integral):
            frame.columns.append(column_of(options[name], plain_texts))
            frame.names.append(f"{name}=")
            options[name] = len(frame.names)
        elif name in options:
            options[name] = asked(options[name])
    for name in {"source", "target", "split_column"} & options.keys():
        options[name] = asked(options[name])
    options["edge_attributes"] = [asked(column) for column in options.get("edge_attributes", [])]
    return options


def _number(text: str) -> int | float | str:
    """The number that a native id spells, unless it has the prefix of a side."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
