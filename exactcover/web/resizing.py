"""Moving a puzzle to another board or grid, with all of it that still fits."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from exactcover.core.errors import InvalidInput
from exactcover.grids import GRIDS, Cell, Grid, cell_text
from exactcover.questions.results import some
from exactcover.tiling import board_specs, values
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle
from exactcover.web import marking, puzzle_keys

T = TypeVar("T")

# The keys that refer to cells or to a grid. Every other key is carried over as it is.
_REBUILT = (
    "remove", "optional", "wrap", "copies", "orientations", "given", "labels", "leave", "rules",
    "regions",
)  # fmt: skip
_NAMED = 4  # a notice names up to so many things, and counts more


def moved(old: Puzzle, board: str, grid: Grid) -> tuple[Puzzle, list[str]]:
    """The puzzle on the new board, and notices of whatever had to go or means something else."""
    move = _Move(old, board, grid)
    move.carry_pieces()
    move.carry_settings()
    move.carry_cells()
    notices = [f"Left behind with the old board: {'; '.join(move.lost)}."] * bool(move.lost)
    pieces = () if puzzle_keys.is_one_row(old) else old.pieces
    one_sided = {piece.name for piece in pieces if piece.orientations == "rotations"}
    if old.grid.planar and not grid.planar and one_sided & {p.name for p in move.new.pieces}:
        notices.append("In space a piece can be turned over. On a flat grid it is one-sided again.")
    new, changes = marking.followed(old, move.new)
    return new, notices + changes


def fitting(items: Sequence[T], attempt: Callable[[list[T]], object]) -> list[T]:
    """Each item in turn is kept unless ``attempt`` refuses it. Whole runs are tried at once."""
    kept: list[T] = []
    runs = [items] if items else []
    while runs:
        run = runs.pop()
        try:
            attempt([*kept, *run])
            kept += run
        except InvalidInput:
            half = len(run) // 2
            runs += [run[half:], run[:half]] if half else []
    return kept


class _Move:
    def __init__(self, old: Puzzle, board: str, grid: Grid) -> None:
        self.old = old
        self.lost: list[str] = [] if board_specs.parse(old.keys["board"]) else ["the drawn board"]
        if old.grid is not grid and old.grid.name not in GRIDS:
            self.lost.append("the puzzle's own grid")
        keys: dict[str, Any] = {
            "board": board,
            "grid": puzzle_keys.grid_key(old, grid),
            "pieces": [],
        }
        self.new = old.replace(**dict.fromkeys(_REBUILT) | keys)
        self.whole = self.new.board
        # A layer of cubes has the cells of the square grid, so cells and shapes carry over.
        self.same_cells = (old.grid.layer or old.grid) is (grid.layer or grid)

    def _cell(self, cell: Cell) -> Cell | None:
        """What a cell of the old board is on the new one."""
        if self.old.grid.dimensions < self.new.grid.dimensions:
            cell = (1, *cell)
        elif self.old.grid.dimensions > self.new.grid.dimensions:
            if cell[0] > 1:
                return None
            cell = cell[1:]
        return cell if self.same_cells and cell in self.whole else None

    def _cells(self, cells: Collection[Cell]) -> list[Cell]:
        return [new for cell in sorted(cells) if (new := self._cell(cell))]

    def _note(self, noun: str, names: Sequence[str]) -> None:
        """As "the holes (1,2), (3,3)", or "12 holes" if they are many."""
        if len(names) > _NAMED:
            self.lost.append(some(len(names), noun))
        elif names:
            self.lost.append(f"the {noun}{'s' * (len(names) > 1)} {', '.join(names)}")

    def _keep(self, key: str, items: Sequence[T]) -> list[T]:
        """Set ``key`` to those of ``items`` that the new puzzle accepts, and give them."""

        def with_only(some: Sequence[T]) -> Puzzle:
            change: dict[str, Any] = {key: some}
            return self.new.replace(**change)

        kept = fitting(items, with_only)
        self.new = with_only(kept) if kept else self.new
        return kept

    def carry_pieces(self) -> None:
        old = self.old
        if self.new.grid is old.grid and not old.features & {"within", "covers"}:
            keys = {key: old.keys.get(key) for key in ("pieces", "copies", "orientations")}
            if fitting([keys], lambda _: self.new.replace(**keys)):
                self.new = self.new.replace(**keys)
                return
        if puzzle_keys.is_one_row(old):
            if not self._keep("pieces", values.listed(old.keys["pieces"])):
                self.lost.append("the pieces")
            return
        entries = puzzle_keys.pieces_keys(old, map(self._piece, old.pieces))
        entries = [entry for entry in entries if self.same_cells or "shape" not in entry]
        entries = fitting(entries, lambda part: self.new.replace(pieces=part))
        kept = {entry["name"] for entry in entries}
        self._note("piece", [piece.name for piece in old.pieces if piece.name not in kept])
        self._keep(
            "pieces", puzzle_keys.with_colours(old, entries) or ["domino"] * bool(old.pieces)
        )

    def _piece(self, piece: Piece) -> Piece:
        covers = self._cells(piece.covers)
        if len(covers) < len(piece.covers):
            self.lost.append(f"some cells that {piece.name} had to cover")
        within = None if piece.within is None else frozenset(self._cells(piece.within))
        return replace(piece, within=within, covers=frozenset(covers))

    def carry_settings(self) -> None:
        old = self.old
        rules = sorted(old.rules - old.grid.rules)
        kept = self._keep("rules", rules)
        self._note("rule", [rule for rule in rules if rule not in kept])
        if wrap := old.keys.get("wrap"):
            try:
                self.new = self.new.replace(wrap=wrap)
            except InvalidInput:
                self.lost.append("the joined sides")
        if old.board.colours:
            self.lost.append("the cells' colours")

    def carry_cells(self) -> None:
        old = self.old
        optional = puzzle_keys.painted_optional(old)
        for noun, cells in (("hole", old.board.removed), ("optional cell", optional)):
            self._note(noun, [cell_text(c) for c in sorted(cells) if not self._cell(c)])
        labels = {name: list(new) for name, c in old.labels.items() if (new := self._cell(c))}
        self._note("label", [name for name in old.labels if name not in labels])
        groups = puzzle_keys.leave_groups(old)
        leave = [puzzle_keys.cell_list(self._cells(group)) for group in groups]
        if not all(map(self._cell, (cell for group in groups for cell in group))):
            self.lost.append("some cells of the groups that keep one cell open")
        before = marking.regions_of(old)
        regions = [r._replace(cells=tuple(self._cells(r.cells))) for r in before]
        whole = [
            new for new, r in zip(regions, before, strict=True) if len(new.cells) == len(r.cells)
        ]
        if len(whole) < len(before):
            self.lost.append(some(len(before) - len(whole), "region"))
        self.new = self.new.replace(
            regions=marking.regions_key(whole),
            remove=puzzle_keys.cell_list(self._cells(old.board.removed)),
            optional=puzzle_keys.optional(self._cells(optional), old.board.all_optional),
            labels=labels or None,
            leave=list(filter(None, leave)) or None,
        )
        given = [
            puzzle_keys.moved(placement, placement.piece, under)
            for placement in old.given
            if len(under := self._cells(placement.cells)) == len(placement.cells)
        ]
        if lost := len(old.given) - len(self._keep("given", given)):
            self.lost.append(some(lost, "placed piece"))
