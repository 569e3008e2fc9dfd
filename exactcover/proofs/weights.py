"""Refutation by weights: every option weighs at most 0, but a solution must weigh more.

They exist exactly when no fractional solution does (Farkas). The methods that give the plainest
weights go first: marked cells of a periodic colouring, Hall's theorem, then linear programming.
"""

from __future__ import annotations

from functools import partial
from itertools import islice

import numpy as np

from exactcover.core.arrays import Bools, Ints, unique
from exactcover.core.errors import Unsupported
from exactcover.core.messages import counted
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.problem import Problem, numbered_problem
from exactcover.core.run import Run, Steps
from exactcover.engines.geometric import matching
from exactcover.grids import cell_text
from exactcover.proofs import linear, periodic, quotients, residues, weightings
from exactcover.proofs.documents import Words, joined
from exactcover.proofs.presolve import Presolved, Weighting, presolve
from exactcover.proofs.quotients import MOST_ENTRIES, Quotient, quotient
from exactcover.proofs.weightings import OnBoard
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.model import GAP, Model
from exactcover.tiling.subjects import Subject

_SMALL = 30_000  # entries: the whole linear program is solved at once
_IMPORT_WORK = 100_000  # what importing the linear solver costs
_MOST_TABLE = 2_000_000  # placements times markings, held at once
_TRIES = 8  # unmatched items to start from, in the hope of a small Hall set
_MOST_NAMED = 4  # cells that a reason lists


def refute(subject: Subject, run: Run) -> Steps[Certificate | None]:
    for relaxation in periodic.relaxations(subject, run):
        if proof := (yield from by_colouring(relaxation, run)):
            return proof
    presolved = yield from presolve(subject)
    edges = _pairs(presolved)
    # Past the chessboard, a matching is quicker than more colourings.
    if proof := (yield from by_colouring(presolved, run, None if edges is None else 1)):
        return proof
    found = None if edges is None else (yield from _hall(presolved, edges, run))
    # Without limits on copies, Hall's sets are all the weights that pairs can have.
    only_cells = presolved.model is None or presolved.problem.n_items == presolved.n_cells
    if found is None and not (edges is not None and only_cells):
        found = yield from _by_linear_program(presolved, run)
    return None if found is None else weightings.certificate(presolved, found, _explain)


def by_colouring(
    presolved: Presolved, run: Run, most: int | None = None
) -> Steps[Certificate | None]:
    """Marked cells from one of the first ``most`` periodic colourings."""
    for class_of in islice(quotients.colourings(presolved), most):
        if found := _marking(presolved, (yield from quotient(presolved.problem, class_of, run))):
            return weightings.certificate(presolved, found, _explain)
    return None


def _by_linear_program(presolved: Presolved, run: Run) -> Steps[Weighting | None]:
    """Periodic weights if there are any, unless a small whole program gives fewer values."""
    problem, whole = presolved.problem, None
    yield _IMPORT_WORK  # in advance, so that a search that is nearly done never waits for it
    small = len(problem.rows.values) <= _SMALL
    if small and not (whole := (yield from complete(presolved, run))):
        return None
    for class_of in quotients.colourings(presolved):
        merged = yield from quotient(problem, class_of, run)
        if found := (yield from linear.refute(problem, merged, run)):
            return min(found, whole or found, key=lambda each: len(unique(each.weights)))
    return whole or (yield from complete(presolved, run))


def complete(presolved: Presolved, run: Run) -> Steps[Weighting | None]:
    """Weights if there are any, unless the problem is too large."""
    if len(presolved.problem.rows.values) > MOST_ENTRIES:
        return None
    merged = yield from quotient(presolved.problem, quotients.orbits(presolved.whole), run)
    return (yield from linear.refute(presolved.problem, merged, run))


def without_geometry(problem: Problem, run: Run) -> Steps[Weighting | None]:
    """Weights or residues for a part of a problem, whichever is found first."""
    methods = {"weights": complete, "residues": residues.complete}

    def start(name: str, run: Run) -> Steps[Weighting]:
        if (found := (yield from methods[name](Presolved(problem), run))) is None:
            raise NoAnswer
        return found

    plan = [Member(name, partial(start, name)) for name in methods]
    try:
        return (yield from race(plan, run.aside()))
    except (NoAnswer, Unsupported):
        return None


def refuted_with(model: Model, item: int, run: Run) -> Steps[Ints | None]:
    """For a map of holes: all the cells that weights or residues against ``item`` refute too."""
    whole, size = model.problem, len(model.cells)
    if model.puzzle.leave:
        return None
    low, high = whole.low.copy(), whole.high.copy()
    low[item] = high[item] = 0
    found = yield from without_geometry(numbered_problem(whole.rows, low, high), run)
    if found is None:
        return None
    # Give the cell itself a weight that suits the options through it, if there is one.
    weights, modulus = found.weights.copy(), found.modulus
    weights[item] = 0
    through = Weighting(weights).totals(whole)[whole.columns.row(item)]
    if len(through):
        weights[item] = -through.max() % modulus if modulus else -through.max()
    extended = Weighting(weights, modulus)
    totals = extended.totals(whole)
    share = weights[:size] * np.where(weights[:size] < 0, whole.high[:size], whole.low[:size])
    needed = extended.needed(whole)
    if modulus:
        sound = not (totals % modulus).any() and not weights[whole.low != whole.high].any()
        return np.flatnonzero(share != needed % modulus) if sound else None
    return np.flatnonzero(share < needed) if (totals <= 0).all() else None


def _marking(presolved: Presolved, merged: Quotient) -> Weighting | None:
    """Weights with two values, from one colour of a periodic colouring: the classic arguments."""
    n_colours = int(merged.class_of[: presolved.n_cells].max()) + 1
    if not merged.rows or len(merged.rows) * n_colours * 6 > _MOST_TABLE:
        return None
    held = np.zeros((len(merged.rows), n_colours), np.int64)
    owner = np.full(len(merged.rows), len(merged.low))  # a row's piece, if its copies are limited
    for number, row in enumerate(merged.rows):
        for each, times in row.items():
            if each < n_colours:
                held[number, each] = times
            else:
                owner[number] = each
    endless = np.array([high is None for high in [*merged.high, None]])
    on_cells = _candidates(held, endless[owner])
    # A piece makes up for its heaviest placement. The last row is for those that have no item.
    heaviest = np.full((len(endless), on_cells.shape[1]), np.iinfo(np.int32).min, np.int64)
    np.maximum.at(heaviest, owner, held @ on_cells)
    heaviest[np.bincount(owner, minlength=len(endless)) == 0] = 0
    allowed = (heaviest[endless] <= 0).all(axis=0)
    weights = np.vstack([on_cells, -heaviest[n_colours:-1]])
    low, high = (
        np.array([[b or 0] for b in bounds], float) for bounds in (merged.low, merged.high)
    )
    needed = (weights * np.where(weights < 0, high, low)).sum(axis=0)
    for candidate in np.flatnonzero(allowed & (needed > 0)):
        if presolved.is_refuted_by(weighting := merged.weighting(weights[:, candidate])):
            return weighting
    return None


def _candidates(held: Ints, unlimited: Bools) -> Ints:
    """Weights for the colours, a candidate in each column. A marking is a colour or all but one.

    If no placement has more than a marked cells in b, then b - a on the marked cells and -a on the
    others makes every placement weigh at most 0.
    """
    single = np.eye(held.shape[1], dtype=np.int64)
    marked = np.hstack([single, 1 - single])
    candidates = []
    for rows in (held, held[unlimited]):
        if len(rows):
            sizes, hits = rows.sum(axis=1), rows @ marked
            densest = (hits / sizes[:, None]).argmax(axis=0)
            candidates.append(marked * sizes[densest] - hits[densest, np.arange(hits.shape[1])])
    return np.hstack([*candidates, marked, -marked])


def _pairs(presolved: Presolved) -> Ints | None:
    """The two cells of each placement or the two items of each option, if all have two."""
    problem = presolved.problem
    if presolved.model is None:
        rows, plain = problem.rows, not (problem.has_colours or problem.has_multiplicities)
    else:
        rows, plain = presolved.model.cells_of.take(presolved.kept[presolved.piece_of != GAP]), True
    return rows.values.reshape(-1, 2) if plain and (rows.sizes() == 2).all() else None


def _hall(presolved: Presolved, edges: Ints, run: Run) -> Steps[Weighting | None]:
    """+1 on a set of items with too few neighbours along ``edges``, and -1 on the neighbours.

    Each required item is matched to a copy of one of its neighbours. That graph is bipartite on
    every board, and has no such matching exactly when there is such a set (Hall's theorem).
    """
    problem, size = presolved.problem, presolved.problem.n_items
    required = problem.low > 0
    if presolved.model is not None:
        required[presolved.n_cells :] = False
        required[
            presolved.model.cells_of.take(presolved.kept[presolved.piece_of == GAP]).values
        ] = False
    arcs = np.concatenate([edges, edges[:, ::-1]])
    arcs = arcs[required[arcs[:, 0]]] + [0, size]
    found = yield from matching.maximum(np.arange(2 * size) < size, arcs, run)
    sets = []
    for start in np.flatnonzero(required & (found.mate[:size] == matching.FREE))[:_TRIES].tolist():
        sets.append(found.violator(start))
        yield len(sets[-1].vertices)
    if not sets:
        return None
    smallest = min(sets, key=lambda violator: len(violator.vertices))
    weights = np.zeros(size, np.int64)
    weights[smallest.vertices] += 1
    weights[smallest.neighbours - size] -= 1
    return Weighting(weights) if Weighting(weights).refutes(problem) else None


def _explain(board: OnBoard) -> Words:
    """The first form that applies."""
    return (
        _marked_words(board)
        or _neighbours_words(board)
        or _shared_out_words(board)
        or _numbers_words(board)
    )


def _marked_words(board: OnBoard) -> Words | None:
    """Two values, on a board that takes a known number of pieces."""
    heavy = board.values == board.values.max()
    two = not heavy.all() and (heavy | (board.values == board.values.min())).all()
    if not two or not (equal := board.equal_pieces()):
        return None
    (size, n_pieces), n_cells, n_heavy = equal, len(heavy), int(heavy.sum())
    under = board.under(heavy)
    if size == 2 and (under == 1).all():
        claim = (
            f"every {board.piece} covers one marked cell and one unmarked cell, "
            f"but the marked cells number {n_heavy} and the others {n_cells - n_heavy}"
        )
        reason = f"The cells can be marked, as on a chessboard, so that {claim}."
        return board.words(reason, f"Wherever it lies, {claim}.", heavy)
    most = int(under.max())
    if n_cells % size or n_pieces * most >= n_heavy:
        return None
    if 2 * n_heavy <= n_cells + 1:
        marks, n_marks = heavy, n_heavy
        each = f"no {board.piece} covers more than {counted(most, 'marked cell')}"
        together = f"at most {n_pieces * most:,}"
    else:
        marks, n_marks = ~heavy, n_cells - n_heavy
        each = f"every {board.piece} covers at least {counted(size - most, 'marked cell')}"
        together = f"at least {n_pieces * (size - most):,}"
    takes = f"The {n_cells:,} cells take {counted(n_pieces, 'piece')}"
    reason = (
        f"{takes}, but {n_marks:,} of the cells can be marked so that {each}. "
        f"Together the pieces would cover {together} marked cells, not {n_marks:,}."
    )
    argument = (
        f"Look at the {counted(n_marks, 'marked cell')}. Wherever it lies, {each}. "
        f"{takes}, and together these cover {together} marked cells, not {n_marks:,}."
    )
    return board.words(reason, argument, marks)


def _neighbours_words(board: OnBoard) -> Words | None:
    """Hall's form: 1 on a set of cells, and -1 on all that a pair can join them to."""
    marked, near = board.values == 1, board.values == -1
    plain = abs(board.values).max() == 1 and board.required[marked].all()
    if board.of_pieces.any() or board.sizes != {2} or not plain:
        return None
    n_marked, n_near = int(marked.sum()), int(near.sum())
    first = min(map(tuple, board.presolved.cells[marked].tolist()))
    cells = f"A set of {n_marked:,} cells, {cell_text(first)} among them, has"
    if n_marked <= _MOST_NAMED:
        named = joined([cell_text(cell) for cell in sorted(board.presolved.on_cells(marked))])
        cells = f"The cells {named} have" if n_marked > 1 else f"The cell {named} has"
    few = f"only {counted(n_near, 'neighbour')}" if n_near else "no neighbour"
    reason = f"{cells} {few} to share a piece with, and each needs one of its own."
    argument = (
        f"Every {board.piece} that covers one of the {counted(n_marked, 'marked cell')} also "
        f"covers one of their neighbours, and no neighbour can be covered twice. "
        f"But the marked cells have {few}."
    )
    return board.words(reason, argument, board.values)


def _shared_out_words(board: OnBoard) -> Words | None:
    """One value beside 0: the pieces cover too few of the marked cells, or need too many."""
    marked = board.values != 0
    unit = int(board.values[marked.argmax()])
    alike = unit and (board.values[marked] == unit).all() and not (board.of_pieces % unit).any()
    if not alike or (unit > 0 and not board.required[marked].all()):
        return None
    n_marked = int(marked.sum())
    together = n_marked - board.found.needed(board.presolved.problem) // unit
    side = "at most" if unit > 0 else "at least"
    each = board.by_piece(-board.of_pieces // unit, side + " {}")
    cover = f"cover {side} {counted(together, 'marked cell')}"
    there = f"{n_marked:,} must be covered" if unit > 0 else f"the board has only {n_marked:,}"
    reason = f"Cells can be marked so that the pieces together {cover}, while {there}."
    argument = (
        f"Wherever a piece lies, the number of marked cells under it is {each}. "
        f"So all the pieces together {cover}, but {there}."
    )
    return board.words(reason, argument, marked)


def _numbers_words(board: OnBoard) -> Words:
    """Any weights. A piece's weight is told as the most that it may cover."""
    needed = board.weighting(board.values).needed(board.presolved.problem)
    offered = needed - board.found.needed(board.presolved.problem)
    each = board.by_piece(-board.of_pieces, "at most {}")
    all_of = "the numbers on the board add up to"
    if board.puzzle.leave or not board.required.all():
        all_of = "the numbers under a tiling, whichever cells stay open, add up to at least"
    reason = (
        f"The cells can be given numbers so that the pieces cover a sum of at most {offered}, "
        f"while {all_of} {needed}."
    )
    argument = (
        f"Wherever a piece lies, the numbers under it add up to {each}. "
        f"So all the pieces together cover at most {offered}, but {all_of} {needed}."
    )
    return board.words(reason, argument, board.values, numbered=True)
