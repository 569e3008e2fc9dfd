"""The work here never checks its limits, and never ends by itself."""

import multiprocessing
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import exactcover as ec
from exactcover.core import machine, watchdog
from exactcover.core.errors import LimitReached
from exactcover.core.run import Run


@pytest.fixture(autouse=True)
def _no_grace(monkeypatch):
    monkeypatch.setattr(watchdog, "_NOTICE_SECONDS", 0.02)
    monkeypatch.setattr(watchdog, "_STUCK_SECONDS", 0.02)


@watchdog.enforced
def spin(run):
    while True:
        with suppress(Exception):
            sum(range(1000))


def test_time_runs_out_on_any_thread():
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(spin, Run(time_limit=0.05)) for _ in range(3)]:
            assert str(future.exception()) == "the time limit of 0.05 s was reached"
    assert not watchdog._watches


def test_cancelling():
    run = Run(time_limit=1000)
    threading.Timer(0.02, setattr, (run.report, "cancelled", True)).start()
    with pytest.raises(LimitReached, match="cancelled"):
        spin(run=run)


def test_memory_runs_out():
    held = []

    def hoard():
        while len(held) < 1000:
            held.append(b"1" * 2**20)
            time.sleep(0.001)

    with pytest.raises(LimitReached, match="memory limit of 10 MiB") as caught:
        watchdog.call(Run(memory_limit="10M"), hoard)
    assert caught.value.limit == "memory"
    assert len(held) > 10


def test_a_reservation_is_judged_by_the_question_that_is_running():
    watchdog.reserve(2**60, "a table")
    with pytest.raises(LimitReached, match="a table would pass"):
        watchdog.call(Run(), lambda: watchdog.reserve(2**60, "a table"))


def test_work_that_sees_its_limit_may_wind_up_but_not_for_ever(monkeypatch):
    def wind_up(run, ending):
        with suppress(LimitReached):
            run.check()
        return ending()

    run = Run(time_limit=0)
    assert watchdog.call(run, lambda: wind_up(run, lambda: time.sleep(0.1) or "best")) == "best"
    monkeypatch.setattr(watchdog, "_WIND_UP_SECONDS", 0.02)
    with pytest.raises(LimitReached):
        watchdog.call(run, lambda: wind_up(run, lambda: spin(run)))


def test_a_pause_and_an_import_are_not_cut_short(tmp_path, monkeypatch):
    (tmp_path / "slow_module.py").write_text("import time\ntime.sleep(0.1)\nWHOLE = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    done = []

    def work():
        with watchdog.paused():
            time.sleep(0.1)
            done.append(True)
            sys.modules.pop("slow_module", None)
        done.append(__import__("slow_module").WHOLE)
        spin(run)

    with pytest.raises(LimitReached):
        watchdog.call(run := Run(time_limit=0), work)
    assert done == [True, True]


def test_the_caller_of_a_generator_is_left_alone():
    @watchdog.enforced
    def numbers(run):
        yield 1
        spin(run)

    items = numbers(Run(time_limit=0))
    assert next(items) == 1
    time.sleep(0.1)
    with pytest.raises(LimitReached):
        next(items)


def test_a_call_that_cannot_be_interrupted_is_reported():
    stuck = threading.Lock()
    stuck.acquire()
    with pytest.raises(LimitReached):
        watchdog.call(
            Run(time_limit=0), stuck.acquire, lambda _: stuck.locked() and stuck.release()
        )


@pytest.mark.parametrize("is_callback", [False, True])
def test_an_interruption_that_python_ignores_is_sent_again(is_callback, monkeypatch):
    def dawdle(_):
        while True:
            pass

    class Faulty:
        def __del__(self):
            raise ValueError

    def work():
        victim = type("Victim", (), {} if is_callback else {"__del__": dawdle})()
        _reference = weakref.ref(victim, dawdle if is_callback else None)
        del victim
        spin(run)

    printed = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: printed.append(event.exc_type))
    monkeypatch.setattr(watchdog, "_STUCK_SECONDS", 1000)
    with pytest.raises(LimitReached):
        watchdog.call(run := Run(time_limit=0), work)
    Faulty()
    assert printed == [ValueError]


@pytest.fixture
def held(monkeypatch):
    """Sizes in MiB that stand for the process's memory. A real array may reuse resident pages."""
    sizes = []
    monkeypatch.setattr(machine, "resident", lambda: sum(sizes) * 2**20)
    return sizes


def test_an_allocation_is_judged_with_what_is_held(held):
    def work():
        watchdog.allocating(90 * 2**20, "a table")
        held.append(80)
        watchdog.allocating(90 * 2**20, "a table beside that")

    with pytest.raises(LimitReached, match="a table beside"):
        watchdog.call(Run(memory_limit="100M"), work)


def test_an_engines_tables_grow_on_top_of_what_is_held(held):
    def work():
        for mebibytes in (40, 80):
            run.reserve(mebibytes * 2**20, "the states")
            held.append(40)
        run.reserve(60 * 2**20, "the links")

    with pytest.raises(LimitReached, match="the links"):
        watchdog.call(run := Run(memory_limit="100M"), work)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("inside", [False, True])
def test_limits_hold_after_a_fork(inside):
    """Another thread has a question at the fork, and the forking thread may have one too."""

    def in_the_child():
        assert len(watchdog._watches) == inside
        run.deadline = 0
        with suppress(LimitReached, watchdog._Interrupt):
            spin(run)

    def fork():
        child = multiprocessing.get_context("fork").Process(target=in_the_child)
        child.start()
        child.join(60)
        child.kill()
        return child.exitcode

    run, barrier = Run(time_limit=1000), threading.Barrier(2, timeout=100)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(watchdog.call, Run(time_limit=1000), lambda: (barrier.wait(), barrier.wait()))
        barrier.wait()
        status = watchdog.call(run, fork) if inside else fork()
        barrier.wait()
    assert status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_inherits_no_lock_from_another_question(tmp_path, monkeypatch):
    """The other question is compiling its puzzle, and importing, when the fork is asked for."""
    (tmp_path / "forked_module.py").write_text("import time\ntime.sleep(0.3)\n")
    monkeypatch.syspath_prepend(tmp_path)
    forked = threading.Event()

    def where(_):
        return __import__("forked_module") and forked.wait(100)

    def in_the_child():
        __import__("forked_module")
        assert ec.count(ec.Puzzle("2x3", "domino"), engine="dlx") == 3

    ec.count(ec.Puzzle("2x3", "domino"), engine="dlx")
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(ec.count, ec.Puzzle("2x2", "domino", where=where), engine="dlx")
        while "forked_module" not in sys.modules and not other.done():
            time.sleep(0.01)
        child = multiprocessing.get_context("fork").Process(target=in_the_child)
        child.start()
        forked.set()
        child.join(60)
        child.kill()
    assert (other.result(), child.exitcode) == (2, 0)
