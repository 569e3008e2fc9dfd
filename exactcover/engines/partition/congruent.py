"""Cuts of a board into congruent parts: the tables for the search of `congruent_kernel`."""

from __future__ import annotations

from collections.abc import Generator, Sequence

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.core.run import SLICE, Run
from exactcover.engines.partition.congruent_kernel import FREE, IN, OPEN, Figure, Path, search
from exactcover.tiling.boards import Board

_CELLS_IN_A_UNIT = 100  # of work, at each node
_BATCH = 4096


def listing(board: Board, numbers_of_parts: Sequence[int], run: Run) -> Generator[Ints, None, None]:
    """The labels of every cut once, in a batch for each slice of work."""
    n_cells = len(board.cells)
    run.reserve(24 * len(board.grid.motions) * n_cells**2, "the motions of the board")
    images = _images(board)
    sources = np.full_like(images, -1)
    motion, cell = np.nonzero(images >= 0)
    sources[motion, images[motion, cell]] = cell
    beyond = np.sort(board.beyond.view(np.uint32))  # -1 becomes the largest
    neighbours = np.where(beyond < n_cells, beyond, np.arange(n_cells, dtype=np.uint32)[:, None])
    for n_parts in numbers_of_parts:
        useful = (images >= 0).sum(axis=1) * n_parts >= n_cells
        on_board = (images[useful] % (n_cells + 1)).astype(np.uint32)
        figure = Figure(on_board, sources[useful], neighbours, n_parts)
        depth = n_parts + n_cells // n_parts + 1
        path = Path(
            level=np.zeros(1, np.int64),
            known=np.full((depth, n_cells), OPEN, np.uint8),
            branch=np.zeros(depth, np.int32),
            motions=np.zeros(n_parts, np.int32),
            tried=np.full(len(figure.images), FREE, np.int32),
            owner=np.zeros(n_cells + 1, np.int32),
            ways=np.zeros(n_cells + 1, np.int32),
            queue=np.zeros(n_cells + 1, np.uint32),
            unseen=np.zeros(n_cells + 1, np.uint8),
        )
        path.known[0, 0] = IN
        while path.level[0] >= 0:
            run.check()
            found = np.empty((_BATCH, n_cells), np.int32)
            n_nodes = 1 + SLICE * _CELLS_IN_A_UNIT // (n_cells * n_parts)
            yield found[: search(figure, path, n_nodes, found)]


def _images(board: Board) -> Ints:
    """The identity, and each motion that takes the first cell to another, as a row of cells."""
    grid, cells = board.grid, board.cells
    kinds, rows = np.broadcast_to(grid.kind(cells.T), len(cells)), [np.arange(len(cells))[None]]
    for motion in grid.motions:
        moved = np.column_stack(tuple(motion.move(cells.T)))
        targets = cells[1:][kinds[1:] == grid.kind(moved[0].tolist())]
        places = (targets[:, None] + moved - moved[0]).reshape(-1, grid.dimensions)
        rows.append(board.numbers_at(places).reshape(-1, len(cells)))
    return np.concatenate(rows).astype(np.int32)
