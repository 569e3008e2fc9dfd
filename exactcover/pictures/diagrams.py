"""Text for what one sign in each cell cannot show: marks on the sides of pieces, and sticks."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from exactcover.grids import CUBE, SQUARE, Cell, Shape, cell_text
from exactcover.grids.stick import STICK
from exactcover.pictures.characters import COLUMNS, HOLE_SHADE, JOINTS, stencil_of, tinted
from exactcover.pictures.charts import Chart, Entry
from exactcover.pictures.places import BARE, HOLE, OUTSIDE
from exactcover.pictures.scenes import one_line
from exactcover.tiling import marks

FACES = ("above", "below", "back", "right", "front", "left")  # of a cube, with row 1 at the back


def squares(chart: Chart, colour: bool) -> tuple[list[str], list[Entry]] | None:
    """Three lines to a cell, and the key for the marks that had to be shortened.

    ``None`` unless the cells are squares with marks, and fit in a line.
    """
    if chart.board.grid is not SQUARE or not any(p.edges for p in chart.placements):
        return None
    signs = [sign.strip() for sign in chart.glyphs(stencil_of(chart.board)).tolist()]
    words = [s if chart.bare[n] else chart.words.get(n, "") for n, s in enumerate(signs)]
    for first in chart.cover.firsts[chart.cover.given].tolist():
        words[first] += "*"
    tag = max(1, *map(len, words))
    for is_short in (False, True):
        names = {m: one_line(look.short if is_short else m) for m, look in chart.looks.items()}
        side = max(map(len, names.values()))
        if (2 * side + tag + 3) * chart.board.extent[1] < COLUMNS:
            break
    else:
        return None

    def written(mark: str, pad: Callable[[str, int], str], width: int) -> str:
        text = pad(names.get(mark, ""), width)
        return tinted(text, chart.looks[mark].colour) if colour and mark else text

    marked = {c: own for p in chart.placements for c, own in zip(p.cells, p.edges, strict=False)}
    insides = dict.fromkeys(chart.board.removed, [HOLE_SHADE * (2 * side + tag + 2)] * 3)
    owners = dict.fromkeys(chart.board.removed, HOLE)
    for number, cell in enumerate(map(tuple, chart.board.cells.tolist())):
        top, right, bottom, left = marked.get(cell, [""] * 4)
        word = one_line(words[number]).center(tag + 2)
        insides[cell] = [
            written(top, str.center, 2 * side + tag + 2),
            written(left, str.ljust, side) + word + written(right, str.rjust, side),
            written(bottom, str.center, 2 * side + tag + 2),
        ]
        owners[cell] = int(chart.cover.owners[number])
    key = [Entry(mark, sign=name) for mark, name in names.items() if name != mark]
    return list(_ruled(chart.board.extent, owners, insides, 2 * side + tag + 2)), key


def _ruled(
    extent: Cell, owners: dict[Cell, int], insides: dict[Cell, list[str]], width: int
) -> Iterator[str]:
    def apart(one: Cell, other: Cell) -> bool:
        return owners.get(one, OUTSIDE) != owners.get(other, OUTSIDE)

    rows, columns = (range(1, size + 2) for size in extent)
    for r in rows:
        rule = ""
        for c in columns:
            north, south = (apart((row, c - 1), (row, c)) for row in (r - 1, r))
            west, east = (apart((r - 1, column), (r, column)) for column in (c - 1, c))
            rule += JOINTS[north + 2 * south + 4 * west + 8 * east] + " ─"[east] * width
        yield rule.rstrip()
        for line in range(3 * (r <= extent[0])):
            yield "".join(
                " │"[apart((r, c - 1), (r, c))] + insides.get((r, c), [" " * width] * 3)[line]
                for c in columns
            ).rstrip()


def sticks(chart: Chart, colour: bool) -> list[str] | None:
    """Lines, with a piece's sign on each stick and its joints at the points of the grid."""
    board = chart.board
    if board.grid is not STICK or not board.size or 2 * board.extent[1] > COLUMNS:
        return None
    cells = list(map(tuple, board.cells.tolist()))
    owners = dict(zip(cells, chart.cover.owners.tolist(), strict=True))
    signs, drawn = chart.glyphs(stencil_of(board)).tolist(), {}

    def meeting(r: int, c: int) -> list[int]:
        return [owners.get(cell, BARE) for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))]

    for number, (r, c) in enumerate(cells):
        text, owner = "│─"[r % 2] if chart.is_one_piece else signs[number], owners[r, c]
        if r % 2:  # it reaches a point only if its piece goes on from there
            ends = (owner != BARE and meeting(r, c + way).count(owner) > 1 for way in (-1, 1))
            text = text.join(" ─"[goes_on] for goes_on in ends)
        drawn[r, c] = tinted(text, chart.colours[number]) if colour else text

    def joint(r: int, c: int) -> str:
        ends = meeting(r, c)
        joined = [owner != BARE and ends.count(owner) > 1 for owner in ends]
        if all(joined) and ends[0] != ends[1]:  # two pieces bend here, on either side of the line
            return "╱" if ends[0] == ends[2] else "╲"
        return JOINTS[sum(is_joined << bit for bit, is_joined in enumerate(joined))]

    rows, columns = (range(1, size + 1) for size in board.extent)
    lines = (
        [joint(r, c) if r * c % 2 else drawn.get((r, c), " " if c % 2 else "   ") for c in columns]
        for r in rows
    )
    return "\n".join("".join(line).rstrip() for line in lines).strip("\n").split("\n")


def listed(chart: Chart, width: int) -> list[str]:
    """The marks of each placement, and its numbers if one is too long for a cell of ``width``."""
    grid, lines = chart.board.grid, []
    shown = [p for p in chart.placements if p.edges or p.numbers]
    for placement in sorted(shown, key=lambda placement: placement.cells):
        name, cells, edges = placement.piece, placement.cells, placement.edges
        if edges and (grid is CUBE or chart.board.wrap):
            for cell, own in zip(cells, edges, strict=True):
                ways = FACES if grid is CUBE else [f"side {n + 1}" for n in range(len(own))]
                sides = [f"{way} {mark}" for way, mark in zip(ways, own, strict=True) if mark]
                lines.append(f"{name} at {cell_text(cell)}: {', '.join(sides)}")
        elif edges:
            walk = [edges[cells.index(c)][side] for c, side in marks.outline(Shape(cells), grid)]
            lines.append(f"{name} at {cell_text(cells[0])}: {', '.join(walk)}")
        if any(len(str(number)) > width for number in placement.numbers):
            numbers = (
                f"{n} at {cell_text(c)}" for n, c in zip(placement.numbers, cells, strict=True)
            )
            lines.append(f"{name}: {', '.join(numbers)}")
    if any(p.edges for p in shown) and grid is not CUBE and not chart.board.wrap:
        lines.append("Marks go clockwise from the top corner of the cell that is named.")
    return list(map(one_line, lines))
