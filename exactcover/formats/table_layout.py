"""Which rows of a table are options. `table_columns` says which columns are items.

A row that holds a 0 or a 1 is an option, unless it is a heading that numbers the columns. Any other
is set aside only if it cannot be a mistyped option. What can be read in two ways is refused, with
the setting that decides it.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import zip_longest

from exactcover.core.errors import InvalidInput, quoted
from exactcover.core.messages import Advice, Setting, counted
from exactcover.formats import TableSettings, cost_columns, tables
from exactcover.formats.table_columns import AS_BOARD, MARK, RUN, Columns, has_x_and_y
from exactcover.formats.tables import Row, bit, is_bit

_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt):?")
_DASHES = {"-", "–", "—"}
_UNIT = re.compile(
    r"(?i)\W*units?\W*|[(\[].*[)\]]|0/1|1/0|y/n|yes/no|bool(ean)?|binary|flag|%|h|hours|min|kg|pcs"
)
_RULE = re.compile(r":?-{3,}:?")  # under the heading of a Markdown table
_UNSPLIT = re.compile(r"(?:^|[,;\t|])[01][,;\t|][01]?(?:$|[,;\t|])|[;\t|][01]$|\b[01] +[01]\b")


class Layout:
    """A table's ``options`` and its ``columns``."""

    def __init__(self, table: tables.Table, settings: TableSettings) -> None:
        self._settings = settings
        headings, rows = self._split(table)
        rows = [row for row in rows if not _adds_up(row, rows)]
        self.columns = columns = Columns(table, headings, rows, settings)
        self.options = columns.options
        self._check_options()
        columns.check_notes()
        if settings.header is None:
            rows = columns.headings + rows
        for row in rows:
            if not row.holds_bit:
                self._check_remark(row)
        if settings.header is None:
            top = (columns.heading or self.options[0]).position
            rows = [row for row in rows if row.position >= top]
        self._add_empty_options(rows)

    def _split(self, table: tables.Table) -> tuple[list[Row], list[Row]]:
        """The rows down to the last heading, and the rest."""
        rows = table.rows
        if (line := self._settings.header) is not None:
            return table.split_at(line)
        data = [n for n, row in enumerate(rows) if row.holds_bit]
        end = data[0] if data else len(rows)
        if len(data) > 1 and self._is_heading(table, rows[:end], [rows[n] for n in data]):
            end = data[1]
        return rows[:end], rows[end:]

    def _is_heading(self, table: tables.Table, above: list[Row], data: list[Row]) -> bool:
        """Whether the first row that holds a 0 or 1 names or numbers the columns."""
        row, settings = data[0], self._settings
        columns = zip_longest(*(each.fields for each in data[1:]), fillvalue="")
        items = [n for n, each in enumerate(columns) if any(each) and None not in map(bit, {*each})]
        if any(len(each.filled) >= max(2, len(items)) for each in above if not each.is_comment):
            return False
        named = {str(name).casefold() for name in (settings.costs, *settings.secondary)}
        if any(field.casefold() in named for field in row.filled if not RUN.fullmatch(field)):
            return True
        over = [row.field(n) for n in items]
        odd = [field for field in over if bit(field) is None]
        if len(odd) > 1 and len({*over}) == len(over) and not any(map(_may_be_entry, odd)):
            return True
        numbers = sorted(filter(str.isdigit, row.fields), key=lambda field: (len(field), field))
        is_shuffled = settings.costs is None and numbers[:3] == ["0", "1", "2"]
        if not table.is_delimited or not tables.counts_up(row.fields):
            if table.is_delimited and is_shuffled and tables.counts_up(numbers):
                raise tables.numbered_or_data(row)
            return False
        is_sure = sum(map(str.isdigit, odd)) > (settings.costs is not None)
        if is_sure or (not row.fields[0] and "0" in row.fields and data[1].fields[0]):
            return True
        if len(odd) > 1 or sum(map(str.isdigit, row.fields)) < 2:
            return False
        raise tables.numbered_or_data(row)

    def _check_options(self) -> None:
        columns = self.columns
        needed = max([*columns.items, columns.costs or 0])
        for row in self.options:
            if len(row.fields) <= needed:
                size = counted(len(row.fields), "field")
                cause = f"this row has {size}, and others have {needed + 1}"
                raise InvalidInput(cause + self._as_heading(row), at=row.position)
            self._check_cost_is_whole(row)
        for place in columns.items:
            blank = [""] * columns.writes_zeros
            if wrong := {*blank, *(x for x in columns.values[place] if bit(x) is None)}:
                for row in (row for row in self.options if row.fields[place] in wrong):
                    raise self._wrong_field(row, place)
        last = self.options[-1]
        is_total = columns.names is not None and _TOTAL.fullmatch(last.field(columns.names))
        if is_total and len(self.options) > 1:
            cause = "this row may be an option or a row of totals: rename it, or delete it"
            raise InvalidInput(cause, at=last.position)

    def _check_cost_is_whole(self, row: Row) -> None:
        """A comma in a cost that is not in quotes makes its row longer than the heading."""
        costs, heading = self.columns.costs, self.columns.heading
        if costs is None or heading is None or not heading.field(costs):
            return
        if len(row.fields) > len(heading.fields) and row.field(costs + 1)[:1].isdigit():
            cause = f"this row has {len(row.fields)} fields, and the heading has fewer"
            raise InvalidInput(f"{cause}: is a comma in the cost not in quotes?", at=row.position)

    def _wrong_field(self, row: Row, place: int) -> InvalidInput:
        if not (field := row.fields[place]):
            cause = f"field {place + 1} is blank, where others say 0 or 1"
            cause += self._as_heading(row) + self.columns.advice_on(place)
        else:
            cause = f"a matrix holds 0 and 1, but field {place + 1} is {quoted(field)}"
            cause += self._as_heading(row) + self.columns.advice_on(place) + AS_BOARD
        return InvalidInput(cause, at=row.position)

    def _check_remark(self, row: Row) -> None:
        """A row with no 0 or 1 may still be meant as an option."""
        if all(map(_RULE.fullmatch, row.filled)):
            return
        if not row.is_comment and any(map(_UNSPLIT.search, row.fields)):
            cause = "this row's fields are not separated as the other rows' are"
            raise InvalidInput(cause, at=row.position)
        filled = [place for place in self.columns.items if row.field(place)]
        if not self._is_remark(row, [row.fields[place] for place in filled]):
            raise self._wrong_field(row, (filled or self.columns.items)[0])

    def _is_remark(self, row: Row, fields: list[str]) -> bool:
        """Whether it cannot be an option. ``fields`` are what it has in the items' columns."""
        columns = self.columns
        has_cost = columns.costs is not None and cost_columns.is_amount(row.field(columns.costs))
        top = (columns.heading or self.options[0]).position
        if not fields:  # with a cost, it is an option that was not filled in
            is_among = top < row.position < self.options[-1].position and not row.is_comment
            return not (is_among and has_cost and columns.writes_zeros) or _is_total(row)
        if row.is_comment:  # or its name starts with the mark
            is_whole = row.position > top and len(row.fields) >= len(columns.values)
            is_named = is_whole and columns.names == 0
            return not columns.blank_is_zero or not (is_named or _are_entries(fields))
        if row is columns.heading:
            has_gaps = not columns.writes_zeros and len(fields) < len(columns.items)
            repeated = [field for field, times in Counter(fields).items() if times > 1]
            is_odd = repeated and (len({*fields}) <= 2 or any(map(_may_be_entry, repeated)))
            return not (has_gaps or is_odd or _are_entries(fields))
        if row.position < top:  # a title
            return not any(map(MARK.fullmatch if columns.heading else _may_be_entry, fields))
        if has_cost or any(map(_may_be_entry, fields)):
            return False
        if row.position < self.options[0].position:
            return self._holds_units(row, {*fields} - _DASHES)
        return columns.writes_zeros and len(row.filled) == 1 < len(columns.items)

    def _holds_units(self, row: Row, fields: set[str]) -> bool:
        """Whether they are known as units, or the row lacks the name or cost of every option."""
        columns = self.columns
        if fields and all(map(_UNIT.fullmatch, fields)):
            return True
        if texts := {row.field(place) for place in columns.texts} - {""}:
            return all(text in _DASHES or _UNIT.fullmatch(text) for text in texts)
        lacks_name = any(
            place < columns.first and columns.is_full(place) for place in columns.texts
        )
        return not fields or lacks_name or columns.costs is not None

    def _add_empty_options(self, rows: list[Row]) -> None:
        """Where a blank is 0, a row with no 1 has no 0 either. It keeps its number all the same."""
        columns = self.columns
        if columns.writes_zeros or not columns.blank_is_zero:
            return
        first, last = self.options[0].position, self.options[-1].position

        def is_empty_option(row: Row) -> bool:
            is_whole = len(row.fields) > max(columns.items) and not row.is_comment
            if not is_whole or row.holds_bit or any(map(row.field, columns.items)):
                return False
            if columns.costs is not None:
                return cost_columns.is_amount(row.field(columns.costs))
            is_named = columns.names is not None and bool(row.field(columns.names))
            is_blank = columns.names is None and not any(row.fields)
            is_inside = first < row.position < last
            return (is_named and not _is_total(row)) or (is_blank and is_inside)

        self.options = sorted([*self.options, *filter(is_empty_option, rows)])

    def _as_heading(self, row: Row) -> str:
        is_near = row.position <= self.options[:3][-1].position and row is not self.options[-1]
        advice = Advice(
            "; if the rows start below it, give {}", Setting("header", row.position.line)
        )
        return advice if is_near else ""


def _adds_up(total: Row, rows: list[Row]) -> bool:
    """Whether it is a row of totals that no option could be: it has a sum of 2 or more."""
    return _is_total(total) and any(
        field == str(sum(bit(row.field(place)) or 0 for row in rows)) and not is_bit(field)
        for place, field in enumerate(total.fields)
    )


def _is_total(row: Row) -> bool:
    return any(map(_TOTAL.fullmatch, row.filled[:1]))


def _may_be_entry(field: str) -> bool:
    """Whether it may be meant as a 0 or 1."""
    return MARK.fullmatch(field) is not None or tables.is_number(field)


def _are_entries(fields: list[str]) -> bool:
    """Whether all may be meant as 0 or 1. But numbers, or x and y, are usual names of items."""
    are_names = all(map(tables.is_number, fields)) or has_x_and_y(fields)
    return all(map(_may_be_entry, fields)) and not are_names
