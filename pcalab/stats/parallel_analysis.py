"""Parallel analysis: retain the components that exceed those of the permuted table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalab.errors import DataError
from pcalab.stats.centering import center_columns
from pcalab.stats.pca import drop_uncorrected_variables, pca
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Missing, Table, to_dataframe, validate_measurements
from pcalab.validation.parameters import validate_integer, validate_number

MAX_PERMUTATIONS = 10_000
# Each of these two limits corresponds to a few minutes of CPU time.
MAX_PERMUTED_CELLS = 5_000_000_000  # cells × permutations
MAX_MULTIPLICATIONS = 10_000_000_000_000  # cells × permutations × the shorter side


@dataclass(frozen=True, eq=False, repr=False)
class ParallelAnalysis:
    """The result of `parallel_analysis`.

    Attributes:
        fit: the PCA of the unpermuted table.
        thresholds: the variance that each component must exceed, indexed like `fit.variances`.
        level, permutations: the arguments of the analysis.
    """

    fit: PCA
    thresholds: pd.Series
    level: float
    permutations: int

    @property
    def kept(self) -> int:
        """The number of components to retain. It is 0 unless PC1 exceeds its threshold."""
        return count_retained_components(self.fit.variances, self.thresholds)

    def __repr__(self) -> str:
        return "Simulated data. " * self.fit.simulated + (
            f"Parallel analysis keeps {self.kept} of {len(self.thresholds):,} components "
            f"({self.permutations:,} shuffles, level {100 * self.level:g}%)."
        )


def parallel_analysis(
    table: Table,
    scale: bool = False,
    *,
    permutations: int = 99,
    level: float = 0.95,
    seed: int = 0,
    missing: Missing = "error",
) -> ParallelAnalysis:
    """Count the components that exceed noise (Horn 1965; Buja & Eyuboglu 1992).

    Permuting each column independently preserves its values and destroys its correlations.
    A component is retained if it, and each one before it, exceeds the `level` quantile of the
    same component under permutation. The count is conservative: a weak component can be missed
    after a very strong one.

    Args:
        table, scale, missing: as in `pca`.
        permutations: the number of permuted tables.
        level: the probability that independent columns give no component.
        seed: the random seed.

    Returns:
        The number `kept`, with the `thresholds` and the `fit`.

    Raises:
        DataError: as `pca` does, or if `permutations` is too low for `level` or too high for
            the size of the table.

    >>> import pcalab as lab
    >>> parallel_analysis(lab.datasets.simulate_blocks((5, 5, 5)), scale=True)
    Simulated data. Parallel analysis keeps 3 of 15 components (99 shuffles, level 95%).
    """
    frame = drop_uncorrected_variables(to_dataframe(table))
    permutations = validate_integer("permutations", permutations, 1, MAX_PERMUTATIONS)
    level = validate_number("level", level, 0.5, 1, exclude_maximum=True)
    rng = np.random.default_rng(validate_integer("seed", seed))
    rank = _compute_threshold_rank(permutations, level)
    _validate_workload(len(frame), len(frame.columns), permutations)
    fit = pca(frame, scale=scale, missing=missing)

    values, _, variances = center_columns(validate_measurements(frame, missing=missing).values)
    # One variable in each row: contiguous values are faster to permute.
    variable_rows = np.ascontiguousarray(values.T[variances > 0])
    del values
    if scale:
        variable_rows /= np.sqrt(variances[variances > 0])[:, None]
    wide_matrix = variable_rows if len(variable_rows) <= variable_rows.shape[1] else variable_rows.T
    eigenvalues = np.empty((permutations, len(wide_matrix)))
    for row in eigenvalues:
        rng.permuted(variable_rows, axis=1, out=variable_rows)
        row[:] = np.linalg.eigvalsh(wide_matrix @ wide_matrix.T)[::-1]

    quantiles = np.sort(eigenvalues, axis=0)[rank - 1, : len(fit.variances)].clip(0)
    thresholds = pd.Series(quantiles / (len(fit.scores) - 1), fit.variances.index, name="threshold")
    return ParallelAnalysis(fit, thresholds, level, permutations)


def count_retained_components(variances: ArrayLike, thresholds: ArrayLike) -> int:
    """Count the components that exceed their thresholds, up to the first that does not.

    >>> count_retained_components([5, 1.1, 1.0], [1.5, 1.2, 0.9])
    1
    """
    # A permutation can reproduce a variance exactly; rounding error must not break that tie.
    exceeds_threshold = np.asarray(variances) > np.asarray(thresholds) * (1 + 1e-9)
    return int(np.logical_and.accumulate(exceeds_threshold).sum())


def _compute_threshold_rank(permutations: int, level: float) -> int:
    """Return the 1-based ascending rank of the permutation that sets the threshold."""
    # Under the null hypothesis, the observed table is exchangeable with the permuted ones.
    rank = int(np.ceil(level * (permutations + 1) - 1e-9))
    if rank > permutations:
        min_permutations = np.ceil(level / (1 - level) - 1e-9)
        raise DataError(f"level={level:g} needs at least {min_permutations:,.0f} permutations.")
    return rank


def _validate_workload(row_count: int, column_count: int, permutations: int) -> None:
    cell_count = max(row_count * column_count, 1)
    min_dimension = max(min(row_count, column_count), 1)
    max_permutations = min(MAX_PERMUTED_CELLS, MAX_MULTIPLICATIONS // min_dimension) // cell_count
    if permutations > max_permutations:
        raise DataError(
            f"For a table of {row_count:,} × {column_count:,}, the limit is {max_permutations:,} "
            "permutations. Lower permutations, or keep fewer samples or variables."
        )
