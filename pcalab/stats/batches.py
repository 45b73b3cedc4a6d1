"""Batch correction by mean centring."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.stats.centering import center_columns
from pcalab.validation.groups import Groups, validate_groups
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements

BLOCK_CELL_COUNT = 60_000  # 480 kB of float64, which fits in the CPU cache.
MIN_BLOCK_WIDTH = 1000  # With fewer columns per block, indexing overhead dominates.


class BatchFit(NamedTuple):
    """Residuals from the batch means; the means and sums of squares are batches × variables."""

    residuals: np.ndarray
    means: np.ndarray
    sums_of_squares: np.ndarray


def center_batches(table: Table, batch: Any) -> pd.DataFrame:
    """Subtract each batch's mean from each variable, and add the variable's grand mean.

    This also removes real differences between the batches, so balance your groups across them.

    Args:
        table: samples in rows.
        batch: a column name, a Series or dict (matched by sample name), or a list.

    Returns:
        A table with the same labels, metadata columns and attrs.

    Raises:
        DataError: for a missing value or label, a single batch, or a batch of one sample.

    >>> center_batches([[1], [3], [11], [13]], ["a", "a", "b", "b"])[0].tolist()
    [6.0, 8.0, 6.0, 8.0]
    """
    frame = to_dataframe(table)
    groups = validate_groups(batch, frame)
    if (is_singleton := groups.sizes == 1).any():
        raise DataError(
            f"Batch {format_names(groups.names[is_singleton])} has only one sample, which centring "
            "would replace with the grand mean. Remove it, or use combat with mean_only=True."
        )
    measurements = validate_measurements(frame, find_argument_columns(frame, batch))
    residuals, means, _ = fit_batch_means(measurements.values, groups)
    residuals += groups.sizes @ means / len(residuals)
    note = "Batch effects were removed by centring each batch."
    return measurements.to_dataframe(residuals, [note])


def fit_batch_means(values: np.ndarray, groups: Groups) -> BatchFit:
    """Centre each batch on its own mean. Variation at rounding-error level becomes zero."""
    residuals = np.empty(values.shape)
    means, sums_of_squares = np.zeros((2, len(groups.names), values.shape[1]))
    # Every batch reads the same block of columns in turn, so that the block stays in the cache.
    batch_rows = groups.rows
    block_width = max(MIN_BLOCK_WIDTH, BLOCK_CELL_COUNT // max(map(len, batch_rows)))
    for start in range(0, values.shape[1], block_width):
        columns = slice(start, start + block_width)
        block = values[:, columns]
        for batch_index, rows in enumerate(batch_rows):
            if len(rows) == 1:
                residuals[rows, columns], means[batch_index, columns] = 0, block[rows[0]]
                continue
            residuals[rows, columns], means[batch_index, columns], variances = center_columns(
                block[rows], in_place=True
            )
            sums_of_squares[batch_index, columns] = variances * (len(rows) - 1)
    return BatchFit(residuals, means, sums_of_squares)
