"""A sweep as flat tables: the fields of a key, the steps, their moves, and a test for dead ends.

An item is *open* from the first step that decides one of its options until the last. While it is
open it has a field in the key; afterwards the field is cleared and another item takes it over.

- An item used at most once has one bit.
- A coloured item holds the colour's number followed by its complement. No such code contains
  another, so two uses clash exactly when one has a bit that the other lacks. A plain use sets all.
- Any other item has a counter, which stops at ``low`` if ``high`` is out of reach.
- An item whose bounds cannot be broken has nothing.

A step decides a set of options of which at most one can be chosen. Its moves are those options in
rising order and then the move that chooses none. A move fits a key if ``key & mask == want`` and
the step's tallies stay within their bounds; the new key is ``key & keep | marks``, with the tallies
written back. A solution is one path of moves from the key 0 to the key 0.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from exactcover.core import watchdog
from exactcover.core.arrays import Bools, Ints, Rows, Words, starts_of, unique
from exactcover.core.problem import Problem
from exactcover.core.run import Run
from exactcover.jit import I32, I64, U64

WordRows: TypeAlias = Annotated[U64, 2]

NO_OPTION = -1
MOST_OPTIONS = 1023  # in one step, so that one state's moves are always little work
_SET_UP_BYTES = 64  # for each entry of the rows, while a sweep is chosen and planned

# The columns of a tally: a counter that the step's options touch. With the move's own use added,
# the counter must lie in LEAST..MOST; it is then stored, but no higher than CEILING.
WORD, SHIFT, FULL, LEAST, MOST, CEILING = range(6)
_HORIZON = 3000  # moves; an item with an option further ahead is in little danger yet


class Fields(NamedTuple):
    """For each item, the kind of its field."""

    bits: Ints  # its width, or 0
    degree: Ints  # how many options hold the item
    exclusive: Bools  # no two of its options go together
    required: Bools  # one bit, which must be set before the item closes
    counted: Bools
    ceiling: Ints  # where a counter stops
    colour: Ints | None  # for each entry of the rows, its colour's number within the item, or -1


def fields_of(problem: Problem) -> Fields:
    items, low, high = problem.rows.values, problem.low, problem.high
    watchdog.allocating(_SET_UP_BYTES * len(items), "the frontier's moves")
    degree = np.bincount(items, minlength=problem.n_items)
    binding = (low > 0) | (high < degree)
    exclusive = high == 1
    counted = binding & ~(exclusive & (low <= 1))
    ceiling = np.where(high < degree, high, np.minimum(low, degree))
    bits = np.where(counted, np.maximum(_bit_lengths(ceiling), 1), binding)
    colour = None
    if problem.has_colours:
        colour, palette = _colour_numbers(problem)
        exclusive = exclusive & (palette == 0)
        coded = binding & ~counted & (palette > 0)
        bits = np.where(coded, 2 * np.maximum(_bit_lengths(palette - 1), 1), bits)
    return Fields(bits, degree, exclusive, exclusive & (low == 1), counted, ceiling, colour)


def _bit_lengths(numbers: Ints) -> Ints:
    lengths: Ints = np.frexp(numbers)[1].astype(np.int64)
    return lengths


def _colour_numbers(problem: Problem) -> tuple[Ints, Ints]:
    """Each entry's colour, numbered from 0 within its item, and each item's number of colours."""
    tinted = np.flatnonzero(problem.colours)
    items = problem.rows.values[tinted].astype(np.int64)
    pairs, number = np.unique(items << 32 | problem.colours[tinted], return_inverse=True)
    palette = np.bincount(pairs >> 32, minlength=problem.n_items)
    colour = np.full(len(problem.colours), -1)
    colour[tinted] = number - (np.cumsum(palette) - palette)[items]
    return colour, palette


def codes(fields: Fields, items: Ints) -> tuple[Words, Words]:
    """For each entry of the rows: the bits of its field that forbid it, and the bits that it sets.

    Counters are left to the tallies, so they get neither.
    """
    full = ((1 << fields.bits) - 1) * ~fields.counted
    clash = mark = full[items]
    if fields.colour is not None:
        half = fields.bits[items] // 2
        code = (fields.colour | ~fields.colour << half) & clash
        mark = np.where(fields.colour < 0, clash, code)
        clash = np.where(fields.colour < 0, clash, clash & ~code)
    return clash.view(np.uint64), mark.view(np.uint64)


def places(bits: Ints, taken: Ints, freed: Ints) -> tuple[Ints, int]:
    """The lowest bit of each field, and how many words hold them all. No field straddles two words.

    A field is in use from step ``taken`` up to, but not at, step ``freed``. Its place depends only
    on what happened until it was taken, so two plans that begin alike have the same keys at first.
    """
    held = np.flatnonzero((bits > 0) & (taken < freed))
    events = np.concatenate((~held, held))
    events = events[np.argsort(np.concatenate((freed[held], taken[held])), kind="stable")]
    widths, place, top = bits.tolist(), [0] * len(bits), 0
    spare: defaultdict[int, list[int]] = defaultdict(list)
    for item in events.tolist():
        if item < 0:
            spare[widths[~item]].append(place[~item])
        elif pool := spare[widths[item]]:
            place[item] = pool.pop()
        else:
            if top % 64 + widths[item] > 64:
                top += -top % 64
            place[item] = top
            top += widths[item]
    return np.array(place, np.int64), max(1, -(-top // 64))


class Moves(NamedTuple):
    """What the kernels read. Keys and masks are rows of 64-bit words."""

    starts: I64  # the moves of step s are starts[s]:starts[s + 1]
    mask: WordRows
    want: WordRows
    marks: WordRows
    bumps: WordRows  # the lowest bit of each counter that the move adds to
    keep: WordRows  # for each step
    tally_starts: I64
    tallies: WordRows


class Plan(NamedTuple):
    moves: Moves
    options: Ints  # each move's option, or NO_OPTION
    step_of: Ints  # for each option
    fields: Fields
    opened: Ints  # for each item, the first step that decides one of its options
    closed: Ints  # and the last
    place: Ints  # the lowest bit of each item's field
    touched: Words  # for each step, the bits that it reads or writes

    @property
    def n_steps(self) -> int:
        return len(self.touched)

    @property
    def n_words(self) -> int:
        return int(self.touched.shape[1])

    def first_keys(self) -> Words:
        """The states before the first step."""
        return np.zeros((1, self.n_words), np.uint64)

    def open_items(self, step: int) -> Ints:
        """The items that have a field just before ``step``."""
        return np.flatnonzero((self.opened < step) & (self.closed >= step) & (self.fields.bits > 0))


def schedule(pivots: Ints, exclusive: Bools) -> Ints:
    """The step of each option, given the rank of its first item and whether that is exclusive."""
    order = np.argsort(pivots, kind="stable")
    ranks = pivots[order]
    since = np.arange(len(ranks)) - np.searchsorted(ranks, ranks)
    step_of = np.empty(len(ranks), np.int64)
    step_of[order] = np.cumsum((since % MOST_OPTIONS == 0) | ~exclusive[order]) - 1
    return step_of


def plan_of(problem: Problem, fields: Fields, step_of: Ints, run: Run) -> Plan:
    """The tables for these steps. Every item with a lower bound must be in some option."""
    n_steps = int(step_of.max(initial=-1)) + 1
    items, owners = problem.rows.values.astype(np.int64), problem.rows.owners()
    steps = step_of[owners]
    opened, closed = np.full(problem.n_items, n_steps), np.zeros(problem.n_items, np.int64)
    np.minimum.at(opened, items, steps)
    np.maximum.at(closed, items, steps)
    # A bit may be handed over within one step. A counter is read and written in its first and last.
    place, n_words = places(fields.bits, opened - fields.counted, closed + fields.counted)
    n_moves = problem.n_options + n_steps
    run.reserve(80 * n_moves * n_words + _SET_UP_BYTES * len(items), "the frontier's moves")

    order = np.argsort(step_of, kind="stable")
    move_of = np.empty_like(order)
    move_of[order] = np.arange(len(order)) + step_of[order]
    options = np.full(n_moves, NO_OPTION)
    options[move_of] = np.arange(len(order))
    sizes = np.bincount(step_of, minlength=n_steps) + 1
    step_of_move = np.repeat(np.arange(n_steps), sizes)

    word, shift = place >> 6, (place & 63).view(np.uint64)
    full = ((1 << fields.bits) - 1).view(np.uint64) << shift
    moves = move_of[owners]
    cells, shifts = moves * n_words + word[items], shift[items]
    clash, mark = codes(fields, items)
    clashes = _summed(cells, (clash << shifts) * (opened[items] < steps), n_moves, n_words)
    marks = _summed(cells, (mark << shifts) * (closed[items] > steps), n_moves, n_words)
    bumps = _summed(cells, fields.counted[items] << shifts, n_moves, n_words)
    lasting = opened < closed
    ends = closed * n_words + word
    due = _summed(ends, full * (lasting & fields.required), n_steps, n_words)[step_of_move]
    cleared = _summed(ends, full * (lasting & ~fields.counted), n_steps, n_words)

    tally_starts, tallies = _tallies(problem, fields, place, steps, n_steps)
    if len(tallies):
        tally_steps = np.repeat(np.arange(n_steps), np.diff(tally_starts))
        counters = tallies[:, FULL] << tallies[:, SHIFT]
        at = tally_steps * n_words + tallies[:, WORD].astype(np.int64)
        cleared |= _summed(at, counters, n_steps, n_words)
    mask = clashes | due
    touched = cleared | np.bitwise_or.reduceat(mask | marks, np.cumsum(sizes) - sizes)

    # A required item that opens and closes in one step has no field: each move must hold it.
    fleeting = fields.required & (opened == closed)
    owed = np.bincount(closed[fleeting], minlength=n_steps)[step_of_move]
    kept = np.flatnonzero(np.bincount(moves[fleeting[items]], minlength=n_moves) == owed)
    starts = starts_of(np.bincount(step_of_move[kept], minlength=n_steps))
    want = due & ~clashes
    tables = Moves(
        starts, mask[kept], want[kept], marks[kept], bumps[kept], ~cleared, tally_starts, tallies
    )
    return Plan(tables, options[kept], step_of, fields, opened, closed, place, touched)


def _summed(cells: Ints, bits: Words, n_rows: int, n_words: int) -> Words:
    """Rows of words, with ``bits`` put into the flat ``cells``. Bits for one cell are disjoint."""
    table = np.zeros(max(1, n_rows) * n_words, np.uint64)
    np.add.at(table, cells, bits)
    return table.reshape(-1, n_words)[:n_rows]


def _tallies(
    problem: Problem, fields: Fields, place: Ints, steps: Ints, n_steps: int
) -> tuple[Ints, Words]:
    """The tallies of each step, from the step of each entry of the rows."""
    if not fields.counted.any():
        return np.zeros(n_steps + 1, np.int64), np.zeros((0, 6), np.uint64)
    entries = np.flatnonzero(fields.counted[problem.rows.values])
    pairs = unique(problem.rows.values[entries].astype(np.int64) * n_steps + steps[entries])
    item, step = np.divmod(pairs, n_steps)
    later = np.searchsorted(item, item, "right") - np.arange(len(item)) - 1
    tallies = np.stack(
        (
            place[item] >> 6,
            place[item] & 63,
            (1 << fields.bits[item]) - 1,
            np.maximum(problem.low[item] - later, 0),  # each later step adds one at most
            problem.high[item],
            fields.ceiling[item] * (later > 0),
        ),
        axis=1,
    )
    order = np.argsort(step, kind="stable")
    return starts_of(np.bincount(step, minlength=n_steps)), tallies[order].astype(np.uint64)


class Circuit(NamedTuple):
    """A circuit of NOR gates over some bits of a key, whose last gate says "no dead end".

    An option *fits* if none of its open items is covered. An item is *stuck* if it is not covered
    and none of its options fits. The state is alive if no item is stuck.
    """

    places: I64  # the bits of the key that are its inputs
    starts: I64  # gate g reads wires[starts[g]:starts[g + 1]]
    wires: I32  # an input's number, or that of an earlier gate, counted after the inputs


def dead_end_circuit(problem: Problem, plan: Plan, step: int) -> Circuit | None:
    """For the states just before ``step``. Colours and counters are taken to rule nothing out."""
    starts, fields = plan.moves.starts, plan.fields
    horizon = min(plan.n_steps, int(starts.searchsorted(starts[step] + _HORIZON)))
    options = plan.options[starts[step] : starts[horizon]]
    rows = problem.rows.take(options[options != NO_OPTION])
    items, owners = rows.values.astype(np.int64), rows.owners().astype(np.int64)
    blocking = (plan.opened[items] < step) & fields.exclusive[items] & (fields.bits[items] > 0)
    blockers = np.bincount(owners[blocking], minlength=rows.n_rows)
    safe = ~fields.required | (plan.closed >= horizon)
    safe[items[blockers[owners] == blocking]] = True  # no other item can rule this option out

    entries = np.flatnonzero(~safe[items])
    if not len(entries):
        return None
    needed = np.zeros(rows.n_rows, bool)
    needed[owners[entries]] = True
    blocking &= needed[owners]
    inputs, watched = _members(items[blocking], problem), _members(items[entries], problem)
    input_of, option_gate = inputs.cumsum() - 1, needed.cumsum() - 1
    item_gate = watched.cumsum() + option_gate[-1]
    both, n_inputs, last = np.flatnonzero(inputs & watched), input_of[-1] + 1, item_gate[-1] + 1
    stuck = item_gate[watched]
    wiring = (
        (option_gate[owners[blocking]], input_of[items[blocking]]),
        (item_gate[items[entries]], n_inputs + option_gate[owners[entries]]),
        (item_gate[both], input_of[both]),
        (np.full(len(stuck), last), n_inputs + stuck),
    )
    gates, wires = map(np.concatenate, zip(*wiring, strict=True))
    return Circuit(plan.place[inputs], *Rows.grouped(gates, wires, int(last) + 1))


def _members(items: Ints, problem: Problem) -> Bools:
    members = np.zeros(problem.n_items, bool)
    members[items] = True
    return members
