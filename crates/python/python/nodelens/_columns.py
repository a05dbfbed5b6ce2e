"""Turns other libraries' columns into typed ones, without importing those libraries.

Text crosses as its distinct values and a code per row, so a column that Arrow or NumPy holds
never becomes a Python object per value.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Spell: TypeAlias = Callable[[list[Any]], list[str]]
"""Gives the text of each of some distinct objects."""

_GAP = -1  # As 32 unsigned bits, this is the native module's code for a gap.


@dataclass
class Column:
    """One column, as the native module reads it."""

    kind: Literal["integers", "numbers", "texts", "cells", "lists"]
    """Texts are declared to be text. Cells may spell numbers, truth values or dates."""
    array: NDArray[Any]
    """The numbers, each row's position in `texts`, or where each list starts in `items`."""
    texts: list[str] = field(default_factory=list)
    objects: list[Any] = field(default_factory=list)
    """What each of `texts` spells."""
    items: "Column | None" = None


@dataclass
class Frame:
    """Named columns, as the native module reads them."""

    names: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    has_row_numbers: bool = False


def is_frame(value: object) -> bool:
    """Whether `value` is a frame of pandas or polars, or a table of pyarrow."""
    return hasattr(type(value), "columns") and hasattr(value, "shape")


def is_missing(value: object) -> bool:
    """Whether `value` is None, NaN or one of pandas' like."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value.
        return True


def frame_of(frame: Any, spell: Spell) -> Frame:
    """The columns of a frame. pandas' index comes first, unless it only numbers the rows."""
    if not hasattr(type(frame), "iloc"):
        names = getattr(frame, "column_names", None) or frame.columns
        return Frame(list(names), [column_of(frame[name], spell) for name in names])
    index = frame.index
    result = Frame(
        [str(name) for name in frame.columns], [column_of(it, spell) for _, it in frame.items()]
    )
    if index.name is None and index.equals(sys.modules["pandas"].RangeIndex(len(index))):
        result.has_row_numbers = True
    else:
        result.names.insert(0, "" if index.name is None else str(index.name))
        result.columns.insert(0, column_of(index.to_flat_index(), spell))
    return result


def column_of(values: Any, spell: Spell) -> Column:
    """A series, an index, an array or any other iterable."""
    library = type(values).__module__.partition(".")[0]
    if library == "polars":
        return _of_polars(values, spell)
    if library == "pyarrow":
        return _of_arrow(values, spell)
    if library == "pandas":
        return _of_pandas(values, spell)
    if hasattr(values, "__array__"):
        return _of_array(np.asarray(values), spell)
    return _of_objects(list(values), spell)


def coded(codes: Any, objects: list[Any], spell: Spell, is_text: bool | None = None) -> Column:
    """A column of positions among distinct `objects`, with -1 for a gap."""
    if is_text is None:
        is_text = all(isinstance(value, str) for value in objects)
    codes = np.asarray(codes).astype(np.uint32)
    texts = ["" if is_missing(o) else t for o, t in zip(objects, spell(objects), strict=True)]
    distinct = dict(zip(texts, objects, strict=True))
    distinct.pop("", None)
    if len(distinct) < len(texts):
        position = {text: at for at, text in enumerate(distinct)}
        recoded = np.array([*(position.get(text, _GAP) for text in texts), _GAP])
        codes = recoded[codes.view(np.int32)].astype(np.uint32)
    return Column("texts" if is_text else "cells", codes, list(distinct), list(distinct.values()))


def _lists(lengths: Any, items: Column) -> Column:
    return Column("lists", np.append(0, np.cumsum(lengths)).astype(np.uintp), items=items)


def _of_array(array: NDArray[Any], spell: Spell) -> Column:
    if array.ndim == 2:
        return _lists(np.full(len(array), array.shape[1]), _of_array(array.ravel(), spell))
    if array.ndim != 1:
        raise ValueError(f"expected a value or a vector per row, got the shape {array.shape}")
    kind = array.dtype.kind
    if kind == "i" or (kind == "u" and array.max(initial=0) <= np.iinfo(np.int64).max):
        return Column("integers", array.astype(np.int64, copy=False))
    if kind == "f":
        return Column("numbers", array.astype(np.float64, copy=False))
    if kind in "mM":
        since_1970 = array - np.datetime64(0, "s") if kind == "M" else array
        return Column("numbers", since_1970 / np.timedelta64(1, "s"))
    if kind == "O":
        return _of_objects(array.tolist(), spell)
    distinct, codes = np.unique(array, return_inverse=True)
    return coded(codes, distinct.tolist(), spell)


def _of_pandas(series: Any, spell: Spell) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _of_array(series.to_numpy(), spell)
    if hasattr(dtype, "pyarrow_dtype"):
        return _of_arrow(sys.modules["pyarrow"].array(series), spell)
    if dtype.kind == "M":
        return _of_array(series.to_numpy("datetime64[us]"), spell)
    if dtype.kind == "f":
        return _of_array(series.to_numpy(np.float64, na_value=np.nan), spell)
    if dtype.kind == "i" and not series.hasnans:
        return _of_array(series.to_numpy(np.int64), spell)
    codes, distinct = series.factorize()
    return coded(codes, distinct.tolist(), spell, dtype.name == "category" or None)


def _of_polars(series: Any, spell: Spell) -> Column:
    polars, dtype = sys.modules["polars"], series.dtype
    if dtype in (polars.List, polars.Array):
        lists = series.cast(polars.List(dtype.inner))
        lengths = lists.list.len().fill_null(0)
        return _lists(lengths.to_numpy(), _of_polars(lists.filter(lengths > 0).explode(), spell))
    if dtype in (polars.String, polars.Categorical, polars.Enum):
        series = series.cast(polars.String)
        distinct = series.drop_nulls().unique(maintain_order=True)
        codes = series.cast(polars.Enum(distinct)).to_physical()
    elif dtype == polars.Boolean or (dtype.is_integer() and series.has_nulls()):
        distinct, codes = series.drop_nulls().unique().sort(), series.rank("dense") - 1
    else:
        exact = series.cast(polars.Float64) if dtype.is_decimal() else series
        return _of_array(exact.to_numpy(), spell)
    return coded(codes.cast(polars.Int64).fill_null(_GAP).to_numpy(), distinct.to_list(), spell)


def _of_arrow(array: Any, spell: Spell) -> Column:
    if hasattr(array, "combine_chunks"):
        array = array.combine_chunks()
    types, kind = sys.modules["pyarrow"].types, array.type
    if hasattr(array, "value_lengths"):
        lengths = array.value_lengths().fill_null(0)
        return _lists(lengths.to_numpy(), _of_arrow(array.flatten(), spell))
    if types.is_decimal(kind):
        return _of_arrow(array.cast("float64"), spell)
    is_whole = types.is_integer(kind) and not array.null_count
    if is_whole or types.is_floating(kind) or types.is_temporal(kind):
        return _of_array(array.to_numpy(zero_copy_only=False), spell)
    is_category = types.is_dictionary(kind)
    encoded = (array.dictionary_decode() if is_category else array).dictionary_encode()
    codes = encoded.indices.fill_null(_GAP).to_numpy()
    return coded(codes, encoded.dictionary.to_pylist(), spell, is_category or None)


def _of_objects(values: Sequence[Any], spell: Spell) -> Column:
    types = set(map(type, values))
    if any(issubclass(kind, list | set | np.ndarray) for kind in types):
        lists = [_items(value) for value in values]
        items = _of_objects(list(chain.from_iterable(lists)), spell)
        return _lists([len(own) for own in lists], items)
    present = types - {type(None)}
    are_numbers = all(issubclass(kind, Real) for kind in present)
    if are_numbers and not any(issubclass(kind, Integral) for kind in present):
        return Column("numbers", np.array(values, np.float64))
    if not all(issubclass(kind, Hashable) for kind in types):
        values = [value if isinstance(value, Hashable) else str(value) for value in values]
    position: dict[Any, int] = {}
    codes = [position.setdefault(value, len(position)) for value in values]
    is_text = all(isinstance(value, str) or is_missing(value) for value in position)
    return coded(np.array(codes, np.int64), list(position), spell, is_text)


def _items(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        return list(value.ravel().tolist())
    if isinstance(value, list | set):
        return list(value)
    return [] if is_missing(value) else [value]


def plain_texts(objects: Iterable[Any]) -> list[str]:
    """Spells objects as they print."""
    return [str(value) for value in objects]
