"""Counting the ways to cut a region: the sweep's layers, on the frontier engine's chunks."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from functools import partial

import numpy as np

from exactcover.core.arrays import Words
from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier.layers import MOST_EDGES, Chunk, SweepState, bytes_of, size_of
from exactcover.engines.frontier.operations import ChunkPool, merged
from exactcover.engines.partition import kernel
from exactcover.engines.partition.kernel import Edges, Step
from exactcover.engines.partition.plan import Plan

LAYOUT = "partition-1"  # it covers the codes of `kernel`, and the order that `Plan` chooses
CHUNK = 16_000  # states: their edges and hash table stay in cache
_STATES_IN_A_UNIT = 8  # of work


def expand(plan: Plan, step: Step, keys: Words) -> tuple[Words, Edges]:
    """The edges out of ``keys``, and the key that each leads to."""
    layout, room = plan.layout, len(keys) * (step.n_slots + 2)
    after = np.empty((room, layout.n_words), np.int64)
    edges = Edges(after.ravel(), *np.empty((3, room), np.int32))
    table = np.empty((kernel.SCRATCH_ROWS + layout.n_words, step.n_slots + 3), np.int64)
    n_edges = kernel.expand(layout, step, keys.view(np.int64).ravel(), table, edges)
    return after[:n_edges].view(np.uint64), Edges(*(array[:n_edges] for array in edges))


def work_of(n_states: int) -> int:
    return 100 + n_states // _STATES_IN_A_UNIT


def counts(plan: Plan, run: Run) -> Steps[Counter[tuple[int, int]]]:
    """How many cuts there are, by their `Plan.tallies`."""
    keys = plan.first_keys()
    at = SweepState(plan.order, [Chunk.of(keys, [1])] if len(keys) else [])
    if run.checkpoint is None:
        return (yield from _sweep(plan, at, run))
    from exactcover.core.checkpoints import Checkpoint, State

    checkpoint = Checkpoint(run, plan, "count", "partition", LAYOUT)
    at = checkpoint.load(SweepState.restored) or at
    return (yield from checkpoint.keep(_sweep(plan, at, run), lambda: State(*at.stored())))


def _sweep(plan: Plan, at: SweepState, run: Run) -> Steps[Counter[tuple[int, int]]]:
    most = 1
    with closing(ChunkPool(run)) as pool:
        while at.layer and at.step < plan.n_steps:
            most = max(most, size := size_of(at.layer))
            run.report.progress(at.step / plan.n_steps, counted(size, "state"))
            at.layer = yield from _next_layer(plan, plan.step(at.step), at.layer, pool)
            at.step += 1
    run.report.explain(f"the largest layer seen had {counted(most, 'state')}")
    found: Counter[tuple[int, int]] = Counter()
    for chunk in at.layer:
        for key, count in zip(chunk.keys[:, 0].tolist(), chunk.integers(), strict=True):
            found[plan.tallies(key)] += count
    return found


def _next_layer(plan: Plan, step: Step, old: list[Chunk], pool: ChunkPool) -> Steps[list[Chunk]]:
    def moved(chunk: Chunk) -> Chunk:
        keys, edges = expand(plan, step, chunk.keys)
        return Chunk(keys.copy(), chunk.counts.take(edges.sources, axis=0))

    held, new = 0, []
    pool.aside = bytes_of(old)
    for chunk, after in zip(old, pool.map(moved, old), strict=True):
        pool.run.check()
        pool.reserve(held := held + after.nbytes)
        new += [after] if after.size else []
        yield work_of(chunk.size)
    if new:
        every_bit = ~np.zeros(plan.layout.n_words, np.uint64)
        new = yield from pool.regrouped(new, every_bit, 1 + size_of(new) // (2 * CHUNK))
    pieces = [piece for chunk in new for piece in chunk.slices(MOST_EDGES)]
    return (yield from pool.each(partial(merged, mod=0), pieces))
