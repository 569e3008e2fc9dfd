"""Rounds of beam search, each twice as wide as the last.

A round goes in stages. Each lays out tables for what is left, runs a beam, and keeps the first part
of the best line. The fewer pieces are left, the smaller the tables and the wider the beam.
"""

from __future__ import annotations

from functools import partial
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Floats, Ints
from exactcover.core.messages import counted
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines.geometric.beam import kernel
from exactcover.engines.geometric.beam.tables import (
    GAP,
    MOST_COPIES,
    Group,
    Layout,
    Moves,
    Stock,
    cells_of,
    sweep,
)
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

_FIRST_WIDTH = 128  # of the beam in the end game
_LEAST_WIDTH = 12  # of the beam, however many pieces are left
_END_GAME = 32  # pieces
_NARROWING = 1.5  # with k times as many pieces left, the beam is narrower by this power of k
_LOOKAHEAD = 8  # levels that a stage searches beyond those that it keeps
_CHILDREN = 6  # of one state; more would let a few states take over the beam
_PROBES = 6  # cells whose moves are counted, in each state
_EARLY_PROBES, _EARLY_FORMS = 2, 200  # with so many forms in hand, moves are hardly ever scarce
_RATING_WIDTH, _RATING_DEPTH, _RATING_PASSES = 64, 30, 2  # of the trials that rate the forms
_AWKWARDNESS = 1.5  # a piece that fits k times less often is worth this times log k more
_NOISE = 0.1  # added to the weights, so that rounds differ
_SMALL_BOARD = 1000  # cells; on a larger board any corner has room for the end game
_INWARDS_DELAY, _INWARDS_SHARE = 300_000, 2  # where a corner suits, it has usually won by then
_IDLE_ROUNDS = 20  # that may fail with room to spare in the beam, before the search gives up
# The work charged for a level, a state, the words of its moves, and laying out a cell.
_LEVEL_WORK, _STATE_WORK, _WORDS_IN_A_UNIT, _CELL_WORK = 100, 4, 50, 20


class Line(NamedTuple):
    """The best partial tiling of a beam: each form that it placed, and where."""

    steps: list[tuple[int, Group]]
    is_tiling: bool
    was_full: bool  # at some level, so a wider beam would see more


class Stage(NamedTuple):
    """What is left after some ``steps``."""

    steps: list[tuple[int, Group]]
    cells: Ints
    low: Ints  # the copies of each form that must be placed
    high: Ints  # and that may be
    left: int  # about how many more will be placed

    def width(self, end_width: int) -> int:
        if self.left <= _END_GAME:
            return end_width
        return max(_LEAST_WIDTH, int(end_width * (_END_GAME / self.left) ** _NARROWING / 2))


def find(puzzle: Puzzle, run: Run) -> Steps[Tiling]:
    """The last pieces need room: usually in a corner, but in the middle if the board has lobes."""
    members = [Member("beam", partial(_rounds, puzzle, False))]
    may_have_lobes = puzzle.board.size < prod(puzzle.board.extent)
    if may_have_lobes and puzzle.board.size <= _SMALL_BOARD:
        inwards = partial(_rounds, puzzle, True)
        members.append(Member("beam", inwards, "", _INWARDS_DELAY, _INWARDS_SHARE))
    return race(members, run)


def _rounds(puzzle: Puzzle, inwards: bool, run: Run) -> Steps[Tiling]:
    random, width, idle = Random(run.seed), _FIRST_WIDTH, 0
    search: _Rounds | None = None
    while idle < _IDLE_ROUNDS:
        if search is None or search.stock.is_drawn:
            stock = yield from Stock.of(puzzle, random, run)
            if not stock.free:
                return _tiling(puzzle, stock, [])
            search = _Rounds(stock, run, search.most if search else 0, inwards)
            yield from search.rate()
        line = yield from search.round(width, random)
        if line.is_tiling:
            run.report.explain(f"a beam of {counted(width, 'state')} found the tiling")
            return _tiling(puzzle, search.stock, line.steps)
        width, idle = width * (1 + line.was_full), idle + (not line.was_full)
    raise NoAnswer("every partial tiling that it tries is a dead end")


def _tiling(puzzle: Puzzle, stock: Stock, steps: list[tuple[int, Group]]) -> Tiling:
    new = [*stock.placed[len(puzzle.given) :], *(p for _, group in steps for p in group)]
    new = sorted((p for p in new if p.piece != GAP), key=lambda placement: placement.cells)
    return Tiling(puzzle, [*puzzle.given, *new])


class _Rounds:
    def __init__(self, stock: Stock, run: Run, most: int, inwards: bool) -> None:
        self.stock, self._run = stock, run
        self.most = most  # the pieces that were ever down together
        self._moves = Moves(stock.grid, stock.forms, run)
        self._cells = sweep(stock.grid, stock.free, inwards=inwards)
        low, high = np.array([(form.low, form.high) for form in stock.forms]).T
        self._stages = [self._stage_after(Stage([], self._cells, low, high, 0), [])]
        self._weights = np.zeros(len(stock.forms))
        self._total = len(stock.placed) + sum(form.low for form in stock.forms)

    def rate(self) -> Steps[None]:
        """Weigh each form by how seldom it fits snugly, in a trial with unlimited copies."""
        yield _CELL_WORK * len(self._cells)
        n_forms = len(self._weights)
        none, plenty = np.zeros(n_forms, int), np.full(n_forms, MOST_COPIES)
        for _ in range(_RATING_PASSES):
            tally = np.full(n_forms, 1e-9)
            layout = Layout(self._moves, self._cells, none, plenty, self._weights)
            yield from self._beam(layout, _RATING_WIDTH, _RATING_DEPTH, tally=tally)
            self._weights = -_AWKWARDNESS * np.log(tally)

    def round(self, width: int, random: Random) -> Steps[Line]:
        """Run one round, until it finds a tiling or a stage's beam is empty.

        The first stages of the last round are kept, as long as their beams would be no wider.
        """
        weights = self._weights + [random.gauss(0, _NOISE) for _ in self._weights]
        stages = self._stages
        while len(stages) > 1 and stages[-2].width(width) > _LEAST_WIDTH:
            stages.pop()
        while True:
            stage = stages[-1]
            layout = Layout(self._moves, stage.cells, stage.low, stage.high, weights)
            keep = stage.left - max(stage.left * 2 // 3, _END_GAME)
            depth = keep + _LOOKAHEAD if keep > 0 else len(stage.cells)
            line = yield from self._beam(layout, stage.width(width), depth, len(stage.steps))
            if line.is_tiling or len(line.steps) < depth:
                # What was kept may be the cause, unless only the end game has failed.
                del stages[1 if keep > 0 or not line.was_full else len(stages) :]
                return line._replace(steps=stage.steps + line.steps)
            stages.append(self._stage_after(stage, line.steps[:keep]))

    def _stage_after(self, stage: Stage, steps: list[tuple[int, Group]]) -> Stage:
        used = np.bincount(np.array([form for form, _ in steps], int), minlength=len(stage.low))
        low, high = np.maximum(0, stage.low - used), stage.high - used
        covered = {cell for _, group in steps for cell in cells_of(group)}
        cells = stage.cells[[tuple(cell) not in covered for cell in stage.cells.tolist()]]
        left = len(cells) * high.sum() // (high @ self._moves.sizes)
        return Stage(stage.steps + steps, cells, low, high, int(left))

    def _beam(
        self, layout: Layout, width: int, depth: int, before: int = 0, tally: Floats | None = None
    ) -> Steps[Line]:
        """Search ``depth`` levels on from ``before`` pieces, or to the end."""
        tables, parents, run = layout.tables, layout.root, self._run
        state_bytes = parents.cells.size + parents.stock.size + 8 * kernel.N_FACTS + 24 * _CHILDREN
        run.reserve(width * (2 * state_bytes + 12 * min(depth, len(tables.pieces))), "the beam")
        levels = [_level(parents, width) for _ in range(2)]
        scratch = _scratch(tables, width, np.zeros(0) if tally is None else tally)
        state_work = _STATE_WORK + _probes(tables) * len(tables.word_moves) // _WORDS_IN_A_UNIT
        chunk = 1 + SLICE // state_work
        history: list[Ints] = []
        size, was_full, is_tiling = 1, False, False
        while size and len(history) <= depth and not is_tiling:
            scores, level = parents.scores[:size].ravel(), levels[len(history) % 2]
            ranking = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
            size = 0
            for start in range(0, len(ranking), chunk):
                grown = kernel.extend(
                    tables, parents, ranking[start : start + chunk], level, size, scratch
                )
                is_tiling = grown > 0 and not level.facts[grown - 1, kernel.AREA]
                yield _LEVEL_WORK + state_work * (grown - size)
                run.check()
                size, was_full = grown, was_full or grown == width
                if is_tiling or size == width:
                    break
            if size:
                history.append(level.facts[:size, kernel.CELL :].astype(np.int32))
                self._show(before + len(history) - 1, width if tally is None else 0)
            parents = level
        return Line(_best_line(layout, history, size - 1 if is_tiling else 0), is_tiling, was_full)

    def _show(self, placed: int, width: int) -> None:
        if not width:
            self._run.report.progress(None, "rating the pieces")
            return
        self.most = max(self.most, len(self.stock.placed) + placed)
        total = max(self._total, self.most)
        of = f"{self.most:,} of " if self._total >= self.most else ""
        self._run.report.progress(None, f"{of}{counted(total, 'piece')} placed at best")


def _best_line(layout: Layout, history: list[Ints], state: int) -> list[tuple[int, Group]]:
    """The way to ``state`` of the last level. A level holds each state's cell, parent and move."""
    steps = []
    for depth in range(len(history) - 1, 0, -1):
        _, state, move = history[depth][state].tolist()
        steps.append(layout.decode(int(history[depth - 1][state, 0]), move))
    return steps[::-1]


def _probes(tables: kernel.Tables) -> int:
    return _EARLY_PROBES if len(tables.pieces) > _EARLY_FORMS else _PROBES


def _level(root: kernel.Level, width: int) -> kernel.Level:
    return kernel.Level(
        cells=np.empty((width, root.cells.size), np.uint8),
        stock=np.empty((width, root.stock.size), np.uint8),
        facts=np.empty((width, kernel.N_FACTS), np.int64),
        outlook=np.empty(width),
        moves=np.empty((width, _CHILDREN), np.int32),
        scores=np.empty((width, _CHILDREN)),
    )


def _scratch(tables: kernel.Tables, width: int, tally: Floats) -> kernel.Scratch:
    return kernel.Scratch(
        seen=np.zeros(8 << width.bit_length(), np.int64),
        marks=np.zeros(len(tables.near) + 1, np.int64),
        queue=np.zeros(len(tables.fillable) + tables.sides.shape[1], np.int32),
        blocked=np.zeros(tables.near.shape[1] + 1, np.int32),
        probes=np.zeros((_probes(tables), 2), np.int64),
        fitting=np.zeros((2, len(tables.word_moves)), np.uint64),
        tally=tally,
    )
