"""The pictures of cases and of walks."""

import re

import pytest

import exactcover as ec
from exactcover import pictures
from tests.drawing import as_svg

TRIANGLE = ec.Puzzle("triangle:9", [{"name": "tribone", "shape": "# # #"}], grid="hex")


def test_cases_are_drawn_with_their_pieces_and_their_dead_cells():
    proof = ec.prove(ec.Puzzle("5x8", "Y-pentomino"))
    text, svg = pictures.text(proof, encoding="utf-8"), as_svg(proof)
    captions = [f"case {number + 1}" for number in range(len(proof.cases))]
    assert re.findall(r"case \d+", text) == re.findall(r"case \d+", svg) == captions
    assert text.count("×") == len(proof.cases) + 1  # and the key
    assert svg.count("<title>Y-pentomino</title>") == sum(len(c.placements) for c in proof.cases)
    assert text.count(" 1 ") >= 5 * len(proof.cases)


@pytest.mark.parametrize(
    "puzzle",
    [
        ec.Puzzle("3x3x3", "1x1x2", remove=[(1, 1, 2)]),
        ec.Puzzle("3x5", "L-tromino", given="aa.../a..../....."),
        ec.Puzzle("3x3", "domino", leave=[[(1, 2), (2, 1)]]),
        ec.Puzzle("4x5", "tetrominoes", copies=1),
        ec.Puzzle("triangle:4", "lozenge"),
        ec.Puzzle("1x25", "domino"),
    ],
    ids=repr,
)
def test_cases_are_drawn_on_any_board(puzzle):
    proof = ec.prove(puzzle, kind="cases")
    assert "case 1" in pictures.text(proof, colour=True)
    assert "case 1" in as_svg(proof)


def test_a_walk_has_its_corners_and_its_diagram():
    proof = ec.prove(TRIANGLE, kind="boundary")
    words = re.findall(r">([^<]+)</text>", as_svg(proof))
    corners = [f"{'ABCD'[stride.point]}{stride.total}" for stride in proof.walk.strides]
    assert [word for word in words if re.fullmatch(r"[A-D]\d", word)] == corners
    assert words[-4:] == list("ABCD")
    assert "B->D->C->B" in pictures.text(proof, encoding="ascii")


@pytest.mark.parametrize("grid", ["square", "hex", "triangle", "kite", "abolo"])
def test_a_walk_is_drawn_on_every_flat_grid(grid):
    board = "3x3" if grid == "square" else "triangle:1" if grid == "kite" else "triangle:2"
    pair = {"square": "domino", "hex": "2-hexes", "triangle": "lozenge", "kite": "2-kites"}
    puzzle = ec.Puzzle("1x1" if grid == "abolo" else board, pair.get(grid, "monabolo"), grid=grid)
    if grid in ("kite", "abolo"):
        puzzle = puzzle.replace(remove=puzzle.board.cells[:1].tolist())
    proof = ec.prove(puzzle, kind="boundary")
    assert "going " in as_svg(proof)
