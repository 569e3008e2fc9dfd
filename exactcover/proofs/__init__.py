"""Certificates that a puzzle has no tiling, or a problem no solution.

Each of the `KINDS` has a module here, with its search, its document and its explanation, and an
entry in the checker's table. The module's ``refute(subject, run)`` is `Steps` that give a
certificate, or ``None`` if they find none. A complete search raises `Solvable` instead.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from exactcover.core.errors import ExactCoverError, Unsupported
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.run import Stepper

if TYPE_CHECKING:
    from exactcover.core.run import Run, Steps
    from exactcover.tiling.certificate import Certificate
    from exactcover.tiling.subjects import Subject


class Solvable(Exception):
    """The search for a proof has met a solution."""


class Method(NamedTuple):
    """A kind's place in the portfolio. Its module has its name."""

    summary: str  # for --explain
    least_difficulty: int  # of its certificates: see `Certificate.difficulty`
    delay: int = 0  # the work that the others do before it starts, so that plainer kinds come first
    share: float = 1  # of the time. A kind that succeeds early or never has more
    patience: float = math.inf  # the work after which it has less


KINDS = {
    "area": Method("the sizes of the pieces may not add up", 0),
    "uncoverable": Method("an item may have too few options", 0),
    "weights": Method("there may be no fractional solution", 2, share=0.75),
    "residues": Method("there may be no signed solution", 3, 30_000, 0.5),
    "cases": Method("every impossible problem has a tree of cases", 3, 100_000),
    "boundary": Method("the boundary word may not be trivial in the tile group", 30, 50_000, 2),
    "frontier": Method("a sweep merges the cases that leave the same problem", 300, 150_000),
    "drup": Method("a SAT solver learns from its dead ends", 1000, 30_000, 3, 120_000),
}
FAMILY_KINDS = ("colouring", "strip")  # for every N at once: see families.py
PLAIN = 3  # a difficulty that is not worth improving on: cells that are marked or not
# The work that each easier kind gets after a first certificate, or a third of what that one took.
_GRACE = 150_000
# After a SAT refutation: only a short one suggests that a plain argument exists.
_FEW_LINES, _GRACE_IF_SHORT, _GRACE_IF_LONG = 1500, 450_000, 80_000
_LINE_WORK = 100  # to check a line of it, which a sweep may spare


def refute(subject: Subject, run: Run, kinds: Collection[str] | None = None) -> Steps[Certificate]:
    """The easiest certificate of one of ``kinds`` that is found quickly, not yet checked.

    Raises `Solvable` or `NoAnswer`.
    """
    return Portfolio(subject).refute(KINDS if kinds is None else kinds, run)


class Portfolio:
    """After the first certificate, the kinds that could give an easier one go on for a while."""

    def __init__(self, subject: Subject, *, improves: bool = True) -> None:
        self.subject = subject
        self.improves = improves
        self.best: Certificate | None = None
        self.work = 0
        self.left = dict.fromkeys(KINDS, math.inf)  # the work that each kind may still do

    def refute(self, kinds: Collection[str], run: Run) -> Steps[Certificate]:
        plan = [
            Member(name, partial(self._attempt, name), summary, delay, share, patience=patience)
            for name, (summary, _, delay, share, patience) in KINDS.items()
            if name in kinds
        ]
        engine = run.report.engine
        try:
            return (yield from race(plan, run))
        except (NoAnswer, ExactCoverError):
            if self.best is None:
                raise
            return self.best
        finally:
            run.report.engine = engine

    def _attempt(self, name: str, run: Run) -> Steps[Certificate]:
        self._give_way(name)
        module = import_module(f"{__name__}.{name}")
        steps: Steps[Certificate | None] = module.refute(self.subject, run)
        with Stepper(steps) as stepper:
            for work in stepper:
                self.work += work
                self.left[name] -= work
                yield work
                self._give_way(name)
        if (found := stepper.answer) is None:
            raise NoAnswer("none was found")
        if found.difficulty <= PLAIN or not self.improves:
            return found
        if self.best is None or found.difficulty < self.best.difficulty:
            self.best = found
        for kind, left in self.left.items():
            self.left[kind] = min(left, self._grace(kind, found))
        raise NoAnswer("it has a certificate, which stands unless an easier one turns up")

    def _grace(self, kind: str, found: Certificate) -> int:
        """A SAT refutation is the quickest to find, the slowest to check, and explains nothing."""
        if found.kind != "drup":
            return max(_GRACE, self.work // 3)
        n_lines = len(found.to_json()["lines"])
        if kind == "frontier":
            return _GRACE_IF_SHORT + _LINE_WORK * n_lines
        if kind == "cases":
            return _GRACE_IF_SHORT if n_lines <= _FEW_LINES else 0
        return _GRACE if n_lines <= _FEW_LINES else _GRACE_IF_LONG

    def _give_way(self, name: str) -> None:
        best = self.best
        if best and (self.left[name] < 0 or best.difficulty <= KINDS[name].least_difficulty):
            raise NoAnswer


def obvious(subject: Subject) -> Certificate | None:
    """A refutation by area. It never compiles a puzzle, and never lays out a box.

    For a problem, an uncoverable item costs no more to find, and is the plainer reason.
    """
    from exactcover.core.problem import Problem
    from exactcover.proofs import area

    if not isinstance(subject, Problem):
        return area.find(subject)
    from exactcover.proofs import uncoverable

    return uncoverable.find(subject) or area.find(subject)


def cheap(subject: Subject, run: Run) -> Steps[Certificate | None]:
    """A refutation without a case split. ``None`` says nothing about whether a solution exists."""
    kinds = ("uncoverable", "weights", "residues")
    try:
        return (yield from Portfolio(subject, improves=False).refute(kinds, run.aside()))
    except (NoAnswer, Unsupported):
        return None
