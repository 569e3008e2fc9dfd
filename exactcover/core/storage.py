"""Writing files so that a failure never leaves half of one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO

from exactcover.core.errors import InvalidInput, Position

if TYPE_CHECKING:
    from pathlib import Path

_drafts: set[Path] = set()  # the files that are being written


@contextmanager
def replacing(
    path: str | os.PathLike[str], place: Callable[[], Path] | None = None
) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` when the block ends well, and vanishes otherwise.

    ``place`` is asked at the end, and may name another path.
    """
    from pathlib import Path

    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe: never replace it
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
        _drafts.add(draft)
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            target = place().resolve() if place else target
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot write the file: {error.strerror or error}"
        raise InvalidInput(cause, at=Position(os.fspath(path))) from error


def discard_drafts() -> None:
    """Remove what `replacing` has begun, before the process ends without unwinding."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def json_line(fields: Mapping[str, object]) -> str:
    import json

    return json.dumps(fields, check_circular=False) + "\n"


def write(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Store ``content`` whole or not at all. Text is UTF-8."""
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing ``path``. A file system that has no locks keeps none out.

    The lock is a file beside it, since on Windows a lock keeps readers out too.
    """
    from filelock import FileLock, Timeout

    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name[:100]}.lock"), timeout=0)
    try:
        if target.parent.is_dir():  # the lock would make the folder
            lock.acquire()
    except Timeout:
        raise InvalidInput("another run is writing this file", at=Position(str(path))) from None
    except OSError:
        pass
    try:
        yield
    finally:
        if lock.is_locked:
            with suppress(OSError):  # on Windows, releasing removes it
                os.unlink(lock.lock_file)
            lock.release()
