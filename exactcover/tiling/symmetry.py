"""The motions that map a puzzle to itself, as permutations of its items and options."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from math import prod
from weakref import WeakKeyDictionary

import numpy as np

from exactcover.core import limits, watchdog
from exactcover.core.arrays import Ints, Rows, Words, pairing, scrambled
from exactcover.core.problem import Problem, Symmetry
from exactcover.grids import Cell, Motion, shifted
from exactcover.tiling.boards import Board
from exactcover.tiling.definition import Definition
from exactcover.tiling.model import GAP, Model
from exactcover.tiling.pieces import Piece
from exactcover.tiling.placements import Markings

_groups: WeakKeyDictionary[Problem, list[Symmetry]] = WeakKeyDictionary()


def group(model: Model) -> list[Symmetry]:
    """The whole group, the identity first. Motions that act alike appear once."""
    if model.problem not in _groups:  # a count of classes asks for it, and then its search does
        _groups[model.problem] = _group(model)
    return list(_groups[model.problem])


def _group(model: Model) -> list[Symmetry]:
    board = model.puzzle.board
    most = len(board.grid.motions) * prod(board.extent[axis] for axis in board.wrap)
    what = "placements in all the shifted copies of the board"
    limits.within(most * model.problem.n_options if board.wrap else 0, limits.ENTRIES, what)
    matcher = _Matcher(model)
    found: dict[bytes, Symmetry] = {}
    for motion, cells, pieces in motions(model.puzzle):
        if (symmetry := matcher.symmetry(motion, cells, pieces)) is not None:
            found.setdefault(symmetry.items.tobytes() + symmetry.options.tobytes(), symmetry)
    return list(found.values())


def motions(puzzle: Definition) -> Iterator[tuple[Motion, Ints, Ints]]:
    """Each motion of the puzzle, with where each cell (by its number) and each piece goes.

    A ``where`` filter is not looked at here; `group` tests each motion against the placements.
    """
    board, pairer = puzzle.board, _PiecePairing(puzzle)
    markings = Markings(puzzle.grid, puzzle.pieces) if puzzle.has_marks and puzzle.given else None
    placed, piece_of = puzzle.given_arrays()
    shown = [markings.of(p) if markings else [0] * len(p.cells) for p in puzzle.given]

    def fixtures(motion: Motion, cells: Ints, pieces: Ints) -> set[Hashable]:
        """The images of the given placements, of the groups of ``leave`` and of the regions."""
        turned = markings.turned(motion) if markings else np.zeros(1, int)
        given = {
            (pieces[piece], frozenset(zip(cells[row].tolist(), turned[own].tolist(), strict=True)))
            for piece, row, own in zip(piece_of, placed.lists(), shown, strict=True)
        }
        regions = {(_moved(board, own, cells), *rule) for own, *rule in puzzle.regions}
        return {*given, *regions, *(_moved(board, group, cells) for group in puzzle.leave)}

    unmoved = np.arange(len(board.cells)), np.arange(len(puzzle.pieces))
    original = fixtures(puzzle.grid.motions[0], *unmoved)
    for motion, cells in board_motions(puzzle):
        if puzzle.reflects or not motion.mirrors:
            pieces = pairer.partners(motion, cells)
            if pieces is not None and fixtures(motion, cells, pieces) == original:
                yield motion, cells, pieces


def board_motions(puzzle: Definition) -> Iterator[tuple[Motion, Ints]]:
    """The motions that keep the board with its colours and optional cells, and where cells go."""
    board = puzzle.board
    marks = 2 * board.tints + board.optional_mask[board.mask]
    for motion in puzzle.grid.motions:
        for cells in _images(board, motion):
            if (marks[cells] == marks).all():
                yield motion, cells


def _images(board: Board, motion: Motion) -> Iterator[Ints]:
    """Each way that ``motion`` and a shift lay the board on itself."""
    if not len(board.cells):
        yield np.arange(0)
        return
    moved = np.column_stack(tuple(motion.move(board.cells.T)))
    aligned = (board.cells.min(axis=0) - moved.min(axis=0)).tolist()
    choices: list[Iterable[int]] = [
        range(start, start + (board.extent[axis] if axis in board.wrap else 1))
        for axis, start in enumerate(aligned)
    ]
    if board.flip:
        choices[-2] = _row_shifts(board, motion, aligned[-2])
    elif not _keeps_seams(board, motion):
        return
    first = moved[0].tolist()
    for shift in product(*choices):
        keeps_kinds = board.grid.kind(shifted(first, shift)) == board.grid.kind(first)
        if keeps_kinds and (cells := board.numbers_at(moved + shift)).min() >= 0:
            yield cells


def _keeps_seams(board: Board, motion: Motion) -> bool:
    """Whether places that wrapping makes one cell are still one cell after the motion."""
    origin = tuple(board.cells[0].tolist())
    home = board.wrapped(tuple(motion.move(origin)))
    laps = ([board.extent[axis] * (a == axis) for a in range(len(origin))] for axis in board.wrap)
    return all(board.wrapped(tuple(motion.move(shifted(origin, lap)))) == home for lap in laps)


def _row_shifts(board: Board, motion: Motion, near: int) -> list[int]:
    """The shifts of the rows with which ``motion`` keeps a flipped seam.

    The seam is a glide reflection in the middle row. The motion must keep the direction of each
    axis, and take the middle row to itself or, on a Klein bottle, to the joined edge.
    """
    if np.count_nonzero(motion.matrix) > np.count_nonzero(np.diagonal(motion.matrix)):
        return []
    cell, rows = tuple(board.cells[0].tolist()), board.extent[-2]
    twins = motion.move(cell), motion.move(board.glided(cell))
    wraps_rows = len(board.wrap) > 1
    return [
        shift
        for shift in range(near if wraps_rows else near - rows, near + rows)
        if len({board.wrapped((*twin[:-2], twin[-2] + shift, twin[-1])) for twin in twins}) == 1
    ]


class _PiecePairing:
    """Finds the piece that each becomes under a motion: one with the same orbit and limits."""

    def __init__(self, puzzle: Definition) -> None:
        self.board = puzzle.board
        self.n_pieces = len(puzzle.pieces)
        self.pieces = [(number, piece) for number, piece in enumerate(puzzle.pieces) if piece.high]
        self.has_faces = "shapes" in puzzle.features
        # With one face, two pieces' sets of orientations are nested or disjoint, so a size and a
        # member name one.
        self.orbits = {
            (len(piece.shapes), shape): number
            for number, piece in self.pieces
            for shape in piece.shapes
        }
        self.alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        unmoved = np.arange(len(self.board.cells))
        for number, piece in self.pieces:
            self.alike[self._traits(piece, self.board.grid.motions[0], unmoved)].append(number)

    def partners(self, motion: Motion, cells: Ints) -> Ints | None:
        """The piece that each becomes. Pieces that are alike pair up in the order listed."""
        partners = np.arange(self.n_pieces)
        waiting = {traits: iter(numbers) for traits, numbers in self.alike.items()}
        for number, piece in self.pieces:
            partner = next(waiting.get(self._traits(piece, motion, cells), iter(())), None)
            if partner is None:
                return None
            partners[number] = partner
        return partners

    def _traits(self, piece: Piece, motion: Motion, cells: Ints) -> Hashable:
        grid = self.board.grid
        orbit: Hashable = self.orbits.get((len(piece.shapes), grid.turned(piece.shape, motion)))
        if self.has_faces:
            orbit = frozenset(grid.turned(shape, motion) for shape in piece.shapes)
        within = None if piece.within is None else _moved(self.board, piece.within, cells)
        covers = _moved(self.board, piece.covers, cells)
        return orbit, piece.low, piece.high, piece.weight, within, covers


def _moved(board: Board, some: Iterable[Cell], cells: Ints) -> frozenset[int]:
    """The numbers of the cells to which ``some`` go. Removed cells go nowhere."""
    numbers = map(board.number, some)
    return frozenset(int(cells[number]) for number in numbers if number >= 0)


class _Matcher:
    """Finds where a motion takes options and items by hashing them, then checks that exactly."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.problem = problem = model.problem
        self.numbers = model.puzzle.board.numbers_at(model.cells)
        self.item_of = np.full(len(model.puzzle.board.cells), -1)
        self.item_of[self.numbers] = np.arange(len(model.cells))
        self.others = np.arange(len(model.cells), problem.n_items)
        self.other_columns = problem.columns.take(self.others)
        self.owners = problem.rows.owners()
        self.weights = _colour_weights(model)
        self.column_weights = None
        if problem.has_colours:
            colours = Rows.grouped(problem.rows.values, problem.colours, problem.n_items)
            self.column_weights = _odd(colours.take(self.others).values)
        board = model.puzzle.board
        unmoved = board.grid.motions[0], np.arange(len(board.cells))
        self.options = self._option_keys(*unmoved, model.piece_of)
        self.items = self._item_keys(np.arange(problem.n_options))
        self.entries = self._entries(np.arange(problem.n_items), np.arange(problem.n_options))

    def symmetry(self, motion: Motion, cells: Ints, pieces: Ints) -> Symmetry | None:
        cell_items = self.item_of[cells[self.numbers]]
        piece_of = np.append(pieces, GAP)[self.model.piece_of]
        options = _match(self.options, self._option_keys(motion, cells, piece_of))
        others = None if options is None else _match(self.items, self._item_keys(options))
        if options is None or others is None:
            return None
        items = np.concatenate([cell_items, self.others[others]])
        same = all((bound[items] == bound).all() for bound in (self.problem.low, self.problem.high))
        if same and (self._entries(items, options) == self.entries).all():
            return Symmetry(items.astype(np.int32), options.astype(np.int32))
        return None

    def _option_keys(self, motion: Motion, cells: Ints, piece_of: Ints) -> Words:
        marks, cell_items = self.model.marks, self.item_of[cells[self.numbers]]
        weights = _odd(marks.markings.turned(motion)[marks.shown]) if marks else self.weights
        keys = _sums(self.model.cells_of, cell_items, weights) + scrambled(-2 - piece_of)
        if marks:
            places, units = marks.slack.T
            keys[len(keys) - len(units) :] += scrambled(units << 32 | cells[places])
        return keys

    def _item_keys(self, options: Ints) -> Words:
        bounds = self.problem.low[self.others] << 31 | self.problem.high[self.others]
        return _sums(self.other_columns, options, self.column_weights) + scrambled(-1 - bounds)

    def _entries(self, items: Ints, options: Ints) -> Ints:
        rows = self.problem.rows
        n_arrays = 6 if self.problem.has_colours else 3
        watchdog.allocating(8 * n_arrays * len(rows.values), "the search for symmetries")
        entries = options[self.owners] * self.problem.n_items + items[rows.values]
        if not self.problem.has_colours:
            return np.sort(entries)
        return np.stack([entries, self.problem.colours])[:, np.argsort(entries)]


def _match(keys: Words, images: Words) -> Ints | None:
    """The permutation p with keys[p] == images, if there is one."""
    permutation = pairing(images, keys)
    return permutation if (keys[permutation] == images).all() else None


def _colour_weights(model: Model) -> Words | None:
    """An odd number for the colour on each cell of each option, if colours tell options apart."""
    if model.turn_of is None:
        return None
    shapes = [piece.shapes for piece in model.puzzle.pieces]
    colours: list[str] = []
    for piece, turn in zip(model.piece_of.tolist(), model.turn_of.tolist(), strict=True):
        cells, own, *_ = ([()], ()) if piece == GAP else shapes[piece][turn]
        colours += own or [""] * len(cells)
    return _odd(np.array([ord(colour or "\0") for colour in colours]))


def _odd(numbers: Ints) -> Words:
    """A hash of each number. The constant keeps it apart from those of cells."""
    return scrambled(numbers + np.int64(2**40)) | np.uint64(1)


def _sums(rows: Rows, renamed: Ints, weights: Words | None = None) -> Words:
    """A hash of each row as a set, after its values are renamed."""
    terms = scrambled(renamed)[rows.values]
    return rows.sums(terms if weights is None else terms * weights)
