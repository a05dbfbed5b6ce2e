"""`recommend` and `similar`."""

import networkx as nx
import nodelens
import numpy as np
import pandas as pd
import pytest


def test_links_are_new_and_their_reasons_are_true(tmp_path):
    graph = nx.les_miserables_graph()
    found = nodelens.recommend(graph, 3)
    links = found.to_pandas()
    assert list(links.columns) == ["source", "target", "rank", "score", "reason"]
    assert len(found) == 3 * len(graph) and found.estimate["metric"] == "recall_at_3"
    for link in links.itertuples():
        assert link.source != link.target and not graph.has_edge(link.source, link.target)
        if common := len(list(nx.common_neighbors(graph, link.source, link.target))):
            assert link.reason.startswith(f"{common} common neighbour")
    found.save(tmp_path / "links.csv")
    assert pd.read_csv(tmp_path / "links.csv").target.tolist() == links.target.tolist()


def test_pairs_keep_their_order_and_the_nodes_their_type():
    pairs = [((0, 0), (1, 1)), ((0, 0), (0, 1))]
    scored = nodelens.recommend(nx.grid_2d_graph(4, 4), pairs=pairs).columns
    assert list(zip(scored["source"], scored["target"], strict=True)) == pairs
    assert np.isnan(scored["score"]).tolist() == [False, True]


def test_similar_nodes_are_those_of_the_highest_cosine():
    vectors = np.random.default_rng(0).normal(size=(30, 4))
    found = nodelens.similar(nx.path_graph(30), 5, node=7, embedding=dict(enumerate(vectors)))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert found.columns["similar"].tolist() == np.argsort(-units @ units[7])[1:6].tolist()
    assert found.recall is None


def test_mistakes_are_named():
    graph = nx.path_graph(5)
    with pytest.raises(ValueError, match="is not a node"):
        nodelens.similar(graph, node="nobody")
    with pytest.raises(ValueError, match="role, community or all"):
        nodelens.similar(graph, by="luck")
    with pytest.raises(TypeError, match="labels"):
        nodelens.recommend(graph, labels={})
