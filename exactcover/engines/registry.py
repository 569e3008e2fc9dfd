"""The table of engines. It is plain data, so reading it imports none of them."""

from __future__ import annotations

from typing import NamedTuple

from exactcover.engines.policy import BOUNDARY_WAIT, SECOND_RANK

# Each task, and what it means in a message. `Engine` has a method for each.
TASKS = {
    "find": "find a solution",
    "list": "list solutions",
    "tilings": "list tilings without compiling the puzzle",
    "count": "count solutions",
    "weigh": "count with weights",
    "classes": "count distinct tilings",
    "count_by": "count by kind",
    "tally": "count by the number of pieces or the length of the cuts, without compiling",
    "rank": "number the solutions",
    "sample": "draw solutions at random",
    "marginals": "count the tilings that hold each placement",
    "optimise": "minimize or maximize",
    "pack": "pack",
    "holes": "map holes",
    "estimate": "estimate",
    "recurrence": "derive a recurrence",
    "refute": "write a certificate",
}

# The tasks whose answers depend on the weights of pieces. An engine that lists one must honour them
# or decline them. With weights, "count" is never asked: "weigh" is.
WEIGHTED = frozenset(
    {"weigh", "classes", "count_by", "tally", "rank", "sample", "marginals", "recurrence"}
)


class Entry(NamedTuple):
    """What `auto` has to know of an engine before it imports the engine's module."""

    module: str  # below `exactcover`; the engine is its ``ENGINE``, or the name after a colon
    tasks: str  # names from `TASKS`, with spaces between them
    wait: int | None = None  # work before `auto` asks it; ``None``: first, and only about puzzles
    public: bool = True  # ``--engine`` takes its name

    def can(self, task: str) -> bool:
        return task in self.tasks.split()


REGISTRY = {
    # General engines see the compiled problem.
    "bitset": Entry("engines.bitset", "find list count estimate", 0),
    "dlx": Entry("engines.dlx", "find list count estimate", 0),
    "cdcl": Entry("engines.cdcl", "find list count", SECOND_RANK),
    # It is geometric, but has to be asked before frontier, which it replaces.
    "subsets": Entry("engines.geometric.subsets", "count count_by", SECOND_RANK),
    "frontier": Entry(
        "engines.frontier", "find count weigh count_by rank sample marginals", SECOND_RANK
    ),
    "cpsat": Entry("engines.cpsat", "find list count optimise", SECOND_RANK),
    "sat": Entry("engines.sat", "find list count", SECOND_RANK),
    # Geometric engines see the board and the pieces.
    "partition": Entry("engines.partition", "find tilings count classes tally sample"),
    "kasteleyn": Entry(
        "engines.geometric.kasteleyn", "find count weigh rank sample marginals pack holes"
    ),
    "recurrence": Entry("engines.geometric.recurrence", "count weigh classes recurrence"),
    "inclusion-exclusion": Entry("engines.geometric.fault_lines", "count weigh", public=False),
    "walls": Entry("engines.geometric.rectangles", "count", public=False),
    "induction": Entry("engines.geometric.induction", "find"),
    "shuffling": Entry("engines.geometric.shuffling", "sample"),
    "greedy": Entry("engines.geometric.greedy", "find pack"),
    # A refuter, as below. It costs nothing, so it goes before the engines that are slower to ask.
    "area": Entry("proofs.engine:AREA", "refute", public=False),
    "blocks": Entry("engines.geometric.blocks", "find pack"),
    "skyline": Entry("engines.geometric.skyline", "find tilings count classes optimise"),
    "pinwheels": Entry("engines.geometric.pinwheels", "find", public=False),
    "beam": Entry("engines.geometric.beam", "find"),
    "cores": Entry("engines.geometric.blocks:CORES", "find", SECOND_RANK, public=False),
    "memo": Entry("engines.geometric.memo", "find", SECOND_RANK),
    # Refuters take part in every task that has nothing to do when there is no solution.
    "periodic": Entry("proofs.engine:PERIODIC", "refute", public=False),
    "proofs": Entry("proofs.engine", "refute", SECOND_RANK, public=False),
    "boundary": Entry("proofs.engine:BOUNDARY", "refute", BOUNDARY_WAIT, public=False),
    # Reductions do their task by putting other tasks to the engines above.
    "listing": Entry(
        "engines.reductions.listing", "weigh count_by rank sample marginals", 0, False
    ),
    "burnside": Entry("engines.symmetry.burnside", "classes", 0, public=False),
    "pricing": Entry("engines.reductions.pricing", "optimise", 0, public=False),
    "descent": Entry("engines.reductions.descent", "pack", 0, public=False),
    "repair": Entry("engines.reductions.repair", "holes", 0, public=False),
}

ENGINES = ("auto", *(name for name, entry in REGISTRY.items() if entry.public))
