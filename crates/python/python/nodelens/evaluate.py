"""Measures embeddings on one task, beside baselines.

Each function takes a graph, then `embeddings` of your own, `methods` to run, or both. With
embeddings, only such methods run as are named. Its `options` are those of `nodelens.compare`, such
as `methods`, `dim`, `seeds` and `concatenate`. A setting that is None takes its default.
"""

from typing import Any, NamedTuple

from ._call import Call, given, to_json
from ._comparison import Comparison
from ._graph import Graph
from ._inputs import dataset
from ._plans import compare

__all__ = [
    "Split",
    "cge",
    "classify",
    "cluster",
    "communities",
    "links",
    "probes",
    "regress",
    "split_links",
]


class Split(NamedTuple):
    """Edges that are held out of a graph, so that an embedding made elsewhere never sees them."""

    train: Graph
    """The graph to embed: every node, and the edges that were not held out."""
    whole: Graph
    """The graph to give to `links`, which remembers what was held out."""


def split_links(
    graph: Any, *, test: float | None = None, validation: float | None = None, seed: int = 0
) -> Split:
    """Holds out the shares `test` and `validation` of the edges: the latest, if they have times."""
    graph = dataset(graph)
    settings = to_json({"split": given(test=test, validation=validation, seed=seed)})
    with Call() as call:
        whole, train = graph._native.split(settings, call)
    return Split(graph._with_dataset(train), graph._with_dataset(whole))


def links(
    graph: Any,
    embeddings: Any = None,
    *,
    test: float | None = None,
    validation: float | None = None,
    scorer: str | None = None,
    learned: bool | None = None,
    sources: int | None = None,
    threshold: str | None = None,
    **options: Any,
) -> Comparison:
    """Predicts held-out edges, from embeddings of the remaining graph.

    Args:
        graph: Anything that `Graph` takes, or a `Split`.
        embeddings: Embeddings of the split's `train` graph. Any others may have seen the answers.
        test: The share of edges to test on.
        validation: The share of edges that chooses the scorer and the threshold.
        scorer: How vectors score a pair: "cosine", "inner-product", "source-target" or "learned".
            By default each embedding gets the one that ranks the validation edges best.
        learned: Short for `scorer`: True is "learned", and False is "cosine".
        sources: The most nodes that rank their candidates.
        threshold: Where scores are cut: "validation" or "median".
    """
    if isinstance(graph, Split):
        if test is not None or validation is not None:
            raise ValueError("a split has its shares already; give them to `split_links`")
        graph = graph.whole
    split = given(test=test, validation=validation)
    settings = given(split=split, scorer=scorer, learned=learned)
    settings |= given(sources=sources, threshold=threshold)
    return _measure(graph, embeddings, {"links": settings}, **options)


def classify(
    graph: Any,
    embeddings: Any = None,
    *,
    labels: Any,
    model: str | None = None,
    train: float | None = None,
    validation: float | None = None,
    repeats: int | None = None,
    standardize: bool | None = None,
    **options: Any,
) -> Comparison:
    """Predicts classes: binary, multi-class or multi-label.

    Args:
        labels: As in `nodelens.compare`.
        model: "linear" (logistic or ridge regression) or "trees".
        train: The share of labelled nodes to train on.
        validation: The share that picks the model's penalty or leaf size. The rest is tested.
        repeats: The number of random splits.
        standardize: Whether columns are scaled to variance 1.
    """
    task = given(model=model, train=train, validation=validation)
    task |= given(repeats=repeats, standardize=standardize)
    options = {"label_kind": "classes", **options}
    return _measure(graph, embeddings, {"task": task}, labels=labels, **options)


def regress(graph: Any, embeddings: Any = None, *, labels: Any, **options: Any) -> Comparison:
    """Predicts numbers, with the settings of `classify`."""
    return classify(graph, embeddings, labels=labels, label_kind="numbers", **options)


def cluster(
    graph: Any,
    embeddings: Any = None,
    *,
    labels: Any = None,
    clusters: int | None = None,
    restarts: int | None = None,
    **options: Any,
) -> Comparison:
    """Clusters by k-means, and scores by silhouette and against any `labels`.

    Args:
        clusters: The number of clusters. The default is that of the classes, or else 2.
        restarts: The runs of k-means, of which the tightest is kept.
    """
    evaluations = {"cluster": given(clusters=clusters, restarts=restarts)}
    options = {"label_kind": "classes", **options}
    return _measure(graph, embeddings, evaluations, labels=labels, **options)


def communities(
    graph: Any, embeddings: Any = None, *, communities: Any = None, **options: Any
) -> Comparison:
    """Predicts each node's community, which gives the community score.

    Args:
        communities: The community of every node. By default they are detected at several
            resolutions.
    """
    return _measure(graph, embeddings, {"communities": {}}, communities=communities, **options)


def cge(
    graph: Any,
    embeddings: Any = None,
    *,
    communities: Any = None,
    landmarks: int | None = None,
    **options: Any,
) -> Comparison:
    """Scores how well communities and edges are kept, by CGE's global and local scores.

    Args:
        communities: The community of every node. By default they are detected.
        landmarks: A graph with more nodes is summed up in this many landmarks.
    """
    evaluations = {"cge": given(landmarks=landmarks)}
    return _measure(graph, embeddings, evaluations, communities=communities, **options)


def probes(graph: Any, embeddings: Any = None, **options: Any) -> Comparison:
    """Predicts each node feature, by a linear model and by trees, which gives the role score."""
    return _measure(graph, embeddings, {"probes": {}}, **options)


def _measure(graph: Any, embeddings: Any, evaluations: Any, **options: Any) -> Comparison:
    options = {"keep_embeddings": False, **options}
    return compare(graph, embeddings=embeddings, _purpose={"evaluate": evaluations}, **options)
