"""Pictures are checked by their pixels and their XML, against plain geometry."""

import io
import xml.etree.ElementTree as ET
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from PIL import Image

import exactcover as ec
from exactcover import pictures
from exactcover.pictures import (
    bitmaps,
    figures,
    heatmaps,
    painting,
    palette,
    raster,
    solids,
    sorting,
)
from exactcover.pictures.lattices import lattice_of
from exactcover.pictures.places import Cover
from exactcover.tiling import given
from tests.drawing import as_png, as_svg
from tests.puzzling import brute_tilings, centre, random_puzzle, touching

SVG = "{http://www.w3.org/2000/svg}"
SEEDS = range(40)


def some_tiling(puzzle):
    """A tiling if there is one, and else the given pieces alone."""
    return ec.Tiling(puzzle, sorted(max(brute_tilings(puzzle), key=len, default=puzzle.given)))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_cell_has_its_pieces_colour_and_the_outlines_enclose_their_area(seed):
    tiling = some_tiling(random_puzzle(seed))
    board, lattice = tiling.puzzle.board, lattice_of(tiling.puzzle.grid)
    chart = figures.figure(tiling).charts[0]
    unit = 40
    images = [np.array(raster.image(layer, 1)) for layer in painting.layers(chart, unit)]
    spots = (lattice.centres(board.cells) + np.array([0.22, 0.12])) * unit + painting.margin(unit)
    for cell, (x, y), colour in zip(board.cells, spots.astype(int), chart.colours, strict=True):
        image = images[cell[0] - 1 if len(cell) == 3 else 0]
        assert (image[y - 2 : y + 3, x - 2 : x + 3] == colour).all(axis=2).any()

    def area(cells):
        loops = [[*loop, loop[0]] for loop in lattice.loops(cells)]
        return sum(a[0] * b[1] - a[1] * b[0] for loop in loops for a, b in pairwise(loop))

    flat = {tuple(cell[-2:]) for cell in board.cells.tolist()}
    assert area(flat) == pytest.approx(sum(area([cell]) for cell in flat))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_result_of_every_puzzle_has_every_form(seed):
    puzzle = random_puzzle(seed)
    tilings = [ec.Tiling(puzzle, sorted(tiling)) for tiling in brute_tilings(puzzle)]
    results = [tilings[:3], ec.heatmap(puzzle)] if tilings else [ec.prove(puzzle)]
    for result in [puzzle, *results]:
        assert ET.fromstring(as_svg(result)).tag == f"{SVG}svg"
        assert pictures.text(result, True, encoding="ascii").isascii()
    if seed < 8:
        assert Image.open(io.BytesIO(as_png(results[-1]))).format == "PNG"


@pytest.mark.parametrize("board", ["triangle:3", "hexagon:2,3,2"])
@pytest.mark.parametrize("grid", ["hex", "triangle"])
def test_cells_lie_where_plane_geometry_puts_them(board, grid):
    puzzle = ec.Puzzle(board, [], grid=grid)
    lattice, cells = lattice_of(puzzle.grid), puzzle.board.cells
    ours = lattice.centres(cells)
    true = np.array([centre(grid, cell)[::-1] for cell in cells])
    assert np.allclose(ours - ours[0], (true - true[0]) * 2 * lattice.scale[0])


@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
def test_a_bitmap_has_each_cells_colour_at_its_centre(grid):
    tiling = ec.solve(ec.Puzzle("6x8", "domino", grid=grid))
    chart = figures.figure(tiling).charts[0]
    (layer,) = bitmaps.layers(chart, 9)
    x, y = (lattice_of(chart.board.grid).centres(chart.board.cells) * 9).astype(int).T
    assert (layer.shapes[0].pixels[y, x] == chart.colours).all()


def test_a_large_tiling_is_a_small_file():
    tiling = ec.solve(ec.Puzzle("256x256", "L-tromino", remove=[(1, 1)]), engine="induction")
    drawn = as_svg(tiling, colour_by="level")
    assert len(drawn) < 500_000
    assert ET.fromstring(drawn).find(f".//{SVG}image") is not None


@pytest.mark.parametrize("seed", SEEDS)
def test_touching_pieces_differ_in_colour_and_orientations_are_the_models(seed):
    tiling = some_tiling(random_puzzle(seed))
    puzzle = tiling.puzzle
    tones = Cover(puzzle, tiling.placements).apart(2)
    for (a, one), (b, other) in combinations(zip(tones, tiling, strict=True), 2):
        assert a != b or not any(touching(puzzle, x, y) for x in one.cells for y in other.cells)
    kinds = figures.figure(tiling, "orientation").charts[0].sorting.kind_of.tolist()
    pieces = {piece.name: piece for piece in puzzle.pieces}
    ways = [(p.piece, given.orientation(puzzle.board, pieces[p.piece], p.cells)) for p in tiling]
    assert len(set(kinds)) == len(set(ways)) == len(set(zip(kinds, ways, strict=True)))


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def lab(colour, vision):
    values = np.array(colour) / 255
    linear = np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ (np.array(VISIONS[vision]) @ linear).clip(0.001, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_the_palette_stays_apart_for_colour_blind_readers(vision):
    seen = [lab(colour, vision) for colour in palette.PIECES]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 15


def test_the_four_types_are_the_frozen_corners_of_an_aztec_diamond():
    (tiling,) = ec.sample(ec.Puzzle("aztec:30", "domino"), n=1, seed=1)
    chart = figures.figure(tiling).charts[0]
    corners = chart.numbers([(1, 30), (60, 30), (30, 1), (30, 60)])
    assert len({tuple(colour) for colour in chart.colours[corners].tolist()}) == 4


def test_a_flip_changes_the_height_at_one_corner_by_four():
    puzzle = ec.Puzzle("2x2", "domino")
    both = [sorting.heights(Cover(puzzle, t.placements)).values for t in ec.solutions(puzzle)]
    assert sorted(values.tolist() for values in both) == [
        [0, 1, 0, -1, -2, -1, 0, 1, 0],
        [0, 1, 0, -1, 2, -1, 0, 1, 0],
    ]


@pytest.mark.parametrize(
    ("keys", "steps"),
    [
        ({"board": "6x6", "remove": [(3, 3), (3, 4)]}, {1, 3}),
        ({"board": "##.##/##.##"}, {1, 3}),
        ({"board": "hexagon:2,3,2"}, {1, 2}),
    ],
)
def test_heights_step_as_thurston_says_and_the_border_never_moves(keys, steps):
    puzzle = ec.Puzzle(pieces="domino", **keys)
    lattice, tops = lattice_of(puzzle.grid), set()
    for tiling in ec.sample(puzzle, n=5, seed=1):
        corners, values, _ = sorting.heights(Cover(puzzle, tiling.placements))
        height = dict(zip(map(tuple, corners.tolist()), values.tolist(), strict=True))
        rings = [
            [height[tuple(c)] for c in ring] for ring in lattice.corners_of(puzzle.board.cells)
        ]
        assert {abs(a - b) for ring in rings for a, b in pairwise([*ring, ring[0]])} == steps
        tops.add(tuple(values[corners[:, 1] == 0]))
    assert len(tops) == 1


@pytest.mark.parametrize(
    ("keys", "colour_by", "cause"),
    [
        ({"board": "3x3", "remove": [(2, 2)]}, "height", "a hole"),
        ({"board": "2x4", "wrap": "columns"}, "height", "seam"),
        ({"board": "2x3", "pieces": "L-tromino"}, "height", "only dominoes and lozenges"),
        ({"board": "2x2x2"}, "type", "square grid"),
        ({"board": "2x2"}, "level", "induction"),
    ],
)
def test_a_colouring_that_does_not_apply_is_declined(keys, colour_by, cause):
    tiling = ec.solve(ec.Puzzle(**{"pieces": "domino", **keys}), engine="dlx")
    with pytest.raises(ec.Unsupported, match=cause):
        as_svg(tiling, colour_by=colour_by)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_heat_maps_cells_show_the_frequencies_in_the_full_list(seed):
    puzzle = random_puzzle(seed)
    if not (tilings := brute_tilings(puzzle)):
        assert ec.heatmap(puzzle) is None
        return
    probabilities = heatmaps.Probabilities(ec.heatmap(puzzle), "piece")
    under = Counter((p.piece, cell) for tiling in tilings for p in tiling for cell in p.cells)
    cells = list(map(tuple, puzzle.board.cells.tolist()))
    for kind in probabilities.kinds.keys() - {-1}:
        true = np.array([under[puzzle.pieces[kind].name, cell] for cell in cells]) / len(tilings)
        assert np.allclose(probabilities.of(kind), true)
        assert ((probabilities.of(kind) % 1 == 0) == (true % 1 == 0)).all()
    assert np.allclose(sum(map(probabilities.of, probabilities.kinds), np.zeros(len(cells))), 1)
    assert set(probabilities.forced()) == frozenset.intersection(*tilings)


def test_users_text_stays_text_in_svg():
    name = '<script>alert("&")</script>\x00'
    puzzle = ec.Puzzle("1x3", [{"name": name, "shape": "##"}, "monomino"], name=name, copies=1)
    for drawn in (as_svg([ec.solve(puzzle)], captions=[name]), as_svg(puzzle)):
        tags = {element.tag.removeprefix(SVG) for element in ET.fromstring(drawn).iter()}
        assert tags <= {"svg", "rect", "g", "path", "title", "text"}
        assert "&lt;script&gt;alert(&quot;&amp;&quot;)" in drawn


def test_results_draw_themselves_in_jupyter_unless_they_have_no_geometry():
    odd = ec.Puzzle("3x3", "domino")
    for result in (odd, ec.prove(odd), ec.holes(odd), ec.pack(odd), ec.Puzzle("0x0", "domino")):
        assert result._repr_svg_().startswith("<svg")
    proof = ec.prove(ec.Problem([[1]], items=[1, 2]))
    assert proof._repr_svg_() is None
    assert str(proof).split() == proof.argument.split()
    assert ec.Puzzle("2xN", "domino")._repr_svg_() is None


def test_no_two_solid_pieces_look_alike():
    shapes = [piece.shape.cells for piece in ec.Puzzle("3x3x3", "soma").pieces]
    images = {raster.image(solids.piece(cells, palette.SKY, 10), 1).tobytes() for cells in shapes}
    assert len(images) == 7
