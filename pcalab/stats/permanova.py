"""Permutational multivariate analysis of variance (Anderson 2001), on Euclidean distances."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import center_columns
from pcalab.stats.covariates import align_covariates, encode_covariate, encode_groups
from pcalab.stats.dsc import CHUNK_CELL_COUNT, MAX_PERMUTATIONS, reduce_dimensions
from pcalab.stats.pca import drop_uncorrected_variables
from pcalab.validation.groups import to_categorical_or_float, validate_groups
from pcalab.validation.labels import is_label_column
from pcalab.validation.matching import align_to_samples, find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements
from pcalab.validation.parameters import validate_integer


@dataclass(frozen=True, eq=False, repr=False)
class PermanovaResult:
    """The result of `permanova`.

    Attributes:
        r_squared: the proportion of the total variance that the group adds to the covariates.
        f_statistic: the pseudo-F ratio.
        p_value: the proportion of `permuted_f` that are at least `f_statistic`.
        min_p_value: the p-value that an arbitrarily large effect would have with these
            permutations. For three samples against three, it is 0.1.
        permuted_f: the pseudo-F of each permutation, including the observed arrangement.
        exact: whether `permuted_f` covers every distinct permutation.
        covariates: the names of the covariates.
        is_trend: whether the group is continuous, and so was tested as a linear trend.
    """

    r_squared: float
    f_statistic: float
    p_value: float
    min_p_value: float
    permuted_f: np.ndarray
    exact: bool
    covariates: tuple[Hashable, ...]
    simulated: bool
    is_trend: bool

    def __repr__(self) -> str:
        permutation_count = len(self.permuted_f)
        count_text = f"all {permutation_count:,}" if self.exact else f"{permutation_count - 1:,}"
        covariate_clause = f" after {format_names(self.covariates)}" if self.covariates else ""
        title = "PERMANOVA" + " of a linear trend" * self.is_trend + covariate_clause
        return "Simulated data. " * self.simulated + (
            f"{title}: R² = {self.r_squared:.3f}, F = {self.f_statistic:.4g}, "
            f"p = {self.p_value:.3g} ({count_text} permutations; smallest possible p "
            f"{self.min_p_value:.3g})"
        )


def permanova(
    table: Table,
    group: Any,
    covariates: Any = None,
    strata: Any = None,
    permutations: int = 999,
    seed: int = 0,
) -> PermanovaResult:
    """Test whether the groups' centroids differ, over all variables at once.

    With groups of unequal size, a difference in spread alone can also give a small p-value.

    Args:
        table: samples in rows, such as normalised counts or `fit.scores`. It is not scaled.
        group: a column name, a Series or dict (matched by sample name), or a list. Numbers that a
            figure would draw as a gradient are tested as a linear trend, not as labels.
        covariates: effects to fit before the group, such as batch: column names, a Series or a
            DataFrame. Their residuals are permuted (Freedman & Lane 1983). Integers that
            samples share, such as batch or pair numbers, are labels; other numbers are trends.
        strata: labels of pairs or blocks, given like `group`. Samples are permuted only within
            each. As in vegan, strata do not change R² or F; pass them as covariates too for that.
        permutations: the number of random permutations. If the design has no more distinct
            permutations than this, all are enumerated and the p-value is exact.
        seed: the random seed.

    Returns:
        The `r_squared`, `f_statistic`, `p_value` and `min_p_value`.

    Raises:
        DataError: for a missing value or label, or a group that is confounded with the
            covariates or strata.

    >>> permanova([[1], [2], [3], [7], [8], [9]], list("aaabbb"))
    PERMANOVA: R² = 0.931, F = 54, p = 0.1 (all 20 permutations; smallest possible p 0.1)
    """
    permutations = validate_integer("permutations", permutations, 1, MAX_PERMUTATIONS)
    rng = np.random.default_rng(validate_integer("seed", seed))
    frame = drop_uncorrected_variables(to_dataframe(table))
    group_column = align_to_samples(group, frame, "group")
    if is_trend := isinstance(to_categorical_or_float(group_column), np.ndarray):
        group_matrix = encode_covariate(group_column.infer_objects())
        if not group_matrix.size:
            raise DataError("group has only one value. It needs at least two.")
        group_matrix = group_matrix / np.linalg.norm(group_matrix)
        group_codes = np.unique(group_matrix[:, 0], return_inverse=True)[1]
    else:
        group_codes = validate_groups(group_column, frame, "group").codes
        group_matrix = encode_groups(group_codes)
    strata_codes = _validate_strata(strata, frame, group_codes)
    covariate_columns = align_covariates(covariates, frame)
    measurements = validate_measurements(
        frame, find_argument_columns(frame, group, covariates, strata)
    )
    covariate_matrix = _encode_covariates(covariate_columns, len(frame))
    covariate_basis, group_basis = _build_bases(covariate_matrix, group_matrix)
    group_df = group_basis.shape[1]
    residual_df = len(frame) - 1 - covariate_basis.shape[1] - group_df
    if residual_df < 1:
        raise DataError("group and covariates fit every sample exactly. Pass fewer covariates.")

    points = reduce_dimensions(center_columns(measurements.values, means=measurements.means).values)
    squared_norms = np.einsum("ij,ij->i", points, points)
    residuals = points - covariate_basis @ (covariate_basis.T @ points)
    total_ss = squared_norms.sum()
    residual_ss = np.einsum("ij,ij->", residuals, residuals)
    if residual_ss <= 1e-14 * total_ss:
        raise DataError("table is constant, or the covariates explain all of its variance.")

    # Sorting makes the strata contiguous, and the result independent of the row order.
    row_order = np.lexsort((squared_norms, strata_codes))
    design = np.column_stack([group_codes, covariate_matrix])
    # Samples with equal design rows are interchangeable: each is represented by the first.
    _, first_rows, row_codes = np.unique(design, axis=0, return_index=True, return_inverse=True)
    blocks = np.split(first_rows[row_codes[row_order]], np.cumsum(np.bincount(strata_codes))[:-1])
    is_exact = sum(map(_compute_log_permutation_count, blocks)) < math.log(permutations + 1.5)
    basis = np.hstack([group_basis, covariate_basis])
    targets = np.hstack([group_basis, residuals])[row_order]
    chunk_size = max(1, CHUNK_CELL_COUNT // basis.size)
    chunks = _generate_permutations(blocks, is_exact, permutations, chunk_size, rng)
    overlap, group_ss, model_ss = np.hstack(
        [_compute_sums_of_squares(basis, rows, targets, group_df) for rows in chunks]
    )

    error_ss = np.maximum(residual_ss - model_ss, 1e-14 * total_ss)
    f_values = (group_ss / group_df) / (error_ss / residual_df)
    is_equivalent = overlap > group_df - 1e-9
    is_extreme = is_equivalent | (f_values >= f_values[0] * (1 - 1e-9))
    return PermanovaResult(
        r_squared=float(group_ss[0] / total_ss),
        f_statistic=float(f_values[0]),
        p_value=float(is_extreme.mean()),
        min_p_value=float(is_equivalent.mean()),
        permuted_f=f_values,
        exact=is_exact,
        covariates=tuple(column.name for column in covariate_columns),
        simulated=measurements.simulated,
        is_trend=is_trend,
    )


def _validate_strata(strata: Any, frame: pd.DataFrame, group_codes: np.ndarray) -> np.ndarray:
    """Return each sample's stratum code."""
    if strata is None:
        return np.zeros(len(frame), dtype=int)
    groups = validate_groups(strata, frame, "strata")
    if not any(np.ptp(group_codes[rows]) for rows in groups.rows):
        raise DataError(
            "group is constant within each of the strata, so no permutation can change it. "
            "Average the samples of each stratum, and test those means without strata."
        )
    return groups.codes


def _encode_covariates(covariates: list[pd.Series], sample_count: int) -> np.ndarray:
    """Return centred design columns of length 1."""
    matrix = np.empty((sample_count, 0))
    for covariate in covariates:
        design_columns = encode_covariate(covariate)
        if covariate.dtype.kind in "iuf":
            numbers = covariate.to_numpy(float)
            # Integer pair or subject IDs can have more levels than is_label_column accepts.
            is_replicated = (numbers % 1 == 0).all() and covariate.duplicated(keep=False).all()
            if is_replicated or is_label_column(numbers):
                design_columns = encode_covariate(covariate.astype("category"))
        matrix = np.hstack([matrix, design_columns])
    return matrix / np.linalg.norm(matrix, axis=0)


def _build_bases(covariates: np.ndarray, group_matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return orthonormal bases for the covariates, and for `group_matrix` adjusted for them."""
    covariate_basis = _compute_orthonormal_basis(covariates)
    adjusted_matrix = group_matrix - covariate_basis @ (covariate_basis.T @ group_matrix)
    group_basis = _compute_orthonormal_basis(adjusted_matrix)
    if not group_basis.size:
        raise DataError(
            "group is confounded with covariates: no test can separate their effects. "
            "That needs samples of different groups with the same covariate values."
        )
    return covariate_basis, group_basis


def _compute_orthonormal_basis(matrix: np.ndarray) -> np.ndarray:
    svd = np.linalg.svd(matrix, full_matrices=False)
    return svd.U[:, svd.S > 1e-7]


def _compute_sums_of_squares(
    basis: np.ndarray, rows: np.ndarray, targets: np.ndarray, group_df: int
) -> np.ndarray:
    """Project `targets` on each permutation of `basis`. In both, the group's columns come first.

    Returns three rows, with a column for each row of `rows`: the overlap of the permuted group
    space with the observed one (at most `group_df`), the group's sum of squares, and the model's.
    """
    permuted_basis = basis.T[:, rows].reshape(-1, len(targets))
    squared_projections = np.square(permuted_basis @ targets).reshape(basis.shape[1], len(rows), -1)
    explained_ss = squared_projections[:, :, group_df:].sum(axis=2)
    overlap = squared_projections[:group_df, :, :group_df].sum(axis=(0, 2))
    return np.array([overlap, explained_ss[:group_df].sum(axis=0), explained_ss.sum(axis=0)])


def _generate_permutations(
    blocks: list[np.ndarray],
    is_exact: bool,
    permutation_count: int,
    chunk_size: int,
    rng: np.random.Generator,
) -> Iterator[np.ndarray]:
    """Yield chunks of within-block permutations, one in each row. The identity comes first."""
    identity = np.concatenate(blocks)
    yield identity[None]
    if is_exact:
        block_permutations = product(*map(_enumerate_permutations, blocks))
        rows = np.array(list(map(np.concatenate, block_permutations)))
        rows = rows[(rows != identity).any(axis=1)]
        yield from np.split(rows, range(chunk_size, len(rows), chunk_size))
        return
    for start in range(0, permutation_count, chunk_size):
        shape = (min(chunk_size, permutation_count - start), 1)
        yield np.hstack([rng.permuted(np.tile(block, shape), axis=1) for block in blocks])


def _enumerate_permutations(values: np.ndarray) -> list[np.ndarray]:
    """List the distinct permutations of a multiset."""
    remaining_values = values[values != values[0]]
    if not remaining_values.size:
        return [values]
    permutations = []
    for indices, permutation in product(
        combinations(range(len(values)), len(remaining_values)),
        _enumerate_permutations(remaining_values),
    ):
        permutations.append(np.full_like(values, values[0]))
        permutations[-1][list(indices)] = permutation
    return permutations


def _compute_log_permutation_count(values: np.ndarray) -> float:
    """Return the log of the number of distinct permutations of a multiset."""
    multiplicities = np.unique_counts(values).counts
    return math.lgamma(len(values) + 1) - sum(map(math.lgamma, multiplicities + 1))
