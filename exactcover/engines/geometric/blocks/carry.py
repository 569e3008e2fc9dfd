"""Tiling any large region block by block, carrying each block's remainder into the next.

A lattice cuts the board into blocks, and a spanning tree joins them. They are filled from the
leaves to the root, so what is left always hangs together. A block that has no tiling of its own
lets pieces reach into its parent. If that fails too, the pieces round it are taken up again, in a
window that grows until the search succeeds.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import TypeAlias

import numpy as np

from exactcover.core.arrays import Bools, Ints, unique
from exactcover.core.portfolio import NoAnswer
from exactcover.core.run import Run, Steps
from exactcover.engines.geometric.blocks.cuts import Cutter, Effort, suits
from exactcover.engines.geometric.blocks.patches import Laid, Patches, shifted
from exactcover.grids import Cell

Window: TypeAlias = tuple[slice, ...]

_FREE, _OFF = -1, -2  # in place of a placement's number
_FIRST_WORK = 3000  # for one search; it is tripled each time that the widest window has failed
_WINDOW_CELLS = 1200  # of the widest window
_ROUNDS = 6  # of tripled work, before a repair gives up
_BLOCK_WORK, _WINDOW_WORK = 60, 300  # the fixed work of setting one up


def tile(region: Bools, patches: Patches, run: Run) -> Steps[list[Laid]]:
    side = yield from _side(patches)
    board = _Board(region, patches, side)
    tree = _tree(region, side)
    for done, (block, parent) in enumerate(tree):
        run.report.progress(done / len(tree), f"{done:,} of {len(tree):,} blocks tiled")
        yield from board.fill(block, parent)
        run.check()
    run.report.explain(f"the board is tiled in {len(tree):,} blocks of side {side}, one by one")
    return [board.laid()]


def _side(patches: Patches) -> Steps[int]:
    """The side of the blocks: if possible, that of a square or a cube that the pieces tile."""
    grid = patches.grid
    least = (patches.reach + 1) * (2 if grid.planar else 1)
    if suits(grid):
        cutter = Cutter(patches, Effort.of_round(1, grid))
        for side in range(least, 2 * least):
            if (yield from cutter.box((side,) * grid.dimensions)):
                return side
    return least + least % 2


def _tree(region: Bools, side: int) -> list[tuple[Cell, Cell | None]]:
    """Each block with its parent, the leaves first.

    Blocks that are not whole are linked to each other where they can be, so that little is carried
    through the whole ones.
    """
    padded = np.pad(region, [(0, -length % side) for length in region.shape])
    split = padded.reshape([n for length in padded.shape for n in (length // side, side)])
    areas = split.sum(axis=tuple(range(1, split.ndim, 2)))
    blocks = map(tuple, np.argwhere(areas).tolist())
    area_of = dict(zip(blocks, areas[areas > 0].tolist(), strict=True))
    whole = max(area_of.values())
    parents: dict[Cell, Cell | None] = {}
    for root in sorted(area_of, key=lambda block: (area_of[block] == whole, -area_of[block])):
        queue: deque[tuple[Cell, Cell | None]] = deque([(root, None)])
        while queue:
            block, parent = queue.popleft()
            if block not in parents:
                parents[block] = parent
                for other in _beside(block):
                    if other in area_of and other not in parents:
                        is_odd = whole // 2 <= area_of[other] < whole
                        (queue.appendleft if is_odd else queue.append)((other, block))
    return list(parents.items())[::-1]


def _beside(block: Cell) -> Iterator[Cell]:
    for axis, x in enumerate(block):
        for step in (1, -1):
            yield (*block[:axis], x + step, *block[axis + 1 :])


class _Board:
    """The pieces that are down. Every cell that is ``due`` is covered between two fills."""

    def __init__(self, region: Bools, patches: Patches, side: int) -> None:
        self._patches, self._side = patches, side
        self._owners = np.where(region, np.int32(_FREE), np.int32(_OFF))
        self._due = np.zeros(region.shape, bool)
        self._rows = np.zeros((region.size, 1 + region.ndim), np.int32)  # by the first cell
        widest = max(map(len, patches.offsets))
        self._offsets = np.array([np.resize(o, (widest, region.ndim)) for o in patches.offsets])

    def laid(self) -> Laid:
        owners = self._owners.ravel()
        return self._rows.compress(owners == np.arange(len(owners)), axis=0)

    def fill(self, block: Cell, parent: Cell | None) -> Steps[None]:
        own = self._window(block, 0)
        self._due[own] = True
        free = self._owners[own] == _FREE
        yield _BLOCK_WORK
        corner = _corner(own)
        if (laid := (yield from self._patches.tile(free, free, corner, _FIRST_WORK))) is not None:
            self._put(shifted(laid, corner))
            return
        stride = max(1, (self._patches.reach + 1) // 2)
        for work in (_FIRST_WORK * 3**number for number in range(_ROUNDS)):
            for radius in count(0, stride):
                if (yield from self._repair(block, parent, radius, work)):
                    return
                if (self._side + 2 * radius) ** free.ndim > _WINDOW_CELLS:
                    break
        raise NoAnswer("a block could not be fitted to its neighbours")

    def _repair(self, block: Cell, parent: Cell | None, radius: int, work: int) -> Steps[bool]:
        """Tile the block anew, with all pieces that come within ``radius`` of it."""
        yield _WINDOW_WORK
        owners, reach = self._owners, self._patches.reach
        view = self._window(block, max(radius + reach, self._side))
        corner = _corner(view)
        near = self._mask(view, block, radius)
        taken = unique(owners[view][near & (owners[view] >= 0) & (radius > 0)])
        loose = np.isin(owners[view], taken)
        ahead = self._mask(view, parent, 0) if parent else False
        free = loose | (owners[view] == _FREE) & (near | ahead)
        due = free & self._due[view]
        # The near half of the parent is covered too, to show that the carry is not a dead end.
        required = due | free & ahead & self._mask(view, block, self._side // 2)
        spans = tuple(slice(x.min(), x.max() + 1) for x in np.nonzero(free))
        laid = yield from self._patches.tile(
            free[spans], required[spans], corner + _corner(spans), work
        )
        if laid is None:
            return False
        laid = shifted(laid, _corner(spans))
        owners[view][loose] = _FREE
        self._put(shifted(laid[due[self._cells(laid)].any(axis=1)], corner))
        return True

    def _put(self, laid: Laid) -> None:
        numbers = np.ravel_multi_index(tuple(laid[:, 1:].T), self._owners.shape)
        self._rows[numbers] = laid
        self._owners[self._cells(laid)] = numbers[:, None]

    def _cells(self, laid: Laid) -> tuple[Ints, ...]:
        """An index with a row for each placement. A small piece repeats its cells to fill it."""
        return tuple(np.moveaxis(laid[:, None, 1:] + self._offsets[laid[:, 0]], 2, 0))

    def _window(self, block: Cell, margin: int) -> Window:
        side = self._side
        return tuple(slice(max(0, x * side - margin), (x + 1) * side + margin) for x in block)

    def _mask(self, view: Window, block: Cell, margin: int) -> Bools:
        """The part of ``view`` that is within ``margin`` of ``block``."""
        mask = np.zeros(self._owners[view].shape, bool)
        spans = zip(self._window(block, margin), _corner(view), strict=True)
        mask[tuple(slice(max(0, s.start - at), s.stop - at) for s, at in spans)] = True
        return mask


def _corner(window: Window) -> Ints:
    return np.array([span.start for span in window])
