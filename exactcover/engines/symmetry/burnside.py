"""Burnside's lemma: the classes number as many as the solutions that an average symmetry fixes.

Such a solution holds all of a cycle of options or none of it, and treats the items of a cycle
alike. So the quotient has an option for each cycle of options, and an item for the least item of
each cycle. A cycle of options may use that item several times, which a `Problem` cannot say. The
item is then split into one for each number of uses, and each way to share its bounds among them
gives a problem.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby, product
from typing import NamedTuple, TypeAlias

import numpy as np

from exactcover.core import checkpoints
from exactcover.core.arrays import Ints, Rows, least_in_cycle
from exactcover.core.errors import LimitReached
from exactcover.core.portfolio import Member, NoAnswer, Pace, race
from exactcover.core.problem import Hints, Problem, Symmetry, numbered_problem
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import auto, policy
from exactcover.engines.protocol import Forecast, Reduction, Task
from exactcover.engines.symmetry import Group
from exactcover.engines.symmetry.representatives import distinct_solutions
from exactcover.tiling.puzzle import Puzzle

Counter: TypeAlias = Callable[[Problem, Run, int | None], Steps[int]]

_QUOTIENT_WORK = 1000  # to make a quotient and set up its count, besides what grows with it


class Burnside(Reduction[Puzzle]):
    name = "burnside"
    needs = ("count",)
    checkpoints = clusters = True

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast:
        return Forecast("", certain=True)

    def classes(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        from exactcover.tiling import symmetry

        whole = puzzle.gap_model.problem

        def count(problem: Problem, run: Run, mod: int | None) -> Steps[int]:
            return auto.count(puzzle if problem is whole else problem, run, mod)

        group = symmetry.group(puzzle.gap_model)
        whole.symmetries = whole.hints.symmetries()  # the search has no need to wait for them
        lists = auto.can("list", run) and whole.weights is None  # a list only counts the classes
        if not lists or run.checkpoint is not None or run.cluster is not None:
            return count_classes(whole, group, run, count, mod)
        return _counted_or_listed(whole, group, run, count, mod)


ENGINE = Burnside()


def _counted_or_listed(
    problem: Problem, symmetries: Sequence[Symmetry], run: Run, count: Counter, mod: int | None
) -> Steps[int]:
    """The symmetric solutions can be far harder to count than all of them are to list.

    So a list of the classes runs beside that part of the work.
    """
    at_the_whole = False

    def watched(part: Problem, run: Run, mod: int | None) -> Steps[int]:
        nonlocal at_the_whole
        at_the_whole = part is problem
        return count(part, run, mod)

    def listed(run: Run) -> Steps[int]:
        classes = 0
        if not at_the_whole:
            solutions = partial(auto.solutions, run=run)
            with closing(distinct_solutions(problem, symmetries, solutions)) as batches:
                for batch in batches:
                    classes += batch.n_rows
                    yield SLICE
                    if at_the_whole:
                        break
                else:
                    run.report.explain("the classes were listed sooner than they were counted")
                    return classes % mod if mod else classes
        raise NoAnswer

    counted = partial(count_classes, problem, symmetries, count=watched, mod=mod)
    plan = [
        Member("burnside", counted, delegates=True),
        Member("listing", listed, delay=policy.CLASSES_LIST_DELAY, pace=Pace, delegates=True),
    ]
    return race(plan, run)


def count_classes(
    problem: Problem,
    symmetries: Sequence[Symmetry],
    run: Run,
    count: Counter,
    mod: int | None = None,
) -> Steps[int]:
    """How many classes the solutions fall into under the group ``symmetries``.

    ``count`` is called last with ``problem`` itself. A limit gives no partial count, since a
    number of solutions says little of the number of classes.
    """
    group = Group.of(problem, symmetries)
    # The sum is a multiple of the order, so this remainder can be divided whatever `mod` is.
    wider = mod and mod * group.order
    if run.checkpoint is not None:
        question = checkpoints.counting(mod, f"count of classes under {group.order} symmetries")
        ledger = checkpoints.Ledger(run.checkpoint, problem, question)
        ledger.read(run)
        count = _remembering(count, ledger)
    aside = run.aside("counting the symmetric solutions", cluster=None)  # they are far fewer
    total = 0
    try:
        for symmetry, size in group.families():
            for quotient in quotients(problem, symmetry):
                total += size * (yield from count(quotient, aside, wider))
                yield _QUOTIENT_WORK + len(quotient.rows.values) // 4
            run.check()
            yield 100 + len(problem.rows.values) // 10
        total += yield from count(problem, run, wider)
    except LimitReached as stop:
        stop.partial = None
        raise
    run.report.explain(f"Burnside's lemma counts the classes, under a group of order {group.order}")
    classes, remainder = divmod(total % wider if wider else total, group.order)
    assert not remainder, "the symmetries are not a group"
    return classes


def _remembering(count: Counter, ledger: checkpoints.Ledger) -> Counter:
    def remembered(problem: Problem, run: Run, mod: int | None) -> Steps[int]:
        if problem.fingerprint not in ledger.counts:
            answer = yield from count(problem, run.replace(checkpoint=ledger), mod)
            ledger.counts[problem.fingerprint] = answer
            ledger.update(run)
        return ledger.counts[problem.fingerprint]

    return remembered


class _Entries(NamedTuple):
    """How a cycle of options uses an item. Both go by their least members."""

    options: Ints
    items: Ints
    uses: Ints
    colours: Ints


def quotients(problem: Problem, symmetry: Symmetry) -> Iterator[Problem]:
    """Problems whose counts add up to the number of solutions that ``symmetry`` fixes."""
    least_item = least_in_cycle(symmetry.items)
    least_option = least_in_cycle(symmetry.options)
    entries = _merged(problem, least_item, least_option)
    totals = np.bincount(entries.items, entries.uses, problem.n_items)
    if (totals[least_item] < problem.low).any():
        return
    # Where one use is enough and none is too many, the number of uses makes no difference.
    loose = (problem.low <= 1) & (totals <= problem.high)
    uses = np.where(loose[entries.items], 1, entries.uses)
    span = int(uses.max(initial=0)) + 1
    kinds, items, supply = np.unique(
        entries.items * span + uses, return_inverse=True, return_counts=True
    )
    origin, times = np.divmod(kinds, span)
    cycles, options = np.unique(entries.options, return_inverse=True)
    rows = Rows.grouped(options, items, len(cycles))  # the entries are in this order already
    hints = Hints(orders=lambda: [_folded(order, least_item, origin) for order in problem.orders])

    low, high = -(-problem.low[origin] // times), problem.high[origin] // times
    split = [np.flatnonzero(origin == item) for item in np.flatnonzero(np.bincount(origin) > 1)]
    low[[part for parts in split for part in parts]] = 0
    if (low > high).any():
        return
    whole = np.column_stack([problem.low, problem.high])[origin]
    sharings = [
        _sharings(times[parts].tolist(), supply[parts].tolist(), *whole[parts[0]].tolist())
        for parts in split
    ]
    for case in product(*sharings):
        for parts, bounds in zip(split, case, strict=True):
            low[parts], high[parts] = np.transpose(bounds)
        quotient = numbered_problem(rows, low, high, entries.colours, hints=hints)
        if problem.weights is not None:  # a symmetry keeps them, so those of a cycle are equal
            lengths = np.bincount(least_option)[cycles].astype(object)
            quotient.weights = problem.weights[cycles] ** lengths
        yield quotient


def _merged(problem: Problem, least_item: Ints, least_option: Ints) -> _Entries:
    """The entries of the cycles of options that do not clash with themselves, in their order."""
    kept = least_item[problem.rows.values] == problem.rows.values
    pairs = least_option[problem.rows.owners()[kept]] * problem.n_items + problem.rows.values[kept]
    colours = problem.colours[kept]
    order = np.lexsort((colours, pairs))
    pairs, colours = pairs[order], colours[order]
    counted = np.ones(len(pairs), bool)  # options that agree on a colour share one use
    counted[1:] = (pairs[1:] != pairs[:-1]) | (colours[1:] != colours[:-1]) | (colours[1:] == 0)
    pairs, first, uses = np.unique(pairs[counted], return_index=True, return_counts=True)
    options, items = np.divmod(pairs, max(problem.n_items, 1))
    sound = ~np.isin(options, options[uses > problem.high[items]])
    return _Entries(options[sound], items[sound], uses[sound], colours[counted][first][sound])


def _sharings(
    times: Sequence[int], supply: Sequence[int], low: int, high: int
) -> Iterator[list[tuple[int, int]]]:
    """Disjoint boxes that hold every n with 0 <= n <= supply and low <= n·times <= high."""
    if len(times) == 1:
        least, most = -(-low // times[0]), min(high // times[0], supply[0])
        if least <= most:
            yield [(least, most)]
        return
    others = sum(each * many for each, many in zip(times[1:], supply[1:], strict=True))

    def left(n: int) -> tuple[int, int]:
        return max(0, low - n * times[0]), min(others, high - n * times[0])

    for bounds, alike in groupby(range(min(supply[0], high // times[0]) + 1), left):
        numbers = list(alike)
        for rest in _sharings(times[1:], supply[1:], *bounds):
            yield [(numbers[0], numbers[-1]), *rest]


def _folded(order: Ints, least_item: Ints, origin: Ints) -> Ints:
    """The quotient's items, as ``order`` first meets their cycles."""
    met = np.full(len(order), len(order))
    np.minimum.at(met, least_item[order], np.arange(len(order)))
    return np.argsort(met[origin], kind="stable")
