"""The charts of a heat map: how likely each cell is to lie under each kind of placement."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from exactcover.core.arrays import Bools, Floats, Ints, difference, unique
from exactcover.core.errors import Unsupported
from exactcover.pictures import palette, sorting
from exactcover.pictures.characters import Glyphs, Stencil
from exactcover.pictures.charts import Chart, Entry, Figure, Mark, Ramp, Style
from exactcover.pictures.palette import Colours
from exactcover.tiling.heatmaps import Heatmap
from exactcover.tiling.placements import Placement, placements_in

_MOST_DETAILS = 24  # kinds that get a small map each; more would not be readable
_NOISE = 1e-12  # in a sum of probabilities
_UNCOVERED = Entry("uncovered", palette.GIVEN, "·")
_FORCED = Entry("in every tiling", palette.GIVEN, "*", "pin")
_BARRED = Entry("no tiling joins these two cells", palette.BARE, "×", "bar")
_NEVER = Entry("never", palette.AMOUNTS[0], "×", "cross", palette.FAINT)


class Probabilities:
    """A heat map summed by cell and by kind of placement. Uncovered counts as a kind."""

    def __init__(self, heatmap: Heatmap, colour_by: str | None) -> None:
        self.heatmap = heatmap
        self.puzzle = puzzle = heatmap.puzzle
        colour_by = colour_by or ("piece" if len(puzzle.pieces) > 1 else "orientation")
        if (kinds := sorting.by(colour_by, puzzle, heatmap.cells_of, heatmap.piece_of)) is None:
            raise Unsupported(f"a heat map shows piece, orientation or type, not {colour_by}")
        self._sorting = kinds
        self._sizes = heatmap.cells_of.sizes()
        self.kinds = dict(self._sorting.entries)
        if puzzle.board.n_optional or puzzle.leave:
            self.kinds[-1] = _UNCOVERED

    def of(self, kind: int) -> Floats:
        """The kind's probability on each cell. It is 1 only if certain, 0 only if impossible."""
        heatmap = self.heatmap
        if kind == -1:
            left = 1 - self._sums(np.ones(len(heatmap), bool))
            return np.where(left < max(_NOISE, 8 * heatmap.error), 0, left)
        chosen = self._sorting.kind_of == kind
        shares = self._sums(chosen)
        certain = (shares > 1 - max(_NOISE, 8 * heatmap.error)) & (self._sums(~chosen) == 0)
        return np.where(certain, 1, shares.clip(0, 1 - _NOISE))

    def _sums(self, chosen: Bools) -> Floats:
        shares = np.where(self.heatmap.impossible, 0, self.heatmap.shares.clip(1e-300)) * chosen
        cells = self.heatmap.cells_of.values
        sums = np.bincount(cells, np.repeat(shares, self._sizes), self.puzzle.board.size)
        return sums.astype(np.float64)

    def forced(self) -> list[Placement]:
        puzzle, chosen = self.puzzle, np.flatnonzero(self.heatmap.forced)
        piece_of, rows = self.heatmap.piece_of[chosen], self.heatmap.cells_of.take(chosen)
        return placements_in(puzzle.pieces, piece_of, rows, puzzle.board.cells)

    def barred(self, bare: Bools) -> Ints:
        """The pairs of ``bare`` cells that only impossible placements lie on."""
        heatmap = self.heatmap
        starts = heatmap.cells_of.starts[:-1][self._sizes == 2]
        pairs = np.column_stack([heatmap.cells_of.values[starts + end] for end in (0, 1)])
        if len(pairs) < len(heatmap):  # a larger piece may join them all the same
            return pairs[:0]
        impossible = heatmap.impossible & bare[pairs].all(axis=1)
        scale = np.array([self.puzzle.board.size, 1])
        keys = difference(pairs[impossible] @ scale, pairs[~heatmap.impossible] @ scale)
        keys = np.intersect1d(keys, unique(self.puzzle.board.edges @ scale), assume_unique=True)
        return np.column_stack(np.divmod(keys, scale[0]))


class _ShareChart(Chart):
    """One probability for each cell, written as a percentage."""

    shares: Floats
    ramp: Ramp
    top = 1.0  # the share at the end of the ramp

    @cached_property
    def colours(self) -> Colours:
        return palette.along(self.ramp.stops, self.shares / self.top)

    @cached_property
    def words(self) -> dict[int, str]:
        cells = np.flatnonzero(self.bare & (self.shares > 0))
        percents = _percent(self.shares[cells]).tolist()
        return dict(zip(cells.tolist(), map(str, percents), strict=True))

    def glyphs(self, stencil: Stencil) -> Glyphs:
        if stencil.width > 1:
            numbers = [*map(str, range(100)), "100" if stencil.width > 2 else "●"]
            return stencil.centred(numbers)[_percent(self.shares)]
        return np.array(list("0123456789●"))[_percent(self.shares) // 10]

    def scale(self, stencil: Stencil) -> list[Entry]:
        certain = [Entry("always", sign="●")] if stencil.width < 3 and 1 in self.shares else []
        return [Entry(f"{self.ramp.title}, in {'%' if stencil.width > 1 else 'tenths'}"), *certain]


class _KindChart(_ShareChart):
    """The probability of one kind of placement on each cell."""

    def __init__(
        self, probabilities: Probabilities, label: str, shares: Floats, top: float
    ) -> None:
        super().__init__(probabilities.puzzle, label, ())
        self.shares, self.top = shares, top
        labels = tuple(f"{share * top:.0%}" for share in (0, 0.5, 1))
        self.ramp = Ramp("how often a cell is under each kind", palette.AMOUNTS, labels)

    def marks(self) -> list[Mark]:
        return [Mark("cross", np.flatnonzero(self.shares == 0), _NEVER.ink)]

    def key(self) -> list[Entry]:
        return [_NEVER] if 0 in self.shares else []

    def glyphs(self, stencil: Stencil) -> Glyphs:
        return np.where(self.shares == 0, stencil.centred("×"), super().glyphs(stencil))

    def text_key(self, stencil: Stencil) -> list[Entry]:
        return self.scale(stencil) + self.key()


class _Overview(_ShareChart):
    """Forced placements are outlined, and a bar marks each impossible domino."""

    def __init__(self, probabilities: Probabilities) -> None:
        super().__init__(probabilities.puzzle, "", probabilities.forced())
        self.heatmap = probabilities.heatmap
        self.barred = probabilities.barred(self.bare)

    def marks(self) -> list[Mark]:
        pins = Mark("pin", self.cover.firsts, palette.INK)
        return [pins, Mark("bar", self.barred, palette.INK)]

    def key(self) -> list[Entry]:
        impossible = int(self.heatmap.impossible.sum())
        never = Entry(f"placements in no tiling: {impossible:,} of {len(self.heatmap):,}")
        return (
            [_FORCED] * bool(len(self.cover))
            + [_BARRED] * bool(len(self.barred))
            + [never] * bool(impossible)
        )

    def text_key(self, stencil: Stencil) -> list[Entry]:
        drawn = {_FORCED: Entry("outlined: in every tiling"), _BARRED: _BARRED}
        return [drawn.get(e, e) for e in _Overview.key(self) if stencil.outlined or e not in drawn]


class _TwoWayChart(_Overview):
    """One scale, from all of one kind to all of the other."""

    def __init__(self, probabilities: Probabilities) -> None:
        super().__init__(probabilities)
        (kind, first), (_, second) = sorted(
            probabilities.kinds.items(), key=lambda k: k[1].label != "across"
        )
        self.shares = probabilities.of(kind)
        labels = f"0%: always {second.label}", "50%", f"100%: always {first.label}"
        what = "'s domino lies across" if first.label == "across" else f" is under {first.label}"
        self.ramp = Ramp(f"how often a cell{what}", palette.TWO_WAYS, labels)

    def text_key(self, stencil: Stencil) -> list[Entry]:
        return self.scale(stencil) + super().text_key(stencil)


class _LikeliestChart(_Overview):
    """Each cell in the colour of its likeliest kind, and paler the closer the next one is."""

    def __init__(self, probabilities: Probabilities) -> None:
        super().__init__(probabilities)
        self.entries = list(probabilities.kinds.values())
        self.likeliest = np.zeros(self.board.size, np.int64)
        self.shares, second = np.zeros((2, self.board.size))
        for number, kind in enumerate(probabilities.kinds):
            shares = probabilities.of(kind)
            self.likeliest[shares > self.shares + _NOISE] = number
            second = np.maximum(second, np.minimum(shares, self.shares))
            self.shares = np.maximum(self.shares, shares)
        self.leads = self.shares - second

    @cached_property
    def colours(self) -> Colours:
        full = np.array([entry.colour for entry in self.entries]).reshape(-1, 3)[self.likeliest]
        strength = (self.leads / self.leads.max(initial=_NOISE))[:, None] ** 0.7
        return np.asarray(full * strength + (1 - strength) * palette.BARE).round().astype(np.uint8)

    def key(self) -> list[Entry]:
        note = Entry("Each cell shows its likeliest kind, paler where another is close.", order=-1)
        return [note, *self.entries, *super().key()]

    def glyphs(self, stencil: Stencil) -> Glyphs:
        signs = stencil.centred([entry.sign for entry in self.entries] + ["="])
        return signs[np.where(self.leads > _NOISE, self.likeliest, -1)]

    def text_key(self, stencil: Stencil) -> list[Entry]:
        ties = [Entry("a tie", sign="=")] if (self.leads <= _NOISE).any() else []
        note = Entry("the likeliest kind:", order=-1)
        return [note, *self.entries, *ties, *super().text_key(stencil)]


def figure(heatmap: Heatmap, style: Style) -> Figure:
    probabilities = Probabilities(heatmap, style.colour_by)
    if len(probabilities.kinds) == 2:
        return Figure("A heat map", [_TwoWayChart(probabilities)])
    details = []
    if 2 < len(probabilities.kinds) <= _MOST_DETAILS:
        panels = [
            (entry.label, probabilities.of(kind)) for kind, entry in probabilities.kinds.items()
        ]
        top = np.ceil(10 * max(shares.max() for _, shares in panels)) / 10
        details = [_KindChart(probabilities, label, shares, top) for label, shares in panels]
    return Figure("A heat map", [_LikeliestChart(probabilities)], details)


def _percent(shares: Floats) -> Ints:
    """Rounded, but never up to 100 or down to 0."""
    return np.where(shares % 1 == 0, 100 * shares, (100 * shares).round().clip(1, 99)).astype(int)
