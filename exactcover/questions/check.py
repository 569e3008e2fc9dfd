"""`check`: is this tiling or certificate right?"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Unpack

from exactcover.core.errors import InvalidInput
from exactcover.core.run import ProblemLimits, Run
from exactcover.questions.declaration import SUBJECT, Loader, question
from exactcover.questions.results import Plain, Result

if TYPE_CHECKING:
    from exactcover.questions.checking import Verdict
    from exactcover.tiling.subjects import Subject

Pieces: TypeAlias = str | list[Any] | tuple[Any, ...]


class _Named(NamedTuple):
    """An answer's file on the command line, and the keys of the puzzle that flags gave."""

    file: str | Path
    flags: Sequence[str]


def _arguments(load: Loader, files: Sequence[str]) -> Sequence[object]:
    if len(files) not in ((1, 2) if load.keys else (2,)):
        raise InvalidInput("give the puzzle and then the answer: exactcover check PUZZLE FILE")
    if tuple(files) == ("-", "-"):
        raise InvalidInput("the puzzle and the answer cannot both come from standard input")
    subject = load(files[0] if len(files) == 2 else None, any_board=True)
    return [subject, _Named("-" if files[-1] == "-" else Path(files[-1]), load.keys)]


@question(
    SUBJECT._replace(usage="[PUZZLE] FILE", most=2, read=_arguments),
    "The checker shares no code with the engines. PUZZLE is a puzzle or problem file or a name "
    "from 'exactcover puzzles'; flags may stand for it. FILE holds the JSON of solve, list, sample "
    "or pack, the letters that solve prints, a certificate from prove, a theorem from sizes, or "
    "the JSON of plane; - is standard input. The exit code is 1 if it is not right.",
)
def check(
    run: Run, subject: Subject | Pieces, answer: object, **settings: Unpack[ProblemLimits]
) -> Result[Verdict]:
    """Test an answer with the checker, which shares no code with the engines.

    ``answer`` is a `Tiling`, a `Solution` or a `Certificate`; a list of placements, or of options'
    names; the JSON of one of these, parsed or as text; or the path of a file that holds one.
    For what `sizes` or `plane` gives, ``subject`` may be the pieces alone.
    """
    from exactcover.questions.checking import verdict
    from exactcover.tiling.puzzle import from_keys
    from exactcover.tiling.sizes import with_any_board
    from exactcover.tiling.subjects import posed

    if isinstance(subject, str | list | tuple):
        with suppress(InvalidInput):  # then it is more likely a puzzle's name, given by mistake
            subject = from_keys(with_any_board({"pieces": subject}))
    answer, flags = answer if isinstance(answer, _Named) else (answer, ())
    found = verdict(posed(subject, settings), answer, run, flags)
    return Plain(run, found, vars(found), str(found), is_no=not found)
