"""Encode covariates as the columns of a design matrix."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import center_columns
from pcalab.validation.groups import Groups, to_categorical
from pcalab.validation.limits import validate_shape
from pcalab.validation.matching import align_to_samples, split_variables
from pcalab.validation.measurements import validate_measurements


def align_covariates(covariates: Any, table: pd.DataFrame) -> list[pd.Series]:
    """Resolve column names, Series, a DataFrame or a 2-D array to Series in the table's row order.

    >>> align_covariates(["age"], pd.DataFrame({"age": [30, 40], "gene": [1, 2]}))[0].tolist()
    [30, 40]
    """
    variables = split_variables(covariates, table)
    columns = [align_to_samples(variable, table, "covariates") for variable in variables]
    return [column.rename("covariates") if column.name is None else column for column in columns]


def encode_covariate(covariate: pd.Series) -> np.ndarray:
    """Return centred columns: one for numbers, k - 1 dummies for k labels, none for a constant.

    Raises:
        DataError: if a value is missing.
    """
    # validate_measurements requires a numeric column, which a categorical covariate lacks.
    measurements = validate_measurements(covariate.to_frame().assign(**{"(intercept)": 1.0}))
    if measurements.metadata.empty:
        values, _, variances = center_columns(measurements.values)
        return values[:, variances > 0]
    labels = to_categorical(covariate)
    if labels.isna().any():
        raise DataError(
            f"The covariate '{covariate.name}' is missing for sample "
            f"{format_names(covariate.index[labels.isna()])}. Supply it, or remove those samples."
        )
    return encode_groups(labels.codes)


def encode_groups(codes: np.ndarray) -> np.ndarray:
    """Return centred dummy columns for the group codes 1, 2, ...; group 0 is the reference."""
    group_count = int(codes.max()) + 1
    validate_shape(len(codes), group_count)
    dummies = codes[:, None] == np.arange(1, group_count)
    return dummies - dummies.mean(axis=0)


def build_design(
    covariates: list[pd.Series], batches: Groups
) -> tuple[np.ndarray, dict[Hashable, float]]:
    """Return the design matrix (samples × columns), and each covariate's R² on `batches`.

    Raises:
        DataError: if a covariate is confounded with the batches and the earlier covariates.
    """
    design = within_batch_design = np.empty((len(batches.codes), 0))
    batch_r_squared: dict[Hashable, float] = {}
    for covariate in covariates:
        if not (design_columns := encode_covariate(covariate)).size:
            continue
        basis = np.linalg.qr(design_columns).Q
        batch_means = batches.compute_means(basis)[batches.codes]
        r_squared = float(np.linalg.norm(batch_means, 2) ** 2)
        design = np.hstack([design, basis])
        within_batch_design = np.hstack([within_batch_design, basis - batch_means])
        if np.linalg.matrix_rank(within_batch_design, tol=1e-7) < within_batch_design.shape[1]:
            suffix = "" if r_squared > 1 - 1e-9 else f" and {format_names(batch_r_squared)}"
            raise DataError(
                f"The covariate '{covariate.name}' is confounded with batch{suffix}: no method "
                "can separate their effects. Omit it, in which case the correction may remove its "
                "effect too, or measure samples of each kind in the same batch."
            )
        batch_r_squared[covariate.name] = r_squared
    return design, batch_r_squared
