"""Choose the transform, the handling of zeros, the variable selection and the scaling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalab.stats.normalization import is_count_table
from pcalab.template.errors import SettingError, report_errors
from pcalab.validation.labels import MAX_GROUP_COUNT
from pcalab.validation.measurements import split_columns, validate_measurements
from pcalab.validation.parameters import validate_choice

AUTO = "auto"
MIN_SPARSE_ZERO_FRACTION = 0.6  # exceeded by typical taxon counts, but not by bulk RNA-seq
MIN_TAXON_ZERO_FRACTION = 0.25  # for proportions, and for tables too narrow to be RNA-seq
DEFAULT_GENE_COUNT = 500  # as in DESeq2's plotPCA
MAX_SCALED_VARIABLE_COUNT = 100
MIN_LEVEL_SIZE = 5  # samples for each value of a score, on average
MIN_LOG_SD = 0.12  # about a 12% coefficient of variation; below it, a log is nearly linear
MAX_LOG_SCALE_VALUE = 32  # upper bound on log2 of a count or an intensity


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessing:
    """The input for `show_pca`, and the reason for each preprocessing setting.

    Attributes:
        table: the measurements, without undetected variables and with undetected values as NaN.
        options: the `transform`, `missing`, `most_variable` and `scale` arguments.
        library_sizes: for counts, one column of each sample's total. Otherwise no columns.
        reasons: one line for each choice.
    """

    table: pd.DataFrame
    options: dict[str, Any]
    library_sizes: pd.DataFrame
    reasons: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.reasons)


def choose_preprocessing(
    values: pd.DataFrame,
    counts: bool | str = AUTO,
    log: bool | str = AUTO,
    scale: bool | str = AUTO,
    missing: Any = "error",
    most_variable: int | str | None = AUTO,
) -> Preprocessing:
    """Resolve each "auto" setting from the measurements.

    Args:
        values: the measurements from `split_data`.
        counts, log, scale, missing, most_variable: the settings of these names, in upper case.

    Returns:
        The table and options for `show_pca`. Printing it gives the reasons.

    Raises:
        SettingError: a setting is invalid, or a value is missing and `missing` is "error".

    >>> choose_preprocessing(pd.DataFrame({"a": [1.5, 3, 9], "b": [200, 900, 4000]})).options
    {'transform': 'log2', 'missing': 'error', 'most_variable': None, 'scale': True}
    """
    with report_errors():
        validate_choice("COUNTS", counts, [AUTO, True, False, "vst", "cpm", "clr"])
        validate_choice("LOG", log, [AUTO, True, False])
        validate_choice("SCALE", scale, [AUTO, True, False])
    with report_errors("MISSING", "LABELS", "EXCLUDE"):
        table, _ = split_columns(values)
        is_empty = table.isna().all().to_numpy()
        validate_measurements(values.loc[:, ~is_empty], missing=missing)
    transform, reason = _choose_transform(table, counts, log)
    reasons = [f"Transform: {transform or 'none'}, because {reason}."]

    notes = []
    is_undetected = is_empty if transform is None else ~(table > 0).any().to_numpy()
    if is_undetected.any():
        notes.append(f"Variables never detected were excluded ({is_undetected.sum():,}).")
    table = table.loc[:, ~is_undetected]
    if transform == "log2" and (zero_count := int((table == 0).sum(axis=None))):
        table = table.mask(table == 0)
        missing = "half_minimum" if missing == "error" else missing
        notes.append(f"Zeros ({zero_count:,}) were treated as undetected, and so as missing.")
    table.attrs = values.attrs | {"notes": [*values.attrs.get("notes", ()), *notes]}
    reasons += notes

    has_count_transform = transform not in (None, "log2")
    variable_count = table.shape[1]
    if most_variable == AUTO:
        is_genome_wide = transform in ("vst", "cpm") and variable_count > DEFAULT_GENE_COUNT
        most_variable = DEFAULT_GENE_COUNT if is_genome_wide else None
        if is_genome_wide:
            reasons.append(f"Variables: the {most_variable} most variable, as is usual for genes.")
    if scale != AUTO:
        reason = f"SCALE = {scale}"
    elif scale := not has_count_transform and variable_count <= MAX_SCALED_VARIABLE_COUNT:
        reason = f"{variable_count} variables may well differ in units or spread"
    else:
        reason = "these variables appear to share one scale, and scaling would amplify noisy ones"
    reasons.append(f"Scaling: {'yes' if scale else 'no'}, because {reason}.")

    options = {"transform": transform, "missing": missing, "most_variable": most_variable}
    library_sizes = {"library_size": table.sum(axis="columns")} if has_count_transform else {}
    return Preprocessing(
        table, options | {"scale": scale}, pd.DataFrame(library_sizes, table.index), reasons
    )


def _choose_transform(table: pd.DataFrame, counts: Any, log: Any) -> tuple[str | None, str]:
    """Return the `transform` argument of `show_pca`, and the reason for it."""
    is_count_mode = counts not in (AUTO, False)
    values = table.to_numpy(float)
    if (is_negative := values < 0).any():
        row, column = np.unravel_index(is_negative.argmax(), values.shape)
        negative_text = (
            f"negative values have no log ({is_negative.sum():,}, the first in row "
            f"'{table.index[row]}', column '{table.columns[column]}')"
        )
        if is_count_mode or log not in (AUTO, False):
            raise SettingError(
                f"Set COUNTS = False and LOG = False, or correct the file: {negative_text}."
            )
        return None, negative_text
    if not log:
        if is_count_mode:
            raise SettingError(
                'Counts are always put on a log scale. Set LOG = "auto" or COUNTS = False.'
            )
        return None, "LOG = False"
    if counts in ("vst", "cpm", "clr"):
        return counts, f'COUNTS = "{counts}"'
    zero_fraction = np.mean(values[:, (values > 0).any(axis=0)] == 0) if values.any() else 0
    is_narrow = values.shape[1] <= MAX_SCALED_VARIABLE_COUNT
    is_sparse = zero_fraction > (MIN_TAXON_ZERO_FRACTION if is_narrow else MIN_SPARSE_ZERO_FRACTION)
    sparsity_text = f"{zero_fraction:.0%} are zero, as in tables of taxa"
    if (is_count_mode or log == AUTO) and _is_composition(values, zero_fraction):
        return "clr", f"the values are proportions of a fixed total, and {sparsity_text}"
    if is_count_mode or (counts == AUTO and is_count_table(values)):
        reason = "COUNTS = True" if is_count_mode else "the values look like counts"
        if is_sparse:
            return "clr", f"{reason}, and {sparsity_text}"
        return "vst", f"{reason}, whose totals and noise depend on sequencing depth"
    if log != AUTO:
        return "log2", "LOG = True"
    if is_narrow and any(map(_is_score_with_zeros, values.T)):
        return None, "some variables are scores whose zeros are real, and zero has no log"
    return _infer_log_transform(np.ma.masked_where(~(values > 0), values))


def _is_composition(values: np.ndarray, zero_fraction: float) -> bool:
    """Return whether the rows are relative abundances. Unassigned reads may lower some totals."""
    if zero_fraction <= MIN_TAXON_ZERO_FRACTION or not (values % 1 > 0).any():
        return False
    totals = np.nansum(values, axis=1)
    median, maximum = np.median(totals), totals.max()
    is_bounded = any(median > 0.8 * bound and maximum < 1.01 * bound for bound in (1, 100))
    return is_bounded or (zero_fraction > MIN_SPARSE_ZERO_FRACTION and median > 0.99 * maximum)


def _is_score_with_zeros(column: np.ndarray) -> bool:
    """Return whether `column` has zeros, and a few other values that many samples share."""
    level_count = len(np.unique(positive_values := column[column > 0]))
    is_discrete = 0 < level_count <= min(MAX_GROUP_COUNT, len(positive_values) / MIN_LEVEL_SIZE)
    return is_discrete and bool((column == 0).any())


def _infer_log_transform(values: np.ma.MaskedArray) -> tuple[str | None, str]:
    """Infer "log2" or None from the pooled `values`; per-variable skewness needs many samples."""
    positive_values = pd.Series(values.compressed())
    log_values = np.log10(positive_values)
    magnitude_range = log_values.max() - log_values.min()
    # Scaling removes differences between columns, so narrow tables are tested on median_log_sd.
    median_log_sd = np.ma.median(np.ma.log(values).std(axis=0, ddof=1))
    is_multiplicative = values.shape[1] > MAX_SCALED_VARIABLE_COUNT or median_log_sd > MIN_LOG_SD
    if not ((magnitude_range >= 1 and is_multiplicative) or median_log_sd > 2 * MIN_LOG_SD):
        return None, "the values vary too little to need logs"
    if (positive_values % 1 == 0).mean() > 0.75 and positive_values.max() < 100:
        return None, "the values are mostly small integers, such as scores or codes"
    # Box-Cox: logs have the higher normal likelihood if their rescaled variance is smaller.
    rescaled_log_sd = np.log(10) * log_values.std() * 10 ** log_values.mean()
    if positive_values.skew() < 0.5 or rescaled_log_sd >= positive_values.std():
        return None, "logs would not make the values more symmetric"
    skewness_standard_error = np.sqrt(6 / len(log_values))
    is_left_skewed = log_values.skew() < -0.3 - 2 * skewness_standard_error
    is_log_like = median_log_sd <= MIN_LOG_SD or (is_left_skewed and positive_values.max() > 1)
    if is_log_like and positive_values.max() < MAX_LOG_SCALE_VALUE:
        return None, "the values look as if they are on a log scale already"
    return "log2", f"the values span {magnitude_range:.1f} orders of magnitude"
