"""Steps, and how they are laid out: as text, as one picture, and on pages of A4."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Any, overload

import numpy as np

from exactcover import pictures
from exactcover.core.errors import printable
from exactcover.grids import Cell
from exactcover.pictures import painting, palette, scenes, texts, vector
from exactcover.pictures.characters import Glyphs, Stencil
from exactcover.pictures.charts import Chart, Entry, Figure, Mark
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.scenes import Inset, Lines, Scene, Words
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Placement, Tiling

WIDTH, _HEIGHT = 696, 1024  # pixels: A4 inside its margins
_TYPE = 14  # font size
_WIDE = 20  # columns; a wider matrix has only numbers for their headings
_GAP = 12  # between the parts of a step


@dataclass(frozen=True, repr=False)
class Step:
    """``text`` says what is done. Where they apply, it has a ``matrix`` or a ``tiling``."""

    title: str
    prose: str
    lines: Sequence[str] = ()  # equations or words, each on a line of its own
    table: Sequence[Sequence[str]] = ()  # with headings in its first row and column
    drawings: Sequence[Scene] = ()
    characters: str = ""  # the drawings, for a terminal
    matrix: list[list[str]] | None = None  # the table without its headings, if it is one
    tiling: Tiling | None = None
    numbers: Mapping[str, str] = field(default_factory=dict)  # further fields of its JSON

    @property
    def text(self) -> str:
        return "\n".join([self.prose, *self.lines])

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"title": self.title, "text": self.text, **self.numbers}
        if self.matrix is not None:
            fields["matrix"] = self.matrix
        elif self.table:
            fields["table"] = self.table
        return fields | ({} if self.tiling is None else {"tiling": self.tiling.to_json()})

    def for_page(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "text": self.prose,
            "lines": list(map(_typeset, self.lines)),
            "pictures": [vector.svg(each, each.words() or self.title) for each in self._figures()],
        }

    def blocks(self, heading: str) -> Iterator[Scene]:
        """Its parts from top to bottom. A page may end after any but the first."""
        words = [
            scenes.line(heading, _TYPE + 2, bold=True),
            scenes.paragraph(self.prose, _TYPE, WIDTH),
        ]
        yield scenes.stacked(words, 3, align=0)
        if self.lines:
            lines = [scenes.paragraph(_typeset(line), _TYPE, WIDTH - 28) for line in self.lines]
            yield scenes.beside([Scene(28, 0), scenes.stacked(lines, 2, align=0)], 0)
        for row in scenes.wrapped(self._figures(), lambda scene: scene.width, WIDTH, _GAP):
            yield scenes.stacked([Scene(WIDTH, 0), scenes.beside(row, _GAP)], 0)

    def _figures(self) -> list[Scene]:
        tables = [_table(self.table, self.matrix is not None)] if self.table else []
        return [*self.drawings, *tables]

    def in_characters(self, heading: str) -> str:
        lines = [heading, *texts.paragraph(self.prose)]
        lines += [row for line in self.lines for row in texts.paragraph(line, indent="    ")]
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        gap = " " if self.matrix is not None else "  "
        rows = [gap.join(map(str.rjust, row, widths)) for row in self.table]
        parts = [printable("\n".join(lines)), self.characters, printable("\n".join(rows))]
        return "\n\n".join(filter(None, parts))

    def __str__(self) -> str:
        return self.in_characters(self.title)

    def __repr__(self) -> str:
        return f"<Step: {self.title}>"

    def _repr_svg_(self) -> str:
        scene = scenes.stacked(list(self.blocks(self.title)), _GAP, align=0).padded(14)
        return pictures.encoded([scene], self.title, "svg").decode()


class Working(Sequence[Step]):
    """The steps by which ``answer`` was reached. It prints as text, and draws itself in Jupyter."""

    def __init__(self, title: str, steps: Sequence[Step], answer: Any) -> None:
        self.title, self._steps, self.answer = title, steps, answer

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._steps[index]

    def __len__(self) -> int:
        return len(self._steps)

    def to_json(self) -> list[dict[str, Any]]:
        """The ``steps`` of the command's JSON."""
        return [step.to_json() for step in self]

    def __str__(self) -> str:
        numbered = (step.in_characters(f"{n}. {step.title}") for n, step in enumerate(self, 1))
        return "\n\n".join([self.title, *numbered])

    def __repr__(self) -> str:
        return f"<Working: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.handout("svg").decode()

    def handout(self, ending: str) -> bytes:
        """The file in one of `pictures.FORMATS`: pages of A4 in PDF and TikZ, else one picture."""
        if ending in ("svg", "png"):
            pages = [self._pages(None)[0].padded(24)]
        else:
            pages = [page.padded(48) if ending == "tex" else page for page in self._pages(_HEIGHT)]
        return pictures.encoded(pages, self.title, ending, on_a4=True)

    def _pages(self, height: float | None) -> list[Scene]:
        """A step starts a new page if that keeps it whole."""
        pages = [[scenes.line(self.title, 22, bold=True)]]

        def height_of(blocks: Sequence[Scene]) -> float:
            return sum(block.height + _GAP for block in blocks) - _GAP

        for number, step in enumerate(self, 1):
            blocks = [Scene(0, 0), *step.blocks(f"{number}. {step.title}")]
            is_whole = height is None or height_of(blocks) <= 0.75 * height
            for kept in [blocks] if is_whole else [blocks[:3], *([block] for block in blocks[3:])]:
                if height and height_of([*pages[-1], *kept]) > height:
                    pages.append([])
                pages[-1] += kept
        columns = (scenes.stacked(page, _GAP, align=0) for page in pages)
        return [
            Scene(max(WIDTH, each.width), max(height or 0, each.height), [Inset((0, 0), each)])
            for each in columns
        ]


def _typeset(line: str) -> str:
    """A formula with the signs of print, in place of those that algebra systems read."""
    line = re.sub(r"(?<=\d)\*(?=\d)", "×", line.replace(" >= ", " ≥ ").replace(" - ", " – "))
    return re.sub(r"(?<=\d)\*(?=[a-z])", " ", re.sub(r"(?<=\([kn])-(?=\d)", "–", line))


def _table(rows: Sequence[Sequence[str]], is_matrix: bool) -> Scene:
    """As large as fits. A matrix gets brackets, and its zeros are faint."""
    if is_matrix and len(rows[0]) > _WIDE:
        rows = [[heading.lstrip(ascii_uppercase) for heading in rows[0]], *rows[1:]]
    pad = 0.15 if is_matrix else 1.2
    widths = [
        pad + max(scenes.text_width(entry, 1) for entry in each) for each in zip(*rows, strict=True)
    ]
    if is_matrix:
        widths[1:] = [max(1.5 * (len(widths) <= _WIDE), *widths[1:], 0)] * (len(widths) - 1)
        widths[0] += 0.6
    size = min(_TYPE, (WIDTH - 8) / sum(widths))
    edges, pitch = size * np.cumsum([0, *widths]), (1.4 if is_matrix else 1.6) * size
    scene = Scene(float(edges[-1]) + 6, pitch * len(rows) + 4)
    for y, row in enumerate(rows):
        for x, entry in enumerate(row):
            is_heading = not (x and y)
            ink = palette.FAINT if is_heading else palette.INK
            if is_matrix and not is_heading:
                ink = palette.RIM if entry == "0" else palette.RED if entry[0] == "-" else ink
            at = float(edges[x] + edges[x + 1]) / 2, pitch * (y + 0.5)
            shown = entry.replace("-", "–", entry.startswith("-"))
            scene.shapes.append(
                Words(at, shown, size * (0.85 if is_matrix and is_heading else 1), ink)
            )
    left, right, bottom = float(edges[1]), float(edges[-1]), pitch * len(rows)
    rules = [[[0, pitch], [right, pitch]], [[left, 0], [left, bottom]]]
    if is_matrix:
        rules = [[[x, pitch], [x, bottom]] for x in (left - 2, right + 2)]
        for side, inwards in ((left - 2, 5), (right + 2, -5)):
            rules += [[[side, end], [side + inwards, end]] for end in (pitch, bottom)]
    scene.shapes.append(Lines(np.array(rules, float), palette.INK if is_matrix else palette.RIM, 1))
    return scene


def matrix_step(
    title: str, prose: str, rows: Sequence[str], columns: Sequence[str], entries: Any, **more: Any
) -> Step:
    """``rows`` and ``columns`` are the headings."""
    matrix = [list(map(str, row)) for row in entries]
    table = [["", *columns], *([name, *row] for name, row in zip(rows, matrix, strict=True))]
    return Step(title, prose, table=table, matrix=matrix, **more)


class Sketch(Chart):
    """A board with pieces in colours of their own, and with words and colours in other cells.

    Each of ``pieces`` is its cells, its colour, and the sign that text writes in it. ``over`` is
    drawn on the picture of a flat board, in the lengths of `centres`.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        pieces: Sequence[tuple[Sequence[Cell], Colour, str]] = (),
        cells: Mapping[Cell, tuple[Colour, str]] | None = None,
        caption: str = "",
        over: Sequence[scenes.Shape] = (),
    ) -> None:
        super().__init__(puzzle, caption, [Placement("", tuple(own)) for own, _, _ in pieces])
        self._pieces, self._over, cells = pieces, over, cells or {}
        self._cells = dict(zip(self.numbers(list(cells)).tolist(), cells.values(), strict=True))
        self.words = {cell: word for cell, (_, word) in self._cells.items() if word}

    @cached_property
    def colours(self) -> Colours:
        table = [*(colour for _, colour, _ in self._pieces), palette.BARE]
        colours: Colours = np.array(table, np.uint8)[self.cover.owners]
        for cell, (colour, _) in self._cells.items():
            colours[cell] = colour
        return colours

    def marks(self) -> list[Mark]:
        return []

    def key(self) -> list[Entry]:
        return []

    def glyphs(self, stencil: Stencil) -> Glyphs:
        glyphs = self.spread([sign for _, _, sign in self._pieces], stencil)
        for cell, word in self.words.items():
            glyphs[cell] = (word if len(word) <= stencil.width else word[0]).center(stencil.width)
        return glyphs

    def scene(self, unit: float) -> Scene:
        board = scenes.beside(painting.layers(self, unit), 0)
        corner = painting.margin(unit), painting.margin(unit)
        board.shapes.append(Inset(corner, Scene(0, 0, list(self._over))))
        caption = scenes.line(self.caption, _TYPE - 2, palette.INK)
        return scenes.stacked([board, caption], 0) if self.caption else board


def centres(puzzle: Puzzle, cells: Any, unit: float) -> Any:
    return lattice_of(puzzle.grid).centres(np.asarray(cells)) * unit


def unit_for(puzzle: Puzzle, room: float, largest: float) -> float:
    """The side of a cell with which the board is at most ``room`` wide, and high."""
    extent = puzzle.board.extent
    width, height = lattice_of(puzzle.grid).size(*extent[-2:])
    return min(largest, room / (1 + max(width * int(np.prod(extent[:-2])), height)))


def figures(sketches: Sequence[Sketch], unit: float, colour: bool) -> dict[str, Any]:
    """The fields of a `Step` that show ``sketches``."""
    return {
        "drawings": [sketch.scene(unit) for sketch in sketches],
        "characters": texts.written(Figure("", sketches), colour),
    }
