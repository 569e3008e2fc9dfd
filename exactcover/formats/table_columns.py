"""Which columns of a table are items, and which hold names, notes or costs.

A column that holds a 0 or a 1 is an item, unless it numbers the rows. Any other is set aside only
if it cannot be an item that is mistyped, or written in other signs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from exactcover.core.errors import InvalidInput, Position, quoted, unknown
from exactcover.core.messages import Advice, Setting
from exactcover.formats import TableSettings, cost_columns, tables
from exactcover.formats.tables import Row, bit, is_bit

AS_BOARD = Advice("; for a board, give {}", Setting("from_", "board"))
RUN = re.compile(r"([0-9]{1,9})(?:(?:\.\.|-)([0-9]{1,9}))?")
MARK = re.compile(  # meant as a 1 or a 0: a sign, a word, a slip of the finger, a failed formula
    r"(?i:[xyn×*✓✔☑✗✘●•]\ufe0f?|yes|no|ja|nein|oui|non|s[ií]|on|off|ture|treu|flase|fasle"
    r"|nan|#?n/?a)|[lIOo]|\W*[01]\W*|#[A-Z/0]+[!?]"
)
_NO_NOTE = re.compile(rf"{MARK.pattern}|\W|[FTVftv]")
_OVER_IDS = re.compile(r"(?i)#|id|index|name|no\.|nr\.?|number|option|row|unnamed: 0")
_NO_ITEM = "note|comment|remark|description|cost|price|pay|weight|hours|total"
_OVER_FIGURES = re.compile(rf"(?i)({_NO_ITEM})s?( ?[(\[].*)?")  # even if they are all 0 and 1
_OVER_NOTES = re.compile(  # headings that say that a column with no 0 or 1 is no item
    rf"(?i)((.*[ _])?(name|{_NO_ITEM})|who|person|staff|team|group|duty|shift|task|piece|label"
    r"|title|type|kind|category|status|source|detail|info|amount|value"
    r"|bemerkung|notiz|kommentar|remarque|nota)(s|en)?( ?[(\[].*)?"
)


class Columns:
    """Columns are known by their places in the rows. Users count them from `first`."""

    def __init__(
        self, table: tables.Table, headings: list[Row], rows: list[Row], settings: TableSettings
    ) -> None:
        """``rows`` are those below the headings."""
        self._here, self._settings = Position(table.file), settings
        self.blank_is_zero = table.separator != " "
        self.headings, self._rows = headings, rows
        self.options = [row for row in rows if row.holds_bit]
        if not self.options:
            raise InvalidInput("there is no row of 0 and 1 here" + AS_BOARD, at=self._here)
        self._columns = list(zip_longest(*(row.fields for row in self.options), fillvalue=""))
        self.values = [set(column) - {""} for column in self._columns]
        if settings.costs is None or table.separator == " ":  # or a comma may have split the costs
            self._align_headings()
        least = min(2, len(self._columns))  # one field alone is a title
        wide = [row for row in self.headings if len(row.filled) >= least]
        self.heading = max(wide, key=lambda row: len(row.filled), default=None)
        self._sort_columns()

    def places(self, columns: Iterable[int | str]) -> Iterator[int]:
        """Of columns given by their headings, or by numbers from 0 and runs such as 4..7."""
        for entry in map(str, columns):
            for part in [entry] if self._headed(entry) else map(str.strip, entry.split(",")):
                headed = self._headed(part)
                if not RUN.fullmatch(part) and len(headed) == 1:
                    yield from headed
                elif not RUN.fullmatch(part):
                    self._check_not_below(part)
                    names = (name for row in self.headings for name in row.filled)
                    several = InvalidInput(f"several columns have the heading {quoted(part)}")
                    raise (several if headed else unknown("column", part, names)).locate(self._here)
                else:
                    yield from self._numbered(part, headed)

    def _check_not_below(self, name: str) -> None:
        """A title with a 1 in it is taken for an option, and the heading then lies among those."""
        for row in () if self._headed(name) else self._rows:
            if name.casefold() in map(str.casefold, row.fields):
                cause = f"the heading {quoted(name)} is below a row that holds a 0 or 1"
                setting = Setting("header", row.position.line)
                advice = Advice("; if the rows start below this line, give {}", setting)
                raise InvalidInput(cause + advice, at=row.position)

    def _numbered(self, part: str, headed: set[int]) -> Iterable[int]:
        numbers, width = numbers_in(part), max(0, len(self._columns) - self.first)
        if numbers.stop > width and len(headed) == 1:
            return headed
        if numbers.stop > width:
            cause = f"no column {numbers[-1]}: there are {width} after the names, from 0"
            raise InvalidInput(cause, at=self._here)
        if others := headed - {self.first + numbers.start}:
            n, other = numbers.start, min(others) - self.first
            cause = f"{n} is the number of one column and the heading of another"
            raise InvalidInput(f"{cause}: write {n}..{n} or {other}..{other}", at=self._here)
        return [self.first + number for number in numbers]

    def _headed(self, name: str) -> set[int]:
        """The columns under ``name``. Letter case counts only if it must."""
        fields = [entry for row in self.headings for entry in enumerate(row.fields) if entry[1]]
        name = name.strip()
        return {place for place, field in fields if field == name} or {
            place for place, field in fields if field.casefold() == name.casefold()
        }

    def _align_headings(self) -> None:
        """R, and pandas on the screen, write nothing above the rows' names."""
        has_names = not all(map(is_bit, self.values[0])) or self._numbers_rows(0)
        if has_names and all(map(cost_columns.is_amount, self.values[-1])):
            self.headings = [
                row._replace(fields=["", *row.fields])
                if len(row.fields) == len(self._columns) - 1 and all(row.fields)
                else row
                for row in self.headings
            ]

    def _sort_columns(self) -> None:
        """Sets `first`, `names`, `costs`, `secondary` and `items`."""
        settings, width = self._settings, len(self._columns)
        start = next(place for place, values in enumerate(self.values) if values)
        while start and self.heading_of(start - 1) and self.heading_of(start):
            start -= 1
        if not (self.heading or any(bit(x) == 0 for values in self.values for x in values)):
            start = 0  # what looks like a margin may be an item
        by_number = settings.costs is not None and RUN.fullmatch(str(settings.costs).strip())
        self.first = start
        has_names = self._has_names(start, "0" if by_number else "")
        self.first += has_names
        while self.first < width - 1 and self._holds_text(self.first):
            self.first += 1
        self.costs = self._cost_column()
        self.secondary = list(self.places(settings.secondary))
        self._aside = aside = {*self.places(settings.ignore), self.costs}
        self.writes_zeros = any(
            {0, 1} <= set(map(bit, values))
            for place, values in enumerate(self.values[self.first :], self.first)
            if place not in aside
        )
        others = [place for place in range(self.first, width) if place not in aside]
        self.items = [place for place in others if self._is_item(place, bool(by_number))]
        if not self.items:
            raise InvalidInput("there is no column of 0 and 1 here" + AS_BOARD, at=self._here)
        if strays := {*self.secondary} - {*self.items}:
            cause = f"column {self._name(min(strays))} is not one of 0 and 1, so not secondary"
            raise InvalidInput(cause, at=self._here)
        if by_number and has_names and self.costs is not None:
            self._check_counting(start, self.costs)
        self.texts = [start] * has_names + [
            n for n in others if self._holds_ids(n) or self._holds_text(n)
        ]
        self.names = next((place for place in self.texts if place != self.costs), None)

    def _has_names(self, place: int, zero: str) -> bool:
        """Whether the first column names the rows. Numbers do if they differ, or by its heading."""
        values, heading = self.values[place], self.heading_of(place)
        is_headed = self.heading is not None
        if self._holds_text(place) or self._holds_ids(place):
            return True
        if is_headed and not heading and self.is_full(place):
            if self._is_index(place) or not all(map(is_bit, values)):
                return True
            cause = f"field {place + 1} has no heading, and may be an item or the rows' names"
            raise InvalidInput(f"{cause}: head it, or delete it", at=self.options[0].position)
        if str(self._settings.costs).strip().casefold() in (zero, heading.casefold() or zero):
            return False
        others = [value for value in values if not is_bit(value)]
        if len(others) < 2 or any(map(MARK.fullmatch, others)) or not self.is_full(place):
            return False
        is_numbering = self._numbers_rows(place) and all(map(tables.is_number, others))
        is_evident = is_headed or len(self.options) > 2
        return is_evident and (
            is_numbering or 2 * len(others) > len(values) + 1 or others == [*values]
        )

    def _holds_ids(self, place: int) -> bool:
        """Whether it is headed as ids are, and its values differ and are no mistyped 0 and 1."""
        if not (_OVER_IDS.fullmatch(self.heading_of(place)) and self._numbers_rows(place)):
            return False
        values = self.values[place]
        others = [value for value in values if not (is_bit(value) or MARK.fullmatch(value))]
        is_run = all(map(str.isdigit, values)) and tables.counts_up(sorted(values))
        return is_run or len(others) >= min(3, len(values))

    def _is_index(self, place: int) -> bool:
        """Whether it is a data frame's index, as pandas writes it."""
        is_in_order = self._columns[place] == tuple(map(str, range(len(self.options))))
        return is_in_order and self.heading_of(place) in ("", "Unnamed: 0")

    def is_full(self, place: int) -> bool:
        return "" not in self._columns[place]

    def _numbers_rows(self, place: int) -> bool:
        return len(self.values[place]) == len(self.options)

    def _holds_text(self, place: int) -> bool:
        """Whether it has words, and nothing that is or stands for a 0 or 1."""
        values = self.values[place]
        words = [x for x in values if not (_NO_NOTE.fullmatch(x) or cost_columns.is_amount(x))]
        are_figures = all(map(cost_columns.is_amount, values))
        is_text = words or has_x_and_y(values) or (self._is_headed_note(place) and not are_figures)
        return bool(is_text) and not any(map(is_bit, values))

    def _is_headed_note(self, place: int) -> bool:
        return _OVER_NOTES.fullmatch(self.heading_of(place)) is not None

    def check_notes(self) -> None:
        """What passes for a note may be an item in other signs, and the other way round."""
        for place in sorted({*range(len(self._columns))} - {*self._aside, *self.secondary}):
            values = self.values[place]
            if place in self.items and not _OVER_FIGURES.fullmatch(self.heading_of(place)):
                continue
            if not values or self._is_index(place):
                continue
            if all(map(is_bit, values)):
                heading = quoted(self.heading_of(place))
                cause = f"is 0 or 1 under the heading {heading}: if it is an item, rename it"
            elif not self._is_note(place):
                shown = " and ".join(map(quoted, sorted(values)[:2]))
                cause = f"may be a note, or an item with {shown} in place of 0 or 1"
            else:
                continue
            row = next(row for row in self.options if row.field(place))
            raise InvalidInput(
                f"field {place + 1} {cause}" + self.advice_on(place), at=row.position
            )

    def _is_note(self, place: int) -> bool:
        """Whether it shows that it is no item. Two words or figures could stand for 0 and 1."""
        heading, values = self.heading_of(place), self.values[place]
        is_unheaded = not heading and all(map(self.heading_of, self.items))
        if is_unheaded or self._is_headed_note(place) or self._holds_ids(place):
            return True
        words = [word for value in values for word in value.split()]
        words = [word for word in words if _is_short_name(word) or not _NO_NOTE.fullmatch(word)]
        are_names = place < self.first and self.is_full(place) and len(words) >= len(values)
        do_differ = self._numbers_rows(place) and len(values) > 1
        return len({*map(str.casefold, words)}) > 2 or (are_names and (do_differ or not heading))

    def _cost_column(self) -> int | None:
        if (wanted := self._settings.costs) is None:
            return None
        place, *more = self.places([wanted])
        if more:
            raise InvalidInput(f"the costs are in one column, not in {wanted}", at=self._here)
        return place

    def _is_item(self, place: int, costs_by_number: bool) -> bool:
        """A column that is no item and no note is taken for an item, and then refused."""
        values, heading = self.values[place], self.heading_of(place)
        if not values:
            return self._is_empty_item(place)
        if self.costs is not None and self.heading_of(self.costs) and not heading:
            row = next(row for row in self.options if row.field(place))
            if tables.is_number(row.fields[place]) and place > self.costs:
                cause = f"field {place + 1} has no heading: is a comma in the cost not in quotes?"
                raise InvalidInput(cause, at=row.position)
        if self._holds_text(place) or self._holds_ids(place):
            return False
        if any(map(is_bit, values)):
            return True
        # Other figures for every option, unless they may be the costs, counted in another way.
        is_full = self.is_full(place) and all(map(cost_columns.is_amount, values))
        return not (is_full and heading and not costs_by_number)

    def _is_empty_item(self, place: int) -> bool:
        """Where a blank is 0, an empty column may be an item that no option covers."""
        is_spacer = not self.heading_of(place) and self.heading_of(self.first)
        if place in self.secondary:
            return True
        if self.writes_zeros or is_spacer or self._is_headed_note(place) or not self.blank_is_zero:
            return False
        cause = f"column {self._name(place)} is empty: write 0 in it if it is an item"
        advice = Advice(", or give {}", Setting("ignore", self._reference(place)))
        raise InvalidInput(cause + advice, at=self.options[0].position)

    def _check_counting(self, names: int, costs: int) -> None:
        """The numbers taken for names may be the costs, if the user counts from 1."""
        heading = self.heading_of(names)
        is_known = _OVER_IDS.fullmatch(heading) or (self.heading and not heading)
        if not (is_known or self._holds_text(names)) and all(map(is_bit, self.values[costs])):
            cause = f"the costs would be column {self._name(costs)}, which holds only 0 and 1"
            raise InvalidInput(f"{cause}: columns count from 0, after the names", at=self._here)

    def heading_of(self, place: int) -> str:
        return self.heading.field(place) if self.heading else ""

    def _reference(self, place: int) -> str | int:
        heading = self.heading_of(place)
        return heading if heading and not RUN.fullmatch(heading) else place - self.first

    def _name(self, place: int) -> str:
        reference = self._reference(place)
        return quoted(reference) if isinstance(reference, str) else f"{reference} (from 0)"

    def advice_on(self, place: int) -> str:
        name, values = self._reference(place), self.values[place]
        if isinstance(name, int) and name < 0:  # it has no number, since it is before the items
            return "; if that column is no item, head it 'name' or 'note'"
        are_figures = all(map(cost_columns.is_amount, values)) and not all(map(is_bit, values))
        if self.costs is None and are_figures:
            settings = Setting("costs", name), Setting("ignore", name)
            return Advice("; if that column is no item, give {} or {}", *settings)
        return Advice("; if that column is no item, give {}", Setting("ignore", name))


def numbers_in(part: str) -> range:
    """A number from 0, or a run such as 4..7."""
    if (run := RUN.fullmatch(part.strip())) is None:
        raise unknown("column", part, ())
    if int(run[2] or run[1]) < int(run[1]):
        raise InvalidInput(f"the columns {part} run backwards")
    return range(int(run[1]), int(run[2] or run[1]) + 1)


def has_x_and_y(fields: Iterable[str]) -> bool:
    return {"x", "y"} <= set(map(str.casefold, fields))


def _is_short_name(word: str) -> bool:
    return len(word) == 1 and word.isalnum()
