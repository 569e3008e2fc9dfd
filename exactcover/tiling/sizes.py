"""What `sizes` gives: a theorem on which rectangles some pieces tile."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from exactcover.core import limits
from exactcover.core.drawable import Drawable
from exactcover.core.errors import InvalidInput, Unsupported, quoted
from exactcover.core.messages import Advice, Command, Setting, counted
from exactcover.grids import SQUARE
from exactcover.tiling import catalogue, families, values
from exactcover.tiling.holemaps import HoleMap
from exactcover.tiling.puzzle import Puzzle, overridden
from exactcover.tiling.tilings import Tiling

Size: TypeAlias = tuple[int, int]


class AnyBoard(str):
    """The placeholder for a missing board. Its type distinguishes it from a user's board."""


ANY_BOARD = AnyBoard("2x3")  # not a square, whose side would give a value to the N of "1xN"


@dataclass(frozen=True, eq=False, repr=False)
class Sizes(Drawable):
    """Which rectangles some pieces tile.

    ``tilings`` has a tiling of each prime. ``statement`` is the theorem in words, and ``reasons``
    say what rules the other sizes out. It is ``complete`` if no size is left open. If ``missing``,
    it is about the rectangles that lack one cell.
    """

    drawn_by = "proofs.of_sizes"
    puzzle: Puzzle
    tilings: Mapping[tuple[int, ...], Tiling]
    complete: bool
    statement: str
    reasons: Sequence[str]
    _known: Any  # the search's own record, which answers `tileable` and `holes`
    _document: dict[str, Any] = field(repr=False)
    missing: bool = False

    @property
    def primes(self) -> list[tuple[int, ...]]:
        """The tileable rectangles that no straight cut divides into two, the smaller side first.

        Each is (m, n), or (m, n, r, c) if the cell in row r and column c is missing.
        """
        return sorted(self.tilings)

    def tileable(self, m: int, n: int, missing: Sequence[int] | None = None) -> bool | None:
        """Whether the pieces tile m x n, or ``None`` if the theorem leaves that open.

        ``missing`` is a cell to leave out, as (row, column) from 1.
        """
        m, n = values.whole(m, "a side"), values.whole(n, "a side")
        cell = [] if missing is None else [self._cell(missing, m, n)]
        found: bool | None = self._known.tileable(m, n, *cell)
        return found

    def holes(self, m: int, n: int) -> HoleMap:
        """The cells that may be missing from m x n, as the question `holes` gives them."""
        self._cell((1, 1), m := values.whole(m, "a side", 1), n := values.whole(n, "a side", 1))
        limits.within(m * n, limits.CELLS, "cells in a map of holes")
        works, undecided = self._known.holes(m, n)
        return HoleMap(self.puzzle.replace(board=f"{m}x{n}"), works, undecided)

    def _cell(self, missing: object, m: int, n: int) -> tuple[int, int]:
        if not self.missing:
            advice = Advice(": ask {} with {}", Command("sizes"), Setting("missing", True))
            raise InvalidInput("this theorem is about whole rectangles" + advice)
        if len(cell := values.listed(missing)) != 2:
            raise InvalidInput(f"the missing cell is (row, column), not {quoted(missing)}")
        row = values.whole(cell[0], "the missing cell's row", 1, m)
        return row, values.whole(cell[1], "the missing cell's column", 1, n)

    def to_json(self) -> dict[str, Any]:
        """The form that ``sizes --out`` writes and `check` reads."""
        return dict(self._document)

    def __repr__(self) -> str:
        primes = counted(len(self.tilings), "prime")
        return f"<Sizes: {primes}, {'' if self.complete else 'not '}complete>"


def with_any_board(keys: Mapping[Any, Any]) -> dict[Any, Any]:
    """``keys`` with `ANY_BOARD` if they have no board, on the grid that the pieces' names imply.

    With no board to mistake it for, a drawing may stand for a piece.
    """
    given = {values.folded(key): value for key, value in keys.items()}
    if "board" in given:
        return dict(keys)
    changes: dict[str, Any] = {"board": ANY_BOARD}
    entries = values.comma_listed(given.get("pieces"))
    if any(drawn := [isinstance(entry, str) and "#" in entry for entry in entries]):
        changes["pieces"] = [{"shape": e} if d else e for e, d in zip(entries, drawn, strict=True)]
    names = [e.get("shape", e.get("name")) if isinstance(e, Mapping) else e for e in entries]
    homes = (catalogue.home(re.split("[*×]", n)[-1]) for n in names if isinstance(n, str))
    if given.get("grid") is None and (home := next((h for h in homes if h is not SQUARE), None)):
        changes["grid"] = home.name
    return overridden(keys, changes)


def pieces_alone(pieces: Any) -> Puzzle:
    """A puzzle that stands for its pieces, whatever the rectangle. ``pieces`` may be a puzzle."""
    puzzle = pieces if isinstance(pieces, Puzzle) else Puzzle(ANY_BOARD, pieces)
    if families.variables(puzzle.keys["pieces"]) or families.has_set(puzzle.keys["pieces"]):
        raise Unsupported("a theorem for every size needs pieces that do not depend on the board")
    if puzzle.grid.name != "square":
        raise Unsupported(f"a theorem on rectangles is not for the {puzzle.grid.name} grid")
    try:
        return puzzle.replace(board=ANY_BOARD, keep=None, remove=None, labels=None)
    except InvalidInput:  # a key names cells of the board that was taken away
        if tied := sorted(puzzle.features & {"optional", "given", "leave", "regions", "within"}):
            raise Unsupported(f"a theorem for every size cannot honour {tied[0]}") from None
        raise
