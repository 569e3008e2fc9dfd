"""What each cell of a board shows: the model that both text and pictures are drawn from.

A `Chart` by itself shows a puzzle. Each kind of result has a subclass.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from math import prod
from typing import Any, NamedTuple

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Bools, Ints, difference
from exactcover.grids import Cell
from exactcover.pictures import marks, palette
from exactcover.pictures.characters import Glyphs, Stencil
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.places import Cover, is_dissection, letters, places_of, short_names
from exactcover.pictures.scenes import Scene, Symbol
from exactcover.tiling.holemaps import HoleMap
from exactcover.tiling.placements import Placement
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Card

_NAMED_COLOURS = {
    "B": palette.rgb("8d939c"),
    "K": palette.rgb("8d939c"),
    "W": palette.PAPER,
    "R": palette.rgb("efb08a"),
    "G": palette.rgb("8fd3c0"),
    "Y": palette.rgb("f8f2a8"),
}


class Mark(NamedTuple):
    """A symbol in each of some cells; a bar lies between the two cells of each row."""

    symbol: Symbol
    cells: Ints
    colour: Colour


class Entry(NamedTuple):
    """A line of the key. Pictures show a swatch, and text shows ``sign``."""

    label: str
    colour: Colour | None = None
    sign: str = ""
    symbol: Symbol | None = None
    ink: Colour = palette.INK  # of the symbol
    shape: tuple[Cell, ...] = ()  # of the swatch
    order: float = np.inf


class Ramp(NamedTuple):
    """A scale of colours, with labels at even spaces along it."""

    title: str
    stops: tuple[Colour, ...]
    labels: tuple[str, ...]


class Chart:
    """One board in a figure. Properties are lazy, so text without colour computes no colours."""

    ramp: Ramp | None = None
    asked = False  # whether the user chose what colours show
    hides_gaps = False  # whether a view of cubes leaves the uncovered ones out
    is_one_piece = False  # whether the board is just a piece, which needs no tray and no layers
    barred: Ints = np.empty((0, 2), np.int64)  # neighbours that no tiling joins

    def __init__(
        self, puzzle: Puzzle, caption: str = "", placements: Sequence[Placement] | None = None
    ) -> None:
        """It outlines ``placements``: by default, the given ones."""
        self.placements = puzzle.given if placements is None else placements
        self.puzzle = puzzle
        self.board = puzzle.board
        self.caption = caption
        self.corner_words: dict[tuple[int, int], str] = {}  # for pictures, at the lattice's corners
        self.named = () if is_dissection(puzzle) else puzzle.pieces  # those that are told apart

    @cached_property
    def cover(self) -> Cover:
        return Cover(self.puzzle, self.placements)

    @cached_property
    def bare(self) -> Bools:
        return self.cover.owners < 0

    @cached_property
    def colours(self) -> Colours:
        """Each cell's colour. A placement is drawn in the colour of its first."""
        colours = self.ground()
        each = self.placement_colours()
        if self.looks and not self.asked:
            neutral = np.array(list(map(palette.is_neutral, self.puzzle.pieces)))
            each[neutral[self.cover.pieces]] = palette.PAPER
        colours[~self.bare] = each[self.cover.owners[~self.bare]]
        return colours

    def placement_colours(self) -> Colours:
        if not self.has_piece_colours:
            return palette.categories(self.cover.apart(palette.TONES, True))
        table = [palette.of_piece(piece, n) for n, piece in enumerate(self.puzzle.pieces)]
        return np.array(table, np.uint8)[self.cover.pieces]

    @property
    def has_piece_colours(self) -> bool:
        """Whether colours identify pieces. Copies of a single unpainted piece get many colours."""
        return len(self.named) > 1 or any(piece.paint for piece in self.named)

    @cached_property
    def words(self) -> dict[int, str]:
        """What pictures write in a cell or a hole, by its number among the places."""
        names, cover = short_names(self.puzzle) if self.needs_names else (), self.cover
        tags = zip(cover.firsts.tolist(), cover.pieces.tolist(), strict=True) if names else ()
        return self.labels() | {cell: names[piece] for cell, piece in tags} | self.shown_numbers

    @cached_property
    def looks(self) -> dict[str, marks.Look]:
        """How each mark on the side of a piece is shown."""
        return marks.looks(face.edges for piece in self.named for face in piece.faces)

    @cached_property
    def needs_names(self) -> bool:
        """Marked pieces are told apart by name, unless a name only lists the marks."""
        pieces = self.named
        listing = (
            sorted(p.name.rpartition("-")[2]) == sorted(chain(*p.shape.edges)) for p in pieces
        )
        return bool(self.looks) and len(pieces) > 1 and not all(listing)

    @cached_property
    def shown_numbers(self) -> dict[int, str]:
        """The numbers that the placements show, by cell."""
        if not (shown := [(p.cells, p.numbers) for p in self.placements if p.numbers]):
            return {}
        cells = self.numbers([cell for own, _ in shown for cell in own]).tolist()
        return dict(zip(cells, (str(n) for _, own in shown for n in own), strict=True))

    def edges(self) -> list[tuple[Any, Colour]]:
        """Lines that pictures draw over the board: their ends as lengths, by colour."""
        return []

    def marks(self) -> list[Mark]:
        return [self.pins(), Mark("ring", self.unlabelled(self.may_stay_open), palette.FAINT)]

    def key(self) -> list[Entry]:
        key = self.board_key()
        if len(self.unlabelled(self.may_stay_open)):
            key.append(Entry("may stay uncovered", palette.BARE, "○", "ring", palette.FAINT))
        return key

    def glyphs(self, stencil: Stencil) -> Glyphs:
        """What text writes in each cell."""
        own = letters(self.puzzle) if self.named and stencil.width > 1 else ()
        given = (
            [f"{own[piece]}*" for piece in self.cover.pieces] if own else ["*"] * len(self.cover)
        )
        glyphs = self.spread(given, stencil)
        glyphs[self.may_stay_open] = stencil.centred("○")[0]
        self.write_board(glyphs, stencil)
        return glyphs

    def lines(self) -> list[str]:
        """Its text, if that is not a board with `glyphs`."""
        return []

    def spread(self, signs: Sequence[str], stencil: Stencil) -> Glyphs:
        """Each placement's sign in all its cells, and a dot in the bare ones."""
        return stencil.centred([*signs, "·"]).take(self.cover.owners)

    def text_key(self, stencil: Stencil) -> list[Entry]:
        return [entry for entry in self.key() if entry.sign]

    def ground(self) -> Colours:
        """The board's own colours, and grey under the placements."""
        colours = np.full((self.board.size, 3), palette.BARE, np.uint8)
        for colour, cells in self.coloured.values():
            colours[cells] = colour
        colours[~self.bare] = palette.GIVEN
        return colours

    @cached_property
    def coloured(self) -> dict[str, tuple[Colour, Ints]]:
        """The board's coloured cells, by the character that draws them."""
        found: dict[str, tuple[Colour, Ints]] = {}
        for number, char in enumerate(sorted(set(self.board.colours.values()))):
            cells = [cell for cell, own in self.board.colours.items() if own == char]
            spare = palette.mixed(palette.category(4 + number), palette.PAPER, 0.4)
            colour = _NAMED_COLOURS.get(char, spare)
            if any(colour == taken for taken, _ in found.values()):
                colour = spare
            found[char] = colour, self.numbers(cells)
        return found

    @cached_property
    def may_stay_open(self) -> Bools:
        open_cells = self.board.optional_mask[self.board.mask]
        open_cells[self.numbers([cell for group in self.puzzle.leave for cell in group])] = True
        return open_cells & self.bare

    def labels(self) -> dict[int, str]:
        """The labels that no placement hides."""
        if not self.puzzle.labels:
            return {}
        places = places_of(self.board)
        found = places.numbers_at(np.array(list(self.puzzle.labels.values()))).tolist()
        covered = places.owners(self.cover.owners) >= 0
        labelled = zip(found[::-1], reversed(self.puzzle.labels), strict=True)
        return {place: label for place, label in labelled if not covered[place]}

    def write_board(self, glyphs: Glyphs, stencil: Stencil) -> None:
        """Put the colours and labels of the bare cells in ``glyphs``, where they fit."""
        for char, (_, cells) in self.coloured.items():
            if char.isascii() and char.isprintable():
                glyphs[cells[self.bare[cells]]] = char.center(stencil.width)
        for cell, number in self.shown_numbers.items():
            glyphs[cell] = (number if len(number) <= stencil.width else "?").center(stencil.width)
        for place, label in self.labels().items():
            plain = label.isascii() and label.isprintable()
            if place < len(glyphs) and plain and stencil.width >= min(3, len(label)):
                glyphs[place] = label[: stencil.width].center(stencil.width)

    def pins(self) -> Mark:
        return Mark("pin", self.cover.firsts[self.cover.given], palette.INK)

    def board_key(self) -> list[Entry]:
        key = [Entry(f"colour {char}", colour) for char, (colour, _) in self.coloured.items()]
        if self.cover.given:
            key.append(Entry("given", palette.GIVEN, "*", "pin"))
        return key + self._marks_key()

    def _marks_key(self) -> list[Entry]:
        puzzle = self.puzzle
        key = []
        for mark, (colour, short, lines) in self.looks.items():
            key.append(Entry(f"{short}: {mark}" if lines == (short,) != (mark,) else mark, colour))
        if self.looks and not puzzle.grid.planar:
            key.append(Entry("↑ is the mark on top of a cube, and ↓ the one under it."))
        if not self.placements or self.bare.any():  # the rules, while they are still needed
            key += [Entry(f"{a} meets {b}") for a, b in sorted(puzzle.match) if a <= b]
            key += [Entry(f"The rim shows {puzzle.border}.")] * bool(puzzle.border)
        if puzzle.regions:
            key.append(Entry("A region has the sum shown, or equal (=) or different (≠) numbers."))
        return key

    def numbers(self, cells: Sequence[Cell]) -> Ints:
        """The numbers of those of ``cells`` that are on the board."""
        places = np.array(cells, np.int64).reshape(-1, self.board.grid.dimensions)
        numbers = self.board.numbers_at(places)
        return numbers[numbers >= 0]

    def unlabelled(self, chosen: Bools) -> Ints:
        return difference(np.flatnonzero(chosen), np.fromiter(self.labels(), np.int64))


class Figure(NamedTuple):
    """A whole picture: its charts, smaller charts under them, and a few sentences beside them."""

    title: str
    charts: Sequence[Chart] = ()
    details: Sequence[Chart] = ()
    argument: str = ""
    diagram: Scene | None = None  # under the argument, in pictures only
    blocks: Sequence[str | Sequence[Chart]] = ()  # last, in text only: paragraphs, and more charts


class Style(NamedTuple):
    """What a result's figure is asked for. See `Drawable.drawn_by`."""

    colour_by: str | None = None
    captions: Sequence[str] | None = None
    as_text: bool = False


def of_puzzle(result: Puzzle | Card, style: Style) -> Figure:
    puzzle = result if isinstance(result, Puzzle) else result.puzzle
    if style.as_text and (puzzle.family or prod(puzzle.board.extent) > limits.CELLS):
        return Figure("", argument=repr(puzzle))
    return Figure(puzzle.name or "A board", [Chart(puzzle)])


def of_holes(holes: HoleMap, style: Style) -> Figure:
    return Figure("A map of the cells that may be missing", [HoleChart(holes)])


def merged(keys: Sequence[list[Entry]], most: int = 24) -> list[Entry]:
    """The keys of several charts as one, cut short if it is long."""
    entries = sorted(dict.fromkeys(entry for key in keys for entry in key), key=lambda e: e.order)
    ordered = [entry for entry in entries if entry.order < np.inf]
    if len(ordered) <= most + 1:
        return entries
    return [*ordered[:most], Entry(f"and {len(ordered) - most:,} more"), *entries[len(ordered) :]]


class MarkedChart(Chart):
    """Cells sorted into a few groups, each of which has an entry in the key."""

    groups: list[tuple[Entry, Ints]]

    @cached_property
    def colours(self) -> Colours:
        colours = self.ground()
        for entry, cells in self.groups:
            colours[cells] = entry.colour or palette.BARE
        return colours

    @cached_property
    def words(self) -> dict[int, str]:
        plain = [(entry.sign, cells) for entry, cells in self.groups if not entry.symbol]
        return super().words | {cell: sign for sign, cells in plain for cell in cells.tolist()}

    def marks(self) -> list[Mark]:
        worded = np.fromiter(self.words, np.int64)
        marks = [Mark(e.symbol, difference(c, worded), e.ink) for e, c in self.groups if e.symbol]
        return [*marks, self.pins()]

    def key(self) -> list[Entry]:
        return [entry for entry, cells in self.groups if len(cells)] + self.board_key()

    def glyphs(self, stencil: Stencil) -> Glyphs:
        glyphs = self.spread("*" * len(self.cover), stencil)
        for entry, cells in self.groups:
            glyphs[cells] = entry.sign.center(stencil.width)
        return glyphs


_WORKS = Entry("the rest can be tiled without this cell", palette.GREEN, "●", "tick", palette.PAPER)
_FAILS = Entry("it cannot", palette.BARE, "·", "cross", palette.RIM)
_UNDECIDED = Entry("undecided", palette.YELLOW, "?")


class HoleChart(MarkedChart):
    def __init__(self, holes: HoleMap, caption: str = "") -> None:
        super().__init__(holes.puzzle, caption)
        works, undecided = self.numbers(holes.cells), self.numbers(holes.undecided)
        fails = difference(np.flatnonzero(self.bare), np.concatenate([works, undecided]))
        never = _FAILS if len(works) else _FAILS._replace(label="no tiling without this cell")
        self.groups = [(_WORKS, works), (never, fails), (_UNDECIDED, undecided)]
