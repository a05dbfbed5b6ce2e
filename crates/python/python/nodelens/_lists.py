"""What lists other nodes for each node: recommended links, and similar nodes."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, FilePath, is_path
from ._graph import Graph
from ._inputs import READING_KEYWORDS, dataset

if TYPE_CHECKING:
    import pandas


class _Lists:
    def __init__(self, native: _native.Lists, graph: Graph) -> None:
        self._native = native
        self._details = json.loads(native.details)
        self.notices: list[str] = self._details["notices"]
        ids = graph._by_row(np.fromiter(graph.ids, object))
        self.columns: dict[str, NDArray[Any]] = {
            name: ids[values] if at < 2 else np.asarray(values, getattr(values, "dtype", object))
            for at, (name, values) in enumerate(native.columns())
        }

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows, with the columns of the file that the command writes."""
        import pandas

        return pandas.DataFrame(self.columns).infer_objects()

    def save(self, path: FilePath) -> None:
        """Writes .csv, .tsv or .parquet, by the extension."""
        with Call() as call:
            self._native.save(path, call)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        title = f"<nodelens.{type(self).__name__}: {len(self)} rows of {', '.join(self.columns)}>"
        return "\n".join([title, self._details["summary"], *self.notices])


class Recommendations(_Lists):
    """Recommended links, or scored pairs.

    Attributes:
        columns: Arrays of `source`, `target`, `rank` (but not for pairs), `score` and `reason`.
        estimate: Recall on hidden edges: `metric`, `mean`, `low` and `high`. None if no edge could
            be hidden.
        precision: The same for precision.
        baselines: Each simple rule's `name`, `estimate` and `precision`.
        ranker: "learned", or the name of the rule that learning did not beat.
        notices: What to know about the links.
    """

    def __init__(self, native: _native.Lists, graph: Graph) -> None:
        super().__init__(native, graph)
        self.estimate: dict[str, Any] | None = self._details["estimate"]
        self.precision: dict[str, Any] | None = self._details["precision"]
        self.baselines: list[dict[str, Any]] = self._details["baselines"]
        self.ranker: str = self._details["ranker"]


class Similar(_Lists):
    """The nodes that are most like some nodes.

    Attributes:
        columns: Arrays of `id`, `similar`, `rank` and `similarity`.
        recall: The `mean`, `low` and `high` share of the true neighbours that were found, or None
            if the search was exact.
        notices: What to know about them.
    """

    def __init__(self, native: _native.Lists, graph: Graph) -> None:
        super().__init__(native, graph)
        self.recall: dict[str, float] | None = self._details["recall"]


def recommend(
    graph: Any,
    k: int = 10,
    *,
    node: Any = None,
    nodes: Iterable[Any] | None = None,
    pairs: Any = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Any,
) -> Recommendations:
    """The best new links for each node, with reasons and an estimate of their quality.

    Args:
        graph: Anything that `Graph` takes.
        k: The links for each node.
        node: The only node to recommend to.
        nodes: Several of them. The default is all, or all on the first of two sides.
        pairs: Pairs to score instead: a path, a frame, or pairs of ids.
        seed: The seed of all random choices.
        threads: The default is one per core. It changes no result.
        progress: Whether to show progress. By default, a terminal or a notebook does.
        **reading: The keywords of `Graph`, such as `attributes`, `directed` or `time`.
    """
    _check("recommend", k, reading)
    graph = dataset(graph, threads, pairs=pairs, **reading)
    with Call(threads, progress) as call:
        found = _native.recommend(graph._native, k, _chosen(graph, node, nodes), seed, call)
    return Recommendations(found, graph)


def similar(
    graph: Any,
    k: int = 10,
    *,
    node: Any = None,
    nodes: Iterable[Any] | None = None,
    by: str = "all",
    embedding: Any = None,
    exact: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Any,
) -> Similar:
    """The nodes that are most like each node, by the cosine of their vectors.

    Args:
        graph: Anything that `Graph` takes.
        k: The similar nodes for each node.
        node: The only node to search for.
        nodes: Several of them. The default is all.
        by: "role", "community" or "all".
        embedding: A path, a table, a frame or a mapping. The default is a `blend` of the graph.
        exact: Whether to search exactly, even on a large graph.
        seed: The seed of all random choices.
        threads: The default is one per core. It changes no result.
        progress: Whether to show progress. By default, a terminal or a notebook does.
        **reading: The keywords of `Graph`, and `allow_missing` for an embedding of some nodes.
    """
    _check("similar", k, reading.keys() - {"allow_missing"})
    embeddings = None if embedding is None else [embedding]
    graph = dataset(graph, threads, embeddings=embeddings, **reading)
    chosen = _chosen(graph, node, nodes)
    with Call(threads, progress) as call:
        return Similar(_native.similar(graph._native, k, chosen, by, exact, seed, call), graph)


def _check(function: str, k: int, keywords: Iterable[str]) -> None:
    if unknown := [name for name in keywords if name not in READING_KEYWORDS]:
        raise TypeError(f"{function}() got an unexpected keyword argument {unknown[0]!r}")
    if k < 1:
        raise ValueError(f"`k` must be at least 1, got {k}")


def _chosen(graph: Graph, node: Any, nodes: Iterable[Any] | None) -> list[str] | None:
    if node is not None and nodes is not None:
        raise TypeError("give `node` or `nodes`, not both")
    if is_path(nodes):
        raise TypeError("`nodes` is a list of ids; give a single one as `node`")
    chosen = nodes if node is None else [node]
    return None if chosen is None else graph._texts(chosen)
