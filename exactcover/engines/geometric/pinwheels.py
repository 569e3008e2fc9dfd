"""Unlimited rectangles in a rectangle, by cutting it into two smaller ones or a pinwheel of five.

This is the five-block method of pallet loading. A table says of each smaller rectangle how it is
cut. Not every tiling has such a form, so giving up proves nothing.
"""

from __future__ import annotations

from itertools import product
from typing import Annotated, Any

import numpy as np

from exactcover import jit
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import policy
from exactcover.engines.protocol import Forecast, GeometricEngine, Task
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Placement, Tiling

_LONGEST_SIDE = 200  # the pinwheels of one rectangle grow with the fourth power of it
_TRIED_IN_A_UNIT = 500  # of work
_NONE, _PIECE, _CUT = range(3)  # what the table says of a rectangle


class Pinwheels(GeometricEngine):
    name = "pinwheels"
    complete = False
    grids = frozenset({"square"})

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        board = puzzle.board
        if not board.is_box or board.removed or not min(board.extent) > 0:
            return "it needs a whole rectangle"
        if max(board.extent) > _LONGEST_SIDE:
            return f"it takes no side longer than {_LONGEST_SIDE}"
        return None

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast | None:
        blocks = _blocks(puzzle)
        if not blocks or min(high * wide for high, wide in blocks) < policy.SKYLINE_AREA:
            return None
        reason = "the board may be cut into rectangles and pinwheels of them"
        return Forecast(reason, policy.PINWHEELS_HEAD_START)

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling]:
        (rows, columns), blocks = puzzle.board.extent, _blocks(puzzle)
        kinds = np.zeros((rows + 1, columns + 1), np.uint8)
        cuts = np.zeros((*kinds.shape, 4), np.int64)
        kinds[0] = kinds[:, 0] = _CUT
        areas = np.arange(rows * columns + 1) == 0  # that some blocks add up to
        for high, wide in blocks:
            kinds[high : high + 1, wide : wide + 1] = _PIECE
            for first in range(min(high * wide, len(areas))):
                areas[first :: high * wide] = np.logical_or.accumulate(areas[first :: high * wide])
        done = 0
        while done < kinds.size:
            run.check()
            done, tried = _fill(kinds, cuts, areas, done, SLICE * _TRIED_IN_A_UNIT)
            yield tried // _TRIED_IN_A_UNIT
        if not kinds[rows, columns]:
            raise NoAnswer("no tiling has that form")
        placements, waiting = [], [(1, 1, rows, columns)]
        while waiting:
            top, left, high, wide = waiting.pop()
            if kinds[high, wide] == _PIECE:
                cells = product(range(top, top + high), range(left, left + wide))
                placements.append(Placement(blocks[high, wide], tuple(cells)))
            elif high and wide:
                parts = _parts(high, wide, *cuts[high, wide].tolist())
                waiting += [(top + down, left + across, *size) for down, across, *size in parts]
        return Tiling(puzzle, sorted(placements, key=lambda placement: placement.cells[0]))


ENGINE = Pinwheels()


def _blocks(puzzle: Puzzle) -> dict[tuple[int, ...], str]:
    """The name of a piece for each height and width, if all pieces are rectangles."""
    if not all(piece.rectangles for piece in puzzle.pieces):
        return {}
    return {size: piece.name for piece in puzzle.pieces for size in piece.rectangles}


def _parts(high: int, wide: int, x: int, u: int, y: int, v: int) -> list[Any]:
    """The corners and sizes of a pinwheel that is cut at rows x <= u and columns y <= v."""
    return [
        (0, 0, x, v),
        (0, v, u, wide - v),
        (u, y, high - u, wide - y),
        (x, 0, high - x, y),
        (x, y, u - x, v - y),
    ]


@jit.kernel
def _fill(
    kinds: Annotated[jit.U8, 2], cuts: Annotated[jit.I64, 3], areas: jit.BOOL, done: int, most: int
) -> tuple[int, int]:
    """Go on through the table for about ``most`` tries. Gives the entries done, and the tries."""
    tried = 0
    while done < kinds.size and tried < most:
        high, wide = divmod(done, kinds.shape[1])
        done, tried = done + 1, tried + 1
        if kinds[high, wide] == _NONE and areas[high * wide]:
            tried += _cut(kinds, cuts[high, wide], high, wide)
    return done, tried


@jit.inline
def _cut(kinds: Any, cut: Any, high: int, wide: int) -> int:
    """Look for a way to cut one rectangle. A straight cut is a pinwheel with three empty parts."""
    for x in range(1, high):
        if kinds[x, wide] and kinds[high - x, wide]:
            kinds[high, wide], cut[0], cut[1], cut[2], cut[3] = _CUT, x, x, 0, wide
            return x
    for y in range(1, wide):
        if kinds[high, y] and kinds[high, wide - y]:
            kinds[high, wide], cut[0], cut[1], cut[2], cut[3] = _CUT, 0, high, y, y
            return high + y
    tried = high * wide
    for x in range(1, high):
        for v in range(2, wide):
            if kinds[x, v]:
                tried += high - x
                for u in range(x + 1, high):
                    for y in range(1, v if kinds[u, wide - v] else 0):
                        tried += 1
                        if kinds[high - x, y] and kinds[high - u, wide - y] and kinds[u - x, v - y]:
                            kinds[high, wide], cut[0], cut[1], cut[2], cut[3] = _CUT, x, u, y, v
                            return tried
    return tried
