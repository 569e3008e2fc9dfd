"""Stored claims against the engines: the shipped formulas, and the ``expect`` of a puzzle.

Nothing else reads that key.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Integral

from exactcover.core.errors import InvalidInput, Position, located, quoted
from exactcover.core.integers import from_decimal
from exactcover.core.messages import in_words
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines import auto, policy
from exactcover.formulas.arithmetic import shown
from exactcover.formulas.shipped import FACTS, Fact
from exactcover.grids import cell_text
from exactcover.questions.verify import cross_check
from exactcover.questions.verify.checks import Check, span_text, unconfirmed
from exactcover.questions.verify.cross_check import Answer
from exactcover.tiling import symmetry, values
from exactcover.tiling.model import Count, rescaled
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject, problem_of

_CLAIMS: tuple[str, ...] = ("count", "distinct", "tileable")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def read(puzzle: Puzzle) -> dict[str, Count]:
    """What ``puzzle`` expects, which may be nothing."""
    written = puzzle.keys.get("expect", {})
    with located(written, Position(puzzle.file)):
        keys = values.mapping(written, "expect", (*_CLAIMS, "source"))
        values.text(keys.get("source", ""), "expect: source")
        claims = {
            key: _truth(keys[key]) if key == "tileable" else _number(key, keys[key], puzzle)
            for key in _CLAIMS
            if key in keys
        }
        if claims and puzzle.family:
            raise InvalidInput(f"expect is for one board, and {puzzle.family} is many")
    return claims


def _number(key: str, value: object, puzzle: Puzzle) -> Count:
    """An expected count: a whole number of any length, or with weights a fraction."""
    if "weight" in puzzle.features:
        return values.fraction(value, f"expect: {key}")
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0:
        return int(value)
    if isinstance(value, str) and "-" not in value:
        with suppress(ValueError):
            return from_decimal(value.strip())
    raise InvalidInput(f"expect: {key} is a whole number from 0, not {quoted(value)}", at=value)


def _truth(value: object) -> bool:
    if not isinstance(value, str | bool) or values.folded(value) not in _TRUTHS:
        raise InvalidInput(f"expect: tileable is true or false, not {quoted(value)}", at=value)
    return _TRUTHS[values.folded(value)]


def check_expected(puzzle: Puzzle, subject: str, run: Run) -> Iterator[Check]:
    checks = _CrossCheck(puzzle, run)
    for key, claimed in read(puzzle).items():
        run.report.explain(f"{subject}, {key}:")
        found, comparisons = checks.ask(key)
        value = found if key == "tileable" else rescaled(puzzle, found)
        engines = cross_check.names(answer for answers in comparisons for answer in answers)
        split = next((c for c in comparisons if len({answer.value for answer in c}) > 1), None)
        if split:
            reason = "the engines differ: " + ", ".join(f"{e} gives {_text(v)}" for e, v in split)
        elif value != claimed:
            reason = f"wrong: it is {_text(value)}, by {in_words(engines)}"
        elif all(len(answers) > 1 for answers in comparisons):
            reason = f"confirmed by {in_words(engines)}"
        else:
            alone = cross_check.names(answers[0] for answers in comparisons if len(answers) == 1)
            reason = unconfirmed(alone)
        valid = not split and value == claimed
        yield Check(subject, f"{key} {_text(claimed)}", valid, reason, engines)


def _text(value: Count) -> str:
    return str(value).lower() if isinstance(value, bool) else shown(value)


class _CrossCheck:
    """A *comparison* is the answers of the engines to one question. ``distinct`` needs several."""

    def __init__(self, puzzle: Puzzle, run: Run) -> None:
        self._puzzle, self._run = puzzle, run
        self._whole: list[Answer] = []

    def ask(self, key: str) -> tuple[int, list[list[Answer]]]:
        if key == "distinct":
            return self._distinct()
        is_count = key == "count"
        answers = self._run.finish(self._count(self._puzzle)) if is_count else self._tileable()
        return int(answers[0].value) if is_count else bool(answers[0].value), [answers]

    def _count(self, subject: Subject) -> Steps[list[Answer]]:
        if subject is self._puzzle and self._whole:
            return self._whole
        first = yield from cross_check.count(subject, self._run)
        second = yield from cross_check.again("count", subject, first, self._run)
        answers = [first, second] if second else [first]
        if subject is self._puzzle:
            self._whole = answers
        return answers

    def _tileable(self) -> list[Answer]:
        if self._whole and "weight" not in self._puzzle.features:
            return [Answer(engine, count > 0) for engine, count in self._whole]
        answers = cross_check.tileable(self._puzzle, self._run)
        if answers[0].value:  # the checker has judged the tiling: a second search would add nothing
            return answers
        second = self._run.finish(cross_check.again("find", self._puzzle, answers[0], self._run))
        return [*answers, second] if second else answers

    def _distinct(self) -> tuple[int, list[list[Answer]]]:
        """Each count that goes into Burnside's lemma is made twice."""
        from exactcover.tiling import classes

        if not policy.mode(self._run).shortcuts:
            auto.named("classes", self._puzzle, self._run)
        comparisons: list[list[Answer]] = []
        terms = classes.terms(self._puzzle)
        return sum(sign * self._orbits(part, comparisons) for sign, part in terms), comparisons

    def _orbits(self, puzzle: Puzzle, comparisons: list[list[Answer]]) -> int:
        from exactcover.engines.symmetry.burnside import count_classes

        whole = problem_of(puzzle)

        def count_fixed(problem: Problem, run: Run, mod: int | None) -> Steps[int]:
            comparisons.append((yield from self._count(puzzle if problem is whole else problem)))
            return int(comparisons[-1][0].value)

        group = symmetry.group(puzzle.gap_model)
        return self._run.finish(count_classes(whole, group, self._run, count_fixed))


def check_facts(run: Run) -> Iterator[Check]:
    """With a named engine, only that one is asked, about the facts that it can test."""
    for fact in FACTS:
        reach = dict(fact.reach)
        if not policy.mode(run).shortcuts:
            last = fact.reach_of(run.engine)
            if last is None:
                continue
            reach = {fact.by: last, run.engine: last} if fact.by else {run.engine: last}
        yield _check_fact(fact, reach, run)


def _check_fact(fact: Fact, reach: Mapping[str, int], run: Run) -> Check:
    seen: list[Answer] = []
    for n in range(fact.first, max(reach.values()) + 1):
        run.report.progress(None, f"{fact.subject}, n = {n}")
        asked = [run.replace(engine=name) for name, last in reach.items() if n <= last]
        for puzzle, claimed in fact.cases(n):
            if fact.question == "count":
                answers = [each.finish(cross_check.count(puzzle, each)) for each in asked]
            else:
                answers = [one for each in asked for one in cross_check.tileable(puzzle, each)]
            seen += answers
            claimed = int(answers[0].value) if claimed is None else claimed
            for engine, value in answers:
                if value != claimed:
                    where = "".join(
                        f" without {cell_text(c)}" for c in sorted(puzzle.board.removed)
                    )
                    reason = f"fails at n = {n}{where}: {engine} gives {value}, not {claimed}"
                    names = cross_check.names(seen)
                    return Check(fact.subject, fact.claim, False, reason, names, fails_at=n)
    sizes = {name: span_text(fact.first, last) for name, last in reach.items()}
    reason = "holds for " + ", ".join(f"n = {ns} by {name}" for name, ns in sizes.items())
    return Check(fact.subject, fact.claim, True, reason, cross_check.names(seen), sizes=sizes)
