"""What `plane` is asked about, and what it gives: whether some pieces tile the plane."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from exactcover.core.drawable import Drawable
from exactcover.core.errors import InvalidInput, Unsupported
from exactcover.core.messages import counted
from exactcover.tiling import families, subjects
from exactcover.tiling.placements import Placement
from exactcover.tiling.puzzle import Puzzle, from_keys
from exactcover.tiling.sizes import AnyBoard, with_any_board

FORMAT = "exactcover-plane"
VERSION = 1

# The other keys are about the board. So is the border, but its mark need meet no other.
_KEYS = "grid", "pieces", "copies", "orientations", "legend", "match", "border"
_DECLINED = "within", "covers", "where", "parts"


def plane_pieces(pieces: Any, **keys: Any) -> Puzzle:
    """A puzzle that stands for its pieces. ``pieces`` may be one, whose ``keys`` are overridden."""
    keys = {key: value for key, value in keys.items() if value is not None}
    if not isinstance(pieces, Puzzle):
        pieces, keys = from_keys(with_any_board({"pieces": pieces, **keys})), {}
    puzzle: Puzzle = pieces
    if not puzzle.grid.planar:
        raise Unsupported(f"the plane needs a flat grid, and the {puzzle.grid.name} grid is solid")
    if declined := [
        *sorted(puzzle.rules),
        *(name for name in _DECLINED if name in puzzle.features),
    ]:
        raise Unsupported(f"tilings of the plane do not honour '{declined[0]}'")
    if families.variables(puzzle.keys["pieces"]) or families.has_set(puzzle.keys["pieces"]):
        raise Unsupported("the plane needs pieces that do not depend on the board")
    if "unlisted shapes" in puzzle.features:
        most = puzzle.grid.polyforms.most_cells
        raise Unsupported(f"these pieces are too many to list: sets go up to {most} cells")
    if keys or not isinstance(puzzle.keys["board"], AnyBoard):
        own = {"grid": puzzle.grid.name} | {k: v for k, v in puzzle.keys.items() if k in _KEYS}
        puzzle = from_keys(with_any_board(own | keys), puzzle.file)
    if not any(piece.high for piece in puzzle.pieces):
        raise InvalidInput("there are no pieces to tile the plane with")
    subjects.checked(puzzle)
    return puzzle


class PlaneAnswer(Drawable):
    """Whether the pieces of ``puzzle`` tile the plane. It is true only if they are shown to.

    ``verdict`` is "periodic", "none" or "undecided". The attributes of other verdicts are ``None``.
    """

    drawn_by = "plane.figure"

    def __init__(self, puzzle: Puzzle, document: dict[str, Any]) -> None:
        self.puzzle, self._document = puzzle, document
        self.verdict: str = document["verdict"]
        self.piece: str | None = document.get("piece")  # if it is about one piece of a set
        # Periodic: "translation", "isohedral" or "anisohedral", and the classes of copies.
        self.kind: str | None = document.get("kind")
        self.orbits: int | None = document.get("orbits")
        # None: the most coronas without holes, and with holes in the last.
        self.heesch: int | None = document.get("heesch")
        self.heesch_with_holes: int | None = document.get("heesch_with_holes")
        # Undecided: the coronas of the patch, and the size up to which no torus has a tiling.
        self.coronas: int | None = document.get("coronas")
        self.torus_cells: int | None = document.get("torus_cells")

    @property
    def lattice(self) -> list[tuple[int, int]] | None:
        """The two shifts, as (rows, columns), by which `tiling` repeats."""
        return [(a, b) for a, b in self._document["lattice"]] if self else None

    @cached_property
    def tiling(self) -> list[Placement] | None:
        """The placements of one period."""
        return list(map(Placement.from_json, self._document["tiling"])) if self else None

    @cached_property
    def patch(self) -> list[list[Placement]] | None:
        """Corona by corona, from the centre alone. It has no holes unless it is undecided."""
        return self._coronas("patch")

    @cached_property
    def patch_with_holes(self) -> list[list[Placement]] | None:
        return self._coronas("patch_with_holes")

    def _coronas(self, key: str) -> list[list[Placement]] | None:
        if not (entries := self._document.get(key)):
            return None
        numbers = range(entries[-1]["corona"] + 1)
        return [[Placement.from_json(e) for e in entries if e["corona"] == n] for n in numbers]

    @property
    def headline(self) -> str:
        is_one = self.piece is not None or len(self.puzzle.pieces) == 1
        if self.verdict == "undecided":
            return "Undecided"
        if self.verdict == "none":
            return "It does not tile the plane" if is_one else "They do not tile the plane"
        return f"{'It tiles' if is_one else 'They tile'} the plane periodically"

    @property
    def statement(self) -> str:
        """What was found, in a sentence or two to follow the `headline`."""
        if self.verdict == "none":
            holes = f", or {self.heesch_with_holes} if the last corona may have holes"
            same = self.heesch == self.heesch_with_holes
            return f"The Heesch number is {self.heesch}{'' if same else holes}."
        if self.verdict == "undecided":
            patch = f"The largest patch found has {counted(self.coronas or 0, 'corona')}"
            tori = f", and no torus of up to {counted(self.torus_cells or 0, 'cell')} has a tiling"
            return f"{patch}{tori if self.torus_cells else ''}."
        kinds = {
            "translation": "Translations alone will do",
            "isohedral": "The tiling is isohedral: its symmetries take any copy to any other",
            "anisohedral": f"No tiling is isohedral; this one has {self.orbits} classes of copy",
        }
        first, second = self._document["lattice"]
        period = f"A period of {counted(len(self._document['tiling']), 'piece')}"
        return f"{kinds[str(self.kind)]}. {period} repeats by the shifts {first} and {second}."

    def to_json(self) -> dict[str, Any]:
        """The form that ``plane --json`` prints and `check` reads."""
        return dict(self._document)

    def __bool__(self) -> bool:
        return self.verdict == "periodic"

    def __repr__(self) -> str:
        detail = self.kind or (f"Heesch number {self.heesch}" if self.verdict == "none" else "")
        return f"<PlaneAnswer: {', '.join(filter(None, [self.piece, self.verdict, detail]))}>"
