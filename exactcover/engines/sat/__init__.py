"""The problem as clauses: CaDiCaL finds, lists and refutes, and a model counter counts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import cycle

from exactcover.core import child
from exactcover.core.errors import LimitReached
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines import backends, policy
from exactcover.engines.protocol import Batches, Forecast, GeneralEngine, Task
from exactcover.engines.sat import cadical, counters

_IMPORT_WORK = 40_000  # charged in advance: an engine that is nearly done never waits for it
_FEW = 50  # so many solutions are visited sooner than a model counter starts
_TRIAL_NODES = 2**22  # a few seconds of OxiDD, before a counter of the extras takes over
_MOST_SOLVERS = 16  # more seeds gain little, and each is a process


class Sat(GeneralEngine):
    name = "sat"
    work_per_solution = 10**9  # the work of its model counter cannot be counted

    def forecast(self, problem: Problem, task: Task, run: Run) -> Forecast | None:
        reason = "it learns from dead ends, and simplifies its clauses as it goes"
        if task == "find":
            return Forecast(reason, delay=policy.SAT_FIND_DELAY, share=policy.SAT_FIND_SHARE)
        if task == "count":
            return Forecast(
                reason,
                delay=policy.SAT_COUNT_DELAY,
                share=policy.SAT_COUNT_SHARE,
                most_solutions=_FEW,
            )
        return None

    def find(self, problem: Problem, run: Run) -> Steps[Sequence[int] | None]:
        """When asked for several jobs, as many solvers race, each with its own seed."""
        yield _IMPORT_WORK
        jobs = min(run.jobs, _MOST_SOLVERS) if run.jobs_given else 1
        each = run.replace(memory=run.memory // jobs)
        with ExitStack() as stack:
            solvers = [
                backends.drive(each, "CaDiCaL", cadical.one, problem, run.seed + job, jobs > 1)
                for job in range(jobs)
            ]
            for solver in solvers:
                stack.enter_context(closing(solver))
            for solver in cycle(solvers):
                if (event := next(solver, None)) is None:
                    break
                if event.solutions:
                    return event.solutions[0]
                yield event.work // jobs
        return None

    def solutions(self, problem: Problem, run: Run) -> Batches:
        return backends.batches(_every(problem, run))

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        yield _IMPORT_WORK
        if policy.mode(run).shared:  # a model counter cannot be paused, nor its work counted
            return (yield from backends.tally(_every(problem, run), run, mod))
        if (total := (yield from _count_if_few(problem, run))) is None:
            try:
                total = yield from _count_models(backends.unlabelled(problem), run)
            except ImportError as error:
                run.report.warn(
                    f"the model counter OxiDD cannot be loaded ({error}), "
                    "so the sat engine visits the solutions one by one"
                )
                return (yield from backends.tally(_every(problem, run), run, mod))
        return total % mod if mod else total


def _every(problem: Problem, run: Run) -> backends.Worker:
    return backends.drive(run, "CaDiCaL", cadical.every, problem, run.seed)


def _count_if_few(problem: Problem, run: Run) -> Steps[int | None]:
    """Go on at least to the first solution: counters are slow, or wrong, if there is none."""
    total = work = 0
    with closing(_every(problem, run)) as worker:
        for event in worker:
            total += len(event.solutions)
            work += event.work
            run.report.found = total
            yield event.work
            if total > _FEW or (total and work >= backends.SHORT_WORK):
                return None
    run.report.explain("CaDiCaL ruled out any further model, so no counter was needed")
    return total


def _count_models(problem: Problem, run: Run) -> Steps[int]:
    """A decision diagram is the fastest where the problem is narrow, and too large elsewhere."""

    def ask(name: str, count: Callable[[Problem, int], int], setting: int) -> Steps[int]:
        run.report.explain(f"{name} counts the models without visiting them")
        yield child.START_WORK
        return (yield from child.call(run, name, count, problem, setting))

    n_nodes = run.memory // counters.NODE_BYTES + 1
    if extras := counters.extras():
        try:
            return (yield from ask("OxiDD", counters.by_diagram, min(n_nodes, _TRIAL_NODES)))
        except (LimitReached, ImportError) as error:
            if isinstance(error, LimitReached) and error.limit != "memory":
                raise
    for counter in extras:
        with suppress(ImportError):  # it is there, but was built for another system
            total = yield from ask(counter.name, counter.models, run.seed)
            if counter.caveat:
                run.report.qualify(counter.caveat)
            return total
    return (yield from ask("OxiDD", counters.by_diagram, n_nodes))


ENGINE = Sat()
