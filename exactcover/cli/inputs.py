"""From the command line's files and flags to puzzles and problems."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Position
from exactcover.questions.declaration import Input, Option
from exactcover.tiling import rules

if TYPE_CHECKING:
    from exactcover.formats.sources import Source
    from exactcover.tiling.subjects import Subject

_KEYS = {
    "board": Option("8x8, 3x4x5, aztec:5, hexagon:2,3,4, or rows such as '###/#.#'.", "SIZE"),
    "pieces": Option(
        "Such as domino,L-tromino or pentominoes; see 'exactcover pieces'.", "NAMES", repeats=True
    ),
    "keep": Option("Only the cells whose r, c and l meet this, such as 'r >= c'.", "FORMULA"),
    "remove": Option(
        "Take a cell off the board: ROW,COLUMN from 1, or a label. Repeats.", "CELL", repeats=True
    ),
    "optional": Option("A cell that may stay uncovered, or 'all'. Repeats.", "CELL", repeats=True),
    "copies": Option("Of each piece: any, N or LOW..HIGH.", "N"),
    "orientations": Option("all, rotations or fixed.", "WHICH"),
    "grid": Option(
        "square, triangle, hex, kite, abolo, stick, cube, prism, sphere, rhombic or tetra-octa.",
        "NAME",
    ),
    "wrap": Option("Join the board's ends: rows, columns, both, mobius or klein.", "WHICH"),
    "rules": Option(f"Any of {', '.join(rules.NAMES)}.", "NAMES", repeats=True),
    "parts": Option("How many pieces a tiling has in all: N or LOW..HIGH.", "N"),
    "given": Option(
        "Pieces placed in advance, such as 'LL./L..'; or a problem's options, 0,5.", "ROWS"
    ),
    "without": Option("Options of a problem that may not be used, such as 0,5.", "OPTIONS"),
    "leave": Option(
        "A group of cells of which exactly one stays open. Repeats.", "CELLS", repeats=True
    ),
    "labels": Option("Names for cells, such as '{Jan: [1, 1]}'.", "YAML"),
    "legend": Option("What a drawing's characters mean, such as '{colours: BW}'.", "YAML"),
}
# How a file is read. These are arguments of `sources.read`, which calls the first one ``kind``.
_READING = {
    "from_": Option(
        "What FILE is: yaml, board, dlx, matrix, orlib, burrtools or polycube.", "FORMAT"
    ),
    "secondary": Option(
        "A matrix's secondary columns, from 0, such as 4,7..9.", "COLUMNS", repeats=True
    ),
    "costs": Option("A matrix's column of costs: a name, or from 0.", "COLUMN"),
    "ignore": Option(
        "A table's columns that are no items: names, or from 0.", "COLUMNS", repeats=True
    ),
    "header": Option("The last line of a table above its data, or 0 for none.", "LINE"),
    "decimal": Option("The decimal mark of the costs: point or comma.", "MARK"),
}
INPUTS = _KEYS | _READING

Arguments: TypeAlias = Callable[[], Sequence[object]]  # reads those of a question


class Files:
    """A command's arguments and its flags among the `INPUTS`. It is a `Loader`."""

    def __init__(self, flags: Mapping[str, Any], words: Sequence[str]) -> None:
        self.words, self._file = words, words[0] if words else None
        self._keys = {key: value for key, value in flags.items() if key in _KEYS}
        self._reading = {key: value for key, value in flags.items() if key in _READING}
        if self._reading and not words:
            flag = next(iter(self._reading)).rstrip("_")
            raise InvalidInput(f"--{flag} describes a file, and none was given")

    @property
    def keys(self) -> Sequence[str]:
        return list(self._keys)

    def __call__(self, file: str | None, *, any_board: bool = False) -> Subject:
        """What ``file`` holds, with the flags applied; with no file, the flags alone.

        With ``any_board``, the pieces are enough.
        """
        if file is None and not self._keys:
            wanted = "--pieces" if any_board else "--board and --pieces"
            raise InvalidInput(f"give a puzzle file, the name of a library puzzle, or {wanted}")
        source, keys = self._source(file), _keys(self._keys)
        if any_board and isinstance(source.content, Mapping):
            from exactcover.tiling.puzzle import overridden
            from exactcover.tiling.sizes import with_any_board

            given = overridden(source.content, keys)
            keys |= {k: v for k, v in with_any_board(given).items() if v is not given.get(k)}
        return source.subject(keys)

    def arguments(self, about: Input) -> Arguments:
        return partial(about.read, self, self.words) if about.read else lambda: [self(self._file)]

    def lines(self, batch: str) -> list[Arguments]:
        """The same for each line of the file ``batch``. They can be pickled."""
        from exactcover.formats import text

        if batch == "-" == self._file:
            raise InvalidInput("the puzzle and the batch cannot both come from standard input")
        source, shared = self._source(self._file), _keys(self._keys)
        content, name = text.read_text(batch, limits.DATA_FILE_BYTES), text.name_of(batch)
        return [
            partial(_line, source, shared, Position(name, number), line)
            for number, line in enumerate(content.split("\n"), 1)
            if line.strip()
        ]

    def _source(self, file: str | None) -> Source:
        from exactcover.formats import sources

        reading = dict(self._reading)
        if file is None:
            return sources.Source({})
        return sources.read(file, reading.pop("from_", None), **reading)


def _line(source: Source, shared: Mapping[str, Any], here: Position, line: str) -> list[Subject]:
    from exactcover.formats import puzzle_files
    from exactcover.tiling.puzzle import overridden

    try:
        return [source.subject(overridden(shared, puzzle_files.batch_keys(line)))]
    except InvalidInput as error:
        raise InvalidInput(error.message if error.line else error.cause, at=here) from None


def _keys(typed: Mapping[str, Any]) -> dict[str, Any]:
    """A flag's value is plain text, or YAML if it opens with a bracket."""
    keys = {}
    for key, value in typed.items():
        if isinstance(value, str):
            keys[key] = _value(key, value)
        elif key == "leave":  # one group a flag, its cells parted by spaces
            keys[key] = [_value(key, text) if "[" in text else text.split() for text in value]
        elif key in ("remove", "optional"):
            keys[key] = [cell for text in value for cell in _cells(key, text)]
        else:
            keys[key] = [entry for text in value for entry in _entries(_value(key, text))]
    return keys


def _value(key: str, text: str) -> Any:
    if not text.lstrip().startswith(("[", "{")):
        return text
    from exactcover.formats import yaml_values

    return yaml_values.parse(text, f"--{key}")


def _entries(value: Any) -> list[Any]:
    from exactcover.tiling import values

    return values.comma_listed(value)


def _cells(key: str, text: str) -> list[Any]:
    value = _value(key, text)
    if isinstance(value, list) and any(isinstance(part, list) for part in value):
        return value
    # Alone in a list, 4 is a label, and cannot join the next flag's 5 to make the cell (4,5).
    return [[value] if isinstance(value, str) and value.strip().isdigit() else value]
