"""A whole count: the product of one sweep for each independent part."""

from __future__ import annotations

from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from exactcover.core.arrays import Ints, Rows
from exactcover.core.integers import decimal, from_decimal
from exactcover.core.messages import counted
from exactcover.core.problem import Hints, Problem, Symmetry, numbered_problem
from exactcover.core.run import SLICE, Run, Stepper, Steps
from exactcover.engines.frontier import folding
from exactcover.engines.frontier.layers import (
    LAYOUT,
    Chunk,
    SweepState,
    bytes_of,
    size_of,
    with_width,
)
from exactcover.engines.frontier.orders import Component, best_order, hopeless, parts_of, plan_along
from exactcover.engines.frontier.plan import Plan, plan_of
from exactcover.engines.frontier.transitions import LayerStepper

if TYPE_CHECKING:
    from exactcover.core.checkpoints import State

# The kernels only add, so they take a weight as that many equal options. They are about this many
# times quicker than NumPy's multiplying of Python's integers.
_MOST_REPEATS = 32
# A sweep with so much work ahead of it repays the search for its reversal, or for all symmetries.
REVERSAL_WORK = 3_000
SYMMETRY_WORK = 150_000
# Sweeping the options between the two halves can fill in a sparse layer. It is done only if the
# layer holds at least one in so many of the possible keys, which bounds that growth.
_DENSE = 32


def count(problem: Problem, run: Run, mod: int | None) -> Steps[int]:
    if problem.weights is not None:
        if ((problem.weights < 0) | (problem.weights > _MOST_REPEATS)).any():
            from exactcover.engines.frontier.paths import weighted_count

            return (yield from weighted_count(problem, run, mod))
        problem = _repeated(problem, problem.weights.astype(np.int64))
    product = _Product(problem, run, mod)
    if run.checkpoint is None:
        return (yield from product.steps())
    from exactcover.core import checkpoints

    checkpoint = checkpoints.Checkpoint(run, problem, checkpoints.counting(mod), "frontier", LAYOUT)
    checkpoint.load(product.restore)
    return (yield from checkpoint.keep(product.steps(), product.snapshot))


def _repeated(problem: Problem, times: Ints) -> Problem:
    """Each option as often as its weight. Each must hold an item that allows one use: a cell."""
    starts, at = problem.rows.positions(np.repeat(np.arange(problem.n_options), times))
    rows, hints = Rows(starts, problem.rows.values[at]), Hints(lambda: problem.orders)
    return numbered_problem(rows, problem.low, problem.high, problem.colours[at], hints=hints)


class _Product:
    def __init__(self, problem: Problem, run: Run, mod: int | None) -> None:
        self._problem, self._run, self._mod = problem, run, mod
        self._done = 0  # parts
        self._total = 1 % mod if mod else 1  # their product
        self._start: SweepState | None = None  # in the next part, if a checkpoint had begun it
        self._sweep: Sweep | None = None

    def steps(self) -> Steps[int]:
        if hopeless(self._problem):
            self._run.report.explain("some item has too few options")
            return 0
        most_states = 0
        for part in islice(parts_of(self._problem), self._done, None):
            if not self._total:
                break
            self._sweep, self._start = Sweep(part, self._run, self._mod, self._start), None
            total = self._total * (yield from self._sweep.steps())
            most_states = max(most_states, self._sweep.most_states)
            self._total = total % self._mod if self._mod else total
            self._done, self._sweep = self._done + 1, None
        if self._done > 1:
            self._run.report.explain(f"the counts of {self._done:,} independent parts multiply")
        if most_states > 1:
            self._run.report.explain(f"the largest layer seen had {counted(most_states, 'state')}")
        return self._total

    def snapshot(self) -> State:
        from exactcover.core.checkpoints import State

        position = self._sweep.at if self._sweep else self._start
        values, arrays = position.stored() if position else ({}, {})
        return State({**values, "parts": self._done, "product": decimal(self._total)}, arrays)

    def restore(self, state: State) -> None:
        self._done, self._total = int(state.values["parts"]), from_decimal(state.values["product"])
        self._start = SweepState.restored(state) if state.arrays else None


class Sweep:
    """Counts one part. Whenever it yields, another sweep could go on from where it is ``at``."""

    def __init__(
        self, part: Component, run: Run, mod: int | None, start: SweepState | None
    ) -> None:
        self._problem, self._fields, self._run, self._mod = part.problem, part.fields, run, mod
        ranks = best_order(self._problem, self._fields).ranks if start is None else start.ranks
        run.check()
        self._plan = self._whole_plan = plan_along(self._problem, self._fields, ranks, run)
        self.at = start or SweepState(ranks, [Chunk.of(self._plan.first_keys(), [1])])
        self._end = self._plan.n_steps
        self._folds: dict[int, list[Symmetry]] | None = None  # until symmetries are looked at
        self._tried_reversal = False
        self._stepper = LayerStepper(self._problem, self.at, run, mod)
        self.most_states = 1

    def steps(self) -> Steps[int]:
        """The count, or with a modulus some number that leaves the same remainder."""
        work = 1000 + len(self._problem.rows.values) // 2  # the set-up
        with closing(self._stepper.pool), Stepper(self._count(self._stepper)) as pieces:
            for spent in pieces:
                if (work := work + spent) >= SLICE // 2:
                    self._show_progress()
                    yield work
                    work = 0
                self._run.check()
        self._run.report.progress(1.0)
        yield work
        return int(pieces.answer)

    def _show_progress(self) -> None:
        step, size = self.at.step + self._stepper.share, size_of(self.at.layer)
        self._run.report.progress(step / self._end, counted(size, "state"))

    def _count(self, stepper: LayerStepper) -> Steps[int]:
        at, rate = self.at, 0.0
        if at.meeting and at.step > at.meeting.late:
            self._take_middle(at.meeting)
        self._use(self._plan)
        while size_of(at.layer):
            self._seek_symmetries(rate * (self._end - at.step))
            stop = yield from self._use_symmetries(stepper)
            if at.step == self._end:
                break
            first, work = at.step, 0
            stepper.pool.aside = bytes_of(at.half)
            for spent in stepper.advance(self._plan, stop):
                work += spent
                yield spent
            rate = work / max(1, at.step - first)
            self.most_states = max(self.most_states, size_of(at.layer))
        if at.meeting and size_of(at.layer):
            table = folding.meeting_table(self._plan, at.meeting)
            return (yield from stepper.inner_product(table))
        return sum(count for chunk in at.layer for count in chunk.integers())

    def _seek_symmetries(self, work_ahead: float) -> None:
        at, plan = self.at, self._whole_plan
        if at.meeting or self._folds is not None or not folding.can_use(self._problem, plan):
            return
        if not self._tried_reversal and work_ahead >= REVERSAL_WORK:
            self._tried_reversal = True
            if not at.folded:
                reversal = folding.reversal(self._problem, at.ranks)
                at.meeting = folding.best_meeting(plan, reversal, at.step)
        if not at.meeting and work_ahead >= SYMMETRY_WORK:
            self._folds = folding.folds(plan, self._problem.symmetries)
            if not at.folded:
                at.meeting = folding.best_meeting(plan, self._problem.symmetries, at.step)

    def _use_symmetries(self, stepper: LayerStepper) -> Steps[int]:
        """Fold or meet in the middle at this step, and give the next step for either."""
        at, meeting = self.at, self.at.meeting
        if meeting and at.step == meeting.early:
            at.half = at.layer
        if meeting and at.step == meeting.late and self._plan is self._whole_plan:
            keys = 2 ** len(self._plan.open_items(meeting.early))
            if meeting.middle(self._plan.step_of) and keys > _DENSE * size_of(at.layer):
                at.meeting, at.half = None, []
            else:
                self._take_middle(meeting)
        if at.meeting:
            return min([s for s in at.meeting[:2] if s > at.step], default=self._end)
        folds = self._folds or {}
        if at.step in folds and stepper.worth_folding():
            if not at.folded:
                self._run.report.explain("mirror states are merged")
            at.folded = True
            yield from stepper.fold(self._plan, folds.pop(at.step))
        while folds and next(iter(folds)) <= at.step:
            del folds[next(iter(folds))]
        return next(iter(folds), self._end)

    def _take_middle(self, meeting: folding.Meeting) -> None:
        self._end = meeting.late
        if meeting.middle(self._whole_plan.step_of):
            step_of, self._end = meeting.schedule(self._whole_plan.step_of)
            self._use(plan_of(self._problem, self._fields, step_of, self._run))
        self._run.report.explain("the sweep meets its own mirror image in the middle")

    def _use(self, plan: Plan) -> None:
        self._plan = plan
        self.at.layer = [
            Chunk(with_width(keys, plan.n_words), counts) for keys, counts in self.at.layer
        ]
