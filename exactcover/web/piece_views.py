"""What the page shows of pieces: in its list, in the hand, and in the piece editor."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from operator import sub
from typing import Any

import numpy as np

from exactcover.core.errors import ExactCoverError
from exactcover.grids import CUBE, Cell, Grid, Shape, cell_text
from exactcover.pictures import layout, marks, palette, vector
from exactcover.pictures.diagrams import FACES
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.places import short_names
from exactcover.pictures.scenes import beside
from exactcover.tiling import catalogue, given, values
from exactcover.tiling.marks import keys_of, outline
from exactcover.tiling.puzzle import Puzzle
from exactcover.web import marking, puzzle_keys

Looks = dict[str, marks.Look]

_DIAGRAM = 150  # pixels, of a cell that has a field on each side
_NAMES = "ABCDEFGHJKMQRS"  # offered in turn; the other letters are those of the usual pieces
_SWATCH = 12  # the side of a cell, in pixels


def takes_marks(grid: Grid) -> bool:
    return grid.planar or grid is CUBE


def listed(puzzle: Puzzle) -> list[dict[str, Any]]:
    if puzzle_keys.is_one_row(puzzle):
        parts = values.range_text(*puzzle.parts) if puzzle.parts else "any"
        name = " ".join(map(str, values.listed(puzzle.keys["pieces"])))
        return [{"name": name, "copies": parts, "anyShape": True, "usedUp": True, "shapes": []}]
    placed = Counter(placement.piece for placement in puzzle.given)
    looks = marking.marks_of(puzzle)
    colours = [palette.of_face(piece, number) for number, piece in enumerate(puzzle.pieces)]
    return [
        {
            "name": piece.name,
            "tag": tag,
            "copies": piece.copies,
            "orientations": piece.orientations,
            "value": piece.value,
            "placed": placed[piece.name],
            "usedUp": placed[piece.name] >= piece.high,
            "shapes": [shape.cells for shape in piece.shapes],
            "shown": [{"edges": s.edges, "numbers": s.numbers} for s in piece.shapes],
            **keys_of(piece.shape, puzzle.grid),
            "colour": palette.code(colour),
            "swatch": _swatch(piece.grid, piece.faces, colour, looks, piece.name),
        }
        for piece, colour, tag in zip(puzzle.pieces, colours, short_names(puzzle), strict=True)
    ]


def new_piece(puzzle: Puzzle) -> dict[str, str]:
    """What the piece editor offers: the settings of the others, and a colour that none has."""
    if puzzle_keys.is_one_row(puzzle):
        puzzle = puzzle.replace(pieces=[], given=None)
    used = {palette.of_piece(piece, number) for number, piece in enumerate(puzzle.pieces)}
    usual = list(map(palette.category, range(len(puzzle.pieces) + 1)))
    ways = {piece.orientations for piece in puzzle.pieces}
    return {
        "name": _next_name(puzzle),
        "copies": puzzle_keys.usual_copies(puzzle),
        "orientations": ways.pop() if len(ways) == 1 else puzzle.grid.usual_orientations,
        "colour": palette.code(next((c for c in usual if c not in used), usual[-1])),
    }


def _next_name(puzzle: Puzzle) -> str:
    """After a card-3 that was drawn comes card-4. Otherwise it is a letter that starts no name."""
    names = [piece.name for piece in puzzle.pieces]
    if names and (match := re.fullmatch(r"(\D*)([0-9]{1,9})", names[-1])):
        try:
            catalogue.named(names[-1], puzzle.grid)
        except ExactCoverError:
            if (counted := f"{match[1]}{int(match[2]) + 1}") not in names:
                return counted
    initials = {name[0].upper() for name in names}
    return next((letter for letter in _NAMES if letter not in initials), f"piece-{len(names) + 1}")


def _swatch(
    grid: Grid, faces: Sequence[Shape], colour: palette.Colour, looks: Looks, name: str
) -> str:
    unit = marks.unit_for(looks, grid) if looks and grid.planar else _SWATCH
    drawn = [layout.piece(grid, face, colour, unit, looks) for face in faces]
    return vector.svg(beside(drawn, 4), name)


def of_held(puzzle: Puzzle, name: str, turn: int) -> dict[str, Any]:
    """A piece of the puzzle, in its orientation with this index."""
    piece = given.piece_named(puzzle, name)
    colour = palette.of_face(piece, puzzle.pieces.index(piece))
    shape = piece.shapes[turn % len(piece.shapes)]
    return _of_shape(puzzle.grid, shape, colour, marking.marks_of(puzzle))


def of_shape(grid: Grid, shape: Shape, code: str) -> dict[str, Any]:
    """A piece that is being drawn, in the colour with this ``code``, and where to label it."""
    colour = palette.rgb(code[1:]) if re.fullmatch("#[0-9a-f]{6}", code) else palette.SKY
    return _of_shape(grid, shape, colour, {}) | _spots(grid, shape)


def _of_shape(grid: Grid, shape: Shape, colour: palette.Colour, looks: Looks) -> dict[str, Any]:
    size = len(shape.cells)
    solid = None if grid.planar else model(grid, shape.cells, [0] * size, [colour] * size)
    return {"swatch": _swatch(grid, [shape], colour, looks, "The piece"), "model": solid}


def _spots(grid: Grid, shape: Shape) -> dict[str, Any]:
    """The sides in the order of ``edges``, and the cells, with their places in a large diagram."""
    outer = list(outline(shape, grid)) if takes_marks(grid) else []
    if not grid.planar:
        texts = {cell: cell_text(x + 1 for x in cell) for cell in shape.cells}
        sides = [{"name": f"{FACES[side]} {texts[cell]}"} for cell, side in outer]
        return {"sides": sides, "middles": [{"name": f"on {text}"} for text in texts.values()]}
    lattice = lattice_of(grid)
    corners = lattice.polygons(np.array(shape.cells)).reshape(-1, 2)

    def spots(noun: str, points: Any) -> list[dict[str, Any]]:
        shares = ((points - corners.min(axis=0)) / np.ptp(corners, axis=0)).round(3).tolist()
        return [{"name": f"on {noun} {n}", "at": at} for n, at in enumerate(shares, 1)]

    ends = [np.roll(lattice.polygon(cell), -side, axis=0)[:2] for cell, side in outer]
    diagram = layout.piece(grid, shape, palette.BARE, _DIAGRAM / lattice.room**0.7)
    return {
        "diagram": vector.svg(diagram, "The piece"),
        "sides": spots("side", np.mean(ends, axis=1)),
        "middles": spots("cell", lattice.centres(np.array(shape.cells))),
    }


def model(
    grid: Grid, cells: Sequence[Cell], parts: Sequence[int], colours: Sequence[Sequence[int]]
) -> dict[str, Any]:
    """Each cell lists those of its faces that are on the surface of its part."""
    part_of = dict(zip(cells, parts, strict=True))

    def faces(cell: Cell) -> list[int]:
        return [i for i, c in enumerate(grid.neighbours(cell)) if part_of.get(c) != part_of[cell]]

    places = [kind.place for kind in grid.kinds]
    kinds = [
        [[rounded(map(sub, corner, grid.centre(place))) for corner in face] for face in solid]
        for place, solid in zip(places, map(grid.solid, places), strict=True)
    ]
    numbers = [grid.kind(cell) for cell in cells]
    shifts = np.array(cells).reshape(-1, 3) - np.array(places)[numbers]
    centres = np.array(list(map(grid.centre, places)))[numbers] + shifts @ np.array(grid.axes)
    return {
        "kinds": kinds,
        "radius": grid.radius,
        "parts": [{"opacity": 1}] * (max(parts, default=-1) + 1),
        "cells": [
            {"part": part, "kind": kind, "at": rounded(at), "colour": colour, "faces": faces(cell)}
            for cell, part, kind, at, colour in zip(
                cells, parts, numbers, centres.tolist(), colours, strict=True
            )
        ],
    }


def rounded(point: Any) -> list[float]:
    return [round(x, 4) for x in point]
