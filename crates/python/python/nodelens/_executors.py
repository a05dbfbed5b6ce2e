"""Hands a plan's jobs to an executor. Scheduling and retries are the executor's."""

import concurrent.futures
import functools
import queue
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _native
from ._call import Call, FilePath


def require_version(version: str, found: Mapping[str, str | None]) -> None:
    """Refuses processes whose nodelens, by their names in `found`, is missing or another."""
    others = [f"{name} has {own or 'none'}" for name, own in found.items() if own != version]
    if others:
        raise RuntimeError(
            f"the jobs are for nodelens {version}, but {' and '.join(others[:3])}; install the "
            "same version on every worker, and with Dask on the scheduler too"
        )


class JobInputs:
    """The graph and all else that its jobs read. A process decodes it once, at its first job."""

    def __init__(self, key: str, encoded: bytes, version: str = _native.VERSION) -> None:
        self.key, self.encoded, self._version = key, encoded, version
        self._worker: _native.Worker | None = None
        self._lock = threading.Lock()

    def run(self, job: bytes, threads: int) -> bytes:
        """The encoded outcome of an encoded job."""
        require_version(self._version, {"a worker": _native.VERSION})
        with Call(threads, progress=False) as call:
            with self._lock:
                self._worker = self._worker or _native.Worker(self.encoded, call)
            return self._worker.run(job, call)

    def cancel(self) -> None:
        """Stops the jobs that are running in this process."""
        with self._lock:
            if self._worker:
                self._worker.cancel()

    def __reduce__(self) -> tuple[Any, ...]:
        return _receive, (self.key, self.encoded, _native.VERSION)


@functools.lru_cache(maxsize=1)
def _receive(key: str, encoded: bytes, version: str) -> JobInputs:
    return JobInputs(key, encoded, version)


class Dispatcher:
    """Submits jobs to a `concurrent.futures` executor, each with its inputs."""

    def __init__(self, executor: Any, threads: int) -> None:
        self.executor, self.threads = executor, threads
        self._inputs: JobInputs | None = None
        self._open: dict[int, Any] = {}
        self._done: queue.SimpleQueue[int] = queue.SimpleQueue()

    def submit(self, inputs: bytes, jobs: list[bytes]) -> None:
        """Starts a batch of jobs, once the last batch has finished."""
        if self._inputs is None or self._inputs.encoded != inputs:
            self.close()
            self._inputs = JobInputs(f"nodelens-{uuid.uuid4().hex}", inputs)
            self.share(self._inputs)
        for at, job in enumerate(jobs):
            self._open[at] = self.start(self._inputs, job)
            self._open[at].add_done_callback(lambda _, at=at: self._done.put(at))

    def finished(self) -> list[tuple[int, bytes]]:
        """The position and outcome of each job that has finished since the last call."""
        done = [self._done.get() for _ in range(self._done.qsize())]
        return [(at, self._open.pop(at).result()) for at in done]

    def close(self) -> None:
        """Withdraws unfinished jobs, and the inputs."""
        while self._open:
            self._open.popitem()[1].cancel()
        if self._inputs is not None:
            self.withdraw(self._inputs)
            self._inputs = None

    def share(self, inputs: JobInputs) -> None:
        """Sends `inputs` ahead of their jobs, where the executor has a way to."""

    def start(self, inputs: JobInputs, job: bytes) -> Any:
        """The future of one job."""
        return self.executor.submit(JobInputs.run, inputs, job, self.threads)

    def withdraw(self, inputs: JobInputs) -> None:
        """Ends the use of `inputs`."""
        inputs.cancel()


@dataclass
class Placement:
    """Where jobs run and are kept, as the native module reads it."""

    dispatcher: Dispatcher | None
    cache: FilePath | None
    build: str = _native.__file__


@contextmanager
def placed(executor: Any, threads: int | None, cache: FilePath | None) -> Iterator[Placement]:
    """A placement on `executor`, which is left with none of our work afterwards."""
    if executor is None:
        yield Placement(None, cache)
        return
    # An executor already runs a job per core.
    if hasattr(executor, "register_plugin"):
        from ._dask import DaskDispatcher

        dispatcher: Dispatcher = DaskDispatcher(executor, threads or 1)
    elif isinstance(executor, concurrent.futures.Executor):
        dispatcher = Dispatcher(executor, threads or 1)
    else:
        raise TypeError(
            "`executor` must be a concurrent.futures executor or a Dask client, "
            f"got {type(executor).__name__}"
        )
    try:
        yield Placement(dispatcher, cache)
    finally:
        dispatcher.close()
