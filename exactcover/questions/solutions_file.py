"""Listing into a file of JSON lines, which a checkpoint can resume.

The checkpoint holds the length and the checksum of the file at the moment of the search's backlog,
and is written after that much is on the disk. Resuming cuts off whatever came later.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from exactcover.core import checkpoints, storage
from exactcover.core.arrays import Rows
from exactcover.core.checkpoints import State
from exactcover.core.errors import InvalidInput, LimitReached, Position
from exactcover.core.messages import Setting
from exactcover.core.run import Run, Steps
from exactcover.engines import auto, policy
from exactcover.engines.geometric.skyline.search import Enumeration
from exactcover.engines.search import SearchEngine
from exactcover.engines.search.pool import LAYOUT, Backlog, Pool
from exactcover.formats.answer_lines import LineEncoder
from exactcover.questions.listing import uncompiled
from exactcover.questions.save import CUT_SHORT
from exactcover.tiling.subjects import Subject, problem_of, puzzle_of

_CHUNK = 2**22


class _Mark(NamedTuple):
    """How far a file has been written."""

    lines: int = 0
    length: int = 0
    crc: int = 0


class _Source(NamedTuple):
    """A search whose backlog can be stored."""

    searched: checkpoints.Searched
    question: str
    layout: str
    pool: Callable[..., Pool]
    work: Callable[[Pool], Steps[None]]
    encoder: LineEncoder
    n_named: int  # a row of the numbers below this one shows every piece's name
    select: Callable[[Rows], Rows] | None = None  # what to write of its solutions, if not all


class _Lines:
    """Appends what a pool finds to a stream, up to a limit."""

    def __init__(
        self, stream: BinaryIO, source: _Source, pool: Pool, limit: int | None, mark: _Mark
    ) -> None:
        self._stream, self._source, self._pool = stream, source, pool
        self._limit, self.mark = limit, mark

    def writing(self) -> Steps[None]:
        steps = self._source.work(self._pool)
        while self.mark.lines != self._limit and (work := next(steps, None)) is not None:
            self._add()
            yield work

    def snapshot(self, names: int) -> State:
        values, arrays = self._pool.backlog().to_state()
        self._add()
        self._stream.flush()
        os.fsync(self._stream.fileno())
        return State({**values, "written": self.mark, "names": names}, arrays)

    def _add(self) -> None:
        (lines, length, crc), batch = self.mark, self._pool.take()
        batch = self._source.select(batch) if self._source.select else batch
        batch = batch if self._limit is None else batch.first(self._limit - lines)
        text = self._source.encoder.encode(batch)
        self._stream.write(text)
        self.mark = _Mark(lines + batch.n_rows, length + len(text), zlib.crc32(text, crc))


def write_resumably(
    subject: Subject, path: Path, run: Run, distinct: bool, limit: int | None
) -> int:
    """Write a line for each solution, and give how many the file holds, at a limit too."""
    source = _uncompiled(subject, run, distinct) or _compiled(subject, run, distinct)
    searched, encoder = source.searched, source.encoder
    question = source.question + (f", the first {limit}" if limit else "")
    # Puzzles that differ only in names have one fingerprint, but their lines must not be mixed.
    names = zlib.crc32(encoder.encode(Rows.of([range(source.n_named)])))

    def parse(state: State) -> tuple[Backlog, _Mark]:
        if state.values["names"] != names:
            raise InvalidInput("this checkpoint belongs to another problem")
        return Backlog.from_state(state, searched), _Mark(*map(int, state.values["written"]))

    checkpoint = checkpoints.Checkpoint(
        run, searched, question, str(run.report.engine), source.layout
    )
    if (resumed := checkpoint.load(parse)) is None and _may_be_finished(path):
        cause = "a list with a new checkpoint would replace this file before it is finished"
        raise InvalidInput(f"{cause}: remove the file, or name another", at=Position(str(path)))
    backlog, mark = resumed or (Backlog(), _Mark())
    with (
        _opened_at(path, mark) as stream,
        closing(source.pool(run, backlog, keep=True)) as pool,
    ):
        lines = _Lines(stream, source, pool, limit, mark)
        snapshot = partial(lines.snapshot, names)
        try:
            if resumed is None:  # from now on the file is known to be this checkpoint's
                checkpoint.save(snapshot())
            run.finish(checkpoint.keep(lines.writing(), snapshot))
        except LimitReached as reached:
            stream.write(CUT_SHORT)
            reached.partial = lines.mark.lines
            raise
    return lines.mark.lines


def _uncompiled(subject: Subject, run: Run, distinct: bool) -> _Source | None:
    if (tilings := uncompiled(subject, run, distinct)) is None:
        return None
    assert isinstance(tilings, Enumeration), "no other engine of this kind writes checkpoints"
    question = "list of classes" if distinct else "list"
    work, encoder = partial(tilings.work, run=run), LineEncoder(subject, tilings.placement)
    return _Source(
        tilings, question, tilings.layout, tilings.pool, work, encoder, tilings.n_options
    )


def _compiled(subject: Subject, run: Run, distinct: bool) -> _Source:
    problem, select, question = problem_of(subject), None, "list"
    n_named = problem.n_options
    if distinct:
        from exactcover.engines.symmetry.representatives import Representatives
        from exactcover.tiling.classes import Classes

        classes = Classes(puzzle_of(subject, Setting("distinct", True)))
        least = Representatives(problem, classes.group, classes.partial)
        problem, select = least.problem, least.select
        question = f"list of classes under {len(classes.group)} symmetries"
        question += " and some mirrors" * bool(classes.partial)
    # The engines that list under a checkpoint backtrack, and each resumes the others' work.
    chosen = auto.choose("list", problem if policy.mode(run).shortcuts else subject, run)
    engine = cast(SearchEngine, auto.announced(chosen, run))
    pool, work = partial(engine.pool, problem), partial(engine.work, problem=problem, run=run)
    return _Source(problem, question, LAYOUT, pool, work, LineEncoder(subject), n_named, select)


@contextmanager
def _opened_at(path: Path, mark: _Mark) -> Iterator[BinaryIO]:
    """The file, cut back to ``mark``. One that does not begin as the mark says is left alone."""
    here = Position(str(path))
    if path.exists() and not path.is_file():
        raise InvalidInput("a list that can be resumed needs a regular file", at=here)
    try:
        if mark.length and not (path.exists() and _begins_with(path, mark)):
            cause = "this is not the list that the checkpoint was writing: restore the list"
            raise InvalidInput(cause + ", or remove the checkpoint to start again", at=here)
        with storage.locked(path), path.open("ab") as stream:
            stream.truncate(mark.length)
            yield stream
    except OSError as error:
        raise InvalidInput(f"cannot write the file: {error.strerror}", at=here) from error


def _may_be_finished(path: Path) -> bool:
    if not (path.is_file() and (size := path.stat().st_size)):
        return False
    with suppress(OSError), path.open("rb") as stream:
        stream.seek(max(0, size - len(CUT_SHORT)))
        return stream.read() != CUT_SHORT
    return True


def _begins_with(path: Path, mark: _Mark) -> bool:
    crc, left = 0, mark.length
    with path.open("rb") as stream:
        while chunk := stream.read(min(left, _CHUNK)):
            crc, left = zlib.crc32(chunk, crc), left - len(chunk)
    return (left, crc) == (0, mark.crc)
