"""The dispersion separability criterion (DSC) of MD Anderson's MBatch, with a permutation test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.stats.batches import fit_batch_means
from pcalab.stats.centering import center_columns
from pcalab.validation.batches import validate_batch_table
from pcalab.validation.groups import Groups
from pcalab.validation.measurements import Table
from pcalab.validation.parameters import validate_integer

MAX_PERMUTATIONS = 1_000_000
CHUNK_CELL_COUNT = 250_000  # the size of each working array in a permutation test


@dataclass(frozen=True, eq=False, repr=False)
class DSC:
    """The dispersion between batches, relative to the dispersion within them.

    Attributes:
        value: √(between-batch sum of squares / within-batch sum of squares).
        p_value: (1 + permutations with DSC ≥ `value`) / (1 + permutations); NaN with none.
        chance: the approximate value for random labels: √((g - 1) / (n - g)) for g batches.
        shuffled: the DSC of each permutation of the labels.
    """

    value: float
    p_value: float
    chance: float
    shuffled: np.ndarray
    simulated: bool = False

    def __repr__(self) -> str:
        text = f"DSC {self.value:.3f} ({self.chance:.3f} by chance)"
        if len(self.shuffled):
            text += f", p = {self.p_value:.2g} from {len(self.shuffled):,} shuffles"
        return "Simulated data. " * self.simulated + text


def dsc(
    table: Table,
    batch: Any,
    permutations: int = 2000,
    seed: int = 0,
    *,
    metadata: pd.DataFrame | None = None,
) -> DSC:
    """Measure the separation of the batches, and test it by permuting their labels.

    It does not distinguish technical from biological differences between batches.

    Args:
        table: samples in rows. Every variable is used, unscaled.
        batch: a column name, a Series or dict (matched by sample name), or a list.
        permutations: the number of label permutations; 0 skips the test.
        seed: the random seed.
        metadata: more columns that `batch` may name, matched by sample name.

    Returns:
        The `value`, its `p_value`, and the value expected by `chance`.

    Raises:
        DataError: for a missing value or label, a single batch, or a constant table.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> dsc(values, metadata["batch"])
    DSC 0.501 (0.277 by chance), p = 0.0005 from 2,000 shuffles
    """
    measurements, (groups,) = validate_batch_table(table, batch, metadata)
    return compute_dsc(measurements.values, groups, permutations, seed, measurements.simulated)


def compute_dsc(
    values: np.ndarray,
    groups: Groups,
    permutations: int = 0,
    seed: int = 0,
    simulated: bool = False,
) -> DSC:
    """Compute `dsc` for values and groups that are already validated."""
    validate_integer("permutations", permutations, 0, MAX_PERMUTATIONS)
    validate_integer("seed", seed)
    centered_values = center_columns(values).values
    means, sums_of_squares = fit_batch_means(centered_values, groups)[1:]
    between_ss = float(groups.sizes @ np.einsum("ij,ij->i", means, means))
    within_ss = sums_of_squares.sum()
    if (total_ss := between_ss + within_ss) == 0:
        raise DataError("Every column is constant, so the DSC is undefined.")
    permuted_ss = _compute_permuted_sums_of_squares(centered_values, groups, permutations, seed)
    # The 1e-10 tolerance counts permutations that equal `between_ss` up to rounding error.
    extreme_count = int((permuted_ss >= between_ss - 1e-10 * total_ss).sum())
    with np.errstate(divide="ignore"):
        return DSC(
            value=float(np.sqrt(between_ss / within_ss)),
            p_value=(1 + extreme_count) / (1 + permutations) if permutations else np.nan,
            chance=float(np.sqrt((len(groups.names) - 1) / (len(values) - len(groups.names)))),
            shuffled=np.sqrt(permuted_ss / np.maximum(total_ss - permuted_ss, 0)),
            simulated=simulated,
        )


def reduce_dimensions(centered_values: np.ndarray) -> np.ndarray:
    """Return coordinates with the same Gram matrix, in at most as many columns as samples."""
    if len(centered_values) >= centered_values.shape[1]:
        return centered_values
    eigenvalues, vectors = np.linalg.eigh(centered_values @ centered_values.T)
    return vectors * np.sqrt(eigenvalues.clip(0))


def _compute_permuted_sums_of_squares(
    centered_values: np.ndarray, groups: Groups, permutations: int, seed: int
) -> np.ndarray:
    """Return the between-batch sum of squares for each random permutation of the labels."""
    between_ss = np.empty(permutations)
    if permutations == 0:
        return between_ss
    from scipy.sparse import csc_array  # Deferred: SciPy is slow to import.

    # Sorting by distance from the centre makes the result independent of the row order.
    row_order = np.argsort(np.einsum("ij,ij->i", centered_values, centered_values), kind="stable")
    points = np.ascontiguousarray(reduce_dimensions(centered_values)[row_order])
    (n, dimension_count), group_count = points.shape, len(groups.names)
    labels, group_sizes, rng = np.sort(groups.codes), groups.sizes, np.random.default_rng(seed)
    chunk_size = max(1, CHUNK_CELL_COUNT // max(n, group_count * dimension_count))
    for start in range(0, permutations, chunk_size):
        permutation_count = min(chunk_size, permutations - start)
        # An indicator matrix, with one row for each batch of each permutation.
        row_indices = rng.permuted(np.tile(labels, (permutation_count, 1)), axis=1)
        row_indices += group_count * np.arange(permutation_count)[:, None]
        column_starts = permutation_count * np.arange(n + 1)
        indicators = csc_array(
            (np.ones(permutation_count * n), row_indices.T.ravel(), column_starts),
            (permutation_count * group_count, n),
        )
        group_sums = indicators @ points
        squared_norms = np.einsum("ij,ij->i", group_sums, group_sums).reshape(-1, group_count)
        between_ss[start : start + permutation_count] = squared_norms @ (1 / group_sizes)
    return between_ss
