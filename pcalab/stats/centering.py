"""Centre the columns of a table, treating variation at rounding-error level as zero."""

from typing import NamedTuple

import numpy as np

from pcalab.errors import DataError

EPSILON = float(np.finfo(float).eps)


class CenteredColumns(NamedTuple):
    """A centred table, with each column's mean and variance."""

    values: np.ndarray
    means: np.ndarray
    variances: np.ndarray


def center_columns(
    values: np.ndarray,
    weights: np.ndarray | None = None,
    *,
    means: np.ndarray | None = None,
    in_place: bool = False,
) -> CenteredColumns:
    """Subtract each column's mean. A column that varies only by rounding error becomes zero.

    Args:
        values: samples × variables.
        weights: frequency weights of the samples.
        means: the column means, if they are already known.
        in_place: overwrite `values`.

    Raises:
        DataError: if the variances overflow.

    >>> center_columns(np.array([[1, 0.3], [3, 0.1 + 0.2]])).variances.tolist()
    [2.0, 0.0]
    """
    if means is None:
        means = _compute_means(values, weights)
    centered_values = np.subtract(values, means, out=values if in_place else None)
    variances = _compute_variances(centered_values, weights)
    if not np.isfinite(variances.sum()):
        raise DataError("The values are too large to square. Express them in a larger unit.")

    # If sd <= 1e-6 * |mean|, the mean's rounding error biases the variance, so centre again.
    near_constant_columns = np.flatnonzero(np.sqrt(variances) <= 1e-6 * np.abs(means))
    if near_constant_columns.size:
        recentered_values = centered_values[:, near_constant_columns]
        recentered_values -= _compute_means(recentered_values, weights)
        standard_deviations = np.sqrt(_compute_variances(recentered_values, weights))
        is_constant = standard_deviations <= 8 * EPSILON * np.abs(means[near_constant_columns])
        recentered_values[:, is_constant] = 0
        centered_values[:, near_constant_columns] = recentered_values
        variances[near_constant_columns] = _compute_variances(recentered_values, weights)
    return CenteredColumns(centered_values, means, variances)


def _compute_means(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    weights = np.ones(len(values)) if weights is None else weights
    return (weights / weights.sum()) @ values


def _compute_variances(centered_values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    if weights is None:
        return np.einsum("ij,ij->j", centered_values, centered_values) / (len(centered_values) - 1)
    return np.einsum("i,ij,ij->j", weights, centered_values, centered_values) / (weights.sum() - 1)
