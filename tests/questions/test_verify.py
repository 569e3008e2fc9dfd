import pytest

import exactcover as ec
from exactcover.core.run import Run, at_once
from exactcover.formulas.shipped import FACTS
from exactcover.questions.verify import claims, cross_check
from exactcover.questions.verify import expectations as facts

STRIP = ec.Puzzle("2xN", "domino,L-tromino")
DOMINOES = ec.Puzzle("2xN", "domino")


def verdict(puzzle, formula, span=None, **settings):
    """The first check alone, without the recount by a second engine."""
    return next(claims.check_formula(puzzle, "it", formula, span, Run(**settings)))


def shortened(fact):
    last = fact.first + (1 if fact.question == "tileable" else 2) * (fact.first < 5)
    return fact._replace(reach={name: min(n, last) for name, n in fact.reach.items()})


def test_the_shipped_formulas_hold_for_each_general_engine(monkeypatch):
    monkeypatch.setattr(facts, "FACTS", [shortened(fact) for fact in FACTS])
    result = ec.verify()
    assert result.valid
    assert len(result.checks) == len(FACTS)
    assert all({"dlx", "cpsat", "sat"} <= set(check.engines) for check in result)
    assert not any(check.proved for check in result)


def test_a_named_engine_is_the_only_one_asked():
    result = ec.verify(engine="recurrence")
    assert [(check.valid, check.engines) for check in result] == [(True, ("recurrence",))] * 3


def test_a_wrong_shipped_formula_would_be_caught(monkeypatch):
    wrong = FACTS[0]._replace(cases=lambda n: [(STRIP.at(n), n)])
    monkeypatch.setattr(facts, "FACTS", [wrong])
    result = ec.verify()
    assert not result
    assert result.checks[0].reason == "fails at n = 3: dlx gives 5, not 3"


@pytest.mark.parametrize(
    ("puzzle", "formula", "first"),
    [
        (STRIP, "a(n) = 2*a(n-1) + a(n-3)", 3),
        (STRIP, "a(n+4) = 3a(n+3) - 2a(n+2) + a(n+1) - a(n)", 1),
        (DOMINOES, "fibonacci(n+1)", 1),
        (DOMINOES, "a(n)^2 - a(n-1)*a(n+1) = (-1)^n", 1),
        (DOMINOES, "a(2n) = a(n)^2 + a(n-1)^2", 1),
        (DOMINOES, "a(n) = a(n-20)*a(20) + a(n-21)*a(19)", 21),
        (ec.Puzzle("3x2N", "L-tromino"), "2^n", 1),
        (ec.Puzzle("2xN", "domino", copies="0..3"), "0 for n > 3", 4),
    ],
)
def test_formulas_on_strips_are_proved(puzzle, formula, first):
    check = verdict(puzzle, formula)
    assert (check.valid, check.proved) == (True, True)
    assert check.reason.startswith(f"proved for all n >= {first}:")


@pytest.mark.parametrize(
    ("puzzle", "formula", "span", "n"),
    [
        (STRIP, "a(n) = 2*a(n-1) + a(n-2)", None, 2),
        (STRIP, "a(n) = 2*a(n-1) + a(n-2)", range(4, 9), 4),
        (ec.Puzzle("5x3N", "L-tromino"), "2a(n-1) + 103a(n-2) + 280a(n-3) + 380a(n-4)", None, 4),
        (DOMINOES, "n", range(1, 4), 4),
        (ec.Puzzle("1xN", "monomino,1x30"), "a(n) = a(n-1)", None, 30),
        (DOMINOES, "a(n) + (n-1)(n-2)(n-3)(n-4)", range(1, 5), 5),
        (DOMINOES, "a(n) + floor(n/20)", range(1, 99), 20),
        (ec.Puzzle("aztec:N", "domino"), "2^(2n-1)", None, 3),
    ],
)
def test_the_first_counterexample_is_found_even_past_the_range(puzzle, formula, span, n):
    check = verdict(puzzle, formula, span)
    assert (check.valid, check.proved, check.fails_at) == (False, False, n)


@pytest.mark.parametrize(
    ("puzzle", "formula", "settings"),
    [
        (ec.Puzzle("aztec:N", "domino"), "2^(n*(n+1)/2)", {}),
        (DOMINOES, "a(n) + floor(n/20)", {}),
        (STRIP, "a(n+3) = 2*a(n+2) + a(n)", {"engine": "dlx"}),
    ],
)
def test_agreement_on_a_range_is_not_a_proof(puzzle, formula, settings):
    check = verdict(puzzle, formula, range(1, 4), **settings)
    assert (check.valid, check.proved) == (True, False)
    assert check.reason == "holds for n = 1..3: that is evidence, not a proof"


def test_a_proof_that_is_too_costly_is_not_claimed(monkeypatch):
    monkeypatch.setattr(claims, "_PROOF_WORK", 1)
    with pytest.warns(ec.ExactCoverWarning, match="no proof"):
        check = verdict(DOMINOES, "fibonacci(n+1)", range(1, 4))
    assert (check.valid, check.proved) == (True, False)


def test_expectations_are_confirmed_by_two_engines():
    expect = {"count": "36", "distinct": 9, "tileable": "True", "source": "by listing"}
    result = ec.verify(ec.Puzzle("4x4", "domino", expect=expect))
    assert [check.claim for check in result] == ["count 36", "distinct 9", "tileable true"]
    assert result.valid
    assert all(check.reason.startswith("confirmed by") and check.engines[1:] for check in result)


@pytest.mark.parametrize(
    "expect", [{"count": 35}, {"count": "9" * 5000}, {"distinct": 36}, {"tileable": False}]
)
def test_a_wrong_expectation_fails(expect):
    (check,) = ec.verify(ec.Puzzle("4x4", "domino", expect=expect))
    assert not check.valid
    assert check.reason.startswith("wrong: it is")


def test_engines_that_differ_fail_though_one_gives_what_is_expected(monkeypatch):
    monkeypatch.setattr(cross_check, "again", lambda *_: at_once(cross_check.Answer("dlx", 7)))
    (check,) = ec.verify(ec.Puzzle("4x4", "domino", expect={"count": 36}))
    assert not check.valid
    assert "the engines differ" in check.reason
    assert [check.valid for check in ec.verify(DOMINOES, formula="fib(n+1)")] == [True, False]


def test_the_frontier_is_no_witness_for_the_recurrence():
    count = ec.count(STRIP.at(80))
    (check,) = ec.verify(STRIP.at(80).replace(expect={"count": count}), engine="recurrence")
    assert (check.valid, check.engines) == (True, ("recurrence",))
    assert "alone" in check.reason


def test_a_board_that_only_one_engine_can_hold():
    (check,) = ec.verify(ec.Puzzle(f"1x{10**18}", "domino", expect={"count": 1}))
    assert (check.valid, check.engines) == (True, ("recurrence",))


@pytest.mark.parametrize(
    ("subject", "arguments", "cause"),
    [
        (STRIP.at(3), {}, "nothing to verify"),
        (STRIP.at(3), {"formula": "5"}, "board with N"),
        (STRIP, {"formula": "a(n-9)", "span": range(5)}, "says nothing"),
        (STRIP, {"formula": "1", "span": range(0)}, "not empty"),
        (STRIP, {"formula": "1", "span": range(1, 9, 2)}, "up by 1"),
        (STRIP, {"span": range(3)}, "for a formula"),
        (STRIP.replace(expect={"count": 1}), {}, "one board"),
        (STRIP.at(3).replace(expect=5), {}, "is a mapping"),
        (STRIP.at(3).replace(expect={"cuont": 5}), {}, "did you mean 'count'"),
        (STRIP.at(3).replace(expect={"count": -1}), {}, "whole number"),
        (STRIP.at(3).replace(expect={"count": True}), {}, "whole number"),
        (STRIP.at(3).replace(expect={"tileable": "maybe"}), {}, "true or false"),
    ],
)
def test_bad_questions(subject, arguments, cause):
    with pytest.raises(ec.InvalidInput, match=cause):
        ec.verify(subject, **arguments)
