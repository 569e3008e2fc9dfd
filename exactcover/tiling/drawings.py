"""Boards and shapes drawn in characters. Lists of coordinates become drawings as they are read.

A list of rows of 0 and 1 is a drawing, so a list counts as coordinates only where it cannot be one:
it has another number, it is a set, or it stands under the key ``cells``. A piece counts too if its
rows are distinct and one is all zeros, which no drawing of a piece needs.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product, zip_longest
from math import prod
from typing import Any, NamedTuple

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Position, quoted, warn
from exactcover.grids import NO_CELL, SQUARE, Cell, Grid, Shape, cell_text, shifted
from exactcover.tiling import values

EMPTY = ".0_- "
_KEYS_WITH_CELLS = ("remove", "optional", "given", "labels", "leave")
_PLAIN_KEYS = frozenset({"name", "shape", "copies"})
# Marks that take no room, and the spaces and digits that some keyboards put in.
_INVISIBLE = {
    **dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\ufeff")),
    **dict.fromkeys(map(ord, "\u00a0\u2007\u202f\u3000"), " "),
    **values.WIDE_DIGITS,
}


class Legend(NamedTuple):
    """What the characters of a drawing stand for."""

    cell: str = ""
    optional: str = ""
    empty: str = ""
    colours: str = ""
    closed: bool = False  # whether a character that it does not name is an error
    # A piece's colour and the board's colours on which it may lie. Any other lies on its own.
    fits: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, value: object) -> Legend:
        if value is None:
            return cls()
        keys = values.mapping(value, "legend", ("cell", "optional", "empty", "colours", "fits"))
        fits = keys.pop("fits", {})
        roles = {role: _characters(chars, f"legend's {role}") for role, chars in keys.items()}
        named = "".join(char for chars in roles.values() for char in dict.fromkeys(chars))
        if len(set(named)) < len(named):
            twice = Counter(named).most_common(1)[0][0]
            raise InvalidInput(f"the legend gives {quoted(twice)} two meanings", at=value)
        if not (isinstance(fits, Mapping) and set(map(str, fits)) <= {*roles.get("colours", "")}):
            cause = "legend's fits maps a piece's colour to the board's that take it, as in {R: BW}"
            raise InvalidInput(cause, at=value)
        pairs = tuple((str(own), _characters(fits[own], "legend's fits")) for own in fits)
        return cls(**roles, closed="cell" in roles, fits=pairs)


class Drawing(NamedTuple):
    extent: tuple[int, ...]
    cells: list[Cell]  # from 1, sorted
    optional: frozenset[Cell]
    colours: dict[Cell, str]


class Line(NamedTuple):
    start: Cell  # its cells' coordinates, but for the column
    text: str
    position: Position | None


def read(value: Any, grid: Grid, legend: Legend, *, is_piece: bool = False) -> Drawing:
    """The cells that ``value`` draws: a block of text, a list of rows, or rows split by "/"."""
    drawn = _without_glyphs(list(lines(value, grid, legend)), grid)
    limits.within(sum(len(line.text) for line in drawn), limits.CELLS, "cells", at=value)
    _check_not_numbers(value, drawn, legend)
    filled = _cell_characters(drawn, legend)
    if is_piece:
        size = sum(line.text.count(char) for line in drawn for char in filled)
        limits.within(size, limits.PIECE_CELLS, "cells in a piece", at=value)
    marks = [
        ((*line.start, column), char)
        for line in drawn
        for column, char in enumerate(line.text, 1)
        if char in filled
    ]
    cells = [cell for cell, _ in marks]
    check_cells(cells, grid, value)
    if grid.dense:
        _warn_of_spaces(cells, drawn, grid)
    corners = [(*line.start, len(line.text)) for line in drawn] or [(0,) * grid.dimensions]
    return Drawing(
        tuple(map(max, zip(*corners, strict=True))),
        cells,
        frozenset(cell for cell, char in marks if char in legend.optional),
        {cell: char for cell, char in marks if char in legend.colours},
    )


def _without_glyphs(drawn: list[Line], grid: Grid) -> list[Line]:
    """A drawing that has any of the grid's glyphs, in the characters that they stand for."""
    glyphs = grid.glyphs
    if not any(char in line.text for char in glyphs if char not in EMPTY for line in drawn):
        return drawn
    size = len(next(iter(glyphs.values())))
    return [
        Line(
            (size * (line.start[0] - 1) + row + 1,),
            "".join(glyphs[char][row] if char in glyphs else char * size for char in line.text),
            line.position,
        )
        for line in drawn
        for row in range(size)
    ]


def one_line(shape: Shape, grid: Grid) -> str:
    """A shape as `read` takes it: "/" separates the rows, and "//" the layers."""
    return of_shape(shape, grid).rstrip("\n").replace("\n", "/")


def of_shape(shape: Shape, grid: Grid, filled: str = "#", empty: str = ".") -> str:
    """Its smallest drawing. A cell that has a colour is drawn in that."""
    shift = grid.to_origin([min(axis) - 1 for axis in zip(*shape.cells, strict=True)])
    marks = zip_longest(shape.cells, shape.colours)
    return written({shifted(cell, shift): colour or filled for cell, colour in marks}, (), empty)


def written(chars: Mapping[Cell, str], extent: Sequence[int] = (), empty: str = ".") -> str:
    """These characters at these places from 1, in ``extent`` or else in the box around them."""
    extent = extent or [max(axis) for axis in zip(*chars, strict=True)]
    *layers, rows, columns = (range(1, size + 1) for size in extent)
    return "\n".join(
        "".join("".join(chars.get((*layer, r, c), empty) for c in columns) + "\n" for r in rows)
        for layer in product(*layers)
    )


def lines(value: Any, grid: Grid, legend: Legend) -> Iterator[Line]:
    """The rows of a drawing, numbered. On a solid grid a blank line starts a new layer."""
    named = legend.cell + legend.optional + legend.colours
    layer, row, blank = 1, 0, None
    for text, position in _rows(value, slashes="/" not in named + legend.empty):
        text = _cleaned(text).rstrip("\t\r" if " " in named else None)
        if not text:
            blank = Line((), "", position) if row else None
            continue
        if "\t" in text:
            cause = "a tab in a drawing has no clear width: write each empty cell as '.'"
            raise InvalidInput(cause, at=position)
        if blank and grid.planar:
            cause = (
                "a blank line inside a drawing is ambiguous: "
                "write an empty row as '...', or add 'grid: cube' if it parts layers"
            )
            raise InvalidInput(cause, at=blank.position)
        layer, row, blank = (layer + 1, 1, None) if blank else (layer, row + 1, None)
        yield Line((row,) if grid.planar else (layer, row), text, position)


def _rows(value: Any, slashes: bool) -> Iterator[tuple[str, Position | None]]:
    position = getattr(value, "position", None)
    if isinstance(value, str):
        rows = re.split("\r\n|\r|\n", value)
        verbatim = position and position.line and getattr(value, "verbatim", False)
        if slashes and len(rows) == 1:
            rows, verbatim = value.split("/"), False
        for number, row in enumerate(rows):
            here = position._replace(line=position.line + number) if position and verbatim else None
            yield row, here or position
    elif values.is_list(value):
        for entry in values.listed(value):
            yield from _entry_rows(entry, position)
    else:
        raise InvalidInput(f"a drawing is text or a list of rows, not {quoted(value)}", at=value)


def _entry_rows(entry: Any, position: Position | None) -> Iterator[tuple[str, Position | None]]:
    """One entry of a list: a row, a row of single characters or of 0 and 1, or a whole layer."""
    if isinstance(entry, str):
        yield from _rows(entry, slashes=False)
        return
    position = getattr(entry, "position", position)
    if not values.is_list(entry):
        cause = f"a row of a drawing is text in quotes, such as '##.#', not {quoted(entry)}"
        raise InvalidInput(cause, at=position)
    parts = [_character(part) for part in values.listed(entry)]
    if all(isinstance(part, str) and len(part) == 1 for part in parts):
        yield "".join(parts), position
        return
    for part in parts:
        yield from _entry_rows(part, position)
    yield "", position


def _character(part: Any) -> Any:
    return "01"[int(part)] if not values.is_list(part) and part in (0, 1) else part


def _characters(value: object, what: str) -> str:
    return "".join(_cleaned(values.text(chars, what)) for chars in values.listed(value))


def _cleaned(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def _check_not_numbers(value: Any, drawn: list[Line], legend: Legend) -> None:
    """A size such as [8, 8], or a list of coordinates, would pass for a drawing in digits."""
    rows = [line.text for line in drawn]
    named = set(legend.cell + legend.optional + legend.colours + legend.empty)
    if not all(map(str.isdigit, rows)) or set("".join(rows)) <= {"0", "1", *named}:
        return
    if values.is_list(value) and all(map(values.is_list, value)):
        if max(map(len, rows)) <= 3:
            cause = "this is not a list of cells: they need two coordinates each, or three each"
            raise InvalidInput(cause, at=value)
    elif len(rows) <= 3 and max(map(len, rows)) <= 2 and not getattr(value, "verbatim", False):
        size = "x".join(rows * 2 if len(rows) == 1 else rows)
        raise InvalidInput(f"write a size as {size}, and a drawing with '#'", at=value)


def _cell_characters(drawn: list[Line], legend: Legend) -> set[str]:
    named = set(legend.cell + legend.optional + legend.colours)
    known = named | set(EMPTY + legend.empty)
    other = None
    for line in drawn:
        for char in dict.fromkeys(line.text):
            if char in known or char == other:
                continue
            if legend.closed:
                raise InvalidInput(f"the legend does not name {quoted(char)}", at=line.position)
            if other is not None:
                cause = (
                    f"the drawing is ambiguous: both {quoted(other)} and {quoted(char)} could be "
                    f"cells. Use one character for cells and '.' for gaps, or add a legend such "
                    f"as {{cell: {quoted(other)}, empty: {quoted(char)}}}"
                )
                raise InvalidInput(cause, at=line.position)
            other = char
    return named | {other} if other else named


def check_cells(cells: list[Cell], grid: Grid, at: object) -> None:
    """Refuse a place at which the grid has no cell."""
    for cell in () if grid.dense else cells:
        if not grid.is_cell(cell, cells[0]):
            trouble = f"{cell_text(cells[0])} and {cell_text(cell)} cannot both be cells"
            if grid.kind(cell) == NO_CELL:
                trouble = f"{cell_text(cell)} cannot be a cell"
            raise InvalidInput(f"on the {grid.name} grid {grid.convention}, so {trouble}", at=at)


def _warn_of_spaces(cells: list[Cell], drawn: list[Line], grid: Grid) -> None:
    if any(" " in line.text.strip() for line in drawn) and not any(
        (*start, column + 1) == after for (*start, column), after in pairwise(cells)
    ):
        message = "spaces in a drawing are empty cells, so no two cells of a row touch here"
        staggered = grid is SQUARE and len({sum(cell) % 2 for cell in cells}) == 1
        advice = "; for hexagons add 'grid: hex'" if staggered and len(drawn) > 1 else ""
        warn(message + advice)


def listed_cells(value: Any, legend: Legend, *, is_piece: bool = False) -> list[Cell] | None:
    """The cells that ``value`` lists, or ``None`` if it is not a list of coordinates."""
    explicit = isinstance(value, Mapping)
    entries = values.mapping(value, "a shape", ("cells",)).get("cells") if explicit else value
    cells = _numbers(entries)
    if cells is None:
        if explicit:
            cause = "cells is a list of [row, column], or of [layer, row, column]"
            raise InvalidInput(f"{cause}, not {quoted(entries)}", at=entries).locate(value)
        return None
    is_distinct = len(set(cells)) == len(cells)
    characters = {"0", "1", *legend.cell, *legend.optional, *legend.empty, *legend.colours}
    if not (
        explicit
        or isinstance(value, set | frozenset)
        or any(str(x) not in characters for cell in cells for x in cell)
        or (is_piece and is_distinct and not all(map(any, cells)))
    ):
        if is_distinct and isinstance(value, list) and isinstance(value[0], tuple):
            warn("rows of 0 and 1 are a drawing: for coordinates write {'cells': [...]}")
        return None
    if not is_distinct:
        twice = Counter(cells).most_common(1)[0][0]
        raise InvalidInput(f"the cell {cell_text(twice)} is listed twice", at=value)
    return cells


def board_drawing(cells: list[Cell], grid: Grid, legend: Legend, keys: Mapping[str, Any]) -> str:
    """Cells keep their coordinates, unless some are below 1: then all are translated up."""
    cells = _on_grid(cells, grid, keys["board"])
    shift = (0,) * grid.dimensions
    if min(map(min, cells)) < 1:
        shift = tuple(grid.to_origin([min(0, min(axis) - 1) for axis in zip(*cells, strict=True)]))
        if any(key in keys and keys[key] != "all" for key in _KEYS_WITH_CELLS):
            moved = f"{cell_text(cells[0])} is {cell_text(shifted(cells[0], shift))}"
            warn(f"cells count from 1, so for the other keys the board's cell {moved}")
    return _drawing([shifted(cell, shift) for cell in cells], legend, keys["board"])


def with_drawn_shapes(pieces: Any, grid: Grid, legend: Legend) -> Any:
    """The value of ``pieces``, with a drawing in place of each list of coordinates."""
    entries = [pieces] if _numbers(pieces) else values.listed(pieces)
    if all(map(is_plain, entries)):
        return pieces
    drawn = [_with_drawn_shape(entry, grid, legend) for entry in entries]
    return pieces if all(new is old for new, old in zip(drawn, entries, strict=True)) else drawn


def is_plain(entry: Any) -> bool:
    """Whether an entry of ``pieces`` is a shape as text, with at most a name and copies."""
    is_drawn = isinstance(entry, dict) and isinstance(entry.get("shape"), str)
    return is_drawn and _PLAIN_KEYS.issuperset(entry)


def _with_drawn_shape(entry: Any, grid: Grid, legend: Legend) -> Any:
    if values.is_list(entry):
        entry = {"cells": entry}
    if not isinstance(entry, Mapping):
        return entry
    named = {values.folded(key): key for key, value in entry.items() if value is not None}
    if "cells" in named and "shape" in named:
        raise InvalidInput("a piece has either cells or a shape", at=entry)
    key = named.get("cells", named.get("shape"))
    shape = {"cells": entry[key]} if "cells" in named else entry.get(key)
    if isinstance(shape, Iterator):  # it is read again if it is a drawing
        entry = {**entry, key: (shape := list(shape))}
    legend = Legend.parse(entry[named["legend"]]) if "legend" in named else legend
    if (cells := listed_cells(shape, legend, is_piece=True)) is None:
        return entry
    limits.within(len(cells), limits.PIECE_CELLS, "cells in a piece", at=entry)
    cells = _on_grid(cells, grid, entry[key])
    shift = grid.to_origin([min(axis) - 1 for axis in zip(*cells, strict=True)])
    drawing = _drawing([shifted(cell, shift) for cell in cells], legend, entry[key])
    return {**{k: v for k, v in entry.items() if k != key}, "shape": drawing}


def _numbers(value: Any) -> list[Cell] | None:
    """``value`` as cells, if it is a list of two whole numbers each, or of three."""
    cells: list[Any] = []
    for entry in values.listed(value) if values.is_list(value) else ():
        is_sized = values.is_list(entry) and not isinstance(entry, Iterator)
        cells.append(tuple(map(values.as_whole, values.listed(entry))) if is_sized else ())
        if None in cells[-1] or len(cells[-1]) not in (2, 3) or len(cells[-1]) != len(cells[0]):
            return None
    return cells or None


def _on_grid(cells: list[Cell], grid: Grid, at: object) -> list[Cell]:
    """On a grid of layers, two coordinates name a cell of the first layer."""
    if len(cells[0]) == 2 and grid.layer:
        cells = [(1, *cell) for cell in cells]
    if len(cells[0]) != grid.dimensions:
        cause = f"a cell of the {grid.name} grid has {grid.dimensions} coordinates"
        raise InvalidInput(f"{cause}, and {cell_text(cells[0])} has not", at=at)
    check_cells(cells, grid, at)
    return cells


def _drawing(cells: list[Cell], legend: Legend, at: object) -> str:
    size = prod(map(max, zip(*cells, strict=True)))
    limits.within(size, limits.CELLS, "places in the box around the cells", at=at)
    return written(dict.fromkeys(cells, legend.cell[:1] or "#"))
