"""Tilings, packings and challenge cards."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.core.drawable import Drawable
from exactcover.core.messages import counted
from exactcover.grids import Cell
from exactcover.tiling.placements import Placement as Placement
from exactcover.tiling.puzzle import Puzzle

BYTES_A_CELL = 160  # of a tiling whose placements are written out


class Move(NamedTuple):
    """Some pieces of an assembly slide together, by ``distance`` steps of ``direction``."""

    pieces: tuple[int, ...]  # their positions among the tiling's placements, from 0
    direction: Cell  # one step, in the coordinates of cells
    distance: int
    frees: bool  # nothing stops them, and they are a part by themselves from then on

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"pieces": list(self.pieces), "direction": list(self.direction)}


class Tiling(Drawable):
    """A set of placements on a puzzle's board, the given ones included. True even when empty.

    An answer to a goal, or to `pack`, also has ``objective``, ``bound`` (the best that is not ruled
    out) and ``optimal`` (true only when proved). One found with ``apart`` has the ``moves`` that
    take it apart, and a `level`.
    """

    drawn_by = "figures.of_tiling"
    has_colourings = True
    objective: int | None = None
    bound: int | None = None
    optimal: bool | None = None
    moves: tuple[Move, ...] | None = None
    levels: Ints | None = None  # from the induction: the depth at which each placement was made

    def __init__(
        self, puzzle: Puzzle, placements: Iterable[Placement] | Callable[[], Iterable[Placement]]
    ) -> None:
        """A callable defers making the placements, which for a huge board is most of the work."""
        self.puzzle = puzzle
        self._source = placements

    @classmethod
    def from_solution(cls, puzzle: Puzzle, solution: Iterable[Hashable]) -> Tiling:
        """From a solution of `Puzzle.problem`, or of a problem that has more items or options."""
        return cls(puzzle, [*puzzle.given, *(p for p in solution if isinstance(p, Placement))])

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        return tuple(self._source() if callable(self._source) else self._source)

    @property
    def covered(self) -> int:
        """The number of cells under the pieces."""
        return sum(len(placement.cells) for placement in self)

    @property
    def level(self) -> int | None:
        """The fewest moves that free the first piece or group, that last move included."""
        return next((n for n, move in enumerate(self.moves or (), 1) if move.frees), None)

    def to_json(self) -> list[dict[str, Any]]:
        """The form that ``--json`` prints and `check` reads."""
        return [placement.to_json() for placement in self]

    def to_array(self) -> Ints:
        """For each place of the board's drawing, its index in `placements`, or -1 under none.

        Indices count from 0, so the cell (1, 1) is at ``[0, 0]``.
        """
        array = np.full(self.puzzle.board.mask.shape, -1)
        if cells := [cell for placement in self for cell in placement.cells]:
            sizes = [len(placement.cells) for placement in self]
            array[tuple(np.array(cells).T - 1)] = np.repeat(np.arange(len(sizes)), sizes)
        return array

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.placements)

    def __len__(self) -> int:
        return len(self.placements)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tiling) and set(self) == set(other)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_source": self.placements}

    def __repr__(self) -> str:
        return f"<Tiling: {counted(len(self), 'placement')}>"


class Packing(Tiling):
    """What `pack` gives: placements that may leave any cell open, and any piece unused."""


@dataclass(frozen=True, eq=False, repr=False)
class Card(Drawable):
    """A starting position with exactly one completion, which is ``tiling``.

    ``difficulty`` is the number of placements that plain backtracking tries on it.
    """

    tiling: Tiling
    difficulty: int

    @property
    def puzzle(self) -> Puzzle:
        """The position: the puzzle with the card's pieces as its ``given``."""
        return self.tiling.puzzle

    @property
    def given(self) -> tuple[Placement, ...]:
        return self.puzzle.given

    def to_json(self) -> dict[str, Any]:
        """A line of ``cards --json``."""
        return {
            "given": [placement.to_json() for placement in self.given],
            "difficulty": self.difficulty,
            "tiling": self.tiling.to_json(),
        }

    def __repr__(self) -> str:
        return f"<Card: {len(self.given)} placed, difficulty {self.difficulty}>"
