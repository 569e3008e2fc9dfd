"""A placement, and all those of a piece on a board as arrays."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import prod
from operator import sub
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactcover.core import limits, watchdog
from exactcover.core.arrays import Bools, Ints, Rows
from exactcover.grids import Cell, Grid, Motion, Shape
from exactcover.tiling.boards import Board
from exactcover.tiling.pieces import Piece

Edges: TypeAlias = tuple[tuple[str, ...], ...]

NO_NUMBER = -1


class Placement(NamedTuple):
    """A piece, by its name, on some cells, in sorted order. It may show `edges` and `numbers`."""

    piece: str
    cells: tuple[Cell, ...]

    @property
    def edges(self) -> Edges:
        """For each cell, the mark on each of its sides, or "" on a side inside the piece."""
        return ()

    @property
    def numbers(self) -> tuple[int, ...]:
        """The number on each cell."""
        return ()

    def marked(self, edges: Iterable[Iterable[str]] = (), numbers: Iterable[int] = ()) -> Placement:
        """The same piece on the same cells, showing these."""
        shown = tuple(map(tuple, edges)), tuple(numbers)
        if not any(shown):
            return Placement(*self)
        placement = _Marked(*self)
        placement.shown = shown
        return placement

    @staticmethod
    def from_json(entry: Mapping[str, Any]) -> Placement:
        """From an entry that is known to be sound. Its cells may come in any order."""
        cells = [tuple(map(int, cell)) for cell in entry["cells"]]
        order = sorted(range(len(cells)), key=cells.__getitem__)
        shown = ([entry[key][i] for i in order if entry.get(key)] for key in ("edges", "numbers"))
        return Placement(entry["piece"], tuple(sorted(cells))).marked(*shown)

    def to_json(self) -> dict[str, Any]:
        return {"piece": self.piece, "cells": list(map(list, self.cells))}


class _Marked(Placement):
    """It unpacks as a pair, like any placement, but is equal only to one that shows the same."""

    shown: tuple[Edges, tuple[int, ...]]

    @property
    def edges(self) -> Edges:
        return self.shown[0]

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.shown[1]

    def to_json(self) -> dict[str, Any]:
        shown = {"edges": list(map(list, self.edges)), "numbers": list(self.numbers)}
        return super().to_json() | {key: value for key, value in shown.items() if value}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Marked) and (*self, self.shown) == (*other, other.shown)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: Any) -> bool:
        return (*self, self.shown) < (*other, getattr(other, "shown", ()))

    def __hash__(self) -> int:
        return hash((*self, self.shown))

    def __repr__(self) -> str:
        return f"{Placement(*self)!r}.marked(edges={self.edges}, numbers={self.numbers})"


class Marking(NamedTuple):
    """What one cell of a placement shows."""

    number: int = NO_NUMBER
    edges: tuple[str, ...] = ()
    kind: int = 0  # of the cell, if it has edges


class Markings:
    """All that the cells of some pieces can show, numbered in sorted order. The first is blank."""

    def __init__(self, grid: Grid, pieces: Iterable[Piece]) -> None:
        self.grid = grid
        shown = (self._on(shape) for piece in pieces for shape in piece.shapes)
        self.table = sorted({Marking(), *chain.from_iterable(shown)})
        self._place = {marking: place for place, marking in enumerate(self.table)}

    def __len__(self) -> int:
        return len(self.table)

    def of(self, marked: Shape | Placement) -> list[int]:
        """The marking of each of its cells."""
        return [self._place[marking] for marking in self._on(marked)]

    def onto(self, placement: Placement, markings: Iterable[int]) -> Placement:
        numbers, edges, _ = zip(*map(self.table.__getitem__, markings), strict=True)
        return placement.marked(edges if edges[0] else (), () if NO_NUMBER in numbers else numbers)

    def turned(self, motion: Motion) -> Ints:
        """What each marking becomes, or -1 if no piece shows that."""
        images = []
        for number, edges, kind in self.table:
            cell = Shape((self.grid.kinds[kind].place,), (), (edges,) if edges else (), (number,))
            images.append(self._place.get(self._on(self.grid.turned(cell, motion))[0], -1))
        return np.array(images)

    def _on(self, marked: Shape | Placement) -> list[Marking]:
        numbers = marked.numbers or [NO_NUMBER] * len(marked.cells)
        if not marked.edges:
            return list(map(Marking, numbers))
        return list(map(Marking, numbers, marked.edges, map(self.grid.kind, marked.cells)))


def placements_of(piece: str, cells: Ints) -> list[Placement]:
    """Copies of one piece from an array indexed [copy, cell, axis], each copy's cells sorted."""
    flat = zip(*cells.reshape(-1, cells.shape[2]).T.tolist(), strict=True)
    groups = zip(*[flat] * cells.shape[1], strict=True)
    collecting = gc.isenabled()
    gc.disable()  # it would look through a million new tuples again and again, for nothing
    try:
        return [Placement(piece, group) for group in groups]
    finally:
        if collecting:
            gc.enable()


def placements_in(
    pieces: Sequence[Piece], piece_of: Ints, rows: Rows, cells: Ints
) -> list[Placement]:
    """A placement for each of ``rows``, whose values are rows of ``cells``."""
    flat = list(zip(*cells[rows.values].T.tolist(), strict=True))
    spans = zip(piece_of.tolist(), pairwise(rows.starts.tolist()), strict=True)
    return [Placement(pieces[piece].name, tuple(flat[start:end])) for piece, (start, end) in spans]


def check_size(board: Board, pieces: tuple[Piece, ...]) -> None:
    """Refuse a puzzle with too many placements, before any is made."""
    pieces = tuple(piece for piece in pieces if piece.high)
    sizes = [len(face.cells) for piece in pieces for face in piece.faces]
    if board.size * len(board.grid.motions) * len(sizes) * max(sizes, default=0) <= limits.OPTIONS:
        return
    # The pieces as they are drawn go first, since finding the other orientations takes longer.
    shapes = chain((p.shape for p in pieces), (s for p in pieces for s in p.shapes[1:]))
    options = widest = 0
    for shape in shapes:
        if positions := min(prod(_room(board, shape)), board.size):
            options += positions
            widest = max(widest, len(shape.cells))
            limits.within(options, limits.OPTIONS, "placements", partial=True)
            what = "cells in all the placements together"
            limits.within(options * widest, limits.ENTRIES, what, partial=True)


class Placer:
    """Lays pieces on the ``free`` cells of a board."""

    def __init__(self, board: Board, free: Bools, markings: Markings | None = None) -> None:
        self.board = board
        self.numbers = np.where(free, board.numbers, np.int32(-1))
        self.markings = markings

    def placements(self, piece: Piece) -> Iterator[Ints]:
        """For each orientation, its placements as rows of rising cell numbers. Rows may repeat.

        With ``markings``, a cell is its number times how many they are, plus its own marking.
        """
        board, numbers = self.board, self.numbers
        if piece.within is not None:
            numbers = np.where(board.mask_of(piece.within), numbers, np.int32(-1))
        needed = list(map(board.number, piece.covers))
        for shape in piece.shapes:
            rows = self._shifts(numbers, shape)
            if shape.colours and board.colours:
                for column, colour in enumerate(shape.colours):
                    if accepted := board.accepting(colour):
                        found = board.tints[rows[:, column], None]
                        rows = rows[(found == [0, *map(ord, accepted)]).any(axis=1)]
            for number in needed:
                rows = rows[(rows == number).any(axis=1)]
            if board.wrap:
                rows = rows[np.diff(np.sort(rows, axis=1)).all(axis=1)]
            if self.markings:
                rows = rows * np.int64(len(self.markings)) + self.markings.of(shape)
            yield np.sort(rows, axis=1) if board.wrap else rows

    def _shifts(self, numbers: Ints, shape: Shape) -> Ints:
        board, offsets = self.board, _offsets(shape.cells)[0]
        room = _room(board, shape)
        if 0 in room or not numbers.size:
            return np.empty((0, len(offsets)), np.int32)
        if board.flip:  # twice round the band is a cylinder
            numbers = np.concatenate([numbers, np.flip(numbers, -2)], -1)
        if board.wrap:
            offsets = offsets.copy()
            offsets[:, board.wrap] %= np.take(numbers.shape, board.wrap)
            beyond = offsets.max(axis=0)
            padding = [(0, beyond[axis] * (axis in board.wrap)) for axis in range(len(room))]
            numbers = np.pad(numbers, padding, mode="wrap")
        first = tuple(slice(x, x + n) for x, n in zip(offsets[0].tolist(), room, strict=True))
        shifts = (numbers[first] >= 0).nonzero()
        corners = np.ravel_multi_index(shifts, numbers.shape)
        if len(board.grid.kinds) > 1:
            kinds = board.grid.kind([x + at + 1 for x, at in zip(shifts, offsets[0], strict=True)])
            corners = corners[kinds == board.grid.kind(shape.cells[0])]
        watchdog.reserve(12 * len(corners) * len(offsets), "the compiled puzzle")
        rows = numbers.ravel()[corners[:, None] + np.ravel_multi_index(offsets.T, numbers.shape)]
        fitting: Ints = rows[rows.min(axis=1) >= 0]
        return fitting


@lru_cache(maxsize=1024)
def _offsets(cells: tuple[Cell, ...]) -> tuple[Ints, list[int]]:
    """The cells from the corner of their box, and the far corner. Neither may be changed."""
    axes = list(zip(*cells, strict=True))
    corner = list(map(min, axes))
    return np.subtract(cells, corner), list(map(sub, map(max, axes), corner))


def _room(board: Board, shape: Shape) -> list[int]:
    """How many shifts of ``shape`` each axis allows."""
    reach = _offsets(shape.cells)[1]
    return [
        size if axis in board.wrap else max(0, size - far)
        for axis, (size, far) in enumerate(zip(board.extent, reach, strict=True))
    ]
