"""A scene as TikZ. The file compiles by itself, and a document that loads TikZ can input it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import dist

import numpy as np

from exactcover.core.errors import Unsupported
from exactcover.pictures import scenes
from exactcover.pictures.palette import Colour, code
from exactcover.pictures.scenes import Bitmap, Discs, Lines, Patch, Point, Scene, Words, decimal

_MOST_POINTS = 100_000  # with more, pdfLaTeX runs out of its usual memory
_LINES_PER_PATH = 100  # TikZ takes quadratic time to build one path
_TYPE = 10  # points: all text is scaled from this size, which every installation has
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_ESCAPES = (
    {char: f"\\{char}" for char in "#%&{}"}
    | {char: f"{{\\ttfamily\\char{ord(char)}}}" for char in '\\^~_$|"`'}
    | {"<": "$<$", ">": "$>$", "-": "-{}", "−": "$-$", "×": "$\\times$", "·": "$\\cdot$"}
    | {"≤": "$\\le$", "≥": "$\\ge$", "→": "$\\to$", "←": "$\\gets$", "…": "\\ldots{}", "–": "--{}"}
    | {"≠": "$\\ne$", "↑": "$\\uparrow$", "↓": "$\\downarrow$"}
)
_ACCENTED = (
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"  # LaTeX's own fonts have them
)

_DOCUMENT = """\
% {title}
% Compile this file by itself, or \\input it in a document that has \\usepackage{{tikz}}.
\\ifdefined\\tikzpicture
  \\def\\exactcoverend{{}}%
\\else
  \\documentclass{{article}}
  \\usepackage[papersize={{{width}bp,{height}bp}},margin=0pt]{{geometry}}
  \\usepackage{{tikz}}
  \\def\\exactcoverend{{\\end{{document}}}}
  \\begin{{document}}\\pagestyle{{empty}}\\parindent=0pt
\\fi
{pictures}
\\exactcoverend
"""
_PICTURE = """\
\\begin{{tikzpicture}}[x={unit}bp, y=-{unit}bp, line cap=round, line join=round,
  every node/.style={{inner sep=0pt,
  font=\\normalfont\\sffamily\\fontsize{{{type}}}{{12}}\\selectfont}}]
{body}
\\end{{tikzpicture}}%"""


def document(pages: Sequence[Scene], title: str) -> str:
    """A picture for each page. Compiled by itself, its paper is as large as the largest."""
    return _DOCUMENT.format(
        title=scenes.one_line(title).encode("ascii", "replace").decode().replace("^", " "),
        width=decimal(max(page.width for page in pages) * scenes.POINTS_PER_PIXEL + 1),
        height=decimal(max(page.height for page in pages) * scenes.POINTS_PER_PIXEL + 1),
        pictures="\n\\newpage\\noindent\n".join(map(_picture, pages)),
    )


def _picture(scene: Scene) -> str:
    lines, n_points = [], 0
    for origin, shape in scene.flattened():
        for line in _commands(origin, shape):
            lines.append(line)
            if (n_points := n_points + line.count("(")) > _MOST_POINTS:
                raise Unsupported("this picture is too large for TeX's memory: write a .pdf file")
    used = dict.fromkeys(re.findall("=ec([0-9A-F]{6})", " ".join(lines)))
    colours = [f"\\definecolor{{ec{name}}}{{HTML}}{{{name}}}" for name in used]
    frame = f"\\useasboundingbox (0,0) rectangle {_point((0, 0), (scene.width, scene.height))};"
    body = "\n".join([*colours, frame, *lines])
    return _PICTURE.format(unit=scenes.POINTS_PER_PIXEL, type=_TYPE, body=body)


def _commands(origin: Point, shape: scenes.Shape) -> Iterator[str]:
    match shape:
        case Patch(at, loops, fill, stroke, width, rounding):
            origin = origin[0] + at[0], origin[1] + at[1]
            options = _paint(fill, stroke, width)
            if rounding and loops:
                shortest = min(dist(a, b) for loop in loops for a, b, _ in scenes.threes(loop))
                options += f", rounded corners={_length(min(rounding, shortest / 2))}"
            paths = [" -- ".join(_point(origin, p) for p in loop) for loop in loops]
            yield f"\\path[{options}] {' '.join(f'{path} -- cycle' for path in paths)};"
        case Lines(ends, stroke, width):
            lines = [f"{_point(origin, a)} -- {_point(origin, b)}" for a, b in ends.tolist()]
            for start in range(0, len(lines), _LINES_PER_PATH):
                path = " ".join(lines[start : start + _LINES_PER_PATH])
                yield f"\\path[{_paint(None, stroke, width)}] {path};"
        case Discs(centres, radius, fill, stroke, width):
            options, size = _paint(fill, stroke, width), _length(radius)
            for centre in centres.tolist():
                yield f"\\path[{options}] {_point(origin, centre)} circle ({size});"
        case Words((x, y), text, size, fill, anchor, bold):
            scale = decimal(size * scenes.POINTS_PER_PIXEL / _TYPE)
            options = f"anchor={_ANCHORS[anchor]}, scale={scale}, text={_colour(fill)}"
            place = _point(origin, (x, y + scenes.HALF_CAPITAL * size))
            content = "\\bfseries " * bold + "".join(map(_escaped, scenes.one_line(text)))
            yield f"\\node[{options}] at {place} {{{content}}};"
        case Bitmap():
            yield from _pixels(origin, shape)


def _pixels(origin: Point, bitmap: Bitmap) -> Iterator[str]:
    """A rectangle for each run of one colour, outlined so that no seam shows."""
    pixels = np.asarray(bitmap.pixels)
    width, height = bitmap.size[0] / pixels.shape[1], bitmap.size[1] / pixels.shape[0]
    origin = origin[0] + bitmap.at[0], origin[1] + bitmap.at[1]
    for y, row in enumerate(pixels):
        x = 0
        for colour, run in groupby(row.tolist()):
            corner = _point(origin, (x * width, y * height))
            x += len(list(run))
            options = _paint(colour, colour, 0.3)
            far = _point(origin, (x * width, (y + 1) * height))
            yield f"\\path[{options}] {corner} rectangle {far};"


def _paint(fill: Colour | None, stroke: Colour | None, width: float) -> str:
    options = [f"fill={_colour(fill)}"] if fill else []
    if stroke:
        options += [f"draw={_colour(stroke)}", f"line width={_length(width)}"]
    return ", ".join(options)


def _colour(colour: Colour) -> str:
    return f"ec{code(colour)[1:].upper()}"


def _escaped(char: str) -> str:
    """Users' text, escaped for TeX. pdfLaTeX shows a character that it lacks as a code point."""
    if char in _ESCAPES:
        return _ESCAPES[char]
    if char.isascii() or char in _ACCENTED:
        return char
    return f"{{\\ifdefined\\Umathcode {char}\\else[U+{ord(char):04X}]\\fi}}"


def _point(origin: Point, point: Point) -> str:
    return f"({decimal(origin[0] + point[0])},{decimal(origin[1] + point[1])})"


def _length(pixels: float) -> str:
    return f"{decimal(pixels * scenes.POINTS_PER_PIXEL)}bp"
