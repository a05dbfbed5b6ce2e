"""Takes the edges out of other libraries' objects, without importing those libraries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Frame, Spell, column_of, frame_of, is_frame, plain_texts

_SIDE_ATTRIBUTES = ("bipartite", "type")


@dataclass
class Edges:
    """An object's edges, as the native module reads them."""

    columns: Frame
    """A row for each edge. Unless there are `ends`, two of the columns hold them."""
    ends: NDArray[np.uint32] | None = None
    """The source and then the target of each edge, as positions in `nodes` or in a matrix."""
    nodes: list[Any] | None = None
    """The nodes in the source's own order, which results keep, if it lists them."""
    node_columns: Frame = field(default_factory=Frame)
    shape: tuple[int, int] | None = None
    """That of a matrix whose rows and columns are two kinds of node."""
    directed: bool = False
    notices: list[str] = field(default_factory=list)


def edges_of(data: Any, directed: bool | None, two_sided: bool) -> Edges:
    """The edges of a graph object, a matrix, a frame or an array."""
    if hasattr(type(data), "is_multigraph"):
        return _networkx(data.to_directed(as_view=True) if directed else data)
    if hasattr(type(data), "get_edgelist"):
        return _igraph(data.as_directed() if directed else data)
    if hasattr(type(data), "tocoo"):
        return _sparse(data.tocoo(), directed, two_sided)
    if hasattr(type(data), "iloc") and is_frame(data):
        # Two rows under the default labels are more likely two edges.
        if data.index.equals(data.columns) and list(data.columns) != [0, 1]:
            return _adjacency_frame(data, directed)
        data = data.reset_index(drop=True)
    if is_frame(data):
        return Edges(frame_of(data, _speller()))
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return _pairs(data)
    raise TypeError(
        "a graph is a path, a networkx or igraph graph, a SciPy sparse matrix, a pandas or polars "
        f"frame of edges, or an array of edges; got {type(data).__name__}"
    )


def node_attributes(graph: Any) -> tuple[list[Any], dict[Any, Any]] | None:
    """The nodes of a networkx or igraph graph, and their attributes by name."""
    if hasattr(type(graph), "is_multigraph"):
        return list(graph), by_name([values for _, values in graph.nodes(data=True)])
    if hasattr(type(graph), "get_edgelist"):
        columns = {name: graph.vs[name] for name in graph.vs.attributes()}
        return columns.pop("name", list(range(graph.vcount()))), columns
    return None


def by_name(records: Sequence[Mapping[Any, Any]]) -> dict[Any, list[Any]]:
    """A column for each key of the `records`, with None where one lacks it."""
    names = dict.fromkeys(chain.from_iterable(records))
    return {name: [record.get(name) for record in records] for name in names}


def frame_from(columns: Mapping[Any, Any]) -> Frame:
    """A frame of these columns."""
    return Frame(plain_texts(columns), [column_of(it, plain_texts) for it in columns.values()])


def distinct_texts(nodes: list[Any]) -> list[str]:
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


def _speller() -> Spell:
    """Spells plain values as they print, and other objects apart, the same in every column."""
    known: dict[Any, None] = {}

    def spell(objects: list[Any]) -> list[str]:
        if set(map(type, objects)) in ({str}, {int}, {bool}, {float}):
            return plain_texts(objects)
        known.update(dict.fromkeys(objects))
        text_of = dict(zip(known, distinct_texts(list(known)), strict=True))
        return [text_of[value] for value in objects]

    return spell


def _networkx(graph: Any) -> Edges:
    position = {node: at for at, node in enumerate(graph)}
    ends = map(position.__getitem__, chain.from_iterable(graph.edges()))
    return _listed(graph, ends, by_name([values for _, _, values in graph.edges(data=True)]))


def _igraph(graph: Any) -> Edges:
    columns = {name: graph.es[name] for name in graph.es.attributes()}
    return _listed(graph, chain.from_iterable(graph.get_edgelist()), columns)


def _listed(graph: Any, ends: Iterable[int], columns: Mapping[Any, Any]) -> Edges:
    nodes, attributes = node_attributes(graph) or ([], {})
    sides = frame_from({name: attributes[name] for name in _SIDE_ATTRIBUTES if name in attributes})
    edges = Edges(frame_from(columns), np.fromiter(ends, np.uint32), nodes, sides)
    return replace(edges, directed=graph.is_directed())


def _sparse(matrix: Any, directed: bool | None, two_sided: bool) -> Edges:
    if len(matrix.shape) != 2:
        raise ValueError(f"an adjacency matrix has two axes, got the shape {matrix.shape}")
    if (summed := matrix.tocsr()).nnz < matrix.nnz:
        matrix = summed.tocoo()
    stored = matrix.data != 0
    edges = _cells(matrix.row[stored], matrix.col[stored], matrix.data[stored])
    if two_sided or matrix.shape[0] != matrix.shape[1]:
        return replace(edges, shape=matrix.shape)
    is_symmetric = directed is not None or not (summed != summed.T).nnz
    return _square(edges, list(range(matrix.shape[0])), is_symmetric)


def _adjacency_frame(frame: Any, directed: bool | None) -> Edges:
    matrix = frame.to_numpy(np.float64, na_value=0.0)
    rows, columns = np.nonzero(matrix)
    is_symmetric = directed is not None or np.array_equal(matrix, matrix.T)
    return _square(_cells(rows, columns, matrix[rows, columns]), list(frame.index), is_symmetric)


def _cells(rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]) -> Edges:
    ends = np.stack([rows, columns], axis=1).astype(np.uint32).ravel()
    return Edges(frame_from({} if (values == 1).all() else {"weight": values}), ends)


def _square(edges: Edges, nodes: list[Any], is_symmetric: bool) -> Edges:
    notices = [] if is_symmetric else ["the matrix is not symmetric; directed=True keeps its arcs"]
    return replace(edges, nodes=nodes, notices=notices)


def _pairs(edges: Any) -> Edges:
    advice = (
        "pass weights as `weights=`, an edge index of two rows transposed, "
        "and an adjacency matrix as a SciPy sparse one"
    )
    if hasattr(edges, "__array__"):
        edges = np.asarray(edges)
        if edges.ndim != 2 or edges.shape[1] != 2:
            raise ValueError(f"an array of edges has the shape (m, 2), got {edges.shape}; {advice}")
        ends = edges.ravel()
    else:
        edges = list(edges)
        for edge in edges:
            if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
                raise ValueError(f"an edge is a pair of ids, got {edge!r}; {advice}")
        ends = list(chain.from_iterable(edges))
    both = column_of(ends, _speller())
    if both.kind == "lists":
        raise TypeError("an id cannot be a list, a set or an array; use a tuple")
    columns = [replace(both, array=both.array[end::2]) for end in (0, 1)]
    return Edges(Frame(["source", "target"], columns))
