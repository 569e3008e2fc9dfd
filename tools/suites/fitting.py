"""Pieces that must fit with room to spare: tight boards, a batch of roomy ones, and a calendar."""

from __future__ import annotations

import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from tools.suites.harness import Ratio, Suite, Workload
from tools.suites.harness.measuring import EXACTCOVER

SIDE, SPARE = 9, 3
SEVEN_CELLS = [
    "###/##./##.",
    "###/##./.##",
    "####/#..#/#...",
    ".#./###/###",
    "###/#../###",
    "###/.#./###",
]
BOARDS = 1000
CALENDAR_DATES, CALENDAR_TILINGS = 12 * 31, 25061  # by two engines; every date has a tiling


def tight_puzzle(box: str, seed: int) -> Any:
    """Pieces drawn from ``box`` at random, with repeats, so that just three cells are spare."""
    import exactcover as ec

    pieces, rng = ec.Puzzle("1x1", box).pieces, random.Random(seed)
    while True:
        drawn = rng.choices(pieces, k=rng.randint(13, 19))
        if sum(piece.size for piece in drawn) == SIDE**2 - SPARE:
            copies = Counter(piece.name for piece in drawn)
            listed = [{"name": name, "copies": n} for name, n in copies.items()]
            return ec.Puzzle(f"{SIDE}x{SIDE}", listed, optional="all")


def by_us(box: str, seed: int) -> Callable[[], Any]:
    """The clock includes making the placements, which the peer is handed."""
    import exactcover as ec

    puzzle = tight_puzzle(box, seed)
    return lambda: ec.solve(puzzle, jobs=1)


def by_cpsat(box: str, seed: int) -> Callable[[], Any]:
    """The fastest model and settings that were tried: counted gaps, and clause learning alone."""
    from ortools.sat.python import cp_model

    puzzle = tight_puzzle(box, seed)
    placements = puzzle.model.placement_of

    def solve() -> Any:
        model = cp_model.CpModel()
        chosen = [model.new_bool_var("") for _ in placements]
        gaps = {cell: model.new_bool_var("") for cell in product(range(1, SIDE + 1), repeat=2)}
        on_cell = {cell: [gap] for cell, gap in gaps.items()}
        of_piece: dict[str, list[Any]] = {piece.name: [] for piece in puzzle.pieces}
        for variable, (name, cells) in zip(chosen, placements, strict=True):
            of_piece[name].append(variable)
            for cell in cells:
                on_cell[cell].append(variable)
        for variables in on_cell.values():
            model.add_exactly_one(variables)
        for piece in puzzle.pieces:
            model.add(cp_model.LinearExpr.sum(of_piece[piece.name]) == piece.low)
        model.add(sum(gaps.values()) == SPARE)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.linearization_level = 0
        solver.parameters.cp_model_probing_level = 0
        solver.solve(model)
        return [p for p, variable in zip(placements, chosen, strict=True) if solver.value(variable)]

    return solve


def fits(box: str, seed: int, placements: Any) -> bool:
    import exactcover as ec

    return placements is not None and bool(ec.check(tight_puzzle(box, seed), placements))


def roomy_boards(listed: bool) -> list[dict[str, Any]]:
    """Even lines leave a third of the board free. Odd lines have a piece or so too many."""
    rng, boards = random.Random(7), []
    for number in range(BOARDS):
        rows, columns = (rng.randint(30, 36) if number % 2 else rng.randint(36, 44) for _ in "rc")
        total = rows * columns // 7 + 1 if number % 2 else 2 * rows * columns // 21
        shapes = rng.choices(SEVEN_CELLS, k=total)
        pieces = (
            [{"shape": shape} for shape in shapes]
            if listed
            else [{"shape": shape, "copies": shapes.count(shape)} for shape in SEVEN_CELLS]
        )
        boards.append({"board": f"{rows}x{columns}", "pieces": pieces})
    return boards


def in_a_batch(listed: bool) -> Callable[[], str]:
    lines = "".join(json.dumps(board) + "\n" for board in roomy_boards(listed))

    def solve() -> str:
        with tempfile.TemporaryDirectory() as folder:
            (batch := Path(folder, "boards.jsonl")).write_text(lines)
            flags = ["--optional", "all", "--copies", "1", "--jobs", "1", "--json"]
            return subprocess.check_output(
                [*EXACTCOVER, "solve", "--batch", batch, *flags], text=True
            )

    return solve


@cache  # checking takes longer than solving, and every run prints the same
def answers_the_batch(listed: bool, output: str) -> bool:
    import exactcover as ec

    def is_right(number: int, keys: dict[str, Any], answer: dict[str, Any]) -> bool:
        if number % 2:
            return bool(answer["status"] == "impossible")
        return bool(ec.check(ec.Puzzle(**keys, optional="all", copies=1), answer))

    answers = [json.loads(line) for line in output.splitlines()]
    return len(answers) == BOARDS and all(
        map(is_right, range(BOARDS), roomy_boards(listed), answers)
    )


def every_date() -> Callable[[], tuple[int, int]]:
    import exactcover as ec

    puzzle = ec.load("calendar")

    def count() -> tuple[int, int]:
        groups = ec.count(puzzle, by="uncovered", jobs=1)
        return len(groups), sum(groups.values())

    return count


def tight(box: str, cap: float, long: bool = False) -> list[Workload]:
    return [
        Workload(
            f"set {seed}",
            partial(fits, box, seed),
            {"auto": partial(by_us, box, seed)},
            {"CP-SAT": partial(by_cpsat, box, seed)},
            cap=cap,
            long=long,
        )
        for seed in range(1, 21)
    ]


def batch(how: str, listed: bool) -> Workload:
    name = f"{BOARDS:,} boards, {how}, the whole command"
    ours = {"auto": partial(in_a_batch, listed)}
    return Workload(name, partial(answers_the_batch, listed), ours, within=2)


SUITES = [
    Suite(
        "fitting",
        f"Random tetrominoes and pentominoes on {SIDE}×{SIDE}, with {SPARE} cells to spare",
        tight("tetrominoes,pentominoes", cap=5),
        [Ratio(mean=1)],
    ),
    Suite(
        "fitting-hexominoes",
        "The same with pentominoes and hexominoes",
        tight("pentominoes,hexominoes", cap=60, long=True),
        [Ratio(mean=1)],
    ),
    Suite(
        "many",
        "Many puzzles at once",
        [
            batch("six shapes with copies", listed=False),
            batch("a list of some 150 pieces", listed=True),
            Workload(
                "every date of the calendar",
                (CALENDAR_DATES, CALENDAR_TILINGS),
                {"auto": every_date},
                command=["count", "calendar", "--by", "uncovered"],
                within=5,
            ),
        ],
        ratios=(),
    ),
]
