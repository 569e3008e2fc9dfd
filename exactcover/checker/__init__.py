"""The checker: is this answer right?

It imports only the standard library, and the rest of the package calls nothing here but `check`,
with plain data. So no mistake can both find a false proof and accept it. Read it in this order:

    terms         what it is told, and how it says no
    geometry      where a piece can lie, on the grids of `grids` and `periods`
    marks         marks on edges, and numbers in regions
    tilings       a tiling, placement by placement
    claims        its objective and bound; the clues of a card
    moves         the moves that take an assembly apart
    systems       a puzzle as items and options; what is left once some options are taken
    certificates  the table of kinds; area, an uncoverable item, weights, residues and cases
    boundary      walks around the pieces and around a region
    frontier      a sweep through all partial solutions
    drup          the clauses of a system, and a refutation of them
    boxes         colourings and automata, which rule out infinitely many boxes at once
    families      that no member of a family of boxes has a tiling
    theorems      which rectangles have a tiling
    missing       the same with one cell missing
    statements    the words of a theorem
    plane         periodic tilings, coronas and their refutations, on `plane_geometry`

Each check returns a sentence on what it found to hold, or raises `Rejected`. It reads only the
fields that it verifies, and takes those that it verifies in part out of `Document.read` again.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from exactcover.checker import (
    certificates,
    claims,
    families,
    moves,
    theorems,
    tilings,
)
from exactcover.checker.geometry import Board
from exactcover.checker.terms import (
    Document,
    Face,
    Family,
    Limits,
    Option,
    Period,
    Piece,
    Puzzle,
    Rejected,
    Side,
    System,
    brief,
)

__all__ = [
    "Face",
    "Family",
    "Finding",
    "Option",
    "Period",
    "Piece",
    "Puzzle",
    "Rejected",
    "Side",
    "System",
    "check",
]


class Finding(NamedTuple):
    holds: str  # a sentence
    unchecked: list[str]  # the fields of the answer whose claims were not verified in full


def check(subject: Puzzle | Family | System, answer: Mapping[str, Any], limits: Limits) -> Finding:
    """``answer`` is JSON as a command writes it. A proof may be a field of it, with a summary."""
    outer = document = Document(dict(answer))
    for key in ("theorem", "certificate"):
        if isinstance(answer.get(key), dict) and "format" in answer[key]:
            document = Document(outer[key])
    holds = (_proof if "format" in document else _solution)(subject, document, limits)
    for key in document.read & outer.fields.keys() if document is not outer else ():
        if not _is_same(outer[key], document[key]):
            raise Rejected(f"'{key}' is not that of the proof beside it")
    name = document.get("format")
    is_none = name == "exactcover-plane" and document["verdict"] == "none"
    right = "impossible" if is_none or name == "exactcover-certificate" else "ok"
    if (status := outer.get("status", right)) != right:
        if (status, right) != ("limit", "ok"):
            raise Rejected(f"the status of this answer is '{right}', not {brief(status)}")
        outer.read.remove("status")
    unread = [key for each in (outer, document) for key in each.fields if key not in each.read]
    return Finding(holds, list(dict.fromkeys(unread)))


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return type(one) is type(other) and one == other


def _solution(subject: Puzzle | Family | System, document: Document, limits: Limits) -> str:
    if isinstance(subject, Family):
        raise Rejected("a family of boards takes a certificate for every N")
    if isinstance(subject, System):
        if "options" not in document:
            raise Rejected("this is a tiling, and a problem with no board takes a list of options")
        found = tilings.check_solution(subject, document.listed("options"))
        return f"this is {found}{claims.check_goal(subject, document)}"
    if "tiling" not in document:
        raise Rejected("this is a list of options, and a puzzle takes a tiling")
    entries = document.listed("tiling")
    if "covered" in document:
        found = tilings.check_packing(subject, entries, document["covered"], limits)
        found += claims.check_covered(subject, document, Board(subject).size)
    else:
        found = tilings.check_tiling(subject, entries, limits)
        found += claims.check_goal(subject, document)
    if "given" in document:
        claims.check_clues(document)
        document.read.remove("given")  # a card claims that its clues have no other completion
    if "moves" in document or "level" in document:
        found += "; " + moves.check_moves(subject, document, limits)
    return f"this is {found}"


def _proof(subject: Puzzle | Family | System, document: Document, limits: Limits) -> str:
    name = document["format"]
    if not isinstance(name, str) or name not in FORMATS or document["version"] != 1:
        raise Rejected("'format' and 'version' name no format that this version knows")
    puzzle = subject.puzzle if isinstance(subject, Family) else subject
    unlisted = isinstance(puzzle, Puzzle) and any(piece.any_cells for piece in puzzle.pieces)
    if unlisted and (subject is not puzzle or document.get("kind") != "area"):
        raise Rejected("for shapes that are too many to list, only a proof by area is checked")
    return FORMATS[name](subject, document, limits)


def _certificate(subject: Puzzle | Family | System, document: Document, limits: Limits) -> str:
    if isinstance(subject, Family):
        return families.check_family(subject, document, limits)
    return certificates.check_certificate(subject, document, limits)


def _plane(puzzle: Any, document: Document, limits: Limits) -> str:
    from exactcover.checker import plane  # this and the next would slow every other check

    return plane.check_plane(puzzle, document, limits)


def _missing(puzzle: Any, document: Document, limits: Limits) -> str:
    from exactcover.checker import missing

    return missing.check_theorem(puzzle, document, limits)


FORMATS: dict[str, Callable[[Any, Document, Limits], str]] = {
    "exactcover-certificate": _certificate,
    "exactcover-theorem": theorems.check_theorem,
    "exactcover-plane": _plane,
    "exactcover-missing-theorem": _missing,
}
