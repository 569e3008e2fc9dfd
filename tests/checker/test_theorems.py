"""Theorems on rectangles and certificates for every N, true and forged."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactcover as ec
from exactcover.checker import boxes
from exactcover.checker.theorems import Joins
from exactcover.core.run import Run
from exactcover.proofs.checking import described

SAMPLES = Path(__file__).parents[1] / "samples" / "answers"
SUBJECTS = {
    "theorem-1": "L-tromino",
    "strip-1": ec.Puzzle("3x2N+1", "L-tromino"),
    "colouring-1": ec.Puzzle("4N+2x4N+2", "I-tetromino"),
}


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_frozen_samples(name):
    assert ec.check(SUBJECTS[name], SAMPLES / f"{name}.json")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"strips": [1]}, "not complete"),
        ({"colourings": []}, "not complete"),
        ({"period": 3}, "not complete"),
        ({"start": 2}, "not complete"),
        ({"period": 0}, "from 1 to"),
        ({"start": 10**9}, "from 1 to 1023"),
        ({"complete": "yes"}, "neither"),
        ({"primes": [[2, 3], [5, 6]]}, "5x6"),
        ({"primes": [[5, 9], [2, 3]]}, "sorted"),
        ({"primes": [[2, 3]]}, "'tilings'"),
        ({"colourings": [{"modulus": 9, "weights": [[1]]}]}, "placement"),
        ({"colourings": [{"modulus": 3, "weights": [[1, 2]]}]}, "placement"),
        ({"colourings": [{"modulus": 1, "weights": [[1]]}]}, "modulus"),
        ({"colourings": [{"modulus": 3, "weights": [[1], []]}]}, "one length"),
        ({"strips": [0]}, "side"),
        ({"singles": [{"size": [2, 3], "certificate": {"kind": "area"}}]}, "2x3"),
        ({"singles": [{"size": [2, 3], "certificate": []}]}, "kind"),
    ],
)
def test_forged_theorems(changes, cause):
    verdict = ec.check("L-tromino", sample("theorem-1") | changes)
    assert not verdict
    assert cause in verdict.reason.lower()


def test_a_prime_may_be_neither_left_out_nor_composite():
    theorem = sample("theorem-1")
    del theorem["statement"]
    fewer = {"primes": [[2, 3]], "tilings": theorem["tilings"][:1]}
    assert not ec.check("L-tromino", theorem | fewer)
    assert ec.check("L-tromino", theorem | fewer | {"complete": False})
    theorem["primes"].insert(1, [2, 6])
    theorem["tilings"].insert(1, ec.solve(ec.Puzzle("2x6", "L-tromino")).to_json())
    assert "not prime" in ec.check("L-tromino", theorem).reason


@pytest.mark.parametrize(
    "keys",
    [
        {"pieces": "L-tromino,I-tromino"},
        {"pieces": "L-tromino", "copies": "0..20"},
        {"pieces": "L-tromino", "rules": "no-touch"},
        {"pieces": "L-tromino", "optional": "all"},
        {"pieces": "L-tromino", "orientations": "fixed"},
    ],
)
def test_a_theorem_is_not_accepted_for_other_pieces_or_rules(keys):
    assert not ec.check(ec.Puzzle("6x6", **keys), sample("theorem-1"))


@pytest.mark.parametrize("name", ["strip-1", "colouring-1"])
@pytest.mark.parametrize(
    ("board", "pieces", "sides"),
    [
        ("3x2N+2", "L-tromino", [[3, 0], [2, 2]]),
        ("5x6N+3", "L-tromino", [[5, 0], [3, 6]]),
        ("2N+2x2N+2", "I-tetromino", [[2, 2], [2, 2]]),
        ("4N+2x4N+2", "O-tetromino", [[2, 4], [2, 4]]),
    ],
)
def test_no_certificate_refutes_a_family_with_a_tiling(name, board, pieces, sides):
    assert not ec.check(ec.Puzzle(board, pieces), sample(name))
    assert not ec.check(ec.Puzzle(board, pieces), sample(name) | {"sides": sides})


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize(
    ("name", "tileable"),
    [
        ("theorem-1", "L-tromino,I-tromino"),
        ("strip-1", ec.Puzzle("3x2N+1", "I-tromino")),
        ("colouring-1", ec.Puzzle("4N+2x4N+2", "domino")),
    ],
)
@settings(max_examples=50)
@given(data=st.data())
def test_no_mutation_proves_what_is_false(name, tileable, data):
    document = sample(name)
    fixed = {"format", "version", "complete"}
    document[data.draw(st.sampled_from(sorted(document.keys() - fixed)))] = data.draw(json_values)
    assert not ec.check(tileable, document)


@given(st.sets(st.tuples(st.integers(1, 6), st.integers(1, 6)), max_size=3))
def test_joins_against_cutting(primes):
    joined = {*primes, *(size[::-1] for size in primes)}
    sizes = [(m, n) for m in range(1, 15) for n in range(1, 15)]
    for m, n in sizes:
        cuts = [{(k, n), (m - k, n)} for k in range(m)] + [{(m, k), (m, n - k)} for k in range(n)]
        if any(parts <= joined for parts in cuts):
            joined.add((m, n))
    joins = Joins(sorted(primes), 14)
    assert {size for size in sizes if joins.has(*size)} == joined


@pytest.mark.parametrize("pieces", ["T-tetromino", "V-pentomino", "Y-pentomino", "U-pentomino"])
@pytest.mark.parametrize("depth", [1, 2])
def test_edges_against_a_search(pieces, depth):
    shapes = boxes.shapes_of(described(ec.Puzzle("1x1", pieces)))
    lengths = boxes.edge_lengths(shapes, depth, Run())
    for n in range(1, 13):
        further = [(row, column) for row in range(depth + 1, 8) for column in range(1, n + 1)]
        assert lengths.at(n) == bool(ec.solve(ec.Puzzle(f"7x{n}", pieces, optional=further)))
