import json
from pathlib import Path

import pytest

import exactcover as ec

SAMPLE = Path(__file__).parents[1] / "samples" / "answers" / "moves-1.json"
CHANNEL = {"name": "channel", "shape": "#####/#####/#####//#####/#...#/#####//#####/###.#/#####"}
PUZZLE = ec.Puzzle("3x3x5", [CHANNEL, "monomino"], copies=1, optional="all")


def test_the_frozen_sample():
    assert "move 2 frees" in ec.check(PUZZLE, SAMPLE).reason


@pytest.mark.parametrize(
    ("number", "changes", "cause"),
    [
        (0, {"distance": 1}, "move 2: its pieces run into"),
        (0, {"distance": 3}, "move 1: its pieces run into"),
        (0, {"distance": 10**30}, "move 1: its pieces run into"),
        (0, {"distance": -2}, "at least 1"),
        (0, {"frees": True}, "run into"),
        (0, {"frees": 0}, "true nor false"),
        (0, {"direction": [0, 0, 2], "distance": 1}, "axis"),
        (0, {"direction": [0, 0]}, "axis"),
        (0, {"pieces": [0, 1]}, "not all"),
        (0, {"pieces": []}, "not all"),
        (0, {"pieces": [-1]}, "not all"),
        (1, {"frees": False}, "no move frees"),
        (1, {"direction": [0, 1, 0]}, "run into"),
    ],
)
def test_forged_moves(number, changes, cause):
    answer = json.loads(SAMPLE.read_text("utf-8"))
    answer["moves"][number] |= changes
    verdict = ec.check(PUZZLE, answer)
    assert not verdict
    assert cause in verdict.reason.lower()


def test_the_level_and_the_end_are_checked():
    assert "level" in ec.check(PUZZLE, json.loads(SAMPLE.read_text("utf-8")) | {"level": 1}).reason
    tiling = ec.solve(ec.Puzzle("2x2x2", "domino"), apart=True)
    tiling.moves = tiling.moves[:-1]
    assert "still together" in ec.check(tiling.puzzle, tiling).reason


def test_a_prism_cannot_jump_the_one_beside_it():
    puzzle = ec.Puzzle("1x1x2", [{"name": "a", "shape": "#"}], grid="prism")
    move = {"pieces": [0], "direction": [0, 0, 2], "distance": 1, "frees": True}
    tiling = [{"piece": "a", "cells": [[1, 1, column]]} for column in (1, 2)]
    assert not ec.check(puzzle, {"tiling": tiling, "level": 1, "moves": [move]})
    move["direction"] = [0, 0, -2]
    assert ec.check(puzzle, {"tiling": tiling, "level": 1, "moves": [move]})
