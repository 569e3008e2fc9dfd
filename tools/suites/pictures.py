"""Drawing large results. The results are made off the clock, except for the heat maps."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import exactcover as ec
from tools.suites.harness import Suite, Workload

Timed = Callable[[], Any]


def is_picture(content: bytes) -> bool:
    from PIL import Image

    image = Image.open(io.BytesIO(content))
    return image.format == "PNG" and len(image.getcolors(2**24) or ()) > 4


def _png(result: object) -> bool:
    from exactcover import pictures

    return is_picture(pictures.rendered(result, "png"))


def diamond(order: int) -> Timed:
    (tiling,) = ec.sample(ec.Puzzle(f"aztec:{order}", "domino"), n=1, seed=1, jobs=1)
    return partial(_png, tiling)


def heat_map(side: int) -> Timed:
    puzzle = ec.Puzzle(f"{side}x{side}", "domino")
    return lambda: _png(ec.heatmap(puzzle, jobs=1, exact=False))


def listing(count: int) -> Timed:
    tilings = list(islice(ec.solutions(ec.Puzzle("8x8", "domino"), jobs=1), count))
    return lambda: len(set(map(str, tilings)))


def _workload(name: str, contestant: Any, expected: object = True, **more: Any) -> Workload:
    return Workload(name, expected, ours={"pictures": contestant}, **more)


SUITES = [
    Suite(
        "pictures",
        "Pictures of large results",
        [
            _workload("a tiling of aztec:250 as PNG", partial(diamond, 250)),
            _workload("a tiling of aztec:500 as PNG", partial(diamond, 500)),
            _workload("the 50×50 heat map, worked out and drawn", partial(heat_map, 50)),
            _workload("the 100×100 heat map, likewise", partial(heat_map, 100), within=10),
            _workload("2,000 tilings of 8×8 as text", partial(listing, 2000), 2000, within=1),
        ],
        ratios=[],
    )
]
