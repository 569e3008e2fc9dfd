"""Changes to a puzzle. Each rewrites only the keys it is about, and says what else had to go."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from exactcover.core.errors import InvalidInput, Unsupported, quoted, unknown
from exactcover.grids import GRIDS, Cell, Grid, cell_text
from exactcover.questions.results import some
from exactcover.tiling import board_specs, catalogue, marks, values
from exactcover.tiling.addresses import Addresses
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle
from exactcover.web import inputs, marking, puzzle_keys, resizing
from exactcover.web.inputs import Fields, field
from exactcover.web.wording import for_page

_ACTIONS = (  # each is a method of `_Editor`
    "paint", "board", "set", "add", "change", "redraw", "drop", "place", "lift", "deal", "pair",
    "region",
)  # fmt: skip
_SETTINGS = ("name", "wrap", "rules", "optional", "border")
_DOMINO = re.compile(r"([0-9]{1,4}) *\| *([0-9]{1,4})")  # as in "3|5"
_PIECE_SETTINGS = ("copies", "orientations", "value", "paint")
_SMALL_SET = 4  # a larger one is usually played with one copy of each piece


def edited(puzzle: Puzzle, edit: Fields) -> tuple[Puzzle, list[str]]:
    """The changed puzzle, and notices for the user."""
    editor = _Editor(puzzle)
    action = values.choice(field(edit, "action", str), "edit", _ACTIONS)
    try:
        changed = inputs.playable(getattr(editor, action)(edit))
    except InvalidInput as error:
        raise InvalidInput(for_page(error.cause).removeprefix("given: ")) from None
    if "expect" in changed.keys and edit.get("key") not in ("name", "paint"):
        if action not in ("place", "lift", "deal"):  # a player has changed nothing but the position
            editor.notices.append("The puzzle has changed, so its answers on record are dropped.")
        changed = changed.replace(expect=None)
    return changed, editor.notices


class _Editor:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.notices: list[str] = []

    def _cells(self, edit: Fields) -> list[Cell]:
        return Addresses(self.puzzle.grid, None).cells(field(edit, "cells", list), "cells")

    def _replace(self, why: str, **keys: Any) -> Puzzle:
        """Set some keys. Placed pieces that they rule out come off, with ``why`` as the reason."""
        with suppress(InvalidInput):
            return self.puzzle.replace(**keys)
        given = keys.pop("given", None) or self.puzzle.given
        bare = self.puzzle.replace(**keys, given=None)
        kept = resizing.fitting(given, lambda part: bare.replace(given=part))
        if lost := len(self.puzzle.given) - len(kept):
            self.notices.append(f"{some(lost, 'placed piece')} came off: {why}.")
        return bare.replace(given=kept or None)

    def paint(self, edit: Fields) -> Puzzle:
        """Make some places holes, cells, or cells that may stay uncovered."""
        board, stroke = self.puzzle.board, self._cells(edit)
        state = values.choice(field(edit, "state", str), "state", ("hole", "cell", "optional"))
        for cell in stroke:
            if any(x > size for x, size in zip(cell, board.extent, strict=True)):
                raise InvalidInput(f"{cell_text(cell)} is beyond the board: make the board larger")
        if state == "hole":
            return self._cut([cell for cell in stroke if cell in board])
        cells, present = {*stroke}, {*map(tuple, board.cells.tolist())}
        optional, everything = puzzle_keys.painted_optional(self.puzzle), board.all_optional
        if everything and state == "cell" and cells & present:
            optional, everything = frozenset(present), False
            self.notices.append("“Any cell may stay uncovered” is off: the rest are optional.")
        optional = optional | cells if state == "optional" else optional - cells
        keys: dict[str, Any] = {
            "remove": puzzle_keys.cell_list(board.removed - cells),
            "optional": puzzle_keys.optional(optional, everything),
        }
        if cells - present - board.removed or "legend" in self.puzzle.keys:
            keys["board"] = puzzle_keys.board_drawing(
                self.puzzle, present | board.removed | cells, board
            )
            keys |= {"grid": puzzle_keys.grid_key(self.puzzle), "keep": None}
        return self.puzzle.replace(**keys)

    def _cut(self, stroke: list[Cell]) -> Puzzle:
        """A ``leave`` group has one hole, so a second cut in it moves the first."""
        before = self.puzzle.board.removed
        removed = before.union(stroke)
        names = {cell: label for label, cell in self.puzzle.labels.items()}
        for group in map(frozenset, puzzle_keys.leave_groups(self.puzzle)):
            if cuts := [cell for cell in stroke if cell in group]:
                removed = removed - group | {cuts[-1]}
                for cell in before & group:
                    old, new = (names.get(c) or cell_text(c) for c in (cell, cuts[-1]))
                    self.notices.append(f"The group has one hole, which moved from {old} to {new}.")
        return self._replace("a cell under it is gone", remove=puzzle_keys.cell_list(removed))

    def board(self, edit: Fields) -> Puzzle:
        """Another board or another grid, with all else that still fits it."""
        grid = self.puzzle.grid if edit.get("grid") == self.puzzle.grid.name else None
        grid = grid or GRIDS[values.choice(field(edit, "grid", str), "grid", GRIDS)]
        size = field(edit, "board", str) if "board" in edit else self._size_on(grid)
        if re.fullmatch(r"\s*\d+\s*", size):  # 10 would pass for a drawing in 1 and 0
            raise InvalidInput(f"{quoted(size)} is not a size: write rows x columns, such as 10x10")
        inputs.playable(Puzzle(size, [], grid=puzzle_keys.grid_key(self.puzzle, grid)))
        new, notices = resizing.moved(self.puzzle, size, grid)
        self.notices += notices
        return new

    def _size_on(self, grid: Grid) -> str:
        """The board's own size, if the grid has such a board."""
        size = self.puzzle.keys["board"]
        if (outline := board_specs.parse(size)) and outline.lies_on(grid):
            return str(size)
        size = puzzle_keys.example_sizes(grid)[0]
        if outline:
            self.notices.append(f"The {grid.name} grid has no board {outline}, so this is {size}.")
        return size

    def set(self, edit: Fields) -> Puzzle:
        key = values.choice(field(edit, "key", str), "key", _SETTINGS)
        value = edit.get("value") or None
        if key == "optional" and value in (None, "all"):
            value = puzzle_keys.optional(puzzle_keys.painted_optional(self.puzzle), bool(value))
        with inputs.collected_warnings() as warned:
            changed = self._replace("the rules or the joined sides forbid it", **{key: value})
        self.notices += dict.fromkeys(warned if key == "rules" else ())
        return changed

    def pair(self, edit: Fields) -> Puzzle:
        """Let a mark meet one other, or itself."""
        mark, partner = field(edit, "mark", str), field(edit, "partner", str)
        return self.puzzle.replace(match=marking.with_partner(self.puzzle, mark, partner))

    def region(self, edit: Fields) -> Puzzle:
        """Add a region, or ``drop`` the one with this index."""
        entries = marking.regions_key(marking.regions_of(self.puzzle)) or []
        if "drop" in edit:
            del entries[values.whole(field(edit, "drop", int), "the region", 0, len(entries) - 1)]
        else:
            condition = {key: field(edit, key, str) for key in ("sum", "numbers") if key in edit}
            entries.append({"cells": puzzle_keys.cell_list(self._cells(edit)), **condition})
        return self.puzzle.replace(regions=entries or None)

    def _piece_keys(self) -> list[dict[str, Any]]:
        """The pieces one by one, so that a member of a set can be changed or dropped."""
        if puzzle_keys.is_one_row(self.puzzle):
            raise InvalidInput("these pieces have any shape, and take no others: remove them first")
        entries = puzzle_keys.pieces_keys(self.puzzle, self.puzzle.pieces)
        if self._with_pieces(entries).pieces != self.puzzle.pieces:
            raise Unsupported("the page cannot rewrite these pieces: change them in the file")
        return entries

    def _with_pieces(self, entries: list[dict[str, Any]], why: str = "", **keys: Any) -> Puzzle:
        pieces = puzzle_keys.with_colours(self.puzzle, entries)
        # Placed pieces that are drawn in letters could be read as other pieces of the new list.
        self.puzzle = self.puzzle.replace(given=self.puzzle.given or None)
        changed = self._replace(why, pieces=pieces, copies=None, orientations=None, **keys)
        changed, notices = marking.followed(self.puzzle, changed)
        self.notices += notices
        return changed

    def _drawn(self, piece: Piece, edit: Fields) -> dict[str, Any]:
        """The entry of ``piece`` with the shape and the settings that the piece editor gives it."""
        if "cells" in edit:
            if piece.shape.colours:
                self.notices.append(f"The new shape of {piece.name} has no coloured cells.")
            piece = replace(piece, shape=inputs.shape(piece.grid, edit))
        if "edges" in edit or "numbers" in edit:
            shown = {
                key: own for key in ("edges", "numbers") if (own := field(edit, key, list, []))
            }
            bare = piece.shape._replace(edges=(), numbers=())
            piece = replace(piece, shape=marks.marked(bare, piece.grid, shown, piece.name))
        (entry,) = puzzle_keys.pieces_keys(self.puzzle, [piece])
        return entry | {key: field(edit, key, str) for key in _PIECE_SETTINGS if key in edit}

    def _check_unused(self, name: str, but: str = "") -> None:
        if not name:
            raise InvalidInput("the piece needs a name")
        others = (piece.name for piece in self.puzzle.pieces if piece.name != but)
        if values.folded(name) in map(values.folded, others):
            raise InvalidInput(f"there is already a piece called {quoted(name)}")

    def add(self, edit: Fields) -> Puzzle:
        """A piece or a set by its name, or a piece that was drawn. Copies follow the others'."""
        puzzle, name = self.puzzle, field(edit, "name", str).strip()
        if not _DOMINO.match(name):
            self._check_unused(name)
        entries, copies = self._piece_keys(), puzzle_keys.usual_copies(puzzle)
        if "cells" in edit:
            grid = puzzle.grid
            new = Piece(grid, name, inputs.shape(grid, edit), orientations=grid.usual_orientations)
            added = [self._drawn(new, edit)]
        elif _DOMINO.match(name):
            added = self._dominoes(name)
            copies = "1"
        else:
            bare = self._with_only(name)
            if puzzle_keys.is_one_row(bare):
                if entries:
                    raise InvalidInput(f"{quoted(name)} are too many to list beside other pieces")
                return bare
            added = puzzle_keys.pieces_keys(bare, inputs.playable(bare).pieces)
            if copies == "any" or not puzzle.pieces:
                copies = "1" if len(added) > _SMALL_SET else "any"
            taken = {values.folded(piece.name) for piece in puzzle.pieces}
            if not (added := [e for e in added if values.folded(e["name"]) not in taken]):
                raise InvalidInput(f"{quoted(name)} is among the pieces already")
        default = {} if copies == "any" else {"copies": copies}
        return self._with_pieces(entries + [default | entry for entry in added])

    def _with_only(self, name: str) -> Puzzle:
        try:
            return self.puzzle.replace(pieces=name, copies=None, orientations=None, given=None)
        except InvalidInput:
            home = catalogue.home(name)
            is_known = resizing.fitting([name], lambda names: Puzzle("1x1", names, grid=home.name))
            if not is_known or home in (self.puzzle.grid, self.puzzle.grid.layer):
                raise
        raise InvalidInput(f"{quoted(name)} is for another “Grid”: choose {home.name} first")

    def _dominoes(self, text: str) -> list[dict[str, Any]]:
        """The entries for "3|5, 0|0". One that is listed twice has two copies."""
        if re.search(r"[^\s,;]", _DOMINO.sub("", text)):
            raise InvalidInput(f"write dominoes as 3|5, 0|0; not {quoted(text)}")
        pairs = Counter(tuple(sorted(map(int, pair))) for pair in _DOMINO.findall(text))
        for low, high in pairs:
            self._check_unused(f"{low}|{high}")
        return [
            {"name": f"{low}|{high}", "shape": "domino", "numbers": [low, high], "copies": str(n)}
            for (low, high), n in pairs.items()
        ]

    def redraw(self, edit: Fields) -> Puzzle:
        """Another name, shape or settings. The piece keeps its place, and its colour if unasked."""
        old, name = field(edit, "name", str), field(edit, "newName", str).strip()
        chosen, entries = self._chosen(edit), self._piece_keys()
        self._check_unused(name, but=old)
        for number, piece in enumerate(self.puzzle.pieces):
            if old and chosen(piece.name):
                kept = {k: v for k, v in entries[number].items() if k == "orientations"}
                entries[number] = kept | self._drawn(replace(piece, name=name), edit)
        given = [
            puzzle_keys.moved(p, name if p.piece == old else p.piece, p.cells)
            for p in self.puzzle.given
        ]
        return self._with_pieces(entries, "the piece has changed", given=given or None)

    def _chosen(self, edit: Fields) -> Callable[[str], bool]:
        """The piece that the edit names, or else all of them."""
        name, names = field(edit, "name", str, ""), [piece.name for piece in self.puzzle.pieces]
        if name and name not in names:
            raise unknown("piece", name, names)
        return lambda other: name in ("", other)

    def change(self, edit: Fields) -> Puzzle:
        key = values.choice(field(edit, "key", str), "key", _PIECE_SETTINGS)
        if key == "copies" and puzzle_keys.is_one_row(self.puzzle):  # of all its shapes together
            parts = field(edit, "value", str)
            return self.puzzle.replace(parts=None if parts == "any" else parts)
        chosen, change = self._chosen(edit), {key: field(edit, "value", str)}
        entries = [e | change if chosen(e["name"]) else e for e in self._piece_keys()]
        return self._with_pieces(entries, f"the piece's {key} no longer allow it")

    def drop(self, edit: Fields) -> Puzzle:
        if puzzle_keys.is_one_row(self.puzzle):
            return self._replace("the piece is gone", pieces=[], parts=None)
        chosen = self._chosen(edit)
        entries = [entry for entry in self._piece_keys() if not chosen(entry["name"])]
        return self._with_pieces(entries, "the piece is gone")

    def place(self, edit: Fields) -> Puzzle:
        """``edges`` and ``numbers``, if the piece has them, go cell by cell with ``cells``."""
        cells = self._cells(edit)
        placement: dict[str, Any] = {"piece": field(edit, "name", str), "cells": cells}
        for key in ("edges", "numbers"):
            if len(own := field(edit, key, list, [])) == len(cells):
                placement[key] = own
        placed = self.puzzle.replace(given=[*self.puzzle.given, placement])
        return placed.replace(given=placed.given)

    def lift(self, edit: Fields) -> Puzzle:
        """Take off the placed pieces on some cells, or all of them."""
        cells = {*self._cells(edit)} if "cells" in edit else None
        kept = [p for p in self.puzzle.given if cells is not None and cells.isdisjoint(p.cells)]
        return self.puzzle.replace(given=kept or None)

    def deal(self, edit: Fields) -> Puzzle:
        """Put a card's pieces in place of those on the board."""
        dealt = self.puzzle.replace(given=field(edit, "given", list) or None)
        if not set(dealt.given).issuperset(self.puzzle.given):
            self.notices.append("The new card takes the place of the last, and of your play on it.")
        return dealt
