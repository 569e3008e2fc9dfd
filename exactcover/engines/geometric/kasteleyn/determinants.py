"""An exact determinant, from as many eliminations as a proved bound on it needs, on threads.

det(K)^2 is the determinant of A = K K^T, which has a row for each black vertex and no negative
eigenvalue. So it is at most the product of A's diagonal entries (Hadamard), and at most the product
of the determinants of its diagonal blocks (Fischer). Blocks of neighbours come much closer.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from exactcover.core.arrays import Bools, Floats, Ints
from exactcover.core.run import Run, Stepper, Steps
from exactcover.engines.geometric.kasteleyn import elimination, fronts
from exactcover.engines.geometric.kasteleyn.dissection import Tree, dissect
from exactcover.engines.geometric.kasteleyn.elimination import Eliminator, prime_field
from exactcover.engines.geometric.kasteleyn.regions import Region
from exactcover.jit import simd

if TYPE_CHECKING:
    from concurrent.futures import Executor

_THREAD_VERTICES = 4000  # a smaller region is done before threads would pay
_ROUND_SECONDS = 0.1  # threads wait for each other at its end, for up to a step
_BAND = 12  # a block is about this many cells high and wide
_BLOCK = _BAND**2 // 2
_BLOCKS_AT_ONCE = 256  # about 10 MB of matrices
_FISCHER_VERTICES = 3000  # below this the blocks cost more than they save
# Cholesky's computed factor is exact for a matrix within _BLOCK^2 * 2^-52 of the largest entry.
# With far more than that added to the diagonal, its determinant is never too small.
_SHIFT = 2.0**-20
_SPARE_BITS = 2  # for rounding in the sum of logarithms, which is far below one bit


class Batch(NamedTuple):
    """One elimination. Only the ``lanes`` in which the determinant is not 0 count."""

    field: Floats
    lanes: list[int]
    primes: list[int]
    result: Any


class Determinant(NamedTuple):
    value: int  # with its sign
    batches: list[Batch]  # just enough that the product of their primes exceeds twice its size


def determinant(
    tree: Tree,
    bits: int,
    run: Run,
    read: Callable[[Eliminator], Steps[Any]] | None = None,
    *,
    keep: bool = False,
    progress: bool = True,
) -> Steps[Determinant]:
    """The determinant must be known to be other than 0, and below 2^``bits`` in size.

    ``read`` takes a result from each elimination.
    """
    eliminators = [Eliminator(tree, run, keep=keep)]
    supply = elimination.batches()
    done: list[tuple[Batch, int]] = []
    number, modulus = 0, 1
    with ExitStack() as stack:
        pool = None
        while (missing := bits + 2 - modulus.bit_length()) > 0:
            wanted = elimination.n_batches(missing)
            # The first batch goes alone: it shows how much memory a thread needs.
            if len(done) == 1 and wanted > 1 and len(tree.black) > _THREAD_VERTICES:
                jobs = min(run.jobs, wanted, run.memory // (2 * eliminators[0].bytes))
                eliminators += [Eliminator(tree, run, keep=keep) for _ in range(jobs - 1)]
                if jobs > 1:
                    from concurrent.futures import ThreadPoolExecutor

                    pool = stack.enter_context(ThreadPoolExecutor(jobs - 1, "exactcover-primes"))
            waiting, finished = iter(list(islice(supply, wanted if done else 1))), list[Batch]()
            tasks = [_eliminate(each, waiting, read, finished) for each in eliminators]
            for work in _together(tasks, pool):
                if progress:
                    now, total = len(done) + len(finished), len(done) + wanted
                    detail = f"{now * simd.WIDTH:,} of {total * simd.WIDTH:,} primes"
                    run.report.progress(now / total, detail)
                yield work
            for batch in sorted(finished, key=lambda batch: -batch.field[fronts.PRIME, 0]):
                for lane, prime in zip(batch.lanes, batch.primes, strict=True):
                    found = int(batch.field[fronts.DETERMINANT, lane])
                    number, modulus = elimination.joined(number, modulus, found, prime)
                done.append((batch, modulus.bit_length()))
    number -= modulus * (2 * number > modulus)
    last = next(i for i, (_, length) in enumerate(done) if length > number.bit_length() + 1)
    return Determinant(number, [batch for batch, _ in done[: last + 1] if batch.lanes])


def residue(region: Region, tiling: Bools, prime: int, run: Run) -> Steps[int]:
    """The count modulo ``prime``, by one elimination. ``tiling`` shows the determinant's sign."""
    field = prime_field([prime] * simd.WIDTH)
    yield from Eliminator(dissect(region), run).factor(field, progress=True)
    blacks, whites = region.ends[tiling].T
    sign = fronts.sign_of(np.argsort(whites[np.argsort(blacks)])) * int(
        np.sign(region.signs[tiling]).prod()
    )
    return sign * int(field[fronts.DETERMINANT, 0]) % prime


def _eliminate(
    eliminator: Eliminator,
    waiting: Iterator[Sequence[int]],
    read: Callable[[Eliminator], Steps[Any]] | None,
    finished: list[Batch],
) -> Steps[None]:
    """One batch of primes after another. Other threads take from ``waiting`` too."""
    for batch in waiting:
        field = prime_field(batch)
        complete = yield from eliminator.factor(field)
        alive = np.flatnonzero(field[fronts.DETERMINANT]).tolist()
        result = (yield from read(eliminator)) if read and complete else None
        finished.append(Batch(field, alive, [batch[lane] for lane in alive], result))


def _together(tasks: list[Steps[None]], pool: Executor | None) -> Steps[None]:
    """The tasks run in rounds, so no thread works while this is suspended."""
    steppers = list(map(Stepper, tasks))
    while waiting := [stepper for stepper in steppers if not stepper.done]:
        until = time.monotonic() + _ROUND_SECONDS
        others = [pool.submit(_advance, each, until) for each in waiting[1:]] if pool else []
        work = _advance(waiting[0], until) if others else waiting[0].step()
        yield work + sum(future.result() for future in others)


def _advance(stepper: Stepper[None], until: float) -> int:
    work = stepper.step()
    while not stepper.done and time.monotonic() < until:
        work += stepper.step()
    return work


def bound_bits(region: Region) -> int:
    """The count of a region that has tilings is below 2 to this power."""
    firsts = np.flatnonzero(region.first_of_parallel())
    entries = np.add.reduceat(region.signs.astype(float), firsts)
    blacks, whites = region.ends[firsts].T
    if region.size < _FISCHER_VERTICES:
        squared = np.log2(np.bincount(blacks, entries**2, region.size)[region.black]).sum()
    else:
        squared = _fischer(_rows(region)[blacks], whites, entries)
    return int(squared / 2) + _SPARE_BITS


def _rows(region: Region) -> Ints:
    """Numbers for the black vertices, such that a stretch of _BLOCK of them is a compact patch."""
    down, along = region.places.T
    rows = np.empty(region.size, np.int64)
    rows[np.lexsort((along, down // _BAND, ~region.black))] = np.arange(region.size)
    return rows


def _fischer(rows: Ints, columns: Ints, entries: Floats) -> float:
    """log2 of the bound on det A, from the entries of K."""
    total = 0.0
    order = np.lexsort((columns, rows // _BLOCK))
    size = _BLOCK * _BLOCKS_AT_ONCE
    for part in np.split(order, np.flatnonzero(np.diff(rows[order] // size)) + 1):
        blocks = _blocks(rows[part] % size, columns[part], entries[part])
        shifted = blocks + _SHIFT * blocks.max() * np.eye(_BLOCK)
        pivots = np.linalg.cholesky(shifted).diagonal(axis1=1, axis2=2).ravel()
        total += 2 * np.log2(pivots[: (rows[part] % size).max() + 1]).sum()  # the rest is padding
    return total


def _blocks(rows: Ints, columns: Ints, entries: Floats) -> Floats:
    """The lower triangles of A's blocks. Entries come sorted by block, then by column."""
    flat = np.zeros((rows.max() // _BLOCK + 1) * _BLOCK**2)
    for gap in range(np.bincount(columns).max()):
        one, other = slice(gap, None), slice(len(rows) - gap)
        meet = (columns[one] == columns[other]) & (rows[one] // _BLOCK == rows[other] // _BLOCK)
        i, j = np.maximum(rows[one], rows[other]), np.minimum(rows[one], rows[other])
        np.add.at(flat, (i * _BLOCK + j % _BLOCK)[meet], (entries[one] * entries[other])[meet])
    return flat.reshape(-1, _BLOCK, _BLOCK)
