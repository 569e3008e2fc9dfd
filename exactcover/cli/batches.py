"""A batch: one question for each line, with the answers printed in order.

This process goes through the lines. If they are many and quick, workers answer some of those ahead,
each on one core. It never waits for a worker: a line that has no answer by its turn is done here,
with all the threads and all the memory.
"""

from __future__ import annotations

import gc
import io
import time
from collections.abc import Sequence
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from typing import TYPE_CHECKING, NamedTuple

from exactcover.cli import output
from exactcover.cli.inputs import Arguments
from exactcover.cli.jobs import Request
from exactcover.core.errors import ExactCoverError
from exactcover.core.run import Run

if TYPE_CHECKING:
    from exactcover.core.child import Child

# In seconds.
_TRIAL = 0.1  # of lines after the first, which tell how long the others will take
_WORTH = 0.4  # the least that is left for each process: a worker takes half of that to start
_SLOW = 0.25  # for a line; one that takes longer gains more from threads of its own
_CHUNK = 0.03  # of lines, handed to a worker at once
_PATIENCE = 1.0  # for a chunk; then the worker leaves the rest


class _Answer(NamedTuple):
    code: int
    out: str
    err: str

    def show(self) -> int:
        if self.err:
            output.tell(self.err.removesuffix("\n"))
        output.write(self.out)
        output.flush()
        return self.code


def carry_out(request: Request, lines: Sequence[Arguments]) -> int:
    """Print each line's answer, and give the exit code."""
    codes = set()
    with closing(_Workers(request, lines)) as workers:
        for number, line in enumerate(lines):
            if answer := workers.answers.pop(number, None):
                codes.add(answer.show())
            else:
                began = time.monotonic()
                codes.add(request.answer(line))
                workers.follow(number + 1, time.monotonic() - began)
    return next((code for code in (output.BAD_INPUT, output.LIMIT) if code in codes), 0)


class _Workers:
    """The other processes, and the ``answers`` that they have given, by the line's number."""

    def __init__(self, request: Request, lines: Sequence[Arguments]) -> None:
        self.answers: dict[int, _Answer] = {}
        self._request, self._lines = request, lines
        self._children: list[Child] = []
        self._memory = 0  # for each worker, once they are started
        self._timed, self._seconds = 0, 0.0  # the lines that were done here
        self._free = 0  # no line from this one on is allotted
        self._kept = 0  # of those before it, how many are still to be done here

    def follow(self, due: int, seconds: float) -> None:
        """A line was done here in ``seconds``, and the line ``due`` is the next."""
        if due == 1:  # its time went on imports
            return
        self._timed, self._seconds = self._timed + 1, self._seconds + seconds
        self._kept = max(0, self._kept - 1)
        pace = self._seconds / self._timed
        if self._seconds < _TRIAL or pace > _SLOW:
            return
        if not self._memory and (useful := int(pace * (len(self._lines) - due) / _WORTH)) > 1:
            self._start(useful, due)
        for child in list(self._children):
            try:
                reply = child.reply(0)
            except Exception:  # whatever stopped it is met again here, if a line was the cause
                self._children.remove(child)
                child.close()
                continue
            if reply is not None:
                self.answers |= {number: each for number, each in reply[1].items() if number >= due}
                self._allot(child, due, max(3, int(_CHUNK / pace)))

    def _start(self, useful: int, due: int) -> None:
        from exactcover.core.child import Child

        run = Run(**self._request.settings)
        # A limit that the user set on memory is taken to be for the whole command.
        jobs = 1 if run.memory_given or run.cluster is not None else min(run.jobs, useful)
        self._memory = run.memory // (2 * jobs)
        with suppress(ExactCoverError):
            for _ in range(jobs - 1):
                self._children.append(child := Child("a batch"))
                self._ask(child, range(due - 2, due))  # done already: they only load the engines

    def _allot(self, child: Child, due: int, size: int) -> None:
        """Two chunks stay here before the worker's, so that it is done by the time it is due."""
        start = max(self._free, due) + max(0, 2 * size - self._kept)
        self._free, self._kept = start + size, max(self._kept, 2 * size)
        if numbers := range(start, min(self._free, len(self._lines))):
            self._ask(child, numbers)

    def _ask(self, child: Child, numbers: range) -> None:
        lines = {number: self._lines[number] for number in numbers}
        child.ask(_answers, self._request, lines, self._memory)

    def close(self) -> None:
        for child in self._children:
            child.close()


def _answers(request: Request, lines: dict[int, Arguments], memory: int) -> dict[int, _Answer]:
    """In a worker. It stops at the first line that reaches a limit, which may be only its own."""
    gc.set_threshold(100_000)  # as in the command itself
    answers, deadline = {}, time.monotonic() + _PATIENCE
    for number, line in lines.items():
        run = Run(**request.settings)
        run = run.replace(jobs=1, memory=memory, deadline=min(run.deadline, deadline))
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            code = request.answer(line, run)
        if code == output.LIMIT or time.monotonic() >= deadline:
            break
        answers[number] = _Answer(code, out.getvalue(), err.getvalue())
    return answers
