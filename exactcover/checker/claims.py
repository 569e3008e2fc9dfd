"""What an answer says about itself, beyond its placements: its worth, its bound, its clues."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from exactcover.checker.terms import Document, Puzzle, Rejected, System, brief, whole
from exactcover.checker.tilings import stated

_NUMBER = re.compile(
    r"-?[0-9]{1,2000}(?:/[1-9][0-9]{0,2000}|(?:\.[0-9]{1,2000})?(?:e[+-]?[0-9]{1,3})?)"
)
_GOAL = re.compile(r"(minimize|maximize) (pieces|value|cost)")


def check_goal(subject: Puzzle | System, document: Document) -> str:
    """The answer itself has been checked. Only a search could show that none is better."""
    if document.fields.keys().isdisjoint({"goal", "objective", "bound", "optimal"}):
        return ""
    if isinstance(subject, System) and subject.costs is None:
        return ""  # the problem was read without its costs
    worths = _worths(subject, document)
    signs = [1, -1]  # an older file does not name its goal
    if "goal" in document:
        match = _GOAL.fullmatch(goal) if isinstance(goal := document["goal"], str) else None
        if not match or match[2] not in worths:
            raise Rejected(f"{brief(goal)} is not a goal here")
        signs, worths = [1 if match[1] == "maximize" else -1], {match[2]: worths[match[2]]}
    objective = _number(document["objective"], "'objective'")
    rounds = isinstance(subject, System) and subject.rounds
    if not any(objective == (Fraction(repr(float(x))) if rounds else x) for x in worths.values()):
        found = " and ".join(f"{name} {worth}" for name, worth in worths.items())
        raise Rejected(f"the objective is said to be {objective}, and the answer has {found}")
    return f", and the objective {document['objective']}" + _check_bound(document, objective, signs)


def check_covered(puzzle: Puzzle, document: Document, cells: int) -> str:
    """For a packing, which has been checked, on a board with so many ``cells``."""
    most = sum(
        max(len(face.shape) for face in piece.faces) * (cells if piece.high is None else piece.high)
        for piece in puzzle.pieces
    )
    covered = Fraction(document.whole("covered"))
    return _check_bound(document, covered, [1], min(cells, most))


def check_clues(document: Document) -> None:
    """A card's ``given`` placements are among those of its tiling, which has been checked."""
    placed = set(map(stated, document.entries("tiling")))
    for clue in map(stated, document.entries("given")):
        if clue not in placed:
            (name, _), _ = clue
            raise Rejected(f"the card's clue {brief(name)} is not in its tiling, or comes twice")
        placed.remove(clue)


def _check_bound(
    document: Document, objective: Fraction, signs: Sequence[int], ceiling: int | None = None
) -> str:
    """A sign is 1 if more is better. No answer is above ``ceiling``, if there is one."""
    optimal = "optimal" in document and document.flag("optimal")
    bound = _number(document["bound"], "'bound'") if "bound" in document else objective
    if all(sign * objective > sign * bound for sign in signs):
        raise Rejected(f"the answer itself, with {objective}, is beyond the bound {bound}")
    if optimal and bound != objective:
        raise Rejected(f"it is called optimal with {objective}, and yet the bound is {bound}")
    if ceiling is not None and bound >= ceiling:
        return "; none can cover more" * (objective == ceiling)
    document.read -= {"bound", "optimal"} if optimal else {"bound"}
    better = "does better" if ceiling is None else "covers more"
    return f"; whether another {better} was not checked"


def _worths(subject: Puzzle | System, document: Document) -> dict[str, Fraction]:
    """Under each goal that the subject allows."""
    if isinstance(subject, System):
        assert subject.costs is not None
        costs = [subject.costs[j] for j in document.wholes("options")]
        return {"cost": sum(costs, Fraction(0))}
    value_of = {piece.name: piece.value for piece in subject.pieces}
    values = [value_of[entry["piece"]] for entry in document["tiling"]]
    return {"pieces": Fraction(len(values)), "value": Fraction(sum(values))}


def _number(value: object, what: str) -> Fraction:
    """Exactly as it is written: an integer, a decimal or a ratio."""
    text = repr(value) if isinstance(value, float) else value
    if isinstance(text, str) and _NUMBER.fullmatch(text):
        return Fraction(text)
    return Fraction(whole(value, what))
