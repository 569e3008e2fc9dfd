"""The clause-learning engine against brute force and search, and its proofs against the checker."""

import random

import pytest

import exactcover as ec
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import Run
from exactcover.engines import auto
from exactcover.engines.cdcl import ENGINE
from exactcover.proofs import Solvable, drup
from tests.brute import brute_solutions, random_problem
from tools.suites.portfolio import wang


def tight_problem(seed):
    """Near the threshold, so that it takes conflicts, with colours and bounds of every kind."""
    rng = random.Random(seed)
    n_primary, counted = rng.randint(25, 45), [f"m{i}" for i in range(rng.randint(0, 4))]
    secondary = [f"s{i}" for i in range(rng.choice([0, 6, 15]))]
    options = []
    for _ in range(int(n_primary * rng.uniform(3, 5))):
        option = dict.fromkeys(rng.sample(range(n_primary), rng.randint(3, 4)))
        option |= {
            item: rng.choice([None, "a", "b", "b"]) for item in secondary if rng.random() < 0.1
        }
        options.append(option | {item: None for item in counted if rng.random() < 0.3})
    lows = [rng.randint(0, 4) for _ in counted]
    highs = [rng.choice([low, low + 1, None]) for low in lows]
    bounds = dict(zip(counted, zip(lows, highs, strict=True), strict=True))
    return ec.Problem(options, items=range(n_primary), secondary=secondary, bounds=bounds)


def test_small_problems_agree_with_brute_force():
    for seed in range(300):
        problem = random_problem(seed)
        assert ec.count(problem, engine="cdcl", seed=seed % 3) == len(brute_solutions(problem)), (
            seed
        )


def test_tight_problems_agree_with_dancing_links_and_their_refutations_are_checked():
    refuted = 0
    for seed in range(30):
        problem, run = tight_problem(seed), Run()
        total = ec.count(problem, engine="dlx")
        assert ec.count(problem, engine="cdcl") == total, seed
        if total:
            assert ec.check(problem, ec.solve(problem, engine="cdcl", seed=seed))
            with pytest.raises(Solvable):
                run.finish(drup.refute(problem, run))
        else:
            refuted += 1
            assert ec.check(problem, run.finish(drup.refute(problem, run))), seed
    assert 5 < refuted < 25


def test_matching_edges_agree_with_the_frontier():
    for seed in range(40):
        problem = wang(3, 7, 3, seed)
        assert ec.count(problem, engine="cdcl") == ec.count(problem, engine="frontier"), seed


def test_a_colour_that_one_side_has_lost_is_ruled_out_on_the_other():
    """Without that, this square takes millions of units of work."""
    problem = wang(24, 44, 5, 0)
    options = Run().finish(for_at_most(300_000, ENGINE.find(problem, Run())))
    assert ec.check(problem, problem.solution(options))


def test_a_long_search_drops_clauses_and_still_counts_every_solution():
    puzzle = ec.Puzzle("3x20", "pentominoes", copies=1)
    assert ec.count(puzzle, engine="cdcl") == 8


def test_auto_refutes_a_large_tatami_room_by_it():
    """Ruskey and Woodcock's conditions: rooms of odd width m are made of m ± 1 columns."""
    run = Run(time_limit=120)
    assert run.finish(auto.find(ec.Puzzle("33x40", "domino", rules="tatami"), run)).found is None
    assert run.report.engine == "cdcl"


def test_the_learnt_clauses_keep_to_the_memory_limit():
    problem = ec.Puzzle("14x14", "domino", remove=[(1, 1), (14, 14)]).problem()
    with pytest.raises(ec.LimitReached) as stop:
        ec.solve(problem, engine="cdcl", memory_limit="1M", time_limit=60)
    assert stop.value.limit == "memory"
