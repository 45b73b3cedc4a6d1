"""Filter samples, impute, transform and select variables for a PCA, recording each step."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import center_columns
from pcalab.stats.normalization import CountTransform, normalize_counts
from pcalab.stats.pca import drop_uncorrected_variables, pca
from pcalab.stats.result import PCA
from pcalab.validation.measurements import (
    Measurements,
    Missing,
    split_columns,
    validate_measurements,
)
from pcalab.validation.parameters import validate_choice, validate_number

type Transform = Literal["log2"] | CountTransform | None

TRANSFORM_DESCRIPTIONS = {
    "log2": "Values were log2-transformed.",
    "vst": "Counts were normalised by median-of-ratios size factors and variance-stabilised "
    "(Anders & Huber 2010).",
    "cpm": "Counts were transformed to log2(counts per million + 1).",
    "clr": "Values were transformed to centred log-ratios (Aitchison 1982).",
}


class PreprocessedFit(NamedTuple):
    """A fit with its preprocessing.

    Attributes:
        fit: the PCA.
        table: the matrix that was fitted, before centring and scaling.
        observed_table: all variables after the transform, with NaN in place of imputed values.
        steps: one sentence for each exclusion or preprocessing step, in order.
    """

    fit: PCA
    table: pd.DataFrame
    observed_table: pd.DataFrame
    steps: list[str]


def rank_by_variance(values: np.ndarray) -> np.ndarray:
    """Return the column indices by descending variance. Ties keep their column order."""
    return np.argsort(-center_columns(values).variances, kind="stable")


def analyze_table(
    frame: pd.DataFrame,
    n_components: int,
    scale: bool,
    missing: Missing,
    max_missing: float | None,
    transform: Transform,
    most_variable: int | None,
) -> PreprocessedFit:
    """Apply `max_missing`, `missing`, `transform` and `most_variable` as in `show_pca`, and fit."""
    validate_choice("transform", transform, [None, *TRANSFORM_DESCRIPTIONS])
    frame = drop_uncorrected_variables(frame)
    numeric_table, metadata = split_columns(frame)
    filtered_table = frame
    if max_missing is not None:
        filtered_table = _filter_samples(frame, numeric_table, max_missing, missing)
    measurements = validate_measurements(filtered_table, missing=missing)
    is_retained = frame.index.isin(measurements.samples)
    dropped_samples = tuple(frame.index[~is_retained])
    steps = list(measurements.notes)
    if dropped_samples:
        steps.append(f"Samples excluded for missing values: {format_names(dropped_samples)}.")

    is_observed = np.array(True)  # broadcasts to every cell
    if measurements.filled:
        is_observed = np.isfinite(
            numeric_table.loc[is_retained, measurements.variables].to_numpy(float)
        )
        steps += _describe_imputation(measurements, is_observed, missing)
    if transform is not None:
        measurements = _apply_transform(measurements.drop_metadata(), transform)
        new_notes = [note for note in measurements.notes if note not in steps]
        steps += [TRANSFORM_DESCRIPTIONS[transform], *new_notes]
        if measurements.filled and missing == "mean":  # impute again, with the transformed means
            means = measurements.values.mean(axis=0, where=is_observed)
            measurements = replace(
                measurements, values=np.where(is_observed, measurements.values, means)
            )

    table = pd.DataFrame(
        measurements.values, measurements.samples, measurements.variables, copy=False
    )
    observed_table = table.where(is_observed) if measurements.filled else table
    if most_variable is not None and most_variable < table.shape[1] and len(table) > 1:
        steps.append(
            f"The {most_variable:,} most variable of {table.shape[1]:,} variables were used."
        )
        table = table.iloc[:, np.sort(rank_by_variance(measurements.values)[:most_variable])]
    table.attrs = {"notes": list(steps), "simulated": measurements.simulated}
    fit = replace(
        pca(table, scale, n_components),
        metadata=metadata[is_retained],
        missing=missing,
        dropped=dropped_samples,
        filled=measurements.filled,
        notes=measurements.notes,
    )
    if len(fit.constants):
        steps.append(f"Excluded as constant: {format_names(fit.constants.index)}.")
    if len(metadata.columns):
        steps.append(f"Metadata, not analysed: {format_names(metadata.columns)}.")
    return PreprocessedFit(fit, table, observed_table, steps)


def _filter_samples(
    frame: pd.DataFrame, numeric_table: pd.DataFrame, max_missing: float, missing: Missing
) -> pd.DataFrame:
    validate_number("max_missing", max_missing, 0, 1)
    missing_fractions = (~np.isfinite(numeric_table.to_numpy(float))).mean(axis=1)
    is_retained = missing_fractions <= max_missing
    if is_retained.sum() < min(2, len(frame)):
        raise DataError(
            f"max_missing={max_missing} leaves fewer than two samples. "
            "Increase it, or remove the columns that are mostly missing."
        )
    # With missing="error", return `frame`: the DataError quotes the cell's unparsed text.
    has_rejected_cells = missing == "error" and missing_fractions[is_retained].any()
    return (frame if has_rejected_cells else numeric_table)[is_retained]


def _describe_imputation(
    measurements: Measurements, is_observed: np.ndarray, missing: Missing
) -> list[str]:
    statistic = "the mean" if missing == "mean" else "half the smallest positive value"
    sentences = [
        f"Missing values ({measurements.filled:,}) were imputed with {statistic} of their variable."
    ]
    if len(mostly_imputed_samples := measurements.samples[is_observed.mean(axis=1) < 0.5]):
        bias_clause = ", so biased towards the centre" if missing == "mean" else ""
        sentences.append(f"Mostly imputed{bias_clause}: {format_names(mostly_imputed_samples)}.")
    return sentences


def _apply_transform(
    measurements: Measurements, transform: Literal["log2"] | CountTransform
) -> Measurements:
    if transform != "log2":
        normalized_table = normalize_counts(
            measurements.to_dataframe(measurements.values), transform
        )
        notes = tuple(normalized_table.attrs.get("notes", ()))
        return replace(measurements, values=normalized_table.to_numpy(), notes=notes)
    values = measurements.values
    if len(names := measurements.variables[(values < 0).any(axis=0)]):
        raise DataError(
            f'transform="log2" needs non-negative values, but column {format_names(names)} has '
            "negative ones. If the table is already on a log scale, pass transform=None."
        )
    if values.all():
        return replace(measurements, values=np.log2(values))
    pseudocount = values.min(where=values > 0, initial=values.max() or 1) / 2
    note = f"A pseudocount of {pseudocount:.3g}, half the smallest positive value, was added first."
    notes = (*measurements.notes, note)
    return replace(measurements, values=np.log2(values + pseudocount), notes=notes)
