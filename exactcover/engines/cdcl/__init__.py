"""Clause learning on the problem's own items, with no encoding and no child process."""

from __future__ import annotations

from exactcover.core.arrays import Rows
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Stepper, Steps
from exactcover.engines import policy
from exactcover.engines.protocol import Batches, Forecast, GeneralEngine, Task


class Cdcl(GeneralEngine):
    name = "cdcl"
    work_per_solution = 1000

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
            most_solutions=policy.CDCL_MOST_SOLUTIONS,
            patience=policy.CDCL_COUNT_PATIENCE,
        )

    def find(self, problem: Problem, run: Run) -> Steps[list[int] | None]:
        from exactcover.engines.cdcl.solver import solver_of

        solver = yield from solver_of(problem, run)
        return (yield from solver.solution())

    def solutions(self, problem: Problem, run: Run) -> Batches:
        from exactcover.engines.cdcl.solver import Solver

        solver = Solver(problem, run)
        while True:
            with Stepper(solver.solution()) as search:
                yield from (Rows.of(()) for _ in search)
            if search.answer is None:
                return
            yield Rows.of([search.answer])

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        from exactcover.engines.cdcl.solver import solver_of

        solver = yield from solver_of(problem, run)
        while (yield from solver.solution()) is not None:
            run.report.found = solver.found
        return solver.found % mod if mod else solver.found


ENGINE = Cdcl()
