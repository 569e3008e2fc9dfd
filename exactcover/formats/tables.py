"""Tables as spreadsheets and NumPy save them, and a board with a cell in each field."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from math import prod
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.errors import InvalidInput, Items, Position, Text, placed, quoted
from exactcover.core.messages import Advice, Setting
from exactcover.formats.text import is_list_of_lists
from exactcover.tiling.values import WIDE_DIGITS

_NUMBER = re.compile(
    r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII
)
_BITS = {
    **dict.fromkeys(("1", "true", "wahr", "vrai", "verdadero", "vero", "waar"), 1),
    **dict.fromkeys(("", "0", "false", "falsch", "faux", "falso", "onwaar"), 0),
}
_INNER_LIST = re.compile(r"\[([^\[\]]*)\]")
_COMMENT = re.compile(r"\s*(?:#+|//+)(?:\s+(?=.*[^\W\d_]{2})|\s*$)")
_WORD = re.compile(r"(?i)([^\W\d_]).*?(?!\1)[^\W\d_]")
_PROSE = re.compile(r'"[^"]*"|["\']|(?<=[^\W\d])[;|] (?=[^\W\d])')  # where no separator is
_SAMPLE = 20  # the last lines, which vote on the separator


class Row(NamedTuple):
    position: Position
    fields: list[str]  # none for a blank line
    is_comment: bool = False  # then the fields are those after the mark

    @property
    def filled(self) -> list[str]:
        return [field for field in self.fields if field]

    @property
    def holds_bit(self) -> bool:
        return not self.is_comment and any(map(is_bit, self.fields))

    def field(self, place: int) -> str:
        return self.fields[place] if place < len(self.fields) else ""


class Table(NamedTuple):
    rows: list[Row]
    file: str | None
    separator: str = " "
    is_delimited: bool = True  # false for a list of lists, which has no heading

    def split_at(self, line: int) -> tuple[list[Row], list[Row]]:
        """The rows down to a line, and those below it."""
        above = [row for row in self.rows if (row.position.line or 0) <= line]
        return above, self.rows[len(above) :]


def read(text: str, file: str | None) -> Table:
    """Fields are separated by tabs, semicolons, bars or commas, or else by white space."""
    if is_list_of_lists(text):
        rows = _bracketed_rows(re.sub(r"(?m)^[ \t]*//.*", "", text), file)
        return Table(rows, file, is_delimited=False)
    lines = text.translate(WIDE_DIGITS).split("\n")
    if declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE):  # as Excel writes it
        lines[0] = ""
    separator = declared[1] if declared else _separator(lines)
    rows = []
    try:
        for number, fields in _records(lines, separator):
            rows.append(_row(Position(file, number), fields, lines[number - 1], separator))
    except (csv.Error, ValueError) as error:
        raise InvalidInput(f"not valid CSV: {error}", at=Position(file, len(rows) + 1)) from None
    return Table(rows, file, separator)


def _separator(lines: list[str]) -> str:
    """A table may have titles and ragged rows, so the sniffer gets one line at a time."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;|, ")
    sample = [line for line in lines[-1000:] if line.strip() and not _COMMENT.match(line)]
    sample = [line for line in sample if re.search(r"\b[01]\b", line)] or sample or lines[-2:]
    bare = (_PROSE.sub("", line)[:200] + " " for line in sample[-_SAMPLE:])
    return mode(sniffer.sniff(line, "\t;|, ").delimiter for line in bare)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and its fields. A quote that is left open swallows no row."""
    if separator == " ":
        yield from enumerate(map(_words, lines), 1)
        return
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 1
    for fields in reader:
        inside = "".join(fields).split("\n")[1:] if reader.line_num > start else []
        if any(is_bit(part) for line in inside for part in line.split(separator)[1:]):
            raise csv.Error("a quote on this line runs on into the rows below")
        stripped = [field.strip() for field in fields]
        yield start, [] if stripped == [""] else stripped
        start = reader.line_num + 1


def _words(line: str) -> list[str]:
    words = [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', line)]
    return list(words[0]) if len(words) == 1 and re.fullmatch("[01]+", words[0]) else words


def _row(here: Position, fields: list[str], line: str, separator: str) -> Row:
    """A line that opens with '#' is a comment only if it could be no row of the table."""
    mark = _COMMENT.match(line)
    if mark is None or (separator != " " and any(map(is_bit, fields[1:]))):
        return Row(here, fields)
    first = [] if separator == " " else [fields[0].lstrip("#/ ")]
    return Row(here, first + fields[1:], is_comment=True)


def _bracketed_rows(text: str, file: str | None) -> list[Row]:
    """A list of lists, as JSON, Python or NumPy prints it."""
    if not re.fullmatch(r"\s*\[\s*(?:r\s*,?\s*)++\]\s*", _INNER_LIST.sub("r", text)):
        cause = "a matrix in brackets is a list of rows, such as [[1, 0], [0, 1]]"
        raise InvalidInput(cause, at=Position(file))
    found, line, counted = [], 1, 0
    for row in _INNER_LIST.finditer(text):
        line += text.count("\n", counted, row.start())
        counted = row.start()
        found.append(Row(Position(file, line), re.findall(r"[^\s,\"']+", row[1])))
    return found


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


@lru_cache(maxsize=4096)
def bit(field: str) -> int | None:
    """0 or 1, however a spreadsheet spells it; ``None`` for anything else. An empty field is 0."""
    if (known := _BITS.get(field.casefold())) is not None or not is_number(field):
        return known
    number = Decimal(field.replace(",", "."))
    return int(number) if number in (0, 1) and field != "1,000" else None


def is_bit(field: str) -> bool:
    return bool(field) and bit(field) is not None


def counts_up(fields: list[str]) -> bool:
    """Whether its whole numbers are 0, 1, 2, ... or 1, 2, 3, ..., as a data frame's heading is."""
    numbers = [field for field in fields if is_number(field)]
    runs = ([str(start + n) for n in range(len(numbers))] for start in (0, 1))
    return bool(numbers) and numbers in runs


def numbered_or_data(row: Row) -> InvalidInput:
    cause = "this row may be data, or a heading that numbers the columns"
    line = row.position.line or 1
    settings = Setting("header", line), Setting("header", line - 1)
    advice = Advice(": give {} if it is a heading, and {} if it is not", *settings)
    return InvalidInput(cause + advice, at=row.position)


def board(text: str, file: str | None, header: int | None = None) -> Items:
    """The rows of a drawing, with a character for each field. It starts below line ``header``."""
    table = read(text, file)
    rows = table.rows if header is None else table.split_at(header)[1]
    if any(len(row.fields) > 1 for row in rows):
        rows = [row for row in rows if not row.is_comment]
    rows = [row._replace(fields=row.fields or ["#"] * row.is_comment) for row in rows]
    drawn = [n for n, row in enumerate(rows) if row.filled and not _is_remark(row)]
    if not drawn:
        raise InvalidInput("the table has no row of a board", at=Position(file))
    above, rows = rows[: drawn[0]], rows[drawn[0] : drawn[-1] + 1]
    # Rows of blank fields are part of a drawing in which a blank is no cell, unless under a title.
    if not any(row.filled for row in above) and any("" in row.fields for row in rows):
        rows = [row for row in above if row.fields] + rows
    first = rows[0]
    if table.is_delimited and len(first.filled) > 1 and counts_up(first.fields) and header is None:
        if len(first.filled) < 3 and first.fields[0] and "2" not in first.fields:
            raise numbered_or_data(first)
        if all(bit(field) is not None for row in rows[1:] for field in row.fields[1:]):
            rows = [row._replace(fields=row.fields[not first.fields[0] :]) for row in rows[1:]]
    return placed(Items(placed(Text(_drawn(row)), row.position) for row in rows), Position(file))


def _is_remark(row: Row) -> bool:
    """Whether it is mostly different words, which no row of a board is."""
    words = [field for field in row.filled if _WORD.search(field) and not is_bit(field)]
    return 2 * len(set(words)) > len(row.filled)


def _drawn(row: Row) -> str:
    for field in row.fields:
        if bit(field) is None and len(field.rstrip("\ufe0f")) > 1:
            cause = f"each field of a board holds one character or nothing, not {quoted(field)}"
            advice = Advice("; if it starts below, give {}", Setting("header", row.position.line))
            raise InvalidInput(cause + advice, at=row.position)
    return "".join(field if (value := bit(field)) is None else ".1"[value] for field in row.fields)


def npy_array(content: bytes, file: str | None) -> Any:
    """The array is a view of ``content``, so a header that lies about its size takes no memory."""
    stream, npy = io.BytesIO(content), np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, by_columns, dtype = read_header(stream)
        if dtype.kind not in "biuf" or min(shape, default=0) < 0:
            raise ValueError("it does not hold plain numbers")
        array = np.frombuffer(content, dtype, prod(shape), stream.tell())
        return array.reshape(shape, order="F" if by_columns else "C")
    except Exception as error:  # NumPy lets its header parser's own errors through
        raise InvalidInput(f"not a readable .npy file: {error}", at=Position(file)) from error
