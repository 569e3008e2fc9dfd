"""What a search found, as JSON in the cells of a drawing. docs/plane.md specifies it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, TypeAlias

from exactcover.grids import Cell, Grid
from exactcover.tessellation.coronas import Patch, Refutation
from exactcover.tessellation.forms import Copy, Forms, Shift, Sites
from exactcover.tessellation.tori import Period
from exactcover.tiling.plane import FORMAT, VERSION

Fields: TypeAlias = dict[str, Any]


def periodic(forms: Forms, period: Period, orbits: int) -> Fields:
    kind = "isohedral" if orbits == 1 else "anisohedral"
    basis = _shortest_basis(forms.sites, period)
    return {
        "verdict": "periodic",
        "kind": "translation" if period.is_of_translates else kind,
        "orbits": orbits,
        "lattice": [list(forms.sites.step(*shift)) for shift in basis],
        "tiling": _Writer(forms).placements(_gathered(forms, period, basis)),
    }


def none(forms: Forms, patch: Patch, with_holes: Patch, refutations: list[Refutation]) -> Fields:
    writer = _Writer(forms)
    return {
        "verdict": "none",
        "heesch": len(patch) - 1,
        "heesch_with_holes": len(with_holes) - 1,
        "patch": writer.patch(patch),
        "patch_with_holes": writer.patch(with_holes),
        "refutations": [*map(writer.refutation, refutations)],
    }


def undecided(forms: Forms, patch: Patch, torus_cells: int) -> Fields:
    """No torus of up to ``torus_cells`` has a tiling."""
    return {
        "verdict": "undecided",
        "coronas": len(patch) - 1,
        "torus_cells": torus_cells,
        "patch": _Writer(forms).patch(patch),
    }


def document(grid: Grid, fields: Fields, alone: str | None = None) -> Fields:
    """``alone`` names the piece, if it was asked about apart from the rest of its set."""
    head = {"format": FORMAT, "version": VERSION, "grid": grid.name}
    return head | ({} if alone is None else {"piece": alone}) | fields


class _Writer:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.sites = forms, forms.sites
        self.cells = cache(self._cells)

    def _cells(self, form: int) -> list[Cell]:
        return sorted(map(self.sites.cell, self.forms.forms[form].sites))

    def placement(self, form: int, rows: int, columns: int) -> dict[str, Any]:
        cells = [[row + rows, column + columns] for row, column in self.cells(form)]
        entry: dict[str, Any] = {"piece": self.forms.names[form], "cells": cells}
        if sides := self.forms.forms[form].sides:
            marks = {(inside, outside): mark for inside, outside, mark in sides}
            entry["edges"] = [
                [marks.get((site, other), "") for other in self.sites.neighbours(site)]
                for site in map(self.sites.site, self.cells(form))
            ]
        return entry

    def placements(self, copies: Sequence[Copy]) -> list[dict[str, Any]]:
        """Moved together, so that their rows and columns start at 1, or as near as they can."""
        shifts = [(form, *self.sites.step(i, j)) for form, i, j in copies]
        top = min(self.cells(form)[0][0] + rows for form, rows, _ in shifts)
        left = min(cell[1] + columns for form, _, columns in shifts for cell in self.cells(form))
        (down, aside), (_, across) = self.sites.grid.translations
        i = (down - top) // down
        rows, columns = self.sites.step(i, (across - left - i * aside) // across)
        return [self.placement(form, a + rows, b + columns) for form, a, b in shifts]

    def patch(self, patch: Patch) -> list[dict[str, Any]]:
        numbers = [number for number, corona in enumerate(patch) for _ in corona]
        entries = self.placements([copy for corona in patch for copy in corona])
        return [entry | {"corona": n} for entry, n in zip(entries, numbers, strict=True)]

    def refutation(self, proof: Refutation) -> dict[str, Any]:
        used = {proof.centre: 0}
        copies = [
            [used.setdefault(form, len(used)), *self.sites.step(i, j)]
            for form, i, j in proof.copies
        ]
        return {
            "coronas": proof.coronas,
            "holes": proof.holes,
            "shapes": [self.placement(form, 0, 0) for form in used],
            "copies": copies,
            "steps": [[*self.sites.cell(site), *nogood] for site, nogood in proof.steps],
        }


@lru_cache(maxsize=16)
def _axes(grid: Grid) -> tuple[complex, complex]:
    """The grid's two translations, as vectors of the plane."""
    down, across = (complex(*axis) for axis in grid.axes)
    first, second = (rows * down + columns * across for rows, columns in grid.translations)
    return first, second


def _vector(sites: Sites, shift: tuple[float, float]) -> complex:
    first, second = _axes(sites.grid)
    return shift[0] * first + shift[1] * second


def _shortest_basis(sites: Sites, period: Period) -> tuple[Shift, Shift]:
    """By Lagrange's reduction."""
    long, short = period.torus.basis
    while True:
        times = round((_vector(sites, long) / _vector(sites, short)).real)
        long = long[0] - times * short[0], long[1] - times * short[1]
        if abs(_vector(sites, long)) > abs(_vector(sites, short)) - 1e-9:
            return max(short, (-short[0], -short[1])), max(long, (-long[0], -long[1]))
        long, short = short, long


def _gathered(forms: Forms, period: Period, basis: tuple[Shift, Shift]) -> list[Copy]:
    """Of the repetitions of each copy, the one nearest the middle of the copies before it."""
    (a, b), (c, d) = basis
    first, second = (_vector(forms.sites, shift) for shift in basis)
    gathered: list[Copy] = []
    total = 0j
    for form, i, j in period.copies:
        rows, columns, _ = zip(*forms.forms[form].sites, strict=True)
        centre = _vector(forms.sites, (i + sum(rows) / len(rows), j + sum(columns) / len(rows)))
        away = total / len(gathered) - centre if gathered else 0j
        x, y = (
            (away / second).imag / (first / second).imag,
            (away / first).imag / (second / first).imag,
        )
        near = [(int(x // 1) + m, int(y // 1) + n) for m in (0, 1) for n in (0, 1)]
        m, n = min(near, key=lambda at: round(abs(at[0] * first + at[1] * second - away), 6))
        gathered.append((form, i + m * a + n * c, j + m * b + n * d))
        total += centre + m * first + n * second
    return gathered
