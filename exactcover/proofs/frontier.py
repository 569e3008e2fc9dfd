"""Refutation by a sweep: the order of the items along which no partial solution survives.

The order and the sweep are those of the frontier engine. The certificate is the order alone, and
the checker repeats the sweep in its own way.
"""

from __future__ import annotations

from contextlib import closing

import numpy as np

from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier.layers import Chunk, SweepState, size_of
from exactcover.engines.frontier.orders import best_order, hopeless, plan_along
from exactcover.engines.frontier.plan import fields_of
from exactcover.engines.frontier.transitions import LayerStepper
from exactcover.proofs import KINDS, Solvable
from exactcover.proofs.documents import Words, certificate, nouns
from exactcover.proofs.presolve import Presolved, presolve
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.subjects import Subject

# A sweep is charged what it will cost the checker, so that no proof wins that is slow to check.
_ENTRY_WORK = 5  # to choose the order, and for the checker to list the options
_MOVES_PER_WORK = 6  # tried on one state each
_STATE_BYTES = 250


def refute(subject: Subject, run: Run) -> Steps[Certificate]:
    """Raises `Solvable` if there is a solution."""
    presolved = yield from presolve(subject)
    problem = presolved.problem
    yield _ENTRY_WORK * len(problem.rows.values)  # in advance, since it is one long step
    fields = fields_of(problem)
    if hopeless(problem):
        order, reached, most = np.flatnonzero(fields.degree < problem.low), 1, 1
    elif not problem.n_options:
        raise Solvable
    else:
        ranks = best_order(problem, fields).ranks
        plan = plan_along(problem, fields, ranks, run)
        at, most = SweepState(ranks, [Chunk.of(plan.first_keys(), [1])]), 1
        stepper = LayerStepper(problem, at, run, None)
        with closing(stepper.pool):
            while size := size_of(at.layer):
                if at.step == plan.n_steps:
                    raise Solvable
                run.check()
                run.reserve((most := max(most, size)) * _STATE_BYTES, "the sweep")
                run.report.progress(
                    at.step / plan.n_steps, f"{counted(size, 'state')} in the sweep"
                )
                n_moves = int(plan.moves.starts[at.step + 1] - plan.moves.starts[at.step])
                yield 20 + size * n_moves // _MOVES_PER_WORK
                yield from stepper.advance(plan, at.step + 1)
        firsts = np.minimum.reduceat(ranks[problem.rows.values], problem.rows.starts[:-1])
        order, reached = np.argsort(ranks), 1 + firsts[plan.step_of < at.step].max()
    names = [presolved.item_json(item) for item in order.tolist()]
    words = _explain(presolved, order[:reached].tolist(), most)
    return certificate(subject, "frontier", words, {"order": names}.copy)


def _explain(presolved: Presolved, swept: list[int], most_states: int) -> Words:
    option, whole = nouns(presolved.subject)
    marks = np.zeros(presolved.problem.n_items, np.int64)
    marks[swept] = 1
    things, stop = "items", f"item {len(swept)} of {len(marks)}"
    if marks[: presolved.n_cells].any():
        things, stop = "cells", "the marked cells"
    reason = f"Going through the {things} in order, every partial {whole} comes to a dead end."
    argument = (
        f"Go through the {things} in the certificate's order, and at each one try every {option} "
        f"that starts there. Partial {whole}s that leave the same problem behind are one state, "
        f"and no step ends with more than {counted(most_states, 'state')}. None of them can be "
        f"continued beyond {stop}. So there is no {whole}."
    )
    difficulty = KINDS["frontier"].least_difficulty
    return Words(reason, argument, lambda: presolved.on_cells(marks), difficulty=difficulty)
