"""What has a name: `load` reads a file or the library, and `pieces` and `puzzles` list theirs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from exactcover.core.errors import InvalidInput
from exactcover.core.messages import Message, Setting
from exactcover.core.run import Run
from exactcover.questions.declaration import PICTURES, Input, Option, question
from exactcover.questions.results import Fields, Plain, Result

if TYPE_CHECKING:
    from exactcover.core.problem import Problem
    from exactcover.grids import Shape
    from exactcover.questions.save import Writer
    from exactcover.tiling.puzzle import Changes, Puzzle
    from exactcover.tiling.tilings import Tiling

_MORE = """
Any order works (octominoes, 7-cubes), also with one-sided- or fixed- in front; so do
monomino, domino, lozenge, one member (L-tromino, hexomino-7) and a block (2x3, 1x2x4).
'exactcover pieces NAME' draws them."""
_NAME = Input((), usage="[NAME]", read=lambda load, names: names)


@overload
def load(
    path: str | os.PathLike[str],
    *,
    kind: Literal["yaml", "board", "burrtools", "polycube"],
    **keys: Unpack[Changes],
) -> Puzzle: ...
@overload
def load(
    path: str | os.PathLike[str], *, kind: Literal["dlx", "matrix", "orlib"], **keys: Any
) -> Problem: ...
@overload
def load(
    path: str | os.PathLike[str],
    *,
    kind: str | None = None,
    secondary: Iterable[int | str] = (),
    costs: int | str | None = None,
    ignore: Iterable[int | str] = (),
    header: int | None = None,
    decimal: str | None = None,
    **keys: Any,
) -> Puzzle | Problem: ...
def load(
    path: str | os.PathLike[str],
    *,
    kind: str | None = None,
    secondary: Iterable[int | str] = (),
    costs: int | str | None = None,
    ignore: Iterable[int | str] = (),
    header: int | None = None,
    decimal: str | None = None,
    **keys: Any,
) -> Puzzle | Problem:
    """The `Puzzle` or `Problem` in a file, or the library's puzzle of that name.

    ``kind`` names the format, such as "dlx". ``secondary`` are a matrix's secondary columns, and
    ``costs`` is its column of costs. ``ignore``, ``header`` and ``decimal`` say how to read
    a table, as their flags do. ``keys`` override a puzzle's own.
    """
    from exactcover.formats import sources

    return sources.read(
        path, kind, secondary=secondary, costs=costs, ignore=ignore, header=header, decimal=decimal
    ).subject(keys)


def pieces(name: str | Puzzle) -> dict[str, str]:
    """The piece or the set called ``name``, or a puzzle's own, each drawn as ``shape`` takes it."""
    from exactcover.tiling import catalogue, drawings, values
    from exactcover.tiling.puzzle import Puzzle

    if isinstance(name, Puzzle):
        return {piece.name: drawings.one_line(piece.shape, name.grid) for piece in name.pieces}
    grid = catalogue.home(values.text(name, "a piece's name"))
    members = catalogue.named(name, grid)
    return {member: drawings.one_line(shape, grid) for member, (shape, *_) in members.items()}


def puzzles() -> list[str]:
    """The names of the library's puzzles, which `load` takes in place of a file."""
    from exactcover.formats import library

    return library.names()


@question(_NAME, "NAME prints that puzzle's file. It works wherever a file does.")
def show_puzzles(run: Run, name: str | None = None) -> Result[None]:
    """The library, or the file of the puzzle called ``name``."""
    from exactcover.formats import library, puzzle_files

    if name is not None:
        text = library.text(name)
        return Plain(run, None, {"puzzle": puzzle_files.read_keys(text)}, text.rstrip())
    titles = library.titles()
    width = max(map(len, titles), default=0)
    listed = [{"name": each, "title": title} for each, title in titles.items()]
    table = "\n".join(f"{each:{width}}  {title}" for each, title in titles.items())
    return Plain(run, None, {"puzzles": listed}, table)


@question(
    _NAME,
    "NAME is a piece, a set, a puzzle file or a library puzzle. With none, it lists the sets.",
    out=Option("Draw them in a .svg, .png, .pdf or .tex file.", "FILE", endings=PICTURES),
)
def show_pieces(run: Run, name: str | None = None) -> Result[None]:
    """The usual sets, or the pieces of the set or the puzzle called ``name``."""
    from exactcover.tiling import catalogue

    if name is None:
        if run.output.out is not None:
            raise InvalidInput(Message("{} draws the pieces of a NAME", Setting("out")))
        sets = [(each, catalogue.home(each).name, len(pieces(each))) for each in catalogue.SETS]
        listed = [{"name": each, "grid": grid, "pieces": size} for each, grid, size in sets]
        table = "\n".join(f"{each:18} {size:4} on the {grid} grid" for each, grid, size in sets)
        return Plain(run, None, {"sets": listed}, f"{table}\n{_MORE}")
    if puzzle := _puzzle_called(name):
        return Pieces(run, puzzle, with_copies=True)
    return Pieces(run, _with_pieces(name), with_copies=False)


class Pieces(Result[None]):
    """The pieces of a puzzle. A piece with several shapes is drawn in each."""

    def __init__(self, run: Run, puzzle: Puzzle, with_copies: bool) -> None:
        super().__init__(run, None)
        self._puzzle, self._with_copies = puzzle, with_copies

    def fields(self) -> Fields:
        entries = []
        for piece in self._puzzle.pieces:
            entry = {"name": piece.name, **self._keys(piece.shape)}
            entry |= {"shapes": list(map(self._keys, piece.faces))} if piece.others else {}
            entry |= {"copies": piece.copies} if self._with_copies or piece.is_limited else {}
            entries.append(entry | ({"paint": piece.paint} if piece.paint else {}))
        return {"grid": self._puzzle.grid.name, "pieces": entries}

    def text(self) -> str:
        return self.drawn(self._sheet(), captions=self._captions())

    def save(self, writer: Writer) -> None:
        writer.save(self._sheet(), captions=self._captions())

    def _keys(self, face: Shape) -> dict[str, Any]:
        from exactcover.tiling import drawings, marks

        grid = self._puzzle.grid
        return {"shape": drawings.one_line(face, grid), **marks.keys_of(face, grid)}

    def _captions(self) -> Sequence[str]:
        return [
            f"or {piece.name}"
            if number
            else piece.name + f" ×{piece.copies}" * (piece.copies not in ("1", "any"))
            for piece in self._puzzle.pieces
            for number in range(len(piece.faces))
        ]

    def _sheet(self) -> list[Tiling]:
        """Each shape on a board of its own outline and colours."""
        from exactcover.pictures import palette
        from exactcover.tiling.placements import placements_of
        from exactcover.tiling.puzzle import Puzzle
        from exactcover.tiling.tilings import Tiling

        grid, sheet = self._puzzle.keys.get("grid", self._puzzle.grid.name), []
        for number, piece in enumerate(self._puzzle.pieces):
            paint = palette.code(palette.of_face(piece, number)) if piece.others else piece.paint
            for face in piece.faces:
                entry = {"name": piece.name, "paint": paint or None, **self._keys(face)}
                legend = {"colours": "".join(sorted(set(face.colours)))}
                alone = Puzzle(entry["shape"], [entry], grid=grid, legend=legend)
                (placement,) = placements_of(piece.name, alone.board.cells[None])
                sheet.append(Tiling(alone, [placement.marked(face.edges, face.numbers)]))
        return sheet


def _with_pieces(name: str) -> Puzzle:
    from exactcover.tiling import board_specs, catalogue
    from exactcover.tiling.puzzle import Puzzle

    block = board_specs.parse(name) if re.fullmatch(r"[\d\sx×]+", name.casefold()) else None
    if block and not any(block.steps):
        grid = block.grids()[0]
    else:
        catalogue.named(name, grid := catalogue.home(name))  # refuses what depends on a board
    return Puzzle("1x1", [{"name": name}], grid=grid.name)


def _puzzle_called(name: str) -> Puzzle | None:
    """The catalogue comes first: soma is a set of pieces as well as a library puzzle."""
    from exactcover.formats import library
    from exactcover.tiling.subjects import puzzle_of

    if not (os.path.isfile(name) or library.path(name) or name == "-" or "." in name):
        return None
    try:
        pieces(name)
    except InvalidInput:
        return puzzle_of(load(name), "pieces")
    return None
