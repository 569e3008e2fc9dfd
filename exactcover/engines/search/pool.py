"""Where a search stands, as a `Backlog` of branches, and the workers and threads that go on.

Each solution is always in exactly one place: counted already, in a branch that waits, or in a
branch that one worker holds.

A worker does one slice at a time and is then dispatched again, so nothing runs on for long when the
caller stops asking. Only the caller's thread touches an idle worker. Nothing is split in advance:
when no branch is waiting, a worker that returns puts the rest of its own branch in the queue.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import accumulate
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

import numpy as np

from exactcover.core import machine
from exactcover.core.arrays import Rows
from exactcover.core.checkpoints import Checkpoint, Searched, State
from exactcover.core.errors import LimitReached
from exactcover.core.integers import decimal, from_decimal
from exactcover.core.messages import counted
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.search.backtracking import Branch, Search, Weighted

LAYOUT = "branches"  # the name of this form in a checkpoint; every search engine reads it
WHOLE = (Weighted(Branch()),)
_START_WORK = 50  # about what it costs to begin a branch
ALONE = SLICE // 2  # the work after which more threads pay for themselves
_MOST_SHARED_DEPTH = 1024  # splitting a deeper search among threads costs more than it gains
_SPARE_THREADS = 8  # beyond the cores; with many more, the slices in hand would delay Ctrl-C
_POLL_SECONDS = 0.02  # one slice
_JOIN_SECONDS = 0.15  # a thread that takes longer to stop is compiling its kernel, and is left
# For a first guess at progress, a branch is this much smaller for each option that it forces.
_SMALLER, _MOST_DEPTH = 10.0, 20


class Backlog(NamedTuple):
    """The count is ``found`` plus the weighted counts of ``branches``, which go in their order."""

    branches: tuple[Weighted, ...] = WHOLE
    found: int = 0
    work: int = 0  # done so far

    def to_state(self) -> State:
        values = {
            "found": decimal(self.found),
            "work": self.work,
            "weights": [decimal(weight) for _, weight in self.branches],
        }
        # Each branch is two rows: its forced options, then its excluded ones.
        rows = Rows.of(options for branch, _ in self.branches for options in branch)
        return State(values, rows._asdict())

    @classmethod
    def from_state(cls, state: State, problem: Searched) -> Backlog:
        """Kernels trust their input, so a stored option has to be one of the problem's."""
        rows = Rows(state.arrays["starts"], state.arrays["values"])
        if np.any((rows.values < 0) | (rows.values >= problem.n_options)):
            raise ValueError("no such option")
        options = list(map(tuple, rows.lists()))
        weights = map(from_decimal, state.values["weights"])
        branches = zip(map(Branch, options[::2], options[1::2]), weights, strict=True)
        return cls(
            tuple(Weighted(*pair) for pair in branches),
            from_decimal(state.values["found"]),
            int(state.values["work"]),
        )


class Result(NamedTuple):
    """What one slice or task found."""

    found: int
    work: int
    batches: Sequence[Rows]


class Worker:
    """A `Search` that takes one branch after another."""

    def __init__(self, search: Search, *, keep: bool) -> None:
        self.search = search
        self.busy = False  # it holds an unfinished branch
        self._keep = keep
        self._weight = 1

    def work(self, waiting: deque[Weighted], budget: int, *, shared: bool = False) -> Result:
        """Go on for about ``budget``, or until the search's buffer is full.

        Other threads take from a ``shared`` queue too. When it is empty the slice is shortened, so
        that the current branch can be split before they fall idle.
        """
        search, found, work, batches = self.search, 0, 0, []
        while work < budget:
            before = search.found if self.busy else 0
            if not self.busy:
                try:
                    branch, self._weight = waiting.popleft()
                except IndexError:
                    break
                search.start(branch)
            allowed = budget // 8 + 1 if shared and not waiting else budget - work
            work += search.advance(allowed) + (0 if self.busy else _START_WORK)
            found += self._weight * (search.found - before)
            if self._keep:
                batches.append(search.take())
            self.busy = not search.done
            if self.busy:
                break
        return Result(found, work, batches)

    def rest(self) -> list[Weighted]:
        """What is left of the branch that it holds, the deepest first."""
        rest = self.search.rest() if self.busy else []
        return [Weighted(branch, self._weight) for branch in rest]


class Pool(ABC):
    """Only the thread that made a pool calls its methods."""

    def __init__(self, backlog: Backlog) -> None:
        self.found, self.work = backlog.found, backlog.work
        self._batches: list[Rows] = []

    @property
    @abstractmethod
    def done(self) -> bool:
        """Whether every solution is in `found`."""

    @abstractmethod
    def step(self) -> None:
        """Work, or wait for the workers, for about 20 ms."""

    @abstractmethod
    def backlog(self) -> Backlog:
        """Where the work stands. It may add to `found` and to what `take` gives."""

    @abstractmethod
    def close(self) -> None:
        """Stop the workers."""

    def fraction(self) -> float | None:
        """The share that is done, if it can be estimated at no cost."""
        return None

    def take(self) -> Rows:
        """The solutions that `found` has gained since the last call, if they are kept."""
        batches, self._batches = self._batches, []
        return Rows.joined(batches)

    def steps(self, run: Run, show: Callable[[], None]) -> Steps[None]:
        """Keep going until it is done, under the limits. ``show`` reports how it goes."""
        while not self.done:
            run.check(self.found)
            before = self.work
            self.step()
            run.report.found = self.found
            show()
            yield self.work - before

    def batches(self, steps: Steps[None]) -> Generator[Rows, None, None]:
        """The solutions, as its ``steps`` find them. It is closed afterwards."""
        with closing(self):
            for _ in steps:
                yield self.take()

    def count(self, steps: Steps[None], checkpoint: Checkpoint, mod: int | None) -> Steps[int]:
        """The number of solutions, after all of its ``steps``. It is closed afterwards."""
        with closing(self):
            yield from checkpoint.keep(steps, lambda: self.backlog().to_state())
        return self.found % mod if mod else self.found

    def _add(self, result: Result) -> None:
        self.found += result.found
        self.work += result.work
        self._batches += result.batches


class Threads(Pool):
    def __init__(self, search: Search, backlog: Backlog, run: Run, *, keep: bool) -> None:
        super().__init__(backlog)
        self._run, self._keep = run, keep
        self._waiting = deque(backlog.branches)
        self._fresh = () if backlog.work else backlog.branches
        self._total_work: float | None = None  # a guess, from the position in the tree
        self._alone_until = backlog.work + ALONE
        self._first = Worker(search, keep=keep)
        self._idle = [self._first]
        self._running = 0
        self._threads: list[Thread] = []
        self._may_start = True
        self._tasks: SimpleQueue[Worker | None] = SimpleQueue()
        self._results: SimpleQueue[tuple[Worker, Result | BaseException]] = SimpleQueue()

    @property
    def done(self) -> bool:
        return not (self._waiting or self._running or any(worker.busy for worker in self._idle))

    def step(self) -> None:
        if self._worth_a_thread():
            self._start_threads()
        if not self._threads:
            self._work_alone()
            return
        self._dispatch()
        if self._running:
            self._collect(_POLL_SECONDS)
        while not self._results.empty():
            self._collect(None)
        self._dispatch()  # they work while the caller uses their results

    def backlog(self) -> Backlog:
        while self._running:
            self._collect(None)
        held = [branch for worker in self._idle for branch in worker.rest()]
        return Backlog((*held, *self._waiting), self.found, self.work)

    def close(self) -> None:
        for _ in self._threads:
            self._tasks.put(None)
        deadline = time.monotonic() + _JOIN_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def fraction(self) -> float | None:
        return None if self._total_work is None else min(self.work / (self._total_work + 1), 0.99)

    def _work_alone(self) -> None:
        self._add(self._first.work(self._waiting, SLICE))
        if self._fresh and self._run.report.wants_progress:
            done = self._share_before[-1 - len(self._waiting)]
            if self._first.busy:
                start = self._share_before[-2 - len(self._waiting)]
                done = start + (done - start) * self._first.search.fraction()
            self._total_work = self.work * self._share_before[-1] / max(done, 1e-100)

    @cached_property
    def _share_before(self) -> list[float]:
        """For each of the first branches, a guess at the size of all before it."""
        sizes = (_SMALLER ** -min(len(branch.forced), _MOST_DEPTH) for branch, _ in self._fresh)
        return [0.0, *accumulate(sizes)]

    def _worth_a_thread(self) -> bool:
        """Threads that the user did not ask for must not change which solution is first."""
        in_order = self._keep and not self.found and not self._run.jobs_given
        early = self.work < self._alone_until
        return not (in_order or early) and self._may_start and self._run.jobs > 1

    def _start_threads(self) -> None:
        """As many threads as wanted, or as the memory and the system allow.

        There is one worker more, so that a thread need not wait for the caller between slices.
        """
        wanted = min(self._run.jobs, machine.cores() + _SPARE_THREADS)
        self._may_start = False
        with suppress(LimitReached, MemoryError, RuntimeError):
            while len(self._threads) < wanted:
                self._idle.append(Worker(self._first.search.clone(), keep=self._keep))
                thread = Thread(target=self._serve, name="exactcover-search", daemon=True)
                thread.start()
                self._threads.append(thread)
        if self._threads:
            self._run.report.explain(
                f"the search went on in {counted(len(self._threads), 'thread')}"
            )

    def _serve(self) -> None:
        for worker in iter(self._tasks.get, None):
            try:
                self._results.put((worker, worker.work(self._waiting, SLICE, shared=True)))
            except BaseException as error:
                self._results.put((worker, error))

    def _dispatch(self) -> None:
        for worker in self._idle:
            if worker.busy and not self._waiting:
                self._waiting.extend(worker.rest())
                worker.busy = False
        self._idle.sort(key=lambda worker: worker.busy)
        unclaimed = len(self._waiting)
        while self._idle and (self._idle[-1].busy or unclaimed):
            unclaimed -= not self._idle[-1].busy
            self._running += 1
            self._tasks.put(self._idle.pop())

    def _collect(self, timeout: float | None) -> None:
        try:
            worker, result = self._results.get(timeout=timeout)
        except Empty:
            return
        self._running -= 1
        if isinstance(result, BaseException):
            raise RuntimeError("a search thread failed") from result
        self._idle.append(worker)
        self._add(result)


def is_shallow(depth: int) -> bool:
    """Whether `Search.rest` is cheap: a branch for each level, with the options down to it."""
    return depth <= _MOST_SHARED_DEPTH


def for_depth(run: Run, depth: int) -> Run:
    """``run`` for a pool whose search is about so deep, if there is room for its branches."""
    if run.cluster is not None or run.checkpoint is not None:
        run.reserve(4 * depth**2, "the branches of so deep a search")
    return run if is_shallow(depth) else run.replace(jobs=1)
