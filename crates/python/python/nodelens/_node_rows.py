"""What a result with a row for every node and a summary can do."""

import html
import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call, FilePath
from ._graph import Graph

if TYPE_CHECKING:
    import pandas


class NodeRows:
    """A row for every node, with a summary that a notebook shows as a page."""

    def __init__(self, native: _native.Prediction | _native.Groups, graph: Graph) -> None:
        self._native = native
        self.ids: list[Any] = graph.ids
        self.columns: dict[str, NDArray[Any]] = {
            name: graph._in_order(np.array(values, object) if isinstance(values, list) else values)
            for name, values in native.columns().items()
        }
        self.summary: dict[str, Any] = json.loads(native.summary())
        self.notices = native.notices

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns, indexed by id."""
        import pandas

        return pandas.DataFrame(
            self.columns, pandas.Index(self.ids, name="id", tupleize_cols=False)
        )

    def to_html(self) -> str:
        """The summary, as one page that needs no other file."""
        return self._native.html()

    def save(self, path: FilePath) -> None:
        """Writes the rows as .csv, .tsv or .parquet, by the extension."""
        with Call() as call:
            self._native.save(path, call)

    def save_report(self, path: FilePath) -> None:
        """Writes the page of `to_html`."""
        with Call() as call:
            _native.save_bytes(self.to_html().encode(), path, call)

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {node: row for row, node in enumerate(self.ids)}

    def __getitem__(self, node: Any) -> dict[str, Any]:
        return {name: values.item(self._row_of[node]) for name, values in self.columns.items()}

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        title = f"<nodelens.{type(self).__name__}: {len(self)} nodes>"
        return "\n".join([title, self._native.text().rstrip(), *self.notices])

    def _repr_html_(self) -> str:
        page, style = html.escape(self.to_html()), "width:100%;height:48rem;border:0"
        return f'<div><iframe title="nodelens" style="{style}" srcdoc="{page}"></iframe></div>'
