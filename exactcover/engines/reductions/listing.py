"""Numbering, sampling, marginals and counts by kind from a list of all the solutions."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import accumulate
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from exactcover.core.arrays import Rows
from exactcover.core.portfolio import Pace
from exactcover.core.problem import Problem
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import auto, policy
from exactcover.engines.protocol import Batches, Forecast, Numbering, Reduction, Task
from exactcover.tiling.subjects import Subject, problem_of

if TYPE_CHECKING:
    from exactcover.tiling.heatmaps import Counted
    from exactcover.tiling.kinds import Kinds, Monomial

_BYTES_PER_ENTRY = 40  # while the list is being sorted


class Listing(Reduction[Subject]):
    name = "listing"
    needs = ("list",)
    clusters = True

    def forecast(self, subject: Subject, task: Task, run: Run) -> Forecast:
        reason = "the solutions may be few enough to go through"
        if task == "count_by":
            return Forecast(reason, pace=Pace)
        return Forecast(reason, delay=policy.LIST_DELAY)

    def weigh(self, subject: Subject, run: Run, mod: int | None = None) -> Steps[int]:
        problem, total = problem_of(subject), 0
        with closing(auto.solutions(problem, run)) as batches:
            for batch in batches:
                total += sum(_weights(problem, batch))
                yield SLICE + len(batch.values) // 10
        return total % mod if mod else total

    def count_by(self, subject: Subject, run: Run, kinds: Kinds) -> Steps[dict[Monomial, int]]:
        problem = problem_of(subject)
        return tally(problem, auto.solutions(problem, run), kinds)

    def rank(self, subject: Subject, run: Run) -> Steps[Numbering | None]:
        problem = problem_of(subject)
        keeper = run.replace(memory=min(run.memory, policy.mode(run).longest_list))
        solutions = yield from _collected(auto.solutions(problem, run), keeper)
        return Numbering.of(_SortedList(problem, solutions))

    def marginals(self, subject: Subject, run: Run, exact: bool) -> Steps[Counted | None]:
        from exactcover.tiling.heatmaps import Counted

        problem = problem_of(subject)
        total = 0
        each = np.zeros(problem.n_options, np.int64 if problem.weights is None else object)
        with closing(auto.solutions(problem, run)) as batches:
            for batch in batches:
                if problem.weights is None:
                    total += batch.n_rows
                    each += np.bincount(batch.values, minlength=problem.n_options)
                else:
                    weights = np.array(_weights(problem, batch), object)
                    total += weights.sum()
                    np.add.at(each, batch.values, weights[batch.owners()])
                yield SLICE
        return Counted(total, each.tolist()) if total else None


ENGINE = Listing()


def tally(problem: Problem, batches: Batches, kinds: Kinds) -> Steps[dict[Monomial, int]]:
    """How many of the solutions are of each kind, by their weights if they have any."""
    seen: Counter[tuple[int, ...]] = Counter()
    with closing(batches):
        for batch in batches:
            carried = batch._replace(values=kinds.variable_of[batch.values])
            for row, weight in zip(carried.lists(), _weights(problem, batch), strict=True):
                seen[tuple(sorted(row))] += weight
            yield SLICE + 2 * batch.n_rows
    counts: Counter[Monomial] = Counter()
    for variables, times in seen.items():
        counts[tuple(Counter(v for v in variables if v >= 0).items())] += times
    return counts


def _weights(problem: Problem, solutions: Rows) -> list[int]:
    if problem.weights is None:
        return [1] * solutions.n_rows
    return list(map(prod, solutions._replace(values=problem.weights[solutions.values]).lists()))


class _SortedList:
    """The solutions in the order of the frontier's tables.

    Options are ranked by their smallest item, then by their number. A row of the table holds a
    solution's ranks, rising, and is filled up with a number above them all. Sorting the rows then
    puts first the solution that has the first option on which two differ.

    With weights a solution has as many numbers as its weight, which serves for random draws alone.
    """

    def __init__(self, problem: Problem, solutions: Rows) -> None:
        smallest = np.full(problem.n_options, problem.n_items, np.int32)
        np.minimum.at(smallest, problem.rows.owners(), problem.rows.values)
        self._options = np.argsort(smallest, kind="stable")
        self._ranks = np.argsort(self._options)
        sizes = solutions.sizes()
        table = np.full((len(sizes), sizes.max(initial=0) + 1), problem.n_options, np.int32)
        table[np.arange(table.shape[1]) < sizes[:, None]] = self._ranks[solutions.values]
        table.sort(axis=1)
        # As big-endian bytes, whole rows compare in one go.
        order = np.argsort(table.astype(">u4").view(f"S{4 * table.shape[1]}")[:, 0])
        self._table = table[order]
        self._firsts: Sequence[int] = range(len(table) + 1)  # each row's first number, and the end
        if problem.weights is not None:
            self._firsts = [0, *accumulate(_weights(problem, solutions.take(order)))]
        self.count = self._firsts[-1]

    def unrank(self, index: int) -> list[int]:
        row = self._table[bisect_right(self._firsts, index) - 1]
        options: list[int] = self._options[row[row < len(self._options)]].tolist()
        return options

    def rank(self, options: Iterable[int]) -> int:
        """The number of the solution with these options, which must be one."""
        row = sorted(self._ranks[list(options)].tolist())
        row += [len(self._options)] * (self._table.shape[1] - len(row))
        return self._firsts[bisect_left(self._table, row, key=np.ndarray.tolist)]


def _collected(batches: Batches, run: Run) -> Steps[Rows]:
    kept = []
    count = widest = 0
    with closing(batches):
        for batch in batches:
            kept.append(batch._replace(values=batch.values.copy()))
            count, widest = count + batch.n_rows, max(widest, int(batch.sizes().max(initial=0)))
            run.reserve(count * (widest + 1) * _BYTES_PER_ENTRY, "the list of all solutions")
            yield SLICE
    return Rows.joined(kept)
