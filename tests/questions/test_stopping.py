"""Every question, stopped at many points: what it then claims is held to the true value."""

import json
import threading
import time
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

import exactcover as ec
from exactcover.questions import QUESTIONS
from tests.commands import exactcover

pytestmark = pytest.mark.filterwarnings("ignore::exactcover.ExactCoverWarning")

POINTS = (1, 2, 3, 5, 8, 13)
RINGS = Path(__file__).with_name("linked-rings.yaml")
DOMINOES = ec.Puzzle("8x8", "domino")
TILINGS, CLASSES = 12_988_816, 1_629_189  # OEIS A004003; the classes are by Burnside's lemma
ENDLESS = ec.Puzzle("14x14", "pentominoes", copies="any", remove=[(1, 1)])


class After:
    """An event that is set once the question has looked at it so many times."""

    def __init__(self, looks):
        self.looks, self.thread = looks, threading.get_ident()

    def is_set(self):
        self.looks -= threading.get_ident() == self.thread
        return self.looks < 0


def partials(ask, points=POINTS):
    """What ``ask`` has found at each point, until it finishes."""
    for looks in points:
        try:
            ask(cancel=After(looks), jobs=1)
        except ec.LimitReached as limit:
            yield limit.partial
        else:
            return


def throughout(ask, n_points=8):
    """The whole answer, and what ``ask`` had found at points that are spread over its work."""
    whole = ask(cancel=(never := After(10**9)), jobs=1)
    last = 10**9 - never.looks - 1
    points = sorted({round(last ** (n / (n_points - 1))) for n in range(n_points)})
    found = list(partials(ask, points))
    assert len(found) >= 3
    return whole, found


def weighing(weight):
    return ec.Puzzle("8x8", [{"name": "domino", "weight": weight}])


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset"])
@pytest.mark.parametrize(
    ("puzzle", "options", "truth"),
    [
        (DOMINOES, {}, TILINGS),
        (DOMINOES, {"distinct": True}, CLASSES),
        (DOMINOES, {"mod": 7}, TILINGS % 7),
        (DOMINOES, {"limit": 10**6, "distinct": True}, 10**6),
        (weighing("1/2"), {}, Fraction(TILINGS, 2**32)),
        (weighing("1/2"), {"distinct": True}, Fraction(CLASSES, 2**32)),
        (weighing(0), {}, 0),
        (ec.Puzzle("6x9", [{"name": "domino", "weight": -1}]), {}, -817_991),
        (ec.Puzzle("6x6", "domino", rules="fault-free"), {}, 0),
        (ec.Puzzle("10x13", "domino", rules="tatami"), {}, 0),
        (DOMINOES, {"by": "orientation"}, None),
        (DOMINOES, {"by": "pieces", "distinct": True}, None),
    ],
)
def test_a_stopped_count_is_a_true_bound_or_none(puzzle, options, truth, engine):
    def ask(**settings):
        with suppress(ec.Unsupported):
            found = ec.count(puzzle, engine=engine, **options, **settings)
            assert truth is None or found == truth

    for seen in partials(ask, (1, 2, 4, 7)):
        assert seen is None or (truth is not None and seen <= truth)


def test_a_plain_count_by_search_does_give_a_bound():
    seen = list(partials(lambda **s: ec.count(DOMINOES, engine="dlx", **s)))
    assert 0 < seen[-1] < TILINGS


def test_the_counts_of_smaller_boards_are_no_bound():
    puzzle = ec.Puzzle("9x12", "L-tromino,domino", rules="fault-free", copies="0..3")
    assert {*partials(lambda **s: ec.count(puzzle, **s))} <= {None, 0}
    strip = ec.Puzzle("6xN", "domino,L-tromino")
    assert {*partials(lambda **s: ec.recurrence(strip, distinct=True, **s))} == {None}


@pytest.mark.parametrize("distinct", [False, True])
def test_assemblies_that_do_not_come_apart_are_no_bound(distinct):
    rings = ec.load(RINGS)
    for ask in (ec.count, lambda *a, **k: list(ec.solutions(*a, **k))):
        seen = partials(
            lambda ask=ask, **s: ask(rings, apart=True, distinct=distinct, **s), (0, 5, 30)
        )
        assert {*seen} <= {None, 0}


@pytest.mark.parametrize("distinct", [False, True])
def test_a_stopped_list_has_given_what_it_claims(distinct):
    puzzle = ec.Puzzle("4x9", "domino,L-tromino")
    for looks in (1, 3, 5):
        given = []
        with pytest.raises(ec.LimitReached) as stop:
            given.extend(ec.solutions(puzzle, distinct=distinct, cancel=After(looks), jobs=1))
        assert stop.value.partial == len(given)


def test_the_best_so_far_brackets_the_optimum():
    quilt = ec.Puzzle("11x11", [f"{n}x{n}" for n in range(1, 11)])  # Mrs. Perkins's: A005670
    for best in filter(None, partials(lambda **s: ec.solve(quilt, minimize="pieces", **s))):
        assert best.bound <= 11 <= best.objective == len(best)
        assert best.optimal is False
    board = ec.Puzzle("10x10", "T-tetromino")  # no tiling (Walkup), and 24 pieces fit
    packings = list(partials(lambda **s: ec.pack(board, **s), (1, 2, 5)))
    assert packings
    assert all(each.covered <= 96 <= each.bound and not each.optimal for each in packings)


def test_part_of_a_map_of_holes_is_true():
    puzzle = ec.Puzzle("8x8", "I-tromino")
    works = {(3, 3), (3, 6), (6, 3), (6, 6)}  # Golomb
    maps = list(partials(lambda **s: ec.holes(puzzle, **s)))
    assert maps
    assert all({*each.cells} <= works <= {*each.cells, *each.undecided} for each in maps)


def test_part_of_a_theorem_is_true():
    for theorem in filter(None, partials(lambda **s: ec.sizes("L-tromino", **s), (1, 8, 40))):
        for m, n in [(2, 3), (3, 3), (3, 5), (5, 6), (5, 9), (4, 4)]:
            truth = m * n % 3 == 0 and not (m == 3 and n % 2)  # Chu and Johnsonbaugh
            assert theorem.tileable(m, n) in (None, truth)


@pytest.mark.parametrize(
    "ask",
    [
        lambda **s: ec.sample(DOMINOES, engine="dlx", **s),
        lambda **s: ec.heatmap(DOMINOES, engine="dlx", **s),
        lambda **s: ec.solve(ec.Puzzle("10x10", "T-tetromino"), engine="dlx", **s),
        lambda **s: ec.prove(ec.Puzzle("5x8", "Y-pentomino"), kind="cases", **s),
        lambda **s: ec.estimate(DOMINOES, **s),
    ],
)
def test_an_engines_count_is_no_answer_to_another_question(ask):
    assert {*partials(ask, (1, 3, 5))} == {None}


def test_the_cards_so_far_have_one_completion_each():
    puzzle = ec.Puzzle("3x4", "domino,L-tromino")
    _, found = throughout(lambda **s: ec.cards(puzzle, 4, **s))
    assert len({len(cards) for cards in found if cards}) > 1
    for card in (card for cards in found for card in cards or ()):
        assert ec.count(card.puzzle, engine="dlx") == 1


@pytest.mark.parametrize(
    ("subjects", "formula"),
    [
        ([ec.Puzzle("4x4", "domino", expect={"count": n, "distinct": 9}) for n in (36, 35)], None),
        ([ec.Puzzle("2xN", "domino")], "a(n) = a(n-1) + a(n-2) + (n = 9)"),
        ([ec.Puzzle("NxN", "domino")], "(n mod 2 = 0) * 2^(n/2) * (1 + 8*(n = 4))"),
    ],
)
def test_a_stopped_verification_gives_true_checks_and_no_verdict(subjects, formula):
    whole, found = throughout(lambda **s: ec.verify(*subjects, formula=formula, **s))
    assert not whole
    for part in found:
        assert not hasattr(part, "valid")
        assert all(check in whole.checks for check in part or ())


def test_a_stopped_check_gives_no_verdict():
    small, notched = (
        ec.Puzzle("3x4", "domino,L-tromino"),
        ec.Puzzle("5x5", "L-tromino", remove="1,2"),
    )
    lines = [json.dumps({"tiling": tiling.to_json()}) for tiling in ec.solutions(small, limit=9)]
    most = {"tiling": ec.solve(small, maximize="pieces").to_json(), "objective": "6"}
    for subject, answer, is_valid in [
        (small, "\n".join([*lines, lines[0]]), False),
        (small, most | {"goal": "minimize pieces", "optimal": True}, False),
        (notched, ec.prove(notched, kind="cases"), True),
        ("L-tromino", ec.sizes("L-tromino"), True),
    ]:
        whole, found = throughout(partial(ec.check, subject, answer))
        assert (whole.valid, {*found}) == (is_valid, {None})


@pytest.mark.parametrize("to", ["dlx", "cnf", "lp"])
def test_a_stopped_export_gives_no_part_of_a_problem(to, monkeypatch):
    monkeypatch.setattr("exactcover.questions.export._LINES", 10)
    _, found = throughout(partial(ec.export, DOMINOES, to))
    assert {*found} == {None}


@pytest.mark.parametrize("name", ["a.svg", "a.stl"])
def test_a_stopped_make_leaves_the_file_as_it_was(name, tmp_path):
    _, found = throughout(partial(ec.make, ec.load("pentominoes-6x10"), tmp_path / name), 5)
    made = (tmp_path / name).read_bytes()
    ec.make(ec.load("pentominoes-6x10"), tmp_path / name)
    assert ({*found}, [file.read_bytes() for file in tmp_path.iterdir()]) == ({None}, [made])


@pytest.mark.parametrize("piece", ["octomino-204", "hexahex-42", "hat"])
def test_part_of_an_answer_on_the_plane_is_true(piece):
    whole, found = throughout(partial(ec.plane, piece, effort=0.1))
    for part in (part for part in found if part is not None):
        assert part.verdict == "undecided"
        assert whole.verdict != "none" or part.coronas <= whole.heesch_with_holes
        assert ec.check(piece, part)


def test_the_pieces_so_far_have_their_own_answers_on_the_plane():
    whole, found = throughout(partial(ec.plane, "heptominoes", each=True))
    assert any(found)
    for part in filter(None, found):
        assert [each.to_json() for each in part] == [each.to_json() for each in whole[: len(part)]]


def test_the_command_gives_no_false_bound():
    line = "count --board 8x8 --pieces '[{name: domino, weight: 1/2}]' --engine dlx --time-limit .2"
    assert "at least" not in exactcover(line).err
    assert "at_least" not in exactcover(line, "--json").json


@pytest.mark.parametrize("name", [name for name, entry in QUESTIONS.items() if entry.public])
def test_every_question_takes_cancel_and_progress(name, tmp_path):
    small = ec.Puzzle("4x4", "domino")
    arguments = {
        "check": [small, ec.solve(small)],
        "rank": [small, ec.solve(small)],
        "export": [small, "dlx"],
        "make": [small, tmp_path / "a.svg"],
        "recurrence": [ec.Puzzle("4xN", "domino")],
        "sizes": ["domino"],
        "verify": ["soma"],
    }.get(name, [small])
    cancel, records = threading.Event(), []
    cancel.set()
    with pytest.raises(ec.LimitReached, match="cancelled") as stop:
        list(getattr(ec, name)(*arguments, cancel=cancel, progress=records.append))
    assert stop.value.limit == "cancel"
    assert isinstance(records[0], ec.Progress)


def test_progress_goes_on_and_can_cancel():
    cancel, records = threading.Event(), []

    def watch(record):
        records.append((record, threading.get_ident()))
        if len(records) == 4:
            cancel.set()

    with pytest.raises(ec.LimitReached, match="cancelled"):
        ec.count(ENDLESS, engine="dlx", cancel=cancel, progress=watch)
    times = [record.seconds for record, _ in records]
    assert times == sorted(times)
    assert records[-1][0].engine == "dlx"
    assert all(record.fraction is None or 0 <= record.fraction <= 1 for record, _ in records)
    assert {thread for _, thread in records} == {threading.get_ident()}


def test_cancel_reaches_code_that_never_looks():
    def slow(placement):
        time.sleep(0.01)
        cancel.set()
        return True

    cancel = threading.Event()
    with pytest.raises(ec.LimitReached, match="cancelled"):
        ec.count(ENDLESS.replace(where=slow), cancel=cancel)
