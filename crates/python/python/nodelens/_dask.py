"""Jobs on a Dask cluster. This module is imported only when there is a client."""

from typing import Any

from distributed import WorkerPlugin, get_worker

from ._executors import Dispatcher, Subject


class SubjectPlugin(WorkerPlugin):
    """Holds a subject on a worker.

    The scheduler sends a plugin once to each worker, and also to those that join later. Scattered
    data would be lost with its workers, and would draw jobs to those that hold it.
    """

    def __init__(self, subject: Subject) -> None:
        self.key, self.encoded = subject.key, subject.encoded

    def setup(self, worker: Any) -> None:
        self.subject = Subject(self.key, self.encoded)

    def teardown(self, worker: Any) -> None:
        self.subject.cancel()


def nodelens_job(key: str, job: bytes, threads: int) -> bytes:
    """Runs a job on the subject that this worker holds under `key`."""
    plugin: Any = get_worker().plugins[key]
    subject: Subject = plugin.subject
    return subject.run(job, threads)


class DaskDispatcher(Dispatcher):
    """Submits jobs to a Dask client, and sends their subject once to each worker."""

    def share(self, subject: Subject) -> None:
        self.executor.register_plugin(SubjectPlugin(subject), name=subject.key)

    def start(self, subject: Subject, job: bytes) -> Any:
        return self.executor.submit(nodelens_job, subject.key, job, self.threads, pure=False)

    def withdraw(self, subject: Subject) -> None:
        self.executor.unregister_worker_plugin(subject.key)
