"""What the page shows of a puzzle and of a result, as JSON.

Pictures are SVG text. A solid also has a model, which `static/solid.js` draws and turns.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from math import prod, sqrt
from typing import Any
from urllib.parse import quote

import numpy as np

from exactcover import disassembly
from exactcover.core.errors import ExactCoverError
from exactcover.formats import library, puzzle_files
from exactcover.grids import GRIDS, Cell, Grid
from exactcover.grids.stick import STICK
from exactcover.pictures import figures, layout, painting, solids, vector
from exactcover.pictures.charts import Chart
from exactcover.pictures.lattices import bounds, lattice_of
from exactcover.pictures.tilings import TilingChart
from exactcover.tiling import board_specs, catalogue, rules
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Move
from exactcover.web import inputs, marking, piece_views, puzzle_keys, resizing
from exactcover.web.wording import for_page

_NARROW = 0.45  # of its length, the width of the area in which a stick takes clicks
_PAD_CELLS = 37  # at least, in the board on which a piece is drawn
_LAYERS_ABREAST = 8  # small solids are scaled so that their layers stand in about one row
_WAYS = (
    ("up, towards layer 1", "down, away from layer 1"),
    ("back, towards row 1", "forward, away from row 1"),
    ("left, towards column 1", "right, away from column 1"),
)
_SEE_THROUGH = 0.16  # the opacity of bare cells round placed pieces


@cache
def menu() -> dict[str, Any]:
    return {
        "library": [{"name": name, "title": title} for name, title in library.titles().items()],
        "pieces": {name: _piece_names(grid) for name, grid in GRIDS.items()},
        "rules": [[name, rules.named(name).words] for name in rules.NAMES],
        "grids": {name: _of_grid(grid) for name, grid in GRIDS.items()},
    }


@lru_cache(maxsize=32)
def _of_grid(grid: Grid) -> dict[str, Any]:
    return {
        "sizes": puzzle_keys.example_sizes(grid),
        "pad": puzzle_keys.box(grid, _PAD_CELLS),
        "apart": grid.name in disassembly.GRIDS,
        "plane": grid.planar and not grid.rules,
        "marks": piece_views.takes_marks(grid),
    }


def _piece_names(grid: Grid) -> list[str]:
    """Those of the catalogue that suit the grid, with the members of the smallest sets."""
    homes = {grid, grid.layer}
    sets = [name for name in catalogue.SETS if catalogue.home(name) in homes]
    small = [name for name in sets if name.startswith(("tr", "tetr"))]
    singles = ["monomino", "lozenge" if catalogue.home("lozenge") is grid else "domino", "hat"]
    singles = [name for name in singles if puzzle_keys.by_name(name, grid)]
    return [*singles, *(member for name in small for member in catalogue.named(name, grid)), *sets]


def fragment(puzzle: Puzzle) -> str:
    """The end of the address that opens ``puzzle``, with its placed pieces fixed as a card."""
    return _link(puzzle) + (f"&fixed={len(puzzle.given)}&dealt=0" if puzzle.given else "")


def _link(puzzle: Puzzle) -> str:
    return "#" + quote(_json(inputs.playable(puzzle)), safe=",:")


def _json(puzzle: Puzzle) -> str:
    return json.dumps(puzzle_files.keys_of(puzzle), separators=(",", ":"))


def of_puzzle(puzzle: Puzzle, notices: Sequence[str] = ()) -> dict[str, Any]:
    keys, pieces = puzzle_files.keys_of(puzzle), piece_views.listed(puzzle)
    open_cells = puzzle.board.size - sum(len(placement.cells) for placement in puzzle.given)
    full = open_cells == len(puzzle.leave) or all(piece["usedUp"] for piece in pieces)
    return {
        "puzzle": keys,
        "json": _json(puzzle),  # text, since JavaScript would reorder the keys of a mapping
        "link": _link(puzzle),
        "file": puzzle_files.dumps(puzzle),
        "notices": list(map(for_page, notices)),
        "name": puzzle.name,
        "grid": puzzle.grid.name,
        "gridKey": puzzle_files.plain(puzzle_keys.grid_key(puzzle)),
        "gridFacts": _of_grid(puzzle.grid),
        **marking.view(puzzle),
        "size": keys["board"] if board_specs.parse(puzzle.keys["board"]) else "",
        "cells": puzzle.board.size,
        "wrap": str(keys.get("wrap", "")).casefold(),
        "rules": sorted(puzzle.rules),
        "ruleChoices": _rule_choices(puzzle),
        "gaps": puzzle.board.all_optional,
        "placed": len(puzzle.given),
        "full": full and bool(puzzle.given),  # no further piece is to be placed
        "leaves": len(puzzle.leave),
        "fileOnly": sorted(
            puzzle.features & {"leave", "colours", "within", "covers", "shapes"}
            | keys.keys() & {"labels"}
        ),
        "pieces": pieces,
        "newPiece": piece_views.new_piece(puzzle),
        "frame": _frame(puzzle),
        "picture": picture(puzzle),
    }


def _rule_choices(puzzle: Puzzle) -> list[str]:
    """The rules that its grid takes, and does not have in any case."""
    key = puzzle_keys.grid_key(puzzle)

    def on_grid(names: list[str]) -> Puzzle:
        return Puzzle("1x1", [], grid=key, optional="all", rules=names)

    names = (name for name in rules.NAMES if name not in puzzle.grid.rules)
    return [name for name in names if resizing.fitting([name], on_grid)]


def _frame(puzzle: Puzzle) -> dict[str, Any]:
    """Where each place of the drawing is in the pictures, and what is on it."""
    board, lattice = puzzle.board, lattice_of(puzzle.grid)
    unit = layout.unit_for([Chart(puzzle)])
    states: dict[Cell, str] = dict.fromkeys(map(tuple, board.cells.tolist()), "cell")
    states |= dict.fromkeys(states if board.all_optional else board.optional, "optional")
    states |= dict.fromkeys(board.removed, "hole")
    places = np.argwhere(board.slots) + 1
    polygons = lattice.polygons(places) - bounds(lattice, *board.extent[-2:])[0]
    if board.grid is STICK:  # narrowed across the stick, so that they look like it
        centres = polygons.mean(axis=1, keepdims=True)
        polygons = (
            centres + (polygons - centres) * np.where(places[:, None] % 2, _NARROW, 1)[..., ::-1]
        )
    polygons = polygons * unit + painting.margin(unit)
    return {
        "extent": board.extent,
        "layers": [
            layout.layer_name(n + 1, board.extent[0])
            for n in range(board.extent[0])
            if not board.grid.planar
        ],
        "wrap": board.wrap,
        "flip": board.flip,
        "corners": lattice.corners,
        "rise": lattice.rise,
        "scale": [unit * factor for factor in lattice.scale],
        "margin": painting.margin(unit),
        "fit": _LAYERS_ABREAST / sqrt(max(1, prod(board.extent))),
        # Where there is one kind of cell, a shape may be moved from any cell to any other.
        "translations": board.grid.translations if len(board.grid.kinds) > 1 else [],
        "places": [[place, states.get(tuple(place), "empty")] for place in places.tolist()],
        "polygons": [" ".join(f"{x:.1f},{y:.1f}" for x, y in each) for each in polygons.tolist()],
        "placed": [placement.to_json() for placement in puzzle.given],
        "labels": [[cell, label] for label, cell in puzzle.labels.items()],
    }


def picture(result: object, colour_by: str | None = None) -> dict[str, Any] | None:
    """Each part on its own, so that the page can lay them out for its width."""
    figure = figures.figure(result, colour_by)
    if not figure.charts or 0 in figure.charts[0].board.extent:
        return None
    chart = figure.charts[0]
    unit = layout.unit_for([chart])
    details = layout.boards(figure.details) + ([figure.diagram] if figure.diagram else [])
    sheet = layout.boards(figure.charts) if len(figure.charts) > 1 else []
    solid = None if chart.board.grid.planar else solids.isometric(chart, unit)
    return {
        "layers": [vector.svg(layer, figure.title) for layer in painting.layers(chart, unit)],
        "solid": solid and vector.svg(solid, "The same, as a solid"),
        "model": solid and _model_of_chart(chart, getattr(result, "moves", None)),
        "sheet": list(map(vector.svg, sheet)),
        "key": list(map(vector.svg, layout.legend(figure.charts))),
        "details": list(map(vector.svg, details)),
        "detailsKey": list(map(vector.svg, layout.legend(figure.details))),
    }


def colourings(result: object) -> list[str]:
    """The ways in which ``result`` can be coloured."""
    possible = []
    for colour_by in figures.COLOUR_BY:
        with suppress(ExactCoverError):
            figures.figure(result, colour_by)
            possible.append(colour_by)
    return possible


def _model_of_chart(chart: Chart, moves: Sequence[Move] | None) -> dict[str, Any]:
    """A part for each placement, and a last one for the bare cells."""
    count = len(chart.cover)
    shown = ~chart.bare if chart.hides_gaps else np.ones(chart.board.size, bool)
    parts = np.where(chart.bare, count, chart.cover.owners)[shown].tolist()
    cells = list(map(tuple, chart.board.cells[shown].tolist()))
    model = piece_views.model(chart.board.grid, cells, parts, chart.colours[shown].tolist())
    bare = {"opacity": _SEE_THROUGH if count else 1}
    model["parts"] = [{"opacity": 1}] * count + [bare]
    return model | {"moves": [_move(chart, move) for move in moves] if moves else None}


def _move(chart: Chart, move: Move) -> dict[str, Any]:
    """A single piece that is freed fades away. A group stays, to be taken apart in its turn."""
    by = move.distance * np.array(move.direction) @ np.array(chart.board.grid.axes)
    fades = move.frees and len(move.pieces) == 1
    words = _move_words(chart, move)
    return {
        "parts": move.pieces,
        "by": piece_views.rounded(by.tolist()),
        "fades": fades,
        "words": words,
    }


def _move_words(chart: Chart, move: Move) -> str:
    """Pieces have the layers' tags, and directions hold however the solid is turned."""
    assert isinstance(chart, TilingChart)
    names = []
    for number in move.pieces:
        name, tag = chart.placements[number].piece, chart.tags[number]
        names.append(name if tag in ("", *name.split("-")) else f"{name} ({tag})")
    way = " and ".join(ways[x > 0] for ways, x in zip(_WAYS, move.direction, strict=True) if x)
    if move.frees:
        return f"Take out {', '.join(names)}: {way}."
    return f"Slide {', '.join(names)} by {move.distance}: {way}."
