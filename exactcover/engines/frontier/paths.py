"""Questions about the graph's paths: their numbering, how often each option is used, and sums.

The order is fixed for good. Sort the options by their smallest item, then by their own number. Of
two solutions, the one that has the first option on which they differ comes first. That is the
order of the paths in a sweep along the items' numbers, since a step's last move chooses nothing.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np

from exactcover.core.arrays import Rows
from exactcover.core.messages import counted
from exactcover.core.problem import Problem
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.frontier.graph import (
    Counts,
    Graph,
    completions,
    gathered,
    graph_of,
    size_of,
    work_of,
)
from exactcover.engines.frontier.orders import Component, best_order, hopeless, parts_of
from exactcover.engines.frontier.plan import NO_OPTION, fields_of

Kind: TypeAlias = tuple[tuple[int, int], ...]  # (variable, power), sorted, with no power of 0


class Tables:
    """Prepared once; each question then walks one path.

    With weights a solution has as many numbers as its weight, which serves for random draws alone.
    """

    def __init__(self, graph: Graph, counts: Sequence[Counts]) -> None:
        self.count = int(counts[0].sum())
        # Memory views give Python integers, several times faster than indexing an array does.
        self._options = graph.options.data
        self._weights = None if graph.weights is None else graph.weights.tolist()
        self._layers = [
            (*(array.data for array in edges), after if after.dtype == object else after.data)
            for edges, after in zip(graph.layers, counts[1:], strict=True)
        ]

    def unrank(self, index: int) -> list[int]:
        """The options of solution number ``index``, from 0."""
        if not 0 <= index < self.count:
            raise IndexError("there is no solution with this number")
        chosen, state, weights = [], 0, self._weights
        for sources, moves, targets, after in self._layers:
            edge = bisect_left(sources, state)
            while index >= (
                below := after[targets[edge]] * (weights[moves[edge]] if weights else 1)
            ):
                index -= below
                edge += 1
            state = targets[edge]
            if weights:
                index %= after[state]
            if (option := self._options[moves[edge]]) != NO_OPTION:
                chosen.append(option)
        return chosen

    def rank(self, options: Iterable[int]) -> int:
        """The number of the solution with these options."""
        listed = list(options)
        wanted, index, state, found = set(listed), 0, 0, 0
        for sources, moves, targets, after in self._layers:
            for edge in range(bisect_left(sources, state), bisect_left(sources, state + 1)):
                option = self._options[moves[edge]]
                if option == NO_OPTION or option in wanted:
                    state = targets[edge]
                    found += option != NO_OPTION
                    break
                index += after[targets[edge]]
            else:
                raise ValueError("these options are not a solution")
        if found != len(listed) or not self.count:
            raise ValueError("these options are not a solution")
        return index


def tables(problem: Problem, run: Run) -> Steps[Tables]:
    """Tables that count, rank and unrank the solutions of ``problem``."""
    if hopeless(problem):
        graph = Graph([], [0], np.zeros(0, np.int64))
    else:
        graph = yield from graph_of(problem, fields_of(problem), np.arange(problem.n_items), run)
    graph = graph.with_weights(problem)
    return Tables(graph, (yield from completions(graph, run)))


def _graph(problem: Problem, part: Component, run: Run) -> Steps[Graph]:
    """The graph of a part along its best sweep, with the options numbered as in the whole."""
    ranks = best_order(part.problem, part.fields).ranks
    graph = yield from graph_of(part.problem, part.fields, ranks, run)
    options = np.where(graph.options == NO_OPTION, NO_OPTION, part.options[graph.options])
    return graph._replace(options=options).with_weights(problem)


def weighted_count(problem: Problem, run: Run, mod: int | None) -> Steps[int]:
    """The sum, over the solutions, of the product of their options' weights."""
    if hopeless(problem):
        return 0
    total = 1
    for part in parts_of(problem):
        graph = yield from _graph(problem, part, run)
        counts: Counts = np.ones(graph.sizes[0], object)
        for step, edges in enumerate(graph.layers):
            run.check()
            run.reserve(graph.nbytes + 4 * size_of(counts), "the frontier's states")
            run.report.progress(step / len(graph.layers), "adding up the weights")
            arriving = graph.weighted(counts[edges.sources], edges)
            counts = gathered(
                arriving % mod if mod else arriving, edges.targets, graph.sizes[step + 1]
            )
            yield 2 * work_of(len(arriving))
        total *= sum(counts)
    return total % mod if mod else total


def marginals(problem: Problem, run: Run) -> Steps[tuple[int, list[int]]]:
    """The number of solutions, and for each option the number that hold it."""
    if hopeless(problem):
        return 0, [0] * problem.n_options
    uses = np.zeros(problem.n_options + 1, object)  # the last is for NO_OPTION
    counted = []
    for part in parts_of(problem):
        graph = yield from _graph(problem, part, run)
        if not graph.sizes[0]:
            return 0, [0] * problem.n_options
        after = yield from completions(graph, run)
        counted.append((part.options, int(after[0][0])))
        exact = np.int64 if after[0].dtype != object else object  # no product exceeds the count
        before: Counts = np.ones(1, exact)
        for edges, ahead in zip(graph.layers, after[1:], strict=True):
            run.check()
            arriving = graph.weighted(before[edges.sources], edges)
            first = int(edges.moves.min())
            n_moves = int(edges.moves.max()) + 1 - first
            paths = gathered(arriving * ahead[edges.targets], edges.moves - first, n_moves)
            uses[graph.options[first : first + n_moves]] = paths.tolist()
            before = gathered(arriving, edges.targets, len(ahead))
            yield 3 * work_of(len(arriving))
    total = prod(count for _, count in counted)
    for options, count in counted:
        uses[options] *= total // count
    return total, uses[:-1].tolist()


def count_by(problem: Problem, exponents: Rows, run: Run) -> Steps[dict[Kind, int]]:
    """How many solutions there are of each kind that occurs.

    Row j of ``exponents`` lists the variables that option j raises by one, with repeats for more.
    A solution's kind is the product of its options' monomials.
    """
    from flint import fmpz_mpoly_ctx

    if hopeless(problem):
        return {}
    variables, numbers = np.unique(exponents.values, return_inverse=True)
    ring = fmpz_mpoly_ctx.get(("x", max(1, len(variables))), "lex")
    weights = _monomials(ring, Rows(exponents.starts, numbers))
    for option, weight in enumerate(() if problem.weights is None else problem.weights):
        if weight != 1:
            weights[option] = weights.get(option, ring.constant(1)) * weight
    total = ring.constant(1)
    for part in parts_of(problem):
        graph = yield from _graph(problem, part, run)
        if not graph.sizes[0]:
            return {}
        factor = yield from _weighed(graph, weights, ring, run)
        run.reserve(min(len(total) * len(factor), _room(total, factor)) * _term_bytes(ring), _WHAT)
        total *= factor
    names = variables.tolist()
    return {
        tuple((names[v], int(power)) for v, power in enumerate(powers) if power): int(count)
        for powers, count in total.terms()
    }


_WHAT = "the counts by kind"


def _term_bytes(ring: Any) -> int:
    return 64 + 2 * int(ring.nvars())


def _room(left: Any, right: Any) -> int:
    """How many monomials the degrees of a product allow."""
    return prod(int(a + b) + 1 for a, b in zip(left.degrees(), right.degrees(), strict=True))


def _monomials(ring: Any, exponents: Rows) -> dict[int, Any]:
    """The weight of each option whose weight is not 1."""
    made: dict[tuple[int, ...], Any] = {}
    weights = {}
    for option, row in enumerate(map(tuple, exponents.lists())):
        if row and row not in made:
            made[row] = prod(ring.gen(v) ** power for v, power in Counter(row).items())
        if row:
            weights[option] = made[row]
    return weights


def _weighed(graph: Graph, weights: dict[int, Any], ring: Any, run: Run) -> Steps[Any]:
    """The sum over the paths of the product of their options' weights."""
    weight_of = [weights.get(option) for option in graph.options.tolist()]
    sums, held, term_bytes = [ring.constant(1)], graph.nbytes, _term_bytes(ring)
    for step, edges in enumerate(graph.layers):
        before, sums = sums, [None] * graph.sizes[step + 1]
        terms = sum(map(len, before))
        fan_out = len(edges.sources) / len(before)
        run.reserve(held + int(terms * (1 + fan_out) * term_bytes), _WHAT)
        cost = 1 + terms // (20 * len(before))
        batch = 1 + SLICE // cost
        for start in range(0, len(edges.sources), batch):
            run.check()
            run.report.progress(step / len(graph.layers), counted(terms, "term"))
            columns = [array[start : start + batch].tolist() for array in edges]
            for source, move, target in zip(*columns, strict=True):
                weight, known = weight_of[move], sums[target]
                term = before[source] if weight is None else before[source] * weight
                sums[target] = term if known is None else known + term
            yield cost * len(columns[0])
    return sums[0]
