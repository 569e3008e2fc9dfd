"""Results that draw themselves: as text in ``print``, as a picture in Jupyter."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawable:
    """The pictures depend on the results, so the package tells the results where to find them."""

    pictures: ClassVar[Callable[[], Any]]
    # The module and the function in `pictures` that make its `Figure`, from it and a `Style`.
    drawn_by: ClassVar[str] = "charts.of_puzzle"
    has_colourings: ClassVar[bool] = False  # whether it takes ``colour_by``

    def document(self) -> dict[str, Any]:
        """What a .json file of it holds."""
        found: dict[str, Any] = self.to_json()  # type: ignore[attr-defined]
        return found

    def __str__(self) -> str:
        return str(Drawable.pictures().text(self))

    def _repr_svg_(self) -> str | None:
        svg: str | None = Drawable.pictures().notebook_svg(self)
        return svg
