"""The flat arrays that models and kernels pass to each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactcover.core import watchdog

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Words: TypeAlias = NDArray[np.uint64]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]

_SORTED_AT_ONCE = 500_000  # about a tenth of a second
_BYTES_A_VALUE = 24  # while rows are gathered or grouped: three arrays of positions
_WHAT = "the problem's tables"


class Rows(NamedTuple):
    """Rows of differing lengths: row ``i`` is ``values[starts[i]:starts[i + 1]]``."""

    starts: Ints  # int64, from 0
    values: Ints  # int32

    @classmethod
    def of(cls, rows: Iterable[Sequence[int]]) -> Rows:
        rows = list(rows)
        values = np.fromiter(chain.from_iterable(rows), np.int32)
        return cls(starts_of(np.fromiter(map(len, rows), np.int64)), values)

    @classmethod
    def grouped(cls, row_of: Ints, values: Ints, n_rows: int) -> Rows:
        """Each value put in the row that ``row_of`` names for it, keeping their order."""
        watchdog.allocating(_BYTES_A_VALUE * len(values), _WHAT)
        order = lexsort(row_of)
        return cls(starts_of(np.bincount(row_of, minlength=n_rows)), values[order].astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence[Rows]) -> Rows:
        """The rows of each part in turn."""
        if len(parts) < 2:
            return parts[0] if parts else cls.of(())
        watchdog.allocating(sum(part.values.nbytes + 16 * part.n_rows for part in parts), _WHAT)
        sizes = np.concatenate([part.sizes() for part in parts])
        return cls(starts_of(sizes), np.concatenate([part.values for part in parts]))

    @property
    def n_rows(self) -> int:
        return len(self.starts) - 1

    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> Ints:
        """For each value, the row that holds it."""
        return np.arange(self.n_rows, dtype=np.int32).repeat(self.sizes())

    def row(self, number: int) -> Ints:
        return self.values[self.starts[number] : self.starts[number + 1]]

    def lists(self) -> Iterator[list[int]]:
        values = self.values.tolist()
        return (values[start:end] for start, end in pairwise(self.starts.tolist()))

    def sums(self, terms: NDArray[Any]) -> NDArray[Any]:
        """For each row, the sum of its ``terms``, which stand beside `values`. It may be empty."""
        watchdog.allocating(terms.nbytes, _WHAT)
        sums = np.add.reduceat(np.append(terms, np.zeros(1, terms.dtype)), self.starts[:-1])
        return np.where(self.sizes() > 0, sums, 0)

    def first(self, count: int) -> Rows:
        """The first ``count`` rows, or all if there are fewer."""
        starts = self.starts[: min(count, self.n_rows) + 1]
        return Rows(starts, self.values[: starts[-1]])

    def positions(self, numbers: Ints) -> Rows:
        """For the rows ``numbers``, where their values stand in `values`."""
        sizes = self.starts[numbers + 1] - self.starts[numbers]
        starts = starts_of(sizes)
        watchdog.allocating(_BYTES_A_VALUE * int(starts[-1]), _WHAT)
        shifts = np.repeat(self.starts[numbers] - starts[:-1], sizes)
        return Rows(starts, np.arange(starts[-1]) + shifts)

    def take(self, numbers: Ints) -> Rows:
        """The rows ``numbers``, in that order."""
        starts, positions = self.positions(numbers)
        return Rows(starts, self.values[positions])


def lexsort(major: Ints, *minor: Ints) -> Ints:
    """The stable order by ``major``, which is never negative, and then by each later key.

    A long array is split by ``major`` and sorted part by part, so that it can be interrupted.
    """

    def order_of(part: Ints | slice) -> Ints:
        if not minor:
            return major[part].argsort(kind="stable")
        return np.lexsort([key[part] for key in (*minor[::-1], major)])

    if len(major) <= _SORTED_AT_ONCE:
        return order_of(slice(None))
    n_parts = min(255, len(major) // _SORTED_AT_ONCE + 1)
    part_of = (major // (int(major.max()) // n_parts + 1)).astype(np.uint8)
    order = np.argsort(part_of, kind="stable")  # a radix sort, in one quick pass
    ends = np.searchsorted(part_of[order], np.arange(1, n_parts, dtype=np.uint8))
    for part in np.split(order, ends):
        part[:] = part[order_of(part)]
    return order


def unique(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, whose plain form imports NumPy's masked arrays, in 12 ms."""
    return np.unique(values, return_counts=True)[0]


def difference(values: Ints, others: Ints) -> Ints:
    """As `np.setdiff1d`, for the same reason."""
    return np.setdiff1d(unique(values), unique(others), assume_unique=True)


def starts_of(sizes: Ints) -> Ints:
    """Where rows of these sizes start, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def least_in_cycle(permutation: Ints) -> Ints:
    """The least member of each number's cycle, by repeated squaring (pointer jumping)."""
    least: Ints = np.arange(len(permutation))
    while not np.array_equal(least, wider := np.minimum(least, least[permutation])):
        least, permutation = wider, permutation[permutation]
    return least


def scrambled(numbers: Ints | Words) -> Words:
    """A hash of each number: the output function of the SplitMix64 generator."""
    words: Words = numbers.astype(np.uint64, copy=False) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        words ^= words >> shift
        words *= factor
    return words ^ words >> np.uint64(31)


def pairing(source: Words, target: Words) -> Ints:
    """The permutation p with ``target[p] == source``, if any. Equal keys keep their order."""
    images = np.empty(len(source), np.int64)
    images[np.argsort(source, kind="stable")] = np.argsort(target, kind="stable")
    return images
