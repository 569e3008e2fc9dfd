"""What colours show of placements: their kinds, or their heights."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Floats, Ints, Rows, scrambled, unique
from exactcover.core.errors import Unsupported
from exactcover.grids import SQUARE, TRIANGLE, Grid, Shape
from exactcover.pictures import palette
from exactcover.pictures.charts import Entry
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.palette import Colours
from exactcover.pictures.places import BARE, SYMBOLS, Cover, is_dissection, letters
from exactcover.tiling import drawings, given
from exactcover.tiling.puzzle import Puzzle

ACROSS, DOWN = ((0, 0), (0, 1)), ((0, 0), (1, 0))
_TYPES = (
    Entry("across, even", palette.RED, "a", shape=ACROSS, order=0),
    Entry("across, odd", palette.YELLOW, "A", shape=ACROSS, order=1),
    Entry("down, even", palette.SKY, "d", shape=DOWN, order=2),
    Entry("down, odd", palette.BLUE, "D", shape=DOWN, order=3),
)
_LOZENGES = (palette.SKY, palette.BLUE, palette.rgb("f9e3bd"))  # lit like a heap of cubes


class Sorting(NamedTuple):
    kind_of: Ints  # for each placement
    entries: dict[int, Entry]  # for each kind that occurs

    def colours(self) -> Colours:
        """Each placement's colour."""
        table = np.zeros((max(self.entries, default=0) + 1, 3), np.uint8)
        for kind, entry in self.entries.items():
            table[kind] = entry.colour or palette.BARE
        return table[self.kind_of]


def are_dimers(puzzle: Puzzle, *grids: Grid) -> bool:
    """Whether the puzzle is on one of ``grids``, and each piece is two cells side by side."""
    return (
        puzzle.grid in grids
        and not is_dissection(puzzle)
        and all(
            len(cells) == 2 and cells[1] in puzzle.grid.neighbours(cells[0])
            for piece in puzzle.pieces
            for cells, *_ in piece.faces
        )
    )


def check(puzzle: Puzzle, colour_by: str | None) -> None:
    """Refuse a colouring that no tiling of ``puzzle`` has."""
    if colour_by == "type" and not are_dimers(puzzle, SQUARE):
        raise Unsupported("only dominoes on the square grid have the four types")
    if colour_by == "height" and not are_dimers(puzzle, SQUARE, TRIANGLE):
        raise Unsupported("only dominoes and lozenges have a height function")
    if colour_by == "height" and puzzle.board.wrap:
        raise Unsupported("a wrapped board has no height function: it would jump at the seam")


def by(colour_by: str | None, puzzle: Puzzle, cells_of: Rows, pieces: Ints) -> Sorting | None:
    """``None`` where colours show an amount, or nothing."""
    if colour_by == "piece":
        return by_piece(puzzle, pieces)
    if colour_by == "orientation":
        return _by_orientation(puzzle, cells_of, pieces)
    return _by_type(puzzle, cells_of) if colour_by == "type" else None


def by_piece(puzzle: Puzzle, pieces: Ints) -> Sorting:
    own = letters(puzzle)
    has_shapes = puzzle.grid.planar and "unlisted shapes" not in puzzle.features
    entries = {
        number: Entry(
            puzzle.pieces[number].name,
            palette.of_piece(puzzle.pieces[number], number),
            own[number],
            shape=puzzle.pieces[number].shape.cells if has_shapes else (),
            order=number,
        )
        for number in sorted(set(pieces.tolist()))
    }
    return Sorting(pieces, entries)


def _by_orientation(puzzle: Puzzle, cells_of: Rows, pieces: Ints) -> Sorting:
    """Placements that are shifted copies lie the same way, so only one of them is looked at."""
    board = puzzle.board
    starts = [0, *accumulate(len(piece.shapes) for piece in puzzle.pieces)]
    prints = _fingerprints(puzzle, cells_of, pieces)
    _, examples, groups = np.unique(prints, return_index=True, return_inverse=True)
    kinds, entries = [], {}
    for example in examples.tolist():
        piece = puzzle.pieces[pieces[example]]
        numbers = cells_of.row(example)
        turn = given.orientation(board, piece, list(map(tuple, board.cells[numbers].tolist()))) or 0
        kind = starts[pieces[example]] + turn
        kinds.append(kind)
        entries[kind] = _way(puzzle, piece.name, piece.shapes[turn], kind)
    return Sorting(np.array(kinds, np.int64)[groups], dict(sorted(entries.items())))


def _way(puzzle: Puzzle, name: str, shape: Shape, kind: int) -> Entry:
    drawn = drawings.one_line(shape, puzzle.grid)
    label, colour, sign = f"{name} {drawn}", palette.category(kind), SYMBOLS[kind % len(SYMBOLS)]
    if len(puzzle.pieces) == 1 and are_dimers(puzzle, SQUARE):
        label, colour = (
            ("across", palette.ORANGE) if shape.cells == ACROSS else ("down", palette.SKY)
        )
        sign = label[0]
    elif len(puzzle.pieces) == 1 and are_dimers(puzzle, TRIANGLE):
        first, second = shape.cells
        way = 2 if first[0] != second[0] else TRIANGLE.kind(first)
        label, colour = ("leaning right", "leaning left", "upright")[way], _LOZENGES[way]
        sign = "rlu"[way]
    return Entry(label, colour, sign, shape=shape.cells if puzzle.grid.planar else (), order=kind)


def _fingerprints(puzzle: Puzzle, cells_of: Rows, pieces: Ints) -> Ints:
    """A number for each placement that a shift does not change."""
    cells = puzzle.board.cells[cells_of.values]
    firsts = cells[cells_of.starts[:-1]]
    offsets = cells - np.repeat(firsts, cells_of.sizes(), axis=0)
    packed = offsets @ np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 1][-cells.shape[1] :])
    sums = cells_of.sums(scrambled(packed).view(np.int64))
    return np.asarray(sums + len(puzzle.grid.kinds) * pieces + puzzle.grid.kind(list(firsts.T)))


def _by_type(puzzle: Puzzle, cells_of: Rows) -> Sorting:
    """Across or down, and whether row + column is even in the left or upper cell."""
    first, second = (puzzle.board.cells[cells_of.values[start::2]] for start in (0, 1))
    over_seam = (second - first).sum(axis=1) > 1
    parity = np.where(over_seam, second.sum(axis=1), first.sum(axis=1)) % 2
    kinds = 2 * (first[:, 0] != second[:, 0]) + parity
    return Sorting(kinds, {kind: _TYPES[kind] for kind in unique(kinds).tolist()})


class Heights(NamedTuple):
    corners: Ints  # of the covered cells, as (x, y) on the lattice, in reading order
    values: Ints  # 0 at the first corner of each island
    of_placements: Floats  # the mean of their corners


def heights(cover: Cover) -> Heights:
    """Thurston's height function of a tiling by dominoes or lozenges.

    Going clockwise round a cell whose row + column is even, the height rises by 1 along each side,
    and round an odd cell it falls by 1. The side that a piece lies across makes up for the others:
    3 the other way for a domino, 2 for a lozenge.
    """
    board = cover.puzzle.board
    lattice = lattice_of(board.grid)
    covered = np.flatnonzero(cover.owners != BARE)
    cells, owners = board.cells[covered], cover.owners[covered]
    width = board.extent[1] + 2
    keys, starts = np.unique(lattice.corners_of(cells) @ [1, width], return_inverse=True)
    starts = starts.reshape(len(cells), len(lattice.steps[0]))
    ends = np.roll(starts, -1, axis=1)
    beyond = cells[:, None] + np.array(lattice.steps)[lattice.kind(*cells.T)]
    inside = np.append(cover.owners, BARE)[board.numbers_at(beyond.reshape(-1, 2))]
    crossed = inside.reshape(starts.shape) == owners[:, None]
    rises = (1 - 2 * (cells.sum(axis=1, keepdims=True) % 2)) * (1 - starts.shape[1] * crossed)
    values = _integrated(len(keys), starts.ravel(), ends.ravel(), rises.ravel())
    if (values[ends] - values[starts] != rises).any():
        raise Unsupported(
            "this tiling has no height function: a hole or a gap has more even cells than odd "
            "ones, or fewer, so the height would change on every way round it"
        )
    means = np.bincount(owners, values[starts].mean(axis=1), len(cover)) / 2
    return Heights(np.column_stack([keys % width, keys // width]), values, means)


def _integrated(count: int, starts: Ints, ends: Ints, rises: Ints) -> Ints:
    """Values that rise by ``rises`` from ``starts`` to ``ends``, at least along a spanning forest.

    Each corner knows its height above a parent with a lower number. In each round the roots hang
    themselves on a lower root that they touch, and then every corner finds its root again.
    """
    parents, above = np.arange(count), np.zeros(count, np.int64)
    while (apart := parents[starts] != parents[ends]).any():
        starts, ends, rises = starts[apart], ends[apart], rises[apart]
        first, second = parents[starts], parents[ends]
        gaps = np.where(second > first, 1, -1) * (rises + above[starts] - above[ends])
        roots, chosen = np.unique(np.maximum(first, second), return_index=True)
        parents[roots], above[roots] = np.minimum(first, second)[chosen], gaps[chosen]
        while (parents[parents] != parents).any():
            above, parents = above + above[parents], parents[parents]
    return above
