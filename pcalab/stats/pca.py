"""Principal component analysis of a table, or of a covariance matrix."""

from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import EPSILON, center_columns
from pcalab.stats.decomposition import compute_signs, compute_svd
from pcalab.stats.result import PCA, Components, get_component_names
from pcalab.validation.matching import align_to_samples, find_argument_columns, match_names
from pcalab.validation.measurements import Missing, Table, to_dataframe, validate_measurements
from pcalab.validation.parameters import validate_integer


def pca(
    table: Table,
    scale: bool = False,
    n_components: int | None = None,
    weights: Any = None,
    missing: Missing = "error",
) -> PCA:
    """Find the directions of greatest variance in a table with one row for each sample.

    Args:
        table: its numeric columns are centred and analysed. The others are kept as `metadata`.
        scale: also divide each column by its standard deviation, excluding constant columns.
        n_components: the maximum number to compute. By default, all with nonzero variance.
        weights: how often each row was observed: a column name, a Series or a list.
        missing: for a missing value, raise an "error", "drop" its sample, or impute its column's
            "mean" or "half_minimum": half the smallest positive value, for unlogged values below
            a detection limit. Zeros are not missing. Columns with no values are excluded.

    Returns:
        The fit, with `scores`, `loadings`, `variances` and `explained`.

    Raises:
        DataError: for fewer than two samples, no variation, or an invalid cell or argument.

    >>> table = pd.DataFrame({"length": [1, 2, 3], "width": [2, 4, 6]})
    >>> pca(table).variances.round(6).to_dict()
    {'PC1': 5.0}
    """
    # 1. Validate the table and the weights.
    if n_components is not None:
        validate_integer("n_components", n_components, minimum=1)
    frame = drop_uncorrected_variables(to_dataframe(table))
    weight_series = None if weights is None else _validate_weights(weights, frame)
    frequencies = None if weight_series is None else weight_series.to_numpy()
    measurements = validate_measurements(
        frame, find_argument_columns(frame, weights), missing, frequencies
    )
    if weight_series is not None:
        weight_series = weight_series.loc[measurements.samples]
        frequencies = weight_series.to_numpy()
    sample_count = (
        len(measurements.samples) if frequencies is None else int(np.count_nonzero(frequencies))
    )
    if sample_count < 2:
        raise DataError(f"PCA needs at least two samples, one in each row. Found {sample_count}.")
    degrees_of_freedom = (sample_count if frequencies is None else frequencies.sum()) - 1
    if degrees_of_freedom <= 0:
        raise DataError("weights are frequencies, so their sum must be above 1. Pass the counts.")

    # 2. Centre the columns, and standardise them if `scale`.
    cached_means = measurements.means if frequencies is None else None
    values, means, variances = center_columns(measurements.values, frequencies, means=cached_means)
    is_varying = variances > 0
    max_rank = min(sample_count - 1, int(np.count_nonzero(is_varying)))
    if max_rank == 0:
        raise DataError(f"Every column is constant ({format_names(measurements.variables)}).")
    variables, constants, scales = measurements.variables, pd.Series(means[:0]), np.ones(len(means))
    if scale:
        if not is_varying.all():
            constants = pd.Series(means[~is_varying], index=variables[~is_varying])
            values, variables = values[:, is_varying], variables[is_varying]
            means, variances = means[is_varying], variances[is_varying]
        scales, variances = np.sqrt(variances), np.ones(len(variances))
        values /= scales

    # 3. Compute the SVD, truncated to `n_components`.
    n_components = min(max_rank, n_components or max_rank)
    has_all_components = n_components == max_rank and frequencies is None
    squared_distances = None if has_all_components else np.einsum("ij,ij->i", values, values)
    mean_norm = np.linalg.norm((means / scales)[variances > 0])
    rounding_error = EPSILON * np.sqrt(degrees_of_freedom) * mean_norm
    svd = compute_svd(values, n_components, frequencies, rounding_error)

    # 4. Attach the sample, variable and component names.
    component_names = get_component_names(len(svd.singular_values))
    return PCA(
        loadings=pd.DataFrame(svd.loadings, variables, component_names, copy=False),
        scores=pd.DataFrame(svd.scores, measurements.samples, component_names, copy=False),
        variances=pd.Series(
            svd.singular_values**2 / degrees_of_freedom, component_names, name="variance"
        ),
        variable_variances=pd.Series(variances, variables, copy=False),
        means=pd.Series(means, variables, copy=False),
        scales=pd.Series(scales, variables, copy=False),
        scaled=bool(scale),
        metadata=measurements.metadata,
        constants=constants,
        weights=weight_series,
        missing=missing,
        dropped=measurements.dropped,
        filled=measurements.filled,
        notes=measurements.notes,
        simulated=measurements.simulated,
        _squared_distances=squared_distances,
    )


def pca_from_covariance(matrix: Table) -> Components:
    """Find the components of a covariance or correlation matrix.

    Args:
        matrix: square and symmetric. Labelled rows are matched to the columns by name.

    Returns:
        The loadings and variances. There are no scores.

    Raises:
        DataError: if `matrix` is not square, symmetric and positive semidefinite.

    >>> pca_from_covariance([[1, 0.8], [0.8, 1]]).variances.round(6).tolist()
    [1.8, 0.2]
    """
    measurements = validate_measurements(matrix)
    covariance, variables = measurements.values, measurements.variables
    if covariance.shape[0] != covariance.shape[1]:
        raise DataError(
            f"A covariance matrix is square, but matrix has shape {covariance.shape}. "
            "For a table of samples, use pca."
        )
    if not any(isinstance(axis, pd.RangeIndex) for axis in (measurements.samples, variables)):
        covariance = covariance[match_names(measurements.samples, variables, "matrix", "variable")]
    standard_deviations = np.sqrt(np.abs(np.diag(covariance)))
    tolerances = 1e-6 * np.outer(standard_deviations, standard_deviations)
    is_asymmetric = np.abs(covariance - covariance.T) > tolerances
    if is_asymmetric.any():
        row, column = variables[np.argwhere(is_asymmetric)[0]]
        raise DataError(
            f"A covariance matrix is symmetric, but row '{row}', column '{column}' differs "
            f"from row '{column}', column '{row}'. Correct one of the two."
        )
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    # Rounding in a published matrix can make a zero eigenvalue slightly negative.
    if eigenvalues[-1] <= 0 or eigenvalues[0] < -0.01 * eigenvalues[-1]:
        raise DataError(
            f"matrix is not a covariance matrix: it has an eigenvalue of {eigenvalues[0]:.3g}, "
            "and a variance must be positive. Look for a mistyped entry."
        )
    rank_tolerance = len(eigenvalues) * EPSILON * eigenvalues[-1]
    positive_indices = np.flatnonzero(eigenvalues > rank_tolerance)[::-1]
    loadings = eigenvectors[:, positive_indices]
    component_names = get_component_names(len(positive_indices))
    return Components(
        loadings=pd.DataFrame(loadings * compute_signs(loadings), variables, component_names),
        variances=pd.Series(eigenvalues[positive_indices], component_names, name="variance"),
        variable_variances=pd.Series(np.diag(covariance), variables, copy=True),
        simulated=measurements.simulated,
        notes=measurements.notes,
    )


def drop_uncorrected_variables(frame: pd.DataFrame) -> pd.DataFrame:
    """Exclude the variables that `combat` could not correct, and record that in the notes.

    They retain their full batch effect, so they would form a separate component.
    """
    if "uncorrected" not in frame.attrs:
        return frame
    is_uncorrected = frame.columns.isin(frame.attrs["uncorrected"])
    result = frame.loc[:, ~is_uncorrected]
    del result.attrs["uncorrected"]
    if is_uncorrected.any():
        result.attrs["notes"] = [
            *frame.attrs.get("notes", ()),
            f"Variables excluded because ComBat could not correct them ({is_uncorrected.sum():,}): "
            f"{format_names(frame.columns[is_uncorrected])}.",
        ]
    return result


def _validate_weights(weights: Any, frame: pd.DataFrame) -> pd.Series:
    aligned_weights = align_to_samples(weights, frame, "weights")
    numbers = pd.to_numeric(aligned_weights.astype(object), errors="coerce").astype(float)
    if (is_invalid := ~(np.isfinite(numbers) & (numbers >= 0))).any():
        raise DataError(
            f"The weight of sample '{aligned_weights.index[is_invalid][0]}' is "
            f"'{aligned_weights[is_invalid].iloc[0]}'. weights must be finite and non-negative."
        )
    return numbers
