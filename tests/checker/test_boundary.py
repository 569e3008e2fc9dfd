"""Forged boundary arguments. The true one counts a chessboard's colours along the boundary."""

import pytest

import exactcover as ec

ACROSS = {"cell": [1, 1], "step": [0, 1], "to": [1, 0], "add": [1, -1]}
DOWN = {"cell": [1, 1], "step": [1, 0], "to": [1, 0], "add": [1, -1]}
ODD = ec.Puzzle("3x3", "domino")


def proof(**changes):
    heading = {"format": "exactcover-certificate", "version": 1, "kind": "boundary"}
    moves = [ACROSS, DOWN | {"add": [-1, 1]}]
    return heading | {"cell": [1, 1], "modulus": 1000, "moves": moves} | changes


def test_the_true_one_holds_exactly_where_the_colours_differ():
    assert ec.check(ODD, proof())
    assert ec.check(ec.Puzzle("4x4", "domino", remove=[(1, 4), (4, 1)]), proof())
    assert not ec.check(ec.Puzzle("3x4", "domino"), proof())


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (ODD.replace(remove=[(2, 2)]), "has a hole"),
        (ODD.replace(optional=[(3, 3)]), "may stay uncovered"),
        (ODD.replace(leave=[[(2, 2), (3, 3)]]), "may stay uncovered"),
        (ec.Puzzle("3x3", "domino,monomino"), "around 'monomino' adds"),
        (ec.Puzzle("###.#", ["domino", {"shape": "#.#"}]), "is not connected"),
        (ec.Puzzle("3x3", [{"shape": "###/#.#/###"}, "monomino"]), "has a hole"),
        (ec.Puzzle("###.#/.#..#/....#", "domino", wrap="both"), "not joined"),
        (ec.Puzzle("2x2x2", "1x1x2"), "flat board"),
        (ec.Problem([[1]]), "flat board"),
        (ec.Puzzle("2x2", "domino", given="aa/.."), "given piece lies"),
    ],
)
def test_it_is_rejected_where_it_does_not_apply(puzzle, reason):
    assert reason in ec.check(puzzle, proof()).reason


def test_a_hole_that_touches_the_outside_at_a_corner_is_part_of_the_boundary():
    assert ec.check(ec.Puzzle("###/#.#/##.", "domino"), proof())
    assert "No walk" in ec.check(ec.Puzzle("###./#.##/##..", "domino"), proof()).reason


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"modulus": 4}, "No walk around the region"),
        ({"modulus": 0}, "at least 1"),
        ({"moves": []}, "No walk around the region"),
        ({"moves": [ACROSS, DOWN | {"to": [0, 1], "add": [1, 0]}]}, "around 'domino' adds"),
        ({"moves": [ACROSS | {"to": [0, 0]}]}, "not a permutation"),
        ({"moves": [ACROSS | {"to": [-1, 0]}]}, "not a permutation"),
        ({"moves": [ACROSS, DOWN | {"to": [0, 1, 2]}]}, "list of 2 values"),
        ({"moves": [ACROSS | {"step": [1, 1]}]}, "not a step"),
        ({"moves": [ACROSS, ACROSS | {"cell": [1, 2], "step": [0, -1]}]}, "two moves"),
        ({"cell": [4, 1]}, "not a cell of the board"),
    ],
)
def test_a_false_proof_gets_its_reason(changes, reason):
    verdict = ec.check(ODD, proof(**changes))
    assert not verdict
    assert reason in verdict.reason


def test_a_walk_that_does_not_close_is_enough():
    """Both moves are swaps, so all even sides cancel."""
    moves = [ACROSS | {"to": [1, 0, 2], "add": [0] * 3}, DOWN | {"to": [0, 2, 1], "add": [0] * 3}]
    assert "leads from point" in ec.check(ec.Puzzle("5x5", "domino"), proof(moves=moves)).reason
    assert ec.check(ec.Puzzle("5x5", "domino"), proof(moves=moves, modulus=1))
    assert not ec.check(ec.Puzzle("5x6", "domino"), proof(moves=moves, modulus=1))
