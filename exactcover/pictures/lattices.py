"""The polygons of a flat grid as arrays, and the outlines of groups of cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from math import hypot
from typing import Any

import numpy as np

from exactcover.grids import NO_CELL, SQUARE, Cell, Grid
from exactcover.pictures.scenes import Loop, Point, threes


class Lattice:
    """Corners have coordinates (x, y), whole on the named grids. `lengths` puts them on the page.

    Each kind of cell has its corners clockwise, counted from (column, ``rise`` × row), and
    side i, from corner i to corner i + 1, faces the cell at ``steps[kind][i]``.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.corners = tuple(tuple((x, y) for (y, x), _ in kind.faces) for kind in grid.kinds)
        self.steps = tuple(map(grid.steps, range(len(grid.kinds))))
        self.rise = grid.resolution[0]
        self.scale: Point = grid.zoom * grid.axes[1][0], grid.zoom * grid.axes[0][1] / self.rise
        self.skew = grid.zoom * grid.axes[0][0] / self.rise  # to the right, for each step of y
        most = max(map(len, self.corners))
        self._padded = np.array([own + own[-1:] * (most - len(own)) for own in self.corners])
        polygons = [self.lengths(np.array(own)) for own in self.corners]
        self._centres = np.array([polygon.mean(axis=0) for polygon in polygons])
        self.room = min(map(_room, polygons))  # the width of a disc round any cell's centre

    def kind(self, row: Any, column: Any) -> Any:
        return self.grid.kind((row, column))

    def lengths(self, corners: Any) -> Any:
        return corners @ np.array([[self.scale[0], 0], [self.skew, self.scale[1]]])

    def size(self, rows: int, columns: int) -> Point:
        return bounds(self, rows, columns)[1]

    def corners_of(self, cells: Any) -> Any:
        """Indexed [cell, corner, x or y]. A cell with few corners repeats its last."""
        return self._padded[self.kind(*cells[:, -2:].T)] + self._origins(cells)[:, None]

    def _origins(self, cells: Any) -> Any:
        return cells[:, :-3:-1] * (1, self.rise)

    def polygons(self, cells: Any) -> Any:
        """The same, as lengths."""
        return self.lengths(self.corners_of(cells))

    def polygon(self, cell: Cell) -> Any:
        return self.polygons(np.array([cell]))[0, : len(self.steps[self.kind(*cell[-2:])])]

    def side(self, cell: Cell, outside: Cell) -> Any:
        """The two corners, clockwise, of the side between two cells."""
        corners = self.corners_of(np.array([cell]))[0]
        side = self.grid.neighbours(cell).index(outside)
        return corners[[side, (side + 1) % len(corners)]]

    def centres(self, cells: Any) -> Any:
        return self._centres[self.kind(*cells[:, -2:].T)] + self.lengths(self._origins(cells))

    def loops(self, cells: Iterable[Cell]) -> Iterator[list[Point]]:
        """The borders of a group of cells, as lists of corners, with the group on the right."""
        group = set(cells)
        border = {
            (row, column, side): None
            for row, column in sorted(group)
            for side, (down, right) in enumerate(self.steps[self.kind(row, column)])
            if (row + down, column + right) not in group
        }
        seen = set()
        for start in border:
            corners: list[Point] = []
            row, column, side = start
            while (row, column, side) not in seen:
                seen.add((row, column, side))
                x, y = self.corners[self.kind(row, column)][side]
                corners.append((column + x, self.rise * row + y))
                side = (side + 1) % len(self.steps[self.kind(row, column)])
                while (row, column, side) not in border:  # go round the corner, cell by cell
                    down, right = self.steps[self.kind(row, column)][side]
                    row, column = row + down, column + right
                    back = self.steps[self.kind(row, column)].index((-down, -right))
                    side = (back + 1) % len(self.steps[self.kind(row, column)])
            if corners:
                yield list(map(tuple, self.lengths(np.array(_turns(corners))).tolist()))

    def outline(
        self, cells: Iterable[Cell], unit: float, inset: float
    ) -> tuple[Point, tuple[Loop, ...]]:
        """The origin of a group of cells, and its borders relative to that, ``inset`` inwards."""
        cells = list(cells)
        top, left = (-x for x in self.grid.to_origin(cells[0]))
        shape = tuple([(row - top, column - left) for row, column in cells])
        x, y = left * self.scale[0] + top * self.rise * self.skew, top * self.rise * self.scale[1]
        return (x * unit, y * unit), _outline(self, shape, unit, inset)


@lru_cache(maxsize=1024)
def _outline(
    lattice: Lattice, shape: tuple[Cell, ...], unit: float, inset: float
) -> tuple[Loop, ...]:
    loops = ([(x * unit, y * unit) for x, y in loop] for loop in lattice.loops(shape))
    return tuple(tuple(_moved_in(a, b, c, inset) for a, b, c in threes(loop)) for loop in loops)


@lru_cache(maxsize=64)
def bounds(lattice: Lattice, rows: int, columns: int) -> tuple[Point, Point]:
    """The upper left corner, and the size, of a drawing with so many characters."""

    def ends(size: int, period: int) -> set[int]:
        """The outermost cells are within a period of the drawing's corners."""
        return {*range(1, min(size, period) + 1), *range(max(1, size + 1 - period), size + 1)}

    places = product(*map(ends, (rows, columns), map(lattice.grid.period, (0, 1))))
    cells = [place for place in places if lattice.kind(*place) != NO_CELL]
    if not cells:
        return (0, 0), (0, 0)
    corners = lattice.polygons(np.array(cells)).reshape(-1, 2)
    first = corners.min(axis=0).round(9).clip(max=0)
    (left, top), (width, height) = first.tolist(), (corners.max(axis=0) - first).tolist()
    return (left, top), (width, height)


def _room(polygon: Any) -> float:
    """Twice the distance from the centre to the nearest side."""
    sides, out = np.roll(polygon, -1, axis=0) - polygon, polygon.mean(axis=0) - polygon
    nearest = ((out * sides).sum(axis=1) / (sides**2).sum(axis=1)).clip(0, 1)[:, None] * sides
    return max(0.3, round(2 * float(np.hypot(*(out - nearest).T).min()), 9))


def _turns(corners: list[Point]) -> list[Point]:
    return [
        (x, y)
        for before, (x, y), after in threes(corners)
        if abs((x - before[0]) * (after[1] - y) - (y - before[1]) * (after[0] - x)) > 1e-6
    ]


def _moved_in(before: Point, corner: Point, after: Point, inset: float) -> Point:
    (ax, ay), (bx, by) = _inward(before, corner), _inward(corner, after)
    mitre = inset / (1 + ax * bx + ay * by)
    return corner[0] + (ax + bx) * mitre, corner[1] + (ay + by) * mitre


def _inward(start: Point, end: Point) -> Point:
    x, y = end[0] - start[0], end[1] - start[1]
    return -y / hypot(x, y), x / hypot(x, y)


@cache
def lattice_of(grid: Grid) -> Lattice:
    """A grid's lattice, or that of its layers. Layers with no flat grid are drawn as squares."""
    return Lattice(grid) if grid.planar else lattice_of(grid.layer or SQUARE)
