"""Real Dask workers, in their own processes, on the loopback address."""

import logging
import socket
import sys
from contextlib import closing

import pytest

import exactcover as ec
from exactcover import engines
from exactcover.core.run import Run
from exactcover.engines.search import cluster, scheduler
from tests.engines.symmetry.symmetric import langford, queens

distributed = pytest.importorskip("distributed")
BITSET = engines.engine("bitset")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        ) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def _short_tasks(monkeypatch):
    monkeypatch.setattr(scheduler, "_SHORTEST", 10_000)


def test_a_client_or_an_address_counts_and_lists(client):
    assert ec.count(langford(11), cluster=client) == 35584
    run = Run(cluster=client.scheduler.address)
    batches = BITSET.solutions(queens(11), run)
    found = [frozenset(row) for batch in batches for row in batch.lists()]
    assert len(found) == len(set(found)) == 2680
    assert client.status == "running"


def test_a_cluster_and_threads_resume_each_other(client, tmp_path):
    problem, path = queens(14), tmp_path / "run"
    for where in (None, client):
        run = Run(engine="bitset", jobs=2, checkpoint=path, cluster=where)
        with closing(BITSET.count(problem, run)) as steps:
            work = 0
            while work < 50_000:
                work += next(steps)
    assert ec.count(problem, checkpoint=path) == 365596


def test_a_worker_with_another_exactcover_is_refused(client, monkeypatch):
    def pretend(version):
        sys.modules["exactcover"].__version__ = version

    client.run(pretend, "0.0")
    try:
        with pytest.raises(ec.Unsupported, match=r"tcp://.* has exactcover 0\.0, and the client"):
            ec.count(queens(8), engine="bitset", cluster=client)
        monkeypatch.setattr(cluster, "_check_versions", bool)  # as if it had joined later
        with pytest.raises(ec.Unsupported, match=r"failed .*it has exactcover 0\.0"):
            ec.count(queens(8), engine="bitset", cluster=client)
    finally:
        client.run(pretend, ec.__version__)


@pytest.mark.parametrize(
    ("scheduler", "message"),
    [({"packages": {"distributed": "1.0"}}, "the scheduler has Dask 1.0"), ({}, "cannot be read")],
)
def test_a_scheduler_with_another_dask_is_refused(client, monkeypatch, scheduler, message):
    versions = client.get_versions() | {"scheduler": scheduler}
    monkeypatch.setattr(client, "get_versions", versions.copy)
    with pytest.raises(ec.Unsupported, match=message):
        ec.count(queens(8), engine="bitset", cluster=client)


def test_a_scheduler_too_old_to_greet_is_a_clear_error(client, monkeypatch):
    def greet(*_, **__):  # what Dask 2025.1's scheduler answers to a client of 2026
        raise TypeError("Scheduler.identity() got an unexpected keyword argument 'n_workers'")

    monkeypatch.setattr(distributed.Client, "start", greet)
    with pytest.raises(ec.Unsupported, match="the same version of Dask"):
        ec.count(queens(8), engine="bitset", cluster=client.scheduler.address)


def test_a_lost_worker_changes_nothing(client):
    import psutil

    run = Run(engine="bitset", cluster=client)
    steps, work = BITSET.count(queens(14), run), 0
    victim = min(client.run(lambda: psutil.Process().pid).values())
    while work < 100_000:
        work += next(steps)
    psutil.Process(victim).kill()
    assert run.finish(steps) == 365596


def test_an_address_with_no_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ec.InvalidInput, match="cannot reach a Dask scheduler"):
            ec.count(queens(6), engine="dlx", cluster=address)
    with pytest.raises(ec.InvalidInput, match="a scheduler's address"):
        ec.count(queens(6), engine="dlx", cluster=8786)


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ec.Unsupported, match=r"exactcover\[cluster\]"):
        ec.count(queens(6), engine="dlx", cluster="127.0.0.1:1")


def test_a_local_cluster_needs_no_dask_and_opens_no_socket(monkeypatch):
    import psutil

    monkeypatch.setitem(sys.modules, "distributed", None)
    me = psutil.Process()
    others, before = set(me.children()), {each.laddr for each in me.net_connections()}
    run = Run(engine="bitset", jobs=2, cluster="local")
    steps, work = BITSET.count(queens(14), run), 0
    while work < 100_000:
        work += next(steps)
    workers = set(me.children()) - others
    assert workers
    assert not [each for worker in workers for each in worker.net_connections("all")]
    assert {each.laddr for each in me.net_connections() if each.status == "LISTEN"} <= before
    assert run.finish(steps) == 365596
    assert not any(worker.is_running() for worker in workers)
    batches = BITSET.solutions(queens(10), run)
    found = [frozenset(row) for batch in batches for row in batch.lists()]
    assert len(found) == len(set(found)) == 724
