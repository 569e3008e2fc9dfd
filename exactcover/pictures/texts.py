"""A figure as text."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from textwrap import TextWrapper

from exactcover.core.errors import printable
from exactcover.grids import cell_text
from exactcover.pictures import diagrams, marks, palette
from exactcover.pictures.characters import COLUMNS, in_ascii, stencil_of, tinted
from exactcover.pictures.charts import Chart, Entry, Figure, merged
from exactcover.pictures.scenes import one_line, wrapped

_GAP = "   "
_NARROWEST_ARGUMENT = 36
_ESCAPES = re.compile("\x1b\\[[0-9;]*m")


def written(figure: Figure, colour: bool, encoding: str | None = None) -> str:
    """In characters that ``encoding`` has: by default, that of standard output."""
    lines = _section(figure.charts, colour)
    room = COLUMNS - max(map(_width, lines), default=0) - len(_GAP)
    if figure.argument and lines and room >= _NARROWEST_ARGUMENT:
        lines = _abreast([lines, paragraph(figure.argument, room)])
    elif figure.argument:
        lines += [*[""] * bool(lines), *paragraph(figure.argument)]
    for block in filter(None, [figure.details, *figure.blocks]):
        if isinstance(block, str):
            lines += ["", *(line for each in block.split("\n") for line in paragraph(each))]
        else:
            lines += ["", *_section(block, colour)]
    text = "\n".join(lines)
    try:
        text.encode(encoding or getattr(sys.stdout, "encoding", None) or "utf-8")
    except UnicodeError:
        return in_ascii(text)
    return text


def paragraph(text: str, width: int = COLUMNS, indent: str = "") -> list[str]:
    """Its later lines have twice the ``indent`` of the first."""
    wrapper = TextWrapper(width, indent, 2 * indent, break_on_hyphens=False, break_long_words=False)
    return wrapper.wrap(printable(text))


def _section(charts: Sequence[Chart], colour: bool) -> list[str]:
    """Charts side by side, in as many bands as it takes, and then their key."""
    drawn = [_block(chart, colour) for chart in charts]
    blocks, keys = [block for block, _ in drawn], [key for _, key in drawn]
    lines = blocks[0] if len(blocks) == 1 else _bands(blocks)
    regions = dict.fromkeys(region for chart in charts for region in chart.puzzle.regions)
    conditions = [f"{marks.condition(r)}: {' '.join(map(cell_text, r.cells))}" for r in regions]
    key = _key(merged(keys, most=62), colour) if any(keys) else []
    return lines + key + [line for each in conditions for line in paragraph(each)]


def _block(chart: Chart, colour: bool) -> tuple[list[str], list[Entry]]:
    """A chart under its caption, and its key."""
    stencil = stencil_of(chart.board)
    lines, key = ["(an empty board)"], chart.text_key(stencil)
    if own := chart.lines():
        lines = own
    elif chart.looks and (squares := diagrams.squares(chart, colour)):
        lines, key = squares[0], key + squares[1]
    elif sticks := diagrams.sticks(chart, colour):
        lines = sticks + diagrams.listed(chart, stencil.width)
    elif len(stencil.places):
        colours = chart.colours if colour else None
        drawn = stencil.draw(chart.cover.owners, chart.glyphs(stencil), colours, chart.barred)
        lines = drawn.split("\n") + diagrams.listed(chart, stencil.width)
    return [one_line(chart.caption)] * bool(chart.caption) + lines, key


def _bands(blocks: list[list[str]]) -> list[str]:
    bands = wrapped(blocks, lambda block: max(map(_width, block)), COLUMNS, len(_GAP))
    return [line for band in bands for line in ("", *_abreast(band))][1:]


def _abreast(blocks: list[list[str]]) -> list[str]:
    widths = [max(map(_width, block)) for block in blocks]
    return [
        _GAP.join(
            line + " " * (width - _width(line)) for line, width in zip(row, widths, strict=True)
        ).rstrip(" ")
        for row in zip_longest(*blocks, fillvalue="")
    ]


def _key(entries: list[Entry], colour: bool) -> list[str]:
    labels = []
    for entry in entries:
        sign = entry.sign
        if colour and sign and entry.colour and entry.colour != palette.BARE:
            sign = tinted(f" {sign} ", entry.colour)
        labels.append(f"{sign} {one_line(entry.label)}" if sign else one_line(entry.label))
    return list(map(_GAP.join, wrapped(labels, _width, COLUMNS, len(_GAP))))


def _width(line: str) -> int:
    plain = _ESCAPES.sub("", line)
    if plain.isascii():
        return len(plain)
    return len(plain) + sum(unicodedata.east_asian_width(char) in "WF" for char in plain)
