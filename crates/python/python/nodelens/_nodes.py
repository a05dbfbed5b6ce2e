"""What gives a row per node: features, motif counts and embeddings."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._call import Call, to_json
from ._graph import Graph, as_graph
from ._inputs import READING_KEYWORDS, dataset
from ._table import Outgoing, Table


class Features(Table):
    """Node features.

    Attributes:
        approximate: The columns that were estimated from sampled sources, with their errors.
        left_out: The features that are undefined on this graph, with the reasons.
    """

    def __init__(self, found: tuple[Outgoing, str], graph: Graph) -> None:
        details = json.loads(found[1])
        super().__init__(found[0], graph, details["notices"])
        self.approximate: list[dict[str, Any]] = details["approximate"]
        self.left_out: list[dict[str, Any]] = details["left_out"]


class Embedding(Table):
    """One vector per node.

    Attributes:
        method: The method with the settings that differ from its defaults, as `compare` takes it.
        roles: What each dimension stands for, if the method finds roles.
        blocks: The columns of each named block, if the method has several kinds.
    """

    def __init__(self, found: tuple[Outgoing, str], graph: Graph) -> None:
        details = json.loads(found[1])
        super().__init__(found[0], graph, details["notices"])
        self.method: str = details["method"]
        self.roles: list[dict[str, Any]] = details["roles"]
        self.blocks: dict[str, slice] = {
            block["name"]: slice(block["columns"]["start"], block["columns"]["end"])
            for block in details["blocks"]
        }


class Motifs(Table):
    """The copies of a motif that hold each node: OFFER's motif node degree.

    Attributes:
        motif: What was counted.
        total: The copies in the whole graph.
        significance: If asked for, each motif's count against that of random graphs.
    """

    def __init__(
        self, found: tuple[Outgoing, str], counts: _native.MotifCounts, graph: Graph
    ) -> None:
        details = json.loads(found[1])
        super().__init__(found[0], graph, details["notices"])
        self.motif: str = details["motif"]
        self.total: int = details["total"]
        self.significance: list[dict[str, Any]] | None = details["profile"]
        self._counts, self._graph = counts, graph

    def edges(self) -> dict[str, Any]:
        """Counts anew, for each edge's `source`, `target`, `count` and `weight` under Eq. 1."""
        with Call() as call:
            count, weight = self._counts.per_edge(call)
        source, target = self._graph.edges.T
        return dict(source=source, target=target, count=count.astype(np.int64), weight=weight)

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.motif}: {self.total}"


def features(
    graph: Any,
    features: str | Iterable[str] = "all",
    *,
    exact: bool = False,
    weighted: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Features:
    """Computes node features.

    Args:
        graph: Anything that `Graph` takes.
        features: Any of degree, closeness, pagerank, load, neighbor-degree, eigenvector, harmonic,
            betweenness, hub, constraint, coreness, eccentricity and clustering; or "all", "paper"
            (all but clustering) and "orbits".
        exact: Whether to search from every node, where a large graph would have a sample searched.
        weighted: Whether features read edge weights as strengths.
        seed: The seed of all random choices.
        threads: The number of threads, which changes no result. The default is one per core.
        progress: Whether to show progress. By default it shows in terminals and notebooks.
    """
    graph = as_graph(graph, threads)
    with Call(threads, progress) as call:
        options = to_json(feature_options(features, exact, weighted))
        return Features(_native.features(graph._native, options, seed, call), graph)


def motifs(
    graph: Any,
    motif: str = "triangle",
    *,
    significance: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Motifs:
    """Counts a motif at every node and edge. `seed`, `threads` and `progress` are as in `features`.

    Args:
        graph: Anything that `Graph` takes.
        motif: triangle, path4, star4, cycle4, tailed-triangle, diamond, clique4 or clique5;
            "auto" picks one.
        significance: Whether to compare every motif with random graphs of the same degrees.
    """
    graph = as_graph(graph, threads)
    with Call(threads, progress) as call:
        return Motifs(*_native.motifs(graph._native, motif, significance, seed, call), graph)


def embed(
    graph: Any,
    method: str = "blend",
    dim: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Embedding:
    """Makes one embedding. `seed`, `threads` and `progress` are as in `features`.

    Args:
        graph: Anything that `Graph` takes.
        method: A name from `methods()`, such as "node2vec" or "mo-rolx".
        dim: The dimension. The default is the method's own.
        **settings: The method's settings, such as `p=0.5`. `methods()` lists them. The keywords
            of `Graph`, such as `attributes`, are taken too.
    """
    reading = {name: settings.pop(name) for name in READING_KEYWORDS if name in settings}
    if isinstance(reading.get("attributes"), int):  # A method's number of columns for attributes.
        settings["attributes"] = reading.pop("attributes")
    text, graph = method_text(method, settings), dataset(graph, threads, **reading)
    with Call(threads, progress) as call:
        found, _ = _native.embed(graph._native, text, dim, seed, False, call)
    return Embedding(found, graph)


def methods() -> dict[str, dict[str, Any]]:
    """Every method by name: its `family`, what it `captures`, its `settings`, and more."""
    return {method["name"]: method for method in json.loads(_native.methods(None))}


def feature_options(
    names: str | Iterable[str] | None, exact: bool, weighted: bool
) -> dict[str, Any]:
    """Which features to compute, as the native module reads it."""
    return dict(names=[names] if isinstance(names, str) else names, exact=exact, weighted=weighted)


def method_text(method: str, settings: Mapping[str, Any]) -> str:
    """A method with its settings, as `node2vec:p=0.5`."""
    assigned = (f"{name}={'auto' if value is None else value}" for name, value in settings.items())
    return ":".join([method, *assigned])
