"""The cuts of one puzzle's board: from the puzzle to a graph, and from labels back to tilings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cached_property
from random import Random
from typing import TypeAlias

import numpy as np

from exactcover.core.arrays import Ints, Rows, starts_of
from exactcover.core.errors import Unsupported
from exactcover.core.run import SLICE, Run, Steps, at_once
from exactcover.engines import policy
from exactcover.engines.partition import kernel, paths, sweep
from exactcover.engines.partition.plan import Plan, Region
from exactcover.engines.protocol import Batches, Sampler
from exactcover.tiling import symmetry
from exactcover.tiling.placements import Placement
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

Tally: TypeAlias = Counter[tuple[int, ...]]

_MOST_CONGRUENT_CELLS = 1000  # the table of motions grows with the square
_MOST_SMALL_PARTS = 6  # the search tries every set of motions, and small parts rule out few


class Cuts:
    """All of them, or one from each class. A row of a batch has a bit mask for each part.

    They are counted ``by`` some of "pieces" and "cuts".
    """

    engine = "partition"

    def __init__(self, puzzle: Puzzle, distinct: bool, by: tuple[str, ...]) -> None:
        assert puzzle.polyforms is not None
        self.puzzle, self._distinct, self._by, board = puzzle, distinct, by, puzzle.board
        self._given = [[board.number(cell) for cell in each.cells] for each in puzzle.given]
        self._given_labels = np.full(board.size, -1)
        for cells in self._given:
            self._given_labels[cells] = cells[0]
        self._free = free = np.flatnonzero(self._given_labels < 0)
        self._number = (self._given_labels < 0).cumsum() - 1  # of each free cell among those
        edges = self._number[board.edges[(self._given_labels[board.edges] < 0).all(axis=1)]]
        fewest, most = (n - len(self._given) for n in puzzle.parts or (0, board.size))
        optional, parts = board.optional_mask[board.mask][free], range(max(0, fewest), most + 1)
        self._region = Region(board.cells[free], edges, optional, puzzle.polyforms, parts)

    def obstacle(self) -> str | None:
        if max(plan.width for plan in self._plans) > kernel.MOST_SLOTS - 2:
            return "the board is too wide for its sweep"
        return None

    def suits(self, run: Run) -> bool:
        """Whether `auto` should take this where the shapes can also be listed."""
        if run.checkpoint is not None:
            from exactcover.core import checkpoints

            if (stored := checkpoints.fingerprint_of(run)) is not None:
                return stored == self._plans[0].fingerprint
        is_small = self.puzzle.board.size <= policy.CUT_BOARD_CELLS
        return is_small and self._plans[0].width <= policy.CUT_WIDTH

    def total(self, run: Run, mod: int | None) -> Steps[int]:
        total = (yield from self.counts(run)).total()
        return total % mod if mod else total

    def counts(self, run: Run) -> Steps[Tally]:
        """The classes are as many as an average symmetry leaves fixed."""
        if obstacle := self.obstacle():  # a sweep that follows a symmetry is wider
            raise Unsupported(f"the partition engine cannot answer this: {obstacle}")
        labels = self._given_labels[self.puzzle.board.edges]
        given = {"pieces": len(self._given), "cuts": int((labels[:, 0] != labels[:, 1]).sum())}
        found: Tally = Counter()
        aside, order = run.aside("counting the symmetric cuts", checkpoint=None), len(self._plans)
        for plan in reversed(self._plans):
            fixed = yield from sweep.counts(plan, run if plan is self._plans[0] else aside)
            for tallies, n in fixed.items():
                own = dict(zip(given, tallies, strict=True))
                found[tuple(own[word] + given[word] for word in self._by)] += n
        assert not any(n % order for n in found.values()), "the symmetries are not a group"
        return Counter({kind: n // order for kind, n in found.items()})

    def find(self, run: Run) -> Steps[Tiling | None]:
        labels = yield from paths.find(self._plans[0], run)
        return None if labels is None else self._first(labels)

    def sampler(self, run: Run) -> Steps[Sampler | None]:
        numbered = yield from paths.every_path(self._plans[0], run)
        run.report.explain("a draw is the cut with a random number, so it is exactly uniform")

        def draw(random: Random) -> Steps[Tiling]:
            return at_once(self._first(numbered.labels(random.randrange(numbered.total), 1)))

        return draw if numbered.total else None

    def batches(self, run: Run) -> Batches:
        with closing(self._wanted(run)) as found:
            yield from map(self._rows, found)

    def tiling(self, row: Iterable[int]) -> Tiling:
        return Tiling(self.puzzle, sorted(map(self.placement, row), key=lambda each: each.cells))

    def placement(self, mask: int) -> Placement:
        bits = f"{mask:b}"[::-1]
        cells = tuple([cell for cell, bit in zip(self._cells, bits, strict=False) if bit == "1"])
        return Placement(self.puzzle.polyform_on(cells).name, cells)

    def _labels(self, run: Run) -> Generator[Ints, None, None]:
        return paths.listing(self._plans[0], run)

    def _wanted(self, run: Run) -> Generator[Ints, None, None]:
        cells = np.arange(len(self._free))
        pairs = np.concatenate(
            [self._region.edges, np.column_stack([cells, cells])], dtype=np.int32
        )
        with closing(self._labels(run)) as found:
            for labels in found:
                least = np.empty(len(labels), bool)
                kernel.mark_least(labels, pairs, self._symmetries[1:], least)
                yield labels[least]

    @cached_property
    def _symmetries(self) -> Ints:
        """Those that make the classes, as permutations of the free cells, the identity first."""
        given, found = set(map(frozenset, self._given)), [np.arange(len(self._free))]
        for motion, cells in symmetry.board_motions(self.puzzle) if self._distinct else ():
            keeps_given = {frozenset(cells[list(part)].tolist()) for part in given} == given
            if keeps_given and (self.puzzle.reflects or not motion.mirrors):
                found.append(self._number[cells[self._free]])
        return np.array(sorted({tuple(each.tolist()) for each in found}), np.int32)

    @cached_property
    def _plans(self) -> list[Plan]:
        """For each of the symmetries, the sweep of the cuts that it leaves fixed."""
        return [Plan(self._region, image, self._by) for image in (None, *self._symmetries[1:])]

    @cached_property
    def _cells(self) -> list[tuple[int, ...]]:
        return list(map(tuple, self.puzzle.board.cells.tolist()))

    def _first(self, labels: Ints) -> Tiling:
        return self.tiling(self._rows(labels).row(0).tolist())

    def _rows(self, labels: Ints) -> Rows:
        """The given parts come first. A mask of more than 63 cells is a Python integer."""
        n_given, rows = len(self._given), np.arange(len(labels))
        kind = np.int64 if self.puzzle.board.size < 64 else object
        masks = np.zeros((len(labels), n_given + len(self._free) + 1), kind)
        masks[:, :n_given] = [sum(1 << cell for cell in part) for part in self._given]
        for column, cell in zip(labels.T, self._free.tolist(), strict=True):
            masks[rows, np.where(column < 0, -1, n_given + column)] |= 1 << cell
        present = masks[:, :-1] != 0
        return Rows(starts_of(present.sum(axis=1)), masks[:, :-1][present])


class CongruentCuts(Cuts):
    """Those whose parts all have one shape. They are found by search, and counted one by one."""

    def obstacle(self) -> str | None:
        if self.puzzle.board.n_optional:
            return "it does not honour optional together with the congruent rule"
        n_parts = max(self._numbers_of_parts(), default=1)
        size = self.puzzle.board.size // n_parts
        if n_parts > _MOST_SMALL_PARTS and size <= self.puzzle.grid.polyforms.most_cells:
            return f"it does not find {n_parts} small congruent parts: ask for one size"
        if self.puzzle.board.size > _MOST_CONGRUENT_CELLS:
            return f"it finds congruent parts on up to {_MOST_CONGRUENT_CELLS:,} cells"
        return None

    def suits(self, run: Run) -> bool:
        return max(self._numbers_of_parts(), default=0) <= policy.CUT_CONGRUENT_PARTS

    def counts(self, run: Run) -> Steps[Tally]:
        found: Tally = Counter()
        by, (one, other) = self._by, self._region.edges.T
        with closing(self._wanted(run)) as batches:
            for labels in batches:
                tallies = {"pieces": labels.max(axis=1) + 1}
                if "cuts" in by:
                    tallies["cuts"] = (labels[:, one] != labels[:, other]).sum(axis=1)
                kinds = zip(*(tallies[word].tolist() for word in by), strict=True)
                found += Counter(kinds) if by else Counter({(): len(labels)})
                run.report.progress(None, f"{found.total():,} found")
                yield SLICE
        return found

    def find(self, run: Run) -> Steps[Tiling | None]:
        with closing(self._labels(run)) as batches:
            for labels in batches:
                if len(labels):
                    return self._first(labels[:1])
                yield SLICE
        return None

    def sampler(self, run: Run) -> Steps[Sampler | None]:
        kept, size = [np.empty((0, len(self._free)), np.int16)], 0
        with closing(self._labels(run)) as batches:
            for labels in batches:
                kept.append(labels.astype(np.int16))
                run.reserve(size := size + labels.nbytes, "the list of cuts")
                yield SLICE
        every = np.concatenate(kept)
        run.report.explain("a draw is taken from the list of all cuts, so it is exactly uniform")

        def draw(random: Random) -> Steps[Tiling]:
            return at_once(self._first(every[random.randrange(len(every))][None]))

        return draw if len(every) else None

    def _labels(self, run: Run) -> Generator[Ints, None, None]:
        from exactcover.engines.partition import congruent

        return congruent.listing(self.puzzle.board, self._numbers_of_parts(), run)

    def _numbers_of_parts(self) -> list[int]:
        return [k for k in self._region.feasible_parts() if len(self._free) % k == 0]
