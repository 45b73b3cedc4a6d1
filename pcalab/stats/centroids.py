"""Statistics for PCA-Plus: a fit, its batch variables and their DSCs."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.stats.dsc import DSC, compute_dsc
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA, Components
from pcalab.validation.batches import (
    get_label_columns,
    validate_batch_columns,
    validate_batch_table,
)
from pcalab.validation.groups import Groups
from pcalab.validation.measurements import Measurements, Table


class BatchOrdination(NamedTuple):
    """A fit, and the groups and DSC of each batch variable.

    `truncated_component_count` is 0 unless the DSCs come from a truncated fit.
    """

    fit: PCA
    groups: list[Groups]
    dscs: list[DSC]
    truncated_component_count: int
    values: np.ndarray  # the matrix from which the DSCs were computed

    def replace_groups(self, labels: pd.Series) -> BatchOrdination:
        """Return the same fit with the groups and DSC of `labels`, given in row order."""
        groups = validate_batch_columns([labels])
        return self._replace(groups=groups, dscs=[compute_dsc(self.values, groups[0])])


def compute_batch_ordination(
    table: PCA | Table,
    batch: Any,
    metadata: pd.DataFrame | None = None,
    n_components: int | None = None,
    permutations: int = 0,
    max_factor_count: int = 1,
) -> BatchOrdination:
    """Compute the DSC of up to `max_factor_count` batch variables. A table is fitted unscaled.

    >>> compute_batch_ordination([[0, 1], [2, 1], [6, 1], [8, 1]], list("aabb")).dscs
    [DSC 3.000 (0.707 by chance)]
    """
    if isinstance(table, Components):
        if not isinstance(table, PCA) or table.weights is not None:
            raise DataError("Batches need one row for each sample. Pass an unweighted pca(table).")
        fit, values = table, table.scores.to_numpy()
        groups = validate_batch_columns(
            get_label_columns(batch, fit.metadata, metadata), max_factor_count
        )
        truncated_count = len(fit.variances) if fit.is_truncated else 0
    else:
        measurements, groups = validate_batch_table(table, batch, metadata, max_factor_count)
        fit, values = fit_unscaled_pca(measurements, n_components), measurements.values
        truncated_count = 0
    dscs = [compute_dsc(values, factor, permutations) for factor in groups]
    return BatchOrdination(fit, groups, dscs, truncated_count, values)


def fit_unscaled_pca(measurements: Measurements, n_components: int | None = None) -> PCA:
    """Fit a validated table. Its metadata are excluded from the fit, even if numeric."""
    table = measurements.drop_metadata().to_dataframe(measurements.values)
    return replace(pca(table, n_components=n_components), metadata=measurements.metadata)


def cross_groups(factors: list[Groups]) -> Groups:
    """Return one group for each observed combination of labels, sorted by the first factor.

    >>> runs = Groups(np.array([0, 0, 1]), pd.Index(["a", "b"]), "run")
    >>> sites = Groups(np.array([1, 0, 1]), pd.Index(["x", "y"]), "site")
    >>> cross_groups([runs, sites]).names.tolist()
    ['a, x', 'a, y', 'b, y']
    """
    _, first_rows, codes = np.unique(
        [factor.codes for factor in factors], axis=1, return_index=True, return_inverse=True
    )
    labels = [factor.names.astype(str)[factor.codes[first_rows]] for factor in factors]
    names = pd.Index([", ".join(combination) for combination in zip(*labels, strict=True)])
    return Groups(codes.ravel(), names, ", ".join(factor.title for factor in factors))
