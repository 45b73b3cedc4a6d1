"""Find rows, at either end of a table, that hold the sum, mean or dispersion of the others."""

import warnings
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from pcalab.io.headings import DISPERSION_PATTERN, SUMMARY_PATTERN, get_name_template

MAX_SUMMARY_COUNT = 8
MAX_CELL_COUNT = 300_000
MAX_COMPARED_ROW_COUNT = 1_000
MIN_ROW_DISTANCE = 5  # in multiples of the rounding tolerance
# Thresholds for the probability that a data row matches a statistic by chance.
SUMMARY_P_VALUE = 1e-4
AMBIGUOUS_P_VALUE = 0.01


class RowClass(Enum):
    """The classification of one row."""

    DATA = auto()
    SUMMARY = auto()
    AMBIGUOUS = auto()
    DISPERSION = auto()  # a summary only in a run that has a SUMMARY row
    UNKNOWN = auto()  # ambiguous in a run that has a SUMMARY row, and otherwise data


def choose_subsample_indices(row_count: int, column_count: int) -> np.ndarray:
    """Return up to 200 evenly spaced column indices, about `MAX_CELL_COUNT` cells at most."""
    subsample_size = min(column_count, 200, max(3, MAX_CELL_COUNT // max(row_count, 1)))
    return np.linspace(0, column_count - 1, subsample_size).astype(int)


def find_summaries(values: np.ndarray, names: Sequence[str]) -> tuple[list[int], list[int]]:
    """Return the indices of the summary rows, and those of the ambiguous rows.

    >>> find_summaries(np.array([[1.0], [2], [6], [3], [2.65]]), ["a", "b", "c", "Mean", "SD"])
    ([3, 4], [])
    """
    indices = np.arange(len(values))
    summary_indices: list[int] = []
    ambiguous_indices: list[int] = []
    # NumPy warns about each all-NaN column.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for _ in ("last rows", "first rows"):
            row_classes = _classify_last_rows(values, names)
            run_start = len(values) - len(row_classes)
            has_summary = RowClass.SUMMARY in row_classes
            for index, row_class in zip(indices[run_start:].tolist(), row_classes, strict=True):
                is_summary = has_summary and row_class in (RowClass.SUMMARY, RowClass.DISPERSION)
                (summary_indices if is_summary else ambiguous_indices).append(index)
            values, names = values[:run_start][::-1], names[:run_start][::-1]
            indices = indices[:run_start][::-1]
    return sorted(summary_indices), sorted(ambiguous_indices)


def _classify_last_rows(values: np.ndarray, names: Sequence[str]) -> list[RowClass]:
    """Classify the longest run of final rows that summarises the rows before it."""
    max_run_length = max(0, min(MAX_SUMMARY_COUNT, len(values) - 2))
    offset = np.nan_to_num(np.nanmedian(values[:9], axis=0))  # limits cancellation in the variance
    # Update the moments incrementally, by one row for each candidate run.
    moments = _sum_moments(values[: len(values) - max_run_length] - offset)
    for run_start in range(len(values) - max_run_length, len(values)):
        value_counts, sums, sum_of_squares = moments
        mean = sums / value_counts + offset
        sd = np.sqrt((sum_of_squares - sums**2 / value_counts) / (value_counts - 1))
        statistics = [mean, mean * value_counts, sd, sd / np.sqrt(value_counts)]
        templates = {get_name_template(name) for name in names[max(0, run_start - 20) : run_start]}
        row_classes = []
        for row, name in zip(values[run_start:], names[run_start:], strict=True):
            row_classes.append(_classify_row(row, name, statistics, templates, values[:run_start]))
            if RowClass.DATA in row_classes or row_classes[0] == RowClass.UNKNOWN:
                break
        else:
            is_ambiguous = RowClass.AMBIGUOUS in row_classes and RowClass.UNKNOWN not in row_classes
            if RowClass.SUMMARY in row_classes or is_ambiguous:
                return row_classes
        moments = moments + _sum_moments(values[run_start : run_start + 1] - offset)
    return []


def _sum_moments(values: np.ndarray) -> np.ndarray:
    is_finite = np.isfinite(values)
    values = values if is_finite.all() else np.where(is_finite, values, 0)
    sum_of_squares = np.einsum("ij,ij->j", values, values)
    return np.array([is_finite.sum(axis=0), values.sum(axis=0), sum_of_squares])


def _classify_row(
    row: np.ndarray,
    name: str,
    statistics: list[np.ndarray],
    templates: set[str],
    data_rows: np.ndarray,
) -> RowClass:
    mean, _, sd, _ = statistics
    is_finite = np.isfinite(row) & np.isfinite(mean)
    has_distinct_template = get_name_template(name) not in templates
    has_keyword = bool(SUMMARY_PATTERN.fullmatch(name))
    expected = np.array(
        [*statistics, np.nanmedian(data_rows, axis=0)] if has_keyword else statistics
    )
    tolerance = 0.51 * _get_rounding_unit(row) + (0.01 if has_keyword else 0.002) * np.abs(expected)
    is_match = (np.abs(row - expected) <= tolerance)[:, is_finite]
    if has_keyword and 3 * is_match.any(axis=0).sum() >= 2 * is_finite.sum():
        return RowClass.SUMMARY
    if DISPERSION_PATTERN.fullmatch(name):
        return RowClass.DISPERSION
    scale = np.maximum(sd, np.abs(expected - mean))
    probabilities = np.fmin(1, 2 * tolerance / scale)[:, is_finite].prod(axis=1)
    probability = 1.0
    for index in np.flatnonzero(is_match.all(axis=1) & (len(data_rows) > 2)):
        # `probabilities` assumes independent columns, so require that no data row nearly matches.
        distances = np.abs(data_rows[-MAX_COMPARED_ROW_COUNT:] - expected[index]) / tolerance[index]
        if np.nanmax(distances[:, is_finite], axis=1, initial=0).min() >= MIN_ROW_DISTANCE:
            probability = min(probability, probabilities[index])
    is_unnamed = has_distinct_template and not name
    if has_distinct_template and probability < (1 if is_unnamed else SUMMARY_P_VALUE):
        return RowClass.SUMMARY
    if probability < (AMBIGUOUS_P_VALUE if has_distinct_template else SUMMARY_P_VALUE):
        return RowClass.AMBIGUOUS
    return RowClass.UNKNOWN if has_distinct_template else RowClass.DATA


def _get_rounding_unit(row: np.ndarray) -> np.ndarray:
    """Return the place value of each number's last digit, such as 0.01 for 1.25."""
    units = 10.0 ** -np.arange(10)[:, None]
    is_multiple = np.abs(row / units - np.round(row / units)) < 1e-6
    return np.where(is_multiple, units, 0).max(axis=0)
