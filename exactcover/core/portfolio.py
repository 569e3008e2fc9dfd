"""The scheduler: several methods share the time, and the first answer wins.

Each member has a virtual clock: its delay, plus its work so far divided by its present share. The
member whose clock is earliest takes the next step. Work is counted and not timed, so the same
member wins every time.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from exactcover.core.errors import InvalidInput, LimitReached, Unsupported
from exactcover.core.run import SLICE, Run, Stepper, Steps, SubReport

T = TypeVar("T")

# The member that seems nearest its end gets its whole share, and the others less in proportion.
# One that cannot tell is taken to need this many times the work that the race has taken so far.
_UNKNOWN_LEFT = 3
# Estimates beyond this many times that work are all alike: early ones are wrong by any factor.
_FARTHEST_LEFT = 30
# No share is cut further than this, so that a wrong estimate costs a factor and not the answer.
_LEAST_AGAINST_ESTIMATE = 1 / 32  # when two estimates are compared
_LEAST_AGAINST_GUESS = 1 / 4  # when one of the two members cannot tell
# A lone member whose rivals are due after one slice is compared with one that would need this work.
# If it is nearly done it gets up to this share, and so ends before any rival is imported.
_UNSTARTED_WORK = 300_000
_MOST_SHARE = 4
_OVERDUE = 5  # the factor by which a share is cut when a member's patience has run out


class NoAnswer(Exception):
    """Raised by a method that gives up. It proves nothing. The message is for ``--explain``."""


class Pace:
    """Estimates the work that a member has left, from the progress that it reports.

    It takes the slower of the pace over all the work so far and the pace over its latter half.
    """

    def __init__(self) -> None:
        self._marks = deque([(0, 0.0)])  # work done, and the fraction that it had brought

    def add(self, spent: int, fraction: float) -> None:
        marks = self._marks
        if fraction < marks[-1][1]:  # another independent part, or a new estimate
            marks.clear()
        marks.append((spent, fraction))
        while len(marks) > 2 and 2 * marks[1][0] <= spent:
            marks.popleft()

    def left(self) -> float:
        """The work that is left, once there has been some progress."""
        spent, fraction = self._marks[-1]
        return (1 - fraction) * max(spent / max(fraction, 1e-30), self._latest())

    def _latest(self) -> float:
        """The work that all of it would take at the pace of the latter half."""
        (early, before), (spent, fraction) = self._marks[0], self._marks[-1]
        return max(spent - early, 1) / max(fraction - before, 1e-3)


class SlowingPace(Pace):
    """For work whose steps keep getting costlier, as the layers of a dynamic programme do."""

    _GROWTH = 1.5  # a pace that has fallen by some factor will fall further by this power of it

    def left(self) -> float:
        spent, fraction = self._marks[-1]
        slowing = max(1, self._latest() * fraction / max(spent, 1))
        return float((1 - fraction) * self._latest() * slowing**self._GROWTH)


class Member(NamedTuple, Generic[T]):
    """A method's place in a portfolio. ``start`` is called when its first step is due."""

    name: str
    start: Callable[[Run], Steps[T]]
    reason: str = ""  # for --explain; with none, it works in silence
    delay: float = 0  # the time on the virtual clock at which it starts
    share: float = 1
    pace: Callable[[], Pace] | None = None  # estimates the work that it has left
    delegates: bool = False  # it asks engines in its turn, and their name is reported for it
    patience: float = math.inf  # it wins within this work or seldom, so then its share is cut


# A number in a plan promises that no later member starts before that time. So a plan can be a
# generator, and is read only as far as it is needed.
Plan: TypeAlias = Iterable[Member[T] | float]


def race(plan: Plan[T], run: Run) -> Steps[T]:
    """The first answer. A member that gives up, declines or runs out of memory leaves the rest.

    So does one that refuses the input as too large, but then no further member joins. If no member
    is left, the last such error is raised, or `NoAnswer` if all only gave up.
    """
    return _Race(plan, run).steps()


def for_at_most(work: float, steps: Steps[T]) -> Steps[T | None]:
    """The answer of ``steps``, or ``None`` if it takes more than ``work``."""
    with Stepper(steps) as stepper:
        while stepper.work < work:
            done = stepper.step()
            if stepper.done:
                return stepper.answer
            yield done
    return None


class _Runner(Generic[T]):
    """A member, and how far it has come."""

    def __init__(self, member: Member[T], run: Run) -> None:
        self.member = member
        self.clock = member.delay
        self.report = SubReport(run.report, explains=True)
        self.report.wants_progress = run.report.wants_progress or member.pace is not None
        self.pace = member.pace and member.pace()
        self.left = math.inf  # work, if its pace tells
        self.stepper: Stepper[T] | None = None


class _Race(Generic[T]):
    def __init__(self, plan: Plan[T], run: Run) -> None:
        self._plan, self._run = iter(plan), run
        self._horizon = -math.inf  # no member that is yet to be read starts before this
        self._runners: list[_Runner[T]] = []
        self._failure: Exception = NoAnswer()
        self._explained = 0  # members
        self._work = 0

    def steps(self) -> Steps[T]:
        report = self._run.report
        try:
            while runner := self._due():
                member = runner.member
                try:
                    stepper = runner.stepper or self._start(runner)
                    report.engine = runner.report.engine if member.delegates else member.name
                    work = stepper.step()
                except (NoAnswer, Unsupported, InvalidInput, LimitReached) as error:
                    self._drop(runner, error)
                    continue
                finally:
                    if member.delegates:
                        report.engine = runner.report.engine
                if stepper.done:
                    if self._explained > 1 and member.reason:
                        report.explain(f"{member.name} answered first")
                    return stepper.answer
                report.found = max(report.found, runner.report.found)
                self._work += work
                self._reschedule(runner, stepper.work)
                yield work
        finally:
            for runner in self._runners:
                if runner.stepper:
                    runner.stepper.close()
        report.engine = None
        raise self._failure

    def _due(self) -> _Runner[T] | None:
        """The runner with the earliest clock, after reading the plan as far as that."""
        while True:
            first = min(self._runners, key=attrgetter("clock"), default=None)
            if self._horizon == math.inf or (first and first.clock <= self._horizon):
                return first
            try:
                entry = next(self._plan, math.inf)
            except (InvalidInput, LimitReached) as error:
                self._note(error)
                continue
            if isinstance(entry, Member):
                self._runners.append(_Runner(entry, self._run))
            else:
                self._horizon = entry

    def _start(self, runner: _Runner[T]) -> Stepper[T]:
        member = runner.member
        if member.reason:
            self._explained += 1
            joins = " joins" if any(other.stepper for other in self._runners) else ""
            self._run.report.explain(f"{member.name}{joins}: {member.reason}")
        runner.stepper = Stepper(member.start(self._run.replace(report=runner.report)))
        self._choose_leader()
        return runner.stepper

    def _drop(self, runner: _Runner[T], error: Exception) -> None:
        self._note(error)
        self._runners.remove(runner)
        self._choose_leader()
        if runner.member.reason and str(error) and (self._runners or self._horizon < math.inf):
            self._run.report.explain(f"{runner.member.name} dropped out: {error}")

    def _note(self, error: Exception) -> None:
        """Keep the error that best says why there is no answer. A time limit ends the race."""
        if isinstance(error, LimitReached) and error.limit != "memory":
            raise error
        if isinstance(error, InvalidInput):
            self._horizon = math.inf
        if isinstance(self._failure, NoAnswer) or not isinstance(error, NoAnswer):
            self._failure = error.with_traceback(None)  # a cycle would keep the members' memory

    def _reschedule(self, stepped: _Runner[T], spent: int) -> None:
        """Set the clocks from the work done and the latest estimates."""
        if stepped.pace is not None:
            stepped.pace.add(spent, fraction := stepped.report.fraction or 0.0)
            stepped.left = stepped.pace.left() if fraction else math.inf
        guess, farthest = _UNKNOWN_LEFT * self._work + 1, _FARTHEST_LEFT * self._work + 1
        least = min(self._choose_leader() + 1, farthest)
        guessing = any(each.stepper and each.left == math.inf for each in self._runners)
        is_lone = sum(each.stepper is not None for each in self._runners) == 1
        for runner in self._runners:
            if runner.stepper is None:
                continue
            if runner.left == math.inf:
                factor = min(max(least / guess, _LEAST_AGAINST_GUESS), 1)
            elif is_lone and self._horizon <= runner.member.delay + SLICE:
                factor = min(max(_UNSTARTED_WORK / (runner.left + 1), 1), _MOST_SHARE)
            else:
                factor = min(max(guess / least, _LEAST_AGAINST_GUESS), 1) if guessing else 1
                factor = max(
                    factor * least / min(runner.left + 1, farthest), _LEAST_AGAINST_ESTIMATE
                )
            member, work = runner.member, runner.stepper.work
            charged = work + (_OVERDUE - 1) * max(0, work - member.patience)
            runner.clock = member.delay + charged / member.share / factor

    def _choose_leader(self) -> float:
        """Show the progress of the runner that seems nearest its end, and give what it has left."""
        started = [runner for runner in self._runners if runner.stepper]
        leader = min(started, key=_left, default=None)
        for runner in started:
            runner.report.leads = runner is leader
        return leader.left if leader else math.inf


def _left(runner: _Runner[T]) -> tuple[float, float]:
    """Of those that cannot tell, the one with the largest share is the likeliest to end first."""
    return runner.left, -runner.member.share
