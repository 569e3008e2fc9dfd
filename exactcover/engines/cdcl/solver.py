"""A problem as clauses and limits for the kernel, and the proof that the kernel's log holds.

Variable j is option j. After those comes a variable for each colour of each item, which its options
imply. An item's *uses* are its options without a colour, and its colours.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows
from exactcover.core.problem import Problem
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.cdcl import kernel
from exactcover.engines.cdcl.kernel import CLAUSES, IS_NEEDED, LOGGED, STORED, TICKS, USED

_TICKS_IN_A_UNIT, _CALL_WORK = 100, 30
_SET_UP_WORK, _ENTRIES_IN_A_UNIT = 300, 8
_BYTES_AN_ENTRY, _BYTES_A_VARIABLE = 60, 100
_MOST_WORDS = 2**29  # in one array, since a reason is 4 times a place in 32 bits
_SUPPORTS_AN_OPTION = 4  # the most, so that an item with very many colours adds few clauses
_WHAT = "the learnt clauses"


def solver_of(problem: Problem, run: Run, *, proves: bool = False) -> Steps[Solver]:
    """Building it is one long step, whose work is charged in advance."""
    yield _SET_UP_WORK + len(problem.rows.values) // _ENTRIES_IN_A_UNIT
    return Solver(problem, run, proves=proves)


class Solver:
    """Finds one solution after another. With ``proves`` it keeps the lemmas of a refutation."""

    def __init__(self, problem: Problem, run: Run, *, proves: bool = False) -> None:
        self._problem, self._run = problem, run
        self.found = 0
        self._fixed_bytes = (
            _BYTES_AN_ENTRY * len(problem.rows.values) + _BYTES_A_VARIABLE * problem.n_options
        )
        run.reserve(self._fixed_bytes, _WHAT)
        n_options, items, owners = problem.n_options, problem.rows.values, problem.rows.owners()
        tinted = problem.colours != 0
        keys = (items[tinted].astype(np.int64) << 32) + problem.colours[tinted]
        pairs, pair_of = np.unique(keys, return_inverse=True) if len(keys) else (keys, keys)
        self.colours = [divmod(pair, 2**32) for pair in pairs.tolist()]  # an item and a colour
        n_variables = n_options + len(pairs)
        uses = Rows.grouped(
            np.append(items[~tinted], pairs >> 32),
            2 * np.append(owners[~tinted], np.arange(n_options, n_variables)),
            problem.n_items,
        )
        self._limits, forced = _limits(uses, problem.low, problem.high, n_variables)
        self._state = _state(n_options, n_variables, run.seed, proves)
        implied = np.stack([2 * owners[tinted] + 1, 2 * (n_options + pair_of)], 1)
        clauses = [_each_row(forced[:, None]), uses.take(np.flatnonzero(problem.low == 1))]
        if len(pairs) and not proves:  # a proof's encoding lacks them
            clauses.append(_supports(problem, tinted, pairs, pair_of))
        self._is_open = bool((problem.low <= uses.sizes()).all())
        self._add(Rows.joined([*clauses, _each_row(implied)]))

    def solution(self) -> Steps[list[int] | None]:
        """The options of a further solution, or ``None`` if there is none."""
        counts, work = self._state.counts, _SET_UP_WORK
        if self.found and self._is_open:
            self._block()
        while self._is_open:
            self._run.check(self.found)
            status = kernel.search(self._state, self._limits, work * _TICKS_IN_A_UNIT)
            self._run.report.progress(None, f"{counts[kernel.CONFLICTS]:,} conflicts")
            spent, counts[TICKS] = _CALL_WORK + int(counts[TICKS]) // _TICKS_IN_A_UNIT, 0
            self._is_open, work = status != kernel.REFUTED, min(2 * work, SLICE // 2)
            yield spent
            if status == kernel.FOUND:
                self.found += 1
                options: list[int] = np.flatnonzero(self._chosen()).tolist()
                return options
            if status == kernel.FULL:
                self._make_room(1, 0)
        return None

    def _block(self) -> None:
        """Rule out the last solution, and no other."""
        problem, chosen = self._problem, self._chosen()
        self._state.counts[TICKS] += _TICKS_IN_A_UNIT * _CALL_WORK + len(problem.rows.values)
        options = np.flatnonzero(chosen | problem.loose)
        self._add(_each_row((2 * options + chosen[options])[None]))

    def lemmas(self) -> list[tuple[bool, list[int]]]:
        """After a refutation, the learnt clauses that it needs, each with True.

        A clause comes again, with False, after its last use.
        """
        log = self._state.log[: self._state.counts[LOGGED]].data
        used, literals, at = {}, {}, 1
        while at < len(log):
            middle = at + USED + log[at + kernel.N_USED]
            end = middle + log[at + kernel.N_LITERALS]
            used[at], literals[at], at = slice(at + USED, middle), slice(middle, end), end
        needed, steps = {at for at in used if log[at + IS_NEEDED]}, []
        for at in reversed(used):
            if at in needed:
                last_uses = set(log[used[at]]) - needed
                needed |= last_uses
                steps += [*((False, other) for other in sorted(last_uses)), (True, at)]
        return [(is_new, log[literals[at]].tolist()) for is_new, at in reversed(steps)]

    def _chosen(self) -> Bools:
        return self._state.value[: 2 * self._problem.n_options : 2] > 0

    def _add(self, clauses: Rows) -> None:
        self._make_room(clauses.n_rows, len(clauses.values))
        self._is_open &= kernel.add(self._state, self._limits, *clauses)

    def _make_room(self, n_clauses: int, n_literals: int) -> None:
        """For so many more, and for whatever one conflict adds. An array grows to twice that."""
        state, counts = self._state, self._state.counts.tolist()
        longest = kernel.LITERALS + len(state.trail)
        wanted = {
            "store": counts[STORED] + kernel.LITERALS * n_clauses + n_literals + longest,
            "pool": kernel.POOL_A_CLAUSE * (counts[CLAUSES] + n_clauses + 2),
            "log": (counts[LOGGED] + 2 * longest) * bool(len(state.log)),
        }
        for name, size in wanted.items():
            if size > len(old := getattr(state, name)):
                if 2 * size > _MOST_WORDS:
                    raise self._run.memory_error(_WHAT)
                held = state.store.nbytes + state.pool.nbytes + state.log.nbytes
                self._run.reserve(self._fixed_bytes + held + 2 * size * old[:1].nbytes, _WHAT)
                new = np.empty((2 * size, *old.shape[1:]), np.int32)
                new[: len(old)] = old
                self._state = state = state._replace(**{name: new})


def _each_row(table: Ints) -> Rows:
    return Rows(np.arange(len(table) + 1) * table.shape[1], table.ravel().astype(np.int32))


def _supports(problem: Problem, tinted: Bools, pairs: Ints, pair_of: Ints) -> Rows:
    """Where every option of a required item colours another item, each colour needs one of them.

    These clauses are implied, but without them a colour that one side of an edge has lost stays
    open on the other side. Of an option's required items, only the first is looked at.
    """
    rows, n_items = problem.rows, problem.n_items
    required = np.where(problem.low[rows.values] > 0, rows.values, n_items)
    owners = rows.owners()[tinted]
    leads = np.minimum.reduceat(required, rows.starts[:-1])[owners].astype(np.int64)
    sides, side_of, sizes = np.unique(
        leads << 32 | rows.values[tinted], return_inverse=True, return_counts=True
    )
    coloured = sides & 2**32 - 1
    bounds = np.searchsorted(pairs >> 32, np.arange(n_items + 1))  # of each item's colours
    is_whole = sizes == np.append(problem.columns.sizes(), 0)[sides >> 32]
    is_whole &= np.diff(bounds)[coloured] <= _SUPPORTS_AN_OPTION * sizes
    # A clause for each colour of each such side's item.
    starts, colours = Rows(bounds, pairs).positions(coloured[is_whole])
    kept = is_whole[side_of]
    side = side_of[kept]
    clause_of = starts[np.cumsum(is_whole)[side] - 1] + pair_of[kept] - bounds[coloured[side]]
    return Rows.grouped(
        np.append(np.arange(len(colours)), clause_of),
        np.append(2 * (problem.n_options + colours) + 1, 2 * owners[kept]),
        len(colours),
    )


def _limits(uses: Rows, low: Ints, high: Ints, n_variables: int) -> tuple[kernel.Limits, Ints]:
    """The bounds that are not clauses, and the literals that they force at once.

    At least k of n uses is at most n - k of their negations.
    """
    sizes = uses.sizes()
    capped, wanted = np.flatnonzero(high < sizes), np.flatnonzero(low > 1)
    negated = uses.take(wanted)
    rows = Rows.joined([uses.take(capped), negated._replace(values=negated.values ^ 1)])
    most = np.append(high[capped], np.maximum(sizes - low, 0)[wanted]).astype(np.int32)
    holders = Rows.grouped(rows.values, rows.owners(), 2 * n_variables)
    forced = rows.take(np.flatnonzero(most == 0)).values ^ 1
    return kernel.Limits(*rows, *holders, most, most.copy()), forced


def _state(n_options: int, n_variables: int, seed: int, proves: bool) -> kernel.Solver:
    """The first decisions take the variables in their order, or with a seed in a random one."""

    def zeros(*shape: int, kind: Any = np.int32) -> Any:
        return np.zeros(shape, kind)

    order = np.random.default_rng(seed).permutation(n_variables) if seed else np.arange(n_variables)
    places = np.argsort(order)
    counts = zeros(kernel.N_COUNTS, kind=np.int64)
    counts[[kernel.HEAP, LOGGED, kernel.NEXT_TIDY]] = n_variables, 1, 2000
    return kernel.Solver(
        counts=counts,
        rates=np.array([1.0, 0.0, 0.0]),
        value=zeros(2 * n_variables, kind=np.int8),
        variables=zeros(n_variables, 4),
        trail=zeros(n_variables),
        decisions=zeros(n_variables),
        store=zeros(1),
        lists=zeros(2 * n_variables, 3),
        pool=zeros(1, 2),
        activity=places * -1e-12,
        heap=order.astype(np.int32),
        in_heap=places.astype(np.int32),
        first_choice=(np.arange(n_variables) >= n_options).astype(np.uint8),
        learnt=zeros(n_variables + 1),
        because=zeros(n_variables),
        marked=zeros(n_variables),
        stamps=zeros(n_variables + 1, kind=np.int64),
        log=zeros(int(proves)),
    )
