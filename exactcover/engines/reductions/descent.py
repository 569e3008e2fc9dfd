"""The best packing, from both sides.

Backtracking is at its best when few cells stay open, so it works downwards from the bound: can
exactly so many cells be covered? The optimising engines work upwards from a greedy start.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from exactcover.core.arrays import Rows
from exactcover.core.messages import counted
from exactcover.core.portfolio import Member, race
from exactcover.core.problem import Problem, Solution, numbered_problem
from exactcover.core.run import Run, Stepper, Steps
from exactcover.engines import auto, policy
from exactcover.engines.incumbent import Incumbent
from exactcover.engines.protocol import Forecast, Reduction, Task
from exactcover.tiling.pieces import areas
from exactcover.tiling.puzzle import Puzzle


class Descent(Reduction[Puzzle]):
    name = "descent"
    needs = ("optimise", "find")

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast:
        return Forecast("")

    def pack(self, puzzle: Puzzle, run: Run, best: Incumbent) -> Steps[None]:
        loose = _Loosened(puzzle, best.fixed_score)
        best.problem = loose.problem
        best.round_by(loose.attainable)
        auto.credit(run, "greedy" if policy.mode(run).shortcuts else run.engine)
        yield from best.first_fit(run)
        if best.is_optimal:
            run.report.explain("the first fit covers all that the area allows")
            return
        reason = "it tries to cover each number of cells, from the most down"
        start = partial(_downwards, best, loose)
        downwards = [Member("search", start, reason, share=policy.DESCENT_SHARE, delegates=True)]
        if auto.can("optimise", run):
            yield from race(auto.plan("optimise", loose.problem, run, best, helpers=downwards), run)
        else:
            yield from race(downwards, run)


ENGINE = Descent()


def _downwards(best: Incumbent, loose: _Loosened, run: Run) -> Steps[None]:
    while not best.is_optimal:
        target = best.bound
        run.report.explain(f"trying to cover {counted(target, 'cell')}")
        with Stepper(auto.find_aside(loose.covering(target), run)) as search:
            while not (search.done or best.is_optimal) and best.bound == target:
                best.show(run)
                yield search.step()
        if search.done and isinstance(search.answer, Solution):
            best.offer_options([j for j in search.answer.options if j < loose.problem.n_options])
        elif search.done:
            best.rule_out_above(target - 1)


class _Loosened:
    """The puzzle's problem with no lower bounds, and what the pieces' areas allow."""

    def __init__(self, puzzle: Puzzle, given: int) -> None:
        model = puzzle.model
        whole = model.problem
        self.problem = numbered_problem(whole.rows, whole.low * 0, whole.high)
        self.given = given  # cells under the given placements
        n_cells = len(model.cells)
        self.coverable = np.flatnonzero(np.bincount(model.cells_of.values, minlength=n_cells))
        self.sizes = np.array([piece.size for piece in puzzle.pieces], np.int64)
        self.limited = [number for number, piece in enumerate(puzzle.pieces) if piece.is_limited]
        self.piece_items = slice(n_cells, n_cells + len(self.limited))
        self.copies = np.bincount(model.piece_of, minlength=len(self.sizes))
        self.copies[self.limited] = np.minimum(
            self.copies[self.limited], whole.high[self.piece_items]
        )
        stock = zip(self.sizes.tolist(), self.copies.tolist(), strict=True)
        self.areas = areas(stock, len(self.coverable))

    def attainable(self, covered: int) -> int:
        """The most cells, up to ``covered``, that some choice of pieces adds up to."""
        return self.given + (self.areas & (2 << covered - self.given) - 1).bit_length() - 1

    def covering(self, covered: int) -> Problem:
        """The packings of exactly ``covered`` cells. Further options leave one cell open each."""
        area, rows = covered - self.given, self.problem.rows
        n_gaps = len(self.coverable) - area
        low, high = np.append(self.problem.low, n_gaps), np.append(self.problem.high, n_gaps)
        low[self.coverable] = 1
        # So few copies of a piece can stay in the box. That is implied, but it prunes.
        unused = (int(self.sizes @ self.copies) - area) // self.sizes
        low[self.piece_items] = np.maximum(0, self.copies - unused)[self.limited]
        bare = self.coverable if n_gaps else self.coverable[:0]
        gaps = Rows.of((cell, len(low) - 1) for cell in bare.tolist())
        return numbered_problem(Rows.joined([rows, gaps]), low, high)
