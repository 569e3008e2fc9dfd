"""Operations on states by the kernels: on one chunk, and on a whole layer in threads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from exactcover.core import watchdog
from exactcover.core.arrays import Words, starts_of
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier import kernels
from exactcover.engines.frontier.kernels import Span, Trail, Workspace
from exactcover.engines.frontier.layers import (
    LIMB_BITS,
    MOST_EDGES,
    Chunk,
    bytes_of,
    joined,
    size_of,
)
from exactcover.engines.frontier.plan import MOST_OPTIONS, Circuit, Moves
from exactcover.jit import U32

_NO_TRAIL = Trail(np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros((0, 2), np.int64))
_TRAIL_EDGES = 1 << 16  # the most in a shared graph, which has to stay in cache
_LANES = 48  # limbs that go along a shared edge side by side
_SPARSEST = 10  # lanes pay while one in so many holds a state
_FEWEST_COLUMNS = 8  # with fewer, sharing saves less than building the matrix costs
_TILE = 64  # words of 64 states that go through a circuit together
_LEAST_ROOM = 4096  # edges, or limbs: a sweep that starts small seldom has to stop for more
_GROWTH = 3  # a workspace is this much larger than what is known to be needed
T = TypeVar("T")
U = TypeVar("U")

_BYTES_PER_WORK = 1500  # that a simple pass gets through in a unit of work
_BAND = 50_000  # states that one task sorts
_MOST_BANDS = 1024  # each band needs a counter for each new chunk
_THREADED = 4  # fewer tasks than this are not worth the hand-over


def singly(
    moves: Moves, chunk: Chunk, span: Span, trail: Trail = _NO_TRAIL
) -> tuple[Chunk, int, int]:
    """Take each state through the steps. Gives the step reached too, and the work."""
    step, work, n_edges, n_limbs = span.first, 0, 0, 0
    while True:
        n_edges, n_limbs = max(n_edges, chunk.size), max(n_limbs, 2 * chunk.counts.size)
        space = _workspace(chunk, n_edges, n_limbs)
        space.cursor[:] = step, work, *chunk.counts.shape, 0, 0
        more_edges, more_limbs = kernels.sweep(moves, space, span, trail)
        step, work, size, width, key_row, count_row = space.cursor.tolist()
        n_words = chunk.keys.shape[1]
        chunk = Chunk(
            space.keys[key_row, : size * n_words].reshape(size, n_words).copy(),
            space.counts[count_row, : size * width].reshape(size, width).copy(),
        )
        if not (more_edges or more_limbs):
            return chunk, step, 20 + work // 1000
        n_edges, n_limbs = max(n_edges, more_edges), max(n_limbs, more_limbs)


def _workspace(chunk: Chunk, n_edges: int, n_limbs: int) -> Workspace:
    """A workspace that holds ``chunk``, with spare room for the given edges and limbs."""
    n_edges = max(n_edges, min(_GROWTH * n_edges + _LEAST_ROOM, MOST_EDGES))
    # Two rows of keys, and the copy that is taken of the result.
    watchdog.allocating(24 * n_edges * chunk.keys.shape[1], "the frontier's states")
    space = Workspace(
        cursor=np.empty(6, np.int64),
        keys=np.empty((2, n_edges * chunk.keys.shape[1]), np.uint64),
        counts=np.empty((2, _GROWTH * n_limbs + _LEAST_ROOM), np.uint64),
        fits=np.empty(MOST_EDGES // 64 + MOST_OPTIONS + 1, np.uint64),
        sources=np.empty(n_edges, np.uint32),
        targets=np.empty(n_edges, np.uint32),
        table=np.empty(2 << n_edges.bit_length(), np.uint32),
    )
    space.keys[0, : chunk.keys.size] = chunk.keys.ravel()
    space.counts[0, : chunk.counts.size] = chunk.counts.ravel()
    return space


def together(moves: Moves, chunk: Chunk, span: Span, touched: Words) -> tuple[Chunk, int, int]:
    """Like `singly`, but sharing the work among states that differ only outside ``touched``.

    The counts form a matrix, with a row for each pattern of the touched bits and a column for each
    pattern of the others. The steps' edges are found once, between rows, and then add whole rows.
    No step is made if the matrix is too sparse.
    """
    inside, row_of = _numbered(chunk.keys & touched)
    outside, column_of = _numbered(chunk.keys & ~touched)
    n_rows, n_columns, work = len(inside), len(outside), 40 + chunk.keys.size // 80
    if n_rows * n_columns > _SPARSEST * chunk.size or n_columns < _FEWEST_COLUMNS:
        return chunk, span.first, work
    edges = np.empty((2, _TRAIL_EDGES), np.uint32)
    trail = Trail(edges[0], edges[1], np.empty((span.stop - span.first, 2), np.int64))
    rows = Chunk(inside, np.ones((n_rows, 1), np.uint64))
    most = _SPARSEST * span.most // n_columns
    rows, step, spent = singly(moves, rows, span._replace(most=most), trail)
    if step == span.first or not 0 < rows.size <= 2 * most:
        return chunk, span.first, work + spent
    trail = trail._replace(marks=trail.marks[: step - span.first])
    for counts in _ever_smaller(chunk.counts, span.mod):
        side = min(n_columns, max(1, _LANES // counts.shape[1]))  # the columns of one panel
        panel, place = np.divmod(np.arange(n_columns, dtype=np.uint32), side)
        cells = (panel * (n_rows * side) + place).take(column_of) + row_of * side
        panels = _sums(counts, cells, (int(panel[-1]) + 1) * n_rows * side)
        if panels is not None:
            after = _replayed(
                trail, panels.reshape(-1, n_rows, side, counts.shape[1]), rows.keys, outside
            )
            if after is not None:
                lanes = n_columns * counts.shape[1] * (int(trail.marks[-1, 0]) + 4 * rows.size)
                return after, step, work + spent + 60 + chunk.counts.size // 150 + lanes // 2000
    return chunk, span.first, work + spent


def _replayed(trail: Trail, panels: Words, inside: Words, outside: Words) -> Chunk | None:
    n_panels, _, side, n_limbs = panels.shape
    spare = np.empty((2, int(trail.marks[:, 1].max()) * side * n_limbs), np.uint64)
    room = len(inside) * len(outside)
    keys, counts = (np.empty((room, n), np.uint64) for n in (inside.shape[1], n_limbs))
    size = kernels.replay(
        trail,
        panels.reshape(n_panels, -1),
        spare,
        (inside.ravel(), outside.ravel()),
        (keys.ravel(), counts.ravel()),
        (side, n_limbs, inside.shape[1]),
    )
    return Chunk(keys[:size].copy(), counts[:size].copy()) if size >= 0 else None


def merged(chunk: Chunk, mod: int) -> Chunk:
    """The same states with no key repeated. There may be up to MOST_EDGES of them."""
    keys, numbers = _numbered(chunk.keys.copy())
    attempts = (_sums(counts, numbers, len(keys)) for counts in _ever_smaller(chunk.counts, mod))
    return Chunk(keys.copy(), next(sums for sums in attempts if sums is not None))


def inner_product(distinct: Chunk, other: Chunk) -> int:
    """The sum, over the pairs of states with equal keys, of the product of their counts."""
    partners = _numbered(np.concatenate((distinct.keys, other.keys)))[1][distinct.size :]
    sums = np.zeros((distinct.counts.shape[1] + other.counts.shape[1], 4), np.uint64)
    kernels.add_products(distinct.counts, partners, other.counts, sums)
    total = 0
    for places in reversed(sums.tolist()):
        total = (total << LIMB_BITS) + sum(part << 32 * i for i, part in enumerate(places))
    return total


def moved(keys: Words, table: Words) -> Words:
    """The keys with their bits moved by one of the tables of `folding`."""
    images = np.zeros(keys.shape, np.uint64)
    kernels.images(keys.ravel(), table, images.ravel())
    return images


def least_images(keys: Words, tables: Sequence[Words]) -> Words:
    """For each key the least of its images, where later words weigh more."""
    least = moved(keys, tables[0])
    for table in tables[1:]:
        images, smaller = moved(keys, table), np.zeros(len(keys), bool)
        for new, old in zip(images.T, least.T, strict=True):
            smaller = (new < old) | (new == old) & smaller
        least = np.where(smaller[:, None], images, least)
    return least


def living(chunk: Chunk, circuit: Circuit) -> Chunk:
    """The states in which the circuit sees no dead end."""
    keys, counts = chunk
    alive = np.empty(-(-len(keys) // 64), np.uint64)
    rows = np.empty((len(circuit.places) + len(circuit.starts), _TILE), np.uint64)
    kernels.find_living(keys.ravel(), circuit, rows, alive, keys.shape[1])
    bits = np.unpackbits(alive.astype("<u8").view(np.uint8), count=len(keys), bitorder="little")
    kept = np.flatnonzero(bits.view(bool))
    return Chunk(keys.take(kept, axis=0), counts.take(kept, axis=0))


def _numbered(keys: Words) -> tuple[Words, U32]:
    """The distinct keys and the number of each key among them. This overwrites ``keys``."""
    table = np.empty(2 << max(0, len(keys) - 1).bit_length(), np.uint32)
    numbers = np.empty(len(keys), np.uint32)
    return keys[: kernels.number(keys.ravel(), table, numbers, keys.shape[1])], numbers


def _sums(counts: Words, targets: U32, n_targets: int) -> Words | None:
    """The counts added up by their targets, unless a limb would be too large."""
    sums = np.empty((n_targets, counts.shape[1]), np.uint64)
    sources = np.arange(len(counts), dtype=np.uint32)
    sound = kernels.push(counts.ravel(), sources, targets, sums.ravel(), counts.shape[1])
    return sums if sound else None


def _ever_smaller(counts: Words, mod: int) -> Iterator[Words]:
    """The counts with more and more headroom in their limbs, for retrying after an overflow."""
    n_limbs = counts.shape[1]
    if n_limbs == 1:
        yield counts
    for width in (1,) if mod else (n_limbs, n_limbs + 1)[n_limbs == 1 :]:
        carried = np.empty((len(counts), width), np.uint64)
        kernels.carry(counts.ravel(), n_limbs, mod, carried.ravel(), width)
        yield carried


class ChunkPool:
    """The threads of one sweep. Results come in order, so nothing depends on their timing."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.aside = 0  # bytes that the sweep holds beside the layer in hand
        self._pool: ThreadPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def reserve(self, size: int) -> None:
        """Reserve memory, with a quarter more for the heap fragmentation that chunks cause."""
        self.run.reserve((self.aside + size) * 5 // 4, "the frontier's states")

    def map(self, function: Callable[[T], U], tasks: Sequence[T]) -> Iterator[U]:
        """Results in order. Few tasks run ahead of the reader, so a suspended sweep soon stops."""
        if len(tasks) < _THREADED or self.run.jobs == 1:
            yield from map(function, tasks)
            return
        self._pool = self._pool or ThreadPoolExecutor(self.run.jobs, "exactcover-frontier")
        ahead: deque[Future[U]] = deque()
        for task in tasks:
            ahead.append(self._pool.submit(function, task))
            if len(ahead) > 3 * self.run.jobs:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()

    def each(self, function: Callable[[Chunk], U], layer: Sequence[Chunk]) -> Steps[list[U]]:
        """A simple pass over the chunks."""
        return self.passes(function, layer, [chunk.nbytes for chunk in layer])

    def passes(
        self, function: Callable[[T], U], tasks: Sequence[T], sizes: Sequence[int]
    ) -> Steps[list[U]]:
        """Tasks that each make a simple pass over so many bytes."""
        results = []
        for size, result in zip(sizes, self.map(function, tasks), strict=True):
            results.append(result)
            yield 20 + size // _BYTES_PER_WORK
        return results

    def regrouped(
        self, layer: Sequence[Chunk], mask: Words, n_chunks: int, salt: int = 0
    ) -> Steps[list[Chunk]]:
        """The same states in new chunks. Keys that agree under ``mask`` go to the same one.

        This is a counting sort. Each band of old chunks has its own run of places in each new one.
        """
        if n_chunks == 1:
            return [joined(layer)]
        size, n_limbs = size_of(layer), max(chunk.counts.shape[1] for chunk in layer)
        n_bands = min(len(layer), 1 + size // _BAND, _MOST_BANDS)
        bands = [layer[band::n_bands] for band in range(n_bands)]
        numbers, weights = range(n_bands), [bytes_of(band) for band in bands]
        row_bytes = 8 * (len(mask) + n_limbs) + 4
        self.reserve(sum(weights) + size * row_bytes + 24 * n_bands * n_chunks)
        sizes = np.zeros((n_bands, n_chunks), np.int64)

        def deal(band: int) -> list[U32]:
            choices = [np.empty(chunk.size, np.uint32) for chunk in bands[band]]
            for chunk, chosen in zip(bands[band], choices, strict=True):
                kernels.deal(chunk.keys, mask, salt, sizes[band], chosen)
            return choices

        choices = yield from self.passes(deal, numbers, weights)
        starts = starts_of(sizes.T.ravel())
        keys, counts = (np.empty((size, n), np.uint64) for n in (len(mask), n_limbs))

        def scatter(band: int) -> None:
            for side, sorted_rows in enumerate((keys, counts)):
                places = starts[band:-1:n_bands].astype(np.uint64)
                for chunk, chosen in zip(bands[band], choices[band], strict=True):
                    kernels.scatter(chunk[side], chosen, places, sorted_rows)

        yield from self.passes(scatter, numbers, weights)
        bounds = pairwise(starts[::n_bands].tolist())
        return [Chunk(keys[start:end], counts[start:end]) for start, end in bounds]
