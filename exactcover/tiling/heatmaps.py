"""How likely each placement is, in a tiling drawn at random: uniformly, or by its weight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Bools, Floats, Ints, Rows
from exactcover.core.drawable import Drawable
from exactcover.core.integers import decimal
from exactcover.core.messages import counted
from exactcover.tiling.placements import placements_in
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Placement


class Counted(NamedTuple):
    """Exact probabilities: of ``total`` tilings, ``each[j]`` hold placement j."""

    total: int | Fraction
    each: Sequence[int | Fraction]


class Rounded(NamedTuple):
    """Probabilities in floating point. Only forced placements have 1, only impossible ones 0."""

    shares: Floats
    error: float


class Heatmap(Drawable, Mapping[Placement, Fraction | float]):
    """A mapping from every placement, the given ones first, to its probability.

    If ``exact``, probabilities are fractions and ``count`` is the number of tilings, or the sum
    of their weights. If not, they are floats within about ``error`` of the truth. Either way a
    probability is 1 only for a forced placement and 0 only for an impossible one.

    The arrays, with a row for each placement, are the pictures' view.
    """

    drawn_by = "heatmaps.figure"
    has_colourings = True
    cells_of: Rows  # rising rows of puzzle.board.cells
    piece_of: Ints  # a place in puzzle.pieces
    shares: Floats  # the probabilities, rounded
    forced: Bools
    impossible: Bools

    def __init__(
        self, puzzle: Puzzle, cells_of: Rows, piece_of: Ints, probabilities: Counted | Rounded
    ) -> None:
        """The arguments leave out the given placements."""
        self.puzzle = puzzle
        n_given = len(puzzle.given)
        given, pieces = puzzle.given_arrays()
        self.cells_of, self.piece_of = Rows.joined([given, cells_of]), np.append(pieces, piece_of)
        self.exact = isinstance(probabilities, Counted)
        self.count: int | Fraction | None = None
        self.error = 0.0
        if isinstance(probabilities, Counted):
            self.count = total = probabilities.total
            self._each = each = [total] * n_given + list(probabilities.each)
            self.shares = np.array([holding / total for holding in each], np.float64)
            self.forced = np.array([holding == total for holding in each], bool)
            self.impossible = np.array([holding == 0 for holding in each], bool)
        else:
            self.error = probabilities.error
            self.shares = np.concatenate([np.ones(n_given), probabilities.shares])
            self.forced, self.impossible = self.shares == 1, self.shares == 0

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        pieces, cells = self.puzzle.pieces, self.puzzle.board.cells
        return tuple(placements_in(pieces, self.piece_of, self.cells_of, cells))

    def document(self) -> dict[str, Any]:
        return {"placements": self.to_json()}

    def to_json(self) -> list[dict[str, Any]]:
        """Each placement with its probability: the text "a/b" if exact, else a number."""
        return [
            {**placement.to_json(), "probability": _json(self._probability(number))}
            for number, placement in enumerate(self.placements)
        ]

    def __getitem__(self, placement: Placement) -> Fraction | float:
        return self._probability(self._numbers[placement])

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.placements)

    def __len__(self) -> int:
        return len(self.piece_of)

    def __bool__(self) -> bool:
        return True  # None is the lack of a tiling

    def __repr__(self) -> str:
        size = counted(len(self), "placement")
        return f"<Heatmap: {size}, {'exact' if self.exact else 'rounded'}>"

    @cached_property
    def _numbers(self) -> dict[Placement, int]:
        return {placement: number for number, placement in enumerate(self.placements)}

    def _probability(self, number: int) -> Fraction | float:
        if self.count is None:
            return float(self.shares[number])
        return Fraction(self._each[number], self.count)


def _json(probability: Fraction | float) -> str | float:
    if isinstance(probability, Fraction):
        return f"{decimal(probability.numerator)}/{decimal(probability.denominator)}"
    return probability
