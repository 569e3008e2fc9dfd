"""One flat layer of a chart as shapes. ``unit`` is the side of a square cell, in pixels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.grids import Cell
from exactcover.grids.stick import STICK
from exactcover.pictures import marks, palette, scenes
from exactcover.pictures.charts import Chart
from exactcover.pictures.lattices import Lattice, bounds, lattice_of
from exactcover.pictures.marks import SMALLEST_WORDS
from exactcover.pictures.palette import Colour
from exactcover.pictures.places import places_of
from exactcover.pictures.scenes import Discs, Inset, Lines, Patch, Scene, Shape, Words, text_width

_STICK_GAP = 0.24  # of a stick's length, between its bar and each of its ends
_SMALLEST_DETAIL = 12  # the unit below which cells have no gaps and corners no curves


def margin(unit: float) -> float:
    """The room round a layer, for its rim, its seams and the numbers at its corners."""
    return float(round(0.3 * unit + 1))


def layers(chart: Chart, unit: float) -> list[Scene]:
    """A scene for each layer of a solid, or the one scene of a flat board."""
    places = places_of(chart.board)
    symbols = chart.marks()
    drawn = []
    for number in range(places.n_layers):
        layer = _Layer(chart, places.layers == number, unit)
        shapes = [*layer.ground(), *layer.pieces(), *layer.marked_sides(), *layer.seams()]
        within = () if chart.board.grid.planar else (number + 1,)
        shapes += marks.round_regions(layer.lattice, chart.puzzle.regions, within, unit)
        for symbol, cells, colour in symbols:
            shapes += layer.mark(symbol, cells, colour)
        shapes += [*layer.edges(), *layer.words(), *layer.corner_words()]
        (left, top), (width, height) = bounds(layer.lattice, *chart.board.extent[-2:])
        inner = Inset((-left * unit, -top * unit), Scene(0, 0, list(shapes)))
        drawn.append(Scene(width * unit, height * unit, [inner]).padded(margin(unit)))
    return drawn


def piece(
    lattice: Lattice,
    cells: list[Cell],
    unit: float,
    colour: Colour,
    name: str = "",
    *,
    sharp: bool = False,
) -> list[Shape]:
    """A piece with marks is ``sharp``: they reach into its corners."""
    if lattice.grid is STICK:
        return _sticks(lattice, cells, unit, colour)
    detailed = unit >= _SMALLEST_DETAIL
    at, loops = lattice.outline(cells, unit, 0.05 * unit if detailed else 0)
    edge = palette.mixed(colour, palette.INK, 0.6)
    width, rounding = (1.6, 0) if sharp else (max(0.8, unit / 32), 0.16 * unit * detailed)
    return [Patch(at, loops, colour, edge, width, rounding, name)]


def _sticks(lattice: Lattice, cells: list[Cell], unit: float, colour: Colour) -> list[Shape]:
    """Bars that stop short of the grid's points. A bend cuts its corner, so that two can touch."""
    bars, meeting = _bars(lattice, cells), defaultdict(list)
    short = _part(bars, _STICK_GAP, 1 - _STICK_GAP)
    for point, end in zip(bars.reshape(-1, 2).round(6).tolist(), short.reshape(-1, 2), strict=True):
        meeting[tuple(point)].append(end)
    joints = [ends for ends in meeting.values() if len(ends) == 2]
    joints += [[point, end] for point, ends in meeting.items() if len(ends) > 2 for end in ends]
    ends = np.concatenate([short, np.reshape(joints, (-1, 2, 2))]) * unit
    edge = palette.mixed(colour, palette.INK, 0.6)
    return [Lines(ends, edge, 0.24 * unit + 1.6), Lines(ends, colour, 0.24 * unit)]


def _bars(lattice: Lattice, cells: list[Cell]) -> Any:
    """The two ends of each stick. Those in odd rows lie across."""
    polygons = lattice.polygons(np.array(cells))
    return np.where(np.array(cells)[:, :1, None] % 2, polygons[:, 1::2], polygons[:, ::2])


class _Layer:
    def __init__(self, chart: Chart, inside: Any, unit: float) -> None:
        self.chart = chart
        self.unit = unit
        self.places = places_of(chart.board)
        self.lattice = lattice_of(chart.board.grid)
        self.owners = self.places.owners(chart.cover.owners)
        self.inside = inside  # for each place, whether it is in this layer
        self.cells = np.flatnonzero(inside[: chart.board.size])
        self.holes = np.flatnonzero(inside)[len(self.cells) :]
        self.detailed = unit >= _SMALLEST_DETAIL
        self.radius = 0.9 * chart.board.grid.radius * unit * self.detailed  # 0 unless balls show

    def _flat(self, places: Ints) -> list[Cell]:
        return list(zip(*self.places.cells[places, -2:].T.tolist(), strict=True))

    def _centres(self, places: Ints) -> Any:
        return self.lattice.centres(self.places.cells[places]) * self.unit

    def _colours(self, cells: Ints) -> list[Colour]:
        return list(map(tuple, self.chart.colours[cells].tolist()))

    def ground(self) -> Iterator[Shape]:
        """The tray, the cells that no piece hides, and the holes."""
        lattice, unit = self.lattice, self.unit
        if self.chart.is_one_piece:
            return
        if lattice.grid is STICK:
            yield from self._slots()
            return
        rounding = 0.14 * unit * self.detailed
        board = self.chart.board
        if not board.grid.planar and not board.is_box:  # shows where the cells lie in their layer
            frame = scenes.rectangle(*(x * unit for x in lattice.size(*board.extent[-2:])))
            yield Patch((0, 0), frame, palette.mixed(palette.TRAY, palette.PAPER, 0.65))
        if self.inside.any():
            at, loops = lattice.outline(self._flat(np.flatnonzero(self.inside)), unit, -0.06 * unit)
            yield Patch(at, loops, palette.TRAY, palette.RIM, max(0.8, unit / 36), 1.5 * rounding)
        bare = self.cells[self.chart.bare[self.cells]]
        for cell, colour in zip(self._flat(bare), self._colours(bare), strict=True):
            if self.radius:
                yield Discs(lattice.centres(np.array([cell])) * unit, self.radius, colour)
            elif self.detailed:
                yield Patch(*lattice.outline([cell], unit, 0.03 * unit), colour, None, 0, rounding)
            else:  # each overlaps the next a little, so that the tray does not shine through
                yield Patch(*lattice.outline([cell], unit, -0.25), colour)
        if len(self.holes):
            inset = 0.05 * unit * self.detailed
            at, loops = lattice.outline(self._flat(self.holes), unit, inset)
            yield Patch(at, loops, palette.HOLE, None, 0, rounding, "a hole")

    def _slots(self) -> Iterator[Shape]:
        """A board of sticks is the lines that they lie on."""
        if len(self.cells):
            bars = _bars(self.lattice, self._flat(self.cells)) * self.unit
            yield Lines(bars, palette.TRAY, 0.3 * self.unit)
        bare = self.cells[self.chart.bare[self.cells]]
        for cell, colour in zip(self._flat(bare), self._colours(bare), strict=True):
            bar = _part(_bars(self.lattice, [cell]), _STICK_GAP, 1 - _STICK_GAP)
            yield Lines(bar * self.unit, colour, 0.22 * self.unit)

    def marked_sides(self) -> Iterator[Shape]:
        """The marks on the pieces' sides. Those above and below a cube are written in it."""
        chart = self.chart
        for placement in chart.placements if chart.looks else ():
            numbers = chart.numbers(placement.cells)
            for number, own in zip(numbers.tolist(), placement.edges, strict=False):
                if self.inside[number]:
                    (cell,) = self._flat(np.array([number]))
                    yield from marks.on_cell(self.lattice, cell, own, chart.looks, self.unit)

    def pieces(self) -> Iterator[Shape]:
        cover = self.chart.cover
        covered = self.cells[~self.chart.bare[self.cells]]
        if self.radius:
            yield from self._balls(covered)
            return
        parts = defaultdict(list)
        for owner, cell in zip(cover.owners[covered].tolist(), self._flat(covered), strict=True):
            parts[owner].append(cell)
        colours = self._colours(cover.firsts[list(parts)])
        for (owner, cells), colour in zip(parts.items(), colours, strict=True):
            name = cover.placements[owner].piece if self.detailed else ""
            sharp = bool(cover.placements[owner].edges)
            yield from piece(self.lattice, cells, self.unit, colour, name, sharp=sharp)
        if self.unit >= 2 * _SMALLEST_DETAIL and self.lattice.grid is not STICK:
            yield from self._creases(covered)

    def _balls(self, covered: Ints) -> Iterator[Shape]:
        """A disc for each ball, over a bar to each ball of its piece that it touches."""
        for here, there, _ in self._inner_sides(covered):
            bars = np.stack([self._centres(here), self._centres(there)], axis=1)
            for colour, bar in zip(self._colours(here), bars, strict=True):
                yield Lines(bar[None], palette.mixed(colour, palette.INK, 0.3), self.radius)
        for colour, centre in zip(self._colours(covered), self._centres(covered), strict=True):
            edge = palette.mixed(colour, palette.INK, 0.6)
            yield Discs(centre[None], self.radius, colour, edge, max(0.8, self.unit / 32))

    def _inner_sides(self, covered: Ints) -> Iterator[tuple[Ints, Ints, Any]]:
        """For each direction: pairs of neighbours in one piece, and the ends of their side."""
        owners = self.owners
        for here, there, step, ends in self._sides(covered):
            joined = (owners[here] == owners[there]) & (here < there) & ~self._over_seam(here, step)
            yield here[joined], there[joined], ends[joined]

    def _sides(self, cells: Ints) -> Iterator[tuple[Ints, Ints, Cell, Any]]:
        """For each direction: cells, the place across that side, the step, and the side's ends."""
        for kind, steps in enumerate(self.lattice.steps):
            here = cells[self.places.kinds[cells] == kind]
            corners = self.lattice.polygons(self.places.cells[here])
            for side, step in enumerate(steps):
                ends = corners[:, [side, (side + 1) % len(steps)]] * self.unit
                yield here, self.places.across(here, step), step, ends

    def _over_seam(self, here: Ints, step: Cell) -> Any:
        board = self.chart.board
        beyond = self.places.cells[here]
        beyond[:, -2:] += step
        return ((beyond < 1) | (beyond > board.extent))[:, list(board.wrap)].any(axis=1)

    def _creases(self, covered: Ints) -> Iterator[Shape]:
        """Faint lines between the cells of one piece, so that they can be counted."""
        by_colour = defaultdict(list)
        for here, _, ends in self._inner_sides(covered):
            for colour, side in zip(self._colours(here), ends, strict=True):
                by_colour[colour].append(side)
        for colour, sides in by_colour.items():
            faint = palette.mixed(colour, palette.ink_on(colour), 0.13)
            yield Lines(_part(np.array(sides), 0.16, 0.84), faint, 1)

    def seams(self) -> Iterator[Shape]:
        """Dashes outside each joined side, and a tab where a piece continues across the seam."""
        if not self.chart.board.wrap:
            return
        owners = self.owners
        for here, there, step, ends in self._sides(self.cells):
            seam = self._over_seam(here, step) & (there >= 0) & (there < self.chart.board.size)
            here, there, ends = here[seam], there[seam], ends[seam]
            outward = (ends[:, 1] - ends[:, 0])[:, ::-1] * (1, -1)
            outward = outward[:, None] * self.unit / np.hypot(*outward.T)[:, None, None]
            joined = (owners[here] == owners[there]) & (owners[here] >= 0) & (here != there)
            line = (ends + 0.18 * outward)[~joined]
            dashes = np.concatenate([_part(line, 0.15, 0.35), _part(line, 0.65, 0.85)])
            if self.chart.board.flip:
                dashes = np.concatenate([dashes, self._barbs(here[~joined], step, line)])
            yield Lines(dashes, palette.FAINT, max(1, self.unit / 24))
            tabs = zip(self._colours(here[joined]), ends[joined], outward[joined], strict=True)
            for colour, side, out in tabs:
                yield from self._tab(_part(side[None], 0.25, 0.75)[0], out[0], colour)

    def _barbs(self, here: Ints, step: Cell, lines: Any) -> Any:
        """Arrowheads along a flipped seam. They point down on the right, and up on the left."""
        column = self.places.cells[here, -1] + step[-1]
        lines = _part(lines[(column < 1) | (column > self.chart.board.extent[-1])], 0.7, 0.85)
        aside = 0.5 * (lines[:, 1] - lines[:, 0])[:, ::-1] * (1, -1)
        barbs = [np.stack([lines[:, 0] + sign * aside, lines[:, 1]], axis=1) for sign in (1, -1)]
        return np.concatenate(barbs)

    def _tab(self, side: Any, outward: Any, colour: Colour) -> Iterator[Shape]:
        root, tip = side - 0.05 * outward, side.mean(axis=0) + 0.26 * outward
        corners = [root[0], tip, root[1], root[1] - 0.06 * outward, root[0] - 0.06 * outward]
        yield Patch((0, 0), scenes.polygon(corners), colour)
        edge = palette.mixed(colour, palette.INK, 0.6)
        yield Lines(np.array([[root[0], tip], [tip, root[1]]]), edge, max(0.8, self.unit / 32))

    def mark(self, symbol: scenes.Symbol, cells: Ints, colour: Colour) -> list[Shape]:
        room = self.unit * self.lattice.room
        if symbol == "bar":  # on the side between two cells, seen from each of them
            size = len(self.places) + 1
            pairs = np.concatenate([cells @ [size, 1], cells @ [1, size]])
            sides = self._sides(np.intersect1d(cells, self.cells))
            ends = [ends[np.isin(here * size + there, pairs)] for here, there, _, ends in sides]
            return [Lines(_part(np.concatenate(ends), 0.14, 0.86), colour, max(1, room / 12))]
        cells = cells[self.inside[cells]]
        if not len(cells) or (symbol in ("pin", "disc") and not self.detailed):
            return []
        centres = self._centres(cells)
        if symbol in ("pin", "disc"):  # out of the way of a word
            centres[np.isin(cells, list(self.chart.words))] -= 0.27 * room
            room *= 0.6 if self.chart.looks else 1
        return scenes.symbols(symbol, centres, room, colour)

    def words(self) -> Iterator[Shape]:
        room = self.unit * self.lattice.room
        if self.chart.looks:  # the marks leave only the middle of a cell
            room *= 0.55 if self.chart.board.grid.planar else 0.3
        if 0.4 * room < SMALLEST_WORDS:
            return
        words = {place: word for place, word in self.chart.words.items() if self.inside[place]}
        centres = self._centres(np.fromiter(words, np.int64))
        for (place, word), (x, y) in zip(words.items(), centres, strict=True):
            size = max(SMALLEST_WORDS, min(0.38 * room, 0.8 * room / text_width(word, 1)))
            while len(word) > 1 and text_width(word, size) > room:
                word = word.removesuffix("…")[:-1] + "…"
            is_cell = place < self.chart.board.size
            ink = palette.ink_on(self.chart.colours[place] if is_cell else palette.HOLE)
            if self.lattice.grid is STICK and is_cell:  # the bar is too thin for a word
                (colour,) = self._colours(np.array([place]))
                yield Discs(np.array([[x, y]]), 0.7 * size, colour, palette.HOLE, 0.8)
            yield Words((x, y), word, size, ink, bold=is_cell and not self.chart.bare[place])

    def edges(self) -> Iterator[Shape]:
        for ends, colour in self.chart.edges():
            yield Lines(ends * self.unit, colour, max(2, self.unit / 9))

    def corner_words(self) -> Iterator[Shape]:
        words = self.chart.corner_words
        if not words or 0.27 * self.unit < SMALLEST_WORDS:
            return
        centres = self.lattice.lengths(np.array(list(words))) * self.unit
        yield Discs(centres, 0.24 * self.unit, palette.PAPER, palette.FAINT, 0.8)
        for (x, y), word in zip(centres, words.values(), strict=True):
            yield Words((x, y), word, min(0.27, 0.4 / text_width(word, 1)) * self.unit)


def _part(ends: Any, start: float, stop: float) -> Any:
    """The segment of each line between two fractions of its length."""
    return ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * np.array([[start], [stop]])
