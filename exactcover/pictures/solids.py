"""A 3D view of a solid board: seen from above its last row and column, layer 1 on top."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from math import atan, cos, pi, sin, sqrt
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Floats, Ints
from exactcover.grids import CUBE, Cell, Grid, shifted
from exactcover.pictures import palette
from exactcover.pictures.charts import Chart
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.scenes import Discs, Lines, Patch, Scene, Shape, around, threes

# Azimuth and elevation. Isometric suits cubes and prisms, but lines up the cells of other grids.
_ISOMETRIC = pi / 4, atan(sqrt(0.5))
_OBLIQUE = 0.45, 0.36  # azimuth and elevation, for balls and tetrahedra
_ENLARGED = sqrt(1.5)  # so that an edge of a cube is one unit long in isometric projection
_SHADE = np.array([0.28, 0.1, 0.25])  # times a face's normal: its share of ink, or below 0 of paper


class _Face(NamedTuple):
    """A face of one kind of cell that looks towards the viewer."""

    step: Cell  # to the cell that would hide it
    corners: Floats  # counted from the place of the cell
    normal: tuple[float, ...]


class _Body(NamedTuple):
    grid: Grid
    cells: Ints
    owners: Ints
    colours: Colours


def isometric(chart: Chart, unit: float) -> Scene:
    """Where a tiling leaves cells uncovered they are left out, so that one can see in."""
    board = chart.board
    shown = ~chart.bare if chart.hides_gaps else np.ones(board.size, bool)
    body = _Body(board.grid, board.cells[shown], chart.cover.owners[shown], chart.colours[shown])
    return _drawn(body, board.cells, unit)


def piece(cells: Sequence[Cell], colour: Colour, unit: float, grid: Grid = CUBE) -> Scene:
    """One piece, turned so that its cells hide as little of one another as they can."""
    turns = (np.array(shape.cells) for shape in grid.orientations(grid.shape(cells), "rotations"))
    best = max(turns, key=lambda turned: _exposure(grid, turned))
    owners, colours = np.zeros(len(best), np.int64), np.full((len(best), 3), colour, np.uint8)
    return _drawn(_Body(grid, best, owners, colours), best, unit)


@cache
def _view(grid: Grid) -> tuple[Floats, Floats]:
    """The projection of (x, y, z) onto the page, and the direction to the viewer."""
    azimuth, elevation = _ISOMETRIC if grid.layer and not grid.radius else _OBLIQUE
    right = np.array([cos(azimuth), -sin(azimuth), 0])
    nearer = np.array([sin(azimuth), cos(azimuth), 0]) * cos(elevation) - (0, 0, sin(elevation))
    return np.column_stack([right, np.cross(right, nearer)]) * _ENLARGED, nearer


def _exposure(grid: Grid, cells: Ints) -> tuple[float, float]:
    """The number of distinct centres on the page, and then of distinct corners.

    For balls, the least distance between two centres, and then their spread.
    """
    corners = _corners(grid, cells) @ _view(grid)[0]
    centres, corners = corners.mean(axis=1).round(3), corners.reshape(-1, 2).round(3)
    if grid.radius:
        distances = np.linalg.norm(centres[:, None] - centres, axis=2)
        pairs = distances[np.triu_indices(len(cells), 1)]
        return pairs.min(initial=np.inf).round(2), pairs.sum()
    return len(set(map(tuple, centres.tolist()))), len(set(map(tuple, corners.tolist())))


def _corners(grid: Grid, cells: Ints) -> Floats:
    """Indexed [cell, corner, x or y or z]."""
    places = np.array([kind.place for kind in grid.kinds]) @ grid.axes
    own = np.array([list(map(grid.position, grid.corners(kind.place))) for kind in grid.kinds])
    corners: Floats = (own - places[:, None])[grid.kind(cells.T)] + (cells @ grid.axes)[:, None]
    return corners


@cache
def _faces(grid: Grid, kind: int) -> list[_Face]:
    place, faces = grid.kinds[kind].place, []
    for step, points in zip(grid.steps(kind), grid.solid(place), strict=True):
        corners = np.array(points) - np.array(place) @ grid.axes
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[1])
        normal /= np.linalg.norm(normal)
        if normal @ _view(grid)[1] > 1e-9:
            faces.append(_Face(step, corners, tuple(normal.round(6).tolist())))
    return faces


def _drawn(body: _Body, frame: Ints, unit: float) -> Scene:
    """The scene has room for all the cells of ``frame``."""
    if not len(frame):
        return Scene(0, 0)
    unit *= body.grid.zoom
    outer = _corners(body.grid, frame) @ _view(body.grid)[0] * unit
    if radius := body.grid.radius * unit * _ENLARGED:
        outer = outer.mean(axis=1, keepdims=True) + np.array([[-radius], [radius]])
    return around(outer, (_balls if body.grid.radius else _polyhedra)(body, unit)).padded(2)


def _balls(body: _Body, unit: float) -> Iterator[Shape]:
    """Far balls first. Each is a few discs, lighter towards its upper left."""
    page, nearer = _view(body.grid)
    centres = _corners(body.grid, body.cells).mean(axis=1)
    radius = body.grid.radius * unit * _ENLARGED
    for number in np.argsort((centres @ nearer).round(6), kind="stable").tolist():
        at, colour = centres[number, None] @ page * unit, body.colours[number]
        yield Discs(at, radius, _lit(colour, 0.14), _lit(colour, 0.6), max(0.8, unit / 36))
        for size, shade in ((0.82, 0), (0.5, -0.15), (0.2, -0.4)):
            yield Discs(at - 0.45 * (1 - size) * radius, size * radius, _lit(colour, shade))


def _polyhedra(body: _Body, unit: float) -> Iterator[Shape]:
    """The painter's algorithm: far cells first, and their edges after their faces."""
    page, nearer = _view(body.grid)
    faces = list(_exposed(body))
    depths = (_corners(body.grid, body.cells).mean(axis=1) @ nearer).round(6)
    faces.sort(key=lambda face: depths[face[0]])

    def sides(number: int, normal: tuple[float, ...], corners: Floats) -> list[Any]:
        """Equal for the two faces along an edge, if they are one flat surface of one piece."""
        points = list(map(tuple, corners.round(4).tolist()))
        return [(body.owners[number], normal, frozenset((a, b))) for _, a, b in threes(points)]

    shared = Counter(side for face in faces for side in sides(*face))
    for _, level in groupby(faces, lambda face: depths[face[0]]):
        edges = []
        for number, normal, corners in level:
            loop = tuple((x, y) for x, y in (corners @ page * unit).tolist())
            fill = _lit(body.colours[number], float(_SHADE @ normal))
            yield Patch((0, 0), (loop,), fill, palette.mixed(fill, palette.INK, 0.14))
            pairs = zip(threes(loop), sides(number, normal, corners), strict=True)
            edges += [(start, end) for (_, start, end), side in pairs if shared[side] == 1]
        if edges:
            yield Lines(np.array(edges), palette.HOLE, max(0.8, unit / body.grid.zoom / 24))


def _exposed(body: _Body) -> Iterator[tuple[int, tuple[float, ...], Floats]]:
    """Each face that no neighbour hides: the number of its cell, its normal and its corners."""
    cells = list(map(tuple, body.cells.tolist()))
    present = set(cells)
    origins = body.cells @ body.grid.axes
    for number, cell in enumerate(cells):
        for step, corners, normal in _faces(body.grid, body.grid.kind(cell)):
            if shifted(cell, step) not in present:
                yield number, normal, corners + origins[number]


def _lit(colour: Any, shade: float) -> Colour:
    return palette.mixed(colour.tolist(), palette.INK if shade > 0 else palette.PAPER, abs(shade))
