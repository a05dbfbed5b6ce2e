"""`compare`, `score` and `run`: each hands its options to the native module."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from . import _native
from ._call import Call, FilePath, given, to_json
from ._comparison import Comparison, Scores
from ._executors import placed
from ._inputs import dataset
from ._nodes import feature_options


def compare(
    graph: Any,
    methods: str | Iterable[Any] | None = None,
    *,
    embeddings: Any = None,
    labels: Any = None,
    dim: int | Iterable[int] | None = None,
    seeds: int | Iterable[int] | None = None,
    links: bool = False,
    rank_by: str | None = None,
    tune: bool | float = False,
    baselines: bool | None = None,
    concatenate: bool = False,
    evaluations: Mapping[str, Any] | None = None,
    features: str | Iterable[str] | None = None,
    exact: bool = False,
    weighted_features: bool = False,
    feature_table: Any = None,
    pairs: Any = None,
    communities: Any = None,
    keep_embeddings: bool = True,
    cache: FilePath | None = None,
    executor: Any = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    _purpose: Mapping[str, Any] | None = None,
    **reading: Any,
) -> Comparison:
    """Embeds a graph with many methods, then scores, ranks and explains the embeddings.

    A method that fails is left out of the ranking with a warning.

    Args:
        graph: Anything that `Graph` takes.
        methods: Such as "rolx", "mo-node2vec:p=2", "deepwalk@64", "rolx+lsme", or a grid
            {"method": "node2vec", "grid": {"p": [0.5, 2]}}. The default goes by the graph's size.
        embeddings: Your own, to rank among the others: one, a list, or a mapping from names. Each
            is a path, a `Table`, a frame, a mapping from nodes to vectors, or an array.
        labels: Classes or numbers to predict, for some or all nodes: a path, a mapping, a pandas
            series, a frame or an array. A list or set gives a node several classes.
        dim: The dimension, or several. The default goes by the graph's size.
        seeds: How many seeds each method runs with, from `seed` on; or the seeds themselves.
        links: Whether to predict held-out links too, which embeds the graph a second time.
        rank_by: A metric. The default is the task if there are labels, and else "role_score".
        tune: Whether to search for the best method, dimension and settings. A number is the
            work of the search, as a multiple of the comparison's own.
        baselines: False leaves the baselines out.
        concatenate: Whether to also rank all `embeddings` side by side, under the name "given".
        evaluations: What to measure in place of the usual, written as in a plan.
        features: The features to look for, as in `features`.
        exact: As in `features`.
        weighted_features: As `weighted` in `features`.
        feature_table: Features of your own, given like an embedding.
        pairs: The pairs of nodes that ψ is taken on, in place of sampled ones.
        communities: The community of every node, given like `labels`.
        keep_embeddings: Whether the result holds each method's vectors.
        cache: A folder that keeps results, so that a repeated run does only what is new.
        executor: A `concurrent.futures` executor or a Dask client to run the jobs on.
        seed: The seed of all random choices.
        threads: The number of threads, which changes no result. The default is one per core, and
            one per job on an executor.
        progress: Whether to show progress. By default it shows in terminals and notebooks.
        **reading: How the inputs are read. Besides the keywords of `Graph`:
            attributes: As in `Graph`. A column that repeats the labels is left out.
            label_kind: "classes", "numbers", or "multi-label" for a row per class of a node.
            label_column: The column of labels, in a file or a frame.
            missing_label: The value that means "no label", or "none".
            id_column: The column of ids in labels and attributes or, without those, in tables.
            table_header: Whether the first row of files of tables and labels names their columns.
            drop_unknown: Whether to skip the labels of nodes that the graph lacks.
            allow_missing: Whether to score only the nodes that every table has.
    """
    graph = dataset(
        graph,
        threads,
        embeddings=embeddings,
        labels=labels,
        feature_table=feature_table,
        pairs=pairs,
        communities=communities,
        **reading,
    )
    options = given(
        purpose=_purpose if evaluations is None else {"measure": dict(evaluations)},
        methods=[methods] if isinstance(methods, str | Mapping) else methods,
        concatenate=concatenate,
        baselines=baselines,
        dim=[dim] if isinstance(dim, Integral) else dim,
        seed=seed,
        seeds=seeds,
        links=links,
        rank_by=rank_by,
        tune=tune,
        features=feature_options(features, exact, weighted_features),
        keep_embeddings=keep_embeddings,
    )
    with Call(threads, progress) as call, placed(executor, threads, cache) as placement:
        finished = _native.compare(graph._native, to_json(options), placement, call)
    return _warned(Comparison(finished, graph))


def score(
    graph: Any,
    embeddings: Any,
    features: str | Iterable[str] | None = None,
    *,
    feature_table: Any = None,
    joint: bool | None = None,
    scaler: str | None = None,
    clusters: int | None = None,
    within: float | None = None,
    sample_size: int | None = None,
    repeats: int | None = None,
    checks: bool | None = None,
    **options: Any,
) -> Scores:
    """Scores anyone's embeddings by ψ: how well they carry each node feature.

    Args:
        graph: Anything that `Graph` takes.
        embeddings: As in `compare`.
        features: As in `features`. The default is all, or none beside a `feature_table`.
        feature_table: Features of your own, given like an embedding.
        joint: Whether to give one score for all features together.
        scaler: How columns are scaled: "standard", "minmax" or "rank".
        clusters: The paper's s, the number of clusters in the feature space.
        within: The paper's p, the share of pairs drawn within clusters.
        sample_size: The paper's c, the number of pairs drawn.
        repeats: The number of samples that the interval is taken over.
        checks: False gives only the paper's ψ, without held-out value, chance level and interval.
        **options: Those of `compare`, such as `pairs`, `allow_missing` and `seed`.
    """
    psi = given(joint=joint, scaler=scaler, clusters=clusters, within=within)
    psi |= given(pairs=sample_size, repeats=repeats, checks=checks)
    options |= dict(embeddings=embeddings, features=features, feature_table=feature_table)
    return Scores(compare(graph, _purpose={"score": psi}, **options))


def run(
    plan: FilePath | Mapping[str, Any],
    output: FilePath | None = None,
    *,
    cache: FilePath | None = None,
    executor: Any = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> list[Comparison]:
    """Runs a plan of graphs, methods, settings and seeds, and gives one comparison per graph.

    Args:
        plan: A plan file, or its contents.
        output: A folder for the report and the results. Features and embeddings then go there,
            and are not kept in memory.
        cache: Where finished jobs are kept, so that an interrupted run resumes. The default is
            cache/ in `output`.
        executor: As in `compare`.
        threads: As in `compare`.
        progress: As in `compare`.
    """
    path, text = (None, to_json(plan)) if isinstance(plan, Mapping) else (plan, None)
    if cache is None and output is not None:
        cache = Path(output, "cache")
    with Call(threads, progress) as call, placed(executor, threads, cache) as placement:
        results = _native.run(path, text, output, placement, call)
    return list(map(_warned, (Comparison(finished, None) for finished in results)))


def _warned(comparison: Comparison) -> Comparison:
    for name, reason in comparison.failures.items():
        warnings.warn(f"{name} failed: {reason}", RuntimeWarning, stacklevel=3)
    return comparison
