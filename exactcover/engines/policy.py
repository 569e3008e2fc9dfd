"""The policy of `auto`: what it takes things to cost, and why. Nothing here changes an answer.

Work is in units of about a microsecond. A *delay* is the work that the others do before an engine
starts, and a *share* is its part of the time, against 1 for the leading engine. How an engine
counts its own work stays with that engine.
"""

from __future__ import annotations

import math
from typing import NamedTuple, Protocol


class Mode(NamedTuple):
    """What differs between a run that names its engine and one that leaves the choice to `auto`."""

    shortcuts: bool  # the answer may come by symmetry, a proof or a smaller puzzle, not the engine
    shared: bool  # an engine shares the time with others, so it has to stop when asked
    longest_list: float  # in bytes; sorting a longer one takes longer than the other methods do


class _Settings(Protocol):
    engine: str


_AUTOMATIC, _NAMED = Mode(True, True, 2**30), Mode(False, False, math.inf)


def mode(run: _Settings) -> Mode:
    return _AUTOMATIC if run.engine == "auto" else _NAMED


# Starting.
TINY_OPTIONS = 12  # a bare problem with no more has at most 4096 solutions, and needs no plan,
TINY_ENGINE = "dlx"  # so it goes to the engine that is quickest to start
SECOND_RANK = 20_000  # most questions end within this, and importing an engine costs about as much
COMPILED_ENTRIES = 10  # of a puzzle's problem, in a unit of work
HOPELESS_ENTRIES = 5_000_000  # no general engine gets far with so many

# Backtracking. A step of bitset looks at every live option, and one of dlx only at those nearby.
BITSET_BITS = 1536  # so dlx is the faster on wider states,
BITSET_BITS_TO_FIND = 384  # and sooner when one solution is wanted, since it learns where it fails
LONG_OPTIONS = 8  # items, on average; longer options are slow to unlink, and often blocked
RIVAL_DELAY, RIVAL_SHARE = 50_000, 0.25  # of the other of the two, where either may win
RIVAL_BITS = 4096  # bitset is no rival on wider states
PRESOLVE_WORK = 200_000  # the most for one pass: it grows with the square of the options
PRESOLVE_BRANCHES_WORK = 2_000_000  # for all the branches of a count; one thread does that
PRESOLVE_GAIN = 0.2  # the share of a branch's options that has to go, for the next to be tried
SYMMETRY_COST = 20_000  # of importing the code, and of finding and using the symmetries
BRANCHING_COST = 4_000  # of using them, when they are known already
PLAIN_SHARE = 0.2  # of a plain search meanwhile, in case it ends first; a long count loses that
CLASSES_LIST_DELAY = 40_000  # Burnside's lemma has usually counted the symmetric solutions by then

# Sweeps and lists.
FRONTIER_DOUBT = 300  # about how much too high the frontier's own estimate is, when it is high
FRONTIER_WIDE = 128  # open items; if they are half of all too, partial solutions seldom merge,
FRONTIER_WIDE_SHARE = 1 / 8  # and the long keys take longer than their work says
FRONTIER_FIND_DELAY = 10  # for each entry, to choose an order; searches seldom need so long
SUBSETS_PIECES = 10  # once each; with fewer, a search ends before the engine has started
SUBSETS_DOUBT = 2000  # a search gets this part of its guess first: in space the guess is high,
SUBSETS_DELAY = 2_000_000  # and so is the work. But a search that takes longer may never end
LIST_DELAY = 50_000  # a dynamic programme that is quick ends within this
STRIP_BITS = 7  # an automaton with so few states is built before the frontier has begun
SHORT_STRIP_BITS = 10  # the short boards of a ring, or of classes, have about 2^10 slices together
FAULT_LINES = 8  # a sweep keeps a bit for each line; with fewer it ends before the boxes compile

# Clause learning. When one solution is wanted it has a whole share, as soon as it is asked.
CDCL_COUNT_DELAY, CDCL_COUNT_SHARE = 250_000, 0.5  # it visits each solution, so it seldom wins,
CDCL_COUNT_PATIENCE = 800_000  # then only soon, as a rule,
CDCL_MOST_SOLUTIONS = 1000  # and never where there are more than these

# Other projects' solvers. Each costs an import, and soon a child process, so our own go first.
SAT_FIND_DELAY, SAT_FIND_SHARE = 600_000, 0.4  # it overtakes cdcl only in a long search
SAT_COUNT_DELAY, SAT_COUNT_SHARE = 1_500_000, 0.05  # it visits each solution too
CPSAT_FIND_DELAY, CPSAT_FIND_SHARE = 300_000, 0.4  # it wins where linear programming prunes
CPSAT_OPTIMISE_DELAY = 200_000  # twice the cost of its import
CPSAT_COUNT_DELAY, CPSAT_COUNT_SHARE = 4_000_000, 0.1  # it wins only where there is no solution

# Refuters.
SLOW_TO_COMPILE = 500_000  # places times cells in the pieces: a quarter of a second
PERIODIC_WORK, PERIODIC_SHARE = 500_000, 0.25  # enough for period 2 and a thousand pieces
COLOURING_SHARE = 0.5  # when one solution is wanted: a search seldom ends where there is none
COLOURING_DELAY = 1_000_000  # who asks for more than one solution usually knows that there is one
UNLIKELY_SHARE = 1 / 8  # of colourings then, and of boundary words, which settle few puzzles
BOUNDARY_WAIT = 500_000  # so the boundary word joins late too

# Two-cell pieces.
MATCHING_WORK = 2  # for each cell
SMALL_DRAW_WORK = 400_000  # below this a sweep draws. Changing it changes which tiling a seed gives
DRAW_WORK = 50  # for each cell of each draw from the inverse matrix; a sweep's tables need about 1
PFAFFIAN_FACTOR = 20  # twice the rows, twice the digits, and fronts twice as wide

# Rectangles.
SKYLINE_AREA = 10  # of an average piece; smaller ones are quicker as bits
SKYLINE_BLOCKS = 100  # a stock of no more has too few tilings for the frontier to gain anything
SKYLINE_SHARE = 16  # when it is likely to answer first
PINWHEELS_HEAD_START = 20_000  # its table is small unless many smaller rectangles have tilings

# Large sets of pieces.
BEAM_PIECES = 24  # kinds of piece; backtracking finishes with fewer
BEAM_ALONE = 2  # it runs alone for so many times what compiling would take,
BEAM_ALONE_IF_HOPELESS = 40  # or so many where the others have no hope
BEAM_SHARE = 4  # it finds most such tilings long before a general engine does

# Whole sets of polyforms, where their shapes could also be listed.
CUT_COUNT_CELLS = 6  # in the largest; fewer placements than that are quicker to sweep one by one
CUT_CELLS = 8  # the same for a tiling, a list or a draw, which need the shapes' names in any case
CUT_WIDTH = 12  # cells in the frontier; no wider sweep ends, and other engines may find a tiling
CUT_BOARD_CELLS = 400  # a longer strip is quicker by its recurrence
CUT_HEAD_START = 300_000  # its beam finds most tilings at once
CUT_CONGRUENT_PARTS = 4  # with more, there are fewer shapes than sets of motions

# Large boards.
BLOCKS_HEAD_START = 450_000  # at most: less than that of the periodic colourings, so it goes first
BLOCKS_LEAST_SHARE = 0.5  # on a small board a search of the whole may win
BLOCKS_CELLS_A_SHARE = 20_000  # the larger the board, the less hope for the others
CORES_CELLS = 1000  # on a smaller board a core is much of the whole
CORES_DELAY = 100_000  # cuts, carrying and colourings are quick, unless the piece is rigid
CORES_SHARE, CORES_WORK = 32, 6_000_000  # then it is the best hope; an impossible board loses this
MEMO_REACH = 400  # cells; in a wider band an outline is hardly ever met twice
MEMO_RIGID_CHOICES = 32  # placements for each cell; with more, a dead end is soon escaped anyway
MEMO_HEAD_START = 900_000  # for rigid pieces; starting all the other engines costs about as much
MEMO_NARROW_REACH = 80  # below this the head start shrinks, since a sweep may end first
MEMO_RIGID_SHARE, MEMO_SHARE = 2, 0.25  # it usually wins with rigid pieces, and seldom with others

# Maps of holes, and packing.
MARGINALS_DELAY = 2_000_000  # they answer for every cell at once, but most surveys end by then,
MARGINALS_SHARE = 0.3  # and where they do not, the board is often too wide for a sweep
DESCENT_SHARE = 0.3  # of the search downwards from the bound: it wins quickly or not at all
