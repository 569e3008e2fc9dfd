"""What an engine declares, and the method for each task.

An engine answers exactly, or declines with a reason. Its line in `registry.py` names its tasks, and
it overrides the methods of those. Every method calls ``run.check`` before each slice of work, with
the number of solutions seen if it counts by visiting them, and frees its threads and child
processes when its generator is closed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from exactcover.core.arrays import Rows
from exactcover.core.portfolio import Member, NoAnswer, Pace
from exactcover.core.problem import Problem
from exactcover.core.run import SLICE, Run, Stepper, Steps, at_once
from exactcover.engines.registry import REGISTRY, TASKS, WEIGHTED, Entry
from exactcover.tiling import rules
from exactcover.tiling.placements import Placement
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject, problem_of
from exactcover.tiling.tilings import Tiling

if TYPE_CHECKING:
    from random import Random

    from exactcover.engines.incumbent import Incumbent
    from exactcover.tiling.certificate import Certificate
    from exactcover.tiling.heatmaps import Counted, Rounded
    from exactcover.tiling.holemaps import HoleTable
    from exactcover.tiling.kinds import Kinds, Monomial

S = TypeVar("S", bound=Subject)

Task: TypeAlias = str  # a name in `registry.TASKS`
Found: TypeAlias = Sequence[int] | Tiling  # options of ``problem_of(subject)``, or a tiling
Batches: TypeAlias = Generator[Rows, None, None]
Sampler: TypeAlias = "Callable[[Random], Steps[Found]]"
Refuted: TypeAlias = "Callable[[Certificate], object]"  # the answer when there is no solution


class Forecast(NamedTuple):
    """What an engine expects a task to cost. `auto` makes its portfolio from these.

    Engines that give their ``work`` run first, the cheapest first, and each has the processor to
    itself for that long. After that it shares the time with the others, unless it is ``certain``.
    """

    reason: str  # for --explain; with none, the engine tries in silence
    work: float | None = None  # to answer or to give up; ``None`` if there is no telling
    certain: bool = False  # it will answer in about that work, so no further engine is needed
    delay: float = 0  # the work that the others should do before it starts
    share: float = 1  # of the time, against 1 for the leading engine
    pace: Callable[[], Pace] | None = None  # revises the share from the progress that it reports
    most_solutions: float = math.inf  # it drops out once more have been seen
    replaces: str = ""  # an engine that would be slower whatever happens, and so need not start
    patience: float = math.inf  # it wins within this work or seldom

    @property
    def cost(self) -> float:
        return math.inf if self.work is None else self.work


class Choice(NamedTuple):
    """An engine that `auto` would use, or that the user named."""

    engine: Engine[Any]
    forecast: Forecast
    start: float = 0  # on the portfolio's clock
    refutes: bool = False  # it is there only to show that there is no solution

    def member(self, request: Request) -> Member[Any]:
        """Its place in a portfolio."""
        engine, forecast = self.engine, self.forecast
        start, delegates = partial(self._attempt, request), isinstance(engine, Reduction)
        return Member(
            engine.name,
            start,
            forecast.reason,
            self.start,
            forecast.share,
            forecast.pace,
            delegates,
            forecast.patience,
        )

    def _attempt(self, request: Request, run: Run) -> Steps[Any]:
        task, subject, shared, arguments, refuted, enough = request
        engine, most = self.engine, 0 if self.refutes else self.forecast.most_solutions
        if shared.report.found > most:
            raise NoAnswer("solutions have been seen")
        if self.refutes:
            steps = engine.refute(subject, run)
        else:
            steps = getattr(engine, task)(engine.view(subject), run, *arguments)
        with Stepper(steps) as stepper:
            for work in stepper:
                if engine.work_per_solution and run.report.found >= enough:
                    return run.report.found
                yield work
                if shared.report.found > most:
                    raise NoAnswer("solutions have been seen")
        if refuted and self.refutes:
            return refuted(stepper.answer)
        if stepper.answer is None and task == "find" and not engine.complete:
            raise NoAnswer("it found no tiling, which does not show that there is none")
        return stepper.answer


class Request(NamedTuple):
    """A task, as it is put to each engine of a portfolio."""

    task: Task
    subject: Subject
    run: Run  # of the portfolio
    arguments: tuple[object, ...] = ()  # that the task's method gets after the run
    refuted: Refuted | None = None  # with this, the refuters take part
    enough: float = math.inf  # an engine that visits solutions stops once it has seen so many


class Numbering(NamedTuple):
    """The solutions in their fixed order, as lists of options of ``problem_of(subject)``."""

    total: int
    unrank: Callable[[int], Steps[list[int]]]
    rank: Callable[[Iterable[int]], Steps[int]]

    @classmethod
    def of(cls, table: Table) -> Numbering | None:
        def unrank(index: int) -> Steps[list[int]]:
            return at_once(table.unrank(index))

        def rank(options: Iterable[int]) -> Steps[int]:
            return at_once(table.rank(options))

        return cls(table.count, unrank, rank) if table.count else None


class Tilings(Protocol):
    """The tilings of a puzzle that is not compiled. A row holds a code for each placement."""

    engine: str
    puzzle: Puzzle

    def batches(self, run: Run) -> Batches: ...
    def tiling(self, row: Iterable[int]) -> Tiling: ...
    def placement(self, code: int, /) -> Placement: ...


class Table(Protocol):
    """A numbering whose questions are answered at once."""

    count: int

    def unrank(self, index: int) -> list[int]: ...
    def rank(self, options: Iterable[int]) -> int: ...


class Engine(Generic[S]):
    """Subclass `GeneralEngine`, `GeometricEngine` or `Reduction`.

    Where a method may give ``None``, that means that there is proved to be no solution. An engine
    that gives up raises `NoAnswer`.
    """

    name: ClassVar[str]
    complete: ClassVar[bool] = True  # if not, it only finds, and its ``None`` proves nothing
    checkpoints: ClassVar[bool] = False  # it honours ``run.checkpoint``
    clusters: ClassVar[bool] = False  # it honours ``run.cluster``
    # `verify` confirms an answer by an engine of another method, and of a low enough cost.
    method: ClassVar[str] = ""  # an idea that it shares with other engines
    work_per_solution: ClassVar[float] = 0  # the least, if it counts by visiting them

    def view(self, subject: Subject) -> S:
        """What the other methods are given."""
        return subject  # type: ignore[return-value]

    def refusal(self, entry: Entry, task: Task, subject: Subject, run: Run) -> str | None:
        """Why it cannot do ``task``: by what is declared of it, then in its own words."""
        if reason := self.undeclared(subject, task):
            return reason
        if not entry.can(task):
            able = [name for name, other in REGISTRY.items() if other.public and other.can(task)]
            only = f": only {' and '.join(sorted(able))} can" if 0 < len(able) <= 2 else ""
            return f"it cannot {TASKS[task]}{only}"
        if run.cluster is not None and not self.clusters:
            return "it does not work on a cluster"
        if run.checkpoint is not None and not self.checkpoints:
            return "it does not write checkpoints"
        return self.declines(self.view(subject), task, run)

    def offer(self, entry: Entry, task: Task, subject: Subject, run: Run) -> Choice | None:
        """Its part in ``task`` under `auto`, if it has one. One that lacks the task refutes."""
        refutes = not entry.can(task)
        if self.refusal(entry, "refute" if refutes else task, subject, run):
            return None
        forecast = self.forecast(self.view(subject), task, run)
        return forecast and Choice(self, forecast, 0, refutes)

    def undeclared(self, subject: Subject, task: Task) -> str | None:
        """The grid or the features of ``subject`` that the engine has not declared, in words."""
        return None

    def declines(self, subject: S, /, task: Task, run: Run) -> str | None:
        """Any further reason why it cannot do one of its tasks. Quick, and imports no back end."""
        return None

    def forecast(self, subject: S, /, task: Task, run: Run) -> Forecast | None:
        """For what it does not decline. ``None`` keeps it out of `auto`. Quick, with no clock."""
        return None

    def measure(self, subject: S, /, run: Run) -> Steps[float]:
        """The work of a count, from a short trial. It decides when only one engine can run."""
        return at_once(float("inf"))

    def solutions(self, subject: S, /, run: Run) -> Batches:
        """Each solution once, as a row of options of ``problem_of(subject)`` in any order.

        A batch comes about every 20 ms, empty if nothing was found.
        """
        raise NotImplementedError

    def tilings(self, subject: S, /, distinct: bool) -> Tilings:
        """Each tiling once, or one from each class, for a puzzle that is never compiled."""
        raise NotImplementedError

    def find(self, subject: S, /, run: Run) -> Steps[Found | None]:
        raise NotImplementedError

    def count(self, subject: S, /, run: Run, mod: int | None = None) -> Steps[int]:
        """The number of solutions, or its remainder modulo ``mod``, which is any number from 1."""
        total = 0
        with closing(self.solutions(subject, run)) as batches:
            for batch in batches:
                total += batch.n_rows
                run.check(total)
                yield SLICE
        return total % mod if mod else total

    def weigh(self, subject: S, /, run: Run, mod: int | None = None) -> Steps[int]:
        """The sum of the solutions' whole weights, for an engine whose `count` honours them."""
        return self.count(subject, run, mod)

    def classes(self, subject: S, /, run: Run, mod: int | None = None) -> Steps[int]:
        """As `count`, but tilings that a symmetry of the puzzle maps to each other count once."""
        raise NotImplementedError

    def count_by(self, subject: S, /, run: Run, kinds: Kinds) -> Steps[dict[Monomial, int]]:
        """The number of solutions of each kind that occurs."""
        raise NotImplementedError

    def tally(
        self, subject: S, /, run: Run, by: tuple[str, ...], distinct: bool
    ) -> Steps[Mapping[tuple[int, ...], int]]:
        """The tilings or their classes by some of "pieces" and "cuts", with a value for each."""
        raise NotImplementedError

    def rank(self, subject: S, /, run: Run) -> Steps[Numbering | None]:
        raise NotImplementedError

    def sample(self, subject: S, /, run: Run) -> Steps[Sampler | None]:
        """A source of uniformly random solutions."""
        if (numbering := (yield from self.rank(subject, run))) is None:
            return None
        run.report.explain("a draw is the solution with a random number, so it is exactly uniform")
        return lambda random: numbering.unrank(random.randrange(numbering.total))

    def marginals(self, subject: S, /, run: Run, exact: bool) -> Steps[Counted | Rounded | None]:
        """For each option of ``problem_of(subject)``, the share of the solutions that hold it."""
        raise NotImplementedError

    def optimise(self, subject: S, /, run: Run, best: Incumbent) -> Steps[None]:
        """Improve ``best`` and its bound until they meet, or show that there is no solution."""
        raise NotImplementedError

    def pack(self, subject: S, /, run: Run, best: Incumbent) -> Steps[None]:
        """Offer ``best`` a packing that covers as many cells as any."""
        raise NotImplementedError

    def holes(self, subject: S, /, run: Run, table: HoleTable) -> Steps[None]:
        """Mark in ``table`` every cell without which the puzzle has a tiling."""
        raise NotImplementedError

    def recurrence(self, subject: S, /, run: Run, distinct: bool) -> Steps[Any]:
        """The least linear `Recurrence` of the counts of a family of boards."""
        raise NotImplementedError

    def family(self, subject: S, /, run: Run, mod: int | None, distinct: bool) -> Any:
        """A `StripCounter` for the members of a family. It goes with the task "recurrence"."""
        raise NotImplementedError

    def refute(self, subject: S, /, run: Run) -> Steps[Certificate]:
        raise NotImplementedError


class GeneralEngine(Engine[Problem]):
    """It sees the compiled problem, so every grid and every feature that compiles is its own."""

    def view(self, subject: Subject) -> Problem:
        return problem_of(subject)


class GeometricEngine(Engine[Puzzle]):
    """It works from the board and the pieces, and declines whatever it does not list here."""

    grids: ClassVar[frozenset[str]]  # by name
    features: ClassVar[frozenset[str]] = (
        frozenset()
    )  # of `Puzzle.features`; a rule lists its own engines

    def undeclared(self, subject: Subject, task: Task) -> str | None:
        if isinstance(subject, Problem):
            return "it needs a board and pieces, and this problem has no geometry"
        if subject.grid.name not in self.grids:
            return f"it does not work on the {subject.grid.name} grid"
        irrelevant = set() if task in WEIGHTED else {"weight"}
        others = sorted(
            subject.features - self.features - irrelevant - rules.taken(subject, self.name)
        )
        return f"it does not honour {', '.join(others)}" if others else None


class Reduction(Engine[S]):
    """It does its tasks by putting others to `auto`, or to the engine that the user named."""

    needs: ClassVar[tuple[Task, ...]]  # a named engine has to do one of these
    poses_puzzles: ClassVar[bool] = False  # rather than bare problems, so any engine may be named

    def works_through(self, entry: Entry) -> bool:
        return any(map(entry.can, self.needs)) and (self.poses_puzzles or entry.wait is not None)
