"""Which single missing cell leaves a board tileable."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from exactcover.core.arrays import Bools, Ints, unique
from exactcover.core.drawable import Drawable
from exactcover.core.messages import counted
from exactcover.grids import Cell

if TYPE_CHECKING:
    from exactcover.core.run import Run, Steps
    from exactcover.tiling.model import Model
    from exactcover.tiling.puzzle import Puzzle


@dataclass(frozen=True, repr=False)
class HoleMap(Drawable):
    """Without any one of ``cells`` the puzzle has a tiling. Iterating gives them, sorted.

    Without any other cell it has none, except that a map cut short by a limit has ``undecided``
    cells.
    """

    drawn_by = "charts.of_holes"
    puzzle: Puzzle
    cells: tuple[Cell, ...]
    undecided: tuple[Cell, ...] = ()

    def document(self) -> dict[str, Any]:
        return {"cells": self.cells} | ({"undecided": self.undecided} if self.undecided else {})

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<HoleMap: {len(self)} of {counted(self.puzzle.board.size, 'cell')}>"


class HoleTable:
    """What is known of each cell item. A cell under a given placement is no item, and no hole.

    ``colouring`` seeks a proof against one cell item, and gives all the items that it refutes.
    """

    def __init__(
        self, puzzle: Puzzle, colouring: Callable[[Model, int, Run], Steps[Ints | None]]
    ) -> None:
        self.puzzle, self.colouring = puzzle, colouring
        self.model = puzzle.model
        size = len(self.model.cells)
        self.works: Bools = np.zeros(size, bool)
        self.open: Bools = np.ones(size, bool)
        self.orbit: Ints = np.arange(size)  # the least of a cell's images

    def result(self) -> HoleMap:
        def cells(wanted: Bools) -> tuple[Cell, ...]:
            return tuple(sorted(map(tuple, self.model.cells[wanted].tolist())))

        return HoleMap(self.puzzle, cells(self.works), cells(self.open))

    def settle(self, items: Ints | list[int], *, works: bool) -> None:
        orbits = np.zeros(len(self.orbit), bool)
        orbits[self.orbit[items]] = True
        self.open &= ~orbits[self.orbit]
        self.works |= orbits[self.orbit] & works

    def open_orbits(self) -> int:
        return len(unique(self.orbit[self.open]))


def without_cell(puzzle: Puzzle, cell: Cell) -> Puzzle:
    return puzzle.replace(remove=[*puzzle.board.removed, cell], leave=puzzle.leave or None)
