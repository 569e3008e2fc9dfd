"""`prove`: the classic impossibilities, and agreement with `solve`."""

import pickle
import threading

import pytest

import exactcover as ec
from exactcover.core.run import Run
from exactcover.proofs import KINDS, boundary, cases, drup, frontier, weights
from exactcover.questions import prove
from exactcover.questions.declaration import within
from tests.brute import brute_solutions, random_problem
from tests.puzzling import brute_tilings, random_puzzle

COMPLETE = {"cases", "frontier", "drup"}
FIVE = ec.Puzzle("5x5", "L-tromino", remove=[(1, 2)])


def mutilated(n):
    return ec.Puzzle(f"{n}x{n}", "domino", remove=[(1, 1), (n, n)])


def test_five_by_five_gets_the_nine_marked_squares():
    proof = ec.prove(FIVE)
    assert proof.marks == {(row, column): 1 for row in (1, 3, 5) for column in (1, 3, 5)}
    assert proof.argument == (
        "Look at the 9 marked cells. Wherever it lies, no L-tromino covers more than 1 marked "
        "cell. The 24 cells take 8 pieces, and together these cover at most 8 marked cells, not 9. "
        "So there is no tiling."
    )


@pytest.mark.parametrize("n", [8, 100])
def test_the_mutilated_chessboard_gets_its_two_colours(n):
    proof = ec.prove(mutilated(n))
    assert {(row + column) % 2 for row, column in proof.marks} == {1}
    assert f"number {n * n // 2} and the others {n * n // 2 - 2}" in proof.reason


@pytest.mark.parametrize(
    ("puzzle", "kind"),
    [
        (ec.Puzzle("5x5", "domino"), "area"),
        (ec.Puzzle("##.#/##../...#", "domino"), "uncoverable"),
        (ec.Puzzle("3x3", ["monomino", {"name": "1x4", "copies": 1}]), "uncoverable"),
        (FIVE, "weights"),
        (mutilated(8), "weights"),
        (ec.Puzzle("8x8", "straight-tromino", remove=[(1, 1)]), "weights"),
        (ec.Puzzle("10x10", "I-tetromino"), "weights"),
        (ec.Puzzle("6x6x6", "1x2x4"), "weights"),
        (ec.Puzzle("3x7", "L-tromino"), "weights"),
        (ec.Puzzle("10x10", "T-tetromino"), "residues"),
        (ec.Puzzle("10x10", "L-tetromino"), "residues"),
        (ec.Puzzle("4x5", "tetrominoes", copies=1), "residues"),
        (ec.Puzzle("5x8", "Y-pentomino"), "cases"),
        (ec.Puzzle("8x10", "T-tetromino"), "cases"),
    ],
)
def test_the_simplest_kind_comes_first(puzzle, kind):
    proof = ec.prove(puzzle)
    assert proof.kind == kind
    assert ec.check(puzzle, proof)


@pytest.mark.parametrize(
    ("puzzle", "kinds"),
    [
        (FIVE, {"weights", *COMPLETE}),
        (ec.Puzzle("10x10", "T-tetromino"), {"residues", "boundary", *COMPLETE}),
        (ec.Puzzle("5x8", "Y-pentomino"), COMPLETE),
        (ec.Puzzle("8x10", "T-tetromino"), COMPLETE),
        (ec.Puzzle("##.#/##..", "domino"), set(KINDS)),
    ],
)
def test_each_kind_can_be_asked_for(puzzle, kinds, monkeypatch):
    monkeypatch.setattr(boundary, "_MOST_WORK", 300_000)
    for kind in KINDS:
        if kind in kinds:
            assert ec.prove(puzzle, kind=kind).kind == kind
        else:
            with pytest.raises(ec.Unsupported, match=f"no tiling, but no certificate .* '{kind}'"):
                ec.prove(puzzle, kind=kind)


def test_exactly_one_of_solve_and_prove_succeeds_on_a_thousand_puzzles():
    kinds = set()
    for seed in range(1000):
        puzzle = random_puzzle(seed)
        tiling, proof = ec.solve(puzzle), ec.prove(puzzle)
        assert (tiling is None) != (proof is None), seed
        assert ec.check(puzzle, tiling or proof), seed
        kinds.add(proof and proof.kind)
    assert kinds == {None, *KINDS} - {"boundary", "frontier", "drup"}


@pytest.mark.parametrize(
    ("make", "brute"), [(random_puzzle, brute_tilings), (random_problem, brute_solutions)]
)
def test_the_complete_kinds_agree_with_brute_force(make, brute):
    for seed in range(80):
        subject = make(seed)
        possible = bool(list(brute(subject)))
        for kind in (None, *sorted(COMPLETE)):
            assert (ec.prove(subject, kind=kind) is None) == possible, (seed, kind)


def test_a_tiling_means_none_whatever_the_kind():
    assert all(ec.prove(ec.Puzzle("4x4", "T-tetromino"), kind=kind) is None for kind in KINDS)


def test_a_huge_board_with_a_construction_is_not_compiled():
    puzzle = ec.Puzzle("256x256", "L-tromino", remove=[(1, 2)])
    assert ec.prove(puzzle) is None
    assert "model" not in vars(puzzle)


def test_a_tree_that_is_too_large_gives_way_to_the_sat_solver(monkeypatch):
    def endless(subject, run):
        while True:
            yield 100_000

    monkeypatch.setattr(cases, "refute", endless)
    assert ec.prove(ec.Puzzle("5x8", "Y-pentomino")).kind == "frontier"
    monkeypatch.setattr(frontier, "refute", endless)
    assert ec.prove(ec.Puzzle("5x8", "Y-pentomino")).kind == "drup"


def test_a_proof_that_the_checker_refuses_is_never_returned(monkeypatch):
    other = ec.prove(ec.Puzzle("3x3", "domino"))
    monkeypatch.setattr(prove.proofs, "obvious", lambda subject: other)
    with pytest.raises(ec.ExactCoverError, match="the checker refuses"):
        ec.prove(FIVE)


def test_a_named_engine_gives_the_verdict_or_declines():
    assert ec.prove(FIVE, engine="dlx").kind == "weights"
    with pytest.raises(ec.Unsupported, match="kasteleyn"):
        ec.prove(FIVE, engine="kasteleyn")
    with pytest.raises(ec.InvalidInput, match="did you mean 'weights'"):
        ec.prove(FIVE, kind="wieghts")


@pytest.mark.parametrize("method", [weights, cases, frontier, boundary, drup])
def test_each_method_obeys_the_limits(method):
    puzzle = ec.Puzzle("16x18", "T-tetromino")
    for settings, limit in (({"time_limit": 0}, "time"), ({"memory_limit": 1000}, "memory")):
        run = Run(**settings)
        with pytest.raises(ec.LimitReached) as stop:
            run.finish(method.refute(puzzle, run))
        assert stop.value.limit == limit


def test_a_hopeless_refutation_can_be_cancelled():
    run = Run()
    threading.Timer(0.3, lambda: setattr(run.report, "cancelled", True)).start()
    with pytest.raises(ec.LimitReached):
        within(run, ec.prove)(mutilated(24), kind="drup")


def test_a_certificate_can_be_pickled():
    proof = ec.prove(FIVE)
    copy = pickle.loads(pickle.dumps(proof))
    assert (copy.to_json(), copy.marks, str(copy)) == (proof.to_json(), proof.marks, str(proof))
