"""The figures of proofs: a certificate's marks, cases or walk, and a theorem's table of sizes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement, islice, product
from math import pi, prod
from typing import Any

import numpy as np

from exactcover.pictures import palette
from exactcover.pictures.characters import Glyphs, Stencil
from exactcover.pictures.charts import Chart, Entry, Figure, HoleChart, MarkedChart, Style
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.places import SYMBOLS
from exactcover.pictures.scenes import Discs, Lines, Patch, Scene, Shape, Words, polygon
from exactcover.pictures.tilings import TilingChart
from exactcover.tiling.certificate import Case, Certificate, Walk
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.sizes import Sizes

_MARKS = {
    1: Entry("marked", palette.ORANGE, "●", "dot"),
    -1: Entry("next to a marked cell", palette.SKY, "○", "ring"),
}
_DEAD = Entry("nothing fits here", palette.RED, "×", "cross", palette.PAPER)
_GAP = Entry("left open", palette.PAPER, "○", "ring")
_MOVE_COLOURS = (palette.BLUE, palette.RED, palette.GREEN, *palette.PIECES[6:], palette.ORANGE)
_CASE_TONES = 5  # the colours before red, which is for the dead cell
_FEW_NUMBERS = 8  # that the key lists
_PLAIN_CELLS = 40_000  # a proof that marks nothing shows no board that is larger
_MOST_DRAWN_POINTS = 8  # in the diagram of a walk: with more, arrows would run through them
_POINT_RADIUS = 13  # pixels
_BEND = 11  # pixels by which the first move's arrows curve, so that opposite ones stay apart
_SIDE = 24  # of the table: with its headings it fills 80 columns
_MOST_PRIMES = 8
_MOST_EXAMPLES = 3
_PRIME = Entry("prime", palette.ORANGE, "P")
_ENTRIES = {
    True: Entry("tileable", palette.GREEN, "●", "dot", palette.PAPER),
    False: Entry("not tileable", palette.BARE, "·", "cross", palette.RIM),
    None: Entry("open", palette.YELLOW, "?"),
}
_ANY_CELL = _ENTRIES[True]._replace(label="any cell may be missing")
_SOME = Entry("only some cells", palette.ORANGE, "○", "ring")
_NO_CELL = _ENTRIES[False]._replace(label="no cell")


def figure(proof: Certificate, style: Style) -> Figure:
    puzzle, title = proof.subject, "Why there is no tiling"
    is_plain = style.as_text and not (proof.marks or proof.cases)
    if is_plain or not isinstance(puzzle, Puzzle) or puzzle.family:
        return Figure(title, argument=proof.argument)
    if proof.walk:
        chart = WalkChart(puzzle, proof, proof.walk)
        return Figure(title, [chart], argument=proof.argument, diagram=diagram(proof.walk))
    places = prod(puzzle.board.extent)
    charts = [ProofChart(puzzle, proof)] if proof.marks or places <= _PLAIN_CELLS else []
    cases = [CaseChart(puzzle, case) for case in proof.cases]
    return Figure(title, charts, cases, proof.argument)


class ProofChart(MarkedChart):
    def __init__(self, puzzle: Puzzle, certificate: Certificate) -> None:
        super().__init__(puzzle)
        self.numbered = certificate.numbered
        cells_of: dict[int, list[tuple[int, ...]]] = {}
        for cell, mark in certificate.marks.items():
            cells_of.setdefault(mark, []).append(cell)
        values = sorted(cells_of, reverse=not self.numbered)
        entries = [_MARKS[value] for value in values if not self.numbered] or [
            Entry(str(value), _weight_colour(value, values), str(value), order=number)
            for number, value in enumerate(values)
        ]
        self.groups = [
            (entry, self.numbers(cells_of[value]))
            for entry, value in zip(entries, values, strict=True)
        ]

    def key(self) -> list[Entry]:
        if self.numbered and len(self.groups) > _FEW_NUMBERS:
            return self.board_key()
        return super().key()

    def glyphs(self, stencil: Stencil) -> Glyphs:
        glyphs = super().glyphs(stencil)
        if not self._numbers_fit(stencil):
            for number, (_, cells) in enumerate(self.groups):
                glyphs[cells] = _symbol(number).center(stencil.width)
        return glyphs

    def text_key(self, stencil: Stencil) -> list[Entry]:
        if not self.numbered:
            return super().text_key(stencil)
        key = [entry for entry in self.board_key() if entry.sign]
        if not self._numbers_fit(stencil):
            key += [
                e._replace(sign=_symbol(n), label=f"is {e.label}")
                for n, (e, _) in enumerate(self.groups)
            ]
        if sum(len(cells) for _, cells in self.groups) < self.bare.sum():
            key.append(Entry("is 0", sign="·"))
        return key

    def _numbers_fit(self, stencil: Stencil) -> bool:
        return all(len(entry.sign) <= stencil.width for entry, _ in self.groups)


def _symbol(number: int) -> str:
    return SYMBOLS[number] if number < len(SYMBOLS) else "?"


def _weight_colour(value: int, values: list[int]) -> Colour:
    """Warm above 0 and cool below, and deeper further from it. ``values`` rise."""
    if value > 0:
        return palette.mixed(palette.BARE, palette.ORANGE, 0.25 + 0.75 * value / values[-1])
    return palette.mixed(palette.BARE, palette.SKY, 0.25 + 0.75 * value / values[0])


class CaseChart(MarkedChart):
    """The pieces that a case places, numbered in order, and the cell that ends it."""

    def __init__(self, puzzle: Puzzle, case: Case) -> None:
        super().__init__(puzzle, case.caption, [*puzzle.given, *case.placements])
        self.case = case
        self.groups = [(_DEAD, self.numbers(case.dead)), (_GAP, self.numbers(case.gaps))]

    @cached_property
    def colours(self) -> Colours:
        """A piece keeps its colour through the cases that share it."""
        colours, turns = super().colours, self.cover.owners - len(self.puzzle.given)
        colours[turns >= 0] = palette.categories(turns[turns >= 0] % _CASE_TONES)
        return colours

    @cached_property
    def words(self) -> dict[int, str]:
        firsts = self.cover.firsts[len(self.puzzle.given) :].tolist()
        numbers = self.shown_numbers
        turns = {
            cell: f"{turn}:{numbers[cell]}" if cell in numbers else str(turn)
            for turn, cell in enumerate(firsts, 1)
        }
        return self.labels() | numbers | turns

    def glyphs(self, stencil: Stencil) -> Glyphs:
        glyphs = super().glyphs(stencil)
        for number in range(len(self.case.placements)):
            sign = str(number + 1)
            sign = sign if len(sign) <= stencil.width else _symbol(number - 9)
            under = self.cover.owners == number + len(self.puzzle.given)
            glyphs[under] = sign.center(stencil.width)
        return glyphs


class WalkChart(ProofChart):
    """The boundary in the colours of its moves, with the point and the total at each corner."""

    def __init__(self, puzzle: Puzzle, proof: Certificate, walk: Walk) -> None:
        super().__init__(puzzle, proof)
        self.walk = walk
        start = self.numbers([walk.strides[0].cell])
        self.groups = [(_MARKS[1]._replace(label="the walk starts and ends here"), start)]
        lattice = lattice_of(self.board.grid)
        ends = np.array([lattice.side(each.cell, each.outside) for each in walk.strides])
        for stride, (x, y) in zip(walk.strides, ends[:, 0].tolist(), strict=True):
            self.corner_words[x, y] = state_name(walk, stride.point, stride.total)
        self._ends = lattice.lengths(ends)

    def edges(self) -> list[tuple[Any, Colour]]:
        moves = np.array([stride.move for stride in self.walk.strides])
        return [(self._ends[moves == n], move_colour(n)) for n in range(len(self.walk.moves))]

    def key(self) -> list[Entry]:
        moves = enumerate(self.walk.moves)
        key = [Entry(f"going {move.name}, or back", move_colour(n)) for n, move in moves]
        return key + super().key()


def state_name(walk: Walk, point: int, total: int) -> str:
    return walk.point_name(point) + str(total) * (walk.modulus > 1)


def move_colour(number: int) -> Colour:
    return _MOVE_COLOURS[number % len(_MOVE_COLOURS)]


def diagram(walk: Walk) -> Scene | None:
    """The points on a circle, and an arrow for each move that changes the point or the total."""
    n_points = len(walk.moves[0].to)
    if n_points > _MOST_DRAWN_POINTS:
        return None
    radius = 50 + 14 * n_points
    middle = radius + 5 * _POINT_RADIUS
    cycles = min((move.cycles() for move in walk.moves), key=len)  # so arrows join neighbours
    seats = np.argsort(np.concatenate(cycles))
    outwards = np.exp(1j * pi * (2 * seats / n_points - 0.5))  # as complex numbers
    points = middle * (1 + 1j) + radius * outwards
    arrows: list[Shape] = []
    labels: list[Shape] = []
    share = np.linspace(0, 1, 60)
    for number, move in enumerate(walk.moves):
        colour = move_colour(number)
        for start, (end, amount) in enumerate(zip(move.to, move.add, strict=True)):
            chord = points[end] - points[start]
            bend = -1j * chord / (abs(chord) or 1) * _BEND * (1 + number)
            path = points[start] + chord * share + 4 * bend * share * (1 - share)
            if start == end:
                out = outwards[start] * np.exp(1.2j * (number - (len(walk.moves) - 1) / 2))
                path = points[start] + 1.3 * _POINT_RADIUS * out * (1 - np.exp(2j * pi * share))
            if start != end or amount:
                clear = np.minimum(abs(path - points[start]), abs(path - points[end]))
                arrows += _arrow(path := path[clear > _POINT_RADIUS + 1], colour)
            if amount:
                at = path[len(path) * 2 // 5]
                labels.append(Discs(_pairs([at]), 10, palette.PAPER))
                labels.append(Words((at.real, at.imag), f"+{amount}", 12, colour, bold=True))
    labels.append(Discs(_pairs(points), _POINT_RADIUS, palette.BARE, palette.INK))
    labels += [Words((at.real, at.imag), walk.point_name(n), 14) for n, at in enumerate(points)]
    return Scene(2 * middle, 2 * middle, [*arrows, *labels])


def _arrow(path: Any, colour: Colour) -> list[Shape]:
    heading = (path[-1] - path[-3]) / abs(path[-1] - path[-3])
    head = _pairs(path[-1] + heading * np.array([1, -9 + 4j, -9 - 4j]))
    shaft = _pairs(path[:-1])
    return [
        Lines(np.stack([shaft[:-1], shaft[1:]], axis=1), colour, 1.8),
        Patch((0, 0), polygon(head), colour),
    ]


def _pairs(points: Any) -> Any:
    return np.column_stack([np.real(points), np.imag(points)])


def of_sizes(sizes: Sizes, style: Style) -> Figure:
    title = "Which rectangles have a tiling" + " with one cell missing" * sizes.missing
    table, examples, primes = SizeTable(sizes), _examples(sizes), _primes(sizes)
    if not style.as_text:
        argument = " ".join([sizes.statement, *sizes.reasons])
        return Figure(title, [table], [*examples, *primes], argument)
    first = "The primes:"
    if len(primes) < len(sizes.primes):
        first = f"The first {len(primes)} of the {len(sizes.primes)} primes:"
    blocks: list[str | Sequence[Chart]] = [[table], "\n".join(sizes.reasons)]
    for heading, charts in (("Which cell may be missing:", examples), (first, primes)):
        blocks += [heading, charts] if charts else []
    return Figure(title, argument=sizes.statement, blocks=blocks)


def _primes(sizes: Sizes) -> list[TilingChart]:
    """With a cell missing there may be hundreds, so only the first few."""
    drawn = list(sizes.tilings.items())[: _MOST_PRIMES if sizes.missing else None]
    charts = [TilingChart(tiling, None, f"{m}×{n}", 0) for (m, n, *_), tiling in drawn]
    for chart in charts if sizes.missing else ():
        chart.is_one_piece = False  # which would hide the missing cell
    return charts


def _examples(sizes: Sizes) -> list[HoleChart]:
    """The first sizes from 3×3 on at which it matters which cell is missing."""
    sides = range(3, _SIDE // 2 + 1) if sizes.missing else ()
    pairs = sorted(combinations_with_replacement(sides, 2), key=prod)
    first = islice((size for size in pairs if _entry(sizes, *size) is _SOME), _MOST_EXAMPLES)
    return [HoleChart(sizes.holes(m, n), f"{m}×{n}") for m, n in first]


def _entry(sizes: Sizes, m: int, n: int) -> Entry:
    if not sizes.missing:
        return _PRIME if (min(m, n), max(m, n)) in sizes.tilings else _ENTRIES[sizes.tileable(m, n)]
    holes = sizes.holes(m, n)
    if holes.undecided:
        return _ENTRIES[None]
    return {0: _NO_CELL, m * n: _ANY_CELL}.get(len(holes), _SOME)


class SizeTable(MarkedChart):
    """Drawn as a board, whose first row and column are the headings."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__(Puzzle(f"{_SIDE + 1}x{_SIDE + 1}", []))
        entries = [_PRIME, *_ENTRIES.values()]
        if sizes.missing:
            entries = [_ANY_CELL, _SOME, _NO_CELL, _ENTRIES[None]]
        cells: dict[Entry, list[int]] = {entry: [] for entry in entries}
        for m, n in product(range(1, _SIDE + 1), repeat=2):
            cells[_entry(sizes, m, n)].append(m * (_SIDE + 1) + n)
        self.groups = [(entry, np.array(numbers, np.int64)) for entry, numbers in cells.items()]

    def labels(self) -> dict[int, str]:
        sides = range(1, _SIDE + 1)
        return {place: str(side) for side in sides for place in (side, side * (_SIDE + 1))}

    def ground(self) -> palette.Colours:
        return np.full((self.board.size, 3), palette.PAPER, np.uint8)

    def text_key(self, stencil: Stencil) -> list[Entry]:
        return [entry._replace(colour=None) for entry in self.key()]

    def lines(self) -> list[str]:
        """Without the outlines that a board has, which would leave no room for the headings."""
        signs = np.full(self.board.size, "", object)
        for entry, numbers in self.groups:
            signs[numbers] = entry.sign
        signs[list(self.labels())] = list(self.labels().values())
        rows = signs.reshape(_SIDE + 1, _SIDE + 1).tolist()
        return ["".join(f"{sign:>3}" for sign in row) for row in rows]
