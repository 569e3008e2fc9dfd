"""What the searches for a proof work on: a problem's live options, and weights on its items."""

from __future__ import annotations

from functools import cached_property
from math import prod
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Bools, Ints
from exactcover.core.errors import quoted
from exactcover.core.problem import UNBOUNDED, Problem, restricted
from exactcover.core.run import Steps
from exactcover.grids import Cell, cell_text
from exactcover.tiling import matching
from exactcover.tiling.model import GAP, Model
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject

_ENTRIES_PER_WORK = 20  # that the compiler writes in a microsecond


class Weighting(NamedTuple):
    """A number below 2^31 on each item: weights, or with a ``modulus`` residues."""

    weights: Ints  # int64
    modulus: int = 0

    @property
    def kind(self) -> str:
        return "residues" if self.modulus else "weights"

    def totals(self, problem: Problem) -> Ints:
        """What each option weighs. An item that it colours counts for nothing."""
        entries = self.weights[problem.rows.values]
        if problem.has_colours:
            entries[problem.colours != 0] = 0
        return np.add.reduceat(entries, problem.rows.starts[:-1])

    def needed(self, problem: Problem) -> int:
        """The least that a solution can weigh, in exact integers."""
        bounds = np.where(self.weights < 0, problem.high, problem.low)
        if bounds.max(initial=0) <= 1:
            return int(self.weights @ bounds)
        return sum(map(mul, self.weights.tolist(), bounds.tolist()))

    def refutes(self, problem: Problem) -> bool:
        """The exact test. The searches round and hash, so each result must pass it."""
        if self.modulus:
            sound = not self.weights[problem.low != problem.high].any()
            sound &= self.needed(problem) % self.modulus != 0
            return sound and not (self.totals(problem) % self.modulus).any()
        sound = not (self.weights[problem.high == UNBOUNDED] < 0).any()
        return sound and self.needed(problem) > 0 and not (self.totals(problem) > 0).any()


class Presolved:
    """A subject as a problem in which every option is live, and the names that certificates use.

    The first ``n_cells`` items are the ``cells`` of a puzzle. A problem has none.
    """

    period = 0  # if not 0, the options serve only for weights with this period

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.puzzle = subject if isinstance(subject, Puzzle) else None
        self.model = subject.model if isinstance(subject, Puzzle) else None
        self.whole = subject.model.problem if isinstance(subject, Puzzle) else subject
        self.cells = self.model.cells if self.model else np.empty((0, 2), np.int64)
        self.n_cells = len(self.cells)
        repeats = _repeats(self.model) if self.model else []
        live = (
            None if self.whole.high.all() and not repeats else restricted(self.whole, (), repeats)
        )
        self.problem = live[0] if live else self.whole
        self.kept: Ints = live[1] if live else np.arange(self.whole.n_options)

    def exact_items(self) -> Bools:
        """Those that may have a residue: every solution uses them equally often."""
        exact: Bools = (self.problem.low == self.problem.high) & (self.problem.low > 0)
        return exact

    def is_refuted_by(self, weighting: Weighting) -> bool:
        return weighting.refutes(self.problem)

    @cached_property
    def piece_of(self) -> Ints:
        """For a puzzle, each option's piece or `GAP`."""
        return self.model.piece_of[self.kept] if self.model else np.empty(0, np.int32)

    def on_cells(self, values: Ints) -> dict[Cell, int]:
        """The values of the cell items that are not 0."""
        items = np.flatnonzero(values[: self.n_cells])
        cells = map(tuple, self.cells[items].tolist())
        return dict(zip(cells, values[items].tolist(), strict=True))

    def item_json(self, item: int) -> Any:
        if self.puzzle is None:
            return item
        label: Any = self.whole.labels.items[item]
        return [list(part) if isinstance(part, tuple) else part for part in label]

    def option_json(self, option: int) -> Any:
        number = int(self.kept[option])
        if self.model is None:
            return self.whole.labels.numbers[number]
        piece = int(self.model.piece_of[number])
        if self.model.marks and (placement := self.model.placement_of[number]):
            shown = [list(map(list, placement.edges)), list(placement.numbers)]
            return [placement.piece, list(map(list, placement.cells)), *shown * any(shown)]
        if not len(self.model.cells_of.row(number)):
            slack: Any = self.model.filler_name(number)
            return ["", [], list(slack[1]), slack[2]]
        name = "" if piece == GAP else self.model.puzzle.pieces[piece].name
        return [name, self.cells[self.model.cells_of.row(number)].tolist()]

    def item_text(self, item: int) -> str:
        label: Any = self.whole.labels.items[item]
        if self.puzzle is None:
            return f"item {quoted(label)}"
        match label:
            case ("piece", name):
                return f"the piece {quoted(name)}"
            case ("leave", group):
                return f"the group of {cell_text(self.puzzle.leave[group][0])} in 'leave'"
            case ("edge", name, *cells):
                return f"the edge {'-'.join(map(cell_text, cells))} for {quoted(name)}"
            case ("line", axis, k):
                return f"the line after {axis} {k}"
            case ("spot", name, *cells):
                return f"the spot for {quoted(name)} on {' '.join(map(cell_text, cells))}"
            case ("side" | "pair" | "unit" | "sum" | "equal" | "different", *_):
                return matching.item_text(label)
            case (name,):
                return "the pieces' one shape" if name == "shape" else f"the number of {name}"
        return f"the {label[0]} {cell_text(label[1])}"


def _repeats(model: Model) -> list[int]:
    """Options that differ from an earlier one only in how the piece's colours lie.

    A certificate names a placement by its piece and its cells, so it knows one of them.
    """
    if model.turn_of is None:
        return []
    names = zip(model.piece_of.tolist(), map(tuple, model.cells_of.lists()), strict=True)
    first: dict[object, int] = {}
    return [option for option, name in enumerate(names) if first.setdefault(name, option) != option]


def presolve(subject: Subject) -> Steps[Presolved]:
    """Compiling is one long step. Its work is charged in advance, so that others can go first."""
    if isinstance(subject, Puzzle) and "model" not in vars(subject):
        yield entries_to_compile(subject) // _ENTRIES_PER_WORK
    return Presolved(subject)


def entries_to_compile(puzzle: Puzzle) -> int:
    """At least the sum of the sizes of all placements."""
    return prod(puzzle.board.extent) * sum(
        len(p.shapes) * p.sizes[-1] for p in puzzle.pieces if p.high
    )
