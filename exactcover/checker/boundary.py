"""Refutation by boundary words (Conway and Lagarias).

A walk along the grid's edges moves a token among some points and adds to a total. Walking an edge
backwards undoes that. If the walk around every piece changes nothing, then so does the walk around
any region without holes that the pieces tile, because the inner edges cancel.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from operator import add, sub
from typing import TypeAlias

from exactcover.checker.geometry import Board, Placer
from exactcover.checker.grids import Grid
from exactcover.checker.terms import Cell, Document, Limits, Puzzle, Rejected, System, brief

Edge: TypeAlias = tuple[Cell, Cell]  # the cells on the walker's right and left
Letter: TypeAlias = tuple[Hashable, bool]  # an edge up to translation, and whether it is reversed
Action: TypeAlias = Sequence[tuple[int, int]]  # for each point: the next point, and what is added

_CELL_BYTES = 200


def check(subject: Puzzle | System, document: Document, limits: Limits) -> str:
    if not isinstance(subject, Puzzle) or len(subject.extent) != 2 or subject.wrap:
        raise Rejected("a boundary argument needs a flat board whose sides are not joined")
    board = Board(subject)
    modulus, moves = document.whole("modulus", 1), _moves(board, document, limits)

    def change(edges: Sequence[Edge]) -> str | None:
        word = [moves[key] for edge in edges if (key := letter(board.grid, edge)) in moves]
        for start in range(len(word[0]) if word else 0):
            limits.check()
            point, total = start, 0
            for move in word:
                point, amount = move[point]
                total += amount
            if point != start:
                return f"leads from point {start} to point {point}"
            if total % modulus:
                return f"adds {total % modulus} modulo {modulus}"
        return None

    for name, edges in piece_outlines(board, limits):
        if found := change(edges):
            raise Rejected(f"a walk around {brief(name)} {found}")
    cells = part(board, _cell(board, document), limits)
    if not all(map(board.is_required, cells)):
        raise Rejected("a cell of the region may stay uncovered")
    if not (found := change(outline(board.grid, cells, "the region", limits))):
        raise Rejected("no walk around the region changes the point or the total")
    return f"no walk around a piece changes anything, and one around the region {found}"


def letter(grid: Grid, edge: Edge) -> Letter:
    first, second = sorted(edge)
    return (grid.kind(*first), tuple(map(sub, second, first))), first != edge[0]


def outline(grid: Grid, cells: Collection[Cell], what: str, limits: Limits) -> list[Edge]:
    """The edges around ``cells``, clockwise. If one loop has them all, the cells form a disc."""
    edges: set[Edge] = set()
    for cell in cells:
        limits.check()
        edges.update((cell, other) for other in grid.beside(cell) if other not in cells)
    loop = [min(edges)]
    while True:
        cell, other = loop[-1]
        while True:  # turn about the corner ahead, through the cells that meet there
            around = grid.beside(cell)
            if (other := around[(around.index(other) + 1) % len(around)]) not in cells:
                break
            cell, other = other, cell
        if (cell, other) == loop[0]:
            break
        loop.append((cell, other))
    if len(loop) < len(edges):
        raise Rejected(f"{what} has a hole, or is not connected")
    return loop


def piece_outlines(board: Board, limits: Limits) -> Iterator[tuple[str, list[Edge]]]:
    """Each orientation of each piece that may be used."""
    limits.reserve(board.size * _CELL_BYTES, "the checker's list of cells")
    anchors: dict[Hashable, Cell] = {}  # a cell of each kind
    for cell in board:
        limits.check()
        anchors.setdefault(board.grid.kind(*cell), cell)
    for piece in board.puzzle.pieces:
        for offsets, _, kind in Placer(board, piece).forms if piece.high != 0 else ():
            if kind in anchors:  # or else it fits nowhere
                cells = {tuple(map(add, anchors[kind], offset)) for offset in offsets}
                what = f"the piece {brief(piece.name)}"
                yield piece.name, outline(board.grid, cells, what, limits)


def part(board: Board, start: Cell, limits: Limits) -> set[Cell]:
    """The cells under no given placement that are connected to ``start``."""
    covered = {cell for _, cells in board.puzzle.given for cell in cells}
    if start in covered:
        raise Rejected(f"a given piece lies on {brief(start)}")
    found = set()
    for cell in board.grid.part(start, lambda cell: cell in board and cell not in covered):
        found.add(cell)
        limits.check()
        limits.reserve(len(found) * _CELL_BYTES, "the checker's list of cells")
    return found


def _cell(board: Board, holder: Document) -> Cell:
    if (cell := holder.wholes("cell", 2)) not in board:
        raise Rejected(f"{brief(cell)} is not a cell of the board")
    return cell


def _moves(board: Board, document: Document, limits: Limits) -> Mapping[Letter, Action]:
    """For each edge in both directions. An edge that is not listed changes nothing."""
    moves: dict[Letter, Action] = {}
    n_points = None
    for entry in document.entries("moves"):
        limits.check()
        cell, step = _cell(board, entry), entry.wholes("step", 2)
        if step not in board.grid.steps(*cell):
            raise Rejected(f"{brief(step)} is not a step from {brief(cell)} to a neighbour")
        images = entry.wholes("to", n_points)
        n_points = len(images)
        amounts = entry.wholes("add", n_points)
        if sorted(images) != list(range(n_points)):
            raise Rejected("'to' is not a permutation of the points")
        key, backwards = letter(board.grid, (cell, tuple(map(add, cell, step))))
        if (key, backwards) in moves:
            raise Rejected("an edge has two moves")
        sources = sorted(range(n_points), key=images.__getitem__)
        moves[key, backwards] = list(zip(images, amounts, strict=True))
        moves[key, not backwards] = [(source, -amounts[source]) for source in sources]
    return moves
