"""The clauses of a system in the frozen encoding, and refutations of them by unit propagation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from typing import TypeAlias

from exactcover.checker.systems import State
from exactcover.checker.terms import Document, Limits, Rejected, whole

Clause: TypeAlias = list[int]

ENCODING = "exactcover-cnf-1"  # stored proofs depend on every variable's number: never change one
_MOST_PAIRWISE = 24
_TRUE = 1
_CLAUSE_BYTES = 400


def clauses(state: State, limits: Limits) -> Iterator[Clause]:
    """They have a model exactly when the system has a solution.

    Variable 1 is true; from 2 come the live options; the rest are numbered as they are needed.
    """
    for number, clause in enumerate(_clauses(state)):
        if number % 1024 == 0:
            limits.check()
            limits.reserve(number * _CLAUSE_BYTES, "the clauses")
        yield list(dict.fromkeys(clause))


def _clauses(state: State) -> Iterator[Clause]:
    fresh = count(2)
    variable = {j: next(fresh) for j in sorted(state.live)}
    yield [_TRUE]
    for item in sorted(state.system.bounds):
        uses: list[int] = []  # an option without a colour, or a colour, is one use
        palette: dict[int, int] = {}
        for j in state.ways(item):
            if (colour := state.users[item][j]) is None:
                uses.append(variable[j])
                continue
            if colour not in palette:
                palette[colour] = next(fresh)
                uses.append(palette[colour])
            yield [-variable[j], palette[colour]]
        yield from _between(uses, *state.bounds(item), fresh)


def _between(uses: list[int], low: int, high: int | None, fresh: Iterator[int]) -> Iterator[Clause]:
    if low > len(uses):
        yield [-_TRUE]
        return
    if low == 1:
        yield uses
    if high == 1 and len(uses) <= _MOST_PAIRWISE:
        yield from ([-a, -b] for a, b in combinations(uses, 2))
        return
    excess = high + 1 if high is not None and high < len(uses) else 0
    top = max(excess, low if low > 1 else 0)
    reached = [_TRUE] + [-_TRUE] * top  # [k] says that k or more of the uses so far are true
    for use in uses:
        before, reached = reached, [_TRUE] + [next(fresh) for _ in range(top)]
        for k in range(1, top + 1):
            yield [-before[k], reached[k]]
            yield [-use, -before[k - 1], reached[k]]
            yield [-reached[k], before[k], use]
            yield [-reached[k], before[k - 1]]
    if low > 1:
        yield [reached[low]]
    if excess:
        yield [-reached[excess]]


def check(state: State, document: Document, limits: Limits) -> str:
    if document["encoding"] != ENCODING:
        raise Rejected(f"the encoding is not {ENCODING}")
    formula = _Formula(list(clauses(state, limits)))
    for number, line in enumerate(document.listed("lines")):
        limits.check()
        if formula.refuted:
            break
        words = line.split() if isinstance(line, str) else []
        deletes = words[:1] == ["d"]
        literals = [whole(word, f"a literal in line {number}") for word in words[deletes:]]
        if literals[-1:] != [0] or not all(0 < abs(x) <= formula.size for x in literals[:-1]):
            raise Rejected(f"line {number} is not a clause over the {formula.size} variables")
        clause = list(dict.fromkeys(literals[:-1]))
        if deletes:
            formula.delete(clause)
        elif formula.implies(clause):
            formula.add(clause)
        else:
            raise Rejected(f"line {number} does not follow by unit propagation")
    if not formula.refuted:
        raise Rejected("the lines end without a contradiction")
    return "its clauses lead to a contradiction by unit propagation"


class _Formula:
    """Clauses, each watched at its first two literals. A deleted clause is emptied.

    Most clauses have two literals. Those are kept apart, as what each literal ``forces``.

    Between calls, ``true`` holds the literals that unit propagation gives. They follow from the
    first clauses, so they stay when a clause is deleted. Lists are indexed by literal: a negative
    one counts from the end.
    """

    def __init__(self, start: Sequence[Clause]) -> None:
        self.size = max(abs(x) for clause in start for x in clause)
        self.refuted = False
        self.true = [False] * (2 * self.size + 1)
        self.watchers: list[list[Clause]] = [[] for _ in self.true]
        self.forces: list[list[int]] = [[] for _ in self.true]
        self.stored: defaultdict[frozenset[int], list[Clause]] = defaultdict(list)
        for clause in start:
            self.add(clause)

    def add(self, clause: Clause) -> None:
        if len(clause) == 2:
            a, b = clause
            if not (self.true[a] or self.true[-a] or self.true[b] or self.true[-b]):
                self.forces[-a].append(b)
                self.forces[-b].append(a)
                return
        if self.refuted or any(self.true[x] for x in clause):
            return
        free = [x for x in clause if not self.true[-x]]
        if len(free) < 2:
            self.refuted = not free or self._conflicts(free)
            return
        self.stored[frozenset(clause)].append(free)
        self.watchers[free[0]].append(free)
        self.watchers[free[1]].append(free)

    def delete(self, clause: Clause) -> None:
        if len(clause) == 2 and clause[1] in self.forces[-clause[0]]:
            self.forces[-clause[0]].remove(clause[1])
            self.forces[-clause[1]].remove(clause[0])
        elif copies := self.stored.get(frozenset(clause)):
            copies.pop().clear()

    def implies(self, clause: Clause) -> bool:
        literals = set(clause)
        if any(self.true[x] or -x in literals for x in clause):
            return True
        trail = [-x for x in clause if not self.true[-x]]
        found = self._conflicts(trail)
        for x in trail:
            self.true[x] = False
        return found

    def _conflicts(self, trail: list[int]) -> bool:
        """Make the unassigned literals of ``trail`` true, and append all that they force."""
        true, forces, watchers = self.true, self.forces, self.watchers
        for x in trail:
            true[x] = True
        for x in trail:
            for other in forces[x]:
                if not true[other]:
                    if true[-other]:
                        return True
                    true[other] = True
                    trail.append(other)
            if not watchers[false := -x]:
                continue
            waiting = iter(watchers[false])
            kept: list[Clause] = []
            watchers[false] = kept
            for clause in waiting:
                if not clause:
                    continue
                other = clause[0] if clause[0] != false else clause[1]
                if true[other]:
                    kept.append(clause)
                    continue
                for k in range(2, len(clause)):
                    if not true[-clause[k]]:
                        clause[0], clause[1], clause[k] = other, clause[k], false
                        watchers[clause[1]].append(clause)
                        break
                else:
                    kept.append(clause)
                    if true[-other]:
                        kept += waiting
                        return True
                    true[other] = True
                    trail.append(other)
        return False
