"""A map of holes by search and local repair.

Each answer goes as far as it can. It holds for the cell's images under symmetry. A tiling is
repaired so that its hole moves to the next cell. A colouring against one cell is tried on all.

A removed cell and one that no placement covers are the same to every rule. In a ``leave`` group
the vacant cell is the one that stays open, so there its gap is chosen.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows, unique
from exactcover.core.portfolio import Member, for_at_most, race
from exactcover.core.problem import Hints, Problem, numbered_problem
from exactcover.core.run import Run, Stepper, Steps
from exactcover.engines import auto, policy
from exactcover.engines.protocol import Engine, Forecast, Reduction, Task
from exactcover.tiling.heatmaps import Counted
from exactcover.tiling.holemaps import HoleTable, without_cell
from exactcover.tiling.model import GAP, Model
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

_SETTING_UP = 2000  # the least work that asking about one cell takes
_FIRST_BUDGET = 40_000  # the work that a cell may take in the first round
_WINDOW_WORK = 500  # times the square of its reach: what a window may take


class Repair(Reduction[Puzzle]):
    name = "repair"
    needs = ("marginals", "find")
    poses_puzzles = True

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast:
        return Forecast("")

    def holes(self, puzzle: Puzzle, run: Run, table: HoleTable) -> Steps[None]:
        return race(_plan(table, run), run)


ENGINE = Repair()


def _plan(table: HoleTable, run: Run) -> Iterator[Member[None] | float]:
    named = not policy.mode(run).shared
    if not (named and auto.can("marginals", run)):
        reason = "it asks about one cell, then carries the answer over to others"
        yield Member("search", lambda run: _Survey(table, run).steps(), reason, delegates=True)
        if named:
            return
    yield policy.MARGINALS_DELAY
    problem, vacancy_of = any_one(table.model)

    def at_once(engine: Engine[Problem], run: Run) -> Steps[None]:
        counted = yield from engine.marginals(problem, run, exact=True)
        if isinstance(counted, Counted):
            vacant = [item for item, j in enumerate(vacancy_of.tolist()) if counted.each[j]]
            table.settle(vacant, works=True)

    for choice in auto.choices("marginals", problem, run):
        if isinstance(choice, auto.Choice) and not isinstance(choice.engine, Reduction):
            start, reason = partial(at_once, choice.engine), "one count answers for every cell"
            yield Member(
                choice.engine.name, start, reason, policy.MARGINALS_DELAY, policy.MARGINALS_SHARE
            )


class _Survey:
    """Goes over the open cells in rounds. A hard cell waits for the next, and the budget grows.

    By then a tiling may have walked to it, or a colouring ruled it out.
    """

    def __init__(self, table: HoleTable, run: Run) -> None:
        self.table, self.model, self.run = table, table.model, run
        self.sharing = policy.mode(run).shortcuts  # a named engine answers for each orbit itself
        self.walk: LocalRepair | None = None
        self.budget = _FIRST_BUDGET if self.sharing else sys.maxsize
        self.doubted = self.next_colouring = 0

    def steps(self) -> Steps[None]:
        table, walking = self.table, _FIRST_BUDGET
        for symmetry in self.model.problem.symmetries:
            table.orbit = np.minimum(table.orbit, symmetry.items[: len(table.orbit)])
        while table.open.any():
            waiting = np.zeros(len(table.open), bool)
            self.doubted = self.next_colouring = 0
            while (wanted := table.open & ~waiting).any():
                self.run.check()
                known = f"{table.works.sum():,} cells work so far"
                self.run.report.progress(1 - float(table.open.mean()), known)
                item = int(wanted.argmax()) if self.walk is None else self.walk.nearest(wanted)
                yield from self._decide(item, walking)
                waiting |= table.orbit == table.orbit[item]
            walking = min(4 * walking, self.budget)

    def _decide(self, item: int, walking: int) -> Steps[None]:
        if self.walk is not None and (yield from self.walk.move_to(item, walking, self.run)):
            self.table.settle([item], works=True)
            return
        question = without_cell(self.table.puzzle, tuple(self.model.cells[item].tolist()))
        with Stepper(auto.find_aside(question, self.run)) as search:
            while not search.done and search.work < self.budget:
                yield search.step()
        found = search.answer if search.done else None
        if search.done:
            self.table.settle([item], works=found is not None)
        else:
            self.budget += self.budget // 2
        if self.sharing and isinstance(found, Tiling):
            self.walk = LocalRepair(self.model, self.model.options_of(found), item)
        elif self.sharing:
            yield from self._try_a_colouring(item, search.work)
        yield _SETTING_UP

    def _try_a_colouring(self, item: int, work: int) -> Steps[None]:
        """For no longer than the open cells would take at ``work`` each; less often if in vain."""
        self.doubted += 1
        if self.doubted < self.next_colouring or not (before := self.table.open_orbits()):
            return
        steps = self.table.colouring(self.model, item, self.run)
        if (refuted := (yield from for_at_most(before * (work + _SETTING_UP), steps))) is not None:
            self.table.settle(refuted, works=False)
        self.next_colouring = 0 if self.table.open_orbits() < before else 2 * self.doubted


def any_one(model: Model) -> tuple[Problem, Ints]:
    """The problem in which any one cell is vacant, and for each cell the option that says so."""
    whole, size = model.problem, len(model.cells)
    vacant = [[item] for item in range(size)]
    for gap in np.flatnonzero(model.piece_of == GAP).tolist():
        vacant[model.cells_of.row(gap)[0]] = whole.rows.row(gap).tolist()
    extra = Rows.of([*items, whole.n_items] for items in vacant)
    rows = Rows.joined([whole.rows, extra])
    hints = Hints(orders=lambda: [np.append(order, whole.n_items) for order in whole.orders])
    problem = numbered_problem(rows, np.append(whole.low, 1), np.append(whole.high, 1), hints=hints)
    return problem, whole.n_options + np.arange(size)


class LocalRepair:
    """A tiling whose vacant cell is moved by tiling a window around it afresh."""

    def __init__(self, model: Model, options: Sequence[int], vacant: int) -> None:
        self.model = model
        self.problem = model.problem
        self.vacant = vacant
        self.used = np.zeros(self.problem.n_items, np.int64)
        self.owner = np.full(len(model.cells), -1)  # the option on each cell
        self._lay(np.array(options, np.int64))

    def nearest(self, wanted: Bools) -> int:
        items = np.flatnonzero(wanted)
        return int(items[self._distances(self.vacant)[items].argmin()])

    def move_to(self, item: int, budget: int, run: Run) -> Steps[bool]:
        """Try ever wider windows, of up to ``budget`` work. ``False`` proves nothing."""
        from_here = self._distances(self.vacant)
        detour = from_here + self._distances(item) - from_here[item]
        aside = run.aside()
        reach = 1
        while (work := _WINDOW_WORK * reach**2) <= budget and detour.max() > 2 * reach:
            window = detour <= 2 * reach
            lifted = unique(self.owner[window & (self.owner >= 0)])
            options, problem = self._afresh(window, lifted, item)
            search = auto.choose("find", problem, aside).engine.find(problem, aside)
            found = yield from for_at_most(work, search)
            yield 1000 + len(self.owner) // 50
            if isinstance(found, Sequence):
                self._lift(lifted)
                self._lay(options[list(found)])
                self.vacant = item
                return True
            reach += (reach + 1) // 2
        return False

    def _afresh(self, window: Bools, lifted: Ints, item: int) -> tuple[Ints, Problem]:
        """The options that fit where ``lifted`` lay, with ``item`` vacant, and their problem."""
        whole, model = self.problem, self.model
        freed = whole.rows.take(lifted).values
        used = self.used - np.bincount(freed, minlength=whole.n_items)
        cells = unique(np.append(np.flatnonzero(window), model.cells_of.take(lifted).values))
        room = whole.high - used
        room[: len(window)] = 0
        room[cells] = 1
        options = unique(whole.columns.take(cells).values)
        rows = whole.rows.take(options)
        barred = (rows.values == item) & (model.piece_of[options] != GAP)[rows.owners()]
        options = np.delete(options, rows.owners()[barred | (room[rows.values] == 0)])
        rows = whole.rows.take(options)
        needed = np.maximum(whole.low - used, 0)
        needed[item] *= (model.piece_of[whole.columns.row(item)] == GAP).any()
        items = unique(np.append(rows.values, np.flatnonzero(needed)))
        local = Rows(rows.starts, np.searchsorted(items, rows.values))
        return options, numbered_problem(local, needed[items], room[items])

    def _distances(self, item: int) -> Ints:
        distances: Ints = np.abs(self.model.cells - self.model.cells[item]).sum(axis=1)
        return distances

    def _lay(self, options: Ints) -> None:
        np.add.at(self.used, self.problem.rows.take(options).values, 1)
        cells = self.model.cells_of.take(options)
        self.owner[cells.values] = options[cells.owners()]

    def _lift(self, options: Ints) -> None:
        np.subtract.at(self.used, self.problem.rows.take(options).values, 1)
        self.owner[self.model.cells_of.take(options).values] = -1
