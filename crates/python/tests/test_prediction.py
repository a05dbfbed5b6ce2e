"""`predict`, with frames in and out."""

import pickle
import subprocess

import networkx as nx
import nodelens
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT


def test_rows_belong_to_the_nodes_that_went_in():
    graph = nx.relabel_nodes(nx.barbell_graph(20, 0), lambda node: ("n", -node))
    labels = {("n", -node): "left" if node < 20 else "right" for node in range(2, 38)}
    found = nodelens.predict(graph, labels)
    frame = found.to_pandas()
    assert list(frame.index) == list(graph)
    assert list(frame.prediction) == ["left"] * 20 + ["right"] * 20
    assert np.allclose(frame.p_left + frame.p_right, 1)
    assert found["n", 0]["label"] is None
    assert found["n", -2]["label"] == "left"
    assert found.estimate["metric"] == "auc"
    assert "commonest class" in repr(found)


def test_numbers_come_with_intervals_and_a_split_is_kept():
    edges = pd.DataFrame(nx.cycle_graph(300).edges, columns=["source", "target"])
    nodes = pd.DataFrame({"id": range(300), "size": np.random.default_rng(0).random(300)})
    known = pd.DataFrame({"id": nodes.id, "price": 10 * nodes["size"] + np.sin(nodes.id / 9)})
    known["part"] = ["train", "train", "validation", "test"] * 75
    found = nodelens.predict(edges, known, attributes=nodes, split_column="part")
    test = found.to_pandas()[3::4]
    errors = test.prediction - known.price[3::4]
    assert found.estimate["mean"] == pytest.approx(
        1 - (errors**2).mean() / known.price[3::4].var(ddof=0)
    )
    assert ((test.low <= test.prediction) & (test.prediction <= test.high)).all()


def test_files_are_those_of_the_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edges, labels = ROOT / "fixtures/karate.csv", ROOT / "fixtures/karate-clubs.csv"
    found = nodelens.predict(edges, labels, save_model="model.json", report="page.html")
    found.save("ours.csv")
    subprocess.run(["nodelens", "predict", edges, "--labels", labels, "-o", "its.csv"], check=True)
    assert (tmp_path / "ours.csv").read_text() == (tmp_path / "its.csv").read_text()
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == found.to_html()
    predictor = pickle.loads(pickle.dumps(nodelens.Predictor.load("model.json")))
    assert list(predictor.apply(edges).columns["prediction"]) == list(found.columns["prediction"])


def test_errors_name_keywords():
    with pytest.raises(ValueError, match="labels"):
        nodelens.predict(nx.karate_club_graph(), None)
