"""What goes into a comparison is joined by id, and what comes out converts."""

import html
import pickle

import networkx as nx
import nodelens
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLUBS, KARATE, figures
from nodelens import evaluate

GRAPH = nx.karate_club_graph()
CLUB = nx.get_node_attributes(GRAPH, "club")
VECTORS = np.random.default_rng(0).normal(size=(34, 3))


def test_embeddings_in_every_form_score_alike():
    frame = pd.DataFrame(VECTORS, columns=list("xyz"))[::-1]
    forms = {
        "array": VECTORS,
        "mapping": dict(reversed(list(enumerate(VECTORS)))),
        "index": frame,
        "column": frame.assign(node=frame.index).reset_index(drop=True),
        "polars": pl.DataFrame({"who": frame.index.to_list(), **frame.to_dict("list")}),
    }
    scores = nodelens.score(GRAPH, forms, ["degree", "load"])
    assert {entry["name"] for entry in scores.ranking} == set(forms)
    assert scores.to_numpy().shape == (5, 2)
    assert (scores.to_numpy() == scores.to_numpy()[0]).all()
    assert scores.to_pandas()["psi"].tolist() == scores.to_numpy().ravel().tolist()


def test_a_graphs_own_embedding_scores_as_it_does_when_joined_by_id():
    graph = nodelens.Graph(nx.Graph(list(GRAPH.edges)[::-1]))
    own = nodelens.embed(graph, "refex")
    scores = nodelens.score(graph, {"own": own, "joined": own.to_pandas()}).to_numpy()
    assert np.array_equal(*scores)


def test_the_advice_about_a_header_of_labels_works(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("0,club\n" + "".join(f"{node},{club}\n" for node, club in CLUB.items()))
    options = dict(labels=path, label_column="club")
    with pytest.raises(ValueError, match='table_header="yes"'):
        evaluate.classify(GRAPH, VECTORS, **options)
    assert evaluate.classify(GRAPH, VECTORS, table_header="yes", **options).winner == "embedding"


def test_a_missing_file_of_a_plan_raises_an_os_error():
    with pytest.raises(FileNotFoundError, match="lost.csv"):
        nodelens.run({"graphs": [{"path": KARATE}, {"path": "lost.csv"}]})


def test_a_feature_scores_itself_perfectly():
    age = pd.DataFrame({"age": VECTORS[:, 0]})
    pairs = [(u, v) for u in range(12) for v in range(u)]
    (row,) = nodelens.score(GRAPH, VECTORS, feature_table=age, pairs=pairs).scores
    assert row["feature"] == "age"
    assert row["psi"] == pytest.approx(0, abs=1e-4)


def test_labels_in_every_form_score_alike():
    series = pd.Series(CLUB)[::-1]
    forms = [CLUBS, CLUB, series, list(CLUB.values()), pl.read_csv(CLUBS), series.to_frame("club")]
    results = [evaluate.classify(GRAPH, VECTORS, labels=labels) for labels in forms]
    assert all(figures(result.ranking) == figures(results[0].ranking) for result in results)


def test_the_label_itself_is_refused_by_name():
    answers = {node: [club == "Officer"] for node, club in GRAPH.nodes(data="club")}
    with pytest.raises(ValueError, match='"d1" of the embedding "mine" is the label'):
        evaluate.classify(GRAPH, {"mine": answers}, labels=dict(GRAPH.nodes(data="club")))


def test_labels_of_awkward_ids_and_several_classes():
    names = ["#a", " b ", 'c"', "=d", "'=d", "e,f", "g\nh", (1, 2), "id", "é", "", 7, "7"]
    graph = nx.relabel_nodes(GRAPH, dict(enumerate(names)))
    labels = {node: {club, "member"} for node, club in graph.nodes(data="club")}
    labels[33] = None
    clubs = enumerate(graph.nodes(data="club"))
    telling = {node: [(club == "Officer") + at / 1000] for at, (node, club) in clubs}
    result = evaluate.classify(graph, {"telling": telling}, labels=labels)
    assert result["telling"]["metrics"]["micro_f1"]["mean"] == 1
    assert any("left out 1 node" in notice for notice in result.notices)


def test_missing_rows_and_unknown_labels_need_consent():
    some = {node: VECTORS[node] for node in range(2, 34)}
    backwards = nx.Graph(list(GRAPH.edges)[::-1])
    with pytest.raises(ValueError, match="2 of 34 nodes have no row.*allow_missing=True"):
        nodelens.score(backwards, some)
    features = nodelens.score(backwards, some, "degree", allow_missing=True).features
    assert features.ids == [node for node in backwards if node in some]
    assert features.to_numpy()[:, 0] == pytest.approx([GRAPH.degree[n] / 33 for n in features.ids])

    labels = {**CLUB, 34: "Officer"}
    with pytest.raises(ValueError, match="not in the graph.*drop_unknown=True"):
        evaluate.classify(GRAPH, VECTORS, labels=labels)
    assert evaluate.classify(GRAPH, VECTORS, labels=labels, drop_unknown=True).winner == "embedding"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nodelens.score(nx.Graph(list(GRAPH.edges)[::-1]), VECTORS), "joined by id"),
        (lambda: nodelens.score(GRAPH, VECTORS[1:]), "joined by id"),
        (lambda: nodelens.score(GRAPH, VECTORS * np.inf), "not finite"),
        (lambda: nodelens.score(GRAPH, VECTORS, pairs=[(0, 99)]), '"99" is not a node'),
        (lambda: nodelens.score(GRAPH, VECTORS, scaler="log"), "log"),
        (lambda: nodelens.compare(GRAPH, "node3vec"), "no method"),
        (lambda: nodelens.compare(GRAPH, dim=0), "at least 1"),
        (lambda: nodelens.embed(GRAPH, "node2vec", p=-1), "`p` must be"),
        (lambda: nodelens.embed(GRAPH, "spectral", 100), "largest possible"),
        (lambda: nodelens.features(GRAPH, "height"), "height"),
        (lambda: nodelens.motifs(GRAPH, "hexagon"), "hexagon"),
        (lambda: nodelens.run({"methods": ["refex"]}), "no graphs"),
        (lambda: evaluate.links(GRAPH, VECTORS), "split_links"),
    ],
)
def test_bad_arguments_raise_value_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_comparison_converts_and_pickles():
    result = nodelens.compare(GRAPH, ["deepwalk", "refex"], seeds=1)
    frame = result.to_pandas()
    assert list(frame.index) == [entry["name"] for entry in result.ranking]
    assert frame.loc["refex", "role_score"] == result["refex"]["role_score"]
    assert np.array_equal(frame[result.metrics], result.to_numpy(), equal_nan=True)
    assert html.escape(result.to_html()) in result._repr_html_()
    assert all(result.winner in text for text in (repr(result), result.to_markdown()))
    again = pickle.loads(pickle.dumps(result))
    assert again.to_dict() == result.to_dict()
    assert np.array_equal(again.embeddings["refex"], result.embeddings["refex"])


def test_a_cache_recalls_even_the_times(tmp_path):
    first, second = (nodelens.compare(KARATE, "deepwalk", cache=tmp_path) for _ in range(2))
    assert first["deepwalk"]["seconds"] == second["deepwalk"]["seconds"] > 0


def test_a_failed_method_warns_and_the_rest_stand():
    with pytest.warns(RuntimeWarning, match="features failed"):
        result = evaluate.links(GRAPH, methods=["prone", "features"])
    assert (result.winner, list(result.failures)) == ("prone", ["features"])


def test_links_keeps_the_link_settings_that_were_given():
    given = {"links": {"split": {"test": 0.3}}}
    options = dict(methods="prone", seeds=1, evaluations=given)
    plain, both = (nodelens.compare(KARATE, links=on, **options) for on in (False, True))
    usual = nodelens.compare(KARATE, **options | dict(evaluations={"links": {}}))
    assert both["prone"]["metrics"] == plain["prone"]["metrics"] != usual["prone"]["metrics"]


def test_concatenate_ranks_all_embeddings_side_by_side():
    mine = {name: nodelens.embed(KARATE, name, 4) for name in ("rolx", "prone")}
    result = nodelens.evaluate.probes(KARATE, mine, concatenate=True)
    assert result["given"]["dimension"] == 8
