"""A label for every node."""

from pathlib import Path
from typing import Any, Self

from . import _native
from ._call import Call, FilePath
from ._graph import Graph
from ._inputs import dataset
from ._node_rows import NodeRows


class Prediction(NodeRows):
    """What `predict` found. `prediction[node]` is the row of a node, as a dict.

    Attributes:
        ids: The node of each row, as the object that went in.
        columns: The arrays `prediction`, `p_CLASS`... (or `low` and `high`), `label`, `covered`,
            `distance` and `reason`, and `name` under `names=`.
        estimate: The `metric`, and its `mean`, `low` and `high` on held-out nodes.
        summary: All figures, as the program's JSON has them: `baselines`, `importance`, and more.
        predictor: What was learned, under `keep_model=True`.
        notices: What was ignored or approximated, and where the estimate does not hold.
    """

    def __init__(self, native: _native.Prediction, graph: Graph) -> None:
        super().__init__(native, graph)
        self.columns["covered"] = self.columns["covered"].astype(bool)
        self.estimate: dict[str, Any] = self.summary["estimate"]
        self.predictor = None if (saved := native.predictor) is None else Predictor(saved)


class Predictor:
    """The models of a prediction, with the known labels. Its file is that of `--save-model`."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads what `save` wrote."""
        return cls(Path(path).read_bytes())

    def save(self, path: FilePath) -> None:
        """Writes the predictor to a binary file."""
        with Call() as call:
            _native.save_bytes(self._content, path, call)

    def apply(
        self,
        graph: Any,
        *,
        embedding: Any = None,
        threads: int | None = None,
        progress: bool | None = None,
        **reading: Any,
    ) -> Prediction:
        """Predicts every node of a grown graph, which is read as for `predict`."""
        graph = dataset(graph, threads, embeddings=embedding, **reading)
        with Call(threads, progress) as call:
            return Prediction(_native.apply_predictor(graph._native, self._content, call), graph)


def predict(
    graph: Any,
    labels: Any,
    *,
    embedding: Any = None,
    keep_model: bool = False,
    save_model: FilePath | None = None,
    report: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Any,
) -> Prediction:
    """Predicts every node's label. `seed`, `threads` and `progress` are as in `features`.

    Args:
        graph: Anything that `Graph` takes.
        labels: The known classes or numbers: a path, a frame, a series or a mapping.
        embedding: One or several embeddings to predict from, in place of a blend.
        keep_model: Whether to keep a `Predictor`, for a grown graph.
        save_model: A file to write that predictor to.
        report: A file to write the page of `Prediction.to_html` to.
        **reading: The keywords of `Graph`, such as `attributes`, and those for labels, such as
            `label_column` and `split_column`.
    """
    graph = dataset(graph, threads, labels=labels, embeddings=embedding, **reading)
    with Call(threads, progress) as call:
        native = _native.predict(graph._native, seed, keep_model or save_model is not None, call)
    prediction = Prediction(native, graph)
    if save_model is not None and prediction.predictor is not None:
        prediction.predictor.save(save_model)
    if report is not None:
        prediction.save_report(report)
    return prediction
