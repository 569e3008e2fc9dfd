"""The problem as a 0/1 programme, for OR-Tools' CP-SAT. It alone can also optimise."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines import backends, policy
from exactcover.engines.backends import Event, Worker
from exactcover.engines.cpsat import workers
from exactcover.engines.protocol import Batches, Forecast, GeneralEngine, Task

if TYPE_CHECKING:
    from exactcover.engines.incumbent import Incumbent

_IMPORT_WORK = 100_000  # charged in advance, so an engine that is nearly done never waits for it


class CpSat(GeneralEngine):
    name = "cpsat"
    work_per_solution = 5000

    def forecast(self, problem: Problem, task: Task, run: Run) -> Forecast | None:
        if task == "optimise":
            reason = "it improves the solution and the bound until they meet"
            return Forecast(reason, delay=policy.CPSAT_OPTIMISE_DELAY)
        reason = "it prunes by linear programming, which backtracking cannot"
        if task == "find":
            return Forecast(reason, delay=policy.CPSAT_FIND_DELAY, share=policy.CPSAT_FIND_SHARE)
        if task == "count":
            return Forecast(
                reason,
                delay=policy.CPSAT_COUNT_DELAY,
                share=policy.CPSAT_COUNT_SHARE,
                most_solutions=0,
            )
        return None

    def find(self, problem: Problem, run: Run) -> Steps[Sequence[int] | None]:
        yield _IMPORT_WORK
        worker = backends.drive(run, "CP-SAT", workers.one, problem, _settings(run))
        return (yield from backends.first(worker))

    def solutions(self, problem: Problem, run: Run) -> Batches:
        return backends.batches(_every(problem, run))

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        yield _IMPORT_WORK
        return (yield from backends.tally(_every(problem, run), run, mod))

    def optimise(self, problem: Problem, run: Run, best: Incumbent) -> Steps[None]:
        yield from best.first_fit(run)
        with closing(_maximise(best, run)) as worker:
            for event in worker:
                for options in event.solutions:
                    best.offer_options(options)
                if event.bound is not None:
                    best.rule_out_above(best.fixed_score + event.bound)
                if best.is_optimal:
                    return
                best.show(run)
                run.check()
                yield event.work


def _maximise(best: Incumbent, run: Run) -> Worker:
    """Solutions, and upper bounds on their weight. If it ends, the heaviest was among them."""
    yield Event(_IMPORT_WORK)
    arguments = best.problem, _settings(run), best.weights, best.options(), best.by_piece
    if best.by_piece or len(best.problem.rows.values) > backends.SMALL_ENTRIES:
        yield from backends.drive(run, "CP-SAT", workers.best, *arguments)
    else:
        yield from workers.best(*arguments)


def _every(problem: Problem, run: Run) -> Worker:
    return backends.drive(run, "CP-SAT", workers.every, problem, _settings(run))


def _settings(run: Run) -> workers.Settings:
    return workers.Settings(run.seed, run.jobs if run.jobs_given else 1)


ENGINE = CpSat()
