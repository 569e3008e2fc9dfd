"""Tilings of a rectangle by all rectangles, counted by their walls rather than by their pieces.

A set of inner edges of the grid is the walls of such a tiling exactly when no wall ends or turns at
an inner point. That is an exact cover problem with one bit of state for each column, whereas a
sweep over placements must remember how far down each piece reaches.
"""

from __future__ import annotations

from itertools import chain, product

from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines import auto
from exactcover.engines.protocol import Forecast, GeometricEngine, Task
from exactcover.tiling.puzzle import Puzzle

_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
# Which of the four edges at a point are walls: none, a straight line, a T or a cross.
_JUNCTIONS = [w for w in product((0, 1), repeat=4) if sum(w) > 2 or w[:2] == w[2:]]


class Rectangles(GeometricEngine):
    name = "walls"
    grids = frozenset({"square"})

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        board = puzzle.board
        if min(board.extent) < 2:
            return "the board has no inner point"
        if board.is_box and not board.removed and board.size <= 2 * len(puzzle.pieces):
            rows, columns = board.extent
            sizes = [size for piece in puzzle.pieces for size in piece.rectangles or [(0, 0)]]
            fitting = sorted((a, b) for a, b in sizes if a <= rows and b <= columns)
            if fitting == list(product(range(1, rows + 1), range(1, columns + 1))):
                return None
        return "it needs a whole rectangle, and each rectangle that fits as a piece once"

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast:
        return Forecast(
            "a tiling by all rectangles is a set of walls that never end or turn", 1, True
        )

    def count(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        """An edge between two inner points is an item. It is covered from its even end if it is a
        wall, and from its odd end if it is not, so the two ends agree."""
        length, width = sorted(puzzle.board.extent, reverse=True)
        options = []
        for (r, c), walls in product(product(range(1, length), range(1, width)), _JUNCTIONS):
            edges = [
                (2 * r + down, 2 * c + along)
                for (down, along), wall in zip(_STEPS, walls, strict=True)
                if 0 < r + down < length and 0 < c + along < width and wall != (r + c) % 2
            ]
            options.append([(2 * r, 2 * c), *edges])
        # The points come first, so that a sweep in the items' order goes point by point.
        items = dict.fromkeys([*(option[0] for option in options), *chain(*options)])
        return auto.count(Problem(options, items=items), run.aside(), mod)


ENGINE = Rectangles()
