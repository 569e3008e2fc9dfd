"""Workers around CaDiCaL. It has no interrupt, so it is given a few conflicts at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Rows
from exactcover.core.problem import Problem, numbered_problem
from exactcover.core.run import SLICE
from exactcover.engines.backends import Event, Worker
from exactcover.engines.sat.encoding import Clause, Encoding

_CLAUSE_WORK = 4  # to make a clause and add it
_CONFLICT_WORK = 15  # to analyse a conflict, besides its propagations
_FIRST_CONFLICTS = 50  # the first call's budget, which doubles until a call takes a slice
_BLOCKED = 1000  # solutions that a solver blocks before its part of the problem is split
# Listing calls the solver once for each solution, and adds clauses on any of the variables.
_FOR_LISTING = {"elim": 0, "lucky": 0, "walk": 0}


def one(problem: Problem, seed: int, racing: bool) -> Worker:
    """At most one solution. One that is ``racing`` others of its kind does not wait for them."""
    from pysat.solvers import Cadical195

    formula = _Formula(problem, seed)
    with Cadical195() as backend:
        solver = _Solver(backend, formula, growth=1 if racing else 8)
        yield from solver.load(formula.clauses())
        if (found := (yield from solver.solve())) is not None:
            yield Event(0, [formula.options(found)])


class _Cube(NamedTuple):
    """The solutions in which all of ``literals`` are true, but for those ``seen`` already."""

    literals: list[int]
    seen: list[list[int]]


def every(problem: Problem, seed: int) -> Worker:
    """Each solution once, by blocking clauses.

    Those slow the solver down as they pile up, so a cube with many solutions is split in two, and
    each half gets a fresh solver. Memory grows with the depth of the splits alone.
    """
    from pysat.solvers import Cadical195

    formula = _Formula(problem, seed)
    cubes = [_Cube([], [])]
    while cubes:
        cube = cubes.pop()
        with Cadical195() as backend:
            backend.configure(_FOR_LISTING)
            solver = _Solver(backend, formula, growth=8)
            yield from solver.load(formula.clauses())
            yield from solver.load([literal] for literal in cube.literals)
            yield from solver.load(map(formula.blocking, cube.seen))
            while len(cube.seen) < _BLOCKED and (found := (yield from solver.solve())) is not None:
                cube.seen.append(found)
                solver.fresh.append(formula.options(found))
                backend.add_clause(formula.blocking(found))
            yield solver.event()
        if len(cube.seen) >= _BLOCKED:
            cubes += _halves(cube)


def _halves(cube: _Cube) -> list[_Cube]:
    """Split on the variable that parts the solutions seen most evenly."""
    times = np.bincount(Rows.of(cube.seen).values)
    variable = int(np.abs(2 * times - len(cube.seen)).argmin())
    return [
        _Cube([*cube.literals, literal], [s for s in cube.seen if (variable in s) == (literal > 0)])
        for literal in (-variable, variable)
    ]


class _Formula:
    """The problem's clauses. A seed other than 0 shuffles the options among the variables."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.size = size = problem.n_options
        order = np.random.default_rng(seed).permutation(size) if seed else np.arange(size)
        starts, at = problem.rows.positions(order)
        rows = Rows(starts, problem.rows.values[at])
        self._problem = numbered_problem(rows, problem.low, problem.high, problem.colours[at])
        self._option_of = [-1, *order.tolist()]
        self._loose = (np.flatnonzero(self._problem.loose) + 1).tolist()

    def clauses(self) -> Iterable[Clause]:
        if self.size:
            yield [self.size, -self.size]  # a model names no variable beyond those in the clauses
        yield from Encoding(self._problem)

    def blocking(self, chosen: list[int]) -> Clause:
        """False for the solution whose true variables are ``chosen``, and for no other."""
        taken = set(chosen)
        return [*(-v for v in chosen), *(v for v in self._loose if v not in taken)]

    def options(self, chosen: list[int]) -> tuple[int, ...]:
        return tuple(sorted(self._option_of[variable] for variable in chosen))


class _Solver:
    """Counts the back end's work. A call takes a ``growth``-th of the work so far, or a slice."""

    def __init__(self, backend: Any, formula: _Formula, growth: int) -> None:
        self.backend = backend
        self.formula = formula
        self.growth = growth
        self.fresh: list[tuple[int, ...]] = []  # solutions not yet reported
        self._other_work = self._reported = 0

    def load(self, clauses: Iterable[Clause]) -> Worker:
        stream = iter(clauses)
        while some := list(islice(stream, SLICE // _CLAUSE_WORK)):
            for clause in some:
                self.backend.add_clause(clause)
            yield Event(_CLAUSE_WORK * len(some))

    def solve(self) -> Generator[Event, None, list[int] | None]:
        """The options' variables that are true in a model, or ``None`` if there is no model."""
        conflicts, start = _FIRST_CONFLICTS, self._work()
        while True:
            if self._work() - self._reported >= SLICE:
                yield self.event()
            before = self._work()
            self.backend.conf_budget(conflicts)
            if (status := self.backend.solve_limited()) is not None:
                break
            allowed = max(SLICE, (self._work() - start) // self.growth)
            conflicts = min(2 * conflicts, 1 + conflicts * allowed // max(1, self._work() - before))
        if not status:
            return None
        model = self.backend.get_model()
        self._other_work += 20 + len(model) // 8
        chosen = [literal for literal in model if literal > 0]
        return chosen[: bisect_left(chosen, self.formula.size + 1)]

    def event(self) -> Event:
        event = Event(self._work() - self._reported, self.fresh)
        self._reported += event.work
        self.fresh = []
        return event

    def _work(self) -> int:
        done = self.backend.accum_stats()
        return int(
            done["propagations"] // 3 + _CONFLICT_WORK * done["conflicts"] + self._other_work
        )
