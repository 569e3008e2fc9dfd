"""Theorems on rectangles with one cell missing, against `holes` and the published statements."""

import json
import pickle
from functools import cache
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactcover as ec
from tests.commands import exactcover

SAMPLE = Path(__file__).parents[1] / "samples" / "answers" / "missing-theorem-1.json"


@cache
def theorem(pieces, **keys):
    return ec.sizes(pieces, missing=True, **keys)


def by_l_trominoes(m, n, r, c):
    """The theorem of Ash and Golomb, for sides above 5."""
    return m * n % 3 == 1


def by_straight_trominoes(m, n, r, c):
    """Golomb's three-colouring, in both diagonal directions."""
    return (m % 3, n % 3, r % 3, c % 3) in ((1, 1, 1, 1), (2, 2, 0, 0))


KNOWN = {
    "L-tromino": by_l_trominoes,
    "I-tromino": by_straight_trominoes,
    "domino": lambda m, n, r, c: m * n % 2 == 1 and (r + c) % 2 == 0,
    "2x2": lambda *_: False,
}


@pytest.mark.parametrize("pieces", KNOWN)
def test_huge_boards(pieces):
    found = theorem(pieces)
    assert found.complete
    for m, n in product([7, 8, 10**9, 10**9 + 1, 10**30 + 1, 10**30 + 2], repeat=2):
        for r, c in product([1, 2, m // 2, m - 1], [2, 3, n // 3, n]):
            assert found.tileable(m, n, missing=(r, c)) is KNOWN[pieces](m, n, r, c), (m, n, r, c)


@pytest.mark.parametrize("pieces", KNOWN)
def test_against_holes(pieces):
    found = theorem(pieces)
    for m, n in [*combinations_with_replacement(range(2, 9), 2), (1, 7), (26, 2), (5, 26)]:
        cells = set(ec.holes(ec.Puzzle(f"{m}x{n}", pieces)))
        assert set(found.holes(m, n)) == cells, (m, n)
        for r, c in product(range(1, m + 1), range(1, n + 1)):
            assert found.tileable(m, n, (r, c)) is found.tileable(n, m, (c, r)) is ((r, c) in cells)


def test_the_long_narrow_exceptions():
    found, n = theorem("L-tromino"), 10**9 + 1
    assert [found.tileable(5, n, (3, c)) for c in (1, 2, 3, n - 1, n)] == [1, 0, 1, 0, 1]
    assert [found.tileable(2, n, (1, c)) for c in (10**8, 10**8 + 1, 10**8 + 2)] == [1, 1, 0]
    assert "3 divides mn − 1, except when m = 1; or m = 2 and c ≡ 0 (mod 3)" in found.statement
    assert found.tileable(5, 9)


cells = st.sets(st.tuples(st.integers(0, 1), st.integers(0, 2)), min_size=2)


@settings(max_examples=6)
@given(cells, st.sampled_from(["all", "rotations"]))
def test_whatever_is_settled_agrees_with_holes(shape, orientations):
    puzzle = ec.Puzzle("1x1", [{"shape": {"cells": sorted(shape)}}], orientations=orientations)
    found = ec.sizes(puzzle, missing=True, up_to=5)
    for m, n in combinations_with_replacement(range(2, 8), 2):
        works = set(ec.holes(puzzle.replace(board=f"{m}x{n}")))
        for cell in product(range(1, m + 1), range(1, n + 1)):
            assert found.tileable(m, n, cell) in (cell in works, None if n > 5 else cell in works)


def test_what_is_not_settled_is_left_open():
    found = theorem("L-tromino", up_to=5)
    assert not found.complete
    assert found.tileable(7, 7, (2, 3)) is None
    assert (found.tileable(4, 10**9, (2, 2)), found.tileable(9, 10**9, (2, 2))) == (True, False)
    assert "left open" in ec.check("L-tromino", found).reason
    assert (
        "nothing settles" in ec.check("L-tromino", found.to_json() | {"settled": 7}).reason.lower()
    )


def test_with_many_exceptions_the_statement_keeps_away_from_the_sides(monkeypatch):
    monkeypatch.setattr("exactcover.proofs.conditions._MOST_CLAUSES", 0)
    found = ec.sizes("L-tromino", missing=True)
    assert "2 or more cells between it and each side" in found.statement
    nearer = found.to_json() | {"statement": found.statement.replace("2 or more", "1 or more")}
    assert "false for" in ec.check("L-tromino", nearer).reason


def test_windows():
    found = theorem("2x2,3x3")
    assert found.complete
    assert found.to_json()["windows"]
    assert found.tileable(7, 10**9 + 3, (1, 7)) is False
    assert not ec.check("2x2,3x3", found.to_json() | {"windows": []})
    assert set(found.holes(13, 13)) == set(ec.holes(ec.Puzzle("13x13", "2x2,3x3")))


def test_a_limit_keeps_the_theorem_so_far():
    with pytest.raises(ec.LimitReached) as caught:
        ec.sizes("L-tromino", missing=True, time_limit=0)
    assert caught.value.partial.tileable(5, 5, (3, 3)) is None
    assert ec.check("L-tromino", caught.value.partial)


@pytest.mark.parametrize("cell", [(0, 1), (6, 1), (1,), "x", (1, 2, 3), (1.5, 1)])
def test_the_cell_must_be_on_the_board(cell):
    with pytest.raises(ec.InvalidInput, match="missing cell"):
        theorem("domino").tileable(5, 5, cell)


def test_a_theorem_on_whole_rectangles_takes_no_cell():
    with pytest.raises(ec.InvalidInput, match="missing=True"):
        ec.sizes("domino").tileable(5, 5, (1, 1))


def test_the_command(tmp_path):
    file = tmp_path / "theorem.json"
    result = exactcover("sizes --pieces I-tromino --missing --json --out", file)
    assert (result.json["primes"], result.json["complete"]) == ([[5, 5, 3, 3]], True)
    assert exactcover("check --pieces I-tromino", file).code == 0
    assert exactcover("check --pieces L-tromino", file).code == 1
    assert ec.check("I-tromino", result.out)
    assert "only some cells" in exactcover("sizes --pieces I-tromino --missing").out
    assert "5×5" in pickle.loads(pickle.dumps(theorem("I-tromino")))._repr_svg_()


def sample():
    return json.loads(SAMPLE.read_text("utf-8"))


def test_the_frozen_sample():
    assert ec.check("L-tromino", SAMPLE).unchecked == ()
    assert ec.check("L-tromino", SAMPLE)
    assert not ec.check("L-tromino,domino", SAMPLE)


@pytest.mark.parametrize("key", ["colourings", "edges", "strips", "primes"])
def test_no_part_can_be_left_out(key):
    for place in range(min(8, len(sample()[key]))):
        forged = sample()
        for each in [key, "tilings"][: 1 + (key == "primes")]:
            del forged[each][place]
        assert "nothing settles" in ec.check("L-tromino", forged).reason.lower()


def window(margins, radius, puzzle):
    certificate = {key: x for key, x in ec.prove(puzzle).to_json().items() if key != "subject"}
    return {"windows": [{"margins": margins, "radius": radius, "certificate": certificate}]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"period": 3}, "nothing settles"),
        ({"start": 2}, "nothing settles"),
        ({"start": 40}, "from 1 to 31"),
        ({"complete": False, "settled": 8}, "statement"),
        ({"colourings": [{"modulus": 9, "weights": [[1]]}]}, "placement"),
        ({"rectangles": {"primes": [[2, 2]], "tilings": [[]]}}, "no cell missing"),
        (window([0, None, 1, None], 2, ec.Puzzle("5x5", "L-tromino", remove=[(1, 2)])), "window"),
    ],
)
def test_forgeries(changes, cause):
    assert cause in ec.check("L-tromino", sample() | changes).reason.lower()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("3 divides", "6 divides", "false for"),
        ("3 divides", "5 divides", "divisor"),
        ("c = 2", "c = 3", "false for"),
        ("m = 5, r = 3 and c = 2", "m = 5, n = 8, r = 3 and c = 2", "false for"),
        ("m = 1;", "m = 1; or m = 19 and r = 17;", "false for"),
        ("m = 2 and c ≡ 0 (mod 3); or ", "", "false for"),
        (" It is enough that this is so after turning or flipping the rectangle.", "", "false for"),
        ("m = 1", "m < 2", "not in the words"),
    ],
)
def test_a_false_statement(old, new, cause):
    forged = sample()
    assert old in forged["statement"]
    forged["statement"] = forged["statement"].replace(old, new)
    assert cause in ec.check("L-tromino", forged).reason


@pytest.mark.parametrize("missing", [False, True])
def test_no_pieces(missing):
    found = ec.sizes([], missing=missing)
    assert (found.complete, found.primes) == (True, [])
