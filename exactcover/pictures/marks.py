"""Marks on the sides of pieces, and regions of the board, as shapes."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from exactcover.core.labels import UNBOUNDED
from exactcover.grids import Cell, Grid
from exactcover.pictures import palette, scenes
from exactcover.pictures.lattices import Lattice, lattice_of
from exactcover.pictures.palette import Colour
from exactcover.pictures.scenes import Lines, Patch, Point, Shape, Words, text_width, threes
from exactcover.tiling.marks import Region
from exactcover.tiling.placements import Edges

SMALLEST_WORDS = 7  # pixels
_INNER = 0.36  # of the way from the middle of a cell to a side, at which the side's mark starts
_INSET = 0.05  # of a unit, between a cell's side and its mark
_TYPE = 11  # pixels
_LARGEST_TYPE = 13
_LARGEST_UNIT = 220
_LONGEST_WORD = 6  # a mark with a longer word, or with more than two, is written by its initials
_INKS = (palette.INK, palette.rgb("8a1c7c"), palette.rgb("a83200"), palette.rgb("003f8a"))


class Look(NamedTuple):
    """How a mark is shown."""

    colour: Colour
    short: str  # a few characters that no other mark has
    lines: tuple[str, ...]  # what a picture writes on it


def looks(edges: Iterable[Edges]) -> dict[str, Look]:
    """For each mark among ``edges``, in sorted order."""
    return _looks(frozenset(mark for own in edges for sides in own for mark in sides if mark))


@lru_cache(maxsize=8)
def _looks(marks: frozenset[str]) -> dict[str, Look]:
    """Marks with one stem, such as fox-head and fox-tail or A and a, are shades of one colour."""
    words = {mark: re.split(r"(?<=\w)[-_ ]+(?=\w)", mark) for mark in sorted(marks)}
    families = defaultdict(list)
    for mark, own in words.items():
        families[own[0].casefold().strip("+-'")].append(mark)
    shorts = _shortened(words)
    found = {}
    for number, (stem, family) in enumerate(families.items()):
        colour = _named_colour(stem) or palette.category(number)
        for rank, mark in enumerate(family):
            fits = len(words[mark]) <= 2 and max(map(len, words[mark])) <= _LONGEST_WORD
            shade = palette.mixed(colour, palette.PAPER, 0.55 * rank / max(1, len(family) - 1))
            found[mark] = Look(shade, shorts[mark], tuple(words[mark] if fits else [shorts[mark]]))
    return found


def _shortened(words: dict[str, list[str]]) -> dict[str, str]:
    """Initials, with a number where several marks have the same."""
    initials = {
        mark: mark if len(mark) <= 2 else "".join(word[0] for word in own[:3])
        for mark, own in words.items()
    }
    times, shorts = Counter(initials.values()), {}
    for mark, short in initials.items():
        if times[short] > 1 and short != mark:
            short = next(f"{short}{n}" for n in count(1) if f"{short}{n}" not in times)
            times[short] = 1
        shorts[mark] = short
    return shorts


def _named_colour(word: str) -> Colour | None:
    """A mark called "red" is red."""
    from PIL.ImageColor import colormap, getrgb

    return getrgb(word)[:3] if word in colormap else None


def unit_for(shown: dict[str, Look], grid: Grid) -> int:
    """The side of a square cell, in pixels, at which the marks are easy to read."""
    widest = max(
        max(len(look.lines), *(text_width(s, 1) for s in look.lines)) for look in shown.values()
    )
    room = lattice_of(grid).room
    wanted = _TYPE * widest / ((room - 2 * _INSET - _INNER * room) / 2)
    return int(min(_LARGEST_UNIT, max(wanted, (60 if grid.planar else 110) / room)))


def on_cell(
    lattice: Lattice, cell: Cell, own: Sequence[str], shown: dict[str, Look], unit: float
) -> Iterator[Shape]:
    """A band along each marked side of a cell, with the mark written on it.

    A cube has two marks more than its square has sides: first those above and below it.
    """
    room, outer = unit * lattice.room, 1 - 2 * _INSET / lattice.room  # inside the piece's outline
    x, y = middle = lattice.centres(np.array([cell]))[0] * unit
    corners = list(lattice.polygon(cell) * unit - middle)
    for mark, (_, start, end) in zip(own[-len(corners) :], threes(corners), strict=True):
        if mark:
            band = scenes.polygon([start * outer, end * outer, end * _INNER, start * _INNER])
            yield Patch((x, y), band, shown[mark].colour, palette.HOLE, 0.6, 0, mark)
            depth = (outer - _INNER) * room / 2
            yield from _written(middle + (start + end) * (outer + _INNER) / 4, shown[mark], depth)
    for mark, arrow, way in zip(own[: -len(corners)], "↑↓", (-1, 1), strict=False):
        if mark:
            at = x, y + 0.13 * way * room
            yield from _badge(at, arrow + shown[mark].short, shown[mark].colour, 0.085 * room)


def _written(at: Point, look: Look, width: float) -> Iterator[Words]:
    lines = look.lines
    size = min(
        _LARGEST_TYPE,
        0.9 * width / len(lines),
        *(0.95 * width / text_width(line, 1) for line in lines),
    )
    for number, line in enumerate(lines if size >= SMALLEST_WORDS else ()):
        y = at[1] + (number - (len(lines) - 1) / 2) * size
        yield Words((at[0], y), line, size, palette.ink_on(look.colour))


def sign(region: Region) -> str:
    """Its condition in a few characters."""
    if region.kind != "sum" or region.low == region.high:
        return region.text
    if region.high == UNBOUNDED:
        return f"≥{region.low}"
    return f"{region.low}–{region.high}" if region.low else f"≤{region.high}"


def condition(region: Region) -> str:
    """The same in words."""
    if region.kind != "sum":
        return f"all {region.kind}"
    return "sum " + sign(region).replace("≥", "at least ").replace("≤", "at most ")


def round_regions(
    lattice: Lattice, regions: Sequence[Region], layer: Cell, unit: float
) -> Iterator[Shape]:
    """A dashed line inside each region, and its sign. Regions that overlap are nested.

    ``layer`` is what a cell of this layer has before its row and column.
    """
    depths: dict[Cell, set[int]] = defaultdict(set)
    signs: list[Shape] = []
    for number, region in enumerate(regions):
        cells = [cell[-2:] for cell in region.cells if cell[:-2] == layer]
        if not cells:
            continue
        depth = next(d for d in count() if not any(d in depths[cell] for cell in cells))
        for cell in cells:
            depths[cell].add(depth)
        ink, room = _INKS[number % len(_INKS)], unit * lattice.room
        at, loops = lattice.outline(cells, unit, (0.13 + 0.07 * (depth % 4)) * room)
        sides = np.array([(a, b) for loop in loops for _, a, b in threes(loop)]) + at
        yield Lines(sides, palette.PAPER, max(2, room / 16))
        yield Lines(_dashes(sides, room / 6), ink, max(1, room / 30))
        for loop in loops:  # each part of the region has the sign, at a corner of its own
            corners = sorted(loop, key=sum)
            x, y = np.add(corners[-(depth % len(corners))], at)
            signs += _badge((x, y), sign(region), ink, 0.21 * room)
    yield from signs


def _dashes(sides: np.ndarray, length: float) -> np.ndarray:
    dashes = []
    for start, end in sides:
        shares = np.linspace(0, 1, 2 * max(1, round(np.hypot(*(end - start)) / length)) + 2)
        dashes.append((start + shares[:, None] * (end - start)).reshape(-1, 2, 2))
    return np.concatenate(dashes)


def _badge(at: Point, text: str, ink: Colour, size: float) -> list[Shape]:
    if size < SMALLEST_WORDS:
        return []
    width, height = text_width(text, size) + 0.7 * size, 1.3 * size
    corner = at[0] - width / 2, at[1] - height / 2
    box = Patch(corner, scenes.rectangle(width, height), ink, palette.PAPER, 1, 0.4 * size)
    return [box, Words(at, text, size, palette.ink_on(ink), bold=True)]
