"""A graph in plain words: its roles, its communities and its unusual nodes."""

from typing import Any

from . import _native
from ._call import Call, FilePath, given, to_json
from ._graph import Graph
from ._inputs import dataset
from ._node_rows import NodeRows


class Groups(NodeRows):
    """What `groups` found. Print it for the description; `groups[node]` is the row of a node.

    Attributes:
        ids: The node of each row, as the object that went in.
        columns: The arrays `community` (from 1 for the largest), `role`, `unusual` and `reason`,
            with `name` under `names=` and `side` on a two-sided graph.
        modularity: How well the communities divide the graph. Higher is better, up to 1.
        structure: "clear", "weak" or "none", against a random graph with the same degrees.
        communities: The largest 1,000, each with its `number`, `size`, `central` nodes, the
            communities that it `touches`, and its `traits`.
        roles: Each role's `name`, `rule`, `size`, `medians`, `typical` nodes and `traits`.
        unusual: The most unusual nodes, each with its `id`, `score` and `reason`.
        summary: All of it, as the program's JSON has it. Ids are text there, and in those lists.
        notices: What was approximated.
    """

    def __init__(self, native: _native.Groups, graph: Graph) -> None:
        super().__init__(native, graph)
        self.modularity: float = self.summary["modularity"]
        self.structure: str = self.summary["structure"]
        self.communities: list[dict[str, Any]] = self.summary["communities"]
        self.roles: list[dict[str, Any]] = self.summary["roles"]
        self.unusual: list[dict[str, Any]] = self.summary["unusual"]


def groups(
    graph: Any,
    *,
    labels: Any = None,
    roles: int | None = None,
    resolution: float | None = None,
    report: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Any,
) -> Groups:
    """Finds each node's community, its role and how unusual it is, and describes them.

    `seed`, `threads` and `progress` are as in `features`.

    Args:
        graph: Anything that `Graph` takes.
        labels: Classes or numbers to describe the groups by, as for `predict`.
        roles: The number of roles. The default is as many as differ clearly, up to 8.
        resolution: Above 1 gives more and smaller communities, below 1 fewer and larger ones.
        report: A file to write the page of `Groups.to_html` to.
        **reading: The keywords of `Graph`, such as `attributes` and `names`, and those for labels.
    """
    graph = dataset(graph, threads, labels=labels, **reading)
    options = to_json(given(roles=roles, resolution=resolution, seed=seed))
    with Call(threads, progress) as call:
        found = Groups(_native.groups(graph._native, options, call), graph)
    if report is not None:
        found.save_report(report)
    return found
