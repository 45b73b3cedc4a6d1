"""Validators for scalar parameters. Each returns the value, or raises `DataError` naming it."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from pcalab.errors import DataError


def validate_integer(name: str, value: Any, minimum: int = 0, maximum: int | None = None) -> int:
    """Require an integer (not a bool) from `minimum` to `maximum`, inclusive.

    >>> validate_integer("n_components", 0, minimum=1)
    Traceback (most recent call last):
    pcalab.errors.DataError: n_components must be an integer of at least 1, not 0.
    """
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if is_integer and value >= minimum and (maximum is None or value <= maximum):
        return int(value)
    bounds = f"of at least {minimum:,}" if maximum is None else f"from {minimum:,} to {maximum:,}"
    raise DataError(f"{name} must be an integer {bounds}, not {value!r}.")


def validate_number(
    name: str,
    value: Any,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    exclude_maximum: bool = False,
) -> float:
    """Require a finite real number (not a bool) from `minimum` to `maximum`.

    >>> validate_number("level", 95, 0, 1, exclude_maximum=True)
    Traceback (most recent call last):
    pcalab.errors.DataError: level must be a finite number of at least 0 and below 1, not 95.
    """
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    meets_maximum = number < maximum if exclude_maximum else number <= maximum
    if math.isfinite(number) and number >= minimum and meets_maximum:
        return number
    bounds = []
    if math.isfinite(minimum):
        bounds.append(f" of at least {minimum:g}")
    if math.isfinite(maximum):
        bounds.append(f" {'below' if exclude_maximum else 'up to'} {maximum:g}")
    raise DataError(f"{name} must be a finite number{' and'.join(bounds)}, not {value!r}.")


def validate_choice[Choice](name: str, value: Any, choices: Collection[Choice]) -> Choice:
    """Require one of `choices`, which are strings, numbers or None.

    >>> validate_choice("method", "tpm", ("vst", "cpm"))
    Traceback (most recent call last):
    pcalab.errors.DataError: method must be one of 'vst', 'cpm', not 'tpm'.
    """
    if isinstance(value, str | Real | None) and value in choices:
        return value  # type: ignore[return-value]
    raise DataError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
