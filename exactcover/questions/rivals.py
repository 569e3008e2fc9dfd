"""Looking for a counterexample to a claim that only a search could verify, such as "optimal".

The engines search for a short while, and the checker tests what they find. If they find nothing,
the claim stays unchecked.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from exactcover.core.errors import InvalidInput, LimitReached, Unsupported, quoted
from exactcover.core.problem import Solution
from exactcover.core.run import Run, SubReport
from exactcover.formats import answer_files, answer_lines
from exactcover.proofs.checking import Rejected
from exactcover.questions.declaration import within
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject
from exactcover.tiling.tilings import Placement, Tiling

_SECONDS = 10  # for all the searches of one file
_GOALS = [
    f"{way} {what}" for way in ("minimize", "maximize") for what in ("pieces", "value", "cost")
]


class Rivals:
    """``check`` hands a document to the checker. Each method raises `Rejected` at a false claim."""

    def __init__(self, subject: Subject, check: Callable[[Any], object], run: Run) -> None:
        self._subject, self._check, self._run = subject, check, run
        self._seconds = min(_SECONDS, run.seconds_left() / 2)

    def challenge(self, document: dict[str, Any], unchecked: list[str]) -> None:
        """``document`` is valid, but for its ``unchecked`` fields."""
        subject, searches = self._subject, list[Callable[[Any, dict[str, Any]], None]]()
        if not unchecked or "format" in answer_files.proof_in(document):
            return
        if {"bound", "optimal"} & {*unchecked} and "objective" not in unchecked:
            searches.append(self._packing if "covered" in document else self._goal)
        if isinstance(subject, Puzzle) and "level" in unchecked:
            searches.append(self._level)
        if isinstance(subject, Puzzle) and "given" in unchecked:
            searches.append(self._card)
        for search in searches:
            start = time.monotonic()
            with suppress(LimitReached, Unsupported, InvalidInput):
                if self._seconds > 0:
                    search(subject, document)
            self._seconds -= time.monotonic() - start
            self._run.check()

    def _goal(self, subject: Subject, document: dict[str, Any]) -> None:
        """A file that does not name its goal is false only if it is so under every goal."""
        from exactcover.questions.solve import solve

        bound, better = Fraction(str(document.get("bound", document["objective"]))), []
        for goal in [document["goal"]] if "goal" in document else _GOALS:
            try:
                self._check(document | {"goal": goal})
            except Rejected:
                continue
            way, what = goal.split()
            best = self._best(solve, subject, **{way: what})
            if not best or (Fraction(str(best.objective)) - bound) * (way == "maximize" or -1) <= 0:
                return
            better.append(self._confirmed(best, goal=goal, objective=str(best.objective)))
        raise Rejected(f"it claims that nothing beats {bound}, and an answer has {better[0]}")

    def _packing(self, puzzle: Puzzle, document: dict[str, Any]) -> None:
        from exactcover.questions.optimise import pack

        bound = Fraction(str(document.get("bound", document["covered"])))
        if isinstance(best := self._best(pack, puzzle), Tiling) and best.covered > bound:
            self._confirmed(best)
            raise Rejected(
                f"it claims that nothing beats {bound}, and a packing covers {best.covered}"
            )

    def _level(self, puzzle: Puzzle, document: dict[str, Any]) -> None:
        from exactcover.disassembly import Disassembler

        run, tiling = self._aside(), Tiling(puzzle, map(Placement.from_json, document["tiling"]))
        disassembler = Disassembler(puzzle, None, tiling.placements, run)
        tiling.moves = run.finish(disassembler.moves(disassembler.assembly()))
        if tiling.level and tiling.level < int(document["level"]):
            self._confirmed(tiling)
            raise Rejected(f"the level is not {document['level']}: {tiling.level} moves will do")

    def _card(self, puzzle: Puzzle, document: dict[str, Any]) -> None:
        """A card has one completion. Its difficulty is defined as what `difficulty` counts."""
        from exactcover.engines.difficulty import difficulty
        from exactcover.questions.solutions import solutions

        clues = dict.fromkeys([*puzzle.given, *map(Placement.from_json, document["given"])])
        position = puzzle.replace(given=list(clues) or None)
        found = set(islice(within(self._aside(), solutions)(position), 2))
        if len(found) > 1:
            for tiling in found:
                self._confirmed(tiling, given=document["given"])
            raise Rejected("the card's clues have another completion")
        if "difficulty" in document:
            run, claimed = self._aside(), document["difficulty"]
            counted = run.finish(difficulty(position.gap_model, run))
            if type(claimed) is not int or claimed != counted:
                raise Rejected(f"the card's difficulty is {counted}, not {quoted(claimed)}")

    def _best(self, question: Any, subject: Subject, **goal: str) -> Tiling | Solution | None:
        try:
            best = within(self._aside(), question)(subject, **goal)
        except LimitReached as limit:
            best = limit.partial
        return best if isinstance(best, Tiling | Solution) else None

    def _confirmed(self, rival: Tiling | Solution, **claims: Any) -> Any:
        """Its objective. A rival that the checker refuses shows nothing."""
        try:
            self._check(answer_lines.fields(rival) | claims)
        except Rejected as error:
            raise Unsupported(str(error)) from None
        return rival.objective

    def _aside(self) -> Run:
        run = self._run.aside(deadline=time.monotonic() + self._seconds, time_limit=self._seconds)
        run.report = _Silent(self._run.report, explains=False)
        return run


class _Silent(SubReport):
    def warn(self, line: str) -> None:
        """Nobody asked for the rival, so nobody is warned about it."""
