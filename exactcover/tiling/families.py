"""What depends on the board's size: ``squares``, ``rectangles``, and sizes or cells with N or M."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, quoted
from exactcover.grids import GRIDS, SQUARE, Grid
from exactcover.tiling import board_specs, values

SETS = ("squares", "rectangles")
_MOST_CELLS = 10**6  # in a set's shapes together; its placements would be too many long before
_ENDINGS = "|".join(grid.polyforms.ending for grid in GRIDS.values())
_BLOCK = rf"{board_specs.SIZE}(?:[x×*]{board_specs.SIZE})+"
_ORDER = rf"(?:[a-z-]+-)?{board_specs.SIZE}-(?:{_ENDINGS})(?:e?s)?"
_VARIABLE = re.compile(r"(?<![a-wyz])[0-9]*[mn](?:\+[0-9]+)?(?![a-wyz])")
_COORDINATE = r"(?i)(?<![\w.*+-])(?:([0-9]{1,18})[*×]?)?([mn])( ?[+-] ?[0-9]{1,18})?(?![\w.+-])"


def blocks(name: str, grid: Grid, extent: tuple[int, ...], *, turning: bool) -> Iterator[str]:
    """The sizes of the members of one of `SETS` that fit in ``extent``, the smallest first."""
    if grid is not SQUARE:
        raise InvalidInput(f"{name} are for the square grid, not the {grid.name} grid")
    rows, columns = sorted(extent) if turning or name == "squares" else extent
    cells = 0
    for a in range(1, rows + 1):
        for b in [a] if name == "squares" else range(a if turning else 1, columns + 1):
            limits.within(cells := cells + a * b, _MOST_CELLS, f"cells in the {name} that fit")
            yield f"{a}x{b}"


def has_set(pieces: Any) -> bool:
    """Whether the value of ``pieces`` names one of `SETS`."""
    return any(_shape_text(entry)[1] in SETS for entry in values.comma_listed(pieces))


def variables(pieces: Any) -> frozenset[str]:
    """Which of "n" and "m" occur in the value of ``pieces``."""
    texts = {_shape_text(entry)[1] for entry in values.comma_listed(pieces)}
    return frozenset(size.strip("0123456789+") for text in texts for size in _variable_sizes(text))


def substituted(pieces: Any, numbers: Mapping[str, int]) -> list[Any]:
    """The entries with ``numbers`` for their variables. One that has no cells then is left out."""

    def number(match: re.Match[str]) -> str:
        size, step, letter = board_specs.linear(match[0])
        return str(size + step * numbers[letter]) if letter in numbers else match[0]

    entries = []
    for entry in values.comma_listed(pieces):
        key, text = _shape_text(entry)
        if _variable_sizes(text):
            text = _VARIABLE.sub(number, text)
            if re.search(r"(?<![0-9+])0", text):
                continue
            entry = text if key is None else {**entry, key: text}
        entries.append(entry)
    return entries


def with_side(pieces: Any, outline: board_specs.BoardSpec | None) -> Any:
    """On a single board whose sizes are all equal, N is that size."""
    if not (letters := variables(pieces)):
        return pieces
    if outline is None or len(set(outline.sizes)) > 1 or "m" in letters:
        entry = next(e for e in values.comma_listed(pieces) if variables([e]))
        cause = f"{quoted(_shape_text(entry)[1])} needs a board with the same letter in its size"
        raise InvalidInput(f"{cause}, such as NxN, or one such as 5x5", at=entry).locate(pieces)
    return substituted(pieces, {"n": outline.sizes[0]})


def _variable_sizes(text: str) -> list[str]:
    sizes = _VARIABLE.findall(text)
    return sizes if sizes and (re.fullmatch(_BLOCK, text) or re.fullmatch(_ORDER, text)) else []


def _shape_text(entry: Any) -> tuple[Any, str]:
    """The key that says what an entry's shape is, if it is a mapping, and that text, folded."""
    key = None
    if isinstance(entry, dict) and entry.get("shape") is not None:
        key, entry = "shape", entry["shape"]
    elif isinstance(entry, Mapping):
        named = {values.folded(key): key for key, value in entry.items() if value is not None}
        key = named.get("shape", named.get("name"))
        entry = entry.get(key)
    return key, values.folded(entry) if isinstance(entry, str) and len(entry) < 100 else ""


def cells_at(cells: Any, numbers: Mapping[str, int], labels: Iterable[str] = ()) -> Any:
    """The value of ``remove`` with ``numbers`` for the variables in coordinates such as 2N-1."""
    taken = set(map(values.folded, labels))

    def number(match: re.Match[str]) -> str:
        letter = match[2].lower()
        if letter not in numbers or values.folded(match[0]) in taken:
            return match[0]
        return str(int(match[1] or 1) * numbers[letter] + int((match[3] or "0").replace(" ", "")))

    def at(value: Any) -> Any:
        if isinstance(value, list | tuple | set | frozenset):
            changed = list(map(at, value))
            return value if changed == list(value) else changed
        if not isinstance(value, str) or "#" in value:  # a drawing
            return value
        text = re.sub(_COORDINATE, number, value)
        return value if text == value else text  # what a file holds knows its line

    return at(cells)


def moves(cells: Any, labels: Iterable[str]) -> bool:
    """Whether the value of ``remove`` depends on N or M."""
    return cells_at(cells, {"n": 1, "m": 1}, labels) is not cells
