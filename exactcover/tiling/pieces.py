"""The pieces of a puzzle: their shapes, how many of each there are, and where they may go."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from math import prod
from typing import TYPE_CHECKING, Any

from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Position, Unsupported, located, quoted, unknown
from exactcover.core.labels import UNBOUNDED
from exactcover.grids import Cell, Grid, Shape
from exactcover.tiling import board_specs, catalogue, drawings, families, marks, values
from exactcover.tiling.addresses import Addresses
from exactcover.tiling.boards import FLIPS, Board, seam
from exactcover.tiling.catalogue import Member
from exactcover.tiling.drawings import Legend

if TYPE_CHECKING:
    from fractions import Fraction

KEYS = (
    "name", "shape", "copies", "orientations", "value", "weight", "legend", "within", "covers",
    "group", "paint", "shapes", "edges", "numbers",
)  # fmt: skip
ORIENTATIONS = ("all", "rotations", "fixed")
_COPIES_FIRST = re.compile(r"(?i)\s*(any|[0-9]+(?:\.\.(?:[0-9]+|any)?)?)\s*[*×]\s*(\S.*)")
_MARKING = frozenset({"shapes", "edges", "numbers"})
_MOST_VALUE = 10**9  # so that a tiling's total value fits in 64 bits


@dataclass(frozen=True)
class Piece:
    grid: Grid
    name: str
    shape: Shape
    low: int = 0
    high: int = UNBOUNDED
    orientations: str = "all"
    value: int = 1
    within: frozenset[Cell] | None = None  # every copy lies inside these cells
    covers: frozenset[Cell] = frozenset()  # every copy lies on all of these
    # Each group's number, and how many copies may be in it. A group need not come apart.
    groups: tuple[tuple[int, int], ...] = ()
    paint: str = ""  # its colour in pictures, as "#rrggbb"
    weight: int | Fraction = 1  # a tiling counts as the product of its pieces' weights
    others: tuple[Shape, ...] = ()  # the shapes that a copy may take instead of the first
    position: Position | None = field(default=None, compare=False)  # of its entry, if it has marks

    @property
    def faces(self) -> tuple[Shape, ...]:
        """The shapes of which each copy takes one."""
        return self.shape, *self.others

    @property
    def sizes(self) -> list[int]:
        """The numbers of cells that a copy may have, in rising order."""
        if not self.others:
            return [len(self.shape.cells)]
        return sorted({len(face.cells) for face in self.faces})

    @property
    def size(self) -> int:
        """For methods that need each piece to have one size. They decline any other piece."""
        if self.others and len(self.sizes) > 1:
            cause = "this question does not honour shapes of several sizes"
            raise Unsupported(f"{cause}, as {quoted(self.name)} has")
        return len(self.shape.cells)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The distinct allowed orientations of its faces."""
        if not self.others:
            return _orientations(self.grid, self.shape, self.orientations)
        turned = (_orientations(self.grid, face, self.orientations) for face in self.faces)
        return tuple(dict.fromkeys(chain.from_iterable(turned)))

    @property
    def rectangles(self) -> set[Cell]:
        """On the square grid, each height and width that it can have, if it is a rectangle."""
        size = tuple(max(axis) + 1 for axis in zip(*self.shape.cells, strict=True))
        if prod(size) > len(self.shape.cells):
            return set()
        return {size} if self.orientations == "fixed" else {size, size[::-1]}

    @property
    def has_colourings(self) -> bool:
        """Whether two of its orientations differ in nothing but colour."""
        shapes = self.shapes if self.shape.colours else ()
        return len({shape.cells for shape in shapes}) < len(shapes)

    @property
    def is_limited(self) -> bool:
        return self.low != 0 or self.high != UNBOUNDED

    @property
    def copies(self) -> str:
        """As a puzzle file writes them."""
        return values.range_text(self.low, self.high)

    @property
    def letter(self) -> str:
        """What stands for it in a drawing: the first character of its name."""
        return self.name[0]

    def renamed(self, name: str) -> Piece:
        """As `dataclasses.replace` gives, in a fifth of the time."""
        other, fields = object.__new__(Piece), self.__dict__.copy()
        fields["name"] = name
        object.__setattr__(other, "__dict__", fields)
        return other


class AnyShape(Piece):
    """Every connected shape of one size, in a set that is too large to list."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, grid: Grid, size: int) -> None:
        name = f"{size}-{grid.polyforms.ending}"
        vars(self).update(grid=grid, name=name, orientations=grid.usual_orientations, _size=size)

    @property
    def shape(self) -> Shape:
        raise Unsupported(
            "this needs the pieces' shapes, and they are too many to list. Without them, a board "
            "can be solved, listed, counted and sampled, with no rule but congruent"
        )

    @property
    def sizes(self) -> list[int]:
        return [self.size]

    @property
    def size(self) -> int:
        return int(vars(self)["_size"])

    @property
    def letter(self) -> str:
        return "A"  # for every size, since a drawing shows the size

    def __repr__(self) -> str:
        return f"<AnyShape: {self.name}>"


@lru_cache(maxsize=8192)
def _orientations(grid: Grid, shape: Shape, allowed: str) -> tuple[Shape, ...]:
    return grid.orientations(shape, allowed)


def areas(stock: Iterable[tuple[int, int]], most: int) -> int:
    """Bit n, up to ``most``, is set if some pieces have n cells. ``stock`` has sizes and copies."""
    found, in_range = 1, (2 << most) - 1
    for size, copies in stock:
        copies = min(copies, most // size)
        while copies:  # any number up to n is one up to n // 2, with or without the other half
            found |= found << size * (copies - copies // 2) & in_range
            copies //= 2
    return found


class PieceReader:
    """Reads the ``pieces`` of one puzzle, whose top-level keys give the defaults."""

    def __init__(
        self,
        addresses: Addresses,
        legend: Legend,
        keys: Mapping[str, Any],
        extent: tuple[int, ...] | None,
    ) -> None:
        """A family has no ``extent``, and its pieces leave out those that depend on the board."""
        self.extent = extent
        self.addresses = addresses
        self.grid = addresses.grid
        self.legend = legend._replace(closed=False)  # a piece may use the usual characters too
        self.defaults = {"orientations": self.grid.usual_orientations}
        self.defaults |= self._settings(keys)

    def whole_set(self, value: Any) -> range | None:
        """The sizes, if the pieces are any number of every connected shape of some sizes."""
        entries, grid = values.comma_listed(value), self.grid
        usual = {"orientations": grid.usual_orientations, "low": 0, "high": UNBOUNDED}
        if len(entries) != 1 or not isinstance(entries[0], str) or usual | self.defaults != usual:
            return None
        return None if grid.polyforms.units else catalogue.orders(entries[0], grid)

    def read(self, value: Any) -> tuple[Piece, ...]:
        entries = values.comma_listed(value)
        if len(entries) > limits.PIECES:
            drawn = sum(isinstance(e, dict) and ("shape" in e or "cells" in e) for e in entries)
            limits.within(drawn, limits.PIECES, "pieces", at=value, partial=True)
        return self._repeated(entries, value) or self._each(entries, value)

    def _repeated(self, entries: list[Any], value: Any) -> tuple[Piece, ...] | None:
        """For a list of plain entries with different names. Those that are alike are read once."""
        if self.extent is None or not all(map(drawings.is_plain, entries)):
            return None
        first: dict[tuple[str, str], Piece] = {}
        pieces = []
        for number, entry in enumerate(entries, 1):
            key = entry["shape"], repr(entry["copies"]) if "copies" in entry else ""
            if key not in first:
                (first[key],) = self._each([entry], value)
            name = entry.get("name", f"piece-{number}")
            if not (isinstance(name, str) and (name := name.strip())):
                return None
            pieces.append(first[key].renamed(name))
        named = any("name" in entry for entry in entries)
        repeats = named and len({values.folded(piece.name) for piece in pieces}) < len(pieces)
        return None if repeats else tuple(pieces)

    def _each(self, entries: list[Any], value: Any) -> tuple[Piece, ...]:
        found: dict[str, dict[str, Any]] = {}
        in_sets: set[str] = set()  # those that came with a set, and may still be overridden
        for number, entry in enumerate(entries, 1):
            with located(entry, value):
                is_mapping = isinstance(entry, dict | Mapping)
                keys = (
                    values.mapping(entry, "a piece", KEYS) if is_mapping else self._counted(entry)
                )
                if hasattr(entry, "position") and is_mapping and entry.get("paint", "") is None:
                    raise InvalidInput(
                        "paint has no value: '#' starts a comment, so put it in quotes"
                    )
                members, settings = self._members(keys, number), self._settings(keys)
                is_drawn = "shape" in keys or "shapes" in keys
                is_set = len(members) > 1 or (not is_drawn and families.has_set([entry]))
                if not _MARKING.isdisjoint(keys):
                    settings["position"] = getattr(entry, "position", None)
            for name, (shape, implied, others, copies) in members.items():
                key = values.folded(name)
                if key in found and (key not in in_sets or is_set):
                    short = "" if is_drawn else f"write {quoted(f'2*{name}')} or "
                    cause = f"the piece {quoted(name)} is listed twice: for two, {short}give"
                    raise InvalidInput(f"{cause} 'copies: 2'", at=entry).locate(value)
                fields = {**found.get(key, self.defaults), "name": name}
                if key not in found or is_drawn or not _MARKING.isdisjoint(keys):
                    fields |= {"shape": shape, "others": others}
                fields |= ({"orientations": implied} if implied else {}) | settings
                if copies:  # then `copies` counts whole sets
                    low, high = fields.get("low", 1), fields.get("high", 1)
                    fields |= {"low": low * copies, "high": min(high * copies, UNBOUNDED)}
                found[key] = fields
                (in_sets.add if is_set else in_sets.discard)(key)
            limits.within(len(found), limits.PIECES, "pieces", at=value)
        return tuple(Piece(self.grid, **fields) for fields in found.values())

    def _counted(self, entry: Any) -> dict[str, Any]:
        """The keys for a name, which may follow its copies as in 2*domino. But 2*3 is a block."""
        match = _COPIES_FIRST.fullmatch(entry) if isinstance(entry, str) else None
        sizes = re.split("[xX×*]", entry) if match else []
        if not match or (len(sizes) <= self.grid.dimensions and all(map(values.as_whole, sizes))):
            return {"name": entry}
        return {"copies": match[1], "name": match[2]}

    def _members(self, keys: Mapping[str, Any], number: int) -> dict[str, Member]:
        name = values.text(keys.get("name", f"piece-{number}"), "a piece's name")
        if not name.strip():
            raise InvalidInput("a piece's name is empty", at=name)
        if self.extent is None and families.variables([keys]):
            return {}
        if "shapes" in keys:
            first, *others = self._faces(keys, name.strip())
            return {name.strip(): Member(first, None, tuple(others))}
        members = self._unmarked(keys, name)
        if _MARKING.isdisjoint(keys):
            return members
        return {
            own: member._replace(shape=marks.marked(member.shape, self.grid, keys, own))
            for own, member in members.items()
        }

    def _faces(self, keys: Mapping[str, Any], name: str) -> list[Shape]:
        """Each entry of ``shapes`` is a shape, or a mapping that gives one its own marks."""
        if "shape" in keys:
            raise InvalidInput("a piece has either a shape or shapes", at=keys["shapes"])
        faces = []
        for entry in values.listed(keys["shapes"]):
            entry = entry if isinstance(entry, Mapping) else {"shape": entry}
            (drawn,) = drawings.with_drawn_shapes([entry], self.grid, self.legend)
            face = {**keys, **values.mapping(drawn, "a shape", ("shape", "edges", "numbers"))}
            if "shape" not in face:
                cause = "an entry of shapes is empty: '#' starts a comment, so put it in quotes"
                raise InvalidInput(cause, at=keys["shapes"])
            (member,) = self._unmarked(face, name).values()
            faces.append(marks.marked(member.shape, self.grid, face, name))
        if not faces:
            raise InvalidInput(f"{quoted(name)} has no shapes", at=keys["shapes"])
        return list(dict.fromkeys(faces))

    def _unmarked(self, keys: Mapping[str, Any], name: str) -> dict[str, Member]:
        if "shape" in keys:
            legend = Legend.parse(keys["legend"]) if "legend" in keys else self.legend
            if "legend" in keys and legend.fits:
                raise InvalidInput("'fits' belongs in the puzzle's legend, not in a piece's")
            read = _shape_once if isinstance(keys["shape"], str) else _shape
            return {name.strip(): read(keys["shape"], self.grid, legend)}
        if "name" not in keys:
            raise InvalidInput("a piece needs a name or a shape")
        if "legend" in keys:
            raise InvalidInput("a piece's legend is for its shape, and this piece has none")
        if outline := _outline(name):
            return {str(outline): _block(outline, self.grid)}
        if values.folded(name) in families.SETS:
            turning = (self.defaults | self._settings(keys))["orientations"] != "fixed"
            extent = self.extent or (0, 0)
            sizes = [*families.blocks(values.folded(name), self.grid, extent, turning=turning)]
            return {size: _shape_once(size, self.grid, self.legend) for size in sizes}
        return catalogue.named(name, self.grid)

    def _settings(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        if "copies" in keys:
            settings["low"], settings["high"] = values.whole_range(keys["copies"], "copies")
        if "orientations" in keys:
            chosen = values.choice(keys["orientations"], "orientations", ORIENTATIONS)
            settings["orientations"] = chosen
        if "value" in keys:
            settings["value"] = values.whole(keys["value"], "value", -_MOST_VALUE, _MOST_VALUE)
        if "paint" in keys:
            settings["paint"] = _paint(keys["paint"])
        if "group" in keys:
            settings["groups"] = _groups(keys["group"])
        if "weight" in keys:
            settings["weight"] = values.fraction(keys["weight"], "weight")
        for key in ("within", "covers"):
            if key in keys:
                settings[key] = frozenset(self.addresses.cells(keys[key], key))
        return settings


def check_seam(pieces: Iterable[Piece], keys: Mapping[str, Any]) -> None:
    """A piece that slides once round a one-sided surface comes back as its mirror image."""
    for piece in pieces if seam(keys) in FLIPS else ():
        grid, shapes = piece.grid, set(piece.shapes)
        if grid.row_flip and {grid.turned(shape, grid.row_flip) for shape in shapes} != shapes:
            cause = f"{quoted(piece.name)} is mirrored where it crosses the seam"
            raise InvalidInput(f"{cause}, so its orientations must let it flip", at=keys["wrap"])


def _shape(value: Any, grid: Grid, legend: Legend) -> Member:
    """A drawing, a block's size, or the name of a piece in the catalogue."""
    if outline := _outline(value):
        return _block(outline, grid)
    if isinstance(value, str) and re.fullmatch(r"[\w' -]+", value) and _is_word(value, legend):
        first, *others = catalogue.named(value, grid).values()
        if others:
            raise InvalidInput(f"{quoted(value)} is a set, not one shape", at=value)
        return first
    drawn = drawings.read(value, grid, legend, is_piece=True)
    _check_meant(value, legend)
    if not drawn.cells:
        raise InvalidInput("the shape has no cells: draw them with '#'", at=value)
    if drawn.optional:
        raise InvalidInput("a piece cannot have optional cells", at=value)
    return Member(grid.shape(drawn.cells, [drawn.colours.get(cell, "") for cell in drawn.cells]))


def _check_meant(value: Any, legend: Legend) -> None:
    """Catch a name that would be misread as a drawing: L also draws one cell."""
    is_letter = isinstance(value, str) and re.fullmatch("[FILNPSTUVWYZ]", value)
    if is_letter and value not in legend.cell + legend.colours:
        cause = f"the shape {quoted(value)} is ambiguous: draw one cell as '#', or give a name"
        raise InvalidInput(f"{cause} in full, such as 'L-tetromino'", at=value)


_shape_once = lru_cache(maxsize=4096)(_shape)  # the lines of a batch draw the same pieces


def _block(outline: board_specs.BoardSpec, grid: Grid) -> Member:
    if not outline.lies_on(grid) or any(outline.steps) or 0 in outline.sizes:
        raise InvalidInput(f"{outline} is not a piece on the {grid.name} grid")
    extent = outline.extent(grid)
    limits.within(prod(extent), limits.PIECE_CELLS, "cells in a piece")
    return Member(grid.shape(Board(grid, extent, outline).cells.tolist()))


def _is_word(text: str, legend: Legend) -> bool:
    """A drawing has one character that its legend does not name, and a name has more."""
    return len(set(text) - set(drawings.EMPTY + legend.cell + legend.empty + legend.colours)) > 2


def _outline(value: object) -> board_specs.BoardSpec | None:
    is_sized = isinstance(value, str) and re.match(r"\s*(\d+\s*[xX×*]|\w+:)", value)
    return board_specs.parse(value) if is_sized else None


def _paint(value: Any) -> str:
    """A colour's code, or its name in CSS, as "#rrggbb"."""
    word = values.folded(values.text(value, "paint")).replace("-", "")
    if not re.fullmatch("#?([0-9a-f]{3}){1,2}", word):
        from PIL.ImageColor import colormap, getrgb

        if word not in colormap:
            raise unknown("paint", value, colormap)
        return "#" + bytes(getrgb(word)).hex()
    digits = word.removeprefix("#")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _groups(value: Any) -> tuple[tuple[int, int], ...]:
    """A group's number for every copy, or a mapping from groups to numbers of copies."""
    copies = value if isinstance(value, Mapping) else {values.whole(value, "group", 1): UNBOUNDED}
    return tuple(
        (values.whole(group, "a group", 1), values.whole(count, "a group's copies", 1, UNBOUNDED))
        for group, count in copies.items()
    )
