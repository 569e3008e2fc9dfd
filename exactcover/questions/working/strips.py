"""The steps from a strip's transfer automaton to its recurrence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from operator import mul
from string import ascii_uppercase
from typing import Any, TypeAlias

from exactcover.core.errors import ExactCoverError, Unsupported
from exactcover.core.messages import Message
from exactcover.core.portfolio import for_at_most
from exactcover.core.run import SECOND, Run
from exactcover.engines import auto
from exactcover.engines.geometric.recurrence import automata, counter
from exactcover.engines.geometric.recurrence.counter import Equation
from exactcover.engines.geometric.recurrence.linear import Recurrence
from exactcover.engines.geometric.recurrence.moves import MoveTable
from exactcover.engines.geometric.recurrence.strips import strip_of
from exactcover.formulas.writing import signed_sum
from exactcover.pictures import palette
from exactcover.questions.count import count
from exactcover.questions.declaration import within
from exactcover.questions.results import Result, some
from exactcover.questions.working import STEPS, too_large, using
from exactcover.questions.working.handouts import Sketch, Step, figures, matrix_step
from exactcover.tiling.puzzle import Puzzle

Way: TypeAlias = tuple[int, tuple[tuple[int, ...], ...]]  # the next state, and the pieces

TITLE = "From a strip to its recurrence"
OPTIONS = ()
_NAMES = "fghijmpqrsuvwyz"  # k, l, n, o, t and x are taken, or unclear
_MOST_WIDTH = 8  # cells in a slice
_MOST_WAYS = 120
_MOST_SHAPES = 4  # that are drawn for one state
_MOST_CHECKED_CELLS = 120
_UNIT = 18  # pixels


def prepared(puzzle: Puzzle, run: Run, options: dict[str, Any]) -> Run:
    """A brief look at the automaton, so that a large one is refused at once."""
    run = using("recurrence", run)
    if puzzle.family is None:
        return run
    auto.named("recurrence", puzzle, run)
    if (strip := strip_of(puzzle)).is_ring or not strip.width:
        raise Unsupported(Message("{} is for a strip with cells and with open ends", STEPS))
    if strip.width > _MOST_WIDTH:
        raise too_large(f"it is {strip.width} cells across, and {_MOST_WIDTH} can be shown")
    table = MoveTable(strip)
    exploring = automata.explore(table, [table.start], run.aside())
    if run.finish(for_at_most(SECOND // 4, exploring)) is None:
        raise too_large(f"it has thousands of states, and {len(_NAMES)} can be shown")
    return run


def steps(puzzle: Puzzle, result: Result[Recurrence], trace: dict[str, Any]) -> Iterator[Step]:
    if not any(trace["automaton"].accepting):
        yield Step("No strip has a tiling", "No ragged edge can be completed, so every count is 0.")
        return
    system = _System(trace["table"], trace["automaton"], result.run)
    yield system.states()
    yield system.ways()
    yield from system.equations()
    yield system.reduction(trace["annihilator"])
    yield _least(trace["annihilator"], trace["by_length"])
    strip, found = system.strip, result.value
    if (strip.length, strip.step) != (0, 1):
        length = signed_sum([(strip.step, "n"), (strip.length, "")]).replace("*", "")
        yield Step(
            "The boards of the family",
            f"Board n has length {length}, so a(n) = t({length}). These terms come from a power of "
            "the same matrix, so they obey a recurrence too. The least one is:",
            lines=[str(found)],
        )
    yield _check(puzzle, found, result.run)


class _System:
    """The engine's automaton, with the moves of a whole slice taken at once."""

    def __init__(self, table: MoveTable, by_cells: automata.Automaton, run: Run) -> None:
        self.table, self.strip, self.colour = table, table.strip, run.output.colour
        automaton = run.finish(counter.by_slices(by_cells, run))
        if automaton is None or automaton.n_states > len(_NAMES):
            size = (automaton or by_cells).n_states
            raise too_large(f"it has {size:,} states, and {len(_NAMES)} can be shown")
        if (n_ways := sum(map(len, automaton.layers[0]))) > _MOST_WAYS:
            raise too_large(
                f"it has {n_ways:,} ways between its states, and {_MOST_WAYS} can be shown"
            )
        self.automaton, self.names = automaton, _NAMES[: automaton.n_states]
        self.ahead = [[table.covered(*member) for member in each] for each in automaton.members]
        self.matrix = [
            [ends.count(to) for ends in automaton.layers[0]] for to in range(len(self.names))
        ]
        self.slice = {"square": "column" if self.strip.axis else "row"}.get(
            self.strip.puzzle.grid.name, "slice"
        )

    def states(self) -> Step:
        lines, sketches = [], []
        for state, name in enumerate(self.names):
            members, shapes = self.automaton.members[state], self.ahead[state]
            edges = {tuple(cells): phase for (_, phase), cells in zip(members, shapes, strict=True)}
            more = f" ({_MOST_SHAPES} of its {len(edges)} edges are drawn)"
            more = more if len(edges) > _MOST_SHAPES else ""
            lines.append(f"{name}: {counter.words(shapes, self.strip.width)}{more}")
            drawn = list(edges.items())[:_MOST_SHAPES]
            sketches += [self._sketch(cells, phase, (), name) for cells, phase in drawn]
        is_plain = (
            not self.strip.puzzle.features - {"wrap", "optional", "weight"}
            and self.strip.period == 1
        )
        alike = " States that look alike differ in copies used, in a rule, or in k being odd."
        layers = " The layers of a solid are drawn side by side."
        return Step(
            "The states",
            f"Tile the strip from one end. Stop when the first k {self.slice}s are covered, by "
            "pieces that start in them. Some pieces may stick out, and leave a ragged edge. "
            "Edges that can be completed in equally many ways are one state, and edges that "
            "cannot be completed are left out. That gives "
            f"{some(len(self.names), 'state')}.{alike * (not is_plain)}"
            f"{layers * (not self.strip.puzzle.grid.planar)}",
            lines=lines,
            **figures(sketches, _UNIT, self.colour),
        )

    def ways(self) -> Step:
        lines, sketches = [], []
        for source, name in enumerate(self.names):
            (state, phase), ahead = self.automaton.members[source][0], self.ahead[source][0]
            ways = self._ways(state, phase)
            totals = Counter(to for to, _ in ways.elements())
            if totals != Counter(self.automaton.layers[0][source]):
                raise ExactCoverError(
                    "a bug: the ways that are drawn are not those of the automaton"
                )
            counted = (
                f"to {self.names[to]} in {some(n, 'way')}" for to, n in sorted(totals.items())
            )
            lines.append(f"From {name}: {', '.join(counted) or 'no way on'}")
            for (to, pieces), times in sorted(ways.items()):
                caption = f"{name} → {self.names[to]}" + f", ×{times}" * (times > 1)
                sketches.append(self._sketch(ahead, phase, pieces, caption))
        weights = " A way counts as often as the product of its pieces' weights."
        return Step(
            "The ways between them",
            f"From each state, cover what is still free of the next {self.slice}, in every "
            "possible way. Grey is covered already, and the new pieces are coloured. Each way "
            f"leads to a state again. If the {self.slice} is full, the one way is to add nothing."
            f"{weights * ('weight' in self.strip.puzzle.features)}",
            lines=lines,
            **figures(sketches, _UNIT, self.colour),
        )

    def _ways(self, state: int, phase: int) -> Counter[Way]:
        """The moves across one slice, a cell at a time, as the engine's table makes them."""
        table, width = self.table, self.strip.width
        paths: list[Way] = [(state, ())]
        for place in range(width):
            longer = []
            for before, pieces in paths:
                had = {place + i for i in table.covered(before, phase, place)}
                for after in table.successors(before, phase * width + place):
                    has = {place, *(place + 1 + i for i in table.covered(after, phase, place + 1))}
                    longer.append(
                        (after, (*pieces, tuple(sorted(has - had))) if has - had else pieces)
                    )
            paths = longer
        number_of = {m: n for n, members in enumerate(self.automaton.members) for m in members}
        ends = (
            (number_of.get((end, (phase + 1) % self.strip.period)), pieces) for end, pieces in paths
        )
        return Counter((to, pieces) for to, pieces in ends if to is not None)

    def _sketch(
        self, ahead: Sequence[int], phase: int, pieces: Sequence[Sequence[int]], caption: str
    ) -> Sketch:
        strip = self.strip
        lead = phase or strip.period  # slices that are drawn as covered
        puzzle = strip.at_length(lead + 1 + max(strip.reach, max(ahead, default=0) // strip.width))
        cells = list(map(tuple, puzzle.board.cells.tolist()))
        cell_at = {strip.place(cell) - lead * strip.width: cell for cell in cells}
        covered = [cell for place, cell in cell_at.items() if place < 0 or place in ahead]
        has_gaps = puzzle.board.all_optional and all(piece.size > 1 for piece in puzzle.pieces)
        placed = [[cell_at[place] for place in each] for each in pieces]
        gaps = {each[0]: (palette.PAPER, "o") for each in placed if has_gaps and len(each) == 1}
        numbered = enumerate(each for each in placed if each[0] not in gaps)
        new = [(each, palette.category(n), ascii_uppercase[n]) for n, each in numbered]
        return Sketch(puzzle, [(covered, palette.GIVEN, "#"), *new], gaps, caption)

    def equations(self) -> Iterator[Step]:
        whole = {
            to: Equation({(source, 1): ways for source, ways in enumerate(row) if ways})
            for to, row in enumerate(self.matrix)
        }
        ends = [(1, f"{name}(k)") for name in compress(self.names, self.automaton.accepting)]
        yield matrix_step(
            "The system",
            f"Let f(k) be the number of ways to be in state f after k {self.slice}s, and likewise "
            "for the others. At the start f(0) = 1, and all others are 0. Adding up the ways "
            "into each state gives a system of recurrences. Its coefficients are the transfer "
            "matrix, with a column for the state before and a row for the state after.",
            self.names,
            self.names,
            self.matrix,
            lines=[
                *self._lines(whole),
                f"The strip of length k has t(k) = {signed_sum(ends)} tilings.",
            ],
        )
        shorter = counter.equations_of(self.automaton, self.ahead, self.strip.width)
        if waiting := [name for state, name in enumerate(self.names) if state not in shorter]:
            yield Step(
                "A shorter system",
                f"A state whose next {self.slice} is full only waits. Substitute "
                f"{', '.join(waiting)} in the other equations, with every term before k = 0 taken "
                "as 0:",
                lines=self._lines(shorter),
            )

    def _lines(self, equations: Mapping[int, Equation]) -> list[str]:
        def term(source: int, back: int) -> str:
            return f"{self.names[source]}(k-{back})"

        return [
            f"{self.names[to]}(k) = "
            f"{signed_sum([(n, term(*key)) for key, n in sorted(terms.items())])}"
            for to, terms in equations.items()
        ]

    def reduction(self, annihilator: Sequence[int]) -> Step:
        degree = len(annihilator) - 1
        columns = [[int(name == "f") for name in self.names]]
        for _ in range(degree):
            columns.append([sum(map(mul, row, columns[-1])) for row in self.matrix])
        rows = list(zip(*columns, strict=True))
        if any(sum(map(mul, annihilator, row)) for row in rows):
            raise ExactCoverError(
                "a bug: the system that is shown does not obey the proved relation"
            )
        factors = [(-annihilator[k], k) for k in reversed(range(degree))]
        relation = signed_sum([(factor, f"v({k})") for factor, k in factors])
        general = signed_sum([(factor, f"t(k-{degree - k})") for factor, k in factors])
        return Step(
            "Reduce it to one recurrence",
            "Work the system forwards, and call the column of all the states' values v(k). "
            f"Column {degree} is a combination of those before it, as each row of the table "
            "confirms. Every column comes from the one before by the same equations, so the same "
            "combination holds at every later k. It holds in each row, and so for the number of "
            "tilings.",
            lines=[f"v({degree}) = {relation}", f"t(k) = {general} for k >= {degree}"],
            table=[
                ["k", *map(str, range(degree + 1))],
                *(
                    [f"{name}(k)", *map(str, row)]
                    for name, row in zip(self.names, rows, strict=True)
                ),
            ],
        )


def _least(annihilator: Sequence[int], least: Recurrence) -> Step:
    found = str(least).replace("a(n", "t(k").replace("for n", "for k")
    same = least.order == least.start == len(annihilator) - 1
    outcome = (
        "Nothing cancels, so it is the least already." if same else "What is left is the least one."
    )
    return Step(
        "The least recurrence",
        "A recurrence and its first terms give the generating function, the sum of t(k) x^k, as "
        "a fraction. Cancel any common factor. The denominator then gives a recurrence, and no "
        f"shorter one can hold for all large k. {outcome}",
        lines=[f"Generating function: {least.generating_function}", found],
    )


def _check(puzzle: Puzzle, found: Recurrence, run: Run) -> Step:
    """Against the frontier engine, which knows nothing of the automaton."""
    counted: list[int] = []
    for n in range(max(8, found.start + 3)):
        if n > found.start and puzzle.at(n).board.size > _MOST_CHECKED_CELLS:
            break
        counted.append(within(run.aside(engine="frontier"), count)(puzzle.at(n)))
    predicted = {
        n: sum(map(mul, found.coefficients, reversed(counted[:n])))
        for n in range(found.start, len(counted))
    }
    if any(counted[n] != value for n, value in predicted.items()):
        raise ExactCoverError("a bug: the recurrence disagrees with a direct count")
    last = len(counted) - 1
    terms = zip(found.coefficients, reversed(counted[:last]), strict=False)
    example = signed_sum([(factor, str(term)) for factor, term in terms])
    return Step(
        "Check it on small boards",
        "Another engine counts each board by itself, and the recurrence predicts each count from "
        "those before it. They agree. The proof does not rest on this.",
        lines=[str(found), f"a({last}) = {example} = {counted[last]}"],
        table=[
            ["n", "counted", "by the recurrence"],
            *([str(n), str(total), str(predicted.get(n, ""))] for n, total in enumerate(counted)),
        ],
    )
