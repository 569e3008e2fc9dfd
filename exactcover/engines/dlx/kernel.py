"""Dancing Links with colours and multiplicities: Knuth's algorithms X, C and M in one loop.

Invariants:

- A node is an offset into ``nodes``, where its four fields lie. The first nodes are the items'
  headers, and an item is named by its header's offset, in ``items`` too.
- An item's live options hang in a ring from its header (UP, DOWN). An option's nodes are
  consecutive and form a ring too (RIGHT), so that a walk along it has a predictable length.
- The last item, the *spare*, heads the ring of the items that are still required (NEXT, PREVIOUS).
  Its options are those that might be added to a solution. It is chosen when nothing is required,
  and its last child takes no option: that child is the solution.
- An item may be used ROOM more times, and must be until ROOM is down to SLACK. It is covered when
  ROOM is 0. Its DEGREE, less ZERO, is how many children a branch on it has: its live options, less
  the uses that it needs after the first.
- At a level whose item is not covered, the options that were tried stay *withdrawn*.
- Between calls the levels lead to a node that has not been visited, unless the search is over.
"""

from __future__ import annotations

from typing import NamedTuple

from exactcover.jit import BOOL, I32, I64, U8, U32, inline, kernel

UP, DOWN, ITEM, RIGHT = range(4)  # a node
DEGREE, NEXT = ITEM, RIGHT  # a header has these instead
PREVIOUS, ROOM, SLACK, TINTS = range(4)  # an item; TINTS counts the options taken that colour it
CHOSEN, NODE, LATER, MARK = range(4)  # a level: its item, its child, how many follow, `withdrawn`
FIELDS = 4
DEPTH, WITHDRAWN, STALE, FOUND, KEPT = range(5)  # the tally
FRESH, OVER = -1, -2  # in place of a depth
ZERO = 2**30
TOP_DEGREE, SCALE = (
    2**14,
    2**16,
)  # a key is min(degree, TOP_DEGREE) * SCALE, then the item
MET = 2**63 - 1  # the key of an item that is not required
_NODE_TICKS = 4  # a tick is the time to hide an option and bring it back

# Indices are unsigned wherever they can be: Numba tests each signed one for being negative.


class Links(NamedTuple):
    """The dancing structure."""

    nodes: U32
    items: U32
    spare: int
    colours: U32  # [node // FIELDS]
    options: U32  # [node // FIELDS]
    starts: U32  # [option] -> its first node


class Ranking(NamedTuple):
    """A tournament of the items by degree, for problems with too many to scan. Else it is empty.

    Degrees change far more often than the winner is wanted, so changed items are only noted.
    """

    keys: I64  # the second half holds each item's key; [k] is the least of [2k], [2k + 1]
    stale: U32  # the items whose keys may be out of date
    is_stale: U8  # [item // FIELDS]
    dead_ends: I64  # [item // FIELDS]; if not empty, degrees are divided by one more than this


class Stack(NamedTuple):
    """Where the search stands, and what it has found."""

    tally: I64
    levels: U32
    withdrawn: U32  # nodes
    forced: U32  # options
    barred: BOOL  # [option]: it is forced, excluded or unusable
    ends: I64  # [solution]; empty unless solutions are kept
    kept: I32  # their options


@kernel
def advance(links: Links, ranking: Ranking, stack: Stack, budget: int) -> int:
    """Search for about ``budget`` ticks, or until the solutions kept need room. Gives the ticks."""
    nodes, levels, tally = links.nodes, stack.levels, stack.tally
    depth, ticks = tally[DEPTH], 0
    if depth == FRESH:
        depth, ticks = 0, _enter_branch(links, ranking, stack)
    while depth != OVER:
        top = (depth - 1) * FIELDS
        if depth and levels[top + NODE] == links.spare:
            if not _record(links, stack, depth - 1):
                break
        else:
            ticks += tally[STALE]  # each plays again in the tournament
            item = _winner(links, ranking, tally) if len(ranking.keys) else _scan(links)
            if nodes[item + DEGREE] > ZERO:
                depth, top = depth + 1, top + FIELDS
                levels[top + CHOSEN] = levels[top + NODE] = item
                levels[top + LATER] = nodes[item + DEGREE] - ZERO
                levels[top + MARK] = tally[WITHDRAWN]
                ticks += _use(links, ranking, tally, item, 0)
            elif len(ranking.dead_ends):
                ranking.dead_ends[item // FIELDS] += 1
                _note(ranking, tally, item)
        depth = _retreat(links, ranking, stack, depth)
        if depth != OVER:
            ticks += _NODE_TICKS + _next_child(links, ranking, stack, (depth - 1) * FIELDS)
        if ticks >= budget:
            break
    tally[DEPTH] = depth
    return ticks


@inline
def _enter_branch(links: Links, ranking: Ranking, stack: Stack) -> int:
    ticks = 0
    for at in range(len(ranking.keys)):
        ranking.keys[at] = MET
    for item in range(links.spare // FIELDS if len(ranking.keys) else 0):
        ranking.is_stale[item] = 0
        _note(ranking, stack.tally, item * FIELDS)
    for option in range(len(stack.barred)):
        if stack.barred[option]:
            _withdraw(links, ranking, stack.tally, links.starts[option])
            ticks += 1
    for option in stack.forced:
        ticks += _commit(links, ranking, stack.tally, option, 0)
    return ticks


@inline
def _retreat(links: Links, ranking: Ranking, stack: Stack, depth: int) -> int:
    """Undo the top child, and every level that has no other. Gives the depth that is left."""
    levels, tally = stack.levels, stack.tally
    while depth:
        top = (depth - 1) * FIELDS
        item, node = levels[top + CHOSEN], levels[top + NODE]
        if node != item:
            _uncommit(links, ranking, tally, links.options[node // FIELDS], node)
        if levels[top + LATER]:
            return depth
        while tally[WITHDRAWN] > levels[top + MARK]:
            tally[WITHDRAWN] -= 1
            _restore(links, ranking, tally, stack.withdrawn[tally[WITHDRAWN]])
        _unuse(links, ranking, tally, item, 0)
        depth -= 1
    return OVER


@inline
def _next_child(links: Links, ranking: Ranking, stack: Stack, top: int) -> int:
    levels, tally = stack.levels, stack.tally
    item, node = levels[top + CHOSEN], links.nodes[levels[top + NODE] + DOWN]
    levels[top + NODE] = node
    levels[top + LATER] -= 1
    if node == item:
        return 0
    if links.items[item + ROOM]:
        _withdraw(links, ranking, tally, node)
        stack.withdrawn[tally[WITHDRAWN]] = node
        tally[WITHDRAWN] += 1
    return _commit(links, ranking, tally, links.options[node // FIELDS], node)


@inline
def _record(links: Links, stack: Stack, depth: int) -> bool:
    """Count the solution in the first ``depth`` levels and keep it, if wanted. False if full."""
    tally = stack.tally
    if len(stack.ends):
        end = tally[KEPT]
        if max(end + len(stack.forced) + depth, tally[FOUND] + 1) > len(stack.kept):
            return False
        for option in stack.forced:
            stack.kept[end] = option
            end += 1
        for level in range(depth):
            stack.kept[end + level] = links.options[stack.levels[level * FIELDS + NODE] // FIELDS]
        stack.ends[tally[FOUND]] = tally[KEPT] = end + depth
    tally[FOUND] += 1
    return True


@inline
def _commit(links: Links, ranking: Ranking, tally: I64, option: int, but: int) -> int:
    """Use the items of an option, but for the node ``but``. Gives the options hidden."""
    hidden = 0
    for node in range(links.starts[option], links.starts[option + 1], FIELDS):
        if node != but:
            item, colour = links.nodes[node + ITEM], links.colours[node // FIELDS]
            hidden += _use(links, ranking, tally, item, colour)
    return hidden


@inline
def _uncommit(links: Links, ranking: Ranking, tally: I64, option: int, but: int) -> None:
    node = int(links.starts[option + 1]) - FIELDS
    while node >= links.starts[option]:
        if node != but:
            _unuse(links, ranking, tally, links.nodes[node + ITEM], links.colours[node // FIELDS])
        node -= FIELDS


@inline
def _use(links: Links, ranking: Ranking, tally: I64, item: int, colour: int) -> int:
    """Use an item once more, and hide the options that this rules out. Gives their number."""
    nodes, items = links.nodes, links.items
    if item == links.spare:
        return 0
    if colour:
        items[item + TINTS] += 1
        if items[item + TINTS] > 1:
            return 0
    else:
        items[item + ROOM] -= 1
        nodes[item + DEGREE] += 1
        _note(ranking, tally, item)
        if items[item + ROOM] == items[item + SLACK]:
            previous, following = items[item + PREVIOUS], nodes[item + NEXT]
            nodes[previous + NEXT], items[following + PREVIOUS] = following, previous
        if items[item + ROOM]:
            return 0
    hidden, node = 0, nodes[item + DOWN]
    while node != item:
        if not colour or links.colours[node // FIELDS] != colour:
            _hide(links, ranking, tally, node)
            hidden += 1
        node = nodes[node + DOWN]
    return hidden


@inline
def _unuse(links: Links, ranking: Ranking, tally: I64, item: int, colour: int) -> None:
    nodes, items = links.nodes, links.items
    if item == links.spare:
        return
    if colour:
        items[item + TINTS] -= 1
        if items[item + TINTS]:
            return
    else:
        if items[item + ROOM] == items[item + SLACK]:
            nodes[items[item + PREVIOUS] + NEXT] = items[nodes[item + NEXT] + PREVIOUS] = item
        items[item + ROOM] += 1
        nodes[item + DEGREE] -= 1
        _note(ranking, tally, item)
        if items[item + ROOM] > 1:
            return
    node = nodes[item + UP]
    while node != item:
        if not colour or links.colours[node // FIELDS] != colour:
            _unhide(links, ranking, tally, node)
        node = nodes[node + UP]


@inline
def _hide(links: Links, ranking: Ranking, tally: I64, node: int) -> None:
    """Take the option of ``node`` out of the rings of its other items."""
    nodes = links.nodes
    other = nodes[node + RIGHT]
    while other != node:
        _unlink(nodes, other)
        other = nodes[other + RIGHT]
    _note_option(nodes, ranking, tally, node)


@inline
def _unhide(links: Links, ranking: Ranking, tally: I64, node: int) -> None:
    nodes = links.nodes
    other = nodes[node + RIGHT]
    while other != node:
        _relink(nodes, other)
        other = nodes[other + RIGHT]
    _note_option(nodes, ranking, tally, node)


@inline
def _withdraw(links: Links, ranking: Ranking, tally: I64, node: int) -> None:
    _unlink(links.nodes, node)
    _hide(links, ranking, tally, node)


@inline
def _restore(links: Links, ranking: Ranking, tally: I64, node: int) -> None:
    _relink(links.nodes, node)
    _unhide(links, ranking, tally, node)


@inline
def _unlink(nodes: U32, node: int) -> None:
    up, down, item = nodes[node + UP], nodes[node + DOWN], nodes[node + ITEM]
    nodes[up + DOWN], nodes[down + UP] = down, up
    nodes[item + DEGREE] -= 1


@inline
def _relink(nodes: U32, node: int) -> None:
    up, down, item = nodes[node + UP], nodes[node + DOWN], nodes[node + ITEM]
    nodes[up + DOWN] = nodes[down + UP] = node
    nodes[item + DEGREE] += 1


@inline
def _scan(links: Links) -> int:
    """The first required item of least degree, or the spare."""
    nodes, best, least = links.nodes, links.spare, MET
    item = nodes[links.spare + NEXT]
    while item != links.spare and least > ZERO:
        if nodes[item + DEGREE] < least:
            best, least = item, nodes[item + DEGREE]
        item = nodes[item + NEXT]
    return best


@inline
def _winner(links: Links, ranking: Ranking, tally: I64) -> int:
    """The item with the least key, or the spare, once the stale items have played again."""
    keys = ranking.keys
    for place in range(tally[STALE]):
        item = int(ranking.stale[place])
        ranking.is_stale[item // FIELDS] = 0
        key = MET
        if int(links.items[item + ROOM]) > int(links.items[item + SLACK]):
            score = min(max(int(links.nodes[item + DEGREE]) - ZERO, 0), TOP_DEGREE) * SCALE
            if len(ranking.dead_ends) and score:
                score = max(score // (1 + int(ranking.dead_ends[item // FIELDS])), 1)
            key = score << 32 | item
        at = len(keys) // 2 + item // FIELDS
        while at and keys[at] != key:
            keys[at] = key
            key = min(key, keys[at ^ 1])
            at //= 2
    tally[STALE] = 0
    return links.spare if keys[1] == MET else keys[1] & 0xFFFFFFFF


@inline
def _note_option(nodes: U32, ranking: Ranking, tally: I64, node: int) -> None:
    if len(ranking.keys):
        other = node
        while True:
            _note(ranking, tally, nodes[other + ITEM])
            other = nodes[other + RIGHT]
            if other == node:
                break


@inline
def _note(ranking: Ranking, tally: I64, item: int) -> None:
    if len(ranking.keys) and not ranking.is_stale[item // FIELDS]:
        ranking.is_stale[item // FIELDS] = 1
        ranking.stale[tally[STALE]] = item
        tally[STALE] += 1


class Source(NamedTuple):
    starts: I64
    entries: I32
    colours: I32
    low: I64
    high: I64


@kernel
def link(source: Source, links: Links, barred: BOOL) -> int:
    """Fill in ``links``, and bar the options that use an item bounded 0..0.

    Gives the sum of the squares of the options' lengths.
    """
    nodes, low, high, squares = links.nodes, source.low, source.high, 0
    for item in range(0, links.spare + FIELDS, FIELDS):
        nodes[item + UP] = nodes[item + DOWN] = item
        nodes[item + DEGREE] = links.colours[item // FIELDS] = links.options[item // FIELDS] = 0
    node = links.spare + FIELDS
    for option in range(len(barred)):
        first, spare = node, True
        for at in range(source.starts[option], source.starts[option + 1]):
            item = source.entries[at]
            spare &= low[item] != high[item]
            barred[option] |= high[item] == 0
            _append(links, node, item * FIELDS, option, source.colours[at])
            node += FIELDS
        squares += ((node - first) // FIELDS) ** 2
        if spare:
            _append(links, node, links.spare, option, 0)
            node += FIELDS
        links.starts[option], nodes[node - FIELDS + RIGHT] = first, first
    links.starts[len(barred)] = node
    last = links.spare
    for item in range(len(low)):
        if _set_bounds(links, item * FIELDS, low[item], high[item]):
            nodes[last + NEXT], links.items[item * FIELDS + PREVIOUS] = item * FIELDS, last
            last = item * FIELDS
    _set_bounds(links, links.spare, 0, 1)
    nodes[last + NEXT], links.items[links.spare + PREVIOUS] = links.spare, last
    return squares


@inline
def _append(links: Links, node: int, item: int, option: int, colour: int) -> None:
    nodes, last = links.nodes, links.nodes[item + UP]
    nodes[node + UP], nodes[node + DOWN] = last, item
    nodes[node + ITEM], nodes[node + RIGHT] = item, node + FIELDS
    nodes[last + DOWN] = nodes[item + UP] = node
    nodes[item + DEGREE] += 1
    links.colours[node // FIELDS], links.options[node // FIELDS] = colour, option


@inline
def _set_bounds(links: Links, item: int, low: int, high: int) -> bool:
    """Bounds are cut to one more than the item's options. Says whether it is required."""
    most = links.nodes[item + DEGREE] + 1
    low, room = min(low, most), min(max(low, high), most)
    links.items[item + ROOM], links.items[item + SLACK] = room, room - low
    links.items[item + TINTS] = 0
    links.nodes[item + DEGREE] = ZERO + most - low
    return low > 0
