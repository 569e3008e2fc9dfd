"""Searching in other processes: on Dask Distributed, or in children of this one.

A task stays in `_sent` until its result has been added, and is added only then: it counts once,
however often it ran.
"""

from __future__ import annotations

import sys
import threading
import time
import warnings
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any, NamedTuple, cast

from exactcover import engines
from exactcover.core.arrays import Ints, Rows
from exactcover.core.child import Child
from exactcover.core.errors import InvalidInput, LimitReached, Unsupported, printable, quoted
from exactcover.core.problem import Hints, Problem, numbered_problem
from exactcover.core.run import Run
from exactcover.engines.search.backtracking import Searcher, Weighted
from exactcover.engines.search.pool import Backlog, Pool, Result
from exactcover.engines.search.scheduler import Scheduler, Task, children_of, perform

_CONNECT_SECONDS = 10  # a scheduler that is up answers far sooner
_RECOUNT_SECONDS = 1.0  # between two counts of the workers
_POLL_SECONDS = 0.005  # well below the shortest task
_MOST_LOSSES = 10  # of tasks in a row, each of which Dask has already tried on several workers

_here = threading.local()  # on a worker: the thread's search, and the job that it is for


class Job(NamedTuple):
    """All that a worker needs to build the search, with none of the user's labels."""

    version: str  # of exactcover: another might split the search in another way
    fingerprint: str
    engine: str
    asked: str  # the engine that the user named, or "auto"
    keep: bool
    arrays: tuple[Rows, Ints, Ints, Ints]
    orders: list[Ints]


def start(engine: str, problem: Problem, backlog: Backlog, run: Run, *, keep: bool) -> Pool:
    """The pool that ``run.cluster`` stands for."""
    arrays = problem.rows, problem.low, problem.high, problem.colours
    job = Job(_version(), problem.fingerprint, engine, run.engine, keep, arrays, [*problem.orders])
    return (_Local if run.cluster == "local" else _Dask)(job, backlog, run)


class _Cluster(Pool):
    def __init__(self, backlog: Backlog, run: Run) -> None:
        super().__init__(backlog)
        self._run = run
        self._scheduler = Scheduler(backlog.branches)
        self._sent: dict[Any, Task] = {}

    @property
    def done(self) -> bool:
        return not (self._scheduler.waiting or self._sent)

    def backlog(self) -> Backlog:
        sent = [branch for task in self._sent.values() for branch in task.branches]
        return Backlog((*sent, *reversed(self._scheduler.waiting)), self.found, self.work)

    def _tasks(self, n_workers: int) -> list[Task]:
        """For the workers that are idle."""
        return list(self._scheduler.tasks(n_workers - len(self._sent), n_workers, self.work))

    def _complete(self, key: Any, result: Result, rest: list[Weighted]) -> None:
        del self._sent[key]
        self._add(result)
        self._scheduler.add(rest)


class _Local(_Cluster):
    """Child processes on pipes. Dask's own would open ports that any user could send code to."""

    def __init__(self, job: Job, backlog: Backlog, run: Run) -> None:
        super().__init__(backlog, run)
        self._job = job
        self._children: list[Child] = []
        self._stack = ExitStack()

    def step(self) -> None:
        time.sleep(_POLL_SECONDS)
        self._run.reserve(sum(child.memory() for child in self._children), "the workers")
        for child in list(self._sent):
            if reply := child.reply(0):
                self._complete(child, *reply[1])
        idle = [child for child in self._children if child not in self._sent]
        for task in self._tasks(self._run.jobs):
            child = idle.pop() if idle else self._new_child()
            child.ask(_search, self._job, _Sealed(task))
            self._sent[child] = task

    def close(self) -> None:
        self._stack.close()

    def _new_child(self) -> Child:
        self._children.append(self._stack.enter_context(closing(Child("a worker"))))
        return self._children[-1]


class _Dask(_Cluster):
    """Dask places the tasks, and reruns those of a lost worker."""

    def __init__(self, job: Job, backlog: Backlog, run: Run) -> None:
        super().__init__(backlog, run)
        self._workers, self._recount_at, self._losses = 1, 0.0, 0
        self._warned = False
        with ExitStack() as stack:
            self._client = _connect(run, stack)
            _check_versions(self._client)
            from distributed import as_completed

            # Scattered data would be lost with its worker. The result of a task is made again.
            self._job = self._client.submit(_Sealed.open, _Sealed(job), pure=False)
            self._arrivals = as_completed(
                loop=self._client.loop, with_results=True, raise_errors=False
            )
            self._connection = stack.pop_all()

    def step(self) -> None:
        if time.monotonic() >= self._recount_at:
            self._count_workers()
        if not self._arrivals.has_ready():
            time.sleep(_POLL_SECONDS)
        for future, result in self._arrivals.next_batch(block=False):
            self._receive(future, result)
        self._check_connection()
        for task in self._tasks(self._workers):
            future = self._client.submit(_search, self._job, _Sealed(task), pure=False)
            self._sent[future] = task
            self._arrivals.add(future)

    def close(self) -> None:
        with self._connection:
            self._arrivals.clear()
            for future in (*self._sent, self._job):
                future.release()

    def _count_workers(self) -> None:
        self._check_connection()
        with suppress(OSError):
            threads = sum(self._client.nthreads().values())
            if not (threads or self._warned):
                self._warned = True
                self._run.report.warn("the cluster has no workers: waiting for one to join")
            self._workers = max(1, threads)
        self._recount_at = time.monotonic() + _RECOUNT_SECONDS

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise LimitReached("the connection to the cluster was lost", "time", self.found)

    def _receive(self, future: Any, result: Any) -> None:
        from distributed import CancelledError, KilledWorker

        error = result[1] if future.status == "error" else result
        if isinstance(error, CancelledError | KilledWorker):
            self._scheduler.add(self._sent.pop(future).branches)
            self._losses += 1
            if self._losses > _MOST_LOSSES + self._workers:
                raise LimitReached("the cluster keeps losing its tasks", "time", self.found)
        elif isinstance(error, BaseException):
            raise Unsupported(
                f"a worker of the cluster failed ({printable(repr(error))}): "
                "each needs this version of exactcover, and enough memory"
            )
        else:
            self._complete(future, *result)
            self._losses = 0


class _Sealed:
    """Keeps Dask from searching a large argument for futures, and from rebuilding its tuples."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def open(self) -> Any:
        return self._content


def _search(job: Job, task: _Sealed) -> tuple[Result, list[Weighted]]:
    """What a worker runs. It may have joined after the versions were compared."""
    _same("it", "exactcover", _version(), job.version)
    key = job.fingerprint, job.engine, job.asked, job.keep
    if getattr(_here, "key", None) != key:
        _here.problem = numbered_problem(*job.arrays, hints=Hints(orders=lambda: job.orders))
        engine = cast(Searcher, engines.engine(job.engine))
        _here.search = engine.search(_here.problem, Run(engine=job.asked, jobs=1), keep=job.keep)
        _here.key = key
    return perform(_here.search, task.open(), partial(children_of, _here.problem), keep=job.keep)


def _version() -> str:
    return str(sys.modules["exactcover"].__version__)


def _check_versions(client: Any) -> None:
    """Refuse a cluster with another Dask, which fails in obscure ways, or another exactcover."""
    try:
        found = client.get_versions()
        ours = found["client"]["packages"]["distributed"]
        for who, versions in {"the scheduler": found["scheduler"], **found["workers"]}.items():
            _same(who, "Dask", versions["packages"]["distributed"], ours)
        for who, version in client.run(_version).items():
            _same(who, "exactcover", version, _version())
    except Unsupported:
        raise
    except Exception as error:
        cause = f"the cluster's versions cannot be read ({printable(repr(error))})"
        raise Unsupported(f"{cause}: install the same Dask and exactcover everywhere") from error


def _same(who: str, package: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        cause = printable(f"{who} has {package} {theirs}, and the client has {ours}")
        raise Unsupported(f"{cause}: install the same version everywhere")


def _connect(run: Run, stack: ExitStack) -> Any:
    """The client that ``run.cluster`` stands for. What is started here ends with ``stack``."""
    try:
        from distributed import Client
    except ImportError:
        raise Unsupported("a cluster needs Dask: pip install 'exactcover[cluster]'") from None
    target = run.cluster
    if isinstance(target, Client) and not target.asynchronous:
        return target
    if not (isinstance(target, str) and target.strip()):
        cause = "the cluster is a scheduler's address, 'local' or a blocking Dask Client, not "
        raise InvalidInput(cause + quoted(target))
    try:
        timeout = min(_CONNECT_SECONDS, run.seconds_left() + 1)
        with warnings.catch_warnings(action="ignore"):  # of versions, which are compared next
            return stack.enter_context(Client(target, timeout=timeout, set_as_default=False))
    except (OSError, ValueError) as error:
        cause = f"cannot reach a Dask scheduler at {quoted(target)}: {printable(error)}"
        raise InvalidInput(cause) from error
    except Exception as error:
        cause = f"the scheduler at {quoted(target)} refused the client ({printable(error)})"
        raise Unsupported(f"{cause}: install the same version of Dask everywhere") from error
