"""Checkpoints: the state of a long run, tied to its problem and its question.

A file is the line ``exactcover checkpoint 1``, one line of JSON, the bytes of the arrays that the
JSON describes, and the SHA-256 of all that. Reading one runs no code. A file that is refused is
never written to, and a write that fails leaves the file as it was.
"""

from __future__ import annotations

import hashlib
import json
import math
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactcover import jit
from exactcover.core import limits, storage, watchdog
from exactcover.core.errors import InvalidInput, LimitReached, Position, quoted
from exactcover.core.integers import decimal, from_decimal
from exactcover.core.run import Run, Stepper, Steps

T = TypeVar("T")

VERSION = 1
_FIRST_LINE = re.compile(rb"exactcover checkpoint (\d{1,9})\n")
_ARRAY_TYPES = re.compile(r"[<|](b1|[iu][1248])")
_SEAL_BYTES = 32


class Searched(Protocol):
    """What a checkpoint belongs to: a `Problem`, or an engine's own form of a puzzle."""

    @property
    def fingerprint(self) -> str: ...
    @property
    def n_options(self) -> int: ...


class State(NamedTuple):
    """Where some work stands. ``values`` go in JSON, so an integer that can grow is a string."""

    values: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]] = {}  # of integers or booleans, in any shape


def counting(mod: int | None = None, what: str = "count") -> str:
    """The name of a counting question."""
    return f"{what} modulo {decimal(mod)}" if mod else what


def engine_of(run: Run, problem: Searched) -> str | None:
    """The engine that left work on ``problem`` in the run's checkpoint. Reads only the header."""
    if run.checkpoint is None:
        return None
    with _reading(run.checkpoint) as stream:
        header = _read_header(stream)[0] if stream else {}
        work = header.get("work") or {}
        return str(work["engine"]) if work.get("problem") == problem.fingerprint else None


def fingerprint_of(run: Run) -> str | None:
    """Of what the run's checkpoint belongs to, if there is one yet. Reads only the header."""
    if run.checkpoint is None:
        return None
    with _reading(run.checkpoint) as stream:
        return str(_read_header(stream)[0]["problem"]) if stream else None


class Ledger:
    """A question's file. It holds the counts that are finished, and the work on one more.

    A question that is made of several counts makes a ledger, and gives it to them as
    ``run.checkpoint``.
    """

    def __init__(self, path: str | os.PathLike[str], problem: Searched, question: str) -> None:
        self.path = os.fspath(path)
        self.identity = {"problem": problem.fingerprint, "question": question}
        self.counts: dict[str, int] = {}

    def __fspath__(self) -> str:
        return self.path

    def read(self, run: Run) -> tuple[dict[str, Any], dict[str, NDArray[Any]]] | None:
        """Take in the finished counts, and give the work with its arrays, if there is any."""
        with _reading(self.path) as stream:
            if stream is None:
                return None
            header, digest = _read_header(stream)
            work = header["work"]
            arrays = _read_arrays(stream, work["arrays"] if work else {}, digest, run)
            if stream.read(_SEAL_BYTES + 1) != digest.digest():
                raise ValueError("wrong checksum")
            if header["problem"] != self.identity["problem"]:
                raise InvalidInput("this checkpoint belongs to another problem")
            if header["question"] != self.identity["question"]:
                asked = quoted(header["question"]), quoted(self.identity["question"])
                raise InvalidInput("this checkpoint is for {}, not for {}".format(*asked))
            self.counts = {key: from_decimal(count) for key, count in header["counts"].items()}
        return (work, arrays) if work else None

    def update(
        self, run: Run, work: Mapping[str, Any] | None = None, state: State | None = None
    ) -> None:
        """`write`, but a failure is only a warning: the computation should go on."""
        try:
            self.write(work, state)
        except InvalidInput as error:
            run.report.warn(f"{error}. The checkpoint keeps its earlier state.")

    def write(self, work: Mapping[str, Any] | None = None, state: State | None = None) -> None:
        """Store the finished counts, and the ``state`` of the ``work`` in hand."""
        values, arrays = state or State({})
        arrays = {
            name: np.asarray(array, array.dtype.newbyteorder("<"), order="C")
            for name, array in arrays.items()
        }
        shapes = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
        header = {
            **self.identity,
            "counts": {key: decimal(count) for key, count in self.counts.items()},
            "work": work and {**work, "values": values, "arrays": shapes},
        }
        text = f"exactcover checkpoint {VERSION}\n{json.dumps(header)}\n".encode()
        digest = hashlib.sha256()
        with storage.replacing(self.path) as stream:
            for part in (memoryview(text), *map(_bytes_of, arrays.values())):
                digest.update(part)
                stream.write(part)
            stream.write(digest.digest())


class Checkpoint:
    """One engine's use of ``run.checkpoint``. If that is ``None``, it does nothing.

    ``layout`` names the form of the `State`: engines that share one can resume each other's work.
    """

    def __init__(
        self, run: Run, problem: Searched, question: str, engine: str, layout: str
    ) -> None:
        self._run = run
        self._ledger: Ledger | None = None
        self._saved_at = time.monotonic()
        if (path := run.checkpoint) is not None:
            self._ledger = path if isinstance(path, Ledger) else Ledger(path, problem, question)
            self._task = {"problem": problem.fingerprint, "question": question}
            self._work = {**self._task, "engine": engine, "layout": layout}

    def load(self, parse: Callable[[State], T]) -> T | None:
        """What ``parse`` makes of the stored state, or ``None`` on a first run. Call it first.

        If ``parse`` raises ``KeyError``, ``TypeError`` or ``ValueError``, the file is damaged.
        """
        if self._ledger is None:
            return None
        work, arrays = self._ledger.read(self._run) or ({}, {})
        _remove_drafts(os.path.realpath(self._ledger))
        with _refusing(self._ledger):
            if any(work.get(key) != value for key, value in self._task.items()):
                self._ledger.write()  # a path that cannot be written should fail now
                return None
            if work["layout"] != self._work["layout"]:
                writer, reader = quoted(work["engine"]), quoted(self._work["engine"])
                raise InvalidInput(f"the engine {reader} cannot resume this checkpoint of {writer}")
            self._run.report.explain(f"resumed from the checkpoint {self._ledger.path}")
            return parse(State(work["values"], arrays))

    def due(self) -> bool:
        """Whether it is time to `save`."""
        waited = time.monotonic() - self._saved_at
        return self._ledger is not None and waited >= self._run.checkpoint_every

    def save(self, state: State | None) -> None:
        """Store ``state``, if there is one. A failure is a warning."""
        if self._ledger is not None and state is not None:
            self._ledger.update(self._run, self._work, state)
            self._saved_at = time.monotonic()

    def keep(self, steps: Steps[T], snapshot: Callable[[], State | None]) -> Steps[T]:
        """Do ``steps``, saving ``snapshot()`` when it is due, when they end and when they stop.

        It is called only between steps, or after one has raised `LimitReached`. Ctrl-C and SIGTERM
        wait for the end of a step.
        """
        if self._ledger is None:
            return (yield from steps)
        whole = True  # no step has been cut short
        with Stepper(steps) as stepper:
            try:
                while True:
                    with _signals_held():
                        whole = False
                        try:
                            work = stepper.step()
                        except LimitReached:
                            whole = True
                            raise
                        if self.due() and not stepper.done:
                            with watchdog.paused():
                                self.save(snapshot())
                        whole = True
                    if stepper.done:
                        return stepper.answer
                    yield work
            finally:
                if whole:
                    with watchdog.paused():
                        self.save(snapshot())


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off Ctrl-C and SIGTERM to the end of the block, unless one comes twice."""
    handlers: dict[int, Any] = {}
    held: list[int] = []

    def hold(number: int, frame: object) -> None:
        if held or jit.compiling():
            handlers[number](number, frame)
        held.append(number)

    try:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    handlers[number] = handler
                    signal.signal(number, hold)
        yield
    finally:
        for taken, handler in handlers.items():
            signal.signal(taken, handler)
        if held:
            handlers[held[0]](held[0], None)


@contextmanager
def _refusing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn whatever goes wrong in making sense of a file into a refusal that names it."""
    place = Position(os.fspath(path))
    try:
        yield
    except InvalidInput as error:
        raise error.locate(place) from None
    except OSError as error:
        raise InvalidInput(f"cannot read the checkpoint: {error.strerror}", at=place) from error
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        cause = "this checkpoint is damaged: restore a copy, or remove it to start again"
        raise InvalidInput(cause, at=place) from error


@contextmanager
def _reading(path: str | os.PathLike[str]) -> Iterator[BinaryIO | None]:
    """The open file, or ``None`` if there is none yet."""
    with _refusing(path):
        if not os.path.exists(path):
            yield None
        elif not os.path.isfile(path):
            raise InvalidInput("a checkpoint has to be a regular file")
        else:
            with open(path, "rb") as stream:
                yield stream


def _read_header(stream: BinaryIO) -> tuple[dict[str, Any], Any]:
    """The header, and the hash of the file so far."""
    first = stream.readline(64)
    match = _FIRST_LINE.fullmatch(first)
    if not match:
        raise InvalidInput("this is not a checkpoint, or it is a damaged one: name another file")
    if int(match[1]) > VERSION:
        raise InvalidInput(f"this checkpoint has format {int(match[1])}: upgrade exactcover")
    second = stream.readline(limits.DATA_FILE_BYTES)
    return json.loads(second), hashlib.sha256(first + second)


def _read_arrays(
    stream: BinaryIO, shapes: Mapping[str, Any], digest: Any, run: Run
) -> dict[str, NDArray[Any]]:
    if not all(
        _ARRAY_TYPES.fullmatch(kind) and min([0, *shape]) == 0 for kind, shape in shapes.values()
    ):
        raise ValueError("not an array of integers")
    size = sum(np.dtype(kind).itemsize * math.prod(shape) for kind, shape in shapes.values())
    if stream.tell() + size + _SEAL_BYTES != os.fstat(stream.fileno()).st_size:
        raise ValueError("wrong length")
    run.reserve(size, "the checkpoint")
    arrays = {name: np.empty(shape, kind) for name, (kind, shape) in shapes.items()}
    for array in arrays.values():
        stream.readinto(_bytes_of(array))  # type: ignore[attr-defined]
        digest.update(_bytes_of(array))
    return arrays


def _remove_drafts(path: str) -> None:
    """A run that is killed as it saves leaves a draft of `storage.replacing`, maybe a big one."""
    folder, name = os.path.split(path)
    with suppress(OSError):
        for entry in os.listdir(folder):
            if re.fullmatch(rf"\.{re.escape(name)}\.[0-9a-f]{{8}}\.tmp", entry):
                os.unlink(os.path.join(folder, entry))


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
