"""First the few tori that an isohedral tiling could have; then coronas race all other tori."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from exactcover.core.messages import counted
from exactcover.core.portfolio import Member, for_at_most, race
from exactcover.core.run import SLICE, Run, Steps
from exactcover.tessellation import documents, tori
from exactcover.tessellation.conflicts import Conflicts, conflicts
from exactcover.tessellation.coronas import CoronaSearch, Patch, Refutation
from exactcover.tessellation.documents import Fields
from exactcover.tessellation.forms import Forms
from exactcover.tessellation.tori import Period
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle

_SETTING_UP = 200  # the work for a small tile's forms and table
_TORI_DELAY = 5 * SLICE  # nearly every shape is settled by its coronas before this
_TORI_SHARE = 0.5
_FEW = 16  # tiles of a large set that are tried first, and then twice as many
_FEW_SHARE = 0.02  # of the effort, for each such try
_CENTRE: Patch = [[(0, 0, 0)]]


class PlaneSearch:
    """For some of a puzzle's pieces, as one set. It gives the fields of a `documents.document`."""

    def __init__(self, puzzle: Puzzle, pieces: Sequence[Piece], run: Run) -> None:
        self.puzzle, self.run = puzzle, run
        self.tiles = [(piece, face) for piece in pieces for face in piece.faces]
        self._forms = Forms(puzzle, self.tiles[:1])  # those of the race, once it has begun
        self._largest, self._torus_cells = _CENTRE, 0  # how far the race has come
        self._refutations: list[Refutation] = []
        self._last: dict[int, CoronaSearch] = {}  # the search that found the largest patch

    def undecided(self) -> Fields:
        """What to report if the search is stopped."""
        return documents.undecided(self._forms, self._largest, self._torus_cells)

    def steps(self, effort: float) -> Steps[Fields]:
        """Gives up once the race has had ``effort`` units of work."""
        found, explain = None, self.run.report.explain
        explain("the tori of isohedral tilings come first")
        for forms in chain([self._forms], (Forms(self.puzzle, [tile]) for tile in self.tiles[1:])):
            table = conflicts(forms, self.run)
            yield _SETTING_UP
            if period := (yield from tori.isohedral(forms, table, self.run)):
                if period.is_of_translates:
                    return documents.periodic(forms, period, 1)
                found = found or documents.periodic(forms, period, 1)
        if found:
            return found
        explain("no piece tiles isohedrally by itself, so coronas race larger tori")
        if len(self.tiles) > 1:
            if found := (yield from self._first_few(effort)):
                return found
            forms = self._forms = Forms(self.puzzle, self.tiles)
            table = conflicts(forms, self.run)
        plan = [
            Member("coronas", lambda _: self._coronas(forms, table)),
            Member("tori", lambda _: self._tori(forms, table), "", _TORI_DELAY, _TORI_SHARE),
        ]
        outcome = yield from for_at_most(effort, race(plan, self.run))
        if isinstance(outcome, Period):
            return _periodic(forms, outcome)
        if outcome is None:
            return self.undecided()
        patch = yield from self._without_holes(forms, table, len(outcome) - 1)
        return documents.none(forms, patch, outcome, self._refutations)

    def _first_few(self, effort: float) -> Steps[Fields | None]:
        """The table grows with the square of a set, and a few tiles of a large one often tile."""
        size = _FEW
        while 2 * size <= len(self.tiles):
            forms = Forms(self.puzzle, self.tiles[:size])
            steps = self._tori(forms, conflicts(forms, self.run))
            if isinstance(period := (yield from for_at_most(_FEW_SHARE * effort, steps)), Period):
                return _periodic(forms, period)
            size *= 2
        return None

    def _tori(self, forms: Forms, table: Conflicts) -> Steps[Period | Patch]:
        area = 1
        while not (period := (yield from tori.of_area(forms, table, area, self.run))):
            if forms is self._forms:
                self._torus_cells = area * forms.sites.kinds
                self._show_progress()
            area += 1
        return period

    def _coronas(self, forms: Forms, table: Conflicts) -> Steps[Period | Patch]:
        """A tiling that a patch suggests, or else the largest patch that there is."""
        centres = list(forms.centres)  # those that are not refuted
        while centres:
            search = CoronaSearch(forms, table, centres[0], len(self._largest), self.run)
            if centres[0] in self._last:
                search.prefer(self._largest)
            if (patch := (yield from search.find(holes=True))) is None:
                self._refutations.append(search.refutation(holes=True))
                del centres[0]
                continue
            self._largest, self._last = patch, {centres[0]: search}
            self._show_progress()
            self.run.report.explain(f"corona {len(patch) - 1} can be completed")
            if len(patch) > 2:
                guess = tori.like_patch(forms, table, list(chain(*patch)), self.run)
                if period := (yield from for_at_most(SLICE + search.work, guess)):
                    return period
        return self._largest

    def _without_holes(self, forms: Forms, table: Conflicts, most: int) -> Steps[Patch]:
        """The largest patch without holes, given that none has more than ``most`` coronas."""
        refuted_at = {each.centre: each.coronas for each in self._refutations}
        for coronas in range(most, 0, -1):
            for centre in (centre for centre in refuted_at if refuted_at[centre] > coronas):
                search = self._last.pop(centre, None)
                search = search or CoronaSearch(forms, table, centre, coronas, self.run)
                if patch := (yield from search.find(holes=False)):
                    return patch
                self._refutations.append(search.refutation(holes=False))
        return _CENTRE

    def _show_progress(self) -> None:
        coronas = counted(len(self._largest) - 1, "corona")
        self.run.report.progress(None, f"{coronas}, tori of {counted(self._torus_cells, 'cell')}")


def _periodic(forms: Forms, period: Period) -> Fields:
    period = period.primitive()
    return documents.periodic(forms, period, tori.count_orbits(forms, period))
