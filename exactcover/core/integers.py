"""Integers of any length as text. Python's own conversion is quadratic and stops at 4300 digits."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

_SHORT_BITS = 2000  # about 600 digits: below the least limit that Python can be given
_SHORT_DIGITS = 600
_PROMPT_BITS = 2**23  # FLINT spells these in a few tenths of a second, and cannot be interrupted


def decimal(number: int | Fraction) -> str:
    """The decimal digits of ``number``; for a fraction, those of its two parts as ``a/b``."""
    if number.denominator > 1:
        return f"{decimal(number.numerator)}/{decimal(number.denominator)}"
    number = number.numerator
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    if number.bit_length() > _PROMPT_BITS:
        from exactcover.core import child, watchdog
        from exactcover.core.run import Run

        if isinstance(run := watchdog.current_run(), Run) and run.is_limited:
            return run.finish(child.call(run, "writing the number", decimal, number))
    from flint import fmpz

    return str(fmpz(number))


def from_decimal(digits: str) -> int:
    """The integer that ``digits`` spell, with an optional minus sign. Else ``ValueError``."""
    unsigned = digits.removeprefix("-")
    if not (unsigned.isascii() and unsigned.isdigit()):
        raise ValueError(f"not a whole number: {digits[:60]!r}")
    if len(digits) <= _SHORT_DIGITS:
        return int(digits)
    from flint import fmpz

    return int(fmpz(digits))
