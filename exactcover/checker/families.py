"""Certificates that no member of a family of boxes has a tiling, as docs/sizes.md specifies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from exactcover.checker import boxes
from exactcover.checker.boxes import Colouring
from exactcover.checker.terms import Cell, Document, Family, Limits, Rejected, Side

MOST_PERIOD = 10_000  # each residue of N is checked by itself


def check_family(family: Family, document: Document, limits: Limits) -> str:
    puzzle = family.puzzle
    if puzzle.optional != frozenset() or puzzle.leave or puzzle.wrap:
        raise Rejected("a proof for every N is for boxes that do not wrap and have no open cells")
    if document.listed("sides") != [list(side) for side in family.sides]:
        raise Rejected("the certificate was made for another family of boards")
    if len(set(map(tuple, family.removed))) < len(family.removed):
        raise Rejected("a removed cell is named twice")
    if {_at(cell, 0) for cell in family.removed} != puzzle.missing or any(
        not 0 <= x.step <= side.step
        for cell in family.removed
        for x, side in zip(cell, family.sides, strict=True)
    ):
        raise Rejected("a removed cell does not stay on the board")
    parts = [family, *_coincidences(family)]
    match document["kind"]:
        case "strip":
            growing = [axis for axis, side in enumerate(family.sides) if side.step]
            if len(growing) != 1:
                raise Rejected("the board is not a strip: more than one side grows")
            for part in parts:
                _check_strip(part, growing[0], limits)
            found = "the strip's automaton cannot end at any of these lengths"
        case "colouring":
            _check_colourings(parts, document, limits)
            found = (
                "under a periodic colouring, the board's total is never one that pieces add up to"
            )
        case _:
            raise Rejected("a certificate for a family of boards is 'strip' or 'colouring'")
    first = "x".join(str(side.first) for side in family.sides)
    return f"no board of the family from {first} on has a tiling: {found}"


def _at(coordinates: Sequence[Side], n: int) -> Cell:
    return tuple(first + step * n for first, step in coordinates)


def _coincidences(family: Family) -> Iterator[Family]:
    """Each member in which two removed cells are one, as a family that does not grow.

    The arguments for all N take the cells to be distinct, so they prove nothing about these.
    """
    moving = [cell for cell in family.removed if any(x.step for x in cell)]
    members = set()
    for one, other in product(moving, family.removed):
        for x, y in zip(one, other, strict=True):
            n = (y.first - x.first) // (x.step - y.step) if x.step != y.step else -1
            if n >= 0 and _at(one, n) == _at(other, n):
                members.add(n)
    for n in sorted(members):
        cells = [list(map(Side, cell)) for cell in {_at(cell, n) for cell in family.removed}]
        yield Family(family.puzzle, list(map(Side, _at(family.sides, n))), cells)


def _check_strip(family: Family, axis: int, limits: Limits) -> None:
    def turned(cell: Cell, origin: int = 0, first_slice: int = 0) -> Cell:
        across = (x - origin for x in (*cell[:axis], *cell[axis + 1 :]))
        return cell[axis] - origin - first_slice, *across

    shapes = [list(map(turned, shape)) for shape in boxes.shapes_of(family.puzzle)]
    side, section = family.sides[axis], turned(_at(family.sides, 0))[1:]
    fixed = [turned(_at(cell, 0), 1) for cell in family.removed if not cell[axis].step]
    if not (moving := [cell for cell in family.removed if cell[axis].step]):
        length = boxes.strip_lengths(shapes, section, limits, fixed).first_of(side)
    elif len({cell[axis].step for cell in moving}) > 1:
        raise Rejected("the removed cells that move along a strip must all move alike")
    else:
        first, step = min(cell[axis] for cell in moving)
        later = [turned(_at(cell, 0), 1, first - 1) for cell in moving]
        before, after = boxes.strip_halves(shapes, section, limits, fixed, later)
        length = None
        for n in range(len(before.terms) * len(after.terms)):  # by then the pair of sets repeats
            limits.check()
            slices, whole_length = first - 1 + step * n, side.first + side.step * n
            if not before.at(slices).isdisjoint(after.at(whole_length - slices)):
                length = length or whole_length
    if length is not None:
        raise Rejected(f"the strip's automaton has a way to end at length {length}")


def _check_colourings(parts: Sequence[Family], document: Document, limits: Limits) -> None:
    if parts[0].puzzle.grid != "square":
        raise Rejected("periodic colourings are for the square grid")
    period, shapes = document.whole("period", 1, MOST_PERIOD), boxes.shapes_of(parts[0].puzzle)
    colourings = [Colouring(entry, shapes, limits) for entry in document.entries("colourings")]
    for family in parts:
        steps = {(axis, x.step * period) for cell in family.removed for axis, x in enumerate(cell)}
        # Under these, no removed cell changes its weight within a residue of N.
        steady = [c for c in colourings if not any(step % c.period[axis] for axis, step in steps)]
        for n in range(period):
            limits.check()
            rows, columns = (Side(first + step * n, step * period) for first, step in family.sides)
            removed = [tuple(x - 1 for x in _at(cell, n)) for cell in family.removed]
            if not any(each.excludes(rows, columns, removed) for each in steady):
                raise Rejected(f"no colouring rules out {rows.first}x{columns.first} and its class")
