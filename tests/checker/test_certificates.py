"""The checker accepts what proves, and nothing else."""

import ast
import itertools
import json
import random
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactcover as ec
from exactcover import checker, proofs
from exactcover.checker import certificates, systems
from exactcover.core.run import Run
from exactcover.proofs.checking import described
from exactcover.proofs.presolve import Presolved
from tests import mutations
from tests.puzzling import random_puzzle

SAMPLES = Path(__file__).parent.parent / "samples" / "answers"
FROZEN = {
    "area-1": ec.Puzzle("5x5", "domino"),
    "uncoverable-1": ec.Puzzle("##.#/##../...#", "domino"),
    "weights-1": ec.Puzzle("5x5", "L-tromino", remove=[(1, 2)]),
    "residues-1": ec.Puzzle("4x5", "tetrominoes", copies=1),
    "cases-1": ec.Puzzle("5x8", "Y-pentomino"),
    "residues-period-1": ec.Puzzle("6x6", "T-tetromino"),
    "boundary-1": ec.Puzzle("triangle:9", [{"name": "tribone", "shape": "# # #"}], grid="hex"),
    "frontier-1": ec.Puzzle("5x8", "Y-pentomino"),
    "drup-1": ec.Puzzle("6x6", "domino", remove=[(1, 1), (6, 6)]),
    "drup-problem-1": ec.load(SAMPLES / "impossible.dlx"),
    "tiling-1": ec.Puzzle("2x3", "L-tromino"),
    "options-1": ec.load(SAMPLES / "possible.dlx"),
}


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def certificate(kind, **fields):
    return {"format": "exactcover-certificate", "version": 1, "kind": kind, **fields}


def test_it_imports_only_itself_and_the_standard_library():
    for file in Path(checker.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            names = [node.module] if isinstance(node, ast.ImportFrom) else []
            names += [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                standard = name.split(".")[0] in sys.stdlib_module_names
                assert standard or name.startswith("exactcover.checker"), file


def test_it_knows_the_kinds_that_the_proofs_find():
    assert list(certificates.KINDS) == list(proofs.KINDS)


@pytest.mark.parametrize("name", FROZEN)
def test_the_files_of_version_1_stay_valid(name):
    assert ec.check(FROZEN[name], SAMPLES / f"{name}.json")


def test_it_builds_the_system_that_the_model_compiles():
    for seed in range(200):
        presolved = Presolved(random_puzzle(seed))
        state = systems.State(systems.system_of(described(presolved.subject), Run()))
        names = [state.item(presolved.item_json(item)) for item in range(presolved.problem.n_items)]
        options = [
            state.option(presolved.option_json(j)) for j in range(presolved.problem.n_options)
        ]
        assert sorted(options) == sorted(state.live), seed
        for item, name in enumerate(names):
            assert state.ways(name) == sorted(
                options[j] for j in presolved.problem.columns.row(item)
            )
            low, high = state.bounds(name)
            assert low == presolved.problem.low[item]
            assert (2**31 - 1 if high is None else high) == presolved.problem.high[item]


def test_a_certificate_for_another_puzzle_is_rejected():
    verdict = ec.check(ec.Puzzle("5x5", "L-tromino", remove=[(2, 1)]), sample("weights-1"))
    assert not verdict
    assert "made for another puzzle" in verdict.reason
    assert not ec.check(FROZEN["options-1"], sample("drup-problem-1"))
    assert not ec.check(FROZEN["options-1"], sample("weights-1"))


def test_the_same_puzzle_may_be_written_in_another_way():
    drawn = ec.Puzzle("#.###/#####/#####/#####/#####", [{"name": "L-tromino", "shape": "##/.#"}])
    assert ec.check(drawn, sample("weights-1"))


def test_a_certificate_says_when_it_rests_on_a_filter():
    plain = ec.Puzzle("2x3", "domino")
    across = plain.replace(where=lambda placement: placement.cells[0][0] == placement.cells[1][0])
    proof = ec.prove(across)
    assert proof.to_json()["filter"] is True
    assert "rests on the filter" in proof.reason
    assert "rests on the filter" in ec.check(across, proof).reason
    assert "rests on a filter" in ec.check(plain, proof).reason
    assert not ec.check(plain, proof.to_json() | {"filter": False})


ONE = ec.Problem([["a"]])
TWICE = ec.Problem([["a", "m"], ["b", "m"]], bounds={"m": (0, None)})  # m is item 0
SPARE = ec.Problem([["a", "s"], ["a"]], items=["a"], secondary=["s"])
COLOURED = ec.Problem([{"a": None, "s": 1}, {"b": None, "s": 1}], items="ab", secondary="s")
LEAF = {"kind": "uncoverable", "item": 0}


@pytest.mark.parametrize(
    ("problem", "false_proof", "reason"),
    [
        (ONE, certificate("area", least=1, most=1), "Nothing rules out"),
        (ONE, certificate("area", least=2, most=2), "another area"),
        (ONE, certificate("uncoverable", item=0), "needs 1 of the options and has 1"),
        (ONE, certificate("uncoverable", item=7), "no item 7"),
        (ONE, certificate("weights", weights=[]), "needs a weight of 0"),
        (ONE, certificate("weights", weights=[[0, 1]]), "Option 0 weighs 1"),
        (ONE, certificate("weights", weights=[[0, 1], [0, 0]]), "two weights"),
        (ONE, certificate("weights", weights=[[0, 0.5]]), "not a whole number"),
        (TWICE, certificate("weights", weights=[[0, -1], [1, 1], [2, 1]]), "no upper bound"),
        (COLOURED, certificate("weights", weights=[[0, 1], [1, 1], [2, -1]]), "weighs 1"),
        (ONE, certificate("residues", modulus=0, weights=[[0, 1]]), "at least 2"),
        (ONE, certificate("residues", modulus=2, weights=[[0, 1]]), "not a multiple of 2"),
        (ONE, certificate("residues", modulus=2, weights=[[0, 2]]), "multiple of 2 too"),
        (SPARE, certificate("residues", modulus=2, weights=[[0, 1], [1, 1]]), "differ"),
        (ONE, certificate("cases", options=[], steps=[]), "still open"),
        (ONE, certificate("cases", options=[], steps=[LEAF]), "Step 0"),
        (
            ONE,
            certificate("cases", options=[], steps=[{"kind": "branch", "item": 0, "options": []}]),
            "not exactly the ways",
        ),
        (
            SPARE,
            certificate(
                "cases", options=[0], steps=[{"kind": "branch", "item": 1, "options": [0]}]
            ),
            "is not needed",
        ),
        (
            ONE,
            certificate("cases", options=[0], steps=[{"kind": "split", "option": -1}]),
            "number is -1",
        ),
        (
            ONE,
            certificate("cases", options=[0], steps=[{"kind": "split", "option": 0}, LEAF, LEAF]),
            "Step 1: item 'a' needs 0",
        ),
        (
            ONE,
            certificate("drup", encoding="exactcover-cnf-1", lines=[]),
            "without a contradiction",
        ),
        (ONE, certificate("drup", encoding="exactcover-cnf-1", lines=["0"]), "does not follow"),
        (ONE, certificate("drup", encoding="exactcover-cnf-1", lines=["9 0"]), "not a clause"),
        (ONE, certificate("drup", encoding="another", lines=["0"]), "encoding"),
        (ONE, certificate("hunch"), "no kind"),
    ],
)
def test_a_false_proof_gets_its_reason(problem, false_proof, reason):
    verdict = ec.check(problem, false_proof)
    assert not verdict
    assert reason in verdict.reason


def test_a_case_may_end_in_area():
    puzzle = ec.Puzzle("1x4", [{"name": "a", "shape": "###"}, {"name": "b", "shape": "#.##"}])
    options = [["a", [[1, 1], [1, 2], [1, 3]]], ["b", [[1, 1], [1, 3], [1, 4]]]]
    options.append(["b", [[1, 1], [1, 2], [1, 4]]])
    steps = [{"kind": "branch", "item": ["cell", [1, 1]], "options": [0, 1, 2]}]
    steps += [{"kind": "area", "least": 1, "most": 1}] * 3
    assert ec.check(puzzle, certificate("cases", options=options, steps=steps))
    assert not ec.check(puzzle, certificate("cases", options=options, steps=steps[:-1]))
    assert not ec.check(puzzle, certificate("cases", options=options, steps=[*steps, steps[-1]]))


def test_a_deep_tree_needs_no_recursion():
    n = 3000
    problem = ec.Problem([[i] for i in range(n)], items=range(n + 1))
    steps = [{"kind": "branch", "item": i, "options": [i]} for i in range(n)]
    steps.append({"kind": "uncoverable", "item": n})
    assert ec.check(problem, certificate("cases", options=list(range(n)), steps=steps))


def easier_puzzles(puzzle):
    yield puzzle.replace(optional="all")
    yield puzzle.replace(rules=None, where=None, leave=None)
    yield puzzle.replace(
        pieces=[{"name": p["name"], "shape": p["shape"]} for p in puzzle.keys["pieces"]]
    )
    yield puzzle.replace(
        pieces=[*puzzle.keys["pieces"], {"name": "M", "shape": "#", "copies": "0..2"}]
    )


def test_no_certificate_or_mutation_of_one_is_accepted_where_a_tiling_exists():
    tried = 0
    for seed in range(70):
        puzzle, rng = random_puzzle(seed), random.Random(seed)
        if ec.solve(puzzle):
            continue
        tileable = [each for each in easier_puzzles(puzzle) if ec.solve(each)]
        kinds = (None, "cases", "frontier", "drup")
        found = [mutations.unlabelled(ec.prove(puzzle, kind=kind)) for kind in kinds]
        for proof, other in itertools.product(found, tileable):
            for document in [proof] + [mutations.mutated(proof, rng) for _ in range(5)]:
                assert not ec.check(other, document), (seed, document)
                tried += 1
    assert tried > 500


def test_the_classic_weights_do_not_survive_a_raised_number():
    document = sample("weights-1")
    for number, (_, weight) in enumerate(document["weights"]):
        raised = mutations.replaced(document, ("weights", number, 1), str(int(weight) + 1))
        assert "which is more than 0" in ec.check(FROZEN["weights-1"], raised).reason


SCALARS = st.none() | st.booleans() | st.integers(-3, 9) | st.floats() | st.text(max_size=4)
WORDS = st.sampled_from(["cell", "piece", "branch", "split", "area", "cases", "drup", "d 0", "-1"])
HUGE = st.builds(lambda n: 10**n, st.sampled_from([19, 3999, 5000])) | st.just("9" * 4000)
JSON = st.recursive(
    SCALARS | WORDS | HUGE,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=6,
)


@pytest.mark.parametrize("name", FROZEN)
@given(place=st.integers(0, 10**6), value=JSON)
def test_any_json_gives_a_verdict_or_invalid_input(name, place, value):
    document = sample(name)
    document.pop("subject", None)
    places = list(mutations.paths(document))
    try:
        verdict = ec.check(
            FROZEN[name], mutations.replaced(document, places[place % len(places)], value)
        )
    except ec.InvalidInput:
        return
    assert verdict.reason.endswith(".")
