"""Split a table into variables and metadata, and handle its missing values."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalab.errors import DataError, format_names
from pcalab.validation.limits import validate_shape
from pcalab.validation.parameters import validate_choice

type Table = pd.DataFrame | ArrayLike
Missing = Literal["error", "drop", "mean", "half_minimum"]

MISSING_POLICY_HINT = (
    'In pca, show_pca and explore, missing="drop" excludes the incomplete samples, '
    'missing="mean" imputes the mean of the column, and missing="half_minimum" imputes half its '
    "smallest positive value, for values below a detection limit."
)


@dataclass(frozen=True)
class Measurements:
    """A validated table. `values` is finite float64, and may share memory with the input."""

    values: np.ndarray
    samples: pd.Index
    variables: pd.Index
    metadata: pd.DataFrame
    simulated: bool = False
    dropped: tuple[Hashable, ...] = ()  # samples excluded by missing="drop"
    filled: int = 0  # number of imputed cells
    notes: tuple[str, ...] = ()  # exclusions and adjustments, in order of application
    attrs: dict[Hashable, Any] = field(default_factory=dict)  # of the input DataFrame

    @cached_property
    def means(self) -> np.ndarray:
        """The unweighted column means."""
        with np.errstate(invalid="ignore"):
            return np.full(len(self.values), 1 / max(len(self.values), 1)) @ self.values

    def drop_metadata(self) -> Measurements:
        """Return a copy with no metadata columns."""
        return replace(self, metadata=self.metadata[[]])

    def to_dataframe(self, values: np.ndarray, notes: Iterable[str] = ()) -> pd.DataFrame:
        """Label `values` of the same shape, prepend the metadata, and append `notes` to attrs."""
        table = pd.DataFrame(values, index=self.samples, columns=self.variables, copy=False)
        if len(self.metadata.columns):
            table = pd.concat([self.metadata, table], axis="columns")
        table.attrs = self.attrs
        if self.simulated:
            table.attrs["simulated"] = True
        if all_notes := [*self.notes, *notes]:
            table.attrs["notes"] = all_notes
        return table


def validate_measurements(
    table: Table,
    metadata_columns: Iterable[Hashable] = (),
    missing: Missing = "error",
    weights: np.ndarray | None = None,
) -> Measurements:
    """Validate a table, and apply the `missing` policy.

    Args:
        table: samples in rows. Text, categorical and boolean columns become metadata.
        metadata_columns: numeric columns to treat as metadata too.
        missing: as in `pca`. Except with "error", variables with no values are excluded.
        weights: sample weights for the means that missing="mean" imputes.

    Raises:
        DataError: for duplicate names, no numeric column, or a cell that the policy rejects.

    >>> measurements = validate_measurements(pd.DataFrame({"sex": ["f", "m"], "length": [98, 93]}))
    >>> list(measurements.variables), list(measurements.metadata)
    (['length'], ['sex'])
    """
    validate_choice("missing", missing, get_args(Missing))
    frame = to_dataframe(table)
    numeric_table, metadata = split_columns(frame, metadata_columns)
    measurements = Measurements(
        numeric_table.to_numpy(dtype=float),
        frame.index,
        numeric_table.columns,
        metadata,
        simulated=bool(frame.attrs.get("simulated")),
        notes=tuple(frame.attrs.get("notes", ())),
        attrs=frame.attrs,
    )
    # A finite mean implies a finite column, and `pca` reuses the cached `measurements.means`.
    if np.isfinite(measurements.means).all():
        return measurements

    if missing != "drop" and (is_log_zero := np.isneginf(measurements.values)).any():
        raise DataError(
            f"{_describe_cells(frame, measurements.variables, is_log_zero)} That is the log of "
            "zero. Transform the original values with np.log2(table + 1), or with normalize_counts."
        )
    is_missing = ~np.isfinite(measurements.values)
    if missing == "error":
        hint = MISSING_POLICY_HINT
        if sparse_names := format_names(measurements.variables[is_missing.mean(axis=0) > 0.5]):
            hint += f" Consider excluding {sparse_names}: over half of the values are missing."
        raise DataError(
            f"{_describe_cells(frame, measurements.variables, is_missing)} Correct it or, if the "
            f'column holds labels, convert it with .astype("category"). {hint}'
        )
    measurements = _drop_empty_variables(measurements, is_missing.all(axis=0))
    if missing == "drop":
        return _drop_incomplete_samples(measurements)
    return _impute_cells(measurements, missing, weights)


def to_dataframe(table: Table) -> pd.DataFrame:
    """Convert an array or sparse matrix to a DataFrame, and validate its size and names.

    >>> to_dataframe([[1, 2], [3, 4]]).shape
    (2, 2)
    """
    if not isinstance(table, pd.DataFrame):
        table = _convert_array(table)
    validate_shape(*table.shape)
    validate_unique_names(table.index, "sample")
    validate_unique_names(table.columns, "column")
    return table


def validate_unique_names(names: pd.Index, kind: str) -> None:
    """Raise `DataError` for duplicate names. `kind`, such as "sample", is used in the message."""
    if not names.is_unique:
        duplicate_names = format_names(names[names.duplicated()].unique())
        raise DataError(
            f"Duplicate {kind} names: {duplicate_names}. Give each {kind} a unique name."
        )


def split_columns(
    frame: pd.DataFrame, metadata_columns: Iterable[Hashable] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split a table into its numeric variables and its metadata.

    Args:
        frame: samples in rows.
        metadata_columns: numeric columns to treat as metadata too.

    Returns:
        The variables, with NaN for text among numbers, and the metadata columns.

    Raises:
        DataError: if no column is numeric.

    >>> table = pd.DataFrame({"mass": [1.5, "n.d.", 2], "site": list("abc")})
    >>> numeric_table, _ = split_columns(table)
    >>> numeric_table["mass"].tolist()
    [1.5, nan, 2.0]
    """
    metadata_columns = list(metadata_columns)
    # select_dtypes works on whole blocks, which avoids a loop over the columns of a wide table.
    if not metadata_columns and all(frame.shape):
        non_numeric_table = frame.select_dtypes(exclude=[np.float64, np.int64])
        if not len(non_numeric_table.columns):
            return frame, non_numeric_table
    dtype_kinds = np.array(
        ["C" if isinstance(dtype, pd.CategoricalDtype) else dtype.kind for dtype in frame.dtypes],
        dtype="U1",
    )
    if metadata_columns:
        dtype_kinds[frame.columns.to_flat_index().isin(metadata_columns)] = "C"
    is_variable = np.isin(dtype_kinds, ["f", "i", "u"])
    parsed_columns = {}
    for index in np.flatnonzero(np.isin(dtype_kinds, ["O", "U"])):
        if (parsed_column := _parse_mixed_column(frame.iloc[:, index])) is not None:
            parsed_columns[frame.columns[index]] = parsed_column
            is_variable[index] = True
    if not is_variable.any():
        # Boolean columns are analysed only if no column is numeric.
        is_variable = dtype_kinds == "b"
    if not is_variable.any():
        raise DataError(
            f"The table has no columns of numbers (it has {format_names(frame.columns) or 'none'})."
            " If numbers are stored as text, read the file with pcalab.read_table."
        )
    numeric_table = frame.loc[:, is_variable]
    if parsed_columns:
        parsed_table = pd.DataFrame(parsed_columns)
        column_blocks = [numeric_table.drop(columns=parsed_table.columns), parsed_table]
        numeric_table = pd.concat(column_blocks, axis="columns")[numeric_table.columns]
        numeric_table.attrs = frame.attrs
    return numeric_table, frame.loc[:, ~is_variable]


def _parse_mixed_column(column: pd.Series) -> pd.Series | None:
    """Parse an object column that is mostly numeric. Return None for a column of labels."""
    non_null_cells = column.dropna()
    inferred_type = pd.api.types.infer_dtype(non_null_cells)
    if inferred_type == "boolean":
        return None
    codes, unique_values = pd.factorize(column.astype(str).where(column.notna()))
    unique_numbers = pd.to_numeric(pd.Series(unique_values, dtype=object), errors="coerce")
    numbers = pd.Series(np.append(unique_numbers.to_numpy(float), np.nan)[codes], column.index)
    number_count = numbers.count()
    is_numeric_text = inferred_type == "string" and number_count == len(non_null_cells)
    return numbers if 2 * number_count > len(non_null_cells) and not is_numeric_text else None


def _convert_array(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        return table.to_frame()
    if hasattr(table, "toarray") and table.ndim == 2:  # a SciPy sparse matrix
        validate_shape(*table.shape)
        table = table.toarray()
    try:
        array = np.asanyarray(table)
    except ValueError:
        raise DataError("The rows of the table differ in length.") from None
    if array.ndim != 2:
        raise DataError(
            f"table must be a DataFrame or a 2-D array with samples in rows, not a {array.ndim}-D "
            f"{type(table).__name__}. Read a file with pcalab.read_table."
        )
    validate_shape(*array.shape)
    # NumPy converts a whole nested list to strings if one cell is a string.
    return pd.DataFrame(table if array.dtype.kind == "U" else array, copy=False)


def _describe_cells(frame: pd.DataFrame, variables: pd.Index, mask: np.ndarray) -> str:
    """Name the first cell in `mask` with its original content, and the total cell count."""
    row, column = np.unravel_index(mask.argmax(), mask.shape)
    cell = frame[variables[column]].iloc[row]
    content = "a missing value (NaN)" if pd.isna(cell) else f"'{cell}', not a finite number"
    count_text = f" (one of {mask.sum():,} such cells)" if mask.sum() > 1 else ""
    return f"Row '{frame.index[row]}', column '{variables[column]}' holds {content}{count_text}."


def _drop_empty_variables(measurements: Measurements, is_empty: np.ndarray) -> Measurements:
    if not is_empty.any():
        return measurements
    names = format_names(measurements.variables[is_empty])
    if is_empty.all():
        raise DataError(f"Every value is missing, in every column ({names}).")
    return replace(
        measurements,
        values=measurements.values[:, ~is_empty],
        variables=measurements.variables[~is_empty],
        notes=(
            *measurements.notes,
            f"Variables excluded for having no values ({is_empty.sum():,}): {names}.",
        ),
    )


def _drop_incomplete_samples(measurements: Measurements) -> Measurements:
    is_complete = np.isfinite(measurements.values).all(axis=1)
    if is_complete.sum() < 2:
        raise DataError(
            'missing="drop" leaves fewer than two samples. Remove the incomplete columns, '
            'or impute with missing="mean" or missing="half_minimum".'
        )
    return replace(
        measurements,
        values=measurements.values[is_complete],
        samples=measurements.samples[is_complete],
        metadata=measurements.metadata[is_complete],
        dropped=tuple(measurements.samples[~is_complete]),
    )


def _impute_cells(
    measurements: Measurements, method: Missing, weights: np.ndarray | None
) -> Measurements:
    masked_values = np.ma.masked_invalid(measurements.values)
    is_missing = np.ma.getmaskarray(masked_values)
    if method == "mean":
        fill_values = np.ma.average(masked_values, axis=0, weights=weights)
    elif (is_invalid := is_missing.any(axis=0) & (masked_values.min(axis=0) < 0)).any():
        raise DataError(
            f"Column {format_names(measurements.variables[is_invalid])} has negative values, so "
            'missing="half_minimum" does not apply. Use it before taking logs or centring.'
        )
    else:
        fill_values = np.ma.masked_less_equal(masked_values, 0).min(axis=0) / 2
    values = np.where(is_missing, np.ma.filled(fill_values, 0), measurements.values)
    return replace(measurements, values=values, filled=int(is_missing.sum()))
