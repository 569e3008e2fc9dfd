"""Multifrontal elimination, with another prime in each SIMD lane. The kernels.

A node's *front* is a dense matrix: black vertices are its rows, white ones its columns. It is the
sum of the node's edges and of what its children's fronts left over. Vertices that have all their
edges in it come first, and are eliminated if they can be paired by a pivot; the others wait for the
parent. A lane whose pivot is 0 by chance gets the determinant 0, and is of no further use.

Residues are whole numbers in doubles, at most about half their prime in size. With primes below
2^25, a residue and PANEL products add up to less than 2^53, so nothing is ever rounded. A
*wide* prime, up to 2^32, takes a slower way to multiply. With the "prime" 0 nothing is reduced, and
the same code is floating point with threshold pivoting.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple, TypeAlias

from exactcover.engines.geometric.kasteleyn.dissection import Tree
from exactcover.jit import F64, I64, inline, kernel
from exactcover.jit.simd import Vector, largest, load, splat, store

Vectors: TypeAlias = Annotated[F64, 2]  # a row for each vector

PRIME_BITS = 25
WIDE_BITS = 32
PANEL = 24  # the pivots whose updates of the rest are put off, to be made in one pass

# The rows of a field. UNIT scales the whole matrix. From BITS on come the bits of prime - 2.
PRIME, RECIPROCAL, UNIT, DETERMINANT, SEEN, BITS = range(6)
# The columns of Work.fronts. FULL_... count the vertices that may still become pivots, and those
# that have. The updates by the pivots from APPLIED to DONE are pending.
AT, NAMES, ROWS, COLUMNS, FULL_ROWS, FULL_COLUMNS, APPLIED, DONE = range(8)
# The entries of Work.cursor. TOP and TOP + 1 are the heights of the two stacks.
NODE, IS_OPEN, KEEP, WANTED, N_NAMES, TOP = range(6)

_ROUNDER = 1.5 * 2.0**52  # adding this and taking it away rounds to a whole number
_HALF_WIDE = 2.0 ** (WIDE_BITS // 2)
_THRESHOLD = 0.5  # in floating point, a pivot is at least this share of its column's largest
_PIVOT_COST = 400  # in multiplications, the unit of a budget
_ABSENT = -1


class Work(NamedTuple):
    field: Vectors
    stacks: tuple[Vectors, Vectors]  # a front goes on one, and its children leave the other
    fronts: Annotated[I64, 2]
    names: I64  # the vertices of each front: rows, then columns
    place: I64  # a vertex's row or column in the front at hand, or _ABSENT
    mate: I64  # the other vertex of each one's pivot
    listed: I64  # scratch, as long as there are vertices
    line: Vectors  # scratch, likewise
    cursor: I64


class Front(NamedTuple):
    """Entry (i, j) is ``values[i * stride + j]``. Spare rows and columns fill up the last block."""

    values: Vectors
    rows: int
    columns: int
    stride: int


@inline
def stride_of(columns: int) -> int:
    return (columns + 3) | 1  # odd, so that a column spreads over the cache


@inline
def room_for(rows: int, columns: int) -> int:
    return (rows + 1) * stride_of(columns)


@kernel
def factor(tree: Tree, work: Work, budget: int) -> int:
    """Eliminate up the tree, and give the budget that is left. Stops early if room is WANTED."""
    cursor = work.cursor
    while budget > 0 and cursor[NODE] < len(tree.sides):
        node = cursor[NODE]
        record = work.fronts[node]
        if not cursor[IS_OPEN]:
            if not _open(tree, work, node):
                break
            budget -= 4 * room_for(record[ROWS], record[COLUMNS])
        front = _front(tree, work, node)
        cursor[IS_OPEN] = _pivot_panel(tree, work, node, front)
        start, done = record[APPLIED], record[DONE]
        _apply(front, work.field, start, done)
        record[APPLIED] = done
        budget -= (done - start) * ((front.rows - start) * (front.columns - start) + _PIVOT_COST)
        cursor[NODE] += 1 - cursor[IS_OPEN]
    return budget


@kernel
def invert(tree: Tree, work: Work, found: Vectors, budget: int) -> int:
    """After `factor` with KEEP, go back down and turn each front into its part of K^-1, transposed.

    ``found`` gets, for each edge, its entry in K times its entry in the inverse times det K.
    """
    cursor, field = work.cursor, work.field
    while budget > 0 and cursor[NODE] > 0:
        node = cursor[NODE] - 1
        record, front = work.fronts[node], _front(tree, work, node)
        if record[APPLIED]:
            record[APPLIED] -= 1
            _invert_pivot(front, field, work.line, record[APPLIED])
            budget -= 4 * (front.rows - record[APPLIED]) * (front.columns - record[APPLIED])
            continue
        _place(work, node)
        scale = load(field, DETERMINANT) * load(field, UNIT)
        for edge in range(tree.starts[node], tree.starts[node + 1]):
            entry = load(front.values, _at_edge(tree, work, front, edge)) * splat(
                tree.entries[edge]
            )
            store(found, tree.edges[edge], _reduced(entry * scale, field))
        for side in range(2):
            _exchange(tree, work, front, tree.children[node, side], False)
        budget -= 2 * front.rows * front.columns
        cursor[NODE] -= 1
    return budget


@kernel
def peek(front: Front, field: Vectors, done: int, row: int, column: int) -> None:
    """Put an entry, as it is after ``done`` calls of `pivot`, in the field's row SEEN."""
    store(field, SEEN, _current(front, field, done - done % PANEL, done, row, column))


@kernel
def pivot(front: Front, field: Vectors, done: int, row: int, column: int) -> None:
    """Eliminate an entry of the caller's choosing. Its row and column swap with number ``done``."""
    start = done - done % PANEL
    _swap(front.values, done * front.stride, row * front.stride, 1, front.columns)
    _swap(front.values, done, column, front.stride, front.rows)
    for i in range(done, front.rows):
        store(front.values, i * front.stride + done, _current(front, field, start, done, i, done))
    _divide_row(front, field, start, done)
    if done + 1 - start == PANEL:
        _apply(front, field, start, done + 1)


@kernel
def sign_of(permutation: I64) -> int:
    """It is sorted in place, by swaps that each put one number where it belongs."""
    sign = 1
    for place in range(len(permutation)):
        while permutation[place] != place:
            number = permutation[place]
            permutation[place], permutation[number] = permutation[number], number
            sign = -sign
    return sign


@inline
def _open(tree: Tree, work: Work, node: int) -> bool:
    """Assemble the node's front, unless there is no room for it."""
    cursor, record, side = work.cursor, work.fronts[node], _side(tree, work, node)
    _name_vertices(tree, work, node, _list_vertices(tree, work, node))
    record[AT], record[APPLIED], record[DONE] = cursor[TOP + side], 0, 0
    room = room_for(record[ROWS], record[COLUMNS])
    n_names = cursor[N_NAMES] + record[ROWS] + record[COLUMNS]
    if record[AT] + room > len(work.stacks[side]) or n_names + len(tree.black) > len(work.names):
        cursor[WANTED] = record[AT] + room
        return False
    cursor[TOP + side] += room
    cursor[N_NAMES] = n_names
    front = _front(tree, work, node)
    for at in range(room):
        store(front.values, at, splat(0.0))
    _place(work, node)
    for edge in range(tree.starts[node], tree.starts[node + 1]):
        at = _at_edge(tree, work, front, edge)
        entry = splat(tree.entries[edge]) * load(work.field, UNIT)
        store(front.values, at, load(front.values, at) + entry)
    for which in range(1, -1, -1):
        child = tree.children[node, which]
        _exchange(tree, work, front, child, True)
        if child >= 0 and not cursor[KEEP]:
            cursor[TOP + 1 - side] = work.fronts[child, AT]
    for at in range(record[NAMES], n_names):
        work.place[work.names[at]] = _ABSENT
    return True


@inline
def _list_vertices(tree: Tree, work: Work, node: int) -> int:
    """List each vertex of the node's front once, and give their number."""
    size = 0
    for edge in range(tree.starts[node], tree.starts[node + 1]):
        for end in range(2):
            size = _list(work, size, tree.ends[edge, end])
    for which in range(2):
        child = tree.children[node, which]
        if child >= 0:
            record = work.fronts[child]
            for at in range(record[DONE], record[ROWS] + record[COLUMNS]):
                if not 0 <= at - record[ROWS] < record[DONE]:
                    size = _list(work, size, work.names[record[NAMES] + at])
    return size


@inline
def _list(work: Work, size: int, vertex: int) -> int:
    if work.place[vertex] != _ABSENT:
        return size
    work.place[vertex], work.listed[size] = size, vertex
    return size + 1


@inline
def _name_vertices(tree: Tree, work: Work, node: int, size: int) -> None:
    """Sort the listed vertices: black before white, and in each colour the full ones first."""
    record = work.fronts[node]
    at = record[NAMES] = work.cursor[N_NAMES]
    for colour in range(2):
        first = at
        for waits in range(2):
            record[FULL_ROWS + colour] = at - first
            for i in range(size):
                vertex = work.listed[i]
                work.place[vertex] = _ABSENT
                if tree.black[vertex] != colour and (tree.node_of[vertex] > node) == waits:
                    work.names[at] = vertex
                    at += 1
        record[ROWS + colour] = at - first


@inline
def _place(work: Work, node: int) -> None:
    record = work.fronts[node]
    for at in range(record[ROWS] + record[COLUMNS]):
        work.place[work.names[record[NAMES] + at]] = at - record[ROWS] * (at >= record[ROWS])


@inline
def _at_edge(tree: Tree, work: Work, front: Front, edge: int) -> int:
    at: int = work.place[tree.ends[edge, 0]] * front.stride + work.place[tree.ends[edge, 1]]
    return at


@inline
def _exchange(tree: Tree, work: Work, front: Front, child: int, upwards: bool) -> None:
    """Add what a child left over to its parent's ``front``, or overwrite it from there."""
    if child < 0:
        return
    below, first, done = (
        _front(tree, work, child),
        work.fronts[child, NAMES],
        work.fronts[child, DONE],
    )
    places = work.listed
    for j in range(done, below.columns):
        places[j] = work.place[work.names[first + below.rows + j]]
    for i in range(done, below.rows):
        row = work.place[work.names[first + i]] * front.stride
        for j in range(done, below.columns):
            here, there = row + places[j], i * below.stride + j
            if upwards:
                store(front.values, here, load(front.values, here) + load(below.values, there))
            else:
                store(below.values, there, load(front.values, here))


@inline
def _side(tree: Tree, work: Work, node: int) -> int:
    return 0 if work.cursor[KEEP] else int(tree.sides[node])


@inline
def _front(tree: Tree, work: Work, node: int) -> Front:
    record = work.fronts[node]
    values = work.stacks[_side(tree, work, node)][record[AT] :]
    return Front(values, record[ROWS], record[COLUMNS], stride_of(record[COLUMNS]))


@inline
def _pivot_panel(tree: Tree, work: Work, node: int, front: Front) -> bool:
    """Take up to PANEL pivots, and say whether there may be more."""
    record, field, names = work.fronts[node], work.field, work.names
    start, rows, columns = record[APPLIED], record[NAMES], record[NAMES] + front.rows
    while record[DONE] < min(record[FULL_ROWS], record[FULL_COLUMNS]):
        k = record[DONE]
        if k - start == PANEL:
            return True
        for i in range(k, front.rows):
            store(work.line, i, _current(front, field, start, k, i, k))
        row = _pivot_row(tree, work, node, k)
        if row == _ABSENT:
            record[FULL_COLUMNS] -= 1
            last = record[FULL_COLUMNS]
            _swap(front.values, k, last, front.stride, front.rows)
            names[columns + k], names[columns + last] = names[columns + last], names[columns + k]
            continue
        for i in range(k, front.rows):
            store(front.values, i * front.stride + k, load(work.line, i))
        _swap(front.values, k * front.stride, row * front.stride, 1, front.columns)
        names[rows + k], names[rows + row] = names[rows + row], names[rows + k]
        work.mate[names[rows + k]] = names[columns + k]
        if field[PRIME, 0]:
            store(field, DETERMINANT, _times(load(field, DETERMINANT), load(work.line, row), field))
        _divide_row(front, field, start, k)
        record[DONE] += 1
    return False


@inline
def _pivot_row(tree: Tree, work: Work, node: int, k: int) -> int:
    """The row of a good pivot in the column that ``work.line`` holds, or _ABSENT."""
    record, alive = work.fronts[node], load(work.field, DETERMINANT)
    best, best_size, rival = _ABSENT, 0.0, 0.0
    for i in range(k, record[FULL_ROWS] if work.field[PRIME, 0] else record[ROWS]):
        size = largest(load(work.line, i) * alive)
        if i >= record[FULL_ROWS]:
            if tree.node_of[work.names[record[NAMES] + i]] < len(tree.sides):
                rival = max(rival, size)
        elif size > best_size:
            best, best_size = i, size
            if work.field[PRIME, 0]:
                break
    return best if best_size >= _THRESHOLD * rival else _ABSENT


@inline
def _divide_row(front: Front, field: Vectors, start: int, k: int) -> None:
    """Bring the pivot's row up to date and divide it by the pivot, which becomes its inverse."""
    row = k * front.stride
    inverse = _inverse(load(front.values, row + k), field)
    store(front.values, row + k, inverse)
    for j in range(k + 1, front.columns):
        entry = _current(front, field, start, k, k, j)
        store(front.values, row + j, _times(entry, inverse, field))


@inline
def _current(front: Front, field: Vectors, start: int, stop: int, i: int, j: int) -> Vector:
    """Entry (i, j) with the pending updates by the pivots from ``start`` to ``stop``."""
    values, row = front.values, i * front.stride
    entry = load(values, row + j)
    if _is_wide(field):
        for k in range(start, stop):
            entry = entry - _times(load(values, row + k), load(values, k * front.stride + j), field)
    else:
        for k in range(start, stop):
            entry = entry - load(values, row + k) * load(values, k * front.stride + j)
    return _reduced(entry, field)


@inline
def _apply(front: Front, field: Vectors, start: int, stop: int) -> None:
    """Make the pending updates, in blocks of 2 × 4 that stay in registers. Most time goes here."""
    values, stride = front.values, front.stride
    if _is_wide(field):
        for i in range(stop, front.rows):
            for j in range(stop, front.columns):
                store(values, i * stride + j, _current(front, field, start, stop, i, j))
        return
    for j in range(stop, front.columns, 4):
        for i in range(stop, front.rows, 2):
            row = i * stride
            upper, lower = _four(values, row + j), _four(values, row + stride + j)
            for k in range(start, stop):
                above = _four(values, k * stride + j)
                upper = _less(upper, load(values, row + k), above)
                lower = _less(lower, load(values, row + stride + k), above)
            _store_four(values, row + j, upper, field)
            _store_four(values, row + stride + j, lower, field)


@inline
def _four(values: Vectors, at: int) -> Vector:
    return load(values, at), load(values, at + 1), load(values, at + 2), load(values, at + 3)


@inline
def _less(four: Vector, scale: Vector, other: Vector) -> Vector:
    a, b, c, d = other
    return four[0] - scale * a, four[1] - scale * b, four[2] - scale * c, four[3] - scale * d


@inline
def _store_four(values: Vectors, at: int, four: Vector, field: Vectors) -> None:
    a, b = _reduced(four[0], field), _reduced(four[1], field)
    c, d = _reduced(four[2], field), _reduced(four[3], field)
    store(values, at, a)
    store(values, at + 1, b)
    store(values, at + 2, c)
    store(values, at + 3, d)


@inline
def _invert_pivot(front: Front, field: Vectors, line: Vectors, k: int) -> None:
    """Extend the inverse, which lies below and right of pivot k, by that pivot's row and column."""
    values, stride, corner = front.values, front.stride, k * front.stride + k
    inverse, below, right = load(values, corner), front.rows - k - 1, front.columns - k - 1
    for j in range(right):
        total = _minus_dot(values, corner + stride, corner + stride + 1 + j, stride, below, field)
        store(line, j, _reduced(total * inverse, field))
    diagonal = splat(1.0)
    for i in range(1, below + 1):
        at = corner + i * stride
        entry = _minus_dot(values, corner + 1, at + 1, 1, right, field)
        diagonal = _reduced(diagonal - entry * load(values, at), field)
        store(values, at, entry)
    store(values, corner, _reduced(diagonal * inverse, field))
    for j in range(right):
        store(values, corner + 1 + j, load(line, j))


@inline
def _minus_dot(values: Vectors, a: int, b: int, step: int, size: int, field: Vectors) -> Vector:
    total = splat(0.0)
    for start in range(0, size, PANEL):
        part = splat(0.0)  # parts do not wait for each other
        for i in range(start, min(start + PANEL, size)):
            part = part - load(values, a + i * step) * load(values, b + i * step)
        total = _reduced(total + part, field)
    return total


@inline
def _swap(values: Vectors, a: int, b: int, step: int, size: int) -> None:
    for i in range(size if a != b else 0):
        first, second = load(values, a + i * step), load(values, b + i * step)
        store(values, a + i * step, second)
        store(values, b + i * step, first)


@inline
def _reduced(value: Vector, field: Vectors) -> Vector:
    return value - _nearest(value * load(field, RECIPROCAL)) * load(field, PRIME)


@inline
def _nearest(value: Vector) -> Vector:
    return value + splat(_ROUNDER) - splat(_ROUNDER)


@inline
def _is_wide(field: Vectors) -> bool:
    return len(field) > BITS + PRIME_BITS


@inline
def _times(a: Vector, b: Vector, field: Vectors) -> Vector:
    if not _is_wide(field):
        return _reduced(a * b, field)
    high, half = _nearest(b * splat(1 / _HALF_WIDE)), splat(_HALF_WIDE)
    return _reduced(_reduced(a * high, field) * half + a * (b - high * half), field)


@inline
def _inverse(value: Vector, field: Vectors) -> Vector:
    """By Fermat's little theorem. The inverse of 0 comes out as 0."""
    one = splat(1.0)
    if not field[PRIME, 0]:
        return one / value
    power = one
    for bit in range(BITS, len(field)):
        power = _times(power, one + load(field, bit) * (value - one), field)
        value = _times(value, value, field)
    return power
