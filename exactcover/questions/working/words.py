"""The steps of a proof by boundary words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.errors import Unsupported
from exactcover.core.messages import Message, Setting
from exactcover.core.run import Run
from exactcover.grids import Cell, Grid, cell_text
from exactcover.pictures import palette, proofs, scenes
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.scenes import Discs, Lines, Patch, Scene, Shape, Words
from exactcover.proofs.boundary import Edge, told
from exactcover.questions.results import Result, some
from exactcover.questions.working import STEPS, small, too_large
from exactcover.questions.working.handouts import WIDTH, Step, unit_for
from exactcover.tiling.certificate import Certificate, Walk
from exactcover.tiling.drawings import one_line
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject

TITLE = "No tiling, by boundary words"
OPTIONS = ("kind",)
_MOST_CELLS = 400
_MOST_OUTLINES = 48
_MOST_TOLD = 26  # points whose moves are spelled out
_LETTERS = "yxzuvwpqrst"  # on squares the first move goes north, and the second east
_PIECE_UNIT = 34  # pixels


class _Path(NamedTuple):
    """The walk clockwise round a piece or a region."""

    name: str
    cells: Sequence[Cell]
    edges: Sequence[Edge]
    letters: Sequence[int | None]  # twice the move's number, and 1 more backwards

    @property
    def word(self) -> str:
        """Such as "x^2 y X^2 Y"."""
        names = [_name(letter) for letter in self.letters if letter is not None]
        runs = [(name, len(list(run))) for name, run in groupby(names)]
        return " ".join(name + f"^{times}" * (times > 1) for name, times in runs)

    def states(self, walk: Walk, point: int) -> list[tuple[int, int]]:
        """The point and the total at each corner, and at the first again."""
        states, total = [(point, 0)], 0
        for letter in self.letters:
            if letter is not None:
                move = walk.moves[letter // 2]
                if letter % 2:
                    point = move.to.index(point)
                    total -= move.add[point]
                else:
                    point, total = move.to[point], total + move.add[point]
            states.append((point, total % walk.modulus))
        return states


def prepared(subject: Subject, run: Run, options: dict[str, Any]) -> Run:
    if options.setdefault("kind", "boundary") != "boundary":
        raise Unsupported(Message("{} shows a proof with {}", STEPS, Setting("kind", "boundary")))
    puzzle = small(subject, _MOST_CELLS, "20x20")
    if (size := sum(len(piece.shapes) for piece in puzzle.pieces if piece.high)) > _MOST_OUTLINES:
        raise too_large(f"its pieces lie in {size:,} ways, and {_MOST_OUTLINES} can be shown")
    return run


def steps(
    puzzle: Puzzle, result: Result[Certificate | None], trace: dict[str, Any]
) -> Iterator[Step]:
    if (proof := result.value) is None or (walk := proof.walk) is None:
        yield Step("There is nothing to prove", "The board has a tiling.")
        return

    def path(name: str, cells: Sequence[Cell], edges: Sequence[Edge]) -> _Path:
        return _Path(name, cells, edges, list(map(trace["letter"], edges)))

    pieces = [
        path(f"{name} {one_line(shape, puzzle.grid)}", shape.cells, edges)
        for name, shape, edges in trace["outlines"]
    ]
    start = walk.strides[0]
    region = "the board" if trace["whole"] else f"the region of {cell_text(start.cell)}"
    edges = [(stride.cell, stride.outside) for stride in walk.strides]
    board = path(region, list(map(tuple, puzzle.board.cells.tolist())), edges)
    grid, unit = puzzle.grid, unit_for(puzzle, WIDTH - 40, 46 / _side(puzzle.grid))
    silent = any(None in each.letters for each in [*pieces, board])
    yield Step(
        "The words of the pieces",
        "Walk clockwise round a piece from the dot, and write a letter for each edge. A capital "
        "letter is the same edge walked backwards, and x^2 is x x. Each way in which a piece may "
        "lie gives a word."
        + " Grey edges get no letter: shrinking them to points changes nothing that matters here."
        * silent,
        lines=[
            *(
                f"{_name(2 * n)} goes {move.name}, and {_name(2 * n + 1)} goes back."
                for n, move in enumerate(walk.moves)
            ),
            *(f"{number}. {each.name}: {each.word}" for number, each in enumerate(pieces, 1)),
        ],
        drawings=[
            _drawn(grid, each, _PIECE_UNIT / _side(grid), f"{n}. {each.word}")
            for n, each in enumerate(pieces, 1)
        ],
    )
    yield Step(
        f"The word of {region}",
        f"Do the same for {region}. If the pieces tiled it, its word would be built from theirs, "
        "since each inner edge is walked once each way and cancels. So give the letters any "
        f"meaning in which every piece's word does nothing. The word of {region} must then do "
        "nothing too (Conway and Lagarias).",
        lines=[board.word],
        drawings=[_drawn(grid, board, unit)],
    )
    yield _meaning(walk)
    yield _pieces_do_nothing(grid, pieces, walk)
    states = board.states(walk, start.point)
    end, total = states[-1]
    outcome = f"the token ends on {walk.point_name(end)}"
    if end == start.point:
        outcome = f"the token comes back, but the total is {total} modulo {walk.modulus}, and not 0"
    yield Step(
        f"Round {region}, something changes",
        f"Walk round {region} with the token on {walk.point_name(start.point)}. At the end "
        f"{outcome}. No tiled region can do that, so there is no tiling.",
        lines=[_trail(walk, board, states)],
        drawings=[_drawn(grid, board, unit, corners=_marks(walk, states))],
    )


def _meaning(walk: Walk) -> Step:
    n_points = len(walk.moves[0].to)
    lines = [f"{_name(2 * n)}: {told(walk, move)}" for n, move in enumerate(walk.moves)]
    total = f" Keep a total too, modulo {walk.modulus}, that starts at 0." * (walk.modulus > 1)
    diagram = proofs.diagram(walk)
    return Step(
        "A meaning for the letters",
        f"Put a token on one of {some(n_points, 'point')}, {walk.point_name(0)} to "
        f"{walk.point_name(n_points - 1)}.{total} Each letter moves the token, and its capital "
        "undoes that. A search through the actions on few points found this one.",
        lines=lines if n_points <= _MOST_TOLD else ["The certificate lists the moves."],
        drawings=[diagram] if diagram else [],
    )


def _pieces_do_nothing(grid: Grid, pieces: Sequence[_Path], walk: Walk) -> Step:
    points = range(len(walk.moves[0].to))
    assert all(each.states(walk, p)[-1] == (p, 0) for each in pieces for p in points), (
        "it was checked"
    )
    trails = [each.states(walk, 0) for each in pieces]
    total = ", and the total is 0 again" * (walk.modulus > 1)
    return Step(
        "Round a piece, nothing changes",
        f"Follow each piece's word from {walk.point_name(0)}. The corners show where the token "
        f"is{', and the total' * (walk.modulus > 1)}. It comes back{total}. The same holds from "
        "every other point.",
        lines=[
            f"{n}. {_trail(walk, *pair)}"
            for n, pair in enumerate(zip(pieces, trails, strict=True), 1)
        ],
        drawings=[
            _drawn(grid, each, 1.3 * _PIECE_UNIT / _side(grid), str(n), _marks(walk, states))
            for n, (each, states) in enumerate(zip(pieces, trails, strict=True), 1)
        ],
    )


def _name(letter: int) -> str:
    name = _LETTERS[letter // 2]
    return name.upper() if letter % 2 else name


def _marks(walk: Walk, states: Sequence[tuple[int, int]]) -> list[str]:
    return [proofs.state_name(walk, *state) for state in states]


def _trail(walk: Walk, path: _Path, states: Sequence[tuple[int, int]]) -> str:
    first, *later = _marks(walk, states)
    moved = (mark for mark, letter in zip(later, path.letters, strict=True) if letter is not None)
    return ", ".join([first, *moved])


def _side(grid: Grid) -> float:
    """The shortest side of a cell, in units."""
    corners = lattice_of(grid).polygon(grid.kinds[0].place)
    return float(np.hypot(*(corners - np.roll(corners, 1, axis=0)).T).min())


def _drawn(
    grid: Grid, path: _Path, unit: float, caption: str = "", corners: Sequence[str] = ()
) -> Scene:
    """The cells, with an arrow on each edge of the walk, and its letter or else ``corners``."""
    lattice = lattice_of(grid)
    polygons = lattice.polygons(np.array(path.cells)) * unit
    edge = unit * _side(grid)
    shapes: list[Shape] = [
        Patch((0, 0), scenes.polygon(each), palette.BARE, palette.TRAY) for each in polygons
    ]
    sides = lattice.lengths(np.array([lattice.side(*each) for each in path.edges])) * unit
    for (start, end), letter in zip(sides, path.letters, strict=True):
        along = (end - start) / np.hypot(*(end - start))
        middle, outwards = (start + end) / 2, along[::-1] * (1, -1)
        colour = palette.RIM if letter is None else proofs.move_colour(letter // 2)
        head = np.array([0.13 * along, -0.09 * (along + outwards), -0.09 * (along - outwards)])
        shapes.append(Lines(np.array([[start, end]]), colour, 2))
        shapes.append(Patch((0, 0), scenes.polygon(middle + edge * head), colour))
        if letter is not None and not corners:
            x, y = (middle + 0.28 * edge * outwards).tolist()
            shapes.append(Words((x, y), _name(letter), 0.34 * edge, colour))
    shapes.append(Discs(sides[:1, 0], (0.33 if corners else 0.13) * edge, palette.INK))
    for (x, y), mark in zip(sides[:, 0], corners, strict=False):
        shapes.append(Discs(np.array([[x, y]]), 0.25 * edge, palette.PAPER, palette.FAINT, 0.8))
        shapes.append(Words((x, y), mark, min(0.3, 0.42 / scenes.text_width(mark, 1)) * edge))
    scene = scenes.around(polygons, shapes).padded(0.5 * edge)
    return scenes.stacked([scene, scenes.line(caption, 12)], 0) if caption else scene
