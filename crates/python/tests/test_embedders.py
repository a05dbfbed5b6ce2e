"""Embedders keep scikit-learn's conventions."""

import inspect
import pickle

import networkx as nx
import nodelens
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

GRAPH = nx.Graph(list(nx.karate_club_graph().edges)[::-1])
CLASSES = {
    name.lower(): kind
    for name, kind in vars(nodelens).items()
    if isinstance(kind, type) and name.lower() in nodelens.methods()
}
OF_EDGES = [name for name, it in nodelens.methods().items() if it["attributes"] != "required"]


@pytest.mark.parametrize("method", [name for name in OF_EDGES if name[:3] != "mo-"])
def test_each_method_has_a_class_that_clones_and_pickles(method):
    embedder = clone(CLASSES[method](4, seed=2))
    expected = nodelens.embed(GRAPH, method, 4, seed=2)
    assert np.array_equal(embedder.fit_transform(GRAPH), expected)
    assert embedder.ids_ == list(GRAPH)
    assert np.array_equal(pickle.loads(pickle.dumps(embedder)).transform(GRAPH), expected)
    assert not hasattr(clone(embedder), "embedding_")
    assert list(embedder.get_params()) == list(inspect.signature(CLASSES[method]).parameters)


@pytest.mark.parametrize("check", ["get_params_invariance", "set_params", "estimator_repr"])
@pytest.mark.parametrize("embedder", [nodelens.Node2Vec(p=2), nodelens.Embedder("mo-line", 8)])
def test_the_checks_of_scikit_learn_that_need_no_data(check, embedder):
    getattr(estimator_checks, f"check_{check}")(type(embedder).__name__, embedder)


def test_settings():
    embedder = nodelens.Embedder("mo-node2vec", 4, p=0.5).set_params(q=2, motif="cycle4")
    expected = nodelens.embed(GRAPH, "mo-node2vec:p=0.5:q=2:motif=cycle4", 4)
    assert np.array_equal(clone(embedder).fit_transform(GRAPH), expected)
    assert repr(nodelens.Node2Vec(8, q=4)) == "Node2Vec(dim=8, q=4)"
    with pytest.raises(ValueError, match="no setting `colour`"):
        embedder.set_params(colour=1)
    with pytest.raises(TypeError, match="colour"):
        nodelens.Node2Vec(colour=1)
    with pytest.raises(nodelens.NotFittedError):
        embedder.transform(GRAPH)


def test_a_pipeline_finds_two_cliques():
    graph = nx.barbell_graph(10, 0)
    pipeline = make_pipeline(nodelens.DeepWalk(), KMeans(2, random_state=0))
    pipeline.set_params(deepwalk__dim=4).fit(graph)
    assert adjusted_rand_score(pipeline.predict(graph), [node < 10 for node in graph]) == 1


def test_transform_follows_the_order_of_its_own_input():
    embedder = nodelens.NRP(4).fit(GRAPH)
    expected = [embedder.embedding_[node] for node in range(34)]
    assert np.array_equal(embedder.transform(np.array(GRAPH.edges)), expected)
    with pytest.raises(ValueError, match="only the graph that it was fitted on"):
        embedder.transform(nx.path_graph(5))


def test_a_model_embeds_another_graph():
    embedder = pickle.loads(pickle.dumps(nodelens.ReFeX().fit(GRAPH)))
    renamed = nx.relabel_nodes(GRAPH, lambda node: f"member {node}")
    assert np.allclose(embedder.transform(renamed), embedder.embedding_)
