"""One elimination: its primes, their field, and the memory that the kernels work in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from math import isqrt, prod
from operator import mul

import numpy as np

from exactcover.core.arrays import Floats, Ints
from exactcover.core.errors import Unsupported
from exactcover.core.run import Run, Steps
from exactcover.engines.geometric.kasteleyn import fronts
from exactcover.engines.geometric.kasteleyn.dissection import Tree
from exactcover.engines.geometric.kasteleyn.fronts import PRIME_BITS, WIDE_BITS, Work
from exactcover.jit import simd

PER_UNIT = 700  # multiplications in a unit of work
BUDGET = 14_000_000  # multiplications between two yields
_SEGMENT = 2**14  # numbers sieved at once: about 900 primes, enough for most counts
_EXACT_TERMS = 2 ** (53 - 16 - PRIME_BITS)  # products of a residue and a limb that a double holds


def prime_field(batch: Sequence[int]) -> Floats:
    bits = max(batch).bit_length()
    field = np.ones((fronts.BITS + bits, simd.WIDTH))
    field[fronts.PRIME] = batch
    field[fronts.RECIPROCAL] /= batch
    field[fronts.BITS :] = (np.array(batch) - 2) >> np.arange(bits)[:, None] & 1
    return field


def rounding_field() -> Floats:
    """Floating point. Each lane scales the matrix differently, and so rounds differently."""
    field = np.ones((fronts.BITS, simd.WIDTH))
    field[[fronts.PRIME, fronts.RECIPROCAL]] = 0
    field[fronts.UNIT] = 2 ** (np.arange(simd.WIDTH) / simd.WIDTH - 0.4)
    return field


class Eliminator:
    """Eliminates one tree over one field after another, in the same memory. For one thread."""

    def __init__(self, tree: Tree, run: Run, *, keep: bool = False) -> None:
        """``keep`` holds on to the factors, for `edge_weights`."""
        self.tree, self.run, self.keep = tree, run, keep
        self._size = int((tree.node_of < len(tree.sides)).sum())  # without the tags
        self._blacks = np.flatnonzero(tree.black[: self._size])
        self._columns = np.cumsum(~tree.black) - 1  # of each white vertex
        size = len(tree.black)
        run.reserve(size * (simd.BYTES + 100), "the determinant")
        self.work = Work(
            field=np.empty((0, simd.WIDTH)),
            stacks=(simd.aligned(float, 0, simd.WIDTH), simd.aligned(float, 0, simd.WIDTH)),
            fronts=np.zeros((len(tree.sides), fronts.DONE + 1), np.int64),
            names=np.empty(8 * size, np.int64),
            place=np.empty(size, np.int64),
            mate=np.empty(size, np.int64),
            listed=np.empty(size, np.int64),
            line=simd.aligned(float, size, simd.WIDTH),
            cursor=np.zeros(fronts.TOP + 2, np.int64),
        )

    def factor(self, field: Floats, *, progress: bool = False) -> Steps[bool]:
        """Leave the determinant in ``field``. False if some vertex found no pivot."""
        self.work = self.work._replace(field=field)
        cursor = self.work.cursor
        cursor[:], self.work.place[:] = 0, -1
        cursor[fronts.KEEP] = self.keep
        while cursor[fronts.NODE] < len(self.tree.sides):
            yield self._advance(fronts.factor)
            if progress:
                self.run.report.progress(cursor[fronts.NODE] / len(self.tree.sides))
            if cursor[fronts.WANTED]:
                self._grow()
        if 2 * self.work.fronts[:, fronts.DONE].sum() < self._size:
            field[fronts.DETERMINANT] = 0
            return False
        if field[fronts.PRIME, 0]:
            field[fronts.DETERMINANT] *= fronts.sign_of(self._columns[self.work.mate[self._blacks]])
        return True

    def edge_weights(self) -> Steps[Floats]:
        """For each edge, the part of the determinant that comes from the matchings with it."""
        found = np.empty((len(self.tree.edges), simd.WIDTH))
        while self.work.cursor[fronts.NODE]:
            yield self._advance(fronts.invert, found)
        return found

    def rest(self) -> tuple[Floats, Ints, Ints]:
        """What is left of the root's front, with the vertices of its rows and of its columns."""
        at, first, rows, columns, *_, done = self.work.fronts[-1].tolist()
        values = self.work.stacks[self.tree.sides[-1]][at : at + rows * fronts.stride_of(columns)]
        names = self.work.names[first : first + rows + columns]
        block = values.reshape(rows, -1, simd.WIDTH)[done:, done:columns]
        return block, names[done:rows], names[rows + done :]

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for array in (*self.work.stacks, *self.work[2:]))

    def _advance(self, kernel: Callable[..., int], *arguments: Floats) -> int:
        self.run.check()
        return (BUDGET - kernel(self.tree, self.work, *arguments, BUDGET)) // PER_UNIT

    def _grow(self) -> None:
        work, cursor = self.work, self.work.cursor
        side = 0 if self.keep else self.tree.sides[cursor[fronts.NODE]]
        stacks, wanted, top = list(work.stacks), cursor[fronts.WANTED], cursor[fronts.TOP + side]
        names = work.names
        if wanted > len(stacks[side]):
            size = max(wanted + wanted // 2, 4 * self._size)
            self.run.reserve(self.bytes + size * simd.BYTES, "the determinant")
            stacks[side] = simd.aligned(float, size, simd.WIDTH)
            stacks[side][:top] = work.stacks[side][:top]
        else:
            names = np.concatenate([names, names])
        self.work = work._replace(stacks=(stacks[0], stacks[1]), names=names)
        cursor[fronts.WANTED] = 0


def uncertainty(copies: Floats) -> float:
    """A measure of the error in numbers from a `rounding_field`: ten times their lanes' spread."""
    with np.errstate(all="ignore"):
        return float(10 * np.ptp(copies, axis=-1).max())


def batches() -> Iterator[tuple[int, ...]]:
    """Primes of PRIME_BITS bits, from the largest down, one for each lane at a time."""
    for end in range(2**PRIME_BITS, 2 ** (PRIME_BITS - 1), -_SEGMENT):
        primes = _segment(end)
        yield from zip(*[iter(primes)] * simd.WIDTH, strict=False)
    raise Unsupported("the count is too large for the determinant's primes")


@cache
def _segment(end: int) -> list[int]:
    start = end - _SEGMENT
    is_prime = np.ones(_SEGMENT, bool)
    is_prime[::2] = False
    for divisor in range(3, isqrt(end) + 1, 2):
        is_prime[-start % divisor :: divisor] = False
    primes: list[int] = (start + np.flatnonzero(is_prime))[::-1].tolist()
    return primes


def is_usable(number: int) -> bool:
    """Whether ``number`` is a prime that the kernels can work over."""
    return 1 < number < 2**WIDE_BITS and all(number % d for d in range(2, isqrt(number) + 1))


class Remainders:
    """The Chinese remainder theorem, for many numbers and the same primes."""

    def __init__(self, primes: Sequence[int]) -> None:
        self.modulus = prod(primes)
        others = [self.modulus // prime for prime in primes]
        self._basis = [n * pow(n, -1, prime) for n, prime in zip(others, primes, strict=True)]

    def number(self, residues: Sequence[int]) -> int:
        """The number from 0 to below the modulus."""
        total: int = sum(map(mul, residues, self._basis))
        return total % self.modulus

    def numbers(self, residues: Ints) -> list[int]:
        """The `number` of each row, by one product of matrices. No residue may be negative."""
        sums = np.zeros((len(residues), self._limbs.shape[1]), "<i8")
        for start in range(0, len(self._limbs), _EXACT_TERMS):
            some = slice(start, start + _EXACT_TERMS)
            sums += (residues[:, some] @ self._limbs[some]).astype(np.int64)
        # A sum overlaps the next three, but every fourth one stands clear.
        a, b, c, d = (map(_whole, np.ascontiguousarray(sums[:, i::4])) for i in range(4))
        parts = zip(a, b, c, d, strict=True)
        return [(w + (x << 16) + (y << 32) + (z << 48)) % self.modulus for w, x, y, z in parts]

    @cached_property
    def _limbs(self) -> Floats:
        """The basis in digits of 16 bits."""
        size = 8 * (self.modulus.bit_length() // 64 + 1)
        packed = b"".join((n % self.modulus).to_bytes(size, "little") for n in self._basis)
        return np.frombuffer(packed, "<u2").reshape(len(self._basis), -1).astype(np.float64)


def _whole(words: Ints) -> int:
    return int.from_bytes(words.data, "little")


@lru_cache(maxsize=4)
def remainders(primes: tuple[int, ...]) -> Remainders:
    return Remainders(primes)


def joined(number: int, modulus: int, residue: int, prime: int) -> tuple[int, int]:
    """Combine ``number`` mod ``modulus`` with ``residue`` mod ``prime``: the value and modulus."""
    step = (residue - number) % prime * pow(modulus % prime, -1, prime) % prime
    return number + step * modulus, modulus * prime


def n_batches(bits: int) -> int:
    """About how many batches it takes to gain ``bits``."""
    return -(-bits // (simd.WIDTH * PRIME_BITS))
