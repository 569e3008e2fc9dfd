"""Every grid is held to its own polygons or solids, and to the checker's separate description."""

import json
import pickle
import random
from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import exactcover as ec
from exactcover.checker import geometry
from exactcover.grids import GRIDS, shifted
from exactcover.pictures import bitmaps, figures
from exactcover.pictures.lattices import lattice_of
from exactcover.proofs.checking import described
from exactcover.tiling import drawings, given, symmetry
from exactcover.tiling.polyforms import polyforms
from tests.drawing import as_png, as_svg

SAMPLES = Path(__file__).parents[1] / "samples"
BOARDS = {
    "square": "3x4",
    "cube": "2x2x3",
    "triangle": "hexagon:1,1,2",
    "hex": "3x4",
    "kite": "triangle:2",
    "prism": "2x2x3",
    "sphere": "pyramid:3",
    "rhombic": "1x1x1",
    "tetra-octa": "1x2x2",
    "abolo": "1x3",
    "stick": "2x2",
    "own": "2x2",
}
CAIRO = ec.load("cairo").grid
every_grid = pytest.mark.parametrize("grid", [*GRIDS.values(), CAIRO], ids=[*GRIDS, "cairo"])


def grid_key(grid):
    return ec.load("cairo").keys["grid"] if grid is CAIRO else grid.name


def vertices(grid, cell):
    return np.array([grid.position(corner) for corner in grid.corners(cell)])


def key(points):
    return frozenset(map(tuple, np.round(points, 6) + 0.0))


def cells_of(puzzle):
    return list(map(tuple, puzzle.board.cells.tolist()))


@cache
def isometries(grid, start, end):
    """The orthogonal matrices that lay one cell on another, found from their corners alone."""
    here, there = (vertices(grid, cell) - grid.centre(cell) for cell in (start, end))
    bases = map(np.array, permutations(here, grid.dimensions))
    basis = next(b for b in bases if abs(np.linalg.det(b)) > 1e-6)
    found = np.linalg.inv(basis) @ np.array(list(permutations(there, grid.dimensions)))
    square = np.abs(found @ found.transpose(0, 2, 1) - np.eye(grid.dimensions)).max(axis=(1, 2))
    return [matrix for matrix in found[square < 1e-6] if key(here @ matrix) == key(there)]


def congruent(grid, cells, board, mirrored=True):
    """Each image of ``cells`` within ``board``, without the grid's motions or translations."""
    at = {key([grid.centre(cell)]): cell for cell in board}
    centres = np.array([grid.centre(cell) for cell in cells]) - grid.centre(cells[0])
    kinds = [grid.kinds[grid.kind(cell)].place for cell in (cells[0], *board)]
    for anchor, kind in zip(board, kinds[1:], strict=True):
        for matrix in isometries(grid, kinds[0], kind):
            if grid.name == "stick" and (abs(matrix[0, 0]) > 0.5) != (kind == kinds[0]):
                continue  # it keeps the cell's polygon, and not the stick
            image = [at.get(key([point])) for point in centres @ matrix + grid.centre(anchor)]
            if None not in image and (mirrored or np.linalg.det(matrix) > 0):
                yield tuple(image)


def some_puzzle(grid, seed, **keys):
    rng = random.Random(seed)
    board = ec.Puzzle(BOARDS[grid.name], [], grid=grid_key(grid)).board
    shapes = []
    for size in (2, 3, 4):
        cells = {tuple(rng.choice(board.cells.tolist()))}
        while len(cells) < size:
            cells.add(rng.choice(board.neighbours(rng.choice(sorted(cells)))))
        shapes.append(grid.shape(cells))
    pieces = [
        {"name": name, "shape": drawings.one_line(shape, grid)}
        for name, shape in zip("ABC", shapes, strict=True)
    ]
    return ec.Puzzle(BOARDS[grid.name], pieces, grid=grid_key(grid), **keys)


def brute_tilings(cells, placements):
    if not cells:
        return [frozenset()]
    first = min(cells)
    fitting = (p for p in placements if p.cells[0] == first and cells.issuperset(p.cells))
    return [rest | {p} for p in fitting for rest in brute_tilings(cells - set(p.cells), placements)]


@every_grid
def test_cells_fill_space_and_neighbours_share_the_face_that_they_are_listed_with(grid):
    volume = 0
    for cell, _ in grid.kinds:
        polygon = grid.polygon(cell)
        sides = list(zip(polygon, polygon[1:] + polygon[:1], strict=True))
        faces = sides if grid.planar else grid.solid(cell)
        for face, other in zip(faces, grid.neighbours(cell), strict=True):
            assert key(face) == key(vertices(grid, cell)) & key(vertices(grid, other))
            fans = [[face[0], *face[i : i + 2]] for i in range(1, len(face) - 1)]
            volume += np.linalg.det(face) / 2 if grid.planar else np.linalg.det(fans).sum() / 6
    assert volume == pytest.approx(abs(np.linalg.det(np.array(grid.translations) @ grid.axes)))
    assert pickle.loads(pickle.dumps(grid)) is grid


@every_grid
def test_the_checker_has_the_same_neighbours_and_kinds(grid):
    theirs = geometry.Board(described(some_puzzle(grid, 0))).grid
    kinds = set()
    for (place, _), shift in product(grid.kinds, grid.translations):
        cell = shifted(place, [-3 * x for x in shift])
        ours, steps = list(grid.steps(grid.kind(cell))), list(theirs.steps(*cell))
        assert sorted(ours) == sorted(steps)
        if grid.planar or grid.name == "cube":  # a placement's edges go in this order
            assert ours == steps
        kinds.add((grid.kind(cell), theirs.kind(*cell)))
    assert len(kinds) == len(grid.kinds) == len({kind for _, kind in kinds})


@every_grid
@pytest.mark.parametrize("orientations", ["all", "rotations"])
def test_placements_are_the_congruent_copies(grid, orientations):
    puzzle = some_puzzle(grid, orientations, orientations=orientations)
    board = geometry.Board(described(puzzle))
    for piece, stated in zip(puzzle.pieces, board.puzzle.pieces, strict=True):
        rank = np.linalg.matrix_rank(np.subtract(piece.shape.cells, piece.shape.cells[0]))
        mirrored = orientations == "all" or (grid.radius and rank < 3)
        images = congruent(grid, piece.shape.cells, cells_of(puzzle), mirrored)
        expected = {tuple(sorted(image)) for image in images}
        assert {p.cells for p in puzzle.model.placement_of if p.piece == piece.name} == expected
        places = geometry.Placer(board, stated).places(list(board))
        assert {cells for cells in places if all(cell in board for cell in cells)} == expected


@every_grid
def test_counts_and_classes_agree_with_brute_force(grid):
    puzzle = some_puzzle(grid, 1, orientations="all")
    puzzle = puzzle.replace(pieces=[*puzzle.keys["pieces"][1:], *small_pieces(grid)])
    cells = cells_of(puzzle)
    tilings = brute_tilings(set(cells), puzzle.model.placement_of)
    tilings = [tiling for tiling in tilings if not grid.rules or ec.check(puzzle, list(tiling))]
    assert tilings
    assert ec.count(puzzle) == ec.count(puzzle, engine="frontier") == len(tilings)
    motions = [dict(zip(cells, image, strict=True)) for image in congruent(grid, cells, cells)]
    assert len(symmetry.group(puzzle.model)) == len(motions)
    fixed = sum(
        all(ec.Placement(name, tuple(sorted(map(moved.get, on)))) in tiling for name, on in tiling)
        for moved, tiling in product(motions, tilings)
    )
    assert ec.count(puzzle, distinct=True) * len(motions) == fixed


def small_pieces(grid):
    shapes = polyforms(grid, 2, "all")[: 1 if grid.name == "rhombic" else None]
    return [{"name": f"d{n}", "shape": drawings.one_line(s, grid)} for n, s in enumerate(shapes)]


@every_grid
def test_two_cell_pieces_are_counted_rightly_or_declined_by_every_engine(grid):
    shapes = polyforms(grid, 2, "all")
    pieces = [{"shape": drawings.one_line(shape, grid)} for shape in shapes]
    for some in (pieces, pieces[:1]):
        puzzle = ec.Puzzle(BOARDS[grid.name], some, grid=grid_key(grid), orientations="all")
        tilings = brute_tilings(set(cells_of(puzzle)), puzzle.model.placement_of)
        expected = sum(not grid.rules or ec.check(puzzle, list(t)).valid for t in tilings)
        for engine in ("auto", "kasteleyn", "recurrence"):
            try:
                assert ec.count(puzzle, engine=engine) == expected
            except ec.Unsupported:
                assert engine != "auto"
        answer = ec.solve(puzzle) or ec.prove(puzzle)
        assert isinstance(answer, ec.Tiling) == (expected > 0)
        assert ec.check(puzzle, answer)


@every_grid
def test_a_tiling_is_checked_drawn_and_read_back(grid):
    puzzle = some_puzzle(grid, 2, optional="all", copies=1, rules="no-touch")
    tiling = ec.solve(puzzle)
    assert ec.check(puzzle, tiling)
    assert set(puzzle.replace(given=given.write_letters(puzzle, tiling)).given) == set(tiling)
    assert set("ABC") <= set(str(tiling))
    for result in (puzzle, tiling):
        assert as_svg(result).startswith("<svg")
    assert as_png(tiling).startswith(b"\x89PNG")
    chart = figures.figure(tiling).charts[0]
    layers = np.array([layer.shapes[0].pixels for layer in bitmaps.layers(chart, 12)])
    x, y = (lattice_of(grid).centres(puzzle.board.cells) * 12).astype(int).T
    layer = 0 if grid.planar else puzzle.board.cells[:, 0] - 1
    assert (layers[layer, y, x] == chart.colours).all()


@every_grid
def test_a_drawn_shape_reads_back_in_every_orientation(grid):
    for shape in grid.orientations(polyforms(grid, 4, "all")[-1], "all"):
        drawing = drawings.one_line(shape, grid)
        assert grid.shape(drawings.read(drawing, grid, drawings.Legend()).cells) == shape


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("kites", [1, 2, 4, 10, 27, 85, 262, 873]),  # OEIS A057786
        ("aboloes", [1, 3, 4, 14, 30, 107, 318]),  # OEIS A006074
        ("sticks", [1, 2, 5, 16, 55, 222]),  # OEIS A019988
        ("spheres", [1, 1, 4, 25, 210]),  # OEIS A038174: a flat shape is its own mirror image
    ],
)
def test_polyforms_have_their_published_numbers(name, counts):
    assert [len(ec.pieces(f"{n}-{name}")) for n in range(1, len(counts) + 1)] == counts


@pytest.mark.parametrize("name", ["prism", "rhombic", "tetra-octa"])
def test_polyforms_are_the_classes_of_connected_sets(name):
    grid = GRIDS[name]
    sets = {frozenset([kind.place]) for kind in grid.kinds}
    for _ in range(3):
        grown = (s | {new} for s in sets for cell in s for new in set(grid.neighbours(cell)) - s)
        sets = {frozenset(grid.shape(cells).cells) for cells in grown}
    orbits = [grid.orientations(shape, "rotations") for shape in polyforms(grid, 4, "rotations")]
    assert sorted(s.cells for orbit in orbits for s in orbit) == sorted(
        tuple(sorted(s)) for s in sets
    )


@pytest.mark.parametrize(
    ("grid", "board", "cells", "motions"),
    [
        ("kite", "1x1", 6, 12),
        ("kite", "3x2", 36, 2),
        ("kite", "hexagon:2", 42, 12),
        ("kite", "hexagon:3", 114, 12),
        ("kite", "triangle:3", 36, 6),
        ("kite", "triangle:4", 60, 6),
        ("sphere", "pyramid:5", 55, 8),
        ("sphere", "tetrahedron:4", 20, 24),
        ("rhombic", "2x2x2", 192, 48),
        ("tetra-octa", "1x1x1", 5, 24),
        ("tetra-octa", "2x2x2", 40, 48),
    ],
)
def test_named_boards(grid, board, cells, motions):
    puzzle = ec.Puzzle(board, [], grid=grid)
    assert (puzzle.board.size, len(list(symmetry.motions(puzzle)))) == (cells, motions)
    assert puzzle.board.mask[-1].any()
    assert puzzle.board.mask[..., -1].any()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"grid": "kite", "board": "####/###."}, r"one blank before .* \(1,4\) cannot be a cell"),
        ({"grid": "rhombic", "board": "#"}, r"5x5x5 places.* \(1,1,1\) cannot be a cell"),
        ({"grid": "kite", "pieces": "domino"}, "there are several dikites"),
        ({"grid": "prism", "pieces": "tetrominoes"}, "is for the square grid"),
        ({"grid": "cube", "board": "pyramid:3"}, "does not lie on the cube grid"),
        ({"grid": "kite", "wrap": "rows", "board": "3x2"}, "a multiple of 4 rows, not 6"),
        ({"grid": "stick", "wrap": "mobius"}, "does not join up with a flip"),
        ({"rules": "no-crossing"}, "for the stick grid only"),
    ],
)
def test_mistakes_are_named(keys, message):
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Puzzle(**{"board": "2x2", "pieces": [], **keys})


@pytest.mark.parametrize("stored", json.loads((SAMPLES / "grids-1.json").read_text()))
def test_stored_tilings_keep_their_coordinates_and_the_pieces_their_names(stored):
    puzzle = ec.Puzzle(**stored["puzzle"])
    assert ec.check(puzzle, stored["tiling"])
    assert puzzle.model.problem.fingerprint == stored["fingerprint"]
