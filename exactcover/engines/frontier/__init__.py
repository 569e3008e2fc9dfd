"""Counting without listing: dynamic programming over the boundary of a sweep through the items."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.core.portfolio import SlowingPace
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps, at_once
from exactcover.engines import policy
from exactcover.engines.frontier.counting import count
from exactcover.engines.frontier.orders import best_order, hopeless, parts_of, set_up_work
from exactcover.engines.protocol import Forecast, GeneralEngine, Numbering, Task

if TYPE_CHECKING:
    from exactcover.tiling.heatmaps import Counted
    from exactcover.tiling.kinds import Kinds, Monomial


class Frontier(GeneralEngine):
    name = "frontier"
    method = "transfer matrix"
    checkpoints = True

    def forecast(self, problem: Problem, task: Task, run: Run) -> Forecast:
        if task in ("find", "count", "weigh", "count_by"):
            reason = "it merges the partial solutions that leave the same boundary"
            share = policy.FRONTIER_WIDE_SHARE if _is_wide(problem) else 1
            delay = set_up_work(problem)
            if task == "find":
                delay += policy.FRONTIER_FIND_DELAY * len(problem.rows.values)
            return Forecast(reason, delay=delay, share=share, pace=SlowingPace)
        return Forecast("its tables count the ways to finish each partial solution exactly")

    def measure(self, problem: Problem, run: Run) -> Steps[float]:
        """A guess without sweeping, good to a factor of a hundred or so."""
        parts = [] if hopeless(problem) else parts_of(problem)
        work = sum(best_order(part.problem, part.fields).work for part in parts)
        return at_once(work / policy.FRONTIER_DOUBT)

    def find(self, problem: Problem, run: Run) -> Steps[list[int] | None]:
        from exactcover.engines.frontier import witness

        return witness.find(problem, run)

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        return count(problem, run, mod)

    def count_by(self, problem: Problem, run: Run, kinds: Kinds) -> Steps[dict[Monomial, int]]:
        from exactcover.engines.frontier import paths

        return paths.count_by(problem, kinds.exponents(), run)

    def rank(self, problem: Problem, run: Run) -> Steps[Numbering | None]:
        from exactcover.engines.frontier import paths

        return Numbering.of((yield from paths.tables(problem, run)))

    def marginals(self, problem: Problem, run: Run, exact: bool) -> Steps[Counted | None]:
        from exactcover.engines.frontier import paths
        from exactcover.tiling.heatmaps import Counted

        total, each = yield from paths.marginals(problem, run)
        return Counted(total, each) if total else None


ENGINE = Frontier()


def _is_wide(problem: Problem) -> bool:
    """Whether a sweep has hundreds of items open early on, and half of them all."""
    if problem.n_items < 2 * policy.FRONTIER_WIDE or not (problem.n_options and problem.orders):
        return False
    return all(_opens_half(problem, order) for order in problem.orders)


def _opens_half(problem: Problem, order: Ints) -> bool:
    ranks = np.argsort(order)[problem.rows.values]
    is_early = np.minimum.reduceat(ranks, problem.rows.starts[:-1]) < problem.n_items // 4
    met = np.bincount(ranks[np.repeat(is_early, problem.rows.sizes())], minlength=problem.n_items)
    return bool(np.count_nonzero(met) > 3 * problem.n_items // 4)
