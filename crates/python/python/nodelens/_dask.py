"""Jobs on a Dask cluster. This module is imported only when there is a client."""

from typing import Any

from distributed import WorkerPlugin, get_worker

from . import _native
from ._executors import Dispatcher, JobInputs, require_version


class JobInputsPlugin(WorkerPlugin):
    """Holds the jobs' inputs on a worker.

    The scheduler sends a plugin once to each worker, and also to those that join later. Scattered
    data would be lost with its workers, and would draw jobs to those that hold it.
    """

    def __init__(self, inputs: JobInputs) -> None:
        self.key, self.encoded, self.version = inputs.key, inputs.encoded, _native.VERSION

    def setup(self, worker: Any) -> None:
        self.inputs = JobInputs(self.key, self.encoded, self.version)

    def teardown(self, worker: Any) -> None:
        self.inputs.cancel()


def nodelens_job(key: str, job: bytes, threads: int) -> bytes:
    """Runs a job on the inputs that this worker holds under `key`."""
    plugin: Any = get_worker().plugins[key]
    inputs: JobInputs = plugin.inputs
    return inputs.run(job, threads)


class DaskDispatcher(Dispatcher):
    """Submits jobs to a Dask client, and sends their inputs once to each worker."""

    def __init__(self, client: Any, threads: int) -> None:
        # A local function travels as its code, so it also runs where nodelens is missing.
        def installed() -> str | None:
            try:
                return str(__import__("nodelens").__version__)
            except ImportError:
                return None

        found = {f"the worker {address}": own for address, own in client.run(installed).items()}
        found["the scheduler"] = client.run_on_scheduler(installed)
        require_version(_native.VERSION, found)
        super().__init__(client, threads)

    def share(self, inputs: JobInputs) -> None:
        self.executor.register_plugin(JobInputsPlugin(inputs), name=inputs.key)

    def start(self, inputs: JobInputs, job: bytes) -> Any:
        return self.executor.submit(nodelens_job, inputs.key, job, self.threads, pure=False)

    def withdraw(self, inputs: JobInputs) -> None:
        self.executor.unregister_worker_plugin(inputs.key)
