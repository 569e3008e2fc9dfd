"""`cards`: starting positions that have exactly one completion.

A card starts as a random tiling, and pieces come off in random order for as long as the completion
stays unique. Each rival tiling that turns up lacks some of the tiling's pieces, and the clues must
include one of those. So a card with few clues is a small hitting set of these differences.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import closing
from random import Random
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeAlias, Unpack

from exactcover.core.errors import InvalidInput, LimitReached
from exactcover.core.hitting_sets import hitting_set, minimal
from exactcover.core.run import Run, Settings
from exactcover.core.storage import json_line
from exactcover.questions.declaration import OUT, PUZZLE, Option, question, whole
from exactcover.questions.results import NoSolution, Parts, Result, Summary, so_far, some, spaced

if TYPE_CHECKING:
    from exactcover.tiling.puzzle import Puzzle
    from exactcover.tiling.tilings import Card

Options: TypeAlias = frozenset[int]  # of the puzzle's `gap_model`, with no gaps among them

MOST_CARDS = 1000
_SCALE = ((30, "easy"), (300, "moderate"), (3000, "hard"))  # of difficulties below each number
_ATTEMPTS = 200  # in a row that give no new card, before it is taken that there are no more
_ATTEMPTS_FOR_BEST = 30  # in a row, before a card of the second choice is taken
_N = Option("Default: 12.", "N", whole("the number of cards", 1, MOST_CARDS))
_CLUES = Option("Placed pieces on each card.", "K", whole("the number of clues"))
_OUT = OUT._replace(
    help="Write sheets to print: a .pdf, or a .svg, .png or .tex and its answers beside it."
)


@question(PUZZLE, "They are sorted by difficulty. Another seed gives other cards.", out=_OUT)
def cards(
    run: Run,
    puzzle: Puzzle,
    n: Annotated[int, _N] = 12,
    *,
    clues: Annotated[int | None, _CLUES] = None,
    **settings: Unpack[Settings],
) -> Result[list[Card]]:
    """``n`` different challenge cards, the easiest first; none if the puzzle has no tiling.

    No piece can come off a card and leave its completion unique. With ``clues``, each card has that
    many placed pieces. There is a warning if that takes pieces which could be spared, or if fewer
    than ``n`` cards are found. At a limit, the ``partial`` of `LimitReached` has the cards so far.
    """
    from exactcover.engines import auto

    if clues is not None and clues < len(puzzle.given):
        placed = some(len(puzzle.given), "placed piece")
        raise InvalidInput(f"the puzzle has {placed}: ask for that many")
    if run.output.out is not None:
        from exactcover.questions.save import Writer

        Writer(run.output.out, run).answers_file()
    if run.finish(auto.find_aside(puzzle, run)) is None:
        return NoSolution(run, puzzle, value=[], streams=True)
    dealer = _Dealer(puzzle, run, None if clues is None else clues - len(puzzle.given))
    run.report.explain("clues are taken from random tilings, for as long as one completion is left")
    dealt: list[Card] = []
    padded = 0
    with so_far(lambda _: Dealt(run, dealt)):
        for position in dealer.positions(n):
            dealt.append(dealer.card(position))
            dealt.sort(key=lambda card: card.difficulty)
            padded += position.padded
            run.report.progress(len(dealt) / n, f"{len(dealt)} of {some(n, 'card')}")
    if len(dealt) < n:
        placed = "" if clues is None else f" with {some(clues, 'placed piece')}"
        found = f"found {len(dealt)} of the {some(n, 'card')}{placed}"
        run.report.warn(f"{found}: {_ATTEMPTS} more attempts gave no other")
    if padded:
        run.report.warn(
            f"{padded} of the cards need fewer than {clues} clues, so have some to spare"
        )
    return Dealt(run, dealt)


class Dealt(Result[list["Card"]]):
    def printed(self) -> Parts:
        if self.value and self.output.out is not None:
            self.save(self.writer())
        if self.output.json:
            yield from (json_line(card.to_json()) for card in self.value)
        else:
            yield from spaced(
                f"Card {number}, difficulty {card.difficulty}\n{self.drawn(card.puzzle)}"
                for number, card in enumerate(self.value, 1)
            )
        self._require_all()

    def summary(self) -> Summary:
        self._require_all()
        card = self.value[0]
        text = "There is exactly one way to complete it."
        text += "" if card.given else " This puzzle needs no clue for that."
        text += f" {_scale(card)}"
        position = {"card": [placement.to_json() for placement in card.given]}
        return Summary("yes", f"A card of difficulty {card.difficulty:,}", text, more=position)

    def _require_all(self) -> None:
        """The cards so far are whole cards, so the limit is reported after them."""
        if self.stopped or not self.value:
            cause = "no card was found, which does not show that there is none"
            raise self.stopped or LimitReached(cause)


def _scale(card: Card) -> str:
    """What the difficulty means, and a word for it."""
    left = len(card.tiling) - len(card.given)
    if card.difficulty <= left:
        return "It is very easy: every step is forced."
    word = next((word for below, word in _SCALE if card.difficulty < below), "very hard")
    tries = f"a search makes {card.difficulty:,} tries to place its {some(left, 'piece')}"
    bounds = ", ".join(f"{word} below {below:,}" for below, word in _SCALE)
    return f"It is {word}: {tries}. Cards are {bounds}."


class _Position(NamedTuple):
    clues: Options
    tiling: Options
    padded: bool = False  # with clues that it does not need


class _Dealer:
    """``wanted`` is the number of clues to add to the puzzle's own placed pieces, if it is set."""

    def __init__(self, puzzle: Puzzle, run: Run, wanted: int | None) -> None:
        from exactcover.tiling.model import GAP

        self.puzzle, self.model = puzzle, puzzle.gap_model
        self.is_gap = self.model.piece_of == GAP
        self.problem = self.model.problem
        self.run = run.aside()
        self.wanted = wanted
        self.random = Random(run.seed)

    def positions(self, n: int) -> Iterator[_Position]:
        """The first choice has no clue to spare, and a solution unlike any other card's."""
        seen: set[Options] = set()
        solved: set[Options] = set()
        second_choices: list[_Position] = []
        failures = 0  # since the last position of the first choice
        idle = 0  # since the last new position
        while n and (second_choices or idle < _ATTEMPTS):
            position = self._attempt()
            failures, idle = failures + 1, idle + 1
            if position and position.clues not in seen:
                seen.add(position.clues)
                idle = 0
                if position.padded or position.tiling in solved:
                    second_choices.append(position)
                else:
                    solved.update(self._images(position.tiling))
                    failures, n = 0, n - 1
                    yield position
            if second_choices and failures >= _ATTEMPTS_FOR_BEST:
                second_choices.sort(key=lambda other: other.padded)
                n -= 1
                yield second_choices.pop(0)

    def card(self, position: _Position) -> Card:
        from exactcover.engines.difficulty import difficulty
        from exactcover.tiling.tilings import Card, Tiling

        puzzle = self.puzzle
        given = [*puzzle.given, *self.model.placements(sorted(position.clues))]
        start = puzzle.replace(given=given or None, expect=None)
        rest = self.model.placements(sorted(position.tiling - position.clues))
        rating = self.run.finish(difficulty(start.replace().gap_model, self.run))
        return Card(Tiling(start, [*given, *rest]), rating)

    def _images(self, tiling: Options) -> list[Options]:
        moved = (symmetry.options[list(tiling)].tolist() for symmetry in self.problem.symmetries)
        return [tiling, *map(frozenset, moved)]

    def _attempt(self) -> _Position | None:
        self.run.check()
        tiling = self._random_tiling()
        differences: list[Options] = []
        clues = self._minimal(tiling, tiling, differences)
        if self.wanted is None:
            return _Position(clues, tiling)
        while len(clues) > self.wanted:
            if (fewer := hitting_set(differences, self.wanted, self.run)) is None:
                return None
            if self._is_unique(fewer, tiling, differences):
                clues = self._minimal(fewer, tiling, differences)
        spare, lacking = sorted(tiling - clues), self.wanted - len(clues)
        if lacking > len(spare):
            return None
        return _Position(clues.union(self.random.sample(spare, lacking)), tiling, lacking > 0)

    def _minimal(self, clues: Options, tiling: Options, differences: list[Options]) -> Options:
        order = self.random.sample(sorted(clues), len(clues))
        return minimal(order, lambda rest: self._is_unique(rest, tiling, differences))

    def _is_unique(self, clues: Options, tiling: Options, differences: list[Options]) -> bool:
        """If not, one of ``differences``, which may be a new one, has none of the clues."""
        if any(map(clues.isdisjoint, differences)):
            return False
        if (rival := self._rival(clues, tiling)) is not None:
            differences.append(tiling - rival)
        return rival is None

    def _rival(self, clues: Options, tiling: Options) -> Options | None:
        """Another tiling that has the clues."""
        from exactcover.core.problem import restricted
        from exactcover.engines import auto

        position = restricted(self.problem, sorted(clues))
        assert position is not None, "the clues are part of a tiling"
        rest, numbers = position
        with closing(auto.solutions(rest, self.run)) as batches:
            for batch in batches:
                for options in batch.first(2).lists():
                    if (other := clues | self._pieces(numbers[options].tolist())) != tiling:
                        return other
        return None

    def _random_tiling(self) -> Options:
        """The first solution with the options shuffled. It is varied, though not uniform."""
        import numpy as np

        from exactcover.core.problem import Hints, Solution, numbered_problem
        from exactcover.engines import auto

        problem, size = self.problem, self.problem.n_options
        order = np.array(self.random.sample(range(size), size), np.int64)
        hints = Hints(orders=lambda: problem.orders)
        colours = problem.colours[problem.rows.positions(order).values]
        shuffled = numbered_problem(
            problem.rows.take(order), problem.low, problem.high, colours, hints=hints
        )
        found = self.run.finish(auto.find_aside(shuffled, self.run))
        assert isinstance(found, Solution)
        tiling = self._pieces(order[list(found.options)].tolist())
        # Clues cannot say that a cell stays open, so no further piece may fit.
        while self.is_gap.any() and (fuller := self._rival(tiling, tiling)):
            tiling = fuller
        return tiling

    def _pieces(self, options: Collection[int]) -> Options:
        return frozenset(option for option in options if not self.is_gap[option])
