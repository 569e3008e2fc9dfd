"""The transfer automaton of a strip, and its minimisation.

It has a *layer* of states for each cell of a slice, since a slice taken at once has far more
transitions than its cells taken in turn. The last layer leads back to the first. The tilings of
length k match the paths that go k times round, from state 0 to an accepting state.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from exactcover.core.messages import counted
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.geometric.recurrence.moves import MoveTable

Layer: TypeAlias = list[list[int]]  # each state's successors, repeated if there are several ways

_BYTES_A_STATE = 400
_BYTES_A_TRANSITION = 24
_CHUNK = 8192  # states between two yields


class Automaton(NamedTuple):
    layers: list[Layer]
    accepting: list[bool]  # for each state of the first layer
    members: list[list[tuple[int, int]]]  # the (state, phase) pairs that each of those stands for

    @property
    def n_states(self) -> int:
        """The number of states between two slices."""
        return len(self.accepting)


def explore(table: MoveTable, starts: Sequence[int], run: Run) -> Steps[Automaton]:
    """Every state that can be reached from ``starts``, which get the first numbers."""
    period = table.strip.period
    width = len(table.sites) // period
    keys: list[list[int]] = [[] for _ in range(width)]  # a key is period * state + phase
    numbers: list[dict[int, int]] = [{} for _ in range(width)]
    layers: list[Layer] = [[] for _ in range(width)]
    keys[0] = [period * start for start in starts]
    numbers[0] = {key: number for number, key in enumerate(keys[0])}
    place = work = size = 0
    while len(layers[place]) < len(keys[place]):
        following = (place + 1) % width
        number_of, known = numbers[following], keys[following]
        for key in keys[place][len(layers[place]) :]:
            state, phase = divmod(key, period)
            site = phase * width + place
            phase = phase if following else (phase + 1) % period
            successors = []
            for result in table.successors(state, site):
                new = period * result + phase
                successors.append(number_of.setdefault(new, len(known)))
                if len(number_of) > len(known):
                    known.append(new)
                    size += _BYTES_A_STATE + new.bit_length() // 7
            layers[place].append(successors)
            size += _BYTES_A_TRANSITION * len(successors)
            work += 2 + len(successors) + len(table.sites[site].moves) // 16
            if work >= SLICE:
                run.check()
                run.reserve(size, "the states of the strip")
                run.report.progress(None, counted(sum(map(len, keys)), "state"))
                yield work
                work = 0
        place = following
    yield work
    members = [divmod(key, period) for key in keys[0]]
    return Automaton(layers, [table.accepts(*each) for each in members], [[m] for m in members])


def cut_states(table: MoveTable, run: Run) -> Steps[list[int]]:
    """States at the start of a period, among them all that a tiling of the infinite strip passes.

    A state depends only on the placements that start in the last few slices. So those slices are
    swept from an empty state with gaps allowed, and then again without, to drop most of the states
    that only gaps lead to. Counters of copies are left at 0.
    """
    strip, states = table.strip, {0}
    sites = [*range(len(table.sites))] * (1 + (strip.reach + 1) // strip.period)
    for gaps, site in product((True, False), sites):
        before, states = list(states), set()
        for first in range(0, len(before), _CHUNK):
            chunk = before[first : first + _CHUNK]
            states.update(
                new >> table.counter_bits << table.counter_bits
                for state in chunk
                for new in table.successors(state, site, gaps=gaps)
            )
            run.check()
            run.reserve(len(states) * _BYTES_A_STATE, "the states of the strip")
            yield len(chunk) * (3 + len(table.sites[site].moves) // 16)
    return sorted(states | {0})


def trimmed(automaton: Automaton, run: Run) -> Steps[Automaton]:
    """Without the states from which no tiling can be finished. The start stays."""
    layers = automaton.layers
    live = [[False] * len(layer) for layer in layers]
    live[0] = automaton.accepting.copy()
    doubtful = [[s for s, alive in enumerate(flags) if not alive] for flags in live]
    before = None
    while before != (before := sum(map(len, doubtful))):
        for place in reversed(range(len(layers))):
            is_live = live[(place + 1) % len(layers)].__getitem__
            for first in range(0, len(doubtful[place]), _CHUNK):
                chunk = doubtful[place][first : first + _CHUNK]
                for state in chunk:
                    live[place][state] = any(map(is_live, layers[place][state]))
                run.check()
                yield len(chunk)
            doubtful[place] = [state for state in doubtful[place] if not live[place][state]]
    live[0][0] = True
    kinds = [_numbered(s if alive else None for s, alive in enumerate(flags)) for flags in live]
    return (yield from _quotient(automaton, kinds, run))


def merged(automaton: Automaton, run: Run) -> Steps[Automaton]:
    """Equivalent states made one, by partition refinement (Moore's algorithm)."""
    layers = automaton.layers
    kinds = [[0] * len(layer) for layer in layers]
    kinds[0] = _numbered(automaton.accepting)
    before = None
    while before != (before := max(kinds[0])):
        for place in reversed(range(len(layers))):
            kind_of = kinds[(place + 1) % len(layers)].__getitem__
            seen: dict[tuple[int, ...], int] = {}
            split = []
            for first in range(0, len(layers[place]), _CHUNK):
                chunk = slice(first, first + _CHUNK)
                for kind, successors in zip(kinds[place][chunk], layers[place][chunk], strict=True):
                    future = kind, *sorted(map(kind_of, successors))
                    split.append(seen.setdefault(future, len(seen)))
                run.check()
                yield 2 * (len(split) - first)
            kinds[place] = split
    return (yield from _quotient(automaton, kinds, run))


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    """Equal keys get one number, in the order in which they come. ``None`` gets -1."""
    seen: dict[Hashable, int] = {}
    return [-1 if key is None else seen.setdefault(key, len(seen)) for key in keys]


def _quotient(automaton: Automaton, kinds: Sequence[list[int]], run: Run) -> Steps[Automaton]:
    """One state for each kind, with the transitions of its first member. Kind -1 is dropped."""
    layers: list[Layer] = []
    for place, old in enumerate(automaton.layers):
        following = kinds[(place + 1) % len(kinds)]
        layer: Layer = []
        for state, kind in enumerate(kinds[place]):
            if kind == len(layer):
                layer.append([following[s] for s in old[state] if following[s] >= 0])
            if state % _CHUNK == _CHUNK - 1:
                run.check()
                yield _CHUNK
        layers.append(layer)
    accepting = [False] * len(layers[0])
    members: list[list[tuple[int, int]]] = [[] for _ in accepting]
    for state, kind in enumerate(kinds[0]):
        if kind >= 0:
            accepting[kind] = automaton.accepting[state]
            members[kind] += automaton.members[state]
    return Automaton(layers, accepting, members)
