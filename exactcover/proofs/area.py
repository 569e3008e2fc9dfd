"""Refutation by area: no mix of the pieces, within their copies, has as many cells as it must.

In a problem with no geometry, each option is a piece with one copy, and its size is the number of
its items that have an exact bound.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from math import gcd, prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from exactcover.core import limits
from exactcover.core.messages import Advice, Setting, counted
from exactcover.core.problem import UNBOUNDED, Problem
from exactcover.core.run import Run, Steps, at_once
from exactcover.tiling.pieces import areas
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject

if TYPE_CHECKING:
    from exactcover.tiling.certificate import Certificate

_QUICK_BITS = 4096  # cells left to the exact subset sum in the quick first try
_MOST_BIT_WORK = 10**9  # bits shifted, in a hard case on a large board


class _Account(NamedTuple):
    """The pieces that are not given must cover from ``least`` to ``most`` cells."""

    least: int
    most: int
    forced: int  # the area of the copies that must be used
    spare: Mapping[int, int]  # for each size, how many more copies may be used; never 0

    @property
    def total(self) -> int:
        return self.forced + sum(size * copies for size, copies in self.spare.items())


def refute(subject: Subject, run: Run) -> Steps[Certificate | None]:
    return at_once(find(subject))


def find(subject: Subject) -> Certificate | None:
    if isinstance(subject, Problem):
        account = _of_problem(subject)
    elif subject.board.is_box or prod(subject.board.extent) <= limits.CELLS:
        account = _of_puzzle(subject)
    else:
        return None
    if not _is_refuted(account):
        return None
    from exactcover.proofs.documents import Words, certificate  # most subjects never get here

    text = _for_problem(account) if isinstance(subject, Problem) else _for_puzzle(subject, account)
    fields = {"least": str(account.least), "most": str(account.most)}
    return certificate(subject, "area", Words(text, text), fields.copy)


def _of_puzzle(puzzle: Puzzle) -> _Account:
    board = puzzle.board
    covered = {cell for placement in puzzle.given for cell in placement.cells}
    grouped = {cell for group in puzzle.leave for cell in group} - covered
    free = board.size - len(covered)
    optional = (
        free - len(grouped) if board.all_optional else len(board.optional - covered - grouped)
    )
    most = free - len(puzzle.leave)
    used = Counter(placement.piece for placement in puzzle.given)
    forced, spare = 0, dict[int, int]()
    for piece in puzzle.pieces:
        size, placed = piece.sizes[0], used.get(piece.name, 0)
        low = max(0, piece.low - placed)
        forced += size * low
        if more := free + 1 if piece.high == UNBOUNDED else piece.high - placed - low:
            spare[size] = spare.get(size, 0) + more
        if piece.others and low + more:
            for smaller, larger in pairwise(piece.sizes):  # any copy may grow
                spare[larger - smaller] = spare.get(larger - smaller, 0) + low + more
    return _Account(most - optional, most, forced, spare)


def _of_problem(problem: Problem) -> _Account:
    exact = problem.low == problem.high
    rows = problem.rows
    sizes = np.add.reduceat(exact[rows.values], rows.starts[:-1], dtype=np.int64)
    if not problem.high.all():  # an option with an item that may not be used is no option
        sizes *= np.logical_and.reduceat(problem.high[rows.values] > 0, rows.starts[:-1])
    spare = {size: n for size, n in enumerate(np.bincount(sizes).tolist()) if size and n}
    total = int(problem.low[exact].sum())
    return _Account(total, total, 0, spare)


def _is_refuted(account: _Account) -> bool:
    least, most = max(0, account.least - account.forced), account.most - account.forced
    if most < least or account.total < account.least:
        return True
    if not least or most - least + 1 >= max(account.spare):  # adding pieces must hit the range
        return False
    if most - most % gcd(*account.spare) < least:
        return True
    if len(account.spare) == 1:
        return False
    # A quick first try: use about half of the copies outright, and let the rest make up the sum.
    skipped, rest = 0, {}
    for size, copies in sorted(account.spare.items(), reverse=True):
        blind = min(max(0, least - skipped - _QUICK_BITS) // size, max(copies // 2, copies - 64))
        skipped, rest[size] = skipped + blind * size, copies - blind
    if skipped and _reaches(least - skipped, most - skipped, rest):
        return False
    return _reaches(least, most, account.spare) is False


def _reaches(least: int, most: int, spare: Mapping[int, int]) -> bool | None:
    """Whether some choice has an area in the range; ``None`` if that is too costly to tell."""
    shifts = sum(min(copies, most // size).bit_length() for size, copies in spare.items())
    if most > limits.CELLS or most * shifts > _MOST_BIT_WORK:
        return None
    return areas(spare.items(), most) >> least > 0


def _for_puzzle(puzzle: Puzzle, account: _Account) -> str:
    from exactcover.proofs.documents import joined

    least, most, forced, spare = account
    cells = counted(most, "cell") if least == most else f"from {max(0, least):,} to {most:,} cells"
    there = "left to cover" if puzzle.given else "to cover"
    if most < 0:
        return "The given pieces leave too small an area for an open cell in each group."
    if forced > most:
        room = f"there is room for only {most:,}"
        return (
            f"The pieces that must be used have an area of {counted(forced, 'cell')}, but {room}."
        )
    if account.total < least:
        cause = f"the pieces have only {account.total:,} in all"
    elif len(spare) == 1 and not forced and "shapes" not in puzzle.features:
        none = f"{most:,} is not" if least == most else "none of these is"
        cause = f"every piece has {min(spare)}, and {none} a multiple of {min(spare)}"
    else:
        sizes = sorted({size for piece in puzzle.pieces if piece.high for size in piece.sizes})
        limited = " and limited copies" * ("copies" in puzzle.features)
        of = joined([str(size) for size in sizes], "or")
        cause = f"no mix of the pieces, with {of} cells each{limited}, adds up to that"
    advice = Advice(
        " To fit the pieces and leave cells uncovered, use {}.", Setting("optional", "all")
    )
    # With no piece that must be used and no bound on their copies, the empty board would do.
    helps = not puzzle.board.all_optional and (forced or account.total < least)
    return f"The area {there} is {cells}, but {cause}." + (advice if helps else "")


def _for_problem(account: _Account) -> str:
    from exactcover.proofs.documents import joined, times

    needed = f"The items with exact bounds must be used {times(account.most)} in all"
    if account.total < account.least:
        return f"{needed}, but all the options together use them {times(account.total)}."
    sizes = joined([str(size) for size in sorted(account.spare)], "or")
    return f"{needed}, but each option holds {sizes} of them, and no choice adds up to that."
