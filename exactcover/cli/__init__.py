"""The command line: its process, and its exit code."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

from exactcover.cli import output
from exactcover.core.errors import ExactCoverError, InvalidInput


def run(arguments: list[str]) -> int:
    """Carry out one command line and give its exit code."""
    import click  # not before `main` has set the garbage collector's threshold

    from exactcover.cli.group import program

    try:
        try:
            code = program.main(arguments or ["--help"], "exactcover", standalone_mode=False)
            output.flush()
            return code or output.ANSWERED
        except click.ClickException as error:
            return _refuse(InvalidInput(error.format_message()), arguments)
        except (ExactCoverError, MemoryError) as error:
            return _refuse(error, arguments)
        except OSError as error:  # such as click's own, when it cannot print the help
            output.tell(f"error: {error}")
            return output.BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return output.INTERRUPTED
    except output.Closed as closed:
        return closed.code


def _refuse(error: Exception, arguments: list[str]) -> int:
    """For an error that comes before any question is asked."""
    from exactcover.cli.jobs import Job
    from exactcover.core.messages import flag_terms
    from exactcover.core.run import Output, Run

    return Job(Run(), Output(flag_terms, json="--json" in arguments)).fail(error)


def main() -> NoReturn:
    # The engines make their own threads, and starting the BLAS pool would slow every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(100_000)  # imports and tilings make many objects and few cycles
    output.prepare()
    codes: list[int] = []
    atexit.register(_leave, codes)  # first, so that it runs after the libraries' own handlers
    codes.append(run(sys.argv[1:]))
    jit = sys.modules.get("exactcover.jit")
    if jit is not None and jit.compiling():  # Python would wait for the compiler's thread
        _leave(codes)
    sys.exit(codes[0])


def _leave(codes: list[int]) -> None:
    """End the process, if the command has ended, without freeing each module and object in turn."""
    if codes:
        output.let_go()
        os._exit(codes[0])
