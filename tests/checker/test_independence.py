"""A bug planted in a prover is caught by the checker, and one in the checker misleads no prover."""

import inspect
from importlib import import_module

import pytest

import exactcover as ec
from exactcover import proofs
from exactcover.checker import drup, systems
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import Run
from exactcover.proofs import checking, families
from exactcover.proofs import drup as prover
from exactcover.proofs.presolve import Presolved
from tests.brute import random_problem
from tests.puzzling import random_puzzle

TRIANGLE = ec.Puzzle("triangle:9", [{"name": "tribone", "shape": "# # #"}], grid="hex")


@pytest.fixture
def plant(monkeypatch):
    def plant(place, old, new):
        """Change the source of one function, wherever it has been imported."""
        module, _, path = place.partition(":")
        function = import_module(f"exactcover.{module}")
        for name in path.split("."):
            function = getattr(function, name)
        source, made = inspect.getsource(function), {}
        assert old in source
        text = "from __future__ import annotations\n" + "if 1:\n" * source.startswith(" ")
        exec(text + source.replace(old, new), function.__globals__, made)
        monkeypatch.setattr(function, "__code__", made[name].__code__)

    return plant


def found(puzzle, kind):
    """The prover's document, not yet checked."""
    if puzzle.family:
        return families.certificate(puzzle, Run(), kind).to_json()
    return Run().finish(proofs.refute(puzzle, Run(), [kind])).to_json()


@pytest.mark.parametrize(
    ("puzzle", "kind", "bug"),
    [
        (
            ec.Puzzle("4x4", "T-tetromino"),
            "frontier",
            ("engines.frontier.plan:plan_of", "want = due & ~clashes", "want = due * 0"),
        ),
        (
            ec.Puzzle("4x4", "T-tetromino"),
            "drup",
            ("engines.cdcl.solver:_limits", "high[capped]", "high[capped] * 0"),
        ),
        (
            ec.Puzzle("4x4", "T-tetromino"),
            "boundary",
            ("proofs.boundary:_outline", "return loop", "return loop[len(cells) > 4 :]"),
        ),
        (
            ec.Puzzle("2x3N+90", "L-tromino"),
            "colouring",
            ("proofs.periodic:Colouring.excludes", "!= removed", "== removed"),
        ),
        (
            ec.Puzzle("2xN", "1x20"),
            "strip",
            (
                "engines.geometric.recurrence.moves:MoveTable._read",
                "moves *= int(",
                "moves *= 0 * int(",
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_proof_from_a_broken_prover_is_refused(puzzle, kind, bug, plant):
    assert ec.prove(puzzle) is None
    plant(*bug)
    assert not ec.check(puzzle, found(puzzle, kind))


@pytest.mark.parametrize(
    "bug",
    [
        ("proofs.strips:Automaton.__init__", "self._states == 0", "self._states < 0"),
        ("proofs.rectangles:Rectangles.joins", "[:size]", "[:size] | (m == 5)"),
        ("proofs.rectangles:Rectangles._exclusions", "_is(one, width)", "(one.first <= width + 2)"),
        ("proofs.periodic:colourings", "[[1]], area", "[[1]], 2 * area"),
    ],
    ids=lambda bug: bug[0],
)
def test_a_false_theorem_from_a_broken_search_is_refused(bug, plant):
    plant(*bug)
    with pytest.raises(ec.ExactCoverError, match="a bug"):
        ec.sizes("L-tromino", up_to=12)


@pytest.mark.parametrize(
    ("tileable", "impossible", "kind", "bug"),
    [
        (
            ec.Puzzle("4x4", "T-tetromino"),
            ec.Puzzle("4x4", "S-tetromino"),
            "frontier",
            ("checker.frontier:_Sweep._close", ">= least", "> least"),
        ),
        (
            ec.Puzzle("4x4", "T-tetromino"),
            ec.Puzzle("4x4", "S-tetromino"),
            "drup",
            ("checker.drup:_between", "yield uses", "yield uses[:1]"),
        ),
        (
            TRIANGLE.replace(board="# # #"),
            TRIANGLE,
            "boundary",
            ("checker.boundary:check", '"the region", limits)', '"", limits)[1:]'),
        ),
        (
            ec.Puzzle("3x2N+1", "I-tromino"),
            ec.Puzzle("3x2N+1", "L-tromino"),
            "strip",
            ("checker.boxes:Cycle.first_of", "filter(self.at, self.places(side))", "iter(())"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_checker_is_contradicted_by_the_provers(tileable, impossible, kind, bug, plant):
    forged = {key: value for key, value in found(impossible, kind).items() if key != "subject"}
    if kind == "boundary":
        forged["cell"] = [1, 1]
        forged["moves"] = [move | {"cell": [1, 1]} for move in forged["moves"]]
    assert not ec.check(tileable, forged)
    plant(*bug)
    assert ec.check(tileable, forged)
    with pytest.raises((proofs.Solvable, NoAnswer)):
        found(tileable, kind)


@pytest.mark.parametrize(
    "bug",
    [
        ("proofs.margins:Boards.by_cuts", "return found", "return found | (m * n == 15)"),
        ("proofs.margins:ByColouring.excludes", "a.first, c.first", "a.first, c.first + 1"),
        ("proofs.conditions:_Cover._options", "{x % k}", "{(x + 1) % k}"),
        ("checker.missing:_Table._by_cuts", "bits << k", "bits << k + 1"),
    ],
    ids=lambda bug: bug[0],
)
def test_a_bug_on_either_side_stops_a_theorem_with_a_missing_cell(bug, plant):
    plant(*bug)
    with pytest.raises(ec.ExactCoverError, match="a bug"):
        ec.sizes("I-tromino", missing=True, up_to=7)


def test_a_broken_checker_changes_no_theorem_but_refuses_it(plant):
    plant("checker.theorems:Joins.has", ">> n & 1", ">> n + 1 & 1")
    with pytest.raises(ec.ExactCoverError, match="a bug"):
        ec.sizes("L-tromino")


def with_rules(seed):
    rules = ["maximal", "fault-free", "maximal,no-touch", "fault-free,tatami", "no-touch"][seed % 5]
    pieces = ["domino", {"name": "L-tromino", "copies": ["0..1", "1..", 2][seed % 3]}]
    given = [{"piece": "domino", "cells": [[2, 2], [2, 3]]}] * (seed % 2) or None
    return ec.Puzzle("4x5", pieces, optional="all", rules=rules, given=given)


@pytest.mark.parametrize(
    ("make", "cases"), [(random_puzzle, 150), (random_problem, 150), (with_rules, 30)]
)
def test_both_sides_write_the_same_clauses(make, cases):
    for seed in range(cases):
        plain = checking.described(subject := make(seed))
        system = plain if make is random_problem else systems.system_of(plain, Run())
        own = [list(dict.fromkeys(clause)) for clause in prover.clauses(Presolved(subject), {})]
        assert own == list(drup.clauses(systems.State(system), Run())), seed
