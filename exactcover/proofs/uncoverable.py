"""Refutation by an item with too few options, such as a cell that no piece fits on."""

from __future__ import annotations

import numpy as np

from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.proofs.documents import Words, certificate
from exactcover.proofs.presolve import Presolved, presolve
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.subjects import Subject


def refute(subject: Subject, run: Run) -> Steps[Certificate | None]:
    yield from presolve(subject)
    return find(subject)


def find(subject: Subject) -> Certificate | None:
    presolved = Presolved(subject)
    problem = presolved.problem
    short = np.bincount(problem.rows.values, minlength=problem.n_items) < problem.low
    if not short.any():
        return None
    item = int(short.argmax())
    return certificate(
        subject,
        "uncoverable",
        explain(presolved, item),
        lambda: {"item": presolved.item_json(item)},
    )


def explain(presolved: Presolved, item: int) -> Words:
    problem = presolved.problem
    low, ways = int(problem.low[item]), int((problem.rows.values == item).sum())
    what = presolved.item_text(item)
    if item < presolved.n_cells:
        reason = f"No piece can cover {what}."
        argument = (
            f"{reason} However a piece is laid on the marked cell, it does not fit. "
            "So there is no tiling."
        )
        return Words(reason, argument, lambda: {tuple(presolved.cells[item].tolist()): 1})
    if presolved.model is None:
        held = f"only {ways:,} of the options can use it" if ways else "no option can use it"
    elif what.startswith("the piece"):
        held = f"it fits in only {counted(ways, 'place')}" if ways else "it fits nowhere"
    else:
        reason = f"The given pieces leave no cell open in {what}."
        return Words(reason, reason)
    times = "" if low == 1 else f" {low} times"
    reason = f"{what[0].upper()}{what[1:]} must be used{times}, but {held}."
    return Words(reason, reason)
