"""What surrounds every call into the native module: threads and progress."""

import json
import os
import sys
import time
from typing import Any, Self, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

_DELAY = 0.3  # Seconds. The progress of a shorter call would only flicker.
_BAR = 24
_MAX_THREADS = 1024


class Call:
    """A context in which to call the native module, which reads `threads` and calls `show`."""

    def __init__(self, threads: int | None = None, progress: bool | None = None) -> None:
        if threads is not None and not 0 <= threads <= _MAX_THREADS:
            raise ValueError(f"`threads` must be from 1 to {_MAX_THREADS} or None, got {threads}")
        self.threads = threads or 0
        self._progress = progress
        self._started = time.monotonic()
        self._line = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._line:
            self._draw("")

    def show(self, stages: list[tuple[str, int, int]]) -> None:
        """Draws the oldest of the stages under way, and names the newest."""
        seconds = time.monotonic() - self._started
        if not stages or seconds < _DELAY:
            return
        if self._progress is None:
            self._progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if self._progress:
            name, made, total = stages[0]
            share = min(made / max(total, 1), 1.0)
            detail = stages[-1][0] if len(stages) > 1 else ""
            bar = "#" * round(share * _BAR)
            self._draw(f"{name} [{bar:{_BAR}}] {share:4.0%} {seconds:3.0f}s {detail}"[:79])

    def _draw(self, line: str) -> None:
        if line != self._line:
            sys.stderr.write(f"\r{line:{len(self._line)}}" + ("" if line else "\r"))
            sys.stderr.flush()
            self._line = line


def is_path(value: object) -> bool:
    """Whether `value` names a file."""
    return isinstance(value, str | os.PathLike)


def given(**settings: object) -> dict[str, Any]:
    """The settings that are not None. The others take the library's defaults."""
    return {name: value for name, value in settings.items() if value is not None}


def to_json(value: object) -> str:
    """JSON that may hold paths, ranges, and NumPy's numbers and arrays."""

    def plain(item: Any) -> object:
        if is_path(item):
            return os.fspath(item)
        return item.tolist() if hasattr(item, "tolist") else list(item)

    return json.dumps(value, default=plain, allow_nan=False)
