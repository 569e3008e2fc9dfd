"""The order of a sweep through the cells, and the kernel's description of each step."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows, Words
from exactcover.engines.partition import kernel
from exactcover.engines.partition.kernel import Layout, Step


class Region(NamedTuple):
    """A graph to be cut into connected parts."""

    places: Ints  # of the cells, one a row; they serve only to choose the order
    edges: Ints  # each pair of neighbours once
    optional: Bools  # the cells that may be in no part
    sizes: range  # of a part
    parts: range  # how many there may be

    def feasible_parts(self) -> range:
        """The numbers of parts that the area allows."""
        n_cells, required = len(self.places), int((~self.optional).sum())
        fewest = max(self.parts.start, -(-required // self.sizes[-1]))
        return range(fewest, min(self.parts.stop, n_cells // self.sizes[0] + 1))


class Plan:
    """A sweep of ``region``. With a ``symmetry``, it takes only the cuts which that maps to
    themselves. ``tallies`` may hold "pieces" and "cuts": the last states then tell those apart.
    """

    def __init__(self, region: Region, symmetry: Ints | None, tallies: tuple[str, ...]) -> None:
        self.region, self._tallies = region, tallies
        self.n_steps = self.n_options = len(region.places)
        sweeps = [_Sweep.of(region, order, symmetry) for order in _orders(region)]
        self._sweep = sweep = min(sweeps, key=lambda sweep: sweep.cost)
        self.order, self.width = sweep.order, int(sweep.widths.max(initial=0))
        self._symmetry = None if symmetry is None else sweep.rank[symmetry[sweep.order]]
        self._edges = sweep.rank[region.edges]
        self._optional = region.optional[sweep.order]

    @cached_property
    def fingerprint(self) -> str:
        """For checkpoints: it covers all that gives a key its meaning."""
        arrays = self._edges, self._optional, self._symmetry
        facts = self.layout[:-2], [None if array is None else array.tolist() for array in arrays]
        return hashlib.sha256(f"partition {facts}".encode()).hexdigest()

    @cached_property
    def layout(self) -> Layout:
        region, n_cells = self.region, self.n_steps
        parts, low = region.feasible_parts(), region.sizes[0]
        largest = n_cells - max(0, parts.start - 1) * low  # that the other parts leave room for
        high = min(region.sizes[-1], largest)
        cap = low if high == largest else high  # the number of parts then holds the upper bound
        counted = parts != region._replace(parts=range(n_cells + 1)).feasible_parts()
        counted |= "pieces" in self._tallies or cap < high < n_cells
        part_bits = parts.stop.bit_length() if counted else 0
        cut_bits = len(region.edges).bit_length() if "cuts" in self._tallies else 0
        code_bits = (cap + 2 * self.width).bit_length()
        in_a_word = 63 // code_bits
        fields = np.arange(self.width + 1) - (-(part_bits + cut_bits) // code_bits)
        word, field = np.divmod(fields, in_a_word)
        n_words = int(word[max(0, self.width - 1)]) + 1
        sizes = low, high, cap, parts.start, parts.stop - 1
        bits = part_bits, cut_bits, code_bits
        return Layout(*sizes, *bits, self.width, n_words, word, field * code_bits)

    def first_keys(self) -> Words:
        """The one empty state, or none if the area rules out every number of parts."""
        return np.zeros((min(1, len(self.region.feasible_parts())), self.layout.n_words), np.uint64)

    def tallies(self, key: int) -> tuple[int, int]:
        """The number of parts and the length of the cuts in the first word of a last state."""
        cuts, parts = divmod(key, 1 << self.layout.part_bits)
        return parts, cuts

    def frontier(self, step: int) -> Ints:
        """The cells in the slots before ``step``, by their places in the order."""
        return np.flatnonzero(self._sweep.leaves[:step] >= step)

    def step(self, step: int) -> Step:
        cells = np.append(self.frontier(step), step)
        stays, n_cells = self._sweep.leaves[cells] > step, len(cells)
        bits = 1 << np.arange(n_cells)
        image = np.empty(0, np.int64)
        if self._symmetry is not None:
            is_image = self._symmetry[cells, None] == cells
            image = np.where(is_image.any(axis=1), is_image.argmax(axis=1), -1)
        distance = np.empty((n_cells, n_cells), np.int32)
        scratch = np.zeros((2, self.n_steps + 1), np.int32)
        kernel.distances(*self._graph, cells, self.layout.high, scratch, distance.ravel())
        near = (cells[:, None] == self._graph.row(step)).any(axis=1)
        return Step(
            n_slots=n_cells - 1,
            near=int(bits[near].sum()),
            kept=int(bits[stays].sum()),
            optional=int(self._optional[step]),
            settles=int(self._sweep.ends[step] == step),
            ahead=self.n_steps - step - 1,
            required=int(np.count_nonzero(~self._optional[step + 1 :])),
            place=stays.cumsum() - 1,
            image=image,
            distance=distance,
        )

    @cached_property
    def _graph(self) -> Rows:
        rows = Rows.grouped(self._edges.ravel(), self._edges[:, ::-1].ravel(), self.n_steps)
        return Rows(rows.starts.astype(np.int64), rows.values.astype(np.int64))


class _Sweep(NamedTuple):
    """An order of the cells in which each orbit of the symmetry is swept in one go."""

    order: Ints
    rank: Ints  # each cell's place in it
    ends: Ints  # by place: the last step of its orbit
    leaves: Ints  # by place: the step after which it is no longer in the frontier
    widths: Ints  # of the frontier, after each step

    @classmethod
    def of(cls, region: Region, order: Ints, symmetry: Ints | None) -> _Sweep:
        steps = np.arange(len(order))
        first = np.argsort(order)  # the earliest place in each cell's orbit
        while symmetry is not None and (first[symmetry] < first).any():
            first = np.minimum(first, first[symmetry])
        order = order[np.argsort(first[order], kind="stable")]
        rank = np.argsort(order)
        ends = first[order].searchsorted(first[order], "right") - 1
        last, edges = steps.copy(), rank[region.edges]
        np.maximum.at(last, edges.min(axis=1), edges.max(axis=1))
        leaves = ends[last]
        widths = steps + 1 - np.bincount(leaves, minlength=len(order)).cumsum()
        return cls(order, rank, ends, leaves, widths)

    @property
    def cost(self) -> tuple[int, int]:
        return int(self.widths.max(initial=0)), int((self.widths**2).sum())


def _orders(region: Region) -> Iterator[Ints]:
    """The cells sorted along each axis, and along the diagonals if the parts are small.

    Cells on a diagonal do not touch, so a large part would have many components there.
    """
    places = region.places
    for axes in permutations(range(places.shape[1])):
        yield np.lexsort(places.T[list(axes[::-1])])
    if places.shape[1] == 2 and region.sizes[-1] ** 2 <= len(places):
        rows, columns = places.T
        yield np.lexsort((rows, rows + columns))
        yield np.lexsort((rows, rows - columns))
