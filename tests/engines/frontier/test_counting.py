"""Counts against brute force, an independent sweep and published values."""

import os
import random
import subprocess
import sys
import threading
from collections import Counter
from math import comb, factorial
from pathlib import Path

import pytest

from exactcover.core.errors import LimitReached
from exactcover.core.problem import Problem
from exactcover.core.run import Report, Run
from exactcover.engines import frontier
from exactcover.engines.frontier import orders, paths
from tests.brute import brute_solutions, random_problem
from tests.engines.frontier.helpers import (
    banded_problem,
    count,
    explained,
    reference,
    symmetric_puzzle,
    tiling,
)

ROADS = ["as_tuned", "in_kernels", "in_crumbs"]
DOMINO_AND_L = ["domino", "L-tromino"]


@pytest.fixture(params=ROADS)
def every_road(request):
    request.getfixturevalue(request.param)


@pytest.mark.parametrize("road", ROADS)
def test_small_problems_match_brute_force(request, road):
    request.getfixturevalue(road)
    for seed in range(ROADS.index(road), 2100, 3):
        problem = random_problem(seed)
        assert count(problem) == len(brute_solutions(problem)), seed


def test_the_reference_matches_brute_force():
    for seed in range(300):
        problem = random_problem(seed)
        assert reference(problem) == len(brute_solutions(problem)), seed


@pytest.mark.parametrize("ballast", [0, 61, 130])
def test_long_problems_with_every_feature(every_road, ballast):
    for seed in range(20):
        problem = banded_problem(seed + ballast, ballast)
        assert count(problem, jobs=1) == reference(problem), seed


def test_symmetries_never_change_a_count(in_crumbs):
    used = Counter()
    for seed in range(80):
        puzzle = symmetric_puzzle(seed)
        problem = (puzzle.gap_model if seed % 2 else puzzle.model).problem
        found, how = explained(problem, jobs=1)
        assert found == reference(problem), seed
        used.update(word for word in ("mirror states", "in the middle") if word in how)
    assert used["mirror states"] >= 5
    assert used["in the middle"] >= 5


@pytest.mark.parametrize(
    ("board", "pieces", "keys", "expected"),
    [
        ("16x16", "domino", {}, 2444888770250892795802079170816),  # OEIS A004003
        ("15x15", "L-tromino", {}, 458324092996867592192),  # A233807
        ("13x13", DOMINO_AND_L, {}, 3245656750963660788826395580466708824),  # A219994
        ("8x8", "tetrominoes", {}, 19077209438),  # A263425; a 32-bit hash gives 19077876855
        ("12x12", ["monomino", "domino"], {}, 5270137993816086266962874395450234534887),  # A028420
        ("11x11", ["domino", "I-tromino"], {}, 51821077154605344550820),  # A219874
        ("9x9", ["monomino", "trominoes"], {}, 45283517791861200639757),  # A270071
        ("4x4x4", ["monomino", "domino"], {}, 17312701462385916505),  # A033535
        ("5x12", "pentominoes", {}, 6048166230),  # A174249
        ("15x15", "Y-pentomino", {}, 1696),
        ("6x10", "pentominoes", {"copies": 1}, 9356),
        ("4x14", "domino", {"wrap": "both"}, 102144036),  # A220864
        ("hexagon:7,7,7", "lozenge", {}, 39405996318420160),  # A008793
        (
            "16x16",
            ["L-tromino", {"name": "monomino", "copies": "0..1"}],
            {},
            83153202122213272708832688,  # A233807
        ),
    ],
)
def test_published_counts(in_kernels, board, pieces, keys, expected):
    assert count(tiling(board, pieces, **keys)) == expected


def test_edge_cases(every_road):
    assert count(Problem([])) == 1
    assert count(Problem([]), mod=1) == 0
    assert count(Problem([], items=["a"])) == 0
    assert count(Problem([["a"], ["a"]])) == 2
    assert count(Problem([["s"], ["t"]], secondary=["s", "t"])) == 4
    assert count(Problem([["a"]] * 2500)) == 2500  # more than one step takes
    assert count(Problem([["x"]] * 140, bounds={"x": 70})) == comb(140, 70)


def test_long_counts_and_any_modulus(every_road):
    terms = [1, 1, 2]
    while len(terms) <= 700:
        terms.append(2 * terms[-1] + terms[-3])  # A052980
    problem = tiling("2x700", DOMINO_AND_L)
    for mod in (None, 1, 2, 10**9 + 7, 2**40, 2**40 + 1, 2**64, 3**100, 10**400):
        assert count(problem, mod) == (terms[-1] % mod if mod else terms[-1])


@pytest.mark.parametrize("mod", [None, 10**9 + 7, 2**61 - 1])
def test_long_counts_agree_with_the_tables(every_road, mod):
    problem, run = tiling("4x90", DOMINO_AND_L), Run()
    expected = run.finish(paths.tables(problem, run)).count
    assert count(problem, mod) == (expected % mod if mod else expected)


def test_a_reversal_is_found_only_where_there_is_one(in_kernels):
    options = list(tiling("8x6", DOMINO_AND_L).rows.lists())
    for listed, meets in ((options, True), (options[1:], False)):
        problem = Problem(listed, items=range(48))
        found, how = explained(problem)
        assert (found, "in the middle" in how) == (reference(problem), meets)


def test_dead_ends_are_dropped(in_kernels, monkeypatch):
    from exactcover.engines.frontier import transitions

    def work(watched):
        monkeypatch.setattr(transitions, "TUNING", transitions.Tuning(few=10, watched=watched))
        return sum(frontier.ENGINE.count(tiling("13x15", "Y-pentomino"), Run()))

    assert work(watched=1000) < 0.8 * work(watched=10**9)


def test_long_counts_in_shared_graphs(in_kernels):
    problem = tiling("12x24", ["monomino", "domino"])
    run = Run()
    expected = run.finish(paths.tables(problem, run)).count
    for mod in (None, 6, 2**40 - 87, 2**61 - 1):
        assert count(problem, mod) == (expected % mod if mod else expected)


def test_a_problem_in_which_every_step_touches_every_bit(in_kernels):
    n = 19  # permutations, with 92,378 states in the widest layer
    assert count(Problem([[row, ~column] for row in range(n) for column in range(n)])) == factorial(
        n
    )


def test_independent_parts_multiply():
    rows = ["#" * 8 + "." + "#" * 8 + ".##"] * 8
    found, how = explained(tiling(rows, "domino"))
    assert found == 12988816**2 * 34
    assert "3 independent parts" in how
    interleaved = [[i, i + 500] for i in range(500)] + [[i] for i in range(1000)]
    assert count(Problem(interleaved, items=range(1000)), memory_limit="20M") == 2**500


def width_and_work(problem):
    (part,), run = orders.parts_of(problem), Run()
    plan = orders.plan_along(
        problem, part.fields, orders.best_order(problem, part.fields).ranks, run
    )
    width = max(len(plan.open_items(step)) for step in range(plan.n_steps))
    return width, run.finish(frontier.ENGINE.measure(problem, run))


def test_a_good_order_is_found_without_hints():
    options = list(tiling("6x30", "domino").rows.lists())
    items = random.Random(0).sample(range(180), 180)
    problem = Problem(options, items=items)
    assert width_and_work(problem)[0] <= 9
    assert count(problem) == count(tiling("6x30", "domino"))


def test_the_estimate_grows_with_the_width():
    narrow, wide = (width_and_work(tiling(b, "L-tromino")) for b in ("6x96", "24x24"))
    assert (narrow[0], wide[0]) == (7, 25)
    assert wide[1] > 1000 * narrow[1]


def test_threads_change_neither_count_nor_work(in_crumbs):
    problem = tiling("6x6", DOMINO_AND_L)
    outcomes = set()
    for jobs in (1, 2, 5):
        outcomes.add(
            (count(problem, jobs=jobs), sum(frontier.ENGINE.count(problem, Run(jobs=jobs))))
        )
    assert len(outcomes) == 1
    assert outcomes.pop()[0] == reference(problem)


def test_closing_ends_the_threads(in_crumbs):
    def threads():
        return [thread for thread in threading.enumerate() if "frontier" in thread.name]

    steps = frontier.ENGINE.count(tiling("10x10", DOMINO_AND_L), Run(jobs=2))
    while not threads():
        next(steps)
    steps.close()
    assert not threads()


@pytest.mark.parametrize("road", ROADS[:2])
@pytest.mark.parametrize(("limit", "setting"), [("memory", "8M"), ("time", 0.05)])
def test_limits_stop_a_hopeless_sweep(request, road, limit, setting):
    request.getfixturevalue(road)
    with pytest.raises(LimitReached) as stop:
        count(tiling("40x40", DOMINO_AND_L), **{f"{limit}_limit": setting})
    assert (stop.value.limit, stop.value.partial) == (limit, None)


def test_progress_only_grows(in_crumbs):
    fractions = []

    class Listener(Report):
        def progress(self, fraction, detail=""):
            fractions.append(fraction)

    run = Run().replace(report=Listener())
    run.finish(frontier.ENGINE.count(tiling("6x9", DOMINO_AND_L, remove=[(1, 2)]), run))
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < 0.2 < 0.8 < fractions[-1] <= 1


def run_python(code, **variables):
    root = Path(__file__).parents[3]
    prelude = "from tests.engines.frontier.helpers import *\n"
    command = [sys.executable, "-c", prelude + code]
    subprocess.run(command, check=True, cwd=root, env={**os.environ, **variables}, timeout=600)


def test_counting_does_not_load_numba():
    run_python(
        "import sys\n"
        "assert count(tiling('8x8', 'domino')) == 12988816\n"
        "assert count(tiling('2x300', ['domino', 'L-tromino'])) > 2**300\n"
        "assert 'numba' not in sys.modules"
    )


KERNEL_TOUR = """
from exactcover.engines.frontier import counting, operations, transitions
counting.SYMMETRY_WORK = counting.REVERSAL_WORK = operations._LEAST_ROOM = 0
operations._GROWTH = 1
transitions.TUNING = transitions.Tuning(1, 1, sparse_chunk=20, dense_chunk=200, most=300, slice=1)
assert count(tiling('9x9', ['monomino', 'domino'])) == 10185111919160666118608
assert count(tiling('4x6', 'tetrominoes')) == 2003
for seed in range(6):
    problem = banded_problem(seed, BALLAST * (seed % 2))
    assert count(problem) == reference(problem)
"""


def test_kernels_as_plain_python():
    run_python(f"BALLAST = 70\n{KERNEL_TOUR}", NUMBA_DISABLE_JIT="1", PYTHONWARNINGS="ignore")


def test_kernels_stay_within_their_arrays():
    run_python(f"BALLAST = 70\n{KERNEL_TOUR}", NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0")
