"""Select one level of variables whose names are paths, such as MetaPhlAn's "k__A|p__B"."""

from typing import Literal

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.validation.measurements import split_columns

type Level = int | Literal["all"] | None

PATH_SEPARATORS = "|;"
MAX_COMPARED_PATH_COUNT = 500


def select_level(table: pd.DataFrame, level: Level, notes: list[str]) -> pd.DataFrame:
    """Return the labels of `table` and its variables at `level`, and append to `notes`.

    Raises:
        DataError: `level` is None although variables contain others, or no variable has `level`.

    >>> table = pd.DataFrame({"A": [9], "A|x": [4], "A|y": [5]})
    >>> list(select_level(table, 2, []))
    ['A|x', 'A|y']
    """
    if level == "all":
        return table
    names = table.columns.to_numpy(object).tolist()
    joined_names = "".join(names)
    separator = max(PATH_SEPARATORS, key=joined_names.count)
    if level is None and not (separator in joined_names and _has_subdivisions(table, separator)):
        return table
    depths = np.array([name.count(separator) + 1 for name in names])
    depths[table.columns.isin(split_columns(table)[1].columns)] = 0  # labels
    if level is None or level not in depths:
        option_lines = [
            f"\n  level={depth}  ({count:,} variables, such as {names[first_index]!r})"
            for depth, first_index, count in zip(
                *np.unique(depths, return_index=True, return_counts=True), strict=True
            )
            if depth
        ]
        cause = (
            "Some variables are subdivisions of others, so analysing all would count them twice."
            if level is None
            else f"No variable's name has {level} parts."
        )
        raise DataError(f'{cause} Pass one of:{"".join(option_lines)}\n  level="all"')
    is_selected = np.isin(depths, [0, level])
    if excluded_count := np.count_nonzero(~is_selected):
        notes.append(f"Variables excluded as not at level {level}: {excluded_count:,}.")
    return table.loc[:, is_selected]


def _has_subdivisions(table: pd.DataFrame, separator: str) -> bool:
    """Return whether most paths extend the name of a variable whose values are never smaller.

    The values distinguish a total from the remainder that has no finer classification.
    """
    numbers = table.select_dtypes("number")
    paths = numbers.columns[numbers.columns.str.contains(separator, regex=False)]
    paths = paths[:: 1 + len(paths) // MAX_COMPARED_PATH_COUNT]
    parents = numbers.reindex(columns=[path.rpartition(separator)[0] for path in paths])
    is_larger = numbers[paths].to_numpy(float) > parents.fillna(0).to_numpy(float)
    is_subdivision = parents.notna().any().to_numpy() & ~is_larger.any(axis=0)
    return is_subdivision.sum() > max(1, len(paths) / 2)
