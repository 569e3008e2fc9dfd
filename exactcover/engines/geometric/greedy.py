"""Fitting pieces on a roomy board, one after another, with no search and no compiling.

The board is cut into blocks. The largest pieces go first, each where it ends soonest in reading
order. A place where a shape does not fit never comes free, so each shape goes through a block once.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from math import prod
from operator import add, mul
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np

from exactcover import jit
from exactcover.core import limits
from exactcover.core.arrays import Bools, Ints
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import Run, Steps, at_once
from exactcover.engines.protocol import Forecast, GeometricEngine, Task
from exactcover.grids import GRIDS, Cell, Grid, Shape
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Placement, Tiling

if TYPE_CHECKING:
    from exactcover.engines.incumbent import Incumbent

_BLOCK_SIDE = {2: 64, 3: 16}  # by the number of dimensions
_PIECES_ACROSS = 6  # a block is at least so wide, or its edges would waste too much room
_MOST_TESTS = 2**30  # of cells, to place one piece; with more, compiling is no slower
_MOST_MISSES = 200  # shapes in a row that do not fit, before a block counts as full


class Greedy(GeometricEngine):
    name = "greedy"
    complete = False
    grids = frozenset(GRIDS)
    features = frozenset({"optional", "copies", "given", "wrap"})  # no piece crosses a seam

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        if task == "find" and puzzle.board.n_optional < puzzle.board.size:
            return "it needs every cell to be optional"
        return None

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast:
        return Forecast("there may be room to place the pieces one after another", 0)

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling | None]:
        return at_once(place(puzzle, [piece.low for piece in puzzle.pieces], run))

    def pack(self, puzzle: Puzzle, run: Run, best: Incumbent) -> Steps[None]:
        if (tiling := place(puzzle, [piece.high for piece in puzzle.pieces], run)) is None:
            raise NoAnswer("some pieces were left over")
        best.offer(tiling)
        return at_once(None)


ENGINE = Greedy()


def place(puzzle: Puzzle, copies: Sequence[int], run: Run) -> Tiling | None:
    """Place ``copies`` of each piece, the given ones included. ``None``: it gave up."""
    given = Counter(placement.piece for placement in puzzle.given)
    left = copies
    if given:
        left = [max(0, n - given[p.name]) for p, n in zip(puzzle.pieces, copies, strict=True)]
    area = sum(map(mul, left, [len(piece.shape.cells) for piece in puzzle.pieces]))
    if area > min(puzzle.board.size, limits.CELLS):
        return None
    alike: dict[tuple[Shape, str], list[str]] = defaultdict(list)
    for piece, number in zip(puzzle.pieces, left, strict=True):
        alike[piece.shape, piece.orientations] += [piece.name] * number
    stocks = [_Stock(*key, names[::-1]) for key, names in alike.items() if names]
    stocks.sort(key=lambda stock: -len(stock.shape.cells))
    placements = list(puzzle.given)
    for block in _blocks(puzzle, stocks) if stocks else ():
        misses = 0
        for stock in stocks:
            if laid := block.take(stock):
                placements += laid
                misses = 0
            run.check()
            if (misses := misses + 1) > _MOST_MISSES:
                break
        if not (stocks := [stock for stock in stocks if stock.names]):
            break
    return None if stocks else Tiling(puzzle, placements)


class _Stock(NamedTuple):
    """The pieces of one shape that are still to be placed."""

    shape: Shape
    orientations: str
    names: list[str]  # one for each copy; the last goes first


class _Block:
    """Each axis but the first ends in a margin with no free cell, so that no shape wraps."""

    def __init__(self, puzzle: Puzzle, corner: Cell, free: Bools, margin: int) -> None:
        self.grid, self.corner = puzzle.grid, corner
        self.sides = (len(free), *(side + margin for side in free.shape[1:]))
        spans = map(np.arange, corner, map(add, corner, self.sides))
        kinds = self.grid.kind(np.ix_(*spans)) if len(self.grid.kinds) > 1 else 0
        padded = np.zeros(self.sides, bool)
        padded[tuple(map(slice, free.shape))] = free
        self.strides = padded.strides
        self.open = np.where(padded, kinds + 1, 0).astype(np.int64).ravel()  # by kind, from 1

    def take(self, stock: _Stock) -> list[Placement]:
        """Lay as many as fit, and remove them from ``stock``."""
        shape, orientations, names = stock
        stamps = _stamps(self.grid, shape, orientations, self.strides)
        laid = np.empty((min(len(names), len(self.open)), len(shape.cells)), np.int64)
        copies = _lay(self.open, stamps, np.zeros(len(stamps), np.int64), laid)
        axes = map(add, np.unravel_index(laid[:copies].ravel(), self.sides), self.corner)
        cells = zip(*(axis.tolist() for axis in axes), strict=True)
        return [Placement(names.pop(), own) for own in zip(*[cells] * laid.shape[1], strict=True)]


@jit.kernel
def _lay(
    open_kinds: jit.I64,
    stamps: Annotated[jit.I64, 2],
    cursors: jit.I64,
    laid: Annotated[jit.I64, 2],
) -> int:
    """Write each copy's places, and give their number. No stamp fits before its cursor."""
    for copy in range(len(laid)):
        best, end = -1, len(open_kinds)
        for number in range(len(stamps)):
            stamp, start = stamps[number], cursors[number]
            while start + stamp[-1] < end and not _fits(open_kinds, stamp, start):
                start += 1
            cursors[number] = start
            if start + stamp[-1] < end:
                best, end = number, start + stamp[-1]
        if best < 0:
            return copy
        for cell in range(laid.shape[1]):
            laid[copy, cell] = cursors[best] + stamps[best, 1 + cell]
            open_kinds[laid[copy, cell]] = 0
    return len(laid)


@jit.inline
def _fits(open_kinds: jit.I64, stamp: jit.I64, start: int) -> bool:
    cell = 2 if open_kinds[start] == 1 + stamp[0] else 0
    while 0 < cell < len(stamp) and open_kinds[start + stamp[cell]]:
        cell += 1
    return cell == len(stamp)


def _blocks(puzzle: Puzzle, stocks: list[_Stock]) -> Iterator[_Block]:
    board = puzzle.board
    margin = max(_reach(puzzle.grid, stock.shape, stock.orientations) for stock in stocks)
    side = max(_BLOCK_SIDE[puzzle.grid.dimensions], _PIECES_ACROSS * margin)
    if prod(min(side, n) + margin for n in board.extent) * len(stocks[0].shape.cells) > _MOST_TESTS:
        return
    # Of a huge box, only a corner is laid out.
    extent = list(board.extent)
    while board.is_box and prod(extent) > limits.CELLS:
        extent[extent.index(max(extent))] //= 2
    free = np.ones(extent, bool) if board.is_box else board.mask.copy()
    for cell in [*board.removed, *(cell for given in puzzle.given for cell in given.cells)]:
        free[tuple(slice(x - 1, x) for x in cell)] = False
    cuts = [[n * i // parts for i in range(parts + 1)] for n in extent for parts in [-(-n // side)]]
    for spans in product(*map(pairwise, cuts)):
        corner = tuple(start + 1 for start, _ in spans)
        yield _Block(puzzle, corner, free[tuple(slice(*span) for span in spans)], margin)


@lru_cache(maxsize=8192)
def _reach(grid: Grid, shape: Shape, orientations: str) -> int:
    """The furthest that two cells of a piece can lie apart along one axis."""
    shapes = Piece(grid, "", shape, orientations=orientations).shapes
    axes = (axis for each in shapes for axis in zip(*each.cells, strict=True))
    return int(max(max(axis) - min(axis) for axis in axes))


@lru_cache(maxsize=8192)
def _stamps(grid: Grid, shape: Shape, orientations: str, strides: Cell) -> Ints:
    """A row for each orientation: the kind of its first cell, then how far on each cell lies."""
    stamps = []
    for each in Piece(grid, "", shape, orientations=orientations).shapes:
        places = [sum(map(mul, cell, strides)) for cell in each.cells]
        stamps.append([grid.kind(each.cells[0]), *(place - places[0] for place in places)])
    return np.array(stamps, np.int64)
