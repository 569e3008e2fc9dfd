"""Holds a question to its limits in code that never checks them, from reading to drawing.

Engines check the limits between their steps, and so can report partial results. For all other
code, one background thread watches the clock and the process's memory, and interrupts a thread
that has passed a limit much as Ctrl-C would. The caller sees `LimitReached`.

An interruption waits for a call into NumPy or a kernel to return. So code that is about to make
large arrays says so first, with `reserve` or `allocating`, and sorts them a part at a time.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial, wraps
from types import GeneratorType
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from exactcover.core.errors import LimitReached

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 0.01  # a core fills about 20 MB of fresh memory in this time
_NOTICE_SECONDS = 0.3  # for an engine to see for itself that time is up: fifteen of its steps
_WIND_UP_SECONDS = 0.6  # if it has, to give the best answer that it found
_STUCK_SECONDS = 0.25  # after this an interruption counts as unanswered, and is sent again
_IMPORT_SECONDS = 30  # longer than any import, unless it waits for the thread that forks
# Beyond the memory limit, for Python's and NumPy's passing needs. The manual allows twice as much,
# since memory goes on filling until an interruption arrives.
_SLACK_BYTES = 16 * 2**20
_SMALL_BYTES = 2**20  # not worth asking the system how much memory there is

_watches: dict[int, _Watch] = {}  # by thread
_lock = threading.Lock()
_has_work = threading.Event()
_watcher: threading.Thread | None = None


class Watched(Protocol):
    """What the watchdog needs of a `Run`."""

    @property
    def is_limited(self) -> bool: ...
    @property
    def memory_given(self) -> bool: ...
    @property
    def memory(self) -> int: ...
    def reserve(self, size: int, what: str) -> None: ...
    def memory_error(self, what: str) -> LimitReached: ...
    def time_error(self) -> LimitReached | None: ...


class _Interrupt(BaseException):
    """No engine catches this, so none goes on from a step that was cut short."""


def enforced(answer: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function or a generator function that has a `Run` among its arguments."""

    @wraps(answer)
    def limited(*arguments: P.args, **keywords: P.kwargs) -> T:
        run = next(each for each in (*arguments, *keywords.values()) if hasattr(each, "deadline"))
        result = call(cast(Watched, run), partial(answer, *arguments, **keywords))
        return cast(T, _stepwise(run, result)) if isinstance(result, GeneratorType) else result

    return limited


def call(
    run: Watched, work: Callable[[], T], stuck: Callable[[LimitReached], None] | None = None
) -> T:
    """``work()`` under the limits of ``run``. Inside another such call, the outer one rules.

    If an interruption goes unanswered, the watching thread calls ``stuck``, which may end the
    process.
    """
    thread = threading.get_ident()
    if thread in _watches:
        return work()
    watch = _Watch(run, thread, stuck)
    try:
        try:
            watch.start()
            return work()
        finally:
            watch.stop()
    except _Interrupt:
        watch.stop()  # the interruption may have come in the first try at this
        raise watch.error from None


def current_run() -> Watched | None:
    """The run of the question that this thread is working on."""
    watch = _watches.get(threading.get_ident())
    return watch.run if watch else None


def reserve(size: int, what: str) -> None:
    """Raise `LimitReached` unless the current question, if any, may take ``size`` bytes."""
    if size > _SMALL_BYTES and (run := current_run()):
        run.reserve(size, what)


def allocating(size: int, what: str) -> None:
    """Like `reserve`, for ``size`` bytes on top of all that the question holds already."""
    if size > _SMALL_BYTES and (watch := _watches.get(threading.get_ident())):
        watch.run.reserve(size, what)
        watch.admit(size, what)


def growing(size: int, what: str) -> None:
    """``what`` is to take ``size`` bytes in all. Its growth is judged on top of what is held."""
    if size > _SMALL_BYTES and (watch := _watches.get(threading.get_ident())):
        growth = size - watch.reserved.get(what, 0)
        if growth > _SMALL_BYTES:
            watch.admit(growth, what)
            watch.reserved[what] = size


def noticed() -> None:
    """The work has seen that its time is up, and is winding up."""
    watch = _watches.get(threading.get_ident())
    if watch and watch.run.time_error():
        watch.is_noticed = True


@contextmanager
def paused() -> Iterator[None]:
    """A block that must not be cut short, such as writing a line of output or a checkpoint."""
    if (watch := _watches.get(threading.get_ident())) is None:
        yield
        return
    watch.pauses += 1
    try:
        yield
    finally:
        watch.pauses -= 1


def _stepwise(run: Any, items: Generator[T, None, Any]) -> Generator[T, None, Any]:
    """The limits hold while the generator works, and not while its caller does."""
    with closing(items):
        while True:
            try:
                item = call(run, items.__next__)
            except StopIteration as end:
                return end.value
            yield item


class _Watch:
    """One thread's work on one question."""

    error: LimitReached  # once it has been interrupted

    def __init__(
        self, run: Watched, thread: int, stuck: Callable[[LimitReached], None] | None
    ) -> None:
        self.run, self.thread, self.stuck = run, thread, stuck
        self.pauses = 0
        self.reserved: dict[str, int] = {}  # the most bytes so far, for each thing
        self.is_noticed = False
        self.is_lost = False  # the last interruption, in code whose errors Python ignores
        self._late = 0.0  # the time past the limit, without imports and pauses
        self._sent_at: float | None = None
        self._outer_imports = _imports(thread) if run.is_limited else set()
        self._baseline = self._last_size = self.size()

    def start(self) -> None:
        global _watcher
        self._clocks = time.monotonic(), time.process_time()  # at the last inspection
        _watches[self.thread] = self
        if self.run.is_limited:
            with _lock:
                if _watcher is None:
                    _watcher = threading.Thread(target=_keep_watch, name="exactcover-watchdog")
                    _watcher.daemon = True
                    _watcher.start()
            _has_work.set()

    def stop(self) -> None:
        with _lock:
            _watches.pop(self.thread, None)
            if self._sent_at is not None:
                _raise_in(self.thread, None)  # takes back one that has not arrived

    def inspect(self) -> None:
        """Interrupt the thread if it has passed a limit. The lock is held."""
        now, used, size = time.monotonic(), time.process_time(), self.size()
        waited, worked = now - self._clocks[0], used - self._clocks[1]
        growth = size - self._last_size
        self._clocks, self._last_size = (now, used), size
        if _imports(self.thread) - self._outer_imports:
            self._baseline += max(0, growth)  # libraries are not the question's
            return
        # On a busy machine, winding up takes the time that it needs.
        elapsed = min(waited, worked) if self.is_noticed else waited
        if self.pauses or not (error := self._overrun(elapsed, size)):
            return
        if self._sent_at is not None:
            # Memory goes on filling inside NumPy, so that cannot wait.
            is_due = now >= self._sent_at + _STUCK_SECONDS
            if self.stuck and (is_due or (error.limit == "memory" and growth > 0)):
                self.stuck(error)
            if not (is_due or self.is_lost):
                return
        if not self.is_lost:
            self._sent_at = now
        self.error, self.is_lost = error, False
        if getattr(sys.unraisablehook, "func", None) is not _unraisable:
            sys.unraisablehook = partial(_unraisable, sys.unraisablehook)
        _raise_in(self.thread, _Interrupt)

    def size(self) -> int:
        """The memory of the process, if that is limited."""
        if not self.run.memory_given:
            return 0
        from exactcover.core import machine  # not at the top: `--help` has no use for it

        return machine.resident()

    def admit(self, size: int, what: str) -> None:
        """Raise `LimitReached` unless there is room for ``size`` more bytes."""
        if self._is_over_memory(self.size() + size):
            raise self.run.memory_error(what)

    def _is_over_memory(self, size: int) -> bool:
        if not self.run.memory_given:
            return False
        # Questions on other threads share the process.
        allowed = sum(watch.run.memory for watch in list(_watches.values()))
        return size - self._baseline > allowed + _SLACK_BYTES

    def _overrun(self, elapsed: float, size: int) -> LimitReached | None:
        run = self.run
        if self._is_over_memory(size):
            return run.memory_error("the question")
        if (error := run.time_error()) is None:
            return None
        self._late += elapsed
        grace = _WIND_UP_SECONDS if self.is_noticed else _NOTICE_SECONDS
        return error if self._late > grace else None


def _keep_watch() -> None:
    while _has_work.wait():
        time.sleep(_POLL_SECONDS)
        with _lock:
            _has_work.clear()
            for watch in list(_watches.values()):
                if watch.run.is_limited:
                    _has_work.set()
                    watch.inspect()


def _unraisable(usual: Callable[[Any], object], event: Any) -> None:
    """Python prints and drops an error in ``__del__`` or a weak reference's callback.

    An interruption that lands there is not printed, and is sent again at the next inspection.
    """
    if event.exc_type is not _Interrupt:
        usual(event)
    elif watch := _watches.get(threading.get_ident()):
        watch.is_lost = True


def _imports(thread: int) -> set[str]:
    """The modules that a thread is importing. One that is cut short stays broken for good.

    This reads the import system's locks, since walking a running thread's frames is not safe.
    """
    references = getattr(sys.modules.get("_frozen_importlib"), "_module_locks", {}).copy()
    return {name for name, lock in references.items() if getattr(lock(), "owner", None) == thread}


def _raise_in(thread: int, error: type[BaseException] | None) -> None:
    import ctypes

    exception = None if error is None else ctypes.py_object(error)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)


def _before_fork() -> None:
    """Let other questions finish their imports: the child would wait for those for ever."""
    deadline = time.monotonic() + _IMPORT_SECONDS
    others = _watches.copy().keys() - {threading.get_ident()}
    while any(map(_imports, others)) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def _unlock_cached_properties() -> None:
    """Python 3.11 has one lock for all instances, which a thread that is gone may have held."""
    ours = [module for name, module in sys.modules.copy().items() if name.startswith("exactcover.")]
    classes = (each for module in ours for each in vars(module).values() if isinstance(each, type))
    for member in (member for each in classes for member in vars(each).values()):
        if isinstance(member, cached_property) and hasattr(member, "lock"):
            member.lock = threading.RLock()


def _after_fork() -> None:
    """Only the thread that forked lives on in the child, so only its watch does."""
    global _lock, _has_work, _watcher
    _lock, _has_work, _watcher = threading.Lock(), threading.Event(), None
    own = _watches.pop(threading.get_ident(), None)
    if _watches:
        _unlock_cached_properties()
    _watches.clear()
    if own:
        own.start()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
