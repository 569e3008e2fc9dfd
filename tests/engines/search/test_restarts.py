"""Finding one solution."""

import numpy as np
import pytest

from exactcover.core.errors import LimitReached
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Stepper
from exactcover.engines.search import restarts
from tests.brute import brute_solutions, random_problem
from tests.engines.searches import found, going, queens, tiling_problem

KERNELS = ("bitset kernel", "dlx kernel")


def solves(problem, options):
    uses = np.bincount(problem.rows.take(np.array(options)).values, minlength=problem.n_items)
    return ((problem.low <= uses) & (uses <= problem.high)).all()


def pigeons(holes):
    """One pigeon too many: no solution, and no short way to see it."""
    return [[("pigeon", i), ("hole", j)] for i in range(holes + 1) for j in range(holes)]


def work_of(steps):
    stepper = Stepper(steps)
    work = sum(stepper)
    return stepper.answer, work


@pytest.mark.parametrize("way", KERNELS)
def test_finds_a_solution_exactly_when_there_is_one(way):
    with going(way) as engine:
        for seed in range(300):
            problem = random_problem(seed)
            answer, solutions = found(engine, problem, seed=seed % 3), brute_solutions(problem)
            assert tuple(answer) in solutions if solutions else answer is None, seed


@pytest.mark.parametrize("way", KERNELS)
def test_leaves_a_hopeless_first_subtree(way):
    holes = [("hole", j) for j in range(16)]
    way_out = ["switch", *(("pigeon", i) for i in range(17))]
    problem = Problem([["switch"], *pigeons(16), way_out], secondary=holes)
    with going(way) as engine:
        assert found(engine, problem) == [problem.n_options - 1]


@pytest.mark.parametrize("way", KERNELS)
def test_proves_impossibility_with_bounded_overhead(way):
    holes = 11 if way == "bitset kernel" else 9
    problem = Problem(pigeons(holes), secondary=[("hole", j) for j in range(holes)])
    with going(way) as engine:
        answer, work = work_of(engine.find(problem, Run()))
        alone = engine.finder(problem, Run())
        least = alone.advance(10**9)
    assert (answer, alone.done, alone.found) == (None, True, 0)
    assert least / 2 < work < 2 * least


@pytest.mark.parametrize("name", ["bitset", "dlx"])
def test_answer_and_work_repeat(name):
    problems = [
        queens(20),
        tiling_problem(board="3x20", pieces="pentominoes", copies=1),
        tiling_problem(board="10x15", pieces="Y-pentomino"),
        tiling_problem(board="15x15", pieces="Y-pentomino" if name == "bitset" else "L-tromino"),
    ]
    for problem in problems:
        with going(f"{name} kernel") as engine:
            outcomes = [work_of(engine.find(problem, Run())) for _ in range(2)]
        assert solves(problem, outcomes[0][0])
        assert all(outcome == outcomes[0] for outcome in outcomes)


@pytest.mark.parametrize("way", KERNELS)
def test_a_seed_repeats_and_another_seed_differs(way):
    with going(way) as engine:
        first, again, other = (found(engine, queens(12), seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "100x100", "pieces": "domino"},
        {"board": "60x60", "pieces": "L-tromino"},
        {"board": "45x45", "pieces": "L-tromino"},
        {"board": "64x64", "pieces": "L-tromino", "remove": [(11, 39)]},
        {"board": "40x40", "pieces": "L-tetromino"},
    ],
)
def test_large_boards_take_little_work(keys):
    problem = tiling_problem(**keys)
    with going("dlx kernel") as engine:
        answer, work = work_of(engine.find(problem, Run()))
    assert solves(problem, answer)
    assert work < 300_000


@pytest.mark.parametrize("way", KERNELS)
def test_the_time_limit_stops_it(way):
    problem = Problem(pigeons(20), secondary=[("hole", j) for j in range(20)])
    with going(way) as engine, pytest.raises(LimitReached):
        found(engine, problem, time_limit=0.05)


def test_lubys_sequence():
    assert [*map(restarts._luby, range(1, 16))] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
