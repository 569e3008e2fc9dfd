"""Rectangles in a rectangle, at a cost that depends on their number and not on their area.

No placement is ever laid out. See docs/methods/hard-puzzles.md.
"""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import auto, policy
from exactcover.engines.protocol import Forecast, GeometricEngine, Task
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

if TYPE_CHECKING:
    from exactcover.engines.geometric.skyline.search import Enumeration
    from exactcover.engines.incumbent import Incumbent

_LONGEST_SIDE = 1_000_000  # so that the code of a placement fits in a word


class Skyline(GeometricEngine):
    name = "skyline"
    checkpoints = True
    work_per_solution = 0.2
    grids = frozenset({"square"})
    features = frozenset({"copies", "given"})

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        board = puzzle.board
        if not all(piece.rectangles and not piece.shape.colours for piece in puzzle.pieces):
            return "it takes only pieces that are plain rectangles"
        if not board.size:
            return "the board is empty"
        if task == "classes" and not _is_plain(puzzle):
            return (
                "it tells distinct tilings only on a whole rectangle, "
                "up to reflection too, with no colours, no convention and nothing given"
            )
        if max(board.extent) > _LONGEST_SIDE:
            return f"it takes no side longer than {_LONGEST_SIDE:,}"
        return None

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast | None:
        sizes = [piece.size for piece in puzzle.pieces if piece.high]
        if not sizes or sum(sizes) < policy.SKYLINE_AREA * len(sizes):
            return None
        from exactcover.engines.geometric.skyline.search import Stock

        stock, entries = Stock(puzzle), puzzle.board.size * sum(sizes)
        if stock.n_pinned > policy.SKYLINE_BLOCKS:
            return None
        if task in ("count", "classes") and _shrinks(puzzle, stock.scale, run):
            return Forecast(f"all lengths are multiples of {stock.scale}", 0, certain=True)
        is_few = sum(piece.high for piece in puzzle.pieces) <= policy.SKYLINE_BLOCKS
        leads = is_few or task in ("tilings", "optimise")
        if run.checkpoint is not None:
            from exactcover.core import checkpoints

            stored = checkpoints.fingerprint_of(run)
            if not (leads if stored is None else stored == stock.fingerprint):
                return None
        return Forecast(
            "the pieces are large rectangles, so the search keeps only the skyline",
            SLICE + min(entries, policy.HOPELESS_ENTRIES) / policy.COMPILED_ENTRIES,
            certain=is_few and entries > policy.HOPELESS_ENTRIES,
            share=policy.SKYLINE_SHARE if leads else 1,
        )

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling | None]:
        # One tiling of each class is enough, and those are quicker to rule out.
        tilings = self.tilings(puzzle, distinct=True)
        with closing(tilings.batches(run)) as batches:
            for batch in batches:
                if batch.n_rows:
                    return tilings.tiling(batch.row(0).tolist())
                yield SLICE
        return None

    def tilings(self, puzzle: Puzzle, distinct: bool) -> Enumeration:
        from exactcover.engines.geometric.skyline import kernel, search

        return search.Enumeration(puzzle, kernel.DISTINCT if distinct else kernel.EVERY)

    def count(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        from exactcover.engines.geometric.skyline import kernel, search

        return _count(search.Enumeration(puzzle, kernel.WEIGHTED), "count", run, mod)

    def classes(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        return _count(self.tilings(puzzle, distinct=True), "classes", run, mod)

    def optimise(self, puzzle: Puzzle, run: Run, best: Incumbent) -> Steps[None]:
        from exactcover.engines.geometric.skyline import kernel, search
        from exactcover.engines.incumbent import TilingIncumbent

        assert isinstance(best, TilingIncumbent)
        return search.Enumeration(puzzle, kernel.BETTER, list(best.worth.values())).improve(
            best, run
        )


ENGINE = Skyline()


def _count(tilings: Enumeration, task: Task, run: Run, mod: int | None) -> Steps[int]:
    if not _shrinks(tilings.puzzle, tilings.stock.scale, run):
        return tilings.count(run, mod)
    return auto.ask(task, tilings.stock.shrunk(), run, mod, refuted=lambda _: 0)


def _shrinks(puzzle: Puzzle, scale: int, run: Run) -> bool:
    """Whether to hand `auto` the puzzle at a smaller scale, where it need not visit each tiling."""
    return scale > 1 and policy.mode(run).shortcuts and run.checkpoint is None and _is_plain(puzzle)


def _is_plain(puzzle: Puzzle) -> bool:
    """Whether it has the symmetries of a bare rectangle. Colours count even if no piece has any."""
    board = puzzle.board
    return (
        board.is_box
        and puzzle.reflects
        and not (board.removed or board.colours or puzzle.given or puzzle.convention)
    )
