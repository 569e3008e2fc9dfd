"""`sizes`: which rectangles some pieces tile, as a theorem for every size."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Unpack

from exactcover.core.run import Run, Settings
from exactcover.questions.declaration import OUT, PIECE_KEYS, Option, about_pieces, question
from exactcover.questions.results import Fields, Result, so_far

if TYPE_CHECKING:
    from exactcover.tiling.sizes import Sizes

UP_TO = 100  # the longest known prime of a pentomino is 95
_UP_TO = Option(f"The longest side to search. Default: {UP_TO}.", "N")


@question(
    about_pieces("sizes", PIECE_KEYS),
    "The theorem is one that 'check' accepts. Give the pieces, or a puzzle FILE, whose board is "
    "ignored. Sizes that cannot be settled are named as open.",
    out=OUT,
)
def sizes(
    run: Run,
    pieces: Any,
    *,
    missing: Annotated[
        bool, Option("With one cell missing: which rectangles, and which cell.")
    ] = False,
    up_to: Annotated[int, _UP_TO] = UP_TO,
    **settings: Unpack[Settings],
) -> Result[Sizes]:
    """Which rectangles ``pieces`` tile, with the primes that all of them are joined from.

    ``pieces`` is as in a `Puzzle`, or is a `Puzzle`, whose board is then ignored. The search tiles
    and refutes no rectangle with a side above ``up_to``. What it cannot settle is left open. At a
    limit, the theorem so far is the error's ``partial``.

    With ``missing`` the theorem is on the rectangles that lack one cell, wherever it is.
    """
    from exactcover.proofs.theorems import theorem
    from exactcover.tiling.sizes import Sizes, pieces_alone

    with so_far(lambda known: Theorem(run, known) if isinstance(known, Sizes) else None):
        return Theorem(run, theorem(pieces_alone(pieces), up_to, run, missing=missing))


class Theorem(Result["Sizes"]):
    def fields(self) -> Fields:
        found = self.value
        fields = {"primes": found.primes, "complete": found.complete, "statement": found.statement}
        return fields | {"reasons": found.reasons, "theorem": found.to_json()}
