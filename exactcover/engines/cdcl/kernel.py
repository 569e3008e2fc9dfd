"""Conflict-driven clause learning, over clauses and cardinality constraints.

The literal 2v says that the variable v is true, and 2v + 1 that it is false. A *limit* allows at
most so many of its literals to be true. It is propagated by a counter, and turned into a clause
only when a conflict needs that. Clauses are watched at their first two literals.

Decisions make the most active variable true, as in VSIDS. A learnt clause is cut at the first
unique implication point and minimized. A literal that a limit of one has ruled out is replaced by
its cause, so most clauses name a few options that cannot go together. That finds solutions sooner,
but makes a refutation twice as long, so it is not done when a proof is kept.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

from exactcover import jit

PAUSED, FULL, FOUND, REFUTED = range(4)
# The entries of `Solver.counts`. The literals of the trail before HEAD have been propagated.
TRAIL, HEAD, LEVEL, HEAP, STORED, CLAUSES, POOLED, LOGGED = range(8)
TICKS, CONFLICTS, NEXT_RESTART, NEXT_TIDY, N_COUNTS = range(8, 13)
BUMP, RECENT_GLUE, MEAN_GLUE = range(3)  # the entries of `Solver.rates`
# A stored clause. Its GLUE is the number of levels in it when it was learnt, or 0 if it was given.
SIZE, GLUE, LIVES, LEMMA, LITERALS = range(5)
START, LENGTH, ROOM = range(3)  # a list of watches
DEPTH, REASON, PLACE, SEEN = range(4)  # a variable; its PLACE is in the trail
# A reason is 4 times a number, plus its kind. The number of a PAIR is the one literal that forced.
DECISION, CLAUSE, PAIR, LIMIT = range(4)
# A lemma in the log is these fields, then the lemmas that it rests on, then its literals.
N_USED, N_LITERALS, IS_NEEDED, USED = range(4)
POOL_A_CLAUSE = 24  # a third for its watches, a third for one visit, and a third between rebuilds

_DECAY = 0.95
_RESTART_MARGIN, _RESTART_GAP = 1.1, 5
_KEPT_GLUE, _GOOD_GLUE = 2, 6  # such a clause is kept for ever; such a one has two lives


class Limits(NamedTuple):
    starts: jit.I64  # with `literals`, those of each limit
    literals: jit.I32
    holder_starts: jit.I64  # with `holders`, the limits of each literal
    holders: jit.I32
    most: jit.I32  # [limit], at least 1
    room: jit.I32  # [limit]: that, less its literals that have been propagated


class Solver(NamedTuple):
    counts: jit.I64
    rates: jit.F64
    value: jit.I8  # [literal]: 1 for true, -1 for false
    variables: Annotated[jit.I32, 2]
    trail: jit.I32
    decisions: jit.I32  # [level]: the length of the trail at its end
    store: jit.I32  # the clauses
    lists: Annotated[jit.I32, 2]  # [literal]: where its watches are in the pool
    pool: Annotated[jit.I32, 2]  # a watch is a clause, and a literal of it that may be true
    activity: jit.F64
    heap: jit.I32  # of variables, the most active first. It holds all that have no value
    in_heap: jit.I32  # [variable]: its place there, or -1
    first_choice: jit.U8  # [variable]: 1 if a decision makes it false
    learnt: jit.I32  # scratch: the literals of the new clause,
    because: jit.I32  # those of a reason,
    marked: jit.I32  # and the variables that are SEEN
    stamps: jit.I64  # [level]: the last conflict whose clause had it
    log: jit.I32  # the lemmas, from index 1; empty if no proof is wanted


@jit.kernel
def add(solver: Solver, limits: Limits, starts: jit.I64, literals: jit.I32) -> bool:
    """Add clauses, for which there has to be room. False if that shows that there is no model."""
    _back_to(solver, limits, 0)
    for number in range(len(starts) - 1):
        _store(solver, literals[starts[number] : starts[number + 1]], 0, 0)
    return _tidy(solver)


@jit.kernel
def search(solver: Solver, limits: Limits, ticks: int) -> int:
    """Go on until `TICKS` is so many. `FULL` asks for a larger store, pool or log."""
    counts, rates = solver.counts, solver.rates
    while counts[TICKS] < ticks:
        if _is_full(solver):
            return FULL
        conflict = _propagate(solver, limits)
        if conflict:
            if not counts[LEVEL]:
                _need(solver, conflict)
                return REFUTED
            _learn(solver, limits, conflict)
        elif counts[CONFLICTS] > counts[NEXT_TIDY]:
            counts[NEXT_TIDY] = counts[CONFLICTS] + 2000 + int(20 * counts[CONFLICTS] ** 0.5)
            _back_to(solver, limits, 0)
            _tidy(solver)
        elif (
            counts[CONFLICTS] > counts[NEXT_RESTART]
            and rates[RECENT_GLUE] > _RESTART_MARGIN * rates[MEAN_GLUE]
        ):
            counts[NEXT_RESTART] = counts[CONFLICTS] + _RESTART_GAP
            _back_to(solver, limits, 0)
        elif not _decide(solver):
            return FOUND
    return PAUSED


@jit.inline
def _is_full(solver: Solver) -> bool:
    counts, longest = solver.counts, LITERALS + len(solver.trail)
    return bool(
        counts[STORED] + longest > len(solver.store)
        or POOL_A_CLAUSE * (counts[CLAUSES] + 2) > len(solver.pool)
        or 0 < len(solver.log) < counts[LOGGED] + 2 * longest
    )


@jit.inline
def _assign(solver: Solver, literal: int, reason: int) -> None:
    counts, fields = solver.counts, solver.variables[literal >> 1]
    solver.value[literal], solver.value[literal ^ 1] = 1, -1
    fields[DEPTH], fields[REASON], fields[PLACE] = counts[LEVEL], reason, counts[TRAIL]
    solver.trail[counts[TRAIL]] = literal
    counts[TRAIL] += 1


@jit.inline
def _propagate(solver: Solver, limits: Limits) -> int:
    """Gives a conflict, in the form of a reason, or 0."""
    counts, value = solver.counts, solver.value
    while counts[HEAD] < counts[TRAIL]:
        if counts[POOLED] + POOL_A_CLAUSE // 3 * (counts[CLAUSES] + 2) > len(solver.pool):
            _watch_all(solver)
        literal, conflict = solver.trail[counts[HEAD]], 0
        counts[HEAD] += 1
        for at in range(limits.holder_starts[literal], limits.holder_starts[literal + 1]):
            limit = limits.holders[at]
            limits.room[limit] -= 1
            if limits.room[limit] < 0:
                conflict = 4 * limit + LIMIT
            elif limits.room[limit] == 0:
                reason = 4 * literal + PAIR if limits.most[limit] == 1 else 4 * limit + LIMIT
                others = limits.literals[limits.starts[limit] : limits.starts[limit + 1]]
                counts[TICKS] += len(others) // 4
                for other in others:
                    if not value[other]:
                        _assign(solver, other ^ 1, reason)
        conflict = conflict or _visit_watches(solver, literal ^ 1)
        if conflict:
            return conflict
    return 0


@jit.inline
def _visit_watches(solver: Solver, false: int) -> int:
    store, value, pool = solver.store, solver.value, solver.pool
    start = kept = int(solver.lists[false, START])
    conflict, ticks = 0, 4 + solver.lists[false, LENGTH]
    for at in range(start, start + solver.lists[false, LENGTH]):
        clause, other = pool[at, 0], pool[at, 1]
        if value[other] <= 0 and not conflict:
            first = clause + LITERALS
            other = store[first] ^ store[first + 1] ^ false
            ticks += 2
            if value[other] <= 0:
                end, place = first + store[clause + SIZE], first + 2
                while place < end and value[store[place]] < 0:
                    place += 1
                ticks += (place - first) // 4
                if place < end and value[store[place]] > 0:
                    other = store[place]
                elif place < end:
                    store[first], store[first + 1], store[place] = other, store[place], false
                    _watch(solver, store[first + 1], clause, other)
                    continue
                elif value[other]:
                    conflict = 4 * clause + CLAUSE
                else:
                    _assign(solver, other, 4 * clause + CLAUSE)
                    if not solver.counts[LEVEL]:
                        _need(solver, 4 * clause + CLAUSE)
        pool[kept, 0], pool[kept, 1] = clause, other
        kept += 1
    solver.lists[false, LENGTH] = kept - start
    solver.counts[TICKS] += ticks
    return conflict


@jit.inline
def _watch(solver: Solver, literal: int, clause: int, other: int) -> None:
    """A list that is full moves to the end of the pool, with twice the room."""
    entry, pool = solver.lists[literal], solver.pool
    if entry[LENGTH] == entry[ROOM]:
        old, new = entry[START], solver.counts[POOLED]
        for at in range(entry[LENGTH]):
            pool[new + at, 0], pool[new + at, 1] = pool[old + at, 0], pool[old + at, 1]
        entry[START], entry[ROOM] = new, 2 * entry[ROOM] + 2
        solver.counts[POOLED] += entry[ROOM]
    at = entry[START] + entry[LENGTH]
    pool[at, 0], pool[at, 1] = clause, other
    entry[LENGTH] += 1


@jit.inline
def _attach(solver: Solver, clause: int) -> None:
    first, second = solver.store[clause + LITERALS], solver.store[clause + LITERALS + 1]
    _watch(solver, first, clause, second)
    _watch(solver, second, clause, first)
    solver.counts[CLAUSES] += 1


@jit.inline
def _watch_all(solver: Solver) -> None:
    counts, clause = solver.counts, 0
    solver.lists[:] = 0
    counts[POOLED] = counts[CLAUSES] = 0
    while clause < counts[STORED]:
        _attach(solver, clause)
        clause += LITERALS + solver.store[clause + SIZE]
    counts[TICKS] += len(solver.lists) + 10 * counts[CLAUSES]


@jit.inline
def _store(solver: Solver, literals: jit.I32, glue: int, lemma: int) -> None:
    stored = solver.store[solver.counts[STORED] :]
    stored[SIZE], stored[GLUE], stored[LIVES], stored[LEMMA] = len(literals), glue, 1, lemma
    for at in range(len(literals)):
        stored[LITERALS + at] = literals[at]
    solver.counts[STORED] += LITERALS + len(literals)


@jit.inline
def _tidy(solver: Solver) -> bool:
    """At level 0, drop the clauses that are true or out of use, and the literals that are false.

    Gives False if a clause is false, which can happen only to a new one.
    """
    store, counts, value, clause = solver.store, solver.counts, solver.value, 0
    end, counts[STORED] = counts[STORED], 0
    counts[TICKS] += end
    while clause < end:
        first, size = clause + LITERALS, 0
        glue, lives, lemma = store[clause + GLUE], store[clause + LIVES], store[clause + LEMMA]
        is_useful, clause = lives > 0 or glue <= _KEPT_GLUE, first + store[clause + SIZE]
        for literal in store[first:clause]:
            if not value[literal] or solver.variables[literal >> 1, PLACE] >= counts[HEAD]:
                solver.learnt[size], size = literal, size + 1
            elif value[literal] > 0:
                is_useful = False
        if is_useful and size > 1:
            start = counts[STORED]
            _store(solver, solver.learnt[:size], glue, lemma)
            store[start + LIVES] = max(0, lives - 1)
        elif is_useful and (size == 0 or value[solver.learnt[0]] < 0):
            return False
        elif is_useful and not value[solver.learnt[0]]:
            _assign(solver, solver.learnt[0], DECISION)
    _watch_all(solver)
    return True


@jit.inline
def _explain(solver: Solver, limits: Limits, reason: int, place: int) -> int:
    """Write the clause of a reason for that ``place`` in `Solver.because`, and give its length.

    The literal that was forced may be among them. A lemma that is used goes in the log.
    """
    kind, number, because, size = reason & 3, reason >> 2, solver.because, 0
    if kind == PAIR:
        because[0], size = number ^ 1, 1
    elif kind == CLAUSE:
        size = solver.store[number + SIZE]
        for at in range(size):
            because[at] = solver.store[number + LITERALS + at]
        if solver.store[number + LEMMA]:
            solver.log[solver.counts[LOGGED]] = solver.store[number + LEMMA]
            solver.counts[LOGGED] += 1
    else:
        literals = limits.literals[limits.starts[number] : limits.starts[number + 1]]
        solver.counts[TICKS] += len(literals) // 4
        for literal in literals:
            if solver.value[literal] > 0 and solver.variables[literal >> 1, PLACE] < place:
                because[size], size = literal ^ 1, size + 1
    solver.counts[TICKS] += size
    return size


@jit.inline
def _need(solver: Solver, reason: int) -> None:
    """Lemmas do not list the facts of level 0 that they rest on, so a proof keeps all of those."""
    lemma = solver.store[(reason >> 2) + LEMMA] if reason & 3 == CLAUSE else 0
    if lemma:
        solver.log[lemma + IS_NEEDED] = 1


@jit.inline
def _learn(solver: Solver, limits: Limits, conflict: int) -> None:
    """Add the clause that a conflict gives, and go back to the level at which it forces."""
    counts, rates, learnt, log = solver.counts, solver.rates, solver.learnt, solver.log
    lemma = counts[LOGGED] if len(log) else 0
    counts[LOGGED] += USED if lemma else 0
    counts[CONFLICTS] += 1
    size, n_marked = _resolve(solver, limits, conflict)
    glue = 1
    for literal in learnt[1:size]:
        depth = solver.variables[literal >> 1, DEPTH]
        glue += solver.stamps[depth] != counts[CONFLICTS]
        solver.stamps[depth] = counts[CONFLICTS]
    size = _minimize(solver, limits, size, n_marked)
    if lemma:
        log[lemma + N_USED], log[lemma + N_LITERALS] = counts[LOGGED] - lemma - USED, size
        log[lemma + IS_NEEDED] = size == 1
        for at in range(size):
            log[counts[LOGGED] + at] = learnt[at]
        counts[LOGGED] += size
    _back_to(solver, limits, solver.variables[learnt[1] >> 1, DEPTH] if size > 1 else 0)
    clause = counts[STORED]
    if size > 1:
        _store(solver, learnt[:size], glue, lemma)
        _attach(solver, clause)
    _assign(solver, learnt[0], 4 * clause + CLAUSE)
    rates[RECENT_GLUE] += (glue - rates[RECENT_GLUE]) / min(counts[CONFLICTS], 32)
    rates[MEAN_GLUE] += (glue - rates[MEAN_GLUE]) / min(counts[CONFLICTS], 4096)
    rates[BUMP] /= _DECAY
    if rates[BUMP] > 1e100:
        rates[BUMP] *= 1e-100
        for variable in range(len(solver.activity)):
            solver.activity[variable] *= 1e-100


@jit.inline
def _resolve(solver: Solver, limits: Limits, reason: int) -> tuple[int, int]:
    """Resolve until one literal of this level is left. Gives the sizes of `learnt` and `marked`."""
    counts, variables, store = solver.counts, solver.variables, solver.store
    place, at, size, n_marked, n_open = counts[HEAD], counts[TRAIL], 1, 0, 0
    while True:
        if reason & 3 == CLAUSE:
            store[(reason >> 2) + LIVES] = 1 + (store[(reason >> 2) + GLUE] <= _GOOD_GLUE)
        for literal in solver.because[: _explain(solver, limits, reason, place)]:
            fields, cause = variables[literal >> 1], literal
            if fields[SEEN] or not fields[DEPTH]:
                continue
            if fields[REASON] & 3 == PAIR and fields[DEPTH] < counts[LEVEL] and not len(solver.log):
                n_marked, cause = _mark(solver, literal, n_marked), fields[REASON] >> 2 ^ 1
                if variables[cause >> 1, SEEN]:
                    continue
            n_marked = _mark(solver, cause, n_marked)
            solver.activity[cause >> 1] += solver.rates[BUMP]
            if solver.in_heap[cause >> 1] >= 0:
                _rise(solver, cause >> 1, solver.in_heap[cause >> 1])
            if fields[DEPTH] == counts[LEVEL]:
                n_open += 1
            else:
                solver.learnt[size], size = cause, size + 1
        at -= 1
        while not variables[solver.trail[at] >> 1, SEEN]:
            at -= 1
        n_open -= 1
        if not n_open:
            solver.learnt[0] = solver.trail[at] ^ 1
            return size, n_marked
        reason, place = variables[solver.trail[at] >> 1, REASON], at


@jit.inline
def _mark(solver: Solver, literal: int, n_marked: int) -> int:
    solver.variables[literal >> 1, SEEN], solver.marked[n_marked] = 1, literal >> 1
    return n_marked + 1


@jit.inline
def _minimize(solver: Solver, limits: Limits, size: int, n_marked: int) -> int:
    """Drop the literals that the others imply, and put the deepest second. Gives the new size."""
    variables, learnt, kept = solver.variables, solver.learnt, 1
    for literal in learnt[1:size]:
        logged = solver.counts[LOGGED]
        is_implied, end = _is_implied(solver, limits, literal >> 1, n_marked)
        if is_implied:
            n_marked = end
            continue
        for variable in solver.marked[n_marked:end]:
            variables[variable, SEEN] = 0
        solver.counts[LOGGED], learnt[kept] = logged, literal
        if variables[literal >> 1, DEPTH] > variables[learnt[1] >> 1, DEPTH]:
            learnt[1], learnt[kept] = literal, learnt[1]
        kept += 1
    for variable in solver.marked[:n_marked]:
        variables[variable, SEEN] = 0
    solver.counts[TICKS] += 10 * n_marked
    return kept


@jit.inline
def _is_implied(solver: Solver, limits: Limits, variable: int, n_marked: int) -> tuple[bool, int]:
    """Whether all its reasons lead back to marked variables. It marks those on the way."""
    variables, head = solver.variables, n_marked
    while variables[variable, REASON] != DECISION:
        reason, place = variables[variable, REASON], variables[variable, PLACE]
        for literal in solver.because[: _explain(solver, limits, reason, place)]:
            fields = variables[literal >> 1]
            if not fields[SEEN] and fields[DEPTH]:
                is_in_clause = solver.stamps[fields[DEPTH]] == solver.counts[CONFLICTS]
                if fields[REASON] == DECISION or not is_in_clause:
                    return False, n_marked
                n_marked = _mark(solver, literal, n_marked)
        if head == n_marked:
            return True, n_marked
        variable, head = solver.marked[head], head + 1
    return False, n_marked


@jit.inline
def _back_to(solver: Solver, limits: Limits, level: int) -> None:
    counts = solver.counts
    if level >= counts[LEVEL]:
        return
    end = solver.decisions[level]
    for at in range(counts[TRAIL] - 1, end - 1, -1):
        literal = solver.trail[at]
        solver.value[literal] = solver.value[literal ^ 1] = 0
        if at < counts[HEAD]:
            for place in range(limits.holder_starts[literal], limits.holder_starts[literal + 1]):
                limits.room[limits.holders[place]] += 1
        if solver.in_heap[literal >> 1] < 0:
            _rise(solver, literal >> 1, counts[HEAP])
            counts[HEAP] += 1
            counts[TICKS] += 10
    counts[TICKS] += 2 * (counts[TRAIL] - end)
    counts[TRAIL] = counts[HEAD] = end
    counts[LEVEL] = level


@jit.inline
def _rise(solver: Solver, variable: int, at: int) -> None:
    heap, activity = solver.heap, solver.activity
    while at and activity[heap[(at - 1) >> 1]] < activity[variable]:
        heap[at] = heap[(at - 1) >> 1]
        solver.in_heap[heap[at]], at = at, (at - 1) >> 1
    heap[at], solver.in_heap[variable] = variable, at


@jit.inline
def _decide(solver: Solver) -> bool:
    """False if every variable has a value."""
    counts, heap, activity = solver.counts, solver.heap, solver.activity
    while counts[HEAP] and solver.value[2 * heap[0]]:
        counts[HEAP] -= 1
        counts[TICKS] += 20
        top, at, size = heap[0], 0, counts[HEAP]
        while 2 * at + 1 < size:
            child = 2 * at + 1
            child += activity[heap[child + 1]] > activity[heap[child]]
            heap[at] = heap[child]
            solver.in_heap[heap[at]], at = at, child
        _rise(solver, heap[size], at)
        solver.in_heap[top] = -1
    if not counts[HEAP]:
        return False
    solver.decisions[counts[LEVEL]] = counts[TRAIL]
    counts[LEVEL] += 1
    _assign(solver, 2 * heap[0] + solver.first_choice[heap[0]], DECISION)
    return True
