"""Carrying out a question in the terminal: its run, its progress, its answer and its exit code."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from exactcover.cli import output
from exactcover.cli.inputs import Arguments
from exactcover.core import storage, watchdog
from exactcover.core.errors import ExactCoverError, LimitReached, listening, printable
from exactcover.core.messages import flag_terms, worded
from exactcover.core.run import Output, Report, Run
from exactcover.questions.declaration import Question, declared
from exactcover.questions.results import Failure, Remark, Result, stopped

if TYPE_CHECKING:
    from rich.live import Live

_QUIET_SECONDS = 1.0  # before progress is shown
_REFRESH = 0.2  # seconds; drawing the bar takes a few milliseconds


class Request(NamedTuple):
    """What a command line asks, but for the question's arguments. It can be pickled."""

    question: str
    options: Mapping[str, Any]
    settings: Mapping[str, Any]
    shown: Output
    quiet: bool

    def answer(self, arguments: Arguments, run: Run | None = None) -> int:
        """Print the answer, and give the exit code."""
        job = Job(run or Run(**self.settings), self.shown, quiet=self.quiet)
        return job.answer(declared(self.question), arguments, self.options)


class Job:
    """One run, whose report and result go to the terminal."""

    def __init__(self, run: Run, shown: Output, *, quiet: bool = False) -> None:
        self.run = run
        run.output = shown
        run.report = self.report = TerminalReport(explain=shown.explain, quiet=quiet)

    def answer(self, question: Question, arguments: Arguments, options: Mapping[str, Any]) -> int:
        def work() -> int:
            return self.show(question.result(self.run, *arguments(), **options))

        stuck = self._abandon if output.owns_process and not self.run.output.batch else None
        try:
            with listening(self.report.warn):
                return watchdog.call(self.run, work, stuck)
        except (ExactCoverError, MemoryError) as error:
            return self.fail(error)
        finally:
            self.report.clear()

    def show(self, result: Result[Any]) -> int:
        """Print each part as it comes, and give the exit code."""
        on_screen = sys.stdout is not None and sys.stdout.isatty()
        with closing(result.printed()) as parts:
            for part in parts:
                if isinstance(part, Remark):
                    self.report.clear()
                    output.tell(part)
                    continue
                if part and on_screen:
                    self.report.hold()
                output.write(part)
                output.flush()
        if result.claim != "exact":
            return output.LIMIT
        return output.BAD_INPUT if result.status == "error" else output.NO * result.is_no

    def fail(self, error: Exception) -> int:
        if isinstance(error, MemoryError):
            error = LimitReached("the machine ran out of memory", "memory")
        return self.show(
            stopped(self.run, error)
            if isinstance(error, LimitReached)
            else Failure(self.run, error)
        )

    def _abandon(self, error: LimitReached) -> None:
        """End the process at a limit, when the work is in a call that cannot be interrupted."""
        try:
            storage.discard_drafts()
            self.fail(error)
            output.let_go()
        finally:
            os._exit(output.LIMIT)


class TerminalReport(Report):
    def __init__(self, *, explain: bool, quiet: bool) -> None:
        super().__init__()
        self.wants_explanation = explain
        self.wants_progress = not quiet and sys.stderr is not None and sys.stderr.isatty()
        self._quiet = quiet
        self._warned: set[str] = set()
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._bar: Live | None = None

    def explain(self, line: str) -> None:
        if self.wants_explanation:
            line = worded(line, flag_terms)
            super().explain(line)
            self.clear()
            output.tell(line)

    def warn(self, line: object) -> None:
        line = worded(line, flag_terms)
        if not self._quiet and line not in self._warned:
            self._warned.add(line)
            self.clear()
            output.tell(f"warning: {line}")

    def progress(self, fraction: float | None, detail: str = "") -> None:
        if self.wants_progress and (now := time.monotonic()) >= self._due:
            self._due = now + _REFRESH
            self._show(fraction, detail, now - self._started)

    def clear(self) -> None:
        """Take the bar away, before anything else is printed."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

    def hold(self) -> None:
        """Answers are scrolling by on the same screen: show no bar until they pause."""
        self.clear()
        self._due = time.monotonic() + _QUIET_SECONDS

    def _show(self, fraction: float | None, detail: str, elapsed: float) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        words = [self.engine or "working", _duration(elapsed)]
        if fraction:
            left = elapsed * (1 - fraction) / fraction
            words += [f"{fraction:.0%}", f"about {_duration(left)} left"]
        row = Table.grid(padding=(0, 1))
        label = Text(printable(", ".join(filter(None, [*words, detail]))), no_wrap=True)
        row.add_row(ProgressBar(1, fraction or 0, width=20, pulse=fraction is None), label)
        if self._bar is None:
            console = Console(stderr=True)
            self._bar = Live(
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.start()
        self._bar.update(row, refresh=True)


def _duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s"
