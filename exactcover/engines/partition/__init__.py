"""Cutting a board into connected parts, for a set such as 18-ominoes. No shape is ever listed.

See docs/methods/partition.md.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from exactcover.core.errors import Unsupported
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines import policy
from exactcover.engines.protocol import Choice, Forecast, GeometricEngine, Sampler, Task
from exactcover.engines.registry import Entry
from exactcover.grids import GRIDS
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject
from exactcover.tiling.tilings import Tiling

if TYPE_CHECKING:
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
        """Small shapes are left to the others. With unlisted ones, no other engine could answer."""
        if isinstance(subject, Problem) or not subject.polyforms or self.undeclared(subject, task):
            return None
        if "unlisted shapes" not in subject.features:
            counts = task in ("count", "classes", "tally")
            if subject.polyforms[-1] < (policy.CUT_COUNT_CELLS if counts else policy.CUT_CELLS):
                return None
        elif reason := self.declines(subject, task, run):
            cause = "only the partition engine takes shapes that are too many to list, and"
            raise Unsupported(f"{cause} {reason}")
        return super().offer(entry, task, subject, run)

    def declines(self, puzzle: Puzzle, task: Task, run: Run) -> str | None:
        if puzzle.board.size > _MOST_CELLS:
            return f"it takes boards of up to {_MOST_CELLS:,} cells"
        if run.checkpoint is not None and (puzzle.rules or task not in ("count", "classes")):
            return "it writes checkpoints only for a count with no rule"
        return _cuts(puzzle, task == "classes").obstacle()

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast | None:
        reason = "it cuts the board into connected parts, without listing their shapes"
        if "unlisted shapes" not in puzzle.features:
            if not _cuts(puzzle, task == "classes").suits(run):
                return None
            if task == "find":
                return Forecast(reason, policy.CUT_HEAD_START)
        # For one tiling, the argument by area goes first: it gives a reason.
        return Forecast(reason, int(task == "find"), certain=True)

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling | None]:
        return _cuts(puzzle, False).find(run)

    def tilings(self, puzzle: Puzzle, distinct: bool) -> Cuts:
        return _cuts(puzzle, distinct)

    def count(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        return _cuts(puzzle, False).total(run, mod)

    def classes(self, puzzle: Puzzle, run: Run, mod: int | None = None) -> Steps[int]:
        return _cuts(puzzle, True).total(run, mod)

    def tally(
        self, puzzle: Puzzle, run: Run, by: tuple[str, ...], distinct: bool
    ) -> Steps[Mapping[tuple[int, ...], int]]:
        return _cuts(puzzle, distinct, by).counts(run)

    def sample(self, puzzle: Puzzle, run: Run) -> Steps[Sampler | None]:
        return _cuts(puzzle, False).sampler(run)


ENGINE = Partition()


@lru_cache(maxsize=1)  # a question asks for them to decline, to forecast and to answer
def _cuts(puzzle: Puzzle, distinct: bool, by: tuple[str, ...] = ()) -> Cuts:
    from exactcover.engines.partition import cuts

    kind = cuts.CongruentCuts if puzzle.rules and puzzle.board.size else cuts.Cuts
    return kind(puzzle, distinct, by)
