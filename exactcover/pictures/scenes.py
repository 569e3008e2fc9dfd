"""A picture as plain shapes, which the writer of each format draws. Lengths are pixels."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import dist
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from exactcover.core.errors import printable
from exactcover.pictures.palette import INK, PAPER, Colour

T = TypeVar("T")
Point: TypeAlias = tuple[float, float]
Loop: TypeAlias = tuple[Point, ...]

HALF_CAPITAL = 0.36  # of the font's size: from the middle of a line down to its baseline
POINTS_PER_PIXEL = 0.75  # on paper, as in CSS
Symbol = Literal["dot", "ring", "pin", "disc", "tick", "cross", "bar"]

_STROKES = {
    "tick": [[[-0.2, 0.01], [-0.06, 0.15]], [[-0.06, 0.15], [0.2, -0.15]]],
    "cross": [[[-0.11, -0.11], [0.11, 0.11]], [[-0.11, 0.11], [0.11, -0.11]]],
    "bar": [[[0, -0.36], [0, 0.36]]],
}


class Patch(NamedTuple):
    """The area inside ``loops``, relative to ``at``. An anticlockwise loop is a hole in it."""

    at: Point
    loops: tuple[Loop, ...]
    fill: Colour
    stroke: Colour | None = None
    width: float = 1
    rounding: float = 0  # how far from a corner its curve starts
    title: str = ""


class Lines(NamedTuple):
    ends: Any  # an array indexed [line, end, x or y]
    stroke: Colour
    width: float


class Discs(NamedTuple):
    centres: Any  # an array indexed [disc, x or y]
    radius: float
    fill: Colour | None
    stroke: Colour | None = None
    width: float = 1


class Words(NamedTuple):
    """One line of text, whose capitals are centred on the height of ``at``."""

    at: Point
    text: str
    size: float
    fill: Colour = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False


class Bitmap(NamedTuple):
    """An array indexed [y, x, channel], stretched over ``size``."""

    at: Point
    size: Point
    pixels: Any


class Inset(NamedTuple):
    at: Point
    scene: Scene


Shape: TypeAlias = Patch | Lines | Discs | Words | Bitmap


@dataclass
class Scene:
    """Later shapes are drawn over earlier ones."""

    width: float
    height: float
    shapes: list[Shape | Inset] = field(default_factory=list)

    def flattened(self, x: float = 0, y: float = 0) -> Iterator[tuple[Point, Shape]]:
        """Every shape, with the origin of its coordinates."""
        for shape in self.shapes:
            if isinstance(shape, Inset):
                yield from shape.scene.flattened(x + shape.at[0], y + shape.at[1])
            else:
                yield (x, y), shape

    def words(self) -> str:
        return " ".join(shape.text for _, shape in self.flattened() if isinstance(shape, Words))

    def padded(self, margin: float) -> Scene:
        size = self.width + 2 * margin, self.height + 2 * margin
        return Scene(*size, [Inset((margin, margin), self)])


def beside(scenes: Sequence[Scene], gap: float, align: float = 0.5) -> Scene:
    """In a row. ``align`` is 0 for the top and 0.5 for the middle."""
    row = Scene(-gap if scenes else 0, max((scene.height for scene in scenes), default=0))
    for scene in scenes:
        row.shapes.append(Inset((row.width + gap, (row.height - scene.height) * align), scene))
        row.width += gap + scene.width
    return row


def stacked(scenes: Sequence[Scene], gap: float, align: float = 0.5) -> Scene:
    """In a column. ``align`` is 0 for the left and 0.5 for the middle."""
    column = Scene(max((scene.width for scene in scenes), default=0), -gap if scenes else 0)
    for scene in scenes:
        at = (column.width - scene.width) * align, column.height + gap
        column.shapes.append(Inset(at, scene))
        column.height += gap + scene.height
    return column


def wrapped(
    items: Iterable[T], width_of: Callable[[T], float], most: float, gap: float
) -> list[list[T]]:
    """Rows of ``items`` that are at most ``most`` wide, like words in a paragraph."""
    rows: list[list[T]] = []
    left = -1.0
    for item in items:
        if width_of(item) > left:
            rows.append([])
            left = most
        rows[-1].append(item)
        left -= width_of(item) + gap
    return rows


def flowed(scenes: Sequence[Scene], width: float, gap: float, leading: float) -> Scene:
    """In centred rows of at most ``width``."""
    rows = wrapped(scenes, lambda scene: scene.width, width, gap)
    return stacked([beside(row, gap) for row in rows], leading)


def polygon(corners: Any) -> tuple[Loop]:
    """The loops of a `Patch`, from an array of points."""
    return (tuple(map(tuple, np.asarray(corners).tolist())),)


def around(points: Any, shapes: Iterable[Shape]) -> Scene:
    """``shapes``, in the smallest scene that holds an array of ``points``."""
    points = np.reshape(points, (-1, 2))
    (left, top), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
    return Scene(width, height, [Inset((-left, -top), Scene(0, 0, list(shapes)))])


def rectangle(width: float, height: float) -> tuple[Loop]:
    return (((0, 0), (width, 0), (width, height), (0, height)),)


def line(text: str, size: float, fill: Colour = INK, bold: bool = False) -> Scene:
    width = text_width(text, size) * (1.08 if bold else 1)
    return Scene(width, 1.4 * size, [Words((0, 0.7 * size), text, size, fill, "start", bold)])


def paragraph(text: str, size: float, width: float) -> Scene:
    rows = wrapped(text.split(), lambda word: text_width(word, size), width, text_width(" ", size))
    return stacked([line(" ".join(words), size) for words in rows], 0.08 * size, align=0)


def text_width(text: str, size: float) -> float:
    """About the width of ``text`` in Helvetica, and seldom less."""
    return size * sum(map(_char_width, one_line(text)))


def _char_width(char: str) -> float:
    if char in " .,:;!'|()[]/-ijltfrI":
        return 0.31
    if char in "mwMW%@" or unicodedata.east_asian_width(char) in "WF":
        return 0.95
    return 0.71 if char.isupper() else 0.56


def one_line(text: str) -> str:
    """Users' text with nothing in it that a terminal or an XML parser would act on."""
    return printable(text).replace("\n", "\\n")


def decimal(value: float) -> str:
    """To two places, as files write lengths."""
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def threes(loop: Sequence[Any]) -> Iterator[Any]:
    """Each point of a closed loop, between the one before it and the one after."""
    return zip([loop[-1], *loop[:-1]], loop, [*loop[1:], loop[0]], strict=True)


def curves(loop: Loop, rounding: float) -> Iterator[tuple[Point, Point, Point]]:
    """For each corner: where its curve starts, the corner, and where the curve ends."""

    def towards(corner: Point, other: Point) -> Point:
        share = min(0.5, rounding / (dist(corner, other) or 1))
        (x, y), (far_x, far_y) = corner, other
        return x + (far_x - x) * share, y + (far_y - y) * share

    return ((towards(b, a), b, towards(b, c)) for a, b, c in threes(loop))


def symbols(symbol: Symbol, centres: Any, room: float, colour: Colour) -> list[Shape]:
    """``symbol`` at each of ``centres``, for a cell ``room`` wide: no picture needs its colours."""
    pen = max(0.8, room / 26)
    match symbol:
        case "dot":
            return [Discs(centres, 0.1 * room, colour)]
        case "ring":
            return [Discs(centres, 0.14 * room, None, colour, pen)]
        case "pin":
            return [Discs(centres, 0.1 * room, colour, PAPER, pen)]
        case "disc":
            return [Discs(centres, 0.13 * room, colour, INK, 0.8)]
    ends = centres[:, None, None] + np.array(_STROKES[symbol]) * room
    return [Lines(ends.reshape(-1, 2, 2), colour, pen * (1.3 if symbol == "cross" else 2.2))]
