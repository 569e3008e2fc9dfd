"""All the connected shapes of so many cells, or units of a grid's own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Ints, unique
from exactcover.grids import Cell, Grid, Motion, Shape
from exactcover.grids.grid import is_flat

_SPANS = {2: 256, 3: 40}  # places along an axis that a 16-bit code has room for, by dimensions
_GROWN_AT_ONCE = 1000  # shapes: their offspring stay in the processor's cache
_ENOUGH_TO_EXTRAPOLATE = 2000  # shapes of one order, from which the growth rate is estimated


@cache
def polyforms(grid: Grid, order: int, orientations: str) -> tuple[Shape, ...]:
    """One shape from each class under ``orientations``. Names rest on their order: keep it.

    A shape's code is its sorted cells; a class is known by its least code, and sorted by that.
    """
    motions = grid.allowed(orientations)
    shapes = _single_cells(grid, motions)
    for _ in range(order - 1):
        shapes = _next_order(grid, shapes, motions)
    found = (Shape(tuple(map(tuple, cells))) for cells in shapes.tolist())
    if grid.radius:  # a flat shape of balls is also its mirror image: see `Grid.orientations`
        return tuple(
            shape
            for shape in found
            if not is_flat(shape.cells) or shape == min(grid.orientations(shape, orientations))
        )
    return tuple(found)


def about_how_many(grid: Grid, order: int) -> float:
    """The number of shapes that differ by more than a translation, from the first few orders.

    It grows by a nearly constant factor, which rises slowly, so this falls a little short.
    """
    motions = grid.allowed("fixed")
    shapes = _single_cells(grid, motions)
    counts = [len(shapes)]
    while len(counts) < order and (len(counts) < 3 or counts[-1] < _ENOUGH_TO_EXTRAPOLATE):
        shapes = _next_order(grid, shapes, motions)
        counts.append(len(shapes))
    growth = counts[-1] / counts[-3] if len(counts) < order else 1  # two steps even out a zigzag
    return float(counts[-1] * growth ** ((order - len(counts)) / 2))


def _single_cells(grid: Grid, motions: Sequence[Motion]) -> Ints:
    cells = np.array([unit for kind in grid.kinds for unit in _units(grid, kind.place)], np.int16)
    return _decoded(grid, _least_codes(grid, cells, motions))


def _units(grid: Grid, cell: Cell) -> Sequence[tuple[Cell, ...]]:
    units = grid.polyforms.units
    return units(cell) if units else [(other,) for other in grid.neighbours(cell)]


def _next_order(grid: Grid, shapes: Ints, motions: Sequence[Motion]) -> Ints:
    parts = np.split(shapes, range(_GROWN_AT_ONCE, len(shapes), _GROWN_AT_ONCE))
    codes = [_least_codes(grid, _grown(grid, part), motions) for part in parts]
    return _decoded(grid, unique(np.concatenate(codes)))


def _grown(grid: Grid, shapes: Ints) -> Ints:
    """Each shape with each unit that touches it. The array is indexed [shape, cell, axis]."""
    offsets = [np.subtract(_units(grid, place), place) for place, _ in grid.kinds]
    size = max(map(len, offsets)), *offsets[0].shape[1:]  # kinds with fewer units repeat them
    steps = np.array([np.resize(own, size) for own in offsets], np.int16)
    near = shapes[:, :, None, None] + steps[grid.kind(np.moveaxis(shapes, 2, 0))]
    near = near.reshape(len(shapes), -1, *size[1:])
    is_new = (near[:, :, :, None] != shapes[:, None, None]).any(axis=4).all(axis=(2, 3))
    parent, unit = np.nonzero(is_new)
    return np.concatenate([shapes[parent], near[parent, unit]], axis=1)


def _least_codes(grid: Grid, shapes: Ints, motions: Sequence[Motion]) -> Any:
    """The code of each class among ``shapes``, sorted."""
    least, first = np.unique(_codes(grid, shapes, motions[0]), return_index=True)
    shapes = shapes[first]
    for motion in motions[1:]:
        codes = _codes(grid, shapes, motion)
        least = np.where(codes < least, codes, least)
    return unique(least)


def _decoded(grid: Grid, codes: Any) -> Ints:
    cells = codes.view(">u2").reshape(len(codes), -1).astype(np.int64)
    return np.stack(
        np.unravel_index(cells, (_SPANS[grid.dimensions],) * grid.dimensions), axis=2
    ).astype(np.int16)


def _codes(grid: Grid, shapes: Ints, motion: Motion) -> Any:
    """What `Grid.shape` makes of each moved shape, as bytes that sort as its cells do."""
    moved = list(motion.move(np.moveaxis(shapes, 2, 0)))
    back = grid.to_origin([axis.min(axis=1, keepdims=True) for axis in moved])
    places = [axis + step for axis, step in zip(moved, back, strict=True)]
    span = _SPANS[grid.dimensions]
    limits.within(int(max(axis.max() for axis in places)), span - 1, "columns in a polyform")
    cells = np.sort(np.ravel_multi_index(places, (span,) * grid.dimensions), axis=1)
    return np.ascontiguousarray(cells, ">u2").view(f"S{2 * shapes.shape[1]}")[:, 0]
