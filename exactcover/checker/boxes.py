"""Two arguments that rule out infinitely many boxes at once: colourings and strip automata.

Both take every piece to be available any number of times and anywhere. A limit on a piece or a rule
between pieces only takes tilings away, so what is ruled out here stays ruled out.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from exactcover.checker.geometry import Board, Placer
from exactcover.checker.terms import Cell, Document, Limits, Puzzle, Rejected, Side, wholes

T = TypeVar("T")
Shape: TypeAlias = Sequence[Cell]  # a piece in one orientation

_STATE_BYTES = 250  # a key, its slot in a dictionary, and a short list
_MEMBER_BYTES = 60  # of a set of states


def shapes_of(puzzle: Puzzle) -> Sequence[Shape]:
    """Every orientation of every piece, on a grid where each whole step is a translation."""
    if puzzle.grid not in ("square", "cube"):
        raise Rejected("a proof for every size is for squares or cubes")
    board = Board(puzzle)
    return sorted({form[0] for piece in puzzle.pieces for form in Placer(board, piece).forms})


def is_kept(shapes: Sequence[Shape], move: Callable[[int, int], Cell]) -> bool:
    """Whether a turn or a flip of the plane maps the shapes to themselves."""

    def normal(shape: Shape) -> frozenset[Cell]:
        top, left = min(shape)
        return frozenset((row - top, column - left) for row, column in shape)

    return {normal([move(*cell) for cell in shape]) for shape in shapes} == set(map(normal, shapes))


class Colouring:
    """Weights that repeat over the square grid, under which every placement weighs 0 modulo m."""

    def __init__(self, entry: Document, shapes: Sequence[Shape], limits: Limits) -> None:
        self.modulus = entry.whole("modulus", 2)
        self.weights = [wholes(row, "a row of weights") for row in entry.listed("weights")]
        if len({*map(len, self.weights)}) != 1 or not self.weights[0]:
            raise Rejected("a colouring has rows of weights of one length")
        self.period = len(self.weights), len(self.weights[0])
        for shape, (down, along) in product(shapes, product(*map(range, self.period))):
            limits.check()
            if self.weight((row + down, column + along) for row, column in shape):
                raise Rejected(f"a placement does not weigh a multiple of {self.modulus}")

    def weight(self, cells: Iterable[Cell]) -> int:
        """The total of some cells, which count from 0, modulo m."""
        height, width = self.period
        total = sum(self.weights[row % height][column % width] for row, column in cells)
        return total % self.modulus

    def total(self, rows: int, columns: int) -> int:
        """The total of a rectangle whose first cell is (0, 0), modulo m."""
        height, width = self.period
        times = [(columns - column + width - 1) // width for column in range(width)]
        total = sum(
            (rows - row + height - 1) // height * sum(map(int.__mul__, weights, times))
            for row, weights in enumerate(self.weights)
        )
        return total % self.modulus

    def excludes(self, rows: Side, columns: Side, removed: Iterable[Cell] = ()) -> bool:
        """Whether the first rectangle has a wrong total, and no step changes the total."""
        if rows.step % self.period[0] or columns.step % self.period[1]:
            return False
        if self.total(rows.first, columns.first) == self.weight(removed):
            return False
        added = [(rows.step, columns.first), (rows.first, columns.step), (rows.step, columns.step)]
        return not any(self.total(*size) for size in added)


class Cycle(NamedTuple, Generic[T]):
    """A term for each number of slices: a flag, or a set of states. ``terms[start:]`` repeats."""

    terms: Sequence[T]
    start: int

    def at(self, n: int) -> T:
        return self.terms[min(n, self.start + (n - self.start) % (len(self.terms) - self.start))]

    def places(self, side: Side) -> list[int]:
        """Enough of these lengths to meet every term that any of them does."""
        return [side.first + side.step * k for k in range(len(self.terms) if side.step else 1)]

    def first_of(self, side: Side) -> int | None:
        """The least of these lengths whose flag is set."""
        return next(filter(self.at, self.places(side)), None)


Lengths: TypeAlias = Cycle[bool]
Orbit: TypeAlias = Cycle[frozenset[int]]


def strip_lengths(
    shapes: Sequence[Shape], section: Cell, limits: Limits, removed: Iterable[Cell] = ()
) -> Lengths:
    """The lengths at which a strip along the first axis has a tiling. Cells count from 0."""
    return _lengths(_moves(shapes, section, limits), _bits(removed, section), limits)


def strip_halves(
    shapes: Sequence[Shape],
    section: Cell,
    limits: Limits,
    removed: Iterable[Cell],
    later: Iterable[Cell],
) -> tuple[Orbit, Orbit]:
    """For a strip from which the cells ``later`` are removed too, counted from some slice.

    With c slices before that one and d from it on, there is a tiling exactly when set c of the
    first orbit and set d of the second have a state in common.
    """
    moves, bits = _moves(shapes, section, limits), _bits(later, section)

    def following(states: frozenset[int]) -> frozenset[int]:
        for masks in moves:
            limits.check()
            limits.reserve(len(states) * (1 + len(masks)) * _MEMBER_BYTES, "the strip's states")
            laid = (state | mask for state in states for mask in masks if not state & mask)
            states = frozenset(state >> 1 for state in (*states, *laid) if state & 1)
        return states

    sets, start = _orbit(frozenset({_bits(removed, section)}), following, limits)
    sets = [frozenset(state | bits for state in each if not state & bits) for each in sets]
    return Cycle(sets, start), _endings(moves, frozenset().union(*sets), limits)


def edge_lengths(shapes: Sequence[Shape], depth: int, limits: Limits) -> Lengths:
    """The lengths n at which pieces can cover the ``depth`` lines along a rectangle's side of n.

    They may reach further in. No rectangle with at least that many lines has any other length.
    """
    reach = max((max(c for _, c in s) - min(c for _, c in s) for s in shapes), default=0)
    width = depth + reach
    edge = sum(1 << row * width + line for row in range(_span(shapes)) for line in range(depth))
    moves = [
        [mask for mask in masks if mask << site & edge] + [1] * (site >= depth)
        for site, masks in enumerate(_moves(shapes, (width,), limits))
    ]
    return _lengths(moves, 0, limits)


def _span(shapes: Sequence[Shape]) -> int:
    return max((max(shape)[0] - min(shape)[0] + 1 for shape in shapes), default=0)


def _index(cell: Cell, section: Cell) -> int:
    """A cell's place in the order of the sweep: slice by slice."""
    index = cell[0]
    for x, size in zip(cell[1:], section, strict=True):
        index = index * size + x
    return index


def _bits(cells: Iterable[Cell], section: Cell) -> int:
    return sum({1 << _index(cell, section) for cell in cells})


def _moves(shapes: Sequence[Shape], section: Cell, limits: Limits) -> list[list[int]]:
    """For each cell of a slice, the placements that start there, as bits counted from that cell."""
    width = _index((1, *[0] * len(section)), section)
    limits.reserve(width * (len(shapes) + 1) * (_STATE_BYTES + width * _span(shapes)), "the strip")
    moves = []
    for site, place in enumerate(product(*map(range, section))):
        limits.check()
        masks = []
        for shape in shapes:
            shift = [x - first for x, first in zip((0, *place), min(shape), strict=True)]
            cells = [tuple(map(int.__add__, cell, shift)) for cell in shape]
            if all(0 <= x < n for cell in cells for x, n in zip(cell[1:], section, strict=True)):
                masks.append(sum(1 << _index(cell, section) - site for cell in cells))
        moves.append(masks)
    return moves


def _lengths(moves: Sequence[Sequence[int]], start: int, limits: Limits) -> Lengths:
    sets, repeats_from = _endings(moves, [start], limits)
    return Cycle([start in each for each in sets], repeats_from)


def _endings(moves: Sequence[Sequence[int]], starts: Collection[int], limits: Limits) -> Orbit:
    """A state is the set of covered cells from the current one on. A tiling ends in state 0.

    Walk back from state 0 a slice at a time, through the states that ``starts`` lead to.
    """
    earlier = _predecessors(moves, starts, limits)

    def preceding(states: frozenset[int]) -> frozenset[int]:
        for layer in [earlier[0], *earlier[:0:-1]]:
            limits.check()
            states = frozenset().union(*map(layer.__getitem__, states))
        return states

    size = sum(map(len, earlier)) * _STATE_BYTES
    return _orbit(frozenset({0} & earlier[0].keys()), preceding, limits, size)


def _orbit(
    states: frozenset[int],
    step: Callable[[frozenset[int]], frozenset[int]],
    limits: Limits,
    size: int = 0,
) -> Orbit:
    """Step until the set is one that was seen before. ``size`` bytes are in use already."""
    seen: dict[frozenset[int], int] = {}
    while states not in seen:
        seen[states] = len(seen)
        size += (len(states) + 1) * _MEMBER_BYTES
        limits.reserve(size, "the states of the strip")
        states = step(states)
    return Cycle(list(seen), seen[states])


def _predecessors(
    moves: Sequence[Sequence[int]], starts: Collection[int], limits: Limits
) -> list[dict[int, list[int]]]:
    """For each cell of a slice, the states that can be reached there, and from which states."""
    earlier: list[dict[int, list[int]]] = [{} for _ in moves]
    earlier[0] = {start: [] for start in starts}
    fresh, site, reached = list(starts), 0, 0
    while fresh:
        masks, site = moves[site], (site + 1) % len(moves)
        states, fresh, known = fresh, [], earlier[site]
        for state in states:
            for mask in (0,) if state & 1 else masks:
                if not state & mask:
                    if (new := (state | mask) >> 1) in known:
                        known[new].append(state)
                    else:
                        known[new] = [state]
                        fresh.append(new)
            if not (reached := reached + 1) % 4096:
                limits.check()
                limits.reserve((reached + len(fresh)) * _STATE_BYTES, "the states of the strip")
    return earlier
