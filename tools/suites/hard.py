"""Puzzles that people write their own programs for: large sets, blocks, rigid pieces, regions.

Ours is the whole command, with Python's start. CP-SAT is timed from its model to its answer. The
engines were tuned on ``hard``, and not on ``hard-further``.
"""

from __future__ import annotations

import json
import random
import shutil
import signal
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from tools.suites.harness import Suite, Workload
from tools.suites.harness.measuring import EXACTCOVER

Keys = dict[str, Any]

PEERS_CAP = 4  # seconds; the peers solve few of these, so a longer cap mostly adds waiting
HOLED_OCTOMINOES = (64, 67, 141, 144, 149, 151)
DUIJVESTIJN = (2, 4, 6, 7, 8, 9, 11, 15, 16, 17, 18, 19, 24, 25, 27, 29, 33, 35, 37, 42, 50)


def once_each(board: str, *pieces: Any, **keys: Any) -> Keys:
    return {"board": board, "copies": 1, "pieces": list(pieces), **keys}


def some(name: str, copies: int) -> Keys:
    return {"name": name, "copies": copies}


def squares(board: str, sides: Iterable[int]) -> Keys:
    return once_each(board, *(f"{side}x{side}" for side in sides))


def one_piece(board: str, shape: str, *holes: tuple[int, int, int, int]) -> Keys:
    """A hole is its first row and column, then its rows and columns."""
    cells = (product(range(r, r + h), range(c, c + w)) for r, c, h, w in holes)
    removed = [list(cell) for hole in cells for cell in hole]
    return {"board": board, "pieces": [{"name": "P", "shape": shape}], "remove": removed}


def cut_up(rows: int, columns: int, blocks: int, seed: int) -> Keys:
    """A rectangle whose largest part is cut in two at random, again and again."""
    rng, parts = random.Random(seed), [(rows, columns)]
    while len(parts) < blocks:
        parts.sort(key=lambda part: part[0] * part[1])
        short, long = sorted(parts.pop())
        cut = rng.randint(long // 4, 3 * long // 4)
        parts += [(short, cut), (short, long - cut)]
    names = ["{}x{}".format(*sorted(part)) for part in parts]
    return once_each(f"{rows}x{columns}", *(some(n, names.count(n)) for n in sorted(set(names))))


def puzzle_of(keys: Keys) -> Any:
    import exactcover as ec

    return ec.Puzzle(**keys)


def by_us(keys: Keys, question: str) -> Callable[[], Any]:
    def ask() -> Any:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "puzzle.json")).write_text(json.dumps(keys))
            command = [*EXACTCOVER, *question.split(), str(path), "--jobs", "1", "--json"]
            done = subprocess.run(command, capture_output=True, text=True)
        _pass_on_the_cap(done.returncode)
        answer = json.loads(done.stdout)
        return int(answer["count"]) if "count" in answer else answer.get("tiling", False)

    return ask


def by_cpsat(keys: Keys) -> Callable[[], Any]:
    """A variable for each placement, which it is handed."""
    from ortools.sat.python import cp_model

    puzzle = puzzle_of(keys)
    placements = puzzle.model.placement_of

    def solve() -> Any:
        model = cp_model.CpModel()
        chosen = [model.new_bool_var("") for _ in placements]
        users = defaultdict(list)
        for variable, (name, cells) in zip(chosen, placements, strict=True):
            for item in (name, *cells):
                users[item].append(variable)
        for piece in puzzle.pieces:
            copies = cp_model.LinearExpr.sum(users.pop(piece.name, []))
            if piece.is_limited:
                model.add_linear_constraint(copies, piece.low, piece.high)
        for variables in users.values():
            model.add_exactly_one(variables)
        solver = _solved(model)
        return solver and [p for p, v in zip(placements, chosen, strict=True) if solver.value(v)]

    return solve


def by_cpsat_intervals(keys: Keys) -> Callable[[], Any]:
    """Squares as pairs of intervals, with the usual cumulative constraints and copies in order."""
    from ortools.sat.python import cp_model

    import exactcover as ec

    puzzle = puzzle_of(keys)
    extent = puzzle.board.extent
    pieces = [piece for piece in puzzle.pieces for _ in range(piece.low)]
    sides = [piece.shape.cells[-1][0] + 1 for piece in pieces]

    def solve() -> Any:
        model = cp_model.CpModel()
        starts = [[model.new_int_var(0, n - side, "") for side in sides] for n in extent]
        spans = [
            [model.new_fixed_size_interval_var(x, s, "") for x, s in zip(axis, sides, strict=True)]
            for axis in starts
        ]
        model.add_no_overlap_2d(*spans)
        for axis, capacity in zip(spans, extent[::-1], strict=True):
            model.add_cumulative(axis, sides, capacity)
        for k in range(1, len(sides)):
            if sides[k] == sides[k - 1]:
                model.add(starts[0][k - 1] <= starts[0][k])
        if (solver := _solved(model)) is None:
            return None
        corners = zip(*([solver.value(x) + 1 for x in axis] for axis in starts), strict=True)
        return [
            ec.Placement(piece.name, tuple((row + r, column + c) for r, c in piece.shape.cells))
            for piece, (row, column) in zip(pieces, corners, strict=True)
        ]

    return solve


def _solved(model: Any) -> Any:
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    return solver if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE) else None


def by_burrtools(keys: Keys) -> Callable[[], bool]:
    """It is stopped at the first assembly that it draws. Only that verdict is checked."""
    import exactcover as ec

    if not shutil.which("burrTxt"):
        raise ModuleNotFoundError("burrTxt is not on PATH")
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "puzzle.xmpuzzle").write_text(ec.export(puzzle_of(keys), "burrtools"))

    def solve() -> bool:
        command = ["burrTxt", "-s", str(Path(folder.name, "puzzle.xmpuzzle"))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as peer:
            assert peer.stdout
            has_begun = any(line.startswith(b"-----") for line in peer.stdout)
            if has_begun and any(line.startswith(b" +-") for line in peer.stdout):
                peer.kill()
                return True
        _pass_on_the_cap(peer.returncode)
        if peer.returncode:
            raise RuntimeError(f"burrTxt ended with {peer.returncode}")
        return False

    return solve


def _pass_on_the_cap(exit_code: int) -> None:
    """A child inherits the cap on CPU time, and the harness looks for its signal here."""
    if exit_code == -signal.SIGXCPU:
        signal.raise_signal(signal.SIGXCPU)


def tiles(keys: Keys, answer: Any) -> bool:
    import exactcover as ec

    return answer is True or bool(answer and ec.check(puzzle_of(keys), answer))


PEERS = {"CP-SAT": by_cpsat, "BurrTools": by_burrtools}
SQUARES_PEERS = PEERS | {"CP-SAT": by_cpsat_intervals}


def solve(
    name: str,
    keys: Keys,
    within: float | None = None,
    peers: dict[str, Callable[[Keys], Any]] = PEERS,
    long: bool = False,
) -> Workload:
    """Where the placements would take gigabytes, there are no ``peers``."""
    ours = {"exactcover": partial(by_us, keys, "solve")}
    theirs = {peer: partial(prepare, keys) for peer, prepare in peers.items()}
    cap = 120 if long else PEERS_CAP if peers else 30
    return Workload(name, partial(tiles, keys), ours, theirs, within=within, cap=cap, long=long)


def ask(name: str, keys: Keys, question: str, answer: int, within: float | None = None) -> Workload:
    ours, cap = {"exactcover": partial(by_us, keys, question)}, 2 * (within or 10)
    return Workload(name, answer, ours, within=within, cap=cap, long=cap > 60)


HEPTOMINOES = once_each("7x107", "heptominoes", some("heptomino-43", 0))
UP_TO_SEVEN = once_each("5x211", *(f"{order}-ominoes" for order in range(1, 8)))
SOLID = ["8-ominoes", *(some(f"octomino-{number}", 0) for number in HOLED_OCTOMINOES)]
NOTCH = [[1, 1], [2, 1], [3, 1], [4, 1], [5, 1], [1, 2], [2, 2], [1, 3]]
PARTRIDGE = once_each("36x36", *(some(f"{k}x{k}", k) for k in range(1, 9)))
TATAMI = {"board": "33x40", "pieces": "domino", "rules": "tatami"}
Y, T, L, P = "####/.#..", "###/.#.", "###/#..", "###/##."
Y6, H7 = "#####/.#...", "#####/.##.."

TUNED = [
    solve("107 heptominoes, 7×107", HEPTOMINOES, 3),
    solve("all 164 pieces of up to 7 cells, 5×211", UP_TO_SEVEN, 30, {}),
    solve("363 octominoes, 14×208 notched", once_each("14x208", *SOLID, remove=NOTCH), 30, {}),
    ask("363 octominoes, 12×242: none", once_each("12x242", *SOLID), "solve", False, 5),
    solve("369 octominoes, 51×58", once_each("51x58", "8-ominoes", some("monomino", 6)), peers={}),
    solve(
        "1,285 enneominoes, 41×283",
        once_each("41x283", "9-ominoes", some("monomino", 38)),
        peers={},
        long=True,
    ),
    solve("the squared square of side 112", squares("112x112", DUIJVESTIJN), 1, SQUARES_PEERS),
    ask("the same, all 8", squares("112x112", DUIJVESTIJN), "count", 8, 2),
    solve("the partridge puzzle of order 8", PARTRIDGE, 2, SQUARES_PEERS),
    ask("the same, all 18,656", PARTRIDGE, "count", 18_656, 300),
    solve("Y-hexomino, 23×24", one_piece("23x24", Y6), 3),
    solve("the same, 24×29", one_piece("24x29", Y6), 30),
    solve("a heptomino, 19×28", one_piece("19x28", H7), 2),
    solve("the same, 21×26", one_piece("21x26", H7)),
    solve("Y-pentomino, 60×60 with a hole", one_piece("60x60", Y, (21, 26, 10, 5)), 3),
    solve("Y-pentomino, 62×62 less a corner", one_piece("62x62", Y, (1, 1, 2, 2)), 10, {}),
    solve("blocks 7×9 and 10×11, 100×100", {"board": "100x100", "pieces": "7x9,10x11"}, 30, {}),
    ask("tatami dominoes, 33×40: none", TATAMI, "solve", False, 2),
    solve("T-tetromino, 100×100 with a hole", one_piece("100x100", T, (41, 53, 8, 4)), 3),
    solve("Y-pentomino, 600×600 with a hole", one_piece("600x600", Y, (201, 256, 10, 5)), peers={}),
]
FURTHER = [
    solve(
        "166 hexacubes, 10×10×10", once_each("10x10x10", "hexacubes", some("monocube", 4)), peers={}
    ),
    solve("66 octiamonds, 12×44", once_each("12x44", "8-iamonds", grid="triangle")),
    solve(
        "333 heptahexes, 40×59",
        once_each("40x59", "heptahexes", some("monohex", 29), grid="hex"),
        peers={},
    ),
    solve("60 one-sided hexominoes, 18×20", once_each("18x20", "one-sided-hexominoes")),
    solve(
        "nine squares in 61×69",
        squares("61x69", (2, 5, 7, 9, 16, 25, 28, 33, 36)),
        peers=SQUARES_PEERS,
    ),
    solve("300×400 cut into 14 blocks", cut_up(300, 400, 14, 1), peers={}),
    solve("Y-pentomino, 9×55", one_piece("9x55", Y)),
    solve("Y-pentomino, 12×50", one_piece("12x50", Y)),
    solve("L-tetromino, 90×70 less a corner", one_piece("90x70", L, (1, 1, 34, 22))),
    solve(
        "P-pentomino, 151×149 with two holes",
        one_piece("151x149", P, (30, 41, 3, 1), (99, 90, 1, 1)),
        peers={},
    ),
]

SUITES = [
    Suite("hard", "Hard puzzles, the whole command", TUNED),
    Suite("hard-further", "Further hard puzzles, the whole command", FURTHER),
]
