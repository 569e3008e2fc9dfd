"""What `auto` makes of the registry, in counted work."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

import exactcover as ec
from exactcover.core.run import Run, Stepper
from exactcover.engines import auto, policy
from tests.brute import brute_solutions, random_problem
from tools.suites.portfolio import latin_square


def counted(puzzle):
    """The count, and the work that each engine was given."""
    run, work = Run(jobs=1), Counter()
    with Stepper(auto.count(puzzle, run)) as stepper:
        for done in stepper:
            work[run.report.engine] += done
    return stepper.answer, work


def test_a_sweep_that_swells_gets_little():
    count, work = counted(ec.load("bedlam"))
    assert count == 460464  # 19186 classes of 24
    assert work["frontier"] < work["bitset"] / 3
    assert work["proofs"] == 0  # by its turn a solution has been seen


def test_a_hopeless_search_gets_little():
    count, work = counted(ec.Puzzle("10x10", "tetrominoes"))
    assert count == 72713560548906621  # OEIS A263425
    assert work["bitset"] < work["frontier"] / 3


def test_tiny_problems_need_no_portfolio(monkeypatch):
    monkeypatch.setattr(auto, "race", None)
    tiny = [problem for problem in map(random_problem, range(300)) if auto.is_tiny(problem)]
    assert len(tiny) > 100
    for problem in tiny:
        solutions, found = brute_solutions(problem), ec.solve(problem)
        assert ec.count(problem) == len(solutions)
        assert sorted(solution.options for solution in ec.solutions(problem)) == solutions
        assert found.options in solutions if solutions else found is None


def test_a_long_strip_is_not_left_to_a_search():
    count, work = counted(ec.Puzzle("2x3000", "domino,L-tromino", remove=[(1, 1000)]))
    assert count == ec.count(ec.Puzzle("2x3000", "domino,L-tromino", remove=[(2, 2001)]))
    assert work.total() < 3 * work["frontier"] + 300_000


def test_a_second_core_does_not_change_the_schedule(monkeypatch):
    monkeypatch.setattr(policy, "SAT_FIND_DELAY", 0)
    monkeypatch.setattr(policy, "SAT_FIND_SHARE", 1)
    problem = latin_square(36, 6, 0.45, 0)

    def schedule(jobs):
        run = Run().replace(jobs=jobs)
        with Stepper(auto.find(problem, run)) as stepper:
            return list(islice(((run.report.engine, work) for work in stepper if work), 60))

    alone = schedule(1)
    assert sum(engine == "sat" for engine, _ in alone) > 2  # so it has gone on in its child
    assert schedule(2) == alone


def test_symmetry_costs_little_more_than_a_list_of_the_classes():
    puzzle, run = ec.Puzzle("4x4", "domino", wrap="both", rules="tatami"), Run(jobs=1)
    with Stepper(auto.ask("classes", puzzle, run, None)) as stepper:
        assert sum(stepper) < 300_000
    assert stepper.answer == len(list(ec.solutions(puzzle, distinct=True))) == 2


def test_only_three_files_ask_whether_the_engine_is_auto():
    package = Path(ec.__file__).parent
    asking = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r'[=!]= "auto"|"auto" [=!]=|in \("auto"', path.read_text(encoding="utf-8"))
    }
    assert asking == {"engines/auto.py", "engines/policy.py", "questions/declaration.py"}
