"""Tilings and solutions, held to the rules as they are stated. The work grows with the answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from exactcover.checker.geometry import Board, Placer
from exactcover.checker.marks import check_marks
from exactcover.checker.terms import (
    Cell,
    Document,
    Face,
    Limits,
    Placement,
    Puzzle,
    Rejected,
    Shown,
    System,
    brief,
    broken,
    cells_text,
    counted,
    name_of,
    whole,
    wholes,
)

_LISTS = {list, tuple}


def check_tiling(puzzle: Puzzle, entries: Sequence[object], limits: Limits) -> str:
    """``entries`` are of the form ``{"piece": name, "cells": [cell, ...]}``."""
    board = Board(puzzle)
    placements, owner = _laid(board, entries, limits)
    for group in puzzle.leave:
        if (bare := sum(cell not in owner for cell in group)) != 1:
            raise Rejected(f"{bare} cells of the group {cells_text(group)} are open, not one")
    if puzzle.optional is not None and len(owner) < board.size:
        for cell in board:  # ends soon: all that it passes are covered, or named by the puzzle
            if cell not in owner and board.is_required(cell):
                raise Rejected(f"the cell {cells_text([cell])} is not covered")
    return f"a tiling, with {_size(placements, len(owner), board)}"


def check_packing(
    puzzle: Puzzle, entries: Sequence[object], covered: object, limits: Limits
) -> str:
    """As a tiling, but any cell may stay open, and any piece may stay in the box."""
    board = Board(puzzle._replace(pieces=[piece._replace(low=0) for piece in puzzle.pieces]))
    placements, owner = _laid(board, entries, limits)
    for group in puzzle.leave:
        if all(cell in owner for cell in group):
            raise Rejected(f"no cell of the group {cells_text(group)} is open")
    if whole(covered, "'covered'") != len(owner):
        raise Rejected(f"the packing covers {len(owner)} cells, not {covered}")
    return f"a packing, with {_size(placements, len(owner), board)}"


def check_solution(system: System, numbers: Sequence[object]) -> str:
    """``numbers`` name the chosen options."""
    options = {option.name: option for option in system.options}
    chosen = Counter(whole(number, "an option's number") for number in numbers)
    for number, times in chosen.items():
        if number not in options:
            raise Rejected(f"there is no option {brief(number)}, or it is empty")
        if times > 1:
            raise Rejected(f"{system.option_text(number)} is chosen {times} times")
    used = Counter(item for number in chosen for item in options[number].items)
    used.update(item for item, _ in {pair for j in chosen for pair in options[j].coloured})
    for item, (low, high) in system.bounds.items():
        if bounds := broken(used[item], low, high):
            what = f"{system.item_text(item)} is used {used[item]} times"
            raise Rejected(f"{what}, and it must be {bounds}")
    return f"a solution, with {len(chosen)} of the {len(options)} options"


def lines_through(cells: Sequence[Cell]) -> list[tuple[str, str, int]]:
    """The lines of the grid, or in space the planes, that have some of ``cells`` on each side."""
    axes = zip(("column", "row", "layer"), reversed(list(zip(*cells, strict=True))), strict=False)
    return [("line", axis, k) for axis, places in axes for k in range(min(places), max(places))]


def line_text(line: tuple[str, str, int]) -> str:
    return f"the line after {line[1]} {line[2]}"


def is_optional(board: Board, cell: Cell) -> bool:
    """Whether it may be open or covered, whatever the other cells are."""
    return not board.is_required(cell) and cell not in board.group_of


def _laid(
    board: Board, entries: Sequence[object], limits: Limits
) -> tuple[list[Placement], dict[Cell, int]]:
    """The placements, and which of them lies on each cell, if they may all be there together."""
    placers = {piece.name: Placer(board, piece) for piece in board.puzzle.pieces}
    placements: list[Placement] = []
    shown: list[Shown] = []
    owner: dict[Cell, int] = {}
    for number, entry in enumerate(entries):
        limits.check()
        (name, cells), said = stated(Document(entry))
        if name not in placers:
            raise Rejected(f"the puzzle has no piece {brief(name)}")
        placements.append((name, cells))
        shown.append(_shown(placers[name], cells, said))
        for cell in cells:
            if owner.setdefault(cell, number) != number:
                raise Rejected(f"the cell {cells_text([cell])} is covered twice")
    for (name, cells), wanted in zip(board.puzzle.given, board.puzzle.given_shown, strict=True):
        there = owner.get(cells[0])
        if there is None or (placements[there], shown[there]) != ((name, cells), wanted):
            raise Rejected(f"the given {brief(name)} on {cells_text(cells)} is missing")
    used = Counter(name for name, _ in placements)
    for piece in board.puzzle.pieces:
        if bounds := broken(used[piece.name], piece.low, piece.high):
            what = f"{brief(piece.name)} is used {used[piece.name]} times"
            raise Rejected(f"{what}, and it must be {bounds}")
    if board.puzzle.parts and (bounds := broken(len(placements), *board.puzzle.parts)):
        raise Rejected(f"the number of pieces is {len(placements)}, and it must be {bounds}")
    if "congruent" in board.puzzle.rules:
        laid = [_as_laid(placers[name], cells).outlines for name, cells in placements]
        for (_, cells), outlines in zip(placements, laid, strict=True):
            if outlines != laid[0]:
                which = f"{cells_text(placements[0][1])} and {cells_text(cells)}"
                raise Rejected(f"the pieces on {which} differ in shape, against the congruent rule")
    for cell in owner if board.puzzle.rules else ():
        limits.check()
        _check_rules(board, cell, placements, owner)
    if board.puzzle.has_marks:
        check_marks(board, zip(placements, shown, strict=True))
    if "no-crossing" in board.puzzle.rules:
        for point, times in Counter(p for _, on in placements for p in board.passed(on)).items():
            if times > 1:
                raise Rejected(f"two pieces cross at the point {cells_text([point])}")
    if "fault-free" in board.puzzle.rules:
        crossed = {line for _, cells in placements for line in lines_through(cells)}
        for line in lines_through(list(board)):
            if line not in crossed:
                raise Rejected(f"no piece crosses {line_text(line)}, against the fault-free rule")
    for piece in board.puzzle.pieces if "maximal" in board.puzzle.rules else ():
        if piece.high is None or used[piece.name] < piece.high:
            _check_no_room(placers[piece.name], placements, owner, limits)
    return placements, owner


def _as_laid(placer: Placer, cells: tuple[Cell, ...]) -> Placer:
    """A piece that may have any shape, with the shape that it has on ``cells``."""
    if not placer.piece.any_cells:
        return placer
    face = Face(dict.fromkeys(cells, ""))
    return Placer(placer.board, placer.piece._replace(faces=[face], any_cells=0))


def stated(entry: Document) -> tuple[Placement, Shown]:
    """What an entry of a tiling says, with its cells sorted, and its edges and numbers likewise."""
    if not isinstance(name := entry["piece"], str):
        raise Rejected(f"the puzzle has no piece {brief(name)}")
    places = entry.listed("cells")
    # The usual form, lists of plain integers, is not read one value at a time.
    if not (_LISTS.issuperset(map(type, places)) and set(map(type, chain(*places))) == {int}):
        places = [wholes(place, "a cell") for place in places]
    cells = tuple(sorted(map(tuple, places)))
    shown: list[Any] = [(), ()]
    for part, key in enumerate(("edges", "numbers")):
        if key in entry.fields and entry.listed(key):
            values = name_of(entry.listed(key, len(cells)), 2)
            shown[part] = tuple(map(dict(zip(map(tuple, places), values, strict=True)).get, cells))
    return (name, cells), tuple(shown)


def _shown(placer: Placer, cells: tuple[Cell, ...], said: Shown) -> Shown:
    """What the piece shows, if it can lie on ``cells``.

    Its edges and numbers need not be ``said`` if it can show nothing else there.
    """
    board, name = placer.board, placer.piece.name
    for cell in cells:
        if cell not in board:
            raise Rejected(f"{brief(name)} lies on {brief(cell)}, which is not on the board")
    if not placer.has_shape(cells):
        what = "shape and colours" if board.puzzle.colours else "shape"
        cause = f"do not have the {what} of {brief(name)} in an allowed orientation"
        raise Rejected(f"the cells {cells_text(cells) or '(none)'} {cause}")
    ways, (edges, numbers) = placer.showings(cells), said
    if said in ways:  # a face that shows nothing more than the entry says
        ways = [said]
    else:
        ways = [way for way in ways if edges in ((), way[0]) and numbers in ((), way[1])]
    if len(ways) != 1:
        trouble = "needs its edges and numbers" if ways else "cannot show those edges or numbers"
    elif not (trouble := placer.objection(cells, ways[0]) or ""):
        return ways[0]
    raise Rejected(f"{brief(name)} on {cells_text(cells)} {trouble}")


def _check_rules(
    board: Board, cell: Cell, placements: Sequence[Placement], owner: dict[Cell, int]
) -> None:
    if "tatami" in board.puzzle.rules:
        meeting = {owner[place] for place in board.corner(cell) if place in owner}
        if len(meeting) == 4:
            where = f"the lower right corner of {cells_text([cell])}"
            raise Rejected(f"four pieces meet at {where}, against the tatami rule")
    for edge in board.edges(cell) if "no-touch" in board.puzzle.rules else ():
        names = [placements[j][0] for j in {owner[place] for place in edge if place in owner}]
        if len(names) == 2 and names[0] == names[1]:
            raise Rejected(f"two copies of {brief(names[0])} touch at {cells_text(edge)}")


def _check_no_room(
    placer: Placer, placements: Sequence[Placement], owner: dict[Cell, int], limits: Limits
) -> None:
    board, name = placer.board, placer.piece.name
    free = {cell for cell in board if cell not in owner and is_optional(board, cell)}
    if "no-touch" in board.puzzle.rules:
        for edge in (edge for cell in board for edge in board.edges(cell)):
            if any(place in owner and placements[owner[place]][0] == name for place in edge):
                free.difference_update(edge)
    for anchor in sorted(free):
        limits.check()
        for cells in placer.places([anchor]):
            if free.issuperset(cells) and not placer.objection(cells):
                where = cells_text(cells)
                raise Rejected(f"{brief(name)} still fits on {where}, against the maximal rule")


def _size(placements: Sequence[Placement], covered: int, board: Board) -> str:
    return f"{counted(len(placements), 'piece')} on {covered} of the {board.size} cells"
