"""The colours of every picture. They stay distinct under the common kinds of colour blindness."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from exactcover.tiling.pieces import Piece

Colour = tuple[int, ...]  # red, green and blue
Colours = NDArray[np.uint8]  # one colour a row


def rgb(code: str) -> Colour:
    return tuple(bytes.fromhex(code))


def code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


PAPER = rgb("ffffff")
INK = rgb("22272e")
FAINT = rgb("6a717b")
RIM = rgb("a8a293")
TRAY = rgb("dcd7ca")
BARE = rgb("f7f5ef")
HOLE = rgb("3a4049")
GIVEN = rgb("c3c7cd")

# Okabe and Ito's seven colours, then five chosen to stay as far from the rest.
_PIECES = "56b4e9 e69f00 009e73 f0e442 0072b2 d55e00 cc79a7 b0e6ff 7e1e73 cfffa3 4639a0 acbbaa"
PIECES = tuple(map(rgb, _PIECES.split()))
TONES = 7  # for pieces that only have to differ from their neighbours
SKY, ORANGE, GREEN, YELLOW, BLUE, RED = PIECES[:6]

TWO_WAYS = (BLUE, rgb("7fbde3"), rgb("f5f0e6"), rgb("f2b560"), RED)
AMOUNTS = (rgb("f7fbfd"), rgb("a6d4ef"), rgb("3f9ad2"), rgb("0a4a80"))
LEVELS = (rgb("5c1a4b"), rgb("c2453a"), rgb("f0a73e"), rgb("f9efd2"))
HEIGHTS = tuple(map(rgb, ("46327e", "365c8d", "277f8e", "1fa187", "4ac16d", "a0da39", "fde725")))


def category(number: int) -> Colour:
    """The colour of a category. After twelve they repeat, lighter and darker in turn."""
    lap, place = divmod(number, len(PIECES))
    share = 0.45 - 0.1 * ((lap - 1) // 2 % 3) if lap else 0
    return mixed(PIECES[place], PAPER if lap % 2 else INK, share)


def of_piece(piece: Piece, number: int) -> Colour:
    """Its paint, or else the colour for its ``number`` in the puzzle."""
    return rgb(piece.paint[1:]) if piece.paint else category(number)


def is_neutral(piece: Piece) -> bool:
    """A flat piece with marks on its sides leaves the colours to those, unless it is painted."""
    return bool(piece.shape.edges) and piece.grid.planar and not piece.paint


def of_face(piece: Piece, number: int) -> Colour:
    """Its colour where its marks are drawn on it."""
    return PAPER if is_neutral(piece) else of_piece(piece, number)


def categories(numbers: Any) -> Colours:
    table = [category(number) for number in range(int(numbers.max(initial=0)) + 1)]
    colours: Colours = np.array(table, np.uint8)[numbers]
    return colours


def is_dark(colour: Any) -> Any:
    """For one colour, or for three arrays of channels."""
    red, green, blue = colour
    return 0.299 * red + 0.587 * green + 0.114 * blue < 125


def ink_on(colour: Colour) -> Colour:
    """A text colour that is readable on this background."""
    return PAPER if is_dark(colour) else INK


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """``colour`` with a ``share`` of ``other`` in it."""
    return tuple(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


def along(stops: Sequence[Colour], shares: Any) -> Colours:
    """The colour at each of ``shares``, from 0 to 1, of the way through evenly spaced stops."""
    at = np.linspace(0, 1, len(stops))
    channels = [np.interp(shares, at, channel) for channel in zip(*stops, strict=True)]
    return np.column_stack(channels).round().astype(np.uint8)
