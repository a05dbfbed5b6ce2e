"""Python gives the command line's numbers, to the last bit."""

import json
import subprocess

import networkx as nx
import nodelens
import pandas as pd
import pytest
from conftest import CLUBS, KARATE, MISERABLES, command, figures
from nodelens import evaluate

GRAPH = nx.from_pandas_edgelist(pd.read_csv(KARATE).sample(frac=1, random_state=0))
LABELS = pd.read_csv(CLUBS, index_col="id")["club"]


def read(path):
    return pd.read_csv(path, index_col="id").astype(float)


def same(table, path):
    return table.to_pandas().sort_index().equals(read(path).sort_index())


@pytest.mark.parametrize(
    "method", [name for name, it in nodelens.methods().items() if it["attributes"] != "required"]
)
def test_embed(method, tmp_path):
    path = tmp_path / "vectors.csv"
    command("embed", MISERABLES, "--method", method, "--dim", 4, "--seed", 5, "-o", path)
    assert same(nodelens.embed(pd.read_csv(MISERABLES), method, 4, seed=5, threads=3), path)


def test_settings_features_and_motifs(tmp_path):
    path, edges = tmp_path / "nodes.csv", tmp_path / "edges.csv"
    command("embed", KARATE, "--method", "node2vec", "--set", "p=0.25,walks=3", "-o", path)
    assert same(nodelens.embed(GRAPH, "node2vec", p=0.25, walks=3), path)
    command("features", KARATE, "--features", "all,orbits", "-o", path)
    assert same(nodelens.features(GRAPH, ["all", "orbits"]), path)

    flags = ["--motif", "auto", "--significance", "--nodes", path, "--edges", edges]
    theirs, ours = (
        command("motifs", KARATE, *flags),
        nodelens.motifs(GRAPH, "auto", significance=True),
    )
    assert (ours.motif, ours.total) == (theirs["motif"], theirs["total"])
    assert ours.significance == theirs["profile"]["motifs"]
    assert same(ours, path)
    pd.testing.assert_frame_equal(pd.DataFrame(ours.edges()), pd.read_csv(edges))


def test_compare(tmp_path):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    flags = ["--labels", CLUBS, "--links", "--seed", 4, "--seeds", 2, "-o", theirs]
    expected = command("compare", KARATE, "--methods", "deepwalk,mo-rolx", *flags)
    result = nodelens.compare(GRAPH, "deepwalk,mo-rolx", labels=LABELS, links=True, seed=4, seeds=2)
    assert figures(result.ranking) == figures(expected["ranking"])
    assert same(result.embeddings["mo-rolx"], theirs / "embeddings/mo-rolx.csv")

    result.save(ours)
    files = [{path.relative_to(top) for path in top.rglob("*")} for top in (ours, theirs)]
    assert files[0] == files[1]
    assert same(result.features, ours / "features.csv")


def test_tuning():
    expected = command("compare", KARATE, "--methods", "prone,refex", "--tune")
    result = nodelens.compare(GRAPH, ["prone", "refex"], tune=True)
    assert figures(result.ranking) == figures(expected["ranking"])
    assert result.winner == expected["tuning"]["winner"]


def test_score(tmp_path):
    embedding, path = nodelens.embed(GRAPH, "refex"), tmp_path / "refex.npy"
    embedding.save(path)
    expected = command("score", KARATE, path, "--scaler", "rank", "--seed", 2)["scores"]
    assert nodelens.score(GRAPH, embedding, scaler="rank", seed=2).scores == expected
    assert nodelens.score(KARATE, path, scaler="rank", seed=2).scores == expected


@pytest.mark.parametrize(
    ("task", "flags", "options"),
    [
        ("links", ["--test", 0.3, "--learned"], {"test": 0.3, "learned": True}),
        ("classify", ["--labels", CLUBS, "--model", "trees"], {"labels": LABELS, "model": "trees"}),
        (
            "regress",
            ["--labels", "sizes.csv"],
            {"labels": nodelens.features(GRAPH, "degree").to_pandas()},
        ),
        ("cluster", ["--labels", CLUBS, "-k", 3], {"labels": LABELS, "clusters": 3}),
        ("communities", [], {}),
        ("links", ["--scorer", "inner-product"], {"scorer": "inner-product"}),
        ("cge", ["--communities", CLUBS], {"communities": LABELS}),
        ("probes", ["--features", "degree,load"], {"features": ["degree", "load"]}),
    ],
)
def test_evaluate(task, flags, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("features", KARATE, "--features", "degree", "-o", "sizes.csv")
    expected = command("evaluate", task, KARATE, "--methods", "prone", "--dim", 4, *flags)
    result = getattr(evaluate, task)(GRAPH, methods="prone", dim=4, **options)
    assert figures(result.ranking) == figures(expected["ranking"])


def test_links_on_a_split(tmp_path):
    mine = tmp_path / "prone.csv"
    command("evaluate", "links", KARATE, "--export-split", tmp_path)
    command("embed", tmp_path / "train.csv", "--method", "prone", "--dim", 4, "-o", mine)
    expected = command("evaluate", "links", KARATE, mine, "--split", tmp_path)
    split = evaluate.split_links(GRAPH)
    result = evaluate.links(split, nodelens.embed(split.train, "prone", 4))
    assert figures(result.ranking) == figures(expected["ranking"])


def test_run(tmp_path):
    graphs = [{"path": str(KARATE)}, {"path": str(MISERABLES)}]
    plan = {"graphs": graphs, "methods": ["refex"], "seeds": [1]}
    path = tmp_path / "plan.json"
    path.write_text(json.dumps(plan))
    expected = command("run", path, "-o", tmp_path / "theirs")["comparisons"]
    for results in (nodelens.run(plan), nodelens.run(path, tmp_path / "ours")):
        assert [figures(it.ranking) for it in results] == [
            figures(it["ranking"]) for it in expected
        ]
    assert (tmp_path / "ours/report.html").exists()


def test_exit_status():
    lines = [["--version"], ["info", "no-such-file.csv"], ["no-such-command"]]
    runs = [subprocess.run(["nodelens", *line], capture_output=True, text=True) for line in lines]
    assert [run.returncode for run in runs] == [0, 1, 2]
    assert runs[0].stdout.split() == ["nodelens", nodelens.__version__]
