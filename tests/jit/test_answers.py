"""Small questions that between them run every module of kernels: the check of a new processor.

Counts are published ones, or come from a second engine. Tilings go to the checker.
"""

import importlib
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import exactcover as ec
from exactcover import jit
from exactcover.core.components import strong_components
from exactcover.core.run import Run
from exactcover.engines.frontier import counting, transitions
from exactcover.engines.geometric import matching, pinwheels
from exactcover.engines.search import presolve
from exactcover.jit import build
from tests.questions.test_cards import tried

CASES = {}
PENTOMINOES = ec.Puzzle("3x20", "pentominoes", copies=1)


def runs(*modules):
    def register(case):
        CASES[case] = {f"exactcover.{module}" for module in modules}
        return case

    return register


@runs("engines.bitset.encoding", "engines.bitset.kernel", "engines.dlx.kernel")
def general_searches():
    assert ec.count(PENTOMINOES, engine="bitset") == 8
    assert ec.count(ec.Puzzle("6x6", "domino"), engine="dlx") == 6728


@runs("engines.search.presolve", "core.repeats")
def blocked_options():
    problem, run = ec.Problem([["a", "b"], ["b", "c"], ["c", "d"]]), Run()
    assert run.finish(presolve.without_blocked(problem, run))[1].tolist() == [0, 2]
    with pytest.raises(ec.InvalidInput, match="twice"):
        ec.Problem([["a", "b", "a"]])


@runs("engines.cdcl.kernel")
def clause_learning():
    puzzle = ec.Puzzle("11x14", "domino", rules="tatami")
    assert ec.check(puzzle, ec.prove(puzzle, kind="drup"))


@runs("engines.frontier.kernels")
def sweeps():
    small = transitions.Tuning(few=10, watched=100, sparse_chunk=200, dense_chunk=400, most=800)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transitions, "TUNING", small)
        patch.setattr(counting, "SYMMETRY_WORK", 0)
        patch.setattr(counting, "REVERSAL_WORK", 0)
        square = ec.Puzzle("14x14", "domino")
        assert ec.count(square, engine="frontier") == 112202208776036178000000  # OEIS A004003
        for puzzle, other in (
            (ec.Puzzle("10x10", "Y-pentomino"), "dlx"),
            (ec.Puzzle("8x80", "domino"), "kasteleyn"),  # halves of more than 64 bits
        ):
            assert ec.count(puzzle, engine="frontier") == ec.count(puzzle, engine=other)


@runs("engines.geometric.subsets.kernels")
def sets_of_pieces():
    assert ec.count(ec.Puzzle("4x15", "pentominoes", copies=1), engine="subsets") == 4 * 368
    groups = ec.count(PENTOMINOES, by="orientation", engine="subsets")
    assert groups == ec.count(PENTOMINOES, by="orientation", engine="bitset")


@runs("engines.geometric.kasteleyn.fronts")
def determinants():
    square = ec.Puzzle("16x16", "domino")
    assert ec.count(square, engine="kasteleyn") == 2444888770250892795802079170816  # OEIS A004003
    small = ec.Puzzle("4x4", "domino")
    uses = Counter(placement for tiling in ec.solutions(small) for placement in tiling)
    shares = {placement: Fraction(n, 36) for placement, n in uses.items()}
    assert dict(ec.heatmap(small, engine="kasteleyn")) == shares
    assert ec.check(square, ec.sample(square, engine="kasteleyn"))


@runs("engines.geometric.matching", "core.components")
def matchings():
    puzzle = ec.Puzzle("aztec:40", "domino")
    assert ec.check(puzzle, ec.solve(puzzle, engine="kasteleyn"))
    black = np.arange(50) < 30  # a complete bipartite graph, with ten black vertices to spare
    edges = np.argwhere(black[:, None] & ~black)
    mate = Run().finish(matching.maximum(black, edges, Run())).mate
    assert sorted(mate[black][mate[black] != matching.FREE]) == list(range(30, 50))
    labels = strong_components(np.array([0, 1, 1]), np.array([1, 0, 2]), 3)
    assert labels[0] == labels[1] != labels[2]


@runs("engines.geometric.skyline.kernel", "engines.geometric.pinwheels")
def rectangles():
    assert ec.count(ec.Puzzle("6x6", "domino"), engine="skyline") == 6728
    puzzle = ec.Puzzle("100x100", "7x9,10x11")
    assert ec.check(puzzle, Run().finish(pinwheels.ENGINE.find(puzzle, Run())))


@runs("engines.geometric.memo.kernel", "engines.geometric.beam.kernel", "engines.geometric.greedy")
def searches_for_one_tiling():
    assert ec.solve(ec.Puzzle("5x15", "Y-pentomino"), engine="memo") is None
    for engine, puzzle in {
        "memo": ec.Puzzle("15x15", "Y-pentomino"),
        "beam": ec.Puzzle("6x10", "pentominoes", copies=1),
        "greedy": ec.Puzzle("20x20", "pentominoes", copies=1, optional="all"),
    }.items():
        assert ec.check(puzzle, ec.solve(puzzle, engine=engine))


@runs("engines.partition.kernel", "engines.partition.congruent_kernel")
def cuts():
    assert ec.count(ec.Puzzle("5x5", "pentominoes"), engine="partition") == 4006  # OEIS A172477
    halves = ec.Puzzle("6x6", "18-ominoes")
    assert ec.count(halves) == 80518  # the MGGG Redistricting Lab's table
    assert ec.count(halves.replace(rules="congruent"), distinct=True) == 255  # OEIS A003155
    quarters = ec.Puzzle("4x4", "tetrominoes")
    assert len(list(ec.solutions(quarters, distinct=True, engine="partition"))) == 22


@runs("tessellation.conflicts", "tessellation.corona_kernel", "tessellation.torus_kernel")
def the_plane():
    tiler, other = ec.plane("F-pentomino"), ec.plane("octomino-204")
    assert (tiler.verdict, other.heesch, other.heesch_with_holes) == ("periodic", 1, 2)
    assert ec.check("F-pentomino", tiler)
    assert ec.check("octomino-204", other)


@runs("disassembly.kernel")
def moves():
    soma = ec.load("soma")
    assert ec.check(soma, tiling := ec.solve(soma, apart=True))
    assert len(tiling.moves) == 6


@runs("engines.difficulty")
def cards():
    puzzle = ec.Puzzle("4x5", "domino")
    (card,) = ec.cards(puzzle, 1)
    cells = set(map(tuple, puzzle.board.cells.tolist()))
    cells -= {cell for clue in card.given for cell in clue.cells}
    assert card.difficulty == tried(cells, puzzle.model.placement_of, {"domino": 10})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_the_kernels_give_the_right_answer(case, monkeypatch):
    called = set()

    def noted(module, kernel, *arguments):
        called.add(module)
        return kernel(*arguments)

    for module in CASES[case]:
        scope = vars(importlib.import_module(module))
        loaded = scope["__loaded_kernels__"] or jit._load(module, scope["__kernels__"])
        for name, kernel in loaded.items():
            watched = partial(noted, module, kernel)
            monkeypatch.setitem(scope["__loaded_kernels__"], name, watched)
    case()
    assert called == CASES[case]


def test_every_module_of_kernels_has_a_case():
    assert set().union(*CASES.values()) == set(build.kernel_modules())
