"""Taking a layer through some steps with the kernels.

A run of steps touches only some bits of a key, so states that differ in the others never meet. A
large layer is dealt into chunks by those other bits, and each chunk goes through the whole run by
itself, in cache and on any thread. How the states are dealt affects only the speed: a key that ends
up in two chunks is merged by a later step.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import log2
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Words
from exactcover.core.problem import Problem, Symmetry
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.frontier import folding, operations
from exactcover.engines.frontier.kernels import Span
from exactcover.engines.frontier.layers import (
    LIMB_BITS,
    MOST_EDGES,
    Chunk,
    SweepState,
    bytes_of,
    joined,
    limbs_for,
    size_of,
    with_width,
)
from exactcover.engines.frontier.operations import ChunkPool
from exactcover.engines.frontier.plan import Circuit, Plan, dead_end_circuit


class Tuning(NamedTuple):
    """Sizes, most of them in states. None of them changes an answer."""

    few: int = 2500  # a layer with no more is swept state by state, with no sharing or pruning
    watched: int = 10_000  # a layer with more is pruned of dead ends
    sparse_chunk: int = 12_000  # such a chunk, with its edges and hash table, fits in cache
    dense_chunk: int = 40_000  # shared graphs need no table, and gain from more columns
    most: int = 80_000  # in a chunk that goes on without being dealt out
    slice: int = SLICE // 2  # the work after which a chunk is handed back
    kept_bytes: int = 2**28  # beyond this, `witness` drops every other layer that it has kept


TUNING = Tuning()
_LONGEST_RUN = 32  # steps; a longer run touches nearly every bit
_SHORTEST_SHARED_RUN = 3  # steps; fewer do not repay building the matrix
_ROW_BITS = 9  # a shared graph should have about 2^9 states in a layer
_PRUNED = 0.08  # the share of the states that a circuit must drop to pay for itself
_SAMPLE = 1024  # states, to judge how evenly a layer can be dealt
_SCRATCH = 8  # what a kernel takes, as a multiple of its chunk


class _Task(NamedTuple):
    """A chunk on its way through a run of steps."""

    chunk: Chunk
    step: int
    shared: bool  # whether it is worth trying `operations.together`
    work: int = 0


class _Backoff:
    """Exponential backoff for a technique: it is tried often while it pays, and rarely if not."""

    def __init__(self, shortest: int) -> None:
        self.shortest = self.gap = shortest
        self.due = 0

    def note(self, step: int, paid: bool) -> None:
        self.gap = self.shortest if paid else min(2 * self.gap + 4, 200)
        self.due = step + self.gap


class LayerStepper:
    """Advances the position of a sweep, which is consistent whenever one of the methods yields."""

    def __init__(self, problem: Problem, at: SweepState, run: Run, mod: int | None) -> None:
        self.problem = problem
        self.pool = ChunkPool(run)
        self.at = at
        self.share = 0.0  # how far the next run of steps has come, in steps
        self._mod = mod
        self._small_mod = mod if mod and mod <= 2**LIMB_BITS else 0
        self._sharing, self._pruning = _Backoff(0), _Backoff(3)

    def advance(self, plan: Plan, stop: int) -> Steps[None]:
        """Make some steps, but none from ``stop`` on; or none, after an attempt at sharing."""
        size, first = size_of(self.at.layer), self.at.step
        shared = first >= self._sharing.due
        if size > TUNING.few and not shared:
            if first >= self._pruning.due and size > TUNING.watched:
                yield from self._prune(dead_end_circuit(self.problem, plan, first))
                if not (size := size_of(self.at.layer)):
                    return
            stop = min(stop, max(self._pruning.due, first + 2), self._sharing.due)
        if size <= self._room(plan, first):
            self.pool.reserve(_SCRATCH * bytes_of(self.at.layer))
            task = self._carry(plan, _Task(joined(self.at.layer), first, shared), stop, alone=True)
            self.at.layer, self.at.step, paid = [task.chunk], task.step, task.shared
            yield task.work
        else:
            paid = yield from self._advance_apart(plan, stop, shared)
        if shared and size > TUNING.few:
            self._sharing.note(self.at.step, paid)

    def _room(self, plan: Plan, step: int) -> int:
        """The most states that one kernel call may take to ``step``."""
        n_moves = int(plan.moves.starts[step + 1] - plan.moves.starts[step])
        return self._scaled(min(TUNING.most, MOST_EDGES // max(1, n_moves)))

    def _scaled(self, size: int) -> int:
        """A number of states, made smaller when they have long keys or counts."""
        words = self.at.layer[0].keys.shape[1] + self.at.layer[0].counts.shape[1]
        return max(1, size * 8 // max(8, words))

    def _carry(self, plan: Plan, task: _Task, stop: int, *, alone: bool = False) -> _Task:
        """Take a chunk towards ``stop``. One that is ``alone`` returns as soon as it has moved."""
        chunk, step, shared, work = task.chunk, task.step, task.shared, 0
        while step < stop and work < TUNING.slice:
            if not 0 < chunk.size <= (most := self._room(plan, step)):
                break
            few = chunk.size <= TUNING.few
            run = _shared_run(plan, chunk.size, step) if shared and not few else None
            span = Span(step, stop, most, 1000 * TUNING.slice, self._small_mod)
            if run is not None and len(run) >= min(_SHORTEST_SHARED_RUN, plan.n_steps - step):
                span = span._replace(stop=min(stop, step + len(run)))
                touched = run[span.stop - step - 1]
                chunk, step, spent = operations.together(plan.moves, chunk, span, touched)
                shared = step > span.first
            else:
                span = span._replace(most=min(most, TUNING.few) if few else most)
                chunk, step, spent = operations.singly(plan.moves, chunk, span)
                shared = shared and few
            chunk, work = self._reduced(chunk), work + spent
            if alone and step > task.step:
                break
        return _Task(chunk, step, shared, work)

    def _reduced(self, chunk: Chunk) -> Chunk:
        """The kernels know only small moduli. Larger ones are applied when the counts get long."""
        if self._mod and chunk.size and chunk.counts.shape[1] > limbs_for(self._mod) + 1:
            return Chunk.of(chunk.keys, [count % self._mod for count in chunk.integers()])
        return chunk

    def _advance_apart(self, plan: Plan, stop: int, shared: bool) -> Steps[bool]:
        """Partition the layer and take it through one run. Says whether shared graphs paid."""
        first = self.at.step
        wanted = self._scaled(TUNING.dense_chunk if shared else TUNING.sparse_chunk)
        wanted = max(1, min(wanted, self._room(plan, first) // 2))
        outside = ~np.bitwise_or.accumulate(plan.touched[first : min(stop, first + _LONGEST_RUN)])
        length = _longest_run(self.at.layer, outside, wanted)
        # If even one step leaves too few bits alone, all that can be done is to merge equal keys.
        mask = outside[length - 1] if length else ~np.zeros_like(outside[0])
        stop = first + max(1, length)
        yield from self._deal(mask, wanted, merge=not length)
        held = bytes_of(self.at.layer) + _SCRATCH * self.pool.run.jobs * self.at.layer[0].nbytes
        tasks = [_Task(chunk, first, shared) for chunk in self.at.layer]
        done: list[Chunk] = []
        votes = 0
        while tasks:
            outcomes, tasks = self.pool.map(lambda task: self._carry(plan, task, stop), tasks), []
            for task in outcomes:
                self.pool.reserve(held := held + task.chunk.nbytes)
                if task.step == stop and task.chunk.size:
                    done.append(task.chunk)
                    votes += 1 if task.shared else -1
                elif task.chunk.size:
                    tasks += yield from self._divided(plan, task, mask)
                self.share = (stop - first) * min(1, len(done) / len(self.at.layer))
                yield task.work
        self.at.layer, self.at.step, self.share = done, stop, 0.0
        return votes > 0

    def _deal(self, mask: Words, wanted: int, *, merge: bool) -> Steps[None]:
        n_chunks = -(-size_of(self.at.layer) // wanted)
        layer = yield from self.pool.regrouped(self.at.layer, mask, n_chunks)
        self.at.layer = [piece for chunk in layer for piece in chunk.slices(MOST_EDGES)]
        if merge:
            yield from self._transform(partial(operations.merged, mod=self._small_mod))

    def _transform(self, function: Callable[[Chunk], Chunk]) -> Steps[None]:
        self.pool.reserve(2 * bytes_of(self.at.layer))
        self.at.layer = yield from self.pool.each(function, self.at.layer)

    def _divided(self, plan: Plan, task: _Task, mask: Words) -> Steps[list[_Task]]:
        """Split a chunk that stopped early into smaller ones that can continue."""
        room, pieces = self._room(plan, task.step), [task.chunk]
        if task.chunk.size > room:
            n_pieces = 1 + 2 * task.chunk.size // room
            pieces = yield from self.pool.regrouped(pieces, mask, n_pieces, 1 + task.step)
        return [task._replace(chunk=part) for piece in pieces for part in piece.slices(room)]

    def _prune(self, circuit: Circuit | None) -> Steps[None]:
        """Drop the states that have a dead end."""
        before = size_of(self.at.layer)
        if circuit:
            yield from self._transform(partial(operations.living, circuit=circuit))
        self._pruning.note(self.at.step, size_of(self.at.layer) < (1 - _PRUNED) * before)

    def worth_folding(self) -> bool:
        """Folding thins a dense layer, and shared graphs gain nothing by that."""
        return size_of(self.at.layer) > TUNING.few and self._sharing.gap > 0

    def fold(self, plan: Plan, symmetries: list[Symmetry]) -> Steps[None]:
        """Merge each set of mirror states into one state."""
        there, back = folding.folding_tables(plan, self.at.step, symmetries)

        def folded(chunk: Chunk) -> Chunk:
            keys = operations.moved(operations.least_images(chunk.keys, there), back)
            return Chunk(keys, chunk.counts)

        return self._transform(folded)

    def inner_product(self, table: Words) -> Steps[int]:
        """The sum over the states of their count times their partner's in the other half."""
        mask = ~np.zeros(table.shape[-1], np.uint64)

        def partners(chunk: Chunk) -> Chunk:
            return Chunk(operations.moved(with_width(chunk.keys, len(mask)), table), chunk.counts)

        def product(pair: tuple[Chunk, Chunk]) -> int:
            pieces = (operations.merged(piece, 0) for piece in pair[0].slices(MOST_EDGES))
            return sum(operations.inner_product(piece, pair[1]) for piece in pieces)

        n_chunks = -(-(size_of(self.at.layer) + size_of(self.at.half)) // TUNING.dense_chunk)
        self.at.layer = ours = yield from self.pool.regrouped(self.at.layer, mask, n_chunks)
        self.pool.aside = bytes_of(ours) + bytes_of(self.at.half)
        theirs = yield from self.pool.each(partners, self.at.half)
        theirs = yield from self.pool.regrouped(theirs, mask, n_chunks)
        pairs = list(zip(ours, theirs, strict=True))
        return sum((yield from self.pool.passes(product, pairs, [2 * bytes_of(p) for p in pairs])))


def _shared_run(plan: Plan, size: int, step: int) -> Words:
    """The bits touched so far, for each step of the longest run that suits a shared graph."""
    inside: Words = np.bitwise_or.accumulate(plan.touched[step : step + _LONGEST_RUN])
    bits = np.bitwise_count(inside).sum(axis=1)
    return inside[: bits.searchsorted(min(_ROW_BITS, log2(size) - 3), "right")]


def _longest_run(layer: list[Chunk], outside: Words, wanted: int) -> int:
    """How many steps leave enough bits untouched to partition the layer evenly, by a sample."""
    size = size_of(layer)
    stride = max(1, size // _SAMPLE)
    sample = np.concatenate([chunk.keys[i % stride :: stride] for i, chunk in enumerate(layer)])
    weights = np.arange(1, 2 * outside.shape[1], 2, dtype=np.uint64) ** np.uint64(41)
    pairs = max(1, len(sample) * (len(sample) - 1))
    for length, mask in enumerate(outside):
        repeats = np.unique((sample & mask) @ weights, return_counts=True)[1]
        group = size * int(repeats @ (repeats - 1)) / pairs  # that a state can expect to be in
        if group > wanted / (4 if length else 1):
            return length
    return len(outside)
