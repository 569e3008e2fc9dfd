"""The checker's own description of each grid, in the coordinates of its drawing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from operator import add
from typing import NamedTuple

from exactcover.checker.terms import Cell


class Grid(NamedTuple):
    """Each function among the fields takes the coordinates of a cell."""

    turns: Sequence[Callable[..., Cell]]  # they generate all rotations
    steps: Callable[..., Sequence[Cell]]  # to its neighbours, in the order of a placement's edges
    kind: Callable[..., Hashable] = lambda *cell: 0  # equal for cells that a translation joins
    mirror: Callable[..., Cell] = lambda *cell: (*cell[:-1], -cell[-1])
    balls: bool = False  # whether a flat piece, turned over, is always its own mirror image

    def beside(self, cell: Cell) -> list[Cell]:
        """The cells that share a side with it; in the plane, clockwise."""
        if len(cell) == 2:  # much quicker, and the walks in the plane are long
            return [(cell[0] + down, cell[1] + along) for down, along in self.steps(*cell)]
        return [tuple(map(add, cell, step)) for step in self.steps(*cell)]

    def part(self, start: Cell, holds: Callable[[Cell], bool]) -> Iterator[Cell]:
        """``start``, and then the cells that a path of cells for which ``holds`` joins to it."""
        reached, seen = [start], {start}
        for cell in reached:  # it grows as it goes
            yield cell
            fresh = [other for other in self.beside(cell) if other not in seen and holds(other)]
            reached += fresh
            seen.update(fresh)


_ROUND_SQUARE = (-1, 0), (0, 1), (1, 0), (0, -1)
_ROUND_HEXAGON = (-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)
_KITES = (0, -1), (0, 0), (0, 1), (1, 1), (1, 0), (1, -1)  # clockwise, from the top kite's place
_IN_LAYER = (0, 0, 1), (0, 1, 0), (0, 0, -1), (0, -1, 0)


def _turn_hexagon(row: int, column: int) -> Cell:
    return (column + row) // 2, (column - 3 * row) // 2


def _turn_triangle(row: int, column: int) -> Cell:
    """A triangle lies in three strips, one in each direction. A turn passes their numbers on."""
    rising, falling = (column - row + 1) // 2, (column + row) // 2
    return 1 - rising, falling + row


def _round_triangle(row: int, column: int) -> list[Cell]:
    return [(-1, 0), (0, 1), (0, -1)] if (row + column) % 2 else [(0, 1), (1, 0), (0, -1)]


def _split_kite(row: int, column: int) -> tuple[int, int, int]:
    """Its hexagon, as a cell of the hex grid, and which of the six kites it is."""
    down, lower = divmod(row - 1, 2)
    aside = (column - 1 - 2 * down) % 4 - 1
    return down, (column - 2 - aside) // 2, _KITES.index((lower, aside))


def _join_kite(down: int, across: int, number: int) -> Cell:
    lower, aside = _KITES[number % 6]
    return 2 * down + 1 + lower, 2 * across + 2 + aside


def _turn_kite(row: int, column: int) -> Cell:
    down, across, number = _split_kite(row, column)
    down, across = _turn_hexagon(down, across)
    return _join_kite(down, across, number + 1)


def _round_kite(row: int, column: int) -> list[Cell]:
    down, across, number = _split_kite(row, column)
    (a, b), (c, d) = _ROUND_HEXAGON[number - 2], _ROUND_HEXAGON[number - 1]
    near = (0, 0, -1), (a, b, 2), (c, d, 4), (0, 0, 1)
    cells = (_join_kite(down + y, across + x, number + turn) for y, x, turn in near)
    return [(y - row, x - column) for y, x in cells]


def _split_quarter(row: int, column: int) -> tuple[int, int, int]:
    """Its square, and which quarter it is, clockwise from the top."""
    (down, lower), (across, right) = divmod(row - 1, 2), divmod(column - 1, 2)
    return down, across, 3 - right if lower else right


def _join_quarter(down: int, across: int, number: int) -> Cell:
    return 2 * down + 1 + (number % 4 > 1), 2 * across + 1 + (number % 4 in (1, 2))


def _turn_quarter(row: int, column: int) -> Cell:
    down, across, number = _split_quarter(row, column)
    return _join_quarter(across, -down, number + 1)


def _mirror_quarter(row: int, column: int) -> Cell:
    down, across, number = _split_quarter(row, column)
    return _join_quarter(down, -across, -number)


def _round_quarter(row: int, column: int) -> list[Cell]:
    down, across, number = _split_quarter(row, column)
    near = (*_ROUND_SQUARE[number], 2), (0, 0, 1), (0, 0, -1)
    cells = (_join_quarter(down + y, across + x, number + turn) for y, x, turn in near)
    return [(y - row, x - column) for y, x in cells]


def _round_rhombic(*cell: int) -> list[Cell]:
    """From its cube's middle a cell lies 2 towards a face, and 1 towards an edge of that face."""
    at = [(x - 1) % 5 - 2 for x in cell]
    along, edge, face = sorted(range(3), key=lambda axis: abs(at[axis]))
    changes = [
        {face: at[face] // 2},
        {face: -at[face] // 2, edge: at[edge]},
        {edge: -at[edge], along: 1},
        {edge: -at[edge], along: -1},
    ]
    return [tuple(change.get(axis, 0) for axis in range(3)) for change in changes]


def _round_tetra_octa(*cell: int) -> list[Cell]:
    """A cube's middle touches its four corners, and a corner touches three of other cubes."""
    a, b, c = ((x - 1) % 3 - 1 for x in cell)
    if a:
        return [(-a, -b, -c), (a, 0, 0), (0, b, 0), (0, 0, c)]
    sign = -1 if _cube_parity(cell) else 1
    return [(a, b, a * b * sign) for a in (1, -1) for b in (1, -1)]


def _cube_parity(cell: Cell) -> int:
    return sum((x - 1) // 3 for x in cell) % 2


def _cut_cubes(steps: Callable[..., Sequence[Cell]], kind: Callable[..., Hashable]) -> Grid:
    """A face of a cube lies between the places 0 and 1."""
    turns = [lambda a, b, c: (a, c, 1 - b), lambda a, b, c: (b, c, a)]
    return Grid(turns, steps, kind, lambda a, b, c: (a, b, 1 - c))


GRIDS: Mapping[str, Grid] = {
    "square": Grid([lambda row, column: (column, -row)], lambda *_: _ROUND_SQUARE),
    "cube": Grid(
        [lambda a, b, c: (a, c, -b), lambda a, b, c: (b, c, a)],
        lambda *_: [(-1, 0, 0), (1, 0, 0), _IN_LAYER[3], *_IN_LAYER[:3]],
    ),
    "hex": Grid([_turn_hexagon], lambda *_: _ROUND_HEXAGON),
    "triangle": Grid([_turn_triangle], _round_triangle, lambda row, column: (row + column) % 2),
    "kite": Grid([_turn_kite], _round_kite, lambda row, column: (row % 2, (column - row) % 4)),
    "abolo": Grid(
        [_turn_quarter], _round_quarter, lambda row, column: (row % 2, column % 2), _mirror_quarter
    ),
    "stick": Grid(
        [lambda row, column: (column, -row)],
        lambda *_: [(-1, 1), (1, 1), (1, -1), (-1, -1)],
        lambda row, column: row % 2,
    ),
    "prism": Grid(
        [lambda a, b, c: (a, *_turn_triangle(b, c)), lambda a, b, c: (-a, b, -c)],
        lambda a, b, c: [(1, 0, 0), (-1, 0, 0), *((0, *step) for step in _round_triangle(b, c))],
        lambda a, b, c: (b + c) % 2,
    ),
    "sphere": Grid(
        [lambda a, b, c: (a, c, a - b), lambda a, b, c: (b + c - a, c - a, c)],
        lambda *_: [*_IN_LAYER, *((a, b, c) for a in (1, -1) for b in (0, a) for c in (0, a))],
        mirror=lambda a, b, c: (a, c, b),
        balls=True,
    ),
    "rhombic": _cut_cubes(_round_rhombic, lambda *cell: tuple(x % 5 for x in cell)),
    "tetra-octa": _cut_cubes(
        _round_tetra_octa, lambda *cell: (_cube_parity(cell), *(x % 3 for x in cell))
    ),
}
