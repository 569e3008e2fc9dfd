"""An answer on the plane: a periodic tiling with its period outlined, or coronas in rings."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product
from math import ceil, sqrt
from typing import Any

import numpy as np

from exactcover.grids import Cell, Grid, shifted
from exactcover.pictures import palette
from exactcover.pictures.characters import COLUMNS, Stencil
from exactcover.pictures.charts import Entry, Figure, Style
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.palette import Colour, Colours
from exactcover.pictures.places import SYMBOLS
from exactcover.pictures.scenes import threes
from exactcover.pictures.tilings import TilingChart
from exactcover.tiling import drawings
from exactcover.tiling.placements import Placement
from exactcover.tiling.plane import PlaneAnswer
from exactcover.tiling.tilings import Tiling

_PERIODS_SHOWN = 7  # about, by area; a small period gets more, to make up this many pieces
_PIECES_SHOWN = 40
_TEXT_SHARE = 0.4  # of that area, in a terminal
_PALE = 0.55  # the share of paper in the colour of a repetition
_RINGS = palette.RED, palette.YELLOW, palette.GREEN, palette.SKY, palette.BLUE, palette.PIECES[6]


def figure(answer: PlaneAnswer, style: Style) -> Figure:
    charts: list[TilingChart] = []
    as_text = style.as_text
    if answer.tiling and answer.lattice:
        charts.append(PeriodChart(answer, answer.tiling, answer.lattice, as_text))
    elif answer.patch:
        with_holes = answer.patch_with_holes or []
        patches = {"": answer.patch}
        if len(with_holes) > len(answer.patch):
            patches = {"no holes": answer.patch, "with holes": with_holes}
        for caption, patch in patches.items():
            shown = _narrow(patch, answer.puzzle.grid) if as_text else patch
            if len(shown) < len(patch):
                caption = f"{caption or 'the patch'}, up to corona {len(shown) - 1}"
            charts.append(CoronaChart(answer, shown, caption))
    argument = f"{answer.headline}. {answer.statement}" if as_text else answer.statement
    return Figure(answer.headline, charts, argument=argument)


class _PlaneChart(TilingChart):
    """Placements anywhere, on a board of just their cells. ``groups`` has a number for each."""

    def __init__(
        self,
        answer: PlaneAnswer,
        placements: Sequence[Placement],
        groups: list[int],
        caption: str = "",
    ) -> None:
        puzzle = answer.puzzle
        corner = np.min([cell for placement in placements for cell in placement.cells], axis=0)
        shift = puzzle.grid.to_origin((corner - 1).tolist())
        moved = [_shifted(placement, shift) for placement in placements]
        drawing = drawings.written({cell: "#" for placement in moved for cell in placement.cells})
        board = puzzle.replace(board=drawing, grid=puzzle.keys.get("grid", puzzle.grid.name))
        if answer.piece is not None:  # so that it needs no name, and its copies differ in colour
            board.pieces = tuple(each for each in puzzle.pieces if each.name == answer.piece)
        super().__init__(Tiling(board, moved), caption=caption)
        self.groups = groups
        self.is_one_piece = len(moved) == 1

    def outline(self, placements: Sequence[Placement]) -> tuple[Any, Colour]:
        loops = lattice_of(self.board.grid).loops(c for each in placements for c in each.cells)
        return np.array([(a, b) for loop in loops for _, a, b in threes(loop)]), palette.INK


class PeriodChart(_PlaneChart):
    """The period comes first, and is group 0 to n - 1. Its repetitions are n to 2n - 1."""

    def __init__(
        self, answer: PlaneAnswer, period: list[Placement], lattice: Sequence[Cell], as_text: bool
    ) -> None:
        self.size = len(period)
        repeated = _repetitions(answer.puzzle.grid, period, lattice, _TEXT_SHARE if as_text else 1)
        placements = [*period, *(_shifted(period[number], shift) for number, shift in repeated)]
        groups = [*range(self.size), *(self.size + number for number, _ in repeated)]
        super().__init__(answer, placements, groups)

    def placement_colours(self) -> Colours:
        strong = [palette.category(number) for number in range(self.size)]
        if self.has_piece_colours:
            pieces = self.cover.pieces[: self.size].tolist()
            strong = [palette.of_piece(self.puzzle.pieces[number], number) for number in pieces]
        pale = [palette.mixed(colour, palette.PAPER, _PALE) for colour in strong]
        return np.array(strong + pale, np.uint8)[self.groups]

    def edges(self) -> list[tuple[Any, Colour]]:
        return [self.outline(self.placements[: self.size])]

    def key(self) -> list[Entry]:
        return [*super().key(), Entry("One period is outlined.")]

    def _signs(self, stencil: Stencil) -> list[str]:
        if stencil.outlined:
            return ["#" if group < self.size else " " for group in self.groups]
        tones = self.cover.apart(6).tolist()
        letters = [SYMBOLS[tone % len(SYMBOLS)].lower() for tone in tones]
        return [letter.upper() for letter in letters[: self.size]] + letters[self.size :]

    def text_key(self, stencil: Stencil) -> list[Entry]:
        if stencil.outlined:
            return [Entry("one period", sign="#")]
        return [Entry("Capitals mark one period.")]


class CoronaChart(_PlaneChart):
    def __init__(self, answer: PlaneAnswer, patch: list[list[Placement]], caption: str) -> None:
        groups = [number for number, corona in enumerate(patch) for _ in corona]
        super().__init__(answer, list(chain(*patch)), groups, caption)

    def placement_colours(self) -> Colours:
        return np.array([_RINGS[group % len(_RINGS)] for group in self.groups], np.uint8)

    def edges(self) -> list[tuple[Any, Colour]]:
        """Marks have colours of their own, so there the coronas are outlined instead."""
        ends = (np.flatnonzero(np.diff(self.groups)) + 1).tolist() if self.looks else ()
        return [self.outline(self.placements[:end]) for end in ends]

    def key(self) -> list[Entry]:
        """The colours repeat, so the first round of them is enough."""
        if self.looks:
            return [*super().key(), Entry("The coronas are outlined.")]
        labels = ["centre", *(f"corona {number + 1}" for number in range(self.groups[-1]))]
        rings = enumerate(zip(labels, _RINGS, strict=False))
        return [Entry(label, colour, order=number) for number, (label, colour) in rings]

    def _signs(self, stencil: Stencil) -> list[str]:
        if self.looks:
            return super()._signs(stencil)
        if stencil.outlined:
            return [str(group % 10) for group in self.groups]
        return ["#", *super()._signs(stencil)[1:]]

    def text_key(self, stencil: Stencil) -> list[Entry]:
        if self.looks:
            return super().text_key(stencil)
        if stencil.outlined:
            return [Entry("Each piece shows its corona.")] if len(self.groups) > 1 else []
        return [Entry("the centre", sign="#")]


def _shifted(placement: Placement, shift: Sequence[int]) -> Placement:
    cells = tuple(shifted(cell, shift) for cell in placement.cells)
    return Placement(placement.piece, cells).marked(placement.edges)


def _repetitions(
    grid: Grid, period: list[Placement], lattice: Sequence[Cell], share: float
) -> list[tuple[int, Cell]]:
    """The copies whose centres lie in a rectangle round the period: a number and a shift each."""
    axes: Any = np.array(grid.axes)
    centres = np.array([np.mean(placement.cells, axis=0) for placement in period]) @ axes
    centres -= centres.mean(axis=0)
    basis = np.array(lattice) @ axes
    periods = share * max(_PERIODS_SHOWN, _PIECES_SHOWN / len(period))
    half = sqrt(periods * abs(np.linalg.det(basis))) * np.array([0.6, 0.42])
    half = np.maximum(half, 1.01 * np.abs(centres).max(axis=0))
    reach = [ceil(x) for x in 2 * half @ np.abs(np.linalg.inv(basis))]
    laps = np.array([*product(*(range(-x, x + 1) for x in reach))])
    laps = laps[laps.any(axis=1)]
    which, numbers = np.nonzero((np.abs((laps @ basis)[:, None] + centres) <= half).all(axis=2))
    shifts = map(tuple, (laps[which] @ np.array(lattice)).tolist())
    return list(zip(numbers.tolist(), shifts, strict=True))


def _narrow(patch: list[list[Placement]], grid: Grid) -> list[list[Placement]]:
    """As many coronas as a terminal has room for, and at least one."""
    most = COLUMNS - 2 if len(grid.kinds) > 2 else COLUMNS // 2 - 3
    for number, corona in enumerate(patch[2:], 2):
        columns = [cell[1] for placement in corona for cell in placement.cells]
        if max(columns) - min(columns) >= most:
            return patch[:number]
    return patch
