"""Certificates of impossibility, as docs/certificates.md specifies them."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import gcd

from exactcover.checker import boundary, drup, frontier
from exactcover.checker.geometry import Board, Placer
from exactcover.checker.systems import GAP, State, is_periodic, periodic_system, system_of
from exactcover.checker.terms import (
    Document,
    Limits,
    Name,
    Placement,
    Puzzle,
    Rejected,
    System,
    bounded,
    listed,
    whole,
    within,
)

MOST_AREA = 10**8  # up to which every sum of the pieces' sizes is tried


def digest(subject: Puzzle | System) -> str:
    """A label that tells a certificate for another puzzle. No proof rests on it."""
    parts: list[object]
    if isinstance(subject, Puzzle):
        pieces = sorted((piece.name, piece.low, piece.high) for piece in subject.pieces)
        parts = [subject.grid, subject.extent, sorted(subject.missing), pieces]
    else:
        options = [sorted([*o.items, *(item for item, _ in o.coloured)]) for o in subject.options]
        parts = [list(subject.bounds.values()), options]
    return hashlib.sha256(json.dumps(parts, separators=(",", ":")).encode()).hexdigest()


def check_certificate(subject: Puzzle | System, document: Document, limits: Limits) -> str:
    filtered = isinstance(subject, Puzzle) and subject.where is not None
    if document.get("filter") and not filtered:
        raise Rejected("the certificate rests on a filter of placements, and there is none here")
    if "subject" in document and document["subject"] != digest(subject):
        what = "puzzle: its board, its pieces or their copies differ"
        other = what if isinstance(subject, Puzzle) else "problem"
        raise Rejected(f"the certificate was made for another {other}")
    period = None
    if "period" in document and document["kind"] in ("weights", "residues"):
        period = document.whole("period")
    found = _Proof(subject, period, limits).check(document, KINDS)
    answer = "tiling" if isinstance(subject, Puzzle) else "solution"
    return f"there is no {answer}: {found}" + "; this rests on the filter" * filtered


class _Proof:
    """Each check shows that the options taken so far cannot be completed from the live ones."""

    def __init__(self, subject: Puzzle | System, period: int | None, limits: Limits) -> None:
        self.subject = subject
        self.period = period
        self.limits = limits

    @cached_property
    def state(self) -> State:
        subject = self.subject
        if self.period is not None:
            return State(periodic_system(subject, self.period, self.limits))
        return State(system_of(subject, self.limits) if isinstance(subject, Puzzle) else subject)

    def check(self, step: Document, kinds: Collection[str]) -> str:
        if not isinstance(kind := step["kind"], str) or kind not in kinds:
            raise Rejected("'kind' names no kind of certificate that this version knows")
        return KINDS[kind](self, step)

    def area(self, step: Document) -> str:
        if isinstance(self.subject, Puzzle):
            least, most, stock = _areas(self.subject, self._placed(self.subject))
        else:
            state = self.state
            exact = {item for item in state.system.bounds if len(set(state.bounds(item))) == 1}
            least = most = sum(state.bounds(item)[0] for item in exact)
            sizes = (len(exact.intersection(state.system.options[j].items)) for j in state.live)
            stock = [(size, 0, times) for size, times in Counter(sizes).items() if size]
        wanted = f"an area of {least}" if least == most else f"an area from {least} to {most}"
        if tuple(whole(step[key], f"'{key}'") for key in ("least", "most")) != (least, most):
            raise Rejected(
                f"the certificate speaks of another area, and what is needed is {wanted}"
            )
        if _adds_up(least, most, stock, self.limits):
            raise Rejected(f"nothing rules out that the sizes add up to {wanted}")
        return f"no choice of the sizes adds up to {wanted}"

    def _placed(self, puzzle: Puzzle) -> Sequence[Placement]:
        """The placements taken so far. Outside the cases, no system is built to tell."""
        if "state" not in vars(self):
            return puzzle.given
        return [self.state.system.options[j].name[:2] for j in self.state.taken]

    def uncoverable(self, step: Document) -> str:
        item = self.state.item(step["item"])
        low, ways = self.state.bounds(item)[0], len(self.state.ways(item))
        text = f"{self.state.system.item_text(item)} needs {low} of the options and has {ways}"
        if ways >= low:
            raise Rejected(text)
        return text

    def _weighed(self, step: Document) -> dict[Name, int]:
        weights = {}
        for entry in step.listed("weights"):
            self.limits.check()
            name, weight = listed(entry, "an entry of 'weights'", 2)
            if (item := self.state.item(name)) in weights:
                raise Rejected(f"{self.state.system.item_text(item)} has two weights")
            weights[item] = whole(weight, "a weight")
        if self.period is not None and not is_periodic(weights, self.state.system, self.period):
            raise Rejected(f"the weights do not repeat with the period {self.period}")
        return weights

    def _totals(self, weights: dict[Name, int]) -> Iterable[tuple[int, int]]:
        """Each live option and its weight. An item that it colours counts for nothing."""
        for j in self.state.live:
            self.limits.check()
            yield j, sum([weights.get(item, 0) for item in self.state.system.options[j].items])

    def weights(self, step: Document) -> str:
        weights, needed = self._weighed(step), 0
        for item, weight in weights.items():
            bound = self.state.bounds(item)[weight < 0]
            if bound is None:
                what = self.state.system.item_text(item)
                raise Rejected(f"{what} has no upper bound, so its weight cannot be negative")
            needed += weight * bound
        for j, total in self._totals(weights):
            if total > 0:
                raise Rejected(f"{self.state.option_text(j)} weighs {total}, which is more than 0")
        if needed <= 0:
            raise Rejected(f"the whole needs a weight of {needed}, which is not more than 0")
        return f"every option weighs at most 0, and the whole needs {needed}"

    def residues(self, step: Document) -> str:
        weights, modulus, needed = self._weighed(step), step.whole("modulus", 2), 0
        for item, weight in weights.items():
            low, high = self.state.bounds(item)
            if low != high and weight % modulus:
                what = self.state.system.item_text(item)
                raise Rejected(f"the bounds of {what} differ, so its weight must be 0")
            needed += weight * low
        for j, total in self._totals(weights):
            if total % modulus:
                what = f"{self.state.option_text(j)} weighs {total}"
                raise Rejected(f"{what}, which is not a multiple of {modulus}")
        if needed % modulus == 0:
            raise Rejected(f"the whole weighs {needed}, which is a multiple of {modulus} too")
        return f"every option weighs a multiple of {modulus}, and the whole weighs {needed}"

    def cases(self, document: Document) -> str:
        """The steps are a tree in preorder. ``waiting`` holds the cases that are still open.

        A case is the state to go back to, the options to leave out, and the one to take, if any.
        """
        state = self.state
        table = [state.option(name) for name in document.listed("options")]
        steps = document.listed("steps")
        waiting: list[tuple[tuple[int, int], Sequence[int], int, bool]] = []
        waiting.append((state.mark(), (), 0, False))
        for number, step in enumerate(steps):
            self.limits.check()
            if not waiting:
                raise Rejected(f"step {number} comes after the last case is closed")
            mark, ways, turn, takes = waiting.pop()
            state.back_to(mark)
            state.drop(ways[:turn])
            if takes:
                state.take(ways[turn])
            with within(f"step {number}"):
                ways, rest = self._step(Document(step), table)
            turns = reversed(range(len(ways) + rest))
            waiting += [(state.mark(), ways, turn, turn < len(ways)) for turn in turns]
        if waiting:
            raise Rejected(f"the steps end with {len(waiting)} of the cases still open")
        return f"all {len(steps)} steps of the cases hold"

    def _step(self, step: Document, table: Sequence[int]) -> tuple[list[int], bool]:
        """The options to take in turn, and whether a last case takes none of them."""
        state = self.state
        match step["kind"]:
            case "split":
                return [self._live(step["option"], table)], True
            case "branch":
                item = state.item(step["item"])
                ways = [self._live(n, table) for n in step.listed("options")]
                if not state.bounds(item)[0]:
                    raise Rejected(f"{state.system.item_text(item)} is not needed")
                if sorted(ways) != state.ways(item):
                    what = state.system.item_text(item)
                    raise Rejected(f"the cases are not exactly the ways to use {what}")
                return ways, False
        self.check(step, _LEAVES)
        return [], False

    def _live(self, value: object, table: Sequence[int]) -> int:
        option = table[bounded(value, "an option's number", 0, len(table) - 1)]
        if option not in self.state.live:
            raise Rejected(f"{self.state.option_text(option)} is no longer possible")
        return option


# Each check is given the document, and says what it found to hold.
KINDS: dict[str, Callable[[_Proof, Document], str]] = {
    "area": _Proof.area,
    "uncoverable": _Proof.uncoverable,
    "weights": _Proof.weights,
    "residues": _Proof.residues,
    "cases": _Proof.cases,
    "boundary": lambda proof, document: boundary.check(proof.subject, document, proof.limits),
    "frontier": lambda proof, document: frontier.check(proof.state, document, proof.limits),
    "drup": lambda proof, document: drup.check(proof.state, document, proof.limits),
}
_LEAVES = ("area", "uncoverable", "weights", "residues")  # the kinds that may end a case


def _areas(
    puzzle: Puzzle, placed: Sequence[Placement]
) -> tuple[int, int, list[tuple[int, int, int]]]:
    """The least and the most cells still to cover, and each piece's size and bounds on copies.

    Each step up to a piece's next size counts as a further piece, which any copy may bring.
    """
    board = Board(puzzle)
    covered = {cell for name, cells in placed if name != GAP for cell in cells}
    most = board.size - len(covered) - len(puzzle.leave)
    if puzzle.optional is None:
        least = len(board.group_of.keys() - covered) - len(puzzle.leave)
    else:
        least = most - len(puzzle.optional - covered - board.group_of.keys())
    used = Counter(name for name, _ in placed)
    stock = []
    for piece in puzzle.pieces:
        low = max(0, piece.low - used[piece.name])
        high = low + board.size if piece.high is None else piece.high - used[piece.name]
        sizes = Placer(board, piece).sizes
        stock.append((sizes[0], low, high))
        stock += [(larger - size, 0, high) for size, larger in pairwise(sizes)]
    return least, most, stock


def _adds_up(least: int, most: int, stock: Sequence[tuple[int, int, int]], limits: Limits) -> bool:
    """False only if no numbers of copies within their bounds give an area in the range."""
    forced = sum(size * low for size, low, _ in stock)
    least, most = max(0, least - forced), most - forced
    spare: Counter[int] = Counter()
    for size, low, high in stock:
        spare[size] += high - low
    spare = +spare
    if least > min(most, sum(size * copies for size, copies in spare.items())):
        return False
    if spare and most - most % gcd(*spare) < least:
        return False
    if most > MOST_AREA:
        return True
    sums, kept = 1, (2 << most) - 1  # bit n of `sums` is set when some choice has the area n
    for size, copies in spare.items():
        copies, lot = min(copies, most // size), 1
        while copies:  # lots of 1, 2, 4, ... and the rest make up every number of copies
            limits.check()
            lot = min(lot, copies)
            sums = (sums | sums << size * lot) & kept
            copies, lot = copies - lot, 2 * lot
    return sums >> least != 0
