"""`verify`: formulas and expected answers against the engines."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, Unpack

from exactcover.core.errors import InvalidInput, Position, quoted
from exactcover.core.messages import Advice, Message, Setting
from exactcover.core.run import Run, Settings
from exactcover.questions import declaration
from exactcover.questions.declaration import PUZZLE, Loader, Option, question
from exactcover.questions.results import Result
from exactcover.questions.verify.checks import Check, Verification, Verified

if TYPE_CHECKING:
    from exactcover.tiling.puzzle import Puzzle

_LIBRARY = "puzzles"
_ENDINGS = (".yaml", ".yml", ".json")
_FORMULA = Option("Such as 'a(n) = 2*a(n-1) + a(n-3)' or '2^n'.", "TEXT")
_RANGE = Option("The N to test the formula on.", "A..B", declaration.span, flag="range")


class _Named(NamedTuple):
    """A file or a folder on the command line, whose flags apply to each puzzle in it."""

    path: str
    load: Loader


def _arguments(load: Loader, files: Sequence[str]) -> Sequence[object]:
    return [load(None)] if load.keys and not files else [_Named(file, load) for file in files]


@question(
    PUZZLE._replace(usage="[FILE or FOLDER]...", most=None, read=_arguments),
    "With no arguments: the formulas that are shipped. With files, folders or library names: their "
    "'expect'; 'puzzles' is the whole library. With a formula: yours, on a board such as 2xN.",
)
def verify(
    run: Run,
    *subjects: Puzzle | str | os.PathLike[str],
    formula: Annotated[str | None, _FORMULA] = None,
    span: Annotated[range | None, _RANGE] = None,
    **settings: Unpack[Settings],
) -> Result[Verification]:
    """Test claims against the engines. The result is false if one of them fails.

    With no subjects, the claims are the shipped formulas. With puzzles, files, folders or library
    names, they are the ``expect`` of each. ``formula`` is a claim about the counts a(n) of a family
    such as ``2xN``, tested for each n in ``span``.
    """
    if span is not None and formula is None:
        raise InvalidInput(Message("a range is for a formula: give {} too", Setting("formula")))
    if span is not None and not (isinstance(span, range) and span and span.start >= 0):
        raise InvalidInput(f"span is a range of n from 0 that is not empty, not {quoted(span)}")
    if span is not None and span.step != 1:
        raise InvalidInput(f"span is a range that goes up by 1, not {quoted(span)}")
    return Verified(run, _checks(subjects, run, formula, span))


def _checks(
    subjects: Iterable[object], run: Run, formula: str | None, span: range | None
) -> Iterator[Check]:
    """Each check as it is made. Every file is read before any engine runs."""
    from exactcover.questions.verify import expectations

    puzzles = [found for subject in subjects for found in _puzzles(subject)]
    if formula is not None:
        from exactcover.questions.verify.claims import check_formula

        if not puzzles:
            example = Setting("board", "2xN"), Setting("pieces", "domino")
            raise InvalidInput(Message("a formula needs boards to count, such as {} {}", *example))
        for puzzle, _ in puzzles:
            yield from check_formula(puzzle, _name(puzzle), formula, span, run)
    elif puzzles:
        for puzzle in _expecting(puzzles, run):
            yield from expectations.check_expected(puzzle, _name(puzzle), run)
    else:
        yield from expectations.check_facts(run)


def _puzzles(subject: object) -> Iterator[tuple[Puzzle, bool]]:
    """Each puzzle, and whether it came in a folder."""
    from exactcover.formats import library
    from exactcover.questions.catalogue import load
    from exactcover.tiling.subjects import puzzle_of

    subject, read = subject if isinstance(subject, _Named) else (subject, load)
    if not isinstance(subject, str | os.PathLike):
        yield puzzle_of(subject, "verify"), False
        return
    path = Path(subject)
    if path == Path(_LIBRARY) and not os.path.exists(path):
        path = Path(library.folder())
    if not (os.fspath(subject) and os.path.isdir(path)):
        yield puzzle_of(read(os.fspath(subject)), "verify"), False
        return
    files = sorted(file for file in path.rglob("*") if _is_puzzle_file(file, path))
    if not files:
        raise InvalidInput("the folder has no puzzle files", at=Position(str(path)))
    for file in files:
        yield puzzle_of(read(str(file)), "verify"), True


def _is_puzzle_file(file: Path, folder: Path) -> bool:
    """Tilings and certificates are JSON too, so such a file must have the key that is wanted."""
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    if hidden or file.suffix.casefold() not in _ENDINGS or not file.is_file():
        return False
    if file.suffix.casefold() != ".json":
        return True
    from exactcover.core import limits
    from exactcover.formats.text import read_text

    return '"expect"' in read_text(file, limits.DATA_FILE_BYTES).casefold()


def _expecting(puzzles: list[tuple[Puzzle, bool]], run: Run) -> list[Puzzle]:
    from exactcover.questions.verify import expectations

    found = []
    cause = "nothing to verify: add 'expect' with count, distinct or tileable"
    cause += Advice(", or give {}", Setting("formula"))
    for puzzle, in_folder in puzzles:
        if expectations.read(puzzle):
            found.append(puzzle)
        elif in_folder:
            run.report.warn(f"{puzzle.file} expects nothing, and is skipped")
        else:
            raise InvalidInput(cause, at=Position(puzzle.file))
    if not found:
        raise InvalidInput(cause)
    return found


def _name(puzzle: Puzzle) -> str:
    from exactcover.formats import library

    if puzzle.file is None:
        return puzzle.name or str(puzzle.family or puzzle.board.outline or "the puzzle")
    file = Path(puzzle.file)
    return file.stem if file.parent == Path(library.folder()) else puzzle.file
