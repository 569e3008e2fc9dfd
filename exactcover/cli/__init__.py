"""The command line. A command is made from its question's declaration when it is called."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

import click

from exactcover import __version__
from exactcover.cli import output
from exactcover.core.errors import ExactCoverError, InvalidInput, unknown
from exactcover.questions import COMMANDS as ASKED
from exactcover.questions import QUESTIONS

COMMANDS = {command: QUESTIONS[name].summary for command, name in ASKED.items()}
COMMANDS["serve"] = "Open a page to play in."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown("command", cmd_name, COMMANDS)
        from exactcover.cli import commands

        return commands.serve if cmd_name == "serve" else commands.command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="exactcover")
def program() -> None:
    """Solve, count, sample and refute tiling puzzles and exact cover problems.

    \b
      exactcover solve pentominoes-6x10
      exactcover count --board 8x8 --pieces domino
      exactcover prove --board 5x5 --remove 1,2 --pieces L-tromino
    """


def run(arguments: list[str]) -> int:
    """Carry out one command line and give its exit code."""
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
