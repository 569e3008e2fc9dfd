"""A result presents itself as text, as JSON, as a picture and on the page, and knows its claim.

At a limit, an engine's partial answer is worth nothing by default, since a filter or a weight above
the engine may make it false. A question that knows what it is worth says so with `so_far`.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar, cast

from exactcover.core.errors import ExactCoverError, InvalidInput, LimitReached, printable
from exactcover.core.integers import decimal
from exactcover.core.messages import Message, worded
from exactcover.core.run import SECOND, Run
from exactcover.core.storage import json_line

if TYPE_CHECKING:
    from exactcover.core.problem import Problem, Solution
    from exactcover.engines.auto import Outcome
    from exactcover.questions.save import Writer
    from exactcover.questions.working.handouts import Working
    from exactcover.tiling.model import Count
    from exactcover.tiling.subjects import Subject
    from exactcover.tiling.tilings import Tiling

T = TypeVar("T", covariant=True)
A = TypeVar("A", bound="Tiling | Solution")

Fields: TypeAlias = Mapping[str, Any]
Parts: TypeAlias = Generator[str | bytes, None, None]  # of standard output, each printed at once
Claim: TypeAlias = Literal["exact", "at least", "best so far"]

_REASON_WORK = SECOND  # spent on a reason, once it is known that there is no solution


class Remark(str):
    """A line among the `Parts` that goes to standard error."""


class Summary(NamedTuple):
    """A result on the page. ``pictures`` are drawn one at a time. With no headline, it has none."""

    verdict: Literal["yes", "no", "partial"]
    headline: str
    text: str = ""
    pictures: Sequence[object] = ()
    table: Sequence[tuple[str, str]] = ()
    more: Fields | None = None  # further fields of the page's answer
    handout: Working | None = None


class Result(Generic[T]):
    """``value`` is what Python gets. Subclasses say how it is shown, if that is not a picture."""

    status = "ok"  # in JSON, unless a limit was reached
    is_no = False  # the answer is no, so the exit code is 1
    stopped: LimitReached | None = None  # the limit that cut it short
    claim_if_stopped: Claim = "best so far"

    def __init__(self, run: Run, value: T) -> None:
        self.run, self.output = run, run.output
        self._value = value

    @property
    def value(self) -> T:
        return self._value

    @property
    def claim(self) -> Claim:
        return self.claim_if_stopped if self.stopped else "exact"

    def returned(self) -> T:
        """For Python, which gets it as the error's ``partial`` unless it is exact."""
        return self.value

    def fields(self) -> Fields:
        """Those of its JSON that are its own."""
        raise NotImplementedError

    def text(self) -> str:
        """For a terminal. Users' text in it has gone through `printable`."""
        return self.drawn(self.value)

    def brief(self) -> str:
        """For a line of a batch, which has no room for a picture."""
        return self.text()

    def summary(self) -> Summary:
        return Summary("no" if self.is_no else "yes", self.brief())

    def save(self, writer: Writer) -> None:
        if (value := self.value) is not None:
            writer.save(value, colour_by=self.output.colour_by)

    def printed(self) -> Parts:
        """Write the file that was asked for, and give what the command prints."""
        if self.output.out is not None:
            self.save(self.writer())
        yield from self.shown()
        if self.stopped and not (self.output.json or self.output.batch):
            yield Remark(printable(f"stopped: {self.said(self.stopped)}"))

    def shown(self) -> Parts:
        if self.output.json:
            yield self.json()
        elif self.output.batch:
            yield " ".join(printable(self.brief()).split()) + "\n"
        else:
            yield self.text() + "\n"

    def json(self) -> str:
        report = self.run.report
        whole: dict[str, Any] = {"engine": report.engine, "status": self.status}
        if limit := self.stopped:
            whole |= {"status": "limit", "limit": limit.limit, "reason": self.said(limit)}
            whole |= {"partial": True} if self.value is not None else {}
        whole |= {"caveats": report.caveats} if report.caveats else {}
        whole |= {
            k: self.said(v) if isinstance(v, Message) else v for k, v in self.fields().items()
        }
        return json_line(
            whole | ({"explanation": report.explanation} if self.output.explain else {})
        )

    def said(self, message: object) -> str:
        return worded(message, self.output.terms)

    def drawn(self, picture: object, **style: Any) -> str:
        from exactcover import pictures

        return pictures.text(picture, self.output.colour, colour_by=self.output.colour_by, **style)

    def writer(self) -> Writer:
        from exactcover.questions.save import Writer

        assert self.output.out is not None
        writer = Writer(self.output.out, self.run)
        if self.claim != "exact":
            writer.path = writer.for_unfinished()
        return writer


class Plain(Result[T]):
    """A result whose fields and text are quick to make, and so are made at once."""

    def __init__(self, run: Run, value: T, fields: Fields, text: str, is_no: bool = False) -> None:
        super().__init__(run, value)
        self._fields, self._text, self.is_no = fields, text, is_no

    def fields(self) -> Fields:
        return self._fields

    def text(self) -> str:
        return printable(self._text)


class Stopped(Result[Any]):
    """A limit was reached, and there is nothing to show."""

    def fields(self) -> Fields:
        return {}

    def text(self) -> str:
        return printable(f"stopped: {self.said(self.stopped)}")

    def summary(self) -> Summary:
        return Summary("partial", "", f"{self.said(self.stopped)}.")

    def printed(self) -> Parts:
        if self.output.json or self.output.batch:
            yield from self.shown()
        if not self.output.batch:
            yield Remark(self.text())


class AtLeast(Stopped):
    """A limit was reached, and there are at least this many of what was being counted."""

    claim_if_stopped = "at least"

    def fields(self) -> Fields:
        return {"at_least": decimal(self.value)}

    def text(self) -> str:
        return f"{super().text()}; partial count: at least {decimal(self.value)}"

    def summary(self) -> Summary:
        seen = f" By then {grouped(self.value)} tilings had been counted."
        return Summary("partial", "", super().summary().text + seen)


class Failure(Stopped):
    """An error, which is its value."""

    status = "error"

    def fields(self) -> Fields:
        error = self.value
        place = {"file": error.file, "line": error.line} if isinstance(error, InvalidInput) else {}
        return {"reason": self.said(error), **place}

    def text(self) -> str:
        return printable(f"error: {self.said(self.value)}")


class Found(Result[A]):
    """A tiling of ``subject``, or a solution."""

    def __init__(self, run: Run, found: A, subject: Subject) -> None:
        super().__init__(run, found)
        self.subject = subject

    def fields(self) -> Fields:
        from exactcover.formats import answer_lines

        letters = {"letters": self._letters()} if self.output.letters else {}
        return answer_lines.fields(self.value) | letters

    def verdict(self) -> str:
        """What is said below the picture."""
        if getattr(self.value, "moves", None) is None:
            return ""
        from exactcover.disassembly.instructions import instructions

        return printable(instructions(cast("Tiling", self.value)))

    def text(self) -> str:
        if self.output.letters:  # nothing else may go with them, or 'check' could not read them
            return printable(self._letters())
        if hasattr(self.value, "puzzle"):
            shown = self.drawn(self.value)
        else:
            problem, options = cast("Problem", self.subject), cast("Solution", self.value).options
            lines = [f"{number}: {problem.option_text(number)}" for number in options]
            shown = printable("\n".join(lines) or "(no options)")
        return "\n".join(filter(None, [shown, self.verdict()]))

    def brief(self) -> str:
        return self._letters().replace("\n", "/") if self.output.letters else "solved"

    def shown(self) -> Parts:
        yield from super().shown()
        if self.output.letters and not (self.output.json or self.output.batch) and self.verdict():
            yield Remark(self.verdict())

    def summary(self) -> Summary:
        from exactcover.disassembly.instructions import ONLY_SLIDES

        tiling = cast("Tiling", self.value)
        puzzle, text = tiling.puzzle, f"{some(len(tiling), 'piece')}."
        if tiling.moves is not None:
            headline = f"It comes apart in {some(len(tiling.moves), 'move')}"
            level = f"The first piece or group is free after {some(tiling.level or 0, 'move')}. "
            return Summary("yes", headline, level * bool(tiling.moves) + ONLY_SLIDES, [tiling])
        if gaps := puzzle.board.size - tiling.covered:
            text = f"{some(len(tiling), 'piece')}, with {some(gaps, 'cell')} left uncovered."
        if gaps and puzzle.board.all_optional and not puzzle.leave:
            text += " Any cell may stay so: “Cover the most” finds the fullest board."
        headline = "Completed" if puzzle.given else "Here is a tiling"
        solved = len(tiling) == len(puzzle.given) > 0
        return Summary("yes", "Solved" if solved else headline, text, [tiling])

    def _letters(self) -> str:
        from exactcover.tiling.given import write_letters

        tiling = cast("Tiling", self.value)
        return write_letters(tiling.puzzle, tiling.placements)


class NoSolution(Result[Any]):
    """There is proved to be none. A reason is looked for only when it is to be shown.

    Python gets ``value``. If the answers were to be a stream of JSON lines, the stream stays empty.
    """

    status, is_no = "impossible", True

    def __init__(
        self,
        run: Run,
        subject: Subject,
        outcome: Outcome | None = None,
        *,
        value: object = None,
        streams: bool = False,
    ) -> None:
        super().__init__(run, value)
        self.subject, self.known, self._streams = subject, outcome, streams

    @cached_property
    def outcome(self) -> Outcome:
        """With a short proof, if one is quick."""
        from exactcover import proofs
        from exactcover.core.portfolio import for_at_most
        from exactcover.engines import auto

        if self.known is not None and self.known is not auto.EXHAUSTED:
            return self.known
        aside, certificate = self.run.aside(), proofs.obvious(self.subject)
        # The answer is in hand, so no limit or refusal on the way to a reason may take it away.
        with suppress(ExactCoverError):
            steps = for_at_most(_REASON_WORK, proofs.cheap(self.subject, aside))
            certificate = certificate or aside.finish(steps)
        return auto.Outcome.refuted(certificate) if certificate else auto.EXHAUSTED

    def fields(self) -> Fields:
        return {"reason": self.outcome.reason}

    def text(self) -> str:
        from exactcover.proofs.documents import nouns

        return printable(f"No {nouns(self.subject)[1]}. {self.said(self.outcome.reason)}")

    def save(self, writer: Writer) -> None:
        """Where one solution was asked for, the certificate takes its place."""
        if self.known and not self._streams and (certificate := self.outcome.certificate):
            certificate.reword(self.output.terms)
            writer.save(certificate)

    def shown(self) -> Parts:
        if self._streams and self.output.json:
            yield Remark(f"No solution. {self.said(self.outcome.reason)}")
        else:
            yield from super().shown()


@contextmanager
def so_far(result: Callable[[Any], object]) -> Iterator[None]:
    """At a limit in the block, ``result`` says what the partial answer, or ``None``, is worth."""
    try:
        yield
    except LimitReached as limit:
        limit.partial = result(limit.partial)
        raise


def stopped(run: Run, limit: LimitReached) -> Result[Any]:
    """The result at a limit: what `so_far` made, and otherwise nothing."""
    result = limit.partial if isinstance(limit.partial, Result) else Stopped(run, None)
    result.stopped, limit.partial = limit, None
    return result


def spaced(texts: Iterable[str], before: int = 0) -> Parts:
    """Pictures with a blank line between them. ``before`` have been printed already."""
    for number, text in enumerate(texts, before):
        yield "\n" * bool(number) + text + "\n"


def some(count: Count, noun: str) -> str:
    """Such as "1 piece" and "1,200 pieces"."""
    return f"{grouped(count)} {noun}{'' if count == 1 else 's'}"


def grouped(count: Count) -> str:
    if not (digits := decimal(count)).isdigit():  # a sum of weights may be a fraction, or negative
        return digits
    first = len(digits) % 3 or 3
    return ",".join([digits[:first], *(digits[i : i + 3] for i in range(first, len(digits), 3))])
