"""The steps from a number to the solution that has it.

The solutions that begin alike have consecutive numbers. So the counts on either side of a choice
are read off the engine's own numbering, by bisection, whichever engine made it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from exactcover.core.errors import Unsupported
from exactcover.core.messages import Message, Setting
from exactcover.core.problem import Problem
from exactcover.core.run import Run
from exactcover.engines.protocol import Numbering
from exactcover.grids import cell_text
from exactcover.pictures import palette
from exactcover.questions.results import Result, grouped, some
from exactcover.questions.working import STEPS, small, too_large
from exactcover.questions.working.handouts import Sketch, Step, figures, unit_for
from exactcover.tiling.puzzle import Puzzle
from exactcover.tiling.subjects import Subject, problem_of
from exactcover.tiling.tilings import Tiling

TITLE = "From a number to a tiling"
OPTIONS = ("index",)
_MOST_CELLS = 100
_MOST_CHOICES = 100
_MOST_LISTED = 8  # ways of one choice; any others are summed


class _Choice(NamedTuple):
    """Way ``i`` has the solutions from ``starts[i]`` up to ``starts[i + 1]``, counted from 0."""

    before: Sequence[int]  # the options that were chosen earlier
    ways: list[int | None]  # an option, or none if the solution ends here
    starts: list[int]
    number: int  # what is left of the number
    taken: int


def prepared(subject: Subject, run: Run, options: dict[str, Any]) -> Run:
    if "index" not in options:
        raise Unsupported(
            Message("{} needs {}: a random draw has no steps", STEPS, Setting("index"))
        )
    if isinstance(subject, Puzzle):
        small(subject, _MOST_CELLS, "10x10")
    return run


def steps(subject: Subject, result: Result[Any], trace: dict[str, Any]) -> Iterator[Step]:
    is_puzzle = isinstance(subject, Puzzle)
    noun = "tiling" if is_puzzle else "solution"
    if "numbering" not in trace:
        yield Step("There is nothing to number", f"There is no {noun}.")
        return
    numbering, index = trace["numbering"], trace["index"]
    order = (
        "Fill the board cell by cell, and at the first free cell list the ways to go on in a "
        "fixed order."
        if is_puzzle
        else "Sort the options by their first item, and list the ways to go on in that order."
    )
    yield Step(
        f"Number the {noun}s",
        f"{order} That sorts the {some(numbering.total, noun)} like words in a dictionary, and "
        f"numbers them from 0. To find number K = {grouped(index)}, it is enough to know how many "
        f"{noun}s each way leads to: skip whole ways, and take their counts off K.",
    )
    choices = list(_choices(numbering, index, problem_of(subject), result.run))
    number = 0
    for is_forced, run in groupby(choices, lambda choice: len(choice.ways) == 1):
        if is_forced:
            yield _forced(subject, list(run), noun, result.output.colour)
            continue
        for choice in run:
            number += 1
            yield _chosen(subject, choice, number, noun, result.output.colour)


def _choices(numbering: Numbering, index: int, problem: Problem, run: Run) -> Iterator[_Choice]:
    @cache
    def place(option: int) -> tuple[int, int]:
        return int(problem.rows.row(option).min()), option

    @cache
    def solution(number: int) -> list[int]:
        return sorted(run.finish(numbering.unrank(number)), key=place)

    options, low, high = solution(index), 0, numbering.total
    if len(options) > _MOST_CHOICES:
        raise too_large(
            f"the solution takes {len(options):,} choices, and {_MOST_CHOICES} can be shown"
        )
    for depth in range(len(options) + 1):

        def way(number: int, depth: int = depth) -> int | None:
            return next(iter(solution(number)[depth:]), None)

        starts = [low]
        while starts[-1] < high:
            starts.append(_end_of_run(way, starts[-1], high))
        ways = list(map(way, starts[:-1]))
        taken = ways.index(way(index))
        if ways != [None]:
            yield _Choice(options[:depth], ways, [s - low for s in starts], index - low, taken)
        low, high = starts[taken : taken + 2]


def _end_of_run(way: Callable[[int], int | None], first: int, stop: int) -> int:
    """The first number from ``first`` on that goes another way. There may be more than 2^63."""
    own, last = way(first), stop - 1
    if way(last) == own:
        return stop
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if way(middle) == own else (first, middle)
    return last


def _chosen(subject: Subject, choice: _Choice, number: int, noun: str, colour: bool) -> Step:
    before, ways, starts, index, taken = choice
    skipped, count = starts[taken], starts[taken + 1] - starts[taken]
    after, left = starts[-1] - starts[taken + 1], index - skipped
    first = max(0, min(taken - _MOST_LISTED // 2, len(ways) - _MOST_LISTED))
    shown = range(first, min(len(ways), first + _MOST_LISTED))

    def line(name: str, low: int, high: int) -> str:
        numbers = f"{grouped(low)} to {grouped(high - 1)}" if high - low > 1 else grouped(low)
        return f"{name}: {some(high - low, noun)}, numbered {numbers}"

    lines = [line(some(first, "earlier way"), 0, starts[first])] if first else []
    lines += [
        line(f"{i + 1}. {_named(subject, ways[i])}", *starts[i : i + 2]) + " ← K" * (i == taken)
        for i in shown
    ]
    if rest := len(ways) - shown.stop:
        lines.append(line(some(rest, "later way"), starts[shown.stop], starts[-1]))
    sketches = [([ways[i]], i == taken, f"way {i + 1}" + ", taken" * (i == taken)) for i in shown]
    return Step(
        f"Choice {number}, with K = {grouped(index)}",
        f"There are {len(ways)} ways to go on that lead to a {noun}, and K falls in way "
        f"{taken + 1}, with {some(skipped, noun)} before it and {grouped(after)} after it. What "
        f"is left of K is {grouped(index)} - {grouped(skipped)} = {grouped(left)}.",
        lines=lines,
        numbers={
            "before": str(skipped),
            "count": str(count),
            "after": str(after),
            "left": str(left),
        },
        **_shown(subject, before, [ways[taken]], sketches, colour),
    )


def _forced(subject: Subject, choices: list[_Choice], noun: str, colour: bool) -> Step:
    options, total = [choice.ways[0] for choice in choices], choices[0].starts[-1]
    prose = f"Only one {noun} is left, and this is it."
    if total > 1:
        prose = (
            f"All {some(total, noun)} that are left go on in this way, so K stays "
            f"{grouped(choices[0].number)}."
        )
    return Step(
        "No choice" if total > 1 else f"The rest of the {noun}",
        prose,
        lines=[]
        if isinstance(subject, Puzzle)
        else [_named(subject, option) for option in options],
        **_shown(subject, choices[0].before, options, [(options, True, "")], colour),
    )


def _named(subject: Subject, option: int | None) -> str:
    if option is None:
        return "nothing more"
    if isinstance(subject, Problem):
        number = subject.labels.numbers[option]
        return f"option {number} ({subject.option_text(number)})"
    model = subject.gap_model
    for each in model.placements([option]):
        return f"{each.piece} on {' '.join(map(cell_text, each.cells))}"
    return f"leave {' '.join(map(cell_text, _cells(subject, option))) or 'nothing'} open"


def _cells(puzzle: Puzzle, option: int) -> list[tuple[int, ...]]:
    model = puzzle.gap_model
    return list(map(tuple, model.cells[model.cells_of.row(option)].tolist()))


def _shown(
    subject: Subject,
    before: Sequence[int],
    taken: Sequence[int | None],
    ways: Sequence[tuple[Any, ...]],
    colour: bool,
) -> dict[str, Any]:
    """The tiling so far, and sketches. A way is its options, whether it is taken, and a caption."""
    if isinstance(subject, Problem):
        return {}
    model = subject.gap_model

    def sketch(options: Sequence[int | None], is_taken: bool, caption: str) -> Sketch:
        new = [option for option in options if option is not None]
        tint = palette.ORANGE if is_taken else palette.SKY
        old = [*subject.given, *model.placements(before)]
        pieces = [(each.cells, palette.GIVEN, " ") for each in old]
        pieces += [(each.cells, tint, "#" if is_taken else "+") for each in model.placements(new)]
        gaps = {
            cell: (tint if option in new else palette.PAPER, "o")
            for option in [*before, *new]
            if not model.placements([option])
            for cell in _cells(subject, option)
        }
        return Sketch(subject, pieces, gaps, caption)

    placed = model.placements([*before, *(option for option in taken if option is not None)])
    unit = unit_for(subject, 160 if subject.grid.planar else 330, 24)
    sketches = [sketch(*way) for way in ways]
    return {
        "tiling": Tiling(subject, [*subject.given, *placed]),
        **figures(sketches, max(8, unit), colour),
    }
