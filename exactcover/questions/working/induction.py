"""The steps of the construction for L-trominoes, a level at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from exactcover.core.run import Run
from exactcover.pictures import palette
from exactcover.pictures.scenes import Lines, Shape
from exactcover.questions.results import Result, some
from exactcover.questions.working import small, using
from exactcover.questions.working.handouts import Sketch, Step, centres, figures, unit_for
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject
from exactcover.tiling.tilings import Tiling

TITLE = "Tiling with L-trominoes, by induction"
OPTIONS = ()
_MOST_CELLS = 64 * 64


def prepared(subject: Subject, run: Run, options: dict[str, Any]) -> Run:
    small(subject, _MOST_CELLS, "64x64")
    return using("induction", run)


def steps(puzzle: Puzzle, result: Result[Any], trace: dict[str, Any]) -> Iterator[Step]:
    tiling: Tiling | None = result.value
    if tiling is None or not tiling.placements:
        yield Step("There is nothing to construct", trace.get("failure", "The board has no cells."))
        return
    levels, side = np.asarray(tiling.levels), trace.get("side", 0)
    unit = unit_for(puzzle, 300 if puzzle.board.size <= 32 * 32 else 640, 24)
    for level in np.unique(levels).tolist():
        placed = list(compress(tiling.placements, levels <= level))
        pieces = [
            (each.cells, palette.category(own), str(own + 1))
            for each, own in zip(placed, levels[levels <= level].tolist(), strict=True)
        ]
        new = int((levels == level).sum())
        title, prose = _quarters(level, side, new) if side else _bands(level, trace, new)
        caption, cuts = f"{some(len(placed), 'piece')} in all", _cuts(puzzle, side, level, unit)
        shown = figures([Sketch(puzzle, pieces, None, caption, cuts)], unit, result.output.colour)
        yield Step(title, prose, tiling=Tiling(puzzle, placed), **shown)


def _quarters(level: int, side: int, new: int) -> tuple[str, str]:
    size = side >> level
    title = f"Level {level + 1}: {some(new, 'square')} of {size}×{size}"
    which = "Each of these squares has one cell that is missing or covered. "
    which = which if level else "The board is a square with one cell missing. "
    if size == 2:
        return (
            title,
            f"{which}The other three are an L-tromino. That is the base case, and all is covered.",
        )
    return title, (
        f"{which}Cut it into four quarters, and put a tromino at the centre so that it covers one "
        f"cell of each quarter that is still whole. Now every {size // 2}×{size // 2} quarter "
        "lacks exactly one cell, so it is the same problem at half the size."
    )


def _bands(level: int, trace: dict[str, Any], new: int) -> tuple[str, str]:
    blocks = "Two trominoes make a block of 2×3. "
    if "base" not in trace:
        odd = " Its area is odd, so one part of 5×9 is a base case, found by search." * (new % 2)
        return "Blocks", f"{blocks}The rectangle is cut into such blocks.{odd}"
    if level == 0:
        base = "{}×{}".format(*trace["base"])
        return "The base case", (
            "Take bands that are 6 cells thick off the sides, away from the missing cell, for as "
            f"long as possible. What is left is {base}, and is small enough to tile by search."
        )
    return "The bands", (
        f"{blocks}A band that is 6 cells thick can be cut into such blocks, whatever its length "
        f"from 2 on. So the bands go back on, with {some(new, 'piece')}."
    )


def _cuts(puzzle: Puzzle, side: int, level: int, unit: float) -> list[Shape]:
    """Lines between the squares that the next level starts from."""
    if (half := side >> level + 1) < 2:
        return []
    left, top = centres(puzzle, [puzzle.board.cells.min(axis=0)], unit)[0] - unit / 2
    places = np.arange(half, side, half) * unit
    across = [[[left, top + at], [left + side * unit, top + at]] for at in places]
    down = [[[left + at, top], [left + at, top + side * unit]] for at in places]
    return [Lines(np.array(across + down), palette.INK, max(0.8, unit / 20))]
