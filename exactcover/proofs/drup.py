"""A DRUP refutation of the clauses that docs/certificates.md specifies, by the `cdcl` engine.

That engine propagates an item's bounds directly. Unit propagation on the item's clauses forces the
same literals, so what it learns follows from them.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TypeAlias

from exactcover.core.messages import counted
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines.cdcl.solver import solver_of
from exactcover.proofs import KINDS, Solvable
from exactcover.proofs.documents import Words, certificate
from exactcover.proofs.presolve import Presolved, presolve
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.subjects import Subject

Numbering: TypeAlias = dict[int | tuple[int, int], int]  # an option, or an item with a colour

_ENTRY_WORK = 3  # to write the clauses; charged in advance, so a large problem's other kinds lead
_CLAUSE_BYTES = 400  # in the checker
_MOST_PAIRWISE = 24  # uses of an item; the encoding is frozen
_LEMMA_BYTES = 1000  # as text, and in the checker


def refute(subject: Subject, run: Run) -> Steps[Certificate]:
    """Raises `Solvable` if there is a solution."""
    presolved = yield from presolve(subject)
    problem = presolved.problem
    yield _ENTRY_WORK * len(problem.rows.values)
    solver = yield from solver_of(problem, run, proves=True)
    if (yield from solver.solution()) is not None:
        raise Solvable
    lemmas = solver.lemmas()
    run.reserve(len(lemmas) * _LEMMA_BYTES, "the refutation")
    numbering: Numbering = {}
    n_clauses = 0
    for n_clauses, _ in enumerate(clauses(presolved, numbering), 1):
        if n_clauses % 8192 == 0:
            run.reserve(n_clauses * _CLAUSE_BYTES, "the clauses")
            run.check()
    variables = [numbering[name] for name in (*range(problem.n_options), *solver.colours)]
    texts = [f"{sign}{variable} " for variable in variables for sign in ("", "-")]
    lines = [
        f"{'' if is_new else 'd '}{''.join(texts[literal] for literal in literals)}0"
        for is_new, literals in [*lemmas, (True, [])]
    ]
    fields = {"encoding": "exactcover-cnf-1", "lines": lines}
    return certificate(subject, "drup", _words(subject, n_clauses, lines), fields.copy)


def clauses(presolved: Presolved, numbering: Numbering) -> Iterator[list[int]]:
    """In the encoding ``exactcover-cnf-1``, in which the literal 1 is true.

    ``numbering`` gets the variables of the options and of the colours.
    """
    problem = presolved.problem
    options = sorted(range(problem.n_options), key=presolved.option_json)
    rows, colours = (
        list(problem.rows._replace(values=each).lists())
        for each in (problem.rows.values, problem.colours)
    )
    users: list[list[tuple[int, int]]] = [[] for _ in range(problem.n_items)]
    for variable, option in enumerate(options, 2):
        numbering[option] = variable
        for item, colour in zip(rows[option], colours[option], strict=True):
            users[item].append((variable, colour))
    last = len(options) + 1  # the highest variable so far
    yield [1]
    for item in sorted(range(problem.n_items), key=presolved.item_json):
        use_of: dict[int, int] = {}  # by colour, or by the negated variable of a plain use
        for variable, colour in users[item]:
            last += bool(colour) and colour not in use_of
            use = use_of.setdefault(colour or -variable, last if colour else variable)
            if colour:
                numbering[item, colour] = use
                yield [-variable, use]
        uses, low, high = list(use_of.values()), int(problem.low[item]), int(problem.high[item])
        if low > len(uses):
            yield [-1]
            continue
        if low == 1:
            yield uses
        if high == 1 and len(uses) <= _MOST_PAIRWISE:
            yield from map(list, combinations([-use for use in uses], 2))
            continue
        excess = (high + 1) * (high < len(uses))
        at_least = [1] + [-1] * max(excess, low * (low > 1))  # so many of the uses so far
        for use in uses:
            old, at_least = at_least, [1, *range(last + 1, last + len(at_least))]
            last += len(old) - 1
            for less, same, new in zip(old, old[1:], at_least[1:], strict=False):
                yield from ([-same, new], [-use, -less, new], [-new, same, use], [-new, less])
        yield from [[at_least[k] * sign] for k, sign in ((low * (low > 1), 1), (excess, -1)) if k]


def dimacs(proof: Certificate) -> tuple[str, str]:
    """The clauses that ``proof`` refutes and its lines, as the two files that DRAT-trim takes."""
    listed = list(clauses(Presolved(proof.subject), {}))
    n_variables = max(abs(literal) for clause in listed for literal in clause)
    formula = [f"p cnf {n_variables} {len(listed)}"]
    formula += [" ".join(map(str, [*clause, 0])) for clause in listed]
    return "\n".join([*formula, ""]), "\n".join([*proof.to_json()["lines"], ""])


def _words(refuted: Subject, n_clauses: int, lines: list[str]) -> Words:
    is_problem = isinstance(refuted, Problem)
    subject, whole = ("problem", "solution") if is_problem else ("puzzle", "tiling")
    derived = counted(sum(not line.startswith("d") for line in lines), "step")
    reason = f"Written as logical clauses, the {subject} leads to a contradiction in {derived}."
    argument = (
        f"Write the {subject} as {counted(n_clauses, 'logical clause')}, which every {whole} "
        f"satisfies. The certificate derives a contradiction from them in {derived}, each of which "
        f"a program can check. So there is no {whole}."
    )
    return Words(reason, argument, difficulty=KINDS["drup"].least_difficulty)
