"""Each piece of a set by itself, in order, with threads and a checkpoint.

Most pieces take less than a slice, nearly all of it in Python, where threads gain nothing. So the
caller's thread begins every piece, and hands on only those that turn out to be long.
"""

from __future__ import annotations

import hashlib
import json
import zlib
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from exactcover.core import watchdog
from exactcover.core.checkpoints import Checkpoint, State
from exactcover.core.messages import counted
from exactcover.core.run import SLICE, Run, Stepper
from exactcover.tessellation.documents import Fields, document
from exactcover.tessellation.search import PlaneSearch
from exactcover.tiling.pieces import Piece
from exactcover.tiling.puzzle import Puzzle

_MOST_AHEAD = 4096  # answers that wait for an earlier one
_POLL_SECONDS = 0.02
_LAYOUT = "plane-1"


class _Identity(NamedTuple):
    fingerprint: str
    n_options: int


def answers(
    puzzle: Puzzle, pieces: Sequence[Piece], effort: int, run: Run
) -> Generator[Fields, None, None]:
    """The answer for each of ``pieces``. A checkpoint holds them whole, and gives them again."""
    question = f"plane for each piece, with an effort of {effort}"
    checkpoint = Checkpoint(run, _identity(puzzle, pieces, run), question, "plane", _LAYOUT)
    kept = checkpoint.load(_unpacked) or []
    try:
        yield from (json.loads(zlib.decompress(packed)) for packed in kept)
        with closing(_in_order(puzzle, pieces[len(kept) :], effort, run)) as fresh:
            done = len(kept)
            for answer in fresh:
                if answer is not None:
                    done += 1
                    if run.checkpoint is not None:
                        kept.append(zlib.compress(json.dumps(answer).encode(), 1))
                    yield answer
                run.report.progress(
                    done / len(pieces), f"{done:,} of {counted(len(pieces), 'piece')}"
                )
                if checkpoint.due():
                    with watchdog.paused():
                        checkpoint.save(_packed(kept))
                if done < len(pieces):
                    run.check()
    finally:
        with watchdog.paused():
            checkpoint.save(_packed(kept))


def _in_order(
    puzzle: Puzzle, pieces: Sequence[Piece], effort: int, run: Run
) -> Generator[Fields | None, None, None]:
    """Gives ``None`` after each slice that brings no answer."""
    waiting: deque[tuple[str, Fields | Future[Fields]]] = deque()
    running: set[Future[Fields]] = set()
    is_closed = False

    def finish(stepper: Stepper[Fields]) -> Fields:
        with stepper:
            for _ in stepper:
                if is_closed:
                    raise InterruptedError
        return stepper.answer

    def ready() -> Generator[Fields, None, None]:
        while waiting and (not isinstance(head := waiting[0][1], Future) or head.done()):
            name, _ = waiting.popleft()
            yield document(puzzle.grid, head.result() if isinstance(head, Future) else head, name)

    with ThreadPoolExecutor(run.jobs, "exactcover-plane") as threads:
        try:
            for piece in pieces:
                stepper = Stepper(PlaneSearch(puzzle, [piece], run.aside()).steps(effort))
                for work in stepper:
                    if stepper.work > SLICE and run.jobs > 1:
                        break
                    if work >= SLICE:
                        yield None
                if stepper.done:
                    waiting.append((piece.name, stepper.answer))
                else:
                    running.add(future := threads.submit(finish, stepper))
                    waiting.append((piece.name, future))
                yield from ready()
                most = 0 if piece is pieces[-1] else _MOST_AHEAD
                while len(running) >= run.jobs or len(waiting) > most:
                    running = wait(running, _POLL_SECONDS, "FIRST_COMPLETED").not_done
                    yield from ready()
                    yield None
        finally:
            is_closed = True


def _identity(puzzle: Puzzle, pieces: Sequence[Piece], run: Run) -> _Identity:
    if run.checkpoint is None:
        return _Identity("", 0)
    shapes = [(p.name, p.orientations, [(f.cells, f.edges) for f in p.faces]) for p in pieces]
    grid = puzzle.grid.name, puzzle.grid.kinds, puzzle.grid.translations
    text = json.dumps([grid, sorted(puzzle.match), shapes])
    return _Identity(hashlib.sha256(text.encode()).hexdigest(), len(pieces))


def _packed(kept: list[bytes]) -> State:
    """Each answer is its JSON, compressed by zlib."""
    lengths = np.array([*map(len, kept)], np.int64)
    return State({}, {"lengths": lengths, "answers": np.frombuffer(b"".join(kept), np.uint8)})


def _unpacked(state: State) -> list[bytes]:
    packed, ends = state.arrays["answers"].tobytes(), accumulate(state.arrays["lengths"].tolist())
    return [packed[start:end] for start, end in pairwise([0, *ends])]
