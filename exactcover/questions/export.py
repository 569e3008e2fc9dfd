"""Files for other programs: `export` for solvers, and `make` for laser cutters and 3D printers."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Unpack

from exactcover.core.errors import InvalidInput, Unsupported
from exactcover.core.run import Limits, ProblemLimits, Run
from exactcover.questions.declaration import PIECE_KEYS, SUBJECT, Input, Option, question
from exactcover.questions.results import Fields, Parts, Plain, Result, some
from exactcover.questions.save import Writer

if TYPE_CHECKING:
    from exactcover.tiling.puzzle import Puzzle
    from exactcover.tiling.subjects import Subject

_LINES = 5000  # in one part
_TO = Option(
    "Knuth's, DIMACS, CPLEX LP or .xmpuzzle.", "format", choices=("dlx", "cnf", "lp", "burrtools")
)
_PATH = Option("A .svg to cut, or a .stl to print.", "FILE", flag="out")
_CELL = Option("A cell's side. Default: 20mm.", "LENGTH")
_GAP = Option("Between pieces. Default: 0.2mm.", "LENGTH")
_THICKNESS = Option("Of flat pieces in STL. Default: half a cell.", "LENGTH")


@question(
    SUBJECT,
    "Its solutions are the tilings, one to one. Comments say which placement each option is.",
    out=Option("Write here, and not to standard output.", "FILE"),
)
def export(
    run: Run, subject: Subject, to: Annotated[str, _TO], **settings: Unpack[ProblemLimits]
) -> Result[str]:
    """The text of a file for another solver. ``to`` is "dlx", "cnf", "lp" or "burrtools"."""
    from exactcover.formats.export import WRITERS

    if "weight" in getattr(subject, "features", ()):
        raise Unsupported("export does not honour weight: these formats have no place for it")
    run.report.explain("no engine is asked: the input is only translated")
    return Exported(run, WRITERS[to](subject, run.report))


class Exported(Result[str]):
    """Lines that are made as they are read."""

    def __init__(self, run: Run, lines: Iterator[str]) -> None:
        super().__init__(run, "")
        self._lines = lines

    @property
    def value(self) -> str:
        return b"".join(self._parts()).decode()

    def fields(self) -> Fields:
        return {} if self.output.out else {"text": self.value}

    def save(self, writer: Writer) -> None:
        writer.write(self._parts())

    def shown(self) -> Parts:
        return super().shown() if self.output.json else self._parts()

    def _parts(self) -> Generator[bytes, None, None]:
        while part := list(islice(self._lines, _LINES)):
            self.run.check()
            yield ("\n".join(part) + "\n").encode()


@question(
    Input((*PIECE_KEYS, "board", "keep", "remove", "labels"), geometric=True),
    "A length is in mm, cm or in.",
)
def make(
    run: Run,
    puzzle: Puzzle,
    path: Annotated[str | os.PathLike[str], _PATH],
    *,
    cell: Annotated[float | str, _CELL] = 20,
    gap: Annotated[float | str, _GAP] = 0.2,
    thickness: Annotated[float | str | None, _THICKNESS] = None,
    **settings: Unpack[Limits],
) -> Result[dict[str, int]]:
    """Write a .svg file to cut or a .stl file to print, and give the copies of each piece in it.

    A length is a number of millimetres, or text such as "2cm". ``cell`` is a cell's side, ``gap``
    the clearance between two pieces, and ``thickness`` that of flat pieces in a .stl file.
    """
    from exactcover.making import parts

    writer, grid = Writer(path, run), puzzle.grid
    writer.check(("svg", "stl"))
    if (is_cut := writer.ending == "svg") and not grid.planar:
        raise Unsupported(
            f"pieces on the {grid.name} grid cannot be cut from a sheet: write a .stl"
        )
    if thickness is not None and (is_cut or not grid.planar):
        raise InvalidInput("a thickness is only for flat pieces in a .stl file")
    sizes = parts.Sizes.read(cell, gap, thickness)
    copies = parts.copies(puzzle)
    run.report.explain("no engine is asked: the pieces are made whether or not they tile the board")
    if not grid.planar and any(map(parts.needs_mirroring, copies)):
        run.report.warn("the puzzle lets a piece be mirrored, which a real one cannot be")
    if is_cut:
        from exactcover.making import cutting

        writer.write(cutting.svg(puzzle, copies, sizes, run))
    else:
        from exactcover.making import printing

        for feature in sorted(puzzle.features & {"edges", "numbers"}):
            cause = f"a .stl file cannot show {feature}"
            raise Unsupported(cause + ": write a .svg" * grid.planar)
        if any(piece.shape.colours for piece in copies):
            run.report.warn("a .stl file has no colours, so the cells' colours are left out")
        writer.write(printing.stl(puzzle, copies, sizes, run))
    made, file = {piece.name: count for piece, count in copies.items()}, os.fspath(path)
    text = f"{file}: {some(sum(made.values()), 'piece')} and a tray"
    return Plain(run, made, {"file": file, "pieces": made}, text)
