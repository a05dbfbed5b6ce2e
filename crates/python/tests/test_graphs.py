"""Every kind of input gives the graph that its file would."""

import pickle

import igraph
import networkx as nx
import nodelens
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import KARATE, MISERABLES
from scipy import sparse

EDGES = np.loadtxt(KARATE, int, delimiter=",", skiprows=1)
SHUFFLED = np.random.default_rng(0).permutation(EDGES)
FORMS = {
    "int64": SHUFFLED,
    "reversed uint8": SHUFFLED.astype(np.uint8)[:, ::-1],
    "whole floats": SHUFFLED.astype(float),
    "text": SHUFFLED.astype(str),
    "list": SHUFFLED.tolist(),
    "generator": (tuple(edge) for edge in SHUFFLED),
    "networkx": nx.Graph(SHUFFLED.tolist()),
    "igraph": igraph.Graph(SHUFFLED.tolist()),
    "sparse": nx.to_scipy_sparse_array(nx.Graph(EDGES.tolist()), range(34)),
    "triangular": sparse.coo_matrix((np.ones(78, bool), EDGES.T), (34, 34)),
    "pandas": pd.DataFrame(SHUFFLED),
    "polars": pl.DataFrame({"id": range(78), "to": SHUFFLED[:, 1], "from": SHUFFLED[:, 0]}),
    "pickled": pickle.loads(pickle.dumps(nodelens.Graph(SHUFFLED))),
}


def vectors(graph):
    embedding = nodelens.embed(graph, "node2vec", 4, seed=3)
    return {str(node): embedding[node].tolist() for node in embedding.ids}


def edge_weights(graph):
    return dict(zip(map(tuple, graph.edges.tolist()), graph.weights.tolist(), strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_vectors_of_the_file(form):
    assert vectors(FORMS[form]) == vectors(KARATE)


def test_weights_are_found_in_every_form():
    frame = pd.read_csv(MISERABLES)
    graph = nx.from_pandas_edgelist(frame, edge_attr="weight")
    forms = [
        frame,
        pl.read_csv(MISERABLES),
        graph,
        igraph.Graph.TupleList(frame.itertuples(index=False), weights=True),
        nodelens.Graph(frame.rename(columns={"weight": "scenes"}), weights="scenes"),
        nodelens.Graph(frame[["source", "target"]].to_numpy(), weights=frame["weight"]),
    ]
    expected = vectors(MISERABLES)
    assert all(vectors(form) == expected for form in forms)
    unweighted = vectors(nodelens.Graph(MISERABLES, weights=None))
    assert vectors(nodelens.Graph(graph, weights=None)) == unweighted != expected


def test_weights_of_matrices_multigraphs_and_edges_without_one():
    matrix = sparse.csr_array([[0, 2.5, 0], [2.5, 0, 4], [0, 4, 0]])
    assert edge_weights(nodelens.Graph(matrix)) == {(0, 1): 2.5, (1, 2): 4}
    graph = nx.MultiGraph([(0, 1, {"weight": 2}), (0, 1, {"weight": 3}), (1, 2, {})])
    assert edge_weights(nodelens.Graph(graph)) == {(0, 1): 5, (1, 2): 1}


def test_ids_come_back_as_the_objects_that_went_in():
    nodes = [(0, "b"), 1, "1", object(), frozenset([2]), 2.5, " spaced ", 10**30]
    graph = nx.Graph(zip(nodes, nodes[1:4] + nodes[1:2] * 4, strict=False))
    graph.add_nodes_from(nodes)
    degrees = nodelens.features(graph, "degree")
    assert all(ours is theirs for ours, theirs in zip(degrees.ids, graph, strict=True))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    assert degrees.to_pandas()["degree"].to_dict() == pytest.approx(nx.degree_centrality(graph))
    edges = {frozenset(edge) for edge in nodelens.Graph(graph).edges}
    assert edges == set(map(frozenset, graph.edges))


@pytest.mark.parametrize("spread", [1, 3, 10**15])
def test_integer_ids_of_any_size(spread):
    edges = (np.random.default_rng(1).integers(-300, 300, (2000, 2))) * spread
    expected = nx.Graph(edge for edge in edges.tolist() if edge[0] != edge[1])
    degrees = nodelens.features(edges, "degree")
    assert degrees.ids == sorted(expected)
    assert degrees.to_pandas()["degree"].to_dict() == pytest.approx(nx.degree_centrality(expected))


def test_extreme_integers():
    assert nodelens.Graph(np.array([[2**63 - 1, -(2**63)]])).ids == [-(2**63), 2**63 - 1]
    assert nodelens.Graph(np.array([[2**64 - 1, 0]], np.uint64)).ids == [0, 2**64 - 1]


def test_direction_follows_the_object_unless_it_is_given():
    def arcs(data, **options):
        graph = nodelens.Graph(data, **options)
        return ", directed" in graph.summary, graph.edges.tolist()

    for directed in (nx.DiGraph([(1, 0)]), igraph.Graph([(1, 0)], directed=True)):
        assert arcs(directed) == (True, [[1, 0]])
        assert arcs(directed, directed=False) == (False, [[0, 1]])
    for undirected in (nx.Graph([(1, 0)]), igraph.Graph([(1, 0)])):
        assert arcs(undirected, directed=True) == (True, [[0, 1], [1, 0]])
    matrix = sparse.csr_array([[0, 0], [1, 0]])
    assert arcs(matrix, directed=True) == (True, [[1, 0]])
    assert "directed=True" in nodelens.Graph(matrix).notices[0]


def test_links_are_split_by_time():
    dates = pd.date_range("2020-01-01", periods=78)
    frame = pd.DataFrame(SHUFFLED, columns=["source", "target"]).assign(when=dates)
    trains = [
        nodelens.evaluate.split_links(nodelens.Graph(frame, time=time)).train.edges.tolist()
        for time in ("when", dates.strftime("%Y-%m-%d"), np.arange(78))
    ]
    assert trains[0] == trains[1] == trains[2] == sorted(SHUFFLED[: len(trains[0])].tolist())


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ("no-such-file.csv", {}, FileNotFoundError, "no-such-file.csv"),
        (KARATE, {"weights": "cost"}, ValueError, "weights=.*names no column"),
        (KARATE, {"colour": "red"}, ValueError, "unknown field `colour`"),
        (EDGES, {"separator": ";"}, TypeError, "only a file"),
        (42, {}, TypeError, "got int"),
        (EDGES.T, {}, ValueError, "transposed"),
        ([(0, 1, 2.5)], {}, ValueError, "weights="),
        (["ab", "bc"], {}, ValueError, "pair of ids"),
        (np.empty((0, 2), int), {}, ValueError, "no edges"),
        (nx.empty_graph(3), {}, ValueError, "no edges"),
        (np.array([[0, np.nan]]), {}, ValueError, "missing"),
        (pd.DataFrame({"a": [0, 1], "b": [1, pd.NA]}), {}, ValueError, "missing"),
        (pl.DataFrame({"a": [0, 1], "b": [1, None]}), {}, ValueError, "missing"),
        (pd.DataFrame({"a": [0]}), {}, ValueError, "a source and a target"),
        (pd.DataFrame(EDGES), {"source": "from"}, ValueError, "names no column"),
        ([(0, 1)], {"weights": [-1]}, ValueError, 'edge_attributes=.*weights="none"'),
        ([(0, 1)], {"weights": [np.inf]}, ValueError, "finite"),
        ([(0, 1)], {"weights": []}, ValueError, "0 values for 1"),
        ([(0, 1)], {"time": [np.nan]}, ValueError, "no time"),
        (igraph.Graph([(0, 1)], vertex_attrs={"name": "aa"}), {}, ValueError, "same name"),
        (EDGES, {"threads": -1}, ValueError, "threads"),
    ],
)
def test_bad_graphs_raise_ordinary_exceptions(data, options, error, message):
    with pytest.raises(error, match=message):
        nodelens.Graph(data, **options)
