"""Puzzle files: YAML, and so JSON too. A batch has a puzzle's keys on each line, in JSON."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import yaml

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Position, Unsupported, quoted
from exactcover.formats import yaml_values
from exactcover.tiling import values
from exactcover.tiling.puzzle import FORMAT, KEYS, Puzzle, from_keys
from exactcover.tiling.tilings import Placement


def read_keys(text: str, file: str | None = None) -> Mapping[Any, Any]:
    drawn = yaml_values.count_marks(text.replace('"shape"', "shape"), ("shape:",), limits.PIECES)
    limits.within(drawn, limits.PIECES, "pieces", at=Position(file), partial=True)
    keys = yaml_values.parse(text, file)
    if not isinstance(keys, Mapping):
        found = "nothing but comments" if text.strip() else "nothing"
        found = found if keys is None else "no keys"
        cause = f"a puzzle file has keys such as 'board: 8x8', and this one holds {found}"
        advice = "; put a space after each colon" if re.search(r"\w:\S", str(keys)) else ""
        raise InvalidInput(cause + advice, at=Position(file, 1))
    return keys


def parse(text: str, file: str | None = None) -> Puzzle:
    return from_keys(read_keys(text, file), file)


def batch_keys(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InvalidInput(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except InvalidInput:
        raise
    except (ValueError, RecursionError):
        raise InvalidInput("this line is nested too deeply, or a number is too long") from None
    if not isinstance(value, dict):
        raise InvalidInput('each line is an object, such as {"board": "4x4"}')
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInput(f"the key {quoted(key)} is given twice")
    return found


def dumps(puzzle: Puzzle) -> str:
    """A puzzle file that `parse` turns back into ``puzzle``."""
    if puzzle.where is not None:
        raise Unsupported("a puzzle file cannot hold a where= filter")
    return yaml.dump(keys_of(puzzle), None, _Dumper, allow_unicode=True, sort_keys=False, width=100)


def keys_of(puzzle: Puzzle) -> dict[str, Any]:
    """In one order, so that a puzzle has one file and one link however it was reached."""
    keys = {**puzzle.keys, "format": FORMAT}
    return {key: plain(keys[key]) for key in KEYS if key in keys}


def plain(value: Any) -> Any:
    """A key's value in the types that JSON has."""
    if isinstance(value, Placement):
        return value.to_json()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if values.is_list(value):
        return [plain(item) for item in values.listed(value)]
    if value is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, str) and value == int(value):
            return int(value)
    return str(value)


class _Dumper(yaml.SafeDumper):
    """Writes drawings as blocks, cells on one line, and numbers without quotes."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        if data.isascii() and data.isdigit() and not data.startswith("0"):
            return self.represent_scalar("tag:yaml.org,2002:int", data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        flat = not any(isinstance(item, dict) or "#" in str(item) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flat)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(list, _Dumper.represent_list)
