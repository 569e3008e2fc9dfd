"""A person can lay the real pieces from a picture: marks and numbers are where they belong."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import exactcover as ec
from exactcover import pictures
from exactcover.pictures import figures, painting
from exactcover.pictures.scenes import Lines, Patch, Words
from tests.commands import exactcover
from tests.drawing import as_svg

SKEWED = {  # a square and two triangles, in rows that no drawing sets off exactly
    "cells": [[[0, 0], [4, 0], [4, 4], [0, 4]], [[0, 4], [4, 4], [1, 7]], [[4, 4], [5, 7], [1, 7]]],
    "translations": [[4, 0], [1, 7]],
}
REGIONS = [
    {"cells": [[1, 1], [1, 2]], "sum": "7..any"},
    {"cells": [[1, 2], [2, 2]], "numbers": "different"},
]
DOMINOES = ec.Puzzle(
    "2x2",
    [{"name": name, "shape": "##", "numbers": n} for name, n in (("p", [3, 14]), ("q", [0, 2]))],
    copies=1,
    regions=REGIONS,
)


def lone_piece(grid):
    """A piece that fills a small board, with another mark on each side."""
    board = ec.Puzzle("2x1", [], grid=grid).board
    cells = list(map(tuple, board.cells.tolist()))
    sides = sum(other not in board for cell in cells for other in board.grid.neighbours(cell))
    piece = {"name": "p", "cells": cells, "edges": [f"m{n}" for n in range(sides)]}
    return ec.Puzzle("2x1", [piece], grid=grid, orientations="fixed")


def shapes_of(result, unit=100):
    (scene,) = painting.layers(figures.figure(result).charts[0], unit)
    return scene, list(scene.flattened())


@pytest.mark.parametrize("grid", ["square", "hex", "triangle", "kite", "abolo", SKEWED])
def test_each_mark_lies_along_its_own_side(grid):
    tiling = ec.solve(lone_piece(grid))
    (placement,), grid = tiling, tiling.puzzle.grid
    scene, shapes = shapes_of(tiling)
    bands = {
        shape.title: np.add(shape.loops[0][:2], shape.at) + origin
        for origin, shape in shapes
        if isinstance(shape, Patch) and shape.title.startswith("m")
    }
    sides = {
        mark: np.roll(grid.polygon(cell), -side, axis=0)[:2] * 100 * grid.zoom
        for cell, own in zip(placement.cells, placement.edges, strict=True)
        for side, mark in enumerate(own)
        if mark
    }
    assert bands.keys() == sides.keys()
    offsets = np.array([bands[mark] - sides[mark] for mark in sides]).reshape(-1, 2)
    assert np.abs(offsets - offsets.mean(axis=0)).max() < 20  # they are drawn a little inside
    corners = np.concatenate(list(bands.values()))
    assert (corners > 0).all()
    assert (corners < (scene.width, scene.height)).all()


def test_each_number_stands_in_its_own_cell_and_each_region_has_its_sign():
    for tiling in ec.solutions(DOMINOES):
        _, shapes = shapes_of(tiling)
        words = [shape for _, shape in shapes if isinstance(shape, Words)]
        found = {(y // 100 + 1, x // 100 + 1): text for (x, y), text, *_ in words if text.isdigit()}
        shown = {c: str(n) for p in tiling for c, n in zip(p.cells, p.numbers, strict=True)}
        assert found == shown
        assert {"≥7", "≠"} <= {word.text for word in words}
        text = pictures.text(tiling, encoding="ascii")
        assert re.findall(r"\d+", text)[:4] == [shown[cell] for cell in sorted(shown)]
        assert text.endswith("sum at least 7: (1,1) (1,2)\nall different: (1,2) (2,2)")


def test_text_writes_marks_round_each_square_and_shortens_them_to_fit():
    card = {"name": "c", "shape": "#", "edges": ["fox-head", "owl", "fox-tail", "owl"]}
    puzzle = ec.Puzzle("1x1", [card], orientations="fixed", match=[["fox-head", "fox-tail"]])
    lines = pictures.text(ec.solve(puzzle), encoding="utf-8").split("\n")
    assert [line.strip("│").split() for line in lines[1:4]] == [
        ["fox-head"],
        ["owl", "owl"],
        ["fox-tail"],
    ]
    wide = pictures.text(ec.solve(puzzle.replace(board="1x8")), encoding="utf-8")
    assert (max(map(len, wide.split("\n"))) <= 80, wide.count("fh")) == (True, 9)
    assert "fh fox-head" in wide


@pytest.mark.parametrize("grid", ["hex", "triangle", "kite"])
def test_text_lists_the_marks_of_other_cells_as_a_file_does(grid):
    puzzle = lone_piece(grid)
    assert ", ".join(puzzle.keys["pieces"][0]["edges"]) in str(ec.solve(puzzle))


def test_a_cube_shows_all_six_marks():
    die = {"name": "die", "shape": "#", "edges": list("abcdef")}
    tiling = ec.solve(ec.Puzzle("1x1x1", [die], orientations="fixed"))
    assert {"↑a", "↓b", *"cdef"} <= set(re.findall(r">([^<>]+)</text>", as_svg(tiling)))
    assert "above a, below b, back c, right d, front e, left f" in str(tiling)


def test_marks_stay_text():
    card = {"name": "c", "shape": "#", "edges": ["<b>", "\x1b[2J", "<b>", "\x1b[2J"]}
    tiling = ec.solve(ec.Puzzle("1x1", [card]))
    assert "<b>" not in as_svg(tiling)
    assert "\x1b" not in str(tiling) + as_svg(tiling)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("ending", ["pdf", "tex"])
def test_print_has_the_signs_of_regions(ending, tmp_path):
    ec.save(ec.solve(DOMINOES), tmp_path / f"a.{ending}")
    if ending == "tex":
        if not shutil.which("pdflatex"):
            pytest.skip("needs pdflatex")
        line = ["pdflatex", "-halt-on-error", "a.tex"]
        subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    words = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], encoding="utf-8")
    assert "14" in words
    assert "≥" in words


def test_the_sheet_of_pieces_has_every_shape_with_its_marks(tmp_path):
    shapes = '[{shape: "#", edges: [a, b, c, d]}, {shape: "##", numbers: [7, 8]}]'
    (file := tmp_path / "two.yaml").write_text(
        f"board: 2x2\npieces: [{{name: two, shapes: {shapes}}}]", encoding="utf-8"
    )
    exactcover("pieces", str(file), "--out", str(tmp_path / "two.svg"))
    words = re.findall(r">([^<>]+)</text>", (tmp_path / "two.svg").read_text("utf-8"))
    assert {"two", "or two", "7", "8", *"abcd"} <= set(words)


def test_sticks_are_lines_that_bend_but_do_not_cross():
    puzzle = ec.Puzzle("2x2", [{"name": n, "shape": "+-+/|.|/+-+"} for n in "AB"], grid="stick")
    corners = [(1, 2), (2, 1), (2, 3), (3, 2)], [(3, 4), (4, 3), (4, 5), (5, 4)]
    given = [ec.Placement(name, tuple(cells)) for name, cells in zip("AB", corners, strict=True)]
    tiling = ec.solve(puzzle.replace(given=given, optional="all"))
    assert pictures.text(tiling, encoding="utf-8").split("\n")[:5] == [
        "┌─A─┐ ·",
        "A   A   ·",
        "└─A─╱─B─┐",
        "·   B   B",
        "  · └─B─┘",
    ]


def test_a_period_is_outlined_where_it_lies_on_a_skewed_grid():
    _, shapes = shapes_of(ec.plane("diforms", grid=SKEWED))
    _, outline = next(each for each in shapes[::-1] if isinstance(each[1], Lines))
    corners = np.concatenate(
        [np.add(each.at, each.loops[0]) for _, each in shapes if getattr(each, "title", "")]
    )
    for point in outline.ends.reshape(-1, 2):
        assert np.hypot(*(corners - point).T).min() < 15  # a piece is drawn a little inside
