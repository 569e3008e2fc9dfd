"""Marks on edges and numbers in regions: held to their rules in a tiling, and as items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from exactcover.checker.geometry import Board
from exactcover.checker.terms import (
    Cell,
    Name,
    Option,
    Placement,
    Rejected,
    Shown,
    brief,
    broken,
    cells_text,
)

Side: TypeAlias = tuple[Cell, int]  # a cell, and a place in its `Grid.steps`
Bounds: TypeAlias = dict[Name, tuple[int, int | None]]


def check_marks(board: Board, placements: Iterable[tuple[Placement, Shown]]) -> None:
    """A cell or a side that shows nothing is left out of every rule."""
    puzzle, mark_at, number_at = board.puzzle, dict[Side, str](), dict[Cell, int]()
    for (_, cells), (edges, numbers) in placements:
        mark_at.update(_sides(cells, edges))
        number_at.update(zip(cells, numbers, strict=False))
    for side, mark in mark_at.items():
        where = f"{cells_text([side[0]])} shows {brief(mark)}"
        if (other := _opposite(board, side)) is None:
            if puzzle.border and mark != puzzle.border:
                raise Rejected(f"{where} on the rim, and the border is {brief(puzzle.border)}")
        elif other in mark_at and not puzzle.meets(mark, mark_at[other]):
            beyond = f"{brief(mark_at[other])} on {cells_text([other[0]])}"
            raise Rejected(f"{where}, which does not meet {beyond}")
    for region, kind, low, high in puzzle.regions:
        held = [number_at[cell] for cell in region if cell in number_at]
        what = f"the numbers on {cells_text(region)}"
        if kind == "sum" and (bounds := broken(sum(held), low, high)):
            raise Rejected(f"{what} add up to {sum(held)}, and must make {bounds}")
        distinct = {"equal": min(1, len(held)), "different": len(held)}
        if kind in distinct and len(set(held)) != distinct[kind]:
            raise Rejected(f"{what} are not all {kind}")


class MarkItems:
    """The items of docs/certificates.md for marks and numbers. They are added to ``bounds``."""

    def __init__(self, board: Board, bounds: Bounds) -> None:
        self.board, self.bounds = board, bounds
        puzzle = board.puzzle
        faces = [face for piece in puzzle.pieces for face in piece.faces]
        self.largest = max((n for face in faces for n in face.numbers.values()), default=0)
        marks = sorted({mark for face in faces for mark in face.edges.values()})
        self.family: dict[str, tuple[int, list[str]]] = {}
        for colour, first in enumerate(marks, 1):
            members = [first]
            for mark in members if first not in self.family else ():  # it grows as it goes
                self.family[mark] = colour, members
                members += [m for m in marks if m not in members and puzzle.meets(mark, m)]
        self.regions: defaultdict[Cell, list[tuple[str, int]]] = defaultdict(list)
        for number, (cells, kind, low, high) in enumerate(puzzle.regions):
            for cell in cells:
                self.regions[cell].append((kind, number))
            if kind == "sum":
                room = self.largest * len(cells)
                least = 0 if high is None else max(0, room - high)
                bounds["sum", number] = (least, room - low) if low <= room else (room + 1,) * 2

    def slacks(self) -> Iterator[Option]:
        """One for each unit that the number on a cell of a sum may fall short of the largest."""
        for cell in list(self.regions):
            for unit in self._units(cell, self.largest):
                self.bounds[unit] = (1, 1)
                sums = [region for region in self.regions[cell] if region[0] == "sum"]
                yield Option(("", (), *unit[1:]), [unit, *sums])

    def option(self, bare: Option, shown: Shown) -> Option | None:
        """``bare`` with what it shows; ``None`` if that clashes with the border or with itself."""
        puzzle, cells = self.board.puzzle, bare.name[1]
        plain: list[Name] = []
        coloured: set[tuple[Name, int]] = set()
        for side, mark in _sides(cells, shown[0]):
            if (other := _opposite(self.board, side)) is None:
                if puzzle.border and mark != puzzle.border:
                    return None
                continue
            edge, (colour, members) = min(side, other), self.family[mark]
            coloured.add((("side", *edge), colour))
            for rival in (member for member in members if not puzzle.meets(mark, member)):
                plain.append(("pair", *edge, *((mark, rival) if side == edge else (rival, mark))))
        for cell, number in zip(cells, shown[1], strict=False):
            plain += self._units(cell, number)
            for kind, region in self.regions[cell]:
                if kind == "equal":
                    coloured.add(((kind, region), number + 1))
                elif kind == "different":
                    plain.append((kind, region, number))
        if len(set(plain)) < len(plain) or len(dict(coloured)) < len(coloured):
            return None
        for item in [*plain, *dict(coloured)]:
            self.bounds.setdefault(item, (0, 1))
        return Option(
            option_name(bare.name, shown),
            [*bare.items, *plain],
            [*bare.coloured, *sorted(coloured)],
        )

    def _units(self, cell: Cell, number: int) -> list[Name]:
        is_summed = any(kind == "sum" for kind, _ in self.regions[cell])
        return [("unit", cell, unit) for unit in range(1, number + 1) if is_summed]


def option_name(placement: Placement, shown: Shown) -> Name:
    return (*placement, *shown) if any(shown) else placement


def _sides(cells: Sequence[Cell], edges: Sequence[Sequence[str]]) -> Iterator[tuple[Side, str]]:
    for cell, marks in zip(cells, edges, strict=False):
        yield from (((cell, side), mark) for side, mark in enumerate(marks) if mark)


def _opposite(board: Board, side: Side) -> Side | None:
    """The same edge from its other cell; ``None`` on the rim."""
    step = board.grid.steps(*side[0])[side[1]]
    (other,) = board.shifted([side[0]], step)
    if other not in board:
        return None
    return other, list(board.grid.steps(*other)).index(tuple(-x for x in step))
