"""Backtracking for a patch of so many coronas round one copy, learning a nogood at each dead end.

The plane is cut to a square *window* that the patch cannot leave. Its cell (i, j, kind) has the
number (i * width + j) * kinds + kind, and a *copy* is (i * width + j) << `Window.bits` | form. The
copies that are laid are the *tiles*, numbered in order from 0, the centre.

A cell is *due* in corona c if it touches a tile of corona c - 1, and a tile belongs to the first
corona in which one of its cells is due. Cells that are due in the last corona or before must be
covered. If one has no way left, the tiles that make it due and that rule out its ways are a
*nogood*: no patch has them all. The search goes back to the last but one of them, and rules out the
last. Two copies of each nogood are watched, as in a SAT solver. A nogood with no tile ends the
search, and those that it rests on are the refutation.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from exactcover import jit
from exactcover.tessellation.conflicts import Conflicts, bit, in_box

PAUSED, FULL, FOUND, REFUTED = range(4)
NEVER = 1 << 30  # the corona of a cell that is not due
# The entries of `Search.counts`: the heights of its stacks, and where the last nogood starts.
TILES, LIVE_TRAIL, DUE_TRAIL, WANTED, STORED, LAST, STAMP, CONFLICTS = range(8)
# A stored nogood is these fields, then its copies, then the nogoods that it rests on.
SIZE, CELL, N_USED, NEXT, _, COPIES = range(6)
_OPERATIONS_PER_WORK = 500
_FORCED = 0.9  # taken off a cell's ways, so that one with a single way nearly always comes first
_DEAD_END_WEIGHT = 0.1  # every cell starts at 1. Letting weights decay made refutations longer


class Window(NamedTuple):
    """The tables of the forms, as differences of the numbers of cells."""

    width: int
    bits: int
    coronas: int
    largest: int  # the cells of the largest form
    parts: jit.I64
    box: jit.I64
    halos: jit.I64
    halo_starts: jit.I64  # of each form's
    beside: Annotated[jit.I64, 2]  # [kind]: to the cells that share a side, padded with 0


class Search(NamedTuple):
    counts: jit.I64
    tiles: Annotated[jit.I64, 2]  # [tile]: its copy, three heights before it, and its i and j
    live: jit.U64  # the ways left on each cell, word by word
    owner: jit.I32  # [cell]: the tile on it, or -1
    due: jit.I32  # [cell]
    cause: jit.I32  # [cell]: the tile that made it due
    wanted: jit.I32  # the cells that were bare when they became due
    live_trail: Annotated[jit.U64, 2]  # a word's index and its former value
    due_trail: Annotated[jit.I32, 2]  # a cell, and its former `due` and `cause`
    laid: jit.I32  # [copy]: its tile, or -1
    reason: jit.I32  # [copy]: the nogood that last ruled it out
    watches: jit.I32  # [copy]: a linked list of 2 * nogood + watch, which 0 ends
    preferred: jit.I32  # [cell]: the way that last covered it
    weight: jit.F64  # [cell]: grows with each dead end there
    store: jit.I32  # the nogoods, from index 1
    seen: jit.I64  # [cell]: a stamp, for finding holes
    queue: jit.I64  # of cells or tiles
    blamed: jit.U8  # [tile]
    sets: Annotated[jit.U64, 2]  # [tile]: scratch for sets of ways


@jit.kernel
def search(
    table: Conflicts, window: Window, state: Search, centre: int, holes: bool, budget: int
) -> tuple[int, int]:
    """Gives a status and the work done. After `FOUND` it may be called again without ``holes``.

    `FULL` asks for a larger `Search.store` or `Search.live_trail`.
    """
    counts, work, copy = state.counts, 0, -1
    if counts[TILES] == 0:
        state.due[_first_cell(table, window, centre)] = 0
        copy = centre
    while True:
        if copy >= 0:
            work += _lay(table, window, state, copy)
            work += _visit_watches(table, window, state, copy)
        if work >= budget * _OPERATIONS_PER_WORK:
            return PAUSED, 1 + work // _OPERATIONS_PER_WORK
        if _is_full(table, window, state):
            return FULL, 1 + work // _OPERATIONS_PER_WORK
        cell, copy = _choose(table, window, state)
        work += 50 + 2 * counts[WANTED]
        if copy >= 0:
            continue
        state.blamed[: counts[TILES]] = 0
        if cell >= 0:
            _blame_chain(table, window, state, state.cause[cell])
        elif not holes:
            cell = _blame_hole(table, window, state)
            work += 10 * counts[WANTED]
        if cell < 0:
            return FOUND, 1 + work // _OPERATIONS_PER_WORK
        work += 200 + 20 * counts[TILES]
        nogood = _learn(table, window, state, cell)
        if state.store[nogood + SIZE] == 0:
            return REFUTED, 1 + work // _OPERATIONS_PER_WORK
        _jump_back(table, window, state, nogood)


@jit.inline
def _is_full(table: Conflicts, window: Window, state: Search) -> bool:
    """Whether the next step might overrun an array. Each nogood may rule out one copy."""
    counts, n_ways = state.counts, table.part_of.shape[1]
    cleared = table.ruled_out[0].size + window.largest * min(counts[CONFLICTS] + 1, len(state.laid))
    return bool(
        counts[STORED] + COPIES + counts[TILES] + n_ways > len(state.store)
        or counts[LIVE_TRAIL] + cleared > len(state.live_trail)
    )


@jit.inline
def _form(window: Window, copy: int) -> int:
    return copy & (1 << window.bits) - 1


@jit.inline
def _origin(table: Conflicts, window: Window, copy: int) -> int:
    return (copy >> window.bits) * len(table.ways)


@jit.inline
def _first_cell(table: Conflicts, window: Window, copy: int) -> int:
    return int(_origin(table, window, copy) + window.parts[table.starts[_form(window, copy)]])


@jit.inline
def _copy_on(table: Conflicts, window: Window, cell: int, way: int) -> int:
    kinds = len(table.ways)
    part = table.part_of[cell % kinds, way]
    return int((cell - window.parts[part]) // kinds << window.bits | table.parts[part, 3])


@jit.inline
def _is_live(table: Conflicts, window: Window, state: Search, copy: int) -> bool:
    way = table.parts[table.starts[_form(window, copy)], 4]
    at = _first_cell(table, window, copy) * table.ways.shape[1] + (way >> 6)
    return bool(state.live[at] & bit(way))


@jit.inline
def _n_ways(table: Conflicts, state: Search, cell: int) -> int:
    words, count = table.ways.shape[1], 0
    for word in range(words):
        count += jit.popcount(state.live[cell * words + word])
    return count


@jit.inline
def _first_due(table: Conflicts, window: Window, state: Search, tile: int) -> int:
    """The cell of a tile that is due first, which gives the tile's corona."""
    copy, first, least = state.tiles[tile, 0], -1, 1 << 62
    form, origin = _form(window, copy), _origin(table, window, copy)
    for part in range(table.starts[form], table.starts[form + 1]):
        cell = origin + window.parts[part]
        rank = state.due[cell] * NEVER + state.cause[cell]  # the earlier cause wins a tie
        if rank < least:
            first, least = cell, rank
    return first


@jit.inline
def _clear(state: Search, at: int, ways: np.uint64) -> None:
    before = state.live[at]
    if before & ways:
        height = state.counts[LIVE_TRAIL]
        state.live_trail[height, 0], state.live_trail[height, 1] = at, before
        state.counts[LIVE_TRAIL] = height + 1
        state.live[at] = before & ~ways


@jit.inline
def _lay(table: Conflicts, window: Window, state: Search, copy: int) -> int:
    """Gives the work."""
    counts, words = state.counts, table.ways.shape[1]
    tile, form, origin = counts[TILES], _form(window, copy), _origin(table, window, copy)
    counts[TILES] += 1
    state.tiles[tile, 0] = copy
    for stack in range(LIVE_TRAIL, WANTED + 1):
        state.tiles[tile, stack] = counts[stack]
    state.tiles[tile, 4], state.tiles[tile, 5] = divmod(copy >> window.bits, window.width)
    state.laid[copy] = tile
    for part in range(table.starts[form], table.starts[form + 1]):
        state.owner[origin + window.parts[part]] = tile
        state.preferred[origin + window.parts[part]] = table.parts[part, 4]
    for near in table.affected[form, : table.n_affected[form]]:
        cell = origin + window.box[near]
        if state.owner[cell] < 0 or state.owner[cell] == tile:
            for word in range(words):
                _clear(state, cell * words + word, table.ruled_out[form, near, word])
    _spread(table, window, state, tile)
    return int(100 + 2 * table.n_affected[form] * words)


@jit.inline
def _spread(table: Conflicts, window: Window, state: Search, tile: int) -> None:
    """Makes the halo of a new tile due, and then those of the tiles that it brings nearer."""
    counts, head, tail = state.counts, 0, 1
    state.queue[0] = tile
    while head < tail:
        tile, head = state.queue[head], head + 1
        corona = state.due[_first_due(table, window, state, tile)] + 1
        if corona > window.coronas:
            continue
        copy = state.tiles[tile, 0]
        form, origin = _form(window, copy), _origin(table, window, copy)
        for step in window.halos[window.halo_starts[form] : window.halo_starts[form + 1]]:
            cell = origin + step
            if state.due[cell] <= corona:
                continue
            other = state.owner[cell]
            if other >= 0:
                if state.due[_first_due(table, window, state, other)] <= corona:
                    continue
                state.queue[tail], tail = other, tail + 1
            elif state.due[cell] == NEVER:
                state.wanted[counts[WANTED]] = cell
                counts[WANTED] += 1
            at = counts[DUE_TRAIL]
            state.due_trail[at, 0], state.due_trail[at, 1] = cell, state.due[cell]
            state.due_trail[at, 2] = state.cause[cell]
            counts[DUE_TRAIL] += 1
            state.due[cell], state.cause[cell] = corona, tile


@jit.inline
def _rule_out(table: Conflicts, window: Window, state: Search, copy: int, nogood: int) -> None:
    form, origin = _form(window, copy), _origin(table, window, copy)
    state.reason[copy] = nogood
    for part in range(table.starts[form], table.starts[form + 1]):
        way = table.parts[part, 4]
        _clear(state, (origin + window.parts[part]) * table.ways.shape[1] + (way >> 6), bit(way))


@jit.inline
def _visit_watches(table: Conflicts, window: Window, state: Search, copy: int) -> int:
    """Rules out the last copy of each nogood that ``copy`` all but completes. Gives the work."""
    store, link, work = state.store, state.watches[copy], 0
    state.watches[copy] = 0
    while link:
        nogood, watch = link >> 1, link & 1
        following, first = store[nogood + NEXT + watch], nogood + COPIES
        other, watched = store[first + 1 - watch], copy
        work += 10
        if _is_live(table, window, state, other):
            for at in range(first + 2, first + store[nogood + SIZE]):
                if state.laid[store[at]] < 0:
                    watched = store[at]
                    store[at], store[first + watch] = copy, watched
                    break
            if watched == copy:
                _rule_out(table, window, state, other, nogood)
        store[nogood + NEXT + watch] = state.watches[watched]
        state.watches[watched], link = link, following
    return work


@jit.inline
def _choose(table: Conflicts, window: Window, state: Search) -> tuple[int, int]:
    """A bare cell that is due early, with few ways for its weight, and a copy on it; or -1."""
    words, best, least = table.ways.shape[1], -1, np.inf
    for cell in state.wanted[: state.counts[WANTED]]:
        if state.owner[cell] < 0:
            count = _n_ways(table, state, cell)
            if count == 0:
                return cell, -1
            score = (count - _FORCED) * state.due[cell] / state.weight[cell]
            if score < least:
                best, least = cell, score
    if best < 0:
        return -1, -1
    way = state.preferred[best]
    if not state.live[best * words + (way >> 6)] & bit(way):
        for word in range(words):
            left = state.live[best * words + word]
            if left:
                way = 64 * word + jit.trailing_zeros(left)
                break
    return best, _copy_on(table, window, best, way)


@jit.inline
def _blame_chain(table: Conflicts, window: Window, state: Search, tile: int) -> None:
    """Blames a tile, and those that join it to the centre."""
    while tile > 0:
        state.blamed[tile] = 1
        tile = state.cause[_first_due(table, window, state, tile)]


@jit.inline
def _blame_hole(table: Conflicts, window: Window, state: Search) -> int:
    """Blames the tiles round a hole of a whole patch, and gives a cell of it; -1 if there is none.

    If the cell has ways left, they lie beyond the last corona. The inner coronas show that.
    """
    kinds = len(table.ways)
    n_tiles, reach = state.counts[TILES], table.side - 2 * table.margin
    top, left, bottom, right = NEVER, NEVER, 0, 0
    for tile in range(n_tiles):
        i, j = state.tiles[tile, 4], state.tiles[tile, 5]
        top, bottom = min(top, i), max(bottom, i + reach)
        left, right = min(left, j), max(right, j + reach)
    oldest = state.counts[STAMP]
    for tile in range(n_tiles):
        copy = state.tiles[tile, 0]
        form, origin = _form(window, copy), _origin(table, window, copy)
        for step in window.halos[window.halo_starts[form] : window.halo_starts[form + 1]]:
            if state.owner[origin + step] >= 0 or state.seen[origin + step] > oldest:
                continue
            state.counts[STAMP] += 1
            stamp, head, tail, is_closed = state.counts[STAMP], 0, 1, True
            state.queue[0], state.seen[origin + step] = origin + step, stamp
            while is_closed and head < tail:
                cell, head = state.queue[head], head + 1
                i, j = divmod(cell // kinds, window.width)
                is_closed = top <= i < bottom and left <= j < right
                for side in window.beside[cell % kinds]:
                    if state.owner[cell + side] < 0 and state.seen[cell + side] != stamp:
                        is_closed &= state.seen[cell + side] <= oldest  # or it joins the outside
                        state.seen[cell + side] = stamp
                        state.queue[tail], tail = cell + side, tail + 1
            if not is_closed:
                continue
            found = -1
            for cell in state.queue[:tail]:
                for side in window.beside[cell % kinds]:
                    state.blamed[max(0, state.owner[cell + side])] = 1
                if found < 0 and _n_ways(table, state, cell) == 0:
                    found = cell
            for inner in range(n_tiles if found < 0 else 0):
                if state.due[_first_due(table, window, state, inner)] < window.coronas:
                    state.blamed[inner] = 1
            return int(found if found >= 0 else state.queue[0])
    return -1


@jit.inline
def _learn(table: Conflicts, window: Window, state: Search, cell: int) -> int:
    """Blames what rules out the ways of ``cell``, and stores the blamed tiles as a nogood.

    A way that conflicts with a tile is put down to the earliest tiles that will do. Any other was
    ruled out by a nogood.
    """
    kinds, words = table.ways.shape
    counts, store, sets = state.counts, state.store, state.sets
    n_tiles, n_near, n_used = counts[TILES], 0, 0
    i, j = divmod(cell // kinds, window.width)
    sets[0, :] = 0  # row n is the ways that the first n tiles near the cell rule out
    for tile in range(n_tiles):
        a, b = i - state.tiles[tile, 4], j - state.tiles[tile, 5]
        if min(a, b) >= -table.margin and max(a, b) < table.side - table.margin:
            near = in_box(table, a, b, cell % kinds)
            form = _form(window, state.tiles[tile, 0])
            for word in range(words):
                sets[n_near + 1, word] = sets[n_near, word] | table.ruled_out[form, near, word]
            state.queue[2 * n_near], state.queue[2 * n_near + 1] = tile, near
            n_near += 1
    nogood, unexplained = counts[STORED], sets[n_near]
    used = nogood + COPIES + n_tiles  # until the number of copies is known
    for word in range(words):
        others = table.ways[cell % kinds, word] & ~unexplained[word]
        others &= ~state.live[cell * words + word]
        while others:
            copy = _copy_on(table, window, cell, 64 * word + jit.trailing_zeros(others))
            others, reason = jit.without_lowest(others), state.reason[copy]
            store[used + n_used], n_used = reason, n_used + 1
            for member in store[reason + COPIES : reason + COPIES + store[reason + SIZE]]:
                if member != copy:
                    state.blamed[state.laid[member]] = 1
    state.blamed[0] = 1
    for is_second_pass in range(2):  # first the tiles that are blamed already
        for at in range(n_near - 1, -1, -1):
            tile, near = state.queue[2 * at], state.queue[2 * at + 1]
            for word in range(words * is_second_pass):
                if unexplained[word] & ~sets[at, word]:
                    state.blamed[tile] = 1
            for word in range(words * state.blamed[tile]):
                form = _form(window, state.tiles[tile, 0])
                unexplained[word] &= ~table.ruled_out[form, near, word]
    end = nogood + COPIES
    for tile in range(n_tiles - 1, 0, -1):
        if state.blamed[tile]:
            store[end], end = state.tiles[tile, 0], end + 1
    for at in range(n_used):
        store[end + at] = store[used + at]
    store[nogood + SIZE], store[nogood + CELL] = end - nogood - COPIES, cell
    store[nogood + N_USED] = n_used
    counts[LAST], counts[STORED] = nogood, end + n_used
    counts[CONFLICTS] += 1
    state.weight[cell] += _DEAD_END_WEIGHT
    return int(nogood)


@jit.inline
def _jump_back(table: Conflicts, window: Window, state: Search, nogood: int) -> None:
    """Takes up the tiles after the last but one of a new nogood, and rules out its last."""
    counts, store, first, keep = state.counts, state.store, nogood + COPIES, 1
    if store[nogood + SIZE] > 1:
        keep = state.laid[store[first + 1]] + 1
        for watch in range(2):
            store[nogood + NEXT + watch] = state.watches[store[first + watch]]
            state.watches[store[first + watch]] = 2 * nogood + watch
    for copy in state.tiles[keep : counts[TILES], 0]:
        form, origin = _form(window, copy), _origin(table, window, copy)
        state.laid[copy] = -1
        for part in range(table.starts[form], table.starts[form + 1]):
            state.owner[origin + window.parts[part]] = -1
    for at in range(counts[LIVE_TRAIL] - 1, state.tiles[keep, LIVE_TRAIL] - 1, -1):
        state.live[state.live_trail[at, 0]] = state.live_trail[at, 1]
    for at in range(counts[DUE_TRAIL] - 1, state.tiles[keep, DUE_TRAIL] - 1, -1):
        cell = state.due_trail[at, 0]
        state.due[cell], state.cause[cell] = state.due_trail[at, 1], state.due_trail[at, 2]
    counts[TILES] = keep
    for stack in range(LIVE_TRAIL, WANTED + 1):
        counts[stack] = state.tiles[keep, stack]
    _rule_out(table, window, state, store[first], nogood)
