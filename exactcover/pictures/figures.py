"""From a result to its figure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from itertools import islice
from math import prod
from typing import Any

from exactcover.core import limits
from exactcover.core.drawable import Drawable
from exactcover.core.errors import InvalidInput, Unsupported, unknown
from exactcover.core.problem import Problem, Solution
from exactcover.pictures import marks, sorting
from exactcover.pictures.charts import Figure, Style
from exactcover.pictures.tilings import TilingChart
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

COLOUR_BY = ("piece", "orientation", "type", "level", "height")


def check(subject: object, colour_by: str | None) -> None:
    """Validate a request for a picture early, before the result is computed."""
    if colour_by is not None and colour_by not in COLOUR_BY:
        raise unknown("colouring", colour_by, COLOUR_BY)
    if isinstance(subject, Problem | Solution):
        raise Unsupported("a picture needs a board and pieces, and this problem has no geometry")
    if isinstance(subject, Puzzle):
        sorting.check(subject, colour_by)


def figure(result: object, colour_by: str | None = None, **more: Any) -> Figure:
    """That of a `Drawable`, or a sheet of several tilings. The other arguments are a `Style`."""
    style = Style(colour_by, **more)
    if colour_by or not style.as_text:  # unlike a picture, text needs no board to draw
        check(getattr(result, "puzzle", getattr(result, "subject", result)), colour_by)
    if isinstance(result, Drawable):
        if colour_by is not None and not result.has_colourings:
            raise Unsupported(f"only tilings and heat maps can be coloured by {colour_by}")
        module, function = result.drawn_by.split(".")
        drawn: Figure = getattr(import_module(f"{__package__}.{module}"), function)(result, style)
        return drawn
    if isinstance(result, Iterable) and not isinstance(result, str | bytes):
        return _sheet(list(islice(result, limits.SHEET + 1)), colour_by, style.captions)
    hint = ": the puzzle has no tiling" if result is None else ""
    raise InvalidInput(f"there is no picture of a {type(result).__name__}{hint}")


def of_tiling(tiling: Tiling, style: Style) -> Figure:
    return _sheet([tiling], style.colour_by, [""] if style.captions is None else style.captions)


def _sheet(tilings: list[object], colour_by: str | None, captions: Sequence[str] | None) -> Figure:
    if len(tilings) > limits.SHEET:
        raise InvalidInput(f"a sheet holds at most {limits.SHEET:,} tilings: take fewer")
    captions = list(map(str, range(len(tilings)))) if captions is None else captions
    if isinstance(captions, str) or len(captions) != len(tilings):
        raise InvalidInput(f"captions is a list with one for each of the {len(tilings)} tilings")
    charts = []
    for number, (tiling, caption) in enumerate(zip(tilings, captions, strict=True)):
        if not isinstance(tiling, Tiling):
            check(tiling, None)
            raise InvalidInput(f"a sheet shows tilings, not a {type(tiling).__name__}")
        charts.append(TilingChart(tiling, colour_by, str(caption), number * (len(tiling) == 1)))
    if charts and charts[0].is_one_piece:  # no one puzzle has the marks of all the pieces
        looks = marks.looks(placement.edges for c in charts for placement in c.placements)
        for chart in charts:
            chart.looks = looks
    limits.within(sum(prod(c.board.extent) for c in charts), limits.CELLS, "cells in a picture")
    if not charts:
        return Figure("No tilings", argument="There are none to show.")
    return Figure("A tiling" if len(charts) == 1 else f"{len(charts)} tilings", charts)
