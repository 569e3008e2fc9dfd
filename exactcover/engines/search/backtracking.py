"""The interface of a backtracking search, and the branches and nodes of its tree.

Every search branches alike. At a fork the children are tried in turn: each takes one option and
excludes the options of the children before it. Where nothing more is required, the last child takes
no option: it is the solution so far. So all that a search has seen lies to the left of one path.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows, unique
from exactcover.core.problem import Problem
from exactcover.core.run import Run
from exactcover.engines import policy

STOP = -1  # in place of an option, for the child that takes none
BUFFER = 2**17  # the option numbers that a search keeps before it waits for `take`

_NEGLIGIBLE = 1e-12  # a share of the tree that no progress bar would show
_WEIGHED_FORKS = 200  # a path may hold a million, all with one child


class Branch(NamedTuple):
    """A part of a search, as plain data: the solutions with all ``forced`` and no ``excluded``.

    Threads, checkpoints and clusters all pass work around in this form.
    """

    forced: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()


class Weighted(NamedTuple):
    """A branch in which each solution stands for ``weight`` solutions of the problem."""

    branch: Branch
    weight: int = 1


class Search(Protocol):
    """A backtracking search that can stop anywhere. One thread uses it at a time."""

    done: bool  # the branch is exhausted
    found: int  # solutions seen since `start`

    def start(self, branch: Branch) -> None:
        """Begin on ``branch``, forgetting any other. Cheap beside building the search."""

    def advance(self, work: int) -> int:
        """Go on for about ``work``, without the GIL, and give the work done.

        A search that keeps its solutions also stops when its buffer is full.
        """

    def take(self) -> Rows:
        """The solutions seen since the last call, forced options included, if it keeps them."""

    def rest(self) -> list[Branch]:
        """Disjoint branches that hold exactly the solutions not yet seen, the deepest first."""

    def fraction(self) -> float:
        """A guess at the share of the branch that is done, from the position in the tree."""

    def clone(self) -> Search:
        """Another search of the same problem, for another thread. It shares the constant tables."""


class Searcher(Protocol):
    """An engine, as a worker knows it."""

    def search(self, problem: Problem, run: Run, *, keep: bool) -> Search: ...


class Fork(NamedTuple):
    """A step of the path from the root to the first node that has not been visited."""

    tried: list[int]  # the options of the children up to the one that the path goes through
    later: int  # how many children follow
    clashing: bool  # the options exclude each other anyway, so giving them up needs no record


class OptionSearch(ABC):
    """What the searches of a `Problem` share. A subclass adds `start`, `advance` and `clone`."""

    done: bool
    found: int
    _keep: bool
    _branch: Branch
    _taken: int  # of the solutions found

    @abstractmethod
    def _forks(self) -> Iterator[Fork]:
        """The path from the root to the first node that has not been visited."""

    @abstractmethod
    def _kept(self) -> tuple[Ints, Ints, Ints]:
        """The kernel's output: each solution's end, their options, and a view of the two counts."""

    def _begin(self, problem: Problem, branch: Branch, barred: Bools) -> None:
        """Note the branch, and mark its options in ``barred``."""
        if any(branch):
            branch = Branch(tuple(dict.fromkeys(branch.forced)), tuple(branch.excluded))
            barred[[*branch.forced, *branch.excluded]] = True
        self._branch, self.found, self._taken = branch, 0, 0
        self.done = not admits(problem, branch)

    def take(self) -> Rows:
        if not self._keep:
            return Rows.of(())
        ends, options, counts = self._kept()
        starts = np.zeros(counts[0] + 1, np.int64)
        starts[1:] = ends[: counts[0]]
        self._taken, counts[:] = self.found, 0
        return Rows(starts, options[: starts[-1]].copy())

    def rest(self) -> list[Branch]:
        return [] if self.done else rest_of(self._branch, self._forks())

    def fraction(self) -> float:
        return 1.0 if self.done else fraction_of(self._forks())


def rest_of(branch: Branch, path: Iterable[Fork]) -> list[Branch]:
    """The end of ``path`` and all to the right of it, within ``branch``; the deepest first."""
    forced, excluded = list(branch.forced), list(branch.excluded)
    rest = []
    for tried, later, clashing in path:
        if later:
            rest.append(Branch(tuple(forced), (*excluded, *tried)))
        if tried[-1] != STOP:
            forced.append(tried[-1])
        if not clashing:
            excluded += tried[:-1]
    rest.append(Branch(tuple(forced), tuple(excluded)))
    return rest[::-1]


def fraction_of(path: Iterable[Fork]) -> float:
    """The share of the tree to the left of ``path``, if all children of a fork weigh the same."""
    left, share = 0.0, 1.0
    for tried, later, _ in islice(path, _WEIGHED_FORKS):
        share /= len(tried) + later
        left += share * (len(tried) - 1)
        if share < _NEGLIGIBLE:
            break
    return left


def admits(problem: Problem, branch: Branch) -> bool:
    """Whether the forced options can be taken together, and none of them is excluded."""
    if not branch.forced:
        return True
    forced = set(branch.forced)
    if not forced.isdisjoint(branch.excluded):
        return False
    at = problem.rows.positions(np.fromiter(forced, np.int64)).values
    items, colours = problem.rows.values[at], problem.colours[at]
    if problem.has_colours:
        shared = unique(items[colours != 0] + (colours[colours != 0].astype(np.int64) << 32))
        items = np.concatenate((items[colours == 0], shared & 0xFFFFFFFF))
    return bool((np.bincount(items, minlength=problem.n_items) <= problem.high).all())


def has_long_options(problem: Problem) -> bool:
    return len(problem.rows.values) >= policy.LONG_OPTIONS * max(1, problem.n_options)


class Node:
    """Some options are chosen, and the ``live`` ones could each still join them."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.live: Bools = np.ones(problem.n_options, bool)
        self.degrees: Ints = problem.columns.sizes()  # the live options of each item
        self.needs: Ints = problem.low.copy()  # the uses that each item still lacks, if above 0
        self.room: Ints = problem.high.copy()  # the uses that each item still allows

    @classmethod
    def of(cls, problem: Problem, branch: Branch) -> Node | None:
        """The top of ``branch``, or ``None`` if its forced options clash."""
        node = cls(problem)
        node.exclude(np.array(branch.excluded, np.int64))
        for option in branch.forced:
            if not node.live[option]:
                return None
            node.choose(option)
        return node

    def options_of(self, item: int) -> Ints:
        """The live ones, in rising order."""
        options = self._problem.columns.row(item)
        return options[self.live[options]]

    def fork(self) -> tuple[list[int], int]:
        """Options, and a number of children. Child k takes option k, if any, and none before it.

        With no options the node is a solution, or with no children a dead end.
        """
        needy = np.flatnonzero(self.needs > 0)
        if not len(needy):
            spare = np.flatnonzero(self.live)[:1].tolist()
            return spare, len(spare) + 1
        slack = self.degrees[needy] - self.needs[needy]
        return self.options_of(needy[slack.argmin()]).tolist(), max(0, int(slack.min()) + 1)

    def exclude(self, options: Ints) -> None:
        before = self.live.copy()  # np.unique would import NumPy's masked arrays, in 12 ms
        self.live[options] = False
        dying = np.flatnonzero(before != self.live)
        items = self._problem.rows.take(dying).values
        self.degrees -= np.bincount(items, minlength=len(self.degrees))

    def choose(self, option: int) -> None:
        """``option`` has to be live."""
        problem = self._problem
        span = slice(problem.rows.starts[option], problem.rows.starts[option + 1])
        items, colours = problem.rows.values[span], problem.colours[span]
        plain = items[colours == 0]
        self.needs[plain] -= 1
        self.room[plain] -= 1
        clashing = [problem.columns.row(item) for item in plain[self.room[plain] == 0].tolist()]
        for item, colour in zip(items[colours != 0], colours[colours != 0], strict=True):
            rivals = self.options_of(item)
            at = problem.rows.positions(rivals).values
            clashing.append(rivals[problem.colours[at[problem.rows.values[at] == item]] != colour])
        self.exclude(np.concatenate([[option], *clashing]))
