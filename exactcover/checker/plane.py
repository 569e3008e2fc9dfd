"""Answers on tiling the plane, as docs/plane.md specifies them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from exactcover.checker.plane_geometry import Copy, Lattice, Plane, Side, difference
from exactcover.checker.terms import (
    Cell,
    Document,
    Limits,
    Puzzle,
    Rejected,
    bounded,
    brief,
    cells_text,
    counted,
    listed,
    within,
)


def check_plane(puzzle: object, document: Document, limits: Limits) -> str:
    """Only the puzzle's grid, pieces and marks count. Each piece has any number of copies."""
    if not isinstance(puzzle, Puzzle) or len(puzzle.extent) != 2 or puzzle.rules:
        raise Rejected("an answer on the plane is for pieces on a flat grid, with no rules")
    if (grid := document["grid"]) != puzzle.grid:
        raise Rejected(f"the answer is on the grid {brief(grid)}, and the pieces are not")
    alone = document.get("piece")
    pieces = [each for each in puzzle.pieces if alone in (None, each.name) and each.high != 0]
    if not pieces:
        raise Rejected(f"there is no piece {brief(alone)}")
    plane, which = Plane(puzzle, pieces), "" if alone is None else f"for {brief(alone)} alone, "
    match document["verdict"]:
        case "periodic":
            return which + _periodic(plane, document, limits)
        case "none":
            return which + _none(plane, document, limits)
        case "undecided":
            coronas = document.whole("coronas")
            _patch(plane, document, "patch", coronas, True, limits)
            return f"{which}this is a patch of {counted(coronas, 'corona')}, which decides nothing"
    raise Rejected("'verdict' is not periodic, none or undecided")


def _copies(plane: Plane, holder: Document, key: str, limits: Limits) -> list[Copy]:
    copies = []
    for entry in holder.entries(key):
        limits.check()
        copies.append(plane.read_copy(entry))
    if not copies:
        raise Rejected(f"'{key}' is empty")
    return copies


def _covered(plane: Plane, copies: Sequence[Copy], lattice: Lattice | None = None) -> set[Cell]:
    """The cells under copies that do not conflict: in the plane, or on the lattice's torus."""

    def wrapped(side: Side) -> Side:
        if lattice is None:
            return side
        inside = lattice.reduced(side[0])
        return inside, difference(side[1], difference(side[0], inside))

    covered: set[Cell] = set()
    for cell in (cell for copy in copies for cell in copy.cells):
        if (place := lattice.reduced(cell) if lattice else cell) in covered:
            raise Rejected(f"the cell {cells_text([cell])} is covered twice")
        covered.add(place)
    marks = {wrapped(side): mark for copy in copies for side, mark in copy.marks}
    for (inside, outside), mark in marks.items():
        other = marks.get(wrapped((outside, inside)))
        if other is not None and not plane.meets(mark, other):
            where = cells_text([inside, outside])
            raise Rejected(f"the marks {brief(mark)} and {brief(other)} at {where} do not meet")
    return covered


def _periodic(plane: Plane, document: Document, limits: Limits) -> str:
    lattice = Lattice(map(plane.read_shift, document.listed("lattice", 2)))
    if not lattice.area:
        raise Rejected("the two shifts of the lattice lie on one line")
    copies = _copies(plane, document, "tiling", limits)
    covered, cells = len(_covered(plane, copies, lattice)), plane.cells_to_a_period(lattice)
    if covered != cells:
        raise Rejected(f"the tiling covers {covered} of the {cells} cells of a period")
    orbits = _orbits(plane, copies, lattice, limits)
    kind = "isohedral" if orbits == 1 else "anisohedral"
    kind = "translation" if len({plane.form(copy) for copy in copies}) == 1 else kind
    if document["kind"] != kind or document.whole("orbits") != orbits:
        raise Rejected(f"the tiling's 'kind' is {kind}, and its 'orbits' are {orbits}")
    size = counted(len(copies), "piece")
    found = f"this is a periodic tiling of the plane, with {size} to a period"
    if kind == "translation":
        return f"{found}, by translations alone"
    document.read.remove("kind")  # it also claims that no tiling is of a simpler kind
    return f"{found}; it is {'not ' * (orbits > 1)}isohedral, but another might be simpler"


def _orbits(plane: Plane, copies: Sequence[Copy], lattice: Lattice, limits: Limits) -> int:
    """The number of classes of copies under the motions of the grid that keep the tiling."""

    def wrapped(copy: Copy, shift: Cell = (0, 0)) -> Copy:
        first = min(copy.cells)
        target = lattice.reduced((first[0] + shift[0], first[1] + shift[1]))
        return copy.shifted(*difference(target, first))

    def keeps(images: Sequence[Copy], shift: Cell) -> bool:
        limits.check()
        return all(wrapped(image, shift) in numbers for image in images)

    numbers = {wrapped(copy): number for number, copy in enumerate(copies)}
    least = list(range(len(copies)))  # in each copy's class
    for move in plane.motions():
        # The image of the tiling repeats by the turned lattice, so the tiling must too.
        if not all(keeps(copies, shift) for shift in plane.turned_basis(move, lattice)):
            continue
        images = [copy.moved(move) for copy in copies]
        for shift in (difference(min(copy.cells), min(images[0].cells)) for copy in copies):
            if plane.is_translation(shift) and keeps(images, shift):
                reached = [numbers[wrapped(image, shift)] for image in images]
                least = list(map(min, least, reached))
    return len(set(least))


def _patch(
    plane: Plane, document: Document, key: str, coronas: int, holes: bool, limits: Limits
) -> None:
    copies = _copies(plane, document, key, limits)
    covered = _covered(plane, copies)
    rings = plane.coronas(copies, coronas)
    level = {copy: number for number, ring in enumerate(rings) for copy in ring}
    for copy, entry in zip(copies, document.entries(key), strict=True):
        limits.check()
        if level.get(copy) != (stated := entry.whole("corona")):
            where = cells_text(sorted(copy.cells))
            raise Rejected(f"in '{key}', {where} is not in corona {stated} of {coronas}")
        if stated < coronas and (bare := plane.halo(copy) - covered):
            where = cells_text([min(bare)])
            raise Rejected(f"in '{key}', corona {stated + 1} leaves the cell {where} bare")
    if coronas and not holes:
        rim = set().union(*map(plane.halo, copies)) - covered
        if hole := plane.find_hole(sorted(rim), covered):
            raise Rejected(f"'{key}' has a hole at {cells_text([hole])}")


class _Refuted(NamedTuple):
    centre: Copy
    coronas: int
    holes: bool

    def rules_out(self, coronas: int, holes: bool) -> bool:
        """A patch holds those of fewer coronas, but they may have holes where it has none."""
        return self.coronas <= coronas if self.holes else self.coronas == coronas and not holes


def _none(plane: Plane, document: Document, limits: Limits) -> str:
    heesch, with_holes = document.whole("heesch"), document.whole("heesch_with_holes")
    if heesch > with_holes:
        raise Rejected("'heesch' is more than 'heesch_with_holes'")
    _patch(plane, document, "patch", heesch, False, limits)
    _patch(plane, document, "patch_with_holes", with_holes, True, limits)
    refuted = []
    for number, proof in enumerate(document.entries("refutations")):
        with within(f"refutation {number}"):
            refuted.append(_Refutation(plane, proof, limits).check())
    forms = plane.all_forms
    moves = [m for m in plane.motions() if all(plane.form(f.moved(m)) in forms for f in forms)]
    for coronas in range(heesch + 1, with_holes + 2):
        holes = coronas > with_holes
        centres = [each.centre for each in refuted if each.rules_out(coronas, holes)]
        if left := forms - {plane.form(centre.moved(m)) for centre in centres for m in moves}:
            name = next(name for name, own in plane.forms.items() if own & left)
            what = counted(coronas, "corona") + " without holes" * (not holes)
            raise Rejected(f"nothing refutes {what} round {brief(name)}")
    numbers = f"the Heesch number is {heesch}, and {with_holes} with holes"
    return f"there is no tiling of the plane on this grid: {numbers}"


class _Refutation:
    """Each step shows that some copies, a *nogood*, are not all in a patch round the centre.

    It rests on one clause: if those copies are in the patch, so is one of the copies on its cell.
    The checker lists those itself, and each must be ruled out.
    """

    def __init__(self, plane: Plane, proof: Document, limits: Limits) -> None:
        self.plane, self.limits = plane, limits
        self.coronas, self.holes = proof.whole("coronas", 1), proof.flag("holes")
        shapes = _copies(plane, proof, "shapes", limits)
        self.centre, self.copies = shapes[0], []
        for entry in proof.listed("copies"):
            number, *shift = listed(entry, "an entry of 'copies'", 3)
            self.copies.append(_item(shapes, number, "shapes").shifted(*plane.read_shift(shift)))
        self.steps = proof.listed("steps")
        # Each nogood is filed under each of its copies, with one other of them or the centre.
        self.nogoods: dict[Copy, dict[Copy, list[set[Copy]]]] = defaultdict(dict)

    def check(self) -> _Refuted:
        for number, step in enumerate(self.steps):
            self.limits.check()
            with within(f"step {number}"):
                cell = self.plane.read_cell(listed(step, "a step")[:2])
                nogood = [_item(self.copies, entry, "copies") for entry in step[2:]]
                self._step(cell, [self.centre, *nogood])
            if not nogood:
                return _Refuted(self.centre, self.coronas, self.holes)
            for copy in nogood:
                other = next((other for other in nogood if other != copy), self.centre)
                self.nogoods[copy].setdefault(other, []).append(set(nogood) - {copy})
        raise Rejected("the steps end without an empty nogood")

    def _step(self, cell: Cell, copies: list[Copy]) -> None:
        """A copy's corona among ``copies`` is no lower than it is in a patch that has them all."""
        plane, laid = self.plane, set(copies)
        covered = set().union(*(copy.cells for copy in copies))
        marks = {side: mark for copy in copies for side, mark in copy.marks}
        rings = plane.coronas(copies, self.coronas - 1)
        halos = [set().union(*map(plane.halo, ring)) for ring in rings]
        if cell in covered:
            raise Rejected(f"the cell {cells_text([cell])} is covered already")
        is_due = any(cell in halo for halo in halos)
        if not is_due and (self.holes or not plane.find_hole([cell], covered)):
            raise Rejected(f"nothing needs the cell {cells_text([cell])} to be covered")
        # If all coronas but the last are complete, any further copy must touch them.
        is_complete = not is_due and all(halo <= covered for halo in halos[: self.coronas - 1])
        for way in plane.ways(cell):
            if not covered.isdisjoint(way.cells) or plane.clashes(way, marks):
                continue
            if is_complete and all(halo.isdisjoint(way.cells) for halo in halos):
                continue
            filed = self.nogoods.get(way, {})
            if not any(rest <= laid for other in copies for rest in filed.get(other, ())):
                raise Rejected(f"nothing rules out a copy on {cells_text(sorted(way.cells))}")


def _item(copies: Sequence[Copy], value: object, key: str) -> Copy:
    return copies[bounded(value, f"a number in '{key}'", 0, len(copies) - 1)]
