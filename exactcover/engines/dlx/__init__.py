"""Dancing Links, for every problem of any size."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.core.problem import Problem
from exactcover.core.run import Run
from exactcover.engines import policy
from exactcover.engines.dlx import kernel
from exactcover.engines.dlx.kernel import (
    DEPTH,
    DOWN,
    FIELDS,
    FOUND,
    MARK,
    WITHDRAWN,
    Source,
    link,
)
from exactcover.engines.protocol import Forecast, Task
from exactcover.engines.search import SearchEngine, forecast_of
from exactcover.engines.search.backtracking import (
    BUFFER,
    STOP,
    Branch,
    Fork,
    OptionSearch,
    Search,
    has_long_options,
)

_NODES_IN_A_UNIT = 180  # of work: each is unlinked and linked again
_BYTES_OF_AN_ENTRY = 50  # a node, its colour and its option, and a share of the stack
MOST_SCANNED = 400  # required items; with more, a tournament finds the best


class DlxSearch(OptionSearch):
    """See `Search`. One that ``learns`` prefers the items at which it has met dead ends."""

    def __init__(self, problem: Problem, run: Run, *, keep: bool, learns: bool = False) -> None:
        self._problem, self._run, self._keep, self._learns = problem, run, keep, learns
        n_headers, n_options = problem.n_items + 1, problem.n_options
        n_nodes = n_headers + len(problem.rows.values) + n_options
        run.reserve(_BYTES_OF_AN_ENTRY * n_nodes, "the dancing links")
        self._links = kernel.Links(
            nodes=np.empty(n_nodes * FIELDS, np.uint32),
            items=np.empty(n_headers * FIELDS, np.uint32),
            spare=problem.n_items * FIELDS,
            colours=np.empty(n_nodes, np.uint32),
            options=np.empty(n_nodes, np.uint32),
            starts=np.empty(n_options + 1, np.uint32),
        )
        ranked = learns or (
            n_headers > MOST_SCANNED and np.count_nonzero(problem.low) > MOST_SCANNED
        )
        self._ranking = kernel.Ranking(
            keys=np.empty(2 << n_headers.bit_length() if ranked else 0, np.int64),
            stale=np.empty(n_headers, np.uint32),
            is_stale=np.ones(n_headers, np.uint8),  # the spare stays so, and is never ranked
            dead_ends=np.empty(n_headers if learns else 0, np.int64),
        )
        n_kept = BUFFER + n_options if keep else 0
        self._stack = kernel.Stack(
            tally=np.empty(5, np.int64),
            levels=np.empty((n_options + 1) * FIELDS, np.uint32),
            withdrawn=np.empty(n_options, np.uint32),
            forced=np.empty(0, np.uint32),
            barred=np.empty(n_options, bool),
            ends=np.empty(n_kept, np.int64),
            kept=np.empty(n_kept, np.int32),
        )
        self.start(Branch())

    def start(self, branch: Branch) -> None:
        problem, stack = self._problem, self._stack
        stack.barred.fill(False)
        stack.tally.fill(0)
        self._ranking.dead_ends.fill(0)
        self._begin(problem, branch, stack.barred)
        if branch.forced or len(stack.forced):
            self._stack = stack._replace(forced=np.array(self._branch.forced, np.uint32))
        source = Source(*problem.rows, problem.colours, problem.low, problem.high)
        squares = link(source, self._links, stack.barred)
        # Long options are met more often, so they weigh more.
        self._tick = (1 + squares / max(1, len(source.entries))) / _NODES_IN_A_UNIT
        stack.tally[DEPTH] = kernel.OVER if self.done else kernel.FRESH

    def advance(self, work: int) -> int:
        if self.done:
            return 0
        budget = math.ceil(work / self._tick)
        ticks = kernel.advance(self._links, self._ranking, self._stack, budget)
        self.done = bool(self._stack.tally[DEPTH] == kernel.OVER)
        self.found = self._taken + int(self._stack.tally[FOUND])
        return math.ceil(ticks * self._tick)

    def _kept(self) -> tuple[Ints, Ints, Ints]:
        return self._stack.ends, self._stack.kept, self._stack.tally[FOUND:]

    def clone(self) -> DlxSearch:
        return DlxSearch(self._problem, self._run, keep=self._keep, learns=self._learns)

    def _forks(self) -> Iterator[Fork]:
        links, stack = _viewed(self._links), _viewed(self._stack)
        depth = stack.tally[DEPTH]
        for level in range(depth):
            item, node, later, mark = stack.levels[level * FIELDS : (level + 1) * FIELDS]
            last = level + 1 == depth
            end = stack.tally[WITHDRAWN] if last else stack.levels[(level + 1) * FIELDS + MARK]
            tried = list(stack.withdrawn[mark:end])
            if covered := not tried and node != item:
                tried = [links.nodes[item + DOWN]]
                while tried[-1] != node:
                    tried.append(links.nodes[tried[-1] + DOWN])
            options = [links.options[one // FIELDS] for one in tried]
            yield Fork([*options, STOP] if node == item else options, later, covered)


def _viewed(arrays: Any) -> Any:
    """A tuple with memoryviews for its arrays: they give Python's own integers, and quickly."""
    return arrays._make(a.data if isinstance(a, np.ndarray) else a for a in arrays)


class Dlx(SearchEngine):
    name = "dlx"

    def forecast(self, problem: Problem, task: Task, run: Run) -> Forecast | None:
        from exactcover.engines import bitset

        if excess := bitset.too_large(problem):
            reason = f"dancing links take any size, and for bit vectors {excess}"
            return forecast_of(reason, task, leads=True)
        n_bits = bitset.layout_of(problem)[1].n_bits
        if n_bits <= (
            policy.BITSET_BITS if has_long_options(problem) else policy.BITSET_BITS_TO_FIND
        ):
            return None
        reason = f"a state would take {n_bits:,} bits, and dancing links touch only what changes"
        return forecast_of(reason, task, leads=not bitset.leads(problem, task))

    def search(self, problem: Problem, run: Run, *, keep: bool) -> Search:
        return DlxSearch(problem, run, keep=keep)

    def finder(self, problem: Problem, run: Run) -> Search:
        return DlxSearch(problem, run, keep=True, learns=True)


ENGINE = Dlx()
