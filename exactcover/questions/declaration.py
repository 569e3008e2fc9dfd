"""One declaration for each question gives its Python function, its command and its route.

    @question(PUZZLE, out=OUT)
    def holes(run: Run, puzzle: Puzzle, **settings: Unpack[Settings]) -> Holes:

The function takes the `Run` and returns a `Result`. Python callers see it without ``run``, and get
the result's value. A parameter annotated with an `Option` is also a flag, and a field of the page's
request. The annotation of ``settings`` lists the settings that it takes, which reach it through
``run``. Every front end refuses anything else.

A command's ``--help`` imports its question's module, so that module imports NumPy, and all that
needs it, only inside functions.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial, wraps
from importlib import import_module
from inspect import Parameter, Signature, signature
from types import SimpleNamespace
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Concatenate,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_type_hints,
)

from exactcover.core import watchdog
from exactcover.core.errors import InvalidInput, LimitReached, Unsupported, unknown
from exactcover.core.messages import Command, Message, Setting
from exactcover.core.run import Output, ProblemLimits, Run
from exactcover.questions import QUESTIONS
from exactcover.questions.results import Result, stopped

if TYPE_CHECKING:
    from exactcover.tiling.subjects import Subject

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound="Subject")
F = TypeVar("F", bound=Callable[..., Any])


class Option(NamedTuple):
    """A parameter that has a flag. With neither ``metavar`` nor ``choices`` it is a switch."""

    help: str
    metavar: str = ""
    read: Callable[[Any], Any] | None = None  # checks a value, which may be text, and converts it
    choices: Collection[str] = ()
    excludes: tuple[str, ...] = ()  # the parameters that it does not go with
    repeats: bool = False  # its flag may be given several times, and gives a tuple
    needs: str = ""  # one that it does not go without
    flag: str = ""  # if that is not its name
    endings: tuple[str, ...] = ()  # of the file that it names, if they are restricted

    @property
    def is_switch(self) -> bool:
        return not (self.metavar or self.choices)


def whole(what: str, least: int = 0, most: int | None = None) -> Callable[[Any], int]:
    """An `Option.read` for a whole number."""

    def read(value: object) -> int:
        from exactcover.tiling import values

        return values.whole(value, what, least, most)

    return read


def span(value: object) -> object:
    """An `Option.read` for a range. As text it is ``A..B``, both ends included."""
    if not isinstance(value, str):
        return value
    first, dots, last = (part.strip() for part in value.partition(".."))
    ends = [first, last if dots else first]
    if not all(end.isascii() and end.isdigit() and len(end) < 19 for end in ends):
        raise InvalidInput(f"write a range as FIRST..LAST, such as 1..12, not {value!r}")
    if int(ends[0]) > int(ends[1]):
        raise InvalidInput(f"the range {value} runs backwards")
    return range(int(ends[0]), int(ends[1]) + 1)


Distinct: TypeAlias = Annotated[bool, Option("Up to rotation and reflection.")]
Symmetries: TypeAlias = Annotated[
    str | None,
    Option("With rotations, mirror images are distinct.", choices=("all", "rotations")),
]

# The fields of `Output` that several commands take.
PICTURES = ("svg", "png", "pdf", "tex")
OUT = Option(
    "Also write a .svg, .png, .pdf, .tex or .json file.", "FILE", endings=(*PICTURES, "json")
)
COLOUR_BY = Option(
    "What the picture's colours show.", choices=("piece", "orientation", "type", "level", "height")
)
BATCH = Option("Ask once for each line of JSON, which overrides keys.", "FILE")
HANDOUT = OUT._replace(
    help="Write the steps as a .pdf, .svg, .png, .tex or .json file.", needs="steps"
)


def shows(what: str) -> Option:
    """For the output ``steps``. The question's method has a line in `working.METHODS`."""
    return Option(f"Show the working: {what}.", excludes=("batch", "letters", "colour_by"))


class Loader(Protocol):
    """The command line's way from a file's name to a subject, with its flags applied."""

    @property
    def keys(self) -> Sequence[str]:
        """Those of a puzzle that were given as flags."""

    def __call__(self, file: str | None, *, any_board: bool = False) -> Subject: ...


class Input(NamedTuple):
    """What a question is about, and how its command names that."""

    flags: Collection[str]  # those that describe it: a puzzle's keys, and how a file is read
    geometric: bool = False  # a problem with no board is refused
    usage: str = "[FILE]"  # the command's arguments
    most: int | None = 1  # of them
    # The question's positional arguments, from the command's. With none, it is the one subject.
    read: Callable[[Loader, Sequence[str]], Sequence[object]] | None = None


PIECE_KEYS = ("pieces", "copies", "orientations", "grid", "legend", "from_", "header")
BOARD_KEYS = (
    "board",
    "keep",
    "remove",
    "optional",
    "wrap",
    "rules",
    "parts",
    "given",
    "leave",
    "labels",
)
PROBLEM_KEYS = ("without", "secondary", "costs", "ignore", "decimal")
PUZZLE = Input((*PIECE_KEYS, *BOARD_KEYS), geometric=True)
SUBJECT = Input((*PUZZLE.flags, *PROBLEM_KEYS))


def about_pieces(command: str, flags: Collection[str]) -> Input:
    """For a question about a puzzle's pieces, whose board may be left out."""

    def read(load: Loader, files: Sequence[str]) -> Sequence[object]:
        from exactcover.tiling.subjects import puzzle_of

        return [puzzle_of(load(files[0] if files else None, any_board=True), command)]

    return Input(flags, read=read)


def under(subject: S, symmetries: str | None, distinct: bool) -> S:
    """``subject`` with the group that ``symmetries`` names."""
    from exactcover.tiling.subjects import puzzle_of

    if symmetries and not distinct:
        raise InvalidInput(Message("{} needs {}", Setting("symmetries"), Setting("distinct", True)))
    if symmetries != "rotations":
        return subject
    return cast(S, puzzle_of(subject, Setting("distinct", True)).without_reflections())


class Question:
    """A declared question. ``outputs`` are the fields of `Output` that its command takes."""

    def __init__(
        self,
        work: Callable[..., Result[Any]],
        about: Input,
        help: str,
        outputs: Mapping[str, Option],
    ) -> None:
        self.work, self.about, self.help, self.outputs = work, about, help, outputs
        self.name = work.__name__
        self.command = QUESTIONS[self.name].command or self.name
        self.parameters = dict(list(signature(work).parameters.items())[1:])

    @cached_property
    def options(self) -> dict[str, Option]:
        hints = {name: get_args(self._annotation(name)) for name in self.parameters}
        return {name: e for name, hint in hints.items() for e in hint if isinstance(e, Option)}

    @cached_property
    def settings(self) -> Collection[str]:
        return [k for keys in get_args(self._annotation("settings")) for k in keys.__annotations__]

    @property
    def required(self) -> list[str]:
        """The parameters that have no default."""
        plain = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        return [n for n, p in self.parameters.items() if p.kind in plain and p.default is p.empty]

    def _annotation(self, name: str) -> object:
        """``None`` if it names a type that is imported for type checkers alone."""
        with suppress(NameError, KeyError):
            holder = SimpleNamespace(__annotations__={name: self.work.__annotations__[name]})
            return get_type_hints(holder, self.work.__globals__, include_extras=True)[name]
        return None

    def result(self, run: Run, *arguments: Any, **keywords: Any) -> Result[Any]:
        """The result, under the limits of ``run``. At a limit it is what was found by then."""
        try:
            return watchdog.call(run, partial(self._result, run, arguments, keywords))
        except LimitReached as limit:
            return stopped(run, limit)

    def _result(self, run: Run, arguments: Sequence[Any], keywords: dict[str, Any]) -> Result[Any]:
        if len(arguments) <= len(self.parameters) and self.about.most is not None:
            if repeated := keywords.keys() & (
                named := dict(zip(self.parameters, arguments, strict=False))
            ):
                raise TypeError(f"{self.name}() got two values for {repeated.pop()!r}")
            arguments, keywords = [], named | keywords
        keywords = keywords | self._checked(keywords)
        first = next(iter(self.parameters))
        if self.about.read is None and first in keywords:
            from exactcover.tiling import subjects

            subject = subjects.posed(keywords[first], cast(ProblemLimits, keywords))
            if self.about.geometric:
                subject = subjects.puzzle_of(subject, Command(self.command))
            keywords[first] = subject
        if run.output.colour_by is not None:
            self._check_colouring(run.output, keywords[first])
        if run.output.out is not None:
            from exactcover.questions.save import Writer

            endings = OUT.endings if run.output.steps else self.outputs["out"].endings
            Writer(run.output.out, run).check(
                endings, None if run.output.steps else keywords.get(first)
            )
        if run.output.steps:
            from exactcover.questions.working import worked

            return worked(self.work, run, keywords.pop(first), keywords)
        return self.work(run, *arguments, **keywords)

    def _check_colouring(self, output: Output, subject: Subject) -> None:
        from exactcover.pictures import figures

        is_listed = output.out is not None and self.command == "list"
        is_undrawn = output.json or output.batch or output.letters or is_listed
        if is_undrawn and output.ending not in PICTURES:
            raise InvalidInput(
                Message("{} is for a picture, and there is none", Setting("colour_by"))
            )
        figures.check(subject, output.colour_by)

    def _checked(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The values of the options among ``keywords``, converted."""
        given = {n: v for n, v in keywords.items() if n in self.options and v is not None}
        given |= {n: bool(v) for n, v in given.items() if self.options[n].is_switch}
        for name, value in given.items():
            option = self.options[name]
            for other in option.excludes if value is not False else ():
                if given.get(other, False) is not False:
                    cause = Message("{} does not go with {}", self.term(name), self.term(other))
                    raise Unsupported(cause)
            if option.choices:
                given[name] = chosen(value, option)
            elif option.read:
                given[name] = option.read(value)
        return given

    def term(self, name: str) -> Setting:
        """An option, for a message."""
        return Setting(name, self.options[name].is_switch or None)

    def value(self, run: Run, *arguments: Any, **keywords: Any) -> Any:
        """What the Python function returns. At a limit, that is the error's ``partial``."""
        try:
            return watchdog.call(run, lambda: self._result(run, arguments, keywords).returned())
        except LimitReached as limit:
            limit.partial = stopped(run, limit).returned()
            raise

    def call(self, arguments: Sequence[Any], keywords: dict[str, Any], output: Output) -> Any:
        """The Python function."""
        places = [p for p in self.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        if len(arguments) > len(places) and self.about.most is not None:
            raise TypeError(f"{self.name}() takes all after {places[-1].name!r} by keyword")
        if "engine" not in self.settings and keywords.get("engine") == "auto":
            del keywords["engine"]
        for name in keywords:
            if name == "settings" or (name not in self.parameters and name not in self.settings):
                raise unknown("argument", name, {*self.parameters, *self.settings} - {"settings"})
        names = [n for n in keywords if n in self.settings and n not in ("given", "without")]
        run = Run(**{name: keywords.pop(name) for name in names})
        run.output = output
        run.report.tick()
        if run.cancelled:
            run.check()
        return self.value(run, *arguments, **keywords)


def chosen(value: object, option: Option) -> str:
    """One of the option's choices, in any letter case. Its ``metavar`` says what they are."""
    if (name := str(value).strip().casefold()) not in option.choices:
        raise unknown(option.metavar or "choice", value, option.choices)
    return name


def question(
    about: Input, help: str = "", **outputs: Option
) -> Callable[[Callable[Concatenate[Run, P], Result[T]]], Callable[P, T]]:
    """Declare a question. ``help`` follows its summary in the command's help."""

    def declare(work: Callable[Concatenate[Run, P], Result[T]]) -> Callable[P, T]:
        declared = Question(work, about, help, outputs)

        @wraps(work)
        def function(*arguments: P.args, **keywords: P.kwargs) -> T:
            return cast(T, declared.call(arguments, keywords, Output()))

        public = Signature(list(declared.parameters.values()))
        vars(function).update(question=declared, __signature__=public)
        return function

    return declare


def declared(name: str) -> Question:
    """The question ``name``. Only its own module is imported."""
    module = import_module(f"{__package__}.{QUESTIONS[name].module or name}")
    question: Question = getattr(module, name).question
    return question


def within(run: Run, function: F) -> F:
    """A question's function as a part of ``run``, whose settings, limits and report it shares."""
    return cast(F, partial(vars(function)["question"].value, run.replace(output=Output())))
