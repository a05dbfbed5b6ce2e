"""A graph, and the mapping between its Python ids and the native module's text ids."""

import copy
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, given, is_path, to_json
from ._edges import Reading, rows_of

GRAPH_KEYWORDS = (
    *("directed", "weights", "time", "source", "target"),
    *("format", "header", "separator"),
)
"""The keywords of `Graph` that say how a graph itself is read."""


class Graph:
    """A graph, converted once so that several calls can share it.

    Args:
        data: A path, a networkx or igraph graph, a SciPy sparse adjacency matrix, a pandas or
            polars frame of edges, or an array or list of (source, target) pairs.
        directed: Whether edges have a direction. By default, only those of a directed networkx
            or igraph graph do.
        weights: A column or edge attribute, one number per edge, or None. "auto" takes what is
            named as a weight, and the values of a matrix.
        time: When each edge appeared, given like `weights`. Link prediction then splits by it.
        source: The column of sources, in a frame or a file.
        target: The column of targets.
        name: What reports call the graph.
        threads: The threads that build it. The default is one per core.
        **file_options: For a path: `format`, `header`, `separator` and `encoding`.

    Attributes:
        ids: The nodes, as the objects that went in, and in the order of every result's rows.
            That is a networkx or igraph graph's own order, and else sorted. A file's ids are text.
    """

    ids: list[Any]

    def __init__(
        self,
        data: Any,
        *,
        directed: bool | None = None,
        weights: Any = "auto",
        time: Any = None,
        source: str | int | None = None,
        target: str | int | None = None,
        name: str | None = None,
        threads: int | None = None,
        **file_options: str | bool,
    ) -> None:
        # The native row of each of `ids`, unless it is the id's own position.
        self._rows: NDArray[np.intp] | None = None
        with Call(threads) as call:
            if is_path(data):
                options = given(directed=directed, time=time, source=source, target=target)
                options |= {"weights": "none" if weights is None else weights, **file_options}
                files = to_json({"path": data, "name": name, "options": options})
                self._native = _native.Graph.read(files, call)
                self.ids = self._native.ids()
                return
            if file_options:
                raise TypeError(f"only a file is read with {', '.join(file_options)}")
            rows = rows_of(data, Reading(directed, weights, time, source, target))
            if rows.nodes is None:
                self._native, self.ids = _native.Graph.from_integers(name or "graph", rows, call)
                return
            texts = _distinct_texts(rows.nodes)
            self._native = _native.Graph.from_positions(name or "graph", texts, rows, call)
        self.ids = rows.nodes
        if (sorted_texts := self._native.ids()) != texts:
            position = {text: at for at, text in enumerate(texts)}
            origins = [position[text] for text in sorted_texts]
            if rows.has_order:
                self._rows = np.argsort(origins)
            else:
                self.ids = [rows.nodes[at] for at in origins]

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


def _distinct_texts(nodes: list[Any]) -> list[str]:
    """A text for each node that is the same in every run, and tells 1 from "1"."""
    if len(set(nodes)) < len(nodes):
        raise ValueError("several nodes have the same name; rename them, or drop the names")
    texts: dict[str, None] = {}
    for at, node in enumerate(nodes):
        kind: Any = type(node)
        shows_address = kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__
        text = "" if shows_address else str(node)
        while not text or text in texts:
            text += f"#{at}"
        texts[text] = None
    return list(texts)
