"""Clause learning on the problem's own items, with no encoding and no child process."""

from __future__ import annotations

from collections.abc import Sequence

from exactcover.core.problem import Problem
from exactcover.core.run import Run, Stepper, Steps
from exactcover.engines import backends, policy
from exactcover.engines.protocol import Batches, Forecast, GeneralEngine, Task


class Cdcl(GeneralEngine):
    name = "cdcl"
    work_per_solution = 100

    def forecast(self, problem: Problem, task: Task, run: Run) -> Forecast | None:
        reason = "it learns from dead ends, where backtracking repeats them"
        if task == "find":
            return Forecast(reason)
        if task != "count":
            return None
        return Forecast(
            reason,
            delay=policy.CDCL_COUNT_DELAY,
            share=policy.CDCL_COUNT_SHARE,
            most_solutions=policy.FEW_SOLUTIONS,
            patience=policy.CDCL_COUNT_PATIENCE,
        )

    def find(self, problem: Problem, run: Run) -> Steps[Sequence[int] | None]:
        return backends.first(_every(problem, run))

    def solutions(self, problem: Problem, run: Run) -> Batches:
        return backends.batches(_every(problem, run))

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        return backends.tally(_every(problem, run), run, mod)


def _every(problem: Problem, run: Run) -> backends.Worker:
    from exactcover.engines.cdcl.solver import Solver, set_up_work

    yield backends.Event(set_up_work(problem))  # in advance, since it is one long step
    solver = Solver(problem, run, proves=False)
    while True:
        with Stepper(solver.solution()) as search:
            yield from map(backends.Event, search)
        if search.answer is None:
            return
        yield backends.Event(0, [tuple(search.answer.tolist())])
        solver.block()


ENGINE = Cdcl()
