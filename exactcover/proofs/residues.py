"""Refutation by residues: every option weighs a multiple of m, but a solution cannot.

They exist exactly when no signed solution does. Periodic colourings go first, because their
pictures are plain.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, count

import numpy as np

from exactcover.core.arrays import Ints, unique
from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.proofs import PLAIN, homology, periodic, quotients, weightings
from exactcover.proofs.documents import Words
from exactcover.proofs.presolve import Presolved, Weighting, presolve
from exactcover.proofs.quotients import MOST_ENTRIES, NO_CLASS, quotient
from exactcover.proofs.weightings import OnBoard
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.subjects import Subject

_MOST_MERGED = 8  # colours, all of whose subsets are tried as the marked cells


def refute(subject: Subject, run: Run) -> Steps[Certificate | None]:
    for relaxation in periodic.relaxations(subject, run):
        if proof := (yield from by_colouring(relaxation, run)):
            return proof
    presolved = yield from presolve(subject)
    if proof := (yield from by_colouring(presolved, run)):
        return proof
    found = yield from complete(presolved, run)
    return None if found is None else weightings.certificate(presolved, found, _explain)


def by_colouring(presolved: Presolved, run: Run) -> Steps[Certificate | None]:
    """The easiest of the proofs from periodic colourings, and of equals the shortest period."""
    best = None
    for colouring in quotients.colourings(presolved):
        for class_of in _with_markings(colouring, presolved.n_cells):
            if found := (yield from _on_classes(presolved, class_of, run)):
                proof = weightings.certificate(presolved, found, _explain)
                if proof.difficulty <= PLAIN:
                    return proof
                best = proof if best is None or proof.difficulty < best.difficulty else best
            elif class_of is colouring:  # then none of its markings can refute
                break
    return best


def _with_markings(class_of: Ints, n_cells: int) -> Iterator[Ints]:
    """A colouring, and then ways to merge its colours into two."""
    yield class_of
    n_colours = int(class_of[:n_cells].max()) + 1
    most = n_colours // 2 if n_colours <= _MOST_MERGED else 1
    for size in range(1, most + 1) if n_colours > 2 else ():
        for marked in combinations(range(n_colours), size):
            yield np.concatenate([np.isin(class_of[:n_cells], marked), class_of[n_cells:]])


def complete(presolved: Presolved, run: Run) -> Steps[Weighting | None]:
    """Residues if there are any, unless the problem is too large. They need not be symmetric."""
    if len(presolved.problem.rows.values) > MOST_ENTRIES:
        return None
    return (yield from _on_classes(presolved, np.arange(presolved.problem.n_items), run))


def _on_classes(presolved: Presolved, class_of: Ints, run: Run) -> Steps[Weighting | None]:
    class_of = np.where(presolved.exact_items(), class_of, NO_CLASS)
    merged = yield from quotient(presolved.problem, class_of, run)
    group = yield from homology.presented(len(merged.low), merged.rows, run)
    found = (merged.weighting(*each) for each in group.separating(dict(enumerate(merged.low))))
    return next(filter(presolved.is_refuted_by, found), None)


def _explain(board: OnBoard) -> Words:
    """The first form that applies."""
    return _counting_words(board) or _sum_words(board)


def _counting_words(board: OnBoard) -> Words | None:
    """Two values, and a known number of equal pieces. The textbook's form: 25 odd numbers add up
    to an odd one.
    """
    values = unique(board.values)
    if len(values) != 2 or not (equal := board.equal_pieces()):
        return None
    size, n_pieces = equal
    marked = board.values == board.values[0]
    marked ^= 2 * int(marked.sum()) > len(marked) + 1
    under, n_marked = board.under(marked), int(marked.sum())
    spread, miss = int(np.gcd.reduce(under - under[0])), n_pieces * int(under[0]) - n_marked
    if n_pieces * size != len(marked) or not (miss % spread if spread else miss):
        return None
    modulus = next(d for d in count(2) if spread % d == 0 and miss % d)

    def amount(number: int) -> str:
        if modulus == 2:
            return f"an {_residue_text(number, 2)} number of marked cells"
        return f"a number of marked cells that is {_residue_text(number, modulus)}"

    each = f"every {board.piece} covers {amount(int(under[0]))}"
    takes = f"The {len(marked):,} cells take {counted(n_pieces, 'piece')}"
    odd = f", and {n_pieces:,} is {_residue_text(n_pieces, 2)}" * int(modulus == 2 and under[0] % 2)
    together = amount(n_marked + miss)
    but = f"{n_marked:,} is {_residue_text(n_marked, modulus)}"
    reason = (
        f"{takes}, and {n_marked:,} of the cells can be marked so that {each}. "
        f"Together the pieces would cover {together}, but {but}."
    )
    argument = (
        f"Look at the {counted(n_marked, 'marked cell')}. Wherever it lies, {each}. "
        f"{takes}{odd}, so together they cover {together}. But {but}."
    )
    return board.words(reason, argument, marked)


def _sum_words(board: OnBoard) -> Words:
    """Any residues. 0 and 1 are told as marked cells, and 1 and -1 as a difference."""
    modulus, values = board.found.modulus, board.values
    offered = int(values.sum()) - board.found.needed(board.presolved.problem)
    names = {0: f"a multiple of {modulus}"} if modulus > 2 else {0: "even", 1: "odd"}
    form = f"{{}} more than a multiple of {modulus}"
    each = board.by_piece(-board.of_pieces % modulus, form, names)
    together = _residue_text(offered, modulus)
    marks, n_marked, numbered = values == 1, int((values == 1).sum()), False
    if values.max() == 1:
        amount = "the number of marked cells under {}"
        whole = f"{n_marked:,} cells are marked" if n_marked > 1 else "1 cell is marked"
    elif (marks | (values == modulus - 1)).all():
        amount = "the number of marked cells under {}, less the number of unmarked ones,"
        others = len(values) - n_marked
        whole = f"for the board it is {n_marked:,} − {others:,} = {n_marked - others:,}"
    else:
        amount = "the sum of the numbers under {}"
        whole = f"the numbers on the board add up to {values.sum()}"
        marks, numbered = values, True
    reason = (
        f"The cells can be {'given numbers' if numbered else 'marked'} so that "
        f"{amount.format('the pieces')} must be {together}, while {whole}."
    )
    argument = (
        f"Wherever a piece lies, {amount.format('it')} is {each}. "
        f"So for all the pieces together it is {together}, but {whole}."
    )
    return board.words(reason, argument, marks, numbered=numbered)


def _residue_text(number: int, modulus: int) -> str:
    if modulus == 2:
        return "odd" if number % 2 else "even"
    return f"{number % modulus} more than " * bool(number % modulus) + f"a multiple of {modulus}"
