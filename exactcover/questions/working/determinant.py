"""The steps of a count by Kasteleyn's determinant."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from exactcover.core.arrays import Bools, Ints
from exactcover.core.errors import Unsupported
from exactcover.core.integers import decimal
from exactcover.core.messages import Message
from exactcover.core.run import Run
from exactcover.engines import auto
from exactcover.engines.geometric.kasteleyn import regions
from exactcover.engines.geometric.kasteleyn.regions import Region
from exactcover.grids import cell_text
from exactcover.pictures import palette
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.scenes import Discs, Lines, Scene, Shape, Words
from exactcover.questions.results import Result, some
from exactcover.questions.working import STEPS, small, using
from exactcover.questions.working.handouts import (
    WIDTH,
    Sketch,
    Step,
    centres,
    figures,
    matrix_step,
    unit_for,
)
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject

TITLE = "Counting by Kasteleyn's determinant"
OPTIONS = ()
_MOST_CELLS = 100  # the matrix then has 50 columns
_DARK = palette.rgb("9aa1ab")


def prepared(subject: Subject, run: Run, options: dict[str, Any]) -> Run:
    run = using("kasteleyn", run)
    puzzle = small(subject, _MOST_CELLS, "10x10")
    auto.named("weigh" if "weight" in puzzle.features else "count", puzzle, run)
    if puzzle.board.wrap or not regions.has_signs(puzzle.board):
        cause = "{} shows the determinant of a flat board of squares or triangles with no wrap"
        raise Unsupported(Message(cause, STEPS))
    return run


def steps(puzzle: Puzzle, result: Result[Any], trace: dict[str, Any]) -> Iterator[Step]:
    places, region = puzzle.model.cells, trace.get("region")
    black = places.sum(axis=1) % 2 == 0 if region is None else region.black
    numbers = np.where(black, np.cumsum(black), np.cumsum(~black))
    names = [f"{'WB'[is_black]}{n}" for is_black, n in zip(black.tolist(), numbers, strict=True)]
    yield _coloured(puzzle, black, names, result.output.colour)
    if region is None:
        yield _no_tiling(puzzle, black)
        return
    is_cut = _cut_edges(region)
    yield _graph(puzzle, region, names)
    if is_cut.any():
        yield _cut(puzzle, region, names, is_cut)
    entries = _matrix(region, region.signs)
    weights = " times the weight of its piece" * ("weight" in puzzle.features)
    shared = " Edges that join the same two cells add up." * (not region.first_of_parallel().all())
    yield matrix_step(
        "The matrix",
        f"K has a row for each black cell and a column for each white one. An entry is the sign of "
        f"the edge between the two{weights}, or 0 if there is no edge.{shared}",
        [name for name in names if name[0] == "B"],
        [name for name in names if name[0] == "W"],
        entries,
    )
    yield _determinant(trace.get("determinant", 1), result.value, len(entries), puzzle)


def _coloured(puzzle: Puzzle, black: Bools, names: list[str], colour: bool) -> Step:
    cells = {
        tuple(cell): (_DARK if is_black else palette.PAPER, name)
        for cell, is_black, name in zip(puzzle.model.cells.tolist(), black, names, strict=True)
    }
    sketch = Sketch(puzzle, _given(puzzle), cells)
    return Step(
        "Colour the cells, and number them",
        f"Colour the {'free ' * bool(puzzle.given)}cells black and white in turn. There are "
        f"{black.sum()} black ones (B) and {(~black).sum()} white ones (W). A piece covers one of "
        "each, so a tiling pairs every black cell with a white neighbour.",
        **figures([sketch], _unit(puzzle), colour),
    )


def _no_tiling(puzzle: Puzzle, black: Bools) -> Step:
    cause = (
        "The two colours are equal in number, but a search for a largest pairing leaves some "
        "cell out"
    )
    if 2 * black.sum() != len(black):
        cause = "The two colours differ in number, so the cells cannot be paired"
    elif not regions.has_copies(puzzle.model):
        cause = f"A tiling has {some(len(black) // 2, 'more piece')}, which the copies do not allow"
    return Step("No determinant is needed", f"{cause}. There are 0 tilings.")


def _graph(puzzle: Puzzle, region: Region, names: list[str]) -> Step:
    negative = region.signs < 0
    listed = _edge_names(region, names, negative)
    return Step(
        "The signed graph",
        "Join two cells by an edge if a piece can cover them. Then give each edge a sign. Count "
        "the cells of each row from the left: an edge that goes down from the 2nd, 4th, 6th ... "
        "cell gets -1, and every other edge gets +1. Two tilings differ along closed loops of "
        "edges, and these signs make up for the sign that a determinant gives to each such loop.",
        lines=[f"The edges with -1, drawn thick: {listed or 'none'}"],
        drawings=[_drawn(puzzle, region, names, [])],
    )


def _cut_edges(region: Region) -> Bools:
    """The edges whose sign is not what it would be if their row had no gap."""
    rows, columns = region.places.T
    first = np.full(rows.max(initial=0) + 1, columns.max(initial=0))
    np.minimum.at(first, rows, columns)
    upper = region.ends[np.arange(len(region.ends)), rows[region.ends].argmin(axis=1)]
    is_down = np.ptp(rows[region.ends], axis=1) > 0
    is_even = (columns[upper] - first[rows[upper]]) % 2 == 1
    return np.asarray((is_down & is_even) != (region.signs < 0))


def _cut(puzzle: Puzzle, region: Region, names: list[str], is_cut: Bools) -> Step:
    from flint import fmpz_mat

    unit, places = _unit(puzzle), region.places
    lines, gaps = [], []
    for row in np.unique(places[region.ends[is_cut], 0].min(axis=1)).tolist():
        columns = np.sort(places[places[:, 0] == row, 1]).tolist()
        odd = [after - 1 for before, after in pairwise(columns) if (after - before) % 2 == 0]
        gaps += [cell_text((row, column)) for column in odd]
        height = centres(puzzle, [(row, 1), (row + 1, 1)], unit)[:, 1].mean()
        ends = centres(puzzle, [(row, column) for column in [*odd, columns[-1] + 1]], unit)[:, 0]
        ends[-1] -= 0.3 * unit
        for start, stop in zip(ends[::2], ends[1::2], strict=False):
            dashes = np.arange(start, stop - 4, 9)
            lines += [[[x, height], [x + 4, height]] for x in dashes]
    uncut = int(fmpz_mat(_matrix(region, np.where(is_cut, -region.signs, region.signs))).det())
    return Step(
        "The cut that a hole needs",
        "On a full rectangle, the edges with -1 fill every other column. But a loop that goes "
        "round an odd number of missing cells would then get the wrong sign. So a cut runs to the "
        "right from each such gap in a row, and every edge that it crosses changes sign. Counting "
        "only the cells that are there, as in the last step, has done just that. Without the cut, "
        f"the determinant would be {uncut}.",
        lines=[
            f"The cut starts or ends at {', '.join(gaps)}.",
            f"It crosses {_edge_names(region, names, is_cut)}.",
        ],
        drawings=[_drawn(puzzle, region, names, [Lines(np.array(lines), palette.BLUE, 2.5)])],
    )


def _determinant(value: int, count: Any, order: int, puzzle: Puzzle) -> Step:
    total = "the sum of the tilings' weights" if "weight" in puzzle.features else "the count"
    lines = [f"det K = {value}", f"|det K| = {abs(value)}, which is {total}."]
    if count != abs(value):
        lines[1] = f"K has the weights as whole numbers. Scaled back, {total} is {decimal(count)}."
    return Step(
        "The determinant",
        f"A term of det K takes one entry from each of the {order} rows, all in different columns. "
        "It is not 0 just when those pairs of cells are a tiling, and by Kasteleyn's theorem all "
        "such terms have one sign. The determinant was found by elimination modulo primes, whose "
        "product exceeds a proved bound on it, so it is exact.",
        lines=lines,
        numbers={"determinant": str(value)},
    )


def _matrix(region: Region, signs: Ints) -> list[list[int]]:
    numbers = np.where(region.black, np.cumsum(region.black), np.cumsum(~region.black)) - 1
    matrix = np.zeros((region.size // 2, region.size // 2), np.int64)
    np.add.at(matrix, tuple(numbers[region.ends].T), signs)
    entries: list[list[int]] = matrix.tolist()
    return entries


def _drawn(puzzle: Puzzle, region: Region, names: list[str], over: list[Shape]) -> Scene:
    unit = _unit(puzzle)
    points = centres(puzzle, region.places, unit)
    radius = 0.29 * unit * lattice_of(puzzle.grid).room
    negative = region.signs < 0
    shapes: list[Shape] = [
        Lines(points[region.ends[~negative]], palette.FAINT, 1.3),
        Lines(points[region.ends[negative]], palette.RED, 5),
        *over,
        Discs(points[region.black], radius, _DARK, palette.INK),
        Discs(points[~region.black], radius, palette.PAPER, palette.INK),
    ]
    for (x, y), name in zip(points.tolist(), names, strict=True):
        shapes.append(Words((x, y), name[1:], 1.05 * radius))
    return Sketch(puzzle, _given(puzzle), over=shapes).scene(unit)


def _edge_names(region: Region, names: list[str], chosen: Bools) -> str:
    pairs = (f"{names[black]}-{names[white]}" for black, white in region.ends[chosen].tolist())
    return ", ".join(dict.fromkeys(pairs))


def _given(puzzle: Puzzle) -> list[tuple[Any, palette.Colour, str]]:
    return [(placement.cells, palette.GIVEN, "*") for placement in puzzle.given]


def _unit(puzzle: Puzzle) -> float:
    is_long = puzzle.board.extent[1] > 2 * puzzle.board.extent[0]
    return unit_for(
        puzzle, WIDTH if is_long else 0.7 * WIDTH, 44 if puzzle.grid.name == "square" else 60
    )
