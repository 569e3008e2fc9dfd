"""What a puzzle consists of, once it is read. The compiler and the rules see no more than this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Ints, Rows
from exactcover.core.errors import InvalidInput
from exactcover.core.messages import Advice, Command, Setting
from exactcover.grids import Cell, Grid, Shape
from exactcover.tiling import boards, catalogue, families, values
from exactcover.tiling.board_specs import BoardSpec
from exactcover.tiling.boards import Board
from exactcover.tiling.marks import Region
from exactcover.tiling.pieces import AnyShape, Piece
from exactcover.tiling.placements import Placement


class Definition:
    """The parts of a `Puzzle`."""

    name: str
    file: str | None
    keys: dict[str, Any]  # as the file has them
    grid: Grid
    family: BoardSpec | None  # the board, if its size has a variable
    labels: dict[str, Cell]
    polyforms: range | None = None  # the sizes, if the pieces are all connected shapes of those
    parts: tuple[int, int] | None = None  # the fewest and the most pieces in a tiling
    rules: frozenset[str]
    where: Callable[[Placement], object] | None
    given: tuple[Placement, ...] = ()
    leave: tuple[tuple[Cell, ...], ...] = ()
    match: frozenset[tuple[str, str]] = frozenset()  # each pair in both orders
    border: str = ""
    regions: tuple[Region, ...] = ()
    convention: str | None = None  # another program's way of counting
    reflects = True  # whether mirror images may be among its symmetries
    _board: Board | None

    @property
    def board(self) -> Board:
        if self._board is None:
            advice = "give M and N values" if "M" in str(self.family) else "give N a value"
            cause = f"the board {self.family} has no one size: {advice}"
            cause += Advice(", or use {} with {}", Command("count"), Setting("range"))
            raise InvalidInput(cause, at=self.keys["board"])
        return self._board

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """A whole set of `polyforms` is made only when it is asked for. Others are set at once."""
        grid, sizes = self.grid, self.polyforms or range(0)
        if not catalogue.can_list(grid, sizes):  # reading `given` asks, before `features` is known
            largest = min(sizes[-1], max(sizes[0], self._board.size if self._board else 0))
            limits.within(largest - sizes[0], limits.PIECES, "sizes of pieces")
            return tuple(AnyShape(grid, size) for size in range(sizes[0], largest + 1))
        sets = (catalogue.named(f"{size}-{grid.polyforms.ending}", grid) for size in sizes)
        members = (pair for each in sets for pair in each.items())
        turns = grid.usual_orientations
        return tuple(Piece(grid, name, m.shape, orientations=turns) for name, m in members)

    def polyform_on(self, cells: Sequence[Cell]) -> Piece:
        """The member of a whole set of `polyforms` that has the shape of ``cells``."""
        if isinstance(first := self.pieces[0], AnyShape):
            return self.pieces[len(cells) - first.size]
        turned = self.grid.orientations(self.grid.shape(cells), first.orientations)
        return next(filter(None, map(self._pieces_by_shape.get, turned)))

    @cached_property
    def _pieces_by_shape(self) -> dict[Shape, Piece]:
        return {piece.shape: piece for piece in self.pieces}

    @property
    def faces(self) -> list[Shape]:
        """Those of all the pieces, in no order. A whole set of `polyforms` gives none."""
        pieces = () if self.polyforms else self.pieces
        return [piece.shape for piece in pieces] + [f for piece in pieces for f in piece.others]

    @cached_property
    def features(self) -> frozenset[str]:
        """The names of the features that it uses, beyond a region and unlimited pieces.

        An engine that works from the geometry must honour each of these, or decline the puzzle.
        """
        board, pieces = self._board, () if self.polyforms else self.pieces
        faces = self.faces
        present = {
            "optional": board.n_optional if board else "optional" in self.keys,
            "wrap": "wrap" in self.keys,
            **{name: boards.seam(self.keys) == name for name in boards.FLIPS},
            "given": self.given if board else "given" in self.keys,
            "leave": self.leave if board else "leave" in self.keys,
            "copies": _any_has("is_limited", pieces),
            "colours": board and board.colours and _any_has("colours", faces),
            "colourings": self.convention and _any_has("has_colourings", pieces),
            "within": {piece.within for piece in pieces} - {None},
            "covers": _any_has("covers", pieces),
            "weight": {piece.weight for piece in pieces} - {1},
            "where": self.where,
            "keep": not board and "keep" in self.keys,  # one board is as if it were drawn
            "remove with N": not board and families.moves(self.keys.get("remove"), self.labels),
            "shapes": len(faces) > len(pieces),
            "edges": _any_has("edges", faces),
            "numbers": _any_has("numbers", faces),
            "regions": self.regions,
            "parts": self.parts,
            "unlisted shapes": self.polyforms and not catalogue.can_list(self.grid, self.polyforms),
        }
        return frozenset(name for name, there in present.items() if there) | self.rules

    @cached_property
    def pieces_by_name(self) -> dict[str, Piece]:
        """The keys are folded: see `values.folded`."""
        return {values.folded(piece.name): piece for piece in self.pieces}

    @property
    def has_marks(self) -> bool:
        """Whether a placement may be more than a piece on some cells."""
        return not self.features.isdisjoint({"edges", "numbers"})

    def meets(self, one: str, other: str) -> bool:
        """Whether sides with these marks may lie against each other."""
        return (one, other) in self.match or (one == other and one not in self._paired)

    @cached_property
    def _paired(self) -> frozenset[str]:
        return frozenset(mark for mark, _ in self.match)

    def given_arrays(self) -> tuple[Rows, Ints]:
        """The cell numbers of each given placement, and its place in `pieces`."""
        number_of = {piece.name: number for number, piece in enumerate(self.pieces)}
        cells = Rows.of(self.board.numbers_at(np.array(p.cells)).tolist() for p in self.given)
        return cells, np.array([number_of[p.piece] for p in self.given], np.int32)


def _any_has(name: str, things: Iterable[object]) -> bool:
    return any(map(attrgetter(name), things))
