"""The program and its list of commands. A command is made only when it is called."""

from __future__ import annotations

import click

from exactcover import __version__
from exactcover.core.errors import unknown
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
