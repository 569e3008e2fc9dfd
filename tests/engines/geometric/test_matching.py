import random

import numpy as np
import pytest

from exactcover.core.errors import LimitReached
from exactcover.core.run import Run
from exactcover.engines.geometric import matching
from tests.dimers import matched, random_region


def largest(board, run=None):
    run = run or Run()
    return run.finish(matching.maximum(board.cells.sum(axis=1) % 2 == 0, board.edges, run))


@pytest.mark.parametrize("seed", range(60))
def test_it_is_as_large_as_plain_augmenting_finds_and_shows_why_no_larger(seed):
    puzzle = random_region(seed, ("square", "triangle")[seed % 2])
    cells = list(map(tuple, puzzle.board.cells.tolist()))
    extra = random.Random(seed).sample(cells, min(len(cells), seed % 4))
    board = puzzle.replace(remove=[*puzzle.board.removed, *extra]).board
    found = largest(board)
    pairs = {(a, b) for a, b in enumerate(found.mate.tolist()) if b != matching.FREE}
    assert {(b, a) for a, b in pairs} == pairs
    assert {pair for pair in pairs if pair[0] < pair[1]} <= set(map(tuple, board.edges.tolist()))
    assert len(pairs) == len(matched([c for c in cells if c not in extra], board.neighbours))
    assert found.perfect == (len(pairs) == board.size)
    for start in np.flatnonzero(found.mate == matching.FREE).tolist():
        vertices, neighbours = found.violator(start)
        assert set(found.neighbours.take(vertices).values) == set(neighbours)
        assert len(neighbours) == len(vertices) - 1


def test_the_size_of_the_slices_changes_nothing(monkeypatch):
    boards = [random_region(seed).board for seed in range(20)]
    whole = [largest(board).mate.tolist() for board in boards]
    monkeypatch.setattr(matching, "SLICE", 1)
    assert [largest(board).mate.tolist() for board in boards] == whole


def test_it_obeys_the_time_limit():
    with pytest.raises(LimitReached):
        largest(random_region(0).board, Run(time_limit=0))
