"""What a backtracking engine gets for its `Search`: limits, threads, checkpoints and clusters."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import cache, partial

from exactcover.core import checkpoints
from exactcover.core.portfolio import Member, Pace, for_at_most, race
from exactcover.core.problem import Problem
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import policy
from exactcover.engines.protocol import Batches, Forecast, GeneralEngine, Task
from exactcover.engines.search import presolve, restarts
from exactcover.engines.search.backtracking import Search, has_long_options
from exactcover.engines.search.pool import LAYOUT, Backlog, Pool, Threads, for_depth, is_shallow

_POOL_WORK = 50  # what setting up a pool costs, so a list is first tried for that long without one
_FIRST_STEP = 1000  # work: enough to guess the size of the tree
_BRANCH_COST = 200  # of starting a branch, besides what grows with the problem
_PLAIN_PART = 0.5  # of the cost of the branches, which the plain search gets before that is paid
_MOST_COST = 500_000  # no checkpoint is written meanwhile


class SearchEngine(GeneralEngine):
    """An engine that backtracks. Named, it visits every solution; under auto it uses symmetry."""

    checkpoints = clusters = True
    work_per_solution = 0.01

    def search(self, problem: Problem, run: Run, *, keep: bool) -> Search:
        """A search started on the whole problem. With ``keep`` it stores what it finds."""
        raise NotImplementedError

    def finder(self, problem: Problem, run: Run) -> Search:
        """A search that keeps its solutions, for when one is enough."""
        return self.search(problem, run, keep=True)

    def find(self, problem: Problem, run: Run) -> Steps[list[int] | None]:
        numbers = None
        if _presolves(problem, run):
            problem, numbers = yield from presolve.without_blocked(problem, run)
        found = yield from restarts.find(problem, run, partial(self.finder, run=run))
        return found if found is None or numbers is None else [int(numbers[j]) for j in found]

    def solutions(self, problem: Problem, run: Run) -> Batches:
        if not _presolves(problem, run):
            yield from self._solutions(problem, run)
            return
        problem, numbers = run.finish(presolve.without_blocked(problem, run))
        with closing(self._solutions(problem, run)) as batches:
            for batch in batches:
                yield batch._replace(values=numbers[batch.values].astype(batch.values.dtype))

    def _solutions(self, problem: Problem, run: Run) -> Batches:
        search = None
        if run.cluster is None:
            run.check(0)
            search = self.search(problem, run, keep=True)
            search.advance(_POOL_WORK)
            if search.done:
                run.report.found = search.found
                yield search.take()
                return
        pool = self.pool(problem, run, Backlog(), keep=True, search=search)
        yield from pool.batches(self.work(pool, problem, run))

    def count(self, problem: Problem, run: Run, mod: int | None = None) -> Steps[int]:
        checkpoint = checkpoints.Checkpoint(
            run, problem, checkpoints.counting(mod), self.name, LAYOUT
        )
        backlog = checkpoint.load(lambda state: Backlog.from_state(state, problem))
        run.check(backlog.found if backlog else 0)
        search = self.search(problem, run, keep=False)
        backlog = backlog or (yield from self.plan(problem, run, search))
        if not backlog.branches and run.checkpoint is None:  # the plan has searched it all
            run.report.found = backlog.found
            return backlog.found % mod if mod else backlog.found
        pool = self.pool(problem, run, backlog, keep=False, search=search)
        return (yield from pool.count(self.work(pool, problem, run), checkpoint, mod))

    def plan(self, problem: Problem, run: Run, search: Search) -> Steps[Backlog]:
        """What a count has to search. ``search`` is fresh, and is left anywhere."""
        if not policy.mode(run).shortcuts:
            return Backlog()
        backlog = yield from symmetric_backlog(problem, run, search)
        if backlog.branches and _presolves(problem, run):
            backlog = yield from presolve.presolved(problem, backlog, search, run)
        return backlog

    def measure(self, problem: Problem, run: Run) -> Steps[float]:
        """Roughly the work that `count` would take, from a tenth of a second of random probes."""
        from exactcover.engines.search.probes import Prober

        search = self.search(problem, run, keep=False)
        branches = (yield from self.plan(problem, run, search)).branches
        guesses, spent = [], 0
        for work, probe in Prober(problem, search, run.seed).probes(branches) if branches else ():
            guesses += [int(probe.work)] if probe else []
            spent += work
            if guesses and spent > 5 * SLICE:
                break
            run.check()
            yield work
        return sum(guesses) // max(1, len(guesses))

    def pool(
        self,
        problem: Problem,
        run: Run,
        backlog: Backlog,
        *,
        keep: bool,
        search: Search | None = None,
    ) -> Pool:
        """The workers that ``run`` asks for. The caller closes them."""
        run = for_depth(run, _depth(problem))
        if run.cluster is not None and backlog.branches:
            from exactcover.engines.search import cluster

            return cluster.start(self.name, problem, backlog, run, keep=keep)
        return Threads(search or self.search(problem, run, keep=keep), backlog, run, keep=keep)

    def work(self, pool: Pool, problem: Problem, run: Run) -> Steps[None]:
        """Keep ``pool`` going until it is done, under the limits, and report how it goes."""

        @cache
        def probed() -> Callable[[Pool], float | None]:
            from exactcover.engines.search.probes import Progress

            return Progress(problem, lambda: self.search(problem, run, keep=False)).fraction

        def show() -> None:
            if run.report.wants_progress:
                probes = pool.work > 2 * SLICE and is_shallow(_depth(problem))
                fraction = probed()(pool) if probes else pool.fraction()
                run.report.progress(fraction, f"{pool.found:,} found")

        return pool.steps(run, show)


def forecast_of(reason: str, task: Task, *, leads: bool) -> Forecast | None:
    """For one of the two searches. The other one follows it, where a task can be shared."""
    pace = Pace if task == "count" else None
    if leads:
        return Forecast(reason, pace=pace)
    if task in ("find", "count"):
        return Forecast(reason, delay=policy.RIVAL_DELAY, share=policy.RIVAL_SHARE, pace=pace)
    return None


def _presolves(problem: Problem, run: Run) -> bool:
    is_small = problem.n_options <= policy.TINY_OPTIONS
    if is_small or not (policy.mode(run).shortcuts and has_long_options(problem)):
        return False
    return presolve.is_quick(problem)


def _depth(problem: Problem) -> int:
    """About how many options a solution has."""
    depth = int(problem.low.sum()) * problem.n_options // max(1, len(problem.rows.values))
    return min(depth, problem.n_options)


def symmetric_backlog(problem: Problem, run: Run, search: Search) -> Steps[Backlog]:
    """What a count has to search, by the problem's symmetry if that is worth its cost.

    Finding the symmetries takes time, and so does starting each of their branches. Meanwhile the
    fresh ``search`` goes on with a small share of the time, in case it ends first.
    """
    step = min(_FIRST_STEP + len(problem.rows.values) // 20, SLICE)
    spent = search.advance(step)
    if search.done:
        return Backlog((), search.found)
    run.report.found = search.found
    yield spent
    # A plain search that seems about to end gets the time for that, twice over.
    cost = policy.BRANCHING_COST if "symmetries" in vars(problem) else policy.SYMMETRY_COST
    first_share = search.fraction()
    lead = 2 * cost if spent < cost * first_share else 0
    plan = [
        Member("symmetry", partial(_symmetric, problem), delay=lead / policy.PLAIN_SHARE),
        Member(
            "plain",
            partial(_plain, search, step, reports=bool(lead)),
            "",
            spent / policy.PLAIN_SHARE,
            policy.PLAIN_SHARE,
        ),
    ]
    backlog = yield from race(plan, run)
    cost = min(len(backlog.branches) * (_BRANCH_COST + len(problem.rows.values) // 40), _MOST_COST)
    may_end = spent < cost * _PLAIN_PART * first_share
    ended = yield from for_at_most(cost * _PLAIN_PART, _plain(search, step, run, reports=may_end))
    return backlog if ended is None else ended


def _plain(search: Search, step: int, run: Run, *, reports: bool = False) -> Steps[Backlog]:
    while True:
        run.check(search.found)
        work = search.advance(step)
        if search.done:
            run.report.explain("the plain search ended before symmetry could pay")
            return Backlog((), search.found)
        run.report.found = search.found
        if reports:  # so that no rival is started for a search that is nearly done
            run.report.progress(search.fraction())
        yield work


def _symmetric(problem: Problem, run: Run) -> Steps[Backlog]:
    from exactcover.engines.symmetry.branching import symmetric_branches

    return Backlog(tuple((yield from symmetric_branches(problem, run))))
