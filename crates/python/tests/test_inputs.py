"""One table gives one result: as text, as Parquet, as a frame, and on the command line."""

import csv
import json
import subprocess

import igraph
import networkx as nx
import nodelens
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import KARATE, ROOT, command, figures
from nodelens import evaluate
from nodelens._inputs import dataset
from scipy import sparse
from sklearn.base import clone

INPUTS = ROOT / "fixtures" / "inputs"
with open(INPUTS / "expected.tsv") as rows:
    CASES = list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))
READING = {
    "ignore weights": ("--weights none", {"weights": None}),
    "use column 3 as the weight": ("--weights 3", {"weights": 3}),
    "force the edge list format": ("--format edgelist", {"format": "edgelist"}),
    "directed": ("--directed", {"directed": True}),
}

RANDOM = np.random.default_rng(0)
EDGES = pd.read_csv(KARATE)
NODES = pd.DataFrame(
    {
        "user_id": range(34),
        "name": [f"member {node}" for node in range(34)],
        "age": np.where(np.arange(34) % 5, RANDOM.integers(80, 240, 34) / 4, np.nan),
        "town": RANDOM.choice(np.array(["Ayr", "Bath, Avon", None]), 34),
        "paid": RANDOM.random(34) < 0.5,
        "visits": pd.array([None, *RANDOM.integers(0, 9, 33)], "Int64"),
        "joined": pd.date_range("2020-01-01", periods=34),
    }
).sample(frac=1, random_state=0)


def forms(frame, folder, index=None):
    """The frame as people keep it: in each library, and saved in each way."""
    polars, plain = pl.from_pandas(frame), frame.reset_index(drop=True)
    (folder / "parts").mkdir()
    savers = {
        "pandas.csv": lambda path: frame.to_csv(path, index=False),
        "indexed.csv": plain.to_csv,
        "shuffled.csv": frame.to_csv,
        "polars.csv": polars.write_csv,
        "pandas.parquet": plain.to_parquet,
        "shuffled.parquet": frame.to_parquet,
        "polars.parquet": lambda path: polars.write_parquet(path, row_group_size=10),
        "parts/part-0.parquet": polars[:9].write_parquet,
        "parts/part-1.parquet": polars[9:].write_parquet,
    }
    if index:
        savers["keyed.parquet"] = frame.set_index(index).to_parquet
    for name, save in savers.items():
        save(folder / name)
    return {
        **{path.name: path for path in folder.iterdir()},
        **({"keyed": frame.set_index(index)} if index else {}),
        "pandas": plain,
        "shuffled": frame,
        "read again": pd.read_csv(folder / "indexed.csv"),
        "arrow-backed": frame.convert_dtypes(dtype_backend="pyarrow"),
        "polars": polars,
        "arrow": pa.Table.from_pandas(frame, preserve_index=False),
    }


def same_graph(first, second):
    """Whether edges, weights and attributes are equal."""
    return first._native.equals(second._native)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_every_input_gives_the_result_of_the_command_line(case, tmp_path):
    path, out = INPUTS / case["file"], tmp_path / "vectors.json"
    flags, options = READING.get(case["flags"], ("", {}))
    if case["kind"] == "embedding":
        line = ["score", INPUTS / "scored-graph.txt", path, "--features", "degree"]
    else:
        line = ["embed", path, *flags.split(), "--method", "deepwalk", "--dim", 2, "-o", out]

    def ours():
        if case["kind"] == "embedding":
            return nodelens.score(INPUTS / "scored-graph.txt", path, "degree").scores
        vectors = nodelens.embed(nodelens.Graph(path, **options), "deepwalk", 2)
        return vectors.ids, vectors.to_numpy().tolist()

    if case["nodes"].startswith("refuse") and "spectral" not in case["flags"]:
        with pytest.raises(subprocess.CalledProcessError):
            command(*line)
        with pytest.raises(ValueError, match=case["file"]):
            ours()
    elif case["kind"] == "embedding":
        assert ours() == command(*line)["scores"]
    else:
        command(*line)
        saved = json.loads(out.read_text())
        assert ours() == (saved["ids"], saved["values"])


@pytest.mark.parametrize("prefix", [None, "n"])
def test_edges_in_every_form(prefix, tmp_path):
    ends = EDGES if prefix is None else prefix + EDGES.astype(str)
    weights = np.where(np.arange(78) % 9, np.arange(78) / 4, np.nan)
    frame = ends.assign(weight=weights, rating=RANDOM.integers(-5, 5, 78))[::-1]
    read = {
        name: nodelens.Graph(form, edge_attributes="rating")
        for name, form in forms(frame, tmp_path).items()
    }
    assert read["pandas"].weights.sum() == np.nan_to_num(weights, nan=1).sum()
    assert [name for name, it in read.items() if not same_graph(it, read["pandas.csv"])] == []


def test_attributes_in_every_form(tmp_path):
    read = {
        name: nodelens.Graph(EDGES, attributes=form)
        for name, form in forms(NODES, tmp_path, "user_id").items()
    }
    assert "4 columns of numbers, 1 column of categories" in read["pandas.csv"].summary
    assert "only identify a node (name)" in read["pandas.csv"].notices[0]
    assert [name for name, it in read.items() if not same_graph(it, read["pandas.csv"])] == []


def test_labels_and_embeddings_in_every_form(tmp_path):
    for folder in "lv":
        (tmp_path / folder).mkdir()
    labels = NODES[["user_id"]].assign(
        club=np.where(np.arange(34) % 7, np.arange(34) % 2, np.nan),
        split=["train", "train", "validation", "test", "test"] * 6 + ["train"] * 4,
    )
    vectors = NODES[["user_id"]].assign(
        x=RANDOM.integers(99, size=34) / 8, y=RANDOM.integers(99, size=34) / 8
    )
    all_vectors = forms(vectors, tmp_path / "v", "user_id")
    results = {
        name: evaluate.classify(EDGES, {"v": all_vectors[name]}, labels=form, split_column="split")
        for name, form in forms(labels, tmp_path / "l", "user_id").items()
    }
    expected = figures(results["pandas.csv"].ranking)
    assert [name for name, it in results.items() if figures(it.ranking) != expected] == []


def test_an_embedding_that_went_through_csv_is_joined_by_id(tmp_path):
    path = tmp_path / "vectors.csv"
    vectors = nodelens.embed(EDGES, "refex").to_pandas().rename_axis(None)[::-1]
    vectors.to_csv(path)
    lists = pl.DataFrame({"nodeId": list(vectors.index), "embedding": vectors.to_numpy().tolist()})
    lists.write_parquet(tmp_path / "lists.parquet")
    again = pd.read_csv(path)
    scores = nodelens.score(EDGES, [path, again, lists, tmp_path / "lists.parquet"], "degree")
    assert len(set(scores.to_numpy().ravel())) == 1


def test_pandas_and_polars_read_our_parquet(tmp_path):
    path, vectors = tmp_path / "vectors.parquet", nodelens.embed(EDGES, "prone", 3)
    vectors.save(path)
    pd.testing.assert_frame_equal(pd.read_parquet(path).set_index("id"), vectors.to_pandas())
    command("motifs", KARATE, "--edges", path)
    assert pl.read_parquet(path)["count"].sum() == 3 * 45


def test_postcodes_given_as_text_stay_classes():
    def metric(labels):
        return nodelens.compare(
            EDGES, "refex", labels=labels, seeds=1, evaluations={"task": {}}
        ).ranked_by

    codes = {node: 10115.5 + node % 2 for node in range(34)}
    assert metric(codes) == "r2" != metric({node: str(code) for node, code in codes.items()})


def test_sparse_attributes_in_every_form(tmp_path):
    matrix = sparse.random_array((34, 5000), density=0.002, rng=0)
    rows = pd.DataFrame({"id": matrix.row, "attribute": matrix.col, "value": matrix.data})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    expected = nodelens.Graph(EDGES, attributes=tmp_path / "rows.csv")
    assert "with 340 values" in expected.summary
    for form in (matrix, matrix.tocsr(), (range(33, -1, -1), matrix.tocsr()[::-1]), rows):
        assert same_graph(nodelens.Graph(EDGES, attributes=form), expected)


def test_a_graph_carries_its_attributes_and_labels(tmp_path):
    graph, path = nx.karate_club_graph(), tmp_path / "karate.graphml"
    nx.set_node_attributes(graph, dict(graph.degree), "age")
    nx.write_graphml(graph, path)
    converted = igraph.Graph.from_networkx(graph)
    del converted.vs["_nx_name"]
    read = [
        dataset(it, attributes=it, labels=it, label_column="club")
        for it in (graph, path, converted)
    ]
    assert all(same_graph(it, read[0]) for it in read)
    assert "repeat the labels (club)" in read[0].notices[-1]


def test_embed_takes_the_keywords_of_a_graph():
    ratings = pd.DataFrame({"a": [1, 2, 2], "b": [1, 1, 2]})
    assert nodelens.embed(ratings, "refex", two_sided=True).ids == ["a:1", "a:2", "b:1", "b:2"]


def test_two_sides():
    ratings = pd.DataFrame({"userId": [1, 2, 2], "movieId": [1, 1, 2]})
    sides = {"user": ["user:1", "user:2"], "movie": ["movie:1", "movie:2"]}
    assert nodelens.Graph(ratings).sides == sides
    assert nodelens.Graph(ratings, two_sided=False).sides is None
    assert nodelens.Graph(ratings + [0, 10]).sides == {"user": [1, 2], "movie": [11, 12]}
    assert nodelens.Graph(nx.complete_bipartite_graph(1, 2)).sides == {"left": [0], "right": [1, 2]}
    assert nodelens.Graph(sparse.eye(1, 2)).sides == {"left": ["L0"], "right": ["R0", "R1"]}


def test_matrices_and_attributes_mean_what_their_libraries_mean():
    karate = nx.karate_club_graph()
    assert same_graph(nodelens.Graph(nx.to_pandas_adjacency(karate)), nodelens.Graph(karate))
    repeats = sparse.coo_array(([1, 1, 1], ([0, 0, 1], [1, 1, 2])), (3, 3))
    assert nodelens.Graph(repeats).weights.tolist() == [2, 1]
    assert nodelens.Graph(nx.Graph([(0, 1, {"w": 5})])).weights is None
    partly = nx.to_pandas_edgelist(nx.Graph([(0, 1, {"weight": 5}), (1, 2, {})]))
    assert nodelens.Graph(partly).weights.tolist() == [5, 1]


def test_estimators_give_frames_on_request():
    embedder = clone(nodelens.Embedder("prone", 2).set_output(transform="pandas"))
    expected = nodelens.embed(EDGES, "prone", 2).to_pandas()
    pd.testing.assert_frame_equal(embedder.fit_transform(EDGES), expected)
    assert embedder.set_output(transform="polars").transform(EDGES).columns == ["d1", "d2"]
