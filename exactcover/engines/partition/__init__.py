"""Cutting a board into connected parts, for a set such as 18-ominoes. No shape is ever listed.

See docs/methods/partition.md.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from exactcover.core.errors import Unsupported
from exactcover.core.run import Run, Steps
from exactcover.engines import policy
from exactcover.engines.protocol import Choice, Forecast, GeometricEngine, Sampler, Task
from exactcover.engines.registry import Entry
from exactcover.grids import GRIDS
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject
from exactcover.tiling.tilings import Tiling

if TYPE_CHECKING:
    from collections import Counter

    from exactcover.engines.partition.cuts import Cuts

_MOST_CELLS = 20_000  # each step of the sweep is set up in Python


class Partition(GeometricEngine):
    name = "partition"
    checkpoints = True
    grids = frozenset({*GRIDS, "own"})
    features = frozenset({"unlisted shapes", "parts", "optional", "given"})

    def undeclared(self, subject: Subject, task: Task) -> str | None:
        if isinstance(subject, Puzzle) and subject.polyforms is None:
            return "it takes only a whole set such as 18-ominoes, on a board that does not wrap"
        return super().undeclared(subject, task)

    def offer(self, entry: Entry, task: Task, subject: Subject, run: Run) -> Choice | None:
        """Small shapes are left to the others, before `declines` plans a sweep for them."""
        counts = task in ("count", "classes", "tally")
        if isinstance(subject, Puzzle) and (sizes := subject.polyforms):
            is_small = sizes[-1] < (policy.CUT_COUNT_CELLS if counts else policy.CUT_CELLS)
            if is_small and "unlisted shapes" not in subject.features:
                return None
        return super().offer(entry, task, subject, run)

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        reason: str | None
        if puzzle.board.size > _MOST_CELLS:
            reason = f"it takes boards of up to {_MOST_CELLS:,} cells"
        elif run.checkpoint is not None and (puzzle.rules or task not in ("count", "classes")):
            reason = "it writes checkpoints only for a count with no rule"
        else:
            reason = _cuts(puzzle).obstacle()
        if reason and "unlisted shapes" in puzzle.features:
            cause = "only the partition engine takes shapes that are too many to list, and"
            raise Unsupported(f"{cause} {reason}")
        return reason

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast | None:
        reason = "it cuts the board into connected parts, without listing their shapes"
        if "unlisted shapes" not in puzzle.features:
            if not _cuts(puzzle).suits(run):
                return None
            if task == "find":
                return Forecast(reason, policy.CUT_HEAD_START)
        # For one tiling, the argument by area goes first: it gives a reason.
        return Forecast(reason, int(task == "find"), certain=True)

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling | None]:
        return _cuts(puzzle).find(run)

    def tilings(self, puzzle: Puzzle, distinct: bool) -> Cuts:
        return _cuts(puzzle, distinct)

    def count(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        return _total(_cuts(puzzle).counts, run, mod)

    def classes(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        return _total(_cuts(puzzle, distinct=True).counts, run, mod)

    def tally(
        self, puzzle: Puzzle, run: Run, by: tuple[str, ...], distinct: bool
    ) -> Steps[Mapping[tuple[int, ...], int]]:
        return _cuts(puzzle, distinct).counts(run, by)

    def sample(self, puzzle: Puzzle, run: Run) -> Steps[Sampler | None]:
        return _cuts(puzzle).sampler(run)


ENGINE = Partition()


def _cuts(puzzle: Puzzle, distinct: bool = False) -> Cuts:
    from exactcover.engines.partition import cuts

    kind = cuts.CongruentCuts if puzzle.rules and puzzle.board.size else cuts.Cuts
    return kind(puzzle, distinct)


def _total(
    counts: Callable[[Run], Steps[Counter[tuple[int, ...]]]], run: Run, mod: int | None
) -> Steps[int]:
    total = (yield from counts(run)).total()
    return total % mod if mod else total
