"""Challenge cards on sheets to print and cut up, and their answers on sheets of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from exactcover.pictures import layout, marks, palette, scenes
from exactcover.pictures.charts import Chart, Mark
from exactcover.pictures.places import short_names
from exactcover.pictures.scenes import Inset, Patch, Scene
from exactcover.pictures.tilings import TilingChart
from exactcover.tiling.tilings import Card, Tiling

_PAGE = 700, 1026  # pixels: A4 inside its margins
_LEAST_WIDTH = 310  # of a card's contents, so that two cards fill a page's width
_PADDING = 16
_PIECE_UNIT = 9  # the side of a cell in the pieces to place
_TYPE = 12


class _Position(TilingChart):
    """The card's pieces with their letters, so that a print needs no colours."""

    def marks(self) -> list[Mark]:
        return [mark for mark in Chart.marks(self) if mark.symbol != "pin"]


def sheets(cards: Sequence[Card], *, answers: bool = False, paged: bool = False) -> list[Scene]:
    """Cards of one size in a table: on one sheet, or ``paged`` on as many as A4 takes."""
    charts = [
        TilingChart(card.tiling) if answers else _Position(Tiling(card.puzzle, card.given))
        for card in cards
    ]
    boards = layout.boards(charts, sheet=True)
    faces = [
        _face(card, board, f"{'Answer' if answers else 'Card'} {number}", not answers)
        for number, (card, board) in enumerate(zip(cards, boards, strict=True), 1)
    ]
    width = max(face.width for face in faces) + 2 * _PADDING
    height = max(face.height for face in faces) + 2 * _PADDING
    columns = max(1, int(_PAGE[0] // width))
    rows = max(1, int(_PAGE[1] * max(1, width / _PAGE[0]) // height))  # a wide page is shrunk
    frame = Patch((0, 0), scenes.rectangle(width, height), palette.PAPER, palette.RIM)
    framed = [Scene(width, height, [frame, Inset((_PADDING, _PADDING), face)]) for face in faces]
    lines = [scenes.beside(framed[at : at + columns], 0) for at in range(0, len(framed), columns)]
    rows = rows if paged else len(lines)
    pages = (lines[at : at + rows] for at in range(0, len(lines), rows))
    return [scenes.stacked(page, 0, align=0).padded(1 if paged else 14) for page in pages]


def _face(card: Card, board: Scene, title: str, with_pieces: bool) -> Scene:
    width = max(_LEAST_WIDTH, board.width)
    name = scenes.line(title, 15, bold=True)
    level = scenes.line(f"difficulty {card.difficulty:,}", _TYPE, palette.FAINT)
    heading = scenes.beside([name, level], width - name.width - level.width)
    pieces = [scenes.flowed(_to_place(card), width, 9, 6)] if with_pieces else []
    return scenes.stacked([heading, board, *pieces], 6)


def _to_place(card: Card) -> list[Scene]:
    """The pieces still to place. For a range of copies it shows only the upper bound."""
    puzzle, placed = card.puzzle, Counter(placement.piece for placement in card.given)
    looks, shown = Chart(puzzle).looks, []
    unit = _PIECE_UNIT * (2 if "numbers" in puzzle.features else 1)
    unit = marks.unit_for(looks, puzzle.grid) * 3 // 4 if looks and puzzle.grid.planar else unit
    for number, piece in enumerate(puzzle.pieces):
        if (left := piece.high - placed[piece.name]) > 0:
            colour = palette.of_face(piece, number)
            faces = [layout.piece(puzzle.grid, face, colour, unit, looks) for face in piece.faces]
            swatch = scenes.beside(faces, 4)
            amount = f"×{left}" if left > 1 else ""
            if piece.low < piece.high:
                amount = f"up to {left}" if left < puzzle.board.size else "any number"
            letter = short_names(puzzle)[number] if len(puzzle.pieces) > 1 else ""
            caption = scenes.line(f"{letter} {amount}".strip(), _TYPE, palette.FAINT)
            shown.append(scenes.beside([caption, swatch], 2))
    return shown
