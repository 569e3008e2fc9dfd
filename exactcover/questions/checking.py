"""The work of `check`: from what the user gave to documents for the checker, and its verdict."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from math import prod
from typing import Any

from exactcover.core.errors import InvalidInput, located, quoted
from exactcover.core.messages import Message, Setting, counted
from exactcover.core.problem import Problem, Solution, options_named
from exactcover.core.run import Run
from exactcover.core.watchdog import enforced
from exactcover.formats import answer_files, answer_lines
from exactcover.formats.answer_files import Answer
from exactcover.proofs.checking import Rejected, check, described
from exactcover.questions.declaration import BOARD_KEYS
from exactcover.questions.rivals import Rivals
from exactcover.tiling import drawings, given
from exactcover.tiling.certificate import Certificate
from exactcover.tiling.plane import PlaneAnswer, plane_pieces
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.sizes import AnyBoard, Sizes, pieces_alone
from exactcover.tiling.subjects import Subject
from exactcover.tiling.tilings import Card, Placement, Tiling


@dataclass(frozen=True)
class Verdict:
    """True when the answer is right. ``reason`` says what was found to hold, or what is wrong.

    ``unchecked`` names the fields of a valid answer whose claims the checker could not verify.
    """

    valid: bool
    reason: str
    unchecked: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Not valid'}. {self.reason}"


@enforced
def verdict(subject: Subject, answer: object, run: Run, flags: Sequence[str] = ()) -> Verdict:
    """``flags`` are the keys of ``subject`` that were typed for this check, and so must matter."""
    run.report.engine = "checker"
    run.report.explain("checker: it shares no code with the engines")
    file = _File(subject, run, flags)
    try:
        for each in _answers(subject, answer):
            run.check()
            file.add(each)
    except Rejected as error:
        where = f"line {each.position.line}: " if file.n_answers else ""
        return Verdict(False, _sentence(f"{where}{error}"))
    return file.verdict()


class _File:
    """The answers of one file so far. Each method raises `Rejected` at a false claim."""

    def __init__(self, subject: Subject, run: Run, flags: Sequence[str]) -> None:
        self.subject, self.run, self._flags = subject, run, flags
        self.n_answers = 0
        self._holds = ""
        self._unchecked: dict[str, None] = {}
        self._lines: dict[bytes, int | None] = {}  # of each solution, by a digest of it
        self._first: tuple[dict[str, Any], int | None] | None = None  # not digested while alone
        self._is_closed = False
        self._plain = cache(lambda part: described(part(subject) if part else subject))
        self._rivals = Rivals(subject, self._check, run)

    def add(self, answer: Answer) -> None:
        if self._is_closed:
            raise Rejected("the list goes on after the line which says that it was stopped")
        if answer.closes:
            self._is_closed = True
            lines = str(len(self._lines) or min(1, self.n_answers))
            holds = {"status": "limit", "partial": True, "at_least": lines}.items()
            self._unchecked |= dict.fromkeys(
                k for k, v in answer.content.items() if (k, v) not in holds
            )
            return
        document = _document(self.subject, answer)
        self._holds, unchecked = self._check(document)
        if "letters" in unchecked and isinstance(self.subject, Puzzle) and "tiling" in document:
            _check_letters(self.subject, document)
            unchecked.remove("letters")
        self._rivals.challenge(document, unchecked)
        self._unchecked |= dict.fromkeys(unchecked)
        if self.n_answers == 0:
            self._first = document, answer.position.line
        else:
            if self.n_answers == 1 and self._first:
                self._note(*self._first)
            self._note(document, answer.position.line)
        self.n_answers += 1

    def verdict(self) -> Verdict:
        holds = self._holds if self.n_answers == 1 else f"all {self.n_answers} answers are right"
        if self._is_closed:
            holds += "; a limit cut the list short, so it is not complete"
        elif self.n_answers > 1:
            holds += "; whether there are others was not checked"
        names = tuple(key if isinstance(key, str) else quoted(key) for key in self._unchecked)
        rest = f" Not checked: {', '.join(names)}." if names else ""
        return Verdict(True, _sentence(holds) + rest, names)

    def _check(self, document: dict[str, Any]) -> tuple[str, list[str]]:
        if part := _pieces_of(self.subject, document):
            unused = {*BOARD_KEYS, *["copies"] * (part is plane_pieces)}
            for key in (key for key in self._flags if key in unused):
                cause = "{} has no bearing on this answer, which is about the pieces alone"
                raise InvalidInput(Message(cause, Setting(key)))
        return check(self._plain(part), document, self.run)

    def _note(self, document: dict[str, Any], line: int | None) -> None:
        """A random sample may repeat a solution. So may a convention that counts colourings."""
        subject = self.subject
        key = "tiling" if isinstance(subject, Puzzle) else "options"
        if key not in document or "format" in document or document.get("sampled") is True:
            return
        if isinstance(subject, Problem):
            parts: Any = sorted(map(int, document[key]))
        elif "colourings" in subject.features:
            return
        else:
            parts = [sorted(map(Placement.from_json, document.get(k, ()))) for k in (key, "given")]
        digest = blake2b(repr(parts).encode(), digest_size=16).digest()
        if digest in self._lines:
            raise Rejected(
                f"it repeats line {self._lines[digest]}. If this is a random sample from release "
                '1.1.0, remove the repeats or add "sampled": true to them'
            )
        self._lines[digest] = line


def _check_letters(puzzle: Puzzle, document: dict[str, Any]) -> None:
    placements, text = list(map(Placement.from_json, document["tiling"])), document["letters"]
    if not isinstance(text, str):
        raise Rejected("'letters' is not text")
    with suppress(InvalidInput):
        if text == given.write_letters(puzzle, placements):
            return
    with suppress(InvalidInput):
        if set(given.read_letters(puzzle, text)) == set(placements):
            return
    raise Rejected("'letters' is not a drawing of the tiling beside it")


def _pieces_of(subject: Subject, document: dict[str, Any]) -> Callable[[Any], Puzzle] | None:
    """What takes the board away from ``subject``, if the answer is about its pieces alone."""
    if not isinstance(subject, Puzzle):
        return None
    name = answer_files.proof_in(document).get("format")
    if name in ("exactcover-theorem", "exactcover-missing-theorem"):
        return pieces_alone
    if name == "exactcover-plane":
        return plane_pieces
    if isinstance(subject.keys["board"], AnyBoard):
        cause = "only a theorem or an answer on the plane is checked against pieces alone"
        raise InvalidInput(f"no board given: {cause}")
    if name is None:
        subject.board  # noqa: B018  (a family has none, and says so)
    return None


def _document(subject: Subject, answer: Answer) -> dict[str, Any]:
    content = answer.content
    if isinstance(content, str):
        if isinstance(subject, Problem):
            raise InvalidInput("an answer to a problem is written in JSON", at=answer.position)
        _pieces_of(subject, {})
        content = _entries(_from_letters(subject, answer))
    if isinstance(content, list):
        return {"options" if isinstance(subject, Problem) else "tiling": content}
    return dict(content)


def _answers(subject: Subject, answer: Any) -> Iterator[Answer]:
    if isinstance(answer, str) and ("\n" in answer or answer.startswith(("{", "["))):
        yield from answer_files.parse(answer)
    elif isinstance(answer, str | os.PathLike):
        yield from answer_files.read(answer)
    elif isinstance(answer, Certificate | Sizes | PlaneAnswer | Card):
        yield answer_files.from_json(answer.to_json())
    elif isinstance(answer, Mapping):
        yield answer_files.from_json(dict(answer))
    elif isinstance(answer, Solution | Tiling):
        yield Answer(answer_lines.fields(answer))
    elif isinstance(answer, Iterable) and isinstance(subject, Problem):
        yield Answer(_numbers(subject, answer))
    elif isinstance(answer, Iterable):
        yield Answer(_entries(answer))
    else:
        raise InvalidInput(f"expected a tiling, a solution or a certificate, not {quoted(answer)}")


def _entries(placements: Iterable[object]) -> list[object]:
    def entry(placement: Placement) -> dict[str, object]:
        return placement._asdict() | {"edges": placement.edges, "numbers": placement.numbers}

    return [entry(each) if isinstance(each, Placement) else each for each in placements]


def _numbers(problem: Problem, names: Iterable[Any]) -> list[int]:
    try:
        return [problem.labels.numbers[j] for j in options_named(problem, names, "the answer")]
    except InvalidInput as error:
        raise Rejected(error.cause) from None


def _from_letters(puzzle: Puzzle, answer: Answer) -> list[Placement]:
    """Text with as many rows as the board is a drawing, right or wrong. No other text is."""
    with located(answer.position):
        rows = len(list(drawings.lines(answer.content, puzzle.grid, drawings.Legend())))
    if rows != (wanted := prod(puzzle.board.extent[:-1])):
        size = f"{counted(wanted, 'row')}, not {rows}"
        cause = f"this is neither JSON nor the board in letters, which has {size}"
        raise InvalidInput(cause, at=answer.position)
    try:
        return given.read_letters(puzzle, answer.content)
    except InvalidInput as error:
        raise Rejected(error.cause) from None


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
