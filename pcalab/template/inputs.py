"""Read the data and metadata files, and check the table's orientation."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from inspect import signature
from itertools import product
from os.path import commonprefix
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.io.reading import read_table
from pcalab.template.errors import SettingError, report_errors
from pcalab.template.exclusions import exclude_groups, exclude_names
from pcalab.validation.labels import is_label_column
from pcalab.validation.matching import join_metadata
from pcalab.validation.measurements import split_columns

MAXQUANT_COLUMN_PATTERN = "LFQ intensity *"
MIN_ROW_VARIANCE_FRACTION = 0.15
# Above this column count, low-cardinality integer columns are sparse counts, not labels.
MAX_LABEL_SCAN_COLUMN_COUNT = 200
MAX_LABEL_VALUE = 10_000  # larger integers are more likely intensities than codes or years
MAX_LABEL_HINT_COUNT = 5
MAD_TO_SD = 1.4826


def read_data(
    path: str | Path, samples_in: Any, sheet: Any = None, columns: Any = "auto", **options: Any
) -> pd.DataFrame:
    """Call `read_table`, and print its notes and the sample count.

    Args:
        path, samples_in, sheet: the settings DATA, SAMPLES_IN and SHEET.
        columns: COLUMNS. With "auto", a file that is otherwise ambiguous is read by MaxQuant's
            LFQ columns if it has them.
        options: DATA_OPTIONS, further arguments of `read_table`.

    Returns:
        The table, with one row for each sample.

    Raises:
        SettingError: the file cannot be read with these settings.
    """
    _validate_options("DATA_OPTIONS", options)
    arguments = {"samples": samples_in, "sheet": sheet, **options}
    settings = ("DATA", "SAMPLES_IN", "SHEET", "COLUMNS", "DATA_OPTIONS")
    with report_errors(*settings, samples="SAMPLES_IN"):
        try:
            column_arguments = {} if columns == "auto" else {"columns": columns}
            table = read_table(path, **column_arguments, **arguments)
        except DataError:
            table = None
            if columns == "auto":
                with suppress(DataError):
                    table = read_table(path, columns=MAXQUANT_COLUMN_PATTERN, **arguments)
                    print(f'Using COLUMNS = "{MAXQUANT_COLUMN_PATTERN}".')
            if table is None:
                raise
    print(*table.attrs.get("notes", ()), f"{len(table):,} samples", sep="\n")
    return table


def split_data(
    table: pd.DataFrame,
    labels: Sequence[Hashable] = (),
    exclude: Sequence[str] = (),
    metadata_path: str | Path | None = None,
    check_orientation: bool = True,
    **options: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Separate measurements from metadata, join the metadata file, and print a summary.

    Args:
        table: the result of `read_data`.
        labels: LABELS, the numeric columns that are metadata.
        exclude: EXCLUDE, names or wildcard patterns of samples, variables and groups to remove.
        metadata_path, check_orientation: METADATA and CHECK_ORIENTATION.
        options: arguments of `read_table` for the metadata file.

    Returns:
        The measurements, with non-numeric cells unparsed, and the metadata, in the same row order.

    Raises:
        SettingError: a label column is absent, the table looks transposed, or the metadata do not
            match the samples.
    """
    labels = [labels] if isinstance(labels, str) else labels
    if absent_names := [label for label in labels if label not in table]:
        raise SettingError(
            f"LABELS has {format_names(absent_names)}, "
            f"but the columns are {format_names(table, 30)}."
        )
    has_named_rows = not isinstance(table.index, pd.RangeIndex)
    patterns = [exclude] if isinstance(exclude, str) else list(map(str, exclude))
    table, group_patterns = exclude_names(_name_rows(table), patterns)
    settings = ("METADATA", "METADATA_OPTIONS")
    _validate_options("METADATA_OPTIONS", options)
    with report_errors(*settings, sheet="METADATA_SHEET"):
        file_metadata = read_table(metadata_path, **options) if metadata_path else None
    metadata_names = set() if file_metadata is None else set(file_metadata.index.map(str))
    if has_named_rows:
        table = _strip_common_affixes(table, metadata_names)
    elif file_metadata is not None:
        file_metadata = _name_rows(file_metadata)
    with report_errors("DATA", "SAMPLES_IN", "LABELS", "EXCLUDE"):
        numeric_table, metadata = split_columns(table, labels)
    # A row name in `metadata_names` confirms the orientation, so `is_transposed` is skipped.
    has_matching_rows = has_named_rows and not metadata_names.isdisjoint(table.index.map(str))
    if check_orientation and not has_matching_rows:
        _validate_orientation(numeric_table, metadata_names if has_named_rows else set())
    with report_errors(*settings, "EXCLUDE"):
        metadata = join_metadata(metadata, file_metadata)
    table = exclude_groups(table, metadata, group_patterns)

    print(f"{numeric_table.shape[1]:,} measurements: {format_names(numeric_table.columns, 8)}")
    print(f"Metadata: {format_names(metadata.columns, 20) or 'none'}")
    if numeric_table.shape[1] <= MAX_LABEL_SCAN_COLUMN_COUNT:
        is_in_label_range = numeric_table.max().between(1, MAX_LABEL_VALUE)
        columns = numeric_table.loc[:, is_in_label_range].astype(float).items()
        label_candidates = [name for name, column in columns if is_label_column(column.to_numpy())]
        # If many columns qualify, they are the data: small counts or scores.
        if 0 < len(label_candidates) <= max(MAX_LABEL_HINT_COUNT, numeric_table.shape[1] / 3):
            formatted_names = format_names(label_candidates, 20)
            print(f"Few distinct integers, so possibly for LABELS: {formatted_names}")
    return table[numeric_table.columns], metadata.loc[table.index]


def is_transposed(values: np.ndarray) -> bool:
    """Infer whether the rows of a non-negative table are variables.

    Variables differ in typical magnitude far more than samples do. This compares the row and
    column variance components of the logs.

    >>> table = np.outer([1, 1.2, 0.9], np.geomspace(1, 1e4, 40))
    >>> is_transposed(table), is_transposed(table.T)
    (False, True)
    """
    row_count, column_count = values.shape
    if min(values.shape) < 3 or (values < 0).any() or not (values > 0).any():
        return False
    imputed_value = values[values > 0].min() / 2
    log_values = np.log(np.where(np.isfinite(values) & (values > 0), values, imputed_value))
    row_means, column_means = log_values.mean(axis=1), log_values.mean(axis=0)
    within_column_variance = log_values.var() - column_means.var()
    row_variance = row_means.var() - (within_column_variance - row_means.var()) / (column_count - 1)
    # The median absolute deviation ignores a few annotation columns, such as gene coordinates.
    column_variance = (MAD_TO_SD * np.median(np.abs(column_means - np.median(column_means)))) ** 2
    # min_ratio encodes a prior: transposition is more likely as row_count / column_count increases.
    is_very_tall = row_count >= max(500, 20 * column_count)
    min_ratio = 1 if is_very_tall else 4 if row_count > column_count else 20
    threshold = max(MIN_ROW_VARIANCE_FRACTION * within_column_variance, min_ratio * column_variance)
    return bool(row_variance > threshold > 0)


def _validate_options(setting: str, options: dict[str, Any]) -> None:
    if unknown_keys := options.keys() - signature(read_table).parameters.keys():
        raise SettingError(
            f"{setting} has {format_names(unknown_keys)}, which lab.read_table lacks."
        )


def _validate_orientation(numeric_table: pd.DataFrame, metadata_names: set[str]) -> None:
    if not metadata_names.isdisjoint(numeric_table.columns.map(str)):
        reason = "the names in METADATA match its variables, not its samples"
    elif is_transposed(numeric_table.to_numpy(float)):
        reason = "its samples differ in magnitude far more than its variables do"
    else:
        return
    raise SettingError(
        f"The table looks transposed: {reason}. It was read as {len(numeric_table):,} samples "
        f"({format_names(numeric_table.index, 3)}) and {numeric_table.shape[1]:,} variables "
        f"({format_names(numeric_table.columns, 3)}).\n"
        'Switch SAMPLES_IN between "rows" and "columns" or, if that reading is right, '
        "set CHECK_ORIENTATION = False."
    )


def _strip_common_affixes(table: pd.DataFrame, metadata_names: set[str]) -> pd.DataFrame:
    """Rename "LFQ intensity A1" to "A1" if only the short names match `metadata_names`."""
    names = list(map(str, table.index))
    if metadata_names >= set(names):
        return table
    prefix_lengths, suffix_lengths = (
        [0, *(match.end() for match in re.finditer(r"[\W_]+", commonprefix(texts)))]
        for texts in (names, [name[::-1] for name in names])
    )
    for prefix_length, suffix_length in product(prefix_lengths, suffix_lengths):
        short_names = [name[prefix_length : len(name) - suffix_length] for name in names]
        if metadata_names >= set(short_names):
            print(f"Sample names were shortened to match METADATA: {format_names(short_names, 3)}")
            return table.set_axis(pd.Index(short_names, name=table.index.name))
    return table


def _name_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Replace a default index with "row 1", "row 2" and so on, which cannot match a numeric id."""
    if not isinstance(table.index, pd.RangeIndex):
        return table
    return table.rename(index=lambda index: f"row {index + 1}")
