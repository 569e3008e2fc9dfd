"""Results as text, SVG, PNG, PDF and TikZ.

A result becomes a `Figure` of charts, which say what each cell shows. From there, `texts` makes
characters, and `layout` makes a `Scene` of plain shapes, which `vector` (SVG), `raster` (PNG),
`pdf` and `tikz` each draw.

A result is a `Drawable`, which names the function that makes its figure, or several tilings.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from exactcover.core.errors import ExactCoverError

if TYPE_CHECKING:
    from exactcover.pictures.scenes import Scene

FORMATS = ("svg", "png", "pdf", "tex")


def text(result: object, colour: bool = False, *, encoding: str | None = None, **style: Any) -> str:
    """``style`` has fields of a `Style`. See `texts.written` for the rest."""
    from exactcover.pictures import figures, texts

    return texts.written(figures.figure(result, as_text=True, **style), colour, encoding)


def rendered(result: object, ending: str, **style: Any) -> bytes:
    """The file of ``result`` in one of the `FORMATS`."""
    from exactcover.pictures import figures, layout

    figure = figures.figure(result, **style)
    return encoded([layout.scene(figure)], figure.title, ending)


def encoded(pages: Sequence[Scene], title: str, ending: str, *, on_a4: bool = False) -> bytes:
    """A file in one of the `FORMATS`. SVG and PNG take one page, and only PDF goes ``on_a4``."""
    if ending == "png":
        from exactcover.pictures import raster

        return raster.png(pages[0], title)
    if ending == "pdf":
        from exactcover.pictures import pdf

        return pdf.document(pages, title, pdf.A4 if on_a4 else None)
    from exactcover.pictures import tikz, vector

    if ending == "tex":
        return tikz.document(pages, title).encode()
    return vector.svg(pages[0], title, paper=True).encode()


def notebook_svg(result: object) -> str | None:
    """``None`` for what has no picture: Jupyter then shows its ``repr``."""
    try:
        return rendered(result, "svg").decode()
    except ExactCoverError:
        return None
