"""Puzzles and fields from a request. Nothing here takes a path from one."""

from __future__ import annotations

import json
import threading
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import prod
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from exactcover.core import limits
from exactcover.core.errors import (
    InvalidInput,
    Unsupported,
    listening,
    quoted,
)
from exactcover.core.problem import Problem
from exactcover.formats import library, puzzle_files, sources
from exactcover.grids import GRIDS, NO_CELL, Cell, Grid, Shape, cell_text
from exactcover.tiling import values
from exactcover.tiling.boards import Board
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import puzzle_of
from exactcover.web import puzzle_keys, resizing
from exactcover.web.wording import for_page

T = TypeVar("T")
Fields = Mapping[str, Any]

PLACES = 20_000  # cells of the grid in the bounding box; each is an element of the page
SIDE = 250
LAYERS = 50  # ten cubes of the rhombic grid
PIECE_CELLS = 2500  # the largest piece of the library is 50x50
_N = 6  # the member at which a family such as 2xN opens
_TABLES = (".csv", ".tsv", ".npy")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_WARNINGS_LOCK = threading.RLock()  # the warnings module has one state for all threads


def field(fields: object, name: str, kind: type[T], default: T | None = None) -> T:
    value = fields.get(name) if isinstance(fields, Mapping) else None
    if value is None and default is not None:
        return default
    if not isinstance(value, kind):
        raise InvalidInput(f"the request needs {quoted(name)}, a {kind.__name__}")
    return value


class Opened(NamedTuple):
    puzzle: Puzzle
    notices: Sequence[str] = ()
    parts: int = 1  # the number of puzzles in its file


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """The warnings that this thread's readers give, which would otherwise go to the terminal."""
    collected: list[str] = []
    with _WARNINGS_LOCK, listening(lambda warning: collected.append(for_page(warning))):
        yield collected


def puzzle(fields: Fields, name: str = "puzzle") -> Puzzle:
    """The keys of a puzzle file, as an object or as JSON text.

    They go through the reader of puzzle files, so its limits hold here too.
    """
    keys = fields.get(name)
    if isinstance(keys, str):
        with suppress(ValueError, RecursionError):
            keys = json.loads(keys)
    try:
        text = json.dumps(field({name: keys}, name, dict), ensure_ascii=False)
        with collected_warnings():  # the user saw them when the puzzle was opened
            return playable(puzzle_files.parse(text))
    except InvalidInput as error:
        raise InvalidInput(error.cause) from None  # the line would be one that nobody wrote


def grid(fields: Fields) -> Grid:
    """The request's ``grid``: a name, or the description of a puzzle's own."""
    if isinstance(fields.get("grid"), dict):
        return puzzle({"puzzle": {"board": "1x1", "pieces": [], "grid": fields["grid"]}}).grid
    return GRIDS[values.choice(field(fields, "grid", str), "grid", GRIDS)]


def shape(grid: Grid, fields: Fields) -> Shape:
    """The piece that the request's ``cells`` make. They may count from 0."""
    cells = {
        tuple(values.whole(x, "a piece's coordinate", 0, SIDE) for x in values.listed(cell))
        for cell in field(fields, "cells", list)
    }
    if not cells:
        raise InvalidInput("the piece has no cells")
    limits.within(len(cells), PIECE_CELLS, "cells in a piece for the page")
    for cell in cells:
        if len(cell) != grid.dimensions or grid.kind(cell) == NO_CELL:
            raise InvalidInput(f"{cell_text(cell)} is not a cell of the {grid.name} grid")
    return grid.shape(cells)


def opened(fields: Fields) -> Opened:
    """A puzzle from the library, from an uploaded file or from text."""
    with collected_warnings() as warned:
        found, notices, parts = _source(fields)
    notices = [*dict.fromkeys(warned), *notices]
    if (family := found.family) is not None:
        notices.append(f"The board {family} has no one size, so this is the one for N = {_N}.")
        found = found.at(_N).replace(expect=None)
    if "keep" in playable(found).keys:  # the formula would undo the user's edits
        board = found.board
        cells = [*map(tuple, board.cells.tolist()), *board.removed]
        optional = "all" if board.all_optional else puzzle_keys.cell_list(board.optional)
        drawing = puzzle_keys.board_drawing(found, cells, board)
        found = found.replace(board=drawing, keep=None, optional=optional)
    return Opened(found, notices, parts)


def _source(fields: Fields) -> Opened:
    if "library" in fields:
        name = field(fields, "library", str)
        return Opened(puzzle_files.parse(library.text(name), name))
    if "text" in fields:
        return Opened(puzzle_files.parse(field(fields, "text", str)))
    name, part = field(fields, "name", str), field(fields, "part", int, 1)
    try:
        content = b64decode(field(fields, "content", str), validate=True)
    except ValueError:
        raise InvalidInput("the file's content is not in base 64") from None
    try:
        source, parts = _parsed(content, name), 1
    except sources.SeveralPuzzles as several:
        source, parts = sources.parse(content, name, f"{several.kind}:{part}"), several.count
    if isinstance(source.content, Problem):
        raise Unsupported(f"{quoted(name)} has no board to show: use it on the command line")
    if list(source.content) == ["board"]:
        return _on_board(source, puzzle(fields, "current") if "current" in fields else None)
    notices = [f"The file holds {parts} puzzles, and this is number {part}."] * (parts > 1)
    return Opened(puzzle_of(source.subject({}), "the page"), notices, parts)


def _parsed(content: bytes, name: str) -> sources.Source:
    """The name only tells the format, and labels messages. A table is a board, not a matrix."""
    ending = PurePath(name).suffix.lower()
    if ending in _WORKBOOKS:
        raise Unsupported(f"{quoted(name)} is a workbook: save its sheet as CSV, and open that")
    source = sources.parse(content, name, "board" if ending in _TABLES else None)
    if isinstance(source.content, Problem) and ending != ".dlx":
        with suppress(InvalidInput):
            board = sources.parse(content, name, "board")
            board.subject({"pieces": []})
            return board
    return source


def _on_board(source: sources.Source, current: Puzzle | None) -> Opened:
    """A file that holds only a board replaces that of the open puzzle, holes and all."""
    if current is None:
        return Opened(_bare(source), ["The file holds only a board: add pieces for it."])
    grid = current.grid
    notices = ["The file holds only a board. It replaces the board and its holes."]
    try:
        board = _bare(source, grid=puzzle_keys.grid_key(current)).board
        cells = list(map(tuple, board.cells.tolist()))
    except InvalidInput:
        board = _bare(source).board
        cells = list(map(tuple, board.cells.tolist()))
        if grid.name in ("hex", "kite") and board.grid.planar and not board.outline:
            board, cells = _by_fields(board, grid)
            notices.append("Each of its fields is a hexagon, and every other row is set off.")
        else:
            notices.append(f"It is no board of the {grid.name} grid, so the grid has changed.")
    drawing = str(board.outline) if len(cells) == board.size and board.outline else ""
    drawing = drawing or puzzle_keys.board_drawing(current, cells, board)
    moved, lost = resizing.moved(current.replace(remove=None, expect=None), drawing, board.grid)
    return Opened(moved, notices + lost)


def _bare(source: sources.Source, **keys: Any) -> Puzzle:
    return playable(puzzle_of(source.subject({"pieces": [], **keys}), "the page"))


def _by_fields(table: Board, grid: Grid) -> tuple[Board, list[Cell]]:
    """The box of ``grid`` with the table's size, and its cells that the table's cells stand for."""
    rows, columns = table.extent
    box = playable(Puzzle(f"{rows}x{columns}", [], grid=grid.name)).board
    fields = box.cells.reshape(rows, box.extent[0] // rows, columns, -1, 2).swapaxes(1, 2)
    return box, list(map(tuple, fields[table.mask].reshape(-1, 2).tolist()))


def playable(found: Puzzle) -> Puzzle:
    """Refuse what a page cannot show, before it is laid out."""
    extent = found.board.extent
    pieces = () if puzzle_keys.is_one_row(found) else found.pieces
    largest = max((piece.sizes[-1] for piece in pieces), default=0)
    try:
        limits.within(max(extent), SIDE, "rows or columns for the page")
        limits.within(prod(extent[:-2]), LAYERS, "layers for the page")
        limits.within(int(found.board.slots.sum()), PLACES, "cells for the page")
        limits.within(len(pieces), puzzle_keys.PIECES, "pieces for the page")
        limits.within(largest, PIECE_CELLS, "cells in a piece for the page")
    except InvalidInput as error:
        raise InvalidInput(f"{error.cause}; the command line takes more") from None
    return found
