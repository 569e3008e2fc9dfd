"""What the checker is told, and how it reads the untrusted values of an answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple, Protocol, TypeAlias

Cell: TypeAlias = tuple[int, ...]
Placement: TypeAlias = tuple[str, tuple[Cell, ...]]  # a piece's name, and sorted cells
# For each cell of a placement, the mark on each of its sides; and its number. Either may be empty.
Shown: TypeAlias = tuple[tuple[tuple[str, ...], ...], tuple[int, ...]]
Name: TypeAlias = Any  # of an item or an option: a number, or nested tuples of numbers and text

_MOST_DIGITS = 4000
_WHOLE = re.compile(rf"-?[0-9]{{1,{_MOST_DIGITS}}}")
_HUGE = 10**_MOST_DIGITS


class Rejected(Exception):
    """The answer is not right. The message says why."""


class Limits(Protocol):
    """Each method raises if the work must stop."""

    def check(self) -> None: ...
    def reserve(self, size: int, what: str) -> None: ...


class Document:
    """An object of an answer's JSON. A field that is missing, or of a wrong type, is rejected.

    It notes which fields are ``read``, so that the others can be named.
    """

    def __init__(self, fields: object) -> None:
        self.fields = fields if isinstance(fields, dict) else {}
        self.read: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def __getitem__(self, key: str) -> Any:
        if key not in self.fields:
            raise Rejected(f"the field '{key}' is missing")
        self.read.add(key)
        return self.fields[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def whole(self, key: str, least: int = 0, most: int | None = None) -> int:
        return bounded(self[key], f"'{key}'", least, most)

    def listed(self, key: str, length: int | None = None) -> Sequence[Any]:
        return listed(self[key], f"'{key}'", length)

    def wholes(self, key: str, length: int | None = None) -> tuple[int, ...]:
        return wholes(self[key], f"'{key}'", length)

    def entries(self, key: str) -> Iterator[Document]:
        return map(Document, self.listed(key))

    def flag(self, key: str) -> bool:
        if not isinstance(value := self[key], bool):
            raise Rejected(f"'{key}' is neither true nor false")
        return value


class Face(NamedTuple):
    """A shape of a piece, in one orientation."""

    shape: Mapping[Cell, str]  # each cell's colour, or ""
    edges: Mapping[tuple[Cell, Cell], str] = {}  # the mark of a cell toward a place beside it
    numbers: Mapping[Cell, int] = {}


class Period(NamedTuple):
    """A grid of the puzzle's own. Points are x + iy, and corners go clockwise as drawn."""

    cells: tuple[tuple[Cell, tuple[complex, ...]], ...]  # each place in row 1, with its corners
    # To the next row, and along the row: each as a shift of the drawing, and in the plane.
    translations: tuple[tuple[Cell, complex], ...]


class Piece(NamedTuple):
    name: str
    faces: Sequence[Face]  # each copy takes one of them
    low: int
    high: int | None  # None is any number
    orientations: str  # "all", "rotations" or "fixed"
    within: frozenset[Cell] | None
    covers: frozenset[Cell]
    groups: Sequence[tuple[int, int]] = ()  # of an assembly: each one's number, and copies in it
    value: int = 0
    any_cells: int = 0  # with no faces, it is every connected set of so many cells


class Puzzle(NamedTuple):
    """The board is every place from 1 to ``extent`` that is not ``missing``."""

    grid: str
    extent: tuple[int, ...]
    missing: frozenset[Cell]
    optional: frozenset[Cell] | None  # None is every cell
    colours: Mapping[Cell, str]
    wrap: tuple[int, ...]  # the axes whose ends are joined
    pieces: Sequence[Piece]
    given: Sequence[Placement]
    leave: Sequence[Sequence[Cell]]  # disjoint groups, each with exactly one open cell
    rules: frozenset[str]
    where: Callable[[Placement, Shown], object] | None
    flip: bool = False  # whether the columns join with the rows upside down
    given_shown: Sequence[Shown] = ()  # for each given placement
    match: frozenset[tuple[str, str]] = frozenset()  # each pair of marks, in both orders
    border: str = ""
    # Each has its cells; "sum", "equal" or "different"; and the two ends of a sum.
    regions: Sequence[tuple[Sequence[Cell], str, int, int | None]] = ()
    period: Period | None = None  # if the grid is its own
    parts: tuple[int, int | None] | None = None  # bounds on the number of all pieces together

    def meets(self, one: str, other: str) -> bool:
        return (one, other) in self.match or (one == other and one not in dict(self.match))

    @property
    def has_marks(self) -> bool:
        return any(face.edges or face.numbers for piece in self.pieces for face in piece.faces)


class Side(NamedTuple):
    """The lengths ``first``, ``first + step``, ``first + 2 * step``, ...; one if ``step`` is 0."""

    first: int
    step: int = 0


class Family(NamedTuple):
    """The boxes with ``sides`` for N = 0, 1, 2, ..., none empty, and all else as in ``puzzle``."""

    puzzle: Puzzle
    sides: Sequence[Side]
    removed: Sequence[Sequence[Side]]  # cells, whose coordinates may grow with N too


class Option(NamedTuple):
    name: Name
    items: Sequence[Name]  # those that it uses without a colour
    coloured: Sequence[tuple[Name, int]] = ()


class System(NamedTuple):
    """An exact cover problem. Only an item bounded 0..1 takes colours."""

    bounds: Mapping[Name, tuple[int, int | None]]
    options: Sequence[Option]  # in the order of their names
    given: Sequence[Name]  # options that every solution has
    item_text: Callable[[Name], str]
    option_text: Callable[[Name], str]
    costs: Mapping[Name, Fraction] | None = None  # of the options
    rounds: bool = False  # whether a total cost is written as the nearest float


@contextmanager
def within(part: str) -> Iterator[None]:
    """A rejection in the block names this ``part`` of the answer."""
    try:
        yield
    except Rejected as error:
        raise Rejected(f"{part}: {error}") from None


def whole(value: object, what: str) -> int:
    """An integer, written as a JSON number or in decimal digits."""
    if type(value) is int and -_HUGE < value < _HUGE:
        return value
    if isinstance(value, str) and _WHOLE.fullmatch(value):
        return int(value)
    if isinstance(value, Integral) and not isinstance(value, int):  # such as NumPy's
        return whole(int(value), what)
    raise Rejected(f"{what} is not a whole number")


def bounded(value: object, what: str, least: int, most: int | None) -> int:
    if bounds := broken(number := whole(value, what), least, most):
        raise Rejected(f"{what} is {brief(number)}, and it must be {bounds}")
    return number


def listed(value: object, what: str, length: int | None = None) -> Sequence[Any]:
    if not isinstance(value, (list, tuple)) or length not in (None, len(value)):
        raise Rejected(f"{what} is not a list" + (f" of {length} values" if length else ""))
    return value


def wholes(value: object, what: str, length: int | None = None) -> tuple[int, ...]:
    part = f"a part of {what}"
    return tuple([whole(x, part) for x in listed(value, what, length)])


def name_of(value: object, depth: int = 3) -> Name:
    """Lists as tuples. True and 1.0 would pass for 1 in a dictionary, so they are refused."""
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)) and depth:
        return tuple([name_of(part, depth - 1) for part in value])
    return whole(value, "a part of an item or an option")


def cells_text(cells: Sequence[Cell]) -> str:
    shown = " ".join("(" + ",".join(map(str, cell)) + ")" for cell in cells[:12])
    return shown + " ..." * (len(cells) > 12)


def brief(value: object) -> str:
    """An untrusted value, fit for a message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an enormous integer, or endless nesting
        text = "..."
    return text if len(text) <= 80 else text[:77] + "..."


def broken(number: int, low: int, high: int | None) -> str:
    """The bounds in words, if ``number`` is outside them."""
    if high is None:
        return f"at least {low}" if number < low else ""
    if low <= number <= high:
        return ""
    return f"exactly {low}" if low == high else f"from {low} to {high}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
