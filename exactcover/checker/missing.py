"""Theorems on the rectangles that have a tiling with one cell missing: see docs/sizes.md.

Such a board is given by its *margins*: the rows above and below the missing cell, and the columns
to its left and right. A *class* of boards has a `Side` for each margin; they step independently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TypeAlias, TypeVar

from exactcover.checker import boxes, certificates, statements, theorems, tilings
from exactcover.checker.boxes import Colouring, Orbit
from exactcover.checker.terms import (
    Document,
    Limits,
    Puzzle,
    Rejected,
    Side,
    bounded,
    counted,
    listed,
    wholes,
    within,
)
from exactcover.checker.theorems import Joins, side_of

T = TypeVar("T")
Margins: TypeAlias = tuple[T, T, T, T]
Exclusion: TypeAlias = Callable[[Side, Side, Side, Side], bool]  # of a class, as it lies

MOST_SIDE = 64  # of a prime, and of a board in the table
_IN_TABLE = "The theorem settles every rectangle, whichever cell is missing."
_UP_TO = "The theorem settles every rectangle with sides up to {}, whichever cell is missing."
_LEFT_OPEN = " Some larger ones are left open."


def check_theorem(puzzle: Puzzle, document: Document, limits: Limits) -> str:
    """``puzzle`` supplies the pieces."""
    whole_ones = Document(document["rectangles"])
    with within("with no cell missing"):
        if (whole_ones["format"], whole_ones["version"]) != ("exactcover-theorem", 1):
            raise Rejected("this is no theorem of version 1")
        theorems.check_theorem(puzzle, whole_ones, limits)
    if whole_ones.fields.keys() - whole_ones.read:
        document.read.remove("rectangles")
    plain = [(side_of(m), side_of(n)) for m, n in whole_ones["primes"]]
    table = _Table(puzzle, Joins(plain, MOST_SIDE), limits)
    n_primes = table.add_primes(document)
    table.add_exclusions(document)
    joined = f"those joined from whole rectangles and {counted(n_primes, 'prime')}"
    if not document.flag("complete"):
        most = document.whole("settled", 0, MOST_SIDE)
        pairs = [(Side(x), Side(y)) for x in range(most) for y in range(most - x)]
        table.check_settled(pairs)
        if document.get("statement") not in (None, _UP_TO.format(most) + _LEFT_OPEN):
            raise Rejected("the statement is not that of an incomplete theorem with this reach")
        found = f"up to {most}x{most} with a cell missing, the pieces tile {joined}, and no others"
        return f"{found}; other sizes are left open"
    start = document.whole("start", 1, MOST_SIDE // 2 - 1)
    period = document.whole("period", 1, MOST_SIDE // 2 - start)
    sides = [Side(x, period * (x >= start)) for x in range(start + period)]
    table.check_settled(list(product(sides, sides)))
    if document.get("statement", _IN_TABLE) != _IN_TABLE:
        place = [min(x, start + (x - start) % period) for x in range(10_000 + period)]

        def tiled(a: int, b: int, c: int, d: int) -> bool:
            return table.is_joined(place[a], place[b], place[c], place[d])

        statements.check_missing(document["statement"], tiled, start, period, table.flips, limits)
    return f"for all sizes with a cell missing, the pieces tile {joined}, and no others"


class _Table:
    def __init__(self, puzzle: Puzzle, joins: Joins, limits: Limits) -> None:
        self.puzzle, self.joins, self.limits = puzzle, joins, limits
        self.shapes = boxes.shapes_of(puzzle)
        if not boxes.is_kept(self.shapes, lambda row, column: (column, -row)):
            raise Rejected("a theorem with a missing cell is about pieces that may be turned")
        self.flips = boxes.is_kept(self.shapes, lambda row, column: (row, -column))
        self.exclusions: list[Exclusion] = []
        self._primes: dict[tuple[int, int], set[tuple[int, int]]] = {(1, 1): {(0, 0)}}
        self._cells: dict[tuple[int, int], list[int]] = {}

    def images(self, margins: Margins[T]) -> Iterator[Margins[T]]:
        """The same board, turned and flipped as the pieces may be."""
        a, b, c, d = margins
        for _ in range(4):
            yield a, b, c, d
            if self.flips:
                yield a, b, d, c
            a, b, c, d = c, d, b, a

    def is_joined(self, a: int, b: int, c: int, d: int) -> bool:
        """Whether straight cuts divide the board into one prime and whole rectangles."""
        size = a + b + 1, c + d + 1
        if size not in self._cells:
            self._cells[size] = rows = self._by_cuts(*size)
            for row, column in self._primes.get(size, ()):
                rows[row] |= 1 << column
        return bool(self._cells[size][a] >> c & 1)

    def _by_cuts(self, m: int, n: int) -> list[int]:
        """For each row, the bits of the cells that may be missing, if the board is not a prime."""
        self.limits.check()
        rows = [0] * m
        for k in (k for k in range(1, m) if self.joins.has(k, n)):
            self.is_joined(0, m - k - 1, 0, n - 1)
            for row, bits in enumerate(self._cells[m - k, n]):
                rows[row] |= bits
                rows[row + k] |= bits
        for k in (k for k in range(1, n) if self.joins.has(m, k)):
            self.is_joined(0, m - 1, 0, n - k - 1)
            for row, bits in enumerate(self._cells[m, n - k]):
                rows[row] |= bits | bits << k
        return rows

    def add_primes(self, document: Document) -> int:
        primes = [wholes(entry, "a prime", 4) for entry in document.listed("primes")]
        proofs = document.listed("tilings", len(primes))
        for (m, n, r, c), tiling in zip(primes, proofs, strict=True):
            if not (1 <= r <= m <= MOST_SIDE and 1 <= c <= n <= MOST_SIDE):
                raise Rejected(f"a prime has sides up to {MOST_SIDE}, and a cell within them")
            board, name = self._board(m, n, r, c), f"{m}x{n} without ({r},{c})"
            with within(f"the tiling of {name}"):
                tilings.check_tiling(board, listed(tiling, "it"), self.limits)
            if (r - 1, c - 1) in self._primes.get((m, n), ()):
                raise Rejected(f"the prime {name} comes twice")
            for a, b, x, y in self.images((r - 1, m - r, c - 1, n - c)):
                self._primes.setdefault((a + b + 1, x + y + 1), set()).add((a, x))
        for m, n, r, c in primes:
            if self._by_cuts(m, n)[r - 1] >> c - 1 & 1:
                raise Rejected(f"{m}x{n} without ({r},{c}) is not prime: it is joined from others")
        return len(primes)

    def add_exclusions(self, document: Document) -> None:
        kinds = {
            "colourings": self._colouring,
            "edges": self._edge,
            "windows": self._window,
            "strips": self._strip,
        }
        for key, checked in kinds.items():
            self.exclusions += map(checked, document.listed(key))

    def check_settled(self, pairs: Sequence[tuple[Side, Side]]) -> None:
        """Each class with two of these pairs as its margins is all joined, or all ruled out."""
        for (a, b), (c, d) in product(pairs, repeat=2):
            if a > min(b, c, d):  # then it is a turn of one that is not passed over
                continue
            self.limits.check()
            if self.is_joined(a.first, b.first, c.first, d.first):
                rows, columns = _span(a, b), _span(c, d)
                _, *blocks = product(rows, columns)  # those that a step adds to the first board
                if all(self.joins.has(*block) for block in blocks):
                    continue
            elif any(
                each(*image) for each in self.exclusions for image in self.images((a, b, c, d))
            ):
                continue
            margins = ", ".join(f"{x}+{step}k" if step else str(x) for x, step in (a, b, c, d))
            raise Rejected(f"nothing settles the boards with the margins {margins}")

    def _board(self, m: int, n: int, r: int, c: int) -> Puzzle:
        return self.puzzle._replace(extent=(m, n), missing=frozenset({(r, c)}))

    def _colouring(self, entry: object) -> Exclusion:
        colouring = Colouring(Document(entry), self.shapes, self.limits)
        height, width = colouring.period
        wrong = cache(lambda rows, columns, r, c: colouring.excludes(rows, columns, [(r, c)]))
        return lambda a, b, c, d: wrong(_span(a, b), _span(c, d), a.first % height, c.first % width)

    def _edge(self, entry: object) -> Exclusion:
        lengths = boxes.edge_lengths(self.shapes, depth := side_of(entry), self.limits)
        first_of = cache(lengths.first_of)
        return lambda a, _, c, d: a.first >= depth and first_of(_span(c, d)) is None

    def _strip(self, entry: object) -> Exclusion:
        width = side_of(entry)

        @cache
        def halves(row: int) -> tuple[Orbit, Orbit]:
            return boxes.strip_halves(self.shapes, (width,), self.limits, (), [(0, row)])

        def excludes(a: Side, b: Side, c: Side, d: Side) -> bool:
            if _span(c, d) != Side(width):
                return False
            before, after = halves(c.first)
            reached = frozenset().union(*map(before.at, before.places(a)))
            return all(reached.isdisjoint(after.at(n + 1)) for n in after.places(b))

        return excludes

    def _window(self, entry: object) -> Exclusion:
        """The cells near the missing one cannot be covered, however the board goes on."""
        window, most = Document(entry), MOST_SIDE - 1
        radius, given = window.whole("radius", 0, most), window.listed("margins", 4)
        walls = [None if x is None else bounded(x, "a margin", 0, most) for x in given]
        spans = (
            max(axis) - min(axis) for shape in self.shapes for axis in zip(*shape, strict=True)
        )
        reach = max(spans, default=0)
        a, b, c, d = (radius + reach if x is None else x for x in walls)
        up, down, left, right = (radius if x is None else x for x in walls)
        optional = frozenset(
            (a + 1 + y, c + 1 + x)
            for y, x in product(range(-a, b + 1), range(-c, d + 1))
            if not (-up <= y <= down and -left <= x <= right)
        )
        board = self._board(a + b + 1, c + d + 1, a + 1, c + 1)._replace(optional=optional)
        with within(f"the window {walls}"):
            certificates.check_certificate(board, Document(window["certificate"]), self.limits)
        return lambda *margins: all(
            side.first >= radius if wall is None else side == Side(wall)
            for side, wall in zip(margins, walls, strict=True)
        )


def _span(before: Side, after: Side) -> Side:
    """The side that has these margins. Each step is 0, or the table's one period."""
    return Side(before.first + 1 + after.first, before.step or after.step)
