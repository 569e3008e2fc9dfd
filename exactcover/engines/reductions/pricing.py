"""The cheapest solution of a problem with many options, by reduced-cost fixing.

The linear relaxation gives each item a price. An option's *margin* is its weight less the prices of
its items. For any prices, a solution's score is at most

    ceiling = the sum of the positive margins + each item's price times its better bound,

and one that holds an option with a negative margin scores that much less. So the optimising engines
get a small *core* of the best margins, which grows until no option outside it could be in a better
solution. The prices come from floating point, but the bounds are in exact integers.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from exactcover.core.arrays import Floats, Ints, Rows, starts_of
from exactcover.core.messages import counted
from exactcover.core.problem import Problem, numbered_problem
from exactcover.core.run import SECOND, Run, Stepper, Steps
from exactcover.engines import auto
from exactcover.engines.incumbent import Incumbent
from exactcover.engines.protocol import Forecast, Reduction, Task
from exactcover.tiling.subjects import Subject

_FEWEST_OPTIONS = 150  # a smaller problem is solved as soon as its relaxation is
_CORE_PER_ITEM = 3  # the first core's options; a vertex of the relaxation has up to one
_MOST_ITEMS = 3000  # with more, one solve of the relaxation would hold up Ctrl-C
_GROWTH = 3  # of a core that was too small
_HARD_CORE = SECOND // 6  # after one that takes this work, the next is made large enough to be last
_FINEST = 2**50  # weights are scaled up to this, so that prices can be whole numbers
_PENALTY = 1000  # for an item that the relaxation leaves short, in units of the largest weight
_SPREAD = 10_000  # times the median: the relaxation takes no weight for larger
_TOLERANCE = 1e-9  # a smaller margin is rounding error, with the largest weight 1


class Pricing(Reduction[Subject]):
    name = "pricing"
    needs = ()

    def forecast(self, subject: Subject, task: Task, run: Run) -> Forecast | None:
        if not isinstance(subject, Problem) or subject.costs is None:
            return None
        fewest = max(_FEWEST_OPTIONS, 2 * _CORE_PER_ITEM * subject.n_items)
        if subject.n_items > _MOST_ITEMS or subject.n_options < fewest:
            return None
        return Forecast("the linear relaxation rules out most of the options", certain=True)

    def optimise(self, subject: Subject, run: Run, best: Incumbent) -> Steps[None]:
        problem = best.problem
        plain = _plain_rows(problem)
        prices = yield from _prices(problem, plain, best.weights, run)
        scale, ceiling, margins = _bound(problem, plain, best.weights, prices)
        best.rule_out_above(ceiling // scale)
        order = np.argsort(-margins, kind="stable")
        losses = np.maximum(-margins[order], 0)  # rising
        least = int(best.weights[best.weights < 0].sum())
        size = max(_CORE_PER_ITEM * problem.n_items, 1)
        while not best.is_optimal and best.bound >= least:
            outside = (ceiling - int(losses[size])) // scale if size < len(order) else least - 1
            core = _Core(best, np.sort(order[:size]), outside)
            run.report.explain(f"solving a core of {counted(core.problem.n_options, 'option')}")
            aside = run.aside("solving a core")
            try:
                with Stepper(auto.ask("optimise", core.problem, aside, core)) as stepper:
                    yield from stepper
            finally:
                auto.credit(run, aside.report.engine)
            best.rule_out_above(max(outside, best.score if best.found else least - 1))
            size *= _GROWTH
            if best.found:  # an option that loses more than this is in no better solution
                room = min(ceiling - (best.score + 1) * scale, int(losses[-1]))
                needed = int(np.searchsorted(losses, room, "right"))
                size = needed if stepper.work > _HARD_CORE else min(size, needed)


ENGINE = Pricing()


class _Core(Incumbent):
    """Some of the options. It passes its solutions and bounds on to the whole problem's."""

    def __init__(self, whole: Incumbent, options: Ints, outside: int) -> None:
        super().__init__(whole.sign, whole.bound)
        self._whole, self._numbers, self._outside = whole, options, outside
        problem = whole.problem
        starts, at = problem.rows.positions(options)
        rows = Rows(starts, problem.rows.values[at])
        self.problem = numbered_problem(rows, problem.low, problem.high, problem.colours[at])
        self.weights = whole.weights[options]
        if (known := whole.options()) is not None and np.isin(known, options).all():
            super().offer_options(np.searchsorted(options, known).tolist())

    def offer_options(self, options: Sequence[int]) -> None:
        super().offer_options(options)
        self._whole.offer_options(self._numbers[list(options)].tolist())

    def rule_out_above(self, score: int) -> None:
        super().rule_out_above(score)
        self._whole.rule_out_above(max(score, self._outside))


def _plain_rows(problem: Problem) -> Rows:
    """The options without the items that they colour, which relaxes the problem further."""
    if not problem.has_colours:
        return problem.rows
    plain = problem.colours == 0
    sizes = np.bincount(problem.rows.owners()[plain], minlength=problem.n_options)
    return Rows(starts_of(sizes), problem.rows.values[plain])


def _prices(problem: Problem, rows: Rows, weights: Ints, run: Run) -> Steps[Floats]:
    """The duals of the relaxation, in units of `_unit`. Options join as their margins ask."""
    from ortools.linear_solver import pywraplp

    unit = _unit(weights)
    gains = (weights.clip(-unit, unit) / unit).astype(float)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString("use_preprocessing:false")
    goal, bounds = solver.Objective(), zip(problem.low.tolist(), problem.high.tolist(), strict=True)
    goal.SetMaximization()
    limits = [solver.Constraint(low, high) for low, high in bounds]

    def add(items: list[int], gain: float, most: float) -> None:
        amount = solver.NumVar(0, most, "")
        goal.SetCoefficient(amount, gain)
        for item in items:
            limits[item].SetCoefficient(amount, 1)

    for item in np.flatnonzero(problem.low).tolist():
        add([item], -_PENALTY, solver.infinity())
    # An option with an item that is used once needs no bound of its own, and prices are better so.
    mosts = np.where(rows.sums(problem.high[rows.values] == 1), solver.infinity(), 1)
    waiting, entries, batch = np.ones(problem.n_options, bool), 0, 2 * problem.n_items + 20
    prices = np.where(problem.low > 0, -1.0, 0.0)
    while True:
        margins = (gains - rows.sums(prices[rows.values])) / np.maximum(rows.sizes(), 1)
        wanted = np.flatnonzero(waiting & (margins > _TOLERANCE))
        if entries and not len(wanted):
            break
        wanted = wanted[np.argsort(-margins[wanted], kind="stable")[:batch]]
        added = rows.take(wanted)
        for items, gain, most in zip(
            added.lists(), gains[wanted].tolist(), mosts[wanted].tolist(), strict=True
        ):
            add(items, gain, most)
        waiting[wanted] = False
        entries += len(added.values) + 1
        run.check()
        if solver.Solve() != solver.OPTIMAL:
            break  # any prices give true bounds
        prices = np.array([limit.dual_value() for limit in limits])
        yield len(rows.values) // 100 + entries + solver.iterations() * (5 + entries // 500)
    return np.nan_to_num(prices)


def _unit(weights: Ints) -> int:
    """The largest weight, unless a few that forbid their options would drown all the others."""
    sizes = np.sort(abs(weights[weights != 0]))
    return min(int(sizes[-1]), _SPREAD * int(sizes[len(sizes) // 2])) if len(sizes) else 1


def _bound(problem: Problem, rows: Rows, weights: Ints, prices: Floats) -> tuple[int, int, Ints]:
    """A scale, and at that scale the ceiling and the margins."""
    room = _FINEST // max(1, int(rows.sizes().max()) >> 10)  # no sum of prices passes 63 bits
    if weights.dtype == object:  # Python's integers, so large that whole prices are fine enough
        scale, unit = 1, _unit(weights)
        whole = np.array([int(p * _FINEST) * unit // _FINEST for p in prices.tolist()], object)
    else:
        prices = prices * _unit(weights)
        scale = max(1, room // max(1, int(abs(weights).max()), int(abs(prices).max())))
        whole = np.clip(prices * scale, -room, room).round().astype(np.int64)
    margins = weights * scale - rows.sums(whole[rows.values])
    most = np.minimum(problem.high, np.bincount(rows.values, minlength=problem.n_items))
    uses = np.where(whole > 0, most, problem.low)
    ceiling = sum(map(int.__mul__, whole.tolist(), uses.tolist()))
    return scale, ceiling + sum(margins[margins > 0].tolist()), margins
