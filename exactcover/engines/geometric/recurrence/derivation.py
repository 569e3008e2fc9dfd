"""From an automaton to its recurrence, with a proof.

Let M be the transfer matrix and v the start. A polynomial q is guessed from a random projection of
v, Mv, M²v, ...; then q(M)v is worked out in exact integers. If that is 0, so is M^n q(M)v, and q
annihilates the counts for all n. Chance can only delay the proof, never falsify it.

Neither count is a number of paths from the start of the automaton, but each is a linear function of
powers of transfer matrices. So a polynomial that annihilates those powers annihilates the counts,
and as many counts as its degree then determine all the others.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactcover.core.arrays import Rows
from exactcover.core.messages import counted
from exactcover.core.run import SLICE, Run, Steps, at_once
from exactcover.engines import auto
from exactcover.engines.geometric.recurrence import automata, linear
from exactcover.engines.geometric.recurrence.automata import Automaton
from exactcover.engines.geometric.recurrence.moves import Invariance, MoveTable
from exactcover.engines.geometric.recurrence.strips import Strip
from exactcover.tiling import symmetry

Vector: TypeAlias = NDArray[Any]  # of Python's integers

_SPARE_TERMS = 8  # a guess is made only when it explains this many more terms than it must
_CHECKED_TERMS = 2  # counted beyond the degree, as a check on the whole derivation


class Deriver:
    """Counts longer and longer strips, until it can prove an annihilator of their counts.

    With several starts, which are the first states, the annihilator sends each of them to 0, and
    `terms` mean nothing.
    """

    def __init__(self, automaton: Automaton, run: Run, n_starts: int = 1) -> None:
        self._run, self._n_starts = run, n_starts
        self._n_states = automaton.n_states
        self._accepting = np.flatnonzero(automaton.accepting)
        self._layers = []
        following = [*automaton.layers[1:], automaton.layers[0]]
        for layer, after in zip(automaton.layers, following, strict=True):
            successors = Rows.of(layer)
            sources = Rows.grouped(successors.values, successors.owners(), len(after))
            reached = np.flatnonzero(sources.sizes())
            self._layers.append((sources.values, sources.starts[reached], reached, len(after)))
        self._widest = max(len(sources) for sources, *_ in self._layers)
        self._random = random.Random(0)
        self._work = 0
        self.terms: list[int] = []
        self.annihilator: list[int] | None = None
        self._begin(_SPARE_TERMS + 4)

    def _begin(self, first_guess: int) -> None:
        """Restart with a new random projection."""
        self._vector: Vector = np.zeros(self._n_states, object)
        others = [self._random.getrandbits(30) for _ in range(1, self._n_starts)]
        self._vector[: self._n_starts] = [1, *others]
        self._weights = np.array([self._random.getrandbits(30) for _ in self._vector], object)
        self._projected: list[int] = []
        self._next_guess = first_guess

    def advance(self) -> Steps[None]:
        """Add one to `terms`, and set `annihilator` if it can be proved by now."""
        if self._projected:
            self._vector = yield from self._times_matrix(self._vector)
        if len(self._projected) == len(self.terms):
            self.terms.append(sum(self._vector[self._accepting]))
        self._projected.append(int(self._vector.dot(self._weights)))
        length = len(self._projected)
        self._run.report.progress(None, counted(length, "term"))
        if length >= self._next_guess:
            self._next_guess = length + 4 + length // 16
            guess = yield from linear.fit(self._projected, (length - _SPARE_TERMS) // 2, self._run)
            if guess is None:
                return
            if (yield from self._annihilates(guess)):
                self.annihilator = guess
            else:
                self._begin(self._next_guess)

    def _annihilates(self, polynomial: list[int]) -> Steps[bool]:
        """Several starts are checked in one pass, as digits of numbers too wide to overlap."""
        digit = 0
        if self._n_starts > 1:
            bounds = yield from self._applied([*map(abs, polynomial)], [1] * self._n_starts)
            digit = bounds.max().bit_length() + 1
            size = self._n_starts**2 * digit // 8
            self._run.reserve(size, "the counts of the strip's states")
        starts = [1 << digit * start for start in range(self._n_starts)]
        return not (yield from self._applied(polynomial, starts)).any()

    def _applied(self, polynomial: list[int], starts: list[int]) -> Steps[Vector]:
        """q(M)v by Horner's rule, where v begins with ``starts`` and is 0 after them."""
        total = np.zeros(self._n_states, object)
        for done, coefficient in enumerate(reversed(polynomial)):
            self._run.report.progress(done / len(polynomial), "checking the recurrence")
            total = yield from self._times_matrix(total)
            total[: len(starts)] += coefficient * np.array(starts, object)
        return total

    def _times_matrix(self, vector: Vector) -> Steps[Vector]:
        bits = np.abs(vector).max().bit_length()
        self._run.reserve(2 * self._widest * (40 + bits // 7), "the counts of the strip's states")
        for sources, starts, reached, size in self._layers:
            sums = np.add.reduceat(vector[sources], starts)
            vector = np.zeros(size, object)
            vector[reached] = sums
            self._work += 5 + len(sources) * (1000 + bits) // 25_000
            if self._work >= SLICE // 4:
                self._run.check()
                yield self._work
                self._work = 0
        return vector


class Extrapolator:
    """Has the interface of `Deriver`, but knows the annihilator first and counts board by board."""

    def __init__(self, annihilator: list[int], count: Callable[[int], Steps[int]]) -> None:
        """``count`` gives the term for one length."""
        self._polynomial, self._count = annihilator, count
        self.terms: list[int] = []
        self.annihilator: list[int] | None = None  # once there are terms enough to use it

    def advance(self) -> Steps[None]:
        self.terms.append((yield from self._count(len(self.terms))))
        if len(self.terms) >= len(self._polynomial):
            pairs = zip(reversed(self._polynomial), reversed(self.terms), strict=False)
            assert not sum(c * term for c, term in pairs), "the counts break their annihilator"
        if len(self.terms) == len(self._polynomial) - 1 + _CHECKED_TERMS:
            self.annihilator = self._polynomial


def extrapolator(strip: Strip, run: Run, distinct: bool) -> Steps[Extrapolator]:
    """For the classes of an open strip, or else for the tilings of a ring."""
    aside = run.aside("counting the short boards", engine="frontier")

    def count(length: int) -> Steps[int]:
        if strip.is_ring and length % strip.period:
            return at_once(0)  # the ends do not fit together, and no path is closed
        board = strip.at_length(length)
        return auto.ask("classes", board, aside, None) if distinct else auto.count(board, aside)

    return Extrapolator((yield from (_of_classes if distinct else _of_ring)(strip, run)), count)


def _of_ring(strip: Strip, run: Run) -> Steps[list[int]]:
    """A tiling of a ring is a path from some state back to itself, or to its mirror image.

    That fails for a ring so short that a piece can meet itself, or lie on the same cells in two
    ways, so the polynomial gets a factor x for each such length.
    """
    table = MoveTable(strip)
    starts = yield from automata.cut_states(table, run)
    automaton = yield from automata.explore(table, starts, run)
    run.report.explain(
        f"The transfer automaton of this ring of width {strip.width} has {automaton.n_states:,}"
        " states between slices, and a tiling is a closed path in it."
    )
    polynomial = yield from _proved(Deriver(automaton, run, len(starts)))
    return [0] * (2 * strip.reach + 3) + polynomial


def _of_classes(strip: Strip, run: Run) -> Steps[list[int]]:
    """By Burnside's lemma, the classes are the mean of the tilings that each symmetry fixes.

    A symmetry that keeps every slice has an automaton of its fixed tilings, with an annihilator
    q(x). One that reverses the strip fixes tilings that are determined by their first half, in
    which its square is a symmetry. Their number is a function of that automaton's states shortly
    before the middle, so q(x^2) annihilates it. Short boards have no such half, or have further
    symmetries, so the polynomial gets a factor x for each of them.
    """
    from flint import fmpz_poly

    total = fmpz_poly([1])
    known: dict[bytes, Any] = {}
    for invariance, reverses in _symmetries(strip):
        key = invariance.cells.tobytes() + invariance.pieces.tobytes()
        if key not in known:
            table = MoveTable(strip, invariance)
            automaton = yield from automata.explore(table, [table.start], run)
            automaton = yield from automata.trimmed(automaton, run)
            known[key] = fmpz_poly((yield from _proved(Deriver(automaton, run))))
        factor = known[key](fmpz_poly([0, 0, 1])) if reverses else known[key]
        total *= factor // total.gcd(factor)
    run.report.explain("Burnside's lemma joins the automata of the tilings that symmetries fix.")
    return [0] * max(2 * strip.reach + 7, strip.squat) + [int(c) for c in total.coeffs()]


def _symmetries(strip: Strip) -> Iterator[tuple[Invariance, bool]]:
    """Each symmetry of a long strip, squared if it reverses the strip; and whether it does."""
    for extra in range(strip.period):  # which of them exist depends on the length's remainder
        sample = strip.sample(strip.squat + extra)
        slices = strip.place(sample.board.cells.T) // max(1, strip.width)
        for _, cells, pieces in symmetry.motions(sample):
            if np.array_equal(slices[cells], slices):
                yield Invariance(sample, cells, pieces), False
            else:
                yield Invariance(sample, cells[cells], pieces[pieces]), True


def _proved(deriver: Deriver) -> Steps[list[int]]:
    while deriver.annihilator is None:
        yield from deriver.advance()
    return deriver.annihilator
