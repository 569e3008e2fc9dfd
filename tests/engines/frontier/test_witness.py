import pytest

import exactcover as ec
from exactcover.core.run import Run
from exactcover.engines import frontier
from exactcover.engines.frontier import transitions
from tests.brute import brute_solutions, random_problem


@pytest.mark.parametrize("kept_bytes", [0, 2**28])
@pytest.mark.parametrize("tuning", ["as_tuned", "in_crumbs"])
def test_it_finds_a_solution_exactly_when_there_is_one(tuning, kept_bytes, monkeypatch, request):
    request.getfixturevalue(tuning)
    monkeypatch.setattr(transitions, "TUNING", transitions.TUNING._replace(kept_bytes=kept_bytes))
    for seed in range(80):
        problem, run = random_problem(seed), Run()
        found, solutions = run.finish(frontier.ENGINE.find(problem, run)), brute_solutions(problem)
        assert tuple(sorted(found)) in solutions if solutions else found is None, seed


@pytest.mark.parametrize("kept_bytes", [0, 2**28])
@pytest.mark.parametrize(
    "keys",
    [
        {"board": "10x15", "pieces": "Y-pentomino"},
        {"board": "3x20", "pieces": "pentominoes", "copies": 1},
        {"board": "9x9", "pieces": "tetrominoes", "remove": [(5, 5)]},
        {"board": "6x41", "pieces": "domino,monomino", "rules": "tatami"},
        {"board": "6x6", "pieces": "L-tromino", "copies": 7, "optional": "all"},
    ],
)
def test_the_checker_accepts_its_tilings(keys, kept_bytes, monkeypatch):
    monkeypatch.setattr(transitions, "TUNING", transitions.TUNING._replace(kept_bytes=kept_bytes))
    puzzle = ec.Puzzle(**keys)
    assert ec.check(puzzle, ec.solve(puzzle, engine="frontier"))


def test_it_shows_that_there_is_no_tiling():
    # Walkup, Covering a rectangle with T-tetrominoes: both sides must be multiples of 4.
    assert ec.solve(ec.Puzzle("12x14", "T-tetromino"), engine="frontier") is None
