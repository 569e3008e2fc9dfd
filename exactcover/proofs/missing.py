"""The search for a theorem on rectangles with one cell missing.

It goes through the sizes by their longer side. A board that is neither joined from smaller ones nor
ruled out goes to the engines. If they tile it, it is a prime: a base case of the induction. If not,
the most general argument against it is kept. The search ends when a table settles all boards.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from exactcover.core.arrays import Bools
from exactcover.core.messages import counted
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import SECOND, Run, Stepper, Steps
from exactcover.proofs import conditions, periodic, strips
from exactcover.proofs.margins import Boards, ByColouring, ByEdge, ByStrip, ByWindow, Exclusion
from exactcover.proofs.periodic import Progression
from exactcover.proofs.sizes import TheoremSearch, settled
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.sizes import Sizes
from exactcover.tiling.tilings import Tiling

_MOST_SIDE = 47  # its table has 24 values for each margin, which the checker takes seconds over
_LONGEST_WHOLE = 16  # the side of a whole rectangle that is searched for: longer ones seldom help
_DEEPEST_EDGE = 4
_WIDEST_WINDOW = 4  # its radius
_SWEEP_BYTES = 25 * 2**20  # of the checker's automaton, which it sweeps for each row
_WORK_FOR_ONE = 2 * SECOND  # to tile or refute a single board
_WORK_FOR_ALL = 20 * SECOND


class MissingSearch:
    """No board with a side above ``up_to`` is tiled or refuted."""

    def __init__(self, puzzle: Puzzle, up_to: int, flips: bool, run: Run) -> None:
        self._puzzle, self._up_to, self._run = puzzle, up_to, run
        self._whole = TheoremSearch(puzzle, min(up_to, _LONGEST_WHOLE), run.aside())
        self._known = Boards(self._whole.known, flips)
        self._tilings: dict[tuple[int, ...], Tiling] = {}
        self._windows: set[tuple[int | None, ...]] = set()  # those tried, with their radius
        self._widths: set[int] = set()  # of the strips tried
        self._work = 0

    def steps(self) -> Steps[None]:
        known = self._known
        yield from self._whole.steps()
        for n in range(2, _MOST_SIDE + 1):
            self._run.report.progress(
                None, f"sides up to {n}, {counted(len(self._tilings), 'prime')}"
            )
            for m in range(1, n + 1):
                self._run.check()
                if not (yield from self._settle(m, n)):
                    return
            known.settled = n
            size = (n + 1) // 2  # the margins below it make boards that are settled
            for period in range(1, size) if n % 2 else ():
                yield size**3
                if known.settles(size - period, period):
                    known.table = size - period, period
                    self._drop_needless(size - period, period)
                    return

    def result(self) -> Sizes:
        known, primes = self._known, sorted(self._tilings)
        exclusions = {
            kind.key: [each for each in known.exclusions if isinstance(each, kind)]
            for kind in (ByColouring, ByEdge, ByWindow, ByStrip)
        }
        reach = {"settled": known.settled}
        if known.table:
            reach = dict(zip(("start", "period"), known.table, strict=True))
        document = {
            "format": "exactcover-missing-theorem",
            "version": 1,
            "statement": (words := conditions.statement(known)),
            "primes": list(map(list, primes)),
            "complete": bool(known.table),
            **reach,
            **{key: [each.to_json() for each in found] for key, found in exclusions.items()},
            "tilings": [self._tilings[prime].to_json() for prime in primes],
            "rectangles": self._whole.result().to_json(),
        }
        found = {prime: self._tilings[prime] for prime in primes}
        complete, reasons = bool(known.table), conditions.reasons(known, len(primes))
        return Sizes(self._puzzle, found, complete, words, reasons, known, document, missing=True)

    @cached_property
    def _general(self) -> list[Exclusion]:
        """The arguments that cost nothing to try: the area, edges, and other colourings."""
        found: list[Exclusion] = list(
            map(ByColouring, periodic.colourings(self._puzzle, self._run))
        )
        place = sum(isinstance(each, ByColouring) and each.colouring.is_area for each in found)
        for depth in reversed(range(1, _DEEPEST_EDGE + 1)):
            moves = partial(strips.edge_moves, self._puzzle, depth)
            if automaton := strips.automaton_within(_SWEEP_BYTES, moves, self._run):
                found.insert(place, ByEdge(depth, automaton.lengths()))
        return found

    def _settle(self, m: int, n: int) -> Steps[bool]:
        """Decide each cell of one size. False if that takes too long."""
        known, tiled = self._known, self._known.by_cuts(m, n)
        a, c = np.ix_(range(m), range(n))
        margins = [Progression(x) for x in (a, m - 1 - a, c, n - 1 - c)]
        left: Bools = ~(tiled | known.excluded(margins))

        def keep(exclusion: Exclusion | None) -> None:
            if exclusion and (left & (excluded := known.excluded(margins, [exclusion]))).any():
                known.exclusions.append(exclusion)
                left[...] &= ~excluded

        for exclusion in self._general:
            if left.any():
                keep(exclusion)
        while left.any():
            if n > self._up_to or self._work > _WORK_FOR_ALL:
                return False
            r, c = np.argwhere(left)[0].tolist()
            own = r, m - 1 - r, c, n - 1 - c
            if isinstance(found := (yield from self._tried(own, 0)), Tiling):
                self._run.report.explain(f"{m}x{n} without ({r + 1},{c + 1}) is a prime")
                self._tilings[m, n, r + 1, c + 1] = found
                for above, below, before, _ in known.images(own):
                    if above + below + 1 == m:
                        tiled[above, before], left[above, before] = True, False
                continue
            for walls, radius in self._new_windows(own):
                if left[r, c] and isinstance(
                    window := (yield from self._tried(walls, radius)), ByWindow
                ):
                    keep(window)
            if left[r, c]:
                keep(self._strip(m))
            if left[r, c]:
                if found is None:
                    return False
                keep(found)
        known.cells[n, m], known.cells[m, n] = np.rot90(tiled), tiled
        yield m * n
        return True

    def _new_windows(self, margins: Sequence[int]) -> Iterator[tuple[list[int | None], int]]:
        """Around the missing cell, with no two opposite sides: those are left to the strips."""
        for radius in range(1, _WIDEST_WINDOW + 1):
            walls = [x if x < radius else None for x in margins]
            if None in walls[:2] and None in walls[2:] and (*walls, radius) not in self._windows:
                self._windows.update((*image, radius) for image in self._known.images(walls))
                yield walls, radius

    def _tried(self, walls: Sequence[int | None], radius: int) -> Steps[Tiling | ByWindow | None]:
        """A tiling of a window or a proof that it has none, unless that takes too long."""
        steps = settled(self._window(walls, radius), self._run.aside())
        with Stepper(for_at_most(_WORK_FOR_ONE, steps)) as attempt:
            yield from attempt
        self._work += attempt.work
        found = attempt.answer
        return ByWindow(walls, radius, found) if isinstance(found, dict) else found

    def _window(self, walls: Sequence[int | None], radius: int) -> Puzzle:
        """Beyond ``radius`` on an open side, cells are optional as far as a piece could reach."""
        reach = max((np.ptp(s, axis=0).max() for s in periodic.shapes_of(self._puzzle)), default=0)
        rims = [int(reach) * (wall is None) for wall in walls]
        a, b, c, d = (radius + rim if x is None else x for x, rim in zip(walls, rims, strict=True))
        required = np.pad(
            np.ones((a + b + 1 - sum(rims[:2]), c + d + 1 - sum(rims[2:])), bool),
            (rims[:2], rims[2:]),
        )
        optional = (np.argwhere(~required) + 1).tolist() or None
        board = f"{a + b + 1}x{c + d + 1}"
        return self._puzzle.replace(board=board, remove=[[a + 1, c + 1]], optional=optional)

    def _strip(self, width: int) -> ByStrip | None:
        if width in self._widths:
            return None
        self._widths.add(width)
        gaps = [1 << row for row in range(width)]
        moves = partial(strips.moves_of, self._puzzle, (width, 1), 1)
        if not (automaton := strips.automaton_within(_SWEEP_BYTES, moves, self._run, gaps)):
            self._run.report.explain(f"the automaton of width {width} is too large")
            return None
        after, befores = automaton.endings, list(map(automaton.beginnings, gaps))
        places = [(_places(before), _places(after)) for before in befores]
        return ByStrip([before.terms @ after.terms.T for before in befores], places)

    def _drop_needless(self, start: int, period: int) -> None:
        """An argument for small boards may be covered by one that was found later."""
        known = self._known
        for exclusion in known.exclusions[:0:-1]:
            self._run.check()
            if known.settles(
                start, period, rest := [e for e in known.exclusions if e is not exclusion]
            ):
                known.exclusions = rest


def _places(cycle: strips.Cycle) -> strips.Cycle:
    """The same cycle with each set replaced by its own place, as a set of one."""
    return cycle._replace(terms=np.eye(len(cycle.terms), dtype=bool))
