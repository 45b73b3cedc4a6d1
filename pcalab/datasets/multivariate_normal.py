"""Simulated samples from multivariate normal distributions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pcalab.datasets.simulation import make_labels, mark_simulated
from pcalab.errors import DataError
from pcalab.validation.limits import validate_shape
from pcalab.validation.matching import match_names
from pcalab.validation.measurements import Table, validate_measurements
from pcalab.validation.parameters import validate_integer, validate_number


def simulate_cloud(
    covariance: Table,
    n: int = 100,
    seed: int = 0,
    means: Any = 0.0,
    names: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Draw samples whose sample covariance (divisor n - 1) and means are exactly those given.

    Args:
        covariance: A symmetric, positive semidefinite matrix.
        n: The number of samples, which must exceed the number of variables.
        seed: The random seed. For a fixed seed, the result is continuous in `covariance`.
        means: One number for all the variables, a list, or a Series or dict matched by name.
        names: The variable names. By default, the labels of `covariance`, or x1, x2, ...

    Returns:
        A table of samples × variables.

    Raises:
        DataError: `covariance` is invalid, `n` is too small, or `means` or `names` does not match.

    >>> cloud = simulate_cloud([[4, 3], [3, 9]], n=20, names=["a", "b"])
    >>> cloud.cov().round(9).to_numpy().tolist()
    [[4.0, 3.0], [3.0, 9.0]]
    """
    measurements = validate_measurements(covariance)
    matrix, variables = measurements.values, measurements.variables
    if isinstance(variables, pd.RangeIndex):
        variables = make_labels("x", len(variables))
    elif not isinstance(measurements.samples, pd.RangeIndex):
        matrix = matrix[match_names(measurements.samples, variables, "covariance", "variable")]
    covariance_factor = _factor_covariance(matrix)
    variables = variables if names is None else pd.Index(names)
    if isinstance(means, pd.Series | dict):
        means = pd.Series(means)
        means = means.iloc[match_names(means.index, variables, "means", "variable")]
    variable_count = len(matrix)
    if len(variables) != variable_count or np.shape(means) not in [(), (variable_count,)]:
        raise DataError(
            f"names and means need one entry for each of the {variable_count} variables."
        )
    validate_integer("n", n, variable_count + 1)

    standard_normals = _draw_standard_normals(n, variable_count, seed)
    # Whiten the sample, so that its covariance is exactly the identity, and then transform it.
    u, _, vt = np.linalg.svd(standard_normals - standard_normals.mean(axis=0), full_matrices=False)
    values = np.sqrt(n - 1) * u @ vt @ covariance_factor + np.asarray(means, dtype=float)
    return mark_simulated(pd.DataFrame(values, pd.RangeIndex(1, n + 1, name="sample"), variables))


def simulate_blocks(
    sizes: Sequence[int] = (8, 2),
    within: float = 0.8,
    between: float = 0.2,
    n: int = 100,
    seed: int = 0,
) -> pd.DataFrame:
    """Draw standard normal variables whose population correlations are `block_correlations`.

    Args:
        sizes, within, between: As for `block_correlations`.
        n: The number of samples.
        seed: The random seed. For a fixed seed, a larger `n` appends rows to the same ones.

    Returns:
        A table of samples × variables.

    Raises:
        DataError: A parameter is out of range, or the correlations are not positive semidefinite.

    >>> simulate_blocks().shape
    (100, 10)
    """
    correlations = block_correlations(sizes, within, between)
    validate_integer("n", n, 2)
    standard_normals = _draw_standard_normals(n, len(correlations), seed)
    values = standard_normals @ _factor_covariance(correlations.to_numpy())
    index = pd.RangeIndex(1, n + 1, name="sample")
    return mark_simulated(pd.DataFrame(values, index, correlations.columns))


def block_correlations(
    sizes: Sequence[int] = (8, 2), within: float = 0.8, between: float = 0.2
) -> pd.DataFrame:
    """Build the population correlation matrix of `simulate_blocks`.

    Args:
        sizes: The number of variables in each block.
        within: The correlation of two variables in the same block.
        between: The correlation of two variables in different blocks.

    Returns:
        A square table, labelled x1, x2, ...

    Raises:
        DataError: A parameter is out of range.

    >>> block_correlations((2, 1)).loc["x1"].tolist()
    [1.0, 0.8, 0.2]
    """
    validate_integer("len(sizes)", len(sizes), 1)
    for size in sizes:
        validate_integer("Each entry of sizes", size, 1)
    validate_number("within", within, -1, 1)
    validate_number("between", between, -1, 1)
    validate_shape(sum(sizes), sum(sizes))
    block_codes = np.repeat(np.arange(len(sizes)), sizes)
    matrix = np.where(block_codes[:, None] == block_codes, float(within), float(between))
    np.fill_diagonal(matrix, 1)
    labels = make_labels("x", len(block_codes))
    return mark_simulated(pd.DataFrame(matrix, labels, labels))


def _draw_standard_normals(row_count: int, column_count: int, seed: int) -> np.ndarray:
    validate_integer("seed", seed)
    validate_shape(row_count, column_count)
    return np.random.default_rng(seed).standard_normal((row_count, column_count))


def _factor_covariance(covariance: np.ndarray) -> np.ndarray:
    """Return a matrix F such that F.T @ F equals `covariance`, which may be singular."""
    if covariance.shape[0] != covariance.shape[1]:
        raise DataError(f"covariance must be square, but has shape {covariance.shape}.")
    # Decompose the correlation matrix, which stays well scaled when the units differ widely.
    standard_deviations = np.sqrt(np.abs(np.diag(covariance)))
    scales = np.where(standard_deviations > 0, standard_deviations, 1)
    correlations = covariance / np.outer(scales, scales)
    eigenvalues, eigenvectors = np.linalg.eigh(correlations)
    if eigenvalues[0] < -1e-9 or not np.allclose(correlations, correlations.T):
        raise DataError(
            "The covariance or correlation matrix must be symmetric and positive semidefinite. "
            "Check its symmetry, and reduce the magnitude of its off-diagonal entries."
        )
    return eigenvectors * np.sqrt(eigenvalues.clip(0)) @ eigenvectors.T * standard_deviations
