"""ComBat, the empirical Bayes batch correction of Johnson, Li & Rabinovic (2007).

It estimates a location and a scale effect for each variable in each batch, and removes them.
A small batch estimates them poorly, so each is shrunk towards the batch's mean effect over all
variables. Details that the paper does not specify follow R's sva package.
"""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.batches import BatchFit, fit_batch_means
from pcalab.stats.covariates import align_covariates, build_design
from pcalab.stats.normalization import is_count_table
from pcalab.validation.groups import Groups, validate_groups
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements

MAX_BALANCED_R_SQUARED = 0.1  # the R² on batch of a covariate that is split about 2:1 and 1:2
BLOCK_CELL_COUNT = 30_000  # 240 kB of float64, which fits in the CPU cache.
MIN_ROW_LOOP_WIDTH = 2000  # From this width, per-row views are faster than block copies.
CONVERGENCE_TOLERANCE = 1e-6
ITERATIONS_PER_CHECK = 5  # Testing CONVERGENCE_TOLERANCE takes longer than one iteration.


def combat(
    table: Table,
    batch: Any,
    covariates: Any = None,
    reference: Hashable | None = None,
    mean_only: bool = False,
) -> pd.DataFrame:
    """Remove the differences between batches in each variable's mean and variance.

    Args:
        table: roughly normal values, such as log intensities, with one row for each sample.
        batch: a column name, a Series or dict (matched by sample name), or a list.
        covariates: effects to preserve: column names, a Series or a DataFrame. Text and
            categories are groups, and numbers are linear trends. Including one that is
            unbalanced across the batches exaggerates its effect, and a warning says so.
        reference: a batch to leave unchanged, and to adjust the others to.
        mean_only: adjust the means, but not the variances.

    Returns:
        A table with the same labels, metadata columns and attrs. A variable that is constant
        within any batch is unchanged, and a warning names it. If it differs between batches, it
        is listed in `attrs["uncorrected"]`, and a PCA of the result excludes it.

    Raises:
        DataError: for raw counts, a missing value or label, a covariate that is confounded with
            batch, or a batch too small for its variance to be estimated.

    >>> table = np.random.default_rng(0).normal(size=(8, 5000))
    >>> table[4:] += 3  # an offset in the second batch
    >>> batch = [1, 1, 1, 1, 2, 2, 2, 2]
    >>> combat(table, batch).mean(axis="columns").groupby(batch).mean().round(1).tolist()
    [1.5, 1.5]
    """
    frame = to_dataframe(table)
    groups = validate_groups(batch, frame)
    reference_index = _find_reference_index(reference, groups)
    covariate_columns = align_covariates(covariates, frame)
    measurements = validate_measurements(frame, find_argument_columns(frame, batch, covariates))
    if is_count_table(measurements.values):
        raise DataError(
            "table holds raw counts, but ComBat assumes roughly normal values and would return "
            "negative counts. Normalise first: combat(normalize_counts(table), batch)."
        )
    design, batch_r_squared = build_design(covariate_columns, groups)
    _validate_degrees_of_freedom(design, groups, reference_index, mean_only)

    fit = fit_batch_means(measurements.values, groups)
    is_varying = (fit.sums_of_squares > 0)[groups.sizes > 1].all(axis=0)
    # The batches from which the grand means and pooled variances are estimated.
    pooled_batches = (
        slice(None) if reference_index is None else slice(reference_index, reference_index + 1)
    )
    initial_ss = fit.sums_of_squares[pooled_batches].sum(axis=0)
    coefficients = _regress_out_covariates(design, fit, groups)
    residual_ss = fit.sums_of_squares[pooled_batches].sum(axis=0)
    # Exclude the variables that the covariates fit exactly: their residual variance is zero.
    is_varying &= residual_ss > 1e-20 * initial_ss
    if is_varying.sum() < 2:
        raise DataError(
            "ComBat pools information across variables, and needs at least two that vary within "
            f"every batch. Found {is_varying.sum()}. Use center_batches instead."
        )
    pooled_sizes = groups.sizes[pooled_batches]
    grand_means = pooled_sizes @ fit.means[pooled_batches] / pooled_sizes.sum()
    pooled_variances = residual_ss / pooled_sizes.sum()
    corrected_values = _remove_batch_effects(
        fit, groups, grand_means, pooled_variances, is_varying, reference_index, mean_only
    )
    if len(coefficients):
        corrected_values += design @ coefficients
    if reference_index is not None:
        is_reference = groups.codes == reference_index
        np.copyto(corrected_values, measurements.values, where=is_reference[:, None])
    uncorrected_variables = []
    if not is_varying.all():
        np.copyto(corrected_values, measurements.values, where=~is_varying)
        has_batch_effect = ~np.isclose(fit.means, grand_means, rtol=1e-9, atol=0).all(axis=0)
        uncorrected_variables = measurements.variables[~is_varying & has_batch_effect].tolist()
        warnings.warn(
            f"ComBat left {format_names(measurements.variables[~is_varying])} unchanged: no "
            "variation within some batch, or none beyond that of the covariates. A PCA of the "
            "result excludes those that differ between batches.",
            stacklevel=2,
        )
    unbalanced_names = [
        name for name, r_squared in batch_r_squared.items() if r_squared > MAX_BALANCED_R_SQUARED
    ]
    if unbalanced_names:
        warnings.warn(
            f"The design is unbalanced: the batches differ in {format_names(unbalanced_names)}. "
            "Including such a covariate exaggerates its effect, even in pure noise. To test that "
            "effect, use the uncorrected data, with batch in the model.",
            stacklevel=2,
        )
    covariate_clause = (
        f", with {format_names(batch_r_squared)} as covariates" if batch_r_squared else ""
    )
    note = f"Batch effects were removed with ComBat (Johnson et al. 2007){covariate_clause}."
    result = measurements.to_dataframe(corrected_values, [note])
    if uncorrected_variables:
        previous_variables = measurements.attrs.get("uncorrected", ())
        result.attrs["uncorrected"] = [*previous_variables, *uncorrected_variables]
    return result


def _regress_out_covariates(design: np.ndarray, fit: BatchFit, groups: Groups) -> np.ndarray:
    """Estimate the covariates' coefficients within batches, and update `fit` in place."""
    residuals, means, sums_of_squares = fit
    if not design.size:
        return np.empty((0, residuals.shape[1]))
    design_means = groups.compute_means(design)
    centered_design = design - design_means[groups.codes]
    coefficients = np.linalg.pinv(centered_design) @ residuals
    residuals -= centered_design @ coefficients
    means -= design_means @ coefficients
    for batch_index, rows in enumerate(groups.rows):
        block = residuals[rows]
        sums_of_squares[batch_index] = np.einsum("ij,ij->j", block, block)
    return coefficients


def _remove_batch_effects(
    fit: BatchFit,
    groups: Groups,
    grand_means: np.ndarray,
    variances: np.ndarray,
    is_varying: np.ndarray,
    reference_index: int | None,
    mean_only: bool,
) -> np.ndarray:
    """Remove each batch's location and scale effects. The result overwrites `fit.residuals`."""
    columns = slice(None) if is_varying.all() else is_varying
    variable_count = len(is_varying)
    grand_means, variances = grand_means[columns], variances[columns]
    standard_deviations = np.sqrt(variances)
    scale_factors, offsets = np.ones(variable_count), np.zeros(variable_count)
    block_size = max(1, BLOCK_CELL_COUNT // variable_count)
    for batch_index, rows in enumerate(groups.rows):
        if batch_index == reference_index:
            continue
        raw_locations = (fit.means[batch_index, columns] - grand_means) / standard_deviations
        if mean_only:
            # As in sva, this shrinkage uses n = 1 instead of len(rows).
            shrinkage = (raw_locations - raw_locations.mean()) / (raw_locations.var(ddof=1) + 1)
            locations = raw_locations - shrinkage
        else:
            sums_of_squares = fit.sums_of_squares[batch_index, columns] / variances
            locations, batch_variances = _estimate_posteriors(
                raw_locations, sums_of_squares, len(rows)
            )
            scale_factors[columns] = 1 / np.sqrt(batch_variances)
        residual_locations = (raw_locations - locations) * standard_deviations
        offsets[columns] = grand_means + residual_locations * scale_factors[columns]
        # A single row index gives a view; an array of indices gives a copy.
        row_blocks = (
            rows
            if variable_count >= MIN_ROW_LOOP_WIDTH
            else np.split(rows, range(block_size, len(rows), block_size))
        )
        for block_rows in row_blocks:
            block = fit.residuals[block_rows]
            block *= scale_factors
            block += offsets
            fit.residuals[block_rows] = block
    return fit.residuals


def _estimate_posteriors(
    means: np.ndarray, sums_of_squares: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """Estimate one batch's locations and variances (the paper's γ* and δ*²), in standard units.

    Each depends on the other, so they are solved by fixed-point iteration. The sufficient
    statistics are each variable's mean over the batch's `n` samples, and its sum of squares.
    """
    variances = sums_of_squares / (n - 1)
    # An inverse gamma prior with these moments, rearranged to allow a prior variance of zero.
    prior_mean, prior_variance = variances.mean(), variances.var(ddof=1)
    weight = prior_variance / (prior_variance * (n + 2) + 2 * prior_mean**2)
    intercepts = weight * sums_of_squares + (1 - weight * n) * prior_mean
    centered_means, precision_ratio = means - means.mean(), n * means.var(ddof=1)
    slopes = weight * n * centered_means**2
    # Each sequence is monotonic and bounded, so it converges. Converged variables are removed.
    active_indices, estimates = np.arange(len(means)), variances
    while active_indices.size:
        for _ in range(ITERATIONS_PER_CHECK):
            previous_estimates, estimates = estimates, estimates / (precision_ratio + estimates)
            estimates *= estimates  # in place, to avoid three temporary arrays
            estimates *= slopes
            estimates += intercepts
        changes = np.abs(estimates - previous_estimates)
        unconverged_indices = np.flatnonzero(changes > CONVERGENCE_TOLERANCE * estimates)
        variances[active_indices] = estimates
        active_indices = active_indices[unconverged_indices]
        estimates = estimates[unconverged_indices]
        slopes, intercepts = slopes[unconverged_indices], intercepts[unconverged_indices]
    return means - centered_means * variances / (precision_ratio + variances), variances


def _find_reference_index(reference: Hashable | None, groups: Groups) -> int | None:
    if reference is None:
        return None
    for index, name in enumerate(groups.names):
        if str(name) == str(reference) or (np.isscalar(reference) and name == reference):
            return index
    names = format_names(groups.names, max_count=20)
    raise DataError(f"reference={reference!r} is not a batch. Choose one of {names}.")


def _validate_degrees_of_freedom(
    design: np.ndarray, groups: Groups, reference_index: int | None, mean_only: bool
) -> None:
    """Reject a batch whose variance is needed but has no residual degrees of freedom."""
    basis = np.linalg.qr(design - groups.compute_means(design)[groups.codes]).Q
    degrees_of_freedom = groups.sizes - 1 - np.bincount(groups.codes, (basis**2).sum(axis=1))
    if degrees_of_freedom.sum() < 1e-6:
        raise DataError("batch and covariates fit every sample exactly. Pass fewer covariates.")
    for batch_index in np.flatnonzero(degrees_of_freedom < 1e-6):
        name, size = groups.names[batch_index], groups.sizes[batch_index]
        cause = "only one sample" if size == 1 else "too few samples for these covariates"
        if batch_index == reference_index:
            hint = "Choose another reference, and pass mean_only=True."
        elif not mean_only:
            hint = "Pass mean_only=True to correct only the means, or remove the batch."
        else:
            continue
        raise DataError(f"Batch '{name}' has {cause}, so its variance is unknown. {hint}")
