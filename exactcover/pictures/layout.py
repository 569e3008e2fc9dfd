"""A figure as a scene: how large its boards are, and where its key and its sentences go."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, prod, sqrt

import numpy as np

from exactcover.grids import Grid, Shape
from exactcover.pictures import bitmaps, marks, painting, palette, scenes, solids
from exactcover.pictures.charts import Chart, Entry, Figure, Ramp, merged
from exactcover.pictures.lattices import Lattice, lattice_of
from exactcover.pictures.scenes import Bitmap, Inset, Scene, Words
from exactcover.tiling.boards import Board

_LARGEST_UNIT = 44  # pixels for a cell's side, on a single board
_SHEET_UNIT = 26  # the same, on a sheet of several
_SMALLEST_UNIT = 6  # of a board that is drawn in shapes
_SHAPED_CELLS = 100_000  # past this, a sheet is drawn as bitmaps to keep the file small
_SOLID_CELLS = 30_000  # a larger solid gets no 3D view
_SIDE = 1100  # pixels that a square board aims at
_BITMAP_SIDE = 2048  # pixels that a square bitmap aims at
_LONGEST = 16_000  # pixels along the longest side of a board
_KEY_WIDTH = 420  # the least, in pixels
_TYPE = 13  # font size
_SWATCH = 20


def scene(figure: Figure) -> Scene:
    """The argument goes beside narrow charts and under wide ones. The details come last."""
    whole = _section(figure.charts) if figure.charts else Scene(0, 0)
    if figure.argument:
        wide = whole.width > 620
        heading = scenes.line(figure.title, 19, bold=True)
        text = scenes.paragraph(figure.argument, 15, min(whole.width, 760) if wide else 340)
        words = scenes.stacked([heading, text], 8, align=0)
        if figure.diagram:
            words = (scenes.beside if wide else scenes.stacked)([words, figure.diagram], 12)
        join = scenes.stacked if wide else scenes.beside
        whole = join([whole, words], 20 * bool(figure.charts))
    if figure.details:
        whole = scenes.stacked([whole, _section(figure.details)], 24)
    return whole.padded(14)


def _section(charts: Sequence[Chart]) -> Scene:
    sheet = _sheet(boards(charts), 14)
    key = scenes.flowed(legend(charts), max(sheet.width, _KEY_WIDTH), 18, 6)
    return scenes.stacked([sheet, key], 10 if key.shapes else 0)


def boards(charts: Sequence[Chart], sheet: bool = False) -> list[Scene]:
    """Each chart over its caption, all to one scale: with ``sheet``, that of one among many."""
    if not charts:
        return []
    unit = unit_for(charts)
    if sheet:
        unit = min(_largest(charts[0], _SHEET_UNIT), unit_for(charts[:1]))
    shaped = unit >= _SMALLEST_UNIT and sum(chart.board.size for chart in charts) <= _SHAPED_CELLS
    if charts[0].board.grid.name == "own":  # its cells may reach too far for a bitmap
        shaped, unit = True, max(1, unit)
    if not shaped:
        unit = _bitmap_unit([chart.board for chart in charts])
    return [_captioned(_board(chart, unit, shaped), chart.caption) for chart in charts]


def legend(charts: Sequence[Chart]) -> list[Scene]:
    """The scale of colours, if there is one, and each entry of the key."""
    if not charts:
        return []
    key = merged([chart.key() for chart in charts])
    if any(chart.board.wrap for chart in charts):
        key.append(Entry("Dashes and arrows mark the sides that join."))
    ramps = [_ramp(charts[0].ramp)] if charts[0].ramp else []
    return ramps + [_entry(entry, lattice_of(charts[0].board.grid)) for entry in key]


def _room(boards: Sequence[Board]) -> tuple[float, float]:
    """The side of a square with the boards' area, and their longest side, in units."""
    sizes = [lattice_of(board.grid).size(*board.extent[-2:]) for board in boards]
    area = sum(prod(size) * prod(b.extent[:-2]) for size, b in zip(sizes, boards, strict=True))
    return sqrt(max(1, area)), max(1, *map(max, sizes))


def unit_for(charts: Sequence[Chart]) -> float:
    """The side of a square cell in pixels, where the boards are drawn in shapes."""
    side, longest = _room([chart.board for chart in charts])
    largest, aim = (_LARGEST_UNIT, _SIDE) if len(charts) == 1 else (_SHEET_UNIT, 1.7 * _SIDE)
    return int(min(_largest(charts[0], largest), aim / side, _LONGEST / longest))


def _largest(chart: Chart, usual: float) -> float:
    """Cells are larger where they have marks or regions to show."""
    if chart.looks:
        return marks.unit_for(chart.looks, chart.board.grid)
    return (
        1.5 * usual / min(1, lattice_of(chart.board.grid).room) if chart.puzzle.regions else usual
    )


def _bitmap_unit(boards: Sequence[Board]) -> float:
    side, longest = _room(boards)
    unit = min(max(1, _BITMAP_SIDE // side), _LONGEST / longest)
    return int(unit) if unit >= 1 else unit


def _board(chart: Chart, unit: float, shaped: bool) -> Scene:
    grid = chart.board.grid
    if 0 in chart.board.extent:
        return scenes.line("(an empty board)", _TYPE, palette.FAINT)
    if chart.is_one_piece and not grid.planar and not (chart.looks or chart.shown_numbers):
        return solids.piece(chart.placements[0].cells, chart.colours[0], unit, grid)
    layers = (painting.layers if shaped else bitmaps.layers)(chart, unit)
    if grid.planar:
        return layers[0]
    flat = _sheet(
        [_captioned(layer, layer_name(n, len(layers))) for n, layer in enumerate(layers, 1)], 2
    )
    if chart.board.size > _SOLID_CELLS or (grid.layer and not shaped):
        return flat
    solid = solids.isometric(chart, min(unit, _LARGEST_UNIT))
    if grid.layer is None and solid.height:  # its many sparse layers say less than the solid does
        solid = solids.isometric(chart, unit * max(1, 0.6 * flat.height / solid.height))
    return scenes.beside([flat, solid], 0.5 * unit)


def layer_name(number: int, count: int) -> str:
    ends = {1: " (top)", count: " (bottom)"} if count > 1 else {}
    return f"layer {number}{ends.get(number, '')}"


def _captioned(board: Scene, caption: str) -> Scene:
    if not caption:
        return board
    return scenes.stacked([board, scenes.line(caption, _TYPE, palette.FAINT)], 0)


def _sheet(cells: Sequence[Scene], gap: float) -> Scene:
    """Arrange the boards in a table a little wider than high, or in one row if they are few."""
    width, height = max(c.width for c in cells) + gap, max(c.height for c in cells) + gap
    columns = max(1, round(sqrt(1.7 * len(cells) * height / width)))
    if len(cells) <= 4 and len(cells) * width <= _SIDE:
        columns = len(cells)
    rows = ceil(len(cells) / columns)
    columns = ceil(len(cells) / rows)
    sheet = Scene(columns * width - gap, rows * height - gap)
    for number, cell in enumerate(cells):
        row, column = divmod(number, columns)
        left = column * width + (width - gap - cell.width) // 2
        sheet.shapes.append(Inset((left, (row + 1) * height - gap - cell.height), cell))
    return sheet


def piece(
    grid: Grid,
    shape: Shape,
    colour: palette.Colour,
    unit: float,
    looks: dict[str, marks.Look] | None = None,
) -> Scene:
    """A piece by itself, on any grid. A flat one shows numbers, and with ``looks`` marks."""
    if not grid.planar:
        return solids.piece(shape.cells, colour, unit, grid)
    lattice, cells = lattice_of(grid), np.array(shape.cells)
    shapes = painting.piece(lattice, list(shape.cells), unit, colour, sharp=bool(shape.edges))
    for cell, own in zip(shape.cells, shape.edges if looks else (), strict=False):
        shapes += marks.on_cell(lattice, cell, own, looks or {}, unit)
    for (x, y), number in zip(lattice.centres(cells) * unit, shape.numbers, strict=False):
        size = unit * lattice.room * (0.3 if shape.edges else 1) * min(0.7, 1.4 / len(str(number)))
        shapes.append(Words((x, y), str(number), size, palette.ink_on(colour), bold=True))
    return scenes.around(lattice.polygons(cells) * unit, shapes).padded(1)


def _entry(entry: Entry, lattice: Lattice) -> Scene:
    """Its label, after its shape in its colour or a square with its symbol."""
    size, colour = _SWATCH, entry.colour
    if colour is None:
        return scenes.line(entry.label, _TYPE, palette.FAINT)
    if entry.shape:
        width, height = np.ptp(lattice.polygons(np.array(entry.shape)), axis=(0, 1)).tolist()
        unit = min(0.55 * size, 1.3 * size / height, 2.2 * size / width)
        swatch = piece(lattice.grid, Shape(entry.shape), colour, unit)
    else:
        edge, middle = palette.mixed(colour, palette.INK, 0.3), np.full((1, 2), size / 2)
        square = scenes.Patch((0, 0), scenes.rectangle(size, size), colour, edge, 1, 4)
        signs = scenes.symbols(entry.symbol, middle, 1.2 * size, entry.ink) if entry.symbol else []
        swatch = Scene(size, size, [square, *signs]).padded(1)
    return scenes.beside([swatch, scenes.line(entry.label, _TYPE)], 6)


def _ramp(ramp: Ramp) -> Scene:
    width = max(300, 2.4 * sum(scenes.text_width(label, _TYPE) for label in ramp.labels) // 2)
    colours = palette.along(ramp.stops, np.linspace(0, 1, 256))
    bar = Scene(width, 34, [Bitmap((0, 0), (width, 12), colours[None])])
    last = len(ramp.labels) - 1
    for number, label in enumerate(ramp.labels):
        words = Words((width * number / last, 24), label, _TYPE, palette.FAINT)
        if number in (0, last):
            words = words._replace(anchor="end" if number else "start")
        bar.shapes.append(words)
    titled = scenes.stacked([scenes.line(ramp.title, _TYPE), bar], 2)
    return scenes.stacked([titled, Scene(_KEY_WIDTH - 60, 0)], 0)  # so wide that it has its own row
