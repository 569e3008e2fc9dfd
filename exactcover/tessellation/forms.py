"""Pieces in the unbounded plane: their orientations, their halos, and the motions among them.

The search knows a cell as a *site* (i, j, kind): the cell of that kind, moved i times by the grid's
first translation and j times by its second. So any (i, j) is a translation, on every grid.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import sub
from typing import NamedTuple, TypeAlias

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.grids import Cell, Grid, Point, Shape
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle

Site: TypeAlias = tuple[int, int, int]
Shift: TypeAlias = tuple[int, int]
Copy: TypeAlias = tuple[int, int, int]  # the number of a form, and its shift
Side: TypeAlias = tuple[Site, Site, str]  # the cell inside, the cell outside, and the mark

_MOST_KEPT = 4096  # images of sites under one motion: shapes lie near the origin, so few recur


class Form(NamedTuple):
    """A piece in one orientation. Both fields are sorted, and the least i and j are 0."""

    sites: tuple[Site, ...]
    sides: tuple[Side, ...] = ()  # the marked sides of its outline


class Sites:
    """A flat grid in the coordinates of sites."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.kinds = len(grid.kinds)
        self._homes = places = _homes(grid)
        # For each kind of cell at (0, 0): the cells that share a side, and a side or a corner.
        self.beside = [[self.site(cell) for cell in grid.neighbours(place)] for place in places]
        self.around = [[self.site(cell) for cell in _around(grid, place)] for place in places]
        self.reach = max(abs(x) for near in self.around for site in near for x in site[:2])
        self.moves = [lru_cache(_MOST_KEPT)(self._move(motion.move)) for motion in grid.motions]

    def site(self, cell: Point) -> Site:
        kind = self.grid.kind(cell)
        (down, aside), (_, across) = self.grid.translations
        row, column = self._homes[kind]
        i = (cell[0] - row) // down
        return i, (cell[1] - column - i * aside) // across, kind

    def cell(self, site: Site) -> Cell:
        row, column = self._homes[site[2]]
        rows, columns = self.step(site[0], site[1])
        return row + rows, column + columns

    def step(self, i: int, j: int) -> Shift:
        """A translation as rows and columns of the drawing."""
        (down, aside), (_, across) = self.grid.translations
        return i * down, i * aside + j * across

    def _move(self, move: Callable[[Point], Point]) -> Callable[[Site], Site]:
        return lambda site: self.site(move(self.cell(site)))

    def turned(self, motion: int, shift: Shift) -> Shift:
        """What a motion does to a translation."""
        move = self.moves[motion]
        (a, b, _), (c, d, _), (e, f, _) = move((0, 0, 0)), move((1, 0, 0)), move((0, 1, 0))
        i, j = shift
        return i * (c - a) + j * (e - a), i * (d - b) + j * (f - b)

    def form(self, shape: Shape) -> Form:
        """A grid of one kind of cell may be drawn from any place, so the first cell is moved."""
        first = shape.cells[0]
        rows, columns = map(sub, self._homes[self.grid.kind(first)], first)
        sites = [self.site((row + rows, column + columns)) for row, column in shape.cells]
        sides = [
            (site, outside, mark)
            for site, marks in zip(sites, shape.edges, strict=False)
            for outside, mark in zip(self.neighbours(site), marks, strict=True)
            if mark
        ]
        return _normalised(sites, sides)[0]

    def neighbours(self, site: Site) -> list[Site]:
        return [(site[0] + i, site[1] + j, kind) for i, j, kind in self.beside[site[2]]]

    def moved(self, form: Form, motion: int) -> tuple[Form, Shift]:
        """The image of a form, as a form and its shift."""
        move = self.moves[motion]
        sides = [(move(inside), move(outside), mark) for inside, outside, mark in form.sides]
        return _normalised([*map(move, form.sites)], sides)


@lru_cache(maxsize=16)
def sites_of(grid: Grid) -> Sites:
    return Sites(grid)


class Forms:
    """Every allowed orientation of some *tiles*, once each. A tile is a piece and one face."""

    def __init__(self, puzzle: Puzzle, tiles: Sequence[tuple[Piece, Shape]]) -> None:
        grid, self.meets = puzzle.grid, puzzle.meets
        self.sites = sites = sites_of(grid)
        self.forms: list[Form] = []
        self.names: list[str] = []
        self._numbers: dict[Form, int] = {}
        self._turns = len(grid.motions)  # the first so many motions are allowed to every tile
        self._is_one_tile = len(tiles) == 1
        for piece, face in tiles:
            drawn, allowed = sites.form(face), len(grid.allowed(piece.orientations))
            self._turns = min(self._turns, allowed)
            for motion in range(allowed):
                if (form := sites.moved(drawn, motion)[0]) not in self._numbers:
                    self._numbers[form] = len(self.forms)
                    self.forms.append(form)
                    self.names.append(piece.name)

    @cached_property
    def motions(self) -> tuple[int, ...]:
        """The group of the motions that take every form to a form."""
        return tuple(
            motion
            for motion in range(len(self.sites.moves))
            if motion < self._turns
            or all(self.sites.moved(form, motion)[0] in self._numbers for form in self.forms)
        )

    @cached_property
    def centres(self) -> list[int]:
        """One form of each class under `motions`."""
        if self._is_one_tile:
            return [0]
        centres: list[int] = []
        seen: set[int] = set()
        for number in range(len(self.forms)):
            if number not in seen:
                centres.append(number)
                seen.update(self.moved((number, 0, 0), motion)[0] for motion in self.motions)
        return centres

    def moved(self, copy: Copy, motion: int) -> Copy:
        """Its form is -1 if the image is not allowed."""
        form, (i, j) = self.sites.moved(self.forms[copy[0]], motion)
        di, dj = self.sites.turned(motion, copy[1:])
        return self._numbers.get(form, -1), i + di, j + dj

    @cached_property
    def halos(self) -> tuple[Ints, Ints]:
        """The sites outside each form that share a corner with it, and where each form's start."""
        around, starts = self.sites.around, [0]
        found: list[int] = []
        for form in self.forms:
            near = {(i + a, j + b, kind) for i, j, own in form.sites for a, b, kind in around[own]}
            found += chain.from_iterable(sorted(near.difference(form.sites)))
            starts.append(len(found) // 3)
        return np.array(found, np.int64).reshape(-1, 3), np.array(starts, np.int64)


def _homes(grid: Grid) -> list[Cell]:
    """A cell of each kind, joined side to side. So no hole lies beyond a patch's last i or j."""
    homes = {0: grid.kinds[0].place}
    while len(homes) < len(grid.kinds):
        near = [cell for home in homes.values() for cell in grid.neighbours(home)]
        near = [cell for cell in near if grid.kind(cell) not in homes]
        cell = next((cell for cell in near if cell == grid.kinds[grid.kind(cell)].place), near[0])
        homes[grid.kind(cell)] = cell
    return [homes[kind] for kind in range(len(homes))]


def _around(grid: Grid, home: Cell) -> list[Cell]:
    """The cells that share a corner with ``home``, by turning about the start of each side."""
    found: dict[Cell, None] = {}
    for side in range(len(grid.neighbours(home))):
        cell = home
        while (beyond := grid.neighbours(cell)[side]) != home:
            side = (grid.facing(grid.kind(cell), side) + 1) % len(grid.neighbours(beyond))
            found[cell := beyond] = None
    return list(found)


def _normalised(sites: list[Site], sides: list[Side]) -> tuple[Form, Shift]:
    sites.sort()
    top, left = sites[0][0], min([site[1] for site in sites])
    marked = [
        ((a - top, b - left, own), (c - top, d - left, other), mark)
        for (a, b, own), (c, d, other), mark in sorted(sides)
    ]
    moved = [(i - top, j - left, kind) for i, j, kind in sites]
    return Form(tuple(moved), tuple(marked)), (top, left)
