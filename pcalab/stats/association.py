"""The proportion of each component's variance that each metadata column explains."""

from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.stats.centering import center_columns
from pcalab.stats.result import PCA
from pcalab.validation.groups import to_categorical_or_float
from pcalab.validation.matching import align_to_samples, find_argument_columns, join_metadata
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements


def r_squared(scores: PCA | Table, metadata: Any = None, adjusted: bool = False) -> pd.DataFrame:
    """Compute the proportion of each component's variance that each metadata column explains.

    Labels are fitted by their group means, and measurements by a straight line. Integers that
    many samples share, such as batches 1, 2 and 10, are labels.

    Args:
        scores: a fit, its scores, or any numeric table.
        metadata: a DataFrame or Series (matched by sample name), a list, or a column name.
            By default, the metadata columns of `scores`.
        adjusted: correct the null bias. With no effect, g groups of n samples explain
            (g - 1) / (n - 1) on average. Adjusted, that average is 0, and the maximum is still 1.

    Returns:
        Metadata columns × components. A sample with a missing value is excluded from that row.
        A row is NaN if no degrees of freedom remain, as when each sample has its own label.

    Raises:
        DataError: if there are no metadata, or a sample is absent from them.

    >>> scores = pd.DataFrame({"PC1": [-3, -1, 1, 3], "day": ["mon", "mon", "tue", "tue"]})
    >>> r_squared(scores).round(2)
         PC1
    day  0.8
    """
    predictors = get_explanatory_columns(scores, metadata)
    weights = np.ones(len(predictors))
    if isinstance(scores, PCA):
        measurements, is_simulated = validate_measurements(scores.scores), scores.simulated
        weights = weights if scores.weights is None else scores.weights.to_numpy()
    else:
        frame = to_dataframe(scores)
        measurements = validate_measurements(frame, find_argument_columns(frame, metadata))
        is_simulated = measurements.simulated
    r_squared_rows = [
        _compute_r_squared(measurements.values, predictor, weights, adjusted)
        for _, predictor in predictors.items()
    ]
    result = pd.DataFrame(
        np.array(r_squared_rows), index=predictors.columns, columns=measurements.variables
    )
    if is_simulated:
        result.attrs["simulated"] = True
    return result


def compute_null_r_squared(
    predictors: pd.DataFrame, weights: pd.Series | None = None, adjusted: bool = False
) -> pd.Series:
    """Compute the 95th percentile of R² under normal noise, for each column of `predictors`.

    >>> compute_null_r_squared(pd.DataFrame({"mass": np.arange(10.0)})).round(2).tolist()
    [0.4]
    """
    from scipy.special import betaincinv  # Deferred: SciPy is slow to import.

    frequencies = np.ones(len(predictors)) if weights is None else weights.to_numpy()
    thresholds = {}
    for name, predictor in predictors.items():
        is_observed = predictor.notna().to_numpy() & (frequencies > 0)
        term_count, n = _count_terms(predictor[is_observed]), frequencies[is_observed].sum()
        threshold = betaincinv(term_count / 2, (n - 1 - term_count) / 2, 0.95)
        if adjusted and threshold < 1:
            threshold = _adjust_r_squared(threshold, n, term_count)
        thresholds[name] = threshold
    return pd.Series(thresholds)


def get_explanatory_columns(scores: PCA | Table, metadata: Any = None) -> pd.DataFrame:
    """Return the predictors that `r_squared` uses for these arguments, as categorical or float.

    >>> metadata = pd.DataFrame({"batch": [1, 2, 10, 2], "mass": [1.2, 3.4, 2.2, 5.0]})
    >>> get_explanatory_columns([[1], [2], [3], [4]], metadata).dtypes.astype(str).tolist()
    ['category', 'float64']
    """
    table = scores.metadata if isinstance(scores, PCA) else to_dataframe(scores)
    if metadata is None:
        predictors = table if isinstance(scores, PCA) else validate_measurements(table).metadata
    elif isinstance(metadata, pd.DataFrame):
        predictors = join_metadata(pd.DataFrame(index=table.index), metadata)
    else:
        column = align_to_samples(metadata, table, "metadata")
        predictors = column.to_frame("metadata" if column.name is None else column.name)
    if not len(predictors.columns):
        raise DataError("There are no metadata to compare with. Pass them as metadata=.")
    columns = {name: to_categorical_or_float(column) for name, column in predictors.items()}
    return pd.DataFrame(columns, predictors.index)


def _compute_r_squared(
    values: np.ndarray, predictor: pd.Series, weights: np.ndarray, adjusted: bool
) -> np.ndarray:
    is_observed = predictor.notna().to_numpy() & (weights > 0)
    predictor, weights = predictor[is_observed], weights[is_observed]
    term_count, n = _count_terms(predictor), weights.sum()
    if min(n, len(predictor)) - 1 <= max(term_count, 0):
        return np.full(values.shape[1], np.nan)

    centered_values, _, variances = center_columns(values[is_observed], weights)
    if isinstance(predictor.dtype, pd.CategoricalDtype):
        codes = pd.factorize(predictor)[0]
        group_sums = np.zeros((term_count + 1, values.shape[1]))
        np.add.at(group_sums, codes, centered_values * weights[:, None])
        model_ss = (1 / np.bincount(codes, weights)) @ group_sums**2
    else:
        x, _, (x_variance,) = center_columns(predictor.to_numpy()[:, None], weights)
        model_ss = ((x[:, 0] * weights) @ centered_values) ** 2 / ((n - 1) * x_variance or np.inf)
    total_ss = (n - 1) * variances
    proportions = (model_ss / np.where(total_ss > 0, total_ss, np.inf)).clip(max=1)
    return _adjust_r_squared(proportions, n, term_count) if adjusted else proportions


def _count_terms(predictor: pd.Series) -> int:
    """Count the coefficients excluding the intercept: 1 if numeric, else the group count - 1."""
    return predictor.nunique() - 1 if isinstance(predictor.dtype, pd.CategoricalDtype) else 1


def _adjust_r_squared(raw_r_squared: np.ndarray, n: float, term_count: int) -> np.ndarray:
    return 1 - (1 - raw_r_squared) * (n - 1) / (n - 1 - term_count)
