"""A proof that a puzzle has no tiling, or a problem no solution."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from exactcover.core.drawable import Drawable
from exactcover.core.messages import Terms, worded

if TYPE_CHECKING:
    from exactcover.core.problem import Problem
    from exactcover.grids import Cell
    from exactcover.tiling.puzzle import Puzzle
    from exactcover.tiling.tilings import Placement


class Case(NamedTuple):
    """A leaf of a tree of cases."""

    placements: tuple[Placement, ...]  # in the order in which they were tried
    dead: tuple[Cell, ...]  # the cell that nothing fits any more, if that is what ends the case
    caption: str
    gaps: tuple[Cell, ...] = ()  # the cells that it leaves open in the groups of ``leave``


class EdgeMove(NamedTuple):
    """What one sort of edge does in a boundary argument. Points are numbered from 0."""

    name: str  # such as "east"
    to: tuple[int, ...]  # from each point
    add: tuple[int, ...]

    def cycles(self) -> list[list[int]]:
        """The cycles of the permutation, fixed points included."""
        cycles, seen = [], set()
        for point in range(len(self.to)):
            cycle = []
            while point not in seen:
                seen.add(point)
                cycle.append(point)
                point = self.to[point]
            cycles.append(cycle)
        return [cycle for cycle in cycles if cycle]


class Stride(NamedTuple):
    """One edge of a walk, with the point and the total at its start."""

    cell: Cell  # on the right
    outside: Cell  # on the left
    move: int | None  # its place among the moves, unless it changes nothing
    point: int
    total: int


class Walk(NamedTuple):
    """The clockwise walk around a region in a boundary argument."""

    moves: tuple[EdgeMove, ...]
    modulus: int  # 1 if the totals play no part
    strides: tuple[Stride, ...]

    def point_name(self, point: int) -> str:
        """A letter, or past 26 points a number."""
        return chr(ord("A") + point) if len(self.moves[0].to) <= 26 else f"#{point + 1}"


@dataclass(eq=False, repr=False)
class Certificate(Drawable):
    """Why ``subject`` is impossible, in words, as marks on its board, and as data for `check`.

    ``reason`` is one or two sentences that need no picture. ``argument`` is a few more, which speak
    of the `marks`. If ``numbered``, the marks are numbers to write in the cells; if not, 1 is a
    marked cell and -1 is a neighbour of the marked cells. A tree of cases on a board has its first
    ``cases`` to draw, and a boundary argument has its ``walk``.
    """

    drawn_by = "proofs.figure"
    subject: Puzzle | Problem
    kind: str
    reason: str
    argument: str
    # These two defer work that grows with the board, which `solve` does not need.
    _document: Callable[[], dict[str, Any]]
    _marks: Callable[[], dict[Cell, int]] = dict
    numbered: bool = False
    difficulty: float = 0  # for a reader: about the number of values or cases to follow
    cases: tuple[Case, ...] = ()
    walk: Walk | None = None
    period: int = 0  # if not 0, the weights repeat with it, and no placements were listed

    @cached_property
    def marks(self) -> dict[Cell, int]:
        """The cells whose mark is not 0. A `Problem` has none."""
        return self._marks()

    def to_json(self) -> dict[str, Any]:
        """The form that ``prove --out`` writes and `check` reads."""
        return self._document()

    def reword(self, terms: Terms) -> None:
        """Name settings in a front end's terms, in its pictures and its document too."""
        reason, document = worded(self.reason, terms), self._document
        if reason != self.reason:
            self._document = lambda: document() | {"reason": reason}
        self.reason, self.argument = reason, worded(self.argument, terms)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_document": self.to_json().copy, "_marks": self.marks.copy}

    def __repr__(self) -> str:
        return f"<Certificate: {self.kind}>"
