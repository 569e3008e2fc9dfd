"""Theorems on which rectangles some pieces tile, as docs/sizes.md specifies them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from typing import TypeAlias

from exactcover.checker import boxes, certificates, statements, tilings
from exactcover.checker.boxes import Colouring, Shape
from exactcover.checker.terms import (
    Document,
    Limits,
    Puzzle,
    Rejected,
    Side,
    bounded,
    listed,
    within,
)

Size: TypeAlias = tuple[int, int]
Exclusion: TypeAlias = Callable[[Side, Side], bool]  # whether it rules out a class of rectangles

MOST_SIDE = 1024  # of the table of joins, which takes a tenth of a second at this size


class Joins:
    """The rectangles up to ``most`` a side that straight cuts divide into ``primes``."""

    def __init__(self, primes: Sequence[Size], most: int) -> None:
        self.most = most
        self._rows = [0] * (most + 1)  # bit n of entry m is set when m x n is such a rectangle
        every = (2 << most) - 1
        for m in range(1, most + 1):
            parts = sum({1 << a + b - m for a, b in primes if m in (a, b)}) & every
            for top in range(1, m // 2 + 1):
                parts |= self._rows[top] & self._rows[m - top]
            sums = 1
            while new := parts & ~sums:
                shift = (new & -new).bit_length() - 1
                while shift <= most:  # adds every multiple of the shortest new part
                    sums, shift = (sums | sums << shift) & every, 2 * shift
            self._rows[m] = sums

    def has(self, m: int, n: int) -> bool:
        return not m or bool(self._rows[m] >> n & 1)

    def has_all(self, rows: Side, columns: Side) -> bool:
        """The first rectangle is one, and so is each block that a step adds to it."""
        return all(self.has(m, n) for m in rows for n in columns)


def check_theorem(puzzle: Puzzle, document: Document, limits: Limits) -> str:
    """``puzzle`` supplies the pieces. Its board is replaced by each rectangle in turn."""
    if not isinstance(puzzle, Puzzle):
        raise Rejected("this is a theorem, and a problem with no board takes a list of options")
    shapes = _shapes(puzzle)
    primes = _primes(puzzle, document, limits)
    excludes = _exclusions(puzzle, shapes, document, limits)
    joined = "no rectangle"
    if primes:
        joined = "the rectangles joined from " + ", ".join(f"{m}x{n}" for m, n in primes)
    if not document.flag("complete"):
        if "statement" in document:
            _check_partial_statement(document, primes, excludes, limits)
        return f"the pieces tile {joined}, and each exclusion holds; other sizes are left open"
    start = document.whole("start", 1, MOST_SIDE - 1)
    period = document.whole("period", 1, MOST_SIDE - start)
    joins = Joins(primes, start + period)
    # A side below `start` stands alone, and the others go by their residue modulo `period`.
    sides = [Side(x, period if x >= start else 0) for x in reversed(range(1, start + period))]
    for rows, columns in combinations_with_replacement(sides, 2):
        limits.check()
        if not joins.has_all(rows, columns) and not excludes(rows, columns):
            m, n = (f"({x}+{step}k)" if step else str(x) for x, step in (columns, rows))
            raise Rejected(f"the theorem is not complete: nothing settles {m}x{n}")
    if "statement" in document:
        place = [min(x, start + (x - start) % period) for x in range(10_000 + 2 * MOST_SIDE)]
        statements.check_complete(
            document["statement"], lambda m, n: joins.has(place[m], place[n]), start, period, limits
        )
    return f"for all sizes, the pieces tile {joined}" + ", and no others" * bool(primes)


def _check_partial_statement(
    document: Document, primes: Sequence[Size], excludes: Exclusion, limits: Limits
) -> None:
    joins = Joins(primes, statements.SIDES_TRIED)

    def settled(m: int, n: int) -> bool:
        is_joined = max(m, n) <= joins.most and joins.has(m, n)
        return is_joined or excludes(Side(m), Side(n))

    if not statements.check_partial(document["statement"], primes, settled, limits):
        document.read.remove("statement")


def _exclusions(
    puzzle: Puzzle, shapes: Sequence[Shape], document: Document, limits: Limits
) -> Exclusion:
    """All the exclusions of a theorem, each checked. They hold for a rectangle either way round."""
    colourings = [Colouring(entry, shapes, limits) for entry in document.entries("colourings")]
    widths, depths = (map(side_of, document.listed(key)) for key in ("strips", "edges"))
    strips = {Side(width): boxes.strip_lengths(shapes, (width,), limits) for width in widths}
    edges = {depth: boxes.edge_lengths(shapes, depth, limits) for depth in depths}
    singles = set()
    for entry in document.entries("singles"):
        (m, n), certificate = _size(entry["size"]), Document(entry["certificate"])
        with within(f"the certificate for {m}x{n}"):
            certificates.check_certificate(puzzle._replace(extent=(m, n)), certificate, limits)
        singles.add((Side(m), Side(n)))

    def excludes(rows: Side, columns: Side) -> bool:
        automata = [lengths for depth, lengths in edges.items() if rows.first >= depth]
        if rows in strips:
            automata.append(strips[rows])
        return (
            any(colouring.excludes(rows, columns) for colouring in colourings)
            or any(lengths.first_of(columns) is None for lengths in automata)
            or (rows, columns) in singles
        )

    return lambda rows, columns: excludes(rows, columns) or excludes(columns, rows)


def _shapes(puzzle: Puzzle) -> Sequence[Shape]:
    extras = puzzle.missing, puzzle.colours, puzzle.wrap, puzzle.given, puzzle.leave
    plain_board = puzzle.optional == frozenset() and not any(extras) and not puzzle.has_marks
    free_pieces = all(
        piece.low == 0 and piece.high is None and piece.within is None and not piece.covers
        for piece in puzzle.pieces
    )
    if puzzle.grid != "square" or puzzle.rules or puzzle.where or not (plain_board and free_pieces):
        raise Rejected("a theorem is about plain rectangles of squares and unlimited pieces")
    shapes = boxes.shapes_of(puzzle)
    if not (
        boxes.is_kept(shapes, lambda r, c: (c, -r)) or boxes.is_kept(shapes, lambda r, c: (c, r))
    ):
        raise Rejected("a theorem is about pieces that may be turned")
    return shapes


def _primes(puzzle: Puzzle, document: Document, limits: Limits) -> list[Size]:
    primes = list(map(_size, document.listed("primes")))
    if primes != sorted({(min(size), max(size)) for size in primes}):
        raise Rejected("the primes are not sorted, once each, with the smaller side first")
    for (m, n), tiling in zip(primes, document.listed("tilings", len(primes)), strict=True):
        with within(f"the tiling of {m}x{n}"):
            tilings.check_tiling(puzzle._replace(extent=(m, n)), listed(tiling, "it"), limits)
    joins = Joins(primes, max((n for _, n in primes), default=0))
    for m, n in primes:
        for a, b in ((m, n), (n, m)):
            if any(joins.has(cut, b) and joins.has(a - cut, b) for cut in range(1, a)):
                raise Rejected(f"{m}x{n} is not prime: it is joined from the others")
    return primes


def _size(value: object) -> Size:
    m, n = map(side_of, listed(value, "a size", 2))
    return m, n


def side_of(value: object) -> int:
    return bounded(value, "a side", 1, MOST_SIDE)
