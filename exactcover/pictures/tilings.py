"""The chart of a tiling."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

import numpy as np

from exactcover.core.arrays import Floats
from exactcover.core.errors import Unsupported
from exactcover.grids import SQUARE, TRIANGLE
from exactcover.pictures import palette, sorting
from exactcover.pictures.characters import Glyphs, Stencil
from exactcover.pictures.charts import Chart, Entry, Mark, Ramp
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.places import SYMBOLS, letters, places_of, short_names
from exactcover.pictures.sorting import Sorting
from exactcover.tiling.tilings import Tiling

_MANY_DOMINOES = 200  # from here on the four types show more than single pieces do
_MANY_PIECES = 2000  # and from here on, colours that only differ look like noise
_FEW_CORNERS = 2000  # with more, the heights are not written at the corners


class TilingChart(Chart):
    """``turn`` picks the first colour, so that a sheet of single pieces is not all one colour."""

    def __init__(
        self, tiling: Tiling, colour_by: str | None = None, caption: str = "", turn: int = 0
    ) -> None:
        super().__init__(tiling.puzzle, caption, tiling.placements)
        self.turn = turn
        self.hides_gaps = len(tiling) > 0
        self.is_one_piece = len(tiling) == 1 and tiling.covered == self.board.size and bool(caption)
        self.asked = colour_by is not None
        self.colour_by = colour_by or self._usual_colouring()
        if self.colour_by == "level":
            if tiling.levels is None:
                raise Unsupported("only a tiling from the induction engine has levels")
            self._set_ramp(np.asarray(tiling.levels, np.float64), palette.LEVELS)
        elif self.colour_by == "height":
            corners, values, means = sorting.heights(self.cover)
            self._set_ramp(means, palette.HEIGHTS)
            if len(values) <= _FEW_CORNERS:
                heights = zip(corners.tolist(), values.tolist(), strict=True)
                self.corner_words = {(x, y): str(height) for (x, y), height in heights}

    def _set_ramp(self, amounts: Floats, stops: tuple[Colour, ...]) -> None:
        """Colours are to show each placement's amount."""
        if len(amounts):
            low, high = self._range = int(np.floor(amounts.min())), int(np.ceil(amounts.max()))
            self._amounts, self._shares = amounts, (amounts - low) / max(1, high - low)
            ticks = range(low, high + 1) if 0 < high - low < 12 else (low, high)
            self.ramp = Ramp(str(self.colour_by), stops, tuple(map(str, ticks)))

    def _usual_colouring(self) -> str | None:
        puzzle, count = self.puzzle, len(self.placements)
        if self.has_piece_colours:
            return "piece"
        if count >= _MANY_DOMINOES and sorting.are_dimers(puzzle, SQUARE):
            return "type"
        if not self.named:
            return None
        if count >= _MANY_PIECES or (count > 1 and sorting.are_dimers(puzzle, TRIANGLE)):
            return "orientation"
        return None

    @cached_property
    def sorting(self) -> Sorting | None:
        """The kinds that have a colour each, unless colours show an amount or nothing."""
        if self.colour_by is None:  # without asking for the pieces, which may be very many
            return None
        return sorting.by(self.colour_by, self.puzzle, self.cover.cells_of, self.cover.pieces)

    def placement_colours(self) -> Colours:
        if self.ramp:
            return palette.along(self.ramp.stops, self._shares)
        if self.sorting:
            return self.sorting.colours()
        return palette.categories(self.cover.apart(palette.TONES) + self.turn % len(palette.PIECES))

    def _tags(self, names: tuple[str, ...]) -> list[str]:
        """Each placement's name. In a solid, copies are numbered to tie their layers together."""
        pieces = self.cover.pieces.tolist() if self.named else [0] * len(self.cover)
        tags = [names[piece] for piece in pieces] if len(names) > 1 else [""] * len(pieces)
        if not self.board.grid.planar:
            copies, seen = Counter(pieces), Counter[int]()
            for number in np.argsort(self.cover.firsts).tolist():
                if copies[piece := pieces[number]] > 1:
                    seen[piece] += 1
                    tags[number] += "." * tags[number][-1:].isdigit() + str(seen[piece])
        return tags

    @cached_property
    def tags(self) -> list[str]:
        return self._tags(self._short_names)

    @cached_property
    def _short_names(self) -> tuple[str, ...]:
        return short_names(self.puzzle) if self.named else ()

    @cached_property
    def _text_names(self) -> tuple[str, ...]:
        """Text repeats a name in every cell, so a flat board is clearer in single letters."""
        is_plain = self.named and self.board.grid.planar and not self.looks
        return letters(self.puzzle) if is_plain else self._short_names

    @cached_property
    def _text_tags(self) -> list[str]:
        return self._tags(self._text_names)

    @cached_property
    def is_tagged(self) -> bool:
        """A few kinds of piece need only their colours."""
        if not self.board.grid.planar:
            return True
        many = self.needs_names if self.looks else len(self.named) > 4
        numbered = "numbers" in self.puzzle.features  # and numbers take the place of a tag
        return many and not (self.ramp or numbered)

    @cached_property
    def words(self) -> dict[int, str]:
        words = self.labels()
        if self.is_tagged and "?" not in self._short_names:  # there are names enough
            words |= {cell: self.tags[self.cover.owners[cell]] for cell in self._middles()}
        for cell, number in self.shown_numbers.items():
            words[cell] = f"{words[cell]}:{number}" if words.get(cell) else number
        return {place: word for place, word in words.items() if word}

    def _middles(self) -> list[int]:
        """For each placement, or in a solid its part in each layer, the cell nearest its centre."""
        cells, grid = self.cover.cells_of.values, self.board.grid
        if grid.radius or not (grid.planar or grid.layer):  # a piece's cells in a layer lie apart
            return list(cells.tolist())
        places, owners = self.board.cells[cells], self.cover.owners[cells]
        layers = places_of(self.board).layers[cells] * len(self.cover)
        _, parts = np.unique(owners + layers, return_inverse=True)
        centres = np.column_stack([np.bincount(parts, x) / np.bincount(parts) for x in places.T])
        distances = ((places - centres[parts]) ** 2).sum(axis=1)
        order = np.lexsort((distances, parts))
        return list(cells[order][np.unique(parts[order], return_index=True)[1]].tolist())

    def marks(self) -> list[Mark]:
        under = [
            Mark("disc", cells[~self.bare[cells]], colour)
            for colour, cells in self.coloured.values()
        ]
        return [*under, self.pins(), Mark("dot", self.unlabelled(self.bare), palette.FAINT)]

    def key(self) -> list[Entry]:
        key = list(self.sorting.entries.values()) if self.sorting else []
        if self.is_one_piece and not self.asked:
            return self.board_key()
        if self.looks and not (self.asked or self.is_tagged):
            key = []
        if self.colour_by == "piece" and self.is_tagged and self.named:
            key = [
                e if e.label == e.sign else e._replace(label=f"{e.sign}: {e.label}")
                for e in self._unclear(short_names(self.puzzle))
            ]
        return key + self.board_key() + self._gap_key()

    def _unclear(self, names: tuple[str, ...]) -> list[Entry]:
        """The pieces, unless each is known by its short name, as the F-pentomino is."""
        by_piece = sorting.by_piece(self.puzzle, self.cover.pieces).entries
        entries = [entry._replace(sign=names[number]) for number, entry in by_piece.items()]
        clear = all(e.sign in (e.label, *e.label.split("-")) for e in entries)
        return [] if clear else entries

    def _gap_key(self) -> list[Entry]:
        if not self.bare.any() or (self.puzzle.labels and not len(self.unlabelled(self.bare))):
            return []
        return [Entry("uncovered", palette.BARE, "·", "dot", palette.FAINT)]

    def glyphs(self, stencil: Stencil) -> Glyphs:
        signs = self._signs(stencil)
        for number in self.cover.given:
            signs[number] += "*" if len(signs[number]) < stencil.width else ""
        glyphs = self.spread(signs, stencil)
        self.write_board(glyphs, stencil)
        return glyphs

    def _signs(self, stencil: Stencil) -> list[str]:
        if self.ramp:
            if self._writes_amounts(stencil):
                return [f"{amount:.0f}" for amount in np.floor(self._amounts + 0.5) + 0.0]
            return list(map(str, (self._shares * 9.999).astype(int).tolist()))
        if self.asked and self.sorting:
            signs = {kind: entry.sign for kind, entry in self.sorting.entries.items()}
            return [signs[kind] for kind in self.sorting.kind_of.tolist()]
        if self.looks and stencil.outlined and not self.needs_names and self.board.grid.planar:
            return [""] * len(self.cover)
        if self._writes_tags(stencil):
            return list(self._text_tags)
        return [SYMBOLS[tone % len(SYMBOLS)].swapcase() for tone in self.cover.apart(6).tolist()]

    def _writes_amounts(self, stencil: Stencil) -> bool:
        return all(len(str(end)) <= stencil.width for end in self._range)

    def _writes_tags(self, stencil: Stencil) -> bool:
        """Without outlines, only letters can tell two copies of a piece apart."""
        tags = self._text_tags
        if max(map(len, tags), default=0) > stencil.width:
            return False
        return stencil.outlined or not (len(self.named) < 2 or self.cover.repeats or "?" in tags)

    def text_key(self, stencil: Stencil) -> list[Entry]:
        key = []
        if self.ramp and self._writes_amounts(stencil):
            key = [Entry(f"each piece shows its {self.colour_by}")]
        elif self.ramp:
            key = [Entry("{}: 0 is {}, 9 is {}".format(self.colour_by, *self._range))]
        elif self.asked and self.sorting:
            key = list(self.sorting.entries.values())
        elif self.shown_numbers or (self.looks and not self.needs_names):
            key = []
        elif len(self.named) > 1 and self._writes_tags(stencil):
            key = self._unclear(self._text_names)
        given = [Entry("given", sign="*")] if self.cover.given and stencil.outlined else []
        return key + given + self._gap_key()
