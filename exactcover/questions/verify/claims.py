"""The user's own formula against the counts of a family of boards."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from exactcover.core.errors import InvalidInput, LimitReached
from exactcover.core.messages import in_words
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import Run
from exactcover.formulas import arithmetic, order_bounds, syntax
from exactcover.formulas.arithmetic import shown
from exactcover.questions.sequences import FamilyCounter
from exactcover.questions.verify import cross_check
from exactcover.questions.verify.checks import Check, span_text, unconfirmed
from exactcover.questions.verify.cross_check import Answer
from exactcover.tiling.model import Count, rescaled
from exactcover.tiling.puzzle import Puzzle

_TRIED_ON_STRIPS, _TRIED_ON_OTHERS = 12, 8  # values of n, when no range is given
_LATEST_START = 10_000  # values of n that are tried, to find the first with no negative index
_PROOF_WORK = 60_000_000  # about a minute, to derive the strip's recurrence
_MOST_DIMENSION = 10_000  # a proof tests as many values of n as this dimension
_RECOUNTED, _RECOUNT_WORK = 12, 1_000_000  # boards for a second engine, and its work on each


def check_formula(
    puzzle: Puzzle, subject: str, text: str, span: range | None, run: Run
) -> Iterator[Check]:
    """The verdict on the formula; then whether another engine agrees with the counts used."""
    if puzzle.family is None:
        cause = "a formula needs a board with N in its size, such as 2xN, NxN or aztec:N"
        raise InvalidInput(cause, at=puzzle.keys["board"])
    test = _Test(puzzle, syntax.parse(text), span, run)
    check = partial(Check, subject, " ".join(text.split()))
    first, stop = test.first(), test.span.stop
    # A few values refute most wrong formulas, and a proof makes the rest of a long range needless.
    early = min(stop, first + _TRIED_ON_STRIPS)
    needed = None
    if (failure := test.failure(range(first, early))) is None:
        needed = test.values_that_settle()
        failure = test.failure(range(early, stop if needed is None else first + needed))
    holds = f"holds for n = {span_text(first, min(test.last, stop - 1))}"
    if failure:
        reason = f"fails at n = {test.last}: {failure}"
        reason = f"{holds}, but {reason}" if test.last >= stop else reason
        yield check(False, reason, test.engines, fails_at=test.last)
    elif needed is None:
        yield check(True, f"{holds}: that is evidence, not a proof", test.engines)
    else:
        why = f"by the strip's recurrence, holding at {needed} n in a row settles it"
        reason = f"proved for all n >= {first}: {why}"
        yield check(True, reason, test.engines, proved=True)
    yield test.recount(subject)


class _Test:
    def __init__(
        self, puzzle: Puzzle, formula: syntax.Formula, span: range | None, run: Run
    ) -> None:
        self._puzzle, self._formula, self._run = puzzle, formula, run
        self.span = self._default_span() if span is None else span
        self._counter = FamilyCounter(puzzle, run, self.span)
        self._counts: dict[int, Answer] = {}
        self._proving = False
        self.last = 0  # the last n that was tested

    @property
    def engines(self) -> tuple[str, ...]:
        return cross_check.names(
            [*self._counts.values(), *[Answer(self._counter.engine, 0)] * self._proving]
        )

    def first(self) -> int:
        """The first n of the range at which the formula applies."""
        start, stop = self.span.start, self.span.stop
        if (first := self._first_in(range(max(start, self._formula.first), stop))) is None:
            cause = f"the formula says nothing for n = {span_text(start, stop - 1)}"
            raise InvalidInput(f"{cause}, where an index is below 0 or its condition is not met")
        return first

    def failure(self, ns: range) -> str | None:
        """What is wrong at the first n that fails, which is then `last`."""
        for n in filter(self._applies, ns):
            self.last = n
            left, right = (arithmetic.value(side, n, self._term) for side in self._formula[:2])
            if left != right:
                return self._difference(n, shown(left), shown(right))
        return None

    def values_that_settle(self) -> int | None:
        """How many n in a row prove the formula, if the board is a strip and that can be known."""
        strips = self._counter.strips
        if strips is None or (space := order_bounds.space_of(self._formula, self._term)) is None:
            return None
        try:
            recurrence = self._run.finish(for_at_most(_PROOF_WORK, strips.recurrence()))
        except LimitReached as error:
            if error.limit != "memory":
                raise
            recurrence = None
        if recurrence is None:
            self._run.report.warn("no proof was tried: the strip's automaton is too large")
            return None
        needed = max(1, order_bounds.dimension(space, recurrence.start))
        self._proving = needed <= _MOST_DIMENSION
        return needed if self._proving else None

    def recount(self, subject: str) -> Check:
        """Count again by another engine, from the smallest board up, until none finishes."""
        check = partial(Check, subject, "its counts")
        seen: list[Answer] = []
        ns = sorted(self._counts)[:_RECOUNTED]
        for n in ns:
            first = self._counts[n]
            member = self._puzzle.at(n)
            again = cross_check.again("count", member, first, self._run, _RECOUNT_WORK)
            if (second := self._run.finish(again)) is None:
                break
            second = second._replace(value=rescaled(member, int(second.value)))
            seen += first, second
            if first.value != second.value:
                sides = ", ".join(f"{name} gives {shown(value)}" for name, value in seen[-2:])
                reason = f"the engines differ at n = {n}: {sides}"
                return check(False, reason, cross_check.names(seen), fails_at=n)
        if engines := cross_check.names(seen):
            reached = ns[len(seen) // 2 - 1]
            return check(True, f"confirmed up to n = {reached} by {in_words(engines)}", engines)
        return check(True, unconfirmed(self.engines), self.engines)

    def _default_span(self) -> range:
        family = self._puzzle.family
        assert family is not None
        is_strip = family.kind == "box" and sum(map(bool, family.steps)) == 1
        least = max(1, self._formula.first)
        first = self._first_in(range(least, least + _LATEST_START)) or least
        if is_strip:
            return range(first, first + _TRIED_ON_STRIPS)
        return range(first, max(first, _TRIED_ON_OTHERS) + 1)

    def _first_in(self, ns: range) -> int | None:
        return next(filter(self._applies, ns[:_LATEST_START]), None)

    def _applies(self, n: int) -> bool:
        self._run.check()
        return all(i >= 0 for side in self._formula[:2] for i in arithmetic.indices(side, n))

    def _term(self, n: int) -> Count:
        if n not in self._counts:
            run, strips = self._run, self._counter.strips
            if self._proving and strips is not None:
                self._counts[n] = Answer(self._counter.engine, run.finish(strips.count(n)))
            else:
                value = self._counter.count(n)
                self._counts[n] = Answer(str(run.report.engine), value)
        return self._counts[n].value

    def _difference(self, n: int, left: str, right: str) -> str:
        if self._formula.left.kind != "a":
            return f"the left side is {left}, and the right side is {right}"
        (index,) = arithmetic.indices(self._formula.left, n)
        return f"a({index}) is {left}, and the formula gives {right}"
