"""Patches of coronas round one copy, and refutations of them. The kernel has the method."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactcover.core.run import SLICE, Run, Steps
from exactcover.tessellation import corona_kernel as kernel
from exactcover.tessellation.conflicts import Conflicts
from exactcover.tessellation.forms import Copy, Forms, Site

Patch: TypeAlias = list[list[Copy]]  # its coronas, from the centre alone

_MOST_STORED = 2**30  # entries, so that a link to a nogood fits 32 bits
_BYTES_PER_WORK = 4000  # to set up
_WHAT = "the search for coronas"


class Refutation(NamedTuple):
    """No patch of so many coronas lies round the form ``centre`` at (0, 0)."""

    centre: int
    coronas: int
    holes: bool  # whether patches with holes are refuted too
    copies: list[Copy]
    steps: list[tuple[Site, list[int]]]  # a cell that a nogood leaves bare, and its `copies`


class CoronaSearch:
    """For patches of one number of coronas round one centre."""

    def __init__(self, forms: Forms, table: Conflicts, centre: int, coronas: int, run: Run) -> None:
        self.table, self.centre, self.coronas, self.run = table, centre, coronas, run
        self.work = 0
        self._middle = (coronas + 1) * table.margin + 1  # the i and j of the centre
        self.window = window = _window(forms, table, coronas, 2 * self._middle + table.side)
        kinds, words = table.ways.shape
        n_cells, n_copies = window.width**2 * kinds, window.width**2 << window.bits
        n_tiles = n_cells // min(len(form.sites) for form in forms.forms) + 1
        self._bytes = n_cells * (8 * words + 48) + 12 * n_copies
        run.reserve(self._bytes, _WHAT)
        if n_copies >= 2**31:
            raise run.memory_error(_WHAT)
        self.state = kernel.Search(
            counts=np.array([0, 0, 0, 0, 1, 0, 0, 0], np.int64),
            tiles=np.empty((n_tiles, 6), np.int64),
            live=np.tile(table.ways.ravel(), window.width**2),
            owner=np.full(n_cells, -1, np.int32),
            due=np.full(n_cells, kernel.NEVER, np.int32),
            cause=np.zeros(n_cells, np.int32),
            wanted=np.empty(n_cells, np.int32),
            live_trail=np.empty((4096 + 2 * table.ruled_out[0].size, 2), np.uint64),
            due_trail=np.empty((n_cells * coronas, 3), np.int32),
            laid=np.full(n_copies, -1, np.int32),
            reason=np.empty(n_copies, np.int32),
            watches=np.zeros(n_copies, np.int32),
            preferred=np.zeros(n_cells, np.int32),
            weight=np.ones(n_cells),
            store=np.empty(1 << 14, np.int32),
            seen=np.zeros(n_cells, np.int64),
            queue=np.empty(2 * n_cells + 2, np.int64),
            blamed=np.empty(n_tiles, np.uint8),
            sets=np.empty((n_tiles + 1, words), np.uint64),
        )

    def find(self, *, holes: bool) -> Steps[Patch | None]:
        """Once a patch with ``holes`` is found, it can go on to look for one without."""
        centre = self._middle * (self.window.width + 1) << self.window.bits | self.centre
        yield self._bytes // _BYTES_PER_WORK
        while True:
            status, work = kernel.search(self.table, self.window, self.state, centre, holes, SLICE)
            self.work += work
            yield work
            if status == kernel.FOUND:
                return self._patch()
            if status == kernel.REFUTED:
                return None
            if status == kernel.FULL:
                self._grow()

    def prefer(self, patch: Patch) -> None:
        """Try the copies of a smaller patch first."""
        table, window = self.table, self.window
        for form, i, j in (copy for corona in patch for copy in corona):
            own = slice(table.starts[form], table.starts[form + 1])
            origin = ((i + self._middle) * window.width + j + self._middle) * len(table.ways)
            self.state.preferred[origin + window.parts[own]] = table.parts[own, 4]

    def refutation(self, *, holes: bool) -> Refutation:
        """After `find` has given ``None``: the last nogood, and all those that it rests on."""
        store, used = self.state.store.data, [int(self.state.counts[kernel.LAST])]
        seen = set(used)
        for nogood in used:  # it grows as it goes
            start = nogood + kernel.COPIES + store[nogood + kernel.SIZE]
            used += (fresh := set(store[start : start + store[nogood + kernel.N_USED]]) - seen)
            seen |= fresh
        numbers: dict[int, int] = {}
        steps = []
        for nogood in sorted(used, reverse=True):
            place, kind = divmod(store[nogood + kernel.CELL], len(self.table.ways))
            copies = store[nogood + kernel.COPIES :][: store[nogood + kernel.SIZE]]
            site = (*self._shift(place), kind)
            steps.append((site, [numbers.setdefault(copy, len(numbers)) for copy in copies]))
        return Refutation(
            self.centre, self.coronas, holes, [*map(self._copy, numbers)], steps[::-1]
        )

    def _grow(self) -> None:
        state = self.state
        is_store = 2 * state.counts[kernel.STORED] + self.table.part_of.size > len(state.store)
        name = "store" if is_store else "live_trail"
        old: Any = getattr(state, name)
        self._bytes += old.nbytes
        self.run.reserve(self._bytes + old.nbytes, _WHAT)
        if len(old) >= _MOST_STORED:
            raise self.run.memory_error(_WHAT)
        new = np.empty((2 * len(old), *old.shape[1:]), old.dtype)
        new[: len(old)] = old
        self.state = state._replace(**{name: new})

    def _shift(self, place: int) -> tuple[int, int]:
        i, j = divmod(place, self.window.width)
        return i - self._middle, j - self._middle

    def _copy(self, number: int) -> Copy:
        place, form = divmod(number, 1 << self.window.bits)
        return form, *self._shift(place)

    def _patch(self) -> Patch:
        state = self.state
        n_tiles = state.counts[kernel.TILES]
        covered = np.flatnonzero(state.owner >= 0)
        levels = np.full(n_tiles, kernel.NEVER, np.int32)
        np.minimum.at(levels, state.owner[covered], state.due[covered])
        coronas: Patch = [[] for _ in range(self.coronas + 1)]
        for level, copy in zip(levels.tolist(), state.tiles[:n_tiles, 0].tolist(), strict=True):
            coronas[level].append(self._copy(copy))
        return coronas


def _window(forms: Forms, table: Conflicts, coronas: int, width: int) -> kernel.Window:
    kinds = forms.sites.kinds
    steps = np.array([width * kinds, kinds, 1])
    span = np.arange(table.side) - table.margin
    box = (span[:, None, None] * width + span[:, None]) * kinds + np.arange(kinds)
    beside = np.zeros((kinds, max(map(len, forms.sites.beside))), np.int64)
    for kind, near in enumerate(forms.sites.beside):
        beside[kind, : len(near)] = np.array(near) @ steps - kind
    return kernel.Window(
        width=width,
        bits=(len(forms.forms) - 1).bit_length(),
        coronas=coronas,
        largest=max(len(form.sites) for form in forms.forms),
        parts=table.parts[:, :3] @ steps,
        box=box.ravel(),
        halos=forms.halos[0] @ steps,
        halo_starts=forms.halos[1],
        beside=beside,
    )
