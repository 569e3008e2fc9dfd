"""The moves that take an assembly apart, replayed one step and one cell at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import add

from exactcover.checker.terms import Cell, Document, Limits, Puzzle, Rejected, counted, within
from exactcover.checker.tilings import stated

_AXES = {
    "cube": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "prism": [(1, 0, 0), (0, 0, 2), (0, 1, 1), (0, 1, -1)],
}


def check_moves(puzzle: Puzzle, document: Document, limits: Limits) -> str:
    """A move slides some pieces of one part. If it frees them, they are a part from then on.

    The document's tiling has been checked.
    """
    placements = [stated(entry)[0] for entry in document.entries("tiling")]
    if puzzle.grid not in _AXES or puzzle.wrap:
        raise Rejected("moves are for cubes and prisms, on a board that does not wrap")
    whole_assembly = {number: set(cells) for number, (_, cells) in enumerate(placements)}
    part_of = dict.fromkeys(whole_assembly, whole_assembly)
    level = 0
    moves = list(document.entries("moves"))
    for number, move in enumerate(moves, 1):
        with within(f"move {number}"):
            if _play(puzzle.grid, part_of, move, limits):
                level = level or number
    if not level:
        raise Rejected("no move frees a piece")
    if (claimed := document.whole("level")) != level:
        raise Rejected(f"move {level} is the first to free a piece, and the level is {claimed}")
    parts = {id(part): part for part in part_of.values() if len(part) > 1}.values()
    together = [Counter(placements[number][0] for number in part) for part in parts]
    groups = Counter({(p.name, group): n for p in puzzle.pieces for group, n in p.groups})
    if not _fit_groups(together, groups, limits):
        raise Rejected("after the last move, pieces that are not of one group are still together")
    if level > 1:
        document.read.remove("level")
    first = f"of which move {level} frees the first piece"
    unchecked = "; whether fewer would do was not checked" * (level > 1)
    return f"it comes apart in {counted(len(moves), 'move')}, {first}{unchecked}"


def _play(
    grid: str, part_of: dict[int, dict[int, set[Cell]]], move: Document, limits: Limits
) -> bool:
    """Make one move, and say whether it frees its pieces."""
    moving = set(move.wholes("pieces"))
    part = part_of.get(min(moving, default=-1), {})
    if not moving or not moving < part.keys():
        raise Rejected("its pieces are not some, and not all, of one part of the assembly")
    step = move.wholes("direction")
    if step not in _AXES[grid] and tuple(-x for x in step) not in _AXES[grid]:
        raise Rejected("its direction is not one step along an axis of the grid")
    distance, frees = move.whole("distance", 1), move.flag("frees")
    cells = set().union(*(part[number] for number in moving))
    others = set().union(*(part[number] for number in part.keys() - moving))
    axis = next(axis for axis, x in enumerate(step) if x)
    sign = 1 if step[axis] > 0 else -1
    clear = 2 + max(sign * c[axis] for c in others) - min(sign * c[axis] for c in cells)
    for _ in range(clear if frees else min(distance, clear)):
        limits.check()
        if not others.isdisjoint(place for cell in cells for place in _passed(grid, cell, step)):
            raise Rejected("its pieces run into another")
        cells = {tuple(map(add, cell, step)) for cell in cells}
    shift = [distance * x for x in step]
    moved = {n: {tuple(map(add, cell, shift)) for cell in part[n]} for n in moving}
    if frees:
        for number in moving:
            del part[number]
            part_of[number] = moved
    else:
        part |= moved
    return frees


def _passed(grid: str, cell: Cell, step: Cell) -> Iterator[Cell]:
    """The cells that ``cell`` enters in one step. A prism passes one that points the other way."""
    layer, row, column = cell
    yield layer + step[0], row + step[1], column + step[2]
    if grid == "prism" and not step[0]:
        towards_base = -1 if (row + column) % 2 else 1
        if step[1] == towards_base:
            yield layer, row + step[1], column
        else:
            yield layer, row, column + (1 if step[2] > 0 else -1)


def _fit_groups(
    parts: Sequence[Counter[str]], room: Counter[tuple[str, int]], limits: Limits
) -> bool:
    """Whether each part can go to one group, which has ``room`` for so many copies of a piece."""
    choices = [(0, room)]
    while choices:
        limits.check()
        number, room = choices.pop()
        if number == len(parts):
            return True
        for group in {group for _, group in room}:
            needed = Counter({(name, group): copies for name, copies in parts[number].items()})
            if needed <= room:
                choices.append((number + 1, room - needed))
    return False
