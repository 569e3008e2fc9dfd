"""Perfect matchings of a planar graph that need not be bipartite: the FKT algorithm.

Orient the edges so that a walk round any face but one goes with an odd number of them (Kasteleyn).
The matrix A with +1 along each edge and -1 against it then has the count as its Pfaffian, up to
sign, so det A is the count squared. A is the matrix of a bipartite graph with a black and a white
copy of each vertex, and the determinant's machinery takes it in that form.

A *dart* is an edge with a direction. Dart 2e goes along edge e, and dart 2e + 1 goes against it.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows, least_in_cycle, unique
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.geometric import matching
from exactcover.engines.geometric.kasteleyn import determinants
from exactcover.engines.geometric.kasteleyn.determinants import determinant
from exactcover.engines.geometric.kasteleyn.dissection import dissect
from exactcover.engines.geometric.kasteleyn.regions import Region, has_copies, weighted
from exactcover.tiling.model import Model
from exactcover.tiling.puzzle import Puzzle

if TYPE_CHECKING:
    from exactcover.tiling.heatmaps import Counted

_FACES = SLICE // 5  # between two yields


def find(puzzle: Puzzle, run: Run) -> Steps[list[int] | None]:
    """The options of one tiling. The graph need not be planar for this."""
    model = puzzle.model
    size, pairs = len(model.cells), model.cells_of.values.reshape(-1, 2)
    if size % 2 or not has_copies(model):
        return None
    if (mate := (yield from matching.perfect_matching(size, pairs, run))) is None:
        return None
    matched = np.flatnonzero(mate[pairs[:, 0]] == pairs[:, 1])
    options: list[int] = matched[np.unique(pairs[matched, 0], return_index=True)[1]].tolist()
    return options


def count(puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
    """A square root modulo a number is ambiguous, so ``mod`` is applied to the exact count."""
    if (tiling := (yield from find(puzzle, run))) is None:
        run.report.explain("the cells have no perfect matching, so there is no tiling")
        return 0
    total = 1
    if tiling:
        region = yield from _doubled(puzzle.model, run)
        run.report.explain(f"the count is a Pfaffian of order {region.size // 2:,}")
        square = yield from determinant(dissect(region), determinants.bound_bits(region), run)
        total = _root(square.value)
    return total % mod if mod else total


def marginals(puzzle: Puzzle, run: Run) -> Steps[Counted | None]:
    """An edge's probability is its entry in A times its entry in the inverse of A."""
    from exactcover.engines.geometric.kasteleyn import probabilities

    if (yield from find(puzzle, run)) is None:
        return None
    squares = yield from probabilities.counted((yield from _doubled(puzzle.model, run)), run)
    total, each = _root(int(squares.total)), squares.each[: len(squares.each) // 2]
    return squares._replace(total=total, each=[times // total for times in each])


def _root(square: int) -> int:
    root = isqrt(square)
    assert root**2 == square, "a skew-symmetric determinant is a square"
    return root


def _doubled(model: Model, run: Run) -> Steps[Region]:
    """The bipartite form of A. Its first edges are the model's options, in their order."""
    size, pairs = len(model.cells), model.cells_of.values.reshape(-1, 2)
    keys, edge_of = np.unique(pairs @ [size, 1], return_inverse=True)  # pieces may share an edge
    edges = np.column_stack(np.divmod(keys, max(1, size)))
    flipped = yield from _orientation(edges, _sides(model, edges), run)
    signs = weighted(np.where(flipped[edge_of], np.int8(-1), np.int8(1)), model)
    return Region(
        places=np.concatenate([model.cells, model.cells]),
        black=np.arange(2 * size) < size,
        ends=np.concatenate([pairs, pairs[:, ::-1]]) + np.array([0, size], np.int32),
        signs=np.concatenate([signs, -signs]),
        options=np.tile(np.arange(len(pairs)), 2),
    )


def _orientation(edges: Ints, sides: Ints, run: Run) -> Steps[Bools]:
    """Which edges to reverse. ``sides`` rise clockwise among the darts that leave one vertex.

    Reversing an edge changes the parity of the two faces beside it. So a spanning tree of the faces
    is taken from its leaves inwards, and each face is put right by the edge to its parent.
    """
    face_of = _faces(edges.ravel(), sides.ravel())
    n_faces = int(face_of.max(initial=-1)) + 1
    darts = list(Rows.grouped(face_of, np.arange(len(face_of)), n_faces).lists())
    face = face_of.tolist()
    to_parent, n_roots = yield from _spanning_forest(darts, face, run)
    n_vertices = len(unique(edges))
    assert n_vertices - len(edges) + n_faces == 2 * n_roots, "by Euler's formula, it is not planar"
    wrong = (np.bincount(face_of[::2], minlength=n_faces) % 2 == 0).tolist()
    flipped = np.zeros(len(edges), bool)
    for dart in reversed(to_parent):
        if wrong[face[dart]]:
            flipped[dart // 2] = True
            wrong[face[dart ^ 1]] ^= True
    return flipped


def _spanning_forest(
    darts: Sequence[Sequence[int]], face: Sequence[int], run: Run
) -> Steps[tuple[list[int], int]]:
    """Breadth first: each face's dart that borders its parent, and how many faces have none."""
    to_parent, n_roots = [], 0
    seen = [False] * len(darts)
    for root in range(len(darts)):
        queue = [] if seen[root] else [root]
        n_roots, seen[root] = n_roots + len(queue), True
        for here in queue:
            if here % _FACES == 0:
                run.check()
                yield SLICE * min(len(darts), _FACES) // _FACES
            for dart in darts[here]:
                if not seen[there := face[dart ^ 1]]:
                    seen[there] = True
                    queue.append(there)
                    to_parent.append(dart ^ 1)
    return to_parent, n_roots


def _faces(tails: Ints, sides: Ints) -> Ints:
    """Each dart's face. A walk round it leaves a vertex by the next dart after the way back."""
    darts = np.arange(len(tails))
    order = np.lexsort((sides, tails))
    first, stop = (np.searchsorted(tails[order], tails[order], end) for end in ("left", "right"))
    after = np.empty_like(order)
    after[order] = order[np.where(darts + 1 < stop, darts + 1, first)]
    return np.unique(least_in_cycle(after[darts ^ 1]), return_inverse=True)[1]


def _sides(model: Model, edges: Ints) -> Ints:
    """Which side of each end's cell an edge crosses. On a narrow cylinder it may have a choice."""
    board, grid = model.puzzle.board, model.puzzle.grid
    tails, heads = model.cells[edges[:, 0]], board.numbers_at(model.cells[edges[:, 1]])
    kinds = grid.kind(tails.T)
    sides = np.empty_like(edges)
    for kind in range(len(grid.kinds)):
        for side, step in enumerate(grid.steps(kind)):
            back = grid.facing(kind, side)
            sides[(kinds == kind) & (board.numbers_at(tails + step) == heads)] = side, back
    return sides
