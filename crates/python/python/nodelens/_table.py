"""Named columns of numbers, with a row per node."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._call import Call, FilePath
from ._graph import Graph

if TYPE_CHECKING:
    import pandas

Incoming: TypeAlias = tuple[list[str] | _native.Graph, list[str], NDArray[np.float64]]
"""Text ids or the graph that has them, columns and values, on their way into the native module."""
Outgoing: TypeAlias = tuple[list[str] | None, list[str], NDArray[np.float64]]
"""The same on their way out, without the ids if they are the graph's."""

_PREVIEW = 5


class Table:
    """Features, motif counts or an embedding. `table[node]` is the row of a node.

    Attributes:
        ids: The node of each row, as the object that went in.
        columns: The name of each column.
        notices: What was ignored, shrunk or approximated.
    """

    def __init__(self, native: Outgoing, graph: Graph | None, notices: Iterable[str] = ()) -> None:
        texts, self.columns, self._values = native
        self.notices = list(notices)
        self.ids: list[Any] = texts or []
        if graph is not None and texts is None:
            self.ids, self._values = graph.ids, graph._in_order(self._values)
        elif graph is not None:
            row = {text: at for at, text in enumerate(self.ids)}
            self.ids = [node for node, text in graph._text_of.items() if text in row]
            self._values = self._values[[row[text] for text in graph._texts(self.ids)]]

    def to_numpy(self) -> NDArray[np.float64]:
        """The values, without a copy. Row i belongs to `ids[i]`."""
        return self._values

    def to_pandas(self) -> "pandas.DataFrame":
        """The values, indexed by id."""
        import pandas

        index = pandas.Index(self.ids, name="id", tupleize_cols=False)
        return pandas.DataFrame(self._values, index=index, columns=self.columns)

    def save(self, path: FilePath) -> None:
        """Writes .csv, .tsv, .parquet, .emb (word2vec text), .npy or .json, by the extension."""
        with Call() as call:
            _native.save_table(self._incoming(), path, call)

    def _incoming(self) -> Incoming:
        return [str(node) for node in self.ids], self.columns, self._values

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {node: row for row, node in enumerate(self.ids)}

    def __getitem__(self, node: Any) -> NDArray[np.float64]:
        row: NDArray[np.float64] = self._values[self._row_of[node]]
        return row

    def __contains__(self, node: Any) -> bool:
        return node in self._row_of

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._values, dtype) if copy else np.asarray(self._values, dtype)

    def __repr__(self) -> str:
        def line(label: object, cells: list[str]) -> str:
            more = " ..." if len(self.columns) > _PREVIEW else ""
            return f"{label!s:12}" + "".join(f"{cell:>16}" for cell in cells) + more

        size = f"{len(self)} nodes, {len(self.columns)} columns"
        lines = [f"<nodelens.{type(self).__name__}: {size}>", line("id", self.columns[:_PREVIEW])]
        for node, row in zip(self.ids[:_PREVIEW], self._values, strict=False):
            lines.append(line(node, [f"{value:.6g}" for value in row[:_PREVIEW]]))
        return "\n".join(lines + ["..."] * (len(self) > _PREVIEW) + self.notices)
