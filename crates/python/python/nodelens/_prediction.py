"""A label for every node."""

import html
import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, FilePath
from ._graph import Graph
from ._inputs import dataset

if TYPE_CHECKING:
    import pandas


class Prediction:
    """What `predict` found. `prediction[node]` is the row of a node, as a dict.

    Attributes:
        ids: The node of each row, as the object that went in.
        columns: The arrays `prediction`, `p_CLASS`... (or `low` and `high`), `label`, `covered`,
            `distance` and `reason`.
        estimate: The `metric`, and its `mean`, `low` and `high` on held-out nodes.
        summary: All figures, as the program's JSON has them: `baselines`, `importance`, and more.
        predictor: What was learned, under `keep_model=True`.
        notices: What was ignored or approximated, and where the estimate does not hold.
    """

    def __init__(self, native: _native.Prediction, graph: Graph) -> None:
        self._native = native
        self.ids: list[Any] = graph.ids
        self.columns: dict[str, NDArray[Any]] = {
            name: graph._in_order(np.array(values, object) if isinstance(values, list) else values)
            for name, values in native.columns().items()
        }
        self.columns["covered"] = self.columns["covered"].astype(bool)
        self.summary: dict[str, Any] = json.loads(native.summary())
        self.estimate: dict[str, Any] = self.summary["estimate"]
        self.predictor = None if (saved := native.predictor) is None else Predictor(saved)
        self.notices = native.notices

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns, indexed by id."""
        import pandas

        return pandas.DataFrame(
            self.columns, pandas.Index(self.ids, name="id", tupleize_cols=False)
        )

    def to_html(self) -> str:
        """A page on quality, calibration, confusion, what matters and the top nodes."""
        return self._native.html()

    def save(self, path: FilePath) -> None:
        """Writes the rows as .csv, .tsv or .parquet, by the extension."""
        with Call() as call:
            self._native.save(path, call)

    def save_report(self, path: FilePath) -> None:
        """Writes the page of `to_html`."""
        with Call() as call:
            _native.save_text(self.to_html(), path, call)

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {node: row for row, node in enumerate(self.ids)}

    def __getitem__(self, node: Any) -> dict[str, Any]:
        return {name: values.item(self._row_of[node]) for name, values in self.columns.items()}

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        title = f"<nodelens.Prediction: {len(self)} nodes>"
        return "\n".join([title, self._native.text().rstrip(), *self.notices])

    def _repr_html_(self) -> str:
        page, style = html.escape(self.to_html()), "width:100%;height:48rem;border:0"
        return f'<div><iframe title="nodelens" style="{style}" srcdoc="{page}"></iframe></div>'


class Predictor:
    """The models of a prediction, with the known labels. Its file is that of `--save-model`."""

    def __init__(self, document: str) -> None:
        self._document = document

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads what `save` wrote."""
        return cls(Path(path).read_text(encoding="utf-8"))

    def save(self, path: FilePath) -> None:
        """Writes the predictor as JSON."""
        with Call() as call:
            _native.save_text(self._document, path, call)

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
            return Prediction(_native.apply_predictor(graph._native, self._document, call), graph)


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
