"""Möbius bands and Klein bottles, against their covers in the plane."""

from itertools import product

import pytest

import exactcover as ec
from exactcover.checker import geometry
from exactcover.proofs.checking import described
from exactcover.tiling import given, symmetry
from tests.grids.test_grid import brute_tilings, cells_of, congruent

CASES = [
    ("square", "2x3", "L-tromino"),
    ("square", "3x4", "domino"),
    ("square", "4x3", "L-tetromino"),
    ("square", "4x2", "I-tetromino"),
    ("square", "1x4", "domino"),
    ("square", "4x1", "domino"),
    ("square", "###./####/####/.#..", "L-tromino"),
    ("square", "..../####/####", "domino"),
    ("cube", "2x2x3", "L-tromino"),
    ("triangle", "2x6", "triamond"),
    ("triangle", "3x3", "triamond"),
    ("hex", "3x2", "V-trihex"),
    ("hex", "#.#.#/.#.#./#.#.#/.#.#.", "domino"),
    ("kite", "###.##/###.##/..###./..###.", "dikite-2"),
]


def folded(board, place):
    *layer, row, column = place
    *_, rows, columns = board.extent
    while not 1 <= column <= columns:
        row, column = rows + 1 - row, column + (columns if column < 1 else -columns)
    return *layer, (row - 1) % rows + 1 if len(board.wrap) > 1 else row, column


def puzzles():
    for (grid, board, piece), wrap in product(CASES, ("mobius", "klein")):
        odd_rows = board in ("3x3", "3x2")
        if not (wrap == "klein" and odd_rows):
            yield pytest.param(grid, board, piece, wrap, id=f"{wrap}-{grid}-{board}")


@pytest.mark.parametrize(("grid", "board", "piece", "wrap"), list(puzzles()))
def test_placements_are_those_of_the_plane_folded(grid, board, piece, wrap):
    puzzle = ec.Puzzle(board, piece, grid=grid, wrap=wrap)
    board, cells, shape = puzzle.board, set(cells_of(puzzle)), puzzle.pieces[0].shape
    *layers, rows, columns = board.extent
    spans = [range(1, n + 1) for n in layers] + [range(-3, rows + 5), range(-3, columns + 5)]
    plane = [place for place in product(*spans) if folded(board, place) in cells]
    images = (
        {folded(board, p) for p in image} for image in congruent(board.grid, shape.cells, plane)
    )
    expected = {tuple(sorted(image)) for image in images if len(image) == len(shape.cells)}
    assert {placement.cells for placement in puzzle.model.placement_of} == expected
    stated = geometry.Board(described(puzzle))
    places = geometry.Placer(stated, stated.puzzle.pieces[0]).places(list(stated))
    assert {on for on in places if cells.issuperset(on)} == expected
    assert all(given.ways(board, puzzle.pieces[0], on) for on in expected)
    edges = {(a, b) for a in cells for b in board.neighbours(a) if a < b}
    assert {edge for cell in cells for edge in stated.edges(cell)} == edges
    assert {tuple(map(tuple, pair)) for pair in board.cells[board.edges].tolist()} == edges
    tilings = brute_tilings(cells, puzzle.model.placement_of)
    assert ec.count(puzzle) == len(tilings)
    answer = ec.solve(puzzle) or ec.prove(puzzle)
    assert ec.check(puzzle, answer)
    if tilings:
        assert set(puzzle.replace(given=list(answer)).given) == set(answer)
        assert answer._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
@pytest.mark.parametrize("board", ["3x4", "4x3", "4x4", "..../####/####", "#.##/####/###."])
def test_symmetries_are_the_motions_of_the_plane_that_respect_the_seams(board, wrap):
    puzzle = ec.Puzzle(board, "domino", wrap=wrap)
    board, cells = puzzle.board, cells_of(puzzle)
    plane = [p for p in product(range(-4, 9), repeat=2) if folded(board, p) in cells]
    expected = set()
    for axes, signs, shift in product(
        (1, -1), product((1, -1), repeat=2), product(range(-9, 10), repeat=2)
    ):
        pairs = set()
        for place in plane:
            image = [x * sign + by for x, sign, by in zip(place[::axes], signs, shift, strict=True)]
            pairs.add((folded(board, place), folded(board, image)))
            if len(pairs) > len(cells):
                break
        if len(pairs) == len(cells) and {image for _, image in pairs} == set(cells):
            expected.add(tuple(cells.index(image) for _, image in sorted(pairs)))
    assert {tuple(moved.tolist()) for _, moved, _ in symmetry.motions(puzzle)} == expected
    tilings = [
        {frozenset(map(cells.index, placement.cells)) for placement in tiling}
        for tiling in brute_tilings(set(cells), puzzle.model.placement_of)
    ]
    classes = {
        frozenset(frozenset(frozenset(g[i] for i in on) for on in tiling) for g in expected)
        for tiling in tilings
    }
    assert ec.count(puzzle, distinct=True) == len(classes)


def test_dominoes_on_the_mobius_ladder():
    counts = [ec.count(ec.Puzzle(f"2x{n}", "domino", wrap="Möbius")) for n in range(3, 7)]
    assert counts == [6, 7, 13, 18]  # OEIS A020878


@pytest.mark.parametrize("rule", ["tatami", "no-touch"])
@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_the_model_and_the_checker_apply_rules_alike_across_the_seam(rule, wrap):
    plain = ec.Puzzle("3x3", ["domino", "monomino", "L-tromino"], wrap=wrap, copies="0..2")
    ruled = plain.replace(rules=rule)
    accepted = {tiling for tiling in ec.solutions(plain) if ec.check(ruled, list(tiling))}
    assert set(ec.solutions(ruled)) == accepted
    assert len(accepted) < ec.count(plain)


def test_a_geometric_engine_honours_a_flipped_seam_or_declines_it():
    band = ec.Puzzle("4x2", "domino", wrap="mobius")
    assert ec.count(band, engine="recurrence") == ec.count(band, engine="dlx")
    with pytest.raises(ec.Unsupported, match="mobius"):
        ec.count(band, engine="kasteleyn")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pieces": "L-tetromino", "orientations": "rotations"}, "is mirrored where it crosses"),
        ({"board": "2x2x2", "pieces": "A-tetracube"}, "must let it flip"),
        ({"grid": "triangle", "board": "2x3"}, "with a flip over 2 rows and 3 columns"),
        ({"grid": "hex", "board": "2x3"}, "with a flip over 2 rows and 6 columns"),
        ({"grid": "sphere", "board": "2x2x2"}, "the sphere grid does not join up with a flip"),
    ],
)
def test_what_cannot_be_flipped_is_refused(keys, message):
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Puzzle(**{"board": "4x4", "pieces": "domino", "wrap": "mobius", **keys})


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_a_flipped_seam_has_no_group_of_rotations(wrap):
    with pytest.raises(ec.Unsupported, match="a shift along it is a reflection"):
        ec.count(ec.Puzzle("3x4", "domino", wrap=wrap), distinct=True, symmetries="rotations")
