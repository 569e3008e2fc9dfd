"""The automaton against a count of the whole compiled board, on every grid and feature."""

import random
from functools import cache
from unittest.mock import Mock

import pytest

from exactcover.core import child
from exactcover.core.errors import LimitReached, Unsupported
from exactcover.core.run import Run
from exactcover.engines.geometric import recurrence
from exactcover.engines.geometric.recurrence.counter import StripCounter
from exactcover.tiling.puzzle import Puzzle

SHAPES = {
    "square": ["#", "##", "###", "##/#.", "#.#", "##/##", "###/.#.", "##./.##", "#./.#", "###/#.."],
    "cube": ["#", "##", "##/#.", "###"],
    "hex": ["#", "#.#", "#.#/.#.", "#.#.#", "#.#../...#."],
    "triangle": ["#", ".#", "##", "###", "#/#", "####"],
}


def plain_count(puzzle):
    """Cover the first open cell in every way, keeping each item within its bounds."""
    model = puzzle.gap_model
    problem, n_cells = model.problem, len(model.cells)
    options, columns = list(problem.rows.lists()), list(problem.columns.lists())
    low, high = problem.low.tolist(), problem.high.tolist()
    last_cell = [max((min(options[j]) for j in column), default=0) for column in columns]

    @cache
    def count(cell, uses):
        used = dict(uses)
        if cell == n_cells:
            return all(used.get(i, 0) >= low[i] for i in range(n_cells, len(low))) + 0
        ways = [[]] if cell in used else [options[j] for j in columns[cell]]
        total = 0
        for way in (way for way in ways if min(way, default=cell) == cell):
            after = used | {item: used.get(item, 0) + 1 for item in way}
            if all(after[item] <= high[item] for item in way):
                kept = [
                    (i, times)
                    for i, times in after.items()
                    if (i > cell if i < n_cells else last_cell[i] > cell or low[i])
                ]
                total += count(cell + 1, frozenset(kept))
        return total

    return count(0, frozenset())


def random_family(seed):
    rng = random.Random(seed)
    grid = rng.choice(["square", "square", "cube", "hex", "triangle"])
    across = [1, rng.randint(1, 3)] if rng.random() < 0.5 else [2, rng.randint(1, 2)]
    across = across if grid == "cube" else [rng.choice([1, 2, 2, 3, 3, 4])]
    axis = rng.randint(0, len(across))
    length = rng.choice(["N", "N", "N", "2N", "N+1", "2N+1", "N+2"])
    keys = {"grid": grid}
    if grid != "cube" and rng.random() < 0.3 and (grid == "square" or across[0] % 2 == 0):
        keys["wrap"] = "rows" if axis else "columns"
    if "+" in length and rng.random() < 0.5:
        keys["remove"] = [(1,) * (len(across) + 1)]
    if rng.random() < 0.2:
        keys["optional"] = "all"
    if rng.random() < 0.3:
        keys["rules"] = rng.choice(["tatami", "no-touch"]) if grid == "square" else "no-touch"
    pieces = [
        {
            "shape": shape.split("/"),
            "copies": rng.choice(["any"] * 6 + ["0", "1", "0..2", "2..any"]),
            "orientations": rng.choice(["all", "all", "rotations", "fixed"]),
        }
        for shape in rng.choices(SHAPES[grid], k=rng.randint(1, 3 if max(across) < 3 else 2))
    ]
    board = "x".join(map(str, [*across[:axis], length, *across[axis:]]))
    return Puzzle(board, pieces, **keys)


def count(puzzle, mod=None, **settings):
    run = Run(**settings)
    return run.finish(recurrence.ENGINE.count(puzzle, run, mod))


@pytest.mark.parametrize("seed", range(120))
def test_random_strips_agree_with_a_plain_count(seed):
    family = random_family(seed)
    run = Run()
    counter = StripCounter(family, run)
    expected = [plain_count(family.at(n)) for n in range(4 if counter.strip.step > 1 else 6)]
    assert [run.finish(counter.count(n)) for n in range(len(expected))] == expected
    assert count(family.at(3)) == expected[3]


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("3x2N+1", {"pieces": "domino", "remove": [(1, 1)]}),
        ("Nx3", {"pieces": "domino,L-tromino", "wrap": "columns"}),
        ("3xN", {"pieces": "monomino,domino", "rules": "tatami"}),
        ("4xN", {"pieces": "squares"}),
        ("2xN", {"pieces": "monomino,domino,L-tromino", "rules": "no-touch", "optional": "all"}),
        ("2xN", {"pieces": ["domino", {"name": "monomino", "copies": 2}]}),
        ("Nx2", {"pieces": [{"shape": "#.#"}], "grid": "hex"}),
        ("2x3N+1", {"pieces": [{"shape": "##"}, {"shape": "#"}], "grid": "triangle"}),
    ],
)
def test_the_recurrence_goes_on_to_give_the_counts(board, keys):
    family, run = Puzzle(board, **keys), Run()
    found = run.finish(StripCounter(family, run).recurrence())
    counts = [plain_count(family.at(n)) for n in range(max(len(found.terms), found.start + 5))]
    assert list(found.terms) == counts[: len(found.terms)]
    for n in range(found.start, len(counts)):
        assert counts[n] == sum(c * counts[n - 1 - i] for i, c in enumerate(found.coefficients))


def test_a_strip_that_cannot_be_laid_out_is_counted_modulo_anything():
    def times(a, b):
        columns = list(zip(*b, strict=True))
        return [[sum(map(int.__mul__, row, c)) % whole for c in columns] for row in a]

    moduli = [1, 2, 12, 10**9 + 7, 2**64, 10**40]
    whole, length = 12 * (10**9 + 7) * 2**64 * 10**40, 10**18
    power = step = [[2, 0, 1], [1, 0, 0], [0, 1, 0]]
    for bit in bin(length)[3:]:
        power = times(times(power, power), step) if bit == "1" else times(power, power)
    expected = 2 * power[2][0] + power[2][1] + power[2][2]
    for board in (f"2x{length}", f"{length}x2"):
        puzzle = Puzzle(board, "domino,L-tromino")
        assert [count(puzzle, mod) for mod in moduli] == [expected % mod for mod in moduli]


def test_counts_pass_64_bits_and_4300_digits():
    terms = [1, 1, 2]
    while len(terms) <= 15_000:
        terms.append(2 * terms[-1] + terms[-3])
    for n in (57, 58, 15_000):
        assert count(Puzzle(f"2x{n}", "domino,L-tromino")) == terms[n]


def test_a_count_too_long_for_memory_is_refused_but_a_slow_one_is_not():
    with pytest.raises(LimitReached, match=r"over 10\^17 digits.*mod=") as caught:
        count(Puzzle(f"2x{10**18}", "domino,L-tromino"))
    assert caught.value.limit == "memory"
    n = 10**300
    pair = ["domino", {"name": "monomino", "copies": 2}]
    assert count(Puzzle(f"1x{2 * n + 2}", pair), memory_limit="1M") == (n + 2) * (n + 1) // 2


def test_a_long_power_in_a_child_process_is_the_same(monkeypatch):
    monkeypatch.setattr(child, "call", call := Mock(wraps=child.call))
    puzzle, prime = Puzzle("2x20000000", "domino"), 10**9 + 7
    assert count(puzzle) % prime == count(puzzle, mod=prime)
    call.assert_called_once()


def test_a_wide_strip_stops_at_the_limits():
    puzzle = Puzzle("40x1000000", "tetrominoes")
    with pytest.raises(LimitReached, match="memory"):
        count(puzzle, memory_limit="2M")
    with pytest.raises(LimitReached, match="time"):
        count(puzzle, time_limit=0.05)


@pytest.mark.parametrize(
    ("board", "keys", "expected"),
    [
        ("0x7", {}, 1),
        ("0x0", {}, 1),
        ("0x7", {"copies": 1}, 0),
        ("2x2", {"copies": 2}, 2),
        ("1x9", {"pieces": "2x2"}, 0),
        ("####/####", {}, 5),
        ("2x6", {"wrap": "rows"}, 13),
        ("4x4", {"remove": [(1, 1), (4, 4)]}, 0),
        ("3x3", {"remove": [(2, 2)]}, 2),
        ("1x400", {"pieces": "1x200,1x100"}, 5),
    ],
)
def test_odd_boards(board, keys, expected):
    assert count(Puzzle(board, **{"pieces": "domino", **keys})) == expected


@pytest.mark.parametrize(
    ("board", "keys", "word"),
    [
        ("NxN", {}, "not a strip"),
        ("aztec:N", {}, "not a strip"),
        ("aztec:3", {}, "not a rectangle"),
        ("Nx2", {"wrap": "mobius"}, "mobius"),
        ("MxN", {}, "not a strip"),
        ("4x4", {"wrap": "both", "remove": [(1, 1), (1, 2)]}, "remove"),
        ("2xN", {"pieces": "rectangles"}, "depend on the length"),
        ("2x9", {"pieces": "rectangles"}, "depend on the length"),
        ("2xN", {"pieces": "1xN"}, "depend on the length"),
        ("2xN", {"pieces": "squares", "copies": "1..any"}, "depend on the length"),
        ("2xN", {"rules": "fault-free"}, "fault-free"),
        ("2xN", {"rules": "maximal", "optional": "all"}, "maximal"),
        ("2xN", {"remove": [(1, 1)]}, "remove"),
        ("2x900", {"remove": [(1, 800)]}, "remove"),
        ("2x9", {"optional": [(1, 1)]}, "optional"),
        ("2x9", {"copies": 5000}, "copies"),
        ("2x9", {"given": [{"piece": "domino", "cells": [(1, 1), (1, 2)]}]}, "given"),
        ("2x9", {"leave": [[(1, 1), (1, 2)]]}, "leave"),
        ("2x9", {"where": bool}, "where"),
        ("2x9", {"pieces": [{"name": "domino", "covers": [(1, 1)]}]}, "covers"),
        ("2x9", {"pieces": [{"name": "domino", "within": [(1, 1), (1, 2)]}]}, "within"),
        ("BW/WB", {"pieces": [{"shape": "BW"}], "legend": {"colours": "BW"}}, "colours"),
        ("2000x3000", {}, "wide"),
    ],
)
def test_what_is_not_honoured_is_declined_by_name(board, keys, word):
    puzzle = Puzzle(board, **{"pieces": "domino", **keys})
    assert word in recurrence.ENGINE.declines(puzzle, "count", Run())
    with pytest.raises(Unsupported, match=word):
        count(puzzle)


def test_it_is_preferred_for_long_strips_only():
    def preferred(board, pieces):
        return recurrence.beats_frontier(Puzzle(board, pieces))

    assert preferred(f"2x{10**18}", "domino")
    assert preferred(f"{10**9}x5", "pentominoes")
    assert preferred("3x20", "domino,L-tromino")
    assert not preferred("12x12", "L-tromino")
    assert not preferred("30x100", "domino")
    assert not recurrence.beats_frontier(Puzzle("3x20", "pentominoes", copies=1))
