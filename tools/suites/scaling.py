"""What a second core gives a search. It needs a quiet machine."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

from tools.suites import covers
from tools.suites.harness import Contestant, Ratio, Suite, Workload
from tools.suites.search import bedlam


def workload(name: str, count: int, make: Callable[[], covers.Cover], engine: str) -> Workload:
    ours = {"one job": covers.ours(make, engine, 1), "two jobs": covers.ours(make, engine, 2)}
    ours["two counts at once"] = partial(side_by_side, ours["one job"])
    return Workload(name, count, ours, cap=300)


def side_by_side(contestant: Contestant) -> Callable[[], int | None]:
    """Two whole counts that share nothing: half their time is what this machine allows."""
    counts = [contestant(), contestant()]

    def both() -> int | None:
        with ThreadPoolExecutor(2) as threads:
            first, second = threads.map(call, counts)
        return first if first == second else None

    return both


SUITES = [
    Suite(
        "scaling",
        "Search on two cores",
        [
            workload("Bedlam cube, by symmetry", 460464, bedlam, "auto"),
            workload("15 queens, visiting all", 2279184, partial(covers.queens, 15), "bitset"),
        ],
        [Ratio("speed-up", of=["two jobs"], to=["one job"], each=1.8)],
        wall=True,
    )
]
