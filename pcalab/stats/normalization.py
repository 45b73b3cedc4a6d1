"""Size factors and transforms for tables of counts.

The median-of-ratios size factors and the variance-stabilising transform follow Anders & Huber
(2010), and the centred log-ratio follows Aitchison (1982).
"""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.validation.measurements import Measurements, Table, validate_measurements
from pcalab.validation.parameters import validate_choice

CountTransform = Literal["vst", "cpm", "clr"]

MIN_COUNT_VARIABLES = 10
MAX_NARROW_VARIABLES = 40  # few enough to be measured by hand, each in its own unit
MIN_TREND_MEAN = 5  # Below this mean count, dispersion estimates are dominated by sampling noise.
MIN_DISPERSION = 1e-4
MAX_DISPERSION_RATIO = 15  # The trend fit excludes larger dispersion / trend ratios.
TREND_ITERATIONS = 10


def estimate_size_factors(counts: Table) -> pd.Series:
    """Estimate each sample's sequencing depth by the median of ratios, as DESeq2 does.

    A size factor is the median ratio of a sample's counts to the variables' geometric means,
    over the variables with no zero. If every variable has a zero, the positive counts are used,
    as with DESeq2's type="poscounts".

    Args:
        counts: raw counts, with one row for each sample.

    Returns:
        One factor for each sample. Divide its counts by it.

    Raises:
        DataError: if a count is negative or missing, or a sample has no counts.

    >>> estimate_size_factors([[10, 20, 5], [40, 80, 20]]).round(6).tolist()
    [0.5, 2.0]
    """
    measurements = _validate_counts(counts)
    size_factors, _ = _compute_size_factors(measurements.values)
    return pd.Series(size_factors, measurements.samples, name="size_factor")


def normalize_counts(counts: Table, method: CountTransform = "vst") -> pd.DataFrame:
    """Remove sequencing depth from raw counts, and put them on a log scale suitable for PCA.

    Args:
        counts: raw counts, with one row for each sample. Estimated, fractional counts are valid.
        method: "vst" divides by the size factors and applies the variance-stabilising transform
            of a negative binomial with dispersion a + b / mean; for large counts it equals log2.
            "cpm" is log2(counts per million + 1). "clr" is the centred log-ratio, in natural
            logs; if any value is zero, half the smallest positive value is first added to all.

    Returns:
        A table with the same labels, metadata columns and attrs.

    Raises:
        DataError: if a count is negative or missing, or a sample has no counts.

    >>> normalize_counts([[1, 10, 100], [20, 200, 2000]], "clr").round(2).to_numpy().tolist()
    [[-2.3, 0.0, 2.3], [-2.3, 0.0, 2.3]]
    """
    validate_choice("method", method, get_args(CountTransform))
    measurements = _validate_counts(counts)
    values, notes = measurements.values, []
    if method == "cpm":
        log_values = np.log2(values * (1e6 / values.sum(axis=1, keepdims=True)) + 1)
    elif method == "clr":
        pseudocount = 0 if values.all() else values[values > 0].min() / 2
        log_values = np.log(values + pseudocount)
        log_values -= log_values.mean(axis=1, keepdims=True)
        if pseudocount:
            notes.append(f"A pseudocount of {pseudocount:.3g} was added before the log-ratio.")
    else:
        size_factors, reference_count = _compute_size_factors(values)
        log_values = _stabilize_variance(values / size_factors[:, None], size_factors)
        if reference_count == 0:
            notes.append("Every variable has a zero, so size factors use the positive counts.")
        elif reference_count < min(MIN_COUNT_VARIABLES, values.shape[1]):
            notes.append(f"Size factors use the only {reference_count} variable(s) with no zero.")
    return measurements.to_dataframe(log_values, notes)


def is_count_table(values: np.ndarray) -> bool:
    """Infer whether `values` (samples × variables, NaN allowed) are raw counts.

    Counts are non-negative and mostly integers, start near zero, and have a long right tail.
    That excludes ranks, genotypes, ratings and raw intensities. Integer measurements in mixed
    units have such a tail too, so a narrow table must also be all integers, and include a zero.

    >>> counts = np.random.default_rng(0).poisson(np.geomspace(1, 1000, 50), (4, 50))
    >>> is_count_table(counts), is_count_table(np.log2(counts + 1))
    (True, False)
    """
    # Fast path: about 4 × 1,000 cells reject most non-integer tables without a full scan.
    subsample = values[:: max(1, len(values) // 3)]
    if values.shape[1] > 1000:
        subsample = subsample[:, np.random.default_rng(0).integers(values.shape[1], size=1000)]
    if values.shape[1] < MIN_COUNT_VARIABLES or not _is_mostly_integer(subsample[subsample > 0]):
        return False
    positive_values = values[values > 0]
    minimum, maximum = np.nanmin(values), positive_values.max()
    if values.shape[1] <= MAX_NARROW_VARIABLES and (minimum > 0 or (positive_values % 1).any()):
        return False
    is_rank_table = minimum >= 1 and maximum <= values.shape[1]
    is_skewed = maximum >= 10 * np.median(positive_values)
    return bool(minimum >= 0 and positive_values.min() <= 100 and is_skewed and not is_rank_table)


def _is_mostly_integer(positive_values: np.ndarray) -> bool:
    integer_count = np.count_nonzero(positive_values == np.rint(positive_values))
    return bool(2 * integer_count > positive_values.size)


def _validate_counts(counts: Table) -> Measurements:
    measurements = validate_measurements(counts)
    if not len(measurements.samples):
        raise DataError("counts has no samples.")
    if measurements.values.min() < 0:
        row, column = np.argwhere(measurements.values < 0)[0]
        raise DataError(
            f"Row '{measurements.samples[row]}', column '{measurements.variables[column]}' holds "
            f"{measurements.values[row, column]:g}, but counts cannot be negative. "
            "Pass raw counts, not logged or corrected values."
        )
    if (is_empty := ~measurements.values.any(axis=1)).any():
        raise DataError(
            f"Sample {format_names(measurements.samples[is_empty])} has no counts. Remove it or, "
            "if the samples are in columns, pass the transposed table."
        )
    return measurements


def _compute_size_factors(counts: np.ndarray) -> tuple[np.ndarray, int]:
    """Return the size factors, and the number of variables with no zero."""
    is_reference = counts.all(axis=0)
    if is_reference.any():
        log_ratios = np.log(counts[:, is_reference], order="C")
        log_ratios -= log_ratios.mean(axis=0)
        medians = np.median(log_ratios, axis=1, overwrite_input=True)
        return np.exp(medians), int(is_reference.sum())
    is_positive = counts > 0
    log_counts = np.log(counts, out=np.zeros(counts.shape), where=is_positive)
    log_counts -= log_counts.mean(axis=0)
    medians = np.array(
        [np.median(row[mask]) for row, mask in zip(log_counts, is_positive, strict=True)]
    )
    return np.exp(medians - medians.mean()), 0


def _stabilize_variance(normalized_counts: np.ndarray, size_factors: np.ndarray) -> np.ndarray:
    """Integrate 1 / sd for variance = (1 + b) mean + a mean², overwriting `normalized_counts`."""
    if len(normalized_counts) < 2:
        raise DataError('method="vst" needs at least two samples. For one, use method="cpm".')
    asymptotic_dispersion, extra_poisson = _fit_dispersion_trend(normalized_counts, size_factors)
    offset = (1 + extra_poisson) / asymptotic_dispersion
    # log2(((√x + √(x + offset)) / 2)²), which tends to log2(x) for large x.
    log_values = np.sqrt(normalized_counts + offset)
    log_values += np.sqrt(normalized_counts, out=normalized_counts)
    np.log2(log_values, out=log_values)
    log_values *= 2
    log_values -= 2
    return log_values


def _fit_dispersion_trend(normalized_counts: np.ndarray, size_factors: np.ndarray) -> np.ndarray:
    """Fit dispersion = a + b / mean to moment estimates, by a gamma regression. Return (a, b).

    As in DESeq2, the fit excludes variables with no overdispersion and those far above the trend.
    """
    means = normalized_counts.mean(axis=0)
    is_expressed = means > MIN_TREND_MEAN
    if is_expressed.sum() < MIN_COUNT_VARIABLES:
        is_expressed = means > 0
    means, variances = means[is_expressed], normalized_counts[:, is_expressed].var(axis=0, ddof=1)
    dispersions = np.maximum(variances - means * np.mean(1 / size_factors), 0) / means**2
    design = np.column_stack([np.ones(len(means)), 1 / means])
    coefficients = np.array([max(dispersions.mean(), MIN_DISPERSION), 1])
    for _ in range(TREND_ITERATIONS):
        trend = design @ coefficients
        is_inlier = (dispersions > 0) & (dispersions < MAX_DISPERSION_RATIO * trend)
        weighted_design = design.T * (is_inlier / trend**2)
        solution = np.linalg.lstsq(weighted_design @ design, weighted_design @ dispersions)[0]
        coefficients = np.maximum(solution, [MIN_DISPERSION, 0])
    return coefficients
