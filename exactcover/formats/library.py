"""The puzzles that ship with the package."""

from __future__ import annotations

import os

from exactcover.core.errors import unknown
from exactcover.tiling import values


def folder() -> str:
    """Inside the package once it is installed; beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    inside = os.path.join(package, "library")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), "puzzles")


def names() -> list[str]:
    files = os.listdir(folder())
    return sorted(file.removesuffix(".yaml") for file in files if file.endswith(".yaml"))


def path(name: str) -> str | None:
    """The file of the puzzle called ``name``, in any letter case, if there is one."""
    wanted = values.folded(name).removesuffix(".yaml")
    return os.path.join(folder(), f"{wanted}.yaml") if wanted in names() else None


def text(name: str) -> str:
    """What that file holds."""
    if (found := path(name)) is None:
        raise unknown("library puzzle", name, names())
    with open(found, encoding="utf-8") as file:
        return file.read()


def titles() -> dict[str, str]:
    """By name."""
    from exactcover.formats.puzzle_files import read_keys

    return {name: str(read_keys(text(name))["name"]) for name in names()}
