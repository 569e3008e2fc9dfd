"""``apart``: the assemblies that come apart by sliding, for `solve`, `solutions` and `count`."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing, suppress

from exactcover import disassembly
from exactcover.core.errors import ExactCoverError, Unsupported
from exactcover.core.messages import Advice, Message, Setting
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import SECOND, Run
from exactcover.disassembly import Disassembler
from exactcover.disassembly.instructions import ONLY_SLIDES
from exactcover.engines import auto
from exactcover.engines.auto import Outcome
from exactcover.questions.listing import batches
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject, puzzle_of
from exactcover.tiling.tilings import Tiling

NONE_COMES_APART = Outcome(None, f"There are assemblies, but none comes apart. {ONLY_SLIDES}")
_APART, _DISTINCT = Setting("apart", True), Setting("distinct", True)
_WARNING_WORK = SECOND // 2  # nobody asked, so the answer must not wait long
_WARNING_CELLS = 20_000  # writing out more placements would take longer than finding them did


def with_moves(subject: Subject, run: Run, distinct: bool) -> Generator[Tiling, None, None]:
    """The assemblies that come apart, each with its ``moves``."""
    puzzle = accepted(subject, run, distinct=distinct)
    with closing(coming_apart(puzzle, run, distinct)) as found:
        for disassembler, assembly in found:
            options = (j for j in assembly if j < disassembler.first_fixed)
            tiling = Tiling(puzzle, puzzle.gap_model.laid(options))
            tiling.moves = run.finish(disassembler.moves(assembly))
            yield tiling


def warn_if_locked(tiling: Tiling, run: Run) -> None:
    """If that is quick to see. The answer is in hand, so no limit may take it away."""
    puzzle, aside = tiling.puzzle, run.aside()
    if disassembly.declines(puzzle) or puzzle.board.size > _WARNING_CELLS or len(tiling) < 2:
        return
    if 1 in puzzle.board.extent and puzzle.grid.name == "cube":  # each piece lifts out
        return
    with suppress(ExactCoverError):
        steps = Disassembler(puzzle, None, tiling.placements, aside).comes_apart(range(len(tiling)))
        if aside.finish(for_at_most(_WARNING_WORK, steps)) is False:
            run.report.warn(
                "this assembly does not come apart by sliding (turning moves are not tried)"
                + Advice("; {} looks for one that does", _APART)
            )


def accepted(subject: Subject, run: Run, *, distinct: bool = False) -> Puzzle:
    """``subject``, if its assemblies can be taken apart with these settings."""
    puzzle = puzzle_of(subject, _APART)
    if reason := disassembly.declines(puzzle):
        raise Unsupported(Message("{} cannot answer this: {}", _APART, reason))
    if run.checkpoint is not None or run.cluster is not None:
        raise Unsupported(Message("{} works with neither a checkpoint nor a cluster", _APART))
    if distinct and not _respects_symmetry(puzzle):
        cause = "a piece and its mirror image are in different groups"
        raise Unsupported(Message("{} with {} cannot answer this: {}", _APART, _DISTINCT, cause))
    return puzzle


def _respects_symmetry(puzzle: Puzzle) -> bool:
    """Whether assemblies of one class all come apart or all do not."""
    if not any(piece.groups for piece in puzzle.pieces):
        return True
    from exactcover.tiling.classes import Classes

    return Classes(puzzle).keep_pieces([piece.groups for piece in puzzle.pieces])


def find(subject: Subject, run: Run) -> Outcome:
    """Finding is often far quicker than listing, and the first assembly often comes apart."""
    puzzle = accepted(subject, run)
    outcome = run.finish(auto.find(puzzle, run))
    if not isinstance(tiling := outcome.found, Tiling):
        return outcome
    disassembler = Disassembler(puzzle, None, tiling.placements, run)
    assembly = disassembler.assembly()
    if run.finish(disassembler.comes_apart(assembly)):  # quicker than finding the fewest moves
        tiling.moves = run.finish(disassembler.moves(assembly))
        return outcome
    with closing(with_moves(puzzle, run, _respects_symmetry(puzzle))) as found:
        return next(map(Outcome, found), NONE_COMES_APART)


def coming_apart(
    puzzle: Puzzle, run: Run, distinct: bool
) -> Generator[tuple[Disassembler, list[int]], None, None]:
    """The assemblies that come apart, with their placements in the order of `Model.tiling`."""
    disassembler = None
    seen = kept = 0
    with closing(batches(puzzle, run, distinct=distinct)) as found:
        for options in (row for batch in found for row in batch.lists()):
            disassembler = disassembler or Disassembler(puzzle, puzzle.gap_model, puzzle.given, run)
            assembly = disassembler.assembly(options)
            run.check()
            seen += 1
            if run.finish(disassembler.comes_apart(assembly)):
                kept += 1
                yield disassembler, assembly
    run.report.explain(f"{kept:,} of {seen:,} assemblies come apart. {ONLY_SLIDES}")
