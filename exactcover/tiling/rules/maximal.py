"""A *spot* is a placement that could be added to a tiling. Some placement must rule out each.

That one shares with the spot an item that allows one use: a cell, the piece, or a rule's window.
"""

from collections.abc import Hashable

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Ints, Rows, unique
from exactcover.core.errors import quoted, warn
from exactcover.core.labels import UNBOUNDED
from exactcover.core.messages import Advice, Setting
from exactcover.tiling.definition import Definition
from exactcover.tiling.model import GAP, Draft
from exactcover.tiling.rules import Rule


class Maximal(Rule):
    name = "maximal"
    words = "No further piece fits"

    def objection(self, puzzle: Definition) -> str | None:
        for other in sorted(puzzle.rules & {"tatami", "no-crossing"}):
            return f"does not go with the {other} rule"
        if puzzle.has_marks:
            return "does not go with edges or numbers"
        for piece in puzzle.pieces:
            if piece.low < piece.high and piece.high not in (1, UNBOUNDED):
                cause = "takes copies that are exact, 0..1, or have no upper bound"
                return f"{cause}; {quoted(piece.name)} has a range"
        if "optional" not in puzzle.features.union(puzzle.keys):
            message = "the maximal rule changes nothing without optional cells"
            warn(message + Advice(": use {}", Setting("optional", "all")))
        return None

    def compile(self, draft: Draft) -> None:
        options, items, _, high = draft.so_far()
        pieces, placed, piece_of = draft.puzzle.pieces, draft.placed, draft.piece_of
        can_add = np.array([*(piece.low < piece.high for piece in pieces), False])[piece_of]
        can_add[placed.owners()[~draft.optional[placed.values]]] = False
        can_add[options[high[items] == 0]] = False
        spots = np.flatnonzero(can_add)
        shared = (high[items] == 1) & (piece_of[options] != GAP)
        exclusive = Rows.grouped(options[shared], items[shared], placed.n_rows)
        cells = draft.puzzle.board.cells

        def label(number: int) -> Hashable:
            under = cells[placed.row(spots[number])].tolist()
            return "spot", pieces[piece_of[spots[number]]].name, *map(tuple, under)

        uses = _conflicts(exclusive, spots, len(high))
        draft.add(len(spots), label, *uses, low=1, high=UNBOUNDED)


RULE = Maximal()


def _conflicts(exclusive: Rows, candidates: Ints, n_items: int) -> tuple[Ints, Ints]:
    """The pairs (option, position in ``candidates``) that share an item of ``exclusive``."""
    holders = Rows.grouped(exclusive.values, exclusive.owners(), n_items)
    own = exclusive.take(candidates)
    n_pairs = int(holders.sizes()[own.values].sum())
    limits.within(n_pairs, limits.ENTRIES, "overlaps of placements for the maximal rule")
    others = holders.take(own.values)
    pairs = others.values.astype(np.int64) * len(candidates) + own.owners()[others.owners()]
    return np.divmod(unique(pairs), max(1, len(candidates)))
