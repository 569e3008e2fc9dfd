"""A puzzle: the keys of a puzzle file, validated and parsed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from exactcover.core import limits
from exactcover.core.drawable import Drawable
from exactcover.core.errors import InvalidInput, Position, Unsupported, located, quoted, warn
from exactcover.core.messages import counted
from exactcover.grids import CUBE, GRIDS, SQUARE, Cell, Grid, cell_text
from exactcover.tiling import (
    board_specs,
    boards,
    drawings,
    families,
    given,
    marks,
    rules,
    values,
)
from exactcover.tiling.addresses import Addresses
from exactcover.tiling.boards import Board
from exactcover.tiling.definition import Definition
from exactcover.tiling.pieces import PieceReader, check_seam
from exactcover.tiling.placements import Placement

if TYPE_CHECKING:
    from exactcover.core.problem import Problem
    from exactcover.tiling.model import Model

FORMAT = 1
_MOST_OWN_CELLS = 24
_NEED_SHAPES = ("wrap", "convention", "match", "border", "regions")
CONVENTIONS = ("burrtools",)

Value: TypeAlias = str | int | Iterable[Any]  # one value or several, as in a file
Where: TypeAlias = Callable[[Placement], object]


class Keys(TypedDict, total=False):
    """The keys of a puzzle file beside ``board`` and ``pieces``. ``None`` is as if absent."""

    format: int | None
    name: str | None
    grid: str | Mapping[str, Any] | None
    keep: str | None
    remove: Value | None
    optional: Value | None
    wrap: str | None
    copies: Value | None
    orientations: str | None
    given: str | Iterable[Any] | None
    legend: Mapping[str, Any] | None
    labels: str | Mapping[Any, Any] | None
    leave: Value | None
    rules: str | Iterable[str] | None
    match: Iterable[Any] | None
    border: str | int | None
    regions: Iterable[Any] | None
    parts: Value | None
    convention: str | None
    expect: Mapping[str, Any] | None


class Changes(Keys, total=False):
    board: Value | None
    pieces: Value | None
    where: Where | None


# In the order in which a file is written.
KEYS = (
    "format", "name", "board", "grid", "keep", "remove", "optional", "wrap", "pieces", "copies",
    "orientations", "given", "legend", "labels", "leave", "rules", "match", "border", "regions",
    "parts", "convention", "expect",
)  # fmt: skip


class Puzzle(Definition, Drawable):
    """A board and pieces to tile it with. The arguments are the keys of a puzzle file.

    ``where`` keeps only the placements for which it is true. A board such as ``"2xN"`` makes a
    family of puzzles, and `at` picks one of them.
    """

    def __init__(
        self,
        board: Value | None = None,
        pieces: Value | None = None,
        *,
        where: Where | None = None,
        **keys: Unpack[Keys],
    ) -> None:
        if where is not None and not callable(where):
            raise InvalidInput("where is a function from a placement to true or false")
        self.where = where
        self._read({"board": board, "pieces": pieces, **keys}, None)

    def replace(self, **keys: Unpack[Changes]) -> Puzzle:
        """The same puzzle with other values for some keys. ``None`` takes a key away."""
        where = keys.pop("where", self.where)
        changed = from_keys(overridden(self.keys, keys), self.file, where)
        changed.reflects = self.reflects
        return changed

    def without_reflections(self) -> Puzzle:
        """The same puzzle, whose mirror images count as distinct."""
        if self.features.intersection(boards.FLIPS):
            cause = "mirror images cannot count apart on a board whose seam turns it over"
            raise Unsupported(f"{cause}: a shift along it is a reflection")
        other = copy(self)  # without its compiled models
        other.reflects = False
        return other

    def at(self, n: int | None = None, *, m: int | None = None) -> Puzzle:
        """The member of this family for N = ``n``, and for M = ``m`` if it has two variables.

        With ``m`` alone it gives one row of the table, which is a family in N.
        """
        if self.family is None:
            raise InvalidInput("the board has no N in its size, as 2xN has", at=Position(self.file))
        if bool(self.family.in_m) != (m is not None):
            cause = "needs a value for M as well" if m is None else "has no M in its size"
            raise InvalidInput(f"the board {self.family} {cause}", at=self.keys["board"])
        numbers = {} if m is None else {"m": values.whole(m, "M")}
        if n is not None or m is None:
            numbers["n"] = values.whole(n, "N")
        keys: Changes = {"board": str(self.family.at(numbers.get("n"), numbers.get("m")))}
        if families.variables(self.keys["pieces"]):
            keys["pieces"] = families.substituted(self.keys["pieces"], numbers)
        if "keep" in self.keys:
            from exactcover.tiling import keep

            keys["keep"] = keep.substituted(self.keys["keep"], numbers)
        if "remove" in self.keys:
            keys["remove"] = families.cells_at(self.keys["remove"], numbers, self.labels)
        return self.replace(**keys)

    def problem(self) -> Problem:
        """The puzzle as an exact cover problem, whose options are named by their placements.

        `Tiling.from_solution` turns a solution back. Weights are left out.
        """
        return self.gap_model.named_problem()

    @cached_property
    def model(self) -> Model:
        """The puzzle as a `Problem`, in which optional cells are secondary items."""
        from exactcover.tiling.compiler import compile_puzzle

        return compile_puzzle(self, gaps=False)

    @cached_property
    def gap_model(self) -> Model:
        """The same, but a cell that stays empty is covered by a gap, and gaps are counted."""
        from exactcover.tiling.compiler import compile_puzzle

        return compile_puzzle(self, gaps=True) if self.board.n_optional else self.model

    def __repr__(self) -> str:
        size = self.family or "x".join(map(str, self.board.extent))
        return f"<Puzzle: {size} {self.grid.name} board, {counted(len(self.pieces), 'piece')}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.endswith("model")}

    def _read(self, raw: Mapping[Any, Any], file: str | None) -> None:
        self.file = file
        try:
            _check_format(raw)
            self.keys = keys = values.mapping(raw, "a puzzle", KEYS)
            for key, example in (("board", "8x8"), ("pieces", "domino")):
                if key not in keys:
                    cause = f"no {key} given: add '{key}: {example}', or --{key} {example}"
                    raise InvalidInput(cause, at=Position(file))
            self.name = str(values.text(keys.get("name", ""), "name"))
            self._read_parts(keys)
            rules.check(self)
        except RecursionError:
            raise InvalidInput("the puzzle is nested too deeply", at=Position(file)) from None

    def _read_parts(self, keys: dict[str, Any]) -> None:
        outline = board_specs.parse(keys["board"])
        self.convention = _convention(keys)
        legend = drawings.Legend.parse(keys.get("legend"))
        keys |= {key: list(value) for key, value in keys.items() if isinstance(value, Iterator)}
        cells = drawings.listed_cells(keys["board"], legend)
        if cells and len(cells[0]) == 3:
            keys.setdefault("grid", CUBE.name)
        self.grid = _grid(keys.get("grid"), outline)
        if cells:
            keys["board"] = drawings.board_drawing(cells, self.grid, legend, keys)
        keys["pieces"] = drawings.with_drawn_shapes(keys["pieces"], self.grid, legend)
        self.family = outline if outline and any(outline.steps) else None
        names = values.comma_listed(keys.get("rules"))
        self.rules = frozenset(values.choice(name, "rule", rules.NAMES) for name in names)
        self.rules |= self.grid.rules
        whole = None if self.family else _whole_board(keys, outline, self.grid, legend)
        if "keep" in keys:
            from exactcover.tiling import keep

            whole = keep.applied(keys["keep"], whole, outline)
        addresses = Addresses(self.grid, whole, keys.get("labels"))
        self.labels = addresses.labels
        if self.family is None:
            keys["pieces"] = families.with_side(keys["pieces"], outline)
        elif not self.family.in_m and "m" in families.variables(keys["pieces"]):
            raise InvalidInput(
                "a piece has M in its size, and the board has not", at=keys["pieces"]
            )
        reader = PieceReader(addresses, legend, keys, whole.extent if whole else None)
        self.polyforms = reader.whole_set(keys["pieces"])
        if self.polyforms is None or not keys.keys().isdisjoint(_NEED_SHAPES):
            self.polyforms, self.pieces = None, reader.read(keys["pieces"])
            check_seam(self.pieces, keys)
        if "parts" in keys:
            self.parts = values.whole_range(keys["parts"], "parts")
            if "maximal" in self.rules:
                raise InvalidInput("the maximal rule does not go with parts", at=keys["parts"])
        self._board = whole and _trimmed(whole, keys, addresses)
        self._read_marks(keys, addresses)
        if self._board:
            self.leave = _leave(keys.get("leave"), self._board, addresses)
            self.given = self._given(keys.get("given"), addresses)

    def _read_marks(self, keys: dict[str, Any], addresses: Addresses) -> None:
        self.match = marks.read_match(keys.get("match"))
        self.border = marks.mark(keys["border"]) if "border" in keys else ""
        removed = self._board.removed if self._board else frozenset()
        self.regions = marks.read_regions(keys.get("regions"), addresses, removed)
        if boards.seam(keys) in boards.FLIPS and any(face.edges for face in self.faces):
            cause = "edges do not go with a seam that turns the board over"
            raise InvalidInput(cause, at=keys["wrap"])
        if self.convention and any(
            p.others or p.shape.edges or p.shape.numbers for p in self.pieces
        ):
            cause = "BurrTools' convention has no meaning with shapes, edges or numbers"
            raise InvalidInput(cause, at=keys["convention"])

    def _given(self, value: Any, addresses: Addresses) -> tuple[Placement, ...]:
        entries = [value] if isinstance(value, Placement) else values.listed(value)
        with located(value):
            if all(isinstance(entry, str) for entry in entries):
                placements = given.read_letters(self, value) if entries else []
            else:
                placements = given.read_list(self, entries, addresses)
            given.check_together(self, placements)
        return tuple(placements)


def from_keys(
    keys: Mapping[Any, Any],
    file: str | None = None,
    where: Where | None = None,
) -> Puzzle:
    """A puzzle from the mapping that a file holds."""
    puzzle = Puzzle.__new__(Puzzle)
    puzzle.where = where
    puzzle._read(keys, file)
    return puzzle


def overridden(keys: Mapping[Any, Any], changes: Mapping[Any, Any]) -> dict[Any, Any]:
    """``keys`` with ``changes`` made, whatever their letter case."""
    changed = set(map(values.folded, changes))
    return {key: v for key, v in keys.items() if values.folded(key) not in changed} | dict(changes)


def _check_format(raw: object) -> None:
    """Check ``format`` first, since a later one may have keys that this release does not know."""
    for key, value in raw.items() if isinstance(raw, Mapping) else ():
        is_format = values.folded(key) == "format" and value is not None
        if is_format and values.whole(value, "format", 1) > FORMAT:
            cause = (
                f"this is format {quoted(value)}, and only {FORMAT} is known: upgrade exactcover"
            )
            raise InvalidInput(cause, at=value)


def _grid(value: object, outline: board_specs.BoardSpec | None) -> Grid:
    if value is None:
        return outline.grids()[0] if outline else SQUARE
    grid = (
        _own_grid(value)
        if isinstance(value, Mapping)
        else GRIDS[values.choice(value, "grid", GRIDS)]
    )
    if outline and not outline.lies_on(grid):
        raise InvalidInput(f"the board {outline} does not lie on the {grid.name} grid", at=value)
    return grid


def _own_grid(value: Any) -> Grid:
    from exactcover.grids.own import own_grid

    with located(value):
        keys = values.mapping(value, "a grid of one's own", ("cells", "translations"))
        cells = values.listed(keys.get("cells"))
        limits.within(len(cells), _MOST_OWN_CELLS, "cells in a period of the grid")
        polygons = tuple(tuple(map(values.point, values.listed(cell))) for cell in cells)
        steps = tuple(map(values.point, values.listed(keys.get("translations"))))
        if not polygons or len(steps) != 2 or not all(3 <= len(own) <= 24 for own in polygons):
            cause = "grid needs 'cells', each a list of 3 to 24 corners, and two 'translations'"
            raise InvalidInput(cause)
        return own_grid(polygons, steps)


def _convention(keys: Mapping[str, Any]) -> str | None:
    if "convention" not in keys:
        return None
    if "wrap" in keys:
        raise InvalidInput("BurrTools' convention has no meaning with wrap", at=keys["wrap"])
    return values.choice(keys["convention"], "convention", CONVENTIONS)


def _whole_board(
    keys: Mapping[str, Any],
    outline: board_specs.BoardSpec | None,
    grid: Grid,
    legend: drawings.Legend,
) -> Board:
    if outline:
        board = Board(grid, outline.extent(grid), outline)
    else:
        try:
            extent, cells, optional, colours = drawings.read(keys["board"], grid, legend)
        except InvalidInput as error:
            raise board_specs.misspelt(keys["board"]) or error from None
        board = Board(grid, extent, None, frozenset(cells), optional=optional, colours=colours)
        board = replace(board, fits=legend.fits)
        _warn_if_misread(keys["board"], board)
    return boards.joined(board, keys)


def _warn_if_misread(drawing: Any, board: Board) -> None:
    """Warn of valid drawings that are probably mistakes."""
    words = " ".join(map(str, values.listed(drawing))) if prod(board.extent) < 10 else ""
    if prod(board.extent) and not board.drawn:
        warn("the board has no cells: '.', '0', '_' and '-' are gaps, so draw cells with '#'")
    elif re.fullmatch(r"1[01](?:[ -]1[01]){0,2}", words):
        warn("the board is read as a drawing in 1 and 0: write a size as 10x10")


def _trimmed(board: Board, keys: Mapping[str, Any], addresses: Addresses) -> Board:
    removed = frozenset(addresses.cells(keys.get("remove"), "remove"))
    wanted = values.listed(keys.get("optional"))
    everything = any(isinstance(word, str) and values.folded(word) == "all" for word in wanted)
    named = () if everything else addresses.cells(keys.get("optional"), "optional")
    optional = board.optional.union(named) - removed
    return replace(board, removed=removed, optional=optional, all_optional=everything)


def _leave(value: Any, board: Board, addresses: Addresses) -> tuple[tuple[Cell, ...], ...]:
    """The groups that still have a cell to leave open. A removed cell is its group's open one."""
    groups = []
    seen: set[Cell] = set()
    for entry in value.values() if isinstance(value, Mapping) else values.listed(value):
        cells = sorted(addresses.cells(entry, "leave"))
        if shared := seen.intersection(cells):
            raise InvalidInput(f"leave: {cell_text(min(shared))} is in two groups", at=entry)
        seen.update(cells)
        gone = board.removed.intersection(cells)
        if len(gone) > 1 or not cells:
            cause = f"{len(gone)} of its cells are removed" if cells else "it has no cells"
            raise InvalidInput(f"leave: a group keeps one cell open, but {cause}", at=entry)
        if not gone:
            groups.append(tuple(cells))
        elif board.all_optional or board.optional.intersection(cells):
            cause = "leave: a group with a removed cell cannot also have optional cells"
            raise InvalidInput(cause, at=entry)
    return tuple(groups)
