"""What the kinds `weights` and `residues` share: their document, and parts of their explanation.

An explanation is worked out from the numbers and the placements, never from the way in which the
numbers were found, so it is true of any weights that have the same form.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from exactcover.core.arrays import Bools, Ints, unique
from exactcover.core.errors import quoted
from exactcover.proofs import documents
from exactcover.proofs.documents import Words, joined, nouns
from exactcover.proofs.presolve import Presolved, Weighting
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.model import GAP
from exactcover.tiling.puzzle import Puzzle

_NOUNS = ("omino", "lozenge", "iamond", "hex", "cube")  # names that can stand in a sentence


def certificate(
    presolved: Presolved, found: Weighting, explain: Callable[[OnBoard], Words]
) -> Certificate:
    """``explain`` is used if only cells and pieces have weights."""
    found = _simplified(found, presolved)
    words = None
    if presolved.puzzle and presolved.n_cells:
        board = OnBoard(presolved, presolved.puzzle, found)
        if not found.weights[presolved.n_cells + len(board.limited) :].any():
            words = explain(board)
    words = words or _on_items(presolved, found)
    words = words._replace(difficulty=_difficulty(found, words.numbered))
    period = {"period": presolved.period} if presolved.period else {}
    proof = documents.certificate(
        presolved.subject, found.kind, words, lambda: period | fields(presolved, found)
    )
    proof.period = presolved.period
    return proof


def _difficulty(found: Weighting, numbered: bool) -> int:
    """Marked cells are the easiest. Numbers count by their values, and a modulus adds one."""
    return 2 + numbered * len(unique(found.weights)) + bool(found.modulus)


def _simplified(weighting: Weighting, presolved: Presolved) -> Weighting:
    """Without weights on pieces and rules if the cells' suffice, and in lowest terms."""
    on_cells = weighting.weights * (np.arange(len(weighting.weights)) < presolved.n_cells)
    if presolved.is_refuted_by(plainer := weighting._replace(weights=on_cells)):
        weighting = plainer
    common = int(np.gcd.reduce(weighting.weights, initial=weighting.modulus))
    return Weighting(weighting.weights // common, weighting.modulus // common)


def fields(presolved: Presolved, found: Weighting) -> dict[str, Any]:
    cells = sorted(presolved.on_cells(found.weights).items())
    weights = [[["cell", list(cell)], str(weight)] for cell, weight in cells]
    for item in (presolved.n_cells + np.flatnonzero(found.weights[presolved.n_cells :])).tolist():
        weights.append([presolved.item_json(item), str(found.weights[item])])
    return ({"modulus": str(found.modulus)} if found.modulus else {}) | {"weights": weights}


def _on_items(presolved: Presolved, found: Weighting) -> Words:
    """The explanation that fits any weights."""
    having: defaultdict[int, list[int]] = defaultdict(list)
    for item in (presolved.n_cells + np.flatnonzero(found.weights[presolved.n_cells :])).tolist():
        having[int(found.weights[item])].append(item)
    parts = ["each cell the number in it"] * bool(found.weights[: presolved.n_cells].any())
    for weight, items in sorted(having.items(), reverse=True)[:6]:
        named = [presolved.item_text(item) for item in items[:6]]
        others = [f"{len(items) - 6} more"] * (len(items) > 6)
        parts.append(f"{joined(named + others)} the weight {weight}")
    rest = "the others their weights in the certificate" if len(having) > 6 else "all else 0"
    option, whole = nouns(presolved.subject)
    needed, modulus = found.needed(presolved.problem), found.modulus
    if modulus:
        claim = f"every {option} weighs a multiple of {modulus}, but a {whole} must weigh {needed}"
    else:
        claim = f"no {option} weighs more than 0, but a {whole} must weigh at least {needed}"
    things = "cells, pieces and rules" if presolved.puzzle else "items"
    return Words(
        f"The {things} can be given weights so that {claim}.",
        f"Give {'; '.join(parts)}; and {rest}. Then {claim}. So there is no {whole}.",
        lambda: presolved.on_cells(found.weights),
        numbered=True,
    )


class OnBoard:
    """Weights on cells and pieces alone, with what an explanation of them needs."""

    def __init__(self, presolved: Presolved, puzzle: Puzzle, found: Weighting) -> None:
        self.presolved = presolved
        self.puzzle = puzzle
        self.found = found
        self.limited = [piece for piece in puzzle.pieces if piece.is_limited]
        self.values = found.weights[: presolved.n_cells]
        self.of_pieces = found.weights[presolved.n_cells :][: len(self.limited)]
        self.required = presolved.problem.low[: presolved.n_cells] > 0
        placed = np.flatnonzero(np.bincount(presolved.piece_of[presolved.piece_of != GAP])).tolist()
        self.sizes = {size for number in placed for size in puzzle.pieces[number].sizes}
        name = puzzle.pieces[0].name if len(puzzle.pieces) == 1 else ""
        self.piece = name if name.endswith(_NOUNS) else "piece"

    def under(self, chosen: Bools) -> Ints:
        """How many of the ``chosen`` cells lie under each option."""
        return self.weighting(chosen).totals(self.presolved.problem)

    def equal_pieces(self) -> tuple[int, int] | None:
        """The size and the number of the pieces, if both are known and no piece has a weight."""
        exact = self.required.all() and not self.puzzle.leave and len(self.sizes) == 1
        if not exact or self.of_pieces.any():
            return None
        (size,) = self.sizes
        return size, len(self.values) // size

    def weighting(self, values: Any) -> Weighting:
        rest = np.zeros(self.presolved.problem.n_items - self.presolved.n_cells, np.int64)
        return Weighting(np.concatenate([values, rest]))

    def words(self, reason: str, argument: str, marks: Any, *, numbered: bool = False) -> Words:
        on_cells = self.presolved.on_cells
        return Words(
            reason, f"{argument} So there is no tiling.", lambda: on_cells(marks * 1), numbered
        )

    def by_piece(self, amounts: Ints, form: str, names: dict[int, str] | None = None) -> str:
        """What holds for each piece. ``amounts`` are for the limited ones; the others have 0."""
        amount_of = dict(zip(self.limited, amounts.tolist(), strict=True))
        having: defaultdict[str, list[str]] = defaultdict(list)
        for piece in self.puzzle.pieces:
            amount = amount_of.get(piece, 0)
            having[(names or {}).get(amount, form.format(amount))].append(quoted(piece.name))
        *rare, usual = sorted(having, key=lambda text: len(having[text]))
        parts = [f"{text} for {joined(having[text])}" for text in rare]
        if rare:
            usual += f" for {having[usual][0] if len(having[usual]) == 1 else 'the others'}"
        return ", and ".join(filter(None, ["; ".join(parts), usual]))
