"""The cuts themselves, as paths through the sweep: one of them, all of them, or a random one.

A cut is given as *labels*: for each cell a number that its part shares, or -1 if it is in none.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Ints, Words
from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier.graph import Counts, Edges, Graph, completions, numbered, trim
from exactcover.engines.partition.kernel import NEW_PART, NO_PART
from exactcover.engines.partition.plan import Plan
from exactcover.engines.partition.sweep import CHUNK, expand, work_of

_FIRST_BEAM = 16  # states; each later try has four times as many
_LISTED_STATES = 1_000_000  # in all the layers that a list holds at one time
_BATCH_CELLS = 200_000


class Paths:
    """The paths of a graph of the sweep, by their numbers."""

    def __init__(self, plan: Plan, graph: Graph, counts: Sequence[Counts]) -> None:
        self._plan, self.total = plan, int(counts[0].sum())
        self._layers = []
        for edges, before, after in zip(graph.layers, counts, counts[1:], strict=False):
            through = after[edges.targets].astype(before.dtype)
            starts = through.cumsum() - through  # each edge's first path, among all from the layer
            self._layers.append((edges, starts, before.cumsum() - before))

    def labels(self, first: int, n_cuts: int) -> Ints:
        """The cuts with the numbers from ``first`` on, one a row."""
        plan, rows = self._plan, np.arange(n_cuts)
        index = rows.astype(object if self.total >= 2**63 else np.int64) + first
        states, labels = np.zeros(n_cuts, np.int32), np.empty((n_cuts, plan.n_steps), np.int32)
        for step, (edges, starts, state_starts) in enumerate(self._layers):
            index = state_starts[states] + index.astype(starts.dtype)
            chosen = starts.searchsorted(index, "right") - 1
            index, states = index - starts[chosen], edges.targets[chosen]
            cell, moves = plan.order[step], edges.moves[chosen]
            labels[:, cell] = np.where(moves == NO_PART, -1, cell)
            joins = rows[moves > NEW_PART]
            labels[joins, cell] = labels[joins, plan.order[plan.frontier(step)][moves[joins]]]
        return labels


def every_path(plan: Plan, run: Run) -> Steps[Paths]:
    """This keeps the whole sweep in memory."""
    return (yield from _Descent(plan, run, math.inf).next_paths())


def find(plan: Plan, run: Run) -> Steps[Ints | None]:
    """One cut, by beam searches that grow wider until they drop no state."""
    width = _FIRST_BEAM
    while True:
        descent = _Descent(plan, run, width)
        if (paths := (yield from descent.next_paths())).total:
            return paths.labels(0, 1)
        if not descent.pending:
            return None
        width *= 4


def listing(plan: Plan, run: Run) -> Generator[Ints, None, None]:
    """Every cut once, in batches."""
    cells = max(1, plan.n_steps)
    descent, batch = _Descent(plan, run, 1 + _LISTED_STATES // cells), 1 + _BATCH_CELLS // cells
    while descent.pending:
        paths = run.finish(descent.next_paths())
        for first in range(0, paths.total, batch):
            run.check()
            yield paths.labels(first, min(batch, paths.total - first))


class _Block(NamedTuple):
    """Some of the states before a step, and the edges that lead to them."""

    step: int
    keys: Words
    edges: Edges | None


class _Descent:
    """A depth-first search over blocks of at most ``width`` states. Each path is in one chain of
    blocks. The states whose parts are nearest to finished go first.
    """

    def __init__(self, plan: Plan, run: Run, width: float) -> None:
        self._plan, self._run, self._width = plan, run, width
        self.pending = [_Block(0, plan.first_keys(), None)]
        self._layers: list[Edges] = []
        self._sizes: list[int] = []

    def next_paths(self) -> Steps[Paths]:
        """Go down from the next pending block to the end, or until no state is left."""
        plan, run, layers, sizes = self._plan, self._run, self._layers, self._sizes
        while True:
            step, keys, edges = self.pending.pop()
            layers[max(0, step - 1) :], sizes[step:] = [edges] if edges else [], [len(keys)]
            if step == plan.n_steps or not len(keys):
                break
            run.report.progress(step / plan.n_steps, counted(len(keys), "state"))
            self.pending += reversed((yield from self._blocks_after(step, keys)))
        graph = Graph(list(layers), list(sizes), np.empty(0, np.int64))
        yield from trim(graph.layers, graph.sizes, run)
        return Paths(plan, graph, (yield from completions(graph, run)))

    def _blocks_after(self, number: int, keys: Words) -> Steps[list[_Block]]:
        step, found = self._plan.step(number), []
        # A path's number takes two more words on each edge.
        held = sum(28 * len(edges.sources) for edges in self._layers)
        held += sum(block.keys.nbytes + 24 * len(block.keys) for block in self.pending)
        for start in range(0, len(keys), CHUNK):
            after, edges = expand(self._plan, step, keys[start : start + CHUNK])
            found.append((after.copy(), edges.sources + start, edges.moves + 0, edges.debts + 0))
            self._run.check()
            self._run.reserve(
                held := held + 4 * after.nbytes + 48 * len(after), "the sweep's graph"
            )
            yield 2 * work_of(len(after))
        after, sources, moves, debts = map(np.concatenate, zip(*found, strict=True))
        keys, targets = numbered(after)
        if len(keys) <= self._width:
            return [_Block(number + 1, keys, Edges(sources, moves, targets))]
        debt_of, width = np.empty(len(keys), np.int32), int(self._width)
        debt_of[targets] = debts
        order = np.argsort(debt_of, kind="stable")
        block_of, targets = np.divmod(np.argsort(order)[targets], width)
        blocks = []
        for block, start in enumerate(range(0, len(keys), width)):
            within = Edges(*(array[block_of == block] for array in (sources, moves, targets)))
            blocks.append(_Block(number + 1, keys[order[start : start + width]], within))
        return blocks
