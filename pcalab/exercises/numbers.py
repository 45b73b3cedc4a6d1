"""Comparators for numbers, arrays, tables and angles."""

from collections.abc import Iterator, Mapping, Set, ValuesView
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalab.exercises.cell_errors import DECIMAL_POINT_ADVICE
from pcalab.exercises.comparators import (
    UNCALLED_FUNCTION_REPLY,
    Comparator,
    InvalidAnswerError,
    NotAttemptedError,
)

type Values = np.ndarray | pd.Series | pd.DataFrame

PERCENTAGE_NOTE = " (No proportion is above 1, so we read yours as a percentage.)"


@dataclass(frozen=True)
class Numbers(Comparator):
    """A number, or a list or table of numbers. Shared labels determine the alignment.

    Attributes:
        any_sign: a list, or each column of a table, may be negated, as a component may.
        any_order: the order of a list is ignored.
        proportion: a fraction may also be given as a percentage.
        rtol, atol: the relative and absolute tolerance. Keep it under half the distance to the
            nearest wrong answer, and over the error from the rounded values that a chapter prints.
        min_digits: the significant digits that a rounded answer must keep.

    >>> Numbers().matches(np.array(1.81), np.array(1.806352))
    True
    >>> Numbers().describe_mismatch(np.array(2.5), np.array(1.806352))
    'Your number is too large.'
    """

    any_sign: bool = False
    any_order: bool = False
    proportion: bool = False
    rtol: float = 1e-3
    atol: float = 1e-9
    min_digits: int = 2

    def parse_answer(self, answer: Any) -> Values:
        if isinstance(answer, str):
            with suppress(ValueError):
                is_percentage = self.proportion and answer.strip().endswith("%")
                answer = float(answer.strip(" %")) / 100 if is_percentage else float(answer)
        if isinstance(answer, Mapping):
            is_table = all(
                isinstance(value, Mapping) or np.ndim(value) for value in answer.values()
            )
            answer = pd.DataFrame(answer) if is_table else pd.Series(answer)
        if isinstance(answer, Iterator | ValuesView | Set):
            answer = list(answer)
        if isinstance(answer, pd.DataFrame):
            numeric_columns = answer.infer_objects().select_dtypes("number")
            answer = numeric_columns if numeric_columns.size else answer
        values = _convert_to_floats(answer)
        if isinstance(answer, pd.DataFrame):
            return pd.DataFrame(values, answer.index, answer.columns).squeeze()
        if isinstance(answer, pd.Series):
            return pd.Series(values, answer.index).squeeze()
        return values.squeeze()

    def matches(self, actual: Values, expected: Values) -> bool:
        if np.shape(actual) != np.shape(expected):
            return False
        return bool(self._compare_elements(*self._normalize_values(actual, expected)).all())

    def matches_mistake(self, actual: Values, mistake: Values, expected: Values) -> bool:
        if not self.matches(actual, mistake):
            return False
        if np.shape(actual) != np.shape(expected):
            return True
        # If `mistake` and `expected` both round to `actual`, it is no evidence of the mistake.
        is_exact = np.allclose(*self._normalize_values(actual, mistake))
        return is_exact or not _is_rounded_copy(*self._normalize_values(actual, expected))

    def describe_mismatch(self, actual: Values, expected: Values) -> str | None:
        if self.matches(actual, expected):
            return None
        if self.matches(actual.T, expected):
            return "Your rows and columns are swapped. Transpose them with `.T`."
        if actual.shape == (2,) and not expected.shape and not (np.asarray(actual) % 1).any():
            return f"Expected one number, but got 2. {DECIMAL_POINT_ADVICE}"
        if actual.shape != expected.shape:
            return f"Expected {describe_shape(expected)}, but got {describe_shape(actual)}."
        if not np.isfinite(np.asarray(actual)).all():
            return (
                "Your answer holds NaN or infinity: a division by 0, or labels that do not match?"
            )
        values, reference = self._normalize_values(actual, expected)
        is_percentage = np.abs(reference).max() > 2 * np.abs(np.asarray(expected)).max()
        return self._describe_difference(values, reference) + PERCENTAGE_NOTE * bool(is_percentage)

    def list_accepted_values(self, expected: Values) -> list[tuple[float, float]]:
        if np.ndim(expected):
            return super().list_accepted_values(expected)
        intervals = []
        for scale in [1, 100] if self.proportion else [1]:
            for sign in [1, -1] if self.any_sign else [1]:
                center = sign * scale * float(expected)
                tolerance = self.atol + self.rtol * abs(center)
                low, high = center - tolerance, center + tolerance
                rounded_values = {
                    round(bound, decimals)
                    for decimals in self._list_decimal_places(center)
                    for bound in (low, high)
                }
                intervals += [
                    (low, high),
                    *((x, x) for x in sorted(rounded_values) if not low <= x <= high),
                ]
        return intervals

    def _normalize_values(self, actual: Values, expected: Values) -> tuple[np.ndarray, np.ndarray]:
        """Return `actual` and `expected` as arrays, with the same order, signs and units."""
        values, reference = np.asarray(align_labels(actual, expected)), np.asarray(expected)
        if self.any_order:
            values, reference = np.sort(values, axis=0), np.sort(reference, axis=0)
        if self.any_sign:
            products = (values * reference).sum(axis=0) if values.ndim else values * reference
            values = values * np.where(products < 0, -1, 1)
        if self.proportion and np.abs(reference).max() <= 1 < np.abs(values).max() - self.rtol:
            reference = 100 * reference
        return values, reference

    def _list_decimal_places(self, reference: np.ndarray | float) -> range:
        """Return the numbers of decimal places to which `reference` may be rounded."""
        exponent = int(np.floor(np.log10(np.abs(reference).max() or 1) + 1e-9))
        min_decimals = max(0, self.min_digits - 1 - exponent)
        return range(min_decimals, min_decimals + 6)

    def _compare_elements(self, values: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """Return which values are within the tolerance, or are such a value after rounding."""
        excess_error = np.abs(values - reference) - (self.atol + self.rtol * np.abs(reference))
        is_equal = excess_error <= 0
        if is_equal.all():
            return is_equal
        for decimals in self._list_decimal_places(reference):
            is_rounded = np.abs(values - values.round(decimals)) <= 1e-14 * np.abs(values)
            is_equal |= is_rounded & (excess_error <= 0.5 * 10.0**-decimals)
        return is_equal

    def _describe_difference(self, values: np.ndarray, reference: np.ndarray) -> str:
        if self._compare_elements(-values, reference).all():
            return "Look at the sign of your answer."
        if _is_rounded_copy(values, reference):
            return "That is rounded too far to tell. Give more digits."
        if values.ndim == 0:
            direction = "large" if values > reference else "small"
            # Attribute the error to rounding only if the value has at most 4 decimal places.
            if values == values.round(4) and abs(values - reference) < 0.01 * abs(reference):
                return f"Close, but too {direction}. If you computed it, round only at the end."
            return f"Your number is too {direction}."
        if self._compare_elements(np.sort(values, axis=None), np.sort(reference, axis=None)).all():
            return "Those are the right numbers, in the wrong order."
        match_count = self._compare_elements(values, reference).sum()
        if match_count >= values.size / 4:
            return f"You have {match_count} of the {values.size} numbers right."
        norm_ratio = np.linalg.norm(values) / (np.linalg.norm(reference) or 1)
        difference_text = (
            "too large" if norm_ratio > 1.2 else "too small" if norm_ratio < 0.8 else "different"
        )
        return f"The shape is right, but the numbers are {difference_text}."


@dataclass(frozen=True)
class Angle(Comparator):
    """The angle of a line in degrees, modulo 180, to within `tolerance` degrees.

    >>> Angle().matches(Angle().parse_answer("-135°"), 45)
    True
    """

    tolerance: float = 1.0

    def parse_answer(self, answer: Any) -> float:
        if isinstance(answer, str):
            answer = answer.strip().removesuffix("degrees").rstrip("° ")
        angle = np.asarray(Numbers().parse_answer(answer))
        if angle.ndim or not np.isfinite(angle):
            raise InvalidAnswerError("Expected one angle, in degrees.")
        return float(angle)

    def describe_mismatch(self, actual: float, expected: float) -> str | None:
        error, radians_error = (np.array([actual, np.degrees(actual)]) - expected + 90) % 180 - 90
        if abs(error) <= self.tolerance + 1e-9:
            return None
        if abs(actual) < 7 and abs(radians_error) <= self.tolerance:
            return "That looks like radians. Give the angle in degrees: `np.degrees` converts."
        distance_text = "close" if abs(error) < 10 else "another line"
        return f"That is {distance_text}. Try a {'larger' if error < 0 else 'smaller'} angle."

    def list_accepted_values(self, expected: float) -> list[tuple[float, float]]:
        centers = [expected % 180 + offset for offset in (-360, -180, 0, 180, 360)]
        return [(center - self.tolerance, center + self.tolerance) for center in centers]


def align_labels(actual: Any, expected: Any) -> Values:
    """Reorder the rows and columns of `actual` by the labels that it shares with `expected`.

    Args:
        actual: the learner's values. Any level of a MultiIndex may hold the labels, and one text
            label may have been renamed, as `length` to `length_cm`.
        expected: values of the same shape.

    Returns:
        `actual`, with each axis in the order of `expected`, or unchanged if its labels differ.

    >>> align_labels(pd.Series({"y": 2, "x_cm": 1}), pd.Series({"x": 1, "y": 2})).tolist()
    [1, 2]
    """
    if not hasattr(expected, "axes") or type(actual) is not type(expected):
        return actual
    for axis, labels in enumerate(expected.axes):
        for level in range(actual.axes[axis].nlevels):
            indices = {
                label: i for i, label in enumerate(actual.axes[axis].get_level_values(level))
            }
            extra_labels, missing_labels = (
                indices.keys() - set(labels),
                set(labels) - indices.keys(),
            )
            if len(extra_labels) == len(missing_labels) == 1 and _is_renamed(
                *extra_labels, *missing_labels
            ):
                indices[missing_labels.pop()] = indices[extra_labels.pop()]
            if not extra_labels and not missing_labels:
                actual = actual.take([indices[label] for label in labels], axis=axis)
                break
    return actual


def describe_shape(values: Any) -> str:
    """Return the shape of `values` as a phrase for a reply.

    >>> describe_shape(np.zeros((2, 3)))
    'a table of 2 × 3'
    """
    shape = np.shape(values)
    if len(shape) < 2:
        return f"{shape[0]:,} numbers" if shape else "one number"
    return f"a table of {' × '.join(map(str, shape))}"


def _is_rounded_copy(values: np.ndarray, reference: np.ndarray) -> bool:
    """Return whether `values` are `reference` rounded to at most 3 decimals, and not all zero."""
    return bool(values.any()) and any(
        np.array_equal(values, reference.round(decimals)) for decimals in range(4)
    )


def _is_renamed(label: Any, original_label: Any) -> bool:
    """Return whether the labels differ in more than a numeric suffix, unlike PC0 and PC3."""
    return str(label).rstrip("0123456789") != str(original_label).rstrip("0123456789")


def _convert_to_floats(answer: Any) -> np.ndarray:
    if answer is None:
        raise InvalidAnswerError(
            "Your answer is `None`. `print` shows a value, but does not give it back."
        )
    if callable(answer):
        raise InvalidAnswerError(UNCALLED_FUNCTION_REPLY)
    try:
        cells = np.asarray(answer)
    except ValueError:
        raise InvalidAnswerError("The parts of your answer differ in length.") from None
    if cells.dtype == object and any(cell is ... for cell in cells.flat):
        raise NotAttemptedError
    if cells.dtype.kind in "US" or cells.dtype == object and str in map(type, cells.flat):
        raise InvalidAnswerError(
            "Expected only numbers, but got text: leave out quotes, units, % and labels."
        )
    try:
        return np.array(np.real_if_close(cells).tolist(), dtype=float).reshape(cells.shape)
    except TypeError, ValueError, OverflowError:
        raise InvalidAnswerError(
            f"Expected real numbers, but got an object of type `{type(answer).__name__}`. "
            "Take the numbers out of it."
        ) from None
