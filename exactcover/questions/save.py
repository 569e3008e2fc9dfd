"""The one writer of output files, and `save`: a result as a picture, or as JSON."""

from __future__ import annotations

import os
from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing, suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

from exactcover import pictures
from exactcover.core import storage
from exactcover.core.drawable import Drawable
from exactcover.core.errors import InvalidInput, LimitReached, Position
from exactcover.core.run import Output, Run
from exactcover.core.storage import json_line

CUT_SHORT = b'{"status": "limit"}\n'  # the last line of a list that a limit stopped
# Each file that is written beside the one that was named begins with its mark.
_CLAUSES_MARK = "c The clauses of a DRUP proof by exactcover"
_ANSWERS_MARK = "The answers to the challenge cards"
_HEAD = 1000  # bytes
_CARDS = "Challenge cards"


def save(
    result: object,
    path: str | os.PathLike[str],
    *,
    colour_by: str | None = None,
    captions: Sequence[str] | None = None,
) -> None:
    """Write ``result`` to a .svg, .png, .pdf, .tex (TikZ) or .json file, whole or not at all.

    Several tilings make a contact sheet, numbered or with ``captions``; in JSON, a line each.
    ``colour_by`` is "piece", "orientation", "type", "level" or "height". A certificate of the kind
    "drup" can also go to a .drat file, and its clauses then go to the .cnf file beside it.

    Cards make sheets to print. A .pdf has their answers on its last pages; the other pictures put
    them in a second file, such as cards-answers.svg beside cards.svg. What `steps` gives makes a
    handout.
    """
    writer = Writer(path, Run())
    if source := getattr(getattr(result, "puzzle", getattr(result, "subject", None)), "file", None):
        writer.run.output = Output(inputs=(source,))
    writer.check([*pictures.FORMATS, "json", *["drat"] * (getattr(result, "kind", "") == "drup")])
    writer.save(result, colour_by=colour_by, captions=captions)


class Writer:
    """An output file of ``run``. It is written whole or not at all."""

    def __init__(self, path: str | os.PathLike[str], run: Run) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InvalidInput(f"expected a file's name, not a {type(path).__name__}")
        self.path, self.run = Path(path), run
        self.ending = self.path.suffix.removeprefix(".").lower()

    def error(self, cause: str) -> InvalidInput:
        return InvalidInput(cause, at=Position(str(self.path)))

    def check(self, endings: Collection[str], subject: object = None) -> None:
        """Refuse now what would fail after the work. With no ``endings``, any will do."""
        if endings and self.ending not in endings:
            if self.ending == "drat":
                raise self.error("only a certificate of the kind 'drup' goes in a .drat file")
            *others, last = (f".{ending}" for ending in endings)
            raise self.error(f"the file's name must end in {', '.join(others)} or {last}")
        if os.path.isdir(self.path) or not os.path.isdir(self.path.parent):
            trouble = "it is a folder" if os.path.isdir(self.path) else "its folder does not exist"
            raise self.error(f"cannot write the file: {trouble}")
        inputs = filter(None, (*self.run.output.inputs, getattr(subject, "file", None)))
        if os.path.isfile(self.path) and any(map(self._is_same, inputs)):
            raise self.error("this is the input, which would be lost: name another file")
        if self.run.checkpoint and self.path.resolve() == Path(self.run.checkpoint).resolve():
            raise self.error("the answer and its checkpoint need a file each")
        if self.ending == "drat" and endings:
            self._clauses_file()
        if endings and self.ending in pictures.FORMATS and subject is not None:
            from exactcover.pictures import figures

            figures.check(subject, self.run.output.colour_by)

    def _is_same(self, name: str) -> bool:
        with suppress(OSError, ValueError):
            return os.path.samestat(os.stat(self.path), os.stat(0 if name == "-" else name))
        return False

    def for_unfinished(self) -> Path:
        """The file for what a limit cut short, which never takes the place of an earlier answer."""
        if not (self.path.is_file() and self.path.stat().st_size):
            return self.path
        stems = (f"{self.path.stem}.partial" + f"-{n}" * (n > 1) for n in count(1))
        free = next(path for path in map(self.path.with_stem, stems) if not os.path.lexists(path))
        self.run.report.warn(f"{self.path} is kept, and this unfinished answer goes to {free}")
        return free

    def answers_file(self) -> Path | None:
        """The file for the answers to cards, if the format needs one."""
        if self.ending in ("json", "pdf"):
            return None
        return self._beside(self.path.with_stem(f"{self.path.stem}-answers"), _ANSWERS_MARK)

    def _clauses_file(self) -> Path:
        return self._beside(self.path.with_suffix(".cnf"), _CLAUSES_MARK)

    def _beside(self, path: Path, mark: str) -> Path:
        """The user did not name ``path``, so it is replaced only if we wrote it."""
        if not os.path.lexists(path):
            return path
        with suppress(OSError), path.open("rb") if path.is_file() else BytesIO() as file:
            if mark.encode() in file.read(_HEAD):
                return path
        cause = (
            f"{path} would be written beside it, and is another file: move it, or change the name"
        )
        raise self.error(cause)

    def write(self, content: str | bytes | Iterable[str | bytes]) -> None:
        """Text is UTF-8."""
        with storage.replacing(self.path) as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part.encode() if isinstance(part, str) else part)

    def stream(self, lines: Generator[bytes, None, None]) -> None:
        """JSON lines. If a limit cuts them short, the file is kept, and its last line says so."""
        stop = None

        def place() -> Path:
            return self.for_unfinished() if stop else self.path

        with storage.replacing(self.path, place) as file, closing(lines):
            try:
                file.writelines(lines)
            except LimitReached as limit:
                file.write(CUT_SHORT)
                stop = limit
        if stop:
            raise stop

    def save(
        self, result: Any, *, colour_by: str | None = None, captions: Sequence[str] | None = None
    ) -> None:
        """``result`` in the format that the file's name asks for."""
        from exactcover.tiling.tilings import Card

        cards = result if isinstance(result, list | tuple) else [result]
        are_cards = bool(cards) and all(isinstance(card, Card) for card in cards)
        if are_cards and (colour_by is not None or captions is not None):
            raise InvalidInput("cards have their own colours and captions")
        if hasattr(result, "handout"):
            is_data = self.ending == "json"
            self.write(
                json_line({"steps": result.to_json()}) if is_data else result.handout(self.ending)
            )
        elif self.ending == "json":
            self.write(
                map(json_line, map(Card.document, cards) if are_cards else _documents(result))
            )
        elif self.ending == "drat":
            from exactcover.proofs import drup

            formula, lines = drup.dimacs(result)
            self._pair(lines, self._clauses_file(), f"{_CLAUSES_MARK}\n{formula}")
        elif are_cards:
            self._cards(cards)
        else:
            self.write(
                pictures.rendered(result, self.ending, colour_by=colour_by, captions=captions)
            )

    def _cards(self, cards: Sequence[Any]) -> None:
        from exactcover.pictures.cards import sheets

        beside = self.answers_file()
        questions, answers = (sheets(cards, answers=a, paged=not beside) for a in (False, True))
        if beside is None:
            self.write(pictures.encoded(questions + answers, _CARDS, "pdf", on_a4=True))
        else:
            other = pictures.encoded(answers, _ANSWERS_MARK, self.ending)
            self._pair(pictures.encoded(questions, _CARDS, self.ending), beside, other)

    def _pair(self, content: str | bytes, beside: Path, other: str | bytes) -> None:
        """The file takes its place only once the one beside it has its own."""
        with storage.replacing(self.path) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            storage.write(beside, other)


def _documents(result: Any) -> Iterable[dict[str, Any]]:
    """What a .json file holds, a line each."""
    from exactcover.core.problem import Solution
    from exactcover.formats import answer_lines, puzzle_files
    from exactcover.tiling.puzzle import Puzzle
    from exactcover.tiling.tilings import Tiling

    if isinstance(result, Puzzle):
        return [puzzle_files.plain(puzzle_files.read_keys(puzzle_files.dumps(result)))]
    if isinstance(result, Drawable) and not isinstance(result, Tiling):
        return [result.document()]

    def answer(each: object) -> Tiling | Solution:
        if not isinstance(each, Tiling | Solution):
            raise InvalidInput(f"there is nothing to save in a {type(each).__name__}")
        return each

    is_many = isinstance(result, Iterable) and not isinstance(result, Tiling | Solution | str)
    return answer_lines.each_fields(map(answer, result if is_many else [result]))
