"""The results of a plan on one graph."""

import html
import json
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, FilePath
from ._graph import Graph
from ._table import Table

if TYPE_CHECKING:
    import pandas


class Comparison:
    """Embeddings of one graph, ranked and explained. A notebook shows it as its report.

    `comparison[name]` is the entry of `ranking` that has this name.

    Attributes:
        ranking: The entries, best first, each as in results.json.
        ranked_by: The metric that the ranking goes by.
        failures: The reason for each method or embedding that could not be scored.
        embeddings: The vectors of each method, from the first seed, if they were kept.
        features: The features that were scored against, if there were any.
        clusters: From `evaluate.cluster`, each node's cluster, with a column for each entry.
    """

    def __init__(self, finished: "_native._Finished", graph: Graph | None) -> None:
        self._json, features, clusters, embeddings = finished
        found = self.to_dict()
        self.ranking: list[dict[str, Any]] = found["ranking"]
        self.ranked_by: str = found["ranked_by"]
        self.failures: dict[str, str] = {
            failure["name"]: failure["reason"] for failure in found["failures"]
        }
        self.embeddings = {name: Table(table, graph) for name, table in embeddings}
        self.features = None if features is None else Table(features, graph)
        self.clusters = None if clusters is None else Table(clusters, graph)

    @property
    def winner(self) -> str:
        """The name of the embedding to use: that of tuning, or else the best but for baselines."""
        return _native.render(self._json, "winner")

    @property
    def notices(self) -> list[str]:
        """What to know about the input and the evaluations."""
        return list(json.loads(_native.render(self._json, "notices")))

    @property
    def metrics(self) -> list[str]:
        """The name of each metric that was measured: the columns of `to_numpy`."""
        return list(dict.fromkeys(name for entry in self.ranking for name in entry["metrics"]))

    def to_numpy(self) -> NDArray[np.float64]:
        """The mean of each of `metrics` for each entry of `ranking`; NaN where there is none."""
        means = [{k: v["mean"] for k, v in entry["metrics"].items()} for entry in self.ranking]
        return np.array([[row.get(name) for name in self.metrics] for row in means], np.float64)

    def to_pandas(self) -> "pandas.DataFrame":
        """The ranking by name: rank, kind, dimension, score and its interval, and each metric."""
        import pandas

        rows = [
            {key: entry[key] for key in ("name", "rank", "kind", "dimension")}
            | dict(score=entry["score"]["mean"], low=entry["score"]["low"])
            | dict(high=entry["score"]["high"], seconds=entry["seconds"])
            | dict(zip(self.metrics, means, strict=True))
            for entry, means in zip(self.ranking, self.to_numpy(), strict=True)
        ]
        return pandas.DataFrame(rows).set_index("name")

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `nodelens compare --json` prints it."""
        return dict(json.loads(self._json)["comparisons"][0])

    def to_html(self) -> str:
        """The report, as one page that needs no other file."""
        return _native.render(self._json, "html")

    def to_text(self, *, verbose: bool = False) -> str:
        """The summary that `print` shows, or with `verbose` every method, figure and notice."""
        text = _native.render(self._json, "terminal" if verbose else "brief")
        notices = _native.render(self._json, "notices" if verbose else "brief notices")
        return "\n".join([text.rstrip(), *json.loads(notices)])

    def to_markdown(self) -> str:
        """The ranking and the findings, as Markdown."""
        return _native.render(self._json, "markdown")

    def save(self, folder: FilePath) -> None:
        """Writes report.html, results.json, features.csv, embeddings/ and figures/."""
        features = None if self.features is None else self.features._incoming()
        clusters = None if self.clusters is None else self.clusters._incoming()
        embeddings = {name: table._incoming() for name, table in self.embeddings.items()}
        with Call() as call:
            _native.save_results(self._json, features, clusters, embeddings, folder, call)

    def __getitem__(self, name: str) -> dict[str, Any]:
        return {entry["name"]: entry for entry in self.ranking}[name]

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        # A frame keeps the styles of the report and of the notebook apart.
        page = html.escape(self.to_html())
        style = "width:100%;height:48rem;border:0"
        frame = f'title="nodelens report" sandbox="allow-scripts" style="{style}"'
        return f'<div><iframe {frame} srcdoc="{page}"></iframe></div>'


class Scores(Comparison):
    """ψ of each embedding for each feature, from 0 (carried perfectly) to 1 (not at all)."""

    def __init__(self, comparison: Comparison) -> None:
        vars(self).update(vars(comparison))

    @property
    def scores(self) -> list[dict[str, Any]]:
        """One row for each embedding and feature, as `nodelens score --json` prints them."""
        return [
            {"embedding": entry["name"], **score}
            for entry in self.ranking
            for score in entry["scores"]
        ]

    def to_numpy(self) -> NDArray[np.float64]:
        """ψ, with a row for each entry of `ranking` and a column for each of its `scores`."""
        return np.array([[score["psi"] for score in entry["scores"]] for entry in self.ranking])

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows of `scores`."""
        import pandas

        return pandas.DataFrame(self.scores)

    def __repr__(self) -> str:
        return "\n".join([_native.render(self._json, "psi").rstrip(), *self.notices])
