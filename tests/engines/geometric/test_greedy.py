import pytest

import exactcover as ec
from tests.puzzling import brute_tilings, random_puzzle

ROOMY = [
    {"board": "40x40", "pieces": "heptominoes", "copies": 1},
    {"board": "150x70", "pieces": "pentominoes", "copies": 120, "orientations": "fixed"},
    {"board": "aztec:12", "pieces": "tetrominoes", "copies": "8..9", "remove": [(12, 12)]},
    {"board": "9x9", "pieces": "pentominoes", "copies": "0..1", "given": "IIIII", "wrap": "both"},
    {"board": "7x7x20", "pieces": "soma", "copies": 20},
    {"board": "hexagon:6,6,6", "pieces": "hexiamonds", "copies": 2},
    {"board": "hexagon:7,7,7", "grid": "hex", "pieces": "tetrahexes", "copies": 3},
    {"board": "1x200", "pieces": [{"shape": "#..#", "copies": 60}]},
    {
        "board": "70x9",
        "pieces": [{"shape": s, "copies": n} for n in (1, 2, 30) for s in ("##", "##/#.")],
    },
]


def fit(puzzle):
    """The greedy engine's tiling, or None if it declines or gives up."""
    try:
        return ec.solve(puzzle, engine="greedy")
    except ec.Unsupported:
        return None


@pytest.mark.parametrize("keys", ROOMY)
def test_a_roomy_board_is_fitted_without_compiling(keys):
    puzzle = ec.Puzzle(**keys, optional="all")
    tiling = fit(puzzle)
    assert "model" not in vars(puzzle)
    assert ec.check(puzzle, tiling)


def test_a_huge_board_is_not_laid_out():
    puzzle = ec.Puzzle(f"2x{10**18}", "L-tromino", copies=5, optional="all", remove=[(1, 1)])
    cells = [cell for placement in fit(puzzle) for cell in placement.cells]
    assert len(set(cells) - {(1, 1)}) == 15


def test_it_is_right_or_gives_up_on_random_puzzles():
    fitted = 0
    for seed in range(150):
        puzzle = random_puzzle(seed)
        if not puzzle.leave and puzzle.board.size < 10:
            puzzle = puzzle.replace(optional="all", copies=seed % 3 if not puzzle.given else None)
        if (tiling := fit(puzzle)) is not None:
            assert frozenset(tiling) in brute_tilings(puzzle), seed
            fitted += bool(len(tiling))
    assert fitted > 15


def test_giving_up_is_not_an_answer():
    tight = ec.Puzzle("7x9", "pentominoes", copies=1, optional="all")
    assert fit(tight) is None
    assert ec.check(tight, ec.solve(tight))
