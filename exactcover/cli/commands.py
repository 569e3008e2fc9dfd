"""The commands, made from the questions' declarations. Importing this is cheap."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import click

from exactcover.cli import jobs, output
from exactcover.cli.inputs import INPUTS, Files
from exactcover.core.errors import InvalidInput
from exactcover.core.messages import Setting, flag_terms
from exactcover.core.run import Output
from exactcover.engines.registry import ENGINES
from exactcover.questions import COMMANDS, QUESTIONS
from exactcover.questions.declaration import Option, Question, chosen, declared

_FILE = (
    "FILE is a puzzle{}, a name from 'exactcover puzzles', or - for standard input. A flag "
    "overrides the file."
)
_SETTINGS = {
    "engine": Option(", ".join(ENGINES) + ".", "NAME"),
    "time_limit": Option("Stop after this long.", "SECONDS", float),
    "memory_limit": Option("Such as 4G. Default: half the memory.", "SIZE"),
    "jobs": Option("Threads. Default: every core, for long work.", "N", int),
    "seed": Option("For every random choice.", "N", int),
    "checkpoint": Option("Save progress here, and resume from it.", "FILE"),
    "checkpoint_every": Option("Time between saves. Default: 60.", "SECONDS", float),
    "cluster": Option("A Dask scheduler's address, or 'local'.", "ADDRESS"),
}
_JSON = {"json": Option("Print JSON and nothing else.")}
_REPORTS = {
    "explain": Option("Say which engine answers and why, on standard error."),
    "quiet": Option("No progress and no warnings."),
}


def command(name: str) -> click.Command:
    """The command ``name``, with the flags of each question that shares it."""
    question = declared(COMMANDS[name])
    others = {e.switch: n for n, e in QUESTIONS.items() if e.switch and e.command == name}
    variants = {switch: declared(other) for switch, other in others.items()}
    flags = _flags(question)
    for switch, variant in variants.items():
        flags.setdefault(switch, (switch, Option(QUESTIONS[variant.name].summary)))
        flags |= _flags(variant)
    shared = INPUTS | _JSON | _SETTINGS | _REPORTS
    flags = dict(sorted(flags.items(), key=lambda flag: flag[0] in shared))  # its own come first
    required = {o.flag or n for n, o in question.options.items() if n in question.required}
    about = question.about
    paragraphs = [QUESTIONS[question.name].summary, question.help]
    if about.read is None:
        paragraphs.append(_FILE.format("" if about.geometric else ", an exact cover problem"))
    return click.Command(
        name,
        callback=partial(_ask, question, variants),
        params=[
            click.Argument(["words"], nargs=-1, metavar=about.usage),
            *(_flag(key, option, key in required) for key, (_, option) in flags.items()),
        ],
        help="\n\n".join(filter(None, paragraphs)),
    )


def _flags(question: Question) -> dict[str, tuple[str, Option]]:
    """For each flag that ``question`` takes, its name in the declaration and its option."""
    options = {
        **question.options,
        **question.outputs,
        **{name: option for name, option in INPUTS.items() if name in question.about.flags},
        **_JSON,
        **{name: option for name, option in _SETTINGS.items() if name in question.settings},
        **(_REPORTS if question.settings else {}),
    }
    return {option.flag or name: (name, option) for name, option in options.items()}


def _flag(key: str, option: Option, required: bool) -> click.Option:
    names = [flag_terms(Setting(key)), key]
    if option.is_switch:
        return click.Option(names, is_flag=True, help=option.help)
    return click.Option(
        names,
        type=option.read if key in _SETTINGS else None,
        metavar=f"[{'|'.join(option.choices)}]" if option.choices else option.metavar,
        multiple=True,
        callback=None if option.repeats else _once,
        required=required,
        help=option.help,
    )


def _once(context: click.Context, flag: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Click would keep the last of several values, and drop the others in silence."""
    if len(set(values)) > 1:
        raise InvalidInput(f"{flag.opts[0]} is given twice, and takes one value")
    return values[0] if values else None


def _ask(
    question: Question, variants: Mapping[str, Question], words: tuple[str, ...], **typed: Any
) -> int:
    typed = {
        key: value for key, value in typed.items() if value is not False and value not in (None, ())
    }
    switch = next((key for key in variants if key in typed), "")
    asked = variants.get(switch, question)
    flags, given = _flags(asked), {}
    for key, value in typed.items():
        if key in flags:
            given[flags[key][0]] = value
        elif switch and key != switch:
            raise InvalidInput(f"{_typed(switch)} does not go with {_typed(key)}")
        elif not switch:
            needed = next(each for each, other in variants.items() if key in _flags(other))
            raise InvalidInput(f"{_typed(key)} needs {_typed(needed)}")
    if asked.about.most is not None and len(words) > asked.about.most:
        raise InvalidInput(f"Got unexpected extra argument ({words[-1]})")
    for name in asked.outputs.keys() & given:
        for other in given.keys() & asked.outputs[name].excludes:
            raise InvalidInput(f"{_typed(name)} does not go with {_typed(other)}")
        if (needed := asked.outputs[name].needs) and needed not in given:
            raise InvalidInput(f"{_typed(name)} needs {_typed(needed)}")
        if asked.outputs[name].choices:
            given[name] = chosen(given[name], asked.outputs[name])

    def taken(names: Any) -> dict[str, Any]:
        return {name: given.pop(name) for name in names if name in given}

    options, settings, batch = taken(asked.options), taken(_SETTINGS), given.pop("batch", None)
    if batch is not None and ("out" in given or "checkpoint" in settings):
        raise InvalidInput("--batch prints its answers: it takes no --out or --checkpoint")
    if "checkpoint_every" in settings and "checkpoint" not in settings:
        raise InvalidInput("--checkpoint-every needs --checkpoint")
    files = Files(taken(INPUTS), words)
    quiet = given.pop("quiet", False)
    shown = Output(
        flag_terms, batch=batch is not None, colour=output.wants_colour(), inputs=words, **given
    )
    request = jobs.Request(asked.name, options, settings, shown, quiet)
    if batch is None:
        return request.answer(files.arguments(asked.about))
    from exactcover.cli import batches

    return batches.carry_out(request, files.lines(batch))


def _typed(key: str) -> str:
    return flag_terms(Setting(key))


_ONCE: dict[str, Any] = {"multiple": True, "callback": _once}


@click.command()
@click.argument("file", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8765 if free.", **_ONCE
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--time-limit",
    default=[30.0],
    type=float,
    metavar="SECONDS",
    help="For each question. Default: 30.",
    **_ONCE,
)
@click.option(
    "--memory-limit",
    default=["1G"],
    metavar="SIZE",
    help="For each question. Default: 1G.",
    **_ONCE,
)
def serve(
    file: str | None, port: int | None, no_browser: bool, time_limit: float, memory_limit: str
) -> int:
    """Open a page to play in, which only this machine can reach. Ctrl-C stops it.

    FILE is a puzzle to start with, or a name from 'exactcover puzzles'.
    """
    import threading
    import webbrowser

    from exactcover.questions.catalogue import load
    from exactcover.tiling.subjects import puzzle_of
    from exactcover.web import server, views
    from exactcover.web.jobs import Jobs

    fragment = "" if file is None else views.fragment(puzzle_of(load(file), "the page"))
    with server.listening(port, Jobs(time_limit, memory_limit)) as serving:
        address = f"http://{server.ADDRESS}:{serving.port}/{fragment}"
        output.write(f"{address}\n")
        output.flush()
        output.tell("The page is at that address. Ctrl-C stops it.")
        if not no_browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        serving.serve_forever()  # returns on Ctrl-C
    return output.INTERRUPTED
