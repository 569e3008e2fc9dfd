"""Cuts into connected parts, against a brute force, the general engines and published counts."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from shutil import copy

import pytest

import exactcover as ec
from tests.commands import exactcover

SAMPLES = Path(__file__).parents[1] / "samples"
MOTIONS = [
    lambda r, c, a=a, b=b, swap=swap: (a * c, b * r) if swap else (a * r, b * c)
    for a in (1, -1)
    for b in (1, -1)
    for swap in (False, True)
]


def near(cell):
    r, c = cell
    return {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}


def brute_cuts(cells, sizes, optional=frozenset()):
    if not cells:
        yield frozenset()
        return
    first = min(cells)
    if first in optional:
        yield from brute_cuts(cells - {first}, sizes, optional)
    parts = {frozenset([first])}
    for size in range(1, sizes[-1] + 1):
        for part in parts if size in sizes else ():
            yield from (rest | {part} for rest in brute_cuts(cells - part, sizes, optional))
        parts = {p | {other} for p in parts for cell in p for other in near(cell) & cells - p}


def moved(parts, motion, anchor):
    """The parts under a motion, shifted so that the image of ``anchor`` has its corner at 0, 0."""
    top, left = map(min, zip(*(motion(*cell) for cell in anchor), strict=True))
    images = ([motion(*cell) for cell in part] for part in parts)
    return tuple(sorted(tuple(sorted((r - top, c - left) for r, c in part)) for part in images))


def shape(part):
    return min(moved([part], motion, part) for motion in MOTIONS)


def parts_of(tiling):
    return frozenset(frozenset(placement.cells) for placement in tiling)


def cut_length(cut, cells):
    pairs = [(a, b) for a, b in combinations(cells, 2) if b in near(a)]
    return sum(not any(a in part and b in part for part in cut) for a, b in pairs)


def random_case(seed):
    rng = random.Random(seed)
    rows, columns = rng.choice([(3, 3), (3, 4), (2, 5), (4, 4), (1, 6)])
    box = [(r, c) for r in range(1, rows + 1) for c in range(1, columns + 1)]
    holes = set(rng.sample(box, rng.choice([0, 0, 1, 2])))
    holes |= {(rows + 1 - r, columns + 1 - c) for r, c in holes if seed % 2}
    cells = frozenset(box) - holes
    low = rng.randint(4 if len(box) > 12 else 1 + len(box) // 11, 6)
    sizes = range(low, rng.choice([low, low + 1, low + 3, 20]) + 1)
    keys = {"remove": sorted(holes) or None}
    optional = frozenset(rng.sample(sorted(cells), 2) if seed % 5 == 0 else ())
    cuts = list(brute_cuts(cells, sizes, optional))
    if optional:
        keys["optional"] = sorted(optional)
    if seed % 3 == 0:
        fewest = rng.randint(1, 3)
        keys["parts"] = f"{fewest}..{(most := fewest + rng.randint(0, 1))}"
        cuts = [cut for cut in cuts if fewest <= len(cut) <= most]
    elif seed % 4 == 2 and not optional and len(cells) // low <= 6:
        keys["rules"] = "congruent"
        cuts = [cut for cut in cuts if len(set(map(shape, cut))) == 1]
    puzzle = ec.Puzzle(f"{rows}x{columns}", f"{low}..{sizes[-1]}-ominoes", **keys)
    return puzzle, cells, optional, cuts


@pytest.mark.parametrize("seed", range(72))
def test_random_boards_with_holes(seed):
    puzzle, cells, optional, cuts = random_case(seed)
    named = {"engine": "partition"}
    assert ec.count(puzzle, **named) == len(cuts)
    listed = [parts_of(tiling) for tiling in ec.solutions(puzzle, **named)]
    assert Counter(listed) == Counter(cuts)
    for found in ec.solve(puzzle, **named), ec.sample(puzzle, seed=seed, **named):
        assert (parts_of(found) in cuts and ec.check(puzzle, found)) if cuts else found is None
    home = moved([cells, optional], MOTIONS[0], cells)
    group = [m for m in MOTIONS if moved([cells, optional], m, cells) == home]
    classes = {min(moved(cut, m, cells) for m in group): cut for cut in cuts}
    assert ec.count(puzzle, distinct=True, **named) == len(classes)
    assert sum(1 for _ in ec.solutions(puzzle, distinct=True, **named)) == len(classes)
    for distinct, some in (False, cuts), (True, classes.values()):
        for by, measure in ("pieces", len), ("cuts", lambda cut: cut_length(cut, cells)):
            counted = ec.count(puzzle, by=by, distinct=distinct, **named)
            assert +Counter(counted) == Counter(map(measure, some))


@pytest.mark.parametrize(
    ("board", "pieces", "keys"),
    [
        ("3x4", "3..5-ominoes", {"parts": 3}),
        ("3x3", "2..3-ominoes", {"parts": "3..4", "optional": ["1,1", "3,3"]}),
        ("4x6", "hexominoes", {"rules": "congruent"}),
        ("4x4", "4..5-ominoes", {"given": [{"piece": "O-tetromino", "cells": "1,1 1,2 2,1 2,2"}]}),
        ("hexagon:1,2,2", "4..6-iamonds", {"grid": "triangle"}),
        ("hexagon:2,2,2", "hexiamonds", {"grid": "triangle", "rules": "congruent"}),
        ("hexagon:2,2,3", "3..4-hexes", {"grid": "hex", "parts": 3}),
        ("hexagon:1,1,1", "6-kites", {"grid": "kite"}),
        ("2x2x2", "2..4-cubes", {}),
        ("2x2x3", "hexacubes", {"rules": "congruent"}),
    ],
)
def test_against_the_listed_shapes(board, pieces, keys):
    puzzle = ec.Puzzle(board, pieces, **keys)
    tilings = set(ec.solutions(puzzle, engine="dlx"))
    assert tilings == set(ec.solutions(puzzle, engine="partition")) != set()
    assert ec.check(puzzle, next(iter(tilings)))
    for asked in {"distinct": True}, {"by": "cuts"}, {"by": ["pieces", "cuts"]}:
        theirs = ec.count(puzzle, engine="dlx", **asked)
        assert ec.count(puzzle, engine="partition", **asked) == theirs


# The MGGG Redistricting Lab's table of grid partitions; OEIS A172477 and A003155.
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("--board 6x6 --pieces 18-ominoes", 80518),
        ("--board 6x6 --pieces 12-ominoes", 264500),
        ("--board 6x6 --pieces 9-ominoes", 442791),
        ("--board 5x5 --pieces 4..6-ominoes --parts 5", 193128),
        ("--board 7x7 --pieces N-ominoes", 158753814),
        ("--board 6x6 --pieces 18-ominoes --rules congruent --distinct", 255),
        ("--board 6x6 --pieces polyominoes --parts 2 --rules congruent --distinct", 255),
    ],
)
def test_published_counts(question, answer):
    printed = json.loads(exactcover(f"count {question} --json").out)
    assert (printed["count"], printed["engine"]) == (str(answer), "partition")


@pytest.mark.parametrize("rules", [None, "congruent"])
def test_an_empty_board_has_one_cut(rules):
    puzzle = ec.Puzzle("0x3", "polyominoes", rules=rules)
    assert ec.count(puzzle) == ec.count(puzzle, distinct=True) == 1
    assert [len(tiling) for tiling in ec.solutions(puzzle)] == [len(ec.sample(puzzle))] == [0]
    assert ec.count(puzzle.replace(parts=1)) == 0


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(("board", "pieces"), [("9x9", "27-ominoes"), ("12x12", "hexominoes")])
def test_a_limit_ends_a_count_that_is_out_of_reach(board, pieces, distinct):
    assert ec.count(ec.Puzzle(board, pieces), limit=2, distinct=distinct, time_limit=60) == 2


def test_a_count_makes_no_shape():
    puzzle = ec.Puzzle("4x6", "12-ominoes")
    assert ec.count(puzzle) == len(list(ec.solutions(puzzle.replace(pieces="12..13-ominoes"))))
    assert "pieces" not in vars(puzzle)


def test_long_counts_and_long_keys():
    strip = ec.Puzzle("1x200", "polyominoes")
    assert ec.count(strip) == 2**199
    assert ec.count(strip, mod=1009) == 2**199 % 1009
    assert ec.check(strip, ec.sample(strip, seed=1))
    wide = ec.Puzzle("20x20", "40-ominoes")
    assert ec.check(wide, ec.solve(wide))
    assert all(ec.check(wide, tiling) for tiling in ec.solutions(wide, limit=3))


def test_draws_are_uniform():
    puzzle = ec.Puzzle("2x3", "polyominoes", parts=2)
    draws = Counter(ec.sample(puzzle, 1500, seed=1))
    assert len(draws) == ec.count(puzzle) == 15
    assert sum((n - 100) ** 2 / 100 for n in draws.values()) < 36  # chi-squared, at 0.1 %


def test_the_checker_wants_connected_parts_of_the_right_number_and_shape():
    def cut(*parts):
        return [{"piece": f"{len(p)}-omino", "cells": [[1, c] for c in p]} for p in parts]

    puzzle = ec.Puzzle("1x4", "polyominoes")
    assert ec.check(puzzle, cut([1], [2, 3, 4]))
    assert not ec.check(puzzle, cut([2], [1, 3, 4]))
    assert not ec.check(puzzle.replace(parts=3), cut([1], [2, 3, 4]))
    assert not ec.check(puzzle.replace(rules="congruent"), cut([1], [2, 3, 4]))
    forged = ec.prove(ec.Puzzle("1x4", "O-tetromino")).to_json()
    assert not ec.check(puzzle, {key: forged[key] for key in forged.keys() - {"subject"}})


@pytest.mark.parametrize("kind", [None, "cases", "drup"])
@pytest.mark.parametrize("keys", [{"parts": 3}, {"rules": "congruent"}])
def test_proofs_that_rest_on_parts_or_congruence(keys, kind):
    loose = ec.Puzzle("3x3", "L-tromino,domino")
    puzzle = loose.replace(**keys)
    certificate = ec.prove(puzzle, kind=kind)
    assert ec.check(puzzle, certificate)
    assert not ec.check(loose, certificate)


def test_given_parts_of_any_shape():
    row = [{"piece": "4-omino", "cells": "1,1 1,2 1,3 1,4"}]
    puzzle = ec.Puzzle("4x4", "polyominoes", parts=3, given=row)
    assert ec.count(puzzle) == ec.count(ec.Puzzle("3x4", "polyominoes", parts=2))
    assert ec.check(puzzle, ec.solve(puzzle))
    letters = exactcover("solve --board 4x4 --pieces polyominoes --parts 3 --letters").out
    assert ec.check(puzzle.replace(given=None), letters)
    with pytest.raises(ec.InvalidInput, match="cannot lie"):
        puzzle.replace(given=[{"piece": "2-omino", "cells": "1,1 1,3"}])


@pytest.mark.parametrize(
    "command",
    [
        "count --rules tatami",
        "count --engine dlx",
        "count --by set",
        "sample --index 3",
        "heatmap",
        "pack",
        "export --to dlx",
    ],
)
def test_what_needs_the_shapes_declines(command):
    result = exactcover(f"{command} --board 6x6 --pieces 18-ominoes")
    assert result.code == 2
    assert "too many to list" in result.err


def test_limits_and_checkpoints(tmp_path):
    puzzle, path = ec.Puzzle("6x6", "9-ominoes"), tmp_path / "run"
    with pytest.raises(ec.LimitReached) as stop:
        ec.count(puzzle, memory_limit="200K", checkpoint=path)
    assert stop.value.partial is None
    assert ec.count(puzzle, checkpoint=path) == 442791
    with pytest.raises(ec.InvalidInput, match="another problem"):
        ec.count(ec.Puzzle("6x6", "18-ominoes"), checkpoint=path)
    frozen = copy(SAMPLES / "partition-1.checkpoint", tmp_path)
    result = exactcover("count --board 6x6 --pieces 18-ominoes --explain --checkpoint", frozen)
    assert result.out.split() == ["80518"]
    assert "resumed" in result.err


@pytest.mark.parametrize("by", [None, "pieces"])
def test_a_symmetry_that_makes_the_sweep_too_wide_declines(by):
    puzzle = ec.Puzzle("40x40", "1-ominoes")
    assert ec.count(puzzle, engine="partition") == 1
    with pytest.raises(ec.Unsupported, match="too wide"):
        ec.count(puzzle, engine="partition", distinct=True, by=by)
