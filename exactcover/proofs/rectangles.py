"""What a search knows of rectangles: those that are joined from primes, and those ruled out.

Sides are integers of any size, or arrays that stand for a whole table of rectangles.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from exactcover.core.arrays import Bools
from exactcover.proofs.periodic import Colouring, Progression
from exactcover.proofs.strips import Cycle
from exactcover.tiling.sizes import Size

MOST_SIDE = 1024  # of a theorem's table, as its format allows


class Rectangles:
    """Each part holds for a rectangle either way round."""

    def __init__(self) -> None:
        self.primes: list[Size] = []
        self.colourings: list[Colouring] = []
        self.strips: dict[int, Cycle] = {}  # the lengths that have a tiling, by width
        self.edges: dict[int, Cycle] = {}  # the same for the rows along a side, by their number
        self.singles: dict[Size, dict[str, Any]] = {}  # certificates
        self._joins = np.ones((1, 1), bool)

    def add_prime(self, size: Size) -> None:
        self.primes, self._joins = sorted([*self.primes, size]), self._joins[:1, :1]

    def joins(self, side: int) -> Bools:
        """Which rectangles straight cuts divide into primes, up to ``side`` or `MOST_SIDE`."""
        if len(self._joins) <= min(side, MOST_SIDE):
            size = min(side + 64, MOST_SIDE) + 1
            self._joins = table = np.zeros((size, size), bool)
            table[0] = table[:, 0] = True
            for m in range(1, size):
                parts: Any = (table[1 : m // 2 + 1] & table[m - 1 : (m - 1) // 2 : -1]).any(axis=0)
                parts[[a + b - m for a, b in self.primes if m in (a, b) and b < size]] = True
                while (new := parts > table[m]).any():  # add the shortest new part, any times
                    part = int(new.argmax())
                    laps = np.concatenate([table[m], np.zeros(-size % part, bool)]).reshape(
                        -1, part
                    )
                    table[m] = np.logical_or.accumulate(laps).ravel()[:size]
        return self._joins

    def joined(self, rows: Progression, columns: Progression) -> Any:
        """The first rectangle is joined, and so is each block that a step adds to it."""
        table = self.joins(max(int(np.max(x)) for x in (*rows, *columns)))
        (m, a), (n, b) = rows, columns
        return table[m, n] & table[a, n] & table[m, b] & table[a, b]

    def excluded(self, rows: Progression, columns: Progression) -> Any:
        return reduce(or_, self._exclusions(rows, columns), np.False_)

    def _exclusions(self, rows: Progression, columns: Progression) -> Iterator[Any]:
        for one, other in ((rows, columns), (columns, rows)):
            for colouring in self.colourings:
                yield colouring.excludes(one, other)
            for depth, lengths in self.edges.items():
                yield (one.first >= depth) & ~lengths.union(other)
            for width, lengths in self.strips.items():
                yield _is(one, width) & ~lengths.union(other)
            for m, n in self.singles:
                yield _is(one, m) & _is(other, n)

    def tileable(self, m: int, n: int) -> bool | None:
        if (max(m, n) <= MOST_SIDE and self.joins(max(m, n))[m, n]) or not m * n:
            return True
        if any(self._exclusions(Progression(m), Progression(n))):
            return False
        if max(m, n) > MOST_SIDE:  # cut off equal blocks, until the rest is in the table
            steps = np.arange(1, MOST_SIDE + 1)
            return bool(self.joined(_shortened(m, steps), _shortened(n, steps)).any()) or None
        return None

    def is_open(self, m: Any, n: Any) -> Any:
        sides = Progression(m), Progression(n)
        return ~(self.joins(max(np.max(m), np.max(n)))[m, n] | self.excluded(*sides))

    def open(self, side: int) -> list[Size]:
        """The sizes up to ``side`` that are not settled, the smaller side first."""
        sides = np.arange(1, side + 1)
        places = np.argwhere(np.triu(self.is_open(sides[:, None], sides))) + 1
        return [(m, n) for m, n in places.tolist()]

    def settles(self, start: int, period: int) -> bool:
        """Whether each class of the table in docs/sizes.md is all joined, or all ruled out."""
        sides = np.arange(1, start + period)
        columns = Progression(sides, period * (sides >= start))
        for least in (start + period - 1, 1):  # most periods fail on the largest rectangles
            rows = Progression(*(values[least - 1 :, None] for values in columns))
            if not (self.joined(rows, columns) | self.excluded(rows, columns)).all():
                return False
        return True


def _is(side: Progression, length: int) -> Any:
    return (side.first == length) & (side.step == 0)


def _shortened(side: int, steps: Any) -> Progression:
    if side <= MOST_SIDE:
        return Progression(side)
    return Progression(MOST_SIDE - ((MOST_SIDE - side) % steps.astype(object)).astype(int), steps)
