"""Backtracking beside the fastest solvers that pip installs, from the same bare list of options.

`dlx` and `bitset` visit every solution. `auto` is free to use symmetry and memory, but has to find
the symmetries by itself.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import exactcover as ec
from tools.suites import covers
from tools.suites.covers import Cover
from tools.suites.harness import COMMAND, Ratio, Suite, Workload

VISITING = ("dlx", "bitset")
CENTRE = [(4, 4), (4, 5), (5, 4), (5, 5)]
# Arto Inkala's puzzle of 2012, and the one known as Golden Nugget.
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
NUGGET = ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7....."


def each_once(board: str, pieces: Any = "pentominoes", **keys: Any) -> Callable[[], Cover]:
    return lambda: covers.placements(ec.Puzzle(board=board, pieces=pieces, copies=1, **keys))


def bedlam() -> Cover:
    return covers.placements(ec.load("bedlam"))


def box(engine: str) -> Callable[[], int]:
    """From a puzzle, whose symmetries are known. Compiling it is on the clock."""
    return partial(ec.count, ec.load("pentominoes-6x10"), engine=engine, jobs=1)


def workload(
    name: str,
    count: int | None,
    make: Callable[[], Cover],
    engines: tuple[str, ...] = (*VISITING, "auto"),
    *,
    peers: bool = True,
    **settings: Any,
) -> Workload:
    def command(folder: Path) -> list[str]:
        (folder / "problem.dlx").write_text(make().dlx_text())
        return ["count", str(folder / "problem.dlx"), "--jobs", "1"]

    ours = {engine: covers.ours(make, engine) for engine in engines}
    settings.setdefault("command", command)
    return Workload(name, count, ours, covers.peers(make) if peers else {}, **settings)


def untuned(name: str, make: Callable[..., Cover], *arguments: Any, count: Any = None) -> Workload:
    return workload(name, count, partial(make, *arguments))


CLASSICS = [
    workload("twelve pentominoes, 6×10", 9356, each_once("10x6")),
    workload("Scott's board", 520, each_once("8x8", remove=CENTRE)),
    workload("Soma cube", 11520, each_once("3x3x3", "soma")),
    workload("13 queens", 73712, partial(covers.queens, 13)),
    workload("Langford pairs, n = 12", 216288, partial(covers.langford, 12)),
]
UNTUNED = [
    untuned(
        "random region, 12 random pieces once each",
        *(covers.random_puzzle, 1, 58, [3, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 6], 1),
    ),
    untuned("random region, 4 random pieces", covers.random_puzzle, 2, 50, [3, 4, 5, 6], "any"),
    untuned(
        "random region, a choice of 14 random pieces",
        *(covers.random_puzzle, 4, 34, [3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7], "0..1"),
    ),
    untuned("transversals of a random Latin square, n = 12", covers.transversals, 12, 1),
    untuned("1-factorizations of K8", covers.one_factorizations, 8, count=6240),
    untuned("4×4 word squares, with colours", covers.word_squares, 4, 400, "abcdefghijklm", 1),
    untuned("Inkala's Sudoku", covers.sudoku, INKALA, count=1),
    untuned("the Golden Nugget Sudoku", covers.sudoku, NUGGET, count=1),
    untuned("Inkala's Sudoku less two clues", covers.sudoku, INKALA[:72] + "." * 9),
]


def fresh(seed: int) -> list[Workload]:
    """The generated kinds of `UNTUNED` again, from a seed that no tuning has seen."""
    sizes = [3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7]
    once = 58, [3, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 6], 1
    return [
        untuned("12 random pieces once each", covers.random_puzzle, seed, *once),
        untuned("4 random pieces", covers.random_puzzle, seed + 1, 50, [3, 4, 5, 6], "any"),
        untuned("a choice of 14 random pieces", covers.random_puzzle, seed + 2, 34, sizes, "0..1"),
        untuned("transversals of a Latin square, n = 12", covers.transversals, 12, seed),
        untuned("4×4 word squares", covers.word_squares, 4, 400, "abcdefghijklm", seed),
    ]


FAST = ("bitset", "auto")
SYMMETRIC = [
    Workload("the 6×10 puzzle, with its geometry", 9356, {e: partial(box, e) for e in FAST}),
    workload("twelve pentominoes, 6×10", 9356, each_once("10x6"), FAST, peers=False),
    workload("twelve pentominoes, 3×4×5", 31520, each_once("5x4x3"), FAST, peers=False, cap=200),
    workload("Bedlam cube", 460464, bedlam, ("auto",), peers=False, cap=200),
    workload("Bedlam cube, visiting all", 460464, bedlam, FAST, peers=False, cap=2000, long=True),
]

SUITES = [
    Suite(
        "search",
        "Search",
        CLASSICS,
        [
            Ratio("visiting all", of=VISITING, each=2, mean=8),
            Ratio("dlx to miniexact", of=["dlx"], to=["miniexact"], each=0.8),
            Ratio("auto to the peers", of=["auto"], mean=15),
            Ratio("whole command to the peers", of=[COMMAND]),
        ],
        first_calls=["auto"],
    ),
    Suite(
        "untuned",
        "Search, on inputs that nothing was tuned for",
        UNTUNED,
        [
            Ratio("visiting all", of=VISITING, each=1.5, mean=10),
            Ratio("auto to the peers", of=["auto"]),
            Ratio("whole command to the peers", of=[COMMAND]),
        ],
        first_calls=["auto"],
    ),
    Suite(
        "fresh",
        "Search, on generated inputs from a new seed",
        fresh(2026),
        [
            Ratio("auto to the peers", of=["auto"], each=3, mean=12),
            Ratio("visiting all", of=VISITING),
        ],
    ),
    Suite(
        "symmetry",
        "Counting by symmetry",
        SYMMETRIC,
        [Ratio("auto to visiting all", of=["auto"], to=["bitset"], each=3)],
    ),
]
