"""Sticks do not cross: at most one placement passes straight through each point."""

import numpy as np

from exactcover.core.arrays import Ints, Rows, unique
from exactcover.core.errors import InvalidInput
from exactcover.grids import cell_text
from exactcover.tiling.boards import Board
from exactcover.tiling.definition import Definition
from exactcover.tiling.model import Draft, cells_label
from exactcover.tiling.rules import Rule


class NoCrossing(Rule):
    name = "no-crossing"
    words = "Sticks may not cross"
    taken_by = frozenset({"pack", "holes"})

    def objection(self, puzzle: Definition) -> str | None:
        return None if self.name in puzzle.grid.rules else "is for the stick grid only"

    def check_given(self, puzzle: Definition) -> None:
        _room(puzzle, *_junctions(puzzle.board))

    def compile(self, draft: Draft) -> None:
        points, arms = _junctions(draft.puzzle.board)
        label, room = cells_label(("point",), points[:, None]), _room(draft.puzzle, points, arms)
        draft.add(len(points), label, *_passing(draft.placed, arms), high=room)


RULE = NoCrossing()


def _junctions(board: Board) -> tuple[Ints, Ints]:
    """The points with four sticks of the board, and those: left, right, above and below."""
    points = board.cells[board.cells[:, 0] % 2 == 1] - (0, 1)
    steps = (0, -1), (0, 1), (-1, 0), (1, 0)
    arms = np.column_stack([board.numbers_at(points + step) for step in steps])
    whole = (arms >= 0).all(axis=1)
    return points[whole], arms[whole]


def _passing(placed: Rows, arms: Ints) -> tuple[Ints, Ints]:
    """The pairs (placement, point) in which the placement holds two opposite sticks."""
    n_cells = max(arms.max(initial=0), placed.values.max(initial=0)) + 1
    lines = arms.reshape(-1, 2)
    starting = Rows.grouped(lines[:, 0], np.arange(len(lines)), n_cells).take(placed.values)
    owners = placed.owners().astype(np.int64)
    held, line = owners[starting.owners()], starting.values
    both = np.isin(held * n_cells + lines[line, 1], owners * n_cells + placed.values)
    return np.divmod(unique((held * len(arms) + line // 2)[both]), max(1, len(arms)))


def _room(puzzle: Definition, points: Ints, arms: Ints) -> Ints:
    left = 1 - np.bincount(_passing(puzzle.given_arrays()[0], arms)[1], minlength=len(points))
    if (left < 0).any():
        cause = f"given: two pieces cross at the point {cell_text(points[left.argmin()])}"
        raise InvalidInput(cause, at=puzzle.keys["given"])
    return left
