"""A tree of cases. Every impossible problem has one.

The search branches on the required item with the fewest options to spare, favouring items that
have ended cases before. Two things keep the tree small. A case whose refutation does not depend on
the choice that led to it replaces that whole choice. And once a subtree has grown, weights or
residues are tried for its root.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactcover.core.arrays import Ints
from exactcover.core.messages import counted
from exactcover.core.problem import UNBOUNDED, restricted
from exactcover.core.run import SLICE, Run, Stepper, Steps
from exactcover.grids import Cell
from exactcover.proofs import KINDS, Solvable, uncoverable, weightings, weights
from exactcover.proofs.documents import Words, certificate, nouns
from exactcover.proofs.presolve import Presolved, Weighting, presolve
from exactcover.tiling.certificate import Case, Certificate
from exactcover.tiling.model import GAP
from exactcover.tiling.subjects import Subject

_MOST_WAYS = 8  # an item with more is split on one option at a time, so weights may close the rest
_WORTH_WEIGHING = 200  # steps in a subtree, from which weights for its root may pay
_RESTART_WORK = 60_000  # in all, for a smaller tree than one that could be read already
_RESTART_WORK_PER_STEP = 2000  # so that a tiny tree is not kept waiting
_MOST_DRAWN = 40  # cases. Nobody reads more, so a larger tree shows only its first few
_FIRST_FEW = 6
_MOST_DRAWN_CELLS = 20_000  # in all the pictures of cases together
_STEP_BYTES = 2000  # with its JSON, and the checker's copy
_LIVE = -1


class _Choice(NamedTuple):
    """Each of ``ways`` in turn, without those before it. With no ``item``, then none of them."""

    item: int | None
    ways: list[int]


_Step: TypeAlias = _Choice | Weighting | int  # an int is an uncoverable item


@dataclass
class _Level:
    """A choice on the path to the open case. Sets of levels are bits of an integer."""

    choice: _Choice
    start: int  # its place in the steps
    blame: int  # the levels that its refutation depends on so far
    turn: int = -1
    case_start: int = 0
    dropped: list[Ints] = field(default_factory=list)
    weighed: bool = False

    @property
    def taken(self) -> list[int]:
        return self.choice.ways[self.turn : self.turn + 1]


def refute(subject: Subject, run: Run) -> Steps[Certificate]:
    """Raises `Solvable` if there is a solution."""
    presolved = yield from presolve(subject)
    steps = yield from _CaseSearch(presolved, run).tree()
    if presolved.model and len(steps) < _WORTH_WEIGHING:
        steps = yield from _smaller(steps, presolved, run)
    words = _explain(presolved, steps)
    return certificate(subject, "cases", words, lambda: _fields(presolved, steps))


def _smaller(steps: list[_Step], presolved: Presolved, run: Run) -> Steps[list[_Step]]:
    """The easiest tree of a few more searches, which break their ties at random."""
    random, work = np.random.default_rng(run.seed), 0
    while work < min(_RESTART_WORK, _RESTART_WORK_PER_STEP * (len(steps) - 1)):
        search = _CaseSearch(presolved, run)
        search.failures += random.random(len(search.failures))
        other = yield from search.tree(most_steps=2 * len(steps))
        if other and _difficulty(other) < _difficulty(steps):
            steps = other
        work += search.work
    return steps


def _difficulty(steps: list[_Step]) -> float:
    """A case counts 1, a choice on the way a half, and weights that end a case as several."""
    each = {int: 1, _Choice: 0.5, Weighting: 10}
    return KINDS["cases"].least_difficulty + sum(each[type(step)] for step in steps)


class _CaseSearch:
    """``steps`` is the tree so far in preorder. ``path`` leads to the case that is open.

    For a dead option, ``cause`` is twice the level that dropped it, plus 1 if it took the levels
    above as well to fill an item that several options may use.
    """

    def __init__(self, presolved: Presolved, run: Run) -> None:
        self.problem = problem = presolved.problem
        self.run = run
        self.work = 0
        self.steps: list[_Step] = []
        self.path: list[_Level] = []
        self.cause = np.full(problem.n_options, _LIVE)
        self.n_ways = problem.columns.sizes()
        self.used = np.zeros(problem.n_items, np.int64)
        self.failures = np.ones(problem.n_items)
        by_item = np.argsort(problem.rows.values, kind="stable")
        self.tints = problem.columns._replace(values=problem.colours[by_item])

    def tree(self, most_steps: float = np.inf) -> Steps[list[_Step]]:
        """Empty if it takes more than ``most_steps`` on the way."""
        step_work = 150 + self.problem.n_items // 100
        work = credit = 0  # the tries for weights may cost as much as the search itself has
        blame: int | None = None  # of the case that has just been closed
        while (blame is None or self.path) and len(self.steps) <= most_steps:
            blame = self._open() if blame is None else self._close(blame)
            work += step_work
            self.work += step_work
            if work >= SLICE:
                self.run.check()
                self.run.reserve(len(self.steps) * _STEP_BYTES, "the tree of cases")
                self.run.report.progress(None, f"{counted(len(self.steps), 'step')} in the cases")
                yield work
                work, credit = 0, credit + work
            if blame is None and credit > 0 and (depth := self._worth_weighing()) is not None:
                blame, spent = yield from self._weigh(depth)
                credit -= spent
        yield work
        return [] if self.path else self.steps

    def _open(self) -> int | None:
        """Write the next step, and give its blame if it closes the case."""
        wanted = self.problem.low - self.used
        if not (wanted > 0).any():
            raise Solvable
        scores = np.where(wanted > 0, (self.n_ways - wanted + 0.25) / self.failures, np.inf)
        item = int(scores.argmin())
        column = self.problem.columns.row(item)
        causes = self.cause[column]
        ways = column[causes == _LIVE].tolist()
        blame = 0
        for cause in set(causes.tolist()) - {_LIVE}:
            blame |= (2 << cause // 2) - 1 if cause % 2 else 1 << cause // 2
        if len(ways) < wanted[item]:
            self.failures[item] += 0.25
            self.steps.append(item)
            return blame
        choice = _Choice(item, ways) if len(ways) <= _MOST_WAYS else _Choice(None, ways[:1])
        self.path.append(_Level(choice, len(self.steps), 0 if choice.item is None else blame))
        self.steps.append(choice)
        self._next_case()
        return None

    def _close(self, blame: int) -> int | None:
        """The last level's case is refuted. Give the level's own blame if that closes it too."""
        level, own = self.path[-1], 1 << len(self.path) - 1
        self._undo()
        if not blame & own:
            del self.steps[level.start : level.case_start]
            self.path.pop()
            return blame
        level.blame |= blame & ~own
        if level.turn + 1 == len(level.choice.ways) + (level.choice.item is None):
            return self.path.pop().blame
        self._next_case()
        return None

    def _next_case(self) -> None:
        problem, level, cause = self.problem, self.path[-1], 2 * (len(self.path) - 1)
        level.turn += 1
        level.case_start = len(self.steps)
        dying = {cause: [np.array(level.choice.ways[: level.turn + 1])], cause + 1: []}
        for option in level.taken:
            entries = slice(*problem.rows.starts[option : option + 2])
            for item, colour in zip(
                problem.rows.values[entries].tolist(),
                problem.colours[entries].tolist(),
                strict=True,
            ):
                self.used[item] += not colour
                if colour:
                    dying[cause].append(problem.columns.row(item)[self.tints.row(item) != colour])
                elif self.used[item] == problem.high[item] != UNBOUNDED:
                    dying[cause + int(problem.high[item] > 1)].append(problem.columns.row(item))
        for because, lots in dying.items():
            if lots:
                options = np.concatenate(lots)
                options = np.array(list(set(options[self.cause[options] == _LIVE].tolist())), int)
                self.cause[options] = because
                level.dropped += [options, items := problem.rows.take(options).values]
                np.subtract.at(self.n_ways, items, 1)

    def _undo(self) -> None:
        """Take back the last level's case."""
        problem, level = self.problem, self.path[-1]
        while level.dropped:
            np.add.at(self.n_ways, level.dropped.pop(), 1)
            self.cause[level.dropped.pop()] = _LIVE
        for option in level.taken:
            entries = slice(*problem.rows.starts[option : option + 2])
            self.used[problem.rows.values[entries]] -= problem.colours[entries] == 0

    def _worth_weighing(self) -> int | None:
        """The highest level below the root that has not been weighed, if its subtree is large."""
        for depth, level in enumerate(self.path):
            if len(self.steps) - level.start < _WORTH_WEIGHING + len(self.path) - depth:
                break
            if depth and not level.weighed:
                return depth
        return None

    def _weigh(self, depth: int) -> Steps[tuple[int | None, int]]:
        """Try a leaf in place of the level at ``depth``. Give its blame, and the work done."""
        level = self.path[depth]
        level.weighed = True
        taken = [option for above in self.path[:depth] for option in above.taken]
        dead = np.flatnonzero((self.cause != _LIVE) & (self.cause < 2 * depth))
        rest = restricted(self.problem, taken, dead)
        assert rest is not None, "each option was live when it was taken"
        attempt = weights.without_geometry(rest[0], self.run)
        spent = 2000 + len(self.problem.rows.values) // 10
        with Stepper(attempt) as stepper:
            yield from stepper
        if stepper.answer is None:
            return None, spent + stepper.work
        self.steps[level.start :] = [stepper.answer]
        while len(self.path) > depth:
            self._undo()
            self.path.pop()
        return (1 << depth) - 1, 0  # what pays for itself is tried again at once


def _fields(presolved: Presolved, steps: list[_Step]) -> dict[str, Any]:
    numbers: dict[int, int] = {}
    written = []
    for step in steps:
        if isinstance(step, Weighting):
            written.append({"kind": step.kind, **weightings.fields(presolved, step)})
        elif isinstance(step, int):
            written.append({"kind": "uncoverable", "item": presolved.item_json(step)})
        else:
            ways = [numbers.setdefault(option, len(numbers)) for option in step.ways]
            written.append(
                {"kind": "split", "option": ways[0]}
                if step.item is None
                else {"kind": "branch", "item": presolved.item_json(step.item), "options": ways}
            )
    return {"options": [presolved.option_json(option) for option in numbers], "steps": written}


def _explain(presolved: Presolved, steps: list[_Step]) -> Words:
    root = steps[0]
    if isinstance(root, int):
        return uncoverable.explain(presolved, root)
    assert isinstance(root, _Choice), "the root is never weighed"
    option, whole = nouns(presolved.subject)
    start, marks = f"Try one {option} in and then out", {}
    if root.item is not None:
        what = f"use {presolved.item_text(root.item)}"
        if root.item < presolved.n_cells:
            what, marks = "cover the marked cell", {tuple(presolved.cells[root.item].tolist()): 1}
        start = f"There are {len(root.ways)} ways to {what}. Try each in turn"
        if len(root.ways) == 1:
            start = f"There is only one way to {what}. Take it"
    leaves = [step for step in steps if not isinstance(step, _Choice)]
    total = counted(len(leaves), "case")
    sentences = [f"{start}, and go on in the same way."]
    if any(isinstance(s, _Choice) and s.item not in range(presolved.n_cells) for s in steps):
        sentences.append(f"No {option} that has been ruled out is tried again.")
    sentences.append(f"That gives {total}: {_endings(presolved, leaves)}.")
    cases: tuple[Case, ...] = ()
    if presolved.puzzle:
        most = len(leaves) if len(leaves) <= _MOST_DRAWN else _FIRST_FEW
        most = min(most, _MOST_DRAWN_CELLS // prod(presolved.puzzle.board.extent))
        cases = tuple(islice(_cases(presolved, steps), most))
    if cases:
        which = "each case" if len(cases) == len(leaves) else f"the first {len(cases)}"
        sentences.append(f"The pictures show {which}, with the pieces numbered as they are placed.")
    return Words(
        f"Trying the {option}s one after another always comes to a dead end: {total} in all.",
        " ".join([*sentences, f"So there is no {whole}."]),
        marks.copy,
        difficulty=_difficulty(steps),
        cases=cases,
    )


def _endings(presolved: Presolved, leaves: Sequence[Weighting | int]) -> str:
    stuck = [leaf for leaf in leaves if isinstance(leaf, int)]
    dead_end = "an item with too few options"
    if presolved.puzzle:
        others = " or a piece with no room" * any(item >= presolved.n_cells for item in stuck)
        dead_end = f"a cell that nothing fits{others}"
    by_weights = "an argument by weights or residues"
    if 0 < len(stuck) < len(leaves):
        return f"{by_weights} ends {len(leaves) - len(stuck)}, and {dead_end} ends the rest"
    return f"each ends in {dead_end if stuck else by_weights}"


def _cases(presolved: Presolved, steps: list[_Step]) -> Iterator[Case]:
    """The leaves of a puzzle's tree, in order."""
    model = presolved.model
    assert model is not None
    waiting: list[list[int]] = [[]]  # the options taken in each case that is still open
    number = 0
    for step in steps:
        taken = waiting.pop()
        if isinstance(step, _Choice):
            waiting += [taken] * (step.item is None) + [[*taken, way] for way in step.ways[::-1]]
            continue
        caption = f"case {(number := number + 1)}"
        dead: tuple[Cell, ...] = ()
        if isinstance(step, Weighting):
            caption += f": by {step.kind}"
        elif step < presolved.n_cells:
            dead = (tuple(presolved.cells[step].tolist()),)
        else:
            caption += f": no room for {presolved.item_text(step)}"
        options = presolved.kept[taken]
        gaps = model.cells_of.take(options[model.piece_of[options] == GAP]).values
        open_cells = tuple(map(tuple, presolved.cells[gaps].tolist()))
        yield Case(tuple(model.placements(options)), dead, caption, open_cells)
