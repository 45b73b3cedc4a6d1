"""Match metadata, batches, covariates and weights to a table's samples and columns."""

import re
from collections.abc import Hashable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.validation.measurements import validate_unique_names


def get_named_columns(argument: Any, table: pd.DataFrame | None = None) -> list[Hashable]:
    """Return `[argument]` if it is a column name, else `[]`.

    A tuple counts as a name only if `table` has such a column, since it may also be a sequence.

    >>> get_named_columns("day"), get_named_columns([1, 1, 2])
    (['day'], [])
    """
    if isinstance(argument, tuple) and table is not None:
        is_name = all(map(pd.api.types.is_scalar, argument))
        return [argument] if is_name and argument in table.columns.to_flat_index() else []
    return [argument] if isinstance(argument, str | int | np.integer) else []


def split_variables(argument: Any, table: pd.DataFrame) -> list[Any]:
    """Split an argument that may hold several sample variables into a list of variables.

    A list with one scalar for each sample is one variable; a list of column names is several.

    >>> table = pd.DataFrame(index=range(3))
    >>> split_variables(["run", "site"], table), split_variables(["a", "b", "a"], table)
    (['run', 'site'], [['a', 'b', 'a']])
    """
    if argument is None:
        return []
    if isinstance(argument, pd.DataFrame):
        empty_table = pd.DataFrame(index=table.index)
        return [column for _, column in join_metadata(empty_table, argument).items()]
    if isinstance(argument, np.ndarray) and argument.ndim == 2 and len(argument) == len(table):
        return list(argument.T)
    if isinstance(argument, list | tuple) and not get_named_columns(argument, table):
        if not all(map(pd.api.types.is_scalar, argument)):
            is_nested_list = all(isinstance(row, list) for row in argument)
            is_row_major = is_nested_list and len(argument) == len(table)
            return list(map(list, zip(*argument, strict=False)) if is_row_major else argument)
        is_distinct = len(set(argument)) == len(argument) != len(table)
        if is_distinct and all(isinstance(entry, str) or entry in table for entry in argument):
            return list(argument)
    return [argument]


def find_argument_columns(table: pd.DataFrame, *arguments: Any) -> list[Hashable]:
    """List the columns of `table` that `arguments` (batch, covariates, weights) refer to.

    An argument refers to a column by naming it, by being a Series of that name, or by holding
    the same numbers as that column and no other. Pass the result to `validate_measurements`.

    >>> table = pd.DataFrame({"run": [1, 1, 2], "gene": [0.5, 0.7, 0.9]})
    >>> find_argument_columns(table, "run", table["run"].astype(str), table["run"].tolist())
    ['run', 'run', 'run']
    """
    columns = []
    for variable in chain.from_iterable(split_variables(argument, table) for argument in arguments):
        name = getattr(variable, "name", None)
        if get_named_columns(variable, table):
            columns.append(variable)
        # An integer `name` may be pandas' default label, so the next branch compares values.
        elif isinstance(name, str | tuple) and name in table.columns.to_flat_index():
            columns.append(name)
        elif name is not None or not isinstance(table.columns, pd.RangeIndex):
            columns += _find_equal_column(table, variable)
    return columns


def align_to_samples(argument: Any, table: pd.DataFrame, parameter: str) -> pd.Series:
    """Resolve an argument to one value for each row of `table`.

    Args:
        argument: a column name, a Series or dict (matched by sample name), or a sequence in
            row order.
        table: supplies the sample names, and the columns that `argument` may name.
        parameter: the argument's name, for error messages.

    Raises:
        DataError: if the column or a sample is absent, or the length differs.

    >>> table = pd.DataFrame(index=["s1", "s2"])
    >>> align_to_samples({"s2": "B", "s1": "A", "s9": "C"}, table, "batch").tolist()
    ['A', 'B']
    """
    if get_named_columns(argument, table):
        if argument not in table.columns.to_flat_index():
            raise DataError(
                f"{parameter}='{argument}' is not among the columns that can be used here "
                f"({format_names(table.columns, max_count=10) or 'none'}). "
                "Name one of them, or pass a Series indexed by sample name."
            )
        return table[argument]
    if isinstance(argument, pd.DataFrame) and argument.shape[1] == 1:
        argument = argument.iloc[:, 0]
    if isinstance(argument, Mapping):
        argument = pd.Series(argument, name=parameter)
    if isinstance(argument, pd.Series):
        rows = match_names(argument.index, table.index, parameter)
        return argument.iloc[rows].set_axis(table.index)
    if np.shape(argument) != (len(table),):
        raise DataError(
            f"{parameter} must name a column ({format_names(table.columns) or 'there are none'}), "
            f"or hold one value for each of the {len(table):,} samples, "
            f"but has shape {np.shape(argument)}."
        )
    return pd.Series(argument, index=table.index, name=parameter)


def join_metadata(own: pd.DataFrame, metadata: pd.DataFrame | pd.Series | None) -> pd.DataFrame:
    """Join `metadata` to a table's own metadata columns, by sample name.

    Args:
        own: indexed by sample name.
        metadata: its sample names are its index or, if that holds only row numbers, the column
            that matches best. It takes precedence where both have a column of the same name.

    Returns:
        The columns of both, in the row order of `own`.

    Raises:
        DataError: if a sample is absent from `metadata`, or its names are ambiguous.

    >>> metadata = pd.DataFrame({"id": ["s2", "s1"], "sex": ["m", "f"]})
    >>> join_metadata(pd.DataFrame(index=["s1", "s2"]), metadata)["sex"].tolist()
    ['f', 'm']
    """
    if metadata is None:
        return own
    if isinstance(metadata, pd.Series):
        metadata = metadata.to_frame()
    if not isinstance(metadata, pd.DataFrame):
        raise DataError("metadata must be a DataFrame, with one row for each sample.")
    validate_unique_names(metadata.columns, "metadata column")
    # Filtering or sorting a DataFrame turns its RangeIndex into an unnamed integer index.
    has_integer_index = metadata.index.name is None and metadata.index.dtype.kind == "i"
    has_row_numbers = _is_default_index(metadata.index) or (
        has_integer_index and own.index.dtype.kind != "i"
    )
    if has_row_numbers and not _is_default_index(own.index):
        metadata = _set_sample_index(metadata, own.index)
    row_indices = match_names(metadata.index, own.index, "metadata")
    matched_metadata = metadata.iloc[row_indices].set_axis(own.index)
    is_overridden = own.columns.to_flat_index().isin(matched_metadata.columns)
    return pd.concat([own.loc[:, ~is_overridden], matched_metadata], axis="columns")


def match_names(
    available_names: pd.Index, required_names: pd.Index, parameter: str, kind: str = "sample"
) -> np.ndarray:
    """Return the indices of `required_names` in `available_names`.

    The number 7 matches "7", and a name matches the form that R gives it: "a-1" matches "a.1".

    Raises:
        DataError: naming `parameter` and the absent or duplicate names, which are of this `kind`.

    >>> match_names(pd.Index([9, 7, 8]), pd.Index(["7", "8"]), "batch").tolist()
    [1, 2]
    """
    if available_names.equals(required_names):
        return np.arange(len(required_names))
    # A default index must not match samples named "1", "2", ...
    has_default_index = _is_default_index(available_names) or _is_default_index(required_names)
    if available_names.dtype != required_names.dtype and not has_default_index:
        available_names, required_names = available_names.map(str), required_names.map(str)
    validate_unique_names(available_names, f"{parameter} {kind}")
    positions = available_names.get_indexer(required_names)
    if (positions < 0).any() and not has_default_index:
        positions = np.where(
            positions < 0, _match_r_names(available_names, required_names), positions
        )
    if (is_absent := positions < 0).any():
        hint = "Add or rename the absent ones."
        if is_absent.all():
            hint = "None of them match: check that it belongs with this table."
        raise DataError(
            f"{parameter} has nothing for {kind} {format_names(required_names[is_absent])}. It is "
            f"matched by name, and its names are {format_names(available_names, max_count=3)}. "
            + hint
        )
    return positions


def _match_r_names(available_names: pd.Index, required_names: pd.Index) -> np.ndarray:
    """Match names of which one side has passed through R's `make.names`. -1 means no match.

    >>> _match_r_names(pd.Index(["X1", "a.b", "c+"]), pd.Index(["a-b", "1", "c-"])).tolist()
    [1, 0, -1]
    """
    available_keys = pd.Index([_convert_to_r_name(name) for name in available_names])
    required_keys = pd.Index([_convert_to_r_name(name) for name in required_names])
    if not (len(available_keys) and available_keys.is_unique and required_keys.is_unique):
        return np.full(len(required_names), -1)
    positions = available_keys.get_indexer(required_keys)
    is_r_name = required_keys.isin([*required_names, *available_names])
    return np.where(is_r_name, positions, -1)


def _convert_to_r_name(name: Hashable) -> str:
    return re.sub(r"\W", ".", re.sub(r"^(?=[\d_])", "X", str(name)))


def _find_equal_column(table: pd.DataFrame, variable: Any) -> list[Hashable]:
    """Return the name of the column equal to `variable`, or [] unless exactly one matches."""
    try:
        values = align_to_samples(variable, table, "").to_numpy()
    except DataError:  # The caller reports this error, with the parameter's name.
        return []
    if table.empty or values.dtype.kind not in "iuf":
        return []
    candidate_indices = np.flatnonzero(table.iloc[0].to_numpy(na_value=np.nan) == values[0])
    if not candidate_indices.size:
        return []
    is_equal = table.iloc[:, candidate_indices].eq(values, axis="index").all().to_numpy(bool)
    equal_indices = candidate_indices[is_equal]
    return list(table.columns[equal_indices]) if len(equal_indices) == 1 else []


def _is_default_index(index: pd.Index) -> bool:
    return isinstance(index, pd.RangeIndex) and index.name is None and index.start == 0


def _set_sample_index(metadata: pd.DataFrame, samples: pd.Index) -> pd.DataFrame:
    """Index `metadata` by the column that holds the most names in `samples`, if there is one."""
    names = samples.map(str)
    match_counts = {name: names.isin(column.map(str)).sum() for name, column in metadata.items()}
    max_match_count = max(match_counts.values(), default=0)
    candidates = [name for name in match_counts if 0 < match_counts[name] == max_match_count]
    # Dropping rows from a table without sample names leaves a subset of its row numbers.
    if samples.name is None and samples.dtype.kind == "i" and samples.isin(metadata.index).all():
        for name in candidates:
            column = metadata[name]
            is_key = max_match_count == len(samples) and column.is_unique
            if is_key and not column[samples].map(str).equals(pd.Series(names, samples)):
                raise DataError(
                    f"The samples ({format_names(samples, 3)}) could be row numbers of metadata "
                    f"or values of column {name!r}. Pass metadata.rename_axis('row') for the "
                    f"first, or metadata.set_index({name!r}) for the second."
                )
        return metadata
    if len(candidates) > 1:
        raise DataError(
            f"The metadata columns {format_names(candidates)} all hold sample names. "
            f"Choose one with metadata.set_index({candidates[0]!r})."
        )
    return metadata.set_index(candidates[0]) if candidates else metadata
