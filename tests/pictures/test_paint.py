"""A piece's paint, and the pictures of a puzzle's own pieces."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

import exactcover as ec
from exactcover import pictures
from tests.commands import exactcover
from tests.drawing import as_png, as_svg

FILE = """
board: 2x3
legend: {colours: BW}
pieces:
  - {name: hook, shape: BW/W., copies: 2, paint: Light Green}
  - {name: domino, copies: 0}
"""


@pytest.mark.parametrize(
    ("paint", "board"), [(" TEAL ", "2x3"), ("#008080", "2x3x1"), ("008080", "pyramid:2")]
)
def test_a_painted_piece_has_its_colour_in_every_picture(paint, board):
    puzzle = ec.Puzzle(board, [{"name": "monomino", "paint": paint}])
    tiling = ec.solve(puzzle)
    for result in (tiling, puzzle.replace(given=tiling.placements[:1])):
        assert 'fill="#008080"' in as_svg(result)
        colours = Image.open(io.BytesIO(as_png(result))).convert("RGB").getcolors(2**24)
        assert (0, 128, 128) in {colour for _, colour in colours}
    assert "48;5;30m" in pictures.text(tiling, True)  # the nearest of a terminal's 256
    assert (
        puzzle.model.problem.fingerprint == ec.Puzzle(board, "monomino").model.problem.fingerprint
    )


@pytest.mark.parametrize(
    ("paint", "cause"), [("teel", "did you mean 'teal'"), ("#008080", "put it in quotes")]
)
def test_a_paint_that_cannot_be_read_is_refused(paint, cause, tmp_path):
    (file := tmp_path / "a.yaml").write_text(
        f"board: 2x2\npieces:\n- name: 2x2\n  paint: {paint}\n"
    )
    with pytest.raises(ec.InvalidInput, match=cause):
        ec.load(file)


def test_the_pieces_of_a_file_are_drawn(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(FILE)
    listing = json.loads(exactcover(f"pieces {file} --json --out {tmp_path}/pieces.svg").out)
    hook = {"name": "hook", "shape": "BW/W.", "copies": "2", "paint": "#90ee90"}
    assert listing["pieces"] == [hook, {"name": "domino", "shape": "##", "copies": "0"}]
    assert 'fill="#90ee90"' in (tmp_path / "pieces.svg").read_text()
    assert "hook ×2" in exactcover(f"pieces {file}").out
    assert ec.pieces(ec.load(file)) == {"hook": "BW/W.", "domino": "##"}


def test_a_block_is_not_lettered_with_a_digit():
    picture = as_svg(ec.solve(ec.load("calendar", remove=["Jan", "4"])))
    assert ">2x3</text>" in picture
    assert ">2</text>" not in picture


def test_a_stored_file_with_paints_opens():
    puzzle = ec.load(Path(__file__).parent.parent / "samples" / "paint-1.yaml")
    assert [piece.paint for piece in puzzle.pieces] == ["#008080", "#f28c1e"]
    assert puzzle.board.all_optional  # the page writes painted cells after "all"
