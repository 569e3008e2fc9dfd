"""`estimate`: about how many solutions there are, and how long a search would take."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from exactcover.core import machine
from exactcover.core.errors import LimitReached, Unsupported
from exactcover.core.integers import decimal
from exactcover.core.messages import counted
from exactcover.core.run import SLICE, ProblemSettings, Run
from exactcover.questions.declaration import BATCH, SUBJECT, question
from exactcover.questions.results import Plain, Result

if TYPE_CHECKING:
    from exactcover.engines.search.backtracking import Search
    from exactcover.engines.search.pool import Backlog
    from exactcover.engines.search.probes import Probe, Prober
    from exactcover.tiling.subjects import Subject

_TRIAL_SLICES = 12  # of plain search, which may finish, and which tell its speed
_EFFORT = 2_000_000  # the work of the probes
_FEWEST_PROBES = 10  # fewer give no usable error
_MOST_PROBES = 20_000  # the error is then small, or the tail too heavy for more to help
_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


@dataclass(frozen=True, repr=False)
class Estimate:
    """A guess, never a count. The errors are twice the standard error of the ``probes``.

    ``error`` is ``None`` when no probe met a solution, which does not show that there is none.
    With no probes the search ran to its end, and ``count`` is exact. ``seconds`` is the time that
    the search needs with the run's jobs; it may be infinite.
    """

    count: int
    error: int | None
    seconds: float
    seconds_error: float
    probes: int

    def to_json(self) -> dict[str, Any]:
        """The ``estimate`` of ``count --estimate --json``."""
        finite = math.isfinite(self.seconds + self.seconds_error)
        return {
            "solutions": decimal(self.count),
            "error": None if self.error is None else decimal(self.error),
            "seconds": float(f"{self.seconds:.3g}") if finite else None,
            "seconds_error": float(f"{self.seconds_error:.2g}") if finite else None,
            "probes": self.probes,
        }

    def __str__(self) -> str:
        if not self.probes:
            return f"Estimate: exactly {decimal(self.count)}, since the search finished at once."
        probes = counted(self.probes, "random probe")
        if self.error is None:
            first = f"none of {probes} met a solution, so they are rare or there are none"
        else:
            first = f"about {_rough(self.count, 3)} ± {_rough(self.error, 2)}, from {probes}"
            if 2 * self.error > self.count:
                first += ".\nThe probes differ so widely that this may be far off"
        return f"Estimate: {first}.\nCounting by search would take {self._duration()}."

    def __repr__(self) -> str:
        return f"<Estimate: about {_rough(self.count, 3)}, in {self._duration()}>"

    def _duration(self) -> str:
        if not self.seconds + self.seconds_error < 10**9 * _UNITS[0][1]:
            return "more than a billion years"
        unit, size = next((unit for unit in _UNITS if self.seconds >= 2 * unit[1]), _UNITS[-1])
        value, error = (float(f"{each / size:.2g}") for each in (self.seconds, self.seconds_error))
        return f"about {value:,.10g} ± {error:,.10g} {unit}"


@question(SUBJECT, batch=BATCH)
def estimate(run: Run, subject: Subject, **settings: Unpack[ProblemSettings]) -> Result[Estimate]:
    """The likely number of solutions and the time to count them by search, from random probes.

    It takes a few seconds. At ``time_limit`` it answers from the probes made so far.
    """
    found = _probed(subject, run)
    return Plain(run, found, {"estimate": found.to_json()}, str(found))


def _probed(subject: Subject, run: Run) -> Estimate:
    from exactcover.engines import auto
    from exactcover.engines.search import SearchEngine
    from exactcover.engines.search.probes import Prober, mean_and_error
    from exactcover.tiling.subjects import problem_of

    engine = auto.announced(auto.choose("estimate", subject, run), run)
    if (problem := problem_of(subject)).weights is not None:
        raise Unsupported("an estimate does not honour weight")
    assert isinstance(engine, SearchEngine)
    search = engine.search(problem, run, keep=False)
    pace = _pace(search, run)
    if search.done:
        return Estimate(search.found, 0, 0.0, 0.0, 0)
    backlog = run.finish(engine.plan(problem, run, search))
    if not backlog.branches:
        return Estimate(backlog.found, 0, 0.0, 0.0, 0)
    probes = _probes(Prober(problem, search, run.seed), backlog, run)
    count, error = mean_and_error([backlog.found + probe.solutions for probe in probes])
    threads = min(run.jobs, machine.cores())
    seconds = (
        work * pace / threads if work < 10**300 else math.inf
        for work in mean_and_error([probe.work for probe in probes])
    )
    met = any(probe.solutions for probe in probes)
    return Estimate(count, error if met else None, next(seconds), next(seconds), len(probes))


def _pace(search: Search, run: Run) -> float:
    """Search for a moment, and give the seconds that a unit of work takes."""
    from statistics import median

    paces: list[float] = []
    while len(paces) < _TRIAL_SLICES and not search.done:
        run.check()
        began = time.thread_time()
        work = search.advance(SLICE)
        paces.append((time.thread_time() - began) / max(work, 1))
    return median(paces[-3:] or [0.0])  # the first slices may be plain Python, or a compilation


def _probes(prober: Prober, backlog: Backlog, run: Run) -> list[Probe]:
    probes, spent = [], 0
    with suppress(LimitReached):
        for work, probe in prober.probes(backlog.branches):
            run.check()
            spent += work
            if probe:
                probes.append(probe)
                done = min(
                    max(spent / _EFFORT, len(probes) / _MOST_PROBES), len(probes) / _FEWEST_PROBES
                )
                run.report.progress(min(done, 1), counted(len(probes), "probe"))
                if done >= 1:
                    break
    if len(probes) < _FEWEST_PROBES or run.cancelled:
        run.check()
    return probes


def _rough(number: int, figures: int) -> str:
    """``number`` to a few significant figures."""
    digits = len(decimal(number))
    number = round(number, min(0, figures - digits))
    text = decimal(number)
    return f"{number:,}" if len(text) <= 12 else f"{text[0]}.{text[1:figures]}e{len(text) - 1}"
