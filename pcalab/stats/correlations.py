"""Pearson correlations between samples (rows), computed over the variables."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import center_columns
from pcalab.validation.matching import match_names
from pcalab.validation.measurements import (
    Measurements,
    Table,
    split_columns,
    to_dataframe,
    validate_measurements,
)

MAX_SAMPLE_COUNT = 5_000  # limits the correlation matrix to 200 MB


class Agreement(NamedTuple):
    """Correlations between two tables: `paired` is the diagonal, `unpaired` the off-diagonal."""

    paired: pd.Series
    unpaired: np.ndarray
    simulated: bool


def sample_correlations(measurements: Measurements) -> np.ndarray:
    """Correlate each pair of rows.

    Args:
        measurements: a validated table.

    Returns:
        The samples × samples correlation matrix.

    Raises:
        DataError: a row is constant, or there are under three variables or over 5,000 samples.

    >>> sample_correlations(validate_measurements([[1, 2, 3], [9, 7, 5]])).round(6).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    unit_rows = _normalize_rows(measurements)
    return (unit_rows @ unit_rows.T).clip(-1, 1)


def agreement(before: Table, after: Table, missing: str = "error") -> Agreement:
    """Correlate each sample of `before` with each sample of `after`.

    Args:
        before, after: tables whose samples and variables are matched by name.
        missing: "error", or "pairwise" to correlate each pair on the variables that both have.

    Returns:
        The paired and unpaired correlations.

    Raises:
        DataError: the names do not match, or a correlation is undefined.

    >>> agreement([[1, 2, 3], [3, 1, 2]], [[2, 4, 6], [1, 2, 3]]).paired.round(6).tolist()
    [1.0, -0.5]
    """
    if missing not in ("error", "pairwise"):
        raise DataError(f'missing= must be "error" or "pairwise" here, not {missing!r}.')
    before, after = to_dataframe(before), to_dataframe(after)
    before_values, _ = split_columns(before)
    row_indices = match_names(after.index, before_values.index, "The second table")
    column_indices = match_names(after.columns, before_values.columns, "The second table", "column")
    aligned_table = after.iloc[row_indices, column_indices]
    after_values, non_numeric_table = split_columns(aligned_table)
    if len(non_numeric_table.columns):
        raise DataError(
            f"Column {format_names(non_numeric_table)} is not numeric in the second table."
        )
    if len(before_values) < 2:
        raise DataError("Comparing samples needs at least two, one in each row.")
    if missing == "pairwise":
        correlations = _compute_pairwise_correlations(before_values, after_values)
    else:
        x, y = (_normalize_rows(validate_measurements(table)) for table in (before, aligned_table))
        correlations = x @ y.T
    correlations = correlations.clip(-1, 1)
    return Agreement(
        pd.Series(correlations.diagonal(), before_values.index, name="correlation"),
        correlations[~np.eye(len(correlations), dtype=bool)],
        any(table.attrs.get("simulated") for table in (before, after)),
    )


def validate_sample_count(sample_count: int) -> None:
    """Raise `DataError` if `sample_count` exceeds the limit of the sample-level diagnostics."""
    if sample_count > MAX_SAMPLE_COUNT:
        raise DataError(
            f"This diagnostic takes at most {MAX_SAMPLE_COUNT:,} samples, and the table has "
            f"{sample_count:,} rows. Pass a subset, or use dsc, pca_plus or batch_boxes."
        )


def _normalize_rows(measurements: Measurements) -> np.ndarray:
    """Centre each row and scale it to unit length, so that dot products are correlations."""
    validate_sample_count(len(measurements.samples))
    if (variable_count := len(measurements.variables)) < 3:
        raise DataError(
            f"Correlating samples needs at least three variables. Found {variable_count}."
        )
    columns, _, variances = center_columns(measurements.values.T)
    if (is_constant := variances == 0).any():
        raise DataError(
            f"Sample {format_names(measurements.samples[is_constant])} has the same value for "
            "every variable, so its correlations are undefined. Remove it."
        )
    columns /= np.sqrt(variances * (len(columns) - 1))
    return columns.T


def _compute_pairwise_correlations(
    before_values: pd.DataFrame, after_values: pd.DataFrame
) -> np.ndarray:
    """Compute Pearson's r over pairwise-complete variables, as matrix products."""
    validate_sample_count(len(before_values))
    masked_tables = [
        np.ma.masked_invalid(table.to_numpy(float)) for table in (before_values, after_values)
    ]
    x, y = ((values - values.mean(axis=1, keepdims=True)).filled(0) for values in masked_tables)
    x_mask, y_mask = (1.0 - np.ma.getmaskarray(values) for values in masked_tables)
    n, sum_x, sum_y = x_mask @ y_mask.T, x @ y_mask.T, x_mask @ y.T
    x_squares, y_squares = n * (x**2 @ y_mask.T), n * (x_mask @ y.T**2)
    variance_x, variance_y = x_squares - sum_x**2, y_squares - sum_y**2
    is_undefined = (n < 3) | (variance_x <= 1e-12 * x_squares) | (variance_y <= 1e-12 * y_squares)
    if is_undefined.any():
        first_name, second_name = before_values.index[np.argwhere(is_undefined)[0]]
        raise DataError(
            f"Samples '{first_name}' and '{second_name}' share too few non-constant variables to "
            "be correlated. Remove the one with more missing values."
        )
    return (n * (x @ y.T) - sum_x * sum_y) / np.sqrt(variance_x * variance_y)
