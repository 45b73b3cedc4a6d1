"""Replace abundances by their ranks within each sample."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.validation.measurements import Table, validate_measurements
from pcalab.validation.parameters import validate_integer


def rank_threshold(table: Table, keep: int = 3000) -> pd.DataFrame:
    """In each sample, rank the `keep` largest values keep, keep - 1, ..., 1, and the rest 1.

    Args:
        table: samples in rows. Tied values get the mean of their ranks.
        keep: from 2 to the number of variables.

    Returns:
        A table with the same labels, metadata columns and attrs.

    Raises:
        DataError: if a value is missing, or `keep` is out of range.

    >>> rank_threshold([[0.1, 9.0, 0.2, 5.0, 7.0]], keep=3).to_numpy().tolist()
    [[1.0, 3.0, 1.0, 1.0, 2.0]]
    """
    return next(iterate_rank_thresholds(table, [keep]))


def iterate_rank_thresholds(table: Table, keep_values: Iterable[int]) -> Iterator[pd.DataFrame]:
    """Yield `rank_threshold` for each value of `keep`, ranking the table only once."""
    measurements = validate_measurements(table)
    variable_count = len(measurements.variables)
    ranks = pd.DataFrame(measurements.values, copy=False).rank(axis="columns").to_numpy()
    for keep in keep_values:
        if validate_integer("keep", keep, minimum=2) > variable_count:
            raise DataError(
                f"keep must be from 2 to the number of variables, {variable_count:,}, not "
                f"{keep}. Each sample must be a row: if yours are columns, pass table.T."
            )
        shifted_ranks = ranks - (variable_count - int(keep))
        yield measurements.to_dataframe(np.maximum(shifted_ranks, 1, out=shifted_ranks))
