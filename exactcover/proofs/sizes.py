"""The search for a theorem on rectangles: colourings, edges, each width, then single rectangles."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from math import lcm
from typing import Any

import numpy as np

from exactcover import proofs
from exactcover.core.errors import ExactCoverError
from exactcover.core.messages import counted
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import SECOND, Run, Steps
from exactcover.engines import auto
from exactcover.proofs import periodic, statements, strips
from exactcover.proofs.periodic import Progression
from exactcover.proofs.rectangles import Rectangles
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.sizes import Size, Sizes
from exactcover.tiling.tilings import Tiling

_SIDE = 256  # sizes up to this side show whether an argument rules out anything new
_MOST_PERIOD = 256  # with a start of up to three times as much, the table of joins still holds it
_RESIDUES = 60  # consecutive sides that hold every residue of the usual periods
_FAR = lcm(*range(1, 33))  # a side at which many colourings do not together pass for a proof
_DEEPEST_EDGE = 6  # every pentomino that tiles no rectangle fails within three rows
_EDGE_BYTES = 25 * 2**20  # of the checker's automaton: about a third of a second
_STRIP_BYTES = 400 * 2**20  # about five seconds, which `check` has to spend again
_WORK_FOR_ONE = SECOND  # to tile or refute a single rectangle
_WORK_FOR_ALL = 10 * _WORK_FOR_ONE


class TheoremSearch:
    """No rectangle with a side above ``up_to`` is tiled or refuted, and no wider strip is swept."""

    def __init__(self, puzzle: Puzzle, up_to: int, run: Run) -> None:
        self._puzzle, self._up_to, self._run = puzzle, up_to, run
        self._tilings: dict[tuple[int, ...], Tiling] = {}
        self.known = Rectangles()
        self._settled = 0  # every rectangle with a side up to this is decided
        self._table: tuple[int, int] | None = None  # the start and period that settle all sizes

    def steps(self) -> Steps[None]:
        self._add_colourings()
        self._add_edges()
        if self.known.edges and self.known.colourings:  # the edges may make some needless
            self.known.colourings = []
            self._add_colourings()
        for width in range(1, self._up_to + 1):
            self._run.report.progress(
                None, f"width {width}, {counted(len(self._tilings), 'prime')}"
            )
            if self._open_lengths(width):
                if self._is_complete() or not (yield from self._add_strip(width)):
                    break
                if self._is_complete():
                    return
            if self._settled == width - 1 and not self._open_lengths(width):
                self._settled = width
        if not self._table and not self._is_complete():
            yield from self._add_singles()
            self._is_complete()

    def result(self) -> Sizes:
        known = self.known
        if self._table:
            words = statements.complete(known, *self._table)
        else:
            words = statements.partial(known, self._settled, _SIDE // 2)
        document = {
            "format": "exactcover-theorem",
            "version": 1,
            "statement": words,
            "primes": list(map(list, known.primes)),
            "complete": bool(self._table),
            **dict(zip(("start", "period"), self._table or (), strict=False)),
            "colourings": [colouring.to_json() for colouring in known.colourings],
            "edges": list(known.edges),
            "strips": list(known.strips),
            "tilings": [self._tilings[size].to_json() for size in known.primes],
            "singles": [{"size": list(s), "certificate": c} for s, c in known.singles.items()],
        }
        found = dict(sorted(self._tilings.items()))
        reasons = statements.reasons(known)
        return Sizes(self._puzzle, found, bool(self._table), words, reasons, known, document)

    def _add_colourings(self) -> None:
        sides = np.arange(1, _SIDE + 1)
        excluded = self.known.excluded(Progression(sides[:, None]), Progression(sides))
        for colouring in periodic.colourings(self._puzzle, self._run):
            wrong = colouring.total(sides[:, None], sides) != 0
            if (wrong & ~excluded).any():
                excluded = excluded | wrong | wrong.T
                self.known.colourings.append(colouring)

    def _add_edges(self) -> None:
        """An edge is kept if it rules out long sides, of which no finite list of strips could.

        One that rules out every length makes all else needless.
        """
        for depth in range(1, min(_DEEPEST_EDGE, self._up_to) + 1):
            lengths = self._swept(partial(strips.edge_moves, self._puzzle, depth), _EDGE_BYTES)
            if lengths is None:
                return
            if not lengths.union(Progression(1, 1)):
                self.known.edges = {depth: lengths}
                self.known.colourings.clear()
                return
            sides = _FAR + np.arange(_RESIDUES)
            bare = Progression(sides[~lengths.at(sides)])
            if not self.known.excluded(Progression(sides[:, None]), bare).all():
                self.known.edges[depth] = lengths

    def _add_strip(self, width: int) -> Steps[bool]:
        """False if the automaton is too large."""
        lengths = self._swept(partial(strips.moves_of, self._puzzle, (1, width), 0), _STRIP_BYTES)
        if lengths is None:
            self._run.report.explain(f"the automaton of width {width} is too large")
            return False
        if not all(map(lengths.at, self._open_lengths(width))):
            self.known.strips[width] = lengths
        for n in range(width, self._up_to + 1):
            if lengths.at(n) and self.known.tileable(width, n) is None:
                outcome = yield from auto.find(self._rectangle((width, n)), self._run.aside())
                if not isinstance(outcome.found, Tiling):
                    raise ExactCoverError(f"a bug: the strip's automaton is wrong on {width}x{n}")
                self._add_prime((width, n), outcome.found)
        return True

    def _add_singles(self) -> Steps[None]:
        """By rising area, so that a rectangle is tried after all its parts."""
        left = _WORK_FOR_ALL
        for size in sorted(self.known.open(min(self._up_to, _SIDE)), key=lambda s: s[0] * s[1]):
            if left > 0 and self.known.tileable(*size) is None:
                self._run.report.progress(
                    None, f"{size[0]}x{size[1]}, {counted(len(self._tilings), 'prime')}"
                )
                for work in for_at_most(_WORK_FOR_ONE, self._add_single(size)):
                    left -= work
                    yield work

    def _add_single(self, size: Size) -> Steps[None]:
        found = yield from settled(self._rectangle(size), self._run.aside())
        if isinstance(found, Tiling):
            self._add_prime(size, found)
        else:
            self.known.singles[size] = found

    def _add_prime(self, size: Size, tiling: Tiling) -> None:
        self._run.report.explain(f"{size[0]}x{size[1]} is a prime")
        self._tilings[size] = tiling
        self.known.add_prime(size)

    def _is_complete(self) -> bool:
        """Look for a start and a period whose table settles every size."""
        known = self.known
        automata = [*known.strips.values(), *known.edges.values()]
        sides = [n for _, n in [*known.primes, *known.singles]]
        least = 1 + max([0, *sides, *known.strips, *(each.start for each in automata)])
        if least > _MOST_PERIOD or known.open(min(3 * least + 32, _SIDE)):
            return False
        for start, period in product((least, 3 * least), range(1, _MOST_PERIOD + 1)):
            self._run.check()
            if known.settles(start, period):
                self._table = start, period
                return True
        return False

    def _swept(self, moves: Callable[[Run], list[list[int]]], memory: int) -> strips.Cycle | None:
        automaton = strips.automaton_within(memory, moves, self._run)
        return automaton.lengths() if automaton else None

    def _open_lengths(self, width: int) -> list[int]:
        lengths = np.arange(width, width + _SIDE)
        return list(lengths[self.known.is_open(width, lengths)].tolist())

    def _rectangle(self, size: Size) -> Puzzle:
        return self._puzzle.replace(board=f"{size[0]}x{size[1]}")


def settled(puzzle: Puzzle, run: Run) -> Steps[Tiling | dict[str, Any]]:
    """A tiling, or the document of a certificate that there is none."""
    found, _, proof = yield from auto.find(puzzle, run)
    if isinstance(found, Tiling):
        return found
    return (proof or (yield from proofs.refute(puzzle, run))).to_json()
