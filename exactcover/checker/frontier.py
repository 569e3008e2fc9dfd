"""Refutation by a sweep: follow all partial solutions along an order of the items, to their end.

An option is decided at the first of its items. An item is *open* from its first decided option to
its last. Partial solutions that use the open items alike have the same completions, so they are one
*key*: an integer with a field for each open item.

    at most one use   a bit for a use without a colour, and a bit for each colour
    other bounds      a counter, with a spare top bit that shows when it is full
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from exactcover.checker.systems import State
from exactcover.checker.terms import Document, Limits, Name, Rejected

_KEY_BYTES = 200  # in two sets and a list, beside the key's own bits
_LEAST_PRUNED = 500  # keys: fewer are not worth a look for dead ends
_MOST_PATIENCE = 16  # steps between two looks, while they remove little
_DIGITS = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]


def check(state: State, document: Document, limits: Limits) -> str:
    order = [state.item(name) for name in document.listed("order")]
    if len(set(order)) < len(order):
        raise Rejected("an item comes twice in 'order'")
    sweep = _Sweep(state, order, limits)
    sweep.run()
    if sweep.keys:
        raise Rejected("a partial solution gets through the whole sweep")
    return f"no partial solution gets past step {sweep.step + 1} of the sweep"


class _Field(NamedTuple):
    shift: int
    width: int
    low: int
    ceiling: int = 0  # of a counter: where it stops
    bounded: bool = True  # whether a use past the ceiling is forbidden, or merely not counted
    colours: Sequence[int | None] = ()  # of any other field: what each bit stands for

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift


class _Sweep:
    """Items that are not in ``order`` are ignored, which can only let more keys through."""

    def __init__(self, state: State, order: Sequence[Name], limits: Limits) -> None:
        self.state = state
        self.order = order
        self.limits = limits
        self.keys = {0}
        self.step = 0
        self._ways = {item: state.ways(item) for item in order}
        self._step_of: dict[int, int] = {}
        self._items_of: defaultdict[int, list[Name]] = defaultdict(list)
        self._closing: defaultdict[int, list[Name]] = defaultdict(list)
        self._ceilings: dict[Name, int] = {}
        for step, item in enumerate(order):
            ways, (low, high) = self._ways[item], state.bounds(item)
            steps = [self._step_of.setdefault(j, step) for j in ways]
            if low or (high is not None and high < len(ways)):  # else its bounds cannot be broken
                self._closing[max(steps, default=0)].append(item)
                for j in ways:
                    self._items_of[j].append(item)
                if high != 1:
                    self._ceilings[item] = low if high is None or high >= len(ways) else high
        self._counter_bits = max(self._ceilings.values(), default=0).bit_length()
        self._open: dict[Name, _Field] = {}
        self._spare: defaultdict[int, list[int]] = defaultdict(list)  # shifts, by width
        self._n_bits = 0

    def run(self) -> None:
        """Sweep until no key is left, or to the end."""
        patience = due = 1
        for step, item in enumerate(self.order):
            self.step = step
            options = [j for j in self._ways[item] if self._step_of[j] == self.step]
            self._decide(item, options)
            self._close(self._closing[self.step])
            self.limits.check()
            before = len(self.keys)
            if before >= _LEAST_PRUNED and self.step >= due:
                self._prune()
                patience = 1 if len(self.keys) < 0.7 * before else min(2 * patience, _MOST_PATIENCE)
                due = self.step + patience
            if not self.keys:
                return

    def _field(self, item: Name) -> _Field:
        if item not in self._open:
            low, high = self.state.bounds(item)
            colours = [] if high != 1 else [None, *set(self.state.users[item].values()) - {None}]
            width = len(colours) or self._counter_bits + 1
            if not self._spare[width]:
                self._spare[width].append(self._n_bits)
                self._n_bits += width
            ceiling = self._ceilings.get(item, 0)
            shift = self._spare[width].pop()
            self._open[item] = _Field(shift, width, low, ceiling, ceiling == high, colours)
        return self._open[item]

    def _decide(self, item: Name, options: list[int]) -> None:
        """Add every key that some of ``options``, which all have ``item``, lead to."""
        keys = self.keys
        exclusive = bool(options) and item in self._items_of[options[0]]
        exclusive = exclusive and self._field(item).colours == [None]
        bit = self._field(item).mask if exclusive else 0
        sources = [key for key in keys if not key & bit]
        for j in options:
            keys.update(self._moved(sources, j))
            self.limits.reserve(len(keys) * (_KEY_BYTES + self._n_bits // 2), "the sweep")
            self.limits.check()
            if not exclusive:
                sources = list(keys)

    def _moved(self, keys: list[int], j: int) -> list[int]:
        """The keys into which option ``j`` fits, with it."""
        sets = clashes = ones = bias = tops = forbidden = 0
        for item in self._items_of[j]:
            each = self._field(item)
            if each.colours:
                colour = self.state.users[item][j]
                bit = 1 << each.shift + each.colours.index(colour)
                sets |= bit
                clashes |= each.mask if colour is None else each.mask ^ bit
            else:
                top = 1 << each.shift + self._counter_bits
                ones |= 1 << each.shift
                bias |= top - (each.ceiling << each.shift)
                tops |= top
                forbidden |= top * each.bounded
        fitting = [key | sets for key in keys if not key & clashes]
        if not ones:
            return fitting
        return [
            key + ones - (full >> self._counter_bits)
            for key in fitting
            if not (full := key + bias & tops) & forbidden
        ]

    def _close(self, items: list[Name]) -> None:
        """Keep the keys that meet the lower bounds of ``items``, and clear their fields."""
        for item in items:
            each = self._field(item)
            mask, least, rest = each.mask, each.low << each.shift, ~each.mask
            self.keys = {key & rest for key in self.keys if key & mask >= least}
            self._spare[each.width].append(self._open.pop(item).shift)

    def _prune(self) -> None:
        """Drop each key in which an unused required item has no undecided option that fits.

        The keys are transposed: bit k of ``used[item]`` says whether key k has used the item.
        """
        keys, size = list(self.keys), self._n_bits // 8 + 1
        table = b"".join([key.to_bytes(size, "little") for key in keys])
        used = {
            item: int(table[each.shift // 8 :: size].translate(_DIGITS[each.shift % 8]), 2)
            for item, each in self._open.items()
            if each.colours == [None]
        }
        dead, everyone = 0, (1 << len(keys)) - 1
        for item in used:
            stuck = everyone ^ used[item] if self._open[item].low else 0
            for j in self._ways[item]:
                if stuck and self._step_of[j] > self.step:
                    blocked = 0
                    for other in self._items_of[j]:
                        blocked |= used.get(other, 0)
                    stuck &= blocked
            dead |= stuck
            self.limits.check()
        alive = f"{everyone ^ dead:0{len(keys)}b}"
        self.keys = set(compress(keys, map("1".__eq__, alive)))
