"""DRUP proofs as files for other checkers."""

import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22

import exactcover as ec
from tests.commands import exactcover

PUZZLE = ec.Puzzle("5x8", "Y-pentomino")


def test_the_drat_file_refutes_the_cnf_file_beside_it(tmp_path):
    """Each line is tested by PySAT's unit propagation, on the clauses as its reader sees them."""
    file = tmp_path / "proof.drat"
    assert exactcover("prove --board 5x8 --pieces Y-pentomino --out", file).code == 0
    formula = CNF(from_file=str(tmp_path / "proof.cnf"))
    header = (tmp_path / "proof.cnf").read_text().splitlines()[1]  # after a comment
    assert header == f"p cnf {formula.nv} {len(formula.clauses)}"
    *lines, last = [line for line in file.read_text().splitlines() if not line.startswith("d")]
    assert (last, len(lines) > 1) == ("0", True)
    with Minisat22(bootstrap_with=formula) as solver:
        for line in lines:
            clause = list(map(int, line.split()[:-1]))
            assert not solver.propagate([-literal for literal in clause])[0]
            solver.add_clause(clause)
        assert not solver.solve()


def test_only_drup_goes_in_a_drat_file(tmp_path):
    file = tmp_path / "proof.drat"
    for line in ("prove --kind cases", "solve"):
        done = exactcover(f"{line} --board 5x8 --pieces Y-pentomino --out", file)
        assert (done.code, "only a certificate of the kind 'drup'" in done.err) == (2, True)
    (tmp_path / "proof.cnf").mkdir()
    with pytest.raises(ec.InvalidInput, match="is another file"):
        ec.save(ec.prove(PUZZLE, kind="drup"), file)
    assert not file.exists()
