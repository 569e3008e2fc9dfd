"""Where a piece can lie, on any grid of `grids.GRIDS`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from math import prod
from operator import contains, sub
from typing import TypeAlias

from exactcover.checker.grids import GRIDS
from exactcover.checker.periods import grid_of
from exactcover.checker.terms import Cell, Face, Piece, Puzzle, Rejected, Shown, brief

# Sorted offsets from the first cell, the colour at each, and the kind of that cell.
Form: TypeAlias = tuple[tuple[Cell, ...], tuple[str, ...], Hashable]
_ARMS = (0, 1), (1, 0), (0, -1), (-1, 0)
_CORNER = (0, 1), (1, 0), (1, 1)


def _is_flat(cells: Sequence[Cell]) -> bool:
    """Whether cells in space lie in one plane: Gaussian elimination finds a rank below 3."""
    rows = [list(map(sub, cell, cells[0])) for cell in cells]
    for axis in range(3):
        pivot = next((row for row in rows if row[axis]), None)
        if pivot is None:
            return True
        rows = [
            [x * pivot[axis] - y * row[axis] for x, y in zip(row, pivot, strict=True)]
            for row in rows
        ]
    return False


class Board:
    """Answers questions about single cells, so a huge board costs nothing until it is walked."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.size = prod(puzzle.extent) - len(puzzle.missing)
        self._ranges = [range(1, size + 1) for size in puzzle.extent]
        self.grid = grid_of(puzzle.period) if puzzle.period else GRIDS[puzzle.grid]

    def __contains__(self, cell: Cell) -> bool:
        inside = len(cell) == len(self._ranges) and all(map(contains, self._ranges, cell))
        return inside and cell not in self.puzzle.missing

    def __iter__(self) -> Iterator[Cell]:
        """The cells in sorted order."""
        for number in range(prod(self.puzzle.extent)):
            place: Cell = ()
            for size in reversed(self.puzzle.extent):
                number, x = divmod(number, size)
                place = (x + 1, *place)
            if place not in self.puzzle.missing:
                yield place

    def is_required(self, cell: Cell) -> bool:
        """Whether a piece must lie on it."""
        optional = self.puzzle.optional
        return optional is not None and cell not in optional and cell not in self.group_of

    @cached_property
    def group_of(self) -> dict[Cell, int]:
        return {cell: number for number, group in enumerate(self.puzzle.leave) for cell in group}

    def shifted(self, cells: Sequence[Cell], step: Cell) -> Iterator[Cell]:
        """Where ``step`` takes each cell. The work goes axis by axis, which is quicker."""
        axes = [[cell[axis] + by for cell in cells] for axis, by in enumerate(step)]
        if self.puzzle.flip:
            *_, rows, columns = self.puzzle.extent
            laps = [(column - 1) // columns for column in axes[-1]]
            axes[-2] = [
                rows + 1 - x if lap % 2 else x for x, lap in zip(axes[-2], laps, strict=True)
            ]
        for axis in self.puzzle.wrap:
            axes[axis] = [(x - 1) % self.puzzle.extent[axis] + 1 for x in axes[axis]]
        return zip(*axes, strict=True)

    def edges(self, cell: Cell) -> Iterator[tuple[Cell, Cell]]:
        """Sorted pairs of neighbours. Over all cells, each pair comes at least once."""
        for step in sorted(self.grid.steps(*cell)):
            if step < (0,) * len(cell) and not self.puzzle.flip:
                continue  # the other cell has this pair, unless the seam turns it round
            (other,) = self.shifted([cell], step)
            if other != cell and other in self:
                yield min(cell, other), max(cell, other)

    def corner(self, cell: Cell) -> set[Cell]:
        """The four cells around the lower right corner of ``cell``, if there are four."""
        around = {cell, *(place for step in _CORNER for place in self.shifted([cell], step))}
        return around if sum(place in self for place in around) == 4 else set()

    def passed(self, cells: Sequence[Cell]) -> set[Cell]:
        """The points, with four sticks of the board, that these sticks pass straight through."""
        points, held = set(), set(cells)
        for cell in cells:
            (point,) = self.shifted([cell], (0, 1) if cell[0] % 2 else (1, 0))
            (ahead,) = self.shifted([cell], (0, 2) if cell[0] % 2 else (2, 0))
            arms = (arm for step in _ARMS for arm in self.shifted([point], step))
            if ahead in held and all(arm in self for arm in arms):
                points.add(point)
        return points


class Placer:
    """One piece on one board."""

    def __init__(self, board: Board, piece: Piece) -> None:
        self.board = board
        self.piece = piece
        self.sizes = sorted({len(face.shape) for face in piece.faces}) or [piece.any_cells]
        self._is_plain = not any(face.edges or face.numbers for face in piece.faces)

    @cached_property
    def orientations(self) -> list[tuple[Form, Shown]]:
        """Each one of each face once, with what it shows."""
        grid, allowed = self.board.grid, self.piece.orientations
        if self.piece.any_cells:
            raise Rejected(f"the shapes of {brief(self.piece.name)} are too many to list")
        found: dict[tuple[Form, Shown], None] = {}
        for first in self.piece.faces:
            moves = list(grid.turns) if allowed != "fixed" else []
            if allowed == "all" or (moves and grid.balls and _is_flat(list(first.shape))):
                moves.append(grid.mirror)
            faces = [first]
            for face in faces:  # the list grows until no move gives a new orientation
                if (orientation := self._orientation(face)) not in found:
                    found[orientation] = None
                    faces += [_moved(face, move) for move in moves]
        return list(found)

    @cached_property
    def forms(self) -> list[Form]:
        """Each orientation once, whatever it shows."""
        return list(dict.fromkeys(form for form, _ in self.orientations))

    @cached_property
    def outlines(self) -> frozenset[tuple[tuple[Cell, ...], Hashable]]:
        """Every rotation and reflection, without colours. Congruent pieces have the same."""
        turned = Placer(self.board, self.piece._replace(orientations="all"))
        return frozenset((offsets, kind) for offsets, _, kind in turned.forms)

    def _orientation(self, face: Face) -> tuple[Form, Shown]:
        cells, grid = sorted(face.shape), self.board.grid
        offsets = tuple(tuple(map(sub, cell, cells[0])) for cell in cells)
        edges = tuple(
            tuple(face.edges.get((cell, other), "") for other in grid.beside(cell))
            for cell in cells
            if face.edges
        )
        numbers = tuple(face.numbers[cell] for cell in cells if face.numbers)
        form = offsets, tuple(face.shape[c] for c in cells), grid.kind(*cells[0])
        return form, (edges, numbers)

    def places(self, anchors: Sequence[Cell]) -> Iterator[tuple[Cell, ...]]:
        """The sorted places under each form with its first cell on an anchor, colours agreeing."""
        return (tuple(sorted(on)) for form in self.forms for on in self._laid(form, anchors))

    def showings(self, cells: tuple[Cell, ...]) -> list[Shown]:
        """All that the piece can show on sorted ``cells``, which have its shape."""
        if self._is_plain:
            return [((), ())]
        found = set()
        for form, (edges, numbers) in self.orientations:
            for places in self._laid(form, cells if self.board.puzzle.wrap else cells[:1]):
                if tuple(sorted(places)) == cells:
                    order = list(map(places.index, cells))
                    marks = tuple(edges[i] for i in order if edges)
                    found.add((marks, tuple(numbers[i] for i in order if numbers)))
        return sorted(found)

    def _laid(self, form: Form, anchors: Sequence[Cell]) -> Iterator[tuple[Cell, ...]]:
        board, (offsets, colours, kind) = self.board, form
        if board.puzzle.flip:  # each cell has a second place, upside down beyond the seam
            *_, rows, columns = board.puzzle.extent
            anchors = [*anchors, *((*a[:-2], rows + 1 - a[-2], a[-1] + columns) for a in anchors)]
        starts = [cell for cell in anchors if board.grid.kind(*cell) == kind]
        for places in zip(*[board.shifted(starts, step) for step in offsets], strict=True):
            if len(set(places)) == len(places) and self._agree(places, colours):
                yield places

    def has_shape(self, cells: tuple[Cell, ...]) -> bool:
        """Whether sorted ``cells`` are the piece in some orientation, colours agreeing."""
        if len(cells) not in self.sizes:
            return False
        if self.piece.any_cells:
            return len(list(self.board.grid.part(cells[0], set(cells).__contains__))) == len(cells)
        if self.board.puzzle.wrap:  # across a seam, any cell may be the first
            return cells in self.places(cells)
        offsets = tuple([tuple(map(sub, cell, cells[0])) for cell in cells])
        kind = self.board.grid.kind(*cells[0])
        for form in self.forms:
            if form[0] == offsets and form[2] == kind and self._agree(cells, form[1]):
                return True
        return False

    def _agree(self, cells: Sequence[Cell], colours: Sequence[str]) -> bool:
        painted = self.board.puzzle.colours
        return not painted or all(
            not colour or painted.get(cell, "") in colour
            for cell, colour in zip(cells, colours, strict=True)
        )

    def objection(self, cells: tuple[Cell, ...], shown: Shown = ((), ())) -> str | None:
        """What but its shape keeps the piece off these cells."""
        piece, where = self.piece, self.board.puzzle.where
        if piece.within is not None and not piece.within.issuperset(cells):
            return "lies outside the cells that 'within' allows"
        if not piece.covers.issubset(cells):
            return "misses a cell that 'covers' asks for"
        if where is not None and not where((piece.name, cells), shown):
            return "is refused by the filter"
        return None


def _moved(face: Face, move: Callable[..., Cell]) -> Face:
    return Face(
        {move(*cell): colour for cell, colour in face.shape.items()},
        {(move(*cell), move(*beyond)): mark for (cell, beyond), mark in face.edges.items()},
        {move(*cell): number for cell, number in face.numbers.items()},
    )
