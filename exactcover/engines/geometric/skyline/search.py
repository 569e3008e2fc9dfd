"""The skyline kernel as a `Search`: the stock of blocks that it sees, and its questions.

The board lies with its shorter side as the width, and all lengths are divided by their greatest
common divisor. A given placement is a block that is *pinned* to its place, and so is each rectangle
of cells that the board lacks. Checkpoints rest on the order of the shapes and on the choice of the
lead.

A branch forces a shape at each of the first steps, and excludes some shapes at the next.
"""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import gcd
from typing import NamedTuple

import numpy as np

from exactcover.core import checkpoints, limits
from exactcover.core.arrays import Ints, Rows
from exactcover.core.messages import counted
from exactcover.core.run import Run, Steps
from exactcover.engines.geometric import dead_ends
from exactcover.engines.geometric.skyline import kernel
from exactcover.engines.incumbent import Incumbent
from exactcover.engines.search.backtracking import BUFFER, Branch, Fork, fraction_of
from exactcover.engines.search.pool import Backlog, Pool, Threads, for_depth
from exactcover.grids import Cell
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import BYTES_A_CELL, Placement, Tiling

_CACHED_CELLS = 2**21  # of the placements that a long list keeps at hand
_KEY_SEGMENTS = 12  # a skyline with more is seldom met twice, and is not remembered
_MOST_CACHE = 2**27  # bytes for each thread; a larger cache of dead ends is slower to read
_NODE_WORK, _PIECE_WORK = 0.04, 0.005  # the work of a node: fixed, and for each shape
_BATCH_CELLS = 2**20  # of the tilings in a batch, since each is soon written out
_NO_TARGET = -(2**62)


class Block(NamedTuple):
    name: str | None  # None for cells that the board lacks
    sides: Cell
    low: int = 1
    high: int = 1
    worth: int = 0
    turns: bool = False
    corner: Cell = ()  # of a pinned block, from 0

    @property
    def size(self) -> int:
        return self.sides[0] * self.sides[1]

    @property
    def density(self) -> Fraction:
        return Fraction(self.worth, self.size)


class Stock:
    """``shapes`` holds a width, a height and a block's number for each way to lay each block."""

    def __init__(self, puzzle: Puzzle, worth: Sequence[int] | None = None) -> None:
        blocks = list(_blocks(puzzle, worth or [0] * len(puzzle.pieces)))
        extent = puzzle.board.extent
        self.scale = gcd(*extent, *(x for block in blocks for x in block.sides + block.corner))
        self._upright = extent[1] <= extent[0]
        self.width, self.height = self._scaled(extent)
        self.blocks = [
            block._replace(sides=self._scaled(block.sides), corner=self._scaled(block.corner))
            for block in blocks
        ]
        self.shapes = [
            (*sides, number)
            for number, block in enumerate(self.blocks)
            for sides in sorted({block.sides, block.sides[::-1] if block.turns else block.sides})
            if block.high
        ]
        self.shapes.sort(key=lambda s: (-self.blocks[s[2]].density, -s[0] * s[1], -s[0]))
        self.n_pinned = len(blocks) - len(puzzle.pieces)
        stock = [(block.low, block.high, *block.corner) for block in self.blocks]
        stated = self.width, self.height, self.shapes, stock
        self.fingerprint = hashlib.sha256(f"skyline {stated}".encode()).hexdigest()
        largest = max((piece.size for piece in puzzle.pieces), default=1)
        self.placement = lru_cache(_CACHED_CELLS // largest)(self._placement)

    def most_blocks(self) -> int:
        """No tiling has more."""
        room, most = self.width * self.height, 0
        for size, high in sorted((block.size, block.high) for block in self.blocks):
            copies = min(high, room // size)
            room, most = room - copies * size, most + copies
        return most

    def tables(self, mode: int) -> kernel.Blocks:
        blocks, rows = self.blocks, []
        for block in blocks:
            fit = self.width * self.height // block.size
            # Of a block that cannot run out, copies beyond the least number make no difference.
            in_key = min(block.low, fit) if block.high >= fit else block.high
            copies = min(block.low, fit + 1), min(block.high, fit)
            rows.append([*sorted(block.sides), *copies, block.worth, in_key, in_key.bit_length()])
        pins = [(*blocks[p].corner, w, h, p) for w, h, p in self.shapes if blocks[p].corner]
        partners = {} if pins else self._partners()
        number_of = {shape: number for number, shape in enumerate(self.shapes)}
        transposed = [number_of[h, w, partners[p]] for w, h, p in self.shapes] if partners else []
        # Values are no part of a puzzle's symmetry, so a goal may tell two partners apart.
        keeps_worth = all(blocks[p].worth == blocks[q].worth for p, q in partners.items())
        motions = 1 if pins or mode == kernel.EVERY else 8 if partners and keeps_worth else 4
        return kernel.Blocks(
            width=self.width,
            height=self.height,
            shapes=np.array(self.shapes, np.int64).reshape(-1, 3),
            pieces=np.array(rows, np.int64).reshape(-1, 7),
            pins=np.array(pins, np.int64).reshape(-1, 5),
            n_named=sum(block.name is not None for block in blocks),
            by_density=np.array(
                sorted(range(len(rows)), key=lambda p: -blocks[p].density), np.int64
            ),
            transposed=np.array(transposed, np.int64),
            motions=motions,
            lead=-1 if motions == 1 else self._lead(partners),
            mode=mode,
        )

    def shrunk(self) -> Puzzle:
        """The puzzle at the scale of its least common unit, if nothing is pinned."""
        pieces = [
            {
                "name": block.name,
                "shape": "{1}x{0}".format(*block.sides),
                "copies": [block.low, block.high],
                "orientations": "all" if block.turns else "fixed",
            }
            for block in self.blocks
        ]
        return Puzzle(f"{self.height}x{self.width}", pieces)

    def _partners(self) -> dict[int, int]:
        """The block that each becomes when the board is transposed; empty if that is no symmetry.

        As in `tiling.symmetry`, pieces that are alike pair up in the order listed.
        """
        ways = defaultdict(set)
        for width, height, number in self.shapes:
            ways[number].add((width, height))
        alike = defaultdict(list)
        for number in sorted(ways):
            block = self.blocks[number]
            alike[frozenset(ways[number]), block.low, block.high].append(number)
        partners: dict[int, int] = {}
        for (pairs, low, high), numbers in alike.items():
            others = alike.get((frozenset(pair[::-1] for pair in pairs), low, high), [])
            if self.width != self.height or len(others) != len(numbers):
                return {}
            partners.update(zip(numbers, others, strict=True))
        return partners

    def _lead(self, partners: dict[int, int]) -> int:
        """The first block that every tiling holds exactly once, and that is its own partner."""
        for *_, number in self.shapes:
            block = self.blocks[number]
            if block.low == block.high == 1 and partners.get(number, number) == number:
                return number
        return -1

    def _scaled(self, lengths: Cell) -> Cell:
        """Rows and columns as x and y."""
        scaled = tuple(length // self.scale for length in lengths)
        return scaled[::-1] if self._upright else scaled

    def _placement(self, code: int) -> Placement:
        corner, shape = divmod(code, len(self.shapes))
        y, x = divmod(corner, self.width)
        width, height, number = self.shapes[shape]
        across, along = (
            range(start * self.scale + 1, (start + side) * self.scale + 1)
            for start, side in ((x, width), (y, height))
        )
        cells = product(along, across) if self._upright else product(across, along)
        return Placement(self.blocks[number].name or "", tuple(cells))


def _blocks(puzzle: Puzzle, worth: Sequence[int]) -> Iterator[Block]:
    """In rows and columns: the pieces, the given placements, and what the board lacks."""
    given = Counter(placement.piece for placement in puzzle.given)
    worth_of = dict(zip((piece.name for piece in puzzle.pieces), worth, strict=True))
    for piece in puzzle.pieces:
        name, sides = piece.name, tuple(x + 1 for x in piece.shape.cells[-1])
        low, high = max(0, piece.low - given[name]), piece.high - given[name]
        yield Block(name, sides, low, high, worth_of[name], piece.orientations != "fixed")
    for name, cells in puzzle.given:
        yield _pinned(name, cells[0], cells[-1])._replace(worth=worth_of[name])
    board = puzzle.board
    lacking = board.removed if board.is_box else map(tuple, (np.argwhere(~board.mask) + 1).tolist())
    for first, last in _rectangles(lacking):
        yield _pinned(None, first, last)


def _pinned(name: str | None, first: Cell, last: Cell) -> Block:
    sides = tuple(end - start + 1 for start, end in zip(first, last, strict=True))
    return Block(name, sides, corner=tuple(x - 1 for x in first))


def _rectangles(cells: Iterable[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """The first and last cells of rectangles that make up ``cells``: rows, as deep as they go."""
    left = set(cells)
    for top, start in sorted(left):
        if (top, start) in left:
            bottom, end = top, start
            while (top, end + 1) in left:
                end += 1
            columns = range(start, end + 1)
            while left.issuperset(product([bottom + 1], columns)):
                bottom += 1
            left.difference_update(product(range(top, bottom + 1), columns))
            yield (top, start), (bottom, end)


class SkylineSearch:
    def __init__(
        self, blocks: kernel.Blocks, depth: int, target: Ints, run: Run, kept: int
    ) -> None:
        """A tiling has at most ``depth`` blocks, and about ``kept`` tilings wait for `take`."""
        self._arguments = blocks, depth, target, run, kept
        self._blocks = blocks
        run.reserve(8 * ((depth + 1) * (kernel.N_COLUMNS + 1) + 2 * blocks.width), "the skyline")
        segment_bits = blocks.width.bit_length() + blocks.height.bit_length()
        bits = _KEY_SEGMENTS * segment_bits + int(blocks.pieces[:, kernel.KEY_BITS].sum())
        self.path = kernel.Path(
            counters=np.zeros(kernel.N_COUNTERS, np.int64),
            levels=np.zeros((depth + 1, kernel.N_COLUMNS), np.int64),
            top=np.zeros(blocks.width + 1, np.int64),
            end=np.zeros(blocks.width + 1, np.int64),
            used=np.zeros(len(blocks.pieces), np.int64),
            target=target,
            kept=np.zeros(min(kept * (depth + 1), BUFFER + depth), np.int64),
            key=np.zeros(1 + bits // 63 + (blocks.mode == kernel.BETTER), np.uint64),
        )
        self._dead = dead_ends.empty(len(self.path.key))
        self._cache_bytes = min(_MOST_CACHE, run.memory // run.jobs)
        self._node_work = _NODE_WORK + _PIECE_WORK * len(blocks.shapes)
        self.start(Branch())

    def start(self, branch: Branch) -> None:
        blocks, path, forced = self._blocks, self.path, list(branch.forced)
        self._branch = branch
        sizes = blocks.pieces[:, kernel.SHORT] * blocks.pieces[:, kernel.LONG]
        area = blocks.width * blocks.height
        self.found = 0
        self.done = len(forced) >= len(path.levels) or sizes @ blocks.pieces[:, kernel.HIGH] < area
        if self.done:
            return
        counters = path.counters
        counters[[kernel.DEPTH, kernel.KEPT, kernel.SCORE, kernel.FOUND]] = 0
        counters[[kernel.AREA, kernel.OWED]] = area, sizes @ blocks.pieces[:, kernel.LOW]
        counters[kernel.FIXED] = len(forced) + bool(branch.excluded)
        path.used[:] = 0
        path.top[[0, -1]], path.end[0] = (0, blocks.height), blocks.width
        path.levels[:, [kernel.FIRST, kernel.END]] = 0, len(blocks.shapes)
        path.levels[: len(forced), kernel.FIRST] = forced
        path.levels[: len(forced), kernel.END] = np.add(forced, 1)
        path.levels[len(forced), kernel.FIRST] = max(branch.excluded, default=-1) + 1

    def advance(self, work: int) -> int:
        if self.done:
            return 0
        counters = self.path.counters
        self._dead = dead_ends.grown(self._dead, counters[kernel.STORED], self._cache_bytes)
        nodes = 1 + int(work / self._node_work)
        status, visited = kernel.advance(self._blocks, self.path, self._dead, nodes)
        self.done, self.found = status == kernel.EXHAUSTED, int(counters[kernel.FOUND])
        return 1 + int(visited * self._node_work)

    def take(self) -> Rows:
        kept = self.path.kept[: self.path.counters[kernel.KEPT]]
        self.path.counters[kernel.KEPT] = 0
        heads = [0]
        while heads[-1] < len(kept):
            heads.append(heads[-1] + 1 + int(kept[heads[-1]]))
        return Rows(np.array(heads) - np.arange(len(heads)), np.delete(kept, heads[:-1]))

    def rest(self) -> list[Branch]:
        shapes, fixed = self._shapes(), len(self._branch.forced)
        if self.done or len(shapes) <= fixed:
            return [] if self.done else [self._branch]
        later = [
            Branch(tuple(shapes[:depth]), tuple(range(shapes[depth] + 1)))
            for depth in range(fixed, len(shapes))
            if shapes[depth] + 1 < len(self._blocks.shapes)
        ]
        return [Branch(tuple(shapes)), *later[::-1]]

    def fraction(self) -> float:
        fixed, last = len(self._branch.forced), len(self._blocks.shapes) - 1
        firsts = self.path.levels[fixed:, kernel.FIRST].tolist()
        steps = zip(firsts, self._shapes()[fixed:], strict=False)
        return fraction_of(Fork(list(range(first, s + 1)), last - s, True) for first, s in steps)

    def clone(self) -> SkylineSearch:
        return SkylineSearch(*self._arguments)

    def _shapes(self) -> list[int]:
        """The path to the first node that has not been visited."""
        depth = self.path.counters[kernel.DEPTH]
        return list(self.path.levels[:depth, kernel.SHAPE].tolist())


class Enumeration:
    """The tilings of one puzzle that a mode of the kernel counts. A row holds placements' codes."""

    engine = layout = "skyline"

    def __init__(self, puzzle: Puzzle, mode: int, worth: Sequence[int] | None = None) -> None:
        self.puzzle, self.stock = puzzle, Stock(puzzle, worth)
        self._blocks, self._depth = self.stock.tables(mode), self.stock.most_blocks()
        self._target = np.array([_NO_TARGET])
        self.fingerprint, self.n_options = self.stock.fingerprint, len(self.stock.shapes)
        self.placement = self.stock.placement

    def tiling(self, row: Iterable[int]) -> Tiling:
        return Tiling(self.puzzle, list(map(self.placement, row)))

    def pool(self, run: Run, backlog: Backlog, *, keep: bool) -> Pool:
        """The workers. The caller closes them."""
        if keep:
            limits.within(self.puzzle.board.size, limits.CELLS, "cells on the board")
            run.reserve(BYTES_A_CELL * self.puzzle.board.size, "the tiling")
        run = for_depth(run, self._depth)
        kept = keep * (1 + _BATCH_CELLS // self.puzzle.board.size)
        self._search = SkylineSearch(self._blocks, self._depth, self._target, run, kept)
        return Threads(self._search, backlog, run, keep=keep)

    def work(self, pool: Pool, run: Run) -> Steps[None]:
        """Keep ``pool`` going until it is done, under the limits, and report how it goes."""

        def show() -> None:
            deepest = self._search.path.counters[kernel.DEEPEST]
            detail = (
                f"{pool.found:,} found"
                if pool.found
                else f"{counted(deepest, 'piece')} placed at best"
            )
            run.report.progress(pool.fraction(), detail)

        return pool.steps(run, show)

    def batches(self, run: Run) -> Generator[Rows, None, None]:
        pool = self.pool(run, Backlog(), keep=True)
        yield from pool.batches(self.work(pool, run))

    def count(self, run: Run, mod: int | None) -> Steps[int]:
        what = "count of classes" if self._blocks.mode == kernel.DISTINCT else "count"
        question = checkpoints.counting(mod, what)
        checkpoint = checkpoints.Checkpoint(run, self, question, self.engine, self.layout)
        backlog = checkpoint.load(lambda state: Backlog.from_state(state, self)) or Backlog()
        pool = self.pool(run, backlog, keep=False)
        return (yield from pool.count(self.work(pool, run), checkpoint, mod))

    def improve(self, best: Incumbent, run: Run) -> Steps[None]:
        """Branch and bound: each tiling that is found raises the target of the search."""
        own = run.aside(jobs=run.jobs if run.jobs_given else 1)
        with closing(self.pool(own, Backlog(), keep=True)) as pool:
            for work in self.work(pool, own):
                for row in pool.take().lists():
                    best.offer(self.tiling(row))
                if best.is_optimal:
                    return
                if best.found:
                    self._target[0] = max(self._target[0], best.score + 1)
                best.show(run)
                yield work
