"""Colourings that repeat with a period: for one large puzzle, or for rectangles of every size.

Either way the placements are folded onto a torus, so the work does not grow with the board.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import gcd, prod
from typing import Any, NamedTuple

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Bools, Rows, starts_of, unique
from exactcover.core.problem import numbered_problem
from exactcover.core.run import Run
from exactcover.grids import Cell
from exactcover.proofs import homology, quotients
from exactcover.proofs.presolve import Presolved, Weighting, entries_to_compile
from exactcover.tiling.model import ItemLabels, cells_label
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject

# The bounds of the items honour the first two. The others, like rules, only take tilings away.
FEATURES = frozenset({"optional", "copies", "colours", "colourings", "within", "covers", "where"})
_QUICK_TO_LIST = 50_000  # entries: the placements themselves give stronger proofs, at little cost
_MOST_ENTRIES = 2_000_000  # of a relaxation, so that one step on it stays short
_CELL_BYTES = 400  # with its entry in the certificate
# Prime powers are enough, since a total that is not 0 modulo m is not 0 modulo one of its factors.
_MODULI = (2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 25, 27, 32)
_LONGEST_SQUARE = 12  # a period of 12x12 has 144 unknowns


def relaxations(subject: Subject, run: Run) -> Iterator[Periodic]:
    """For each period of the colourings, if the puzzle is large and of a kind that has them."""
    if not isinstance(subject, Puzzle) or not subject.features <= FEATURES | subject.rules:
        return
    places = prod(subject.board.extent)
    if places > limits.CELLS or (entries := entries_to_compile(subject)) <= _QUICK_TO_LIST:
        return
    run.reserve(places * _CELL_BYTES, "the weights of the cells")
    for period in quotients.periods(subject):
        anchors = period**subject.grid.dimensions
        if entries * anchors <= min(_MOST_ENTRIES, entries // 2) * places:
            yield Periodic(subject, period)


class Periodic(Presolved):
    """The items are the cells and the limited pieces. An option stands for all the placements that
    agree modulo ``period``, on the board or not.

    In place of each of its cells it has one with the same remainders, perhaps several times. So it
    weighs as much as those placements do, under weights that have this period.
    """

    def __init__(self, puzzle: Puzzle, period: int) -> None:
        self.subject = self.puzzle = puzzle
        self.period = period
        self.model = None
        self.cells = puzzle.board.cells.astype(np.int64)
        self.n_cells = len(self.cells)
        self._powers = period ** np.arange(puzzle.grid.dimensions)
        self._remainders = self.cells % period @ self._powers  # as one number
        self._cell_with = np.full(period**puzzle.grid.dimensions, -1)
        self._cell_with[self._remainders] = np.arange(self.n_cells)
        limited = [piece for piece in puzzle.pieces if piece.is_limited]
        labels = ItemLabels()
        labels.extend(self.n_cells, cells_label(("cell",), self.cells[:, None]))
        labels.extend(len(limited), lambda number: ("piece", limited[number].name))
        required = ~puzzle.board.optional_mask[puzzle.board.mask]
        low = np.append(required, [piece.low for piece in limited]).astype(np.int64)
        high = np.append(np.ones(self.n_cells), [piece.high for piece in limited]).astype(np.int64)
        blocks = list(self._options(puzzle))
        counts = list(map(len, blocks))
        self.piece_of = np.repeat(np.arange(len(blocks)), counts)
        sizes = np.repeat([block.shape[1] for block in blocks], counts)
        rows = Rows(starts_of(sizes), np.concatenate([block.ravel() for block in blocks]))
        self.problem = self.whole = numbered_problem(rows, low, high, items=labels)

    def exact_items(self) -> Bools:
        """An optional cell weighs 0, so all cells with its remainders must too."""
        exact = super().exact_items()
        cells = exact[: self.n_cells]
        cells &= ~np.isin(self._remainders, self._remainders[~cells])
        return exact

    def is_refuted_by(self, weighting: Weighting) -> bool:
        weights = weighting.weights[: self.n_cells]
        repeats = (weights == weights[self._cell_with[self._remainders]]).all()
        return bool(repeats) and super().is_refuted_by(weighting)

    def _options(self, puzzle: Puzzle) -> Iterator[Any]:
        """For each piece, a table with a row of items for each of its options."""
        grid, cells = puzzle.grid, self.cells
        kinds = grid.kind(cells.T)
        anchors = np.unique(self._remainders * len(grid.kinds) + kinds, return_index=True)[1]
        item = self.n_cells
        for piece in puzzle.pieces:
            shapes = np.array([shape.cells for shape in piece.shapes])
            shape, anchor = np.nonzero(grid.kind(shapes[:, 0].T)[:, None] == kinds[anchors])
            places = (shapes - shapes[:, :1])[shape] + cells[anchors[anchor], None]
            table = self._cell_with[places % self.period @ self._powers]
            table = table[(table >= 0).all(axis=1) & (piece.high > 0)]
            yield np.column_stack([table, np.full((len(table), int(piece.is_limited)), item)])
            item += piece.is_limited


class Progression(NamedTuple):
    """``first``, ``first + step``, ... or one number if ``step`` is 0. Arrays stand for many."""

    first: Any
    step: Any = 0


class Colouring:
    """Weights that repeat over the square grid, under which every placement weighs 0 modulo m."""

    def __init__(self, weights: Any, modulus: int) -> None:
        self.weights, self.modulus = np.array(weights), modulus
        self.period: tuple[int, int] = self.weights.shape
        self.is_area = self.period == (1, 1)
        self._sums = np.pad(self.weights.cumsum(0).cumsum(1), (1, 0))

    def weight(self, row: Any, column: Any) -> Any:
        """Of a cell, counting from 0."""
        return self.weights[row % self.period[0], column % self.period[1]]

    def total(self, rows: Any, columns: Any) -> Any:
        """Of a rectangle, modulo m."""
        (height, width), sums = self.period, self._sums
        down, rows = divmod(rows % (height * self.modulus), height)
        along, columns = divmod(columns % (width * self.modulus), width)
        whole = down * (along * sums[height, width] + sums[height, columns])
        return (whole + along * sums[rows, width] + sums[rows, columns]) % self.modulus

    def excludes(self, rows: Progression, columns: Progression, removed: Any = 0) -> Any:
        """Whether all these rectangles, less the weight ``removed``, have one wrong total."""
        (m, a), (n, b) = rows, columns
        steps = a % self.period[0] + b % self.period[1]
        growth = self.total(a, n) + self.total(m, b) + self.total(a, b)
        return (steps + growth == 0) & (self.total(m, n) != removed % self.modulus)

    def to_json(self) -> dict[str, Any]:
        return {"modulus": self.modulus, "weights": self.weights.tolist()}

    def __str__(self) -> str:
        rows = [" ".join(map(str, row)) for row in self.weights.tolist()]
        if len(rows) == 1:
            return f"the weights {rows[0]}, repeated along every row"
        if self.period[1] == 1:
            return f"the weights {' '.join(rows)}, repeated down every column"
        return f"the weights {' / '.join(rows)} (row by row), repeated in both directions"


def shapes_of(puzzle: Puzzle) -> list[tuple[Cell, ...]]:
    """Every orientation of every piece."""
    return sorted({shape.cells for piece in puzzle.pieces for shape in piece.shapes})


def colourings(puzzle: Puzzle, run: Run) -> Iterator[Colouring]:
    """The area first, then by period and modulus. Those of a period generate all others of it."""
    shapes = shapes_of(puzzle)
    if (area := gcd(*map(len, shapes))) > 1:
        yield Colouring([[1]], area)
    longest = max((int(np.ptp(cells, axis=0).max()) + 1 for cells in shapes), default=0)
    for k in range(2, longest + 2):
        for height, width in [(1, k), (k, 1), (k, k)][: 2 + (k <= _LONGEST_SQUARE)]:
            folded = (
                Counter((r + down) % height * width + (c + along) % width for r, c in cells)
                for cells, down, along in product(shapes, range(height), range(width))
            )
            group = run.finish(homology.presented(height * width, folded, run))
            for modulus in _MODULI:
                found = [weights.reshape(height, width) for weights in group.characters(modulus)]
                for weights in sorted(found, key=lambda w: (len(unique(w)), w.tolist())):
                    yield Colouring(weights, modulus)
