"""YAML, read with every scalar as text that knows its line.

A general loader would take the row 0110 for 72, ``no`` for false and ``1:2`` for 62, and would let
a repeated key overwrite the first.
"""

from __future__ import annotations

import json
import re
from typing import Any

import yaml

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Items, Keys, Position, Text, placed, quoted

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_BLOCK_FORM = "draw it as a block: write '|' after the colon, and the rows below it, indented"
_INDENTING = "indent all rows alike, and start the first row with '.' and not with spaces"
_WORDS = re.compile(r"(?i)(?![xo]{2})([a-z])(?!\1)[a-z]{2}")  # more letters than a drawing has
_LOST_ROW = re.compile(r" *#(?! [-_]{3})(?:[#.\s/_0-]*|[^\sa-z]*\s*|\S*#\s*)")
_DRAWN = {  # the keys under which a '#' may be meant as a cell
    *("board", "shape", "given", "remove", "optional", "leave", "within", "covers", "labels"),
    *("cell", "empty", "colours", "colors"),
}
_NOT_SYNTAX = re.compile(r""""[^"]*"|'[^']*'|#.*|[|>][-+0-9 ]*\n( *)(?:.*\n(?:\1|(?=\n)))*.*""")
_NEAR = 200  # the characters on either side of a value in which a lost row is looked for
_NO_KEY = object()


def parse(text: str, file: str | None = None) -> Any:
    """The one document in ``text``, as `Text`, `Items`, `Keys` and ``None``."""
    _check_size(text, file)
    text = _normalised(text)
    builder = _Builder(text.split("\n"), file)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise builder.syntax_error(error) from None
    except (yaml.YAMLError, UnicodeError) as error:
        odd = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text)
        line = text.count("\n", 0, odd.start()) + 1 if odd else None
        cause = f"YAML does not allow the character {quoted(odd[0])}" if odd else str(error)
        raise InvalidInput(cause, at=Position(file, line)) from None
    return builder.document


def count_marks(text: str, marks: tuple[str, ...], enough: int) -> int:
    """How often ``marks`` stand in ``text``, without parsing it.

    Past ``enough``, those in quotes, comments and blocks are left out.
    """
    if (total := sum(map(text.count, marks))) <= enough:
        return total
    return sum(map(_NOT_SYNTAX.sub("", text).count, marks))


def _check_size(text: str, file: str | None) -> None:
    """Each comma, bracket or dash brings a value. Counting them is far quicker than parsing."""
    values = count_marks(text, (",", "[", "{", "\n- ", "  - "), limits.YAML_VALUES)
    limits.within(values, limits.YAML_VALUES, "values", at=Position(file), partial=True)


def _normalised(text: str) -> str:
    """Normalise white space and JSON's comments and escapes. Line numbers stay the same."""
    text = text.replace("\u00a0", " ")
    if re.match(r"(?:\s*//.*\n)*\s*\{", text):  # JSON, in which editors allow comment lines
        text = re.sub(r"(?m)^[ \t]*//.*", "", text)
    if "\\ud" in text.lower() and text.lstrip().startswith("{"):
        # JSON spells an emoji as two escapes, which YAML does not join.
        pair = r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
        text = re.sub(pair, lambda match: str(json.loads(f'"{match[0].lower()}"')), text)
    if "\t" in text and (text.lstrip().startswith("{") or not re.search(r"(?m)^ +\S", text)):
        text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
    return text


class _Unfinished:
    """A list or mapping whose end has not come yet."""

    def __init__(self, value: Items | Keys, anchor: str | None, before: int) -> None:
        self.value, self.anchor = value, anchor
        self.before = before  # the count of values when it began
        self.key: Any = _NO_KEY


class _Builder:
    def __init__(self, lines: list[str], file: str | None) -> None:
        self.lines = lines
        self.file = file
        self.document: Any = None
        self.open: list[_Unfinished] = []
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.count = 0

    def take(self, event: Any) -> None:
        here = Position(self.file, event.start_mark.line + 1)
        if isinstance(event, yaml.ScalarEvent):
            self._add(self._scalar(event, here), event.anchor, 1, here)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                cause = f"*{event.anchor} refers to no finished anchor; put text in quotes"
                raise InvalidInput(cause, at=here)
            value, size = self.anchors[event.anchor]
            self._add(value, None, size, here)
        elif isinstance(event, yaml.CollectionStartEvent):
            limits.within(len(self.open) + 1, limits.NESTING, "levels of nesting", at=here)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = placed(Items(), here) if is_list else placed(Keys(), here)
            self.open.append(_Unfinished(value, event.anchor, self.count))
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self.open.pop()
            size, self.count = self.count - done.before + 1, done.before
            self._add(_merged(done.value), done.anchor, size, here)

    def _add(self, value: Any, anchor: str | None, size: int, here: Position) -> None:
        self.count += size
        limits.within(self.count, limits.YAML_VALUES, "values, with aliases written out", at=here)
        self.anchors[anchor] = value, size
        if not self.open:
            if self.document is not None and value is not None:
                raise InvalidInput(
                    "a second document starts here: put it in a file of its own", at=value
                )
            self.document = self.document if value is None else value
            return
        inner = self.open[-1]
        if isinstance(inner.value, Items):
            inner.value.append(value)
        elif inner.key is not _NO_KEY:
            inner.value[inner.key], inner.key = value, _NO_KEY
        elif not isinstance(value, str):
            raise InvalidInput("a key is a word, such as 'board'", at=here)
        elif value in inner.value:
            raise InvalidInput(f"the key {quoted(value)} is given twice", at=here)
        else:
            inner.key = value

    def _scalar(self, event: Any, here: Position) -> Text | None:
        if event.tag and not event.tag.endswith((":str", ":int")):
            raise InvalidInput("'!' starts a YAML tag; put text in quotes", at=here)
        if self._may_be_drawn() and not _WORDS.search(event.value):
            self._check_drawing(event, here)
        if event.style == "|":
            text = placed(Text(event.value), Position(self.file, event.start_mark.line + 2))
            text.verbatim = True
            return text
        is_null = not event.style and event.value in _NULLS
        return None if is_null else placed(Text(event.value), here)

    def _may_be_drawn(self) -> bool:
        """Whether the next scalar lies under a key that takes a drawing, or in a bare list."""
        for outer in reversed(self.open):
            if isinstance(outer.value, Keys):
                return outer.key is not _NO_KEY and outer.key.casefold() in _DRAWN
        return bool(self.open)

    def _check_drawing(self, event: Any, here: Position) -> None:
        """YAML joins rows that are not in a block, and takes those with a '#' for comments."""
        start, end = event.start_mark, event.end_mark
        is_block = event.style in ("|", ">")
        if event.style != "|" and end.line - start.line > 2 * is_block and " " in event.value:
            raise InvalidInput(f"YAML joins these lines into one: {_BLOCK_FORM}", at=here)
        if is_block:
            self._check_block_end(event)
            return
        before = self._line(start.line)[max(0, start.column - _NEAR) : start.column]
        starts_its_line = not before.strip()
        if not (starts_its_line or re.fullmatch(r"[#.\s/_-]*|[01]+", event.value)):
            return
        above = self._line(start.line - 1)[:_NEAR] if starts_its_line and before else ""
        rest = "" if event.style else self._line(end.line)[end.column : end.column + _NEAR]
        below = self._line(end.line + 1)[:_NEAR]
        below = below if below.startswith(" ") or not event.value else ""
        if any(map(_LOST_ROW.fullmatch, (above, rest, below))):
            cause = f"'#' starts a comment in YAML, so a row of this drawing is lost: {_BLOCK_FORM}"
            raise InvalidInput(f"{cause}, or put each row in quotes", at=here)

    def _check_block_end(self, event: Any) -> None:
        """At the margin, a line of '#' that is wider than the block is a divider, and not a row."""
        first, last = event.start_mark.line + 1, event.end_mark.line
        below = self._line(last).rstrip()
        width = max((len(line.rstrip()) for line in self.lines[first:last]), default=0)
        is_near = below.startswith(" ") or not event.value or 1 < len(below) <= width
        if is_near and _LOST_ROW.fullmatch(below):
            cause = f"this row is not part of the block above it: {_INDENTING}"
            raise InvalidInput(cause, at=Position(self.file, last + 1))

    def _line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def syntax_error(self, error: yaml.MarkedYAMLError) -> InvalidInput:
        number = error.problem_mark.line if error.problem_mark else 0
        cause = f"not valid YAML: {error.problem}"
        if re.match(r"\s*\t", self._line(number)):
            cause = "this line is indented with a tab and others with spaces: use spaces"
        elif error.context_mark and "flow" in (error.context or ""):
            cause += f" (is a bracket from line {error.context_mark.line + 1} left open?)"
        elif any(re.search(r":\s*\|\s*$", line) for line in self.lines[: number + 1]):
            cause += f"; in a block, {_INDENTING}"
        return InvalidInput(cause, at=Position(self.file, min(number + 1, len(self.lines))))


def _merged(value: Items | Keys) -> Items | Keys:
    """YAML's ``<<`` key takes defaults from other mappings."""
    if isinstance(value, Keys) and "<<" in value:
        merged = value.pop("<<")
        for defaults in merged if isinstance(merged, Items) else [merged]:
            if not isinstance(defaults, Keys):
                raise InvalidInput("'<<' takes a mapping, such as *name", at=value)
            value.update({key: item for key, item in defaults.items() if key not in value})
    return value
