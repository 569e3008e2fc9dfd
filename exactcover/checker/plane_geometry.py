"""Copies of pieces in the unbounded plane: where they can lie, what they touch and enclose."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import product
from math import gcd
from typing import NamedTuple, TypeAlias

from exactcover.checker.geometry import Board
from exactcover.checker.terms import (
    Cell,
    Document,
    Piece,
    Puzzle,
    Rejected,
    brief,
    cells_text,
    listed,
    wholes,
)

Move: TypeAlias = Callable[..., Cell]
Side: TypeAlias = tuple[Cell, Cell]  # the cell inside a copy, and the cell outside


class Copy(NamedTuple):
    cells: frozenset[Cell]
    marks: frozenset[tuple[Side, str]]

    def moved(self, move: Move) -> Copy:
        marks = frozenset(((move(*a), move(*b)), mark) for (a, b), mark in self.marks)
        return Copy(frozenset([move(*cell) for cell in self.cells]), marks)

    def shifted(self, rows: int, columns: int) -> Copy:
        return self.moved(lambda row, column: (row + rows, column + columns))


class Lattice:
    """The sums of some shifts. Its basis is (rows, skew) and (0, columns)."""

    def __init__(self, shifts: Iterable[Cell]) -> None:
        self.rows = self.skew = self.columns = 0
        for shift in shifts:
            kept, other = (self.rows, self.skew), shift
            while other[0]:
                times = kept[0] // other[0]
                rest = kept[0] - times * other[0], kept[1] - times * other[1]
                kept, other = (other[0], other[1]), rest
            self.rows, self.skew = kept if kept[0] >= 0 else (-kept[0], -kept[1])
            self.columns = gcd(self.columns, other[1])
        self.area = self.rows * self.columns  # 0 if the shifts lie on one line
        self.basis = (self.rows, self.skew), (0, self.columns)

    def reduced(self, cell: Cell) -> Cell:
        """Equal for the places that the lattice joins."""
        laps, row = divmod(cell[0], self.rows)
        return row, (cell[1] - laps * self.skew) % self.columns


class Plane:
    """A puzzle's grid, and ``pieces`` on it."""

    def __init__(self, puzzle: Puzzle, pieces: Iterable[Piece]) -> None:
        self.grid = Board(puzzle).grid
        self.meets = cache(puzzle.meets)
        self.halo = cache(self._halo)
        self.around = cache(self._around)
        self.ways = cache(self._ways)
        self._homes: dict[object, Cell] = {}  # one cell of each kind
        self.translations = self._explore(puzzle.period.cells[0][0] if puzzle.period else (1, 1))
        self.forms: dict[str, set[Copy]] = {}  # each piece's, as `form` gives them
        for piece in pieces:
            drawn = (Copy(frozenset(f.shape), frozenset(f.edges.items())) for f in piece.faces)
            images = product(map(self.form, drawn), self.motions(piece.orientations))
            self.forms[piece.name] = {self.form(face.moved(move)) for face, move in images}

    def _explore(self, start: Cell) -> Lattice:
        """Finds a cell of each kind, and the translations: the shifts between cells of a kind."""
        reached, shifts = [start], []
        for cell in reached:
            if (kind := self.grid.kind(*cell)) in self._homes:
                shifts.append(difference(cell, self._homes[kind]))
            else:
                self._homes[kind] = cell
                reached += self.grid.beside(cell)
        return Lattice(shifts)

    def cells_to_a_period(self, lattice: Lattice) -> int:
        return lattice.area // self.translations.area * len(self._homes)

    def is_translation(self, shift: Cell) -> bool:
        return self.translations.reduced(shift) == (0, 0)

    def is_cell(self, place: Cell) -> bool:
        return any(self.is_translation(difference(place, home)) for home in self._homes.values())

    def motions(self, orientations: str = "all") -> list[Move]:
        """One of each class of motions that differ by a translation."""
        makers = [*self.grid.turns] * (orientations != "fixed")
        makers += [self.grid.mirror] * (orientations == "all")
        moves: list[Move] = [lambda *cell: cell]
        seen = {self.turned_basis(moves[0], self.translations)}
        for move in moves:
            for both in (partial(_composed, maker, move) for maker in makers):
                if (images := self.turned_basis(both, self.translations)) not in seen:
                    seen.add(images)
                    moves.append(both)
        return moves

    def turned_basis(self, move: Move, lattice: Lattice) -> tuple[Cell, ...]:
        row, column = home = next(iter(self._homes.values()))
        return tuple(difference(move(row + a, column + b), move(*home)) for a, b in lattice.basis)

    def form(self, copy: Copy) -> Copy:
        """What is the same in all translates of a copy."""
        first = min(copy.cells)
        # A piece on a grid of one kind of cell may be drawn from any place.
        kind = self.grid.kind(*first) if len(self._homes) > 1 else next(iter(self._homes))
        return copy.shifted(*difference(self._homes[kind], first))

    @cached_property
    def all_forms(self) -> set[Copy]:
        return set().union(*self.forms.values())

    def read_cell(self, value: object) -> Cell:
        cell = wholes(value, "a cell", 2)
        if not self.is_cell(cell):
            raise Rejected(f"{cells_text([cell])} is not a cell of the grid")
        return cell

    def read_shift(self, value: object) -> Cell:
        shift = wholes(value, "a shift", 2)
        if not self.is_translation(shift):
            raise Rejected(f"the shift {list(shift)} does not take the grid to itself")
        return shift

    def read_copy(self, entry: Document) -> Copy:
        """From ``{"piece": name, "cells": [cell, ...]}``, with ``edges`` if it has marks."""
        if not isinstance(name := entry["piece"], str) or name not in self.forms:
            raise Rejected(f"there is no piece {brief(name)}")
        cells = list(map(self.read_cell, entry.listed("cells")))
        edges = entry.listed("edges", len(cells)) if "edges" in entry else ()
        marks: list[tuple[Side, str]] = []
        for cell, own in zip(cells, edges, strict=False):
            sides = [(cell, other) for other in self.grid.beside(cell)]
            marks += zip(sides, listed(own, "an entry of 'edges'", len(sides)), strict=True)
        if not all(isinstance(mark, str) for _, mark in marks):
            raise Rejected("a mark in 'edges' is not text")
        copy = Copy(frozenset(cells), frozenset(pair for pair in marks if pair[1]))
        if not cells or len(copy.cells) < len(cells) or self.form(copy) not in self.forms[name]:
            raise Rejected(f"{brief(name)} cannot lie as it does on {cells_text(cells)}")
        return copy

    def _around(self, cell: Cell) -> set[Cell]:
        """The cells that share a corner with it. Always taking the next side goes round one."""
        found = set()
        for here in self.grid.beside(cell):
            before = cell
            while here != cell:
                found.add(here)
                sides = self.grid.beside(here)
                before, here = here, sides[sides.index(before) - 1]
        return found

    def _halo(self, copy: Copy) -> frozenset[Cell]:
        return frozenset().union(*map(self.around, copy.cells)) - copy.cells

    def _ways(self, cell: Cell) -> list[Copy]:
        """Every copy that covers a cell."""
        kind = self.grid.kind(*cell)
        return [
            form.shifted(*difference(cell, own))
            for form in self.all_forms
            for own in form.cells
            if self.grid.kind(*own) == kind
        ]

    def clashes(self, copy: Copy, marks: Mapping[Side, str]) -> bool:
        """Whether a mark of the copy faces one of ``marks`` that it does not meet."""
        return any(
            (b, a) in marks and not self.meets(own, marks[b, a]) for (a, b), own in copy.marks
        )

    def coronas(self, copies: Sequence[Copy], most: int) -> list[set[Copy]]:
        """The first copy, then those that touch it, then those that touch these: ``most`` times."""
        owner = {cell: copy for copy in copies for cell in copy.cells}
        coronas, reached = [{copies[0]}], {copies[0]}
        while len(coronas) <= most and coronas[-1]:
            near = {
                owner[cell] for copy in coronas[-1] for cell in self.halo(copy) if cell in owner
            }
            coronas.append(near - reached)
            reached |= near
        return coronas

    def find_hole(self, starts: Iterable[Cell], covered: Collection[Cell]) -> Cell | None:
        """One of the bare cells ``starts`` from which no path of bare cells leads far away."""
        steps = [step for home in self._homes.values() for step in self.grid.steps(*home)]
        margin = len(self._homes) * max(abs(x) for step in steps for x in step)
        rows, columns = (
            range(min(x) - margin, max(x) + margin + 1) for x in zip(*covered, strict=True)
        )
        outside: set[Cell] = set()
        for start in starts:
            seen = set()
            for cell in self.grid.part(start, lambda cell: cell not in covered):
                seen.add(cell)
                if cell in outside or cell[0] not in rows or cell[1] not in columns:
                    outside |= seen
                    break
            else:
                return start
        return None


def _composed(second: Move, first: Move, *cell: int) -> Cell:
    return second(*first(*cell))


def difference(cell: Cell, other: Cell) -> Cell:
    return cell[0] - other[0], cell[1] - other[1]
