"""Placements that are fixed in advance: as a list, or as a drawing whose letters name pieces.

A group of touching cells with one letter is one placement. The letter picks the pieces whose name
starts with it (failing that, in the other letter case; failing that, any piece), and the group's
shape decides among them. ``#`` is a cell with nothing on it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from string import ascii_letters
from typing import Any

from exactcover.core.errors import InvalidInput, Unsupported, quoted, unknown
from exactcover.core.messages import Advice, Setting, counted
from exactcover.grids import Cell, Shape, cell_text, shifted
from exactcover.grids.grid import parts
from exactcover.tiling import catalogue, drawings, marks, values
from exactcover.tiling.addresses import Addresses
from exactcover.tiling.boards import Board
from exactcover.tiling.definition import Definition
from exactcover.tiling.pieces import AnyShape, Piece
from exactcover.tiling.placements import Placement

_BARE = drawings.EMPTY + "#"
_SPARE = ascii_letters + "123456789@%&+=$"


def orientation(board: Board, piece: Piece, cells: Collection[Cell]) -> int | None:
    """The first of the piece's shapes that lies on ``cells``, colours agreeing, if any does."""
    return next((number for number, _ in _lying(board, piece, cells)), None)


def _lying(board: Board, piece: Piece, cells: Collection[Cell]) -> Iterator[tuple[int, list[Cell]]]:
    """Each way to lie on ``cells``: a shape's number, and where each of its cells goes."""
    target = set(cells)
    if len(target) not in piece.sizes:
        return
    anchors = sorted(target) if board.wrap else [min(target)]
    if board.flip:
        anchors += list(map(board.glided, anchors))
    for number, (offsets, colours, *_) in enumerate(piece.shapes):
        kind = board.grid.kind(offsets[0])
        for anchor in (cell for cell in anchors if board.grid.kind(cell) == kind):
            step = [a - b for a, b in zip(anchor, offsets[0], strict=True)]
            image = [board.wrapped(shifted(offset, step)) for offset in offsets]
            tints = zip(image, map(board.accepting, colours), strict=False)
            agree = all(not tint or board.colours.get(cell, "") in tint for cell, tint in tints)
            if len(image) == len(target) and set(image) == target and agree:
                yield number, image


def ways(board: Board, piece: Piece, cells: Collection[Cell]) -> list[Placement]:
    """The placements of the piece on ``cells``. Several differ in their marks or numbers."""
    if not piece.covers.issubset(cells) or (piece.within is not None and set(cells) - piece.within):
        return []
    bare = Placement(piece.name, tuple(sorted(cells)))
    if isinstance(piece, AnyShape):
        return [bare] * (
            len(set(cells)) == piece.size and len(parts(cells, board.grid.neighbours)) == 1
        )
    shapes, found = piece.shapes, []
    for number, image in _lying(board, piece, cells):
        shape, order = shapes[number], sorted(range(len(image)), key=image.__getitem__)
        edges = [shape.edges[i] for i in order if shape.edges]
        found.append(bare.marked(edges, [shape.numbers[i] for i in order if shape.numbers]))
    return list(dict.fromkeys(found))


def read_list(puzzle: Definition, value: Any, addresses: Addresses) -> list[Placement]:
    """Placements from a list of ``{piece, cells}``, each tested against its piece."""
    placements = []
    for entry in [value] if isinstance(value, Placement) else values.listed(value):
        fields = entry.to_json() if isinstance(entry, Placement) else entry
        keys = values.mapping(fields, "a given placement", ("piece", "cells", "edges", "numbers"))
        if "piece" not in keys or "cells" not in keys:
            raise InvalidInput("a given placement needs both 'piece' and 'cells'", at=entry)
        piece = piece_named(puzzle, values.text(keys["piece"], "a piece's name"))
        cells = addresses.cells(keys["cells"], "given")
        fitting = ways(puzzle.board, piece, cells)
        showing = [way for way in fitting if _shows(puzzle, way, cells, keys)]
        if len(showing) > 1:  # a face that shows nothing more than the entry says
            showing = [way for way in showing if way.to_json().keys() == keys.keys()] or showing
        if len(showing) != 1:
            what, where = quoted(piece.name), " ".join(map(cell_text, cells[:12]))
            cause = f"{what} cannot lie on {where}" + " and show that" * bool(fitting)
            if showing:
                shown = "edges" if len({way.edges for way in showing}) > 1 else "numbers"
                cause = f"{what} can lie on {where} in {len(showing)} ways: add its {shown}"
            raise InvalidInput(f"given: {cause}", at=entry)
        placements += showing
    return placements


def _shows(
    puzzle: Definition, placement: Placement, cells: list[Cell], keys: Mapping[str, Any]
) -> bool:
    """Whether it has an entry's numbers and edges.

    They go with its ``cells`` in the order listed. A flat list of edges goes along the outline.
    """
    wanted, order = dict(keys), [cells.index(cell) for cell in placement.cells]
    if any(map(values.is_list, by_cell := values.listed(keys.get("edges")))):
        del wanted["edges"]
        listed = [tuple(map(str, values.listed(sides))) for sides in by_cell]
        if len(listed) != len(cells) or tuple(listed[i] for i in order) != placement.edges:
            return False
    own = Shape(placement.cells, (), placement.edges)
    stated = marks.marked(own, puzzle.grid, wanted, placement.piece)
    numbers = tuple(stated.numbers[i] for i in order) if stated.numbers else placement.numbers
    return (stated.edges, numbers) == (placement.edges, placement.numbers)


def piece_named(puzzle: Definition, name: str) -> Piece:
    by_name = puzzle.pieces_by_name
    if values.folded(name) in by_name:
        return by_name[values.folded(name)]
    try:  # it may be another name for one of the puzzle's pieces
        (proper,) = catalogue.named(name, puzzle.grid)
        return by_name[values.folded(proper)]
    except (KeyError, ValueError):
        raise unknown("piece", name, [piece.name for piece in by_name.values()]) from None


def check_together(puzzle: Definition, placements: Collection[Placement]) -> None:
    """Refuse placements that overlap, leave the board, fail the filter or take too many copies."""
    seen: set[Cell] = set()
    for placement in placements:
        for cell in placement.cells:
            if cell in seen:
                raise InvalidInput(f"given: two placements lie on {cell_text(cell)}")
            if cell not in puzzle.board:
                raise InvalidInput(f"given: {cell_text(cell)} is not on the board")
            seen.add(cell)
        if puzzle.where is not None and not puzzle.where(placement):
            raise InvalidInput(f"given: the filter rejects a {quoted(placement.piece)}")
    if puzzle.parts and len(placements) > puzzle.parts[1]:
        raise InvalidInput(
            f"given: {counted(len(placements), 'piece')}, and parts allows {puzzle.parts[1]}"
        )
    used = Counter(placement.piece for placement in placements)
    for piece in puzzle.pieces if used else ():
        if used[piece.name] > piece.high:
            cause = f"{used[piece.name]} copies of {quoted(piece.name)}, and it has {piece.high}"
            raise InvalidInput(f"given: {cause}")


def read_letters(puzzle: Definition, drawing: Any) -> list[Placement]:
    """The placements that ``drawing`` shows."""
    marked: defaultdict[str, list[Cell]] = defaultdict(list)
    positions = {}
    for line in drawings.lines(drawing, puzzle.grid, drawings.Legend()):
        positions[line.start] = line.position
        for column, char in enumerate(line.text, 1):
            if char in _BARE:
                continue
            cell = (*line.start, column)
            if cell not in puzzle.board:
                cause = f"{quoted(char)} stands at {cell_text(cell)}, which is not on the board"
                raise InvalidInput(cause, at=line.position)
            marked[char].append(cell)
    placements = []
    for char, cells in marked.items():
        candidates = _named_by(puzzle, char)
        groups = [
            (g, _fitting(puzzle, candidates, g)) for g in parts(cells, puzzle.board.neighbours)
        ]
        if not all(fitting for _, fitting in groups) and (
            one := _fitting(puzzle, candidates, cells)
        ):
            groups = [(cells, one)]  # a piece that is not connected
        for group, fitting in groups:
            if len(fitting) != 1:
                cause = _trouble(char, group, fitting, candidates)
                raise InvalidInput(cause, at=positions[group[0][:-1]])
            placements += fitting
    return sorted(placements, key=lambda placement: placement.cells)


def write_letters(puzzle: Definition, tiling: Sequence[Placement]) -> str:
    """A drawing that `read_letters` turns back into ``tiling``."""
    board = puzzle.board
    choices = {piece.name: list(_letters_for(puzzle, piece)) for piece in puzzle.pieces}
    letters: dict[Cell, str] = {}
    reserved: set[str] = set()  # by pieces that are not connected
    apart = {p for p in tiling if len(parts(p.cells, board.neighbours)) > 1}
    for placement in sorted(tiling, key=lambda placement: placement not in apart):
        near = {letters.get(other) for cell in placement.cells for other in board.neighbours(cell)}
        char = next((c for c in choices[placement.piece] if c not in near | reserved), "#")
        letters.update(dict.fromkeys(placement.cells, char))
        if placement in apart:
            reserved.add(char)
    text = _drawn(board, letters)
    try:
        if set(read_letters(puzzle, text)) == set(tiling):
            return text
    except InvalidInput:
        pass
    cause = "letters cannot tell the placements of this tiling apart"
    raise Unsupported(cause + Advice(": use {}", Setting("json")))


def _drawn(board: Board, letters: dict[Cell, str]) -> str:
    def row(*start: int) -> str:
        places = [(*start, column) for column in range(1, board.extent[-1] + 1)]
        gap = "." if board.grid.dense else " "
        chars = "".join(letters.get(place, "#" if place in board else gap) for place in places)
        return chars.rstrip() or "."

    rows = range(1, board.extent[-2] + 1)
    layers = product(*(range(1, size + 1) for size in board.extent[:-2]))
    return "\n\n".join("\n".join(row(*layer, number) for number in rows) for layer in layers)


def _named_by(puzzle: Definition, char: str) -> list[Piece]:
    exact = [piece for piece in puzzle.pieces if piece.letter == char]
    loose = [piece for piece in puzzle.pieces if piece.letter.casefold() == char.casefold()]
    return exact or loose or list(puzzle.pieces)


def _letters_for(puzzle: Definition, piece: Piece) -> Iterator[str]:
    for char in dict.fromkeys((piece.letter, piece.letter.swapcase(), *_SPARE)):
        named = _named_by(puzzle, char)
        alike = [p for p in named if p is not piece and not set(p.sizes).isdisjoint(piece.sizes)]
        rivals = [p for p in alike if not set(p.shapes).isdisjoint(piece.shapes)]
        plain = len(char) == 1 and char.isprintable() and char not in _BARE + "/"
        if plain and piece in named and not rivals:
            yield char


def _fitting(puzzle: Definition, candidates: list[Piece], cells: list[Cell]) -> list[Placement]:
    return [way for piece in candidates for way in ways(puzzle.board, piece, cells)]


def _trouble(
    char: str, group: list[Cell], fitting: list[Placement], candidates: list[Piece]
) -> str:
    what = f"the shape marked {quoted(char)} from {cell_text(group[0])}"
    names = list(dict.fromkeys(quoted(placement.piece) for placement in fitting))
    if len(names) > 1:
        return f"{what} could be {' or '.join(names[:3])}: list the placements by name instead"
    if names:
        return f"{what} does not show which way {names[0]} lies: list the placements instead"
    wanted = f"a {quoted(candidates[0].name)}" if len(candidates) == 1 else "one of the pieces"
    return f"{what} is not {wanted} (pieces that touch need different letters, such as L and l)"
