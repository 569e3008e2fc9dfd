import random

import numpy as np
import pytest

import exactcover as ec
from exactcover.core.arrays import Rows
from exactcover.core.run import Report, Run
from exactcover.engines import auto
from exactcover.engines.geometric import dead_ends, memo

Y6, H7, HOOK = "#####/.#...", "#####/.##..", "###/#.#/#.."


def one_piece(board, shape):
    return ec.Puzzle(board, [{"name": "P", "shape": shape}])


@pytest.mark.parametrize(("board", "shape"), [("23x24", Y6), ("19x28", H7)])
def test_a_rigid_piece_in_its_smallest_rectangle(board, shape):
    puzzle, run = one_piece(board, shape), Run(time_limit=120)
    tiling = run.finish(auto.find(puzzle, run)).found
    assert run.report.engine == "memo"
    assert ec.check(puzzle, tiling)


@pytest.mark.parametrize(
    "puzzle",
    [
        one_piece("24x29", Y6),
        one_piece("21x26", H7),
        one_piece("24x29", Y6).replace(optional=[(1, 1), (24, 29)]),
    ],
)
def test_a_symmetric_tiling_is_found_from_its_half(puzzle):
    tiling = ec.solve(puzzle, engine="memo", time_limit=120)
    rows, columns = puzzle.board.extent
    pieces = {frozenset(cells) for _, cells in tiling}
    assert ec.check(puzzle, tiling)
    assert pieces == {frozenset((rows + 1 - r, columns + 1 - c) for r, c in p) for p in pieces}


@pytest.mark.parametrize("seed", range(40))
def test_the_symmetric_search_agrees_with_the_frontier(seed, monkeypatch):
    """It goes first here. The centre may be a cell, and the board need not be symmetric."""
    monkeypatch.setattr(memo, "_SYMMETRIC_DELAY", -(10**9))
    rng = random.Random(seed)
    rows, columns = rng.randint(3, 7), rng.randint(3, 9)
    cell = rng.randint(1, rows), rng.randint(1, columns)
    cells = sorted({cell, (rows + 1 - cell[0], columns + 1 - cell[1])})[: rng.randint(0, 2)]
    pieces = rng.choice(["domino", "trominoes", "L-tromino", "L-tromino,X-pentomino"])
    puzzle = ec.Puzzle(f"{rows}x{columns}", pieces, **{rng.choice(["remove", "optional"]): cells})
    tiling = ec.solve(puzzle, engine="memo")
    assert (tiling is not None) == bool(ec.count(puzzle, engine="frontier"))
    assert tiling is None or ec.check(puzzle, tiling)


@pytest.mark.parametrize(("board", "shape"), [("18x18", HOOK), ("18x24", Y6), ("14x30", H7)])
def test_it_proves_that_there_is_none(board, shape):
    assert ec.solve(one_piece(board, shape), engine="memo") is None


@pytest.mark.parametrize("memory", [None, "200K"])
def test_the_rectangles_of_the_y_pentomino_agree_with_the_frontier(memory):
    """A cache that is too small forgets, and must not err."""
    for rows, columns in [(5, n) for n in range(2, 21)] + [(10, n) for n in range(6, 17)]:
        puzzle = ec.Puzzle(f"{rows}x{columns}", "Y-pentomino")
        tiling = ec.solve(puzzle, engine="memo", memory_limit=memory)
        assert (tiling is not None) == bool(ec.count(puzzle, engine="frontier"))
        assert tiling is None or ec.check(puzzle, tiling)


@pytest.mark.parametrize("seed", range(150))
def test_random_bands_agree_with_the_frontier(seed):
    """Long enough for keys of several words, and with optional items behind the front."""
    rng = random.Random(seed)
    n_items, reach = rng.choice([(30, 6), (70, 9), (130, 5)])
    stretch = rng.choice([1, 1, 13])  # items that no option names widen the band
    required = np.zeros(n_items * stretch, bool)
    required[::stretch] = [rng.random() > (0, 0.2)[seed % 2] for _ in range(n_items)]
    options = []
    for _ in range(n_items * rng.choice([2, 3, 4])):
        first = rng.randrange(-reach, n_items)
        items = {item for item in rng.sample(range(first, first + reach), 3) if 0 <= item < n_items}
        options += [[item * stretch for item in items]] * bool(items)
    secondary = np.flatnonzero(~required).tolist()
    problem = ec.Problem(options, items=np.flatnonzero(required).tolist(), secondary=secondary)
    run = Run()
    found = run.finish(memo.find(Rows.of(options), required, run))
    assert (found is not None) == bool(ec.count(problem, engine="frontier"))
    if found is not None:
        covered = np.bincount(Rows.of(options[k] for k in found).values, minlength=len(required))
        assert ((covered <= 1) & (covered >= required)).all()


def test_keys_that_differ_in_any_word_are_told_apart():
    table = np.zeros((1, 3), np.uint64)  # every key has the same slot
    with np.errstate(over="ignore"):
        dead_ends.store(table, np.array([1, 2, 3], np.uint64))
        table = dead_ends.grown(table, 8, 2**20)
        assert len(table) == 16
        assert dead_ends.holds(table, np.array([1, 2, 3], np.uint64))
        for other in ([2, 2, 3], [1, 2 + 2**63, 3], [1, 2, 4]):
            assert not dead_ends.holds(table, np.array(other, np.uint64))


def test_progress_and_cancelling():
    class Cancelling(Report):
        def progress(self, fraction, detail=""):
            self.detail, self.cancelled = detail, True

    run = Run(engine="memo")
    run.report = Cancelling()
    with pytest.raises(ec.LimitReached, match="cancelled"):
        run.finish(auto.find(one_piece("22x24", Y6), run))
    assert "pieces placed at best" in run.report.detail
