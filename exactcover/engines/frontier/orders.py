"""Arranging a problem for sweeps: its independent parts, and the order of the items in each."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Bools, Floats, Ints, Rows, starts_of
from exactcover.core.problem import Hints, Problem, Symmetry, numbered_problem
from exactcover.core.run import Run
from exactcover.engines.frontier.plan import Fields, Plan, fields_of, plan_of, schedule

_SMALL = 24  # parts with no more items share one sweep, one after another, to save its set-up
_STATES_PER_BIT = 0.7  # a key of w bits takes about 2^(0.7 w) values
_WORK_PER_MOVE = 0.004  # for each state that the widths allow
_WORK_PER_LIKELY_MOVE = 0.001  # for each state of the closer guess
_MOST_BITS = 900  # a float holds 2 to this power
_FINALISTS = 4  # the orders that get the closer guess
_WEIGHING_WORK = 5  # for each entry; a sweep must take longer for a closer look to pay
_GREEDY_WORK = 50  # the same for growing orders, for each pair of items in an option
_GREEDY_PAIRS = 1_000_000  # beyond this, growing an order in Python would delay Ctrl-C
_ENTRIES_AT_ONCE = 1 << 21  # keeps the temporary arrays to some tens of megabytes


class Component(NamedTuple):
    problem: Problem
    fields: Fields
    options: Ints  # the numbers of its options in the whole


def hopeless(problem: Problem) -> bool:
    """Whether some item lacks the options to reach its lower bound."""
    return bool((problem.low > np.bincount(problem.rows.values, minlength=problem.n_items)).any())


def parts_of(problem: Problem) -> Iterator[Component]:
    """Parts that hold each option once. The problem must not be `hopeless`."""
    fields = fields_of(problem)
    if not problem.n_options:
        return
    roots = _roots(problem, fields)
    if not roots.any():
        yield Component(problem, fields, np.arange(problem.n_options))
        return
    home = np.zeros(problem.n_items, np.int64)
    home[problem.rows.values] = roots[problem.rows.owners()]
    sizes = np.bincount(home[fields.bits > 0], minlength=problem.n_options)
    labels, group = np.unique(np.where(sizes[roots] > _SMALL, roots, -1), return_inverse=True)
    groups = Rows.grouped(group, np.arange(problem.n_options), len(labels))
    for number, label in enumerate(labels.tolist()):
        yield _part(problem, groups.row(number), home if label < 0 else None)


def _roots(problem: Problem, fields: Fields) -> Ints:
    """For each option, the first option that a chain of items with fields joins it to."""
    binding: Bools = fields.bits[problem.rows.values] > 0
    items, options = problem.rows.values[binding], problem.rows.owners()[binding].astype(np.int64)
    delegate = np.zeros(problem.n_items, np.int64)
    delegate[items] = options
    left, right = options, delegate[items]
    roots = np.arange(problem.n_options)
    while len(left):
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while ((above := roots[roots]) != roots).any():
            roots = above
        left, right = roots[left], roots[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return roots


def _part(problem: Problem, options: Ints, home: Ints | None) -> Component:
    """The problem of these options alone. With ``home``, its items are swept home by home."""
    starts, entries = problem.rows.positions(options)
    items, values = np.unique(problem.rows.values[entries], return_inverse=True)

    def orders() -> list[Ints]:
        number = np.full(problem.n_items, -1)
        number[items] = np.arange(len(items))
        whole = (number[order] for order in problem.orders or [np.arange(problem.n_items)])
        own = [order[order >= 0] for order in whole]
        if home is None:
            return own
        return [order[np.argsort(home[items[order]], kind="stable")] for order in own]

    def symmetries() -> list[Symmetry]:
        images = [(g.items[items], g.options[options]) for g in problem.symmetries]
        return [
            Symmetry(np.searchsorted(items, to_items), np.searchsorted(options, to_options))
            for to_items, to_options in images
            if np.array_equal(np.sort(to_options), options)
        ]

    part = numbered_problem(
        Rows(starts, values),
        problem.low[items],
        problem.high[items],
        problem.colours[entries],
        hints=Hints(orders, symmetries),
    )
    return Component(part, fields_of(part), options)


class Order(NamedTuple):
    """An order of the items, with the likely cost of a sweep along it."""

    work: float
    ranks: Ints  # each item's place in the order


def best_order(problem: Problem, fields: Fields) -> Order:
    """The cheapest of the hinted orders (or the items' own) and, if it pays, two greedy ones."""
    orders = _by_width(problem, fields, problem.orders or [np.arange(problem.n_items)])
    if orders[0].work <= _WEIGHING_WORK * len(problem.rows.values):
        return orders[0]
    finalists = [order for order in orders[:_FINALISTS] if order.work < 16 * orders[0].work]
    best = min((weighed(problem, fields, order) for order in finalists), key=attrgetter("work"))
    pairs = int(np.square(problem.rows.sizes()).sum())
    if pairs <= _GREEDY_PAIRS and best.work > _GREEDY_WORK * pairs * (1 if problem.orders else 0.1):
        neighbours = _neighbours(problem, fields)
        grown = [_grown(neighbours, thrifty=thrifty) for thrifty in (True, False)]
        closer = (weighed(problem, fields, order) for order in _by_width(problem, fields, grown))
        other = min(closer, key=attrgetter("work"))
        # Hinted orders are regular, which is what the use of symmetries needs.
        if other.work * (3 if problem.orders else 1) < best.work:
            return other
    return best


def set_up_work(problem: Problem) -> int:
    """An upper bound on the work to choose an order and to plan a sweep."""
    pairs = int(np.square(problem.rows.sizes()).sum())
    grows = pairs <= _GREEDY_PAIRS and not problem.orders
    return 1000 + len(problem.rows.values) // 2 + pairs * grows


def plan_along(problem: Problem, fields: Fields, ranks: Ints, run: Run) -> Plan:
    """The sweep that decides each option when it comes to the first of its items."""
    pivots = _pivots(problem, ranks)
    exclusive = np.empty_like(fields.exclusive)
    exclusive[ranks] = fields.exclusive
    return plan_of(problem, fields, schedule(pivots, exclusive[pivots]), run)


def _pivots(problem: Problem, ranks: Ints) -> Ints:
    """The least rank in each option, for one order or for a row of them."""
    of_entries = ranks.take(problem.rows.values, axis=-1)
    pivots: Ints = np.minimum.reduceat(of_entries, problem.rows.starts[:-1], axis=-1)
    return pivots


def _moves(pivots: Ints, n_places: int) -> Ints:
    """A measure of the work for one state at each place of an order."""
    options = np.bincount(pivots.ravel(), minlength=n_places)
    return options + 2 * (options > 0)


def _by_width(problem: Problem, fields: Fields, orders: Sequence[Ints]) -> list[Order]:
    """The orders by a quick guess from their widths, cheapest first. Of equals, the first stays."""
    batch = max(1, _ENTRIES_AT_ONCE // len(problem.rows.values))
    judged: dict[float, Order] = {}
    for first in range(0, len(orders), batch):
        ranks = np.argsort(np.array(orders[first : first + batch]), axis=1, kind="stable")
        widths, moves = _profiles(problem, fields, ranks)
        states = np.exp2(np.minimum(_STATES_PER_BIT * widths, _MOST_BITS))
        works = _WORK_PER_MOVE * (states * moves).sum(axis=1)
        for work, own in zip(works.tolist(), ranks, strict=True):
            judged.setdefault(work, Order(work, own))
    return sorted(judged.values(), key=attrgetter("work"))


def weighed(problem: Problem, fields: Fields, order: Order) -> Order:
    """The order with a better guess at its work: a bit that is nearly always the same counts less.

    The chance p that an item is covered is taken to be the share of its options that are decided.
    Its bit then multiplies the states by 1 + 2 sqrt(p (1 - p)), which is 2 when p is a half.
    """
    pivots = _pivots(problem, order.ranks)
    pairs = problem.rows.values.astype(np.int64) << 32 | np.repeat(pivots, problem.rows.sizes())
    pairs.sort()
    items, times = pairs >> 32, pairs & 2**32 - 1
    decided = np.arange(1, len(items) + 1) - starts_of(fields.degree)[items]
    share = decided / fields.degree[items]
    bits = np.log2(1 + 2 * np.sqrt(share * (1 - share))) * fields.bits[items]
    bits[1:] -= bits[:-1].copy()  # an item's last entry has none, so the next item starts from 0
    widths = np.bincount(times, bits, problem.n_items).cumsum()
    work = np.exp2(np.minimum(widths, _MOST_BITS)) @ _moves(pivots, problem.n_items)
    return order._replace(work=_WORK_PER_LIKELY_MOVE * float(work))


def _profiles(problem: Problem, fields: Fields, ranks: Ints) -> tuple[Floats, Ints]:
    """For each order and each place in it: the bits that are open there, and the moves tried."""
    n_orders, n_items = ranks.shape
    offsets = np.arange(n_orders)[:, None] * n_items
    ranks = ranks + offsets
    pivots = _pivots(problem, ranks)
    items = (problem.rows.values + offsets).ravel()
    times = np.repeat(pivots, problem.rows.sizes(), axis=1).ravel()
    opened, closed = ranks.ravel().copy(), np.zeros(ranks.size, np.int64)
    np.minimum.at(opened, items, times)
    np.maximum.at(closed, items, times)
    bits = np.tile(fields.bits, n_orders)
    change = np.bincount(opened, bits, ranks.size) - np.bincount(closed, bits, ranks.size)
    widths = np.cumsum(change).reshape(ranks.shape)
    return widths, _moves(pivots, ranks.size).reshape(ranks.shape)


def _neighbours(problem: Problem, fields: Fields) -> list[set[int]]:
    """For each item, the items with a field that share an option with it, and so open with it."""
    neighbours: list[set[int]] = [set() for _ in range(problem.n_items)]
    binding = (fields.bits > 0).tolist()
    for option in problem.rows.lists():
        items = [item for item in option if binding[item]]
        for item in items:
            neighbours[item].update(items)
    return neighbours


def _grown(neighbours: list[set[int]], *, thrifty: bool) -> Ints:
    """An order grown from a corner. Next is the item that has been open longest.

    If ``thrifty``, that only breaks ties among the items that open the fewest others.
    """
    fresh = [len(near) for near in neighbours]
    age: dict[int, int] = {}
    order: dict[int, None] = {}
    for seed in sorted(range(len(fresh)), key=lambda item: fresh[item] or len(fresh) + 1):
        heap = [(0, 0, seed)]
        while heap:
            pivot = heapq.heappop(heap)[2]
            if pivot in order:
                continue
            order[pivot] = None
            changed = set()
            for item in sorted(neighbours[pivot].difference(age)):
                age[item] = len(age)
                for other in neighbours[item]:
                    fresh[other] -= 1
                changed |= neighbours[item] if thrifty else {item}
            for item in changed:
                if item in age and item not in order:
                    heapq.heappush(heap, (fresh[item] * thrifty, age[item], item))
    return np.array(list(order), np.int64)
