import re
from itertools import combinations

import pytest

import exactcover as ec
from exactcover import pictures
from exactcover.pictures import places
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.holemaps import HoleMap
from tests.drawing import as_svg

ESCAPE = re.compile("\x1b\\[[0-9;]*m")


def laid(puzzle, *groups, piece=None):
    name = piece or puzzle.pieces[0].name
    return ec.Tiling(puzzle, [ec.Placement(name, tuple(cells)) for cells in groups])


def lines(result, **style):
    return pictures.text(result, encoding="utf-8", **style).split("\n")


def test_pieces_holes_and_gaps_can_be_told_apart():
    puzzle = ec.Puzzle("2x3", "L-tromino", remove=[(1, 3)], optional="all")
    tiling = laid(puzzle, [(1, 1), (2, 1), (2, 2)])
    assert lines(tiling) == [
        "┌───┬───┬───┐",
        "│   │ · │▒▒▒│",
        "│   └───┼───┤",
        "│       │ · │",
        "└───────┴───┘",
        "· uncovered",
    ]
    assert pictures.text(tiling, encoding="ascii").split("\n")[:3] == [
        "+---+---+---+",
        "|   | . |###|",
        "|   +---+---+",
    ]


def test_hexagons():
    puzzle = ec.Puzzle("#.#/.#.", "domino", grid="hex")
    assert lines(laid(puzzle, [(1, 1), (1, 3)]))[:5] == [
        " ╱ ╲ ╱ ╲",
        "│       │",
        " ╲ ╱ ╲ ╱",
        "  │ · │",
        "   ╲ ╱",
    ]


def test_triangles():
    puzzle = ec.Puzzle("###", "lozenge", grid="triangle")
    assert lines(laid(puzzle, [(1, 1), (1, 2)]))[:3] == ["  ·───·", " ╱   ╱·╲", "·───·───·"]


def test_numbers_join_the_parts_of_a_piece_in_different_layers():
    puzzle = ec.Puzzle("2x1x2", "domino")
    tiling = laid(puzzle, [(1, 1, 1), (2, 1, 1)], [(1, 1, 2), (2, 1, 2)])
    assert lines(tiling)[:3] == [
        "layer 1    layer 2",
        "┌───┬───┐  ┌───┬───┐",
        "│ 1 │ 2 │  │ 1 │ 2 │",
    ]


def test_a_piece_over_a_seam_leaves_the_outline_open():
    puzzle = ec.Puzzle("1x4", "domino", wrap="columns")
    assert lines(laid(puzzle, [(1, 1), (1, 4)], [(1, 2), (1, 3)]))[1] == "    │       │"


def test_only_what_a_drawing_encloses_is_a_hole():
    drawn = "\n".join(lines(ec.Puzzle("####/#.#./###.", "domino")))
    assert drawn.count("▒") == 3


def test_pieces_with_one_initial_get_different_letters():
    puzzle = ec.Puzzle("1x5", [{"name": "short", "shape": "##"}, {"name": "slim", "shape": "###"}])
    drawn = lines(next(ec.solutions(puzzle)))
    assert drawn[-1] == "s short   A slim"
    assert (drawn[1].count("s"), drawn[1].count("A")) == (2, 3)


def test_colour_adds_nothing_but_escapes_and_ends_them_on_each_line():
    tiling = next(ec.solutions(ec.Puzzle("4x4", "domino")))
    coloured = lines(tiling, colour=True)
    assert [ESCAPE.sub("", line) for line in coloured] == lines(tiling)
    assert all(ESCAPE.findall(line)[-1] == "\x1b[0m" for line in coloured[1::2])


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_users_text_cannot_steer_a_terminal(encoding):
    name = "\x1b[2Jé\n"
    pieces = [{"name": name + "x", "shape": "##"}, "monomino"]
    puzzle = ec.Puzzle("1x3", pieces, labels={"\x1b[": [1, 3]})
    tiling = laid(puzzle, [(1, 1), (1, 2)])
    proof = Certificate(puzzle, "weights", name, name, dict, lambda: {(1, 1): 1})
    for result, captions in ((tiling, None), ([tiling], [name]), (puzzle, None), (proof, None)):
        drawn = pictures.text(result, encoding=encoding, captions=captions)
        assert drawn.replace("\n", "").isprintable()
        drawn.encode(encoding)


def test_a_wide_board_has_a_letter_a_cell_and_neighbours_differ():
    tiling = ec.solve(ec.Puzzle("64x64", "L-tromino", remove=[(9, 9)]), engine="induction")
    rows = lines(tiling)
    assert [len(row) for row in rows] == [64] * 64
    assert rows[8][8] == "▒"
    owner = {cell: placement for placement in tiling for cell in placement.cells}
    for (row, column), placement in owner.items():
        for other in {(row + 1, column), (row, column + 1)} & owner.keys():
            same = rows[row - 1][column - 1] == rows[other[0] - 1][other[1] - 1]
            assert same == (owner[other] == placement)


def test_a_proof_stands_beside_its_board():
    drawn = lines(ec.prove(ec.Puzzle("5x5", "L-tromino", remove=[(1, 2)])))
    assert drawn[1].startswith("│ ● │▒▒▒│ ●   ·   ● │   ")
    assert sum(line.count("●") for line in drawn[:11]) == 9
    assert max(map(len, drawn)) <= 80


def test_numbers_too_long_for_a_cell_go_in_the_key():
    puzzle = ec.Puzzle("1x3", "domino")
    marks = {(1, 1): -1234, (1, 2): 7}
    drawn = "\n".join(
        lines(Certificate(puzzle, "weights", "", "Sum.", dict, marks.copy, numbered=True))
    )
    assert "│ A   B   · │" in drawn
    assert "A is -1234   B is 7   · is 0" in drawn


def test_a_board_too_large_to_lay_out_is_not():
    puzzle = ec.Puzzle(f"1x{10**18 + 1}", "domino")
    assert str(puzzle) == repr(puzzle)
    assert "│" not in str(ec.prove(puzzle))
    assert "2xN" in str(ec.Puzzle("2xN", "domino"))


def test_a_hole_map():
    drawn = lines(HoleMap(ec.Puzzle("1x3", "domino"), ((1, 1),), ((1, 3),)))
    assert drawn[1] == "│ ●   ·   ? │"


def test_a_heat_map_gives_percentages_and_marks_what_is_forced_or_impossible():
    assert lines(ec.heatmap(ec.Puzzle("2x3", "domino")))[1] == "│ 33  67  33│"
    assert lines(ec.heatmap(ec.Puzzle("####/##..", "domino")))[1] == "│ 50  50│100 100│"
    two_squares = lines(ec.heatmap(ec.Puzzle("##../####/..##", "domino")))
    assert two_squares[3] == "│ 50  50× 50  50│"


def test_a_sheet_keeps_within_the_terminal():
    drawn = lines(list(ec.solutions(ec.Puzzle("3x4", "domino"))))
    assert max(map(len, drawn)) <= 80
    assert sum(line.count("┌───────┬") + line.count("┌───┬") for line in drawn) == 11


def test_different_tilings_read_differently():
    for board, grid in (("2x2x2", "cube"), ("hexagon:2,2,2", "triangle"), ("2x3", "hex")):
        drawn = [str(tiling) for tiling in ec.solutions(ec.Puzzle(board, "domino", grid=grid))]
        assert all(one != other for one, other in combinations(drawn, 2))


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["1x2x4", "2x2x2", "1x2x2"], ["A", "B", "C"]),
        (["Cage", "S3", "S4"], ["C", "S3", "S4"]),
        (["card-1", "card-2", "Apple", "Anvil"], ["1", "2", "B", "D"]),
        (["F-pentomino", "F'-pentomino", "L-tromino", "L-tetromino"], ["F", "F'", "A", "B"]),
    ],
)
def test_no_short_name_suggests_another_piece(names, short):
    puzzle = ec.Puzzle("1x1", [{"name": name, "shape": "#"} for name in names])
    assert list(places.short_names(puzzle)) == short


def test_copies_in_a_solid_are_numbered_piece_by_piece():
    pieces = [{"name": "1x1x2", "copies": 2}, {"name": "2x1x2", "copies": 1}]
    words = re.findall(r">([^<>]+)</text>", as_svg(ec.solve(ec.Puzzle("2x2x2", pieces))))
    assert {"A1", "A2", "B", "A: 1x1x2", "B: 2x1x2", "layer 1 (top)"} <= set(words)


@pytest.mark.parametrize("size", [8, 18])
def test_the_parts_of_a_dissection_have_no_names_and_differ_from_their_neighbours(size):
    puzzle = ec.Puzzle(f"2x{size}", f"{size}-ominoes")
    rows = (tuple((row, column + 1) for column in range(size)) for row in (1, 2))
    tiling = ec.Tiling(puzzle, [ec.Placement(f"{size}-omino", cells) for cells in rows])
    assert not re.search(r"\w", str(tiling))
    svg = as_svg(tiling)
    assert "<text" not in svg
    assert len(set(re.findall(r'fill="(#\w+)"[^>]*><title>', svg))) == 2
