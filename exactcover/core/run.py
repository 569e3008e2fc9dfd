"""One question being answered: its settings, its limits, and its report.

Long work is a generator of `Steps`. It yields about every 20 ms, giving the work done since it last
yielded, and returns its answer. That gives Ctrl-C, limits, and the portfolio's time slices.
Work is counted, never timed, so that runs repeat; a unit is about a microsecond of one core.
"""

from __future__ import annotations

import math
import os
import re
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterable
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, Generic, NamedTuple, Self, TypeAlias, TypedDict, TypeVar

from exactcover.core import machine, watchdog
from exactcover.core.errors import (
    InvalidInput,
    LimitReached,
    quoted,
    unknown,
    warn,
)
from exactcover.core.messages import Terms, python_terms
from exactcover.engines.registry import ENGINES

T = TypeVar("T")
Steps: TypeAlias = Generator[int, None, T]

SECOND = 1_000_000  # in units of work
SLICE = 20_000  # the work between two yields: Ctrl-C feels prompt, and switching costs little
_MEMORY_SHARE = 0.5  # of the machine's, by default: Python and other programs need the rest
_SURELY_THERE = 2**24  # bytes; asking the system for its memory takes longer than a small question
_PROGRESS_SECONDS = 0.1  # at least, between two calls of the user's function
_MOST_JOBS = 1024  # a larger number is a mistake


class Progress(NamedTuple):
    """What a question's ``progress`` function is called with."""

    seconds: float  # since the question was asked
    fraction: float | None  # the estimated share of the work that is done, if that is known
    engine: str | None  # the one at work
    detail: str  # for people, such as "best so far 7, bound 5"; it may be empty


class Limits(TypedDict, total=False):
    """The keyword arguments that every question takes."""

    time_limit: float | None
    memory_limit: int | str | None
    jobs: int | None
    seed: int | None
    cancel: threading.Event | None
    progress: Callable[[Progress], object] | None


class ProblemLimits(Limits, total=False):
    """A question about a `Problem` may name options that a solution must hold, and must not."""

    given: Iterable[Hashable] | None
    without: Iterable[Hashable] | None


class Settings(Limits, total=False):
    """Those of a question that engines answer."""

    engine: str


class ProblemSettings(Settings, ProblemLimits, total=False):
    pass


class ClusterSettings(Settings, total=False):
    cluster: object


class LongSettings(ProblemSettings, ClusterSettings, total=False):
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float


class Output(NamedTuple):
    """How the answer is to be given. By default it is a value, for Python."""

    terms: Terms = python_terms  # for the settings that messages name
    json: bool = False
    explain: bool = False
    batch: bool = False  # it is one line of many
    colour: bool = False  # of text
    out: str | None = None
    inputs: tuple[str, ...] = ()  # the files that the command reads, which ``out`` may not name
    colour_by: str | None = None
    letters: bool = False
    bfile: bool = False
    steps: bool = False

    @property
    def ending(self) -> str:
        """That of the name of ``out``, in lower case and with no dot."""
        return os.path.splitext(self.out or "")[1].removeprefix(".").lower()

    @property
    def wants_data(self) -> bool:
        """Whether more is wanted than text and pictures."""
        return self.terms is python_terms or self.json or self.ending == "json"


class Report:
    """Receives a question's explanation, warnings and progress, and holds its cancel flag.

    This one keeps the explanation and passes warnings to Python.
    """

    cancelled = False  # another thread sets this to stop the work

    def __init__(self) -> None:
        self.engine: str | None = None  # the engine that answered, or is at work
        self.explanation: list[str] = []
        self.wants_explanation = False  # true when a costly explanation would be read
        self.wants_progress = False  # true when a costly estimate of progress would be used
        self.found = 0  # the solutions that a search has seen
        self.caveats: list[str] = []
        self.trace: dict[str, Any] | None = None  # if the steps are to be shown

    def explain(self, line: str) -> None:
        """A sentence for ``--explain``."""
        self.explanation.append(line)

    def record(self, **facts: object) -> None:
        """What a method computed on the way, for `steps` to show."""
        if self.trace is not None:
            self.trace.update(facts)

    def warn(self, line: str) -> None:
        """Something the user should know, whether or not they asked."""
        warn(line)

    def qualify(self, caveat: str) -> None:
        """Why the answer is less than certain. It is a warning, and a part of the answer's JSON."""
        if caveat not in self.caveats:
            self.caveats.append(caveat)
            self.warn(caveat)

    def progress(self, fraction: float | None, detail: str = "") -> None:
        """The estimated share of the work that is done, if known. Cheap: call it every slice."""

    def tick(self) -> None:
        """The work goes on, whether or not it can say how far it is."""


class _CallingReport(Report):
    """Calls the user's function with the latest `Progress`: at once, and then now and again."""

    def __init__(self, function: Callable[[Progress], object]) -> None:
        super().__init__()
        self.wants_progress = True
        self._function = function
        self._started = self._due = time.monotonic()
        self._latest: tuple[float | None, str] = None, ""

    def progress(self, fraction: float | None, detail: str = "") -> None:
        self._latest = fraction and min(max(float(fraction), 0.0), 1.0), detail
        self.tick()

    def tick(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _PROGRESS_SECONDS
            fraction, detail = self._latest
            self._function(Progress(now - self._started, fraction, self.engine, detail))


class SubReport(Report):
    """The report of a part of the work. Warnings go up to ``parent``, and cancelling comes down."""

    def __init__(self, parent: Report, *, explains: bool, activity: str = "") -> None:
        super().__init__()
        self.parent, self.caveats = parent, parent.caveats
        self.trace = parent.trace if explains else None
        self.wants_explanation = explains and parent.wants_explanation
        self.fraction: float | None = None  # the latest progress
        self.leads = False  # its progress stands for that of the whole question
        self._explains, self._activity = explains, activity

    @property
    def cancelled(self) -> bool:  # type: ignore[override]
        return self.parent.cancelled

    def explain(self, line: str) -> None:
        if self._explains:
            self.parent.explain(line)

    def warn(self, line: str) -> None:
        self.parent.warn(line)

    def progress(self, fraction: float | None, detail: str = "") -> None:
        self.fraction = fraction
        if self.leads:
            self.parent.progress(fraction, detail)
        elif self._activity:
            self.parent.progress(None, self._activity)

    def tick(self) -> None:
        self.parent.tick()


class Run:
    """The settings of one question, checked, with the clock running."""

    def __init__(
        self,
        *,
        engine: str = "auto",
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        jobs: int | None = None,
        seed: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        checkpoint_every: float = 60,
        cluster: object = None,
        cancel: threading.Event | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self.engine = str(engine).casefold()
        if self.engine not in ENGINES:
            raise unknown("engine", engine, ENGINES)
        if time_limit is not None and not _is_seconds(time_limit):
            raise InvalidInput(f"the time limit is in seconds, 0 or more, not {quoted(time_limit)}")
        if jobs is not None and not _is_whole(jobs, 1, _MOST_JOBS):
            raise InvalidInput(f"jobs is a number from 1 to {_MOST_JOBS}, not {quoted(jobs)}")
        if seed is not None and not _is_whole(seed, 0, 2**64 - 1):
            raise InvalidInput(f"the seed is a number from 0 to 2^64 - 1, not {quoted(seed)}")
        if not _is_seconds(checkpoint_every):
            raise InvalidInput(
                f"checkpoints are some seconds apart, not {quoted(checkpoint_every)}"
            )
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise InvalidInput(f"cancel is a threading.Event, not {quoted(cancel)}")
        if progress is not None and not callable(progress):
            raise InvalidInput(f"progress is a function of one argument, not {quoted(progress)}")
        self.time_limit = math.inf if time_limit is None else float(time_limit)
        self.deadline = time.monotonic() + self.time_limit
        self._memory_limit = None if memory_limit is None else _bytes(memory_limit)
        self._jobs = jobs
        self.seeded = seed is not None  # only sampling differs from run to run without a seed
        self.seed = int(seed or 0)
        self.report = Report() if progress is None else _CallingReport(progress)
        self.output = Output()
        self.cancel = cancel
        self.draws = 1  # how many solutions will be drawn, or numbered
        self.checkpoint = checkpoint
        self.checkpoint_every = float(checkpoint_every)
        self.cluster = cluster  # an address, "local" or a Dask client

    @cached_property
    def memory(self) -> int:
        """The bytes that the compiled puzzle, or an engine's own tables, may take."""
        return self._memory_limit or int(machine.memory() * _MEMORY_SHARE)

    @cached_property
    def jobs(self) -> int:
        """The threads to use, once the work has gone on long enough to gain by them."""
        return int(self._jobs or machine.cores())

    @property
    def jobs_given(self) -> bool:
        """Whether the user chose `jobs`. If not, threads must not change which tiling is first."""
        return self._jobs is not None

    @property
    def memory_given(self) -> bool:
        return self._memory_limit is not None

    @property
    def is_limited(self) -> bool:
        """Whether the user set a limit. Only then is the work watched from another thread."""
        return self.memory_given or self.time_limit < math.inf or self.cancel is not None

    @property
    def cancelled(self) -> bool:
        return self.report.cancelled or (self.cancel is not None and self.cancel.is_set())

    def replace(self, **changes: Any) -> Run:
        """The same run, with the same deadline and report, but for some attributes."""
        for name in changes:
            if name not in self.__dict__ and name not in ("memory", "jobs"):
                raise TypeError(f"a run has no attribute {name!r}")
        other = Run.__new__(Run)
        other.__dict__ = self.__dict__ | changes
        return other

    def aside(self, activity: str = "", **changes: Any) -> Run:
        """The run of a sub-question. It keeps the limits and the cancel flag, and explains nothing.

        The progress bar shows ``activity``, if there is one, in place of its progress.
        """
        report = SubReport(self.report, explains=False, activity=activity)
        return self.replace(report=report, **changes)

    def seconds_left(self) -> float:
        """Infinite when there is no time limit."""
        return max(0.0, self.deadline - time.monotonic())

    def check(self, partial: object = None) -> None:
        """Raise `LimitReached`, carrying ``partial``, if time is up or the run was cancelled."""
        if error := self.time_error():
            watchdog.noticed()
            error.partial = partial
            raise error
        self.report.tick()

    def time_error(self) -> LimitReached | None:
        """What to raise if time is up or the run was cancelled."""
        if self.cancelled:
            return LimitReached("the work was cancelled", "cancel")
        if time.monotonic() >= self.deadline:
            return LimitReached(f"the time limit of {self.time_limit:g} s was reached")
        return None

    def reserve(self, size: int, what: str) -> None:
        """Raise `LimitReached` unless ``size`` bytes in all are allowed. Call before allocating."""
        is_set = self.memory_given or "memory" in self.__dict__
        if (is_set or size > _SURELY_THERE) and size > self.memory:
            raise self.memory_error(what)
        if self.memory_given:
            watchdog.growing(size, what)

    def memory_error(self, what: str) -> LimitReached:
        message = f"{what} would pass the memory limit of {self.memory / 2**20:,.0f} MiB"
        return LimitReached(message, "memory")

    def finish(self, steps: Steps[T]) -> T:
        """Do all of ``steps`` and give their answer.

        The limits are checked by the steps themselves first, so that they can say what they found.
        """
        return watchdog.call(self, partial(self._finish, steps))

    def _finish(self, steps: Steps[T]) -> T:
        with Stepper(steps) as stepper:
            late = False
            for _ in stepper:
                if late:
                    self.check()
                late = self.cancelled or time.monotonic() >= self.deadline
                self.report.tick()
        return stepper.answer


class Stepper(Generic[T]):
    """`Steps` that are advanced from outside. Iterating gives the work of each step.

    As a context manager it closes them.
    """

    answer: T  # once they are done

    def __init__(self, steps: Steps[T]) -> None:
        self._steps = steps
        self.done = False
        self.work = 0  # so far

    def step(self) -> int:
        """Take one step, and give its work. The last one gives 0 and sets `answer`."""
        try:
            work = next(self._steps)
        except StopIteration as end:
            self.answer, self.done = end.value, True
            return 0
        self.work += work
        return work

    def close(self) -> None:
        self._steps.close()

    def __iter__(self) -> Steps[None]:
        while (work := self.step()) or not self.done:
            yield work

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def at_once(answer: T) -> Steps[T]:
    """Steps for an answer that is known already."""
    yield 0
    return answer


def _is_seconds(value: object) -> bool:
    return isinstance(value, Real) and float(value) >= 0


def _is_whole(value: object, least: int, most: int) -> bool:
    return isinstance(value, Integral) and least <= int(value) <= most


def _bytes(size: int | str) -> int:
    match = re.fullmatch(r"(\d{1,20}(?:\.\d{1,9})?)\s*(?:([KMGT])I?)?B?", str(size).strip().upper())
    amount = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if amount <= 0:
        raise InvalidInput(f"the memory limit is a size such as 500M or 4G, not {quoted(size)}")
    return amount
