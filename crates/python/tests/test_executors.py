"""Jobs give the same results wherever they run."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import nodelens
import pytest
from conftest import CLUBS, KARATE, MISERABLES, figures


@pytest.mark.parametrize("start", [None, "spawn", "fork"])
def test_pools_of_threads_and_processes(start):
    options = dict(methods=["deepwalk", "rolx"], labels=CLUBS, links=True, tune=True)
    local = nodelens.compare(KARATE, **options)
    context = start and multiprocessing.get_context(start)
    with ProcessPoolExecutor(2, context) if start else ThreadPoolExecutor(2) as executor:
        remote = nodelens.compare(KARATE, executor=executor, **options)
    assert figures(remote.ranking) == figures(local.ranking)
    assert remote.embeddings["rolx"].to_pandas().equals(local.embeddings["rolx"].to_pandas())


def test_cached_jobs_are_not_submitted_and_an_executors_error_comes_through(tmp_path):
    with ThreadPoolExecutor(2) as executor:
        first = nodelens.compare(KARATE, "refex", cache=tmp_path, executor=executor)
    again = nodelens.compare(KARATE, "refex", cache=tmp_path, executor=executor)
    assert again.ranking == first.ranking
    with pytest.raises(RuntimeError, match="after shutdown"):
        nodelens.compare(KARATE, "prone", cache=tmp_path, executor=executor)
    with pytest.raises(TypeError, match="Dask client"):
        nodelens.compare(KARATE, executor=2)


def test_a_sweep_on_dask_survives_the_death_of_a_worker(cluster):
    grid = {"method": "node2vec", "grid": {"p": [0.5, 1, 2], "q": [0.5, 2]}}
    graphs = [{"path": MISERABLES}, {"path": KARATE, "labels": {"path": CLUBS}}]
    plan = {"graphs": graphs, "methods": ["rolx", grid], "seeds": [0, 1, 2]}
    client = cluster.client

    def is_midway(dask_scheduler):
        victim = next(it for it in dask_scheduler.workers.values() if it.name == "a")
        has_finished = any(
            key.startswith("nodelens_job") and finish == "memory"
            for key, _, finish, *_ in dask_scheduler.transition_log
        )
        return has_finished and bool(victim.processing)

    with ThreadPoolExecutor(1) as background:
        sweep = background.submit(nodelens.run, plan, executor=client)
        while not client.run_on_scheduler(is_midway):
            assert not sweep.done(), sweep.result()
            time.sleep(0.005)
        cluster.workers["a"].kill()
        remote = sweep.result(timeout=300)

    def jobs_lost(dask_scheduler):
        log = dask_scheduler.transition_log
        return sum((start, finish) == ("processing", "released") for _, start, finish, *_ in log)

    assert client.run_on_scheduler(jobs_lost) > 0
    assert [figures(it.ranking) for it in remote] == [
        figures(it.ranking) for it in nodelens.run(plan)
    ]
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert [name for names in plugins.values() for name in names if "nodelens" in name] == []


def test_a_cluster_with_another_version_is_refused(cluster):
    def pretend():
        __import__("nodelens").__version__ = "0.0.1"

    cluster.client.run_on_scheduler(pretend)
    with pytest.raises(RuntimeError, match="the scheduler has 0.0.1"):
        nodelens.compare(KARATE, "rolx", executor=cluster.client)
