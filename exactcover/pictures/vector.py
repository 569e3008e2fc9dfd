"""A scene as SVG. It has no ids, styles or scripts, so any number of them can share a page."""

from __future__ import annotations

from base64 import b64encode
from functools import lru_cache
from html import escape
from math import ceil

from exactcover.pictures import scenes
from exactcover.pictures.palette import PAPER, Colour, code
from exactcover.pictures.scenes import Bitmap, Discs, Lines, Patch, Point, Scene, Words, decimal

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def svg(scene: Scene, title: str = "", paper: bool = False) -> str:
    """By default its words are its title, and it has no background, as suits a web page."""
    title = title or scene.words()
    width, height = ceil(scene.width), ceil(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{_markup(title)}" '
        f'font-family="{_FONTS}" stroke-linecap="round" stroke-linejoin="round">',
        *([f'<rect width="{width}" height="{height}" fill="{code(PAPER)}"/>'] if paper else []),
        *map(_element, scene.shapes),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _element(shape: scenes.Shape | scenes.Inset) -> str:
    match shape:
        case Patch(at, loops, fill, stroke, width, rounding, title):
            start = f'<path d="M{_pair(at)}{_path(loops, rounding)}"{_paint(fill, stroke, width)}'
            return f"{start}><title>{_markup(title)}</title></path>" if title else f"{start}/>"
        case Lines(ends, stroke, width):
            path = "".join(f"M{_pair(start)}L{_pair(end)}" for start, end in ends.tolist())
            return f'<path d="{path}"{_paint(None, stroke, width)}/>'
        case Discs(centres, radius, fill, stroke, width):
            circles = "".join(
                f'<circle cx="{decimal(x)}" cy="{decimal(y)}" r="{decimal(radius)}"/>'
                for x, y in centres.tolist()
            )
            return f"<g{_paint(fill, stroke, width)}>{circles}</g>"
        case Words((x, y), text, size, fill, anchor, bold):
            weight = ' font-weight="bold"' if bold else ""
            return (
                f'<text x="{decimal(x)}" y="{decimal(y + scenes.HALF_CAPITAL * size)}" '
                f'font-size="{decimal(size)}" text-anchor="{anchor}" fill="{code(fill)}"{weight}>'
                f"{_markup(text)}</text>"
            )
        case Bitmap():
            return _image(shape)
        case scenes.Inset(at, scene):
            inner = "\n".join(map(_element, scene.shapes))
            return f'<g transform="translate({_pair(at)})">{inner}</g>' if any(at) else inner


def _image(bitmap: Bitmap) -> str:
    from exactcover.pictures import raster

    (x, y), (width, height) = bitmap.at, bitmap.size
    return (
        f'<image x="{decimal(x)}" y="{decimal(y)}" width="{decimal(width)}" '
        f'height="{decimal(height)}" preserveAspectRatio="none" image-rendering="pixelated" '
        f'href="data:image/png;base64,{b64encode(raster.encoded(bitmap.pixels)).decode()}"/>'
    )


@lru_cache(maxsize=1024)
def _path(loops: tuple[scenes.Loop, ...], rounding: float) -> str:
    """Relative moves, so that all copies of a shape share them."""
    parts = []
    pen = 0.0, 0.0

    def to(point: Point) -> str:  # rounded first, so that errors cannot add up along a loop
        return _pair((round(point[0], 2) - round(pen[0], 2), round(point[1], 2) - round(pen[1], 2)))

    for loop in loops:
        turns = list(scenes.curves(loop, rounding))
        for number, (start, corner, end) in enumerate(turns):
            parts.append(f"{'l' if number else 'm'}{to(start)}")
            pen = start
            if rounding:
                parts.append(f"q{to(corner)} {to(end)}")
                pen = end
        parts.append("z")
        pen = turns[0][0]
    return "".join(parts)


def _paint(fill: Colour | None, stroke: Colour | None, width: float) -> str:
    outline = f' stroke="{code(stroke)}" stroke-width="{decimal(width)}"' if stroke else ""
    return f' fill="{code(fill) if fill else "none"}"{outline}'


def _pair(point: Point) -> str:
    return f"{decimal(point[0])} {decimal(point[1])}"


def _markup(text: str) -> str:
    """Users' text for an element or an attribute."""
    return escape(scenes.one_line(text))
