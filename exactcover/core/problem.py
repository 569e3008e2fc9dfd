"""Exact cover with bounds and colours: what every general engine solves.

A solution is a set of options. Each item is used by at least ``low`` and at most ``high`` of them.
Options that give an item the same colour use it once between them; only items bounded 0..1 take
colours. Options need not hold a required item, and two options may be equal.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from exactcover.core import labels as labelling
from exactcover.core.arrays import Bools, Ints, Rows, starts_of
from exactcover.core.errors import InvalidInput, quoted
from exactcover.core.labels import UNBOUNDED as UNBOUNDED
from exactcover.core.messages import counted

if TYPE_CHECKING:
    from exactcover.core.costs import Cost

Option: TypeAlias = Iterable[Hashable] | Mapping[Any, Hashable | None]


class Symmetry(NamedTuple):
    """Where each item and each option goes. Bounds and incidence are kept."""

    items: Ints
    options: Ints


class Hints(NamedTuple):
    """What geometry knows, worked out only on demand. A hint never changes an answer."""

    orders: Callable[[], Sequence[Ints]] = tuple
    symmetries: Callable[[], Sequence[Symmetry]] = tuple


class Problem:
    """An exact cover problem, with labels of the user's choosing.

    ``options`` is a mapping from names to options, or a list of options named by their numbers. An
    option holds item labels, or maps each label to a colour or ``None``. ``items`` are the required
    items (by default, all that are not ``secondary``); ``bounds`` maps an item to how often it is
    used: a number, or ``(low, high)`` with ``None`` for no upper bound. ``costs`` gives each option
    a number, by name or by position, for `solve` to minimize or maximize.

    The other attributes are the engines' view, in which items and options are numbers from 0.
    """

    rows: Rows  # the items of each option: never empty, never repeated, in any order
    colours: Ints  # int32, beside rows.values; 0 is no colour
    low: Ints  # int64, for each item
    high: Ints  # int64, at most UNBOUNDED
    # For a puzzle with weights, each option's, as Python's integers: see `registry.WEIGHTED`.
    weights: np.ndarray[Any, Any] | None = None
    costs: list[Cost] | None = None  # of each option
    n_given = n_excluded = 0  # of the options, if it is `narrowed`

    def __init__(
        self,
        options: Mapping[Any, Option] | Iterable[Option],
        *,
        items: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | tuple[int, int | None]] | None = None,
        costs: Mapping[Any, Any] | Iterable[Any] | None = None,
    ) -> None:
        self._hold(labelling.from_labels(options, items, secondary, bounds))
        self._take_costs(costs)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        secondary: Iterable[Hashable] = (),
        *,
        costs: Any = None,
        labels: bool = False,
    ) -> Problem:
        """A 0/1 matrix, dense or SciPy sparse: a row is an option, a column an item, from 0.

        A pandas DataFrame keeps its labels. ``secondary`` takes those of the columns, and a
        solution has those of its rows in ``labels``; with ``labels=True`` they are the names too.
        ``costs`` are as for `Problem`, or they are the column that holds them.
        """
        is_column = isinstance(costs, str | int | np.integer)
        numbered, held = labelling.from_matrix(
            matrix, secondary, costs if is_column else None, labels
        )
        problem = cls._of(numbered)
        problem._take_costs(held if is_column else costs)
        return problem

    def _take_costs(self, given: object) -> None:
        if given is not None:
            from exactcover.core import costs

            self.costs = costs.of_options(given, self.labels)

    @classmethod
    def _of(cls, numbered: labelling.Numbered, hints: Hints | None = None) -> Problem:
        problem = cls.__new__(cls)
        problem._hold(numbered, hints)
        return problem

    def _hold(self, numbered: labelling.Numbered, hints: Hints | None = None) -> None:
        self.rows, self.colours, self.low, self.high, self.labels = numbered
        self.hints = hints or Hints()
        self.n_items = len(self.low)
        self.n_options = self.rows.n_rows

    def __repr__(self) -> str:
        return f"<Problem: {counted(self.n_items, 'item')}, {counted(self.n_options, 'option')}>"

    def __getstate__(self) -> dict[str, Any]:
        # Hints close over the puzzle, which a worker in another process has no use for.
        return {**vars(self), "hints": Hints()}

    @property
    def options(self) -> dict[Hashable, dict[Hashable, Hashable | None]]:
        """A new mapping from each option's name to its items, each with its colour or ``None``."""
        items, colours = list(self.labels.items), iter(self.colours.tolist())
        return {
            name: {items[item]: self.labels.colours[next(colours)] for item in row}
            for name, row in zip(self.labels.options, self.rows.lists(), strict=True)
        }

    @property
    def bounds(self) -> dict[Hashable, tuple[int, int | None]]:
        """A new mapping from each item to how often it is used, as `Problem` takes it."""
        highs = [None if high == UNBOUNDED else high for high in self.high.tolist()]
        return dict(zip(self.labels.items, zip(self.low.tolist(), highs, strict=True), strict=True))

    @cached_property
    def columns(self) -> Rows:
        """The options of each item, in rising order."""
        return Rows.grouped(self.rows.values, self.rows.owners(), self.n_items)

    @cached_property
    def has_colours(self) -> bool:
        return bool(np.count_nonzero(self.colours))

    @cached_property
    def has_multiplicities(self) -> bool:
        """Whether some item is neither primary (1..1) nor secondary (0..1)."""
        return bool(((self.high != 1) | (self.low > 1)).any())

    @cached_property
    def loose(self) -> Bools:
        """The options that hold no item with equal bounds. No other can be added to a solution."""
        exact = (self.low == self.high)[self.rows.values]
        loose: Bools = np.bincount(self.rows.owners()[exact], minlength=self.n_options) == 0
        return loose

    @cached_property
    def orders(self) -> Sequence[Ints]:
        """Orders of all the items along which the problem is narrow. There may be none."""
        return self.hints.orders()

    @cached_property
    def symmetries(self) -> Sequence[Symmetry]:
        """A group of symmetries without its identity. It need not be the whole group."""
        return self.hints.symmetries()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the numbered problem. Stored files rely on it: never change it."""
        import hashlib

        digest = hashlib.sha256()
        for array in (*self.rows, self.colours, self.low, self.high):
            digest.update(len(array).to_bytes(8, "little") + array.astype("<i8").tobytes())
        return digest.hexdigest()

    @cached_property
    def _number_of(self) -> dict[Hashable, int | None]:
        """Each option's number by its name. An empty option has none."""
        labels = self.labels
        return dict.fromkeys(labels.empty) | dict(zip(labels.options, labels.numbers, strict=True))

    @cached_property
    def _rows_labelled(self) -> dict[Hashable, list[int]]:
        """The numbers of a table's rows, by their labels."""
        found: dict[Hashable, list[int]] = {}
        for number, label in enumerate(self.labels.rows or ()):
            found.setdefault(label, []).append(number)
        return found

    def solution(self, options: Iterable[int]) -> Solution:
        """An engine's answer in the user's labels."""
        chosen = sorted(options)
        names, numbers = self.labels.options, self.labels.numbers
        found = Solution(tuple([names[j] for j in chosen]), tuple([numbers[j] for j in chosen]))
        if (rows := self.labels.rows) is not None:
            vars(found)["labels"] = tuple([labelling.marked(rows[n]) for n in found.options])
        return found

    def option_text(self, number: int) -> str:
        """The items and colours of the option that the user knows by ``number``."""
        option, labels = bisect_left(self.labels.numbers, number), self.labels
        entries = slice(*self.rows.starts[option : option + 2])
        pairs = zip(self.rows.values[entries].tolist(), self.colours[entries].tolist(), strict=True)
        return " ".join(
            f"{labels.items[item]}:{labels.colours[colour]}" if colour else str(labels.items[item])
            for item, colour in pairs
            if item < self.n_items - self.n_given
        )


@dataclass(frozen=True)
class Solution:
    """The chosen options. Iterating gives their names; ``options`` are their numbers from 0.

    An answer to a goal also has ``objective``, ``bound`` (the best that is not ruled out) and
    ``optimal`` (true only when proved).
    """

    names: tuple[Hashable, ...]
    options: tuple[int, ...]
    objective: ClassVar[Cost | None] = None
    bound: ClassVar[Cost | None] = None
    optimal: ClassVar[bool | None] = None

    @cached_property
    def labels(self) -> tuple[Hashable, ...]:
        """The labels of the rows, if the problem came from a table with some; else the names."""
        return self.names

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __bool__(self) -> bool:
        return True  # the empty solution is a solution; None is the lack of one


def numbered_problem(
    rows: Rows,
    low: Ints,
    high: Ints,
    colours: Ints | None = None,
    *,
    items: Sequence[Hashable] | None = None,
    hints: Hints | None = None,
) -> Problem:
    """A problem from arrays that are known to be sound. ``items`` are the items' labels."""
    numbers = range(rows.n_rows)
    numbered = labelling.Numbered(
        Rows(
            np.ascontiguousarray(rows.starts, np.int64), np.ascontiguousarray(rows.values, np.int32)
        ),
        np.zeros(len(rows.values), np.int32) if colours is None else colours.astype(np.int32),
        low.astype(np.int64),
        high.astype(np.int64),
        labelling.Labels(range(len(low)) if items is None else items, numbers, numbers),
    )
    return Problem._of(numbered, hints)


def narrowed(problem: Problem, given: Iterable[Hashable], without: Iterable[Hashable]) -> Problem:
    """The problem whose solutions hold all options named in ``given``, and none in ``without``.

    Options keep their names, numbers and costs. Each given one gets an item that it alone covers.
    """
    labels, (starts, items) = problem.labels, problem.rows
    forced = list(dict.fromkeys(options_named(problem, given, "given")))
    alive = np.ones(problem.n_options, bool)
    alive[options_named(problem, without, "without")] = False
    kept = np.flatnonzero(alive)
    ends, own = starts[np.array(forced, np.int64) + 1], np.arange(len(forced), dtype=np.int32)
    sizes = problem.rows.sizes()
    sizes[forced] += 1
    by_end = np.argsort(ends)
    longer = Rows(starts_of(sizes), np.insert(items, ends[by_end], problem.n_items + own[by_end]))
    kept_starts, at = longer.positions(kept)
    once, numbers = np.ones(len(forced), np.int64), kept.tolist()
    numbered = labelling.Numbered(
        Rows(kept_starts, longer.values[at]),
        np.insert(problem.colours, ends, 0)[at],
        np.append(problem.low, once),
        np.append(problem.high, once),
        labels._replace(
            items=[*labels.items, *(f"given:{labels.numbers[j]}" for j in forced)],
            options=[labels.options[j] for j in numbers],
            numbers=[labels.numbers[j] for j in numbers],
        ),
    )
    narrow = Problem._of(numbered)
    narrow.n_given, narrow.n_excluded = len(forced), problem.n_options - len(kept)
    narrow.costs = problem.costs and [problem.costs[j] for j in numbers]
    return narrow


def options_named(problem: Problem, names: Iterable[Hashable], what: str) -> list[int]:
    """An empty option is refused, unless ``what`` is "without"."""
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise InvalidInput(f"{what} is a list of options' names, such as [{quoted(names)}]")
    found, numbers = [], problem.labels.numbers
    for name in map(labelling.marked, names) if labelling.is_index(names) else names:
        number = _number_named(problem, name, what)
        option = len(numbers) if number is None else bisect_left(numbers, number)
        if option < len(numbers) and numbers[option] == number:
            found.append(option)
        elif what != "without":
            raise InvalidInput(f"{what}: there is no option {quoted(name)}: it is empty")
    return found


def _number_named(problem: Problem, name: object, what: str) -> int | None:
    """By the option's name, or else by its row's label. A solution's labels are only labels."""
    if not isinstance(name, Hashable):
        raise InvalidInput(f"{what}: there is no option {quoted(name)}")
    rows = problem._rows_labelled.get(name) or problem._rows_labelled.get(str(name), [])
    is_label = rows and isinstance(name, labelling.NumberLabel | float)
    if name in problem._number_of and not is_label:
        if rows and problem._number_of[name] not in rows:
            labelling.warn_of_position(name, "row")
        return problem._number_of[name]
    if len(rows) != 1:
        cause = "several rows have the label" if rows else "there is no option"
        raise InvalidInput(f"{what}: {cause} {quoted(name)}")
    return rows[0]


def restricted(
    problem: Problem, forced: Sequence[int] = (), excluded: Sequence[int] | Ints = ()
) -> tuple[Problem, Ints] | None:
    """What is left to decide once some options are in and some are out.

    Gives a problem on the same items and, for each of its options, the number in ``problem``; or
    ``None`` if the forced options clash. Its solutions leave out the forced options.
    """
    rows, colours = problem.rows, problem.colours
    chosen = np.asarray(forced, np.int64)
    at = rows.positions(chosen).values
    items, tints = rows.values[at], colours[at]
    colour_of = np.zeros(problem.n_items, np.int32)
    colour_of[items] = tints
    used = np.bincount(items[tints == 0], minlength=problem.n_items)
    high = problem.high - np.where(problem.high == UNBOUNDED, 0, used)
    if (high < 0).any() or (colour_of[items] != tints).any():
        return None
    settled = colour_of[rows.values]
    blocked = (high[rows.values] == 0) | ((settled != 0) & (settled != colours))
    alive: Bools = np.ones(problem.n_options, bool)
    for dead in (rows.owners()[blocked], chosen, np.asarray(excluded, np.int64)):
        alive[dead] = False
    kept = np.flatnonzero(alive)
    starts, at = rows.positions(kept)
    rest = numbered_problem(
        Rows(starts, rows.values[at]),
        np.maximum(problem.low - used, 0),
        high,
        colours[at],
        items=problem.labels.items,
        hints=Hints(orders=lambda: problem.orders),
    )
    return rest, kept
