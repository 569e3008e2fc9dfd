"""The graph of the outlines that a sweep passes through, with a level for each piece placed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Ints, Rows, Words, starts_of
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import Steps
from exactcover.engines.frontier.operations import ChunkPool
from exactcover.engines.frontier.orders import Order, weighed
from exactcover.engines.frontier.plan import fields_of
from exactcover.engines.geometric.subsets import kernels
from exactcover.engines.geometric.subsets.kernels import NOTHING, WINDOW, Level, Moves
from exactcover.jit import U8, U32
from exactcover.tiling.model import Model

_MOST_OUTLINES = 2 ** (32 - kernels.LABEL_BITS)  # of a level, so that an edge can name any
_MOST_EDGES = 8 * _MOST_OUTLINES
_TOO_WIDE = "the board is so wide that the outlines are too many"
_TRIED_AT_ONCE = 2**20  # pairs of an outline and a move
_MASKS_IN_A_UNIT, _EDGES_IN_A_UNIT = 5000, 40  # of work
SHARE = 0.5  # of a count's progress, for building the graph


class Sweep(NamedTuple):
    """The options as an order of the cells sees them."""

    fronts: Ints  # the first cell of each
    masks: Words  # its cells from that one on
    pieces: Ints  # the number of its piece among those that are to be placed, or -1
    n_cells: int
    n_pieces: int
    work: float = 0  # a rough guess, for the graph

    def moves(self, options: Ints, labels: Ints) -> Moves:
        """The kernels' table of these options."""
        order = np.argsort(self.fronts[options], kind="stable")
        fronts, pieces = self.fronts[options[order]], self.pieces[options[order]]
        last = np.full(self.n_pieces, -1)
        np.maximum.at(last, pieces, fronts)
        is_spent = last < np.arange(self.n_cells + 1)[:, None]
        return Moves(
            starts=starts_of(np.bincount(fronts, minlength=self.n_cells + 1)),
            masks=self.masks[options[order]],
            labels=labels[order].astype(np.uint8),
            spent=(is_spent @ (1 << 32 + np.arange(self.n_pieces))).astype(np.uint64),
            horizon=int(self.masks.max(initial=0)).bit_length() // 2 + 2,
        )


def best_sweep(model: Model) -> Sweep | None:
    """The order of the cells in which placements are shortest, if they fit the window of a key.

    There is none either unless each option holds just one of two or more pieces or `leave` groups.
    """
    problem, n_cells = model.problem, len(model.cells)
    is_cell, placed = problem.rows.values < n_cells, problem.high[n_cells:] > 0
    numbers = np.where(placed, placed.cumsum() - 1, -1)
    owners = problem.rows.owners()[~is_cell]
    if placed.sum() < 2 or not np.array_equal(owners, np.arange(problem.n_options)):
        return None
    pieces = numbers[problem.rows.values[~is_cell] - n_cells]
    if not problem.n_options:
        return Sweep(pieces, np.zeros(0, np.uint64), pieces, n_cells, int(placed.sum()))
    cells = Rows(starts_of(problem.rows.sizes() - 1), problem.rows.values[is_cell])
    best, least = None, np.inf
    for order in problem.orders:
        places = np.argsort(order[order < n_cells])[cells.values]
        fronts = np.minimum.reduceat(places, cells.starts[:-1])
        spans = np.maximum.reduceat(places, cells.starts[:-1]) - fronts
        if spans.max() <= WINDOW and spans.sum() < least:
            best, least = (order, places, fronts), spans.sum()
    if best is None:
        return None
    order, places, fronts = best
    bits = 1 << (places - fronts[cells.owners()]).astype(np.uint64)
    # The frontier's guess has a bit of state for each piece too.
    work = weighed(problem, fields_of(problem), Order(0, np.argsort(order))).work
    masks, n_pieces = np.add.reduceat(bits, cells.starts[:-1]), int(placed.sum())
    return Sweep(fronts, masks, pieces, n_cells, n_pieces, work / 2.0**n_pieces)


class Graph(NamedTuple):
    """Each outline is on a way from the empty board to the full one, if there is any."""

    levels: list[Level]  # the last has no edges
    ahead: list[Words]  # for each level, the bounds of the sets that lead on from each outline

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for arrays in (*self.levels, self.ahead) for array in arrays)


def graph_of(sweep: Sweep, moves: Moves, pieces: Words, pool: ChunkPool) -> Steps[Graph]:
    """``pieces`` holds the bit of each label's piece."""
    no_piece = np.uint64((1 << sweep.n_pieces) - 1 << 32)
    keys, bounds = np.zeros(1, np.uint64), np.array([no_piece])
    graph = Graph([], [])
    for depth in range(sweep.n_pieces):
        pool.run.report.progress(SHARE * depth / sweep.n_pieces, f"{len(keys):,} outlines")
        pool.aside = graph.nbytes
        level, keys, bounds = yield from _next_level(moves, pieces, keys, bounds, pool)
        graph.levels.append(level)
    most = max(len(level.bounds) for level in graph.levels) if graph.levels else 1
    pool.run.report.explain(f"the sweep has up to {most:,} outlines after each piece")
    is_full = keys == np.uint64(sweep.n_cells << WINDOW)
    ahead = np.where(is_full, no_piece, NOTHING)
    last = Level(bounds[is_full], np.zeros(2, np.uint32), np.zeros(0, np.uint32))
    trimmed = Graph([last], [ahead[is_full]])
    while graph.levels:
        pool.run.check()
        level, numbers = graph.levels.pop(), np.cumsum(ahead != NOTHING, dtype=np.uint32) - 1
        own = np.empty(len(level.bounds), np.uint64)
        size, n_edges = kernels.trim(pieces, level, ahead, numbers, own)
        ahead, sizes = own, (size, size + 1, n_edges)
        trimmed.levels.append(Level(*(a[:n].copy() for a, n in zip(level, sizes, strict=True))))
        trimmed.ahead.append(ahead[ahead != NOTHING])
        yield 30 + len(level.edges) // (4 * _EDGES_IN_A_UNIT)
    return Graph(trimmed.levels[::-1], trimmed.ahead[::-1])


def _next_level(
    moves: Moves, pieces: Words, keys: Words, bounds: Words, pool: ChunkPool
) -> Steps[tuple[Level, Words, Words]]:
    """The level of these outlines, and the keys and the bounds of the next."""
    widest = 1 + int(np.diff(moves.starts).max())
    spans = list(_spans(len(keys), 1 + _TRIED_AT_ONCE // widest))
    parts, n_edges = [], 0
    for part in pool.map(partial(_expanded, moves, pieces, keys, bounds, widest), spans):
        parts.append(part)
        if (n_edges := n_edges + len(part[1])) > _MOST_EDGES:
            raise NoAnswer(_TOO_WIDE)
        pool.reserve(40 * n_edges)
        pool.run.check()
        yield 20 + len(part[0]) * widest * moves.horizon // 2 // _MASKS_IN_A_UNIT
    level = Level(bounds, np.zeros(len(keys) + 1, np.uint32), np.empty(n_edges, np.uint32))
    table = np.zeros(2 << (n_edges * 2 // 3).bit_length(), np.uint32)
    after, size, done = (np.empty(n_edges, np.uint64), np.empty(n_edges, np.uint64)), 0, 0
    for span, (ends, children, labels) in zip(spans, parts, strict=True):
        piece_of_level = Level(bounds[span], ends, level.edges[done:])
        size = kernels.merge(pieces, piece_of_level, (children, labels), table, after, size)
        if size > _MOST_OUTLINES:
            raise NoAnswer(_TOO_WIDE)
        level.starts[1:][span] = ends + done
        done += len(children)
        pool.run.check()
        yield 20 + len(children) // _EDGES_IN_A_UNIT
    return level, after[0][:size].copy(), after[1][:size].copy()


def _spans(size: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step) for start in range(0, size, step))


def _expanded(
    moves: Moves, pieces: Words, keys: Words, bounds: Words, widest: int, span: slice
) -> tuple[U32, Words, U8]:
    ends = np.empty(len(keys[span]), np.uint32)
    children = np.empty(len(ends) * widest, np.uint64)
    labels = np.empty(len(children), np.uint8)
    size = kernels.expand(moves, pieces, keys[span], bounds[span], ends, children, labels)
    return ends, children[:size].copy(), labels[:size].copy()
