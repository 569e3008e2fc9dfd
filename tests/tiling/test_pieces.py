import pytest

import exactcover as ec


@pytest.mark.parametrize(
    ("board", "pieces", "read"),
    [
        ("4x4", "2*T-tetromino, L-tetromino", [("T-tetromino", 2, 2), ("L-tetromino", 1, 1)]),
        ("4x4", "0..2 × domino,3*1x3,2*3", [("domino", 0, 2), ("1x3", 3, 3), ("2x3", 1, 1)]),
        ("4x4", "2*3-ominoes,0*I-tromino", [("I-tromino", 0, 0), ("L-tromino", 2, 2)]),
        ("2x2x2", "2*1x2,2*1x1x2", [("2x1x2", 1, 1), ("1x1x2", 2, 2)]),
    ],
)
def test_copies_may_stand_before_a_name(board, pieces, read):
    puzzle = ec.Puzzle(board, pieces, copies=1)
    assert [(piece.name, piece.low, piece.high) for piece in puzzle.pieces] == read


@pytest.mark.parametrize(
    ("board", "pieces", "message"),
    [
        ("4x4", "I,J,L,Z", "'I' needs its full name: I-tromino or I-tetromino or I-pentomino$"),
        ("4x4", "2*j", "'j' needs its full name: J-tetromino$"),
        ("4x4", "T-tetromino,T-tetromino", r"listed twice: for two, write '2\*T-tetromino'"),
        ("4x4", "2..1*domino", "copies is 'any', a number, or a range"),
        ("aztec", "domino", "needs its size, as in aztec:4$"),
        ("AxB", "domino", "'AxB' is not a size"),
        ("chessboard", "domino", "unknown board 'chessboard'"),
    ],
)
def test_a_slip_in_a_name_gets_its_real_cause(board, pieces, message):
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Puzzle(board, pieces)


def test_a_board_with_two_variables_asks_for_both():
    with pytest.raises(ec.InvalidInput, match="MxN has no one size: give M and N values"):
        ec.count(ec.Puzzle("MxN", "domino"))


def test_a_colour_may_fit_on_others():
    keys = {"board": "BWR", "pieces": [{"name": "dot", "shape": "R"}], "optional": "all"}
    for fits, count in (({}, 2), ({"R": "BW"}, 4), ({"R": ["B", "W", "R"]}, 8), ({"R": ""}, 1)):
        puzzle = ec.Puzzle(**keys, legend={"colours": "BWR", "fits": fits})
        tilings = list(ec.solutions(puzzle))
        assert len(tilings) == count
        on_black = {"tiling": [{"piece": "dot", "cells": [[1, 1]]}]}
        assert bool(ec.check(puzzle, on_black)) == (count > 2)


def test_entries_that_are_alike_keep_their_own_names_and_copies():
    entries = [{"shape": "##"}, {"shape": "##", "name": " b "}, {"shape": "##", "copies": 2}]
    pieces = ec.Puzzle("4x4", [*entries, {"shape": "###"}, {"shape": "##"}], copies="0..1").pieces
    assert [(piece.name, piece.size, piece.copies) for piece in pieces] == [
        ("piece-1", 2, "0..1"),
        ("b", 2, "0..1"),
        ("piece-3", 2, "2"),
        ("piece-4", 3, "0..1"),
        ("piece-5", 2, "0..1"),
    ]


@pytest.mark.parametrize(
    ("second", "cause"),
    [({"name": "Piece 1"}, "listed twice"), ({"name": " "}, "empty"), ({"copies": True}, "copies")],
)
def test_an_entry_like_an_earlier_one_is_still_checked(second, cause):
    with pytest.raises(ec.InvalidInput, match=cause):
        ec.Puzzle("4x4", [{"shape": "##", "copies": 1}, {"shape": "##", "copies": 1, **second}])
