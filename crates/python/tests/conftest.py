"""The tests run on the installed package, with its `nodelens` command."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[3]
KARATE, CLUBS, MISERABLES = (
    ROOT / "fixtures" / f"{name}.csv" for name in ("karate", "karate-clubs", "les-miserables")
)

os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def command(*arguments):
    """What `nodelens ARGUMENTS --json` prints."""
    line = ["nodelens", *map(str, arguments), "--json", "--quiet"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def figures(ranking):
    """All of a ranking but its times, and the commands, which name the graph's file."""
    return [{**entry, "seconds": None, "command": None} for entry in ranking]


@pytest.fixture
def cluster(tmp_path):
    """A Dask client, on a scheduler and two worker processes that listen on loopback."""
    from distributed import Client

    address = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(role, *flags):
        module = f"distributed.cli.dask_{role}"
        line = [sys.executable, "-m", module, "--scheduler-file", address, *local, *flags]
        return subprocess.Popen(line, cwd=tmp_path)

    scheduler = start("scheduler", "--port", "0")
    workers = {
        name: start("worker", "--name", name, "--nthreads", "1", "--no-nanny") for name in "ab"
    }
    try:
        with Client(scheduler_file=str(address), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield SimpleNamespace(client=client, workers=workers)
    finally:
        for process in (*workers.values(), scheduler):
            process.kill()
            process.wait()
