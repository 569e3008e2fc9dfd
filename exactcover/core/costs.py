"""The costs of a problem's options: exact numbers, and whole multiples of them for the engines."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactcover.core import limits
from exactcover.core.arrays import Ints
from exactcover.core.errors import InvalidInput, Unsupported, quoted
from exactcover.core.labels import Labels
from exactcover.core.messages import counted

Cost: TypeAlias = int | Fraction | float

_SMALL = 2**40  # larger multiples are held as Python's integers, which have no fixed size
_MOST_BITS = 4096  # in a multiple. Any floats need fewer, and CP-SAT solves again for every 40
_SPELT = re.compile(
    r"[+-]?(?:[0-9]+/0*[1-9][0-9]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?)"
)


class Scaled(NamedTuple):
    """Option j costs ``units[j] * unit``, exactly."""

    units: Ints
    unit: Fraction


def of_options(given: Any, labels: Labels) -> list[Cost]:
    """The cost of each option that is not empty, from costs by name or by position."""
    names, n_given = labels.options, len(labels.options) + len(labels.empty)
    if hasattr(given, "iloc") and _is_in_order(list(given.keys()), labels):  # a pandas Series
        given = given.to_numpy()
    if isinstance(given, Mapping) or hasattr(given, "keys"):
        by_name = dict(given.items())
        if labels.rows is not None and by_name.keys() == {*labels.rows}:
            names = [labels.rows[number] for number in labels.numbers]
        elif others := by_name.keys() - {*names, *labels.empty}:
            raise InvalidInput(f"costs: there is no option {quoted(min(others, key=repr))}")
        if missing := [name for name in names if name not in by_name]:
            raise InvalidInput(f"costs: option {quoted(missing[0])} has none")
        values = [by_name[name] for name in names]
    elif isinstance(given, str | bytes | set | frozenset) or not np.iterable(given):
        raise InvalidInput("costs are a mapping from the options' names, or a list in their order")
    else:
        listed = (
            given.tolist()
            if isinstance(given, np.ndarray) and given.dtype.kind != "f"
            else list(given)
        )
        if len(listed) != n_given:
            raise InvalidInput(
                f"there are {counted(n_given, 'option')}, but {counted(len(listed), 'cost')}"
            )
        values = [listed[number] for number in labels.numbers] if labels.empty else listed
    if set(map(type, values)) <= {int}:
        return values
    return [number(value, f"the cost of {quoted(name)}") for name, value in zip(names, values)]  # noqa: B905


def _is_in_order(index: list[Any], labels: Labels) -> bool:
    """Whether a Series has the table's own index. One that can be read in two ways is refused."""
    if labels.rows is not None and index == list(labels.rows):
        return True
    if len(set(index)) < len(index):
        raise InvalidInput("costs: the Series has a label twice; give its values as a list")
    places = list(range(len(index)))
    is_numbered = labels.rows is None and labels.options == labels.numbers
    if is_numbered and index != places and set(index) == set(places):
        cause = "costs: the Series is not in the order of its index, and the options have no names"
        raise InvalidInput(f"{cause}; give .tolist() for its order, or .to_dict() for its index")
    return False


def number(value: object, what: str, at: object = None) -> Cost:
    """A finite number. Text, such as 3/2 or 0.25, is read exactly."""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, str) and len(value) <= limits.DIGITS and _SPELT.fullmatch(value.strip()):
        value = Fraction(value)
    if isinstance(value, Rational) or (isinstance(value, Decimal) and value.is_finite()):
        return _simplest(Fraction(value))
    if isinstance(value, Real) and math.isfinite(value):
        short = float(str(value))  # so that a 32-bit 0.1 is 0.1
        if isinstance(value, float):
            return short
        return short if _exact(short) == Fraction(str(value)) else Fraction(str(value))
    raise InvalidInput(f"{what} is a finite number, not {quoted(value)}", at=at)


def total(costs: list[Cost], like: list[Cost]) -> Cost:
    """The exact sum, as a float if there is one in ``like``."""
    return typed(sum(map(_exact, costs), Fraction(0)), like)


def typed(value: Fraction, like: list[Cost]) -> Cost:
    is_float = float in map(type, like) and abs(value) <= sys.float_info.max
    return float(value) if is_float else _simplest(value)


def scaled(costs: list[Cost]) -> Scaled:
    if set(map(type, costs)) <= {int}:
        exact: list[Any] = costs
        unit = Fraction(math.gcd(*exact) or 1)
    else:
        exact, denominator = list(map(_exact, costs)), 1
        for each in {cost.denominator for cost in exact}:
            denominator = _held(math.lcm(denominator, each))
        unit = Fraction(math.gcd(*(cost.numerator for cost in exact)) or 1, denominator)
    step, denominator = unit.numerator, unit.denominator
    units = [cost * denominator // step for cost in exact]
    largest = _held(max(map(abs, units), default=0))
    is_small = largest <= min(_SMALL, 2**62 // max(1, len(units)))
    return Scaled(np.array(units, np.int64 if is_small else object), unit)


def _held(multiple: int) -> int:
    if multiple.bit_length() > _MOST_BITS:
        cause = "the costs are too far apart to be added exactly"
        raise Unsupported(f"{cause}: the largest may be 2^{_MOST_BITS} times their common divisor")
    return multiple


def text(cost: Cost) -> str:
    """As a decimal if that is exact, and else as a ratio."""
    if not (isinstance(cost, Fraction) and _is_decimal(cost)):
        return str(cost)
    places = next(
        n for n in range(cost.denominator.bit_length() + 1) if 10**n % cost.denominator == 0
    )
    whole, part = divmod(abs(cost.numerator) * 10**places // cost.denominator, 10**places)
    return f"{'-' * (cost < 0)}{whole}.{part:0{places}}"


def _exact(cost: Cost) -> Fraction:
    """A float stands for the decimal that it prints as."""
    return Fraction(repr(cost) if isinstance(cost, float) else cost)


def _simplest(ratio: Fraction) -> int | Fraction:
    return ratio.numerator if ratio.denominator == 1 else ratio


def _is_decimal(cost: Cost) -> bool:
    """Whether it is a finite decimal that is not whole."""
    denominator = getattr(cost, "denominator", 1)
    return denominator > 1 and pow(10, denominator.bit_length(), denominator) == 0
