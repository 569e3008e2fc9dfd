"""`plane`: do some pieces tile the plane? A periodic tiling, or their Heesch number."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Unpack

from exactcover.core.errors import InvalidInput, LimitReached, Unsupported, printable, quoted
from exactcover.core.messages import Message, Setting
from exactcover.core.run import SECOND, Limits, Run
from exactcover.core.storage import json_line
from exactcover.questions.declaration import OUT, Option, about_pieces, question
from exactcover.questions.results import Fields, Parts, Remark, Result, Summary, so_far

if TYPE_CHECKING:
    from exactcover.tiling.pieces import Piece
    from exactcover.tiling.plane import PlaneAnswer
    from exactcover.tiling.puzzle import Puzzle

EFFORT = 10  # seconds; it decides every polyomino of up to 12 cells
_MOST_CONFIRMED = 20_000  # steps, which the checker takes a few seconds over
_ORDER = "periodic", "none", "undecided", "translation", "isohedral", "anisohedral"  # of the table


def _seconds(value: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and 0 < float(value) <= 10**9:
            return float(value)
    raise InvalidInput(f"the effort is a number of seconds above 0, not {quoted(value)}")


_EACH = Option("Ask about each piece alone: a line of JSON each, and a table on standard error.")
_EFFORT = Option(
    f"Say 'undecided' after about this much counted work. Default: {EFFORT}.", "SECONDS", _seconds
)


class PlaneSettings(Limits, total=False):
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float


@question(
    about_pieces("plane", ("pieces", "orientations", "grid", "legend", "from_")),
    "The verdict is periodic, none or undecided, and 'check' accepts its JSON. Give the pieces, or "
    "a puzzle FILE, whose board is ignored. Several pieces are asked as a set, with any number of "
    "copies of each. The exit code is 1 for none.",
    out=OUT._replace(endings=(*OUT.endings, "jsonl")),
)
def plane(
    run: Run,
    pieces: Any,
    *,
    each: Annotated[bool, _EACH] = False,
    effort: Annotated[float | None, _EFFORT] = None,
    grid: str | Mapping[str, Any] | None = None,
    orientations: str | None = None,
    match: Iterable[Any] | None = None,
    **settings: Unpack[PlaneSettings],
) -> Result[Any]:
    """Whether copies of ``pieces`` tile the plane, as a `PlaneAnswer`.

    ``pieces``, ``grid``, ``orientations`` and ``match`` are as in a `Puzzle`; or ``pieces`` is a
    `Puzzle`, whose board is then ignored. With ``each`` it gives a list, with an answer for each
    piece alone. A search that has taken ``effort`` seconds of counted work is undecided. At a
    limit, the error's ``partial`` is the undecided answer, or the list so far.
    """
    from exactcover.tiling.plane import plane_pieces

    if run.checkpoint is not None and not each:
        raise Unsupported(Message("{} needs {}", Setting("checkpoint"), Setting("each", True)))
    if run.output.out is not None:
        from exactcover.questions.save import Writer

        Writer(run.output.out, run).check(("json", "jsonl") if each else OUT.endings)
    puzzle = plane_pieces(pieces, grid=grid, orientations=orientations, match=match)
    usable = [piece for piece in puzzle.pieces if piece.high]
    if not each and any(piece.is_limited for piece in usable):
        run.report.warn("in the plane, each piece has any number of copies")
    work = round((effort or EFFORT) * SECOND)
    run.report.engine = "plane"
    return Each(run, puzzle, usable, work) if each else _together(run, puzzle, usable, work)


def _together(run: Run, puzzle: Puzzle, pieces: Sequence[Piece], work: int) -> Tiled:
    from exactcover.proofs.checking import confirm
    from exactcover.tessellation.documents import document
    from exactcover.tessellation.search import PlaneSearch
    from exactcover.tiling.plane import PlaneAnswer

    def result(fields: dict[str, Any]) -> Tiled:
        run.report.engine = "plane"
        return Tiled(run, PlaneAnswer(puzzle, document(puzzle.grid, fields)))

    search = PlaneSearch(puzzle, pieces, run)
    with so_far(lambda _: result(search.undecided())):
        found = result(run.finish(search.steps(work)))
    fields = found.value.to_json()
    steps = sum(len(refutation["steps"]) for refutation in fields.get("refutations", ()))
    if found.value.verdict != "undecided" and steps <= _MOST_CONFIRMED:
        with suppress(LimitReached):  # the answer is whole, and this is only a precaution
            confirm(puzzle, fields, run)
    return found


class Tiled(Result["PlaneAnswer"]):
    def __init__(self, run: Run, value: PlaneAnswer) -> None:
        super().__init__(run, value)
        self.is_no = value.verdict == "none"
        self.status = "impossible" if self.is_no else "ok"

    def fields(self) -> Fields:
        return self.value.to_json()

    def summary(self) -> Summary:
        answer = self.value
        verdict: Any = {"periodic": "yes", "none": "no", "undecided": "partial"}[answer.verdict]
        return Summary(verdict, answer.headline, answer.statement, [answer])


class Each(Result[list["PlaneAnswer"]]):
    """The answers are found as they are read."""

    def __init__(self, run: Run, puzzle: Puzzle, pieces: Sequence[Piece], work: int) -> None:
        super().__init__(run, [])
        self.puzzle, self.pieces, self.work = puzzle, pieces, work
        self.tally: Counter[_Row] = Counter()

    def returned(self) -> list[PlaneAnswer]:
        from exactcover.tiling.plane import PlaneAnswer

        if not self.stopped:
            with so_far(lambda _: self), closing(self._documents()) as documents:
                for document in documents:
                    self.value.append(PlaneAnswer(self.puzzle, document))
        return self.value

    def printed(self) -> Parts:
        if self.stopped:
            if self.output.json or self.output.out is None:
                yield self.json()
            yield Remark(self.text())
            yield Remark(printable(f"stopped: {self.said(self.stopped)}"))
            return
        lines = (json_line(document).encode() for document in self._documents())
        with so_far(lambda _: self), closing(lines):
            if self.output.out is None:
                yield from lines
                yield Remark(self.text())
            else:
                self.writer().stream(lines)
                yield from self.shown()

    def _documents(self) -> Generator[dict[str, Any], None, None]:
        from exactcover.tessellation.members import answers

        with closing(answers(self.puzzle, self.pieces, self.work, self.run)) as documents:
            for document in documents:
                self.tally[_Row._make(map(document.get, _Row._fields))] += 1
                yield document

    def fields(self) -> Fields:
        rows = (row._asdict() | {"pieces": self.tally[row]} for row in self._rows())
        return {"table": [{k: v for k, v in row.items() if v is not None} for row in rows]}

    def _rows(self) -> list[_Row]:
        return sorted(self.tally, key=_Row.order)

    def _table(self) -> list[tuple[str, str]]:
        rows = [(row.label(), self.tally[row]) for row in self._rows()]
        return [(label, f"{count:,}") for label, count in [*rows, ("in all", self.tally.total())]]

    def text(self) -> str:
        width = max(len(label) for label, _ in self._table())
        return "\n".join(f"{label:{width}}  {count:>7}" for label, count in self._table())

    def summary(self) -> Summary:
        self.returned()
        return Summary(
            "partial" if self.stopped else "yes", "Each piece alone", table=self._table()
        )


class _Row(NamedTuple):
    """The fields of a document by which the table sorts it."""

    verdict: str
    kind: str | None
    heesch: int | None
    heesch_with_holes: int | None

    def order(self) -> list[int]:
        return [_ORDER.index(each) if isinstance(each, str) else each or 0 for each in self]

    def label(self) -> str:
        if self.verdict == "none":
            return f"none, Heesch number {self.heesch} ({self.heesch_with_holes} with holes)"
        return f"{self.verdict}, {self.kind}" if self.kind else self.verdict
