"""The pictures of results, as `save` writes them."""

import tempfile
from pathlib import Path

import exactcover as ec


def saved(result, ending, **style):
    with tempfile.TemporaryDirectory() as folder:
        ec.save(result, path := Path(folder) / f"picture.{ending}", **style)
        return path.read_bytes()


def as_svg(result, **style):
    return saved(result, "svg", **style).decode()


def as_png(result, **style):
    return saved(result, "png", **style)
