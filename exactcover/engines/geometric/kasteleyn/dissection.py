"""Nested dissection: the order of elimination, worked out once for all primes.

The bounding box is halved again and again, and a vertex's key spells the halves that it lies in.
A node of the tree is a prefix of keys. Of an edge that a cut crosses, the end in the lower half
joins the separator of that cut's node. So the nodes of an edge's ends always lie on one path to the
root, whatever the graph.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from exactcover.core.arrays import Floats, Ints, starts_of, unique
from exactcover.engines.geometric.kasteleyn.regions import Region
from exactcover.jit import BOOL, F64, I64

_LEAF_PLACES = 24  # a box with no more places than this is not cut


class Tree(NamedTuple):
    """Nodes are numbered children first. Edges are sorted by the first node that needs them."""

    node_of: I64  # where each vertex may first be eliminated; past the root for a tag
    black: BOOL
    children: Annotated[I64, 2]  # two for each node, or -1
    sides: I64  # 0 or 1 for each node, and not its parent's
    starts: I64  # of each node's edges
    ends: Annotated[I64, 2]
    entries: F64
    edges: I64  # their numbers in the region


def dissect(region: Region, tagged: Ints | None = None, exponents: Ints | None = None) -> Tree:
    """The tree for ``region``, which has vertices.

    Each ``tagged`` vertex gets a tag: a new neighbour, numbered on from the region's vertices, that
    is never eliminated. What is left on the tags is then minus their part of the inverse matrix.
    ``exponents`` scale each vertex's row or column by a power of two.
    """
    keys, depth = _keys(region)
    first, second = keys[region.ends.T]
    lower = np.where(first < second, *region.ends.T)
    heights = np.zeros(region.size, np.int64)
    np.maximum.at(heights, lower, np.frexp(first ^ second)[1].astype(np.int64))
    leaves = unique(keys)
    names = unique(_name(leaves[:, None], np.arange(depth + 1)).ravel())
    node_of = np.searchsorted(names, _name(keys, heights))
    black, ends, entries = region.black, region.ends, region.signs.astype(np.float64)
    if exponents is not None:
        entries = np.ldexp(entries, exponents[ends].sum(axis=1))
    if tagged is not None:
        pairs = np.column_stack([tagged, region.size + np.arange(len(tagged))])
        ends = np.concatenate([ends, np.where(black[tagged, None], pairs, pairs[:, ::-1])])
        entries = np.concatenate([entries, np.ones(len(tagged))])
        node_of = np.concatenate([node_of, np.full(len(tagged), len(names))])
        black = np.concatenate([black, ~black[tagged]])
    needed = np.minimum(*node_of[ends.T])
    edges = np.argsort(needed, kind="stable")
    starts = starts_of(np.bincount(needed, minlength=len(names)))
    ends, entries = ends[edges].astype(np.int64, order="C"), entries[edges]
    return Tree(node_of, black, _children(names), names % 2, starts, ends, entries, edges)


def crossings(region: Region) -> Floats:
    """For each axis, about how many edges a cut across the whole region meets."""
    steps = region.places[region.ends[:, 0]] != region.places[region.ends[:, 1]]
    return np.asarray(steps.sum(axis=0) / np.maximum(np.ptp(region.places, axis=0), 1))


def _keys(region: Region) -> tuple[Ints, int]:
    """Each vertex's key, and their length in bits. The cheapest cut comes first."""
    places = region.places - region.places.min(axis=0)
    spans = (places.max(axis=0) + 1).tolist()
    costs, parts = (crossings(region) + 1).tolist(), [1, 1]
    keys, depth = np.zeros(region.size, np.int64), 0
    while spans[0] * spans[1] > _LEAF_PLACES << depth:
        axis = min((0, 1), key=lambda a: (parts[a] >= spans[a], costs[a] * parts[a]))
        parts[axis] *= 2
        keys = keys << 1 | (places[:, axis] * parts[axis] // spans[axis]) & 1
        depth += 1
    return keys, depth


def _name(keys: Ints, heights: Ints) -> Ints:
    """The node at each height above each key: its last key, then its height. These sort well."""
    return (keys | (1 << heights) - 1) << 6 | heights


def _children(names: Ints) -> Ints:
    last, heights = names >> 6, names & 63
    below = np.maximum(heights - 1, 0)[:, None]
    wanted = _name(last[:, None] - (np.array([1, 0]) << below), below)
    found = np.searchsorted(names, wanted)
    return np.where((names[found] == wanted) & (heights[:, None] > 0), found, -1)
