"""The whole sweep as a layered graph whose paths are the solutions, built in NumPy.

This serves the questions that keep every layer and its edges: ranking, marginals and weights.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactcover.core.arrays import Ints, Words
from exactcover.core.messages import counted
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier.orders import plan_along
from exactcover.engines.frontier.plan import Fields, Moves

Counts: TypeAlias = NDArray[Any]  # int64, or objects that add

_TRIED_AT_ONCE = 1 << 18  # pairs of a state and a move: their flags stay in cache
_WHAT = "the frontier's tables"
_BYTES_PER_LAYER = 1000  # the fixed overhead of a layer's arrays


class Edges(NamedTuple):
    """The moves that fit, from one layer of states to the next, sorted by source and then move."""

    sources: Ints
    moves: Ints
    targets: Ints


def work_of(n_edges: int) -> int:
    return 60 + n_edges // 10


def expand(moves: Moves, step: int, keys: Words) -> tuple[Edges, Words]:
    """The edges out of ``keys``, and the distinct keys that they lead to."""
    first, last = moves.starts[step : step + 2].tolist()
    batch = max(1, _TRIED_AT_ONCE // max(1, last - first))
    found = [
        np.flatnonzero(_fitting(moves, first, last, keys[start : start + batch]))
        + start * (last - first)
        for start in range(0, max(1, len(keys)), batch)
    ]
    sources, chosen = np.divmod(np.concatenate(found), max(1, last - first))
    chosen += first
    before = keys[sources]
    after = before & moves.keep[step] | moves.marks[chosen]
    tallies = moves.tallies[moves.tally_starts[step] : moves.tally_starts[step + 1]]
    if len(tallies):
        within = np.ones(len(sources), bool)
        for word, shift, full, least, most, ceiling in tallies:
            uses = (before[:, word] >> shift & full) + (moves.bumps[chosen, word] >> shift & 1)
            within &= (least <= uses) & (uses <= most)
            after[:, word] |= np.minimum(uses, ceiling) << shift
        sources, chosen, after = sources[within], chosen[within], after[within]
    distinct, targets = numbered(after)
    return Edges(sources.astype(np.int32), chosen.astype(np.int32), targets), distinct


def _fitting(moves: Moves, first: int, last: int, keys: Words) -> NDArray[np.bool_]:
    fits: NDArray[np.bool_] = keys[:, :1] & moves.mask[first:last, 0] == moves.want[first:last, 0]
    for word in range(1, keys.shape[1]):
        fits &= keys[:, word, None] & moves.mask[first:last, word] == moves.want[first:last, word]
    return fits


def numbered(keys: Words) -> tuple[Words, Ints]:
    """The distinct keys, and the place of each key among them."""
    order = keys[:, 0].argsort() if keys.shape[1] == 1 else np.lexsort(keys.T)
    keys = keys[order]
    new = np.ones(len(keys), bool)
    new[1:] = (keys[1:] != keys[:-1]).any(axis=1)
    numbers = np.empty(len(keys), np.int32)
    numbers[order] = new.cumsum() - 1
    return keys[new], numbers


def gathered(counts: Counts, targets: Ints, n_targets: int) -> Counts:
    """The sum of the ``counts`` that go to each target."""
    if counts.dtype != object and int(counts.max(initial=0)) * len(counts) >= 2**63:
        counts = counts.astype(object)
    sums = np.zeros(n_targets, counts.dtype)
    np.add.at(sums, targets, counts)
    return sums


def size_of(counts: Counts) -> int:
    """About how many bytes the counts take."""
    if counts.dtype != object:
        return int(counts.nbytes)
    sample = counts[:: 1 + len(counts) // 16].tolist()
    return len(counts) * (40 + max((count.bit_length() for count in sample), default=0) // 7)


class Graph(NamedTuple):
    """Every state lies on a path from the first layer to the last, which have one state each.

    If there is no solution, no layer has a state.
    """

    layers: list[Edges]  # the edges of each step
    sizes: list[int]  # how many states there are before each step, and after the last
    options: Ints  # each move's option, or NO_OPTION
    weights: Counts | None = None  # of each move; a path counts as the product of its moves'

    def weighted(self, counts: Counts, edges: Edges) -> Counts:
        """``counts``, one for each of ``edges``, times the weights of their moves."""
        return counts if self.weights is None else counts * self.weights[edges.moves]

    def with_weights(self, problem: Problem) -> Graph:
        """With the weights of ``problem``, if any. `options` must be numbered as in it."""
        if problem.weights is None:
            return self
        return self._replace(weights=np.append(problem.weights, 1)[self.options])

    @property
    def nbytes(self) -> int:
        return sum(12 * len(edges.sources) + _BYTES_PER_LAYER for edges in self.layers)


def graph_of(problem: Problem, fields: Fields, ranks: Ints, run: Run) -> Steps[Graph]:
    """Sweep the items in the order of their ``ranks``."""
    plan = plan_along(problem, fields, ranks, run)
    keys = plan.first_keys()
    layers, sizes, held, fan_out = [], [1], 0, 1.0
    for step in range(plan.n_steps):
        run.check()
        run.report.progress(step / plan.n_steps, counted(len(keys), "state"))
        run.reserve(held + int(len(keys) * fan_out * (48 + 32 * plan.n_words)), _WHAT)
        edges, keys = expand(plan.moves, step, keys)
        fan_out = max(2.0, len(edges.sources) / max(1, sizes[-1]))
        layers.append(edges)
        sizes.append(len(keys))
        held += 12 * len(edges.sources) + _BYTES_PER_LAYER
        yield work_of(len(edges.sources))
    steps, states = counted(len(layers), "step"), counted(max(sizes), "state")
    run.report.explain(f"the sweep has {steps} and up to {states}")
    yield from trim(layers, sizes, run)
    return Graph(layers, sizes, plan.options)


def trim(layers: list[Edges], sizes: list[int], run: Run) -> Steps[None]:
    """Drop the states from which the last layer cannot be reached, and number the rest afresh."""
    number: Ints = np.arange(sizes[-1], dtype=np.int32)
    for step in reversed(range(len(layers))):
        run.check()
        sources, moves, targets = layers[step]
        targets = number[targets]
        live = np.flatnonzero(targets >= 0)
        alive = np.zeros(sizes[step], bool)
        alive[sources[live]] = True
        number = np.where(alive, alive.cumsum(dtype=np.int32) - 1, -1)
        layers[step] = Edges(number[sources[live]], moves[live], targets[live])
        sizes[step] = int(np.count_nonzero(alive))
        yield work_of(len(sources)) // 4


def completions(graph: Graph, run: Run) -> Steps[list[Counts]]:
    """For each layer and each of its states, the number of paths from there to the end."""
    counts: list[Counts] = [np.ones(graph.sizes[-1], np.int64)]
    held = graph.nbytes
    for edges, size in zip(graph.layers[::-1], graph.sizes[-2::-1], strict=True):
        run.check()
        run.reserve(held + 2 * size_of(counts[-1]), _WHAT)
        counts.append(
            gathered(graph.weighted(counts[-1][edges.targets], edges), edges.sources, size)
        )
        held += size_of(counts[-1])
        yield work_of(len(edges.sources))
    return counts[::-1]
