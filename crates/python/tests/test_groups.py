"""`groups`, and `names=` in the other jobs."""

import networkx as nx
import nodelens
import pandas as pd
import pytest


def test_rows_belong_to_the_nodes_that_went_in():
    graph = nx.relabel_nodes(nx.barbell_graph(10, 6), lambda node: ("n", -node))
    found = nodelens.groups(graph)
    frame = found.to_pandas()
    assert list(frame.index) == list(graph)
    assert list(frame.role) == ["clique member"] * 10 + ["chain link"] * 6 + ["clique member"] * 10
    parts = [set(nodes) for nodes in frame.groupby("community").groups.values()]
    assert found.modularity == pytest.approx(nx.community.modularity(graph, parts))
    assert found["n", -12]["role"] == "chain link"
    assert [role["size"] for role in found.roles] == [20, 6]
    assert "clique member" in repr(found)
    assert "clique member" in found.to_html()


def test_names_stand_beside_the_ids():
    graph = nx.karate_club_graph()
    members = pd.DataFrame({"id": range(34), "title": [f"Member {node}" for node in range(34)]})
    found = nodelens.groups(graph, attributes=members, names="title")
    assert found[33]["name"] == "Member 33"
    assert "Member 33 (33)" in repr(found)

    named = nodelens.Graph(graph, attributes=members, names="title")
    links = nodelens.recommend(named, k=1).to_pandas()
    assert list(links.target_name) == [f"Member {node}" for node in links.target]
    with pytest.raises(ValueError, match="attributes"):
        nodelens.groups(graph, names="title")


def test_clustering_gives_and_saves_its_assignments(tmp_path):
    vectors = {node: [50.0 * (node < 10), node % 2] for node in range(34)}
    found = nodelens.evaluate.cluster(nx.karate_club_graph(), {"mine": vectors})
    expected = [2] * 10 + [1] * 24
    assert list(found.clusters.to_pandas()["mine"]) == expected
    found.save(tmp_path)
    assert list(pd.read_csv(tmp_path / "clusters.csv")["mine"]) == expected
