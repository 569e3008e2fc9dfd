"""What the beam places, and the tables of its kernel: forms, their moves, and the order of cells.

A hole in a piece is a pocket that no later move could fill by chance. So the piece is laid round a
hole of the board before the search begins, or else its hole is plugged with smaller pieces, and
they move as one.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from random import Random
from typing import TypeAlias

import numpy as np

from exactcover.core.arrays import Bools, Floats, Ints, unique
from exactcover.core.errors import quoted
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import Run, Steps
from exactcover.engines.geometric.beam import kernel
from exactcover.grids import Cell, Grid, shifted
from exactcover.tiling.pieces import Piece, areas
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Placement

GAP = ""  # in place of a piece's name: a cell that stays open
MOST_COPIES = 255  # the kernel keeps the stock in bytes
_FORM_WORK = 150

Group: TypeAlias = tuple[Placement, ...]  # pieces that lie together
_POCKET_PIECES = 4  # a pocket is looked for up to the area of so many of the largest pieces
_BYTES_AN_OFFSET = 60  # while the moves are being made
_END_GAME_CELLS = 200  # about what the last pieces cover


@dataclass
class Form:
    """A piece, or a piece with its plugs, in each of its orientations."""

    groups: list[Group]
    low: int
    high: int

    @property
    def size(self) -> int:
        return len(cells_of(self.groups[0]))


def cells_of(group: Iterable[Placement]) -> list[Cell]:
    return [cell for placement in group for cell in placement.cells]


def moved(group: Group, shift: Cell) -> Group:
    return tuple(
        Placement(piece, tuple(shifted(cell, shift) for cell in cells)) for piece, cells in group
    )


def parts(
    grid: Grid, starts: Iterable[Cell], holds: Callable[[Cell], bool], most: int
) -> Iterator[set[Cell]]:
    """The connected parts, of at most ``most`` cells, that ``starts`` lie in."""
    seen: set[Cell] = set()
    for start in starts:
        if start in seen or not holds(start):
            continue
        part, queue = {start}, [start]
        for cell in queue:
            fresh = [other for other in grid.neighbours(cell) if other not in part and holds(other)]
            part.update(fresh)
            queue += fresh
            if len(part) > most or not seen.isdisjoint(fresh):
                break
        else:
            yield part
        seen |= part


class Stock:
    """The forms that are still to be placed, and the cells that are free for them."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.grid = puzzle.grid
        self.placed = list(puzzle.given)
        self.free = set(map(tuple, puzzle.board.cells.tolist())) - set(cells_of(self.placed))
        self.forms: list[Form] = []
        self.is_drawn = False  # some pieces were placed by chance, so another try may differ

    @classmethod
    def of(cls, puzzle: Puzzle, random: Random, run: Run) -> Steps[Stock]:
        stock = cls(puzzle)
        for piece in puzzle.pieces:
            stock.forms.append(stock._form(piece))
            run.check()
            yield _FORM_WORK
        if puzzle.board.n_optional:
            stock._add_gaps()
        for form in stock.forms[:]:
            while form.low > 0 and stock._holes(form.groups[0]):
                if not (stock._lay_round_hole(form, random) or stock._plug(form)):
                    raise NoAnswer(f"it cannot fill the hole in {quoted(form.groups[0][0].piece)}")
                _take(form)
            run.check()
            yield _FORM_WORK
        stock.forms = [form for form in stock.forms if form.high > 0]
        copies = np.array([(form.low, form.high) for form in stock.forms]).reshape(-1, 2).T
        least, most = copies @ [form.size for form in stock.forms]
        if not least <= len(stock.free) <= most:
            raise NoAnswer(f"the copies, at most {MOST_COPIES} of each, do not have the right area")
        return stock

    def _add_gaps(self) -> None:
        """Where all cells are optional, only the pieces that have to be placed are."""
        for form in self.forms:
            form.high = form.low
        spare = len(self.free) - sum(form.size * form.low for form in self.forms)
        groups: list[Group] = [(Placement(GAP, (kind.place,)),) for kind in self.grid.kinds]
        for first in range(0, spare, MOST_COPIES):
            copies = min(spare - first, MOST_COPIES)
            self.forms.append(Form(groups, copies, copies))

    def _form(self, piece: Piece) -> Form:
        cells = piece.shape.cells
        if len(next(parts(self.grid, cells, set(cells).__contains__, len(cells)))) < len(cells):
            raise NoAnswer(f"the piece {quoted(piece.name)} is not connected")
        given = sum(placement.piece == piece.name for placement in self.placed)
        groups: list[Group] = [(Placement(piece.name, shape.cells),) for shape in piece.shapes]
        if piece.low - given > MOST_COPIES:
            raise NoAnswer(f"it places at most {MOST_COPIES} copies of a piece")
        return Form(groups, max(0, piece.low - given), min(piece.high - given, MOST_COPIES))

    def _holes(self, group: Group) -> list[set[Cell]]:
        """The holes that are no larger than the piece."""
        cells = set(cells_of(group))
        around = (other for cell in sorted(cells) for other in self.grid.neighbours(cell))
        return list(parts(self.grid, around, lambda cell: cell not in cells, len(cells)))

    @cached_property
    def _walls(self) -> Ints:
        """The places that border the free cells, before any piece is laid round one."""
        around = {other for cell in self.free for other in self.grid.neighbours(cell)}
        return np.array(sorted(around - self.free), int).reshape(-1, self.grid.dimensions)

    def _lay_round_hole(self, form: Form, random: Random) -> bool:
        """Place one copy where its holes are not free cells, and it cuts off no pocket."""
        grid, free = self.grid, self.free
        spots = []
        for group in form.groups:
            hole = sorted(set().union(*self._holes(group)))
            for shift in (self._walls - hole[0]).tolist():
                covers = (shifted(cell, shift) in free for cell in cells_of(group))
                spares = (shifted(cell, shift) not in free for cell in hole)
                if all(covers) and all(spares) and grid.is_translation(shift):
                    spots.append(moved(group, shift))
        random.shuffle(spots)
        for group in spots:
            rest = free.difference(cells_of(group))
            around = [other for cell in cells_of(group) for other in grid.neighbours(cell)]
            if not rest or not any(parts(grid, around, rest.__contains__, form.size - 1)):
                self.free, self.is_drawn = rest, True
                self.placed += group
                return True
        return False

    def _plug(self, form: Form) -> bool:
        """Add a form that is one copy with its holes filled: each by one piece, or cell by cell."""
        plugs: list[Form] = []
        for hole in self._holes(form.groups[0]):
            whole = self._take_plug(hole)
            found = [whole] if whole else [self._take_plug({cell}) for cell in sorted(hole)]
            if None in found:
                return False
            plugs += filter(None, found)
        groups = [self._plugged(group, plugs) for group in form.groups]
        self.forms.append(Form([group for group in groups if group], 1, 1))
        return True

    def _take_plug(self, hole: set[Cell]) -> Form | None:
        for form in self.forms:
            if form.high > 0 and self._fits(form, hole):
                _take(form)
                return form
        return None

    def _fits(self, form: Form, hole: set[Cell]) -> bool:
        return form.size == len(hole) and self.grid.shape(hole) in (
            self.grid.shape(group[0].cells) for group in form.groups
        )

    def _plugged(self, group: Group, plugs: Sequence[Form]) -> Group:
        """``group`` with all ``plugs`` in its holes; empty if they cannot be turned to fit."""
        waiting = list(plugs)
        for hole in self._holes(group):
            is_whole = any(self._fits(plug, hole) for plug in waiting)
            for part in [hole] if is_whole else [{cell} for cell in hole]:
                plug = next((plug for plug in waiting if self._fits(plug, part)), None)
                if plug is None:
                    return ()
                waiting.remove(plug)
                group += (Placement(plug.groups[0][0].piece, tuple(sorted(part))),)
        return group


def _take(form: Form) -> None:
    form.low, form.high = max(0, form.low - 1), form.high - 1


class Places:
    """Numbers some cells from 0, then the places that border them. All others share one number."""

    def __init__(self, grid: Grid, cells: Ints, reach: int) -> None:
        self.cells = cells
        self.kinds = grid.kind(cells.T).astype(np.int32)
        steps = [np.array(grid.steps(kind)) for kind in range(len(grid.kinds))]
        margin = max(reach, *(2 * int(abs(each).max()) for each in steps))
        inside = cells - cells.min(axis=0) + margin
        numbers = np.full(inside.max(axis=0) + margin + 1, -1, np.int32)
        self._strides = np.array(numbers.strides) // numbers.itemsize
        self._at, self._numbers = inside @ self._strides, numbers.ravel()
        self._numbers[self._at] = np.arange(len(cells))
        beside = np.full((len(cells), max(map(len, steps))), -1)
        for kind, each in enumerate(steps):
            here = self.kinds == kind
            beside[here, : len(each)] = self._at[here, None] + each @ self._strides
        walls = unique(beside[(beside >= 0) & (self._numbers[beside] < 0)])
        self._numbers[walls] = len(cells) + np.arange(len(walls))
        self.sides = np.where(beside >= 0, self._numbers[beside], np.int32(-1))
        self.size = len(cells) + len(walls) + 1
        self._numbers[self._numbers < 0] = self.size - 1

    def near(self, offsets: Ints) -> Ints:
        """For each cell, the number of the place at each offset."""
        numbers: Ints = self._numbers[self._at[:, None] + offsets @ self._strides]
        return numbers


def sweep(grid: Grid, free: Collection[Cell], *, inwards: bool) -> Ints:
    """The cells in the order to fill them: inwards, or to a corner where the last are compact."""
    places = Places(grid, np.array(sorted(free)), 0)
    cells, sides = places.cells, places.sides
    axes: Floats = np.array(grid.axes)
    within = np.array([grid.centre(kind.place) - kind.place @ axes for kind in grid.kinds])
    centres = cells @ axes + within[places.kinds]

    def outline(end: int) -> int:
        last = np.argsort(((centres - centres[end]) ** 2).sum(axis=1))[:_END_GAME_CELLS]
        return int((~np.isin(sides[last], [*last, -1])).sum())

    directions = product((1, -1), repeat=grid.dimensions)
    end = min((int((cells @ direction).argmax()) for direction in directions), key=outline)
    if inwards:
        end = int(((centres - centres.mean(axis=0)) ** 2).sum(axis=1).argmin())
    return cells[_nearest_first(sides, centres, end)[::-1]]


def _nearest_first(sides: Ints, centres: Floats, start: int) -> list[int]:
    """Dijkstra's order. A hop goes up to two cells far, so distances are nearly Euclidean."""
    beside = [[other for other in row if 0 <= other < len(sides)] for row in sides.tolist()]
    points = centres.tolist()
    distances = [math.inf] * len(sides)
    order: dict[int, None] = {}
    for root in (start, *range(len(sides))):  # the board may be in several parts
        queue = [] if root in order else [(0.0, root)]
        while queue:
            distance, cell = heapq.heappop(queue)
            if cell in order:
                continue
            order[cell] = None
            for other in {far for near in beside[cell] for far in (near, *beside[near])}:
                further = distance + math.dist(points[cell], points[other])
                if further < distances[other]:
                    distances[other] = further
                    heapq.heappush(queue, (further, other))
    return list(order)


class Moves:
    """Every move of every form, as the kernel numbers them: by kind of cell, then by form."""

    def __init__(self, grid: Grid, forms: Sequence[Form], run: Run) -> None:
        self.grid, self.forms = grid, forms
        self.sizes = np.array([form.size for form in forms])
        self.tilts, self.outlines = np.zeros((2, len(forms)), np.int64)
        blocks: list[list[Ints]] = [[] for _ in grid.kinds]
        width = int(self.sizes.max())
        n_moves = sum(len(form.groups) * form.size + 64 * len(grid.kinds) for form in forms)
        run.reserve(_BYTES_AN_OFFSET * n_moves * width, "the moves of the pieces")
        for number, form in enumerate(forms):
            run.check()
            cells = np.array([cells_of(group) for group in form.groups])
            self.tilts[number] = abs(colours(grid, cells[0]).sum())
            self.outlines[number] = _outline(grid, cells_of(form.groups[0]))
            # A row is a move: its form, orientation and marked cell, then its cells' offsets.
            marked = np.indices(cells.shape[:2]).reshape(2, -1).T
            rows = np.zeros((len(marked), 3 + width * grid.dimensions), np.int32)
            rows[:, 0], rows[:, 1:3] = number, marked
            offsets = (cells[:, None] - cells[:, :, None]).reshape(len(rows), -1)
            rows[:, 3 : 3 + offsets.shape[1]] = offsets
            kinds = grid.kind(cells.reshape(len(rows), -1).T)
            for kind, block in enumerate(blocks):
                some = rows[kinds == kind]
                block += [some, np.full((-len(some) % 64, rows.shape[1]), -1, np.int32)]
        table = np.concatenate([rows for block in blocks for rows in block])
        self.word_kinds = np.repeat(range(len(blocks)), [sum(map(len, b)) // 64 for b in blocks])
        self.names = table[:, :3].reshape(-1, 64, 3)
        self.reach = max(1, int(abs(table[:, 3:]).max()))
        box = (2 * self.reach + 1,) * grid.dimensions
        flat = np.ravel_multi_index((table[:, 3:] + self.reach).reshape(-1, grid.dimensions).T, box)
        used = np.flatnonzero(np.bincount(flat))
        self.vectors = np.column_stack(np.unravel_index(used, box)) - self.reach
        self.offsets = np.searchsorted(used, flat).astype(np.int16).reshape(-1, 64, width)
        covers = np.zeros((len(self.names), len(used), 64), bool)
        words, bits = np.indices(self.names.shape[:2])
        covers[words[..., None], self.offsets, bits[..., None]] = True
        self.avoiding = ~np.packbits(covers, bitorder="little").view("<u8").reshape(len(covers), -1)
        self.word_moves = np.packbits(self.names[..., 0] >= 0, bitorder="little").view("<u8")


class Layout:
    """The kernel's view of some free cells, in their order, and of the forms that are in hand."""

    def __init__(self, moves: Moves, cells: Ints, low: Ints, high: Ints, weights: Floats) -> None:
        grid, self._moves, self.cells = moves.grid, moves, cells
        hand = np.flatnonzero(high)
        self._words = words = np.flatnonzero(high[moves.names[:, 0, 0]])
        places = Places(grid, cells, moves.reach)
        codes = np.random.default_rng(0).integers(2**63, size=len(cells) + len(hand))
        sizes, tilts, low, high = moves.sizes[hand], moves.tilts[hand], low[hand], high[hand]
        self.tables = kernel.Tables(
            near=places.near(moves.vectors),
            sides=places.sides,
            kinds=places.kinds,
            colours=colours(grid, cells),
            codes=codes,
            kind_starts=np.searchsorted(moves.word_kinds[words], range(len(grid.kinds) + 1)),
            word_pieces=np.searchsorted(hand, moves.names[words, 0, 0]).astype(np.int32),
            word_moves=moves.word_moves[words],
            avoiding=moves.avoiding[words],
            offsets=moves.offsets[words].reshape(64 * len(words), -1),
            pieces=np.column_stack(
                [sizes, high - low, tilts, moves.outlines[hand], codes[len(cells) :]]
            ),
            fillable=_sums(sizes, high),
            weights=weights[hand],
            is_exact=bool((low == high).all()),
        )
        state = np.bincount(places.sides[places.sides >= 0], minlength=places.size)
        state[len(cells) :] += kernel.FILLED
        facts = np.zeros(kernel.N_FACTS, np.int64)
        facts[[kernel.AREA, kernel.OWED]] = len(cells), sizes @ low
        facts[kernel.BALANCE] = self.tables.colours.sum()
        facts[[kernel.SWING, kernel.ODD]] = tilts @ high, tilts % 2 @ high
        # The root is the one child of this level, by a move that places nothing.
        self.root = kernel.Level(
            state[None].astype(np.uint8),
            high[None].astype(np.uint8),
            facts[None],
            np.zeros(1),
            np.full((1, 1), -1, np.int32),
            np.zeros((1, 1)),
        )

    def decode(self, cell: int, move: int) -> tuple[int, Group]:
        """The form that ``move`` places at ``cell``, and its pieces where they lie."""
        form, orientation, marked = self._moves.names[self._words[move // 64], move % 64].tolist()
        group = self._moves.forms[form].groups[orientation]
        return form, moved(group, tuple((self.cells[cell] - cells_of(group)[marked]).tolist()))


def colours(grid: Grid, cells: Ints) -> Ints:
    """1 and -1 as on a chessboard, if the grid has such a colouring, and else 0."""
    coloured: Ints = (1 - cells.sum(axis=1) % 2 * 2) * grid.bipartite
    return coloured


def _outline(grid: Grid, cells: Sequence[Cell]) -> int:
    """What a piece adds to the perimeter of the free cells, if no neighbour of its cells is free.

    Each free neighbour adds 2 to that. The piece's own cells count as such, and are made up for.
    """
    around = [other for cell in cells for other in grid.neighbours(cell)]
    return -len(around) - sum(other in cells for other in around)


def _sums(sizes: Ints, copies: Ints) -> Bools:
    """For each area up to that of a pocket, whether some of the pieces add up to it."""
    most = _POCKET_PIECES * int(sizes.max())
    sums = areas(zip(sizes.tolist(), copies.tolist(), strict=True), most)
    return np.array([sums >> area & 1 for area in range(most + 1)], bool)
