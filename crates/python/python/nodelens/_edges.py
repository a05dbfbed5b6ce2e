"""Takes the edges out of other libraries' objects, without importing those libraries."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import is_missing


@dataclass
class Rows:
    """Edges as the native module reads them."""

    ends: NDArray[np.int64]
    """The source and then the target of each edge."""
    nodes: list[Any] | None
    """What `ends` holds positions in, or None if it holds the ids themselves."""
    weights: NDArray[np.float64] | None = None
    times: NDArray[np.float64] | None = None
    directed: bool = False
    has_order: bool = False
    """Whether the source lists its nodes in an order of its own, which results then keep."""
    notices: list[str] = field(default_factory=list)


@dataclass
class Reading:
    """The arguments of `Graph` that say how to read an object."""

    directed: bool | None
    weights: Any
    time: Any
    source: str | int | None
    target: str | int | None

    def __post_init__(self) -> None:
        word = self.weights if isinstance(self.weights, str) else ""
        self.finds_weights = word == "auto"
        if word in ("auto", "none"):
            self.weights = None


def rows_of(data: Any, reading: Reading) -> Rows:
    """The edges of a graph object, a sparse matrix, a frame or an array."""
    if hasattr(data, "is_multigraph"):
        return _networkx(data, reading)
    if hasattr(data, "get_edgelist"):
        return _igraph(data, reading)
    if hasattr(data, "tocoo"):
        return _sparse(data.tocoo(), reading)
    if hasattr(data, "columns"):
        return _frame(data, reading)
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return _with_columns(_pairs(data), reading, {})
    raise TypeError(
        "a graph is a path, a networkx or igraph graph, a SciPy sparse matrix, a pandas or polars "
        f"frame of edges, or an array of edges; got {type(data).__name__}"
    )


def _networkx(graph: Any, reading: Reading) -> Rows:
    if reading.directed and not graph.is_directed():
        graph = graph.to_directed(as_view=True)
    position = {node: at for at, node in enumerate(graph)}
    ends = np.fromiter(map(position.__getitem__, chain.from_iterable(graph.edges())), np.int64)
    attributes = [values for _, _, values in graph.edges(data=True)]
    names = dict.fromkeys(chain.from_iterable(attributes))
    columns = {name: (values.get(name) for values in attributes) for name in names}
    rows = Rows(ends, list(graph), directed=graph.is_directed(), has_order=True)
    return _with_columns(rows, reading, columns)


def _igraph(graph: Any, reading: Reading) -> Rows:
    if reading.directed and not graph.is_directed():
        graph = graph.as_directed()
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int64)
    nodes = graph.vs["name"] if "name" in graph.vs.attributes() else list(range(graph.vcount()))
    columns = {name: graph.es[name] for name in graph.es.attributes()}
    rows = Rows(ends, nodes, directed=graph.is_directed(), has_order=True)
    return _with_columns(rows, reading, columns)


def _sparse(matrix: Any, reading: Reading) -> Rows:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, got the shape {matrix.shape}")
    stored = matrix.data != 0
    ends = np.stack([matrix.row[stored], matrix.col[stored]], axis=1, dtype=np.int64)
    rows = Rows(ends.ravel(), list(range(matrix.shape[0])))
    if reading.directed is None and (matrix != matrix.T).nnz:
        rows.notices.append("the matrix is not symmetric; directed=True keeps its arcs")
    values = matrix.data[stored]
    return _with_columns(rows, reading, {} if (values == 1).all() else {"weight": values})


def _frame(frame: Any, reading: Reading) -> Rows:
    columns = {name: frame[name] for name in frame.columns}
    source, target, *others = (
        _name(asked, columns) if isinstance(asked, str | int) else None
        for asked in (reading.source, reading.target, reading.weights, reading.time)
    )
    names = list(columns)
    likely, _ = _native.edge_columns([str(name) for name in names])
    free = (names[at] for at in likely if names[at] not in (source, target, *others))
    source, target = (next(free, None) if end is None else end for end in (source, target))
    if source is None or target is None or source == target:
        raise ValueError(f"a frame of edges needs a source and a target; its columns are {names}")
    both = columns.pop(source), columns.pop(target)
    arrays = [column.to_numpy() for column in both]
    if all(_fits_int64(array) for array in arrays):
        rows = Rows(np.stack(arrays, axis=1, dtype=np.int64).ravel(), None)
    else:
        rows = _pairs(zip(*(column.to_list() for column in both), strict=True))
    return _with_columns(rows, reading, {name: frame[name] for name in names}, (source, target))


def _fits_int64(array: NDArray[Any]) -> bool:
    limit = np.iinfo(np.int64).max
    return array.dtype.kind == "i" or (array.dtype.kind == "u" and array.max(initial=0) <= limit)


def _pairs(edges: Any) -> Rows:
    advice = (
        "pass weights as `weights=`, an edge index of two rows transposed, "
        "and an adjacency matrix as a SciPy sparse one"
    )
    if hasattr(edges, "__array__"):
        edges = np.asarray(edges)
        if edges.ndim != 2 or edges.shape[1] != 2:
            raise ValueError(f"an array of edges has the shape (m, 2), got {edges.shape}; {advice}")
        # As from numpy.loadtxt.
        if edges.dtype.kind == "f" and ((edges == np.rint(edges)) & (abs(edges) < 2**53)).all():
            edges = edges.astype(np.int64)
        if _fits_int64(edges):
            return Rows(np.ascontiguousarray(edges, np.int64).ravel(), None)
        edges = edges.tolist()
    position: dict[Hashable, int] = {}
    ends = []
    for edge in edges:
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise ValueError(f"an edge is a pair of ids, got {edge!r}; {advice}")
        for end in edge:
            ends.append(position.setdefault(end, len(position)))
    if any(map(is_missing, position)):
        raise ValueError("an edge's source or target is missing; fill it in or remove the row")
    return Rows(np.array(ends, np.int64), list(position))


def _name(asked: str | int, columns: dict[Any, Any]) -> Any:
    """The column that is called `asked`, or else stands at that position from 1."""
    if asked in columns:
        return asked
    if isinstance(asked, int) and 1 <= asked <= len(columns):
        return list(columns)[asked - 1]
    raise ValueError(f"the edges have no column or attribute {asked!r}; they have {list(columns)}")


def _with_columns(
    rows: Rows, reading: Reading, columns: dict[Any, Any], ends: tuple[Any, ...] = ()
) -> Rows:
    """Fills in direction, weights and times. Either of the last two may be among the `columns`."""

    def values(asked: Any) -> NDArray[Any]:
        column = columns[_name(asked, columns)] if isinstance(asked, str | int) else asked
        array = np.asarray(column if hasattr(column, "__array__") else list(column))
        if array.ndim != 1:
            raise ValueError(f"weights and times are one value per edge, got {array.shape}")
        return array

    weights = reading.weights
    if reading.finds_weights:
        names = [name for name in columns if name not in ends]
        _, named = _native.edge_columns([str(name) for name in names])
        if len(named) > 1:
            found = [names[at] for at in named]
            raise ValueError(f"{found} are all named as weights; choose with `weights=`")
        weights = names[named[0]] if named else None
    if weights is not None:
        array = values(weights)
        # An edge without the attribute weighs 1, as it does in networkx.
        filled = (
            [1 if weight is None else weight for weight in array] if array.dtype == "O" else array
        )
        rows.weights = np.asarray(filled, np.float64)
        if (rows.weights < 0).any():
            raise ValueError(f"negative weight {rows.weights.min()}; weights=None ignores weights")
    if reading.time is not None:
        times = values(reading.time)
        if times.dtype.kind not in "iuf":
            since_1970 = times.astype("datetime64[us]") - np.datetime64(0, "s")
            times = since_1970 / np.timedelta64(1, "s")
        rows.times = times.astype(np.float64)
    if reading.directed is not None:
        rows.directed = reading.directed
    return rows
