"""0/1 matrices in text and ``.npy`` files: a row is an option, and a column an item."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Position
from exactcover.core.messages import counted
from exactcover.core.problem import Problem
from exactcover.formats import TableSettings, cost_columns, tables
from exactcover.formats.table_columns import numbers_in
from exactcover.formats.table_layout import Layout
from exactcover.formats.tables import Row

_WIDTH_LINE = re.compile(r"\s*([1-9][0-9]{0,7})(?:[ \t]+([0-9]{1,8}))?[ \t]*\n")


def from_npy(content: bytes, file: str | None, settings: TableSettings) -> Problem:
    settings.allow("a .npy file", "secondary", "costs")
    costs = [] if settings.costs is None else list(islice(_numbers([settings.costs]), 2))
    if len(costs) > 1:
        raise InvalidInput(f"the costs are in one column, not in {settings.costs}")
    array = tables.npy_array(content, file)
    return Problem.from_matrix(array, _numbers(settings.secondary), costs=min(costs, default=None))


def from_csv(text: str, file: str | None, settings: TableSettings) -> Problem:
    """`table_layout` has the rule for headings, names and notes."""
    is_plain = settings == TableSettings(settings.secondary)
    if is_plain and (problem := _after_width(text, file, [*settings.secondary])) is not None:
        return problem
    table = tables.read(text, file)
    layout = Layout(table, settings)
    rows, columns, items = layout.options, layout.columns, layout.columns.items
    matrix = np.array([[tables.bit(row.field(n)) for n in items] for row in rows], np.int8)
    costs = None
    if columns.costs is not None:
        fields = [(row.field(columns.costs), row.position) for row in rows]
        costs = cost_columns.read(fields, table.separator, settings.decimal)
    problem = Problem.from_matrix(matrix, map(items.index, columns.secondary), costs=costs)
    problem.labels = problem.labels._replace(
        items=[place - columns.first for place in items],
        rows=None if columns.names is None else [row.field(columns.names) for row in rows],
    )
    return problem


def _numbers(columns: Iterable[int | str]) -> Iterator[int]:
    return (n for entry in columns for part in str(entry).split(",") for n in numbers_in(part))


def _after_width(text: str, file: str | None, secondary: list[int | str]) -> Problem | None:
    """A matrix as Johannes Laire's ``dlx-cpp`` takes it, if that is what ``text`` holds.

    The first line has the number of columns, and may go on to say how many of them, from the left,
    are secondary. The rows are in 0 and 1, or each lists the columns of its ones, from 0.
    """
    heading = _WIDTH_LINE.match(text)
    if heading is None or re.search(r"[^0-9\s]", text):
        return None
    width, n_secondary = int(heading[1]), int(heading[2] or 0)
    lines = enumerate(text[heading.end() :].split("\n"), heading[0].count("\n") + 1)
    body = [Row(Position(file, n), fields) for n, line in lines if (fields := line.split())]
    is_dense = bool(body) and len(body[0].fields) == width and {*body[0].fields} <= {"0", "1"}
    if width < 2 or not (is_dense or re.search("[2-9]", text)) or n_secondary > width:
        return None
    limits.within(width * len(body), limits.ENTRIES, "entries in the matrix", at=Position(file))
    matrix = np.zeros((len(body), width), np.int8)
    for bits, row in zip(matrix, body, strict=True):
        if is_dense and len(row.fields) != width:
            cause = (
                f"this row has {counted(len(row.fields), 'field')}, and the first line says {width}"
            )
            raise InvalidInput(cause, at=row.position)
        if is_dense and {*row.fields} <= {"0", "1"}:
            bits[:] = list(map(int, row.fields))
        elif is_dense:
            raise InvalidInput("a matrix holds 0 and 1 only", at=row.position)
        else:
            bits[_listed_columns(row, width)] = 1
    return Problem.from_matrix(matrix, chain(range(n_secondary), _numbers(secondary)))


def _listed_columns(row: Row, width: int) -> list[int]:
    columns = [int(field[:10]) for field in row.fields]
    if max(columns) >= width or len(set(columns)) < len(columns):
        cause = f"a row is {width} fields of 0 and 1, or lists distinct columns below {width}"
        raise InvalidInput(f"the first line gives the width, so {cause}", at=row.position)
    return columns
