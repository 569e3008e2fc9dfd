import copy
import json
import pickle
from functools import cache
from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactcover as ec
from tests.commands import exactcover


def one_of_five(m, n):
    return m * n % 5 == 0 and m not in (1, 3) and not (m == 5 and n % 2) and n != 5 * (m % 2)


# With m <= n. Chu and Johnsonbaugh, Klarner, and de Bruijn; the rest is elementary.
THEOREMS = {
    "domino": ([(1, 2)], lambda m, n: m * n % 2 == 0),
    "monomino": ([(1, 1)], lambda m, n: True),
    "I-tetromino": ([(1, 4)], lambda m, n: m % 4 == 0 or n % 4 == 0),
    "1x6": ([(1, 6)], lambda m, n: m % 6 == 0 or n % 6 == 0),
    "L-tromino": (
        [(2, 3), (5, 9)],
        lambda m, n: m * n % 3 == 0 and m > 1 and not (m == 3 and n % 2),
    ),
    "L-tetromino": ([(2, 4), (3, 8)], lambda m, n: m * n % 8 == 0 and m > 1),
    "L-pentomino": ([(2, 5), (7, 15)], one_of_five),
    "P-pentomino": ([(2, 5), (7, 15)], one_of_five),
    "2x2,3x3": (
        [(2, 2), (3, 3)],
        lambda m, n: (
            m > 1 and any(m % a == 0 == n % b for a, b in [(2, 2), (3, 3), (1, 6), (6, 1)])
        ),
    ),
    "S-tetromino": ([], lambda m, n: False),
    "V-pentomino": ([], lambda m, n: False),
}
sizes = cache(ec.sizes)


@pytest.mark.parametrize("pieces", THEOREMS)
def test_known_theorems(pieces):
    primes, is_tileable = THEOREMS[pieces]
    found = sizes(pieces)
    assert (found.primes, found.complete) == (primes, True)
    sides = [*range(1, 41), 1023, 1025, *range(10**18, 10**18 + 7)]
    for m, n in combinations_with_replacement(sides, 2):
        assert found.tileable(m, n) is found.tileable(n, m) is is_tileable(m, n), (m, n)
    assert all(ec.check(tiling.puzzle, tiling) for tiling in found.tilings.values())
    assert "for all sizes" in ec.check(pieces, json.dumps(found.to_json())).reason.lower()


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ("I-tetromino", "exactly when 4 divides a side."),
        ("L-tromino", "3 divides mn, except when a side is 1, or it is 3×n for odd n."),
        ("P-pentomino", "except when a side is 1 or 3, or it is 5×n for odd n."),
        ("2x2,3x3", "both sides are even, or 3 divides both sides, or 6 divides a side, except"),
        ("1x2,1x3", "every m×n rectangle, unless it is 1×1."),
        ("S-tetromino", "no rectangle."),
    ],
)
def test_statements(pieces, words):
    assert words in sizes(pieces).statement


cells = st.sets(st.tuples(st.integers(0, 1), st.integers(0, 2)), min_size=2)


@settings(max_examples=15)
@given(st.lists(cells, min_size=1, max_size=2), st.sampled_from(["all", "rotations"]))
def test_whatever_is_settled_agrees_with_a_count(shapes, orientations):
    drawn = ["/".join("".join(".#"[(r, c) in s] for c in range(3)) for r in (0, 1)) for s in shapes]
    puzzle = ec.Puzzle("1x1", [{"shape": rows} for rows in drawn], orientations=orientations)
    found = ec.sizes(puzzle, up_to=6)
    for m, n in combinations_with_replacement(range(1, 9), 2):
        tileable = found.tileable(m, n)
        if tileable is None:
            assert n > 6
            assert not found.complete
        else:
            assert tileable == (ec.count(puzzle.replace(board=f"{m}x{n}"), engine="frontier") > 0)
    assert ec.check(puzzle, found)


def test_what_is_not_settled_is_left_open():
    found = sizes("T-tetromino", up_to=9)
    assert (found.primes, found.complete) == ([(4, 4)], False)
    assert [found.tileable(*size) for size in [(8, 99), (10, 10), (12, 400)]] == [0, 0, 1]
    assert found.tileable(16, 17) is None
    assert "side of 9 or less" in found.statement
    assert "10×12" in found.statement
    assert "open" in ec.check("T-tetromino", found).reason
    assert sizes("L-tromino", up_to=8).tileable(5, 9) is None


def test_single_rectangles_are_settled_where_the_automaton_is_too_large(monkeypatch):
    monkeypatch.setattr("exactcover.proofs.sizes._STRIP_BYTES", 0)
    found = ec.sizes("L-tromino", up_to=9)
    assert found.primes == [(2, 3), (5, 9)]
    assert (found.tileable(3, 9), found.tileable(3, 11)) == (False, None)
    document = found.to_json()
    assert ec.check("L-tromino", document)
    forged = copy.deepcopy(document)
    forged["singles"][-1]["size"] = [3, 8]
    assert "3x8" in ec.check("L-tromino", forged).reason


def test_a_limit_keeps_the_theorem_so_far():
    with pytest.raises(ec.LimitReached) as caught:
        ec.sizes("Y-pentomino", time_limit=0)
    assert not caught.value.partial.complete
    assert caught.value.partial.tileable(5, 10) is None


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--pieces domino --copies 2", "copies"),
        ("--pieces domino --rules tatami", "--rules"),
        ("--pieces domino --grid hex", "hex"),
        ("--pieces 1x2 --orientations fixed", "turned"),
        ("--pieces domino --up-to 0", "longest side"),
        ("", "--pieces"),
    ],
)
def test_what_it_cannot_do_is_named(flags, cause):
    result = exactcover(f"sizes {flags}")
    assert result.code == 2
    assert cause in result.err


def test_the_command_writes_a_theorem_that_checks(tmp_path):
    file = tmp_path / "theorem.json"
    result = exactcover("sizes --pieces L-tromino --json --out", file)
    assert (result.json["primes"], result.json["complete"]) == ([[2, 3], [5, 9]], True)
    assert result.json["statement"] == sizes("L-tromino").statement
    assert exactcover("check --pieces L-tromino", file).code == 0
    assert exactcover("check --pieces domino", file).code == 1
    assert ec.check("L-tromino", result.out)


def test_the_chart():
    text = exactcover("sizes --pieces L-tromino").out
    assert "\n  3  ·  P  ·  ●  ·  ●  ·" in text
    assert "5×9" in text
    assert "5×9" in pickle.loads(pickle.dumps(sizes("L-tromino")))._repr_svg_()


@pytest.mark.parametrize("keys", [{"optional": [(5, 5)]}, {"leave": [[(5, 5), (6, 6)]]}])
def test_a_key_that_names_cells_of_the_board_is_declined_by_name(keys):
    with pytest.raises(ec.Unsupported, match=f"cannot honour {next(iter(keys))}"):
        ec.sizes(ec.Puzzle("6x6", "L-tromino", **keys))
