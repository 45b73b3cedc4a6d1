"""Validate the arguments that the batch diagnostics share: table, batch and metadata."""

from typing import Any

import pandas as pd

from pcalab.errors import DataError
from pcalab.validation.groups import Groups, validate_groups
from pcalab.validation.matching import (
    align_to_samples,
    find_argument_columns,
    join_metadata,
    split_variables,
)
from pcalab.validation.measurements import Measurements, Table, to_dataframe, validate_measurements


def validate_batch_table(
    table: Table, batch: Any, metadata: Any = None, max_variable_count: int = 1
) -> tuple[Measurements, list[Groups]]:
    """Validate a table and up to `max_variable_count` batch variables, which are not analysed.

    >>> table = pd.DataFrame({"run": [1, 1, 2], "gene": [0.5, 0.7, 0.9]})
    >>> measurements, (runs,) = validate_batch_table(table, "run")
    >>> list(measurements.variables), runs.sizes.tolist()
    (['gene'], [2, 1])
    """
    measurements, columns = validate_annotated_table(table, batch, metadata)
    return measurements, validate_batch_columns(columns, max_variable_count)


def validate_annotated_table(
    table: Table, batch: Any, metadata: Any = None
) -> tuple[Measurements, list[pd.Series]]:
    """Validate a table, and return it with the unvalidated labels of each variable in `batch`."""
    frame = to_dataframe(table)
    measurements = validate_measurements(frame, find_argument_columns(frame, batch))
    return measurements, get_label_columns(batch, measurements.metadata, metadata)


def get_label_columns(
    batch: Any, table_metadata: pd.DataFrame, metadata: Any = None
) -> list[pd.Series]:
    """Look up each variable that `batch` holds or names in `metadata`, then in `table_metadata`."""
    joined_metadata = join_metadata(table_metadata, metadata)
    variables = split_variables(batch, joined_metadata)
    return [align_to_samples(variable, joined_metadata, "batch") for variable in variables]


def validate_batch_columns(columns: list[pd.Series], max_variable_count: int = 1) -> list[Groups]:
    """Require from one to `max_variable_count` label columns, and convert each to groups."""
    if not 1 <= len(columns) <= max_variable_count:
        expected_count = "one variable" if max_variable_count == 1 else "one variable or a pair"
        raise DataError(f"batch must be {expected_count} here, but holds {len(columns)}.")
    return [
        validate_groups(
            column, column.to_frame(), "batch" if column.name is None else str(column.name)
        )
        for column in columns
    ]
