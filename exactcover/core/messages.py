"""Messages as data, so that each front end can name a setting in its own terms.

    Message("{} needs a board with N in its size", Setting("range"))

That is a string, worded for Python. It keeps its template and parameters, and `worded` gives it
with the command line's flags or the page's controls. Join messages with ``+`` or by nesting them:
an f-string keeps only the words for Python. A message that names no setting is a plain string.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self, TypeAlias


class Setting(NamedTuple):
    """A parameter of a question or a key of a puzzle, by its Python name. A switch is ``True``."""

    name: str
    value: object = None


class Command(NamedTuple):
    """A question, by the name of its command."""

    name: str


# A front end's word for a setting or a command, or ``None`` if it has no such thing.
Terms: TypeAlias = Callable[[Setting | Command], str | None]


def python_terms(term: Setting | Command) -> str | None:
    if isinstance(term, Command):
        return "solutions()" if term.name == "list" else f"{term.name}()"
    if term.name in ("json", "out", "batch", "explain", "bfile"):
        return None
    name = "kind" if term.name == "from_" else term.name  # `load` calls it so
    return f"{name}=" + ("" if term.value is None else repr(term.value))


def flag_terms(term: Setting | Command) -> str:
    if isinstance(term, Command):
        return f"'{term.name}'"
    flag = "-n" if term.name == "n" else "--" + term.name.rstrip("_").replace("_", "-")
    return flag if term.value is None or term.value is True else f"{flag} {term.value}"


class Message(str):
    """A template for `str.format`, with its parameters. Users' text goes in the parameters."""

    template: str
    parameters: tuple[object, ...]

    def __new__(cls, template: str, *parameters: object) -> Self:
        message = super().__new__(cls, cls._filled(template, parameters, python_terms))
        message.template, message.parameters = template, parameters
        return message

    @classmethod
    def _filled(cls, template: str, parameters: tuple[object, ...], terms: Terms) -> str:
        return template.format(*(_parameter(each, terms) for each in parameters))

    def __add__(self, other: str) -> Message:
        return Message("{}{}", self, other)

    def __radd__(self, other: str) -> Message:
        return Message("{}{}", other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.template, *self.parameters)


class Advice(Message):
    """A clause that is left out by a front end that lacks one of the settings that it names."""

    @classmethod
    def _filled(cls, template: str, parameters: tuple[object, ...], terms: Terms) -> str:
        named = [each for each in parameters if isinstance(each, Setting | Command)]
        return super()._filled(template, parameters, terms) if all(map(terms, named)) else ""


def worded(said: object, terms: Terms) -> str:
    """A message, a plain string, an error or a warning, in a front end's terms."""
    if isinstance(said, Exception):
        said = getattr(said, "message", said.args[0] if len(said.args) == 1 else said)
    if isinstance(said, Message):
        return said._filled(said.template, said.parameters, terms)
    return str(said)


def _parameter(value: object, terms: Terms) -> object:
    if isinstance(value, Setting | Command):
        return terms(value) or f"'{value.name}'"
    return worded(value, terms) if isinstance(value, Message | Exception) else value


def counted(number: int, noun: str) -> str:
    """Such as "1 cell" and "2,000 cells"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_words(parts: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """Such as "1, 2 and 3". A list of more than ``most`` is cut short."""
    *others, final = words = list(parts)
    if most and len(words) > most:
        others, final = words[: most - 1], f"{len(words) - most + 1} others"
    return f"{', '.join(others)} {last} {final}" if others else final
