"""Finding one tiling by backtracking along the sweep, and never entering a dead end twice.

A rigid piece leaves few outlines that can go on, and plain backtracking meets each of them again
and again. See docs/methods/hard-puzzles.md.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from exactcover.core.arrays import Bools, Ints, Rows, Words
from exactcover.core.messages import counted
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.run import SLICE, Run, Steps
from exactcover.engines import policy
from exactcover.engines.geometric import dead_ends
from exactcover.engines.geometric.memo import kernel
from exactcover.engines.protocol import Forecast, GeometricEngine, Task
from exactcover.grids import GRIDS
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.tilings import Tiling

_WORDS_IN_A_UNIT = 3500  # of the columns within reach of the front; most of them are not read
_LEAST_NODE_WORK = 0.25  # besides reading those columns
_SETUP_WORK, _ENTRIES_IN_A_UNIT = 200, 20  # building the tables: fixed, and by their entries
_SYMMETRIC_DELAY, _SYMMETRIC_SHARE = 20_000, 0.5  # an easy search ends first
_FOLDING_WORK = 4  # for each option


class Memo(GeometricEngine):
    name = "memo"
    grids = frozenset(GRIDS)
    # Those that only add or take away placements, so that the items are the cells and no more.
    features = frozenset({"optional", "wrap", "given", "colours", "within", "covers", "where"})

    def forecast(self, puzzle: Puzzle, task: Task, run: Run) -> Forecast | None:
        if puzzle.board.all_optional or not (problem := puzzle.model.problem).n_options:
            return None
        least, greatest = _spans(problem.rows)
        reach = int((greatest - least).max())
        if reach > min(policy.MEMO_REACH, problem.n_items // 2):
            return None
        reason = f"a piece spans at most {reach + 1} cells of the sweep, so dead ends recur"
        if problem.n_options > policy.MEMO_RIGID_CHOICES * problem.n_items:
            return Forecast(reason, share=policy.MEMO_SHARE)
        head_start = policy.MEMO_HEAD_START * min(1, reach / policy.MEMO_NARROW_REACH) ** 2
        return Forecast(reason, head_start, share=policy.MEMO_RIGID_SHARE)

    def find(self, puzzle: Puzzle, run: Run) -> Steps[Tiling | None]:
        model = puzzle.model
        rows, required = model.problem.rows, model.problem.low > 0
        plan = [
            Member("whole", partial(find, rows, required)),
            Member(
                "symmetric",
                partial(_find_symmetric, rows, required),
                "",
                _SYMMETRIC_DELAY,
                _SYMMETRIC_SHARE,
            ),
        ]
        options = yield from race(plan, run)
        return None if options is None else Tiling(puzzle, model.laid(options))


ENGINE = Memo()


def find(options: Rows, required: Bools, run: Run) -> Steps[list[int] | None]:
    """Disjoint ``options`` that cover all ``required`` items, or ``None`` if there are none."""
    if not options.n_rows:
        return None if required.any() else []
    order, band = _band(options, required, run)
    path = _path(band, run)
    spare = run.memory - band.columns.nbytes - path.saved.nbytes
    dead = dead_ends.empty(len(path.key))
    node_work = _LEAST_NODE_WORK + band.reach * band.columns.shape[1] / _WORDS_IN_A_UNIT
    yield _SETUP_WORK + len(options.values) // _ENTRIES_IN_A_UNIT
    nodes = len(dead)
    while True:
        run.check()
        status, visited = kernel.advance(band, path, dead, nodes)
        yield int(visited * node_work)
        if status == kernel.EXHAUSTED:
            return None
        if status == kernel.FOUND:
            chosen: list[int] = order[
                path.levels[: path.counters[kernel.DEPTH], kernel.OPTION]
            ].tolist()
            return chosen
        stored, deepest = path.counters[[kernel.STORED, kernel.DEEPEST]].tolist()
        best = f"{counted(deepest, 'piece')} placed at best"
        run.report.progress(None, f"{best}, {counted(stored, 'dead end')}")
        dead = dead_ends.grown(dead, stored, spare)
        nodes = min(len(dead), 1 + int(SLICE / node_work))


def _find_symmetric(options: Rows, required: Bools, run: Run) -> Steps[list[int] | None]:
    """A solution that is the same with the items reversed: on a board, after a half turn.

    Only half of it is searched for, so a rigid piece has far fewer dead ends to get through.
    """
    last = len(required) - 1
    if not np.array_equal(required, required[::-1]):
        raise NoAnswer
    yield _FOLDING_WORK * options.n_rows
    number_of = {frozenset(row): number for number, row in enumerate(options.lists())}
    orbits: dict[tuple[int, ...], set[int]] = {}  # by the first half of the items that they cover
    for items, number in number_of.items():
        image = frozenset([last - item for item in items])
        if image in number_of and (image == items or image.isdisjoint(items)):
            half = tuple(sorted({min(item, last - item) for item in items}))
            orbits[half] = {number, number_of[image]}
    halves = sorted(orbits)
    if (chosen := (yield from find(Rows.of(halves), required[: last // 2 + 1], run))) is None:
        raise NoAnswer
    run.report.explain("the tiling is symmetric, so only half of it was searched for")
    return [option for half in chosen for option in orbits[halves[half]]]


def _spans(options: Rows) -> tuple[Ints, Ints]:
    """The least and the greatest item of each option."""
    starts = options.starts[:-1]
    return np.minimum.reduceat(options.values, starts), np.maximum.reduceat(options.values, starts)


def _band(options: Rows, required: Bools, run: Run) -> tuple[Ints, kernel.Band]:
    """The kernel's order of the options, and its constant tables."""
    least, greatest = _spans(options)
    order = np.argsort(least, kind="stable")
    starts, items = options.take(order)
    numbers = Rows(starts, items).owners().astype(np.int64)
    items = np.sort(numbers * len(required) + items) - numbers * len(required)
    reach = int((greatest - least).max())
    first_words = np.searchsorted(least[order], np.arange(len(required)) - reach) // 64
    words = numbers // 64 - first_words[items]
    run.reserve(8 * len(required) * (int(words.max()) + 1), "the columns of the search")
    columns = np.zeros((len(required), words.max() + 1), np.uint64)
    np.bitwise_or.at(columns, (items, words), np.uint64(1) << (numbers % 64).astype(np.uint64))
    behind = 0 if required.all() else reach
    wanted = _bit_set(np.append(required, True), 0)
    return order, kernel.Band(
        starts, items.astype(np.int32), first_words, columns, wanted, reach, behind
    )


def _path(band: kernel.Band, run: Run) -> kernel.Path:
    n_items, width = band.columns.shape
    depth = n_items // int(np.diff(band.starts).min()) + 1
    furthest = band.first_words[np.minimum(np.arange(n_items) + band.reach, n_items - 1)]
    changed = int((furthest - band.first_words).max()) + width
    run.reserve(band.columns.nbytes + 8 * depth * changed, "the levels of the search")
    key_words = 2 + (band.behind + 2 * band.reach) // 64
    return kernel.Path(
        counters=np.zeros(3, np.int64),
        levels=np.zeros((depth, 4), np.int64),
        open=_bit_set(np.ones(n_items + 1, bool), key_words),
        live=_bit_set(np.ones(len(band.starts) - 1, bool), changed),
        saved=np.zeros((depth, changed), np.uint64),
        key=np.zeros(key_words, np.uint64),
    )


def _bit_set(members: Bools, padding: int) -> Words:
    words = np.zeros(len(members) // 64 + 1 + padding, "<u8")
    packed = np.packbits(members, bitorder="little")
    words.view(np.uint8)[: len(packed)] = packed
    return words
